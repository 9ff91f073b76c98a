"""Sound correspondences, learnt from word pairs, and a spelling similarity that forgives them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dialex.text.similarity import outline

LONGEST_CHANGE = 4
_MOST_REMEMBERED, _MOST_TAUGHT = 200_000, 30_000
_RANDOM_EDIT = 7.0  # Surprise, in nats, of an edit that follows no rule. It costs 1.


class Change(NamedTuple):
    """One place where two spellings differ. A final `$` marks the end of the word."""

    dialect: str
    standard: str


def changes(dialect: str, standard: str) -> Iterator[Change]:
    """The stretches between the letters that two words share."""
    d_from = s_from = 0
    for d_start, s_start, size in Levenshtein.editops(dialect, standard).as_matching_blocks():
        if d_start > d_from or s_start > s_from:
            end = "" if size else "$"
            yield Change(dialect[d_from:d_start] + end, standard[s_from:s_start] + end)
        d_from, s_from = d_start + size, s_start + size


def _size(change: Change) -> int:
    return max(map(len, change)) - change.dialect.endswith("$")


class Sounds:
    """What each regular change costs, from 0 (always happens) to 1 a letter (never seen)."""

    def __init__(self, costs: Mapping[Change, float] | None = None) -> None:
        self.costs = dict(costs or {})
        self._best: dict[tuple[str, str], float] = {}

    @classmethod
    def learn(cls, word_pairs: Iterable[tuple[str, str]]) -> "Sounds":
        """Learn from (dialect, standard) words that mean the same. Each distinct pair counts once."""
        seen: Counter[Change] = Counter()
        chances: Counter[str] = Counter()
        pairs = sorted(set(word_pairs))
        for dialect, standard in {(outline(d), outline(s)) for d, s in pairs[:: len(pairs) // _MOST_TAUGHT + 1]}:
            if Levenshtein.normalized_similarity(dialect, standard) < 0.4:
                continue
            seen.update({change for change in changes(dialect, standard) if _size(change) <= LONGEST_CHANGE})
            ended = dialect + "$"
            chances.update({ended[i : i + n] for n in range(LONGEST_CHANGE + 2) for i in range(len(ended))})
        costs = {
            change: round(-math.log((count - 1) / (chances[change.dialect] + 5)) / _RANDOM_EDIT, 3)
            for change, count in sorted(seen.items())
            if count > 1
        }
        return cls({change: cost for change, cost in costs.items() if cost < _size(change)})

    def to_json(self) -> dict[str, float]:
        return {f"{change.dialect}>{change.standard}": cost for change, cost in self.costs.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, float]) -> "Sounds":
        return cls({Change(*change.split(">", 1)): cost for change, cost in stored.items()})

    def cost(self, change: Change) -> float:
        """The cheapest way to make a change, whole or as a run of smaller ones."""
        if len(self._best) > _MOST_REMEMBERED:
            self._best.clear()
        return self._cost(*change)

    def _cost(self, d: str, s: str) -> float:
        """On plain strings, which saves half the time."""
        if (known := self._best.get((d, s))) is not None:
            return known
        ends = d.endswith("$")
        size = max(len(d), len(s)) - ends
        best: float = self.costs.get((d, s), size)  # type: ignore[call-overload]
        if ends and size:
            best = min(best, self._cost(d[:-1], s[:-1]))
        if size > LONGEST_CHANGE + 1:
            return best
        d_letters, s_letters = len(d) - ends, len(s) - s.endswith("$")
        for i in range(min(d_letters, 2) + 1) if size > 1 else ():
            for j in range(min(s_letters, 2) + 1):
                if (i or j) and (i != d_letters or j != s_letters) and (head := self._cost(d[:i], s[:j])) < best:
                    best = min(best, head + self._cost(d[i:], s[j:]))
        self._best[d, s] = best
        return best

    def similarity(self, dialect: str, standard: str) -> float:
        """1 for the same spelling, near 1 where all changes are regular, 0 for unrelated words."""
        d, s = outline(dialect), outline(standard)
        if d == s:
            return 1.0
        return max(0.0, 1 - sum(map(self.cost, changes(d, s))) / max(len(d), len(s)))
