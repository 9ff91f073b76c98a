"""Sentences to tokens: SoMaJo for German varieties, a general rule for the rest."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import regex

from dialex.languages import Language
from dialex.text.normal import nfc, visible

# Scripts written without spaces get a token a character, which needs no dictionary.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\u200c\u200d]--[{_UNSPACED}]]"
_ALPHANUMERIC = rf"[{_LETTER}\p{{N}}]"
_WORD = rf"{_LETTER}{_ALPHANUMERIC}*(?:['’´`-]{_ALPHANUMERIC}+)*|[{_UNSPACED}]\p{{M}}*"
_WORDS = regex.compile(rf"(?V1)(?<!{_ALPHANUMERIC})(?:{_WORD})|[{_UNSPACED}]\p{{M}}*")
_TOKENS = regex.compile(rf"(?V1){_WORD}|\p{{N}}+(?:[.,:'’٫٬]\p{{N}}+)*(?:-?{_LETTER}+)*|\S")
_IS_WORD = regex.compile(r"['’]?\p{L}[\p{L}\p{M}\u200c\u200d]*(?:['’-]\p{L}[\p{L}\p{M}\u200c\u200d]*)*['’]?")
_APOSTROPHES = ("'", "’")


def words(text: str) -> list[str]:
    """The words of a text by the general rule, without numbers and punctuation. Quick enough for a whole wiki."""
    return list(chain.from_iterable(map(_words_of, text.split())))


@lru_cache(maxsize=1 << 16)
def _words_of(chunk: str) -> tuple[str, ...]:
    if (bare := chunk.strip(".,;:!?()")).isalpha() and max(bare) < "\u0250":  # Most are one word in Latin letters.
        return (bare,)
    return tuple(_WORDS.findall(visible(chunk)))


def plain_tokens(text: str) -> list[str]:
    """Words, numbers and punctuation by the general rule."""
    return _TOKENS.findall(nfc(visible(text)))


def is_word(token: str) -> bool:
    """False for numbers, punctuation, abbreviations with a stop, and mixtures such as `km²`."""
    return token.isalpha() or _IS_WORD.fullmatch(token) is not None


@cache
def _somajo(split_sentences: bool) -> Any:
    from somajo import SoMaJo

    return SoMaJo("de_CMC", split_sentences=split_sentences, character_offsets=split_sentences)


def tokenize(sentence: str, language: Language) -> list[str]:
    text = nfc(visible(sentence))
    if language.tokenizer == "somajo":
        tokens = [part for chunk in _somajo(False).tokenize_text([text]) for t in chunk for part in t.text.split()]
        tokens = _free_final_stop(tokens, language)
    else:
        tokens = _TOKENS.findall(text)
    return _join_elisions(tokens, text)


def _free_final_stop(tokens: list[str], language: Language) -> list[str]:
    """SoMaJo takes dialect words such as `do.` for German abbreviations, but this stop ends the sentence."""
    last = tokens[-1] if tokens else ""
    if last.endswith(".") and last[:-1].isalnum() and last[:-1].lower() not in language.abbreviations:
        return [*tokens[:-1], last[:-1], "."]
    return tokens


def _join_elisions(tokens: list[str], text: str) -> list[str]:
    """Give `Lieb'` and `'s` their apostrophe back, unless it opens or closes a quotation."""
    if not any(mark in tokens for mark in _APOSTROPHES):
        return tokens
    joined: list[str] = []
    position, quoting, prefix = 0, False, ""
    for token in tokens:
        start = max(text.find(token, position), position)
        position = start + len(token)
        if token not in _APOSTROPHES:
            quoting = quoting or token in ("‚", "‘")
            joined.append(prefix + token)
            prefix = ""
        elif text[start - 1 : start].isalpha() and not quoting and joined:
            joined[-1] += token
        elif regex.match(r"\p{Ll}{1,2}(?![\p{L}'’])", text, pos=position):
            prefix = token
        else:
            quoting = not quoting
            joined.append(token)
    return joined


def somajo_sentences(paragraph: str) -> Iterator[tuple[str, int]]:
    """SoMaJo's own sentences, each as written and with its number of tokens."""
    for tokens in _somajo(True).tokenize_text([paragraph]):
        if tokens:
            yield paragraph[tokens[0].character_offset[0] : tokens[-1].character_offset[1]], len(tokens)
