"""The words of some linked sentence pairs as columns, each with the credit that the other sentence gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dialex.mining.spelling import loops
from dialex.mining.spelling.loops import Doubles
from dialex.mining.spelling.matching import Floats, Linked, Sentence, unhyphenated
from dialex.mining.spelling.numbers import Numbers, numbers_in
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.spelling.word_types import Types
from dialex.text.compiled import Integers, text_of

_NO_NUMBERS = Numbers(frozenset(), frozenset())


class Credited:
    """One side's. `linked` has the places of the words that have a partner, and `earned` those links' credits."""

    def __init__(self, sentences: Sequence[Sentence], known: Types, linked: list[Integers], earned: Floats) -> None:
        self.sentences, self._known, counts = sentences, known, [len(sentence.words) for sentence in sentences]
        self._numbers = np.concatenate([sentence.words for sentence in sentences])
        self.facts, self.bounds = known.facts.take(self._numbers), np.cumsum([0, *counts], dtype=np.int64)
        self.mains = np.array([sentence.main for sentence in sentences], np.int64)
        self.pairs = np.arange(len(counts)).repeat(counts)
        self.places = np.arange(len(self.pairs)) - self.bounds[self.pairs]
        self.is_main = self.places < self.mains[self.pairs]
        self.sizes = self.facts["size"] * self.is_main
        """0 for an aside."""
        self.is_capital = self.is_main & (self.facts["is_capital"] > 0) & ((self.places > 0) | (self.sizes > 3))
        """As names are, and in German nouns. A short first word is capitalised only for its place."""
        self.linked = np.concatenate(linked) + self.bounds[:-1].repeat(list(map(len, linked)))
        self.credits = np.zeros(len(self.pairs))
        """From 0 (nothing like it on the other side) to 1."""
        self.credits[self.linked] = self.earned = earned
        self.words = loops.Words(self.facts, known.letters, self.bounds, self.mains)
        self.room = int((self.facts["end"] - self.facts["spelling"]).sum())
        """Enough for the words' spellings or sounds, with a sign after each."""

    def sums(self, values: Any, words: Integers | slice = slice(None)) -> Doubles:
        """By pair, of a value for each of the words."""
        return np.asarray(np.bincount(self.pairs[words], values, len(self.mains)), np.float64)

    def of_pair(self, pair: int) -> slice:
        return slice(self.bounds[pair], self.bounds[pair + 1])

    def spellings(self, pair: int) -> list[str]:
        return list(map(self._known.spellings.__getitem__, self.sentences[pair].words.tolist()))

    def tokens(self, words: Integers) -> list[str]:
        return list(map(self._known.tokens.__getitem__, self._numbers[words].tolist()))

    def in_letters(self, by_sound: bool) -> list[str]:
        """Each sentence's main words, in signs that serve only for comparing."""
        size = loops.join_letters(self.words, by_sound, codes := np.empty(self.room, np.int32))
        return text_of(codes[: size - 1]).split(chr(loops.END))

    def gaps(self) -> Doubles:
        """A long one is a clause that the other side lacks."""
        loops.note_gaps(self.words, self.credits, gaps := np.zeros(len(self.mains)))
        return np.sqrt(gaps)

    def numbers(self) -> list[Numbers]:
        has_any = self.sums(self.facts["is_number"]).tolist()
        return [_numbers(own) if has else _NO_NUMBERS for own, has in zip(self.sentences, has_any, strict=True)]


def credited(pairs: Sequence[Linked], vocabulary: Vocabulary) -> tuple[Credited, Credited]:
    earned = np.concatenate([pair.earned for pair in pairs])
    own, other = (
        Credited([pair[:2][side] for pair in pairs], known, [pair.links[side] for pair in pairs], earned)
        for side, known in enumerate(vocabulary.types.sides)
    )
    # `Verwaltungssitz` is no loose end where the other side has `Sitz vo da Vawoitung`.
    for a, b in (own, other), (other, own):
        loops.credit_compounds(a.words, b.words, np.empty(b.room, np.int64), a.credits)
    return own, other


def _numbers(sentence: Sentence) -> Numbers:
    found = numbers_in(unhyphenated(sentence.text))
    return found if sentence.main < len(sentence.words) else Numbers(found.all, found.all)
