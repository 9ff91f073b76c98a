"""Cut one very long document, as `--texts` gives, into shards for the spelling passes, and put it together again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialex.mining.spelling.passes import Compared
from dialex.mining.table import Nearest, Table, rivals_of
from dialex.mining.texts.documents import Document, Shard

SENTENCES_A_PIECE = 500


class _Part(NamedTuple):
    """One side of a piece."""

    wanted: set[int]
    positions: list[int]
    """The wanted ones and their neighbours, which they may be joined to."""
    follows: frozenset[int]


def _part(follows: frozenset[int], wanted: set[int]) -> _Part:
    positions = sorted(wanted | {n + 1 for n in wanted if n + 1 in follows} | {n - 1 for n in wanted & follows})
    own = frozenset(k for k, n in enumerate(positions) if k and n in follows and positions[k - 1] == n - 1)
    return _Part(wanted, positions, own)


def _parts(document: Document, lists: list[list[int]]) -> Iterator[tuple[_Part, _Part]]:
    for start in range(0, len(document.dialect), SENTENCES_A_PIECE):
        own = set(range(start, min(start + SENTENCES_A_PIECE, len(document.dialect))))
        yield _part(document.follows[0], own), _part(document.follows[1], {j for i in own for j in lists[i]})


def pieces(document: Document, lists: list[list[int]]) -> Iterator[Shard]:
    """Each has some dialect sentences with the standard sentences that they may be paired with."""
    for dialect, standard in _parts(document, lists):
        place = {j: k for k, j in enumerate(standard.positions)}
        piece = replace(
            document,
            dialect=[document.dialect[i] for i in dialect.positions],
            standard=[document.standard[j] for j in standard.positions],
            follows=(dialect.follows, standard.follows),
            shortlists=[[place[j] for j in lists[i]] if i in dialect.wanted else [] for i in dialect.positions],
        )
        yield [piece]


def whole(document: Document, lists: list[list[int]], shards: Iterable[list[Compared]]) -> list[Compared]:
    nearest = Nearest.empty(len(document.dialect)), Nearest.empty(len(document.standard))
    tables, set_aside = [], dict[int, str]()
    for (piece,), parts in zip(shards, _parts(document, lists), strict=True):
        positions = [np.array([*part.positions, -1], np.int32) for part in parts]  # A missing one stays at -1.
        for side in (0, 1):
            values, others = piece.nearest[side]
            nearest[side].note(parts[side].positions, values, positions[1 - side][others])
            piece.table.places[:, side] = positions[side][piece.table.places[:, side]]
        tables.append(piece.table)
        set_aside |= {parts[0].positions[i]: reason for i, reason in piece.set_aside.items()}
    table = Table.joined(tables)
    table.rivals = rivals_of(table.places, nearest)
    return [Compared(document, table, nearest, set_aside)]
