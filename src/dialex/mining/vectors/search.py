"""Search by sentence vectors: FAISS neighbours, the ratio margin, and the checks that a margin needs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dialex.mining.calibration import Answers
from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.spelling import joins
from dialex.mining.spelling.matching import Floats
from dialex.mining.spelling.numbers import numbers_differ, numbers_in
from dialex.mining.texts.documents import Document, Shard
from dialex.mining.texts.untranslated import Sieve
from dialex.mining.vectors.cosines import FEWEST_PAIRS, Heaps
from dialex.mining.vectors.embedding import VectorOf
from dialex.neural.neighbours import nearest
from dialex.workspace.records import DECIMALS

NEIGHBOURS = 4
_COSINE_FLOOR = 0.3
_LENGTH_RATIO = 3
USUAL_THRESHOLD = 0.53
"""For a run that can't tell its own."""

_APART = 1.5  # Spreads.


class Found(NamedTuple):
    document: Document
    candidates: list[Candidate]
    set_aside: Mapping[int, str] = {}
    neighbours: Sequence[Candidate] = ()
    """With the implausible ones, which can't be pairs, and without joins."""


def _pairable(shard: Shard) -> Shard:
    return [document for document in shard if document.dialect and document.standard]


def all_texts(shard: Shard) -> set[str]:
    return {text for document in _pairable(shard) for text in (*document.dialect, *document.standard)}


def stacked(document: Document, vectors: VectorOf) -> tuple[Floats, Floats]:
    """A row for each sentence of each side."""
    dialect, standard = (np.stack([vectors[text] for text in side]) for side in (document.dialect, document.standard))
    return dialect, standard


def nearest_neighbours(shard: Shard, vectors: VectorOf) -> list[Found]:
    """Each dialect sentence's nearest standard sentence, by cosine."""
    found = []
    for document in _pairable(shard):
        cosines, positions = nearest(*stacked(document, vectors), 1)
        best = zip(positions[:, 0].tolist(), np.clip(cosines[:, 0], -1, 1).tolist(), strict=True)
        found.append(Found(document, [Candidate(i, j, cosine, cosine) for i, (j, cosine) in enumerate(best)]))
    return found


def by_margin(shard: Shard, vectors: VectorOf, sieve: Sieve) -> list[Found]:
    found = []
    for document in _pairable(shard):
        candidates = margins(*stacked(document, vectors))
        joined = joins.by_vectors(document, candidates, vectors)
        best = {c.dialect: c for c in sorted(candidates, key=lambda candidate: candidate.strength)}
        set_aside = {i: reason for i, c in sorted(best.items()) if (reason := sieve.reason(*document.texts(c)))}
        plausible = [c for c in candidates + joined if c.dialect not in set_aside and _is_plausible(c, document)]
        found.append(Found(document, plausible, set_aside, candidates))
    return found


def margins(dialect: Floats, standard: Floats) -> list[Candidate]:
    """Neighbours in both directions, each cosine over the mean cosine of the two neighbourhoods."""
    forward, forward_positions = nearest(dialect, standard, NEIGHBOURS)
    backward, backward_positions = nearest(standard, dialect, NEIGHBOURS)
    cosines = {
        (i, j): c for i, row in enumerate(forward_positions.tolist()) for j, c in zip(row, forward[i], strict=True)
    }
    cosines |= {(i, j): backward[j, 0] for j, i in enumerate(backward_positions[:, 0].tolist())}
    around_dialect, around_standard = forward.mean(1), backward.mean(1)
    return [
        Candidate(i, j, float(2 * cosine / max(around_dialect[i] + around_standard[j], 1e-6)), min(float(cosine), 1.0))
        for (i, j), cosine in sorted(cosines.items())
    ]


def score_of(margin: float) -> float:
    return min(max(margin / 2, 0.0), 1.0)


def margin_odds(documents: Iterable[Found]) -> dict[str, float] | None:
    """The score at which a pair is as likely right as wrong, and the log-odds a unit of score. Margins differ between
    encoders and texts, so both are fitted to the run. None if its right and wrong pairs form no two heaps."""
    chosen, runners_up = list[float](), list[float]()
    for found in documents:
        winners = set(one_to_one(found.neighbours))
        chosen += sorted(score_of(c.strength) for c in winners.intersection(found.candidates))
        runners_up += [score_of(c.strength) for c in one_to_one(c for c in found.neighbours if c not in winners)]
    if len(chosen) < FEWEST_PAIRS or not runners_up:
        return None
    scores = np.array(chosen + runners_up)
    nothing = np.zeros(len(scores))
    undecided = Answers(nothing, nothing + 20)  # Every partner counts as a translation.
    heaps = Heaps.fit(undecided, scores, nothing, np.arange(len(scores)) >= len(chosen), reach=0)
    if heaps.centres[0] - heaps.centres[2] < _APART * max(heaps.spreads[0], heaps.spreads[2]):
        return None
    between = np.linspace(heaps.centres[2] - heaps.spreads[2] / 2, heaps.centres[0] + heaps.spreads[0] / 2, 201)
    odds = heaps.answers(Answers(0 * between, 0 * between + 20), between, 0 * between).partner
    slope = (heaps.centres[0] - heaps.centres[2]) / (heaps.spreads[0] * heaps.spreads[2])
    # Where the odds are never even, the line is drawn on from where they come nearest.
    at = int(np.argmin(np.abs(odds)))
    even = between[at] - odds[at] / max(slope, 1.0)
    return {"even": round(float(np.clip(even, 0, 1)), DECIMALS), "slope": round(max(slope, 1.0), 2)}


def _is_plausible(candidate: Candidate, document: Document) -> bool:
    """The best margins often belong to junk that merely has no close neighbours."""
    dialect, standard = document.texts(candidate)
    shorter, longer = sorted((len(dialect.encode()), len(standard.encode())))  # Bytes even out dense scripts.
    return (
        (candidate.cosine or 0) >= _COSINE_FLOOR
        and longer <= _LENGTH_RATIO * shorter
        and all(sum(map(str.isalpha, text)) >= 0.4 * len(text) for text in (dialect, standard))
        and not numbers_differ(numbers_in(dialect), numbers_in(standard))
    )
