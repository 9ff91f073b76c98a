"""A user's file of sentence or word pairs: a table, `a ||| b` lines, or two parallel files."""

import os
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import check_parallel, read_as, read_lines
from dialex.formats.reading.recognising import TMX, Format
from dialex.formats.tables.in_memory import PAIRS, File, as_table, table_of
from dialex.formats.tables.rows import (
    Row,
    Tagged,
    check_texts,
    check_width,
    header_name,
    is_workbook,
    read_grid,
    split_lines,
)
from dialex.formats.tables.tmx import read_tmx
from dialex.text.codes import language_named, seems_standard_of
from dialex.text.languages import UNKNOWN, is_standard_of, language
from dialex.text.normal import one_line

_BARS = re.compile(r"(?<!\S)\|\|\|(?!\S)")
_BETWEEN_SIDES = tuple(map(re.compile, (r" :: ", r" = |(?<=\w)=(?=\w)", r" [-–—] ", r": ")))
_LONG_DASH = re.compile(" ?— ?")
SIDES = {"dialect": 0, "dialekt": 0, "mundart": 0, "standard": 1, "standardsprache": 1, "hochsprache": 1}
_OTHER_HEADINGS = frozenset(
    {"source", "target", "src", "tgt", "trg", "word", "wort", "translation", "übersetzung", "lemma", "text", "sentence"}
)
ABOUT_THE_PAIR = frozenset({"variety", "group", "page", "dialect title", "standard title"})
MEANINGS = ("definition", "gloss", "meaning", "bedeutung")
TITLE_ROWS = 20


@dataclass
class PairTable:
    header: list[str]
    rows: list[list[str]]
    """All cells, as wide as the header."""
    columns: tuple[int, int]
    """Where the dialect and the standard are."""
    tokenised: bool = False
    gaps: tuple[int, ...] = ()
    """The rows before which the file has a row of empty cells."""
    starts: Sequence[int] = ()
    """Each row's line in the file, unless that is its number."""
    codes: tuple[str, str] | None = None
    """The languages, where the format has tags for them."""
    dropped: Counter[str] = field(default_factory=Counter)
    """What the file has beside its rows, by reason."""

    @property
    def lines(self) -> list[int]:
        return list(self.starts or range(1, len(self.rows) + 1))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(row[self.columns[0]], row[self.columns[1]]) for row in self.rows]

    @property
    def languages(self) -> tuple[str, str] | None:
        """The two wiki codes, if the header names the languages."""
        dialect, standard = (language_named(self.header[column]) for column in self.columns)
        return (dialect, standard) if dialect and standard else self.codes

    def with_column(self, name: str, values: Sequence[object]) -> tuple[list[str], list[list[object]]]:
        """The header and rows with one more column. One that had this name is kept, as `previous_<name>`."""
        header = list(self.header)
        for column, heading in enumerate(header):
            while header_name(heading) == name or heading in header[:column]:
                header[column] = heading = f"previous_{heading}"
        return [*header, name], [[*row, value] for row, value in zip(self.rows, values, strict=True)]


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    sides = [SIDES.get(header_name(cell)) for cell in cells]
    return (sides.index(0), sides.index(1)) if 0 in sides and 1 in sides else None


def _is_heading(cell: str) -> bool:
    name = header_name(cell)
    return name in SIDES or name in _OTHER_HEADINGS or (len(name) < 40 and language_named(name) is not None)


def is_pair_header(cells: list[str], details: Set[str] = frozenset()) -> bool:
    names = set(map(header_name, filter(None, cells)))
    if names & details and len(names) > 2:
        return True
    meanings = {language_named(cell) or header_name(cell) for cell in cells if _is_heading(cell)}
    return len(meanings) + bool(meanings and names & (ABOUT_THE_PAIR | details)) >= 2


def read_pairs(path: Path, codes: tuple[str, str] | None = None, details: Set[str] = frozenset()) -> PairTable:
    """The columns `dialect` and `standard`, or else the first two text columns.

    `codes` are the expected languages. `details` are a word list's headings of columns that are no side.
    """
    if not is_workbook(path):
        return pairs_of_lines(*read_as(path, TMX), path, codes, details)
    return _oriented(_table(read_grid(path, partial(is_pair_header, details=details)), path, details), codes, path)


