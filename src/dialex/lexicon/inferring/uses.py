"""How the untranslated text uses each of its words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dialex.lexicon.corpus.columns import Column, best_rows, members, numbered, totals
from dialex.lexicon.corpus.text import Text
from dialex.lexicon.entries.casing import inside_sentences
from dialex.lexicon.entries.evidence import cells_of
from dialex.lexicon.entries.vocabulary import in_other_script
from dialex.workspace.records import DECIMALS, Pair

_SAMPLED = 100


class Uses:
    """The words are numbered as in `written`, which has no numbers or marks."""

    def __init__(self, sentences: Sequence[Pair], text: Text, merits: Sequence[float]) -> None:
        self.sentences, self.text, self.written = sentences, text, text.proper_words
        self._merits = np.array(merits)
        self.numbers = {word: number for number, word in enumerate(self.written)}
        self.by_token = np.where(text.are_words, np.cumsum(text.are_words) - 1, -1).astype(np.int32)[text.tokens]
        """-1 for a number or a mark."""
        self._tokens = np.flatnonzero(self.by_token >= 0)
        self._repeats = np.array([sentence.repeats for sentence in sentences], np.int64)
        self._patterns = numbered([sentence.pattern for sentence in sentences])[1]
        self._weights = 1 / totals(self._patterns, np.ones(len(sentences)))
        self.counts = self._summed(self._repeats[text.sentences]).astype(np.int64)
        self.weights = self._summed(self._weights[text.sentences])
        """The counts, where the sentences of one pattern share a weight of 1."""
        inside = inside_sentences(text) & ~np.array([one.dialect.isupper() for one in sentences])[text.sentences]
        self.capitalised = self._summed(inside * (2 * text.capitals - 1)) / (self._summed(inside) + 0.3)
        """From -1 to 1, by its uses inside sentences."""

    def _summed(self, by_token: Column) -> Column:
        return np.bincount(self.by_token[self._tokens], by_token[self._tokens], len(self.written)).astype(float)

    @cached_property
    def in_other_script(self) -> Column:
        """By word, whether it is in a script that the text only quotes in."""
        return in_other_script(self.written, self.weights)

    @cached_property
    def sample(self) -> Column:
        """Some tokens of each word, from all over the text, in the order of the words."""
        lots = np.random.default_rng(0).random(len(self._tokens)) / self._weights[self.text.sentences[self._tokens]]
        tokens = self._tokens[np.lexsort((lots, self.by_token[self._tokens]))]
        words = self.by_token[tokens]
        return np.asarray(tokens[np.arange(len(words)) - np.searchsorted(words, words) < _SAMPLED])

    def examples(self, is_read: Column) -> Column:
        """For each word, its token in a sentence that is whole and short, and has words that can be read."""
        text, sizes = self.text, np.diff(self.text.starts)
        read = np.bincount(text.sentences, np.append(is_read, 0.5)[self.by_token], len(sizes)) / np.maximum(sizes, 1)
        merit = read + self._merits
        return np.asarray(self.sample[best_rows(self.by_token[self.sample], merit[text.sentences[self.sample]])])

    def attested(self, words: Column) -> list[dict[str, object]]:
        """An entry's counts for each of these words."""
        tokens = np.flatnonzero(np.isin(self.by_token, words, kind="table"))
        order = tokens[np.argsort(self.by_token[tokens], kind="stable")]
        owners, places = members(self.by_token[order], words)
        rows = self.text.sentences[order[places]]
        cells = (
            cells_of(owners, rows, [getattr(one, name) for one in self.sentences], len(words), self._repeats[rows])
            for name in ("variety", "source")
        )
        counts = self.counts[words].tolist(), self.weights[words].round(DECIMALS).tolist()
        return [
            {"count": count, "support": support, "varieties": varieties, "sources": sources}
            for count, support, varieties, sources in zip(*counts, *cells, strict=True)
        ]
