"""Facts about a language, read from `languages.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from dialex.errors import InputError

UNKNOWN = "und"
"""The code of a language that the user did not name."""

_WORD_LISTS = ("titles", "abbreviations", "openers")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    wiki: str
    """The code under which Wikimedia keeps the wiki."""
    tag: str
    host: str
    link_codes: frozenset[str]
    tokenizer: str
    ordinal_stop: bool | None
    elision: bool
    whole_words: frozenset[str]
    own_letters: str
    converter: bool
    same_letters: dict[str, str]
    sound_classes: dict[str, str]
    typed_as: dict[str, str]
    same_sounds: dict[str, str]
    silent_doubles: bool
    separators: str
    capital_nouns: bool
    articles: dict[str, str]
    dialect_articles: dict[str, str]
    noun_endings: tuple[str, ...]
    plural_vowels: dict[str, str]
    titles: frozenset[str]
    abbreviations: frozenset[str]
    openers: frozenset[str]
    back_matter: frozenset[str]

    @property
    def name(self) -> str:
        return str(_facts().get(self.code, {}).get("name") or self._unlisted_name("en"))

    @property
    def german_name(self) -> str:
        return str(_facts().get(self.code, {}).get("german_name") or self._unlisted_name("de"))

    def _unlisted_name(self, in_language: str) -> str:
        import langcodes

        is_named = self.code != UNKNOWN and "-" not in self.tag and langcodes.tag_is_valid(self.tag)
        listed = _facts().get(self.code, {}).get("name", self.code)
        return langcodes.Language.get(self.tag, normalize=False).language_name(in_language) if is_named else str(listed)

    @property
    def database(self) -> str:
        """The wiki's name in dump files."""
        return self.wiki.replace("-", "_") + "wiki"

    def __reduce__(self) -> tuple[Any, ...]:
        return language, (self.code,)  # One instance a code, in any process, so that caches can key on it.


@cache
def _facts() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("dialex.text").joinpath("languages.toml").read_text("utf-8"))


def code_named(name: str) -> str | None:
    """The wiki code for a code, tag or name such as `gsw` or `Bavarian`, if the language is listed."""
    wanted = name.strip().casefold()
    for code, entry in _facts().items():
        if "name" in entry and wanted in {
            code,
            entry["name"].casefold(),
            entry.get("german_name", code).casefold(),
            *entry.get("names", ()),
        }:
            return code
    return None


def is_standard_of(code: str, other: str) -> bool:
    return bool(_facts().get(other, {}).get("standard") == code)


@cache
def language(code: str) -> Language:
    """The language with this wiki code, or with a code that links use for it (`gsw` gives `als`)."""
    facts = _facts()
    wanted = code.strip().lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,12}(-[a-z0-9]{1,12}){0,3}", wanted):
        raise InputError(f"{code!r} is not a wiki code. Use the part before .wikipedia.org, such as bar, als or de.")
    if wanted not in facts:
        wanted = next((listed for listed, entry in facts.items() if wanted in entry.get("link_codes", ())), wanted)
    own = facts.get(wanted, {})
    lineage = [own]
    while "like" in lineage[0]:
        lineage.insert(0, facts[lineage[0]["like"]])
    lineage.insert(0, facts["general"])
    inherited = {key: value for entry in lineage for key, value in entry.items()}
    titles, abbreviations, openers = (
        frozenset(word for entry in lineage for word in entry.get(key, "").split()) for key in _WORD_LISTS
    )
    return Language(
        code=wanted,
        wiki=own.get("wiki", wanted),
        tag=own.get("tag", wanted),
        host=f"{own.get('host', own.get('wiki', wanted))}.wikipedia.org",
        link_codes=frozenset([wanted, own.get("wiki", wanted), *own.get("link_codes", ())]),
        tokenizer=inherited["tokenizer"],
        ordinal_stop=inherited.get("ordinal_stop"),
        elision=inherited["elision"],
        whole_words=frozenset(inherited.get("whole_words", "").split()),
        own_letters=inherited.get("own_letters", ""),
        converter=wanted in facts["general"]["converter"],
        same_letters=inherited.get("same_letters", {}),
        sound_classes={
            spelling: sound
            for sound, spellings in inherited.get("sound_classes", {}).items()
            for spelling in spellings.split()
        },
        typed_as=inherited.get("typed_as", {}),
        same_sounds=inherited.get("same_sounds", {}),
        silent_doubles=inherited.get("silent_doubles", False),
        separators=inherited["separators"],
        capital_nouns=inherited["capital_nouns"],
        articles=inherited.get("articles", {}),
        dialect_articles=inherited.get("dialect_articles", {}),
        noun_endings=tuple(inherited.get("noun_endings", "").split()),
        plural_vowels=inherited.get("plural_vowels", {}),
        titles=titles,
        # A function word is no abbreviation: Alemannic "no" (still) ends sentences.
        abbreviations=frozenset(word for word in abbreviations if len(word) == 1 or word not in openers),
        openers=openers,
        back_matter=frozenset(heading.casefold() for entry in lineage for heading in entry.get("back_matter", ())),
    )
