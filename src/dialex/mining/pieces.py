"""Cut one very long document, as `--texts` gives, into shards for the spelling passes, and put it together again."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from dialex.mining.candidates import Candidate
from dialex.mining.documents import Document, Shard
from dialex.mining.spelling import Scored

SENTENCES_A_PIECE = 500


def piece_count(document: Document) -> int:
    return math.ceil(len(document.dialect) / SENTENCES_A_PIECE)


def _part(follows: frozenset[int], wanted: set[int]) -> tuple[list[int], frozenset[int]]:
    """The wanted positions and their neighbours, which they may be joined to."""
    positions = sorted(wanted | {n + 1 for n in wanted if n + 1 in follows} | {n - 1 for n in wanted & follows})
    return positions, frozenset(k for k, n in enumerate(positions) if k and n in follows and positions[k - 1] == n - 1)


def pieces(document: Document, lists: list[list[int]]) -> Iterator[Shard]:
    """Each has some dialect sentences with the standard sentences that they may be paired with."""
    for start in range(0, len(document.dialect), SENTENCES_A_PIECE):
        own = set(range(start, min(start + SENTENCES_A_PIECE, len(document.dialect))))
        dialect, dialect_follows = _part(document.follows[0], own)
        standard, standard_follows = _part(document.follows[1], {j for i in own for j in lists[i]})
        place = {j: k for k, j in enumerate(standard)}
        piece = replace(
            document,
            dialect=[document.dialect[i] for i in dialect],
            standard=[document.standard[j] for j in standard],
            follows=(dialect_follows, standard_follows),
            shortlists=[[place[j] for j in lists[i]] if i in own else [] for i in dialect],
        )
        yield Shard([piece])


def whole(document: Document, shards: Iterable[list[Scored]]) -> list[Scored]:
    dialect, standard = ({text: n for n, text in enumerate(side)} for side in (document.dialect, document.standard))

    def moved(found: Iterable[Candidate], piece: Document) -> Iterator[Candidate]:
        return (
            c._replace(dialect=dialect[piece.dialect[c.dialect]], standard=standard[piece.standard[c.standard]])
            for c in found
        )

    candidates: list[Candidate] = []
    joins: list[Candidate] = []
    untranslated: set[int] = set()
    for (scored,) in shards:
        candidates += moved(scored.candidates, scored.document)
        joins += moved(scored.joins, scored.document)
        untranslated.update(dialect[scored.document.dialect[i]] for i in scored.untranslated)
    return [Scored(document, candidates, frozenset(untranslated), joins)]
