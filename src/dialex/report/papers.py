"""`runs`, `table` and `figure`: what a paper prints, from the kept runs and the workspace."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import listed, public
from dialex.formats.writing.endings import TABLES
from dialex.formats.writing.files import as_text, writing_to
from dialex.mt import kept
from dialex.mt.comparing import compared, with_only
from dialex.mt.data.maps import read_map
from dialex.report import latex, plain_tables
from dialex.report.pivot import pivots
from dialex.report.plots import canvas, judged, maps, scores
from dialex.results import Items, Markdown
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import EVALUATION, MANIFEST
from dialex.workspace.outputs import check_output, write_output, write_table

Record: TypeAlias = dict[str, Any]
FigureKind: TypeAlias = Literal["scores", "map", "dialectness", "grades", "edit-distance", "precision"]

TABLE_FORMATS = (".tex", ".md", ".tsv", ".csv", ".xlsx")
_OF_A_RUN: dict[str, Callable[..., None]] = {
    "scores": scores.scores,
    "map": maps.regions,
    "dialectness": scores.dialectness,
}
_OF_A_WORKSPACE = {"grades": judged.grades, "edit-distance": judged.edit_distance, "precision": judged.precision}


def checked_path(path: str | Path, formats: Sequence[str]) -> Path:
    check_output(path := Path(path))
    if path.suffix.lower() not in formats:
        raise InputError(f"{path}: the name's ending chooses the format. Use one of {', '.join(formats)}.")
    if kept.is_run_file(path):
        raise InputError(f"{path} is a kept run. Give -o another name.")
    return path


def cells_of(rows: Sequence[Record]) -> tuple[list[str], list[list[Any]]]:
    return list(rows[0]) if rows else [], [list(row.values()) for row in rows]


def _check_pairs(runs: Sequence[kept.Kept]) -> None:
    outdated = [run.name for run in runs if kept.is_outdated(run.record)]
    others = [run.name for run in runs if run.name not in outdated and run.record["data"]["kind"] == "workspace"]
    if outdated and others:
        raise InputError(
            f"The run {outdated[0]} can't stand in one table with {others[0]}. {kept.OUTDATED} Evaluate it again."
        )
    for name in outdated:
        warn(f"The run {name} is outdated. {kept.OUTDATED} Evaluate it again.")


def _records(workspace: Where, runs: list[str], systems: list[str], metrics: list[str]) -> list[Record]:
    """Each run with the systems that it was compared with, but for those of runs that were since removed."""
    if not (shelf := kept.shelf(workspace)):
        raise WorkspaceError("There is no evaluation here. Run `dialex evaluate` first, or name its folder with -w.")
    chosen = [kept.called(name, shelf) for name in dict.fromkeys(runs)] or shelf[-1:]
    _check_pairs(chosen)
    for run in chosen:
        kept.warn_if_misread(run)
    left = {run.name for run in kept.kept_in([kept.ON_ITS_OWN])} | {run.name for run in shelf} | {None}
    records = [compared(run.record) for run in chosen]
    known = {
        "system": [s["name"] for record in records for s in record["systems"] if s.get("run") in left],
        "metric": [metric for record in records for metric in record["signatures"]],
    }
    for (kind, names), wanted in zip(known.items(), (systems, metrics), strict=True):
        if unknown := [name for name in wanted if name not in names]:
            raise InputError(
                f"There is no {kind} {unknown[0]!r} in this comparison. It has: {', '.join(dict.fromkeys(names))}."
            )
    return [with_only(record, systems or known["system"], metrics or known["metric"]) for record in records]


@public
def table(
    path: str | Path | None = None,
    workspace: Where = None,
    *,
    runs: str | Sequence[str] = (),
    systems: str | Sequence[str] = (),
    metrics: str | Sequence[str] = (),
    level: str | None = None,
    intervals: bool = False,
) -> str:
    """Varieties, or the regions of a `level`, by systems, as Markdown. `path` also gets it, in its ending's format."""
    target = None if path is None else checked_path(path, TABLE_FORMATS)
    tables = pivots(_records(workspace, listed(runs), listed(systems), listed(metrics)), level)
    text = plain_tables.markdown_tables(tables, intervals)
    if target and target.suffix.lower() in (".tex", ".md"):
        content = text if target.suffix.lower() == ".md" else latex.pivot_tables(tables, intervals)
        write_output(target, as_text(content), workspace=workspace)
    elif target:
        write_table(target, *plain_tables.table_cells(tables, intervals), workspace=workspace)
    return Markdown(text)


def draw_run(kind: str, record: Record, path: Path, **options: Any) -> None:
    """By chrF, which is steadier than BLEU on small varieties, if the record has it."""
    metric = "chrf" if "chrf" in record["signatures"] else next(iter(record["signatures"]))
    canvas.save(lambda empty: _OF_A_RUN[kind](empty, record, metric, **options), path)


@public
def figure(
    kind: FigureKind,
    path: str | Path,
    workspace: Where = None,
    *,
    run: str | None = None,
    systems: str | Sequence[str] = (),
    metric: str | None = None,
    level: str | None = None,
    map: str | Path | None = None,
) -> Path:
    """Write a figure as PDF, SVG or PNG."""
    if kind not in get_args(FigureKind):
        raise InputError(f"There is no figure {kind!r}. Choose from {', '.join(get_args(FigureKind))}.")
    if (map and kind != "map") or (kind in _OF_A_WORKSPACE and (run or systems or metric)):
        raise InputError("--run, --system and --metric are for scores, dialectness and map, and --map for map alone.")
    if level and kind != "scores":
        raise InputError("--level is for the figure scores. A map takes the level that its features are named after.")
    target = checked_path(path, canvas.FORMATS)
    if kind in _OF_A_WORKSPACE:
        found = Workspace.find(workspace)
        canvas.save(lambda empty: _OF_A_WORKSPACE[kind](empty, found), target)
    else:
        (record,) = _records(workspace, listed(run), listed(systems), listed(metric))
        if map:
            regions = ((row["level"], row["region"]) for row in record["regions"])
            record["map"] = read_map(Path(map), regions, (row["variety"] for row in record["results"]))
        draw_run(kind, record, target, **({"level": level} if level else {}))
    return target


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
        return Items(map(_row, shelf))
    run = kept.called(name, shelf)
    if run.path.name == EVALUATION and remove:
        raise InputError(f"The run {name} is {run.path}, the last evaluation. Remove it after the next one.")
    if output:
        if not (rows := run.record.get("sentences")):
            raise InputError(f"The run {name} is from before runs were kept, and has no translations.")
        write_table(checked_path(output, TABLES), *cells_of(rows))
    if remove:
        _remove(run.path)
    return Items([_row(run)])
