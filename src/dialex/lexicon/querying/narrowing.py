"""Entries with only the links, and an example, from some of the pairs."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from dialex.lexicon.querying.attestations import Concordance
from dialex.workspace.records import Entry, Pair, by_linked_key, counts_cell, counts_in


class _Origin(NamedTuple):
    variety: str
    source: str
    is_chosen: bool


def _with_share(entry: Entry, offers: Iterable[tuple[_Origin, int]]) -> Entry:
    """An entry stores its links by variety and by source, but not by both. Each origin in turn takes what is left."""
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
    return entry._replace(count=chosen[0].total(), varieties=counts_cell(+chosen[0]), sources=counts_cell(+chosen[1]))


def narrowed(
    entries: Sequence[Entry], pairs: Sequence[Pair], chosen: Container[Pair], corpus: Concordance
) -> Iterator[Entry]:
    """The stored counts hold. The links show no clitics or corrections, and only settle what those leave open."""
    origin = {
        pair: _Origin(pair.variety.replace(";", ","), pair.source.replace(";", ","), pair in chosen) for pair in pairs
    }
    origins, known, linked = dict.fromkeys(origin.values()), by_linked_key(entries), defaultdict(list)
    for pair, sentence in corpus.sentences(pairs):
        for key in sentence.counted_keys(known):
            linked[key].append(pair)
    varieties, sources = (Counter(one[field] for one in origins) for field in (0, 1))
    beyond_doubt = [one for one in origins if 1 in (varieties[one.variety], sources[one.source])]
    quotable = {pair.id for pair in pairs if pair in chosen}
    for entry in entries:
        own = linked.get(entry.key, [])
        offers = chain(
            ((one, entry.count) for one in beyond_doubt),
            ((origin[pair], pair.repeats) for pair in own),
            ((one, entry.count) for one in chain(map(origin.__getitem__, own), origins)),
        )
        examples = (key for key in (entry.example, *(pair.id for pair in own)) if key in quotable)
        yield _with_share(entry, offers)._replace(example=next(examples, ""))
