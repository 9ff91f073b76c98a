"""SoMaJo's tokens, quickly. Most of a sentence is plain words and marks, so SoMaJo gets only the rest."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import regex

_LETTERS = r"[\p{Latin}&&\p{L}]+"
_CLOSERS = r"[)\"“”»«,!?%]"
_EMOTICON = regex.compile(r"[Xx]'?D|oO|emojiQ|8\)|(?i:\(inn?\))")  # And the gendered ending.
_RUN_TOGETHER = regex.compile(r'(?<=\p{Ll}{2}[,"])(?=\p{L}{2})')
_PLAIN = regex.compile(
    rf"(?V1)(?!.*(?:{_EMOTICON.pattern}))"
    r"(?P<before>[(\"„“»«]*)"
    rf"(?P<core>{_LETTERS}(?:['’]{_LETTERS}|(?:-{_LETTERS})*(?:-(?=,?$))?)"
    r"|[0-9]{1,3}\.(?![0-9.])|[12][0-9]{3}|[0-9]{1,9}(?:[.,][0-9]{1,9})?(?!\.)|[-–—%&](?!\.))"
    rf"(?P<after>{_CLOSERS}*(?:\.{_CLOSERS}*)?[:;]?)"
)
_MARKS = regex.compile(r"[!?]+|.")
_MAY_KEEP_ITS_STOP = regex.compile(r"(?i:str|\bps)$|\b(?:\p{L}|[MDCLXVI]+)$")
_PARTS = regex.compile(r"\b\p{L}")


@cache
def _listed(name: str) -> frozenset[str]:
    from somajo.utils import read_abbreviation_file

    return frozenset(read_abbreviation_file(f"{name}.txt", to_lower=True))


@cache
def _across_spaces() -> regex.Pattern[str]:
    """Where SoMaJo reads plain words together: `: (`, an ISBN, `Art 5`, `5 m.`, a spelt-out address."""
    units = "|".join(map(regex.escape, sorted(_listed("units"))))
    return regex.compile(rf"(?i)[:;] [()]|\d (?:[\dx ]|(?:{units})[-'’.])|\bart. ?\d|@|\[at|[^\S ]|  ")


@cache
def _somajo(split_sentences: bool) -> Any:
    from somajo import SoMaJo

    return SoMaJo("de_CMC", split_sentences=split_sentences, character_offsets=split_sentences)


@lru_cache(maxsize=1 << 12)
def somajo_tokens(text: str) -> tuple[str, ...]:
    return tuple(part for chunk in _somajo(False).tokenize_text([text]) for t in chunk for part in t.text.split())


def _may_be_abbreviation(word: str) -> bool:
    endings = [word[part.start() :].lower() + "." for part in _PARTS.finditer(word)]
    lists = _listed("abbreviations_de"), _listed("single_token_abbreviations_de")
    return bool(_MAY_KEEP_ITS_STOP.search(word)) or any(not listed.isdisjoint(endings) for listed in lists)


@lru_cache(maxsize=1 << 17)
def _plain(chunk: str) -> tuple[str, ...]:
    """The tokens of what stands between two spaces. Empty where it takes SoMaJo to tell."""
    if chunk.isascii() and chunk.isalpha():
        return (chunk,)
    if (parts := _RUN_TOGETHER.split(chunk))[1:] and not _EMOTICON.search(chunk) and all(map(_plain, parts)):
        return tuple(chain.from_iterable(map(_plain, parts)))
    if not (match := _PLAIN.fullmatch(chunk)) or (match["after"][:1] == "." and _may_be_abbreviation(match["core"])):
        return ()
    return (*match["before"], match["core"], *_MARKS.findall(match["after"]))


def german_tokens(text: str) -> list[str]:
    """The same as `somajo_tokens`."""
    if _across_spaces().search(text):
        return list(somajo_tokens(text))
    tokens = list(map(_plain, chunks := text.split(" ")))
    if not all(tokens):
        # With a neighbour on each side, since some rules look that far.
        stretch = slice(max(tokens.index(()) - 1, 0), len(tokens) - tokens[::-1].index(()) + 1)
        tokens[stretch] = [somajo_tokens(" ".join(chunks[stretch]))]
    return list(chain.from_iterable(tokens))


def somajo_sentences(paragraph: str) -> Iterator[tuple[str, int]]:
    """SoMaJo's own sentences, each as written and with its number of tokens."""
    for tokens in _somajo(True).tokenize_text([paragraph]):
        if tokens:
            yield paragraph[tokens[0].character_offset[0] : tokens[-1].character_offset[1]], len(tokens)
