"""The passes that turn a source into shards of sentences, and what they find in all."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import NamedTuple

from dialex.mining.texts import sides, sources
from dialex.mining.texts.documents import Shard, split_shard
from dialex.mining.texts.ledger import Ledger, PageRecord
from dialex.mining.texts.reading import Read, Reading, Totals, Usage, page_key, read_shard
from dialex.parallel.shards import Passes, Shards
from dialex.progress import batched
from dialex.text.stops import Stops
from dialex.wiki.linking import Article, Linked, Texts

PAGES_PER_SHARD = 50
_SPLITTING, _OTHERS = "Cutting them into sentences", "Reading the dialect's other pages"
_QUICK = 2_000_000  # Characters of other pages that are kept as text under a limit.


class Corpus(NamedTuple):
    ledger: Ledger
    unchanged: frozenset[str]
    """The pages that need no mining, by key. Empty unless an earlier run is carried on."""
    shards: int
    unlinked: Counter[str]
    """The pages that have no partner, by reason."""
    words: tuple[Counter[str], Counter[str]]
    """Of the pages that no earlier run has counted."""
    doubts: list[str]
    other_shards: int
    others: frozenset[str]
    """The pages in those whose text is to be kept, by key."""

    def other_prose(self, passes: Passes) -> Shards[Read]:
        return passes.finished(_OTHERS, self.other_shards)


def _alone(texts: Texts) -> Iterator[Linked]:
    return ((article, Article("", "", "")) for article in texts.others)


def _ledger_of(texts: Texts, limit: int | None) -> tuple[Ledger, list[str], list[str]]:
    """And the keys of the linked pages and of the others."""
    pages, keys = dict[str, PageRecord](), list[str]()
    for linked in texts.linked:
        keys.append(page_key(linked))
        pages.setdefault(keys[-1], PageRecord(linked[0].title)).times += 1
    ledger, others, length = Ledger(pages, [], sizes={key: [] for key in pages}), list[str](), 0
    for linked in _alone(texts):
        ledger.others.append(linked[0].title)
        others.append(page_key(linked))
        if not limit or (length := length + len(linked[0].text)) <= _QUICK:
            ledger.sizes[others[-1]] = []
    return ledger, keys, others


def _shard_count(pages: int) -> int:
    return math.ceil(pages / PAGES_PER_SHARD)


def _usage(prose: Iterable[Read], ledger: Ledger, counted: tuple[set[str], set[str]]) -> tuple[Totals, Totals]:
    """Also enters the pages' flaws. `counted` has, by side, the dialect titles of the pages whose words are known."""
    totals = Totals(), Totals()
    for part in prose:
        for key in part.flaws.keys() & ledger.pages.keys():
            ledger.pages[key].flaw = part.flaws[key]
        for side, total in enumerate(totals):
            new = [page.prose[side] for page in part.pages if page.articles[0].title not in counted[side]]
            total.add(Usage.of(new) if len(new) < len(part.pages) else part.usage[side])
    return totals


def _read(texts: Texts, reading: Reading, limit: int | None, earlier: Ledger | None, passes: Passes) -> Corpus:
    ledger, keys, others = _ledger_of(texts, limit)
    rules = reading._replace(hidden_namespaces=texts.hidden_namespaces)
    wanted = frozenset(ledger.sizes.keys() & others)
    unchanged, counted = frozenset[str](), (set[str](), set[str]())
    if earlier and (carried := ledger.taking_over(earlier)):
        unchanged = frozenset(key for key, page in carried.pages.items() if page is not ledger.pages[key])
        titles = {page.title for page in earlier.pages.values()}
        ledger, counted = carried, (titles | set(earlier.others), titles)
        wanted = wanted.difference(earlier.sizes)

    is_changed = [key not in unchanged for key in keys]
    linked, total = compress(texts.linked, is_changed), _shard_count(sum(is_changed))
    prose = passes.map("Reading linked pages", read_shard, batched(linked, PAGES_PER_SHARD), total, rules)
    is_new = [key in wanted or title not in counted[0] for key, title in zip(others, ledger.others, strict=True)]
    alone = batched(compress(_alone(texts), is_new), PAGES_PER_SHARD)
    other_prose = passes.map(_OTHERS, read_shard, alone, _shard_count(sum(is_new)), rules)
    totals = _usage(chain(prose, other_prose), ledger, counted)
    words = totals[0].words(), totals[1].words()

    languages = reading.dialect, reading.standard
    ledger.stops = ledger.stops or tuple(
        Stops.of(languages[side], reading.standard, totals[side].stops, words[side]) for side in (0, 1)
    )
    shards = passes.map(_SPLITTING, split_shard, prose, len(prose), rules, ledger.stops)
    samples, doubts = _tally(shards, ledger), list[str]()
    if not unchanged:
        ledger.own_languages, doubts = sides.checked(samples, languages)
    if past := sum(key not in ledger.sizes for key in others):
        doubts.append(f"To stay quick, --limit keeps no text of {past:,} pages. Without it, the lexicon draws on all.")
    return Corpus(ledger, unchanged, len(shards), texts.dropped, words, doubts, len(other_prose), wanted)


def _tally(shards: Shards[Shard], ledger: Ledger) -> tuple[list[str], list[str]]:
    """Enters each page's counts, and gives a sample of each side's sentences."""
    samples = list[str](), list[str]()
    for shard in shards:
        sentences = list[str](), list[str]()
        for document in shard:
            for side, kept in enumerate((document.dialect, document.standard)):
                ledger.pages[document.page].sentences[side] += len(kept) + document.dropped[side].total()
                ledger.pages[document.page].drop(side, document.dropped[side])
                sentences[side].extend(kept)
        for sample, own in zip(samples, sentences, strict=True):
            sample += own[:: len(own) * len(shards) // sides.SAMPLE + 1]
    return samples


def read_corpus(
    source: sources.Source, reading: Reading, limit: int | None, passes: Passes, earlier: Ledger | None = None
) -> tuple[Shards[Shard], Corpus]:
    """With an `earlier` ledger, the shards may have only the new and changed pages."""
    text = passes.once("read", lambda: _read(source.read(limit, passes.progress), reading, limit, earlier, passes))
    return passes.finished(_SPLITTING, text.shards), text
