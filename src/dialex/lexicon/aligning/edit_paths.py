"""The spelling model's inner loops: all paths through the table of edits between two words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import Codes, Floats, Integers, compiled

EDGE = 0
"""Stands before and after a word, and is what a dropped letter becomes."""

_Sums = NDArray[np.float64]


class Written(NamedTuple):
    """Dialect words, a row each."""

    letters: Codes
    """After one edge."""
    lengths: Integers
    surprise: Floats
    """One over each letter's chance in any string."""
    last: Floats
    """The chance of the word's end."""


class Meant(NamedTuple):
    """Standard words, a row each."""

    rows: Codes
    """Each letter's row in `Chances.becomes`, which goes by its neighbours."""
    lengths: Integers


class Chances(NamedTuple):
    becomes: Floats
    inserted: Floats
    """By the letter before, and the letter."""
    start: Floats
    """That so many first letters of either word have nothing to do with each other."""
    end: Floats


@compiled
def _ratio(written: Written, d: int, meant: Meant, s: int, chances: Chances, paths: _Sums) -> float:
    """Leaves the sum of all paths to each cell in `paths`."""
    height, width, total = written.lengths[d], meant.lengths[s], 0.0
    for i in range(height + 1):
        letter, gain, inserted, left = written.letters[d, i], 0.0, 0.0, 0.0
        if i:
            gain = written.surprise[d, i - 1]
            inserted = chances.inserted[written.letters[d, i - 1], letter] * gain
        for j in range(width + 1):
            here = float(chances.start[i, j])
            if i:
                here += paths[i - 1, j] * inserted
            if j:
                row = meant.rows[s, j - 1]
                if i:
                    here += paths[i - 1, j - 1] * chances.becomes[row, letter] * gain
                here += left * chances.becomes[row, EDGE]
            paths[i, j] = left = here
            total += here * chances.end[height - i, width - j]
    return float(total / written.last[d])


@compiled
def ratios(written: Written, d: Codes, meant: Meant, s: Codes, chances: Chances) -> _Sums:
    found, paths = np.empty(len(d)), np.empty(chances.start.shape)
    for pair in range(len(d)):
        found[pair] = _ratio(written, d[pair], meant, s[pair], chances, paths)
    return found


@compiled
def expected_edits(written: Written, meant: Meant, chances: Chances) -> tuple[_Sums, _Sums, _Sums]:
    """Between the nth words of both: how often letters become others, are put in, and stand before one."""
    becomes, inserted = np.zeros(chances.becomes.shape), np.zeros(chances.inserted.shape)
    after, paths, onward = np.zeros(len(inserted)), np.empty(chances.start.shape), np.empty(chances.start.shape)
    for n in range(len(written.lengths)):
        ratio = _ratio(written, n, meant, n, chances, paths)
        height, width, share = written.lengths[n], meant.lengths[n], 1 / (ratio + 3)  # As far as they are cognates.
        for i in range(height, -1, -1):
            before, letter, gain = written.letters[n, i], written.letters[n, i + 1], written.surprise[n, i]
            after[before] += ratio * share * (i < height)
            for j in range(width, -1, -1):
                here, reached = chances.end[height - i, width - j] / written.last[n], paths[i, j] * share
                if i < height:
                    step = onward[i + 1, j] * chances.inserted[before, letter] * gain
                    inserted[before, letter] += reached * step
                    here += step
                if j < width:
                    row = meant.rows[n, j]
                    step = onward[i, j + 1] * chances.becomes[row, EDGE]
                    becomes[row, EDGE] += reached * step
                    here += step
                    if i < height:
                        step = onward[i + 1, j + 1] * chances.becomes[row, letter] * gain
                        becomes[row, letter] += reached * step
                        here += step
                onward[i, j] = here
    return becomes, inserted, after
