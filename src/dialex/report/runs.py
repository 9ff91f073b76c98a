"""`runs`: list the kept runs of `evaluate`, remove one, or write out its translations."""

from pathlib import Path
from typing import Any

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.writing import writing_to
from dialex.mt import kept
from dialex.report.papers import checked_path
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import EVALUATION, MANIFEST
from dialex.workspace.outputs import write_table


def _row(run: kept.Kept) -> dict[str, Any]:
    record = run.record
    return {
        "name": run.name,
        "systems": [system["name"] for system in record["systems"]],
        "data": record["data"] | {"files": [file["file"] for file in record["inputs"]]},
        "to": record["settings"]["to"],
        "metrics": list(record["signatures"]),
        "signature": record["signature"],
        "outdated": kept.is_outdated(record),
        "file": str(run.path),
    }


def _remove(path: Path) -> None:
    if (path.parent / MANIFEST).exists():
        with (workspace := Workspace(path.parent)).locked():
            workspace.stage({path.name: None})
            return workspace.save()
    with writing_to(path):
        return path.unlink()


@public
def runs(
    workspace: Where = None, name: str | None = None, *, remove: bool = False, output: str | Path | None = None
) -> list[dict[str, Any]]:
    """All the runs, the oldest first, or the one called `name`. `output` gets its translations, as a table."""
    shelf = kept.shelf(workspace)
    if name is None:
        if remove or output:
            raise InputError("Name the run, as in `dialex runs NAME --remove`. `dialex runs` lists them.")
        return list(map(_row, shelf))
    run = kept.called(name, shelf)
    if run.path.name == EVALUATION and remove:
        raise InputError(f"The run {name} is {run.path}, the last evaluation. Remove it after the next one.")
    if output:
        if not (rows := run.record.get("sentences")):
            raise InputError(f"The run {name} is from before runs were kept, and has no translations.")
        write_table(checked_path(output, (".tsv", ".csv", ".xlsx")), list(rows[0]), [list(r.values()) for r in rows])
    if remove:
        _remove(run.path)
    return [_row(run)]
