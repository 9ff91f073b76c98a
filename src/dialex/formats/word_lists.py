"""A person's word list: its rows, what they say of each pair, and the words in a cell."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from dialex.formats.pair_tables import MEANINGS, PairTable, read_pairs
from dialex.formats.tables import header_name
from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.sentences import ends_sentence
from dialex.text.standard import standard_of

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
_ENDING = regex.compile(r"[¨\"]?[-‐‑–~].+")
_LABEL = regex.compile(r"(?:[\p{L}\p{M}]+\. ?)+")
_SHORT_LABEL = regex.compile(r"(?:\p{L}{1,3}\. ?)+")
_ARTICLE = regex.compile(r"[\p{Ll}'’]{1,4}")
_STOPS = regex.compile(r"^[¿¡]+|(?<![\s\p{Sentence_Terminal}…])[\s\p{Sentence_Terminal}…]+$")


def detail_named(heading: str) -> str | None:
    return _DETAILS.get(header_name(heading))


def read_word_list(path: Path, codes: tuple[str, str] | None) -> PairTable:
    return read_pairs(path, codes, frozenset(_DETAILS))


def _parts(text: str, mark: regex.Pattern[str]) -> list[str]:
    return [part for found in mark.split(text) if (part := found.strip())]


def _between_commas(text: str, is_meaning: bool) -> list[str]:
    """A saying has commas of its own, and so has a meaning that is more than single words."""
    lengths = [len(part.split()) for part in _parts(text, _COMMA)] or [0]
    is_saying = max(lengths) > 2 and (min(lengths) > 1 or ends_sentence(text))
    return [text] if is_saying or (is_meaning and max(lengths) > 1) else _parts(text, _COMMA)


def _alternatives(cell: str, is_meaning: bool) -> Iterator[str]:
    for part in (part for group in _parts(cell, _SEMICOLON) for part in _between_commas(group, is_meaning)):
        yield from [part] if " " in part else _parts(part, _SLASH)  # In a phrase, a slash parts only its neighbours.


def words_in(cell: str, is_meaning: bool = False) -> list[str]:
    """`Kiach, Kirch`, `a; b` and `a / b` are two each. A phrase is one, and a dash for "none" is none."""
    return [word for word in dict.fromkeys(_alternatives(cell, is_meaning)) if any(map(str.isalnum, word))]


def _labels(words: list[str], is_sentence: bool) -> list[str]:
    """Endings and abbreviations after a word. In a list of endings or of abbreviations, they are the words."""
    marks = _ENDING, _SHORT_LABEL if is_sentence else _LABEL
    return [word for word in words[1:] if any(mark.fullmatch(word) and not mark.fullmatch(words[0]) for mark in marks)]


def _articles(dialect: list[str], standard: list[str], language: Language) -> tuple[list[str], list[str]]:
    """As in `Dog, da` and `Tag, der`. Only a noun's capital shows one that has no counterpart."""
    found: tuple[list[str], list[str]] = [], []
    for place, (noun, word) in enumerate(pairwise(standard), 1):
        if not _ARTICLE.fullmatch(word) or (language.capital_nouns and not noun[0].isupper()):
            continue
        if word in (function_words := standard_of(language).function_words) and word_key(noun) not in function_words:
            there = len(dialect) - 1 if place == len(standard) - 1 else place * (len(dialect) == len(standard))
            counterpart = [dialect[there]] if there > 0 and _ARTICLE.fullmatch(dialect[there]) else []
            found[0].extend(counterpart)
            found[1].extend([word] if counterpart or language.capital_nouns else [])
    return found


def _without_stop(word: str, is_sentence: bool) -> str:
    """A text's words are matched without punctuation, but for the dot of an abbreviation."""
    last = word.split()[-1]
    is_abbreviated = _LABEL.fullmatch(last) and ("." in last[:-1] or (last == word and not is_sentence))
    return word if is_abbreviated else _STOPS.sub("", word)


class RowWords(NamedTuple):
    dialect: list[str]
    standard: list[str]
    labels: list[str]
    """The endings, abbreviations and articles that stood after them."""


def words_of_row(dialect: str, standard: str, language: Language | None = None, is_meaning: bool = False) -> RowWords:
    """`language` is the standard. `is_meaning` says that its cell explains the word."""
    is_sentence, labels = ends_sentence(dialect) and ends_sentence(standard), list[str]()

    def without(sides: list[list[str]], asides: Sequence[list[str]]) -> list[list[str]]:
        labels.extend(word for aside in asides for word in aside)
        return [[word for word in words if word not in aside] for words, aside in zip(sides, asides, strict=True)]

    sides = [words_in(dialect), words_in(standard, is_meaning)]
    sides = without(sides, [_labels(words, is_sentence) for words in sides])
    sides = without(sides, _articles(sides[0], sides[1], language)) if language else sides
    first, second = (list(dict.fromkeys(_without_stop(word, is_sentence) for word in words)) for words in sides)
    return RowWords(first, second, list(dict.fromkeys(labels)))


def has_meanings(table: PairTable) -> bool:
    """Whether a column of meanings is taken for the standard side."""
    return header_name(table.header[table.columns[1]]) in MEANINGS
