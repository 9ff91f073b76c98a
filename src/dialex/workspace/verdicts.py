"""Judges' answers as a workspace keeps them, and the verdicts that follow. Every stage respects these."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from dialex.errors import WorkspaceError
from dialex.text.normal import digest, nfc, one_line, pair_id, plain_apostrophes, visible, word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import JUDGEMENTS
from dialex.workspace.storing.logs import read_log

Kind: TypeAlias = Literal["sentences", "words"]
Verdict: TypeAlias = Literal["right", "wrong", "open", "abstained"]

MIN_GRADE = 4
GRADES = {"sentences": ("5", "4", "3", "2", "1"), "words": ("yes", "no")}
ABSTENTIONS = {"sentences": ("idk", "n/a", "incomplete"), "words": ("idk",)}
WITHDRAWN = "withdrawn"
"""The label of a row that takes an answer back."""


class Answer(NamedTuple):
    """A row of `judgements.tsv`."""

    kind: str
    id: str
    dialect: str
    standard: str
    judge: str
    label: str
    """Empty for a remark on an item that got no answer."""
    difference: str = ""
    grammar: str = ""
    part_of_speech: str = ""
    partial: str = ""
    comment: str = ""
    round: str = "first"
    """`resolution` for an answer on a sheet of disagreements."""
    sheet: str = ""
    sheet_checksum: str = ""
    given: str = ""
    """When, by the page's clock. A spreadsheet has none, so its answer takes the time of the one that it supersedes."""
    revision: str = ""
    """1, 2, ... for an answer that supersedes one with the same `given`."""
    copy: str = ""
    """The copy of a page that it was given on. All answers of a copy are one judge's."""
    named: str = ""
    """When that copy got its judge's name."""
    folder: str = ""
    """Where the sheet lay, if only its file name told the judge."""

    @property
    def slot(self) -> tuple[str, str, str]:
        """A later answer in the same slot supersedes this one."""
        return name_key(self.judge), self.id, self.round

    @property
    def order(self) -> tuple[str, int, str]:
        """Greater for the later answer in a slot."""
        return self.given, int(self.revision or 0), self.copy

    @property
    def content(self) -> tuple[str, ...]:
        return self.label, self.difference, self.grammar, self.part_of_speech, self.partial, self.comment

    @property
    def is_graded(self) -> bool:
        return self.label in GRADES[self.kind]


def name_key(judge: str) -> str:
    """Neither case nor the way that an accent is encoded makes a second judge."""
    return nfc(judge).casefold()


def utc_time(text: str) -> str | None:
    """An ISO 8601 time in the one form that sorts as text. Empty stays empty, and None is for anything else."""
    try:
        time = datetime.fromisoformat(text.upper())
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return None if text else ""
    return time.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def item_id(kind: str, dialect: str, standard: str) -> str:
    """Words are the same item whatever their case."""
    if kind == "sentences":
        return pair_id(dialect, standard)
    # Ids stand in stored judgements and on sheets, so they do not follow `word_key` as that learns more scripts.
    return digest("w", *(plain_apostrophes(nfc(visible(one_line(word)))).lower() for word in (dialect, standard)))


def _checked(row: dict[str, str], where: str) -> Answer:
    def refusal(column: str, wanted: str) -> WorkspaceError:
        return WorkspaceError(f"{where}: {row[column]!r} is no {wanted}. Mend it.")

    if row["kind"] not in GRADES:
        raise refusal("kind", "kind of sheet (sentences or words)")
    for column in ("given", "named"):
        if (time := utc_time(row.get(column, ""))) is None:
            raise refusal(column, "time like 2025-03-01T09:30:00Z")
        row[column] = time
    if not (row.get("revision") or "0").isdecimal():
        raise refusal("revision", "whole number")
    answer = Answer(**row)
    if answer.label not in (*GRADES[answer.kind], *ABSTENTIONS[answer.kind], WITHDRAWN, "") or not any(answer.content):
        raise refusal("label", "label")
    return answer


def stored_rows(workspace: Workspace) -> dict[int, Answer]:
    """Everything ever imported, by line."""
    path = workspace.file(JUDGEMENTS)
    records = read_log(path, Answer._fields).records(Answer._fields)
    return {line: _checked(row, f"{path}, line {line}") for line, row in records}


def stored_answers(workspace: Workspace) -> list[Answer]:
    """The answers that count."""
    rows = stored_rows(workspace).values()
    return [answer for kind in GRADES for answer in latest(rows, kind)]


def latest(answers: Iterable[Answer], kind: str) -> list[Answer]:
    """Each judge's last answer on each item, unless it was withdrawn."""
    last: dict[tuple[str, str, str], Answer] = {}
    for answer in answers:
        if answer.kind == kind and answer.label and answer.order >= last.get(answer.slot, answer).order:
            last[answer.slot] = answer
    return [answer for answer in last.values() if answer.label != WITHDRAWN]


def verdicts(answers: Iterable[Answer], min_grade: int) -> dict[str, Verdict]:
    """By item, from the latest answers. Judges who disagree leave it open until the resolutions agree."""
    views: dict[str, dict[str, set[bool]]] = defaultdict(lambda: {"first": set(), "resolution": set()})
    for answer in answers:
        seen = views[answer.id]
        if answer.is_graded:
            seen[answer.round].add(answer.label == "yes" or (answer.label.isdigit() and int(answer.label) >= min_grade))

    def verdict(first: set[bool], resolution: set[bool]) -> Verdict:
        view = first if len(first) == 1 else resolution or first
        return "abstained" if not view else "open" if len(view) > 1 else "right" if True in view else "wrong"

    return {item: verdict(**seen) for item, seen in views.items()}


def decided(found: Mapping[str, Verdict]) -> dict[str, bool]:
    """Whether each item is right, without those that are open or have only abstentions."""
    return {item: verdict == "right" for item, verdict in found.items() if verdict in ("right", "wrong")}


def min_grade_of(workspace: Workspace | None) -> int:
    """The lowest grade that is right, as last chosen for this workspace."""
    return int(workspace.manifest.get("min_grade", MIN_GRADE)) if workspace else MIN_GRADE


def settled(workspace: Workspace, kind: Kind) -> dict[str, bool]:
    return decided(verdicts(latest(stored_answers(workspace), kind), min_grade_of(workspace)))


def _by_keys(dialect: str, standard: str) -> str:
    return digest("k", word_key(one_line(dialect)), word_key(one_line(standard)))


def settled_words(workspace: Workspace) -> dict[str, bool]:
    """For `verdict_on`."""
    answers = latest(stored_answers(workspace), "words")
    by_keys = [answer._replace(id=_by_keys(answer.dialect, answer.standard)) for answer in answers]
    return decided(verdicts([*answers, *by_keys], min_grade_of(workspace)))


def verdict_on(right: Mapping[str, bool], dialect: str, standard: str) -> bool | None:
    """On these very spellings, or else on others of the same words: an entry may since have lost its stress mark."""
    return right.get(item_id("words", dialect, standard), right.get(_by_keys(dialect, standard)))
