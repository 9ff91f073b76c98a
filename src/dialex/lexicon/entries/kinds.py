"""What sets an entry's two words apart: the word, its sound, or only its spelling or form."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache

from dialex.lexicon.entries.twins import COGNATE_FROM, Kinship
from dialex.lexicon.entries.usage import Usage
from dialex.text.languages import Language
from dialex.text.normal import fold, lower, remembered
from dialex.text.similarity import undoubled

_REGULAR = 1.0  # Nats that a change costs if the dialect nearly always makes it.
_NO_SOUND = re.compile("[-‐‑' \u200c\u200d\u0300\u0301\u0302]")  # With the accents that mark stress.
_LONG_WORD = 10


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


def of_name(kinship: Kinship, dialect: str, standard: str) -> Kinship:
    """No dictionary has a name's forms, so an ending of the standard makes one, unless the dialect always drops it.

    A last `s` is the genitive in too many languages to be taken for that.
    """
    lead = _REGULAR if standard.rstrip("'") == dialect + "s" else kinship.has_ending * (kinship.cost - _REGULAR)
    return kinship._replace(other_form=max(kinship.other_form, lead))


def is_one_off(dialect: str, usage: Usage) -> bool:
    """A long word that is met once, with no other of its stem, is mostly one that the standard could coin too."""
    return len(dialect) >= _LONG_WORD and not usage.second_witness and not usage.related_witnesses


def kind_of(kinship: Kinship, is_name: bool, is_respelt: bool, is_coined: bool = False) -> str:
    is_form = kinship.is_other_form or kinship.differs_by_affix or kinship.leans_to_other_form
    if is_form and not is_respelt and (is_name or not kinship.is_overused):
        return "form"
    if is_name or is_respelt:
        return "name" if is_name else "spelling"
    if kinship.likeness >= COGNATE_FROM and not kinship.is_other_word:
        return "sound"
    return "paraphrase" if kinship.is_other_word or is_coined else "word"
