"""Write CSV files and .xlsx workbooks in which users' text stays text, with the same bytes for the same content."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

from dialex.errors import InputError
from dialex.formats.writing import tsv, write_text
from dialex.text.normal import xml_safe

FORMULA_START = re.compile(r"'*[=+\-@]")
"""A CSV cell that starts like this gets an apostrophe in front, which dialex takes off when it reads it back."""

_MOST_ROWS = 1_048_576
_EPOCH = datetime(2000, 1, 1)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    # Without a byte-order mark, Excel takes UTF-8 for its local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            ["'" + cell if isinstance(cell, str) and FORMULA_START.match(cell) else cell for cell in row]
            for row in rows
        )


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if path.suffix.lower() == ".csv":
        write_csv(path, chain([header], rows))
    elif path.suffix.lower() == ".xlsx":
        rows = list(rows)
        widths = [min(max(len(str(cell)) for cell in column) + 2, 70) for column in zip(header, *rows, strict=True)]
        widths = [width if any(row[n] != "" for row in rows) else 70 for n, width in enumerate(widths)]  # To fill in.
        add_sheet(workbook := new_workbook(), "table", widths, rows, header)
        save_workbook(workbook, path)
    else:
        write_text(path, tsv(header, rows))


def new_workbook() -> Any:
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    workbook.properties.creator = "dialex"
    return workbook


def _height(row: Sequence[object], widths: Sequence[int]) -> float:
    """In points. Not every program fits a row to its wrapped text, and a judge must see the whole sentence."""
    lines = (
        sum(ceil(len(line) / (0.85 * width)) for line in str(value).split("\n"))
        for value, width in zip(row, widths, strict=False)
    )
    return min(15.0 * max([1, *lines]) + 3, 409)


def add_sheet(
    workbook: Any, title: str, widths: Sequence[int], rows: Iterable[Sequence[object]], header: Sequence[str] = ()
) -> Any:
    """A sheet under a frozen, bold header. Cells are wrapped."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    sheet = workbook.create_sheet(title)
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font("Calibri", 11, bold=True)

    def cell(value: Any, is_heading: bool) -> Any:
        made = WriteOnlyCell(sheet, xml_safe(value) if isinstance(value, str) else value)
        if isinstance(value, str):
            made.data_type = "s"
        if value is None or isinstance(value, str):
            made.number_format = "@"  # Never a formula, whatever is typed into the cell.
        made.alignment = wrapped
        if is_heading:
            made.font = bold
        return made

    sheet.freeze_panes = "A2" if header else None
    for number, row in enumerate(chain([header] if header else [], rows), 1):
        if number > _MOST_ROWS:
            raise InputError("A spreadsheet holds about a million rows, and this is more. Choose another format.")
        sheet.row_dimensions[number].height = _height(row, widths)
        is_heading = bool(header) and number == 1
        sheet.append([cell(None if value == "" else value, is_heading) for value in row])
    return sheet


def save_workbook(workbook: Any, path: Path) -> None:
    """openpyxl stamps the time on the file and on each of its parts, so they are packed again without it."""
    stamped = io.BytesIO()
    workbook.save(stamped)
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "docProps/core.xml":
                content = re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+", _EPOCH.isoformat().encode(), content)
            target.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
