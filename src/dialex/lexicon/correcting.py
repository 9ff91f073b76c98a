"""`correct`: take the edits of a sheet into `corrections.tsv`, and apply that with no new alignment."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.in_memory import File, as_table
from dialex.lexicon.casing import with_dotless_i
from dialex.lexicon.corrections import Correction, append_corrections, read_corrections
from dialex.lexicon.edited_sheets import SheetRow, edits, inferred, read_sheet, warn_of_absent
from dialex.lexicon.entries import Side, described
from dialex.lexicon.finishing import finished, keep_unedited_twin, stored_candidates, unedited_entries, unedited_twin
from dialex.lexicon.rows import Row
from dialex.lexicon.splits import stored_splits
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import AlignRecord
from dialex.workspace.names import CORRECTIONS, LEXICON, SOUNDS, UNEDITED
from dialex.workspace.records import Entry, frame_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Corrected:
    workspace: Workspace
    edits: list[Correction]
    """The lines that the sheet adds to corrections.tsv."""
    applied: dict[str, int]
    """The entries that all its lines bear on, by action."""
    entries: list[Entry]
    added: list[Entry]
    removed: list[Entry]
    changed: list[Entry]
    """Those with another kind or case than before."""

    @property
    def lexicon(self) -> "pd.DataFrame":
        return frame_of(self.entries, Entry._fields)


def _stored_sides(found: Workspace, table: str) -> tuple[Side, Side]:
    """As `align` had them."""
    rows = [Row(key, "", "", dialect, standard) for key, dialect, standard in found.token_rows()]
    repeats = Counter[str]()
    for pair in found.pairs(table):
        repeats[pair.id] += pair.repeats
    repeats -= Counter(row.id for row in rows)
    rows += [row for row in {row.id: row for row in rows}.values() for _ in range(repeats[row.id])]
    texts, splits = [(row.dialect, row.standard) for row in with_dotless_i(rows)], stored_splits(found)

    def side(n: int, name: str) -> Side:
        return Side.of(getattr(found, name), [splits[n].apart(text[n]) for text in texts], found.frequencies(name))

    return side(0, "dialect"), side(1, "standard")


def _describer(found: Workspace, table: str) -> Callable[[str, str], Entry]:
    """Reads the bitext only if a correction adds a pair."""
    learnt = cache(lambda: (_stored_sides(found, table), Sounds.from_json(found.read_json(SOUNDS))))
    return lambda dialect, standard: described(dialect, standard, *learnt())


def _compared(
    found: Workspace, path: Path, lexicon: Sequence[Entry], candidates: Sequence[Entry], complete: bool
) -> tuple[list[SheetRow], list[SheetRow]]:
    """The sheet's rows, and those that it had before it was edited."""
    rows, held = read_sheet(path)
    if (found.path / LEXICON).exists() and path.samefile(found.path / LEXICON):
        if not (found.path / UNEDITED).exists():
            raise InputError(
                f"There is no copy to compare {path} with. Run `dialex align`, and give its set-aside copy."
            )
        held = list(map(SheetRow.of, lexicon))
    elif held is None and (found.path / (twin := unedited_twin(found, path))).exists():
        held = list(map(SheetRow.of, found.entries(twin)))
    if held is None:
        rows, held = inferred(path, rows, lexicon, candidates, complete)
    elif held and {row.key for row in held}.isdisjoint(entry.key for entry in (*candidates, *lexicon)):
        raise InputError(f"{path} shares no entry with {found.path}. Name the workspace that it is from with -w.")
    return rows, held


def _unrecorded(made: Iterable[Correction], recorded: Sequence[Correction]) -> list[Correction]:
    """A sheet may be read again, with more edits. A row that was replaced twice keeps only its last words."""
    last = {(one.key, one.action == "classify"): one._replace(line=0) for one in recorded}
    new = []
    for edit in dict.fromkeys(made):
        if (earlier := last.get((edit.key, edit.action == "classify"))) != edit:
            if earlier and earlier.action == "replace":
                stale = Correction("reject", earlier.new_dialect or edit.dialect, earlier.replacement or edit.standard)
                new += [stale] * (stale.key != edit.key)
            new.append(edit)
    return sorted(new, key=lambda edit: edit.action != "reject")


@public
def correct(
    sheet: File | None = None,
    workspace: Where = None,
    *,
    complete: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
) -> Corrected:
    """Apply corrections.tsv to the stored entries, after adding to it what was edited in `sheet`.

    `complete` vouches that a sheet which does not tell what it held had all present entries of its kinds.
    """
    if complete and sheet is None:
        raise InputError("--complete says what a sheet held. Name the sheet.")
    found = Workspace.find(workspace)
    with nullcontext() if dry_run else found.locked():
        # `step` would warn that the corrections have changed, which is what this puts right.
        is_current = found.has("align") and set(found.changed_inputs("align")) <= {CORRECTIONS}
        record: AlignRecord = found.manifest["steps"]["align"] if is_current else found.step("align")
        path, candidates, lexicon = found.path / CORRECTIONS, stored_candidates(found), unedited_entries(found)
        recorded, new = read_corrections(path), []
        if sheet is not None:
            table = as_table(sheet, ("dialect", "standard", "kind"))
            if path.exists() and table.exists() and table.samefile(path):
                raise InputError(f"{table} is no edited lexicon. To apply it, run `dialex correct` with no sheet.")
            rows, held = _compared(found, table, lexicon, candidates, complete)
            new = _unrecorded(edits(table, rows, held), recorded)
        first = recorded[-1].line + 1 if recorded else 2
        new = [edit._replace(line=line) for line, edit in enumerate(new, first)]
        done = finished(found, record, candidates, [*recorded, *new], _describer(found, record["bitext"]))
        if sheet is not None:
            warn_of_absent(table, rows, done.lexicon)
        if not dry_run:
            if new:
                append_corrections(path, new)
            keep_unedited_twin(found)
            read = record.get("read", {}) | {CORRECTIONS: found.checksum(CORRECTIONS)}
            found.amend("align", done.record | {"read": read}, done.files)
    before, after = ({entry.key: entry for entry in entries} for entries in (lexicon, done.lexicon))
    return Corrected(
        found,
        new,
        done.record["corrections"],
        done.lexicon,
        [entry for key, entry in after.items() if key not in before],
        [entry for key, entry in before.items() if key not in after],
        [entry for key, entry in after.items() if SheetRow.of(before.get(key, entry)) != SheetRow.of(entry)],
    )
