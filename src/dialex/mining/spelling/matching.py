"""Match the words of some dialect sentences with those of some standard ones, all at once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from dialex.mining.spelling.numbers import NUMBER, Number, Numbers
from dialex.mining.spelling.vocabulary import STEM, Vocabulary, Word
from dialex.text.normal import remembered
from dialex.text.tokens import words

Floats = NDArray[np.float32]

COMPOUND_PART = 5

_BRACKETED = re.compile(r"([(（][^()（）]*[)）])")
_has_digit = re.compile(r"\d").search
_UNRELATED, _SAME = 0.52, 0.82  # Word similarities between these earn part of the credit for a match.
_DISPLACED = 0.7  # The part of its credit that a match loses if it leads from one end of the sentence to the other.
_SHORT = 5.0  # Added to each sentence's weight, so that two matched words are not taken for a perfect pair.
_AS_SENTENCES = 8  # How many sentences of the page a word's frequency in the whole run counts for.
_UNEVEN = 0.3
_NO_NUMBERS = frozenset[Number]()
_MARKS = {mark: kind for kind, marks in enumerate(('"«»„“”「」', "?？؟", ":：", "(（")) for mark in marks}


@remembered
def _stretches(sound: str) -> tuple[str, ...]:
    return tuple([sound[start : start + COMPOUND_PART] for start in range(len(sound) - COMPOUND_PART + 1)])


class Sentence:
    """A sentence's words and numbers. Those in brackets come last: judges forgive them."""

    def __init__(self, text: str, vocabulary: Vocabulary, side: int) -> None:
        self.text, self._vocabulary, self._side = text, vocabulary, side
        text = text.replace("-", " ").replace("'", " ").replace("’", " ")
        parts = _BRACKETED.split(text) if "(" in text or "（" in text else [text]
        main, main_numbers = _tokens(" ".join(parts[::2]))
        asides, other_numbers = _tokens(" ".join(parts[1::2])) if len(parts) > 1 else ([], _NO_NUMBERS)
        if not main:
            main, main_numbers, asides = asides or ["?"], other_numbers, []
        self.tokens, self.main, self._numbers = main + asides, len(main), (main_numbers, other_numbers)

    # Most sentences are never compared closely, and need none of what follows.
    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self._numbers[0] | self._numbers[1], self._numbers[0])

    @cached_property
    def words(self) -> list[Word]:
        return self._vocabulary.words(self.tokens, self._side)

    @cached_property
    def sizes(self) -> list[int]:
        return [word.size for word in self.words]

    @cached_property
    def size(self) -> int:
        return sum(self.sizes[: self.main])

    @cached_property
    def marks(self) -> frozenset[int]:
        """The kinds of punctuation that it has."""
        return frozenset(map(_MARKS.__getitem__, filter(self.text.__contains__, _MARKS)))

    @cached_property
    def stretches(self) -> list[tuple[str, ...]]:
        """Of each word's sound, all that are long enough to be a part of a compound."""
        return [_stretches(word.sound) for word in self.words]

    @cached_property
    def all_stretches(self) -> frozenset[str]:
        return frozenset().union(*self.stretches)

    @cached_property
    def spelling(self) -> str:
        return " ".join(word.spelling for word in self.words[: self.main])

    @cached_property
    def sound(self) -> str:
        return " ".join(word.sound for word in self.words[: self.main])

    @cached_property
    def capitals(self) -> list[int]:
        """Where the names are, and in German the nouns. A short first word is capitalised only for its place."""
        return [i for i in range(self.main) if self.tokens[i][0].isupper() and (i or self.sizes[i] > 3)]


def numbers_in(text: str) -> Numbers:
    main, every = (
        frozenset(Number.of(*parts) for parts in NUMBER.findall(t)) for t in (_BRACKETED.sub(" ", text), text)
    )
    return Numbers(every, main)


def _tokens(text: str) -> tuple[list[str], frozenset[Number]]:
    if not _has_digit(text):
        return words(text), _NO_NUMBERS
    parts = NUMBER.split(text)
    tokens, numbers = words(parts[0]), []
    for whole, decimals, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        numbers.append(Number.of(whole, decimals))
        tokens += [str(numbers[-1].whole), *words(rest)]
    return tokens, frozenset(numbers)


class _Side:
    """Each distinct token is a type, and is compared once."""

    def __init__(self, sentences: Sequence[Sentence], vocabulary: Vocabulary, side: int) -> None:
        tokens = list(chain.from_iterable([sentence.tokens for sentence in sentences]))
        counts = [len(sentence.tokens) for sentence in sentences]
        self.bounds = [0, *accumulate(counts)]
        self.starts, self.sentences = np.array(self.bounds[:-1]), np.arange(len(counts)).repeat(counts)
        numbered = defaultdict[str, int](count().__next__)
        self.types = np.fromiter(map(numbered.__getitem__, tokens), np.intp, len(tokens))
        self.spellings, self.sounds, sizes, chances = zip(*vocabulary.words(list(numbered), side), strict=True)
        self.chances = np.fromiter(chances, np.float32)[self.types]
        places = np.arange(len(tokens)) - self.starts[self.sentences]
        mains = np.array([sentence.main for sentence in sentences])[self.sentences]
        self.places = np.where(places < mains, (places + 0.5) / mains, 0.5).astype(np.float32)
        main_sizes = np.add.reduceat(np.fromiter(sizes, np.intp)[self.types] * (places < mains), self.starts)
        self.log_sizes = np.log(main_sizes + 5, dtype=np.float32)


