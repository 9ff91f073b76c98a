"""What a person changed in an exported spreadsheet or in `lexicon.tsv`, as corrections."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, some, warn
from dialex.formats.tables.rows import header_name
from dialex.formats.writing.spreadsheets import is_damaged
from dialex.grouping import grouped
from dialex.lexicon.editing.article_cells import ArticleEdits, Change
from dialex.lexicon.editing.corrections import Correction
from dialex.lexicon.editing.sheets import EDITABLE, SheetRow, named, truth_of
from dialex.lexicon.selecting import has_wildcard
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import Entry, Key, Pair

_ACTIONS = {("status", "rejected"): "reject", ("status", "accepted"): "accept", ("checked", "true"): "accept"}


def _origins(rows: Iterable[SheetRow], missing: Iterable[SheetRow]) -> dict[SheetRow, SheetRow]:
    """For each row whose words were changed, the missing one with its score."""
    alike, origins = defaultdict(list), {}
    for old in missing:
        alike[old.evidence].append(old)
    for row in rows:
        choices = alike[row.evidence]
        sharing = [old for old in choices if old.key[0] == row.key[0] or old.key[1] == row.key[1]]
        if sharing or len(choices) == 1:
            origins[row] = (sharing or choices)[0]
            choices.remove(origins[row])
    return origins


def reconstructed(
    path: Path, rows: Sequence[SheetRow], lexicon: Sequence[Entry], candidates: Sequence[Entry], is_complete: bool
) -> tuple[list[SheetRow], list[SheetRow], list[SheetRow]]:
    """For a sheet that does not tell what it held: the rows that are no leftovers, what it surely held, and what it
    lacks but may never have held."""
    proposed, present = {entry.key: SheetRow.of(entry) for entry in candidates}, {row.key for row in rows}
    known = proposed | {entry.key: SheetRow.of(entry) for entry in lexicon}
    missing = [entry for entry in lexicon if entry.key not in present]
    scored = [row for row in rows if row.evidence]
    strangers = [row for row in scored if row.key not in known or known[row.key].evidence != row.evidence]
    origins = _origins(strangers, map(SheetRow.of, missing))
    outdated = [] if is_complete else [row for row in strangers if row not in origins]
    if outdated:
        warn(
            f"{len(outdated):,} rows of {path} have another score than the lexicon has ({named(outdated)}), so it "
            "seems to be from an earlier `align`. Only its rows with no score are taken. If it is not, add --complete."
        )
        rows, origins = [row for row in rows if not row.evidence], {}
    # What a correction has changed since is as the sheet had it, and no edit.
    held = [
        proposed[row.key] if row.key in proposed and row[:3] == proposed[row.key][:3] else known[row.key]
        for row in rows
        if row.evidence and row.key in known and row not in origins
    ]
    # A filter, another threshold or a later correction explains a missing row as well as a deletion does.
    changed = set(origins.values())
    # An entry whose kind a person gave does not show that the sheet held the others of that kind.
    kinds = {known[key].kind for key in present & proposed.keys() if known[key].kind == proposed[key].kind}
    # Nor does one that a person typed in, or added earlier, show that it held the others of its evidence.
    exported, now = {row.key for row in scored} or present, {entry.key: entry.evidence for entry in lexicon}
    evidence = {e.evidence for e in candidates if e.key in exported and now.get(e.key, e.evidence) == e.evidence}
    of_added = evidence | {now[key] for key in exported & now.keys()}
    doubted = list[SheetRow]()
    for entry, row in zip(missing, map(SheetRow.of, missing), strict=True):
        was_held = (
            is_complete and row.kind in kinds and entry.evidence in (of_added if entry.status == "added" else evidence)
        )
        (held if row in changed or was_held else doubted).append(row)
    return list(rows), held, doubted if is_complete or (scored and not outdated) else []


class Edits(NamedTuple):
    corrections: list[Correction]
    refused: list[str]

    def refusal(self, path: Path) -> str:
        return (
            f"These edits of {path} are not taken: {some(self.refused)}. These columns are read back: the two words, "
            f"kind, {', '.join(EDITABLE)}; `accepted` or `rejected` as a status, and a tick as checked."
        )


def _of_words(row: SheetRow, old: SheetRow | None, path: Path) -> Correction | None:
    kind, was = "" if old and old.kind == row.kind else row.kind, old[:2] if old else ("", "")
    if was != row[:2] and (has_wildcard("".join(row[:2])) or any(map(is_damaged, was, row[:2]))):
        raise InputError(
            f"{path}, line {row.line}: {named([row])} is no word pair. If letters were lost, save the sheet as "
            "xlsx or UTF-8, or give --encoding. Wildcards belong in corrections.tsv."
        )
    if not old:
        return Correction("add", row.dialect, row.standard, new_kind=kind)
    if was != row[:2]:
        dialect, standard = (new if new != word else "" for new, word in zip(row[:2], was, strict=True))
        return Correction("replace", old.dialect, old.standard, standard, dialect, kind)
    return Correction("classify", row.dialect, row.standard, new_kind=kind) if kind else None


def edits(
    path: Path,
    rows: Sequence[SheetRow],
    held: Sequence[SheetRow],
    lexicon: Callable[[], Mapping[Key, Entry]],
    sentences: Callable[[], Mapping[str, Pair]],
) -> Edits:
    """`lexicon` and `sentences` tell what an edit of an article refers to."""
    before, present = grouped(held, lambda row: row.key), {row.key for row in rows}
    missing = [old for old, *_ in before.values() if old.key not in present]
    origins = _origins((r for r in rows if not before[r.key] or before[r.key][0].evidence != r.evidence), missing)
    changed, changes, outdated = set(origins.values()), [], []
    found = Edits([Correction("reject", old.dialect, old.standard) for old in missing if old not in changed], [])
    for row in rows:
        old = origins.get(row) or next(iter(before[row.key]), None)
        found.corrections.extend(filter(None, [_of_words(row, old, path)]))
        is_emptied = bool(old and old.kind) and dict(row.cells).get("kind") == ""
        # A cell is no edit if it is as any version of the row had it.
        first, *others = map(row.changed_since, before[old.key] if old else [None])
        filled = {column: cell for column, cell in first.items() if all(column in other for other in others)}
        outdated += [row] * any(column in first and column not in filled for column in EDITABLE)
        changes.append(Change(row, old, {column: filled.pop(column) for column in EDITABLE if column in filled}))
        for column, cell in (filled | ({"kind": ""} if is_emptied else {})).items():
            if action := _ACTIONS.get((column, "true" if truth_of(cell) else cell.lower())):
                found.corrections.append(Correction(action, row.dialect, row.standard))
            else:
                found.refused.append(f"line {row.line}, {header_name(column)}")
    if outdated:
        warn(
            f"{len(outdated):,} rows of {path} have cells as they were before a correction ({named(outdated)}). "
            f"That undoes nothing. To take a correction back, delete its line in {CORRECTIONS}."
        )
    if any(change.cells for change in changes):
        found.corrections.extend(ArticleEdits(path, changes, lexicon(), sentences).corrections())
    return found._replace(corrections=list(dict.fromkeys(found.corrections)))
