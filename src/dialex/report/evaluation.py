"""Save an evaluation, as files and as a section of the report."""

import json
from pathlib import Path

from dialex.errors import some, warn
from dialex.formats.arguments import public
from dialex.formats.writing.files import Writer, as_json, as_text, tsv
from dialex.formats.writing.html import render
from dialex.mt import kept
from dialex.mt.comparing import compared
from dialex.mt.evaluation import Evaluation
from dialex.report.evaluation_section import evaluation_section
from dialex.report.latex import latex_tables
from dialex.report.page import EMPTY, write_report
from dialex.report.papers import cells_of, checked_path, draw_run
from dialex.report.pivot import pivots
from dialex.report.plain_tables import markdown_tables, table_cells
from dialex.report.plots import canvas
from dialex.workspace.folder import Workspace
from dialex.workspace.names import EVALUATION, REPORT
from dialex.workspace.outputs import write_output, write_outputs, write_table

FORMATS = (".tsv", ".json", ".tex", ".md", ".html", ".csv", ".xlsx", *canvas.FORMATS)


def _writer(evaluation: Evaluation, suffix: str) -> Writer:
    record = evaluation.record
    if suffix == ".tsv":
        return tsv(*cells_of(record["results"]))
    if suffix == ".json":
        return as_json(record | {"map": evaluation.map})
    if suffix == ".tex":
        return as_text(latex_tables(compared(record)))
    if suffix == ".md":
        return as_text(markdown_tables(pivots([compared(record)]), False))
    section = evaluation_section(record | {"map": evaluation.map})
    context = EMPTY | {"title": "Machine translation of dialects", "evaluation": section}
    return as_text(render("dialex.report", "report.html", context))


def _run_files(evaluation: Evaluation, home: Path) -> dict[str, Writer]:
    """This run's, and one for an evaluation from before runs were kept, which is about to be replaced."""
    record, runs = evaluation.record, kept.kept_in([home, *kept.folders_of(evaluation.workspace)])
    # Another run may have been saved since this one got its name.
    given = record["run"]["name"] if record["run"]["is_named"] else None
    own = record["run"] = kept.place(record, given, record["run"]["digest"], runs)
    if any(run.name == own["name"] and run.record["run"]["digest"] != own["digest"] for run in runs):
        warn(f"This replaces the run called {own['name']}. To keep both, give --run another name.")
    outdated = [run.name for run in runs if run.name in record["not_compared"] and kept.is_outdated(run.record)]
    if outdated:
        warn(f"These runs are kept, but not compared with this one: {some(outdated)}. {kept.OUTDATED}")
    if others := [name for name in record["not_compared"] if name not in outdated]:
        warn(
            "These runs are kept, but not compared with this one, since they have another target or lack some of its "
            f"sentences: {some(others)}. `dialex runs` lists all."
        )
    whole = record | {"map": evaluation.map, "segments": evaluation.segments, "sentences": evaluation.sentences}
    replaced = (run for run in runs if run.path.resolve() == (home / EVALUATION).resolve())
    files = {kept.file_name(run.name): as_json(run.record) for run in replaced}
    return files | {kept.file_name(own["name"]): as_text(json.dumps(whole, ensure_ascii=False) + "\n")}


def save_run(evaluation: Evaluation, workspace: Workspace | None) -> Path:
    """Into the workspace, or else ./dialex-evaluation. Returns the report's path."""
    record, files = evaluation.record, _run_files(evaluation, workspace.path if workspace else kept.ON_ITS_OWN)
    files |= {Path(EVALUATION).stem + suffix: _writer(evaluation, suffix) for suffix in FORMATS[:4]}
    whole = compared(record)  # Its p-values are the ones that were printed, and that mark the table.
    tables = {"sentences": evaluation.sentences, "regions": record["regions"], "tests": whole["tests"]}
    files |= {f"evaluation-{name}.tsv": tsv(*cells_of(rows)) for name, rows in tables.items()}
    files["evaluation-table.tsv"] = tsv(*table_cells(pivots([whole]), False))
    if workspace is None:
        files[REPORT] = _writer(evaluation, ".html")
        write_outputs({kept.ON_ITS_OWN / name: one for name, one in files.items()}, evaluation.inputs, is_named=False)
        return kept.ON_ITS_OWN / REPORT
    keys = "signature", "settings", "systems", "data", "inputs", "dropped", "skipped"
    with workspace.locked():
        workspace.stage_step("evaluate", {key: record[key] for key in keys} | {"read": evaluation.read}, files)
        workspace.save()
    return write_report(workspace)


@public
def write_evaluation(evaluation: Evaluation, path: str | Path | None = None) -> Path:
    """Write one file, in its ending's format. Without `path`, keep the run and write all its files, into the
    evaluation's workspace or else ./dialex-evaluation, and return the report's path."""
    if path is None:
        return save_run(evaluation, evaluation.workspace)
    path = checked_path(path, FORMATS)
    if (suffix := path.suffix.lower()) in canvas.FORMATS:
        draw_run("scores", compared(evaluation.record), path)
    elif suffix in (".tsv", ".csv", ".xlsx"):
        write_table(path, *cells_of(evaluation.record["results"]), evaluation.inputs)
    else:
        write_output(path, _writer(evaluation, suffix), evaluation.inputs)
    return path
