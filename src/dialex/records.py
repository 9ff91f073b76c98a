"""The records through which the stages meet."""

from typing import NamedTuple

from dialex.text.normal import pair_id
from dialex.text.patterns import pattern

DECIMALS = 4
"""Scores are rounded before any threshold cuts them, so that a file and its cut always agree."""


class Pair(NamedTuple):
    """A row of `bitext.tsv` or `candidates.tsv`."""

    id: str
    dialect: str
    standard: str
    score: float | None = None
    cosine: float | None = None
    dialect_title: str = ""
    standard_title: str = ""
    dialect_revision: str = ""
    standard_revision: str = ""
    variety: str = ""
    pattern: str = ""

    @classmethod
    def of(cls, dialect: str, standard: str, dialect_title: str = "", standard_title: str = "") -> "Pair":
        return cls(
            pair_id(dialect, standard),
            dialect,
            standard,
            dialect_title=dialect_title,
            standard_title=standard_title,
            pattern=pattern(dialect, standard, dialect_title, standard_title),
        )
