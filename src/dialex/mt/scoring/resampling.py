"""Intervals and paired tests. Segments of one unit, a standard sentence or a page, stay together in both."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from dialex.mt.data.views import DRAW_SIZE, DRAWS
from dialex.mt.scoring.metrics import Array, Formula

RESAMPLES = 1000
_CELLS_AT_ONCE = 2_000_000
_LEAST_FREEDOM = 0.5


class Sums(NamedTuple):
    """Statistics added up by unit."""

    units: NDArray[np.int64]
    """Sorted, and each once."""
    rows: Array
    sizes: NDArray[np.int64]
    """In segments."""

    @classmethod
    def of(cls, units: NDArray[np.int64], statistics: Array) -> "Sums":
        order = np.argsort(units, kind="stable")
        distinct, starts, sizes = np.unique(units[order], return_index=True, return_counts=True)
        return cls(distinct, np.add.reduceat(statistics[order], starts), sizes)


def _weights(size: int, seed: int) -> Iterator[Array]:
    """How often each resample draws each unit."""
    random, step = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // size)
    for start in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - start)
        drawn = random.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        yield np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size).astype(float)


def resampled(parts: Sequence[Sums], formula: Formula, seed: int) -> Array | None:
    """The parts' scores, a row each, under the same bootstrap resamples. None if there is only one unit."""
    units = np.unique(np.concatenate([part.units for part in parts]))
    if len(units) < 2:
        return None

    def scores(part: Sums, weights: Array) -> Array:
        if len(part.units) == len(units):
            return formula(weights @ part.rows)
        own = weights[:, np.searchsorted(units, part.units)]
        own[~own.any(1)] = 1  # A resample may miss a small variety altogether.
        return formula(own @ part.rows)

    return np.hstack([[scores(part, weights) for part in parts] for weights in _weights(len(units), seed)])


def effective_units(parts: Sequence[Sums]) -> float:
    """Kish's number for the mean of the parts' scores: one long page among short ones is little more than one."""
    places = np.unique(np.concatenate([part.units for part in parts]), return_inverse=True)[1]
    weights = np.bincount(places, np.concatenate([part.sizes / part.sizes.sum() for part in parts]))
    return float(weights.sum() ** 2 / (weights**2).sum())


def interval(
    scores: Array | None, centre: float, units: float, scale: tuple[float, float] = (0.0, 100.0)
) -> tuple[float, float]:
    """The central 95% of resampled scores, as wide as Student's interval, since few units resample too evenly.

    With no scores, nothing is known, and the interval is the whole `scale`.
    """
    if scores is None:
        return min(scale[0], centre), max(scale[1], centre)
    low, high = np.percentile(scores, [2.5, 97.5]).tolist()
    low, high, freedom = min(low, centre), max(high, centre), max(units - 1, _LEAST_FREEDOM)
    width = 2 * float(stdtrit(freedom, 0.975) * np.sqrt(1 + 1 / freedom) * scores.std())
    stretch = max(width / (high - low), 1) if high > low else 1
    return (
        max(centre - stretch * (centre - low), min(scale[0], low)),
        min(centre + stretch * (high - centre), max(scale[1], high)),
    )


def mean_of_draws(statistics: Array, formula: Formula, seed: int) -> float:
    random = np.random.default_rng(seed)
    draws = [random.choice(len(statistics), DRAW_SIZE, replace=False) for _ in range(DRAWS)]
    return float(formula(statistics[np.array(draws)].sum(1)).mean())


def paired_test(first: Sums, second: Sums, formula: Formula) -> tuple[float, float]:
    """The first score minus the second on the same units, and the two-sided p of that difference.

    A t-test with the jackknife's standard error; for a mean it is the paired t-test. A p counted from resamples could
    not fall below 1 in 1,001, and so no difference would survive the correction for some thousand pairs of varieties.
    """
    totals = first.rows.sum(0), second.rows.sum(0)
    difference = float(formula(totals[0]) - formula(totals[1]))
    differing, size = int((first.rows != second.rows).any(1).sum()), len(first.units)
    if differing < 2 or abs(difference) < 1e-9:
        return difference, 1.0
    left_out = formula(totals[0] - first.rows) - formula(totals[1] - second.rows)
    error = max(float(np.sqrt((size - 1) * left_out.var())), 1e-12)
    # Never less than the chance that all units that differ fall one way.
    return difference, min(1.0, max(2 * float(stdtr(size - 1, -abs(difference) / error)), 0.5 ** (differing - 1)))


def holm(p_values: Sequence[float], family: int | None = None) -> list[float]:
    """Corrected for all these tests, or for a larger `family` from which they were picked."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    factors = (family or len(order)) - np.arange(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(factors * np.array(p_values)[order]), 1)
    return [float(value) for value in corrected]
