"""The sentences of one language, end to end, as the numbers of their words."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, compress

import numpy as np

from dialex.lexicon.corpus.columns import Column, couples, distinct, numbered, places_in, runs, sizes_of, starts_of
from dialex.text.normal import word_key
from dialex.text.tokens import is_word


class Text:
    """A token is what an entry may have for a word, so a clitic is one of its own. A word is a key."""

    def __init__(self, sentences: Sequence[Sequence[str]], apart: Callable[[str], Sequence[str]]) -> None:
        written, wholes = numbered(list(chain.from_iterable(sentences)))
        parts = list(map(apart, written))
        self.spellings, spelt = numbered(list(chain.from_iterable(parts)))
        owners, at = runs(starts_of(sizes_of(parts))[wholes], sizes_of(parts)[wholes])
        keys = [word_key(spelling) or " " for spelling in self.spellings]
        self.words = sorted(set(keys))
        self.numbers = {word: number for number, word in enumerate(self.words)}
        self.are_words = np.array(list(map(is_word, self.words)), bool)
        """By word: false for numbers and marks."""
        self.lengths = sizes_of(self.words)
        self.word_of = np.array([self.numbers[key] for key in keys], np.int32)
        """By spelling."""
        self.spelt = spelt[at]
        """By token, like the next four."""
        self.tokens = self.word_of[self.spelt]
        self.capitals = np.array([spelling[:1].isupper() for spelling in self.spellings], bool)[self.spelt]
        self.sentences, self.places = (c[owners] for c in runs(np.zeros(len(sentences), int), sizes_of(sentences)))
        """A place is that of the written word in its sentence."""
        self.starts = np.searchsorted(self.sentences, np.arange(len(sentences) + 1))

    @property
    def proper_words(self) -> list[str]:
        return list(compress(self.words, self.are_words))

    def by_word(self, values: Column) -> dict[str, float]:
        return dict(zip(self.proper_words, values[self.are_words].tolist(), strict=True))

    @cached_property
    def counts(self) -> Column:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def positions(self) -> Column:
        """Of each token among those of its sentence."""
        return np.arange(len(self.tokens)) - self.starts[self.sentences]

    def of(self, sentence: int) -> slice:
        return slice(self.starts[sentence], self.starts[sentence + 1])

    def neighbours(self, tokens: Column, step: int) -> Column:
        """The tokens so many steps from these, or -1 past the end of a sentence."""
        starts, ends = self.starts[self.sentences[tokens]], self.starts[self.sentences[tokens] + 1]
        return np.where((tokens + step >= starts) & (tokens + step < ends), tokens + step, -1)

    def spelling(self, tokens: slice | Column) -> list[str]:
        return [self.spellings[number] for number in self.spelt[tokens].tolist()]

    def keys(self, tokens: slice | Column) -> list[str]:
        return [self.words[number] for number in self.tokens[tokens].tolist()]

    def sentences_with(self, phrases: Sequence[str]) -> tuple[Column, Column]:
        """Each distinct phrase of one word or two, by its number, beside each sentence that has it, in order."""
        end = len(self.words)
        parts = (phrase.partition(" ") for phrase in phrases)
        numbers = [(self.numbers.get(a, end), self.numbers.get(b, end) if b else end + 1) for a, _, b in parts]
        order = np.argsort(wanted := couples(*np.array(numbers, np.int64).reshape(-1, 2).T))
        inner = np.flatnonzero(self.positions > 0)
        met = np.r_[couples(self.tokens, np.array(end + 1)), couples(self.tokens[inner - 1], self.tokens[inner])]
        found = places_in(wanted[order], met)
        return distinct(order[found[found >= 0]], np.r_[self.sentences, self.sentences[inner]][found >= 0])[:2]
