"""Languages that spelling can't bridge: noticing them, and turning the encoder's margins into log-odds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import norm

from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.learnt import Evidence

_NEXT_TO_NOTHING = 0.01
_LEAST_RESPELT = 0.25
_NO_NEWS = -2.0  # Spelling's log-odds for a translation that shares a word or two.
_LEAST_SPREAD = 0.02
_LEAST_DISTANCE = 2.5  # Spreads between the centres of wrong and right margins.
_STEEPNESS = 2.0  # Log-odds a spread.
_FEWEST_MARGINS = 10
_ROUNDS = 50
_JOINED = 0.1


def spelling_fails(evidence: Iterable[Evidence], dialect_sentences: int) -> bool:
    """True if spelling is confident of next to no pairs, or owes them to shared names and not to respelt words."""
    pairs = unmatched = respelt = 0
    for pair in evidence:
        pairs += 1
        unmatched += sum(map(len, pair.dialect_left))
        respelt += sum(len(d) for d, s in pair.look_alikes if d != s and d not in pair.dialect_left)
    return pairs < _NEXT_TO_NOTHING * dialect_sentences or respelt < _LEAST_RESPELT * (respelt + unmatched)


def with_spelling(by_encoder: list[Candidate], by_spelling: list[Candidate]) -> list[Candidate]:
    """Shared names still speak for a pair. That the other words look different is no news between these languages."""
    bonus = {(c.dialect, c.standard): c.strength - _NO_NEWS for c in by_spelling if c.strength > _NO_NEWS}
    return [c._replace(strength=c.strength + bonus.get((c.dialect, c.standard), 0.0)) for c in by_encoder]


@dataclass(frozen=True)
class MarginOdds:
    """Log-odds as a line in the margin. Margins differ between encoders, so the line is fitted within the run."""

    even: float = 1.06
    slope: float = 30.0
    share_right: float = 0.5

    def rate(self, candidates: list[Candidate]) -> list[Candidate]:
        """Near-duplicates flatten each other's margins. So a pair that wins its sentences is never rated far below
        the run's share of right pairs, least of all if both sentences choose it first."""
        ranked = sorted(candidates, key=lambda candidate: candidate.strength)
        mutual = set({c.dialect: c for c in ranked}.values()) & set({c.standard: c for c in ranked}.values())
        least = {c: float(logit(self.share_right ** (2 if c in mutual else 3))) for c in one_to_one(candidates)}
        return [
            c._replace(strength=max(self.slope * (c.strength - self.even), least.get(c, -np.inf))) for c in candidates
        ]

    def rate_joins(self, joins: Iterable[Candidate], singles: list[Candidate]) -> list[Candidate]:
        """A joined pair has beaten the single ones that it holds, so it is rated above them."""
        rated = {(c.dialect, c.standard): c.strength + _JOINED for c in singles}
        held = ((c, [rated.get((i, j), -np.inf) for i in c.dialects for j in c.standards]) for c in joins)
        return [c._replace(strength=max(self.slope * (c.strength - self.even), *others)) for c, others in held]

    @classmethod
    def fit(cls, documents: Iterable[list[Candidate]]) -> "MarginOdds":
        """Runners-up show what a wrong margin looks like. The chosen pairs mix that with right ones, in a share to be
        estimated: between two translations nearly any choice is right, and between unrelated texts hardly any."""
        chosen, runners_up = [], []
        for candidates in documents:
            chosen += [candidate.strength for candidate in one_to_one(candidates)]
            margins = defaultdict(list)
            for candidate in candidates:
                margins[candidate.dialect].append(candidate.strength)
            runners_up += [sorted(found)[-2] for found in margins.values() if len(found) > 1]
        if len(runners_up) < _FEWEST_MARGINS:
            return cls()
        observed, spread = np.array(chosen), max(float(np.std(runners_up)), _LEAST_SPREAD)
        # A sentence with no partner still has a best margin, about one spread above its runner-up.
        wrong = norm(np.mean(runners_up) + spread, spread)
        lowest_centre = wrong.mean() + _LEAST_DISTANCE * spread
        right, share = norm(lowest_centre, 2 * spread), 0.5
        for _ in range(_ROUNDS):
            is_right = expit(logit(share) + right.logpdf(observed) - wrong.logpdf(observed))
            # Past the wrong heap's centre, a lower margin is never better.
            is_right = np.where(observed < wrong.mean(), np.minimum(is_right, share), is_right) + 1e-9
            centre = max(np.average(observed, weights=is_right), lowest_centre)
            right = norm(centre, max(np.sqrt(np.average((observed - centre) ** 2, weights=is_right)), spread))
            share = float(np.clip(is_right.mean(), 0.001, 0.999))
        slope = _STEEPNESS / spread
        # The line is placed so that the chosen pairs' probabilities add up to the estimated share.
        even = brentq(
            lambda at: expit(slope * (observed - at)).mean() - share,
            observed.min() - 20 * spread,
            observed.max() + 20 * spread,
        )
        return cls(round(even, 4), round(slope, 4), round(share, 4))
