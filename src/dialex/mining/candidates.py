"""Scored sentence pairs, and the choice among those that compete for a sentence."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from dialex.mining.documents import Document
from dialex.records import DECIMALS, Pair
from dialex.text.normal import nfc

BELOW_THRESHOLD = "no partner above the threshold"
_TAKEN = "sentence already used in a better pair"


class Candidate(NamedTuple):
    dialect: int
    standard: int
    strength: float
    """What candidates are ranked by: log-odds, a margin or a cosine."""
    cosine: float | None = None


class Choice(NamedTuple):
    strength: float
    pair: Pair


def one_to_one(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The strongest first, each sentence once. Raising a threshold later only removes pairs from this choice."""
    dialect, standard, chosen = set(), set(), []
    for candidate in sorted(candidates, key=lambda c: (-c.strength, c.dialect, c.standard)):
        if candidate.dialect not in dialect and candidate.standard not in standard:
            dialect.add(candidate.dialect)
            standard.add(candidate.standard)
            chosen.append(candidate)
    return sorted(chosen)


class Selection:
    """Collects each document's pairs, and accounts for every dialect sentence that ends up in none."""

    def __init__(self, score: Callable[[float], float], threshold: float, floor: float, exclusive: bool) -> None:
        self._score, self._threshold, self._floor, self._exclusive = score, threshold, min(floor, threshold), exclusive
        self._choices: list[Choice] = []
        self.dropped: Counter[str] = Counter()

    def add(self, document: Document, candidates: list[Candidate], already_dropped: int = 0) -> None:
        scores = {candidate: round(self._score(candidate.strength), DECIMALS) for candidate in candidates}
        worth_keeping = [candidate for candidate in candidates if scores[candidate] >= self._floor]
        chosen = one_to_one(worth_keeping) if self._exclusive else worth_keeping
        for candidate in chosen:
            cosine = None if candidate.cosine is None else round(candidate.cosine, DECIMALS)
            pair = document.pair(candidate.dialect, candidate.standard)._replace(score=scores[candidate], cosine=cosine)
            self._choices.append(Choice(candidate.strength, pair))
        good = {candidate.dialect for candidate in candidates if scores[candidate] >= self._threshold}
        self.dropped[_TAKEN] += len(good) - sum(scores[candidate] >= self._threshold for candidate in chosen)
        self.dropped[BELOW_THRESHOLD] += len(document.dialect) - already_dropped - len(good)

    def finish(self) -> list[Pair]:
        """All candidates in page order, with repeats across pages removed."""
        ids, dialect, standard, kept = set(), set(), set(), []
        for position in sorted(range(len(self._choices)), key=lambda p: -self._choices[p].strength):
            pair = self._choices[position].pair
            used = self._exclusive and (nfc(pair.dialect) in dialect or nfc(pair.standard) in standard)
            if pair.id in ids or used:
                self.dropped["repeated" if pair.id in ids else _TAKEN] += (pair.score or 0) >= self._threshold
                continue
            ids.add(pair.id)
            dialect.add(nfc(pair.dialect))
            standard.add(nfc(pair.standard))
            kept.append(position)
        return [self._choices[position].pair for position in sorted(kept)]
