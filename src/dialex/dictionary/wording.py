"""The words of the dictionary's own buttons and headings, and the names of its two languages."""

import tomllib
from collections.abc import Container
from functools import cache
from importlib.resources import files
from typing import Any

from dialex.errors import InputError
from dialex.lexicon.articles.grouping import By
from dialex.lexicon.articles.senses import OTHER
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import is_right_to_left
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry


@cache
def _wordings() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("dialex.dictionary").joinpath("wording.toml").read_text("utf-8"))


def wording(workspace: Workspace, code: str | None) -> dict[str, Any]:
    """By default in the standard language, which the dialect's speakers read, or else in English."""
    if code is None:
        code = workspace.standard.tag if workspace.standard.tag in _wordings() else "en"
    if code not in _wordings():
        raise InputError(f"The dictionary has no wording in {code!r}. --language takes {', '.join(_wordings())}.")
    return _wordings()[code] | {"code": code}


def method(words: dict[str, Any], evidence: Container[str]) -> str:
    """How entries of this evidence were made. With none, all are linked."""
    told = [text for name, text in words["methods"].items() if name in evidence] or [words["methods"]["only_linked"]]
    return " ".join([*told, words["ticks"]])


def _name(language: Language, words: dict[str, Any]) -> str:
    from babel import Locale

    own = {"en": language.name, "de": language.german_name}.get(words["code"])
    return str(
        own or words["names"].get(language.code) or Locale(words["code"]).languages.get(language.tag, language.name)
    )


def sides(workspace: Workspace, entries: list[Entry], words: dict[str, Any]) -> dict[By, dict[str, str]]:
    """Each side's name, tag and direction of writing, which its words tell."""
    is_known = workspace.dialect.code != UNKNOWN
    return {
        side: {
            "name": _name(getattr(workspace, side), words) if is_known else words[side],
            "tag": getattr(workspace, side).tag,
            "dir": "rtl" if is_right_to_left("".join(getattr(entry, side) for entry in entries)) else "ltr",
        }
        for side in OTHER
    }
