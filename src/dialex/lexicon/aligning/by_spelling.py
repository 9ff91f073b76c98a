"""Word alignment without a model.

A word pair's odds of being linked come from its spelling, and from how often the two words, or their stems, were linked
in other sentences rather than left alone. Word order scales the odds, words compete for partners or stay alone, and the
links give the next round's counts, letter changes and jumps.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.cognates import UNRELATED, Cognates, Floats, Numbers
from dialex.lexicon.aligning.company import Company
from dialex.lexicon.aligning.grid import PADDING, Grid, Stack, same_words
from dialex.lexicon.aligning.rows import Links, Row
from dialex.lexicon.aligning.word_order import WordOrder
from dialex.progress import Progress, silent, tracked
from dialex.text.similarity import outline
from dialex.text.tokens import is_word

ROUNDS = 5
LINK_FROM = 0.5
STEM_LETTERS = 4
_NEW_COGNATES, _NEW_OTHERS = 1.1, 0.4  # The odds of a pair that was never linked, before its spelling is weighed.
_FIRST_ROUND = 0.6  # It has no counts to go by, so it is warier.
_SAME_SIGN = 5.0  # Log-odds for a number or a mark that stands on both sides.
_SURE_COGNATES = 9.0  # Beyond this log-ratio, more likeness only tells a word's forms apart.
_UNEQUAL_USE = 0.4  # Words that mean the same are about equally frequent.
_OUTDONE = 0.001
_STEMS = 0.2
_DISCOUNT = 0.7  # A sum of small chances is less than one link.
_UNSEEN = 0.3
_MOST_FICKLE = 1.5
_MOVED_ALONE = 0.1  # A word may stand anywhere, such as a verb at the end, and leave the others' order as it is.
_CASE_DIFFERS = 0.5
_MODEL = 5.0  # Log-odds from a model's link of probability 1.
_NOT_BY_MODEL = -1.5


class _Habits(NamedTuple):
    """Of each word of one side."""

    alone: Floats
    partners: Floats


def _sums(numbers: Numbers, values: NDArray[np.floating], size: int = 0) -> Floats:
    return np.bincount(numbers.ravel(), values.ravel(), size).astype(np.float32)


def _discounted(links: Floats) -> Floats:
    return links * links / (links + np.float32(_DISCOUNT))


def _free(odds: Floats) -> tuple[Floats, Floats]:
    """For each cell, the chances that the standard and the dialect word have no other partner: belief propagation."""
    exact = offered = odds.astype(np.float64)  # A sum less its own largest term needs the digits.
    for _ in range(3):
        dialect = 1 / (1 + offered.sum(2, keepdims=True) - offered)
        asked = exact * dialect
        standard = 1 / (1 + asked.sum(1, keepdims=True) - asked)
        offered = exact * standard
    return standard.astype(np.float32), dialect.astype(np.float32)


class SpellingAligner:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._grid = grid = Grid(rows)
        self._words = words = grid.dialect.words, grid.standard.words
        self._pairs = d, s = grid.pair_dialect, grid.pair_standard
        are_words = [np.array([is_word(word) for word in side]) for side in words]
        self._of_words = are_words[0][d] & are_words[1][s]
        self._allowed = (d != PADDING) & (s != PADDING) & (are_words[0][d] == are_words[1][s])
        self.cognates = Cognates(*(list(filter(is_word, side)) for side in words))
        # Numbers and punctuation are the same or they are not: 1871 is no spelling of 1971.
        numbers = {word: number for number, word in enumerate(words[1])}
        is_same = np.array([numbers.get(word, -1) for word in words[0]])[d] == s
        self._spelling = np.where(is_same, _SAME_SIGN, UNRELATED).astype(np.float32)
        self._weigh_spelling(self._of_words)
        self._uses = [np.zeros(len(side), np.float32) for side in words]
        for stack in grid.stacks:
            for uses, side in zip(self._uses, (stack.dialect, stack.standard), strict=True):
                np.add.at(uses, side.ravel(), np.repeat(stack.weight, side.shape[1]))
        self._company = Company(grid, self._uses, self._of_words)
        stems = [np.unique([outline(w)[:STEM_LETTERS] for w in side], return_inverse=True)[1] for side in words]
        self._stem_pairs = np.unique(stems[0][d] * len(words[1]) + stems[1][s], return_inverse=True)[1].astype(np.int32)
        self._stem_uses = [_sums(stem, uses)[stem] for stem, uses in zip(stems, self._uses, strict=True)]
        self._orders = WordOrder(), WordOrder()
        self._probabilities: list[Floats | None] = [None] * len(grid.stacks)
        self._places: list[Floats | None] = [None] * len(grid.stacks)
        self._linked = np.zeros(len(grid), np.float32)

    def _weigh_spelling(self, chosen: NDArray[np.bool_]) -> None:
        self._spelling[chosen] = self.cognates.log_ratios(*self._words, *(side[chosen] for side in self._pairs))

    def _learn_spelling(self) -> None:
        numbers = zip(*(side[self._of_words & (self._linked > 0.5)].tolist() for side in self._pairs), strict=True)
        pairs = [(self._words[0][d], self._words[1][s]) for d, s in numbers]
        for _ in range(3):
            self.cognates.learn(pairs)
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

    def _odds(self, stack: Stack, earlier: Floats, if_new: Floats, habits: list[_Habits], words: float) -> Floats:
        """All counts are without this row's own pattern, or a rare pair would be its own witness."""
        own = same_words(stack.dialect) @ earlier @ same_words(stack.standard)
        elsewhere = np.maximum(self._linked[stack.cells] - own, 0)
        only_here = earlier * np.maximum(1 - elsewhere, 0)
        odds, if_known = if_new[stack.cells], np.float32(words) * _discounted(elsewhere)
        for habit, side, axis in zip(habits, (stack.dialect[:, :, None], stack.standard[:, None]), (2, 1), strict=True):
            alone = np.maximum(habit.alone[side] - 1 + earlier.sum(axis, keepdims=True), 0) + _UNSEEN
            # A word that has had many partners takes a new one more readily.
            partners = np.maximum(habit.partners[side] - only_here.sum(axis, keepdims=True), 0) + _UNSEEN
            odds *= np.minimum(partners / alone, _MOST_FICKLE)
            if_known /= alone + _UNSEEN
        return odds + if_known

    def _in_order(self, stack: Stack, odds: Floats, earlier: Floats | None) -> Floats:
        """What its place says of each cell, by the mean of the two directions."""
        lengths = [(side != PADDING).sum(1) for side in (stack.dialect, stack.standard)]
        standard, dialect = _free(odds * earlier if earlier is not None else odds / lengths[1][:, None, None])
        forth = self._orders[0].chances(odds * standard, lengths[1])
        back = self._orders[1].chances((odds * dialect).transpose(0, 2, 1), lengths[0]).transpose(0, 2, 1)
        return np.asarray(np.sqrt(forth) * np.sqrt(back) + _MOVED_ALONE / lengths[1][:, None, None], np.float32)

    def _round(self, hints: Mapping[int, Links]) -> None:
        words = float(self._uses[0][PADDING + 1 :].sum())
        if_new, linked = self._odds_if_new(words), np.zeros_like(self._linked)
        habits = [
            _Habits(uses - _sums(side, self._linked, len(uses)), _sums(side, np.minimum(self._linked, 1), len(uses)))
            for side, uses in zip(self._pairs, self._uses, strict=True)
        ]
        for number, stack in enumerate(self._grid.stacks):
            if (earlier := self._probabilities[number]) is None:
                odds = if_new[stack.cells] * np.float32(_FIRST_ROUND)
            else:
                odds = self._odds(stack, earlier, if_new, habits, words)
            odds[self._company.outdone[number] & (self._spelling[stack.cells] < 0)] *= _OUTDONE
            differs = stack.dialect_capitals[:, 1:, None] != stack.standard_capitals[:, None, 1:]
            odds[:, 1:, 1:] *= np.where(differs, np.float32(_CASE_DIFFERS), np.float32(1))
            odds = np.minimum(odds * _hinted(stack, hints), np.float32(1e8))
            self._places[number] = places = self._in_order(stack, odds, self._places[number])
            odds *= places
            odds *= _free(odds)[0]
            self._probabilities[number] = probabilities = odds / (1 + odds.sum(2, keepdims=True))
            np.add.at(linked, stack.cells.ravel(), (probabilities * stack.weight[:, None, None]).ravel())
        self._linked = linked
        for order in self._orders:
            order.learn()

    def align(self, progress: Progress = silent) -> list[Links]:
        for number in tracked(range(ROUNDS), "Aligning by spelling", ROUNDS, progress):
            self._round({})
            if number == 1:
                self._learn_spelling()
        return self._links()

    def realign(self, hints: Mapping[int, Links]) -> list[Links]:
        """Go on from `align`, with a model's links for some rows as further evidence."""
        for _ in range(2):
            self._round(hints)
        return self._links()

    def _links(self) -> list[Links]:
        links: list[Links] = [{} for _ in self._rows]
        for stack, probabilities in zip(self._grid.stacks, self._probabilities, strict=True):
            assert probabilities is not None
            layer, i, j = np.nonzero(probabilities > LINK_FROM)
            columns = stack.rows[layer], i, j, probabilities[layer, i, j]
            for row, d, s, probability in zip(*(column.tolist() for column in columns), strict=True):
                links[row][d, s] = probability
        return links


def _hinted(stack: Stack, hints: Mapping[int, Links]) -> Floats | np.float32:
    if not hints:
        return np.float32(1)
    odds = np.zeros(stack.cells.shape, np.float32)
    for layer, row in enumerate(stack.rows.tolist()):
        if row in hints:
            odds[layer] = _NOT_BY_MODEL
            for (i, j), probability in hints[row].items():
                odds[layer, i, j] += (_MODEL - _NOT_BY_MODEL) * probability
    return np.exp(odds)
