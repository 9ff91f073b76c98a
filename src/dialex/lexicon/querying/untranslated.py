"""The untranslated text behind a lexicon: its examples, its words, and the places where a word stands."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.querying.attestations import Sentence, Span, parts_of
from dialex.text.examples import example_merit
from dialex.text.normal import word_key
from dialex.text.tokens import tokenize
from dialex.workspace.attribution import lexicon_sources
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ADDED_EXAMPLES, EXAMPLES, TEXT_WORDS
from dialex.workspace.records import Entry, Pair, counts_cell
from dialex.workspace.storing.tables import number_in
from dialex.workspace.unpaired import untranslated

_MOST_SOUGHT = 500  # To look for more words in each sentence takes longer than to tokenise it.


class TextWord(NamedTuple):
    """A row of `text-words.tsv`."""

    uses: int = 0
    taken_for: str = ""
    """`standard`, `name` or `foreign`. Empty for a dialect word."""


def text_words(workspace: Workspace) -> dict[str, TextWord]:
    if not (path := workspace.file(TEXT_WORDS)).exists():
        return {}
    rows = workspace.table(TEXT_WORDS).records(["word", "count", "taken_for"])
    return {
        word_key(row["word"]): TextWord(int(number_in(row["count"], (path, line))), row["taken_for"])
        for line, row in rows
    }


def text_examples(workspace: Workspace) -> list[Pair]:
    """The sentences that entries quote, as pairs with no standard side."""
    files = (name for name in (EXAMPLES, ADDED_EXAMPLES) if workspace.file(name).exists())
    return [pair for name in files for pair in workspace.pairs(name)]


def with_uses(entry: Entry, uses: Sequence[Pair]) -> Entry:
    """Counted by these untranslated sentences, one for each use."""
    varieties, sources = Counter(row.variety for row in uses), Counter(row.source for row in uses)
    return entry._replace(count=len(uses), varieties=counts_cell(varieties), sources=counts_cell(sources))


def best_example(uses: Iterable[Pair]) -> Pair | None:
    return max(uses, key=lambda row: example_merit(row.dialect), default=None)


class Untranslated:
    """There may be millions of words, so nothing is read or tokenised before it must be."""

    def __init__(self, workspace: Workspace, splits: Splits) -> None:
        self._workspace, self._splits, self._keys_in = workspace, splits, cache(splits.keys_in)
        self._languages = workspace.dialect, workspace.standard
        self._general = replace(workspace.dialect, tokenizer="general"), workspace.standard

    @cached_property
    def sentences(self) -> list[Pair]:
        """Empty if `align` left them out."""
        workspace = self._workspace
        if not workspace.file(TEXT_WORDS).exists():
            return []
        pairs = workspace.pairs(workspace.aligned_table)
        return untranslated(workspace, lexicon_sources(workspace), pairs)

    def _sentence(self, tokens: Sequence[str]) -> Sentence:
        return Sentence((tuple(tokens), ()), (parts_of(tokens, self._keys_in), ()), ())

    def query_tokens(self, query: str) -> list[str]:
        """As `align` has them. SoMaJo would leave a plain word whole, and takes longer to load than a query to run."""
        return tokenize(query, *(self._general if query.isalpha() else self._languages))

    def tokenised(self, pair: Pair) -> Sentence:
        return self._sentence(tokenize(pair.dialect, *self._languages))

    def first_place(self, pair: Pair, key: str) -> tuple[Sequence[str], Span]:
        """The sentence's tokens, and where the word stands. The general rule mostly finds it, and loads at once."""
        for languages in (self._general, self._languages):
            sentence = self._sentence(tokenize(pair.dialect, *languages))
            if spans := sentence.places(0, key):
                return sentence.tokens[0], spans[0]
        return (), ()

    def perhaps_with(self, phrases: Collection[str], among: Iterable[Pair] | None = None) -> Iterable[Pair]:
        """The sentences that have the letters of one of these keys or patterns."""
        if not phrases:
            return ()
        rows = self.sentences if among is None else among
        pieces = {max(re.split(r"[*? ]", phrase), key=len) for phrase in phrases}
        if len(pieces) > _MOST_SOUGHT:
            return rows
        # A clitic may change its letters where it joins a word.
        apart = ((key, " ".join(map(word_key, parts))) for key, parts in self._splits.parts.items())
        changed = ((key, parts) for key, parts in apart if parts.replace(" ", "") != key)
        pieces |= {key for key, parts in changed if any(map(parts.__contains__, pieces))}
        return (row for row in rows if any(map(word_key.__wrapped__(row.dialect).__contains__, pieces)))

    def uses(self, keys: Collection[str], among: Iterable[Pair] | None = None) -> Iterator[tuple[str, Pair]]:
        """Each place where one of these stands."""
        lengths = {len(key.split()) for key in keys} - {1}
        for pair in self.perhaps_with(keys, among):
            words = [key for token in tokenize(pair.dialect, *self._languages) for key in self._keys_in(token)]
            longer = (" ".join(words[at : at + n]) for n in lengths for at in range(len(words) - n + 1))
            yield from ((phrase, pair) for phrase in (*words, *longer) if phrase in keys)
