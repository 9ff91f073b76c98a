"""Search by sentence vectors: FAISS neighbours, the ratio margin, and the checks that a margin needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.mining.candidates import Candidate
from dialex.mining.documents import Document
from dialex.mining.features import Sentence, numbers_differ
from dialex.models import Encoder, embed
from dialex.neighbours import nearest

NEIGHBOURS = 4
_COSINE_FLOOR = 0.3
_LENGTH_RATIO = 3


class Embedded(NamedTuple):
    document: Document
    dialect: NDArray[np.float32]
    standard: NDArray[np.float32]


def embed_shard(documents: list[Document], encoder: Encoder) -> list[Embedded]:
    sides = [side if d.dialect and d.standard else [] for d in documents for side in (d.dialect, d.standard)]
    vectors = embed(encoder, [sentence for side in sides for sentence in side])
    parts = np.split(vectors, np.cumsum([len(side) for side in sides])[:-1])
    return [Embedded(document, parts[2 * n], parts[2 * n + 1]) for n, document in enumerate(documents)]


def nearest_neighbours(embedded: Embedded) -> list[Candidate]:
    """Each dialect sentence's nearest standard sentence, by cosine."""
    if not len(embedded.dialect):
        return []
    cosines, positions = nearest(embedded.dialect, embedded.standard, 1)
    best = zip(positions[:, 0].tolist(), np.clip(cosines[:, 0], -1, 1).tolist(), strict=True)
    return [Candidate(i, j, cosine, cosine) for i, (j, cosine) in enumerate(best)]


def by_margin(embedded: Embedded) -> list[Candidate]:
    """Neighbours in both directions, each cosine over the mean cosine of the two neighbourhoods."""
    if not len(embedded.dialect):
        return []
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


def is_plausible(candidate: Candidate, document: Document) -> bool:
    """The best margins often belong to junk that merely has no close neighbours."""
    dialect, standard = document.dialect[candidate.dialect], document.standard[candidate.standard]
    shorter, longer = sorted((len(dialect.encode()), len(standard.encode())))  # Bytes even out dense scripts.
    return (
        (candidate.cosine or 0) >= _COSINE_FLOOR
        and longer <= _LENGTH_RATIO * shorter
        and all(sum(map(str.isalpha, text)) >= 0.4 * len(text) for text in (dialect, standard))
        and not numbers_differ(Sentence(dialect), Sentence(standard))
    )
