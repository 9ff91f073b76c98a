"""Normal forms: one rule each for whitespace, identity and comparison."""

import hashlib
import unicodedata
from collections import Counter
from functools import lru_cache

import regex

# Invisible and meaningless in every script. The joiners U+200C and U+200D are not: Persian and Kurdish spell with them.
_INVISIBLE = regex.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x00-\x08\x0e-\x1b\x7f]")
_MARKS = regex.compile(r"[\p{Mn}\p{Cf}\u0640]")
_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_APOSTROPHES = regex.compile("[’‘ʼ´`]")
_NOT_IN_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text with each run of whitespace (U+00A0, CR, U+2028 and NUL too) as one space."""
    return " ".join(text.replace("\0", " ").split())


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def word_form(token: str) -> str:
    """A token as a lexicon spells it: composed, without invisible characters, with one kind of apostrophe."""
    return token if token.isascii() and token.isalnum() else _APOSTROPHES.sub("'", nfc(visible(token)))


@lru_cache(maxsize=1 << 17)
def word_key(token: str) -> str:
    """What makes two tokens the same word."""
    return word_form(token).lower()


def counts_by_key(counts: Counter[str]) -> Counter[str]:
    keyed: Counter[str] = Counter()
    for word, count in counts.items():
        keyed[word_key(word)] += count
    return keyed


def fold(word: str) -> str:
    """Lower case without accents or apostrophes, for comparing spellings."""
    if word.isascii():
        return word.lower().replace("'", "")
    return _MARKS.sub("", unicodedata.normalize("NFKD", word_form(word).casefold())).replace("'", "")


def sentence_key(sentence: str) -> str:
    """Equal for sentences that differ only in case, punctuation and spacing."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", sentence).casefold())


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
