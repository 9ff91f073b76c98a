"""Normal forms: one rule each for whitespace, identity and comparison."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import cache, lru_cache
from typing import Any

import regex

from dialex.text.letters import by_key_rules, in_one_script, without_glyphs

# Invisible and meaningless in every script. The joiners U+200C and U+200D are not: Persian and Kurdish spell with them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x00-\x08\x0e-\x1b\x7f]")
# Most words have only letters that need no normalising.
_is_plain = re.compile("[0-9A-Za-zÀ-ÖØ-öø-ıĴ-ľŁ-ž]+|[Ё-ЌЎ-яё-ќў-џ]+|[\u0621-\u063a\u0641-\u064a]+").fullmatch
_TATWEEL = "\u0640"  # It only stretches an Arabic word.
# Vowel points, which Arabic, Hebrew and Syriac writers put in or leave out at will.
_POINTS = regex.compile(r"(?V1)[\p{Mn}&&[\p{scx=Arabic}\p{scx=Hebrew}\p{scx=Syriac}]--[\u0300-\u036f\u0653-\u0655]]")
# Those, accents, hamza and nukta. The vowel signs of Indic scripts and Thai, and kana's voicing, are letters' equals.
_ACCENTS = regex.compile(
    r"(?V1)[\p{Mn}&&[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Cyrillic}\p{ccc=Nukta}]"
    r"--[\u3099\u309a]]|\p{Cf}"
)
_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_USUAL_MARKS = re.compile("[!-/:-@«»„“”’–،؛؟、。]")
_APOSTROPHES = re.compile("[’‘ʼ´`]")
_HAN, _may_have_han = regex.compile(r"\p{Han}"), re.compile("[^\\0-\u2e7f]").search
_NOT_IN_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

MOST_REMEMBERED = 1 << 18
remembered = lru_cache(MOST_REMEMBERED)
"""For a function of one word, which loops ask millions of times."""


def script_of(text: str) -> str:
    """The script of most of the letters, as Unicode's names begin: LATIN, ARABIC, CJK. Empty if there are none."""
    scripts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        scripts[letter_script(character)] += count
    del scripts[""]
    return min(scripts, key=lambda script: (-scripts[script], script), default="")


@cache
def letter_script(character: str) -> str:
    """Modifier letters and signs such as µ belong to none."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lt", "Lo") or character in "µªº":
        return ""
    return unicodedata.name(character, "").partition(" ")[0]


def is_right_to_left(text: str) -> bool:
    """By most of its letters."""
    directions: Counter[str] = Counter()
    for character, count in Counter(text).items():
        directions[unicodedata.bidirectional(character)] += count
    return directions["R"] + directions["AL"] > directions["L"]


def one_line(text: str) -> str:
    """The text with each run of whitespace (U+00A0, CR, U+2028 and NUL too) as one space."""
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.replace("\0", " ").split())


def visible(text: str) -> str:
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def clean(text: str) -> str:
    """The one form in which names are stored, and texts translated, cached and scored."""
    return nfc(one_line(text))


def plain_apostrophes(text: str) -> str:
    return _APOSTROPHES.sub("'", text)


def is_plain_word(text: str) -> bool:
    """One word that is its own `word_form`, and whose key is its `lower`. Most are."""
    return text.isalpha() and _is_plain(text) is not None


def word_form(token: str) -> str:
    """A token as a lexicon spells it: composed, of plain letters of one script, with one kind of apostrophe."""
    if _is_plain(token):
        return token
    return in_one_script(plain_apostrophes(nfc(without_glyphs(visible(token)).replace(_TATWEEL, ""))))


def lower(text: str) -> str:
    """Python would turn the Turkish İ into an i with a second dot."""
    return text.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 19)
def word_key(token: str) -> str:
    """What makes two tokens the same word."""
    return lower(token) if _is_plain(token) else by_key_rules(_POINTS.sub("", lower(word_form(token))))


def counts_by_key(counts: Counter[str]) -> Counter[str]:
    keyed: Counter[str] = Counter()
    for word, count in counts.items():
        keyed[word_key(word)] += count
    return keyed


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def _simplified(text: str) -> str:
    """Traditional Chinese characters are another way to write the simplified ones."""
    return str(_simplifier().convert(text)) if _may_have_han(text) and _HAN.search(text) else text


def fold(word: str) -> str:
    """Lower case without accents or apostrophes, for comparing spellings."""
    if word.isascii():
        return word.lower().replace("'", "")
    return without_accents(by_key_rules(word_form(word).casefold()))


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _simplified(text))).replace("'", "")


def sentence_key(sentence: str) -> str:
    """Equal for sentences that differ only in case, punctuation and spacing."""
    key = _USUAL_MARKS.sub("", unicodedata.normalize("NFKC", sentence).casefold().replace(" ", ""))
    return key if key.isalnum() else _NOT_ALPHANUMERIC.sub("", key)


def copy_key(sentence: str, same_letters: Mapping[str, str]) -> str:
    """Equal also where only vowel points, tatweel, or letters or Han signs that stand for one another differ."""
    key = _simplified(sentence_key(sentence))
    return with_usual_letters((key if key.isalnum() else _POINTS.sub("", key)).replace(_TATWEEL, ""), same_letters)


def with_usual_letters(text: str, same_letters: Mapping[str, str]) -> str:
    for letter, usual in same_letters.items():
        text = text.replace(letter, usual)
    return text


def in_bulk(change: Callable[[str], str], words: Collection[str]) -> list[str]:
    """`change` of each word, in one call. It must leave line breaks as they are, and not look past them."""
    return change("\n".join(words)).split("\n") if words else []


def place_key(name: str) -> str:
    """Equal for `Chies d'Alpago` and `chies_dalpago`, or `Zürich` and `Zurich`."""
    return sentence_key(fold(name))


def digest(prefix: str, *texts: str) -> str:
    """A short hash. The prefix, a letter, stops spreadsheets from reading it as a number."""
    return prefix + hashlib.sha256(nfc("\t".join(texts)).encode()).hexdigest()[:15]


def pair_id(dialect: str, standard: str) -> str:
    return digest("p", one_line(dialect), one_line(standard))


def xml_safe(text: str) -> str:
    """With U+FFFD for each character that XML, and so .xlsx, can't hold."""
    return _NOT_IN_XML.sub("\ufffd", text)
