"""One side's distinct tokens. Each has a number, and is spelt out once, into arrays that compiled loops can read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from dialex.mining.spelling.loops import END, SPACE
from dialex.mining.spelling.numbers import NUMBER, Number
from dialex.text.compiled import Floats, Integers, codes_of
from dialex.text.normal import fold, in_bulk, letter_script
from dialex.text.numbering import Numbering, written_at
from dialex.text.similarity import SoundClasses, undoubled
from dialex.text.tokens import words

STEM = 5
"""Letters. Translations are learnt between stems, so that the forms of a word share their evidence."""

CHANCE_BY_SIZE = (0.1, 0.1, 0.1, 0.04, 0.01, 0.005, 0.003)
"""That a sentence has a word, before any text is seen."""

_FACTS = np.dtype(
    [
        ("spelling", np.int32),  # Where its letters start. Those of its sound follow.
        ("sound", np.int32),
        ("end", np.int32),
        ("size", np.int32),
        ("stem", np.int32),  # Its number in the `Translations`, or -1.
        ("is_number", np.int32),
        ("is_capital", np.int32),
        ("chance", np.float32),  # That a sentence of this side has it.
    ]
)


def spellings_of(tokens: Sequence[str], transliterate: bool) -> list[str]:
    outlines = in_bulk(lambda text: undoubled(fold(anyascii(text) if transliterate else text)), tokens)
    return [spelling or token for spelling, token in zip(outlines, tokens, strict=True)]


def size_of(spelling: str) -> int:
    """In letters, with three for a Han sign."""
    return len(spelling) * (3 if letter_script(spelling[0]) == "CJK" else 1)


@cache
def _syllable(sign: str) -> str:
    """One sign for all that are read alike."""
    return chr(0xF0000 + int.from_bytes(anyascii(sign).encode(), "big") % 65_521)


def _tokens(chunk: str) -> list[str]:
    """Its words, and the whole parts of its numbers."""
    if chunk.isalpha():
        return words(chunk)
    parts = NUMBER.split(chunk)
    tokens = words(parts[0])
    for whole, decimals, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        tokens += [str(Number.of(whole, decimals).whole), *words(rest)]
    return tokens


class Translations(NamedTuple):
    """For each dialect stem, a run of standard stems with the credit that a match earns."""

    starts: Integers
    stems: Integers
    credits: Floats


class Types:
    """The columns are by a token's number. The first token stands in where a sentence has none."""

    def __init__(
        self,
        transliterate: bool,
        classes: SoundClasses,
        chances: Mapping[str, float],
        stems: Iterable[str],
        alphabet: dict[int, int],
    ) -> None:
        """`alphabet` numbers the code points of both sides."""
        self._transliterate, self._classes, self._chances, self.alphabet = transliterate, classes, chances, alphabet
        self.numbering, self.stems, self._end = Numbering(_tokens, ["?"]), dict(zip(stems, count())), 0
        self.tokens, self.spellings = self.numbering.tokens, list[str]()
        self.facts, self.letters = np.zeros(0, _FACTS), np.zeros(0, np.int32)

    def numbered(self, texts: Sequence[str]) -> tuple[Integers, Integers]:
        """As `Numbering` gives them."""
        found = self.numbering(texts)
        if new := self.tokens[len(self.spellings) :]:
            self._spell(new)
        return found

    def _spell(self, tokens: list[str]) -> None:
        spellings = spellings_of(tokens, self._transliterate)
        sounds, sizes = in_bulk(self._classes, spellings), list(map(size_of, spellings))
        chances = list(map(self._chances.get, spellings))
        for n, (token, spelling) in enumerate(zip(tokens, spellings, strict=True)):
            if token[0].isdigit():
                spellings[n], sounds[n], sizes[n] = token, token, len(token)
                chances[n] = CHANCE_BY_SIZE[min(len(token) + 2, 6)]
            else:
                sounds[n] = "".join(map(_syllable, spelling)) if sizes[n] > len(spelling) else sounds[n] or spelling
                chances[n] = chances[n] or CHANCE_BY_SIZE[-1 if self._chances else min(sizes[n], 6)]
        forms, facts = [*chain.from_iterable(zip(spellings, sounds, strict=True))], np.zeros(len(tokens), _FACTS)
        bounds = np.cumsum([self._end, *map(len, forms)])
        facts["spelling"], facts["sound"], facts["end"] = bounds[:-1:2], bounds[1::2], bounds[2::2]
        facts["size"], facts["chance"] = sizes, chances
        facts["stem"] = list(map(self.stems.get, [spelling[:STEM] for spelling in spellings], repeat(-1)))
        facts["is_number"] = [spelling[0].isdigit() for spelling in spellings]
        facts["is_capital"] = [token[0].isupper() for token in tokens]
        self.facts = written_at(self.facts, len(self.spellings), facts)
        self.letters = written_at(self.letters, self._end, codes_of("".join(forms).translate(self.alphabet)))
        self._end = int(bounds[-1])
        self.spellings += spellings


class BothTypes(NamedTuple):
    sides: tuple[Types, Types]
    translations: Translations

    @classmethod
    def empty(
        cls,
        transliterate: bool,
        classes: SoundClasses,
        chances: Sequence[Mapping[str, float]],
        translations: Mapping[str, Mapping[str, float]],
    ) -> "BothTypes":
        alphabet = defaultdict[int, int](count(END + 1).__next__, {ord(" "): SPACE, ord("\n"): END})
        translated = [*chain.from_iterable(translations.values())]
        own = Types(transliterate, classes, chances[0], translations, alphabet)
        other = Types(transliterate, classes, chances[1], dict.fromkeys(translated), alphabet)
        arrays = Translations(
            np.cumsum([0, *map(len, translations.values())], dtype=np.int64),
            np.array([other.stems[stem] for stem in translated], np.int64),
            np.array([credit for others in translations.values() for credit in others.values()], np.float32),
        )
        return cls((own, other), arrays)
