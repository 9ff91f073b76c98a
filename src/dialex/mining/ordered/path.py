"""Align two texts that translate each other in order: the likeliest path of beads, and each bead's probability.

A bead's odds come from how common its shape is, from its lengths as in Gale and Church (1993), and from how alike its
two sides are. These, and how often a sentence has no partner, are fitted to the texts.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dialex.mining.candidates import Candidate
from dialex.mining.ordered.band import Band
from dialex.mining.ordered.beads import LONGEST, SHAPES
from dialex.mining.spelling.matching import Floats
from dialex.mining.table import Doubles
from dialex.mining.texts.documents import Document
from dialex.text.sentences import ends_sentence

_ROUNDS = 3
_AS_BEADS = 30  # How many beads the starting values count for.
_SHARES = {(1, 1): 0.8, (1, 2): 0.06, (2, 2): 0.015, (1, 3): 0.01, (2, 3): 0.003, (1, 4): 0.003}
_RARE_SHAPE = 0.001
_DRIFTS, _GAPS = (0.6, 1.2), (0.005, 0.1)  # Where the texts drift apart, more sentences have no partner.
_LONGER_GAP = 0.8
_AS_PLACES, _AS_SKIPPED = 10, 4
_TAIL = 4.0
_SHORT = 10  # Added to each length, since short sentences vary most.
_STRANGERS_SPREAD = 0.7
_LEAST_SPREAD = 0.07

# These were chosen on the Text+Berg development document.
_LENGTH_WEIGHT = 1.7
_EVEN_AT = 0.65  # The part of a right bead's usual measure at which the measure says nothing.
_BY_SIZE = np.array(SHAPES).mean(1)[:, None] ** 0.3
_ONE_SIDE_GOES_ON = 2.0


class _Row(NamedTuple):
    """The beads that start after some dialect sentences, by shape and column of the band. Impossible ones are NaN."""

    measures: Floats
    """By measure first."""
    ratios: Doubles
    sizes: Doubles
    one_goes_on: np.ndarray
    """Whether one side ends as a sentence does, and the other in a colon or the like."""


class _Model(NamedTuple):
    shares: Doubles
    ratio: float
    spread: float
    """Of the length ratio, for a bead of 100 characters a side."""
    usual: Doubles
    """Each measure's mean among right beads."""
    weights: Doubles
    gaps: Doubles
    """That sentences with no partner begin on a side, and that they go on."""

    def log_odds(self, row: _Row) -> Doubles:
        spread = self.spread * (100 / row.sizes) ** 0.25
        off = row.ratios - self.ratio
        lengths = -(_TAIL + 1) / 2 * np.log1p((off / spread) ** 2 / _TAIL) + np.log(_STRANGERS_SPREAD / spread)
        alike = np.tensordot(self.weights, row.measures - _EVEN_AT * self.usual[:, None, None], 1)
        odds = _LENGTH_WEIGHT * lengths + _BY_SIZE * alike - _ONE_SIDE_GOES_ON * row.one_goes_on
        return np.asarray(np.nan_to_num(np.log(self.shares * (1 - self.gaps[0]) ** 2)[:, None] + odds, nan=-np.inf))


def _rows(document: Document, band: Band, measures: Sequence[Sequence[Floats]]) -> list[_Row]:
    sides, (m, n) = (document.dialect, document.standard), np.array(SHAPES).T[:, :, None]
    ends = [np.r_[0, np.cumsum([len(text) for text in side]), [np.nan] * LONGEST] for side in sides]
    closed = [np.array([*map(ends_sentence, side), *[True] * LONGEST]) for side in sides]
    rows = []
    for i, measured in enumerate(zip(*measures, strict=True)):
        columns = np.arange(band.low[i], band.high[i])
        own, other = ends[0][i + m] - ends[0][i] + _SHORT, ends[1][columns + n] - ends[1][columns] + _SHORT
        one_goes_on = closed[0][i + m - 1] != closed[1][columns + n - 1]
        rows.append(_Row(np.stack(measured), np.log(own / other), (own + other) / 2, one_goes_on))
    return rows


