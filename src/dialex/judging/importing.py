"""`annotate import`: add returned sheets to a workspace's judgements, and sum all of them up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dialex.errors import InputError, WorkspaceError, warn
from dialex.judging.reading import Problem, Table, read_answers, read_table
from dialex.judging.sampling import stored_draws
from dialex.judging.summary import summarise
from dialex.text.languages import UNKNOWN
from dialex.text.normal import one_line
from dialex.workspace.folder import JUDGEMENTS, Where, Workspace
from dialex.workspace.records import frame_of
from dialex.workspace.verdicts import Answer, latest, min_grade_of, stored_answers

if TYPE_CHECKING:
    import pandas as pd

_COPY = re.compile(
    r"(?<=.)(?: ?\(\d+\)| - (?:Copy|Kopie)| copy| Kopie)+$"
)  # What downloading or copying adds to a name.
_CONTENT = slice(Answer._fields.index("label"), Answer._fields.index("round"))


@dataclass(frozen=True)
class Imported:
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


def _judges(tables: Sequence[Table], given: Sequence[str], known: Sequence[Answer]) -> list[str]:
    """The sheet's own name for its judge, else the given one, else the file's stem. Case makes no second judge."""
    if given and len(given) != len(tables):
        raise InputError(f"There are {len(tables)} sheets and {len(given)} --judge. Give one for each sheet, in order.")
    spelling, names = {answer.judge.casefold(): answer.judge for answer in known}, []
    for position, table in enumerate(tables):
        own, offered = table.judges, one_line(given[position]) if given else ""
        if len(own) > 1:
            raise InputError(f"{table.path} names several judges ({', '.join(own[:3])}). Save a sheet for each.")
        if own and offered and own[0].casefold() != offered.casefold():
            warn(f"{table.path} names its judge, {own[0]}, so --judge {offered} is not used.")
        name = own[0] if own else offered or one_line(_COPY.sub("", table.path.stem))
        names.append(spelling.setdefault(name.casefold(), name))
    return names


def _news(
    table: Table, judge: str, answers: Sequence[Answer], known: Sequence[Answer]
) -> tuple[list[Answer], dict[str, Any]]:
    """The answers to add, and their counts. A file that was imported before must not undo a later correction."""
    current = {answer.slot: answer for answer in known}
    importers = {a.judge for a in known if answers and a.sheet_checksum == answers[0].sheet_checksum}
    differing = [a for a in answers if a.slot not in current or current[a.slot][_CONTENT] != a[_CONTENT]]
    news = [] if judge in importers else differing
    if judge in importers and differing:
        warn(f"{table.path} was imported before. The {len(differing)} answers corrected since then stay so.")
    if importers and judge not in importers:
        other = min(importers)
        warn(f"{table.path} is the very same file as {other}'s, yet counts for {judge}. That inflates agreement.")
    if superseded := [current[answer.slot] for answer in news if answer.slot in current]:
        sheets = ", ".join(sorted({answer.sheet for answer in superseded}))
        warn(f"{table.path} supersedes {len(superseded)} earlier answers by {judge}, from {sheets}.")
    return news, {
        "new": len(news) - len(superseded),
        "superseded": len(superseded),
        "unchanged": len(answers) - len(differing),
        "outdated": len(differing) - len(news),
    }


def import_sheets(
    sheets: Sequence[str | Path], workspace: Where = None, *, judges: Sequence[str] = (), min_grade: int | None = None
) -> Imported:
    """Nothing is stored unless every sheet can be read. Without a workspace the sheets are only summed up."""
    if min_grade not in (None, 2, 3, 4, 5):
        raise InputError("--min-grade must lie between 2 and 5.")
    tables = [read_table(Path(sheet)) for sheet in sheets]
    found = _workspace_for(tables, workspace)
    known = stored_answers(found) if found else []
    stored, reports, problems = len(known), [], list[Problem]()
    sent = {row.id: (row.dialect, row.standard) for rows in (known, stored_draws(found)) for row in rows}
    for table, judge in zip(tables, _judges(tables, judges, known), strict=True):
        returned = read_answers(table, judge, sent)
        if not returned.answers and not returned.problems:
            warn(f"{table.path} holds no answers. Is it the copy that came back?")
        news, counts = _news(table, judge, returned.answers, known)
        known += news
        problems += returned.problems
        left_out = len(table.rows) - len(returned.answers) - returned.blank - returned.repeated
        others = {
            "blank": returned.blank,
            "repeated": returned.repeated,
            "left_out": left_out,
            "rows_by_label": dict(returned.rows_by_label),
        }
        reports.append({"sheet": str(table.path), "kind": table.kind, "judge": judge, **counts, **others})
    if found:
        found.append(JUDGEMENTS, Answer._fields, known[stored:])
        if min_grade:
            found.remember(min_grade=min_grade)
    else:
        warn("There is no workspace for these sheets here, so nothing is stored. Name one with -w.")
    by_kind = {table.kind: latest(known, table.kind) for table in tables}
    summaries = [summarise(answers, kind, min_grade or min_grade_of(found), found) for kind, answers in by_kind.items()]
    for caveat in (caveat for summary in summaries for caveat in summary["caveats"]):
        warn(caveat)
    return Imported(found, reports, problems, summaries, [answer for answers in by_kind.values() for answer in answers])
