"""Read tables as people save them, and write dialex's own."""

import csv
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import LARGEST_FILE, read_lines
from dialex.formats.reading.recognising import format_of_rows
from dialex.formats.tables.workbooks import Value, read_sheets

_SEPARATORS = "\t;,|"
_FENCES = ("", "csv", "tsv", "text")  # A table that was copied out of Markdown.
_ROWS_TO_INSPECT = 200

csv.field_size_limit(LARGEST_FILE)  # A whole transcript in one cell is skipped by the step that can't use it.


IsHeader = Callable[[list[str]], object]


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Tagged(NamedTuple):
    """The rows of a format that tells what each cell is. The first two are the dialect and the standard."""

    header: list[str]
    rows: list[Row]
    codes: tuple[str, str] | None = None


def is_workbook(path: Path) -> bool:
    return zipfile.is_zipfile(path) or path.suffix.lower() == ".xlsx"


def read_grid(path: Path, is_header: IsHeader) -> list[Row]:
    """The rows of a TSV, CSV or xlsx file that hold anything.

    `is_header` recognises the wanted header, which settles the separator or the sheet.
    """
    if not is_workbook(path):
        return split_lines(read_lines(path), is_header, path)
    sheets = [[Row(*row) for row in rows.items()] for rows in read_sheets(path)]
    headed = [rows for rows in sheets if _has_header(rows, is_header)]
    if len(headed) > 1:
        raise InputError(
            f"{path} has the table on {len(headed)} tabs. Put all rows on one, or save each tab as a file."
        )
    rows = (headed or sheets or [[]])[0]
    if found := format_of_rows([row.cells for row in rows[:_ROWS_TO_INSPECT]]):
        raise found.refusal(path)
    return rows


def having(columns: Iterable[str]) -> IsHeader:
    """Recognises a header with these columns."""
    needed = set(map(header_name, columns))
    return lambda cells: needed <= set(map(header_name, cells))


def read_columns(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), with_others: bool = False
) -> Iterator[tuple[int, dict[str, str]]] | None:
    """Each row's line and its cells in these columns, or in all. None if no header has the `required` ones."""
    wanted = {header_name(name): name for name in (*required, *optional)}
    rows = read_grid(path, is_header := having(required))
    if (start := header_position(rows, is_header)) is None:
        return None
    names = list(map(header_name, rows[start].cells))
    if twice := [name for name in wanted if names.count(name) > 1]:
        raise InputError(f"{path}, line {rows[start].line}: two columns are called {twice[0]}. Rename one.")

    def repeats_header(cells: list[str]) -> bool:
        return len(cells) == len(names) and all(map(str.__eq__, map(header_name, cells), names))

    body = [row for row in rows[start + 1 :] if not repeats_header(row.cells)]
    sides = [column for column, name in enumerate(names) if name in ("dialect", "standard")]
    for row in body:
        check_width(row, len(names), path)
        check_texts(row, sides, path)
    headings = (wanted.get(name, heading * with_others) for name, heading in zip(names, rows[start].cells, strict=True))
    columns = {heading: column for column, heading in enumerate(headings) if heading}
    return ((row.line, {name: row.cell(column) for name, column in columns.items()}) for row in body)


def check_width(row: Row, width: int, path: Path) -> None:
    if any(row.cells[width:]):
        raise InputError(
            f"{path}, line {row.line}: {len(row.cells)} cells where the table has {width}. "
            "Give each column a heading, and put quotation marks around text that holds the separator."
        )


def without_wrapping(lines: list[str]) -> list[str]:
    if lines and lines[0].strip('"').lower().startswith("sep="):  # Excel's hint; the header tells as much.
        lines = ["", *lines[1:]]
    return ["" if line.startswith("```") and line[3:].strip().lower() in _FENCES else line for line in lines]


def sample_rows(lines: list[str], separator: str, path: Path) -> list[Row]:
    return list(_split(lines[:_ROWS_TO_INSPECT], separator, path, strict=False))


def split_lines(lines: list[str], is_header: IsHeader, path: Path) -> list[Row]:
    lines = without_wrapping(lines)
    samples = {mark: sample_rows(lines, mark, path) for mark in _SEPARATORS}
    separator = max(samples, key=lambda mark: (_has_header(samples[mark], is_header), _regularity(samples[mark], mark)))
    return rows_of(lines, separator, path)


def header_position(rows: list[Row], is_header: IsHeader) -> int | None:
    return next((position for position, row in enumerate(rows) if is_header(row.cells)), None)


def _has_header(rows: list[Row], is_header: IsHeader) -> bool:
    return any(is_header(row.cells) for row in rows[:_ROWS_TO_INSPECT])


def _regularity(rows: list[Row], separator: str) -> float:
    """The share of rows with the commonest width above one. Sentences hold commas, but hardly ever tabs."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if separator == "\t" and widths.total() > len(rows) / 2:
        return 2.0
    return max(widths.values(), default=0) / max(len(rows), 1)


def _split(lines: list[str], separator: str, path: Path, strict: bool) -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, strict=strict, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f'{path}, line {start}: {error}. A cell that starts with " must end with one, with any " inside it '
                "doubled. Mend that cell, or save the table as .xlsx or with tabs."
            ) from error


def _quotes_are_text(lines: list[str], rows: list[Row], path: Path) -> bool:
    """A program that quotes cells also quotes each cell that has a quotation mark in it."""
    if any("\n" in cell or "\t" in cell for row in rows for cell in row.cells):
        return False
    cells = [(n, cell.strip()) for n, line in enumerate(lines, 1) if '"' in line for cell in line.split("\t")]
    if any('"' in cell and cell[0] != '"' for _, cell in cells):
        return True
    needless = [(n, cell) for n, cell in cells if cell.count('"') == 2 and cell[0] == cell[-1] == '"']
    is_quoting = any('""' in cell for _, cell in cells) or (needless and needless[0][0] == rows[0].line)
    if needless and not is_quoting:
        warn(f'{path}, line {needless[0][0]}: the " around a cell are taken off. If they are text, save it as .xlsx.')
    return False


def rows_of(lines: list[str], separator: str, path: Path) -> list[Row]:
    if separator != "\t":
        return list(_split(lines, separator, path, strict=True))
    # Many TSV files are written with no quoting at all, and there an opening quotation mark would swallow rows.
    try:
        rows = list(_split(lines, separator, path, strict=True))
        swallows_rows = any("\n" in cell and "\t" in cell for row in rows for cell in row.cells)
        if not swallows_rows and not _quotes_are_text(lines, rows, path):
            return rows
    except InputError:
        pass
    numbered = enumerate(lines, 1)
    return [Row(number, [cell.strip() for cell in line.split("\t")]) for number, line in numbered if line.strip()]


def check_texts(row: Row, columns: Iterable[int], path: Path) -> None:
    for column in columns:
        if isinstance(cell := row.cell(column), Value):
            raise InputError(
                f"{path}, line {row.line}: the spreadsheet has turned cell {cell.place} into the value {cell}. "
                "Format the cell as text, and type it again."
            )


def header_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split()).strip(":*?")


def write_tsv(file: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One record a line, with standard CSV quoting. None is an empty cell."""
    writer = csv.writer(file, "excel-tab", lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
