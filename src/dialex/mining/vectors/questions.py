"""What to ask the encoder. A sentence is embedded only to calibrate it, or where its answer may change a decision."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from dialex.mining.calibration import Answers
from dialex.mining.spelling.passes import Compared
from dialex.mining.table import Doubles, Ints, Marks, Table
from dialex.mining.vectors.cosines import Heaps

SURE = 4.0
"""Log-odds beyond which, either way, spelling decides alone: probabilities under 0.02 and over 0.98."""

_PRICE = 0.003  # The errors that a sentence must be expected to mend: one for every few seconds of a CPU.
_ALWAYS_SEARCHED = 100  # Sentences of a new source. They give a small run its rivals.
_NEIGHBOURS = 12  # Dialect sentences that are sampled together, so that they have rivals.
_GOLDEN = (5**0.5 - 1) / 2


class Question(NamedTuple):
    """The sentences of a document that the encoder sees."""

    dialect: list[int]
    standard: list[int]
    is_search: bool

    def texts(self, compared: Compared) -> tuple[list[str], list[str]]:
        document = compared.document
        return [document.dialect[i] for i in self.dialect], [document.standard[j] for j in self.standard]


def _ends(places: Ints) -> tuple[Ints, Ints]:
    """For each side, each candidate's first and last sentence."""
    first, last = places[:, :2], places[:, :2] + places[:, 2:] - 1
    return np.column_stack([first[:, 0], last[:, 0]]), np.column_stack([first[:, 1], last[:, 1]])


def _to_beat(table: Table, odds: Doubles) -> Doubles:
    """The log-odds that each candidate needs: even ones, or those of the best that wants a sentence of it."""
    limits = np.zeros(len(table))
    for side in _ends(table.places):
        rows = np.r_[np.arange(len(table)), np.flatnonzero(side[:, 0] != side[:, 1])]
        sentences = table.documents[rows].astype(np.int64) << 32 | np.r_[side[:, 0], side[rows[len(table) :], 1]]
        order = np.lexsort((-odds[rows], sentences))
        rows, sentences = rows[order], sentences[order]
        best = np.searchsorted(sentences, sentences)
        rival = np.where(best == np.arange(len(rows)), best + 1, best).clip(max=len(rows) - 1)
        has_rival = (sentences[rival] == sentences) & (rows[rival] != rows)
        np.maximum.at(limits, rows[has_rival], odds[rows[rival[has_rival]]])
    return limits


class Doubts:
    """Of a run's candidates, once spelling has answered."""

    def __init__(self, table: Table, answers: Answers, sizes: list[tuple[int, int]]) -> None:
        self._table, self._answers, self._sizes, odds = table, answers, sizes, answers.both()
        won, self._limits = table.winners(odds), _to_beat(table, odds)
        self._pairs = np.bincount(table.documents, won * expit(odds), len(sizes))
        self.sure: Marks = won & (odds >= SURE)
        self.unsure: Marks = ~self.sure & (odds > -SURE) & (self._limits < SURE)

    def sample(self, size: int) -> Marks:
        """So many sure candidates and so many unsure ones, from all over the run. A larger sample has the smaller."""
        stretches = self._table.documents.astype(np.int64) << 32 | self._table.places[:, 0] // _NEIGHBOURS
        order = np.argsort(np.unique(stretches, return_inverse=True)[1] * _GOLDEN % 1, kind="stable")
        chosen = np.zeros(len(order), bool)
        for kind in (self.sure, self.unsure):
            chosen[order[kind[order]][:size]] = True
        return chosen

    def worth_asking(self, heaps: Heaps) -> Marks:
        """The unsure ones for which these heaps promise enough."""
        worth, rows = np.zeros(len(self._table), bool), self.unsure
        answers = Answers(self._answers.partner[rows], self._answers.agreement[rows])
        worth[rows] = heaps.errors_mended(answers, self._limits[rows]) >= 2 * _PRICE
        return worth

    def searched(self, missed: float, is_new: bool = True) -> Marks:
        """The documents on which the encoder sees every sentence that has no sure partner. Spelling has `missed` that
        share of the translations, and likely most where it found most. Short pages come cheapest."""
        sizes, table = np.array(self._sizes).reshape(-1, 2), self._table[self.sure]
        free = sizes - np.column_stack([np.bincount(table.documents, n, len(sizes)) for n in table.places[:, 2:].T])
        costs, shorter = free.sum(1) * free.all(1), sizes.min(1)
        usual = np.minimum(shorter * self._pairs.sum() / max(shorter.sum(), 1), 1)
        yields = (self._pairs + usual + 1e-9) / costs.clip(1)
        chosen, order = (missed * yields >= _PRICE) | (missed == 1), np.argsort(-yields, kind="stable")
        chosen[order[costs[order].cumsum() <= _ALWAYS_SEARCHED * is_new]] = True
        return np.asarray(chosen & (costs > 0))

    def questions(self, asked: Marks, searched: Marks) -> Iterator[Question]:
        """For each document."""
        for size, rows, is_search in zip(self._sizes, self._table.by_document(len(searched)), searched, strict=True):
            places = self._table.places[rows]
            sides = [set(side.ravel().tolist()) for side in _ends(places[asked[rows]])]
            if is_search:
                for side, count, taken in zip(sides, size, _ends(places[self.sure[rows]]), strict=True):
                    side |= set(range(count)).difference(taken.ravel().tolist())
            yield Question(sorted(sides[0]), sorted(sides[1]), bool(is_search))
