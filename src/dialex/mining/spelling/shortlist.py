"""For each dialect sentence, the few standard sentences that share the most character n-grams with it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dialex.progress import Progress, batched, silent, tracked
from dialex.text.compiled import Codes, Floats, compiled
from dialex.text.normal import fold

Matrix: TypeAlias = "sparse.csr_array[np.float32]"

SHORTLIST = 5
MOST_COMPARISONS = 50_000_000
"""Dialect times standard sentences. Past this, only those are compared that share rare n-grams."""

_SHARE_OF_BEST = 0.6  # A candidate this far behind the best one is not worth scoring.
_ORDERS = (2, 3, 4)
_CELLS_AT_ONCE = 4_000_000
_NOT_A_WORD = re.compile(r"[^\w\n]+")

_MIXER, _ROW_BITS = np.uint64(0x9E3779B97F4A7C15), np.uint64(2**16 - 1)

_RARE_ORDERS = (4, 6)
_HASH_BITS = 23
_POSTINGS = 6000  # How many entries of the index one sentence may visit.
_RECHECKED = 30
_SENTENCES_AT_ONCE = 2 ** (32 - _HASH_BITS)
_MOST_KEPT = 40_000  # Sentences whose counts stay in memory. The others are counted twice.
_MOST_UNHASHED = 20_000


def _grams(sentences: Sequence[str], orders: Sequence[int]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """Each n-gram's sentence and hash."""
    text = _NOT_A_WORD.sub(" ", fold(" " + " \n ".join(sentences) + " "))
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    breaks = characters == ord("\n")
    sentence_of = np.cumsum(breaks)
    hashes, rows, grams = characters, [], []
    for order in range(2, max(orders) + 1):
        hashes = hashes[:-1] * np.uint64(1_000_003) + characters[order - 1 :]
        if order in orders:
            inside = (sentence_of[: len(hashes)] == sentence_of[order - 1 :]) & ~breaks[: len(hashes)]
            rows.append(sentence_of[: len(hashes)][inside])
            grams.append(hashes[inside])
    return np.concatenate(rows), np.concatenate(grams)


def _hashed_counts(sentences: Sequence[str], orders: Sequence[int]) -> Matrix:
    """An n-gram has the same column in every call. A sentence and a column fit in 32 bits, which sort quickly."""
    rows, grams = _grams(sentences, orders)
    columns = (grams * _MIXER) >> np.uint64(64 - _HASH_BITS)
    keys, counts = np.unique(rows.astype(np.uint32) << _HASH_BITS | columns.astype(np.uint32), return_counts=True)
    starts = np.searchsorted(keys >> _HASH_BITS, np.arange(len(sentences) + 1, dtype=np.uint32)).astype(np.int32)
    parts = counts.astype(np.float32), (keys & (2**_HASH_BITS - 1)).astype(np.int32), starts
    return sparse.csr_array(parts, shape=(len(sentences), 2**_HASH_BITS))


def _counts(sentences: Sequence[str], orders: Sequence[int]) -> Matrix:
    rows, grams = _grams(sentences, orders)
    # With the sentence in its low bits, one sort of plain numbers both groups and counts.
    keys, counts = np.unique(grams * _MIXER & ~_ROW_BITS | rows.astype(np.uint64), return_counts=True)
    starts = np.flatnonzero(np.r_[True, np.diff(keys & ~_ROW_BITS) > 0, True]) if len(keys) else np.zeros(1, int)
    parts = counts.astype(np.float32), (keys & _ROW_BITS).astype(np.int32), starts
    return sparse.csc_array(parts, shape=(len(sentences), len(starts) - 1)).tocsr()


def _rarity(uses: NDArray[np.int64], sentences: int) -> NDArray[np.float64]:
    return np.log((1 + sentences) / (1 + uses)) + 1


def _row_of(matrix: Matrix) -> NDArray[np.int64]:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _tf_idf(counts: Matrix, rarity: NDArray[np.float64]) -> Matrix:
    counts.data = ((1 + np.log(counts.data)) * rarity).astype(np.float32)
    rows = _row_of(counts)
    counts.data /= np.sqrt(np.bincount(rows, counts.data**2))[rows]
    return counts


def _best(cosines: Sequence[float], columns: Sequence[int]) -> list[int]:
    ranked = sorted(zip(cosines, columns, strict=True), key=lambda found: (-found[0], found[1]))[:SHORTLIST]
    return [column for cosine, column in ranked if cosine > _SHARE_OF_BEST * ranked[0][0]]


