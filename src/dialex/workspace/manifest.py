"""`manifest.json`: what each step was given and what it found. docs/files.md explains the keys."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from dialex.errors import WorkspaceError
from dialex.text.languages import UNKNOWN
from dialex.text.normal import digest
from dialex.workspace.names import BITEXT, GIVEN, PAIRS, SOURCES, TEXT, UNPAIRED_FILES, WORD_LIST

FORMAT = 3
_EARLIER_KEYS = {2: ("sources", "replaced", "written")}

PAIRS_KIND, TEXT_KIND, LIST_KIND = "given", "text", "dictionary"
ROWS_OF_KIND = {PAIRS_KIND: PAIRS, TEXT_KIND: TEXT, LIST_KIND: WORD_LIST}
"""The kinds of source that need no mining, each with the file of its rows."""


class Settings(TypedDict):
    method: str
    paper: bool
    threshold: float
    threshold_from: NotRequired[str]


class MineSettings(Settings):
    limit: int | None
    joins: bool
    ordered: NotRequired[bool]
    int8: NotRequired[bool]
    precision: NotRequired[str | None]


class AlignSettings(Settings):
    keep_identical: bool
    quartile_by: str
    infer: NotRequired[bool]


class Record(TypedDict):
    models: dict[str, dict[str, Any]]
    inputs: list[dict[str, Any]]
    counts: dict[str, Any]
    dropped: dict[str, dict[str, int]]
    """By what was dropped, and by reason."""
    dialex: NotRequired[str]
    read: NotRequired[dict[str, str | None]]
    """The checksums of the workspace's files that the step read."""


class MineRecord(Record):
    settings: MineSettings
    source: str
    calibrated: bool
    estimated_precision: NotRequired[float | None]
    margin_odds: NotRequired[dict[str, float]]
    one_sided: NotRequired[list[float]]
    """In each tenth of the scores, the share of right pairs that have a clause on one side only."""
    word_lists: NotRequired[str]
    """A hash of the listed pairs that it was taught."""


class AlignRecord(Record):
    settings: AlignSettings
    bitext: str
    tokenised: bool
    corrections: dict[str, int]
    analysis: NotRequired[dict[str, Any]]
    sources: NotRequired[list[str]]
    """Their folders."""
    tagger: NotRequired[str | None]
    unpaired: NotRequired[str]
    """A hash of their text and word lists."""


class Source(TypedDict):
    name: str
    kind: str
    """One of `ROWS_OF_KIND`; else `dumps`, `sample`, `pages` or `texts`."""
    licence: str
    citation: str
    folder: str
    key: str
    """The same for all its versions and names. Edits of its rows are filed under it."""
    place: str
    """A hash of where the input lay."""
    inputs: list[dict[str, Any]]
    tokenised: bool
    in_bitext: bool
    """False for pairs that were aligned on their own, and stand in given.tsv."""
    mined: NotRequired[MineRecord]
    variety: NotRequired[str]
    """Of those rows of a text or a word list that named none."""
    dropped: NotRequired[dict[str, int]]
    """Rows of a text or a word list, by reason."""


def folder_for(name: str, kind: str, inputs: list[dict[str, Any]]) -> str:
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower())[:30].strip("-") or "source"
    return f"{SOURCES}/{plain}-{digest('', name, kind, json.dumps(inputs))[:6]}"


def version_of(folder: str) -> str:
    """Tells a replaced source from others of its name."""
    return folder.rpartition("/")[2]


def table_of(source: Source) -> str:
    return BITEXT if source["in_bitext"] else GIVEN


def has_pairs(source: Source) -> bool:
    return source["kind"] not in (TEXT_KIND, LIST_KIND)


def blank_manifest() -> dict[str, Any]:
    about = {"format": FORMAT, "dialect": UNKNOWN, "standard": UNKNOWN, "steps": {}, "settings": {}}
    return about | {"sources": [], "replaced": [], "left_out": {}, "derived": {}, "written": {}}


def scale_of(settings: Mapping[str, Any]) -> str:
    """What a step's scores are. A threshold means nothing on another scale."""
    is_margin = settings["method"] == "encoder" and not settings.get("ordered")
    return "--paper" if settings["paper"] else "--method encoder" if is_margin else "the default method"


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format"] > FORMAT
        needed = blank_manifest() if manifest["format"] == FORMAT else _EARLIER_KEYS.get(manifest["format"], ())
        if not {"dialect", "standard", "steps", *needed} <= manifest.keys():
            raise ValueError("keys are missing")
        for source in (source for key in {"sources", "replaced"}.intersection(needed) for source in manifest[key]):
            if not re.fullmatch(rf"{SOURCES}/[a-z0-9-]+", source["folder"]):  # Files there get deleted.
                raise ValueError(f"{source['folder']!r} is no folder under {SOURCES}/")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WorkspaceError(
            f"{path} is not a dialex manifest ({error}). Restore it, or use another folder."
        ) from error
    if newer:
        raise WorkspaceError(f"{path} has format {manifest['format']}, from a newer dialex. Upgrade dialex to open it.")
    return manifest


def unpaired_files(settings: Mapping[str, Any]) -> tuple[str, ...]:
    """Those of a source, beside its pairs, that `align` uses under these settings."""
    return () if settings.get("paper") else UNPAIRED_FILES if settings.get("infer", True) else (WORD_LIST,)
