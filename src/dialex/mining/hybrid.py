"""Ask the encoder about the shortlists that spelling is unsure of."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dialex.mining.calibration import FEWEST_SURE, Calibration
from dialex.mining.candidates import Candidate
from dialex.mining.spelling import Scored, best_candidates
from dialex.models import Encoder, embed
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


def calibration_sample(shards: Iterable[list[Scored]]) -> tuple[list[Probe], list[Probe]]:
    """Sure right and sure wrong pairs. Those with the smallest ids make a random sample that needs no seed."""
    right: list[Probe] = []
    wrong: list[Probe] = []
    for shard in shards:
        for document, candidates, _ in shard:
            best = best_candidates(candidates)
            for candidate in candidates:
                i, j, odds, _ = candidate
                if abs(odds) >= SURE and (odds < 0 or candidate == best[i]):
                    texts = document.dialect[i], document.standard[j]
                    (right if odds > 0 else wrong).append(Probe(pair_id(*texts), *texts, odds))
        right = heapq.nsmallest(CALIBRATION_SAMPLE, set(right))
        wrong = heapq.nsmallest(CALIBRATION_SAMPLE, set(wrong), key=lambda probe: (probe.log_odds < _FAR_OFF, probe))
    return right, wrong


def unsure(scored: Scored) -> dict[int, list[Candidate]]:
    """The shortlists whose best score is in the uncertain band, without their hopeless tails."""
    lists: dict[int, list[Candidate]] = {
        i: [] for i, best in best_candidates(scored.candidates).items() if abs(best.strength) < SURE
    }
    for candidate in scored.candidates:
        if candidate.dialect in lists and candidate.strength > _FAR_OFF:
            lists[candidate.dialect].append(candidate)
    return lists


class Asker:
    """Gives pairs their cosine, and counts the sentences that this took."""

    def __init__(self, encoder: Encoder, probes: list[Probe]) -> None:
        self._encoder = encoder
        texts = sorted({text for probe in probes for text in (probe.dialect, probe.standard)})
        self._sample = dict(zip(texts, embed(encoder, texts), strict=True))
        self.embedded = len(texts)
        self.observed = {p.id: (p.log_odds, float(self._sample[p.dialect] @ self._sample[p.standard])) for p in probes}

    def with_cosines(self, shard: list[Scored]) -> list[Scored]:
        lists = [unsure(scored) for scored in shard]
        needed = {
            text
            for (document, *_), shortlists in zip(shard, lists, strict=True)
            for shortlist in shortlists.values()
            for i, j, *_ in shortlist
            for text in (document.dialect[i], document.standard[j])
        }
        texts = sorted(needed - self._sample.keys())
        self.embedded += len(texts)
        vectors = self._sample | dict(zip(texts, embed(self._encoder, texts), strict=True))
        answered = []
        for scored, shortlists in zip(shard, lists, strict=True):
            document, asked = scored.document, {}
            for i, shortlist in shortlists.items():
                targets = np.stack([vectors[document.standard[candidate.standard]] for candidate in shortlist])
                cosines, order = nearest(vectors[document.dialect[i]][None], targets, len(shortlist))
                for cosine, position in zip(np.clip(cosines[0], -1, 1).tolist(), order[0].tolist(), strict=True):
                    candidate = shortlist[position]
                    asked[candidate] = candidate._replace(cosine=cosine)
                    pair = pair_id(document.dialect[i], document.standard[candidate.standard])
                    self.observed[pair] = candidate.strength, cosine
            answered.append(scored._replace(candidates=[asked.get(c, c) for c in scored.candidates]))
        return answered

    def calibration(self) -> Calibration | None:
        """None where spelling is sure of too few pairs to measure the encoder by."""
        observed = [self.observed[pair] for pair in sorted(self.observed)]
        log_odds = [odds for odds, _ in observed]
        if min(sum(odds >= SURE for odds in log_odds), sum(odds <= -SURE for odds in log_odds)) < FEWEST_SURE:
            return None
        return Calibration.fit(log_odds, [cosine for _, cosine in observed])


def with_evidence(candidate: Candidate, calibration: Calibration) -> Candidate:
    if candidate.cosine is None:
        return candidate
    return candidate._replace(strength=candidate.strength + calibration.evidence(candidate.strength, candidate.cosine))
