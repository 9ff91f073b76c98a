"""For each dialect sentence, the few standard sentences that share the most character n-grams with it."""

import re

import numpy as np
from scipy import sparse

from dialex.text.normal import fold

SHORTLIST = 3
_SHARE_OF_BEST = 0.6  # A candidate this far behind the best one is not worth scoring.
_ORDERS = (2, 3, 4)
_CELLS_AT_ONCE = 4_000_000
_NOT_A_WORD = re.compile(r"[^\w\n]+")


def _tf_idf(sentences: list[str]) -> "sparse.csr_array[np.float32]":
    text = _NOT_A_WORD.sub(" ", fold(" " + " \n ".join(sentences) + " "))
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    breaks = characters == ord("\n")
    sentence_of = np.cumsum(breaks)
    hashes, rows, grams = characters, [], []
    for order in _ORDERS:
        hashes = hashes[:-1] * np.uint64(1_000_003) + characters[order - 1 :]
        inside = (sentence_of[: len(hashes)] == sentence_of[order - 1 :]) & ~breaks[: len(hashes)]
        rows.append(sentence_of[: len(hashes)][inside])
        grams.append(hashes[inside])
    distinct, columns = np.unique(np.concatenate(grams), return_inverse=True)
    ones = np.ones(len(columns), np.float32)
    matrix = sparse.csr_array((ones, (np.concatenate(rows), columns)), shape=(len(sentences), len(distinct)))
    rarity = np.log((1 + len(sentences)) / (1 + np.bincount(matrix.indices, minlength=len(distinct)))) + 1
    matrix.data = ((1 + np.log(matrix.data)) * rarity[matrix.indices]).astype(np.float32)
    row_of = np.repeat(np.arange(len(sentences)), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(row_of, matrix.data**2))[row_of]
    return matrix


def shortlists(dialect: list[str], standard: list[str]) -> list[list[int]]:
    """Positions in `standard`, best first. A sentence that shares nothing with any gets none."""
    if not dialect or not standard:
        return [[] for _ in dialect]
    matrix = _tf_idf(dialect + standard)
    targets = matrix[len(dialect) :].T.tocsr()
    size, step = min(SHORTLIST, len(standard)), max(1, _CELLS_AT_ONCE // len(standard))
    lists = []
    for start in range(0, len(dialect), step):
        cosines = (matrix[start : min(start + step, len(dialect))] @ targets).toarray()
        best = np.argpartition(-cosines, size - 1, axis=1)[:, :size]
        for columns, values in zip(best.tolist(), np.take_along_axis(cosines, best, 1).tolist(), strict=True):
            ranked = sorted(zip(values, columns, strict=True), key=lambda found: (-found[0], found[1]))
            lists.append([column for value, column in ranked if value > _SHARE_OF_BEST * ranked[0][0]])
    return lists
