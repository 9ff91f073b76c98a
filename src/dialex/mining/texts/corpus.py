"""The passes that turn a source into shards of sentences, and what they find in all."""

import math
from collections import Counter
from typing import NamedTuple

from dialex.mining.texts import sides, sources
from dialex.mining.texts.documents import Shard, Tally, split_shard
from dialex.mining.texts.reading import Read, Reading, count_shard, read_shard
from dialex.parallel.shards import Passes, Shards
from dialex.progress import batched
from dialex.text.stops import Stops

PAGES_PER_SHARD = 50


class Corpus(NamedTuple):
    shards: int
    pages: int
    dropped_pages: Counter[str]
    words: tuple[Counter[str], Counter[str]]
    tallies: tuple[Tally, Tally]
    sides: sides.Sides


def read_corpus(
    source: sources.Source, reading: Reading, limit: int | None, passes: Passes
) -> tuple[Shards[Shard], Corpus]:
    step, languages = "Cutting them into sentences", (reading.dialect, reading.standard)

    def read() -> Corpus:
        texts = source.read(limit, passes.progress)
        rules = reading._replace(hidden_namespaces=texts.hidden_namespaces)
        totals = [math.ceil(pages / PAGES_PER_SHARD) for pages in (texts.pairs, texts.unpaired)]
        prose = passes.map("Reading linked pages", read_shard, batched(texts.linked, PAGES_PER_SHARD), totals[0], rules)
        others, whole = batched(texts.others, PAGES_PER_SHARD), Read(dropped_pages=texts.dropped)
        for usage in passes.map("Counting the dialect's other words", count_shard, others, totals[1], rules):
            whole.usage[0].add(usage)
        for part in prose:
            whole.add(part)
        stops = tuple(
            Stops.of(side, reading.standard, u.stops, u.words) for side, u in zip(languages, whole.usage, strict=True)
        )
        shards = passes.map(step, split_shard, prose, len(prose), rules, stops)
        pages, tallies, samples = 0, (Tally(), Tally()), (list[str](), list[str]())
        for shard in shards:
            pages += len(shard.documents)
            for tally, sample, (own, sentences) in zip(tallies, samples, shard.sides(), strict=True):
                tally.add(own)
                sample += sentences[:: len(sentences) * len(shards) // sides.SAMPLE + 1]
        words = whole.usage[0].words, whole.usage[1].words
        return Corpus(len(shards), pages, whole.dropped_pages, words, tallies, sides.checked(samples, languages))

    text = passes.once("read", read)
    return passes.finished(step, text.shards), text
