"""A user's file of dialect text: plain lines, or a table with a column of text."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, mode

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import read_as, unpacked_name
from dialex.formats.reading.recognising import Format
from dialex.formats.tables.pairs import ABOUT_THE_PAIR, SIDES, TITLE_ROWS, PairTable, holds_labels, text_columns
from dialex.formats.tables.rows import (
    Row,
    check_texts,
    check_width,
    header_name,
    is_workbook,
    read_grid,
    rows_of,
    sample_rows,
    without_wrapping,
)
from dialex.formats.texts.running_text import SUBTITLES, paragraphs_in
from dialex.text.codes import language_named
from dialex.text.normal import one_line
from dialex.text.tokens import words

_TEXT = frozenset({"text", "texts", "sentence", "sentences", "satz", "sätze", "utterance", "transcript", "message"})
_DIALECT = frozenset(heading for heading, side in SIDES.items() if side == 0)
_TABLES = (".csv", ".tsv")
_SAMPLE = 200
_REGULAR = 0.9
_PROSE, _FAR_LONGER = 2.5, 2  # Words in a cell, and times as many as in any other column.


def _names_text(cell: str) -> bool:
    name = header_name(cell)
    return name in _TEXT or name in _DIALECT or (len(name) < 40 and language_named(name) is not None)


def _is_header(cells: Sequence[str]) -> bool:
    return any(map(_names_text, cells)) and all(len(cell.split()) < 5 for cell in cells)


def _is_labelled_like_others(row: Row, rows: Sequence[Row]) -> bool:
    """A column may give each text's language, and then its first cell is no heading."""
    naming = [column for column, cell in enumerate(row.cells) if _names_text(cell)]
    return any(other.cells != row.cells and all(other.cell(c) == row.cell(c) for c in naming) for other in rows)


def _header_position(rows: Sequence[Row]) -> int | None:
    """The header stands below any title rows, but above the data."""
    filled = [sum(map(bool, row.cells)) for row in rows[:_SAMPLE]]
    is_wide = 2 * sum(count > 1 for count in filled) > len(filled)
    for position, row in enumerate(rows[: TITLE_ROWS if is_wide else 3]):
        if _is_header(row.cells) and (filled[position] > 1 or not is_wide):
            is_below_data = sum(count > 1 for count in filled[:position]) > 1
            return None if is_below_data or _is_labelled_like_others(row, rows[:_SAMPLE]) else position
    return None


def _is_separator(mark: str, lines: list[str], path: Path) -> bool:
    """Prose has commas and semicolons too, but not the same number in each line, and with a space after them."""
    rows, is_named = sample_rows(lines, mark, path), unpacked_name(path).suffix.lower() in _TABLES
    start = _header_position(rows)
    header = rows[start].cells if start is not None else []
    if is_named and header:
        return len(header) > 1
    if mark == "\t":
        return 2 * sum("\t" in line.strip() for line in lines[:_SAMPLE]) > len(rows)
    widths, rows = [len(row.cells) for row in rows[start or 0 :]], rows[start or 0 :]
    if header:
        is_full = sum(width >= len(header) for width in widths) >= _REGULAR * len(rows)
        return len(header) > 1 and is_full and f"{mark} " not in lines[rows[0].line - 1]
    if not is_named or len(rows) < 2 or mode(widths) < 2 or widths.count(mode(widths)) < _REGULAR * len(rows):
        return False
    return not any(f"{cell}{mark} " in lines[row.line - 1] for row in rows for cell in row.cells[:-1] if cell)


def _lengths(rows: Sequence[Row], columns: Sequence[int]) -> dict[int, float]:
    return {column: fmean([len(words(row.cell(column)[:500])) for row in rows[:_SAMPLE]] or [0]) for column in columns}


def _evident(rows: Sequence[Row], columns: Sequence[int]) -> int | None:
    """The only column of words, or the only one of prose."""
    lengths = _lengths(rows, [column for column in text_columns(rows) if column in columns])
    if len(ranked := sorted(lengths, key=lambda column: -lengths[column])) < 2:
        return next(iter(ranked), None)
    return ranked[0] if lengths[ranked[0]] >= max(_PROSE, _FAR_LONGER * lengths[ranked[1]]) else None


