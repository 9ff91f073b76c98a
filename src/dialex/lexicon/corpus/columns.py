"""Grouping on arrays, where a loop over every token would be slow."""

from collections.abc import Hashable, Sequence, Sized
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Column: TypeAlias = NDArray[Any]
T = TypeVar("T", bound=Hashable)


def numbered(items: Sequence[T]) -> tuple[list[T], Column]:
    """The distinct items as they first come, and each item's number among them."""
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, items), np.int64, len(items))


def sizes_of(items: Sequence[Sized]) -> Column:
    return np.fromiter(map(len, items), np.int64, len(items))


def starts_of(sizes: Column) -> Column:
    """With the end of the last."""
    return np.append(0, np.cumsum(sizes, dtype=np.int64))


def runs(starts: Column, sizes: Column) -> tuple[Column, Column]:
    """For runs of numbers that are laid end to end: the run that each is in, and the number."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - starts_of(sizes)[:-1])[owners]


def members(groups: Column, asked: Column) -> tuple[Column, Column]:
    """`runs` of the places in the sorted `groups` that have each asked value."""
    starts = np.searchsorted(groups, asked)
    return runs(starts, np.searchsorted(groups, asked, "right") - starts)


def places_in(ordered: Column, asked: Column) -> Column:
    """-1 for a value that is not there."""
    places = np.searchsorted(ordered, asked)
    return np.where(np.append(ordered, -1)[places] == asked, places, -1)


def couples(first: Column, second: Column) -> Column:
    """One number for two, in the order of the first."""
    return np.asarray((first.astype(np.int64) << 32) + second)


def distinct(first: Column, second: Column) -> tuple[Column, Column, Column]:
    """The distinct couples in order, as two columns, and each couple's number among them."""
    found, numbers = np.unique(couples(first, second), return_inverse=True)
    return found >> 32, found & 0xFFFFFFFF, numbers


def totals(groups: Column, values: Column) -> Column:
    """For each row, the sum over its group."""
    return np.bincount(groups, values)[groups]


def highest(groups: Column, values: Column, size: int, least: float = 0.0) -> Column:
    """Of each group."""
    found = np.full(size, least)
    np.maximum.at(found, groups, values.astype(float))
    return found


def best_rows(groups: Column, values: Column) -> Column:
    """Of each group that has rows, the first with the highest value."""
    order = np.lexsort((-values, groups))
    return order[np.diff(groups[order], prepend=-1) > 0]
