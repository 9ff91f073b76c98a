"""Entries with only the counts, and an example, from some of the sources' rows."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.untranslated import TextWord, Untranslated, best_example, with_uses
from dialex.lexicon.selecting import first_readings
from dialex.workspace.records import (
    DECIMALS,
    DETAILS,
    INFERRED,
    LINKED,
    LISTED,
    Entry,
    Key,
    Pair,
    by_linked_key,
    counts_cell,
    counts_in,
    texts_cell,
)


class Rows(NamedTuple):
    pairs: Sequence[Pair]
    sentences: Sequence[Pair]
    """Untranslated."""
    listed: Sequence[Pair]


class _Origin(NamedTuple):
    variety: str
    source: str
    is_chosen: bool


def _with_share(entry: Entry, offers: Iterable[tuple[_Origin, int]]) -> Entry:
    """An entry stores its count by variety and by source, but not by both. Each origin in turn takes what is left."""
    left, chosen = (counts_in(entry.varieties), counts_in(entry.sources)), (Counter[str](), Counter[str]())
    for counts in left:
        counts[""] = entry.count - counts.total()
    unplaced = entry.count
    for origin, most in offers:
        if not unplaced:
            break
        names = origin.variety, origin.source if entry.sources else ""
        if taken := min(most, left[0][names[0]], left[1][names[1]]):
            unplaced -= taken
            for name, remaining, kept in zip(names, left, chosen, strict=True):
                remaining[name] -= taken
                kept[name] += taken * origin.is_chosen
    return entry._replace(count=chosen[0].total(), varieties=counts_cell(chosen[0]), sources=counts_cell(chosen[1]))


def _origins(rows: Iterable[Pair], chosen: Container[Pair]) -> dict[Pair, _Origin]:
    return {row: _Origin(row.variety.replace(";", ","), row.source.replace(";", ","), row in chosen) for row in rows}


class _Shares:
    """Among the origins of the rows that entries of one evidence count."""

    def __init__(self, origins: Iterable[_Origin], unchosen_first: bool) -> None:
        self._all = sorted(dict.fromkeys(origins), key=lambda one: one.is_chosen and unchosen_first)
        varieties, sources = (Counter(one[field] for one in self._all) for field in (0, 1))
        self._beyond_doubt = [one for one in self._all if 1 in (varieties[one.variety], sources[one.source])]

    def of(self, entry: Entry, seen: Sequence[tuple[_Origin, int]]) -> Entry:
        """The stored counts hold. What is `seen` shows no clitics or corrections, and only settles what is open."""
        sure = ((one, entry.count) for one in self._beyond_doubt)
        rest = ((one, entry.count) for one in chain((one for one, _ in seen), self._all))
        return _with_share(entry, chain(sure, seen, rest))


def _with_details(entry: Entry, own: Sequence[Pair], withheld: Container[tuple[str, str]]) -> Entry:
    """A list that is left out, perhaps since it may not be published, takes its definitions along. An editor's stay."""
    names = (name for name in DETAILS if any((name, part) in withheld for part in getattr(entry, name).split("; ")))
    said: dict[str, Any] = {name: texts_cell(dict(row.extra).get(name) for row in own) for name in names}
    return entry._replace(**said)


def narrowed(
    entries: Sequence[Entry],
    rows: Rows,
    chosen: Container[Pair],
    corpus: Concordance,
    text: Untranslated,
    words: Mapping[str, TextWord],
) -> Iterator[Entry]:
    """A linked entry with no link in the part still belongs to it where it is the first reading of its text's word.

    So `entries` must include the readings that are the same as in the standard.
    """
    paired, written, listed = (_origins(part, chosen) for part in rows)
    origin, lists = paired | written | listed, grouped(rows.listed, lambda row: row.key)
    shares = {
        LINKED: _Shares(paired.values(), False),
        INFERRED: _Shares(written.values(), True),
        LISTED: _Shares(origin.values(), True),
    }
    known, linked, uses = by_linked_key(entries), defaultdict[Key, list[Pair]](list), defaultdict[str, list[Pair]](list)
    for pair, sentence in corpus.sentences(rows.pairs):
        for key in sentence.counted_keys(known):
            linked[key].append(pair)
    first, sentences = first_readings(entries), [row for row in rows.sentences if row in chosen]
    for word, row in text.uses(first if sentences else (), sentences):
        uses[word].append(row)
    left_out = (row for row in rows.listed if row not in chosen)
    withheld = {(name, part) for row in left_out for name, cell in row.extra for part in cell.split("; ")}
    quotable = {row.id for row in (*rows.pairs, *sentences) if row in chosen}
    for entry in entries:
        word, links = entry.key[0], linked.get(entry.key, [])
        used, own = uses.get(word, []), lists.get(entry.key, [])
        counted = {LINKED: links, INFERRED: used, LISTED: [*own, *(links or used)]}[entry.evidence]
        part = shares[entry.evidence].of(entry, [(origin[row], row.repeats) for row in counted])
        is_usual = first[word] == entry and not words.get(word, TextWord()).taken_for
        if entry.evidence == LINKED and not part.count and is_usual:
            part = with_uses(part, used)
        part = part._replace(support=round(entry.support * part.count / max(entry.count, 1), DECIMALS))
        examples = (key for key in (entry.example, *(pair.id for pair in links)) if key in quotable)
        quoted = best_example(used) if entry.evidence != LINKED or is_usual else None
        part = part._replace(example=next(examples, quoted.id if quoted else ""))
        yield _with_details(part, [row for row in own if row in chosen], withheld) if entry.evidence == LISTED else part
