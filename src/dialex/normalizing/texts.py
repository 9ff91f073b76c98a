"""`normalize`: lines of dialect to lines in standard spelling."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.in_memory import File, as_paths
from dialex.normalizing.learning import from_workspace
from dialex.normalizing.normalizer import LEAST_CONFIDENCE, Change, rewritten
from dialex.normalizing.rules import differences
from dialex.progress import Progress, silent, tracked
from dialex.text.normal import word_key
from dialex.workspace.folder import Where, Workspace

LONGEST_LINE = 1_000_000


@dataclass(frozen=True)
class Normalized:
    lines: list[str]
    changes: list[dict[str, Any]]
    """Each changed word, with its line and column from 1, and why."""


def _explained(number: int, change: Change) -> dict[str, Any]:
    if entry := change.entry:
        why = f"in the lexicon with the score {entry.score:.2f} and the count {entry.count}"
    else:
        why = ", ".join(
            f"{d or '∅'} → {s or '∅'}" for d, s in differences(word_key(change.dialect), word_key(change.standard))
        )
    place = {"line": number, "column": change.start + 1, "dialect": change.dialect, "standard": change.standard}
    reasons = {"source": "lexicon" if entry else "sounds", "confidence": round(change.confidence, 2), "why": why}
    return place | reasons | {"other_readings": ", ".join(change.others)}


@public
def normalize(
    lines: str | Iterable[str],
    workspace: Where = None,
    *,
    vocabulary: File = (),
    threshold: float = LEAST_CONFIDENCE,
    lexicon_only: bool = False,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Normalized:
    """With the workspace's lexicon. Case, punctuation and spacing stay, and no line depends on another."""
    if not LEAST_CONFIDENCE <= threshold <= 1:
        raise InputError(f"--threshold must lie between {LEAST_CONFIDENCE} and 1.")
    lines = lines.split("\n") if isinstance(lines, str) else list(lines)
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise InputError(f"Line {number} must be text, not {line!r:.60}.")
        if len(line) > LONGEST_LINE:
            raise InputError(f"Line {number} has over {LONGEST_LINE:,} characters. Break it into paragraphs.")
    normalizer = from_workspace(Workspace.find(workspace), as_paths(vocabulary, None), progress)
    result = Normalized([], [])
    for number, line in enumerate(tracked(lines, "Normalising", len(lines), progress), 1):
        changes = [c for c in normalizer.changes(line) if c.confidence >= threshold and (c.entry or not lexicon_only)]
        result.lines.append(rewritten(line, changes))
        result.changes.extend(_explained(number, change) for change in changes)
    return result
