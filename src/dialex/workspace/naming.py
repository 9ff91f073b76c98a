"""What a new input is called, and whether it is a new version of a source that the workspace has."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from dialex.errors import InputError
from dialex.formats.tables.in_memory import lasting_name
from dialex.text.normal import clean, digest, nfc, one_line
from dialex.workspace.manifest import ROWS_OF_KIND, Source, folder_for, version_of

_LONGEST_NAME = 100
# Two surveys may share most sentences, but two sets of pages hardly their titles.
_BY_FILE_NAME = (*ROWS_OF_KIND, "texts")


class Credit(NamedTuple):
    """The flags of the same names. None keeps what an earlier version had."""

    name: str | None = None
    licence: str | None = None
    citation: str | None = None


class Input(NamedTuple):
    kind: str
    name: str
    """Unless the user gives one."""
    inputs: list[dict[str, Any]]
    path: Path | None
    continues: Callable[[Source], bool]
    """Whether the input has most of that source's text."""
    tokenised: bool = False


def checked_name(name: str) -> str:
    if not 0 < len(name := clean(name)) <= _LONGEST_NAME:
        raise InputError(f"A source's name needs 1 to {_LONGEST_NAME} characters.")
    return name


def named(name: str, sources: Iterable[Source]) -> Source | None:
    return next((source for source in sources if source["name"].casefold() == nfc(name).casefold()), None)


def has_most_of(new: set[Any], old: set[Any]) -> bool:
    return 2 * len(old & new) > len(old)


def content(source: Source) -> object:
    """The same for the same input, whatever its files are called. A big dump is known by its dated name."""
    files = [known.get("sha256") or {**known, "encoding": None} for known in source["inputs"]]
    return source["kind"], files, source["mined"]["settings"].get("limit") if "mined" in source else None


def _earlier(given: Input, place: str, sources: Sequence[Source]) -> Source | None:
    """`zh/pairs.tsv` is no new version of `be/pairs.tsv`, but next month's pages are one of this month's."""
    file = given.inputs[0]["file"]
    alike = [source for source in sources if source["kind"] == given.kind]
    if at_same_place := [source for source in alike if source["place"] == place]:
        return at_same_place[0]
    if given.kind in _BY_FILE_NAME:
        alike = [source for source in alike if source["inputs"] and source["inputs"][0]["file"] == file]
    return next(filter(given.continues, alike), None)


def source_for(
    given: Input, credit: Credit, workspace: Path, versions: Sequence[Source], staying: Sequence[Source]
) -> tuple[Source, Source | None]:
    """The input as a source, and its earlier version among `versions`. Else it gets a name that none `staying` has."""
    place = given.kind
    if path := given.path and lasting_name(given.path):
        place = digest("", path.resolve().as_posix() if path.is_absolute() else relative_way(path, workspace))
    if credit.name is not None:
        earlier = named(name := checked_name(credit.name), versions)
        if not earlier and named(name, staying):
            raise InputError(f"There is a source {name} already. Give another --name, or --add to update it.")
    else:
        earlier = _earlier(given, place, versions)
        stem = checked_name(given.name[: _LONGEST_NAME - 5].strip() or "pairs")
        free = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = earlier["name"] if earlier else next(name for name in free if not named(name, staying))
    kept = (earlier["licence"], earlier["citation"]) if earlier else ("", "")
    licence, citation = (old if new is None else one_line(new) for old, new in zip(kept, credit[1:], strict=True))
    source = Source(
        name=name,
        kind=given.kind,
        licence=licence,
        citation=citation,
        folder=(folder := folder_for(name, given.kind, given.inputs)),
        key=earlier["key"] if earlier else version_of(folder),
        place=place,
        inputs=given.inputs,
        tokenised=given.tokenised,
        in_bitext=True,
    )
    return source, earlier


def relative_way(path: Path, workspace: Path) -> str:
    """From the workspace, so that the current folder plays no part. Windows has no way from one drive to another."""
    path, workspace = path.resolve(), workspace.resolve()
    return Path(os.path.relpath(path, workspace) if path.anchor == workspace.anchor else path).as_posix()


def places_of(path: Path, workspace: Path) -> set[str]:
    """Those that a source from this file may have."""
    return {digest("", way) for way in (path.resolve().as_posix(), relative_way(path, workspace))}
