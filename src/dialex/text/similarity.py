"""How alike two words are spelt, before and after the sound correspondences that a corpus shows."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from anyascii import anyascii
from rapidfuzz.distance import Levenshtein

from dialex.text.normal import fold, in_bulk, lower, nfc

LIKE_SOUNDS = ("aeiouy", "bp", "dt", "gkcqx", "fvw")
"""Vowels, and consonants that differ in little but voice, as the Latin script writes them."""

_BEFORE_ITSELF = re.compile(r"(.)(?=\1)")
_DIGRAPH_MARK = re.compile("(?<=s)ch|(?<=[a-z])h")
_STEM_LETTERS = 4
_REGULAR = 0.05  # The share of two letters' uses in which one stands for the other.


def undoubled(text: str) -> str:
    return _BEFORE_ITSELF.sub("", text)


@dataclass(frozen=True)
class SoundClasses:
    """Spellings that stand for one another, each with the sign of its class."""

    signs: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _spellings(self) -> re.Pattern[str]:
        return re.compile(f"({'|'.join(map(re.escape, sorted(self.signs, key=lambda s: (-len(s), s)))) or '(?!)'})")

    def __call__(self, folded: str) -> str:
        """The word's rough sound: a sign for each run of letters of one class."""
        parts = self._spellings.split(folded)
        parts[1::2] = map(self.signs.__getitem__, parts[1::2])
        return undoubled("".join(parts))

    def widened(self, word_pairs: Iterable[tuple[str, str]]) -> "SoundClasses":
        """With the letters put together that these folded words, which mean the same, often have for each other."""
        uses, swaps = Counter[str](), Counter[tuple[str, str]]()
        sounds = in_bulk(self, [word for pair in word_pairs for word in pair])
        for a, b in set(zip(sounds[::2], sounds[1::2], strict=True)):
            uses.update(a + b)
            for tag, a_start, a_end, b_start, b_end in Levenshtein.opcodes(a, b).as_list():
                if tag == "replace" and a_end - a_start <= 2:
                    swaps.update(
                        (min(pair), max(pair)) for pair in zip(a[a_start:a_end], b[b_start:b_end], strict=True)
                    )
        sign = {letter: letter for letter in uses}
        while swaps:
            share, a, b = max((2 * (n - 2) / math.sqrt(uses[a] * uses[b]), a, b) for (a, b), n in swaps.items())
            if share < _REGULAR:
                break
            # From here on the two count as one letter, so a third joins only if it stands for that often enough.
            sign = {letter: a if old == b else old for letter, old in sign.items()}
            uses[a] += uses.pop(b)
            earlier, swaps = swaps, Counter()
            for (first, second), count in earlier.items():
                if sign[first] != sign[second]:
                    swaps[min(sign[first], sign[second]), max(sign[first], sign[second])] += count
        merged = {letter: new for letter, new in sorted(sign.items()) if letter != new}
        return SoundClasses(merged | {old: new.translate(str.maketrans(merged)) for old, new in self.signs.items()})


@lru_cache(maxsize=1 << 17)
def outline(word: str) -> str:
    """The folded word with doubled letters single."""
    return undoubled(fold(word))


def stems(words: Collection[str]) -> list[str]:
    """Words whose outlines begin alike are taken for one family."""
    return [outlined[:_STEM_LETTERS] for outlined in in_bulk(outline.__wrapped__, words)]


@cache
def _like_sound(letter: str) -> str:
    latin = anyascii(letter)[:1].lower().replace("j", "i") if letter < "\u2e80" else ""
    return next((sounds[0] for sounds in LIKE_SOUNDS if latin and latin in sounds), letter)


@lru_cache(maxsize=1 << 17)
def skeleton(word: str) -> str:
    """The word's rough sound, in any script."""
    return undoubled("".join(map(_like_sound, _DIGRAPH_MARK.sub("", fold(word)))))


def is_vowel(letter: str) -> bool:
    return skeleton(letter) == "a"


def edit_distance(dialect: str, standard: str) -> float:
    """Levenshtein distance over the mean of the two lengths, ignoring case."""
    a, b = lower(nfc(dialect)), lower(nfc(standard))
    return 2 * Levenshtein.distance(a, b) / (len(a) + len(b)) if a or b else 0.0
