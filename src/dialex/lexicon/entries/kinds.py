"""What sets an entry's two words apart: the word, its sound, or only its spelling or form."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache

from dialex.text.languages import Language
from dialex.text.normal import fold, lower, remembered
from dialex.text.similarity import undoubled
from dialex.workspace.records import Entry

COGNATE_FROM = -1.0
"""The log-ratio from which two words that mean the same are likelier one word than two."""

_NO_SOUND = re.compile("[-‐‑' \u200c\u200d\u0300\u0301\u0302]")  # With the accents that mark stress.


class Conventions:
    """Ways of writing that say nothing of a word's sound."""

    def __init__(self, standard: Language, respelt: Mapping[str, str] | None = None) -> None:
        """`respelt` has the standard's letters that the dialect always writes as another."""
        self._standard = standard
        self._letters = str.maketrans(dict(respelt or {}) | standard.same_letters)
        spellings = sorted(standard.same_sounds, key=lambda spelling: (-len(spelling), spelling))
        self._spellings = re.compile("|".join(map(re.escape, spellings)) or "(?!)")
        self._without = remembered(self._bare)

    def _bare(self, word: str) -> str:
        if word >= "\u2e80":
            return fold(word)  # Traditional and simplified characters.
        bare = _NO_SOUND.sub("", unicodedata.normalize("NFD", lower(word).casefold().translate(self._letters)))
        sounds = self._spellings.sub(
            lambda found: self._standard.same_sounds[found[0]], unicodedata.normalize("NFC", bare)
        )
        return undoubled(sounds) if self._standard.silent_doubles else sounds

    def explain(self, dialect: str, standard: str) -> bool:
        return self._without(dialect) == self._without(standard)


@cache
def conventions_of(standard: Language) -> Conventions:
    return Conventions(standard)


def kind_of(is_respelt: bool, is_name: bool, is_cognate: bool, is_form: bool = False, is_standard: bool = False) -> str:
    """`is_standard` is for a dialect word that the standard has too, or could coin, as another word."""
    if is_form and not is_respelt:
        return "form"
    if is_name or is_respelt:
        return "name" if is_name else "spelling"
    return "paraphrase" if is_standard else "sound" if is_cognate else "word"


def as_name_or_not(entry: Entry, is_name: bool, standard: Language) -> Entry:
    """With the kind that follows. An entry that is rather another form stays that."""
    kind = entry.kind
    if is_name != (kind == "name") and kind not in ("", "form"):
        kind = kind_of(conventions_of(standard).explain(*entry.key), is_name, entry.looks_alike)
    return entry._replace(is_name=is_name, kind=kind)
