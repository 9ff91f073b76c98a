"""Match the words of some dialect sentences with those of some standard ones, all at once."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from dialex.mining.spelling.numbers import NUMBER, Number, Numbers
from dialex.mining.spelling.vocabulary import STEM, Vocabulary
from dialex.text.tokens import words

Floats = NDArray[np.float32]

_BRACKETED = re.compile(r"([(（][^()（）]*[)）])")
_JOINERS = re.compile(r"[-'’]")
_has_digit = re.compile(r"\d").search
_UNRELATED, _SAME = 0.52, 0.82  # Word similarities between these earn part of the credit for a match.
_DISPLACED = 0.7  # The part of its credit that a match loses if it leads from one end of the sentence to the other.
_SHORT = 5.0  # Added to each sentence's weight, so that two matched words are not taken for a perfect pair.
_AS_SENTENCES = 8  # How many sentences of the page a word's frequency in the whole run counts for.
_UNEVEN = 0.3


class Sentence:
    """A sentence's words and numbers. Those in brackets come last: judges forgive them."""

    def __init__(self, text: str, vocabulary: Vocabulary, side: int) -> None:
        self.text = text
        parts = _BRACKETED.split(_JOINERS.sub(" ", text))
        main, main_numbers = _tokens(" ".join(parts[::2]))
        asides, other_numbers = _tokens(" ".join(parts[1::2])) if len(parts) > 1 else ([], frozenset[Number]())
        if not main:
            main, main_numbers, asides = asides or ["?"], other_numbers, []
        self.tokens, self.main = main + asides, len(main)
        self.numbers = Numbers(main_numbers | other_numbers, main_numbers)
        self.words = vocabulary.words(self.tokens, side)
        self.sizes = [word.size for word in self.words]
        self.size = sum(self.sizes[: self.main])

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
        return words(text), frozenset()
    parts = NUMBER.split(text)
    tokens, numbers = words(parts[0]), []
    for whole, decimals, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        numbers.append(Number.of(whole, decimals))
        tokens += [str(numbers[-1].whole), *words(rest)]
    return tokens, frozenset(numbers)


class _Side:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.bounds = [0, *accumulate(len(sentence.words) for sentence in sentences)]
        self.log_sizes = np.log([sentence.size + 5 for sentence in sentences], dtype=np.float32)
        self.starts, counts = np.array(self.bounds[:-1]), np.diff(self.bounds)
        numbered = {word: n for n, word in enumerate(dict.fromkeys(chain.from_iterable(s.words for s in sentences)))}
        self.spellings, self.sounds, _, chances = zip(*numbered, strict=True)
        self.types = np.array([numbered[word] for sentence in sentences for word in sentence.words])
        self.chances = np.array(chances, np.float32)[self.types]
        places = np.arange(len(self.types)) - np.repeat(self.starts, counts)
        mains = np.repeat([sentence.main for sentence in sentences], counts)
        self.places = np.where(places < mains, (places + 0.5) / mains, 0.5).astype(np.float32)


class Found(NamedTuple):
    """The words of one side."""

    credits: Floats
    """Each one's best in each sentence of the other side."""
    chances: Floats
    starts: NDArray[np.int64]

    def weights(self, apart: bool = False) -> Floats:
        """A word weighs as much as a match would surprise. So the subject of a page is light."""
        others = self.credits.sum(1, keepdims=True) - self.credits
        here = (others + _AS_SENTENCES * self.chances) / (self.credits.shape[1] - 1 + _AS_SENTENCES)
        return np.asarray(-np.log(self.chances if apart else (self.chances + here) / 2))

    def covered(self, apart: bool) -> Floats:
        weights = self.weights(apart)
        matched, whole = (np.add.reduceat(part, self.starts) for part in (weights * self.credits, weights))
        return np.asarray(matched / (whole + _SHORT))


class Match:
    """Each word pair's credit, from 0 (unrelated) to 1 (the same word, or a known translation)."""

    def __init__(self, dialect: Sequence[Sentence], standard: Sequence[Sentence], vocabulary: Vocabulary) -> None:
        self._sides = own, other = _Side(dialect), _Side(standard)
        alike = cdist(own.spellings, other.spellings, scorer=Indel.normalized_similarity)
        alike += cdist(own.sounds, other.sounds, scorer=Indel.normalized_similarity)
        numbers = [i for i, spelling in enumerate(own.spellings) if spelling[0].isdigit()]
        alike[numbers] *= alike[numbers] == 2
        credits = np.clip((alike / 2 - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)
        if vocabulary.translations:
            columns: dict[str, list[int]] = {}
            for j, spelling in enumerate(other.spellings):
                columns.setdefault(spelling[:STEM], []).append(j)
            for i, spelling in enumerate(own.spellings):
                for stem, credit in vocabulary.translations.get(spelling[:STEM], {}).items():
                    for j in columns.get(stem, ()):
                        credits[i, j] = max(credits[i, j], credit)
        self._credits: Floats = credits[own.types][:, other.types]

    def credits(self, dialect: int, standard: int) -> Floats:
        """Between the words of two sentences."""
        rows, columns = (side.bounds for side in self._sides)
        return self._credits[rows[dialect] : rows[dialect + 1], columns[standard] : columns[standard + 1]]

    def found(self, displaced: float = _DISPLACED) -> tuple[Found, Found]:
        """For the dialect's words and for the standard's."""
        own, other = self._sides
        placed = np.abs(np.subtract.outer(own.places, other.places))
        placed *= -displaced
        placed += 1
        placed *= self._credits
        return (
            Found(np.maximum.reduceat(placed, other.starts, axis=1), own.chances[:, None], own.starts),
            Found(np.maximum.reduceat(placed, own.starts, axis=0).T, other.chances[:, None], other.starts),
        )

    def likeness(self, apart: bool = False) -> Floats:
        """For each sentence pair, from 0 to 1: mostly how much of its less well matched side is matched.

        With `apart`, each pair is rated as if there were no other sentences.
        """
        dialect, standard = (side.covered(apart) for side in self.found())
        both = 0.7 * np.minimum(dialect, standard.T) + 0.15 * (dialect + standard.T)
        uneven = np.abs(np.subtract.outer(*(side.log_sizes for side in self._sides)))
        # Where nothing matches, the sentence of the nearest length comes first.
        return np.asarray((both + 1e-4) * np.exp(-_UNEVEN * uneven), np.float32)
