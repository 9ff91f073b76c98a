"""`normalize`: lines of dialect to lines in standard spelling, or back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dialex.errors import InputError
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File, as_paths
from dialex.normalizing.learning import Aim
from dialex.normalizing.letters import differences
from dialex.normalizing.normalizer import LEAST_CONFIDENCE, Built, Change, Normalizer, rewritten
from dialex.normalizing.storing import kept_in
from dialex.progress import Progress, silent, tracked
from dialex.results import Result
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import LINKED

LONGEST_LINE = 1_000_000


@dataclass(frozen=True)
class Normalized(Result):
    lines: list[str]
    changes: list[dict[str, Any]]
    """Each changed word, with its line and column from 1, and why."""


def _reason(change: Change) -> tuple[str, str]:
    if entry := change.entry:
        how = "in the lexicon" if entry.evidence == LINKED else f"{entry.evidence} in the lexicon,"
        return "lexicon", f"{how} with the score {entry.score:.2f} and the count {entry.times}"
    if change.sightings:
        return "bitext", f"linked so in the bitext, with the count {change.sightings}"
    return "sounds", ", ".join(
        f"{before or '∅'} → {after or '∅'}" for before, after in differences(change.written, change.reading)
    )


class LoadedNormalizer(Result):
    """A workspace's model, for as many texts as one likes."""

    def __init__(self, built: Built, reverse: bool, threshold: float, lexicon_only: bool) -> None:
        self.held_out = built.held_out
        """Its errors on the workspace's own pairs, each read by a model that had not seen it."""
        self._normalizer, self._order = Normalizer(built, reverse), -1 if reverse else 1
        self._threshold, self._lexicon_only = threshold, lexicon_only

    def _changes(self, number: int, line: object) -> list[Change]:
        if not isinstance(line, str):
            raise InputError(f"Line {number} must be text, not {line!r:.60}.")
        if len(line) > LONGEST_LINE:
            raise InputError(f"Line {number} has over {LONGEST_LINE:,} characters. Break it into paragraphs.")
        return [c for c in self._normalizer.changes(line, self._threshold) if c.entry or not self._lexicon_only]

    def _explained(self, number: int, change: Change) -> dict[str, Any]:
        (dialect, standard), (source, why) = (change.written, change.reading)[:: self._order], _reason(change)
        place = {"line": number, "column": change.start + 1, "dialect": dialect, "standard": standard}
        reasons = {"source": source, "confidence": round(change.confidence, 2), "why": why}
        return place | reasons | {"other_readings": ", ".join(change.others)}

    def __call__(self, line: str) -> str:
        return rewritten(line, self._changes(1, line))

    def stream(self, lines: Iterable[str]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        """Each line as soon as it is read, with its changes."""
        for number, line in enumerate(lines, 1):
            changes = self._changes(number, line)
            yield rewritten(line, changes), [self._explained(number, change) for change in changes]


@public
def load_normalizer(
    workspace: Where = None,
    *,
    vocabulary: File = (),
    threshold: float = LEAST_CONFIDENCE,
    lexicon_only: bool = False,
    reverse: bool = False,
    variety: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> LoadedNormalizer:
    """The model is built on first use and kept in the workspace, until its lexicon or the vocabulary changes."""
    if not 0 <= threshold <= 1:
        raise InputError("--threshold must lie between 0 and 1.")
    built = kept_in(Workspace.find(workspace), as_paths(vocabulary, None), Aim(reverse, variety or ""), progress)
    return LoadedNormalizer(built, reverse, threshold, lexicon_only)


@public
def normalize(
    lines: str | Iterable[str],
    workspace: Where = None,
    *,
    vocabulary: File = (),
    threshold: float = LEAST_CONFIDENCE,
    lexicon_only: bool = False,
    reverse: bool = False,
    variety: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Normalized:
    """By the workspace's lexicon. Case, punctuation and spacing stay, and no line depends on another."""
    lines = lines.split("\n") if isinstance(lines, str) else list(lines)
    normalizer = load_normalizer(
        workspace,
        vocabulary=vocabulary,
        threshold=threshold,
        lexicon_only=lexicon_only,
        reverse=reverse,
        variety=variety,
        progress=progress,
    )
    result = Normalized([], [])
    for line, changes in normalizer.stream(tracked(lines, "Normalising", len(lines), progress)):
        result.lines.append(line)
        result.changes.extend(changes)
    return result
