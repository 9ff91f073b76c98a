"""What people changed in the bitext: how it is found, kept in `bitext-edits.tsv`, and applied to a source's rows."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from dialex.errors import WorkspaceError, some, warn
from dialex.formats.writing.files import checksum
from dialex.formats.writing.spreadsheets import as_value, is_damaged
from dialex.grouping import grouped
from dialex.text.normal import nfc
from dialex.workspace.deriving.ancestry import versions
from dialex.workspace.folder import Workspace
from dialex.workspace.names import BITEXT, ROW_EDITS, source_keys, unedited
from dialex.workspace.records import DECIMALS, PAIR_COLUMNS, Pair
from dialex.workspace.storing.logs import read_log
from dialex.workspace.storing.tables import Table, pair_in
from dialex.workspace.verdicts import settled

_TEXTS = ("dialect", "standard")
_FIXED = ("id", "score", "cosine", "source")
"""The id follows from the texts, the scores are the miner's, and the source decides the licence."""
_TELLING = ("variety", "dialect_title", "standard_title")


class Edit(NamedTuple):
    """Of one row, as the lines before it have left it. All but `line` are the file's columns."""

    action: str
    source: str
    dialect: str
    standard: str
    where: Mapping[str, str]
    """Cells that tell the row from others of its source with the same texts."""
    cells: Mapping[str, str]
    line: int = 0

    def columns(self) -> list[str]:
        return [*self[:4], *(json.dumps(cells, ensure_ascii=False) * bool(cells) for cells in (self.where, self.cells))]


COLUMNS = Edit._fields[:-1]


def _cells(pair: Pair) -> dict[str, str]:
    def text(value: Any) -> str:
        return "" if value is None else str(round(value, DECIMALS) if isinstance(value, float) else value)

    return {column: text(value) for column, value in pair.columns().items()}


def stored_edits(workspace: Workspace) -> dict[str, list[Edit]]:
    """By the source's key."""
    found, path = defaultdict(list), workspace.path / ROW_EDITS
    for line, row in read_log(workspace.file(ROW_EDITS), COLUMNS, len(COLUMNS)).records(COLUMNS):
        try:
            where, cells = (json.loads(row[column] or "{}") for column in ("where", "cells"))
            if not all(isinstance(cell, str) for cell in (*where.values(), *cells.values())):
                raise ValueError("a value is no text")
            if row["action"].lower() not in ("add", "change", "delete"):
                raise ValueError(f"{row['action']!r} is not add, change or delete")
        except (ValueError, AttributeError, RecursionError) as error:
            raise WorkspaceError(f"{path}, line {line} is no edit ({error}). Mend it, or delete the line.") from error
        edit = Edit(row["action"].lower(), row["source"], row["dialect"], row["standard"], where, cells, line)
        found[edit.source].append(edit)
    return found


@dataclass
class Edited:
    before: Sequence[Pair]
    after: list[Pair | None]
    """In step with `before`, and then the added rows."""
    mended: set[Pair] = field(default_factory=set)
    """Those of the source's own rows whose text a person has written."""
    unmatched: list[Edit] = field(default_factory=list)
    flaws: Counter[str] = field(default_factory=Counter)
    """The source's rows that were left out before, by reason."""

    @property
    def present(self) -> list[Pair]:
        return list(filter(None, self.after))

    @property
    def added(self) -> list[Pair]:
        return list(filter(None, self.after[len(self.before) :]))

    @property
    def deleted(self) -> int:
        return self.after[: len(self.before)].count(None)


def _with_cells(pair: Pair, edit: Edit) -> Pair:
    cells = _cells(pair)
    if not edit.cells.keys().isdisjoint(_TEXTS):
        cells |= {"id": "", "pattern": ""}
    cells |= {**edit.cells, "source": pair.source}
    fresh = Pair.of(*(cells[column] for column in (*_TEXTS, "dialect_title", "standard_title")))
    cells |= {"id": cells["id"] or fresh.id, "pattern": cells["pattern"] or fresh.pattern}
    return pair_in(cells, (Path(ROW_EDITS), edit.line))


