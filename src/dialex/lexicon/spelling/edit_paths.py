"""The spelling model's inner loops: all paths through the table of edits between two words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import Codes, Floats, Integers, vectorised

EDGE = 0
"""Stands before and after a word, and is what a dropped letter becomes."""

_Sums = NDArray[np.float64]


class Written(NamedTuple):
    """Dialect words end to end, between edges."""

    letters: Codes
    edges: Integers
    surprise: Floats
    """One over each letter's chance in any string, and over that of the word's end."""


class Meant(NamedTuple):
    """Standard words, laid out in the same way."""

    rows: Codes
    """Each letter's row in `Chances.becomes`, which goes by its neighbours."""
    edges: Integers


class Chances(NamedTuple):
    becomes: Floats
    inserted: Floats
    """By the letter before, and the letter."""
    start: Floats
    """That so many first letters of either word have nothing to do with each other."""
    end: Floats


@vectorised
def _ratio(written: Written, d: int, meant: Meant, s: int, chances: Chances, paths: _Sums) -> float:
    """Leaves the sum of all paths to each cell in `paths`."""
    top, left_edge, total = written.edges[d], meant.edges[s], 0.0
    height, width = written.edges[d + 1] - top - 1, meant.edges[s + 1] - left_edge - 1
    for i in range(height + 1):
        letter, gain, inserted, left = written.letters[top + i], written.surprise[top + i], 0.0, 0.0
        if i:
            inserted = chances.inserted[written.letters[top + i - 1], letter] * gain
        for j in range(width + 1):
            here = float(chances.start[i, j])
            if i:
                here += paths[i - 1, j] * inserted
            if j:
                row = meant.rows[left_edge + j]
                if i:
                    here += paths[i - 1, j - 1] * chances.becomes[row, letter] * gain
                here += left * chances.becomes[row, EDGE]
            paths[i, j] = left = here
            total += here * chances.end[height - i, width - j]
    return float(total * written.surprise[top + height + 1])


@vectorised
def ratios(written: Written, d: Codes, meant: Meant, s: Codes, chances: Chances) -> _Sums:
    found, paths = np.empty(len(d)), np.empty(chances.start.shape)
    for pair in range(len(d)):
        found[pair] = _ratio(written, d[pair], meant, s[pair], chances, paths)
    return found


@vectorised
def expected_edits(written: Written, d: Codes, meant: Meant, s: Codes, chances: Chances) -> tuple[_Sums, _Sums, _Sums]:
    """How often letters become others, are put in, and stand before one."""
    becomes, inserted = np.zeros(chances.becomes.shape), np.zeros(chances.inserted.shape)
    after, paths, onward = np.zeros(len(inserted)), np.empty(chances.start.shape), np.empty(chances.start.shape)
    for n in range(len(d)):
        ratio = _ratio(written, d[n], meant, s[n], chances, paths)
        top, left_edge, share = written.edges[d[n]], meant.edges[s[n]], 1 / (ratio + 3)  # As far as they are cognates.
        height, width = written.edges[d[n] + 1] - top - 1, meant.edges[s[n] + 1] - left_edge - 1
        for i in range(height, -1, -1):
            before, letter, gain = written.letters[top + i], written.letters[top + i + 1], written.surprise[top + i + 1]
            after[before] += ratio * share * (i < height)
            for j in range(width, -1, -1):
                here = chances.end[height - i, width - j] * float(written.surprise[top + height + 1])
                reached = paths[i, j] * share
                if i < height:
                    step = onward[i + 1, j] * chances.inserted[before, letter] * gain
                    inserted[before, letter] += reached * step
                    here += step
                if j < width:
                    row = meant.rows[left_edge + j + 1]
                    step = onward[i, j + 1] * chances.becomes[row, EDGE]
                    becomes[row, EDGE] += reached * step
                    here += step
                    if i < height:
                        step = onward[i + 1, j + 1] * chances.becomes[row, letter] * gain
                        becomes[row, letter] += reached * step
                        here += step
                onward[i, j] = here
    return becomes, inserted, after
