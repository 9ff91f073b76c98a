"""From a guess's clues to its log-odds against "none of these"."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column

_ROWS_A_PART = 100_000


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
        columns = {name: column.astype(np.float32) for name, column in clues}
        weights, size = np.array(list(self.clues.values())), len(next(iter(columns.values())))
        found = []
        for start in range(0, size, _ROWS_A_PART):
            part = np.column_stack([columns[name][start : start + _ROWS_A_PART] for name in self.clues])
            units = part @ weights + self.intercepts
            found.append(units[:, 0] + np.tanh(units[:, 1:]) @ self.hidden)
        return np.concatenate(found)


@cache
def shipped_network() -> Network:
    return Network(**json.loads(files("dialex.lexicon.inferring").joinpath("weights.json").read_bytes()))
