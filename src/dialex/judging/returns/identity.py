"""What a returned sheet, or the rows stored from one, can tell about their judge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from dialex.text.normal import one_line
from dialex.workspace.verdicts import Answer, name_key

_COPY_MARKS = re.compile(r"(?<=.)(?: ?\((\d+)\)| - (?:Copy|Kopie)| copy| Kopie)+$")
_NO_NAME = re.compile(r"unnamed-\w{6}|.+-(?:sentences|words)-answers")
"""The second is the file of a page that has no copy id, saved with no name."""

_FEW_CORRECTIONS, _SHARE_OF_CORRECTIONS = 3, 0.05

Item: TypeAlias = tuple[str, str]
"""An id and a round."""


class Signature(NamedTuple):
    """The fields of an `Answer` that tell whose it is."""

    judge: str
    copy: str = ""
    named: str = ""
    folder: str = ""

    def on(self, row: Answer) -> Answer:
        return row._replace(judge=self.judge, copy=self.copy, named=self.named, folder=self.folder)


@dataclass(eq=False)
class Batch:
    """The rows that came in one file. Of a stored one, only those that told something new are left."""

    sheet: str
    checksum: str
    signature: Signature
    """Counts instead of what the rows say."""
    rows: list[Answer] = field(default_factory=list)
    is_stored: bool = False

    @property
    def judge(self) -> str:
        return self.signature.judge

    def is_by(self, judge: str) -> bool:
        return name_key(self.judge) == name_key(judge)

    def name(self, judge: str) -> None:
        self.signature = self.signature._replace(judge=judge)


def is_nameless(judge: str) -> bool:
    return _NO_NAME.fullmatch(judge) is not None


def download_of(file_name: str) -> tuple[str, int]:
    """A file's stem without what downloading or copying adds, and its number: `B (2).csv` gives B and 2."""
    stem = Path(file_name).stem
    marks = _COPY_MARKS.search(stem)
    return (one_line(stem[: marks.start()]), int(marks[1] or 0)) if marks else (one_line(stem), 0)


def last_answers(batches: Iterable[Batch]) -> dict[Item, Answer]:
    rows = [((not batch.is_stored, row.order), row) for batch in batches for row in batch.rows if row.label]
    return {(row.id, row.round): row for _, row in sorted(rows, key=lambda ranked: ranked[0])}


def are_corrections(labels: Sequence[tuple[str, str]]) -> bool:
    """Whether so few labels differ, between before and after, that no second person is needed to explain it."""
    changed = sum(before != after for before, after in labels)
    return changed <= max(_FEW_CORRECTIONS, _SHARE_OF_CORRECTIONS * len(labels))
