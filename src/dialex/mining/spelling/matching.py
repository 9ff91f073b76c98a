"""Match the words of some dialect sentences with those of some standard ones, all at once."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from dialex.mining.spelling import loops
from dialex.mining.spelling.numbers import BRACKETED
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.text.compiled import Integers
from dialex.text.tokens import words

Floats = NDArray[np.float32]

_DISPLACED = 0.7  # The part of its credit that a match loses if it leads from one end of the sentence to the other.
_SHORT = 5.0  # Added to each sentence's weight, so that two matched words are not taken for a perfect pair.
_UNEVEN, _SPARE_LETTERS = 0.3, 5  # The second is added to both lengths, so that short ones may differ more.
_TITLE_GAIN = 100  # More than any other link of the word could earn.
_LANES, _AT_ONCE = 128, 16  # Dialect words that share a pass over the standard's, and a step of the processor.


def unhyphenated(text: str) -> str:
    return text.replace("-", " ").replace("'", " ").replace("’", " ")


def _parts(text: str) -> tuple[str, str]:
    """What stands outside brackets, and what inside."""
    if "(" not in text and "（" not in text:
        return unhyphenated(text), ""
    parts = BRACKETED.split(unhyphenated(text))
    return " ".join(parts[::2]), " ".join(parts[1::2])


class Sentence(NamedTuple):
    """Its `main` words come first, and those in brackets last: judges forgive them."""

    text: str
    words: Integers
    """Their numbers in the side's `Types`."""
    main: int


class Linked(NamedTuple):
    """Two sentences in which each word has one partner at most. Of equally good ones, it is the nearest."""

    dialect: Sentence
    standard: Sentence
    links: tuple[Integers, Integers]
    earned: Floats
    """Each link's credit."""
    have_one_subject: bool
    """Whether each has its page's title."""


class Sentences:
    """Of one side. Many at once cost less each."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary, side: int) -> None:
        self._texts, self.known = texts, vocabulary.types.sides[side]
        words, parts = self.known.numbered([part for text in texts for part in _parts(text)])
        is_empty = parts[:-1:2] == parts[2::2]  # Such a sentence gets the token 0.
        self.words = np.insert(words, parts[:-1:2][is_empty], 0) if is_empty.any() else words
        parts[2:] += is_empty.cumsum().repeat(2)[:-1]
        # With no main words, its asides are the sentence.
        parts[1::2] = np.where(parts[1::2] == parts[:-1:2], parts[2::2], parts[1::2])
        self.parts, self._listed = parts, parts.tolist()

    def __getitem__(self, position: int) -> Sentence:
        start, middle, end = self._listed[2 * position : 2 * position + 3]
        return Sentence(self._texts[position], self.words[start:end], middle - start)

    def count(self, position: int) -> int:
        return int(self._listed[2 * position + 2] - self._listed[2 * position])


class Side:
    """Some of them, laid out for matching."""

    def __init__(self, sentences: Sentences, chosen: Sequence[int]) -> None:
        self._sentences, self._chosen, known = sentences, chosen, sentences.known
        self.bounds = [0, *accumulate(map(sentences.count, chosen))]
        found, *columns = np.empty((5, self.bounds[-1]), np.int64)
        self.tokens = loops.Tokens._make([*columns, np.empty(len(found), np.float32)])
        sizes, positions = np.full(len(chosen), _SPARE_LETTERS, np.float32), np.array(chosen, np.int64)
        distinct = loops.lay_out(sentences.words, sentences.parts, positions, known.facts, self.tokens, found, sizes)
        self.facts, self.letters, self.log_sizes = known.facts.take(found[:distinct]), known.letters, np.log(sizes)

    @classmethod
    def of(cls, texts: Sequence[str], vocabulary: Vocabulary, side: int) -> "Side":
        return cls(Sentences(texts, vocabulary, side), range(len(texts)))

    def __len__(self) -> int:
        return len(self._chosen)

    def __getitem__(self, position: int) -> Sentence:
        return self._sentences[self._chosen[position]]

    def types(self, position: int) -> Integers:
        return self.tokens.types[self.bounds[position] : self.bounds[position + 1]]

    def places_of(self, position: int, title: str) -> list[int]:
        """Of its words, if the sentence has them all."""
        if not title or title not in self[position].text:
            return []
        tokens = [self._sentences.known.tokens[n] for n in self[position].words.tolist()]
        wanted = words(unhyphenated(title))
        return list(map(tokens.index, wanted)) if set(tokens).issuperset(wanted) else []

    def covered(self, best: Floats, apart: bool) -> Floats:
        """Of each sentence, by each of the other side. The subject of a page is in many, and so weighs little."""
        matched, whole = np.zeros((2, len(self), best.shape[1]), np.float32)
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

    def __init__(self, dialect: Sequence[str] | Side, standard: Sequence[str] | Side, vocabulary: Vocabulary) -> None:
        known, translations = vocabulary.types
        own = dialect if isinstance(dialect, Side) else Side.of(dialect, vocabulary, 0)
        other = standard if isinstance(standard, Side) else Side.of(standard, vocabulary, 1)
        self.sides = own, other
        self._credits = np.zeros((len(other.facts), len(own.facts) + -len(own.facts) % _AT_ONCE), np.float32)
        """By the standard's type and the dialect's."""
        places = np.zeros((len(known[0].alphabet), min(self._credits.shape[1], _LANES)), np.uint64)
        for by_sound in (False, True):
            loops.add_similarities(own.facts, own.letters, other.facts, other.letters, by_sound, places, self._credits)
        loops.turn_to_credits(own.facts, self._credits)
        loops.credit_translations(own.facts, other.facts, *translations, self._credits)

    def _weighed(self, dialect: int, standard: int) -> tuple[Floats, loops.Doubles]:
        own, other = self.sides
        rows, columns = own.types(dialect), other.types(standard)
        credits, costs = np.empty((len(rows), len(columns)), np.float32), np.empty((len(rows), len(columns)))
        loops.weigh_links(self._credits, own.facts, rows, other.facts, columns, credits, costs)
        return credits, costs

    def credits(self, dialect: int, standard: int) -> Floats:
        """Between the words of two sentences."""
        return self._weighed(dialect, standard)[0]

    def linked(self, dialect: int, standard: int, titles: tuple[str, str] = ("", "")) -> Linked:
        """The `titles` of linked pages translate each other, however unlike they are."""
        credits, costs = self._weighed(dialect, standard)
        own = self.sides[0].places_of(dialect, titles[0])
        named = list(zip(own, self.sides[1].places_of(standard, titles[1]) if own else (), strict=False))
        for place in named:
            credits[place], costs[place] = 1, costs.min() - _TITLE_GAIN
        links = linear_sum_assignment(costs)
        return Linked(self.sides[0][dialect], self.sides[1][standard], links, credits[links], bool(named))

    def _best(self, displaced: float) -> list[Floats]:
        own, other = self.sides
        best = [np.zeros((len(a.tokens.types), len(b)), np.float32) for a, b in ((own, other), (other, own))]
        loops.note_best(self._credits, len(own.facts), own.tokens, other.tokens, np.float32(displaced), *best)
        return best

    def found(self, displaced: float = _DISPLACED) -> tuple[Found, Found]:
        """For the dialect's words and for the standard's."""
        own, other = (
            Found(best, side.facts["chance"][side.tokens.types, None], np.array(side.bounds[:-1]))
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
