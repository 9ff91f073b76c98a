"""`dialex runs`, `dialex table` and `dialex figure`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import dialex

from .options import WorkspaceFolder, argument, flag
from .output import Call, print_table

Systems = Annotated[list[str] | None, flag("--system NAME", "Only this system; repeatable. Default: all.")]
Level = Annotated[str | None, flag("--level NAME", "A row for each region: region, canton, group or country.")]


def runs(
    call: Call,
    name: Annotated[str | None, argument("One run. Default: all.", "[NAME]")] = None,
    remove: Annotated[bool, flag("--remove", "Delete it, so that it is compared no more.")] = False,
    output: Annotated[Path | None, flag("--output -o FILE", "Write its translations as a table.")] = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """List the kept runs of `evaluate`."""
    found = dialex.runs(**call.flags)
    call.end_if_json({"runs": found})
    rows = [
        [
            run["name"],
            "; ".join(run["systems"]),
            _data_name(run["data"]) + " (outdated choice of pairs)" * run["outdated"],
            run["data"]["segments"],
            run["to"],
            " ".join(run["metrics"]),
        ]
        for run in found
    ]
    if rows:
        print_table(["Run", "Systems", "Data", "Sentences", "Into", "Metrics"], rows, "Removed" * remove)
    else:
        print("There are no runs here. `dialex evaluate` makes one.")


def table(
    call: Call,
    path: Annotated[
        Path | None, flag("--output -o FILE", "A .tex, .md, .tsv, .csv or .xlsx. Default: print Markdown.")
    ] = None,
    runs: Annotated[
        list[str] | None, flag("--run NAME", "Default: the last. Repeat it for runs on other data.")
    ] = None,
    systems: Systems = None,
    metrics: Annotated[list[str] | None, flag("--metric NAME", "Repeatable. Default: a table for each.")] = None,
    level: Level = None,
    intervals: Annotated[bool, flag("--intervals", "Add the 95% intervals.")] = False,
    workspace: WorkspaceFolder = None,
) -> None:
    """Write the table of varieties or regions by systems, with the best and significance marked."""
    text = dialex.table(**call.flags)
    call.end_if_json({"markdown": text, "file": path and str(path)})
    print(f"Wrote {path}" if path else text.rstrip())


def figure(
    call: Call,
    kind: Annotated[
        Literal["scores", "map", "dialectness", "grades", "edit-distance", "precision"],
        argument("Of a run: scores, map or dialectness. Of the workspace: grades, edit-distance or precision.", "KIND"),
    ],
    path: Annotated[Path, flag("--output -o FILE", "A .pdf, .svg or .png.")],
    run: Annotated[str | None, flag("--run NAME", "Default: the last.")] = None,
    systems: Systems = None,
    metric: Annotated[str | None, flag("--metric NAME", "Default: chrf, or else the run's first.")] = None,
    level: Level = None,
    map: Annotated[Path | None, flag("--map GEOJSON", "Default: the run's.")] = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Draw a figure for a paper."""
    dialex.figure(**call.flags)
    call.end_if_json({"file": str(path)})
    print(f"Wrote {path}")


def _data_name(data: dict[str, Any]) -> str:
    if data["kind"] == "workspace" or not (files := data["files"]):
        return "the bitext"
    return str(files[0]) + f" and {len(files) - 1} more" * (len(files) > 1)
