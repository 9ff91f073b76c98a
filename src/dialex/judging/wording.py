"""The words on a sheet, and the ways in which they may come back. The facts are in annotation/."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from dialex.formats.tables.rows import header_name
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import word_form

LANGUAGES = ("en", "de")
LABEL_COLUMN = {"sentences": "meaning", "words": "translation"}
BOXES = {"sentences": ("grammar",), "words": ("part_of_speech", "partial")}


@cache
def _facts() -> dict[str, Any]:
    return tomllib.loads(files("dialex.annotation").joinpath("wording.toml").read_text("utf-8"))


def wording(language: str) -> dict[str, dict[str, str]]:
    return dict(_facts()[language])


def name_in(language: str, named: Language, side: str) -> str:
    if named.code == UNKNOWN:
        return wording(language)["columns"][side]
    return named.german_name if language == "de" else named.name


def guidelines(kind: str, language: str, dialect: Language, standard: Language) -> str:
    """In Markdown."""
    text = files("dialex.annotation").joinpath(f"{kind}.{language}.md").read_text("utf-8")
    return text.format(dialect=name_in(language, dialect, "dialect"), standard=name_in(language, standard, "standard"))


@cache
def _readings(section: str) -> dict[str, str]:
    shown = [(text, key) for language in LANGUAGES for key, text in _facts()[language].get(section, {}).items()]
    shown += [(text, key) for key, texts in _facts()["also"][section].items() for text in texts]
    return {header_name(text): key for text, key in shown}


def meaning_of(section: str, cell: str) -> str | None:
    """The key that a cell stands for among the `columns`, `labels`, `differences` or `boxes`. Never a guess."""
    return _readings(section).get(header_name(word_form(cell)))
