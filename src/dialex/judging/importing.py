"""`annotate import`: add returned sheets to a workspace's judgements, and sum all of them up."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_paths
from dialex.judging.returns.attribution import attribute
from dialex.judging.returns.history import History
from dialex.judging.returns.reading import Problem, Returned, Table, read_answers, read_table
from dialex.judging.sampling import stored_draws
from dialex.judging.summary import summarise
from dialex.results import Result
from dialex.text.languages import UNKNOWN
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import JUDGEMENTS
from dialex.workspace.records import frame_of
from dialex.workspace.verdicts import Answer, latest, min_grade_of, stored_rows

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Imported(Result):
    workspace: Workspace | None
    sheets: list[dict[str, Any]]
    problems: list[Problem]
    summaries: list[dict[str, Any]]
    """One for each kind of sheet, over all answers of that kind so far."""
    answers: list[Answer]

    @property
    def judgements(self) -> "pd.DataFrame":
        return frame_of(self.answers, Answer._fields)


def _workspace_for(tables: Sequence[Table], named: Where) -> Workspace | None:
    codes = {table.codes: table.path for table in tables if table.codes}
    if len(codes) > 1:
        raise InputError(f"{' and '.join(map(str, codes.values()))} are for different languages. Import them apart.")
    workspace = Workspace.find_for(named, wanted := next(iter(codes), None))
    if workspace and wanted and workspace.dialect.code != UNKNOWN and workspace.codes != wanted:
        raise WorkspaceError(
            f"{codes[wanted]} is for {'-'.join(wanted)}, but {workspace.path} holds {'-'.join(workspace.codes)}."
        )
    return workspace


def _take_in(table: Table, returned: Returned, history: History) -> dict[str, Any]:
    if not returned.rows_by_label and not returned.remarks and not returned.problems:
        warn(f"{table.path} holds no answers. Is it the copy that came back?")
    counts = history.add(table.path, returned.answers)
    history.add_remarks(returned.remarks)
    return {
        "sheet": str(table.path),
        "kind": table.kind,
        "judge": returned.judge,
        **counts,
        "blank": returned.blank,
        "remarks": len(returned.remarks),
        "repeated": returned.repeated,
        "left_out": len(table.rows) - len(returned.answers) - returned.blank - returned.repeated,
        "rows_by_label": dict(returned.rows_by_label),
    }


def _store(workspace: Workspace, stored: Mapping[int, Answer], rows: Sequence[Answer]) -> None:
    """`rows` starts with the stored ones, which may have got a judge's name or a revision."""
    amended = {
        line: {column: new for column, old, new in zip(Answer._fields, before, after, strict=True) if new != old}
        for (line, before), after in zip(stored.items(), rows, strict=False)
        if before != after
    }
    workspace.stage_lines(JUDGEMENTS, Answer._fields, rows[len(stored) :], amended)


@public
def import_sheets(
    sheets: File,
    workspace: Where = None,
    *,
    judges: Sequence[str] = (),
    min_grade: int | None = None,
    encoding: str | None = None,
) -> Imported:
    """Nothing is stored unless every sheet can be read. Without a workspace the sheets are only summed up."""
    if min_grade not in (None, 2, 3, 4, 5):
        raise InputError("--min-grade must lie between 2 and 5.")
    tables = [read_table(sheet) for sheet in as_paths(sheets, ["dialect", "standard", "label", "judge"])]
    found = _workspace_for(tables, workspace)
    with found.locked() if found else nullcontext():
        stored, home = (stored_rows(found), found.path.resolve().parent) if found else ({}, Path())
        known = list(stored.values())
        sent = {row.id: (row.dialect, row.standard) for rows in (known, stored_draws(found)) for row in rows}
        sheets_read = [read_answers(table, sent) for table in tables]
        history = History(attribute(tables, sheets_read, judges, known, home))
        reports = [_take_in(table, returned, history) for table, returned in zip(tables, sheets_read, strict=True)]
        if found:
            _store(found, stored, history.rows)
            found.stage({}, **({"min_grade": min_grade} if min_grade else {}))
            found.save()
        else:
            warn("There is no workspace for these sheets here, so nothing is stored. Name one with -w.")
    by_kind = {table.kind: latest(history.rows, table.kind) for table in tables}
    summaries = [summarise(answers, kind, min_grade or min_grade_of(found), found) for kind, answers in by_kind.items()]
    for caveat in (caveat for summary in summaries for caveat in summary["caveats"]):
        warn(caveat)
    problems = [problem for returned in sheets_read for problem in returned.problems]
    return Imported(found, reports, problems, summaries, [answer for answers in by_kind.values() for answer in answers])
