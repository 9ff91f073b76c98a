"""One round of the spelling aligner, a sentence pair at a time: odds, word order, and the competition for partners."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.grid import Grid
from dialex.lexicon.aligning.word_order import Table, chances_of_places
from dialex.text.compiled import Codes, Floats, vectorised

DISCOUNT = 0.7
"""A sum of small chances is less than one link."""

_FIRST_ROUND = 0.6  # It has no counts to go by, so it is warier.
_OUTDONE = 0.001
_UNSEEN = 0.3
_MOST_FICKLE = 1.5
_MOVED_ALONE = 0.1  # A word may stand anywhere, such as a verb at the end, and leave the others' order as it is.
_CASE_DIFFERS = 0.5


class Habits(NamedTuple):
    """Of each word of one side."""

    alone: Floats
    partners: Floats


class Known(NamedTuple):
    """What the last round left."""

    if_new: Floats
    """By pair, its odds if it was never linked."""
    linked: Floats
    dialect: Habits
    standard: Habits
    words: float
    jumps: Table


class Cells(NamedTuple):
    probabilities: Floats
    places: Floats
    """What word order said."""
    outdone: NDArray[np.bool_]
    """By a rarer word, and with no likeness to speak for it."""
    hints: Floats
    """Factors from a model. Empty if there are none."""


@vectorised
def _free(odds: Table) -> tuple[Table, Table]:
    """For each cell, the chances that the standard and the dialect word have no other partner: belief propagation."""
    height, width = odds.shape
    standard, dialect, asked = np.ones((height, width)), np.empty((height, width)), np.empty(width)
    for _ in range(3):
        asked[:] = 1
        for i in range(height):
            offered = 1.0
            for j in range(width):
                offered += odds[i, j] * standard[i, j]
            for j in range(width):
                dialect[i, j] = 1 / (offered - odds[i, j] * standard[i, j])
                asked[j] += odds[i, j] * dialect[i, j]
        for i in range(height):
            for j in range(width):
                standard[i, j] = 1 / (asked[j] - odds[i, j] * dialect[i, j])
    return standard, dialect


@vectorised
def _readiness(habits: Habits, word: int, linked_here: float, only_here: float) -> tuple[float, float]:
    """Factors for a new partner and a known one. A word that has had many partners takes a new one more readily."""
    alone = max(habits.alone[word] - 1 + linked_here, 0.0) + _UNSEEN
    return min((max(habits.partners[word] - only_here, 0.0) + _UNSEEN) / alone, _MOST_FICKLE), 1 / (alone + _UNSEEN)


@vectorised
def _by_counts(grid: Grid, row: int, known: Known, earlier: Floats, odds: Table) -> None:
    """All counts are without this row's own pattern, or a rare pair would be its own witness."""
    (height, width), d, s, start = odds.shape, grid.dialect.starts[row], grid.standard.starts[row], grid.starts[row]
    own, across, down = np.zeros((height, width)), np.zeros((height, 2)), np.zeros((width, 2))
    for i in range(height):
        for j in range(width):
            own[grid.dialect.firsts[d + i], grid.standard.firsts[s + j]] += earlier[start + i * width + j]
    for i in range(height):
        for j in range(width):
            here, pair = earlier[start + i * width + j], grid.cells[start + i * width + j]
            elsewhere = max(known.linked[pair] - own[grid.dialect.firsts[d + i], grid.standard.firsts[s + j]], 0.0)
            only_here, odds[i, j] = here * max(1 - elsewhere, 0.0), elsewhere * elsewhere / (elsewhere + DISCOUNT)
            across[i, 0], across[i, 1] = across[i, 0] + here, across[i, 1] + only_here
            down[j, 0], down[j, 1] = down[j, 0] + here, down[j, 1] + only_here
    for j in range(width):
        down[j, 0], down[j, 1] = _readiness(known.standard, grid.standard.words[s + j], down[j, 0], down[j, 1])
    for i in range(height):
        for_new, for_known = _readiness(known.dialect, grid.dialect.words[d + i], across[i, 0], across[i, 1])
        for j in range(width):
            if_new = known.if_new[grid.cells[start + i * width + j]] * for_new * down[j, 0]
            odds[i, j] = if_new + known.words * odds[i, j] * for_known * down[j, 1]


@vectorised
def _odds(grid: Grid, row: int, known: Known, cells: Cells, is_first: bool) -> Table:
    d, s, cell = grid.dialect.starts[row], grid.standard.starts[row], grid.starts[row]
    odds = np.empty((grid.dialect.starts[row + 1] - d, grid.standard.starts[row + 1] - s))
    if not is_first:
        _by_counts(grid, row, known, cells.probabilities, odds)
    for i in range(odds.shape[0]):
        for j in range(odds.shape[1]):
            own = known.if_new[grid.cells[cell]] * _FIRST_ROUND if is_first else odds[i, j]
            own *= _OUTDONE if cells.outdone[cell] else 1.0
            own *= _CASE_DIFFERS if i and j and grid.dialect.capitals[d + i] != grid.standard.capitals[s + j] else 1.0
            odds[i, j] = min(own * cells.hints[cell] if len(cells.hints) else own, 1e8)
            cell += 1
    return odds


@vectorised
def _weigh_by_order(odds: Table, places: Floats, jumps: Table, counts: Table, is_first: bool) -> None:
    """By the mean of the two directions."""
    height, width = odds.shape
    forth, back = np.empty((height, width)), np.empty((width, height))
    for i in range(height):
        for j in range(width):
            forth[i, j] = odds[i, j] * (1 / width if is_first else places[i * width + j])
    standard, dialect = _free(forth)
    for i in range(height):
        for j in range(width):
            forth[i, j], back[j, i] = odds[i, j] * standard[i, j], odds[i, j] * dialect[i, j]
    forth, back = chances_of_places(forth, jumps[0], counts[0]), chances_of_places(back, jumps[1], counts[1])
    for i in range(height):
        for j in range(width):
            places[i * width + j] = np.sqrt(forth[i, j] * back[j, i]) + _MOVED_ALONE / width
            odds[i, j] *= places[i * width + j]


@vectorised
def one_round(grid: Grid, first: int, end: int, known: Known, cells: Cells, is_first: bool) -> Table:
    """Brings these rows' `cells` up to date. Gives the jumps of each direction."""
    counts = np.zeros_like(known.jumps)
    for row in range(first, end):
        odds, start = _odds(grid, row, known, cells, is_first), grid.starts[row]
        if odds.size:
            _weigh_by_order(odds, cells.places[start : start + odds.size], known.jumps, counts, is_first)
        free, width = _free(odds)[0], odds.shape[1]
        for i in range(len(odds)):
            total = 1.0
            for j in range(width):
                total += odds[i, j] * free[i, j]
            for j in range(width):
                cells.probabilities[start + i * width + j] = odds[i, j] * free[i, j] / total
    return counts


@vectorised
def links_by_pair(grid: Grid, probabilities: Floats, pairs: int) -> Floats:
    linked = np.zeros(pairs, np.float32)
    for row in range(len(grid.weights)):
        for cell in range(grid.starts[row], grid.starts[row + 1]):
            linked[grid.cells[cell]] += probabilities[cell] * grid.weights[row]
    return linked


@vectorised
def sums(numbers: Codes, values: Floats, size: int) -> Floats:
    """`np.bincount`, which would first copy both arrays."""
    found = np.zeros(size)
    for place in range(len(numbers)):
        found[numbers[place]] += values[place]
    return found.astype(np.float32)
