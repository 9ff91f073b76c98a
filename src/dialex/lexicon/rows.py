"""Sentence pairs as the aligners see them."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from dialex.formats.pair_tables import PairTable
from dialex.formats.tables import header_name
from dialex.parallel.shards import Passes
from dialex.progress import batched
from dialex.text.languages import Language
from dialex.text.tokens import tokenize
from dialex.workspace.records import Pair

Links: TypeAlias = dict[tuple[int, int], float]
"""(dialect position, standard position) to the link's probability."""

MOST_TOKENS = 1000
"""A longer side is no sentence, and aligning takes quadratic time. Its row stays, without links."""


_PAIRS_A_SHARD = 400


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


def records_of(table: PairTable) -> list[Pair]:
    """As bitext rows, with whatever the table says of their pages. Empty rows stay, so that lines are in step."""
    column = {header_name(heading).replace(" ", "_"): position for position, heading in enumerate(table.header)}
    fields = [field for field in Pair._fields[Pair._fields.index("dialect_title") :] if field in column]
    records = []
    for row, texts in zip(table.rows, table.pairs, strict=True):
        known: dict[str, Any] = {field: row[column[field]] for field in fields if row[column[field]]}
        records.append(
            Pair.of(*texts, known.get("dialect_title", ""), known.get("standard_title", ""))._replace(**known)
        )
    for position in reversed(table.gaps):
        records.insert(position, Pair.of("", ""))
    return records


def _tokenised(
    texts: list[tuple[str, str]], languages: tuple[Language, Language] | None
) -> list[list[tuple[str, ...]]]:
    @cache
    def tokens(text: str, side: int) -> tuple[str, ...]:
        if languages is None or len(text) > 20 * MOST_TOKENS:
            return tuple(text.split())
        return tuple(tokenize(text, languages[side], languages[1]))

    return [[tokens(dialect, 0), tokens(standard, 1)] for dialect, standard in texts]


def tokenised_rows(
    pairs: Sequence[Pair], languages: tuple[Language, Language] | None, passes: Passes | None = None
) -> list[Row]:
    """With no languages, the texts count as tokenised already."""
    shards = list(batched(((pair.dialect, pair.standard) for pair in pairs), _PAIRS_A_SHARD))
    if passes and languages:
        done: Iterable[list[list[tuple[str, ...]]]] = passes.map(
            "Tokenising", _tokenised, shards, len(shards), languages
        )
        passes.workers.rest()
    else:
        done = (_tokenised(shard, languages) for shard in shards)
    sides = ([tuple(map(sys.intern, side)) for side in pair] for shard in done for pair in shard)
    return [Row(pair.id, pair.pattern, pair.variety, *tokens) for pair, tokens in zip(pairs, sides, strict=True)]
