"""The rows of an exported spreadsheet or of `lexicon.tsv`, and which of their cells a person has changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from dialex.errors import InputError, some
from dialex.formats.tables.rows import is_workbook, read_columns
from dialex.formats.word_lists.cells import standard_words
from dialex.formats.writing.spreadsheets import unguarded
from dialex.text.languages import Language
from dialex.text.normal import clean, digest, one_line, word_form, word_key, xml_safe
from dialex.text.word_classes import name_of
from dialex.workspace.records import DECIMALS, DETAILS, KINDS, Entry, Key
from dialex.workspace.storing.tables import TRUTH

_HELD = ("dialect", "standard", "kind", "lemma", "score", "count", "headword", "article")
_ALWAYS_HELD = 6
HELD_COLUMNS = [f"exported_{field}" for field in (*_HELD, "cells", "after")]
"""Of an export's hidden tab, which tells what it held. `after` tells it from an equal export before a correction."""

OF_EXAMPLES = ("example", "dialect_example", "standard_example", "quoted")
EDITABLE = ("headword", "article", "hidden", "lemma", *DETAILS, *OF_EXAMPLES)
"""The columns that speak of a row's sense or article."""

UNKNOWN_WORD_COLUMNS = ("dialect", "standard", "count", "example", "guess", "source")
"""Of the sheet of `coverage`."""

_READ_BACK = ("dialect", "standard", "kind", "status", "checked")
_OURS = {*Entry._fields, *EDITABLE, *_READ_BACK, "page", "url", "example_source", "homograph", "remark"}
_NOT_ALWAYS_THERE = ("evidence", "article", "hidden", "example", *DETAILS)
_SHIFTING = ("group", "quartile", "status")  # Other corrections change these.


def truth_of(cell: str) -> bool | None:
    return (TRUTH | {"": False, "x": True, "ja": True, "nein": False}).get(cell.lower())


def plain(value: object) -> str:
    """The same however a spreadsheet has saved it."""
    text = clean(xml_safe("" if value is None else str(value)))
    with suppress(ValueError):
        return f"{float(TRUTH.get(text.lower(), text.replace(',', '.'))):.{DECIMALS}f}"
    return text


_MEANINGS: dict[str, Callable[[str], object]] = {"pos": name_of, "hidden": truth_of}
"""An export writes these otherwise than lexicon.tsv does."""


def _mark(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')) >> 8:06x}"


def held_cells(cells: Mapping[str, object], after: str) -> list[object]:
    """A row of the hidden tab. Checksums tell which other cells changed, with no second copy of their text."""
    marks = " ".join(_mark(column) + _mark(plain(value)) for column, value in cells.items() if column not in _HELD)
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
    unedited: tuple[str, ...] = ()
    """Columns whose cells are no edit, whatever they hold."""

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
                meant = _MEANINGS.get(column, plain)
                return cell != cells[column] and meant(cell) != meant(cells[column])
            if mark := marks.get(_mark(column)):
                return mark != _mark(plain(cell))
            if not old or column not in _OURS or column in _NOT_ALWAYS_THERE:
                return bool(cell)
            # lexicon.tsv never had the column. A workbook of format 2 had, and does not tell with what.
            return bool(cell) and column in EDITABLE and "example" in cells

        passed = *_READ_BACK[:3], *self.unedited
        return {column: cell for column, cell in self.cells if column not in passed and is_changed(column, cell)}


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
        cells = {column: cell for column, cell in cells.items() if column not in UNKNOWN_WORD_COLUMNS[2:]}
    dialect, standard, kind, score = (cells.get(name, "") for name in ("dialect", "standard", "kind", "score"))
    if bool(dialect) != bool(standard) and (standard or score):
        raise InputError(f"{path}, line {line}: fill in both the dialect and the standard word, or delete the row.")
    if kind and kind.lower() not in KINDS:
        raise InputError(f"{path}, line {line}: {kind!r} is no kind. Use {', '.join(KINDS)}.")
    evidence = None
    if score:
        with suppress(ValueError):
            evidence = (round(float(score.replace(",", ".")), DECIMALS),)
        if not evidence or not math.isfinite(evidence[0]):
            raise InputError(
                f"{path}, line {line}: the score {score!r} must be a plain number. Leave it "
                "as it was exported, or empty in a new row."
            )
    dialect, standard = (word_form(unguarded(word)) for word in (dialect, standard))
    marks = cells.pop(HELD_COLUMNS[-2], "")
    return SheetRow(dialect, standard, kind.lower(), evidence, tuple(cells.items()), marks, line)


def _rows(line: int, cells: Mapping[str, str], path: Path, standard: Language | None) -> list[SheetRow]:
    """The sheet of unknown words is filled in as a word list is, so a cell may have several."""
    if "guess" not in cells or cells.get("score"):
        return [_row(line, cells, path)]
    answers = standard_words(cells["dialect"], one_line(cells["standard"].replace("\n", "; ")), standard)
    return [_row(line, {**cells, "standard": answer}, path) for answer in answers or [""]]


def read_sheet(path: Path, standard: Language | None = None) -> Sheet:
    if (table := read_columns(path, ["dialect", "standard"], sorted(_OURS), with_others=True)) is None:
        raise InputError(f"{path} has no columns `dialect` and `standard`. Edit a file from `dialex export xlsx`.")
    rows = [row for line, cells in table for row in _rows(line, cells, path, standard) if row.dialect]
    rows, unanswered = [row for row in rows if row.standard], [row for row in rows if not row.standard]
    if not is_workbook(path) or (tab := read_columns(path, HELD_COLUMNS[:_ALWAYS_HELD], HELD_COLUMNS)) is None:
        return Sheet(rows, unanswered=unanswered)
    names, records = dict(zip(HELD_COLUMNS, _HELD, strict=False)), list(tab)
    after = max((cells.pop(HELD_COLUMNS[-1], "") for _, cells in records), default="")
    held = [_row(line, {names.get(name, name): cell for name, cell in cells.items()}, path) for line, cells in records]
    return Sheet(rows, held, digest("e", after, *(repr(row[:4]) for row in held))[:7], unanswered)


def named(rows: Sequence[SheetRow]) -> str:
    return some([f"{row.dialect} - {row.standard}" for row in rows])
