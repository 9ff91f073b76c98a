"""Weigh the readings of a sentence's words against each other, and fit the weights to known answers."""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from dialex.normalizing import context, readings
from dialex.normalizing.readings import Reader, Word
from dialex.normalizing.vocabulary import CASES, FACTS
from dialex.text.compiled import Floats, Integers, compiled
from dialex.text.normal import word_key
from dialex.text.standard import CAPITAL, SMALL

_OF_CASE = (
    "capital_on_small",
    "small_on_capital",
    "capital_stays",
    "capitals_stay",
    "first_stays",
    "capital_on_unknown",
)
FEATURES = (*readings.FEATURES, *_OF_CASE, *context.FEATURES)
SIGNS = ("always", "odds", "new", "odds_if_new", "unknown_reading", "not_listed", "likeness", "is_itself")
"""Of whether the best reading is right. The right one may be none of those that were weighed."""
_CASE, _UNKNOWN, _LISTED = map(FACTS.index, ("case", "unknown", "listed"))
_TRUST = 15.0  # The shipped weights count for about so many doubtful words.


class Weights(NamedTuple):
    choice: Floats
    confidence: Floats


class Weighed(NamedTuple):
    """A sentence. The arrays have a row for each reading of each word."""

    words: list[Word]
    starts: Integers
    features: Floats
    chances: Floats


@cache
def shipped_weights() -> Weights:
    """`benchmarks/fit_normalizer.py` writes them."""
    stored = json.loads(files("dialex.normalizing").joinpath("weights.json").read_bytes())
    choice, confidence = [stored["choice"][name] for name in FEATURES], [stored["confidence"][name] for name in SIGNS]
    return Weights(np.array(choice, np.float32), np.array(confidence, np.float32))


@compiled
def softmax(scores: Floats, starts: Integers) -> tuple[Floats, Integers]:
    """Within each word, and the row of its highest."""
    chances, best = np.empty_like(scores), starts[:-1].copy()
    for word in range(len(best)):
        total = 0.0
        for row in range(starts[word], starts[word + 1]):
            if scores[row] > scores[best[word]]:
                best[word] = row
        for row in range(starts[word], starts[word + 1]):
            chances[row] = np.exp(scores[row] - scores[best[word]])
            total += chances[row]
        for row in range(starts[word], starts[word + 1]):
            chances[row] /= total
    return chances, best


_LOWER, _OPENING, _CAPITAL, _AMONG_CAPITALS = range(4)


def _cases(tokens: Sequence[str]) -> Integers:
    """Names come in runs and lists, and common nouns seldom do."""
    cases, opens = [], True
    for token in tokens:
        cases.append(_LOWER if not token[0].isupper() else _OPENING if opens else _CAPITAL)
        opens = token in ".!?:" or (opens and not token[0].isalnum())
    for first, second in pairwise([place for place, case in enumerate(cases) if case == _CAPITAL]):
        if list(tokens[first + 1 : second]) in ([], [","]):
            cases[first] = cases[second] = _AMONG_CAPITALS
    return np.array(cases, np.int64)


@compiled
def _of_case(cases: Integers, starts: Integers, facts: Floats) -> Floats:
    found = np.zeros((len(facts), len(_OF_CASE)), np.float32)
    for word, case in enumerate(cases):
        for row in range(starts[word], starts[word + 1]):
            found[row, 0] = case >= _CAPITAL and facts[row, _CASE] % CASES == SMALL
            found[row, 1] = case == _LOWER and facts[row, _CASE] % CASES == CAPITAL
            found[row, 5] = case >= _CAPITAL and facts[row, _UNKNOWN] > 0 and row == starts[word]
        found[starts[word], 2], found[starts[word], 3] = case >= _CAPITAL, case == _AMONG_CAPITALS
        found[starts[word], 4] = case == _OPENING
    return found


def weighed(
    tokens: Sequence[str], may_change: Sequence[bool], reader: Reader, company: context.Company, weights: Floats
) -> Weighed:
    """Each word is first read alone, and then twice beside its neighbours' best readings."""
    words = list(map(reader.word, map(word_key, tokens), may_change))
    starts = np.array([0, *accumulate(len(word.readings) for word in words)], np.int64)
    _, features, marks, facts, *_ = zip(*words, strict=True)
    of_case, all_marks = _of_case(_cases(tokens), starts, np.concatenate(facts)), np.concatenate(marks)
    alone = np.concatenate([np.concatenate(features), of_case], 1)
    scores = alone @ weights[: alone.shape[1]]
    chances, best = softmax(scores, starts)
    for _ in range(2):
        lifts, before = context.lifts(company, all_marks, starts, best), best
        chances, best = softmax(scores + lifts @ weights[alone.shape[1] :], starts)
        if (best == before).all():
            break
    return Weighed(words, starts, np.concatenate([alone, lifts], 1), chances)


def signs_of(word: Word, number: int, chance: float, likeness: float) -> list[float]:
    odds, new = math.log((chance + 1e-3) / (1.001 - chance)), 1 / (1 + word.sightings)
    facts = word.facts[number].tolist()
    is_unknown, is_unlisted = facts[_UNKNOWN] > 0, facts[_LISTED] < 0
    return [1, odds, new, new * odds, new * is_unknown, new * is_unlisted, new * likeness, number == 0]


def fitted(features: Floats, starts: Integers, right: Integers, prior: Floats, trust: float = _TRUST) -> Floats:
    """The weights that make the `right` rows likeliest among their words' rows, held near `prior`. Newton's method."""
    if not len(right):
        return prior
    owners = np.repeat(np.arange(len(right)), np.diff(starts))
    features = features - features[right][owners]
    ridge, weights = trust * ((features**2).mean(0) + 0.05), prior.astype(np.float64)

    def loss(at: np.ndarray) -> tuple[float, Floats]:
        chances = softmax(features @ at.astype(np.float32), starts)[0]
        return float(ridge @ (at - prior) ** 2 / 2 - np.log(chances[right] + 1e-30).sum(dtype=float)), chances

    least, chances = loss(weights)
    for _ in range(25):
        shares = features * chances[:, None]
        means = np.add.reduceat(shares, starts[:-1])
        curvature = (shares.T @ features - means.T @ means).astype(float) + np.diag(ridge)
        step = np.linalg.solve(curvature, means.sum(0, dtype=float) + ridge * (weights - prior))
        while (found := loss(weights - step))[0] > least + 1e-2:
            step /= 2
        weights, gain, (least, chances) = weights - step, least - found[0], found
        if gain < 0.5:
            break
    return weights.round(3).astype(np.float32)  # Rounded, so that the processor's order of adding hardly shows.


def fitted_confidence(signs: Floats, is_right: np.ndarray, prior: Floats, trust: float = _TRUST / 5) -> Floats:
    """A logistic fit is a choice between each row and a row of zeros."""
    rows = np.stack([np.zeros_like(signs), signs], 1).reshape(-1, len(SIGNS))
    starts = 2 * np.arange(len(signs) + 1)
    return fitted(rows, starts, starts[:-1] + is_right, prior, trust)
