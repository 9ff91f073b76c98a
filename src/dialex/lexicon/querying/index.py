"""What `lookup` asks of a workspace, in tables that load at once. Those of a large one are kept in the cache."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from dialex.cache import prepared
from dialex.formats.writing.files import checksum_if_any
from dialex.grouping import grouped
from dialex.lexicon.articles.grouping import By
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.places import placed
from dialex.lexicon.querying.untranslated import text_examples, text_words
from dialex.lexicon.querying.words import Usage, Word, usage_table, word_table
from dialex.text.normal import digest
from dialex.text.packed import Packed
from dialex.text.similarity import outline
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ADDED_EXAMPLES, EXAMPLES, LEXICON, SAME, SAME_PROPOSED, SPLITS, TEXT_WORDS, TOKENS
from dialex.workspace.records import Entry, Pair, by_id

_WORTH_KEEPING = 300_000  # Bytes of all that it is made from.
_encoded = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Tables(NamedTuple):
    """The values are JSON. All but `entries` name entries by their numbers."""

    entries: Packed
    words: Packed
    by_outline: Packed
    by_article: Packed
    usage: Packed
    examples: Packed
    outlines: str
    placed: list[Pair]
    """One pair for each variety and each set of further cells."""
    kinds: Counter[str]
    """Of the lexicon's entries. The readings that are the same as in the standard follow those."""


def _packed(table: Mapping[str, Any]) -> Packed:
    return Packed((key, _encoded(value)) for key, value in table.items())


def _tables(workspace: Workspace, bitext: str) -> Tables:
    pairs, lexicon = workspace.pairs(bitext), workspace.shown_entries()
    entries = [*lexicon, *workspace.same_entries()]
    words, by_outline = word_table(entries), defaultdict[str, list[int]](list)
    for key, word in words.items():
        by_outline[outline(key)] += chain(*word)
    by_article = grouped(range(len(entries)), lambda number: entries[number].article)
    usage = usage_table(workspace, entries, Concordance(workspace), text_words(workspace))
    quotable = by_id([*pairs, *(quoted := text_examples(workspace))])
    examples = {entry.example: quotable[entry.example] for entry in entries if entry.example in quotable}
    rows = {str(number): entry for number, entry in enumerate(entries)}
    tables: Iterable[Mapping[str, Any]] = rows, words, by_outline, by_article, usage, examples
    kinds = Counter(entry.kind for entry in lexicon)
    return Tables._make(
        [*map(_packed, tables), "\n".join(sorted(by_outline)), placed([*pairs, *quoted], entries), kinds]
    )


class Index:
    def __init__(self, workspace: Workspace, bitext: str, encoding: str | None) -> None:
        names = LEXICON, SAME, SAME_PROPOSED, TOKENS, SPLITS, TEXT_WORDS, EXAMPLES, ADDED_EXAMPLES, bitext
        paths = list(map(workspace.file, names))
        if sum(path.stat().st_size for path in filter(Path.exists, paths)) < _WORTH_KEEPING:
            self._tables = _tables(workspace, bitext)
        else:
            threshold = workspace.step("align")["settings"]["threshold"]
            made_from = list(map(checksum_if_any, paths)), workspace.codes, encoding, threshold
            name = f"index-{digest('', repr(workspace.path.resolve()))}"
            self._tables = prepared(name, made_from, lambda: _tables(workspace, bitext))
        self.placed, self.kinds = self._tables.placed, self._tables.kinds
        self._entry = cache(self._read)
        self._beside_lexicon: set[Entry] = set()

    def _read(self, number: int) -> Entry:
        entry = Entry(*json.loads(self._tables.entries[str(number)]))
        if number >= self.kinds.total():
            self._beside_lexicon.add(entry)
        return entry

    def is_in_lexicon(self, entry: Entry) -> bool:
        """Of one that this index gave."""
        return entry not in self._beside_lexicon

    def _numbered(self, numbers: Iterable[int]) -> list[Entry]:
        return list(map(self._entry, sorted(set(numbers))))

    def _entries(self, table: Packed, keys: Iterable[str]) -> list[Entry]:
        return self._numbered(number for key in keys for number in json.loads(table.get(key, "[]")))

    def _word(self, key: str) -> Word:
        return Word(*json.loads(self._tables.words.get(key, "[[],[]]")))

    def words(self) -> Iterator[str]:
        """The keys of all headwords, dialect words, standard words and lemmas."""
        return iter(self._tables.words)

    def with_words(self, *keys: str) -> list[Entry]:
        return self._numbered(number for key in keys for side in self._word(key) for number in side)

    def on_side(self, key: str, side: By) -> list[Entry]:
        return self._numbered(getattr(self._word(key), side))

    def outlines(self) -> list[str]:
        return self._tables.outlines.split("\n") if self._tables.outlines else []

    def with_outline(self, rough: str) -> list[Entry]:
        return self._entries(self._tables.by_outline, [rough])

    def in_articles(self, *ids: str) -> list[Entry]:
        return self._entries(self._tables.by_article, ids)

    def has_usage(self, key: str) -> bool:
        return key in self._tables.usage

    def usage(self, key: str) -> Usage:
        return Usage(*json.loads(self._tables.usage.get(key, "[]")))

    def example(self, pair_id: str) -> Pair | None:
        if (stored := self._tables.examples.get(pair_id)) is None:
            return None
        *fields, extra = json.loads(stored)
        return Pair._make([*fields, tuple(map(tuple, extra))])
