"""A person's word list: its rows, what they say of each pair, and the words in a cell."""

from collections.abc import Iterator
from pathlib import Path

import regex

from dialex.formats.pair_tables import MEANINGS, PairTable, read_pairs
from dialex.formats.tables import header_name
from dialex.text.sentences import ends_sentence

_HEADINGS = {
    "pos": ("pos", "part of speech", "part-of-speech", "word class", "upos", "wortart"),
    "gender": ("gender", "genus", "geschlecht"),
    "definition": MEANINGS,
    "note": ("note", "notes", "comment", "comments", "remark", "remarks", "anmerkung", "bemerkung", "kommentar"),
}
_DETAILS = {heading: detail for detail, headings in _HEADINGS.items() for heading in headings}
_OUTSIDE_BRACKETS = r"(?:\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})(*SKIP)(*FAIL)|"
_SEMICOLON = regex.compile(_OUTSIDE_BRACKETS + r"[;؛；]|\s/|/\s")
_COMMA = regex.compile(_OUTSIDE_BRACKETS + r"(?<!\d),|,(?!\d)|[،，、]")
_SLASH = regex.compile(_OUTSIDE_BRACKETS + r"(?<!\d)/")


def detail_named(heading: str) -> str | None:
    return _DETAILS.get(header_name(heading))


def read_word_list(path: Path, codes: tuple[str, str] | None) -> PairTable:
    return read_pairs(path, codes, frozenset(_DETAILS))


def _parts(text: str, mark: regex.Pattern[str]) -> list[str]:
    return [part for found in mark.split(text) if (part := found.strip())]


def _between_commas(text: str) -> list[str]:
    """A saying has commas of its own."""
    lengths = [len(part.split()) for part in _parts(text, _COMMA)]
    is_saying = lengths and max(lengths) > 2 and (min(lengths) > 1 or ends_sentence(text))
    return [text] if is_saying else _parts(text, _COMMA)


def _alternatives(cell: str) -> Iterator[str]:
    for part in (part for group in _parts(cell, _SEMICOLON) for part in _between_commas(group)):
        yield from [part] if " " in part else _parts(part, _SLASH)  # In a phrase, a slash parts only its neighbours.


def words_in(cell: str) -> list[str]:
    """`Kiach, Kirch`, `a; b` and `a / b` are two each. A phrase is one, and a dash for "none" is none."""
    return [word for word in dict.fromkeys(_alternatives(cell)) if any(map(str.isalnum, word))]
