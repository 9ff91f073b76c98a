"""Save an evaluation, as files and as a section of the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.html import render
from dialex.formats.writing import Writer, as_json, tsv
from dialex.mt.evaluation import Evaluation
from dialex.report.charts import evaluation_section
from dialex.report.latex import latex_tables
from dialex.report.page import write_report
from dialex.workspace.folder import check_output, write_output, write_table
from dialex.workspace.names import EVALUATION, REPORT

ON_ITS_OWN = Path("dialex-evaluation")
_FORMATS = (".tsv", ".json", ".tex", ".html", ".csv", ".xlsx")


def check_format(path: Path) -> None:
    check_output(path)
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: the name's ending chooses the format. Use one of {', '.join(_FORMATS)}.")


def _cells(rows: Sequence[Mapping[str, Any]]) -> tuple[list[str], list[list[Any]]]:
    return list(rows[0]) if rows else [], [list(row.values()) for row in rows]


def _writer(evaluation: Evaluation, suffix: str) -> Writer:
    record = evaluation.record
    if suffix == ".tsv":
        return tsv(*_cells(record["results"]))
    if suffix == ".json":
        return as_json(record | {"map": evaluation.map})
    if suffix == ".tex":
        return lambda file: file.write(latex_tables(record))
    context: dict[str, Any] = {
        "title": "Machine translation of dialects",
        "mine": None,
        "align": None,
        "judging": [],
        "stale": {},
    }
    context |= {"notice": "", "evaluation": evaluation_section(record | {"map": evaluation.map})}
    return lambda file: file.write(render("dialex.report", "report.html", context))


def _subject(summary: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    return [system["name"] for system in summary["systems"]], [file["file"] for file in summary["inputs"]]


@public
def write_evaluation(evaluation: Evaluation, path: str | Path | None = None) -> Path:
    """Write one file, in its ending's format. Without `path`, write them all, into the evaluation's workspace or
    else ./dialex-evaluation, and return the report's path."""
    if path is not None:
        check_format(path := Path(path))
        if path.suffix.lower() in (".csv", ".xlsx"):
            write_table(path, *_cells(evaluation.record["results"]), evaluation.inputs)
        else:
            write_output(path, _writer(evaluation, path.suffix.lower()), evaluation.inputs)
        return path
    record, workspace = evaluation.record, evaluation.workspace
    files = {Path(EVALUATION).stem + suffix: _writer(evaluation, suffix) for suffix in _FORMATS[:3]}
    tables = {"sentences": evaluation.sentences, "regions": record["regions"], "tests": record["tests"]}
    files |= {f"evaluation-{name}.tsv": tsv(*_cells(rows)) for name, rows in tables.items()}
    if workspace is None:
        for name, writer in (files | {REPORT: _writer(evaluation, ".html")}).items():
            write_output(ON_ITS_OWN / name, writer, evaluation.inputs)
        return ON_ITS_OWN / REPORT
    summary = {key: record[key] for key in ("signature", "settings", "systems", "data", "inputs", "dropped", "skipped")}
    if (earlier := workspace.manifest["steps"].get("evaluate")) and _subject(earlier) != _subject(summary):
        names, files_read = _subject(earlier)
        warn(
            f"This replaces the evaluation of {', '.join(names)} on {', '.join(files_read[:3]) or 'the bitext'} in "
            f"{workspace.path}. Translations are cached, so it is quickly made again; -o FILE keeps a copy."
        )
    workspace.commit("evaluate", summary, files, evaluation.read)
    return write_report(workspace)
