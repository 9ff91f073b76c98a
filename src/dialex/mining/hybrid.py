"""Ask the encoder about the shortlists that spelling is unsure of."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dialex.mining.calibration import FEWEST_SURE, Calibration
from dialex.mining.candidates import Candidate
from dialex.mining.embedding import VectorOf
from dialex.mining.spelling import Scored, best_candidates
from dialex.neighbours import nearest
from dialex.text.normal import pair_id

SURE = 3.0
"""Log-odds beyond which, either way, spelling decides alone: probabilities under 0.05 and over 0.95."""

CALIBRATION_SAMPLE = 100
"""Pairs that spelling is sure are right, and as many that it is sure are wrong."""

_FAR_OFF = -8.0  # Pairs below this are so unlike that they say little about the hard cases.


class Probe(NamedTuple):
    """A pair of the calibration sample."""

    id: str
    dialect: str
    standard: str
    log_odds: float


def calibration_sample(shards: Iterable[list[Scored]]) -> list[Probe]:
    """Sure right and sure wrong pairs. Those with the smallest ids make a random sample that needs no seed."""
    right: list[Probe] = []
    wrong: list[Probe] = []
    for shard in shards:
        for document, candidates, *_ in shard:
            best = best_candidates(candidates)
            for candidate in candidates:
                i, j, odds, *_ = candidate
                if abs(odds) >= SURE and (odds < 0 or candidate == best[i]):
                    texts = document.dialect[i], document.standard[j]
                    (right if odds > 0 else wrong).append(Probe(pair_id(*texts), *texts, odds))
        right = heapq.nsmallest(CALIBRATION_SAMPLE, set(right))
        wrong = heapq.nsmallest(CALIBRATION_SAMPLE, set(wrong), key=lambda probe: (probe.log_odds < _FAR_OFF, probe))
    return right + wrong


def unsure(scored: Scored) -> dict[int, list[Candidate]]:
    """The shortlists whose best score is in the uncertain band, without their hopeless tails."""
    lists: dict[int, list[Candidate]] = {
        i: [] for i, best in best_candidates(scored.candidates).items() if abs(best.strength) < SURE
    }
    for candidate in scored.candidates:
        if candidate.dialect in lists and candidate.strength > _FAR_OFF:
            lists[candidate.dialect].append(candidate)
    return lists


def unsure_texts(shard: list[Scored]) -> set[str]:
    lists = ((scored.document, shortlist) for scored in shard for shortlist in unsure(scored).values())
    return {text for document, shortlist in lists for candidate in shortlist for text in document.texts(candidate)}


def with_cosines(shard: list[Scored], vectors: VectorOf) -> list[Scored]:
    answered = []
    for scored in shard:
        document, asked = scored.document, {}
        for i, shortlist in unsure(scored).items():
            targets = np.stack([vectors[document.standard[candidate.standard]] for candidate in shortlist])
            cosines, order = nearest(vectors[document.dialect[i]][None], targets, len(shortlist))
            for cosine, position in zip(np.clip(cosines[0], -1, 1).tolist(), order[0].tolist(), strict=True):
                asked[shortlist[position]] = shortlist[position]._replace(cosine=cosine)
        answered.append(scored._replace(candidates=[asked.get(c, c) for c in scored.candidates]))
    return answered


def calibration(probes: list[Probe], vectors: VectorOf, answered: Iterable[list[Scored]]) -> Calibration | None:
    """None where spelling is sure of too few pairs to measure the encoder by."""
    by_id = {p.id: (p.log_odds, float(vectors[p.dialect] @ vectors[p.standard])) for p in probes}
    for document, candidates, *_ in (scored for shard in answered for scored in shard):
        by_id |= {pair_id(*document.texts(c)): (c.strength, c.cosine) for c in candidates if c.cosine is not None}
    observed = [by_id[pair] for pair in sorted(by_id)]
    log_odds = [odds for odds, _ in observed]
    if min(sum(odds >= SURE for odds in log_odds), sum(odds <= -SURE for odds in log_odds)) < FEWEST_SURE:
        return None
    return Calibration.fit(log_odds, [cosine for _, cosine in observed])


def with_evidence(candidate: Candidate, calibration: Calibration) -> Candidate:
    if candidate.cosine is None:
        return candidate
    return candidate._replace(strength=candidate.strength + calibration.evidence(candidate.strength, candidate.cosine))
