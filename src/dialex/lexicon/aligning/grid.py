"""A bitext as arrays: each sentence pair is a grid of word pairs, and all grids lie end to end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.corpus.bitext import Corpus
from dialex.lexicon.corpus.columns import starts_of
from dialex.text.compiled import Codes, Floats, Integers, compiled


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


def grid_of(corpus: Corpus) -> tuple[Grid, tuple[Codes, Codes]]:
    """With the two word numbers of each pair."""
    dialect, standard = (
        Tokens(text.tokens, text.starts, text.capitals, _firsts(text.tokens, text.starts, len(text.words)))
        for text in corpus.sides
    )
    starts = starts_of(np.diff(dialect.starts) * np.diff(standard.starts))
    grid = Grid(dialect, standard, np.empty(starts[-1], np.int32), starts, corpus.weights)
    by_word = np.argsort(dialect.words, kind="stable")
    count = _numbered(grid, by_word, corpus.dialect.sentences, len(corpus.standard.words))
    _name_pairs(grid, *(pairs := (np.empty(count, np.int32), np.empty(count, np.int32))))
    return grid, pairs