def _moved(values: Doubles, start: int, band: Band, row: int) -> Doubles:
    """Values whose first column is `start`, in the columns of a row."""
    low, high = band.low[row], band.high[row]
    moved, first, last = np.full(high - low, -np.inf), max(low, start), min(high, start + len(values))
    moved[first - low : max(last, first) - low] = values[first - start : max(last, first) - start]
    return moved


def _skipping(ways: Doubles, gaps: Doubles, combine: np.ufunc) -> Doubles:
    """Each column is reached directly, or from an earlier one over a run of standard sentences with no partner."""
    steps = gaps[1] * np.arange(len(ways))
    return np.asarray(combine(ways, np.r_[-np.inf, (combine.accumulate(ways - steps) + steps)[:-1] + gaps[0]]))


def _forward(odds: list[Doubles], band: Band, gaps: Doubles, combine: np.ufunc) -> list[Doubles]:
    """The log-odds of reaching each place: by any path with `logaddexp`, and by the best with `maximum`.

    Each row has them for any last step, for one that skips a dialect sentence, and for any but a standard one's skip.
    """
    start = _moved(np.zeros(1), 0, band, 0)
    reached = [np.array([_skipping(start, gaps, combine), np.full_like(start, -np.inf), start])]
    for i in range(1, len(band.low)):
        skipped = _moved(combine(*(reached[i - 1][:2] + gaps[:, None])), band.low[i - 1], band, i)
        ways = [skipped]
        for shape, (m, n) in enumerate(SHAPES):
            if m <= i:
                ways.append(_moved(reached[i - m][0] + odds[i - m][shape], band.low[i - m] + n, band, i))
        direct = combine.reduce(ways)
        reached.append(np.array([_skipping(direct, gaps, combine), skipped, direct]))
    return reached


def _backward(odds: list[Doubles], band: Band, gaps: Doubles) -> list[Doubles]:
    """The log-odds of going on from each place to the end, by any path."""
    last = len(band.low) - 1
    onward, in_gap = [np.zeros(0)] * (last + 1), np.zeros(0)
    for i in range(last, -1, -1):
        below = _moved(in_gap, band.low[min(i + 1, last)], band, i)
        ways = [below + gaps[0] if i < last else _moved(np.zeros(1), band.high[i] - 1, band, i)]
        for shape, (m, n) in enumerate(SHAPES):
            if i + m <= last:
                ways.append(odds[i][shape] + _moved(onward[i + m], band.low[i + m] - n, band, i))
        onward[i] = _skipping(np.logaddexp.reduce(ways)[::-1], gaps, np.logaddexp)[::-1]
        in_gap = np.logaddexp(onward[i], below + gaps[1])
    return onward


def _best_path(odds: list[Doubles], band: Band, gaps: Doubles) -> list[tuple[int, int, int]]:
    """Each bead's first sentences and the number of its shape."""
    reached = _forward(odds, band, gaps, np.maximum)

    def beads_to(i: int, j: int) -> Iterator[tuple[float, int, int, int]]:
        for shape, (m, n) in enumerate(SHAPES):
            if m <= i and band.low[i - m] <= j - n < band.high[i - m]:
                column = j - n - band.low[i - m]
                yield reached[i - m][0, column] + odds[i - m][shape, column], i - m, j - n, shape

    path, i, j, in_gap = [], len(band.low) - 1, int(band.high[-1]) - 1, False
    while i:
        best, skipped, direct = reached[i][:, : j - band.low[i] + 1]
        if not in_gap and best[-1] > direct[-1]:
            j = int(band.low[i] + np.argmax(direct[:-1] - gaps[1] * np.arange(len(direct) - 1)))
        if in_gap or skipped[j - band.low[i]] >= direct[j - band.low[i]]:
            i -= 1
            in_gap = bool(np.argmax(reached[i][:2, j - band.low[i]] + gaps))
        else:
            _, i, j, shape = max(beads_to(i, j))
            path.append((i, j, shape))
    return path[::-1]


