"""The words in a cell of a word list, apart from what is said of them."""

from collections.abc import Iterator, Sequence

import regex

from dialex.formats.word_lists.articles import after_nouns, before_nouns
from dialex.formats.word_lists.headwords import (
    BRACKETS,
    NUMBERS,
    Numbering,
    numbering_of,
    spellings_of,
    without_labels,
    without_number,
)
from dialex.text.languages import Language
from dialex.text.sentences import ends_sentence

_OUTSIDE_BRACKETS = f"(?:{BRACKETS.pattern})(*SKIP)(*FAIL)|"
_SEMICOLON = regex.compile(_OUTSIDE_BRACKETS + r"[;؛；]|\s/|/\s")
_COMMA = regex.compile(_OUTSIDE_BRACKETS + r"(?<!\d),|,(?!\d)|[،，、]")
_SLASH = regex.compile(_OUTSIDE_BRACKETS + r"(?<!\d)/")
_ENDING = regex.compile(r"[¨\"]?[-‐‑–~].+")
_LABEL = regex.compile(r"(?:[\p{L}\p{M}]+\. ?)+")
_SHORT_LABEL = regex.compile(r"(?:\p{L}{1,3}\. ?)+")
_STOPS = regex.compile(r"^[¿¡]+|(?<![\s\p{Sentence_Terminal}…])[\s\p{Sentence_Terminal}…]+$")


def _parts(text: str, mark: regex.Pattern[str]) -> list[str]:
    return [part for found in mark.split(text) if (part := found.strip())]


def _between_commas(text: str, is_meaning: bool) -> list[str]:
    """A saying has commas of its own, and so has a meaning that is more than single words."""
    lengths = [len((part if is_meaning else without_labels(part)[0]).split()) for part in _parts(text, _COMMA)] or [0]
    is_saying = max(lengths) > 2 and (min(lengths) > 1 or ends_sentence(text))
    return [text] if is_saying or (is_meaning and max(lengths) > 1) else _parts(text, _COMMA)


def _alternatives(cell: str, is_meaning: bool) -> Iterator[str]:
    for part in (part for group in _parts(cell, _SEMICOLON) for part in _between_commas(group, is_meaning)):
        # In a phrase, a slash parts only its neighbours.
        is_phrase = "/" not in part or " " in without_labels(part)[0].replace(" /", "/")
        yield from [part] if is_phrase else _parts(part, _SLASH)


def words_in(cell: str, is_meaning: bool = False) -> list[str]:
    """`Kiach, Kirch`, `a; b` and `a / b` are two each. A phrase is one, and a dash for "none" is none."""
    return [word for word in dict.fromkeys(_alternatives(cell, is_meaning)) if any(map(str.isalnum, word))]


def _labels(words: list[str], is_sentence: bool) -> list[str]:
    """Endings and abbreviations after a word. In a list of endings or of abbreviations, they are the words."""
    marks = _ENDING, _SHORT_LABEL if is_sentence else _LABEL
    return [word for word in words[1:] if any(mark.fullmatch(word) and not mark.fullmatch(words[0]) for mark in marks)]


def _without_stop(word: str, is_sentence: bool) -> str:
    """A text's words are matched without punctuation, but for the dot of an abbreviation."""
    last = word.split()[-1]
    is_abbreviated = _LABEL.fullmatch(last) and ("." in last[:-1] or (last == word and not is_sentence))
    return word if is_abbreviated else _STOPS.sub("", word)


def _headwords(cell: str, numbering: Numbering, is_meaning: bool = False) -> tuple[list[str], list[str]]:
    """The words, and the labels in brackets. In a meaning of several words, brackets are part of the wording."""
    words, labels = list[str](), list[str]()
    for printed in words_in(cell, is_meaning):
        word, own = without_labels(printed)
        word, own = (printed, []) if is_meaning and " " in word else (word, own)
        # In `Bua, Buam (Pl.)` the label speaks of one word, and not of the row.
        labels += [
            f"{label} {word}" if words and word and label.lower().rstrip(".") in NUMBERS else label for label in own
        ]
        words += spellings_of(without_number(word, numbering)) if word else []
    return list(dict.fromkeys(words)), labels


def words_of_cell(cell: str, numbering: Numbering) -> list[str]:
    """For a list in one language."""
    if cell.isalpha():
        return [cell]
    words = _headwords(cell, numbering)[0]
    labels = _labels(words, False)
    return [word for word in words if word not in labels]


def labelled_words(
    dialect: str, standard: str, language: Language | None, is_meaning: bool, numberings: Sequence[Numbering]
) -> tuple[list[list[str]], list[list[str]]]:
    """Each side's words, and each side's labels. `language` is the standard, whose cell may be a meaning."""
    is_sentence = ends_sentence(dialect) and ends_sentence(standard)
    found = _headwords(dialect, numberings[0]), _headwords(standard, numberings[1], is_meaning)
    sides, labels = [words for words, _ in found], [own for _, own in found]

    def take(asides: Sequence[list[str]]) -> None:
        for side, aside in enumerate(asides):
            sides[side], labels[side] = [word for word in sides[side] if word not in aside], labels[side] + aside

    take([_labels(words, is_sentence) for words in sides])
    if language:
        take(after_nouns(sides[0], sides[1], language))
    if language and not is_sentence:
        nouns, articles = before_nouns(sides[0], sides[1], language)
        sides, labels = list(nouns), [own + more for own, more in zip(labels, articles, strict=True)]
    return [list(dict.fromkeys(_without_stop(word, is_sentence) for word in words)) for words in sides], labels


def standard_words(dialect: str, standard: str, language: Language | None) -> list[str]:
    """For a row on its own."""
    numberings = numbering_of([dialect], [standard]), numbering_of([standard], [dialect])
    return labelled_words(dialect, standard, language, False, numberings)[0][1]