def _has_all_of(pair: Pair, typed: Pair) -> bool:
    return typed.variety in ("", pair.variety) and {*typed.extra} <= {*pair.extra}


def _best_fit(edit: Edit, alike: Mapping[int, Pair]) -> int:
    """An empty cell fits any, since a new version of the source may have more columns or fewer. -1 for none."""
    fits = {}
    for position in reversed(list(alike)):
        cells = _cells(alike[position])
        compared = [(cells.get(column, ""), cell) for column, cell in edit.where.items()]
        if not any(own and cell and own != cell for own, cell in compared):
            fits[position] = sum(own == cell for own, cell in compared)
    return max(fits, key=fits.__getitem__, default=-1)


def edited(pairs: Sequence[Pair], edits: Sequence[Edit], source: str) -> Edited:
    rows, by_texts = Edited(pairs, list(pairs)), defaultdict[tuple[str, ...], dict[int, Pair]](dict)
    for position, pair in reversed(list(enumerate(pairs if edits else ()))):
        by_texts[pair[1:3]][position] = pair
    for edit in edits:
        alike = by_texts[edit.dialect, edit.standard]
        if edit.action == "add":
            position, old = len(rows.after), Pair.of(edit.dialect, edit.standard)._replace(source=source)
            rows.after.append(old)
        else:  # A row that was edited before comes first: its twin may be a candidate that nobody sees.
            if (position := _best_fit(edit, alike)) < 0:
                rows.unmatched.append(edit)
                continue
            old = alike.pop(position)
        rows.after[position] = new = None if edit.action == "delete" else _with_cells(old, edit)
        if new:
            by_texts[new[1:3]][position] = new
    for position, typed in enumerate(rows.after[len(pairs) :], len(pairs)):
        own = (pair for n, pair in by_texts[typed[1:3]].items() if n < len(pairs)) if typed else ()
        if typed and any(pair.score is None and _has_all_of(pair, typed) for pair in own):
            rows.after[position] = None  # It has since been put into the source's file, too.
    rows.mended = {new for old, new in zip(pairs, rows.after, strict=False) if new and new[1:3] != old[1:3]}
    return rows


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """In the columns that the file has."""


def _matched(before: Sequence[Row], after: Sequence[Row]) -> tuple[list[tuple[Row, Row]], list[Row], list[Row]]:
    """The rows that are on both sides, those that went, and those that came. Content decides before the id does."""
    columns = list(after[0].cells) if after else []
    every = [column for column in columns if column not in ("id", "score", "cosine")]
    keys = [every, [*_TEXTS, "source", *_TELLING], [*_TEXTS, "source"], ["id", "source", *_TELLING], ["id", "source"]]
    keys += [["id"], *([] if "id" in columns else [[side, "source"] for side in _TEXTS])]
    both = []
    for key in ([c for c in key if c in columns] for key in keys if "id" in columns or "id" not in key):
        waiting, unmatched = defaultdict(list), []
        for old in reversed(before):
            waiting[tuple(old.cells.get(column, "") for column in key)].append(old)
        for new in after:
            if same := waiting.get(tuple(new.cells[column] for column in key)):
                both.append((same.pop(), new))
            else:
                unmatched.append(new)
        before, after = sorted(old for same in waiting.values() for old in same), unmatched
    return both, list(before), list(after)


def _is_same(old: str, new: str) -> bool:
    """A stray quotation mark in one row makes those around other cells pass for text."""
    return nfc(new) in (nfc(old), nfc('"' + old.replace('"', '""') + '"'))


class Changes(NamedTuple):
    edits: list[Edit]
    refused: list[str]


