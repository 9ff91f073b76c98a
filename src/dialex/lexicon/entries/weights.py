"""The scores of word pairs: of linked ones by their use in a bitext, and of any others by their spelling."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialex.lexicon.corpus.columns import Column
from dialex.text.similarity import edit_distance, outline
from dialex.text.sounds import Sounds
from dialex.workspace.records import DECIMALS

_CHANCE = 0.5  # Unrelated words reach this similarity, so only what lies above it counts.
_LEVEL = "intercept"
_TRUST_IN_THE_SHIPPED = 10.0  # The ridge that holds the judges' weights near them.


def spelling_of(pairs: Sequence[tuple[str, str]], sounds: Sounds) -> dict[str, Column]:
    by_letters = [Levenshtein.normalized_similarity(outline(d), outline(s)) for d, s in pairs]
    return {
        "by_sounds": np.maximum([sounds.similarity(*pair) for pair in pairs], _CHANCE) - _CHANCE,
        "by_letters": np.maximum(by_letters, _CHANCE) - _CHANCE,
        "closeness": -np.array([edit_distance(*pair) for pair in pairs]),
    }


def weighed(weights: Mapping[str, float], columns: Iterable[tuple[str, Column]]) -> Column:
    return np.asarray(sum(weights[name] * column for name, column in columns))


def scores_of(log_odds: Column) -> list[float]:
    return [round(score, DECIMALS) for score in (1 / (1 + np.exp(-log_odds))).tolist()]


@dataclass(frozen=True)
class WordWeights:
    """`benchmarks/fit_word_weights.py` writes the shipped ones."""

    intercept: float
    spelling: dict[str, float]
    rivals: dict[str, float]
    linked: float
    """The intercept for pairs that were linked."""
    usage: dict[str, float]
    exact: float
    exactness: dict[str, float]
    """With that intercept, for the chance that the standard side is the very word and form."""
    sounds: Sounds
    """Correspondences for when there is no workspace to learn from."""

    def by_spelling(self, spelling: dict[str, Column]) -> Column:
        return weighed(self.spelling, spelling.items()) + self.intercept

    def by_usage(self, usage: dict[str, Column]) -> Column:
        return weighed(self.usage, usage.items()) + self.linked

    def by_exactness(self, usage: dict[str, Column]) -> Column:
        return weighed(self.exactness, usage.items()) + self.exact

    def corrected(self, by: Mapping[str, float]) -> "WordWeights":
        usage = {name: round(weight + by.get(name, 0), DECIMALS) for name, weight in self.usage.items()}
        return replace(self, linked=round(self.linked + by.get(_LEVEL, 0), DECIMALS), usage=usage) if by else self

    def correction(self, usage: dict[str, Column], right: Sequence[bool]) -> dict[str, float]:
        """For these verdicts. A few move the weights little, and none turns evidence for a pair against it."""
        from scipy.optimize import minimize

        terms, truth = np.column_stack([np.ones(len(right)), *usage.values()]), np.array(right, float)
        start = np.r_[self.linked, [self.usage[name] for name in usage]]
        ridge = _TRUST_IN_THE_SHIPPED * np.r_[0.1, terms[:, 1:].var(0) + 0.2]
        mean = np.r_[0, terms[:, 1:].mean(0)]  # About which the slopes turn, so that they leave the level alone.

        def loss(change: Column) -> tuple[float, Column]:
            odds = terms @ start + (terms - mean) @ change
            value = (np.logaddexp(0, odds) - truth * odds).sum() + ridge @ change**2 / 2
            return value, (terms - mean).T @ (1 / (1 + np.exp(-odds)) - truth) + ridge * change

        change = minimize(loss, 0 * start, jac=True, bounds=[(None, None), *((-w, None) for w in start[1:])]).x
        change[0] -= mean @ change
        return dict(zip((_LEVEL, *usage), change.round(DECIMALS).tolist(), strict=True))


@cache
def shipped_word_weights() -> WordWeights:
    stored = json.loads(files("dialex.lexicon.entries").joinpath("weights.json").read_bytes())
    return WordWeights(**stored | {"sounds": Sounds.from_json(stored["sounds"])})
