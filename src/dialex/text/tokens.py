"""Sentences to tokens: SoMaJo for German varieties, a general rule for the rest."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

import regex
from anyascii import anyascii

from dialex.text.german import german_tokens, somajo_tokens
from dialex.text.languages import Language
from dialex.text.letters import VOWELS, among_cyrillic
from dialex.text.normal import nfc, remembered, visible, word_key

_SCRIPTS = "Han Hiragana Katakana Thai Lao Khmer Myanmar Tai_Le New_Tai_Lue Tai_Tham Tai_Viet Ahom"
UNSPACED_SCRIPTS = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS.split())
"""Those written without spaces between words, for a character class that a browser reads too."""
_UNSPACED = rf"[[\p{{L}}\p{{M}}]&&[{UNSPACED_SCRIPTS}\p{{scx=Han}}\p{{scx=Katakana}}]--\p{{sc=Inherited}}--ʼ]"
# What Unicode's word rules count as letters includes the Hebrew geresh.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{WB=ALetter}}\u200c\u200d]--{_UNSPACED}--\p{{N}}--\p{{S}}]"
_ALPHANUMERIC = rf"[{_LETTER}\p{{N}}]"
# The marks that those rules allow inside a word, but for stops and colons, which people run words together with.
_JOINER = r"[\p{WB=MidLetter}'’‘´`\u2010\u2011\---[:︓﹕：]]|(?<=\p{Hebrew})\"(?=\p{Hebrew})"
LENGTH_MARK = rf"[:꞉](?:(?<=[{VOWELS}]\p{{M}}*.)(?=\p{{Ll}})|(?<=\p{{Lu}}[{VOWELS.upper()}].)(?=\p{{Lu}}++(?!\p{{L}})))"
"""A colon after a vowel, where the word goes on."""
_JOINER += f"|{LENGTH_MARK}"
_WORD = rf"{_LETTER}{_ALPHANUMERIC}*(?:(?:{_JOINER}){_ALPHANUMERIC}+)*"
# Arabizi writes the sounds that Latin letters lack with the digits from 2 to 9.
_DIGIT_LETTERS = r"(?:[2-9]['’]?)?(?:[A-Za-zéèàç][2-9]{0,2}+['’-]?(?:(?<=-)[2-9])?){2,40}+(?<![\d-]\d|-)"
_ARABIZI = regex.compile(rf"{_DIGIT_LETTERS}|(?:[2-9]?[A-Za-z]){{2,40}}([2-9])\1")
_UNITS = "[kcdm]m|[km]g|[mcdh]l|[kmgt]b|[kmg]?hz|kwh?|kmh|mph|ps|pm|min|se[ck]|std|px|pt"
_ORDINALS = "s?te[nrms]?|de|ern?|[eè]me|th|[drtmvn]o"
_NUMBER = regex.compile(rf"(?i)\d(?:{_UNITS}|{_ORDINALS})|2nd|3rd|(?:{_UNITS}|mp|co)\d")
_RUN = rf"{_UNSPACED}[{_UNSPACED}\p{{M}}]*"
_WORDS = regex.compile(rf"(?V1)(?<!{_ALPHANUMERIC}){_WORD}|{_RUN}")
_TOKENS = regex.compile(
    rf"(?V1){_WORD}|{_RUN}|[2-9]['’]?(?=\p{{Latin}}){_WORD}|\p{{N}}+(?:[.,:'’٫٬]\p{{N}}+)*(?:-?{_LETTER}+)*|\S"
)
_LETTERS = rf"[\p{{L}}--\u0640][{_LETTER}\p{{L}}\p{{M}}]*"
_IS_WORD = regex.compile(rf"(?V1)['’‘´`\u0640]*{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*['’‘´`]?")
# Between two vowels nothing is elided, and an apostrophe is a glottal stop.
_ELIDED = regex.compile(rf"(?i)(?<=^\p{{L}}{{1,7}}['’])(?<!(?<!q)[{VOWELS}].)(?=\p{{L}})")
_MAY_BE_UNSPACED = re.compile("[^\\0-\u0dff\u2000-\u206f]")
AROUND_WORDS = '.,;:!?()"«»„“”،؛؟'
_APOSTROPHES = frozenset("'’‘´`")
_CLITIC = regex.compile(r"\p{Ll}{1,2}(?![\p{L}'’])")
_UP_TO_NEXT_QUOTE = regex.compile(
    rf"(?:[^'’‘´`]|(?<=\p{{L}}).(?=\p{{L}})|.{_CLITIC.pattern}){{0,2000}}+(?P<closes>(?<=\S)['’‘´`](?!\p{{L}}))?"
)
# SoMaJo would cut at these, or find an emoticon. For it they are a letter that no German variety has.
_UNKNOWN_TO_SOMAJO, _STAND_IN = regex.compile(rf"{LENGTH_MARK}(?<!(?:@|://|mailto)\S{{0,200}})"), "ƍ"
_AT_A_COLON = regex.compile(r"(?<![^\s\p{P}]|[/@.:])(\p{L}{1,40}+):(?=(\p{Ll}{1,40}+)(?![\w@:]|[./]\w))")
_SHORTEST_BEFORE_COLON = 4
_is_unspaced = regex.compile(rf"(?V1){_UNSPACED}").match


def _cut_into_words(tokens: Iterable[str]) -> Iterator[str]:
    """Runs of Chinese, Japanese, Thai, Lao, Khmer or Burmese are cut by ICU's dictionaries."""
    for token in tokens:
        if token > "\u0e00" and _is_unspaced(token):
            import icu

            breaker = icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
            breaker.setText(text := icu.UnicodeString(token))
            yield from (str(text[start:end]) for start, end in pairwise([0, *breaker]))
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
        elif (bare := chunk.strip(AROUND_WORDS)).isalpha():
            found.append(bare)
        else:
            found += _words_of(chunk)
    return found


