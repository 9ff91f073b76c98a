"""Scored sentence pairs, and the choice among those that compete for a sentence."""

from collections.abc import Iterable
from typing import NamedTuple

Place = tuple[int, int, int, int]
"""The first dialect sentence, the first standard sentence, and how many each side has."""


class Candidate(NamedTuple):
    dialect: int
    standard: int
    strength: float
    """What candidates are ranked by: log-odds, a margin or a cosine."""
    cosine: float | None = None
    shape: tuple[int, int] = (1, 1)
    """How many sentences each side has."""

    @property
    def dialects(self) -> range:
        return range(self.dialect, self.dialect + self.shape[0])

    @property
    def standards(self) -> range:
        return range(self.standard, self.standard + self.shape[1])

    @property
    def place(self) -> Place:
        return self.dialect, self.standard, *self.shape


def one_to_one(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The strongest first, each sentence once. Raising a threshold later only removes pairs from this choice."""
    dialect, standard, chosen = set[int](), set[int](), []
    for candidate in sorted(candidates, key=lambda c: (-c.strength, c.dialect, c.standard, c.shape)):
        if dialect.isdisjoint(candidate.dialects) and standard.isdisjoint(candidate.standards):
            dialect.update(candidate.dialects)
            standard.update(candidate.standards)
            chosen.append(candidate)
    return sorted(chosen, key=lambda candidate: candidate.place)
