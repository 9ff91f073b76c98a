"""Whose a spreadsheet is that names no judge. Its file name is a guess, which must never join two people."""

from collections.abc import Sequence, Set
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.judging.returns.identity import (
    Batch,
    Item,
    Signature,
    are_corrections,
    download_of,
    is_nameless,
    last_answers,
)
from dialex.workspace.verdicts import name_key


def _namesakes(new: Batch, earlier: Sequence[Batch]) -> list[Batch]:
    stem, kinds = name_key(download_of(new.sheet)[0]), {row.kind for row in new.rows}
    return [
        batch
        for batch in earlier
        if name_key(download_of(batch.sheet)[0]) == stem and batch.rows and batch.rows[0].kind in kinds
    ]


def _lay_in(batch: Batch, folder: str) -> bool:
    """No folder is stored where the judge was named, nor in the oldest workspaces."""
    return batch.signature.folder in (folder, "")


def _is_filled_further(new: Batch, own: Sequence[Batch]) -> bool:
    """One of the two holds every answer of the other, so joining them supersedes nothing."""
    before, after = ({(item, row.content) for item, row in last_answers(some).items()} for some in (own, [new]))
    return before <= after or after <= before


def _is_corrected(new: Batch, own: Sequence[Batch], blanks: Set[Item]) -> bool:
    after = dict.fromkeys(blanks, "") | {item: row.label for item, row in last_answers([new]).items()}
    return are_corrections([(row.label, after[item]) for item, row in last_answers(own).items() if item in after])


def name_stored(path: Path, new: Batch, blanks: Set[Item], folder: str, earlier: Sequence[Batch]) -> None:
    """A file that is imported again with --judge takes its answers along, or they would count twice."""
    stem = download_of(new.sheet)[0]
    if new.is_by(stem):
        return
    guessed = [batch for batch in _namesakes(new, earlier) if batch.is_by(stem) and _lay_in(batch, folder)]
    versions = [batch for batch in guessed if batch.sheet == new.sheet and _is_corrected(new, [batch], blanks)]
    if any(batch.checksum == new.checksum for batch in versions):
        for batch in versions:
            batch.signature = Signature(new.judge)
        warn(f"The answers from {path} counted for {stem}, and now count for {new.judge}.")
    if (left := [batch for batch in guessed if batch.is_by(stem)]) and _is_filled_further(new, left):
        warn(
            f"{path} agrees throughout with {left[-1].sheet}, which counts for {stem}. If that is {new.judge} too, "
            "agreement is inflated: give their rows one name in judgements.tsv."
        )


def attribute_file(path: Path, new: Batch, blanks: Set[Item], earlier: Sequence[Batch]) -> None:
    """`new` is signed with its file's stem. That stands, unless another file of that stem puts it in doubt."""
    namesakes, answered = _namesakes(new, earlier), last_answers([new]).keys()
    if same := [batch for batch in namesakes if batch.checksum == new.checksum]:
        new.signature = max(same, key=lambda batch: batch.sheet == new.sheet).signature
        return
    own = [batch for batch in namesakes if batch.is_by(new.judge)]
    others = [batch for batch in namesakes if batch not in own and answered & last_answers([batch]).keys()]
    if not answered or not (own or others):
        return
    beside = [batch for batch in own if _lay_in(batch, new.signature.folder)]
    is_in_place = any(batch.sheet == new.sheet for batch in beside)
    if beside and _is_filled_further(new, own):
        if not is_in_place:
            warn(f"{path} agrees with {beside[-1].sheet} throughout, so both count for {new.judge}.")
        return
    # A page saves under one name for everybody, and a place that two judges' files have taken is nobody's.
    is_shared = is_nameless(new.judge) or any(batch.sheet == new.sheet for batch in others)
    if is_in_place and not is_shared and _is_corrected(new, own, blanks):
        return
    rival = (own or others)[-1]
    raise InputError(
        f"{path} names no judge, and its answers differ from those in {'an earlier ' * (rival.sheet == new.sheet)}"
        f"{Path(rival.signature.folder, rival.sheet)}, so they may be from two people. Give each sheet a --judge: "
        f"different names for two people, {rival.judge!r} for one."
    )
