"""The scores of word pairs: of linked ones by their use in a bitext, and of any others by their spelling."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein

from dialex.lexicon.entries.evidence import Evidence, Key
from dialex.lexicon.entries.usage import Usage
from dialex.text.similarity import edit_distance, outline, skeleton
from dialex.text.sounds import Sounds
from dialex.workspace.records import DECIMALS

_CHANCE = 0.5  # Unrelated words reach this similarity, so only what lies above it counts.
_NEVER_LINKED = 0.5  # Log-odds lost as the chances that two words had, and did not take, grow e-fold.
_TRUST_IN_THE_SHIPPED = 10.0  # The ridge that holds the judges' weights near them.


class Spelling(NamedTuple):
    by_sounds: float
    by_letters: float
    consonants: float
    closeness: float


def spelling_of(dialect: str, standard: str, similarity: float) -> Spelling:
    """`similarity` is what the sound correspondences give."""
    d, s = skeleton(dialect), skeleton(standard)
    return Spelling(
        by_sounds=max(0.0, similarity - _CHANCE),
        by_letters=max(0.0, Levenshtein.normalized_similarity(outline(dialect), outline(standard)) - _CHANCE),
        consonants=Indel.normalized_similarity(d.replace("a", ""), s.replace("a", "")),
        closeness=-edit_distance(dialect, standard),
    )


@dataclass(frozen=True)
class WordWeights:
    """`benchmarks/fit_word_weights.py` writes the shipped ones."""

    intercept: float
    spelling: dict[str, float]
    linked: float
    """The intercept for pairs that were linked."""
    usage: dict[str, float]
    sounds: Sounds
    """Correspondences for when there is no workspace to learn from."""

    def spelling_log_odds(self, spelling: Spelling) -> float:
        return self.intercept + sum(self.spelling[name] * value for name, value in spelling._asdict().items())

    def _slopes(self) -> NDArray[np.float64]:
        return np.array([self.usage[name] for name in Usage._fields])

    def scores(self, usages: Sequence[Usage]) -> list[float]:
        odds = self.linked + np.array(usages).reshape(-1, len(Usage._fields)) @ self._slopes()
        return [round(score, DECIMALS) for score in (1 / (1 + np.exp(-odds))).tolist()]

    def taught(
        self, usages: Sequence[Usage], right: Sequence[float], trust: float = _TRUST_IN_THE_SHIPPED
    ) -> "WordWeights":
        """Refitted to verdicts. A few move the weights little, and none turns evidence for a pair against it."""
        from scipy.optimize import minimize

        terms, truth = np.column_stack([np.ones(len(usages)), usages]), np.array(right, float)
        start, ridge = np.r_[self.linked, self._slopes()], trust * np.r_[0.1, terms[:, 1:].var(0) + 0.2]
        mean = np.r_[0, terms[:, 1:].mean(0)]  # About which the slopes turn, so that they leave the level alone.

        def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            odds = terms @ start + (terms - mean) @ change
            value = (np.logaddexp(0, odds) - truth * odds).sum() + ridge @ change**2 / 2
            return value, (terms - mean).T @ (1 / (1 + np.exp(-odds)) - truth) + ridge * change

        change = minimize(loss, 0 * start, jac=True, bounds=[(None, None), *((-w, None) for w in start[1:])]).x
        slopes = dict(zip(Usage._fields, (start + change)[1:].round(DECIMALS).tolist(), strict=True))
        return replace(self, linked=round(float(start[0] + change[0] - mean @ change), DECIMALS), usage=slopes)


@cache
def shipped_word_weights() -> WordWeights:
    stored = json.loads(files("dialex.lexicon.entries").joinpath("weights.json").read_bytes())
    return WordWeights(**stored | {"sounds": Sounds.from_json(stored["sounds"])})


def joined(key: Key) -> Key:
    """Two words that stand for one are compared as one."""
    return key[0].replace(" ", ""), key[1].replace(" ", "")


def score_of(key: Key, sounds: Sounds, evidence: Evidence | None) -> float:
    """Of a pair that was never linked. With `evidence`, the chances that it had for that count against it."""
    similarity = sounds.similarity(*joined(key))
    odds = shipped_word_weights().spelling_log_odds(spelling_of(*joined(key), similarity))
    if evidence is not None:
        support = evidence.support(key)
        # Look-alikes are spared their words' other uses, since a word has many spellings and forms.
        unlike = min(1.0, max(0.0, (0.85 - similarity) / 0.35))
        others = unlike * math.log((support.dialect + 1) * (support.standard + 1))
        odds -= _NEVER_LINKED * (math.log(2 * support.together + 1) + others)
    return round(1 / (1 + math.exp(-odds)), DECIMALS)