def _starting(document: Document, measures: int, drift: float) -> _Model:
    shares = np.array([_SHARES.get((min(shape), max(shape)), _RARE_SHAPE) for shape in SHAPES])
    means = [np.mean([len(text) + _SHORT for text in side]) for side in (document.dialect, document.standard)]
    usual, gaps = np.full(measures, 0.3), np.array([np.interp(drift, _DRIFTS, _GAPS), _LONGER_GAP])
    return _Model(shares, float(np.log(means[0] / means[1])), 0.25, usual, usual * 40 / measures, gaps)


def _gaps(path: list[tuple[int, int, int]], band: Band) -> Doubles:
    """A run's first sentence also pays for its end."""
    starts = np.array([*((i, j) for i, j, _ in path), (len(band.low) - 1, band.high[-1] - 1)])
    runs = (starts - [(0, 0), *((i + SHAPES[shape][0], j + SHAPES[shape][1]) for i, j, shape in path)]).ravel()
    begins = ((runs > 0).sum() + _AS_PLACES * _GAPS[0]) / (len(runs) + _AS_PLACES)
    goes_on = ((runs - 1).clip(0).sum() + _AS_SKIPPED * _LONGER_GAP) / (runs.sum() + _AS_SKIPPED)
    return np.array([begins * (1 - goes_on), goes_on])


def _refitted(start: _Model, rows: list[_Row], band: Band, path: list[tuple[int, int, int]]) -> _Model:
    def blended(found: Doubles | float, first: Doubles | float) -> Doubles:
        return np.asarray((len(path) * found + _AS_BEADS * first) / (len(path) + _AS_BEADS))

    cells = [(rows[i], (shape, j - band.low[i])) for i, j, shape in path]
    measures = np.array([row.measures[:, cell[0], cell[1]] for row, cell in cells], float)
    ratios, sizes = np.array([(row.ratios[cell], row.sizes[cell]) for row, cell in cells]).T
    ratio = float(np.median(ratios))
    spread = 1.4 * float(np.median(np.abs(ratios - ratio) * (sizes / 100) ** 0.25))
    shapes = np.bincount([shape for *_, shape in path], minlength=len(SHAPES))
    usual = measures.mean(0)
    # Two measures say much the same, so together they count for less than twice.
    weights = usual.clip(0) / (measures.var(0) + _LEAST_SPREAD**2) / math.sqrt(len(usual))
    return _Model(
        blended(shapes / len(path), start.shares),
        float(blended(ratio, start.ratio)),
        float(blended(spread, start.spread)),
        blended(usual, start.usual),
        blended(weights, start.weights),
        _gaps(path, band),
    )


def aligned(document: Document, band: Band, measures: Sequence[Sequence[Floats]], drift: float) -> list[Candidate]:
    """The beads of the likeliest path, each with its probability. `measures` are those of `beads`, row by row."""
    rows = _rows(document, band, measures)
    model = start = _starting(document, len(measures), drift)
    for round_ in range(_ROUNDS):
        odds, gaps = [model.log_odds(row) for row in rows], np.log(model.gaps)
        if (path := _best_path(odds, band, gaps)) and round_ < _ROUNDS - 1:
            model = _refitted(start, rows, band, path)
    reached, onward = _forward(odds, band, gaps, np.logaddexp), _backward(odds, band, gaps)
    beads = []
    for i, j, shape in path:
        (m, n), column = SHAPES[shape], j - band.low[i]
        through = reached[i][0, column] + odds[i][shape, column] + onward[i + m][j + n - band.low[i + m]]
        beads.append(Candidate(i, j, min(float(np.exp(through - reached[-1][0, -1])), 1.0), None, (m, n)))
    return beads