def shortlists(
    dialect: list[str], standard: list[str], progress: Progress = silent, approximate: bool | None = None
) -> list[list[int]]:
    """Positions in `standard`, best first. A sentence that shares nothing with any gets none."""
    if not dialect or not standard:
        return [[] for _ in dialect]
    if len(dialect) * len(standard) > MOST_COMPARISONS if approximate is None else approximate:
        return list(_through_rare_grams(dialect, standard, progress))
    if max(len(dialect), len(standard)) > _MOST_UNHASHED:
        index = _Index(dialect, standard, _ORDERS)
        queries, targets = index.whole(0), index.whole(1).T.tocsr()
    else:
        counts = _counts(dialect + standard, _ORDERS)
        matrix = _tf_idf(counts, _rarity(np.bincount(counts.indices), counts.shape[0])[counts.indices])
        queries, targets = matrix[: len(dialect)], matrix[len(dialect) :].T.tocsr()
    size, step = min(SHORTLIST, len(standard)), max(1, _CELLS_AT_ONCE // len(standard))
    lists: list[list[int]] = []
    for start in range(0, len(dialect), step):
        cosines = ((queries if step >= len(dialect) else queries[start : start + step]) @ targets).toarray()
        best = np.argpartition(-cosines, size - 1, axis=1)[:, :size]
        lists += map(_best, np.take_along_axis(cosines, best, 1).tolist(), best.tolist())
    return lists


class _Index:
    """TF-IDF for more sentences than can be counted at once."""

    def __init__(self, dialect: list[str], standard: list[str], orders: Sequence[int]) -> None:
        self._orders, self._sides = orders, (dialect, standard)
        self._kept: dict[tuple[int, int], Matrix] = {}
        uses = np.zeros(2**_HASH_BITS, np.int32)
        for side in (0, 1):
            for number, block in enumerate(batched(self._sides[side], _SENTENCES_AT_ONCE)):
                counts = _hashed_counts(block, orders)
                np.add.at(uses, counts.indices, np.int32(1))
                if len(self._kept) * _SENTENCES_AT_ONCE < _MOST_KEPT:
                    self._kept[side, number] = counts
        # Few of the hash values occur, and a product with only those stays in the processor's cache.
        self._columns = np.cumsum(uses > 0, dtype=np.int32)
        self._rarity = _rarity(np.r_[0, uses[uses > 0]], len(dialect) + len(standard))

    def blocks(self, side: int) -> Iterator[Matrix]:
        for number, block in enumerate(batched(self._sides[side], _SENTENCES_AT_ONCE)):
            if (counts := self._kept.pop((side, number), None)) is None:
                counts = _hashed_counts(block, self._orders)
            parts = counts.data, self._columns[counts.indices], counts.indptr
            yield _tf_idf(sparse.csr_array(parts, shape=(len(block), len(self._rarity))), self._rarity[parts[1]])

    def whole(self, side: int) -> Matrix:
        return sparse.vstack(list(self.blocks(side)))


def _rarest(queries: Matrix, postings: NDArray[np.int32]) -> Matrix:
    """Each sentence's n-grams from the rarest up, as far as its share of the work goes."""
    rows, sizes = _row_of(queries), postings[queries.indices]
    order = np.argsort(rows << 48 | sizes.clip(max=_POSTINGS + 1).astype(np.int64) << 32 | np.arange(len(rows)))
    spent = np.cumsum(sizes[order], dtype=np.int64)
    queries.data[order[spent - np.r_[0, spent][queries.indptr[rows]] > _POSTINGS]] = 0
    queries.eliminate_zeros()
    return queries


@compiled
def _add_products(starts: Codes, columns: Codes, values: Floats, rows: Codes, dense: Floats, sums: Floats) -> None:
    """Of some rows of a sparse matrix with a vector. scipy would take longer to pick the rows."""
    for n in range(len(rows)):
        for place in range(starts[rows[n]], starts[rows[n] + 1]):
            sums[n] += values[place] * dense[columns[place]]


def _through_rare_grams(dialect: list[str], standard: list[str], progress: Progress) -> Iterator[list[int]]:
    """An inverted index proposes sentences, and the usual cosine ranks them. The time is linear."""
    progress("Indexing the standard sentences", 0, None)
    rare = _Index(dialect, standard, _RARE_ORDERS)
    inverted = rare.whole(1).T.tocsr()
    postings = np.diff(inverted.indptr)
    proposed, blocks = [], math.ceil(len(dialect) / _SENTENCES_AT_ONCE)
    for queries in tracked(rare.blocks(0), "Searching the index", blocks, progress):
        shared = _rarest(queries, postings) @ inverted
        for start, end in zip(shared.indptr, shared.indptr[1:], strict=False):
            best = np.argpartition(-shared.data[start:end], min(_RECHECKED, end - start) - 1)[:_RECHECKED]
            proposed.append(shared.indices[start:end][best])
    del inverted, rare
    usual = _Index(dialect, standard, _ORDERS)
    targets, waiting = usual.whole(1), iter(proposed)
    dense = np.zeros(targets.shape[1], np.float32)
    for queries in tracked(usual.blocks(0), "Ranking what it found", blocks, progress):
        for start, end, columns in zip(queries.indptr, queries.indptr[1:], waiting, strict=False):
            dense[queries.indices[start:end]] = queries.data[start:end]
            cosines = np.zeros(len(columns), np.float32)
            _add_products(targets.indptr, targets.indices, targets.data, columns, dense, cosines)
            yield _best(cosines.tolist(), columns.tolist())
            dense[queries.indices[start:end]] = 0
