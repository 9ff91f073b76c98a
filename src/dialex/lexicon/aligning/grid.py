"""A bitext as arrays: each sentence pair is a grid of word pairs, and all grids lie end to end."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.rows import Row
from dialex.text.compiled import Codes, Floats, Integers, compiled
from dialex.text.normal import word_key


class Tokens(NamedTuple):
    """Of one side."""

    words: Codes
    starts: Integers
    """Of the rows, with the end of the last."""
    capitals: NDArray[np.bool_]
    firsts: Codes
    """Where in its row each token's word first stands."""


class Grid(NamedTuple):
    dialect: Tokens
    standard: Tokens
    cells: Codes
    """The number of each word pair, by row, dialect position and standard position."""
    starts: Integers
    weights: Floats
    """Rows of one pattern share a weight of 1."""


@compiled
def _firsts(words: Codes, starts: Integers, size: int) -> Codes:
    firsts, seen_at = np.empty_like(words), np.full(size, -1)
    for row in range(len(starts) - 1):
        for token in range(starts[row], starts[row + 1]):
            if seen_at[words[token]] < starts[row]:
                seen_at[words[token]] = token
            firsts[token] = seen_at[words[token]] - starts[row]
    return firsts


def _tokens(sentences: Sequence[Sequence[str]]) -> tuple[Tokens, list[str]]:
    keys = {token: word_key(token) or " " for token in {token for sentence in sentences for token in sentence}}
    numbers = {word: number for number, word in enumerate(sorted(set(keys.values())))}
    coded = {token: 2 * numbers[key] + token[0].isupper() for token, key in keys.items()}
    words, capitals = np.divmod(np.array([coded[token] for sentence in sentences for token in sentence], np.int32), 2)
    starts = np.array([0, *accumulate(map(len, sentences))], np.int64)
    return Tokens(words, starts, capitals > 0, _firsts(words, starts, len(numbers))), list(numbers)


@compiled
def _numbered(grid: Grid, by_word: Integers, row_of: Integers, size: int) -> int:
    """Fills the cells in, one dialect word after the other, and gives the number of pairs."""
    numbers, count, first, last_word = np.full(size, -1), 0, 0, -1
    for token in by_word:
        if grid.dialect.words[token] != last_word:
            first, last_word = count, grid.dialect.words[token]
        row = row_of[token]
        start, width = grid.standard.starts[row], grid.standard.starts[row + 1] - grid.standard.starts[row]
        cell = grid.starts[row] + (token - grid.dialect.starts[row]) * width
        for j in range(width):
            word = grid.standard.words[start + j]
            if numbers[word] < first:
                numbers[word], count = count, count + 1
            grid.cells[cell + j] = numbers[word]
    return count


@compiled
def _name_pairs(grid: Grid, dialect: Codes, standard: Codes) -> None:
    cell = 0
    for row in range(len(grid.weights)):
        for i in range(grid.dialect.starts[row], grid.dialect.starts[row + 1]):
            for j in range(grid.standard.starts[row], grid.standard.starts[row + 1]):
                dialect[grid.cells[cell]], standard[grid.cells[cell]] = grid.dialect.words[i], grid.standard.words[j]
                cell += 1


def grid_of(rows: Sequence[Row]) -> tuple[Grid, tuple[list[str], list[str]], tuple[Codes, Codes]]:
    """With each side's words, and the two word numbers of each pair. A row with a flaw has no tokens."""
    rows = [row._replace(dialect=(), standard=()) if row.flaw else row for row in rows]
    (dialect, written), (standard, meant) = _tokens([r.dialect for r in rows]), _tokens([r.standard for r in rows])
    heights, patterns = np.diff(dialect.starts), Counter(row.pattern for row in rows if row.dialect)
    starts = np.r_[0, np.cumsum(heights * np.diff(standard.starts))]
    weights = np.array([1 / max(patterns[row.pattern], 1) for row in rows], np.float32)
    grid = Grid(dialect, standard, np.empty(starts[-1], np.int32), starts, weights)
    count = _numbered(
        grid, np.argsort(dialect.words, kind="stable"), np.repeat(np.arange(len(rows)), heights), len(meant)
    )
    _name_pairs(grid, *(pairs := (np.empty(count, np.int32), np.empty(count, np.int32))))
    return grid, (written, meant), pairs