def changes(before: Sequence[Row], after: Sequence[Row], keys: Mapping[str, str], keeps_ids: bool = False) -> Changes:
    """`keys` has each source's key by its name, and under no name the one for rows that name none."""
    twins = Counter(tuple(row.cells.get(column, "") for column in (*_TEXTS, "source")) for row in before)

    def edit(action: str, row: Mapping[str, str], cells: Mapping[str, str]) -> Edit:
        name, texts = row.get("source", ""), [row[side] for side in _TEXTS]
        telling = (c for c in row if c in _TELLING or c not in PAIR_COLUMNS) if twins[*texts, name] > 1 else ()
        where = {column: row[column] for column in telling if action != "add"}
        return Edit(action, keys.get(name, keys.get("", "")), texts[0], texts[1], where, cells)

    both, gone, typed = _matched(before, after)
    found = Changes([edit("delete", old.cells, {}) for old in gone], [])
    for old, new in sorted(both, key=lambda pair: pair[1].line):
        was = defaultdict(str, old.cells)
        cells = {column: cell for column, cell in new.cells.items() if not _is_same(was[column], cell)}
        for column, cell in list(cells.items()):
            if column in _FIXED or is_damaged(was[column], cell) or as_value(was[column]) == as_value(cell):
                del cells[column]
                found.refused.extend([f"line {new.line}, {column}"] * (column != "id"))
        if cells:
            found.edits.append(edit("change", old.cells, cells | ({"id": was["id"]} if keeps_ids else {})))
    found.edits.sort(key=lambda one: not one.cells.keys().isdisjoint(_TEXTS))  # New texts may be another row's old.
    kept = grouped((new for _, new in both if typed), lambda new: new.cells["dialect"])
    for line, row in typed:
        if not (row["dialect"] and row["standard"]):
            found.refused.append(f"line {line}, which lacks a side")
            continue
        if any(all(old.cells.get(c, "") == row[c] for c in row if c != "id") for old in kept.get(row["dialect"], ())):
            found.refused.append(f"line {line}, which repeats a row (raise its `repeats`)")
            continue
        found.refused.extend([f"line {line}, source"] * (row.get("source", "") not in ("", *keys)))
        own = (c for c in row if c not in (*_TEXTS, *_FIXED, "pattern") and row[c] != "1" * (c == "repeats"))
        found.edits.append(edit("add", row, {column: row[column] for column in own}))
    return found


def rows_in(table: Table) -> list[Row]:
    rows = []
    for line, row in table.pair_records():
        cells = _cells(pair_in(row, (table.path, line)))
        rows.append(Row(line, {column: row[column] if column == "id" else cells.get(column, "") for column in row}))
    return rows


def rows_of(pairs: Sequence[Pair]) -> list[Row]:
    empty = {column: "" for pair in pairs for column, _ in pair.extra}
    return [Row(line, empty | _cells(pair)) for line, pair in enumerate(pairs, 2)]


def record(workspace: Workspace, name: str, found: Changes) -> str:
    path, right = workspace.path / name, settled(workspace, "sentences")
    written = (_with_cells(Pair.of(*edit[2:4]), edit) for edit in found.edits if edit.action != "delete")
    if wrong := [pair.dialect for pair in written if right.get(pair.id) is False]:
        warn(f"These rows of {path} were judged wrong, and stay out until that verdict is withdrawn: {some(wrong)}")
    if found.refused:
        warn(
            f"These edits of {path} are not taken: {some(found.refused)}. Scores and sources can't be edited there, "
            f"and what a spreadsheet has garbled is no edit. {workspace.store.set_aside(name)}"
        )
    lines = [edit.columns() for edit in found.edits]
    workspace.stage_lines(ROW_EDITS, COLUMNS, lines, typed=len(COLUMNS), followers=[unedited(name)])
    counts = ", ".join(f"{n:,} {action}" for action, n in Counter(edit.action for edit in found.edits).items())
    return (
        counts and f"Your edits of {path} ({counts}) are now in {ROW_EDITS}. To take one back, delete its line there."
    )


def _ids(rows: Sequence[Row]) -> set[str]:
    return {key for row in rows if re.fullmatch("p[0-9a-f]{15}", key := row.cells.get("id", ""))}


def take_edits(workspace: Workspace, name: str) -> str:
    """Gives what to say once they are written."""

    def read(path: Path) -> list[Row]:
        return rows_in(Table(path, checksum(path) == workspace.manifest["written"].get(name)))

    if not (rows := versions(workspace, name, read, _ids, lambda new, old: len(_ids(new) - _ids(old)))):
        return ""
    keys = workspace.read_json(source_keys(name))
    return record(workspace, name, changes(*rows, keys | {"": "" if name == BITEXT else next(iter(keys.values()), "")}))
