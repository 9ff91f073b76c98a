"""Sentence pairs as the aligners see them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from dialex.languages import Language
from dialex.progress import Progress, silent, tracked
from dialex.records import Pair
from dialex.text.tokens import tokenize

Links: TypeAlias = dict[tuple[int, int], float]
"""(dialect position, standard position) to the link's probability."""

MOST_TOKENS = 1000
"""A longer side is no sentence, and aligning takes quadratic time. Its row stays, without links."""


class Row(NamedTuple):
    id: str
    pattern: str
    variety: str
    dialect: tuple[str, ...]
    standard: tuple[str, ...]

    @property
    def flaw(self) -> str:
        """Why this row can have no links; empty if it can."""
        if not self.dialect or not self.standard:
            return "an empty side"
        return f"over {MOST_TOKENS} tokens" if max(len(self.dialect), len(self.standard)) > MOST_TOKENS else ""


def tokenised_rows(
    pairs: Sequence[Pair], languages: tuple[Language, Language] | None, progress: Progress = silent
) -> list[Row]:
    """With no languages, the texts count as tokenised already."""

    @cache
    def tokens(text: str, side: int) -> tuple[str, ...]:
        if languages is None or len(text) > 20 * MOST_TOKENS:
            return tuple(text.split())
        return tuple(tokenize(text, languages[side]))

    return [
        Row(pair.id, pair.pattern, pair.variety, tokens(pair.dialect, 0), tokens(pair.standard, 1))
        for pair in tracked(pairs, "Tokenising", len(pairs), progress)
    ]
