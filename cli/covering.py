"""`dialex coverage`."""

from pathlib import Path
from shlex import quote
from typing import Annotated, Any

import dialex

from .options import Encoding, WorkspaceFolder, argument, flag
from .output import Call, print_dropped, print_next, print_table

_UNITS = ("running_words", "types")
_STANDINGS = {
    "listed": "Read: a listed entry",
    "linked": "Read: a linked entry",
    "inferred": "Read: an inferred entry",
    "standard": "Read: the same in the standard",
    "name": "Names",
    "foreign": "Foreign words",
    "unknown": "Unknown",
}


def coverage(
    call: Call,
    text: Annotated[
        list[Path] | None, argument("Dialect text, as for --dialect-text. Default: the workspace's.", "[TEXT]...")
    ] = None,
    top: Annotated[int | None, flag("--top N", "How many unknown words to list. Default: 50.", min=0)] = None,
    output: Annotated[Path | None, flag("--output -o FILE", "Write them for `correct`: .tsv, .csv or .xlsx.")] = None,
    encoding: Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Tell how much of a text the lexicon reads, and list the commonest unknown words."""
    found = dialex.coverage(**call.flags, progress=call.progress)
    call.end_if_json(vars(found) | {"workspace": str(found.workspace.path)})
    running, types = (found.total[unit] for unit in _UNITS)
    print(
        f"The lexicon reads {_percent(running, 'read')} of {running['all']:,} running words, and "
        f"{_percent(types, 'read')} of {types['all']:,} types.\nRead are those that have an entry or are the same in "
        "the standard. Names and foreign words count as not read."
    )
    rows = [[label, *_cells(found.total, standing, standing)] for standing, label in _STANDINGS.items()]
    print_table(["", "Running words", "Share", "Types", "Share"], rows)
    rows = []
    for source in found.sources:
        rows.append([source["name"] or "no source", *_cells(source, "all", "read")])
        if any(row["variety"] for row in source["varieties"]):
            rows += [[f"· {row['variety'] or 'unmarked'}", *_cells(row, "all", "read")] for row in source["varieties"]]
    print_table(["Source", "Running words", "Read", "Types", "Read"], rows)
    print_dropped({"text": found.dropped})
    if words := found.unknown_words:
        rows = [[word[key] for key in ("word", "count", "guess", "example", "source")] for word in words]
        title = f"The commonest unknown words: {len(words):,} of {types['unknown']:,}"
        print_table(["Word", "Count", "Rejected guess", "Example", "Source"], rows, title)
    if output:
        print(f"\nWrote {len(words):,} words to {output}. Fill in the column `standard` where you can.")
        print_next(f"correct {quote(str(output))}", found.workspace.path, "Then")
    elif words:
        print("\nFor a sheet to fill in, add -o FILE. --top N gives more words.")


def _percent(counts: dict[str, Any], part: str) -> str:
    return f"{counts[part] / counts['all']:.1%}" if counts["all"] else "none"


def _cells(figures: dict[str, Any], counted: str, part: str) -> list[object]:
    return [cell for unit in _UNITS for cell in (figures[unit][counted], _percent(figures[unit], part).rjust(6))]
