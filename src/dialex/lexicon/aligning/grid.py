"""A bitext as arrays: each sentence pair is a grid of word pairs, and grids of like size are stacked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.rows import Row
from dialex.text.normal import word_key

_CELLS_A_STACK = 60_000  # Small enough to stay in the processor's cache.

PADDING = 0
"""The number of the empty word, which fills short sentences up."""


@dataclass
class Stack:
    rows: NDArray[np.intp]
    dialect: NDArray[np.int32]
    """Word numbers, by row and position."""
    standard: NDArray[np.int32]
    cells: NDArray[np.int32]
    """Word-pair numbers, by row, dialect position and standard position."""
    weight: NDArray[np.float32]
    """Rows of one pattern share a weight of 1."""
    dialect_capitals: NDArray[np.bool_]
    standard_capitals: NDArray[np.bool_]


def same_words(words: NDArray[np.int32]) -> NDArray[np.float32]:
    """By row and two positions, 1 where both have one word."""
    return np.asarray(words[:, :, None] == words[:, None, :], np.float32)


class Vocabulary:
    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        tokens = {token for sentence in sentences for token in sentence}
        keys = {token: word_key(token) or " " for token in tokens}
        self.words = ["", *sorted(set(keys.values()))]
        numbers = {word: number for number, word in enumerate(self.words)}
        # The lowest bit says whether the token is capitalised.
        self._numbers = {token: 2 * numbers[key] + token[0].isupper() for token, key in keys.items()}

    def padded(self, sentences: Sequence[Sequence[str]]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The word numbers, and which words are capitalised."""
        width = max(map(len, sentences))
        rows = [[self._numbers[token] for token in s] + [PADDING] * (width - len(s)) for s in sentences]
        numbers, capitals = np.divmod(np.array(rows, np.int32), 2)
        return numbers, capitals > 0


def _like_sized(rows: Sequence[Row]) -> Iterator[list[int]]:
    usable = (number for number, row in enumerate(rows) if not row.flaw)
    group: list[int] = []
    height = width = 0
    for number in sorted(usable, key=lambda n: (len(rows[n].dialect) // 3, len(rows[n].standard))):
        sizes = len(rows[number].dialect), len(rows[number].standard)
        if group and (len(group) + 1) * max(height, sizes[0]) * max(width, sizes[1]) > _CELLS_A_STACK:
            yield group
            group, height, width = [], 0, 0
        group.append(number)
        height, width = max(height, sizes[0]), max(width, sizes[1])
    if group:
        yield group


class Grid:
    """`pair_dialect[n]` and `pair_standard[n]` are the word numbers of word pair `n`."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.dialect = Vocabulary([row.dialect for row in rows])
        self.standard = Vocabulary([row.standard for row in rows])
        self.stacks: list[Stack] = []
        patterns = Counter(row.pattern for row in rows if not row.flaw)
        own_pairs = []
        for group in _like_sized(rows):
            dialect, dialect_capitals = self.dialect.padded([rows[number].dialect for number in group])
            standard, standard_capitals = self.standard.padded([rows[number].standard for number in group])
            keys = dialect[:, :, None].astype(np.int64) * len(self.standard.words) + standard[:, None, :]
            distinct, cells = np.unique(keys, return_inverse=True)
            weight = np.array([1 / patterns[rows[number].pattern] for number in group], np.float32)
            capitals = dialect_capitals, standard_capitals
            self.stacks.append(Stack(np.array(group), dialect, standard, cells.astype(np.int32), weight, *capitals))
            own_pairs.append(distinct)
        everything = np.sort(np.concatenate([np.zeros(1, np.int64), *own_pairs]))
        pairs = everything[np.r_[True, everything[1:] != everything[:-1]]]
        for stack, own in zip(self.stacks, own_pairs, strict=True):
            stack.cells = np.searchsorted(pairs, own).astype(np.int32)[stack.cells]
        self.pair_dialect, self.pair_standard = (a.astype(np.int32) for a in np.divmod(pairs, len(self.standard.words)))

    def __len__(self) -> int:
        return len(self.pair_dialect)