@remembered
def _words_of(chunk: str) -> tuple[str, ...]:
    if (bare := chunk.strip(AROUND_WORDS)).isalpha() and max(bare) < "\u0e00":
        return (bare,)
    return tuple(_cut_into_words(_WORDS.findall(visible(chunk))))


def plain_tokens(text: str) -> list[str]:
    """Words, numbers and punctuation by the general rule."""
    return list(_cut_into_words(_TOKENS.findall(nfc(visible(text)))))


def is_word(token: str) -> bool:
    """False for numbers, punctuation, abbreviations with a stop, and mixtures such as `km²`."""
    if token.isalpha() or _IS_WORD.fullmatch(token):
        return True
    return _ARABIZI.fullmatch(token) is not None and not _NUMBER.fullmatch(token)


def is_run_together(first: str, second: str, standard: Language) -> bool:
    """Whether a colon between them parts two words, as in `sagte:das`, and marks no long vowel, as in `Ba:m`."""
    if len(first) < _SHORTEST_BEFORE_COLON or len(second) < 2:
        return False
    from dialex.text.standard import standard_of

    known, keys = standard_of(standard), (word_key(first), word_key(second))
    are_common = keys[0] in known.common and keys[1] in (known.common if len(second) > 3 else known.function_words)
    return are_common and all(map(known.standing, keys)) and not known.lemma_keys("".join(keys))


def _spaced_colons(text: str, standard: Language) -> str:
    return _AT_A_COLON.sub(lambda found: found[0] + " " * is_run_together(found[1], found[2], standard), text)


def _german_tokens(text: str) -> list[str]:
    if (":" not in text and "꞉" not in text) or _STAND_IN in text or not (marks := _UNKNOWN_TO_SOMAJO.findall(text)):
        return german_tokens(text)
    tokens, left = german_tokens(_UNKNOWN_TO_SOMAJO.sub(_STAND_IN, text)), iter(marks)
    return [re.sub(_STAND_IN, lambda _: next(left), token) for token in tokens]


def tokenize(sentence: str, language: Language, standard: Language | None = None, paper: bool = False) -> list[str]:
    """A dialect elides as its `standard` does. Under `paper`, SoMaJo itself reads every German sentence."""
    text = among_cyrillic(nfc(visible(sentence)))
    text = _spaced_colons(text, standard or language) if ":" in text and not paper else text
    if language.tokenizer == "somajo":
        tokens = _free_final_stop(list(somajo_tokens(text)) if paper else _german_tokens(text), language)
    else:
        tokens = plain_tokens(text)
    tokens = _with_apostrophes(tokens, text, language)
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


@cache
def _may_have_glottal_stop(language: Language) -> bool:
    """Unless ICU knows its alphabet, and that has none."""
    import icu

    if (code := language.tag.partition("-")[0]) not in icu.Locale.getAvailableLocales():
        return True
    return any(sign in letter for letter in icu.LocaleData(code).getExemplarSet() for sign in "ʻʼ")


def opens_a_word(text: str, start: int, language: Language) -> bool:
    """For an apostrophe. It may rather open a quotation, which this sentence closes or a later one."""
    following, is_clitic = text[start + 1 : start + 2], bool(_CLITIC.match(text, pos=start + 1))
    if not following.isalpha() or (is_clitic and text[start] in "'’"):
        return is_clitic
    if (found := _UP_TO_NEXT_QUOTE.match(text, pos=start + 1)) and found["closes"]:
        return False
    signs = following.lower() in VOWELS, following.islower(), _may_have_glottal_stop(language)
    return is_clitic or sum(signs) > 1


def _with_apostrophes(tokens: list[str], text: str, language: Language) -> list[str]:
    """Give `Lieb'`, `'s` and `'ite` their apostrophe or glottal stop back, unless it opens or closes a quotation."""
    if _APOSTROPHES.isdisjoint(tokens):
        return tokens
    joined: list[str] = []
    position, quoting, prefix = 0, False, ""
    for token in tokens:
        start = max(text.find(token, position), position)
        position = start + len(token)
        if token not in _APOSTROPHES:
            quoting = quoting or token == "‚"
            joined.append(prefix + token)
            prefix = ""
        elif text[start - 1 : start].isalpha() and not quoting and joined:
            joined[-1] += token
        elif opens_a_word(text, start, language):
            prefix = token
        else:
            quoting = not quoting or (text[start - 1 : start].isspace() and text[position : position + 1].isalpha())
            joined.append(token)
    return joined
