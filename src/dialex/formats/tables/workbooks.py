"""Read the cells of an .xlsx workbook as text, past what openpyxl trips over or leaves undone."""

import io
import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import LARGEST_FILE, read_as, read_bytes
from dialex.formats.reading.recognising import XLSX, Format, binary_format
from dialex.formats.reading.safe_xml import check_xml

LONGEST_CELL = 32_767

_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f])_")  # Excel's, which openpyxl leaves in the text.
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+):[A-Z]+(\d+)")
_STYLES, _EMPTY_FILL = "xl/styles.xml", re.compile(rb"<(\w+:|)fill\s*(?:/>|>\s*</\1fill>)")
_STRICT = Format("a Strict Open XML workbook", "Save it again as a plain Excel Workbook (.xlsx), or as CSV.")

Sheet = dict[int, list[str]]
"""The rows that hold anything, by their numbers."""


class Value(str):
    """What a spreadsheet stored as a truth value, a date or an error, whatever was typed."""

    place: str


def _text_of(cell: Any, path: Path) -> str:
    if cell.value is None:
        return ""
    text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), str(cell.value))
    if len(text) == LONGEST_CELL:
        warn(
            f"{path}: cell {cell.coordinate} has all the {LONGEST_CELL:,} characters that fit, so it was probably cut."
        )
    if cell.data_type not in ("b", "d", "e"):
        return text.strip()
    value = Value(text)
    value.place = cell.coordinate
    return value


def _fill_merged(rows: Sheet, xml: bytes) -> None:
    """A cell that is merged down over several rows holds for each. Only its first row has the value."""
    from openpyxl.utils.cell import coordinate_to_tuple

    lines = list(rows)
    for first, last in _MERGED.findall(xml):
        top, column = coordinate_to_tuple(first.decode())
        for text in filter(None, rows.get(top, [])[column - 1 : column]):
            for line in lines[bisect_left(lines, top) + 1 : bisect_right(lines, int(last))]:
                rows[line].extend([""] * (column - len(rows[line])))
                rows[line][column - 1] = text


def _readable(data: bytes, path: Path) -> io.BytesIO:
    """Checked, and with a pattern in each fill that has none, which openpyxl demands."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
        raise InputError(f"{path} unpacks to more than 1 GiB, the most that dialex reads. Split it.")
    names = archive.namelist()
    if "_rels/.rels" in names and b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        raise _STRICT.refusal(path)
    for name in names:
        if name.endswith((".xml", ".rels")) and (xml := archive.read(name)):
            check_xml(xml, f"{path} ({name})")
    if _STYLES not in names or not _EMPTY_FILL.search(styles := archive.read(_STYLES)):
        return io.BytesIO(data)
    styles = _EMPTY_FILL.sub(rb"<\1fill><\1patternFill/></\1fill>", styles)
    with zipfile.ZipFile(mended := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(names):
            copy.writestr(name, styles if name == _STYLES else archive.read(name))
    return mended


def read_sheets(path: Path) -> list[Sheet]:
    import openpyxl

    if (found := binary_format(data := read_bytes(path))) not in (XLSX, None):
        raise found.refusal(path)
    if not found:
        read_as(path)  # Web pages and XML are often saved under this ending.
    try:
        sheets, packed = [], _readable(data, path)
        book: Any = openpyxl.load_workbook(packed, read_only=True, data_only=True)
        if not book.worksheets:
            raise _STRICT.refusal(path)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs store a wrong size.
            cells = ([_text_of(cell, path) for cell in row] for row in sheet.iter_rows())
            sheets.append({number: row for number, row in enumerate(cells, 1) if any(row)})
            _fill_merged(sheets[-1], book._archive.read(sheet._worksheet_path))  # A read-only sheet does not tell them.
        return [rows for rows in sheets if rows]
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, OSError, SyntaxError) as error:
        raise InputError(f"{path} is not a whole .xlsx workbook ({error}). Save it again as .xlsx or CSV.") from error
