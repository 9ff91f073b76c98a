"""`dialex correct`."""

from pathlib import Path
from typing import Annotated

import typer

import dialex

from .options import Encoding, WorkspaceFolder, flag
from .output import Call, print_table

_CHANGES = ("removed", "added", "changed")
_SHOWN = 20


def correct(
    call: Call,
    sheet: Annotated[
        Path | None, typer.Argument(metavar="[SHEET]", help="An edited xlsx export, or an edited copy of lexicon.tsv.")
    ] = None,
    complete: Annotated[
        bool, flag("--complete", "The table held all present entries of its kinds: reject what it lacks.")
    ] = False,
    dry_run: Annotated[bool, flag("--dry-run", "Show what would change, and write nothing.")] = False,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Apply corrections.tsv, and the edits in a sheet, with no new alignment."""
    done = dialex.correct(**call.flags)
    result = {"workspace": str(done.workspace.path), "dry_run": dry_run, "entries": len(done.entries)}
    result |= {"edits": [edit._asdict() for edit in done.edits], "corrections": done.applied}
    result["taken_back"] = [edit._asdict() for edit in done.taken_back]
    for change in _CHANGES:
        result[change] = [{"dialect": e.dialect, "standard": e.standard, "kind": e.kind} for e in getattr(done, change)]
    call.end_if_json(result)
    if sheet:
        kept = f", which {'would go' if dry_run else 'are now'} in {done.workspace.path / 'corrections.tsv'}"
        print(f"New edits in {sheet}: {len(done.edits):,}{kept * bool(done.edits)}")
    for change in _CHANGES:
        if entries := getattr(done, change):
            title = f"{change.capitalize()}: {len(entries):,}" + ". --json lists all." * (len(entries) > _SHOWN)
            print_table(["Dialect", "Standard", "Kind"], [(*e[:2], e.kind) for e in entries[:_SHOWN]], title)
    if not (done.removed or done.added or done.changed):
        print("No entry came, went or changed.")
    size = f"{len(done.entries):,} entries"
    print(f"\nNothing was written. The lexicon would have {size}." if dry_run else f"\nThe lexicon has {size}.")
