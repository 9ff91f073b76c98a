"""What a person changed in an exported spreadsheet or in `lexicon.tsv`, as corrections."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from dialex.errors import InputError, some, warn
from dialex.formats.spreadsheets import FORMULA_START, is_damaged
from dialex.formats.tables import header_name, is_workbook, read_columns
from dialex.formats.word_lists import words_of_row
from dialex.lexicon.editing.corrections import Correction
from dialex.lexicon.selecting import has_wildcard
from dialex.text.normal import digest, nfc, one_line, word_form, word_key, xml_safe
from dialex.workspace.records import DECIMALS, DETAILS, KINDS, Entry, Key
from dialex.workspace.storing.tables import TRUTH

_HELD = ("dialect", "standard", "kind", "lemma", "score", "count")
HELD_COLUMNS = [f"exported_{field}" for field in (*_HELD, "cells", "after")]
"""Of an export's hidden tab, which tells what it held. `after` tells it from an equal export before a correction."""

EXPORT_COLUMNS = ("dialect_example", "standard_example", "page", "url", "example_source", "headword", "homograph")
_READ_BACK = ("dialect", "standard", "kind", "status", "checked")
_OURS = {*Entry._fields, *EXPORT_COLUMNS, *_READ_BACK}
_OPTIONAL = ("evidence", *DETAILS)  # An export has these only where it has something to put there.
_OF_UNKNOWN_WORDS = ("count", "example", "guess", "source")
_SHIFTING = ("group", "quartile", "status")  # Other corrections change these.
_ACTIONS = {("status", "rejected"): "reject", ("status", "accepted"): "accept", ("checked", "true"): "accept"}


def _plain(value: object) -> str:
    """The same however a spreadsheet has saved it."""
    text = nfc(one_line(xml_safe("" if value is None else str(value))))
    with suppress(ValueError):
        return f"{float(TRUTH.get(text.lower(), text.replace(',', '.'))):.{DECIMALS}f}"
    return text


