"""Word alignment without a model.

A word pair's odds of being linked come from its spelling, and from how often the two words, or their stems, were linked
in other sentences rather than left alone. Word order scales the odds, words compete for partners or stay alone, and the
links give the next round's counts, letter changes and jumps.
"""

from collections.abc import Sequence

import numpy as np

from dialex.lexicon.aligning.company import Company
from dialex.lexicon.aligning.grid import grid_of
from dialex.lexicon.aligning.rounds import DISCOUNT, Cells, Habits, Known, links_by_pair, one_round, sums
from dialex.lexicon.aligning.word_order import USUAL, Table, learnt_jumps
from dialex.lexicon.corpus.bitext import Corpus, Links
from dialex.lexicon.corpus.columns import Column, couples, distinct, numbered, runs, totals
from dialex.lexicon.spelling.model import UNRELATED, SpellingModel
from dialex.parallel.threads import in_threads
from dialex.progress import Progress, silent, tracked
from dialex.text.compiled import Floats
from dialex.text.similarity import stems
from dialex.workspace.records import Key

ROUNDS = 4
LINK_FROM = 0.5
_NEW_COGNATES, _NEW_OTHERS = 1.1, 0.4  # The odds of a pair that was never linked, before its spelling is weighed.
_LISTED = 300.0  # Those of a pair in a word list.
_SAME_SIGN = 5.0  # Log-odds for a number or a mark that stands on both sides.
_SURE_COGNATES = 9.0  # Beyond this log-ratio, more likeness only tells a word's forms apart.
_UNEQUAL_USE = 0.4  # Words that mean the same are about equally frequent.
_STEMS = 0.2
_MODEL = 5.0  # Log-odds from a model's link of probability 1.
_NOT_BY_MODEL = -1.5
_ROWS_A_PART = 200


def _discounted(links: Floats) -> Floats:
    return links * links / (links + np.float32(DISCOUNT))


class SpellingAligner:
    def __init__(self, corpus: Corpus, model: SpellingModel, jobs: int = 1, listed: Sequence[Key] = ()) -> None:
        """The model learns from the links."""
        self._corpus, self._model, self._jobs = corpus, model, jobs
        self._grid, self._pairs = grid, (d, s) = grid_of(corpus)
        dialect, standard = corpus.sides
        self._of_words = dialect.are_words[d] & standard.are_words[s]
        self._allowed = dialect.are_words[d] == standard.are_words[s]
        self._spelt = model.written(dialect.words), model.meant(standard.words)
        # Numbers and punctuation are the same or they are not: 1871 is no spelling of 1971.
        is_same = np.array([standard.numbers.get(word, -1) for word in dialect.words], np.int32)[d] == s
        self._spelling = np.where(is_same, _SAME_SIGN, UNRELATED).astype(np.float32)
        self._weigh_spelling(self._of_words)
        self._uses = [uses.astype(np.float32) for uses in corpus.uses]
        self._words = float(self._uses[0].sum())
        self._company = Company(grid, self._pairs, self._uses, self._of_words)
        stem_of = [numbered(stems(text.words))[1] for text in corpus.sides]
        self._stem_pairs = distinct(stem_of[0][d], stem_of[1][s])[2].astype(np.int32)
        stem_uses = [totals(stem, uses).astype(np.float32) for stem, uses in zip(stem_of, self._uses, strict=True)]
        self._by_stem_link = self._of_words * (_STEMS * self._words / (stem_uses[0][d] * stem_uses[1][s] + 1))
        unequal = np.abs(np.log(self._uses[0] + 1.5)[d] - np.log(self._uses[1] + 1.5)[s])
        self._if_unlike = _NEW_OTHERS * np.exp(-_UNEQUAL_USE * unequal) * self._company.inseparable
        self._if_unlike[~self._of_words] /= 2
        numbers = [
            (dialect.numbers[a], standard.numbers[b])
            for a, b in listed
            if a in dialect.numbers and b in standard.numbers
        ]
        self._if_unlike[np.isin(couples(d, s), couples(*np.array(numbers, int).reshape(-1, 2).T))] += _LISTED
        self._jumps, self._linked, self._is_first = np.array([USUAL, USUAL]), np.zeros(len(d), np.float32), True
        self._probabilities, self._places = (np.zeros(len(grid.cells), np.float32) for _ in range(2))

    def _weigh_spelling(self, chosen: Column) -> None:
        self._spelling[chosen] = self._model.log_ratios(*self._spelt, *(side[chosen] for side in self._pairs))

    def _learn_spelling(self) -> None:
        self._model.learn(*self._spelt, *(side[self._of_words & (self._linked > 0.5)] for side in self._pairs))
        self._weigh_spelling(self._of_words & ((self._spelling > -5) | (self._linked > 0.01)))

    def _odds_if_new(self) -> Floats:
        ratio, groups, linked = self._spelling, self._stem_pairs, self._linked
        ratio = np.where(ratio > 0, 0.9 * np.minimum(ratio, _SURE_COGNATES + 0.3 * (ratio - _SURE_COGNATES)), ratio)
        by_stems = self._by_stem_link * _discounted(np.maximum(sums(groups, linked, len(groups))[groups] - linked, 0))
        return np.asarray((_NEW_COGNATES * np.exp(ratio) + self._if_unlike + by_stems) * self._allowed, np.float32)

    def _round(self, hints: Floats) -> None:
        linked = self._linked
        dialect, standard = (
            Habits(uses - sums(side, linked, len(uses)), sums(side, np.minimum(linked, 1), len(uses)))
            for side, uses in zip(self._pairs, self._uses, strict=True)
        )
        known = Known(self._odds_if_new(), linked, dialect, standard, self._words, self._jumps)
        outdone = self._company.outdone & (self._spelling < 0)[self._grid.cells]
        cells = Cells(self._probabilities, self._places, outdone, hints)

        def part(rows: slice) -> Table:
            return one_round(self._grid, rows.start, rows.stop, known, cells, self._is_first)

        jumps = in_threads(part, len(self._grid.weights), _ROWS_A_PART, self._jobs)
        self._linked = links_by_pair(self._grid, self._probabilities, len(linked))
        self._jumps, self._is_first = learnt_jumps(np.sum(jumps, 0)), False

    def align(self, progress: Progress = silent) -> Links:
        for number in tracked(range(ROUNDS), "Aligning by spelling", ROUNDS, progress):
            self._round(np.empty(0, np.float32))
            if number == 1:
                self._learn_spelling()
        return self._links()

    def realign(self, asked: Column, hints: Links) -> Links:
        """Go on from `align`, with a model's links for the `asked` rows as further evidence."""
        (dialect, standard), starts, odds = self._corpus.sides, self._grid.starts, np.zeros_like(self._places)
        odds[runs(starts[asked], np.diff(starts)[asked])[1]] = _NOT_BY_MODEL
        rows = dialect.sentences[hints.dialect]
        lines = starts[rows] + dialect.positions[hints.dialect] * np.diff(standard.starts)[rows]
        odds[lines + standard.positions[hints.standard]] += (_MODEL - _NOT_BY_MODEL) * hints.probabilities
        for _ in range(2):
            self._round(np.exp(odds))
        return self._links()

    def _links(self) -> Links:
        grid, cells = self._grid, np.flatnonzero(self._probabilities > LINK_FROM)
        rows = np.searchsorted(grid.starts, cells, "right") - 1
        i, j = np.divmod(cells - grid.starts[rows], np.diff(grid.standard.starts)[rows])
        return Links(grid.dialect.starts[rows] + i, grid.standard.starts[rows] + j, self._probabilities[cells])