def pairs_of_lines(
    form: Format | None, lines: list[str], path: Path, codes: tuple[str, str] | None, details: Set[str]
) -> PairTable:
    return tagged_table(read_tmx(lines, codes, path)) if form else _oriented(_read(lines, path, details), codes, path)


def tagged_table(tagged: Tagged) -> PairTable:
    used = [c for c in range(len(tagged.header)) if c < 2 or any(row.cells[c] for row in tagged.rows)]
    header, *rows = ([cells[c] for c in used] for cells in [tagged.header, *(row.cells for row in tagged.rows)])
    return PairTable(header, rows, (0, 1), starts=[row.line for row in tagged.rows], codes=tagged.codes)


def _oriented(table: PairTable, codes: tuple[str, str] | None, path: Path) -> PairTable:
    first, second = (table.header[column] for column in table.columns)
    if not {header_name(first), header_name(second)} & SIDES.keys() and _is_reversed(first, second, codes, path):
        table.columns = table.columns[1], table.columns[0]
    return table


def _is_reversed(first: str, second: str, codes: tuple[str, str] | None, path: Path) -> bool:
    own = [language_named(heading) or header_name(heading) for heading in (first, second)]
    dialect, standard = (language(code).code for code in codes or (UNKNOWN, UNKNOWN))
    if (own[0] == dialect or own[1] == standard) != (own[0] == standard or own[1] == dialect):
        return own[0] == standard or own[1] == dialect
    if is_standard_of(*own) or is_standard_of(*own[::-1]) or not (language_named(first) or language_named(second)):
        return is_standard_of(*own)
    if is_reversed := bool(language_named(first) and language_named(second)) and seems_standard_of(*own):
        first, second = second, first
    warn(
        f"In {path}, the column {first} is taken for the dialect, and {second} for the standard. If that is the wrong "
        "way round, call them `dialect` and `standard`."
    )
    return is_reversed


def _with_tabs(lines: list[str], details: Set[str], path: Path) -> list[str]:
    """In a word list of lines such as `a - b`, `a = b` or `a: b`, commas stand between words, and not columns."""
    filled = [line for line in lines if len(line.strip()) > 1]
    if not filled or any("\t" in line.strip() or "|||" in line for line in filled):
        return lines
    if is_pair_header(re.split(r"[;,]", filled[0].replace('"', "")), details):
        return lines
    for mark in _BETWEEN_SIDES:
        firsts = (sides[0] for line in filled if len(sides := mark.split(one_line(line))) > 1)
        if 2 * sum(not re.search(r'^"|[;,]\S', first) for first in firsts) <= len(filled):
            continue
        return list(_parted_at(mark, list(map(one_line, lines)), path))
    return lines


def _parted_at(mark: re.Pattern[str], lines: list[str], path: Path) -> Iterator[str]:
    """A title above an empty line becomes empty, and so does a letter that heads its words."""
    for number, line in enumerate(lines, 1):
        if len(sides := (mark if mark.search(line) else _LONG_DASH).split(line)) == 2:
            yield "\t".join(sides)
            continue
        if len(sides) == 1 and line and not any(islice(lines, number - 1)) and not lines[number]:
            warn(f"Line {number} of {path} is taken for a title: {line[:60]}")
        elif len(line) > 1:
            raise InputError(
                f"{path}, line {number}: expected two sides with one mark between them, as in the other lines, "
                f"found {line[:60]!r}. Mend it, or use a table with the columns `dialect` and `standard`."
            )
        yield ""


def _read(lines: list[str], path: Path, details: Set[str]) -> PairTable:
    lines = _with_tabs(lines, details, path) if details else lines
    if all(re.fullmatch(r"\s*(?:[^\s;,|]+ [^\s;,|]+)?\s*", line) for line in lines):  # A MUSE dictionary.
        lines = ["\t".join(line.split()) for line in lines]
    if _are_bar_lines(lines):
        return _bar_table(lines, path)
    return _table(split_lines(lines, partial(is_pair_header, details=details), path), path, details, lines)


