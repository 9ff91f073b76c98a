"""Sentence pairs as the aligners see them."""

import sys
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from dialex.parallel.shards import Passes
from dialex.progress import batched
from dialex.text.examples import example_merit
from dialex.text.languages import Language
from dialex.text.tokens import tokenize
from dialex.workspace.records import Pair

RowLinks: TypeAlias = dict[tuple[int, int], float]
"""(dialect position, standard position) to the link's probability."""

MOST_TOKENS, MOST_CHARACTERS = 1000, 20_000
"""A longer side is no sentence, and aligning takes quadratic time. Its row stays, without links."""


_PAIRS_A_SHARD = 400


class Row(NamedTuple):
    id: str
    pattern: str
    variety: str
    dialect: tuple[str, ...]
    standard: tuple[str, ...]
    source: str = ""
    merit: float = 0.0
    """As an example."""

    @property
    def flaw(self) -> str:
        """Why this row can have no links; empty if it can."""
        if not self.dialect or not self.standard:
            return "an empty side"
        if max(len(self.dialect), len(self.standard)) > MOST_TOKENS:
            return f"over {MOST_TOKENS} tokens"
        is_long = any(len("".join(side)) > MOST_CHARACTERS for side in (self.dialect, self.standard))
        return f"over {MOST_CHARACTERS} characters" if is_long else ""


def _tokenised(
    texts: list[tuple[str, str, bool]], languages: tuple[Language, Language] | None, paper: bool
) -> list[list[tuple[str, ...]]]:
    @cache
    def tokens(text: str, side: int, is_tokenised: bool) -> tuple[str, ...]:
        if not text or languages is None or is_tokenised or len(text) > MOST_CHARACTERS:
            return tuple(text.split())
        return tuple(tokenize(text, languages[side], languages[1], paper))

    return [[tokens(dialect, 0, done), tokens(standard, 1, done)] for dialect, standard, done in texts]


def tokenised_rows(
    pairs: Sequence[Pair],
    languages: tuple[Language, Language] | None,
    passes: Passes | None = None,
    tokenised: Container[str] = (),
    paper: bool = False,
) -> list[Row]:
    """With no languages, the texts count as tokenised already. So do those of the sources in `tokenised`."""
    shards = list(batched(((pair.dialect, pair.standard, pair.source in tokenised) for pair in pairs), _PAIRS_A_SHARD))
    if passes and languages:
        done: Iterable[list[list[tuple[str, ...]]]] = passes.map(
            "Tokenising", _tokenised, shards, len(shards), languages, paper
        )
        passes.workers.rest()
    else:
        done = (_tokenised(shard, languages, paper) for shard in shards)
    sides = ([tuple(map(sys.intern, side)) for side in pair] for shard in done for pair in shard)
    return [
        Row(pair.id, pair.pattern, pair.variety, d, s, pair.source, example_merit(pair.dialect))
        for pair, (d, s) in zip(pairs, sides, strict=True)
    ]
