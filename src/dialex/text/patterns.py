"""The frame of a stub sentence, so that a thousand copies of it count as one witness."""

import re

from dialex.text.normal import digest, nfc
from dialex.text.tokens import words

_UNITS = re.compile(r"\d[\d.,'’]*|[^\W\d_]+")


def pattern(dialect: str, standard: str, *titles: str) -> str:
    """A hash of the dialect sentence with its names and numbers masked.

    A name is a word of a page title, or a capitalised word that stands unchanged in the standard sentence.
    """
    names = {word for word in _UNITS.findall(nfc(standard)) if word[0].isupper()}
    names.update(word for title in titles for word in words(nfc(title).replace("-", " ")) if not word.islower())
    frame = [""]
    for unit in _UNITS.findall(nfc(dialect)):
        masked = "_" if unit[0].isdigit() or unit in names else unit.lower()
        if masked != "_" or frame[-1] != "_":
            frame.append(masked)
    return digest("f", *frame)
