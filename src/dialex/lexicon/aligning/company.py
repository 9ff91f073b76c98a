"""What it says of two words that they stand in the same sentence pairs, wherever in them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.grid import Grid
from dialex.text.compiled import Codes, Floats, compiled

_FEWEST_MEETINGS = 3
_INSEPARABLE = 170.0
_CLOSE, _COMMONER = 0.15, 2


@compiled
def _meetings(grid: Grid, pairs: int) -> Floats:
    met, last_row = np.zeros(pairs, np.float32), np.full(pairs, -1, np.int32)
    for row in range(len(grid.weights)):
        for pair in grid.cells[grid.starts[row] : grid.starts[row + 1]]:
            if last_row[pair] != row:
                last_row[pair] = row
                met[pair] += grid.weights[row]
    return met


@compiled
def _mark(outdone: NDArray[np.bool_], cells: Codes, closeness: Floats, words: Codes, uses: Floats) -> None:
    """Along one line of a grid, whose cells are those of `words`."""
    closest, most = 0, 0.0
    for place in range(len(cells)):
        if closeness[cells[place]] > most:
            closest, most = place, closeness[cells[place]]
    for place in range(len(cells) if most > _CLOSE else 0):
        outdone[place] |= uses[words[place]] > _COMMONER * uses[words[closest]]


@compiled
def _outdone(grid: Grid, closeness: Floats, dialect_uses: Floats, standard_uses: Floats) -> NDArray[np.bool_]:
    outdone = np.zeros(len(grid.cells), np.bool_)
    for row in range(len(grid.weights)):
        written = grid.dialect.words[grid.dialect.starts[row] : grid.dialect.starts[row + 1]]
        meant = grid.standard.words[grid.standard.starts[row] : grid.standard.starts[row + 1]]
        start, end, width = grid.starts[row], grid.starts[row + 1], len(meant)
        for line in range(start, end, max(width, 1)):
            _mark(
                outdone[line : line + width : 1], grid.cells[line : line + width : 1], closeness, meant, standard_uses
            )
        for column in range(start, start + width):
            _mark(outdone[column:end:width], grid.cells[column:end:width], closeness, written, dialect_uses)
    return outdone


class Company:
    def __init__(self, grid: Grid, pairs: Sequence[Codes], uses: Sequence[Floats], of_words: NDArray[np.bool_]) -> None:
        """`uses` are those of each side's words, and `of_words` marks the pairs without a number or a mark."""
        met = _meetings(grid, len(of_words))
        often, closeness = met > _FEWEST_MEETINGS - 0.5, np.zeros_like(met)
        both = uses[0][pairs[0][often]] * uses[1][pairs[1][often]]
        closeness[often] = met[often] ** 2 / (both + 1) * of_words[often]
        self.inseparable = np.ones_like(met)
        """By pair, a factor for words that hardly ever stand without each other. Looser company misleads."""
        self.inseparable[often] += _INSEPARABLE * np.minimum(met[often] - 2, 3) * closeness[often] ** 6
        self.outdone = _outdone(grid, closeness, uses[0], uses[1])
        """By cell, whether a rarer word of the same sentence keeps close company with the other word.

        An auxiliary stands where the other side has its verb, but it is the participle that comes with that verb.
        """
