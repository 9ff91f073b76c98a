"""Hash tables from numbers to numbers, which compiled loops can read and a file can hold as they are."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dialex.text.compiled import Floats, Integers, compiled

Table: TypeAlias = NDArray[np.uint32]
"""Each row has half of a key, whose other half chose the row, and the bits of its value."""
_Keys = TypeVar("_Keys", int, Integers)

SEED = 0x2545F4914F6CDD1D


@compiled
def mixed(key: _Keys, part: _Keys) -> _Keys:
    """The key of something longer."""
    product = (key ^ part) * -0x61C8864680B583EB
    return (product ^ (product >> 32) & 0xFFFFFFFF) * 0x3C79AC492BA7B653 + 1  # type: ignore[no-any-return, unused-ignore]


@compiled
def _row(table: Table, key: int) -> int:
    row, mark = ((key >> 32) & 0xFFFFFFFF) * len(table) >> 32, key & 0xFFFFFFFF or 1
    while table[row, 0] and table[row, 0] != mark:
        row = row + 1 if row + 1 < len(table) else 0
    return row


@compiled
def value(table: Table, key: int) -> float:
    """0 if there is none."""
    return np.float64(np.uint32(table[_row(table, key), 1]).view(np.float32))


@compiled
def _filled(keys: Integers, values: Floats, rows: int) -> Table:
    table = np.zeros((rows, 2), np.uint32)
    sums = table.view(np.float32)
    for number, key in enumerate(keys):
        row = _row(table, key)
        table[row, 0] = key & 0xFFFFFFFF or 1
        sums[row, 1] += values[number]
    return table


def table_of(keys: Integers, values: ArrayLike = 1.0) -> Table:
    """The values of equal keys are added up."""
    distinct = np.count_nonzero(np.diff(np.sort(keys)))
    return _filled(keys, np.array(np.broadcast_to(values, keys.shape), np.float32), int(1.5 * distinct) + 8)
