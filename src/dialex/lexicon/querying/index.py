"""What `lookup` asks of a workspace, in tables that load at once. Those of a large one are kept in the cache."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dialex.cache import prepared
from dialex.formats.writing import checksum_if_any
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.places import placed
from dialex.lexicon.querying.untranslated import TextWord, text_examples, text_words
from dialex.text.normal import digest, word_key
from dialex.text.packed import Packed
from dialex.text.similarity import outline
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ADDED_EXAMPLES, EXAMPLES, LEXICON, SPLITS, TEXT_WORDS, TOKENS
from dialex.workspace.records import Entry, Pair

_WORTH_KEEPING = 300_000  # Bytes of all that it is made from.
_encoded = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Uses(NamedTuple):
    """Of a word, in the distinct pairs."""

    dialect: int = 0
    standard: int = 0
    on_both_sides: int = 0


class Tables(NamedTuple):
    """The values are JSON. All but `entries` name entries by their numbers."""

    entries: Packed
    by_key: Packed
    by_outline: Packed
    by_article: Packed
    uses: Packed
    text_words: Packed
    examples: Packed
    outlines: str
    placed: list[Pair]
    """One pair for each variety and each set of further cells."""
    kinds: Counter[str]


def _packed(table: Mapping[str, Any]) -> Packed:
    return Packed((key, _encoded(value)) for key, value in table.items())


def _tables(workspace: Workspace, bitext: str) -> Tables:
    pairs, entries = workspace.pairs(bitext), workspace.entries()
    by_key, by_outline, by_article = defaultdict(list), defaultdict(list), defaultdict(list)
    for number, entry in enumerate(entries):
        by_article[entry.article].append(number)
        for key in (keys := {*entry.key, word_key(entry.lemma)}):
            by_key[key].append(number)
        for rough in set(map(outline, keys - {""})):
            by_outline[rough].append(number)
    first = {pair.id: pair for pair in reversed(pairs)}
    counts = Concordance(workspace).word_counts()
    uses = {key: [side[key] for side in counts] for key in counts[0].keys() | counts[1].keys()}
    quoted = text_examples(workspace)
    quotable = {pair.id: pair for pair in reversed(quoted)} | first
    examples = {entry.example: quotable[entry.example] for entry in entries if entry.example in quotable}
    rows = {str(number): entry for number, entry in enumerate(entries)}
    tables: Iterable[Mapping[str, Any]] = rows, by_key, by_outline, by_article, uses, text_words(workspace), examples
    kinds = Counter(entry.kind for entry in entries)
    return Tables._make(
        [*map(_packed, tables), "\n".join(sorted(by_outline)), placed([*pairs, *quoted], entries), kinds]
    )


class Index:
    def __init__(self, workspace: Workspace, bitext: str, encoding: str | None) -> None:
        paths = [
            workspace.file(name) for name in (LEXICON, TOKENS, SPLITS, TEXT_WORDS, EXAMPLES, ADDED_EXAMPLES, bitext)
        ]
        if sum(path.stat().st_size for path in filter(Path.exists, paths)) < _WORTH_KEEPING:
            self._tables = _tables(workspace, bitext)
        else:
            made_from = list(map(checksum_if_any, paths)), workspace.codes, encoding
            name = f"index-{digest('', repr(workspace.path.resolve()))}"
            self._tables = prepared(name, made_from, lambda: _tables(workspace, bitext))
        self.placed, self.kinds = self._tables.placed, self._tables.kinds
        self._entry = cache(lambda number: Entry(*json.loads(self._tables.entries[str(number)])))

    def _entries(self, table: Packed, keys: Iterable[str]) -> list[Entry]:
        return list(map(self._entry, sorted({number for key in keys for number in json.loads(table.get(key, "[]"))})))

    def words(self) -> Iterator[str]:
        """The keys of all dialect words, standard words and lemmas."""
        return iter(self._tables.by_key)

    def with_words(self, *keys: str) -> list[Entry]:
        return self._entries(self._tables.by_key, keys)

    def outlines(self) -> list[str]:
        return self._tables.outlines.split("\n") if self._tables.outlines else []

    def with_outline(self, rough: str) -> list[Entry]:
        return self._entries(self._tables.by_outline, [rough])

    def in_articles(self, *ids: str) -> list[Entry]:
        return self._entries(self._tables.by_article, ids)

    def uses(self, key: str) -> Uses:
        return Uses(*json.loads(self._tables.uses.get(key, "[]")))

    def in_text(self, key: str) -> TextWord:
        return TextWord(*json.loads(self._tables.text_words.get(key, "[]")))

    def example(self, pair_id: str) -> Pair | None:
        if (stored := self._tables.examples.get(pair_id)) is None:
            return None
        *fields, extra = json.loads(stored)
        return Pair._make([*fields, tuple(map(tuple, extra))])