def pairs_in(given: File) -> list[tuple[str, str]]:
    """A pair for each row of a DataFrame or a list, empty or not; or those of a file."""
    if isinstance(given, str | os.PathLike):
        return read_pairs(Path(given)).pairs
    header, rows = table_of(given, PAIRS)
    if len(header) < 2:
        raise InputError("Pairs need two columns: `dialect` and `standard`.")
    first, second = _named_columns(header) or (read_pairs(as_table(given)).columns if rows else (0, 1))
    return [(row[first], row[second]) for row in rows]


def read_parallel(dialect: Path, standard: Path) -> PairTable:
    """Two files whose lines translate each other."""
    lines, twins = read_lines(dialect), read_lines(standard)
    check_parallel(dialect, lines, standard, twins)
    return PairTable(
        ["dialect", "standard"], [list(map(one_line, row)) for row in zip(lines, twins, strict=True)], (0, 1)
    )


def _are_bar_lines(lines: list[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    if not filled or ("|||" not in filled[0] and is_pair_header(re.split(r"[\t;,]", filled[0].replace('"', "")))):
        return False
    barred = sum("|||" in line for line in filled)
    return barred >= len(filled) / 2 and barred > sum("\t" in line.strip() for line in filled)


def _bar_table(lines: list[str], path: Path) -> PairTable:
    rows = []
    for number, line in enumerate(lines, 1):
        sides = _BARS.split(line) if line.strip() else ["", ""]
        if len(sides) != 2:
            remedy = "Text that itself holds ||| needs a table." if sides[2:] else "Put a space on each side of |||."
            raise InputError(f"{path}, line {number}: expected `dialect ||| standard`, found {line[:60]!r}. {remedy}")
        rows.append([one_line(side) for side in sides])
    while not any(rows[-1]) and len(rows) > 1:
        rows.pop()
    return PairTable(["dialect", "standard"], rows, (0, 1), tokenised=True)


def text_columns(rows: Sequence[Row]) -> list[int]:
    """Columns that are mostly words. Row numbers, scores and ids such as `s17` are not."""

    def is_text(cell: str, has_stems: bool) -> bool:
        letters, digits = sum(map(str.isalpha, cell[:200])), sum(map(str.isdigit, cell[:200]))
        is_word = has_stems and digits < 3 <= letters  # As `Woid1` and `3andi` are, where ids differ only in digits.
        return any(map(str.isalpha, cell)) and (" " in cell or not digits or is_word)

    sample, found = rows[:1000], list[int]()
    for column in range(max((len(row.cells) for row in sample), default=0)):
        cells = [row.cell(column) for row in sample]
        has_stems = 2 * len({re.sub(r"\d", "", cell) for cell in cells}) > len(cells)
        found += [column] * (sum(is_text(cell, has_stems) for cell in cells) >= max(1, len(sample) / 2))
    return found


def holds_labels(rows: Sequence[Row], column: int) -> bool:
    """A few values that keep coming back, such as parts of speech or names of places."""
    cells = [row.cell(column) for row in rows[:1000]]
    return 2 * len(set(cells)) <= len(cells) and all(cell.count(" ") < 3 for cell in cells)


def _looks_like_header(row: Row, body: list[Row], columns: list[int]) -> bool:
    """For headings that dialex does not know: words above numbers, or short labels above sentences."""
    if not body:
        return False
    for column, cell in enumerate(row.cells):
        below = [other.cell(column) for other in body[:50] if other.cell(column)]
        if cell[:1].isalpha() and below and all(re.fullmatch(r"[-+\d.,]+", value) for value in below):
            return True
    sentences = sum(other.cell(columns[0]).count(" ") >= 2 for other in body[:50]) > 0.9 * len(body[:50])
    return sentences and all(re.fullmatch(r"\w+( \w+)?", row.cell(column)) for column in columns[:2])


def _header_position(rows: list[Row], details: Set[str]) -> int | None:
    """The header stands below any title rows, but above the data."""
    for position, row in enumerate(rows[:TITLE_ROWS]):
        below_data = sum(sum(map(bool, above.cells)) > 1 for above in rows[:position]) > 1
        if _named_columns(row.cells) or (is_pair_header(row.cells, details) and not below_data):
            return position
    return None


def _table(rows: list[Row], path: Path, details: Set[str], lines: Sequence[str] = ()) -> PairTable:
    start = _header_position(rows, details)
    header = rows[start].cells if start is not None else []
    body = rows[start + 1 :] if start is not None else rows
    columns = _named_columns(header)
    if not columns:
        found = text_columns(body) if body else [c for c, cell in enumerate(header) if _is_heading(cell)]
        names = {c: name for c in found if (name := header_name(Row(0, header).cell(c))) not in ABOUT_THE_PAIR}
        found = [column for column, name in names.items() if name not in details]
        if len(found) == 1 and (meanings := [column for column, name in names.items() if name in MEANINGS]):
            warn(f"{path} has no column `standard`, so {header[meanings[0]]} is taken for that.")
            found.append(meanings[0])
        if details and not header and len(varied := [c for c in found if not holds_labels(body, c)]) > 1:
            found = varied
        if len(found) < 2:
            raise InputError(
                f"{path} has no two columns of text. It needs the columns `dialect` and `standard` "
                "(TSV, CSV or xlsx), or lines of the form `dialect ||| standard`."
            )
        columns = _two_of(found, header)
        if not header:
            header, body = _without_known_header(body, found, path)
    width = max(len(header), max(columns) + 1)
    if start is not None:  # A header may be merged over two rows, or stand above each of several joined tables.
        body = [row for row in body if any(row.cell(column) != rows[start].cell(column) for column in columns)]
    for row in body:
        check_width(row, width, path)
        check_texts(row, columns, path)
    line_break = "; " if details else " "  # In a word list, a cell may have a word a line.
    cells = [[one_line(row.cell(column).replace("\n", line_break)) for column in range(width)] for row in body]
    header = [*header, *[""] * (width - len(header))]
    used = [c for c in range(width) if header[c] or c in columns or any(row[c] for row in cells)]
    header = [one_line(heading) or f"column_{column + 1}" for column, heading in enumerate(header)]
    if _named_columns(header):
        header[columns[0]], header[columns[1]] = "dialect", "standard"
    table = [[row[column] for column in used] for row in [header, *cells]]
    starts = [row.line for row in body]
    empty = (bisect(starts, number) for number, line in enumerate(lines, 1) if re.fullmatch(r" *([\t;,] *)+", line))
    gaps = tuple(position for position in empty if 0 < position < len(body))
    return PairTable(table[0], table[1:], (used.index(columns[0]), used.index(columns[1])), gaps=gaps, starts=starts)


def _two_of(columns: list[int], header: list[str]) -> tuple[int, int]:
    """The first two, with the dialect first, unless the header says otherwise."""
    headings = {column: header_name(Row(0, header).cell(column)) for column in columns}
    named = [column for column, heading in headings.items() if heading in SIDES or language_named(heading)]
    first, second = named if len(named) == 2 else columns[:2]
    swapped = SIDES.get(headings[first]) == 1 or SIDES.get(headings[second]) == 0
    return (second, first) if swapped else (first, second)


def _without_known_header(rows: list[Row], columns: list[int], path: Path) -> tuple[list[str], list[Row]]:
    if _looks_like_header(rows[0], rows[1:], columns):
        warn(f"Line {rows[0].line} of {path} is taken for a header. If it is a pair, add a header above it.")
        return rows[0].cells, rows[1:]
    warn(f"{path} has no header that dialex knows, so line {rows[0].line} counts as a pair.")
    widths = [len(row.cells) for row in rows]
    header = [f"column_{column + 1}" for column in range(max(set(widths), key=widths.count))]
    header += [""] * (columns[1] + 1 - len(header))
    header[columns[0]], header[columns[1]] = "dialect", "standard"
    return header, rows
