"""Search by sentence vectors: FAISS neighbours, the ratio margin, and the checks that a margin needs."""

import re
from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.mining import joins
from dialex.mining.candidates import Candidate
from dialex.mining.documents import Document, Shard
from dialex.mining.embedding import VectorOf
from dialex.mining.features import Sentence, numbers_differ
from dialex.neighbours import nearest

NEIGHBOURS = 4
_COSINE_FLOOR = 0.3
_LENGTH_RATIO = 3
_has_digit = re.compile(r"\d").search


class Found(NamedTuple):
    document: Document
    candidates: list[Candidate]
    joins: Sequence[Candidate] = ()
    implausible: Set[tuple[int, int, tuple[int, int]]] = frozenset()
    """The places of candidates that count as neighbours, but can't be pairs."""


class Embedded(NamedTuple):
    document: Document
    dialect: NDArray[np.float32]
    standard: NDArray[np.float32]


def all_texts(shard: Shard) -> set[str]:
    return {text for d in shard.documents if d.dialect and d.standard for text in (*d.dialect, *d.standard)}


def _search(shard: Shard, vectors: VectorOf, search: Callable[[Embedded], Found]) -> list[Found]:
    def stacked(texts: list[str]) -> NDArray[np.float32]:
        return np.stack([vectors[text] for text in texts])

    return [
        search(Embedded(d, stacked(d.dialect), stacked(d.standard))) if d.dialect and d.standard else Found(d, [])
        for d in shard.documents
    ]


def nearest_neighbours(shard: Shard, vectors: VectorOf) -> list[Found]:
    """Each dialect sentence's nearest standard sentence, by cosine."""

    def search(embedded: Embedded) -> Found:
        cosines, positions = nearest(embedded.dialect, embedded.standard, 1)
        best = zip(positions[:, 0].tolist(), np.clip(cosines[:, 0], -1, 1).tolist(), strict=True)
        return Found(embedded.document, [Candidate(i, j, cosine, cosine) for i, (j, cosine) in enumerate(best)])

    return _search(shard, vectors, search)


def by_margin(shard: Shard, vectors: VectorOf) -> list[Found]:
    def search(embedded: Embedded) -> Found:
        document, candidates = embedded.document, margins(embedded)
        joined = joins.by_vectors(document, candidates, embedded.dialect, embedded.standard)
        return Found(
            document, candidates, joined, {c.place for c in candidates + joined if not _is_plausible(c, document)}
        )

    return _search(shard, vectors, search)


def margins(embedded: Embedded) -> list[Candidate]:
    """Neighbours in both directions, each cosine over the mean cosine of the two neighbourhoods."""
    forward, forward_positions = nearest(embedded.dialect, embedded.standard, NEIGHBOURS)
    backward, backward_positions = nearest(embedded.standard, embedded.dialect, NEIGHBOURS)
    cosines = {
        (i, j): c for i, row in enumerate(forward_positions.tolist()) for j, c in zip(row, forward[i], strict=True)
    }
    cosines |= {(i, j): backward[j, 0] for j, i in enumerate(backward_positions[:, 0].tolist())}
    around_dialect, around_standard = forward.mean(1), backward.mean(1)
    return [
        Candidate(i, j, float(2 * cosine / max(around_dialect[i] + around_standard[j], 1e-6)), min(float(cosine), 1.0))
        for (i, j), cosine in sorted(cosines.items())
    ]


def _is_plausible(candidate: Candidate, document: Document) -> bool:
    """The best margins often belong to junk that merely has no close neighbours."""
    dialect, standard = document.texts(candidate)
    shorter, longer = sorted((len(dialect.encode()), len(standard.encode())))  # Bytes even out dense scripts.
    return (
        (candidate.cosine or 0) >= _COSINE_FLOOR
        and longer <= _LENGTH_RATIO * shorter
        and all(sum(map(str.isalpha, text)) >= 0.4 * len(text) for text in (dialect, standard))
        and not (_has_digit(dialect) and _has_digit(standard) and numbers_differ(Sentence(dialect), Sentence(standard)))
    )
