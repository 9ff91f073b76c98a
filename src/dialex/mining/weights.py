"""The shipped weights, from which each run starts. `benchmarks/fit_weights.py` writes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from dialex.mining.table import Doubles


@dataclass(frozen=True)
class Linear:
    intercept: float
    by_term: dict[str, float]

    def __call__(self, terms: Mapping[str, Doubles]) -> Doubles:
        return np.asarray(self.intercept + sum(weight * terms[name] for name, weight in self.by_term.items()))


@dataclass(frozen=True)
class Weights:
    """Each gives log-odds from the terms of `calibration.terms`."""

    partner: Linear
    """That a pair is two partners and not two strangers, where both are equally common."""
    agreement: Linear
    """That partners say the same, where translations are as literal as those of the judged wiki sentences."""
    wording: Linear
    """The same, from their likeness alone."""
    facts: Linear
    """The same for loosely worded partners, from their lengths and numbers, where both kinds are equally common."""
    whole: Linear
    """That a pair which judges would pass has no clause on one side only."""


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files("dialex.mining").joinpath("weights.json").read_bytes())
    return Weights(**{name: Linear(**linear) for name, linear in stored.items()})
