"""Judges' answers as a workspace keeps them, and the verdicts that follow. Every stage respects these."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from dialex.errors import WorkspaceError, warn
from dialex.text.normal import digest, nfc, one_line, pair_id, plain_apostrophes, visible
from dialex.workspace.folder import JUDGEMENTS, Workspace

Kind: TypeAlias = Literal["sentences", "words"]
Verdict: TypeAlias = Literal["right", "wrong", "open", "abstained"]

MIN_GRADE = 4
GRADES = {"sentences": ("5", "4", "3", "2", "1"), "words": ("yes", "no")}
ABSTENTIONS = {"sentences": ("idk", "n/a", "incomplete"), "words": ("idk",)}


class Answer(NamedTuple):
    """A row of `judgements.tsv`."""

    kind: str
    id: str
    dialect: str
    standard: str
    judge: str
    label: str
    difference: str = ""
    grammar: str = ""
    part_of_speech: str = ""
    partial: str = ""
    comment: str = ""
    round: str = "first"
    """`resolution` for an answer on a sheet of disagreements."""
    sheet: str = ""
    sheet_checksum: str = ""

    @property
    def slot(self) -> tuple[str, str, str]:
        """A later answer in the same slot supersedes this one."""
        return self.judge.casefold(), self.id, self.round

    @property
    def is_graded(self) -> bool:
        return self.label in GRADES[self.kind]


def item_id(kind: str, dialect: str, standard: str) -> str:
    """Words are the same item whatever their case."""
    if kind == "sentences":
        return pair_id(dialect, standard)
    # Ids stand in stored judgements and on sheets, so they do not follow `word_key` as that learns more scripts.
    return digest("w", *(plain_apostrophes(nfc(visible(one_line(word)))).lower() for word in (dialect, standard)))


def stored_answers(workspace: Workspace) -> list[Answer]:
    """Every answer ever imported, the oldest first."""
    if not (workspace.path / JUDGEMENTS).exists():
        return []
    answers = []
    for line, row in workspace.records(JUDGEMENTS, Answer._fields[:6], Answer._fields):
        answer = Answer(**row)
        if answer.label not in GRADES.get(answer.kind, ()) + ABSTENTIONS.get(answer.kind, ()):
            raise WorkspaceError(f"{workspace.path / JUDGEMENTS}, line {line}: {answer.label!r} is no label. Mend it.")
        answers.append(answer)
    return answers


def latest(answers: Iterable[Answer], kind: str) -> list[Answer]:
    return list({answer.slot: answer for answer in answers if answer.kind == kind}.values())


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


def warn_of_wrong_pairs(workspace: Workspace, kind: Kind, ids: Iterable[str]) -> None:
    right = settled(workspace, kind)
    if wrong := sum(right.get(item) is False for item in ids) if right else 0:
        command = "dialex calibrate" + " --words" * (kind == "words")
        warn(f"{wrong} of these {kind} were judged wrong. `{command} --apply` removes them from what dialex found.")


def settled(workspace: Workspace, kind: Kind) -> dict[str, bool]:
    return decided(verdicts(latest(stored_answers(workspace), kind), min_grade_of(workspace)))
