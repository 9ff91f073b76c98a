"""Word alignment without a model.

A word pair's odds of being linked come from its spelling, and from how often the two words, or their stems, were linked
in other sentences rather than left alone. Word order scales the odds, words compete for partners or stay alone, and the
links give the next round's counts, letter changes and jumps.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.cognates import UNRELATED, Cognates, Numbers
from dialex.lexicon.aligning.company import Company
from dialex.lexicon.aligning.grid import grid_of
from dialex.lexicon.aligning.rounds import DISCOUNT, Cells, Habits, Known, one_round
from dialex.lexicon.aligning.rows import Links, Row
from dialex.lexicon.aligning.word_order import USUAL, learnt_jumps
from dialex.progress import Progress, silent, tracked
from dialex.text.compiled import Floats
from dialex.text.similarity import STEM_LETTERS, outline
from dialex.text.tokens import is_word

ROUNDS = 5
LINK_FROM = 0.5
_NEW_COGNATES, _NEW_OTHERS = 1.1, 0.4  # The odds of a pair that was never linked, before its spelling is weighed.
_SAME_SIGN = 5.0  # Log-odds for a number or a mark that stands on both sides.
_SURE_COGNATES = 9.0  # Beyond this log-ratio, more likeness only tells a word's forms apart.
_UNEQUAL_USE = 0.4  # Words that mean the same are about equally frequent.
_STEMS = 0.2
_MODEL = 5.0  # Log-odds from a model's link of probability 1.
_NOT_BY_MODEL = -1.5


def _sums(numbers: Numbers, values: NDArray[np.floating], size: int = 0) -> Floats:
    return np.bincount(numbers, values, size).astype(np.float32)


def _discounted(links: Floats) -> Floats:
    return links * links / (links + np.float32(DISCOUNT))


class SpellingAligner:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._grid, self._words, self._pairs = grid, words, (d, s) = grid_of(rows)
        are_words = [np.array([is_word(word) for word in side], bool) for side in words]
        self._of_words, self._allowed = are_words[0][d] & are_words[1][s], are_words[0][d] == are_words[1][s]
        self._cognates = Cognates(*(list(filter(is_word, side)) for side in words))
        self._spelt = self._cognates.written(words[0]), self._cognates.meant(words[1])
        # Numbers and punctuation are the same or they are not: 1871 is no spelling of 1971.
        numbers = {word: number for number, word in enumerate(words[1])}
        is_same = np.array([numbers.get(word, -1) for word in words[0]], np.int32)[d] == s
        self._spelling = np.where(is_same, _SAME_SIGN, UNRELATED).astype(np.float32)
        self._weigh_spelling(self._of_words)
        self._uses = [
            _sums(side.words, np.repeat(grid.weights, np.diff(side.starts)), len(own))
            for side, own in zip(grid[:2], words, strict=True)
        ]
        self._company = Company(grid, self._pairs, self._uses, self._of_words)
        stems = [np.unique([outline(w)[:STEM_LETTERS] for w in side], return_inverse=True)[1] for side in words]
        self._stem_pairs = np.unique(stems[0][d] * len(words[1]) + stems[1][s], return_inverse=True)[1].astype(np.int32)
        self._stem_uses = [_sums(stem, uses)[stem] for stem, uses in zip(stems, self._uses, strict=True)]
        self._jumps, self._linked, self._is_first = np.array([USUAL, USUAL]), np.zeros(len(d), np.float32), True
        self._probabilities, self._places = (np.zeros(len(grid.cells), np.float32) for _ in range(2))

    def _weigh_spelling(self, chosen: NDArray[np.bool_]) -> None:
        self._spelling[chosen] = self._cognates.log_ratios(*self._spelt, *(side[chosen] for side in self._pairs))

    def _learn_spelling(self) -> None:
        numbers = zip(*(side[self._of_words & (self._linked > 0.5)].tolist() for side in self._pairs), strict=True)
        self._cognates.learn([(self._words[0][d], self._words[1][s]) for d, s in sorted(numbers)])
        self._weigh_spelling(self._of_words & ((self._spelling > -5) | (self._linked > 0.01)))

    def _odds_if_new(self, words: float) -> Floats:
        (d, s), ratio = self._pairs, self._spelling
        ratio = np.where(ratio > 0, 0.9 * np.minimum(ratio, _SURE_COGNATES + 0.3 * (ratio - _SURE_COGNATES)), ratio)
        unequal = np.abs(np.log(self._uses[0] + 1.5)[d] - np.log(self._uses[1] + 1.5)[s])
        others = np.float32(_NEW_OTHERS) * np.exp(-_UNEQUAL_USE * unequal) / (2 - self._of_words.astype(np.float32))
        by_stems = _discounted(np.maximum(_sums(self._stem_pairs, self._linked)[self._stem_pairs] - self._linked, 0))
        by_stems *= self._of_words * (_STEMS * words / (self._stem_uses[0][d] * self._stem_uses[1][s] + 1))
        return np.asarray(
            (_NEW_COGNATES * np.exp(ratio) + others * self._company.inseparable + by_stems) * self._allowed, np.float32
        )

    def _round(self, hints: Floats) -> None:
        words, linked = float(self._uses[0].sum()), self._linked
        dialect, standard = (
            Habits(uses - _sums(side, linked, len(uses)), _sums(side, np.minimum(linked, 1), len(uses)))
            for side, uses in zip(self._pairs, self._uses, strict=True)
        )
        known = Known(self._odds_if_new(words), linked, dialect, standard, words, self._jumps)
        outdone = self._company.outdone & (self._spelling < 0)[self._grid.cells]
        cells = Cells(self._probabilities, self._places, outdone, hints)
        self._linked, jumps = one_round(self._grid, known, cells, self._is_first)
        self._jumps, self._is_first = learnt_jumps(jumps), False

    def align(self, progress: Progress = silent) -> list[Links]:
        for number in tracked(range(ROUNDS), "Aligning by spelling", ROUNDS, progress):
            self._round(np.empty(0, np.float32))
            if number == 1:
                self._learn_spelling()
        return self._links()

    def realign(self, hints: Mapping[int, Links]) -> list[Links]:
        """Go on from `align`, with a model's links for some rows as further evidence."""
        starts, widths, odds = self._grid.starts, np.diff(self._grid.standard.starts), np.zeros_like(self._places)
        for row, links in hints.items():
            odds[starts[row] : starts[row + 1]] = _NOT_BY_MODEL
            for (i, j), probability in links.items():
                odds[starts[row] + i * widths[row] + j] += (_MODEL - _NOT_BY_MODEL) * probability
        factors = np.exp(odds)
        for _ in range(2):
            self._round(factors)
        return self._links()

    def _links(self) -> list[Links]:
        grid, cells = self._grid, np.flatnonzero(self._probabilities > LINK_FROM)
        rows, links = np.searchsorted(grid.starts, cells, "right") - 1, [Links() for _ in grid.weights]
        columns = rows, *np.divmod(cells - grid.starts[rows], np.diff(grid.standard.starts)[rows])
        for row, i, j, probability in zip(*(c.tolist() for c in (*columns, self._probabilities[cells])), strict=True):
            links[row][i, j] = probability
        return links
