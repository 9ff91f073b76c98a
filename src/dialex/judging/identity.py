"""Who gave a returned sheet's answers. One person must not become two judges, nor two people one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.judging.reading import Table
from dialex.text.normal import one_line
from dialex.workspace.verdicts import Answer, name_key

_COPY_MARKS = re.compile(r"(?<=.)(?: ?\((\d+)\)| - (?:Copy|Kopie)| copy| Kopie)+$")
_NO_NAME = re.compile(r"unnamed-\w{6}|.+-(?:sentences|words)-answers")
"""The second is the file of a page that has no copy id, saved with no name."""


class Signature(NamedTuple):
    """The fields of an `Answer` that tell whose it is."""

    judge: str
    copy: str = ""
    named: str = ""
    folder: str = ""


def is_nameless(judge: str) -> bool:
    return _NO_NAME.fullmatch(judge) is not None


def download_of(file_name: str) -> tuple[str, int]:
    """A file's stem without what downloading or copying adds, and its number: `B (2).csv` gives B and 2."""
    stem = Path(file_name).stem
    marks = _COPY_MARKS.search(stem)
    return (one_line(stem[: marks.start()]), int(marks[1] or 0)) if marks else (one_line(stem), 0)


def _folder(path: Path, home: Path) -> str:
    folder, home = path.absolute().parent.resolve(), home.resolve()
    return one_line(Path(os.path.relpath(folder, home) if folder.anchor == home.anchor else folder).as_posix())


def _claim(table: Table, offered: str, home: Path) -> Signature:
    own, copies = table.judges, table.copies
    if len(own) > 1:
        raise InputError(f"{table.path} names several judges ({', '.join(own[:3])}). Save a sheet for each.")
    if len(copies) > 1:
        raise InputError(f"{table.path} joins {len(copies)} copies of a page. Import the files as they were saved.")
    copy = copies[0] if copies else ""
    if own:
        if offered and name_key(own[0]) != name_key(offered):
            warn(f"{table.path} names its judge, {own[0]}, so --judge {offered} is not used.")
        return Signature(own[0], copy, table.named if copy else "")
    if offered or copy:
        return Signature(offered or f"unnamed-{copy[-6:]}", copy)
    return Signature(download_of(table.path.name)[0], folder=_folder(table.path, home))


def _owners(claims: Sequence[Signature]) -> dict[str, Signature]:
    """By copy: the name that was typed last, else the last one from --judge, else none."""
    ranked = sorted(claims, key=lambda claim: (claim.named, not is_nameless(claim.judge)))
    return {claim.copy: claim for claim in ranked if claim.copy}


def identify(
    tables: Sequence[Table], offered: Sequence[str], known: Sequence[Answer], home: Path
) -> tuple[list[Signature], list[Answer]]:
    """Each sheet's signature, and the `known` answers with the names that their copies now have.

    Folders are told from `home`, so that they stay true when the whole project moves.
    """
    if offered and len(offered) != len(tables):
        raise InputError(
            f"There are {len(tables)} sheets and {len(offered)} --judge. Give one for each sheet, in order."
        )
    claims = [_claim(table, one_line(offered[n]) if offered else "", home) for n, table in enumerate(tables)]
    earlier = list(dict.fromkeys(Signature(row.judge, row.copy, row.named) for row in known))
    spelling = {name_key(claim.judge): claim.judge for claim in reversed([*earlier, *claims])}
    earlier, claims = ([c._replace(judge=spelling[name_key(c.judge)]) for c in some] for some in (earlier, claims))
    owners = _owners([*earlier, *claims])
    for copy, table in {claim.copy: table for claim, table in zip(claims, tables, strict=True) if claim.copy}.items():
        judge, names = owners[copy].judge, {claim.judge for claim in (*earlier, *claims) if claim.copy == copy}
        if others := sorted(name for name in names - {judge} if not is_nameless(name)):
            warn(f"{table.path} is from a page that also had the name {others[0]}. All its answers count for {judge}.")
        elif is_nameless(judge):
            warn(f"{table.path} names no judge, so it counts for {judge}. To name them, import it again with --judge.")
    renamed = [
        row._replace(judge=owner.judge, named=owner.named) if (owner := owners.get(row.copy)) else row for row in known
    ]
    return [owners.get(claim.copy, claim) for claim in claims], renamed


def check_one_person(path: Path, answer: Answer, earlier: Answer) -> None:
    """Two answers on an item may share nothing but a file name. Another folder, or a page's default, is no proof."""
    if not (answer.folder and earlier.folder):
        return
    if answer.folder != earlier.folder or (is_nameless(answer.judge) and answer.content != earlier.content):
        raise InputError(
            f"{path} and {Path(earlier.folder, earlier.sheet)} answer the same items and name no judge, so they may "
            f"be from two people. Give each sheet a --judge: different names for two people, {answer.judge!r} for one."
        )
