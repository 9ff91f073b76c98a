"""The frame of a stub sentence, so that a thousand copies of it count as one witness."""

import re
from functools import lru_cache

from dialex.text.normal import digest, nfc
from dialex.text.tokens import words

_UNITS = re.compile(r"\d[\d.,'’]*|[^\W\d_]+")


@lru_cache(maxsize=16)
def _names_in(titles: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for title in titles for word in words(nfc(title).replace("-", " ")) if not word.islower())


def pattern(dialect: str, standard: str, *titles: str) -> str:
    """A hash of the dialect sentence with its names and numbers masked.

    A name is a word of a page title, or a capitalised word that stands unchanged in the standard sentence.
    """
    names = {word for word in _UNITS.findall(nfc(standard)) if word[0].isupper()}
    names |= _names_in(titles)
    frame = [""]
    for unit in _UNITS.findall(nfc(dialect)):
        masked = "_" if unit[0].isdigit() or unit in names else unit.lower()
        if masked != "_" or frame[-1] != "_":
            frame.append(masked)
    return digest("f", *frame)
