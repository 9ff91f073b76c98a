"""Whose the files are that one copy of a page has saved. A new name on it may be a mended one, or a second person's."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.grouping import grouped
from dialex.judging.returns.identity import Batch, Signature, are_corrections, is_nameless, last_answers
from dialex.workspace.verdicts import Answer, name_key

_ALIKE = 0.6


def _last_time(batches: Sequence[Batch]) -> str:
    return max((row.given for batch in batches for row in batch.rows), default="")


def age(batch: Batch) -> tuple[str, str]:
    """Greater for the file that was saved later."""
    return _last_time([batch]), batch.signature.named


def _are_alike(one: str, other: str) -> bool:
    short, long = sorted((name_key(one), name_key(other)), key=len)
    return short in long.split() or SequenceMatcher(None, short, long).ratio() >= _ALIKE


def _is_one_person(new: Batch, theirs: Sequence[Batch], is_typed: bool) -> bool:
    """A page changes `named` with every new name, unless the judge has said that it is only a correction."""
    is_same_naming = any(batch.signature.named == new.signature.named for batch in theirs)
    has_same_answers = _last_time([new]) == _last_time(theirs)
    if not (is_nameless(new.judge) or is_nameless(theirs[0].judge)):
        return is_typed and _are_alike(new.judge, theirs[0].judge) and (is_same_naming or has_same_answers)
    if has_same_answers or (is_same_naming and is_nameless(new.judge)):
        return True
    nameless, named = ([new], theirs) if is_nameless(new.judge) else (theirs, [new])
    # People name themselves late. A name that was erased is another matter.
    if max(batch.signature.named for batch in nameless) > max(batch.signature.named for batch in named):
        return False
    before, after = last_answers(nameless), last_answers(named)
    return are_corrections([(row.label, after[item].label) for item, row in before.items() if item in after])


def _join(path: Path, new: Batch, theirs: Sequence[Batch]) -> None:
    names = [batch for batch in [*theirs, new] if not is_nameless(batch.judge)]
    judge = max(reversed(names), key=lambda batch: age(batch)[::-1]).judge
    if other := next((batch.judge for batch in names if not batch.is_by(judge)), None):
        warn(f"{path} is from a page that also had the name {other}. All its answers count for {judge}.")
    for batch in (*theirs, new):
        batch.name(judge)


def _doubt(path: Path, new: Batch, rival: Batch) -> InputError:
    if is_nameless(rival.judge):
        for_one = f"import {rival.sheet} again with --judge {new.judge!r} first"
    else:
        for_one = f"give it --judge {rival.judge!r}"
    own = "a --judge of its own" if is_nameless(new.judge) else f"--judge {new.judge!r}"
    return InputError(
        f"{path} ({new.judge}) and {rival.sheet} ({rival.judge}) were saved from the same copy of a page, and may be "
        f"from two people. If so, give {path} {own}: each keeps the answers that they saved first. If they are from "
        f"one person, {for_one}."
    )


def attribute_copy(path: Path, new: Batch, is_typed: bool, is_offered: bool, earlier: Sequence[Batch]) -> None:
    """`earlier` are from the same copy. `new` is signed with the name typed into the page, or else from --judge."""
    same_file = [batch for batch in earlier if batch.checksum == new.checksum]
    if same_file and not is_offered:
        new.name(max(same_file, key=age).judge)
        return
    for batch in same_file:
        batch.signature = new.signature
    by_judge = grouped(earlier, lambda batch: name_key(batch.judge))
    is_known = by_judge.pop(name_key(new.judge), None) is not None
    same = [
        theirs
        for theirs in by_judge.values()
        if (not is_known or is_nameless(theirs[0].judge)) and _is_one_person(new, theirs, is_typed)
    ]
    if len(same) == 1:
        _join(path, new, same[0])
    elif by_judge and not is_known and not is_offered:
        raise _doubt(path, new, max(earlier, key=age))


def first_savers(batches: Sequence[Batch]) -> dict[Answer, Signature]:
    """The rows of one copy that another judge had saved before. A later file repeats all that the page holds."""
    saves = [(_last_time([batch]), batch) for batch in sorted(batches, key=age)]
    # By judge, since an answer is stored with only one of the files in which that judge sent it.
    held = {(name_key(batch.judge), row.id, row.given, row.content) for batch in batches for row in batch.rows}

    def saver(row: Answer) -> Batch:
        since = (batch for time, batch in saves if time >= row.given)
        return next(batch for batch in since if (name_key(batch.judge), row.id, row.given, row.content) in held)

    return {
        row: first.signature for batch in batches for row in batch.rows if not (first := saver(row)).is_by(batch.judge)
    }
