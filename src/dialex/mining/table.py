"""Candidate pairs as arrays: where they are, their features, and the rivals that they have to stand out from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.mining.spelling.features import Features
from dialex.mining.spelling.loops import keep_best
from dialex.mining.spelling.matching import Floats
from dialex.text.compiled import Integers, compiled

Ints = NDArray[np.int32]
Doubles = NDArray[np.float64]
Marks = NDArray[np.bool_]

RIVALS = 4
_KEPT = RIVALS + 2  # A candidate's own sentences are among them, and are no rivals.


class Nearest(NamedTuple):
    """For each sentence of one side, the likest sentences of the other, best first. Missing ones are NaN at -1."""

    values: Floats
    positions: Ints

    @classmethod
    def empty(cls, sentences: int) -> "Nearest":
        return cls(np.full((sentences, _KEPT), np.nan, np.float32), np.full((sentences, _KEPT), -1, np.int32))

    def note(self, sentences: Any, values: Floats, positions: Any) -> None:
        """`values` has a row for each of `sentences`; `positions` names its columns, or each of its cells."""
        places = np.empty(values.shape, np.int32)
        places[:] = positions
        keep_best(*self, np.array(sentences, np.int64), np.array(values, np.float32, order="C"), places)

    def rivals(self, sentences: Ints, first: Ints, count: Ints) -> Floats:
        """The best values of each of `sentences`, but for those of the `count` positions from `first`."""
        offsets = self.positions[sentences] - first[:, None]
        values = np.where((offsets >= 0) & (offsets < count[:, None]), np.nan, self.values[sentences])
        return np.asarray(-np.sort(-values, axis=1)[:, :RIVALS], np.float32)


def rivals_of(places: Ints, nearest: tuple[Nearest, Nearest]) -> Floats:
    """By candidate, side and rank."""
    i, j, dialects, standards = places.T
    return np.stack([nearest[0].rivals(i, j, standards), nearest[1].rivals(j, i, dialects)], axis=1)


@dataclass
class Table:
    """A row for each candidate, of one document or of a whole run."""

    places: Ints
    """Each row is a `Place`."""
    features: Floats
    rivals: Floats
    """Their likeness."""
    cosines: Floats
    """NaN where no encoder was asked."""
    closeness: Floats
    """The cosine without what all the sentences of each side have in common."""
    rival_cosines: Floats
    """Likewise."""
    documents: Ints

    @classmethod
    def of(cls, places: Sequence[Sequence[int]] | Ints, features: Sequence[Features] | Floats) -> "Table":
        size = len(places)
        return cls(
            np.array(places, np.int32).reshape(size, 4),
            np.array(features, np.float32).reshape(size, len(Features._fields)),
            np.full((size, 2, RIVALS), np.nan, np.float32),
            np.full(size, np.nan, np.float32),
            np.full(size, np.nan, np.float32),
            np.full((size, 2, RIVALS), np.nan, np.float32),
            np.zeros(size, np.int32),
        )

    @classmethod
    def alone(cls, features: Sequence[Features]) -> "Table":
        return cls.of([(n, n, 1, 1) for n in range(len(features))], features)

    @classmethod
    def joined(cls, tables: Sequence["Table"], numbered: bool = False) -> "Table":
        """With `numbered`, each table is a document of its own."""
        parts = [cls.of([], []), *tables]
        whole = cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))
        if numbered:
            whole.documents = np.repeat(np.arange(len(tables), dtype=np.int32), [len(table) for table in tables])
        return whole

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Any) -> "Table":
        return Table(*(getattr(self, column.name)[rows] for column in fields(self)))

    def by_document(self, count: int) -> list[slice]:
        """The rows of each."""
        return [slice(*ends) for ends in pairwise(np.searchsorted(self.documents, np.arange(count + 1)).tolist())]

    def feature(self, name: str) -> Doubles:
        return self.features[:, Features._fields.index(name)].astype(np.float64)

    def winners(self, strengths: Doubles) -> Marks:
        """The strongest first, each sentence once. A strength of minus infinity never wins."""
        order = np.argsort(-strengths, kind="stable")[: int((strengths > -np.inf).sum())]
        ends = np.zeros((int(self.documents.max(initial=0)) + 1, 2), np.int64)
        np.maximum.at(ends, self.documents, self.places[:, :2] + self.places[:, 2:])
        starts = (ends.cumsum(0) - ends)[self.documents] + self.places[:, :2]
        won, taken = np.zeros(len(self), bool), np.zeros((2, int(ends.sum(0).max())), bool)
        _take_in_order(order, starts, starts + self.places[:, 2:] - 1, taken, won)
        return won


@compiled
def _take_in_order(order: Integers, firsts: Integers, lasts: Integers, taken: Marks, won: Marks) -> None:
    for row in order:
        i, j, m, n = firsts[row, 0], firsts[row, 1], lasts[row, 0], lasts[row, 1]
        if not (taken[0, i] or taken[1, j] or taken[0, m] or taken[1, n]):
            taken[0, i] = taken[1, j] = taken[0, m] = taken[1, n] = won[row] = True
