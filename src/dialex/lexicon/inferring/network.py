"""From a guess's clues to its log-odds against "none of these"."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column
from dialex.progress import batched

_ROWS_A_PART, _CLUES_AT_ONCE = 100_000, 10


class Network(NamedTuple):
    """One hidden layer, since a clue's worth depends on others: a capital means a name only where nouns have none.

    `benchmarks/fit_inference.py` writes the shipped one.
    """

    clues: dict[str, list[float]]
    """Each one's weights: straight to the odds, and then to each hidden unit."""
    intercepts: list[float]
    hidden: list[float]
    calibration: list[float]
    """A slope and a shift for the log-odds of a lemma, since links bear out fewer guesses than are right."""

    def calibrated(self, chances: Column) -> Column:
        odds = (chances / np.maximum(1 - chances, 1e-9)) ** self.calibration[0] * np.exp(self.calibration[1])
        return np.asarray(odds / (1 + odds))

    def log_odds(self, clues: Iterable[tuple[str, Column]]) -> Column:
        """A few clues at a time, since all of them together would be most of a run's memory."""
        units, left = np.zeros((0, len(self.intercepts)), np.float32), set(self.clues)
        for some in batched(((name, one.astype(np.float32)) for name, one in clues if name in left), _CLUES_AT_ONCE):
            weights, size = np.array([self.clues[name] for name, _ in some], np.float32), len(some[0][1])
            units = units if len(units) else np.tile(np.array(self.intercepts, np.float32), (size, 1))
            left.difference_update(name for name, _ in some)
            for rows in (slice(start, start + _ROWS_A_PART) for start in range(0, size, _ROWS_A_PART)):
                units[rows] += np.column_stack([column[rows] for _, column in some]) @ weights
        if left:
            raise ValueError(f"The network lacks the clues {sorted(left)}.")
        return np.asarray(
            units[:, 0] + np.tanh(units[:, 1:], out=units[:, 1:]) @ np.array(self.hidden, np.float32), float
        )


@cache
def shipped_network() -> Network:
    return Network(**json.loads(files("dialex.lexicon.inferring").joinpath("weights.json").read_bytes()))
