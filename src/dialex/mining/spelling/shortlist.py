"""For each dialect sentence, the few standard sentences that share the most character n-grams with it."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dialex.progress import Progress, batched, silent, tracked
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
_SENTENCES_AT_ONCE = 1000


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


def _counts(sentences: Sequence[str], orders: Sequence[int], hashed: bool) -> Matrix:
    """With `hashed`, an n-gram has the same column in every call."""
    rows, grams = _grams(sentences, orders)
    if hashed:
        columns = (grams * _MIXER) >> np.uint64(64 - _HASH_BITS)
        places = rows.astype(np.int32), columns.astype(np.int32)
        return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=(len(sentences), 2**_HASH_BITS))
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
    counts.data = ((1 + np.log(counts.data)) * rarity[counts.indices]).astype(np.float32)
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
    if max(len(dialect), len(standard)) > 20 * _SENTENCES_AT_ONCE:
        index = _Index(dialect, standard, _ORDERS)
        queries, targets = index.rows(dialect), index.rows(standard).T.tocsr()
    else:
        counts = _counts(dialect + standard, _ORDERS, hashed=False)
        matrix = _tf_idf(counts, _rarity(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0]))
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
        self._orders, uses = orders, np.zeros(2**_HASH_BITS, np.int64)
        for block in batched([*dialect, *standard], 5 * _SENTENCES_AT_ONCE):
            uses += np.bincount(_counts(block, orders, hashed=True).indices, minlength=len(uses))
        self._rarity = _rarity(uses, len(dialect) + len(standard))

    def rows(self, sentences: list[str]) -> Matrix:
        blocks = batched(sentences, 5 * _SENTENCES_AT_ONCE)
        return sparse.vstack([_tf_idf(_counts(block, self._orders, hashed=True), self._rarity) for block in blocks])


def _rarest(queries: Matrix, postings: NDArray[np.int32]) -> Matrix:
    """Each sentence's n-grams from the rarest up, as far as its share of the work goes."""
    rows, sizes = _row_of(queries), postings[queries.indices]
    order = np.lexsort((sizes, rows))
    spent = np.cumsum(sizes[order], dtype=np.int64)
    queries.data[order[spent - np.r_[0, spent][queries.indptr[rows]] > _POSTINGS]] = 0
    queries.eliminate_zeros()
    return queries


def _through_rare_grams(dialect: list[str], standard: list[str], progress: Progress) -> Iterator[list[int]]:
    """An inverted index proposes sentences, and the usual cosine ranks them. The time is linear."""
    progress("Indexing the standard sentences", 0, None)
    rare = _Index(dialect, standard, _RARE_ORDERS)
    inverted = rare.rows(standard).T.tocsr()
    postings = np.diff(inverted.indptr)
    proposed = []
    for block in batched(tracked(dialect, "Searching the index", len(dialect), progress), _SENTENCES_AT_ONCE):
        shared = _rarest(rare.rows(block), postings) @ inverted
        for start, end in zip(shared.indptr, shared.indptr[1:], strict=False):
            best = np.argpartition(-shared.data[start:end], min(_RECHECKED, end - start) - 1)[:_RECHECKED]
            proposed.append(shared.indices[start:end][best])
    del inverted, rare
    usual = _Index(dialect, standard, _ORDERS)
    targets, dense = usual.rows(standard), np.zeros(2**_HASH_BITS, np.float32)
    numbered = tracked(zip(dialect, proposed, strict=True), "Ranking what it found", len(dialect), progress)
    for pairs in batched(numbered, _SENTENCES_AT_ONCE):
        queries = usual.rows([sentence for sentence, _ in pairs])
        for start, end, (_, columns) in zip(queries.indptr, queries.indptr[1:], pairs, strict=False):
            dense[queries.indices[start:end]] = queries.data[start:end]
            yield _best(list(map(float, targets[columns] @ dense)), columns.tolist())
            dense[queries.indices[start:end]] = 0
