"""Whether a translation into the dialect is dialect at all, or the standard, or neither."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np

from dialex.formats.datasets.segments import Segment, lot
from dialex.text.normal import sentence_key, word_key
from dialex.text.tokens import words

_FOLDS = 10
_MOST_PAIRS = 5000
_STRANGEST = 2
"""The percentage of the dialect's own sentences that are too unlike the rest to pass."""


def _ngrams(text: str) -> list[str]:
    marked = [f" {word_key(word)} " for word in words(text)]
    return [word[i : i + n] for word in marked for n in (2, 3, 4) for i in range(len(word) - n + 1)]


def _fold(standard: str) -> int:
    return int(lot(0, standard), 16) % _FOLDS


class DialectTest:
    """Naive Bayes over character n-grams, from pairs of dialect and standard. A sentence is judged without the fold
    that its source is in, so that the references can be held to the same test."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        pairs = sorted({segment[:2] for segment in segments}, key=lambda pair: lot(0, " ".join(pair)))[:_MOST_PAIRS]
        counts = [[Counter[str](), Counter[str]()] for _ in range(_FOLDS)]
        for pair in pairs:
            for side, text in enumerate(pair):
                counts[_fold(pair[1])][side].update(_ngrams(text))
        totals = [sum((own[side] for own in counts), Counter[str]()) for side in (0, 1)]
        self._without = [[total - side for total, side in zip(totals, own, strict=True)] for own in counts]
        self._evidence = cache(self._weigh)
        self._least_familiar = np.percentile([self._evidence(d, _fold(s))[1] for d, s in pairs], _STRANGEST)

    def _weigh(self, text: str, fold: int) -> tuple[float, float]:
        """The log odds of dialect, and the share of the n-grams that either side has."""
        dialect, standard = self._without[fold]
        known = [(dialect[ngram], standard[ngram]) for ngram in _ngrams(text)]
        return sum(log((d + 1) / (s + 1)) for d, s in known), sum(map(any, known)) / max(len(known), 1)

    def __call__(self, source: str, text: str) -> bool:
        odds, familiar = self._evidence(text, _fold(source))
        return bool(odds > 0 and familiar >= self._least_familiar and sentence_key(text) != sentence_key(source))
