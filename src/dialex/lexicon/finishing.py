"""From the aligner's candidates to the stored lexicon, and back: corrections, verdicts and the threshold."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from dialex.errors import WorkspaceError, warn
from dialex.formats.writing import Writer, checksum, replacing, tsv
from dialex.lexicon.analysis import analyse
from dialex.lexicon.corrections import Correction, corrected
from dialex.lexicon.learning import Settings, cut
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import AlignRecord
from dialex.workspace.names import LEXICON, REJECTED, SET_ASIDE, UNCORRECTED, UNEDITED
from dialex.workspace.records import Entry
from dialex.workspace.verdicts import item_id, settled

IDENTICAL = "the same on both sides"
_REASONS = {"": "below the threshold", "rejected": "rejected by a correction", "judged wrong": "judged wrong"}


class Finished(NamedTuple):
    lexicon: list[Entry]
    record: AlignRecord
    files: dict[str, Writer]


def stored_settings(record: AlignRecord) -> Settings:
    stored: dict[str, Any] = dict(record["settings"])
    return Settings(**{field.name: stored[field.name] for field in fields(Settings)})


def with_verdicts(workspace: Workspace) -> Callable[[Entry], Entry]:
    right = settled(workspace, "words")

    def judged(entry: Entry) -> Entry:
        if entry.status in ("accepted", "rejected", "added"):  # The user's corrections overrule the judges.
            return entry
        verdict = right.get(item_id("words", entry.dialect, entry.standard)) if right else None
        return entry._replace(status="" if verdict is None else "judged right" if verdict else "judged wrong")

    return judged


def _cut(record: AlignRecord, entries: Sequence[Entry]) -> Finished:
    settings = stored_settings(record)
    lexicon, rejected = cut(entries, settings)
    if not lexicon:
        cause = "no entry reached the threshold" if entries else "no two different words were linked"
        warn(f"The lexicon is empty: {cause}.")
    dropped = Counter(_REASONS[entry.status] for entry in rejected)
    dropped[IDENTICAL] = record["dropped"]["entries"].get(IDENTICAL, 0)
    record = record | {
        "counts": record["counts"] | {"entries": len(lexicon)},
        "dropped": record["dropped"] | {"entries": dict((+dropped).most_common())},
        "analysis": analyse(lexicon, settings.quartile_by == "standard"),
    }
    files = dict.fromkeys((LEXICON, UNEDITED), tsv(Entry._fields, lexicon))
    return Finished(lexicon, record, files | {REJECTED: tsv(Entry._fields, rejected)})


def finished(
    workspace: Workspace,
    record: AlignRecord,
    candidates: Sequence[Entry],
    corrections: Sequence[Correction],
    describe: Callable[[str, str], Entry],
) -> Finished:
    """The lexicon at the record's threshold, the record brought up to date, and the files of entries.

    `describe` is asked about pairs that a person added. They have the score 1.
    """
    judged = with_verdicts(workspace)

    def is_kept(entry: Entry) -> bool:
        status = judged(entry).status
        return status not in _REASONS if status else entry.score >= record["settings"]["threshold"]

    entries, applied = corrected(candidates, corrections, lambda *pair: describe(*pair)._replace(score=1.0), is_kept)
    after = {entry.key: entry._replace(status="") for entry in entries if corrections}
    rewritten = sorted(_bare(entry) for entry in candidates if after.get(entry.key, entry) != entry)
    done = _cut(record | {"corrections": dict(applied)}, list(map(judged, entries)))
    return done._replace(files=done.files | {UNCORRECTED: tsv(Entry._fields, rewritten)})


def _bare(entry: Entry) -> Entry:
    return entry._replace(status="", group="", quartile=1)


def _has(workspace: Workspace, name: str) -> bool:
    return name in workspace.manifest["written"] and (workspace.path / name).exists()


def is_edited(workspace: Workspace) -> bool:
    return workspace.manifest["written"].get(LEXICON) not in (None, workspace.checksum(LEXICON))


def unedited_entries(workspace: Workspace) -> list[Entry]:
    """The lexicon as dialex wrote it, if the workspace is new enough to know that."""
    return workspace.entries(UNEDITED if _has(workspace, UNEDITED) else LEXICON)


def stored_candidates(workspace: Workspace) -> list[Entry]:
    """As the aligner gave them, with every correction and verdict undone."""
    if is_edited(workspace) and not _has(workspace, UNEDITED):
        raise WorkspaceError(
            f"{workspace.path / LEXICON} was edited, and there is no copy to compare it with. Run `dialex align`, "
            f"which keeps it in {SET_ASIDE}/, and give `dialex correct` that file."
        )
    entries = [*unedited_entries(workspace), *workspace.entries(REJECTED)]
    entries += workspace.entries(UNCORRECTED) if _has(workspace, UNCORRECTED) else []
    return list({entry.key: _bare(entry) for entry in entries if entry.status != "added"}.values())


def unedited_twin(workspace: Workspace, edited: Path) -> str:
    """Where the lexicon that this file was edited from is kept, once it is no longer the workspace's."""
    return f"{SET_ASIDE}/unedited/{checksum(edited)[:12]}.tsv"


def keep_unedited_twin(workspace: Workspace) -> None:
    """An edited lexicon is about to be set aside. Only its twin will then tell which rows were deleted."""
    if (workspace.path / LEXICON).is_file() and is_edited(workspace) and _has(workspace, UNEDITED):
        with replacing(workspace.path / unedited_twin(workspace, workspace.path / LEXICON)) as (temporary,):
            shutil.copyfile(workspace.path / UNEDITED, temporary)


def recut_lexicon(workspace: Workspace, threshold: float, origin: str) -> int:
    """Rewrite the lexicon from the stored entries, with no new alignment. Returns its new size."""
    record = workspace.step("align")
    settings = record["settings"] | {"threshold": threshold, "threshold_from": origin}
    entries = map(with_verdicts(workspace), [*unedited_entries(workspace), *workspace.entries(REJECTED)])
    lexicon, record, files = _cut(record | {"settings": settings}, list(entries))
    keep_unedited_twin(workspace)
    workspace.amend("align", record, files)
    return len(lexicon)
