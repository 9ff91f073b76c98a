"""Finds the rows in which one of two parallel columns has slipped against the other.

Each dialect text is compared, by length and by shared letters, with the standard texts of the rows around it. Rows are
shifted where one and the same neighbour keeps fitting better than their own, and better than chance would have it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from dialex.lexicon.sourcing.stretches import Floats, best_run, likeliest, triples

Places = NDArray[np.int64]

_NEAR, _FAR = 8, 200  # Rows: the slips that are looked for everywhere, and those where nothing nearer fits.
_WINDOW, _WINDOWS = 24, 12  # The rows and the number of such searches.
_BITS, _BATCH = 10, 4096
_LETTERS = 1.5  # The weight of shared letters, for each standard deviation.
_SPREAD = 2.5  # The variance of a translation's length, for each character.
_FREE = 0.15  # The share of pairs that look no more alike than any two texts.
# All in nats. The first is for each row, so that noise does not add up in a long file.
_DOUBT, _SURE, _CHANGE, _MARGIN = 0.2, 9.0, 5.0, 2.0


class Shift(NamedTuple):
    start: int
    stop: int
    offset: int
    """How many rows below a dialect text its translation stands, at the start."""


class _Side(NamedTuple):
    letters: NDArray[np.uint64]
    """A set of bits for each text. Latin letters make any two scripts comparable."""
    sizes: Floats
    lengths: Floats
    """NaN for an empty text."""
    repeats: NDArray[np.bool_]
    """Whether a text is that of the row above."""


def _count(bits: NDArray[np.uint64]) -> Floats:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=float))


def _side(texts: Sequence[str]) -> _Side:
    """With an empty text at the end, which stands for all that lies outside the file."""
    texts, batches = [*texts, ""], []
    for start in range(0, len(texts), _BATCH):
        present = np.zeros((len(batch := texts[start : start + _BATCH]), 2**_BITS), bool)
        present[triples(batch, _BITS, anyascii)] = True
        batches.append(np.packbits(present, axis=1).view(np.uint64))
    letters, lengths = np.concatenate(batches), np.array([len(text) or np.nan for text in texts])
    return _Side(letters, _count(letters), lengths, np.array([False, *map(str.__eq__, texts, texts[1:])]))


def _likeness(own: _Side, other: _Side, rows: Places, twins: Places) -> Floats:
    """Of each row's text and each of its possible twins, on a scale of log odds. NaN where one is lacking."""
    size, twin_sizes = own.sizes[rows, None], other.sizes[twins]
    shared = _count(own.letters[rows, None] & other.letters[twins]) - size * twin_sizes / 2**_BITS
    shared /= size + twin_sizes + 8
    length, twin_lengths = own.lengths[rows, None], other.lengths[twins]
    apart = (length - twin_lengths) ** 2 / (_SPREAD * (length + twin_lengths) / 2)
    spread = max(float(shared[~np.isnan(apart)].std()), 0.01) if np.isfinite(apart).any() else 1.0
    return np.asarray(_LETTERS * shared / spread - 2.5 * np.log1p(apart / 4))  # Student's t: some translate freely.


def _evidence(own: _Side, other: _Side, rows: Places, offsets: Sequence[int]) -> Floats:
    """Log likelihood ratios against a row that translates none of them. Where that is so, the ratios average 1."""
    twins = np.clip(rows[:, None] + np.array(offsets), -1, len(other.sizes) - 1)
    is_known = ~np.isnan(likeness := _likeness(own, other, rows, twins))
    best = np.where(is_known, likeness, -np.inf).max(axis=1, keepdims=True)
    odds = np.where(is_known, np.exp(likeness - best), 0)
    mean = np.maximum(odds.sum(axis=1, keepdims=True), 1) / np.maximum(is_known.sum(axis=1, keepdims=True), 1)
    evidence = np.where(is_known, np.log(_FREE + (1 - _FREE) * odds / mean), 0)
    evidence -= _DOUBT * (evidence != evidence[:, :1])
    # Where many speakers render one sentence, their rows ask the same question, and count once.
    is_repeated = other.repeats[twins] & other.repeats[rows, None]
    return np.where(is_repeated, evidence[:, :1], evidence)


def _up_to(farthest: int) -> list[int]:
    return sorted(range(-farthest, farthest + 1), key=abs)


def _fits(dialects: Sequence[str], standards: Sequence[str], needed: float) -> tuple[list[int], Floats]:
    """The offsets that come into question, from 0, and each row's evidence for each."""
    own, other, rows = _side(dialects), _side(standards), np.arange(len(dialects))
    other.lengths[:] *= np.nanmean(own.lengths) / np.nanmean(other.lengths)

    def of_all(offsets: Sequence[int]) -> Floats:
        batches = np.array_split(rows, 1 + len(rows) // _BATCH)
        return np.concatenate([_evidence(own, other, batch, offsets) for batch in batches])

    evidence, found = of_all(near := _up_to(_NEAR)), set[int]()
    starts = rows[::_WINDOW]
    unfit, far = starts[np.add.reduceat(evidence, starts).max(axis=1) < needed], _up_to(_FAR)
    for start in unfit[:: 1 + len(unfit) // _WINDOWS]:
        sums = _evidence(own, other, rows[start : start + _WINDOW], far).sum(axis=0)
        if sums.max() - max(sums[0], 0) > needed + math.log(len(far)):
            found.add(far[sums.argmax()])
    offsets = [*near, *sorted(found - set(near))]
    return offsets, evidence if offsets == near else of_all(offsets)


def _unproven(evidence: Floats, state: int) -> int:
    """How many of these rows, which lead away from a shift, may belong to it or have lost their twins to it."""
    leads = evidence[:, 0] - evidence[:, state : state + 1].max(axis=1, initial=0)
    sums = np.concatenate([[0], np.cumsum(leads)])
    return int(np.flatnonzero(sums <= sums.min() + _MARGIN)[-1])


def shifts(dialects: Sequence[str], standards: Sequence[str]) -> list[Shift]:
    """An empty text keeps its place. Doubtful rows at either end of a shift count as part of it."""
    if not (any(dialects) and any(standards)):
        return []
    needed = _SURE + math.log(len(dialects))
    offsets, evidence = _fits(dialects, standards, needed)
    if best_run(evidence[:, 1:] - evidence[:, :1]).max() < needed:
        return []
    # Two more states are for rows that fit none: among rows in step, and after a slip that went too far to follow.
    loose, lost = len(offsets), len(offsets) + 1
    costs = np.full((lost + 1, lost + 1), _CHANGE)
    costs[[0, loose], 1:loose], costs[[0, loose], lost], costs[1:loose, loose] = needed, np.inf, np.inf
    costs[lost, loose] = np.inf
    np.fill_diagonal(costs, 0)
    found: list[Shift] = []
    for start, stop, state in likeliest(np.pad(evidence, ((0, 0), (0, 2))), costs):
        if state not in (0, loose):
            reach = _WINDOW + (0 if state == lost else abs(offsets[state]))
            before, after = evidence[max(start - reach, 0) : start][::-1], evidence[stop : stop + reach]
            start, stop = start - _unproven(before, state), stop + _unproven(after, state)
            if found and start <= found[-1].stop:
                found[-1] = found[-1]._replace(stop=max(stop, found[-1].stop))
            else:
                found.append(Shift(start, stop, offsets[state]))
    return found
