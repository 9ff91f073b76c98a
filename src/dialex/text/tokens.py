"""Sentences to tokens: SoMaJo for German varieties, a general rule for the rest."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import regex
from anyascii import anyascii

from dialex.text.german import german_tokens, somajo_tokens
from dialex.text.languages import Language
from dialex.text.normal import nfc, remembered, visible, word_key

# Scripts written without spaces between words.
_UNSPACED = (
    r"[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}]--\p{sc=Inherited}--ʼ]"
)
# What Unicode's word rules count as letters includes the Hebrew geresh.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{WB=ALetter}}\u200c\u200d]--{_UNSPACED}--\p{{N}}--\p{{S}}]"
_ALPHANUMERIC = rf"[{_LETTER}\p{{N}}]"
# The marks that those rules allow inside a word, but for stops and colons, which people run words together with.
_JOINER = r"[\p{WB=MidLetter}'’‘´`\u2010\u2011\---[:︓﹕：]]|(?<=\p{Hebrew})\"(?=\p{Hebrew})"
_WORD = rf"{_LETTER}{_ALPHANUMERIC}*(?:(?:{_JOINER}){_ALPHANUMERIC}+)*"
_RUN = rf"{_UNSPACED}[{_UNSPACED}\p{{M}}]*"
_WORDS = regex.compile(rf"(?V1)(?<!{_ALPHANUMERIC}){_WORD}|{_RUN}")
_TOKENS = regex.compile(rf"(?V1){_WORD}|{_RUN}|\p{{N}}+(?:[.,:'’٫٬]\p{{N}}+)*(?:-?{_LETTER}+)*|\S")
_LETTERS = rf"[\p{{L}}--\u0640][{_LETTER}\p{{L}}\p{{M}}]*"
_IS_WORD = regex.compile(rf"(?V1)['’\u0640]*{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*['’]?")
_ELIDED = regex.compile(r"(?<=^\p{L}{1,7}['’])(?=\p{L})")
_MAY_BE_UNSPACED = re.compile("[^\\0-\u0dff\u2000-\u206f]")
_AROUND_WORDS = '.,;:!?()"«»„“”،؛؟'
_APOSTROPHES = ("'", "’")
_is_unspaced = regex.compile(rf"(?V1){_UNSPACED}").match


def _cut_into_words(tokens: Iterable[str]) -> Iterator[str]:
    """Runs of Chinese, Japanese, Thai, Lao, Khmer or Burmese are cut by ICU's dictionaries."""
    for token in tokens:
        if token > "\u0e00" and _is_unspaced(token):
            from icu4py.breakers import WordBreaker

            yield from WordBreaker(token, "root")
        else:
            yield token


def words(text: str) -> list[str]:
    """The words of a text by the general rule, without numbers and punctuation. Quick enough for a whole wiki."""
    if not text.isascii() and _MAY_BE_UNSPACED.search(text):
        return list(chain.from_iterable(map(_words_of, text.split())))
    found: list[str] = []
    for chunk in text.split():
        if chunk.isalpha():
            found.append(chunk)
        elif (bare := chunk.strip(_AROUND_WORDS)).isalpha():
            found.append(bare)
        else:
            found += _words_of(chunk)
    return found


@remembered
def _words_of(chunk: str) -> tuple[str, ...]:
    if (bare := chunk.strip(_AROUND_WORDS)).isalpha() and max(bare) < "\u0e00":
        return (bare,)
    return tuple(_cut_into_words(_WORDS.findall(visible(chunk))))


def plain_tokens(text: str) -> list[str]:
    """Words, numbers and punctuation by the general rule."""
    return list(_cut_into_words(_TOKENS.findall(nfc(visible(text)))))


def is_word(token: str) -> bool:
    """False for numbers, punctuation, abbreviations with a stop, and mixtures such as `km²`."""
    return token.isalpha() or _IS_WORD.fullmatch(token) is not None


def tokenize(sentence: str, language: Language, standard: Language | None = None, paper: bool = False) -> list[str]:
    """A dialect elides as its `standard` does. Under `paper`, SoMaJo itself reads every German sentence."""
    text = nfc(visible(sentence))
    if language.tokenizer == "somajo":
        tokens = _free_final_stop(list(somajo_tokens(text)) if paper else german_tokens(text), language)
    else:
        tokens = plain_tokens(text)
    tokens = _join_elisions(tokens, text)
    eliding = next((side for side in (language, standard) if side and side.elision), None)
    return [part for token in tokens for part in _without_article(token, eliding)] if eliding else tokens


def _without_article(token: str, language: Language) -> list[str]:
    """`dell'Italia` is two words, and `aujourd'hui` one. Elision happens before a vowel or a mute h."""
    parts = [token] if token.isalpha() else _ELIDED.split(token, 1)
    if (
        len(parts) == 1
        or not anyascii(parts[1][0]).lower().startswith(tuple("aeiouyh"))
        or word_key(token) in language.whole_words
    ):
        return [token]
    return [parts[0], *_without_article(parts[1], language)]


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