def _mark(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')) >> 8:06x}"


def held_cells(cells: Mapping[str, object], after: str) -> list[object]:
    """A row of the hidden tab. Checksums tell which other cells changed, with no second copy of their text."""
    marks = " ".join(_mark(column) + _mark(_plain(value)) for column, value in cells.items() if column not in _HELD)
    return [*(cells[column] for column in _HELD), marks, after]


class SheetRow(NamedTuple):
    dialect: str
    standard: str
    kind: str
    evidence: tuple[float] | None
    """The score, by which a row is known when its words have changed. A new row has none."""
    cells: tuple[tuple[str, str], ...] = ()
    marks: str = ""
    line: int = 0

    @property
    def key(self) -> Key:
        return word_key(self.dialect), word_key(self.standard)

    @classmethod
    def of(cls, entry: Entry) -> "SheetRow":
        cells = tuple((column, str(value)) for column, value in entry._asdict().items() if column not in _SHIFTING)
        return cls(entry.dialect, entry.standard, entry.kind, (entry.score,), cells)

    def changed_since(self, old: "SheetRow | None") -> dict[str, str]:
        """Its further cells that a person has filled in, as far as `old` tells."""
        cells, marks = (
            dict(old.cells if old else ()),
            {mark[:6]: mark[6:] for mark in (old.marks if old else "").split()},
        )

        def is_changed(column: str, cell: str) -> bool:
            if column in cells:
                return cell != cells[column] and _plain(cell) != _plain(cells[column])
            if mark := marks.get(_mark(column)):
                return mark != _mark(_plain(cell))
            return bool(cell) and (not old or column not in _OURS or column in _OPTIONAL)

        return {
            column: cell for column, cell in self.cells if column not in _READ_BACK[:3] and is_changed(column, cell)
        }


class Sheet(NamedTuple):
    rows: list[SheetRow]
    held: list[SheetRow] | None = None
    """The rows that it was exported with, if it tells."""
    edition: str = ""
    unanswered: Sequence[SheetRow] = ()
    """Rows with a dialect word, but no standard one and no score: unknown words that nobody has filled in."""


def _row(line: int, cells: Mapping[str, str], path: Path) -> SheetRow:
    cells = {column: one_line(cell) for column, cell in cells.items()}
    if "guess" in cells and not cells.get("score"):  # The sheet of unknown words came with these.
        cells = {column: cell for column, cell in cells.items() if column not in _OF_UNKNOWN_WORDS}
    dialect, standard, kind, _, score, _ = (cells.get(name, "") for name in _HELD)
    if bool(dialect) != bool(standard) and (standard or score):
        raise InputError(f"{path}, line {line}: fill in both the dialect and the standard word, or delete the row.")
    if kind and kind.lower() not in KINDS:
        raise InputError(f"{path}, line {line}: {kind!r} is no kind. Use {', '.join(KINDS)}.")
    evidence = None
    if score:
        try:
            evidence = (round(float(score.replace(",", ".")), DECIMALS),)
        except ValueError:
            raise InputError(
                f"{path}, line {line}: the score {score!r} must be a plain number. Leave it "
                "as it was exported, or empty in a new row."
            ) from None
    words = (word[1:] if word[:1] == "'" and FORMULA_START.match(word) else word for word in (dialect, standard))
    marks = cells.pop(HELD_COLUMNS[-2], "")
    return SheetRow(
        word_form(next(words)), word_form(next(words)), kind.lower(), evidence, tuple(cells.items()), marks, line
    )


def _rows(line: int, cells: Mapping[str, str], path: Path) -> list[SheetRow]:
    """The sheet of unknown words is filled in as a word list is, so a cell may have several."""
    if "guess" not in cells or cells.get("score"):
        return [_row(line, cells, path)]
    answers = words_of_row(cells["dialect"], one_line(cells["standard"].replace("\n", "; "))).standard
    return [_row(line, {**cells, "standard": answer}, path) for answer in answers or [""]]


def read_sheet(path: Path) -> Sheet:
    if (table := read_columns(path, ["dialect", "standard"], sorted(_OURS), with_others=True)) is None:
        raise InputError(f"{path} has no columns `dialect` and `standard`. Edit a file from `dialex export xlsx`.")
    rows = [row for line, cells in table for row in _rows(line, cells, path) if row.dialect]
    rows, unanswered = [row for row in rows if row.standard], [row for row in rows if not row.standard]
    if not is_workbook(path) or (tab := read_columns(path, HELD_COLUMNS[: len(_HELD)], HELD_COLUMNS)) is None:
        return Sheet(rows, unanswered=unanswered)
    names, records = dict(zip(HELD_COLUMNS, _HELD, strict=False)), list(tab)
    after = max((cells.pop(HELD_COLUMNS[-1], "") for _, cells in records), default="")
    held = [_row(line, {names.get(name, name): cell for name, cell in cells.items()}, path) for line, cells in records]
    return Sheet(rows, held, digest("e", after, *(repr(row[:4]) for row in held))[:7], unanswered)


def named(rows: Sequence[SheetRow]) -> str:
    return some([f"{row.dialect} - {row.standard}" for row in rows])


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
            f"These edits of {path} are not taken: {some(self.refused)}. Only the two words and the kind are read "
            "back, `accepted` or `rejected` as a status, and a tick as checked."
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


def edits(path: Path, rows: Sequence[SheetRow], held: Sequence[SheetRow]) -> Edits:
    before, present = {row.key: row for row in held}, {row.key for row in rows}
    missing = [old for old in before.values() if old.key not in present]
    origins = _origins((r for r in rows if r.key not in before or before[r.key].evidence != r.evidence), missing)
    changed, copies = set(origins.values()), defaultdict(list)
    for one in held:  # An entry may stand under two homographs.
        copies[one.key].append(one)
    found = Edits([Correction("reject", old.dialect, old.standard) for old in missing if old not in changed], [])
    for row in rows:
        old = origins.get(row) or before.get(row.key)
        found.corrections.extend(filter(None, [_of_words(row, old, path)]))
        is_emptied = bool(old and old.kind) and dict(row.cells).get("kind") == ""
        filled = min(map(row.changed_since, copies[old.key] if old else [None]), key=len)
        for column, cell in (filled | ({"kind": ""} if is_emptied else {})).items():
            if action := _ACTIONS.get((column, str(TRUTH.get(cell.lower(), cell)).lower())):
                found.corrections.append(Correction(action, row.dialect, row.standard))
            else:
                found.refused.append(f"line {row.line}, {header_name(column)}")
    left = Counter(row.key for row in rows)
    halved = (own[0] for key, own in copies.items() if 0 < left[key] < len(own))
    found.refused.extend(f"one of the rows for {old.dialect} - {old.standard} is gone, but not all" for old in halved)
    return found._replace(corrections=list(dict.fromkeys(found.corrections)))
