"""Where the alignment of two texts in order may run: near a chain of sure pairs. Its area grows with their length."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SLACK = 4  # Sentences around a sure pair, which may be wrong, or part of a larger bead.
_WIDEST = 60  # Sentences either side of the diagonal, where no pair is sure for long.


class Band(NamedTuple):
    """After `i` dialect sentences, from `low[i]` to `high[i] - 1` standard ones may have passed."""

    low: NDArray[np.int64]
    high: NDArray[np.int64]


def longest_chain(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that are in order on both sides."""
    ends, before = list[tuple[int, int]](), {}  # `ends` has the lowest last pair of a chain of each length.
    for pair in sorted(set(pairs), key=lambda pair: (pair[0], -pair[1])):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        ends[length : length + 1], before[pair] = [pair], ends[length - 1] if length else None
    chain = ends[-1:]
    while chain and (earlier := before[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def band_around(chain: list[tuple[int, int]], dialect: int, standard: int) -> Band:
    low, high = np.full(dialect + 1, standard), np.zeros(dialect + 1, np.int64)
    for (i, j), (next_i, next_j) in pairwise([(0, 0), *chain, (dialect, standard)]):
        rows, pace = np.arange(i, next_i + 1), (next_j - j) / max(next_i - i, 1)
        # A short stretch may run anywhere in its rectangle, which lets one text skip a chapter.
        reach = standard if next_i - i <= 2 * _WIDEST else _WIDEST + pace
        centre = j + (rows - i) * pace
        low[rows] = np.minimum(low[rows], np.maximum(centre - reach, j).astype(int))
        high[rows] = np.maximum(high[rows], np.minimum(centre + reach, next_j).astype(int))
    rows = np.arange(dialect + 1)
    low, high = low[(rows - _SLACK // 2).clip(0)] - _SLACK, high[(rows + _SLACK // 2).clip(0, dialect)] + _SLACK
    return Band(low.clip(0), high.clip(0, standard) + 1)
