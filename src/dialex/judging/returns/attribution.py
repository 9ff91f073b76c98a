"""Who gave the returned sheets' answers. One person must not become two judges, nor two people one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.grouping import grouped
from dialex.judging.returns.identity import Batch, Signature, download_of, is_nameless
from dialex.judging.returns.nameless_files import attribute_file, name_stored
from dialex.judging.returns.page_copies import age, attribute_copy, first_savers
from dialex.judging.returns.reading import Returned, Table
from dialex.text.normal import one_line
from dialex.workspace.naming import relative_way
from dialex.workspace.verdicts import Answer, name_key


class _Claim(NamedTuple):
    """A sheet, the name that it holds and the one from --judge. Either may be empty."""

    path: Path
    returned: Returned
    batch: Batch
    own: str
    offered: str


def _folder(path: Path, home: Path) -> str:
    return one_line(relative_way(path.absolute().parent, home))


def _claim(table: Table, returned: Returned, offered: str, home: Path) -> _Claim:
    judges, copies = table.judges, table.copies
    if len(judges) > 1:
        raise InputError(f"{table.path} names several judges ({', '.join(judges[:3])}). Save a sheet for each.")
    if len(copies) > 1:
        raise InputError(f"{table.path} joins {len(copies)} copies of a page. Import the files as they were saved.")
    own = judges[0] if judges else ""
    if copies:
        signature = Signature(own or offered or f"unnamed-{copies[0][-6:]}", copies[0], table.named)
    elif own or offered:
        signature = Signature(own or offered)
    else:
        signature = Signature(download_of(table.path.name)[0], folder=_folder(table.path, home))
    batch = Batch(one_line(table.path.name), returned.checksum, signature, [*returned.answers, *returned.remarks])
    return _Claim(table.path, returned, batch, own, offered)


def _origin(row: Answer) -> tuple[str, str, Signature, str]:
    return row.sheet, row.sheet_checksum, Signature(row.judge, row.copy, row.named, row.folder), row.kind


def _stored_batches(known: Sequence[Answer]) -> dict[tuple[str, str, Signature, str], Batch]:
    return {origin: Batch(*origin[:3], rows, is_stored=True) for origin, rows in grouped(known, _origin).items()}


def _attribute_files(claims: Sequence[_Claim], stored: Sequence[Batch], home: Path) -> None:
    earlier = [batch for batch in stored if not batch.signature.copy]
    for path, returned, batch, own, offered in claims:
        if offered and not own:
            name_stored(path, batch, returned.blank_items, _folder(path, home), earlier)
        elif not own:
            attribute_file(path, batch, returned.blank_items, earlier)
        earlier.append(batch)


def _attribute_copy(claims: Sequence[_Claim], stored: Sequence[Batch]) -> dict[Answer, Signature]:
    """For the files of one copy. Gives the rows that are not their file's judge's."""
    earlier = list(stored)
    batches = [*stored, *(claim.batch for claim in claims)]
    is_disputed = len({name_key(batch.judge) for batch in batches if not is_nameless(batch.judge)}) > 1
    for path, _, batch, own, offered in sorted(claims, key=lambda claim: age(claim.batch)):
        is_offered = bool(offered) and (is_disputed or batch.is_by(offered))
        if is_offered:
            batch.name(offered)
        attribute_copy(path, batch, batch.is_by(own), is_offered, earlier)
        earlier.append(batch)
    return first_savers(earlier)


def _sign(claim: _Claim, elsewhere: dict[Answer, Signature]) -> None:
    path, returned, batch, own, offered = claim
    if own and offered and batch.is_by(own) and not batch.is_by(offered):
        warn(f"{path} names its judge, {own}, so --judge {offered} is not used.")
    if batch.signature.copy and is_nameless(batch.judge):
        warn(f"{path} names no judge, so it counts for {batch.judge}. To name them, import it again with --judge.")
    if savers := [elsewhere[row].judge for row in returned.answers if row in elsewhere]:
        names = " and ".join(sorted(set(savers)))
        warn(f"{len(savers)} answers in {path} were saved by {names} before, and don't count for {batch.judge}.")
    returned.judge = batch.judge
    returned.answers, returned.remarks = (
        [batch.signature.on(row) for row in rows if row not in elsewhere]
        for rows in (returned.answers, returned.remarks)
    )


def attribute(
    tables: Sequence[Table], returned: Sequence[Returned], offered: Sequence[str], known: Sequence[Answer], home: Path
) -> list[Answer]:
    """Sign what each table has `returned`, and give the `known` answers with the judges that they now have.

    Folders are told from `home`, so that they stay true when the whole project moves.
    """
    if offered and len(offered) != len(tables):
        raise InputError(
            f"There are {len(tables)} sheets and {len(offered)} --judge. Give one for each sheet, in order."
        )
    names = list(map(one_line, offered)) or [""] * len(tables)
    claims = [_claim(*sheet, home) for sheet in zip(tables, returned, names, strict=True)]
    stored = _stored_batches(known)
    _attribute_files([claim for claim in claims if not claim.batch.signature.copy], list(stored.values()), home)
    elsewhere: dict[Answer, Signature] = {}
    for copy, own in grouped(claims, lambda claim: claim.batch.signature.copy).items():
        if copy:
            elsewhere |= _attribute_copy(own, [batch for batch in stored.values() if batch.signature.copy == copy])
    spelling: dict[str, str] = {}
    for batch in stored.values():
        spelling.setdefault(name_key(batch.judge), batch.judge)
    for claim in claims:
        claim.batch.name(spelling.setdefault(name_key(claim.batch.judge), claim.batch.judge))
        _sign(claim, elsewhere)
    return [elsewhere.get(row, stored[_origin(row)].signature).on(row) for row in known]
