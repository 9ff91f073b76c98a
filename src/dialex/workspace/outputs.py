"""The one writer of what commands put out. It replaces what dialex wrote and nobody changed, and loses nothing else."""

import os
import re
import sqlite3
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

from dialex.cache import cache_folder
from dialex.errors import DialexError, InputError, warn
from dialex.formats.writing.endings import TABLES, check_ending
from dialex.formats.writing.files import (
    Writer,
    check_writable,
    checksum,
    checksum_of,
    keep_copy,
    put,
    rendered,
    writing_to,
)
from dialex.formats.writing.spreadsheets import FORMULA_START, as_table
from dialex.workspace.folder import Where, is_workspace, workspaces_here
from dialex.workspace.manifest import read_manifest
from dialex.workspace.names import (
    IDS,
    LOGS,
    MADE_FILES,
    MANIFEST,
    NORMALIZERS,
    PUBLISHED_IDS,
    SET_ASIDE,
    SOURCES,
    STATE,
)
from dialex.workspace.naming import places_of
from dialex.workspace.storing.locks import LOCK

_OWN = {MANIFEST, LOCK, STATE, SOURCES, SET_ASIDE, NORMALIZERS, IDS, PUBLISHED_IDS, *LOGS, *MADE_FILES}
_OF_RUNS = re.compile(r"run-.*\.json|evaluation(-[a-z]+)?\.(json|tsv|tex|md)")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS written (checksum, place, PRIMARY KEY (checksum, place)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS places ON written (place);
"""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _ledger() -> Iterator[sqlite3.Connection]:
    """What dialex has written, and where. Without it no file is known, and each is copied before it is replaced."""
    try:
        database = sqlite3.connect(cache_folder() / "outputs.sqlite", timeout=30)
        database.executescript(_SCHEMA)
    except (sqlite3.Error, InputError):
        (database := sqlite3.connect(":memory:")).executescript(_SCHEMA)
    with closing(database):
        yield database


def _is_in(ledger: sqlite3.Connection, column: str, value: object) -> bool:
    with suppress(sqlite3.Error):
        return ledger.execute(f"SELECT 1 FROM written WHERE {column} = ?", [value]).fetchone() is not None
    return False


def _manifest_of(folder: Path) -> dict[str, Any]:
    with suppress(DialexError):
        return read_manifest(folder / MANIFEST)
    return {}


def _check_place(path: Path, inputs: Iterable[Path]) -> None:
    with writing_to(path):
        is_folder = path.is_dir()
    if is_folder:
        raise InputError(f"{path} is a folder. Give -o the name of a file to write.")
    for place in (_real(path.parent) / path.name, _real(path)):
        for folder in place.parents:
            first = place.relative_to(folder).parts[0].lower()
            is_own = first in _OWN or _OF_RUNS.fullmatch(first)
            if is_own and is_workspace(folder):
                raise InputError(f"{path} belongs to a workspace. Give -o another name.")
    if path.exists() and any(path.samefile(other) for other in inputs if other.exists()):
        raise InputError(f"{path} is this command's input. Give -o another name.")
    check_writable(path)


def _unknown(paths: Iterable[Path], workspace: Where, ours: Container[Path], may_refuse: bool) -> dict[Path, str]:
    """The files that may be someone's work, with their checksums. Those that surely are get refused."""
    present = {path: checksum(path) for path in paths if path not in ours and path.is_file() and path.stat().st_size}
    folders = [*workspaces_here(), *([] if workspace is None else [Path(workspace)])] if present else []
    sources = [(f, one) for f in folders for key in ("sources", "replaced") for one in _manifest_of(f).get(key, ())]
    for (path, content), (folder, source) in product(present.items(), sources if may_refuse else ()):
        if content in (file.get("sha256") for file in source["inputs"]) or source["place"] in places_of(path, folder):
            raise InputError(f"{path} is the input of the source {source['name']}. Give -o another name.")
    unknown = {}
    with _ledger() as ledger:
        for path, content in present.items():
            if not _is_in(ledger, "checksum", content):
                if may_refuse and _is_in(ledger, "place", os.fsencode(_real(path))):
                    raise InputError(
                        f"{path} was edited after dialex wrote it, so it stays as it is. Move or delete it, or give "
                        "-o another name."
                    )
                unknown[path] = content
    return unknown


def check_output(path: Path, inputs: Iterable[Path] = (), workspace: Where = None) -> None:
    """Raises now what writing would raise after the work."""
    _check_place(path, inputs)
    _unknown([path], workspace, (), True)


def write_outputs(
    files: Mapping[Path, Writer],
    inputs: Sequence[Path] = (),
    workspace: Where = None,
    *,
    beside: Path | None = None,
    ours: Container[Path] = (),
    is_named: bool = True,
) -> None:
    """All of them or none. Copies go next to `beside`, and `ours` need none.

    Unless the user chose the name, nothing is refused for its content: there would be no other name to give.
    """
    for path in files:
        _check_place(path, inputs)
    contents = {path: rendered(path, writer) for path, writer in files.items()}
    sums = {path: checksum_of(content) for path, content in contents.items()}
    for path, content in _unknown(files, workspace, ours, is_named).items():
        if content != sums[path]:
            copy = keep_copy(path, (beside or path).parent / SET_ASIDE)
            warn(f"{path} is replaced. It may hold someone's work, so it is kept as {copy}.")
    with _ledger() as ledger, suppress(sqlite3.Error), ledger:
        rows = ((content, os.fsencode(_real(path))) for path, content in sums.items())
        ledger.executemany("REPLACE INTO written VALUES (?, ?)", rows)
    put(contents)


def edits_were_read(path: Path) -> None:
    """So a new export may take the file's name, and need only keep a copy."""
    with _ledger() as ledger, suppress(sqlite3.Error), ledger:
        ledger.execute("DELETE FROM written WHERE place = ?", [os.fsencode(_real(path))])


def write_output(path: Path, writer: Writer, inputs: Sequence[Path] = (), workspace: Where = None) -> None:
    write_outputs({path: writer}, inputs, workspace)


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    inputs: Sequence[Path] = (),
    workspace: Where = None,
    live: re.Pattern[str] = FORMULA_START,
) -> None:
    check_ending(path, TABLES)
    write_output(path, as_table(path, header, rows, live), inputs, workspace)
