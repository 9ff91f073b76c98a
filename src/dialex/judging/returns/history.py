"""Put returned answers in order among the earlier ones, so that each row tells by itself which one counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dialex.errors import warn
from dialex.judging.returns.identity import download_of
from dialex.workspace.verdicts import WITHDRAWN, Answer

_OUTCOMES = ("new", "superseded", "unchanged", "outdated", "withdrawn")


@dataclass
class _Changes:
    counts: Counter[str] = field(default_factory=Counter)
    replaced: list[Answer] = field(default_factory=list)
    numbered_higher: set[str] = field(default_factory=set)
    """Files that were taken for the later ones by their names alone."""


def _downloads_since(answer: Answer, earlier: Answer) -> int:
    """Positive from `B.csv` to `B (1).csv`, negative the other way, and 0 for unrelated files."""
    (name, number), (earlier_name, earlier_number) = download_of(answer.sheet), download_of(earlier.sheet)
    return number - earlier_number if name == earlier_name else 0


def _after(earlier: Answer, answer: Answer) -> Answer:
    return answer._replace(given=earlier.given, revision=str(int(earlier.revision or 0) + 1))


def _last(rows: Iterable[Answer]) -> Answer | None:
    return max(rows, key=lambda row: row.order, default=None)


class History:
    """`rows` starts with those that it was given, in their order."""

    def __init__(self, rows: Sequence[Answer]) -> None:
        self.rows: list[Answer] = []
        self._by_slot: dict[tuple[str, str, str], list[Answer]] = defaultdict(list)
        self._remarks: set[tuple[object, ...]] = set()
        highest = {row.slot: row.order for row in sorted(rows, key=lambda row: row.order) if row.label}
        for row in rows:
            # Where only the order of two lines tells which one counts, a sort would change the verdict.
            earlier = _last(self._by_slot[row.slot])
            if row.label and earlier and earlier.order >= row.order == highest[row.slot]:
                row = _after(earlier, row)
            self._keep(row)

    def _keep(self, row: Answer) -> None:
        self.rows.append(row)
        if row.label:
            self._by_slot[row.slot].append(row)
        else:
            self._remarks.add((row.slot, row.content))

    def add_remarks(self, remarks: Iterable[Answer]) -> None:
        for remark in remarks:
            if (remark.slot, remark.content) not in self._remarks:
                self._keep(remark)

    def _placed(self, answer: Answer, was_imported: bool, changes: _Changes) -> Answer | None:
        """The row to keep, if it tells anything new. One with its own time is kept even when it is outdated."""
        rivals = self._by_slot[answer.slot]
        if answer.given:  # Its time settles it, unless someone changed the answer in the saved file.
            rivals = [row for row in rivals if row.given == answer.given and row.copy in (answer.copy, "")]
            if any(row.content == answer.content for row in rivals):
                return None
        if (rival := _last(rivals)) is None:
            return answer
        downloads = _downloads_since(answer, rival)
        if was_imported or (rival.content == answer.content and downloads <= 0):
            return None
        if downloads < 0:
            changes.numbered_higher.add(rival.sheet)
            return None
        return _after(rival, answer)

    def _add(self, answer: Answer, was_imported: bool, changes: _Changes) -> str:
        before = _last(self._by_slot[answer.slot])
        if row := self._placed(answer, was_imported, changes):
            self._keep(row)
        if before and before.content == answer.content:
            return "unchanged"
        if row is None or (before and row.order < before.order):
            return "outdated"
        if before and before.label != WITHDRAWN:
            changes.replaced.append(before)
            return "withdrawn" if answer.label == WITHDRAWN else "superseded"
        return "withdrawn" if answer.label == WITHDRAWN else "new"

    def add(self, path: Path, answers: Sequence[Answer]) -> dict[str, int]:
        """One sheet's answers. Says what they changed, and counts them by that."""
        changes = _Changes()
        if answers:
            judge, checksum = answers[0].judge, answers[0].sheet_checksum
            importers = {row.judge for row in self.rows if row.sheet_checksum == checksum}
            changes.counts.update([self._add(answer, judge in importers, changes) for answer in answers])
            _tell(path, judge, importers, changes)
        return {outcome: changes.counts[outcome] for outcome in _OUTCOMES}


def _tell(path: Path, judge: str, importers: set[str], changes: _Changes) -> None:
    outdated = changes.counts["outdated"]
    if changes.numbered_higher:
        warn(
            f"By its name, {path} is older than {max(changes.numbered_higher)}, so {outdated} of its answers don't "
            f"count. If it is newer, rename it and import it with --judge {judge!r}; if it is another's, name them."
        )
    elif outdated:
        age = "was imported before" if judge in importers else f"is older than other answers by {judge}"
        warn(f"{path} {age}. The {outdated} answers corrected since then stay so.")
    if importers and judge not in importers:
        warn(f"{path} is the very same file as {min(importers)}'s, yet counts for {judge}. That inflates agreement.")
    if changes.replaced:
        sheets = ", ".join(sorted({answer.sheet for answer in changes.replaced}))
        warn(f"{path} supersedes {len(changes.replaced)} earlier answers by {judge}, from {sheets}.")
