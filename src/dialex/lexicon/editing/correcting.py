"""`correct`: take the edits of a sheet into `corrections.tsv`, and apply that with no new alignment."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dialex.errors import InputError, some, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_table, lasting_name
from dialex.lexicon.editing.corrections import (
    Correction,
    read_corrections,
    stage_corrections,
    stored_corrections,
)
from dialex.lexicon.editing.edited_sheets import edits
from dialex.lexicon.editing.examples import quotable
from dialex.lexicon.editing.holding import lexicon_without, with_held
from dialex.lexicon.editing.sheets import Sheet, SheetRow, named, read_sheet
from dialex.results import Result
from dialex.workspace.deriving.migration import lexicon_as_written
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import CORRECTIONS, LEXICON, SAME
from dialex.workspace.naming import relative_way
from dialex.workspace.outputs import edits_were_read
from dialex.workspace.records import DETAILS, Entry, Key, frame_of
from dialex.workspace.storing.tables import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Corrected(Result):
    workspace: Workspace
    edits: list[Correction]
    """The lines that the sheet, and edits in lexicon.tsv, add to corrections.tsv."""
    taken_back: list[Correction]
    """Those from an earlier reading of the sheet that it no longer has."""
    applied: dict[str, int]
    """The entries that all its lines bear on, by action."""
    entries: list[Entry]
    added: list[Entry]
    removed: list[Entry]
    changed: list[Entry]
    """Those with another kind or case than before, or whose article says something else of them."""
    passed_over: int = 0
    """The sheet's rows that have a dialect word, but no standard one and no score."""

    changes: dict[Key, list[str]] = field(default_factory=dict)
    """The columns that differ in each of `changed`."""

    @property
    def lexicon(self) -> "pd.DataFrame":
        return frame_of(self.entries, Entry._fields)


_TOLD = ("dialect", "standard", "kind", "lemma", *DETAILS, "example", "headword", "article", "hidden")


def _no_longer_made(
    path: Path, sheet: Sheet, own: Sequence[Correction], made: Sequence[Correction], is_whole: bool
) -> list[Correction]:
    """A plain table may have been filled anew, so there it takes a sign: the row is back as it was, or was mended."""
    held, now = {row.key for row in sheet.held or ()}, {line.content for line in made}
    new = [line.key for line in made if line.action == "add" and line.content not in {one.content for one in own}]
    words = {(side, key[side]) for key in new for side in (0, 1)} | {(0, row.key[0]) for row in sheet.unanswered}
    gone, unsure = [], []
    for line in (line for line in own if line.content not in now):
        if is_whole or (words & set(enumerate(line.key)) if line.action == "add" else line.key in held):
            gone.append(line)
        elif line.action == "add" and line.key not in {row.key for row in sheet.rows}:
            unsure.append(str(line))
    if unsure:
        warn(f"{path} no longer has these edits, which stay: {some(unsure)}. To undo one, see {CORRECTIONS}.")
    return gone


def _read_back(found: Workspace, path: Path, complete: bool) -> tuple[Sheet, list[Correction]]:
    """Stages the sheet's edits in place of those from its earlier readings. Gives the sheet, and the lines that go."""
    if not (sheet := read_sheet(path, found.standard)).rows and not sheet.unanswered:
        raise InputError(f"{path} has no entries. To reject all of them, write a correction with wildcards.")
    # Two people may edit copies of one export, so only the same file of the same export is the same sheet.
    place = lasting_name(path).as_posix() if lasting_name(path) != path else relative_way(path, found.path)
    name, recorded = f"{place} {sheet.edition}".strip(), stored_corrections(found)
    own, tells = [line for line in recorded if line.sheet == name], sheet.held is not None
    before = cache(lambda: lexicon_without(found, own))
    sheet = with_held(found, path, sheet, own, before, complete)
    if (made := edits(path, sheet.rows, sheet.held or [], before, cache(lambda: quotable(found)))).refused:
        warn(made.refusal(path))
    gone, known = _no_longer_made(path, sheet, own, made.corrections, tells), {line.content for line in own}
    new = [line._replace(sheet=name) for line in made.corrections if line.content not in known]
    # An export from before lines named their sheet may have been read then.
    nameless = {line.content: line for line in recorded if not line.sheet and sheet.held and not sheet.held[0].marks}
    adopted = {nameless[line.content].line: {"sheet": name} for line in new if tells and line.content in nameless}
    new = [line for line in new if not (tells and line.content in nameless)]
    # Where two sheets replace one entry, the later one's words stand alone.
    of_words = ("accept", "reject", "replace", "add")
    last = {line.key: line for line in recorded if line.action in of_words and line not in gone}
    rivals = (last[line.key] for line in new if line.key in last and line.action in of_words)
    wanted = {row.key for row in sheet.rows}
    stale = [
        Correction("reject", *r.words, sheet=name) for r in rivals if r.action == "replace" and r.result not in wanted
    ]
    if gone:
        warn(
            f"{path} takes back {len(gone):,} of its earlier edits: {some(list(map(str, gone)))}. "
            f"{CORRECTIONS} loses these lines. {found.store.set_aside(CORRECTIONS) if found.store.is_writer else ''}"
        )
    stage_corrections(found, [*stale, *new], adopted | dict.fromkeys(line.line for line in gone))
    found_anew = {line.result for line in made.corrections if line.action == "replace" and not line.new_kind}
    if any(line.action == "pos" for line in made.corrections):  # That tells which are names.
        found_anew |= {e.key for e in found.entries() if e.is_name} ^ {r.key for r in sheet.rows if r.kind == "name"}
    return sheet._replace(rows=[row._replace(kind="") if row.key in found_anew else row for row in sheet.rows]), gone