class Found(NamedTuple):
    """The words of one side."""

    credits: Floats
    """Each one's best in each sentence of the other side."""
    chances: Floats
    starts: NDArray[np.int64]

    def covered(self, apart: bool) -> Floats:
        """A word weighs as much as a match would surprise. So the subject of a page is light."""
        others = self.credits.sum(1, keepdims=True) - self.credits
        here = (others + _AS_SENTENCES * self.chances) / (self.credits.shape[1] - 1 + _AS_SENTENCES)
        weights = -np.log(self.chances if apart else (self.chances + here) / 2)
        matched, whole = (np.add.reduceat(part, self.starts) for part in (weights * self.credits, weights))
        return np.asarray(matched / (whole + _SHORT))


class Match:
    """Each word pair's credit, from 0 (unrelated) to 1 (the same word, or a known translation)."""

    def __init__(self, dialect: Sequence[Sentence], standard: Sequence[Sentence], vocabulary: Vocabulary) -> None:
        self._sides = own, other = _Side(dialect, vocabulary, 0), _Side(standard, vocabulary, 1)
        alike = cdist(own.spellings, other.spellings, scorer=Indel.normalized_similarity)
        alike += cdist(own.sounds, other.sounds, scorer=Indel.normalized_similarity)
        numbers = [i for i, spelling in enumerate(own.spellings) if spelling[0].isdigit()]
        alike[numbers] *= alike[numbers] == 2
        alike *= 0.5
        alike -= _UNRELATED
        alike /= _SAME - _UNRELATED
        self._credits: Floats = alike.clip(0, 1, out=alike)
        """By type."""
        if vocabulary.translations:
            self._credit_translations(vocabulary)

    def _credit_translations(self, vocabulary: Vocabulary) -> None:
        own, other = self._sides
        columns, translated, translations = dict[str, list[int]](), vocabulary.translated, vocabulary.translations
        for j in [j for j, spelling in enumerate(other.spellings) if spelling[:STEM] in translated]:
            columns.setdefault(other.spellings[j][:STEM], []).append(j)
        for i in [i for i, spelling in enumerate(own.spellings) if spelling[:STEM] in translations]:
            for stem, credit in translations[own.spellings[i][:STEM]].items():
                for j in columns.get(stem, ()):
                    self._credits[i, j] = max(self._credits[i, j], credit)

    def credits(self, dialect: int, standard: int) -> Floats:
        """Between the words of two sentences."""
        own, other = self._sides
        rows = own.types[own.bounds[dialect] : own.bounds[dialect + 1]]
        return self._credits[rows[:, None], other.types[other.bounds[standard] : other.bounds[standard + 1]]]

    def found(self, displaced: float = _DISPLACED) -> tuple[Found, Found]:
        """For the dialect's words and for the standard's. Only the few word pairs with any credit are visited."""
        own, other = self._sides
        cells = np.flatnonzero((self._credits > 0).take(other.types, 1).take(own.types, 0))
        rows = cells // len(other.types)
        columns = cells - rows * len(other.types)
        placed = np.abs(own.places[rows] - other.places[columns])
        placed *= -displaced
        placed += 1
        placed *= self._credits.take(own.types[rows] * len(other.spellings) + other.types[columns])

        def best(side: _Side, words: NDArray[np.intp], opposite: _Side, partners: NDArray[np.intp]) -> Found:
            credits = np.zeros((len(opposite.starts), len(side.types)), np.float32)
            np.maximum.at(credits.ravel(), opposite.sentences[partners] * len(side.types) + words, placed)
            return Found(credits.T, side.chances[:, None], side.starts)

        return best(own, rows, other, columns), best(other, columns, own, rows)

    def likeness(self, apart: bool = False) -> Floats:
        """For each sentence pair, from 0 to 1: mostly how much of its less well matched side is matched.

        With `apart`, each pair is rated as if there were no other sentences.
        """
        dialect, standard = (side.covered(apart) for side in self.found())
        both = 0.7 * np.minimum(dialect, standard.T) + 0.15 * (dialect + standard.T)
        uneven = np.abs(np.subtract.outer(*(side.log_sizes for side in self._sides)))
        # Where nothing matches, the sentence of the nearest length comes first.
        return np.asarray((both + 1e-4) * np.exp(-_UNEVEN * uneven), np.float32)
