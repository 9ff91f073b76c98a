"""Write tables and .xlsx workbooks in which users' text stays text, with the same bytes for the same content."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from math import ceil, isfinite
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from dialex.errors import InputError, warn
from dialex.formats.tables.workbooks import LONGEST_CELL
from dialex.formats.writing.files import Writer, tsv
from dialex.text.normal import xml_safe

FORMULA_START = re.compile(r"'*[=+\-@]")
"""A plain table's cell that starts like this gets an apostrophe in front, which dialex takes off when it reads it."""

_ERROR_VALUE = re.compile(r"#[A-ZÄÖÜ¿¡/0]+[?!]|#N/A|Err:\d{3}")
_MOST_ROWS = 1_048_576
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class Tab(NamedTuple):
    """A sheet under a frozen, bold header. Cells are wrapped."""

    title: str
    widths: Sequence[int]
    rows: Iterable[Sequence[object]]
    header: Sequence[str] = ()
    is_hidden: bool = False
    choices: Mapping[int, Sequence[str]] = {}
    """By column, for a drop-down list."""
    when_not_chosen: str = ""


def is_damaged(old: str, new: str) -> bool:
    """Whether a cell changed as a spreadsheet changes it: into an error value, or by a wrong encoding."""
    lost = sum(map(str.isascii, new)) - len(new) > sum(map(str.isascii, old)) - len(old)
    is_garbled = not old.isascii() and new == old.encode().decode("cp1252", "ignore")
    has_gaps = new.count("\ufffd") > old.count("\ufffd") or (lost and new.count("?") > old.count("?"))
    return bool(_ERROR_VALUE.fullmatch(new)) or is_garbled or has_gaps


def as_value(text: str) -> str:
    """The same for what a spreadsheet takes for one value, such as 007, 7 and 7.0, or true and TRUE."""
    with suppress(ValueError):
        return f"{float(text.replace(',', '.')):.15g}"
    return text.lower() if text.lower() in ("true", "false") else text


def _as_text(rows: Iterable[Sequence[Any]], live: re.Pattern[str]) -> Iterator[list[Any]]:
    return (["'" + cell if isinstance(cell, str) and live.match(cell) else cell for cell in row] for row in rows)


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell) else cell


def as_csv(rows: Iterable[Sequence[object]]) -> Writer:
    def write(file: TextIO) -> None:
        file.write("\ufeff")  # Without it, Excel takes UTF-8 for its local code page.
        csv.writer(file).writerows(_as_text(rows, FORMULA_START))

    return write


def as_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], live: re.Pattern[str] = FORMULA_START
) -> Writer:
    """The name's ending chooses commas, a workbook, or else tabs. With tabs, `live` says which cells are guarded."""
    if path.suffix.lower() == ".csv":
        return as_csv(chain([header], rows))
    if path.suffix.lower() != ".xlsx":
        return tsv(next(_as_text([header], live)), _as_text(rows, live))
    rows = list(rows)
    widths = [min(max(len(str(cell)) for cell in column) + 2, 70) for column in zip(header, *rows, strict=True)]
    widths = [width if any(row[n] != "" for row in rows) else 70 for n, width in enumerate(widths)]  # To fill in.
    return as_workbook([Tab("table", widths, rows, header)])


def _height(row: Sequence[object], widths: Sequence[int]) -> float:
    """In points. Not every program fits a row to its wrapped text, and a judge must see the whole sentence."""
    lines = (
        sum(ceil(len(line) / (0.85 * width)) for line in str(value).split("\n"))
        for value, width in zip(row, widths, strict=False)
    )
    return min(15.0 * max([1, *lines]) + 3, 409)


def _add_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > LONGEST_CELL:
        warn(f"Row {row + 1} of the tab {sheet.name} is cut: a cell holds {LONGEST_CELL:,} characters at most.")
    if not (text := xml_safe(text)[:LONGEST_CELL]):
        sheet.write_blank(row, column, None, style)
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _add(workbook: Any, tab: Tab) -> None:
    sheet, wrapped = workbook.add_worksheet(tab.title), {"text_wrap": True, "valign": "top"}
    as_typed = wrapped | {"num_format": "@"}  # Never a formula, whatever is typed into the cell.
    figure, text, heading = map(workbook.add_format, (wrapped, as_typed, as_typed | {"bold": True}))
    for column, width in enumerate(tab.widths):
        sheet.set_column(column, column, width, text)
    number = 0
    for number, row in enumerate(chain([tab.header] if tab.header else [], tab.rows)):
        if number >= _MOST_ROWS:
            raise InputError("A spreadsheet holds about a million rows, and this is more. Choose another format.")
        if not tab.is_hidden:
            sheet.set_row(number, _height(row, tab.widths))
        for column, value in enumerate(row):
            if isinstance(value, int | float) and isfinite(value):
                sheet.write(number, column, value, figure)
            else:
                style = heading if tab.header and not number else text
                _add_text(sheet, number, column, "" if value is None else str(value), style)
    for column, choices in tab.choices.items():
        drop_down = {"validate": "list", "source": list(choices), "error_message": tab.when_not_chosen}
        sheet.data_validation(1, column, number, column, drop_down)
    if tab.header:
        sheet.freeze_panes(1, 0)
    if tab.is_hidden:
        sheet.hide()


def as_workbook(tabs: Iterable[Tab], title: str = "", author: str = "", comments: str = "") -> Writer:
    def write(file: TextIO) -> None:
        import xlsxwriter

        workbook = xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True})  # Else it makes temporary files.
        about = {"title": title, "author": author or "dialex", "comments": comments}
        workbook.set_properties({name: xml_safe(text) for name, text in about.items() if text} | {"created": _EPOCH})
        for tab in tabs:
            _add(workbook, tab)
        workbook.close()
        file.buffer.write(packed.getbuffer())

    return write