def _text_column(header: Sequence[str], body: Sequence[Row], dialect: str, path: Path) -> int:
    names = list(map(header_name, header))
    width = max(len(names), *(len(row.cells) for row in body[:_SAMPLE]), 1)
    free = [c for c in range(width) if (name := Row(0, names).cell(c)) not in ABOUT_THE_PAIR and not SIDES.get(name)]
    own = [c for c, name in enumerate(names) if name in _DIALECT or language_named(name[:40]) == dialect]
    general = [column for column, name in enumerate(names) if name in _TEXT]
    evident = _evident(body, free)
    # A column called `dialect` may tell which dialect each text is in.
    if own and evident not in (None, *own) and (evident in general or holds_labels(body, own[0])):
        return evident or 0
    if len(named := own or general) == 1:
        return named[0]
    column = _evident(body, named) if named else evident
    if width > 1 and (column is None or _lengths(body, [column])[column] < _PROSE):
        raise InputError(f"{path} is a table with no evident column of dialect text. Call that column, alone, `text`.")
    return column or 0


def _has_unknown_header(rows: Sequence[Row], column: int) -> bool:
    """Short labels above sentences."""
    is_short = all(re.fullmatch(r"([^\W\d]\w*( \w+)?)?", cell) for cell in rows[0].cells)
    return is_short and len(words(rows[0].cell(column))) < 3 and _lengths(rows[1:], [column])[column] >= _PROSE


def _check_one_of_prose(rows: Sequence[Row], path: Path) -> None:
    """With no header, a tab may stand inside a text as well as before its translation."""
    sample = rows[:_SAMPLE]
    columns = range(max((len(row.cells) for row in sample), default=0))
    cells = ([row.cell(column)[:500] for row in sample if row.cell(column)] for column in columns)
    if sum(fmean([sum(map(str.isalpha, words(cell))) for cell in own] or [0]) >= _PROSE for own in cells) > 1:
        raise InputError(
            f"{path} has no header, and prose in several columns. If it is plain text, replace its tabs with spaces. "
            "If it is a table, add a header, and call the dialect's column `text`."
        )


def _table(rows: list[Row], dialect: str, path: Path) -> PairTable:
    start = _header_position(rows)
    header, body = (rows[start].cells, rows[start + 1 :]) if start is not None else ([], rows)
    column = _text_column(header, body, dialect, path)
    if header:
        body = [row for row in body if row.cell(column) != header[column] or row.cells != header]
    elif rows and _has_unknown_header(rows, column):
        warn(f"Line {rows[0].line} of {path} is taken for a header. If it is text, add the header `text` above it.")
        header, body = rows[0].cells, rows[1:]
    width = max(len(header) or mode([len(row.cells) for row in body] or [0]), column + 1)
    for row in body:
        check_width(row, width, path)
        check_texts(row, [column], path)
    names = [header_name(Row(0, header).cell(c)) for c in range(width)]
    if any(SIDES.get(name) for name in names):
        warn(f"{path} has a standard side too, which is not used. To learn from the pairs, give it as --bitext.")
    headings = [one_line(Row(0, header).cell(c)) or f"column_{c + 1}" for c in range(width)]
    if not {"variety", "group"}.intersection(names):
        headings = ["variety" if names[c] in _DIALECT and c != column else h for c, h in enumerate(headings)]
    others = [c for c in range(width) if c != column]
    cells = [[row.cell(column), "", *(one_line(row.cell(c)) for c in others)] for row in body]
    return PairTable(["dialect", "standard", *(headings[c] for c in others)], cells, (0, 1))


def read_text_table(path: Path, dialect: str) -> PairTable:
    """As pairs with no standard side. A text may have line breaks. `dialect` is the code whose name may head it."""
    if is_workbook(path):
        return _table(read_grid(path, _is_header), dialect, path)
    return text_table_of(*read_as(path, *SUBTITLES), path, dialect)


def text_table_of(form: Format | None, lines: list[str], path: Path, dialect: str) -> PairTable:
    lines = without_wrapping(lines)
    mark = None if form else next((mark for mark in "\t;,|" if _is_separator(mark, lines, path)), None)
    if mark or (not form and unpacked_name(path).suffix.lower() in _TABLES):
        rows = rows_of(lines, mark or "\t", path)
        if mark == "\t" and _header_position(rows) is None:
            _check_one_of_prose(rows, path)
        return _table(rows, dialect, path)
    dropped = Counter[str]()
    texts = lines if (paragraphs := paragraphs_in(lines, form, path, dropped)) is None else paragraphs
    return PairTable(["dialect", "standard"], [[line, ""] for line in texts if line.strip()], (0, 1), dropped=dropped)