def _tell_what_differs(path: Path, rows: Sequence[SheetRow], lexicon: Sequence[Entry]) -> None:
    """A row that is as it was exported is no edit, so it undoes nothing that was done elsewhere."""
    kinds = {entry.key: entry.kind for entry in lexicon}
    rows = [row for row in rows if dict(row.cells).get("status", "").lower() != "rejected"]
    if absent := [row for row in rows if row.key not in kinds and row.key[0] != row.key[1]]:
        warn(
            f"{len(absent):,} rows of {path} are not in the lexicon ({named(absent)}): another sheet, a correction, a "
            f"verdict or a later `align` took them out. To have one back, accept or add it in {CORRECTIONS}."
        )
    if other := [row for row in rows if row.kind and kinds.get(row.key, row.kind) != row.kind]:
        warn(
            f"{len(other):,} rows of {path} have another kind in the lexicon ({named(other)}), from another sheet, a "
            f"correction or a later `align`. To set one, classify it in {CORRECTIONS}."
        )


def _changes(old: Entry, new: Entry) -> list[str]:
    """A lexicon of an earlier format has no articles to compare."""
    columns = () if old == new else _TOLD if old.article else _TOLD[:3]
    return [column for column in columns if getattr(old, column) != getattr(new, column)]


def _is_file(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


@public
def correct(
    sheet: File | None = None,
    workspace: Where = None,
    *,
    complete: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
) -> Corrected:
    """Write the lexicon with all corrections, after adding to them what was edited in `sheet` and in lexicon.tsv.

    `complete` vouches that a sheet which does not tell what it held had all present entries of its kinds and evidence.
    """
    if complete and sheet is None:
        raise InputError("--complete says what a sheet held. Name the sheet.")
    found, table = (
        Workspace.find(workspace),
        None if sheet is None else as_table(sheet, ("dialect", "standard", "kind")),
    )
    if table and _is_file(table, found.path / CORRECTIONS):
        raise InputError(f"{table} is no edited lexicon. To apply it, run `dialex correct` with no sheet.")
    table = None if table and _is_file(table, found.path / LEXICON) else table  # Every command takes its edits.
    with nullcontext() if dry_run else found.locked():
        recorded, written = read_corrections(found.store.file(CORRECTIONS)), lexicon_as_written(found.path)
        files = filter(Path.exists, (written, found.path / SAME))
        before = {e.key: e for file in files for e in Table(file).entries() if e.status != "rejected"}
        found.step("align")
        read, taken_back = _read_back(found, table, complete) if table else (Sheet([]), [])
        found.save()
        entries, lines, applied = found.entries(), stored_corrections(found), found.step("align")["corrections"]
        same = found.same_entries()
    if table:
        _tell_what_differs(table, read.rows, [*entries, *same])
    if table and not dry_run:
        edits_were_read(table)
    after, kept = {entry.key: entry for entry in (*entries, *same)}, len(recorded) - len(taken_back)
    # A same reading comes and goes with its standard word, which is no news.
    told = {line.key for line in (*lines, *taken_back)}
    came, went = (
        [e for key, e in one.items() if key not in other and (not e.is_same or e.status == "added" or key in told)]
        for one, other in ((after, before), (before, after))
    )
    changes = {key: columns for key in after if key in before and (columns := _changes(before[key], after[key]))}
    return Corrected(
        Workspace(found.path),
        lines[kept:],
        taken_back,
        applied,
        entries,
        came,
        went,
        [after[key] for key in changes],
        len(read.unanswered),
        changes,
    )
