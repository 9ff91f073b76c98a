"""The fitted weights that turn a pair's features into log-odds. `benchmarks/fit_weights.py` writes them."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import mul

from dialex.languages import Language
from dialex.mining.features import Comparison


@dataclass(frozen=True)
class Weights:
    intercept: float
    by_feature: dict[str, float]
    """In the order of `Features`."""
    harmless_conflicts: float
    """The share of otherwise good pairs that are right although a name or a year differs."""
    fitted_on: tuple[str, ...] = ()
    """Pairs of wiki codes, as `bar-de`."""

    def log_odds(self, comparison: Comparison) -> float:
        odds = self.intercept + float(sum(map(mul, self.by_feature.values(), comparison.features)))
        if not comparison.conflict:
            return odds
        # A factor on the probability, so that no likeness elsewhere outweighs a wrong name.
        return log_odds_of(probability(odds) * self.harmless_conflicts)

    def are_calibrated_for(self, dialect: Language, standard: Language) -> bool:
        return f"{dialect.code}-{standard.code}" in self.fitted_on


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files("dialex.mining").joinpath("weights.json").read_bytes())
    return Weights(stored["intercept"], stored["by_feature"], stored["harmless_conflicts"], tuple(stored["fitted_on"]))


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -700.0)))


def log_odds_of(probability: float) -> float:
    return math.log(probability / (1 - probability))
