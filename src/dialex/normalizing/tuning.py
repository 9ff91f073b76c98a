"""Fit the weights to the workspace's own pairs, each read by a model that has not seen it, and measure them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from dialex.normalizing.choosing import FEATURES, SIGNS, Weights, fitted, fitted_confidence, signs_of, softmax, weighed
from dialex.normalizing.examples import Example, are_words, likeness
from dialex.normalizing.letters import Step
from dialex.normalizing.model import LONGEST_WORD, Material, Pair, model_of
from dialex.normalizing.readings import Reader, Word
from dialex.normalizing.vocabulary import Vocabulary
from dialex.progress import Progress, tracked
from dialex.text.compiled import Floats
from dialex.text.normal import word_form

FOLDS = 5
_MOST_WORDS = 12_000  # Of each fold.
_ENOUGH_WORDS = 36_000
_BINS = (0.0, 0.25, 0.5, 0.75, 0.9, 1.0)


class Case(NamedTuple):
    word: Word
    features: Floats
    answer: str
    fold: int


def _fold(example: Example) -> int:
    return crc32(example.pattern.encode()) % FOLDS


def _varied(examples: list[Example]) -> list[Example]:
    """Each pattern once before any twice: a frame of many stubs or varieties must not decide the weights."""
    asked, turns = Counter[str](), []
    for number, example in enumerate(examples):
        turns.append((asked[example.pattern], crc32(example.pattern.encode()), number))
        asked[example.pattern] += 1
    return [examples[number] for *_, number in sorted(turns)]


def held_out(
    material: Material, steps: Mapping[Pair, list[Step]], general: Vocabulary, weights: Floats, progress: Progress
) -> list[Case]:
    cases: list[Case] = []
    for fold in tracked(range(FOLDS), "Tuning on held-out pairs", FOLDS, progress):
        tested = [e for e in material.examples if _fold(e) == fold and material.variety in ("", e.variety)]
        if not tested or len(cases) >= _ENOUGH_WORDS:
            continue
        # The pages' word counts have the very words that are to be found.
        hidden = Counter(word_form(token) for e in material.examples if _fold(e) == fold for token in e.target)
        rest = material._replace(
            examples=[e for e in material.examples if _fold(e) != fold], words=material.words - hidden
        )
        model, most = model_of(rest, steps, general), len(cases) + _MOST_WORDS
        reader = Reader(model.levels, model.speller, general, model.own)
        for example in _varied(tested):
            may_change = [are_words(token) and len(token) <= LONGEST_WORD for token in example.written]
            found = weighed(example.written, may_change, reader, model.company, weights)
            by_word = (found.features[start:end] for start, end in pairwise(found.starts))
            rows = zip(found.words, by_word, example.readings, may_change, strict=True)
            cases += [Case(word, features, answer, fold) for word, features, answer, free in rows if answer and free]
            if len(cases) >= most:
                break
    return cases


def _stacked(cases: list[Case]) -> tuple[Floats, Any]:
    features = np.concatenate([np.zeros((0, len(FEATURES)), np.float32), *(case.features for case in cases)])
    return features, np.cumsum([0, *(len(case.features) for case in cases)], dtype=np.int64)


def _outcomes(cases: list[Case], choice: Floats) -> tuple[list[str], Floats]:
    """Each word's best reading, and the signs of its being right."""
    features, starts = _stacked(cases)
    chances, best = softmax(features @ choice, starts)
    numbers = (best - starts[:-1]).tolist()
    chosen = [case.word.readings[number] for case, number in zip(cases, numbers, strict=True)]
    rows = zip(cases, numbers, chances[best].tolist(), chosen, strict=True)
    signs = [
        signs_of(case.word, n, chance, likeness(case.word.readings[0], reading)) for case, n, chance, reading in rows
    ]
    return chosen, np.array(signs, np.float32).reshape(-1, len(SIGNS))


def tuned(cases: list[Case], prior: Weights, **trust: float) -> Weights:
    open_cases = [case for case in cases if len(case.features) > 1 and case.answer in case.word.readings]
    features, starts = _stacked(open_cases)
    right = starts[:-1] + np.array([case.word.readings.index(case.answer) for case in open_cases], np.int64)
    choice = fitted(features, starts, right, prior.choice, **trust)
    chosen, signs = _outcomes(cases, choice)
    is_right = np.array([reading == case.answer for reading, case in zip(chosen, cases, strict=True)], bool)
    changed = signs[:, SIGNS.index("is_itself")] == 0
    return Weights(choice, fitted_confidence(signs[changed], is_right[changed], prior.confidence, **trust))


def _kind(case: Case) -> str:
    word = case.word
    if " " in case.answer or " " in word.readings[0]:
        return "split or joined"
    return "unseen" if not word.sightings else "seen" if word.sightings_agree else "ambiguous"


def _judged(cases: list[Case], prior: Weights) -> Iterator[tuple[Case, str, float]]:
    """By weights that were fitted on other folds."""
    for half in (0, 1):
        own = [case for case in cases if case.fold % 2 == half]
        weights = tuned([case for case in cases if case.fold % 2 != half], prior)
        chosen, signs = _outcomes(own, weights.choice)
        yield from zip(own, chosen, (1 / (1 + np.exp(-signs @ weights.confidence))).tolist(), strict=True)


def measured(cases: list[Case], prior: Weights) -> dict[str, Any]:
    """Error rates among the words whose counterpart the alignment shows, and how true the confidence is."""
    judged = list(_judged(cases, prior))

    def errors(rows: list[tuple[Case, str, float]]) -> dict[str, Any]:
        wrong = [(case, reading) for case, reading, _ in rows if reading != case.answer]
        untouched = sum(case.word.readings[0] != case.answer for case, _, _ in rows)
        return {
            "words": len(rows),
            "errors": len(wrong),
            "wrongly_left_alone": sum(reading == case.word.readings[0] for case, reading in wrong),
            "error_rate": round(len(wrong) / len(rows), 4) if rows else None,
            "error_rate_untouched": round(untouched / len(rows), 4) if rows else None,
        }

    changes = [(sure, reading == case.answer) for case, reading, sure in judged if reading != case.word.readings[0]]
    bins = [[change for change in changes if low < change[0] <= high] for low, high in pairwise(_BINS)]
    kinds = ("seen", "ambiguous", "unseen", "split or joined")
    return errors(judged) | {
        "kinds": [{"kind": kind} | errors([row for row in judged if _kind(row[0]) == kind]) for kind in kinds],
        "confidence": [
            {"from": low, "changes": len(rows)}
            | dict(zip(("mean", "right"), np.mean(rows, 0).round(3).tolist(), strict=True))
            for low, rows in zip(_BINS, bins, strict=False)
            if rows
        ],
    }
