"""Match the words of some dialect sentences with those of some standard ones, all at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.mining.spelling import loops
from dialex.mining.spelling.numbers import BRACKETED, Numbers, numbers_in
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.spelling.word_types import Types
from dialex.text.compiled import Integers

Floats = NDArray[np.float32]

_DISPLACED = 0.7  # The part of its credit that a match loses if it leads from one end of the sentence to the other.
_SHORT = 5.0  # Added to each sentence's weight, so that two matched words are not taken for a perfect pair.
_UNEVEN = 0.3
_LANES, _AT_ONCE = 128, 16  # Dialect words that share a pass over the standard's, and a step of the processor.
_NO_NUMBERS = Numbers(frozenset(), frozenset())
_MARKS = {mark: kind for kind, marks in enumerate(('"«»„“”「」', "?？؟", ":：", "(（")) for mark in marks}


def _unhyphenated(text: str) -> str:
    return text.replace("-", " ").replace("'", " ").replace("’", " ")


def _parts(text: str) -> tuple[str, str]:
    """What stands outside brackets, and what inside."""
    if "(" not in text and "（" not in text:
        return _unhyphenated(text), ""
    parts = BRACKETED.split(_unhyphenated(text))
    return " ".join(parts[::2]), " ".join(parts[1::2])


class Sentence:
    """One that is compared closely. Its `main` words come first, and those in brackets last: judges forgive them."""

    def __init__(self, text: str, types: Integers, main: int, known: Types) -> None:
        self.text, self.main, self.facts, self.letters = text, main, known.facts.take(types), known.letters
        listed = types.tolist()
        self.tokens: list[str] = [known.tokens[n] for n in listed]
        self.spellings: list[str] = [known.spellings[n] for n in listed]
        self.sizes: list[int] = self.facts["size"].tolist()
        self.size, self.spelling = sum(self.sizes[:main]), " ".join(self.spellings[:main])
        self.sound = " ".join([known.sounds[n] for n in listed[:main]])
        self.marks = {kind for mark, kind in _MARKS.items() if mark in text}
        """The kinds of punctuation that it has."""
        self.capitals = [i for i in self.facts["is_capital"][:main].nonzero()[0].tolist() if i or self.sizes[i] > 3]
        """Where the names are, and in German the nouns. A short first word is capitalised only for its place."""
        numbers = numbers_in(_unhyphenated(text)) if 1 in self.facts["is_number"].tolist() else _NO_NUMBERS
        self.numbers = numbers if main < len(listed) else Numbers(numbers.all, numbers.all)


class Side:
    """Some sentences of one side, as arrays."""

    def __init__(self, texts: Sequence[str], known: Types) -> None:
        self._texts, self._known, self._sentences = texts, known, dict[int, Sentence]()
        numbers, parts = known.numbered([part for text in texts for part in _parts(text)])
        for n in 2 * (parts[1::2] == parts[:-1:2]).nonzero()[0]:  # With no main words, its asides are the sentence.
            if parts[n] == parts[n + 2]:
                numbers, parts[n + 2 :] = np.insert(numbers, parts[n], 0), parts[n + 2 :] + 1
            parts[n + 1] = parts[n + 2]
        self.tokens, distinct, sizes = loops.lay_out(numbers, parts, known.facts)
        self.facts, self.letters = known.facts.take(distinct), known.letters
        self._numbers, self._parts, self.starts = numbers, parts.tolist(), parts[:-1:2]
        self.log_sizes = np.log(sizes + 5, dtype=np.float32)

    def __getitem__(self, position: int) -> Sentence:
        if position not in self._sentences:
            start, middle, end = self._parts[2 * position : 2 * position + 3]
            self._sentences[position] = Sentence(
                self._texts[position], self._numbers[start:end], middle - start, self._known
            )
        return self._sentences[position]

    def types(self, position: int) -> Integers:
        return self.tokens.types[self._parts[2 * position] : self._parts[2 * position + 2]]

    def covered(self, best: Floats, apart: bool) -> Floats:
        """Of each sentence, by each of the other side. The subject of a page is in many, and so weighs little."""
        matched, whole = np.zeros((2, len(self.starts), best.shape[1]), np.float32)
        loops.add_weights(best, self.tokens, self.facts, apart, matched, whole)
        return np.asarray(matched / (whole + _SHORT))


class Found(NamedTuple):
    """The words of one side."""

    credits: Floats
    """Each one's best in each sentence of the other side."""
    chances: Floats
    starts: Integers


class Match:
    """Each word pair's credit, from 0 (unrelated) to 1 (the same word, or a known translation)."""

    def __init__(self, dialect: Sequence[str], standard: Sequence[str], vocabulary: Vocabulary) -> None:
        known, translations = vocabulary.types
        self.sides = own, other = Side(dialect, known[0]), Side(standard, known[1])
        self._credits = np.zeros((len(other.facts), len(own.facts) + -len(own.facts) % _AT_ONCE), np.float32)
        """By the standard's type and the dialect's."""
        places = np.zeros((len(known[0].alphabet), min(self._credits.shape[1], _LANES)), np.uint64)
        for by_sound in (0, 1):
            loops.add_similarities(own.facts, own.letters, other.facts, other.letters, by_sound, places, self._credits)
        loops.turn_to_credits(own.facts, self._credits)
        loops.credit_translations(own.facts, other.facts, *translations, self._credits)

    def pair(self, dialect: int, standard: int) -> tuple[Sentence, Sentence, Floats]:
        """Two of the sentences, and the credits between their words."""
        own, other = self.sides
        credits = self._credits[other.types(standard)[:, None], own.types(dialect)]
        return own[dialect], other[standard], credits.T

    def _best(self, displaced: float) -> list[Floats]:
        own, other = self.sides
        best = [np.zeros((len(a.tokens.types), len(b.starts)), np.float32) for a, b in ((own, other), (other, own))]
        loops.note_best(self._credits, own.tokens, other.tokens, np.float32(displaced), *best)
        return best

    def found(self, displaced: float = _DISPLACED) -> tuple[Found, Found]:
        """For the dialect's words and for the standard's."""
        own, other = (
            Found(best, side.facts["chance"][side.tokens.types, None], side.starts)
            for side, best in zip(self.sides, self._best(displaced), strict=True)
        )
        return own, other

    def likeness(self, apart: bool = False) -> Floats:
        """For each sentence pair, from 0 to 1: mostly how much of its less well matched side is matched.

        With `apart`, each pair is rated as if there were no other sentences.
        """
        sides = zip(self.sides, self._best(_DISPLACED), strict=True)
        dialect, standard = (side.covered(best, apart) for side, best in sides)
        both = 0.7 * np.minimum(dialect, standard.T) + 0.15 * (dialect + standard.T)
        uneven = np.abs(np.subtract.outer(*(side.log_sizes for side in self.sides)))
        # Where nothing matches, the sentence of the nearest length comes first.
        return np.asarray((both + 1e-4) * np.exp(-_UNEVEN * uneven), np.float32)
