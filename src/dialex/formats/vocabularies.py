"""What `--vocabulary` names: a word list with or without counts, one side of a dictionary, or running text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.headwords import numbering_of, without_labels
from dialex.formats.pair_tables import SIDES, PairTable, is_pair_header
from dialex.formats.reading import read_as
from dialex.formats.recognising import HUNSPELL
from dialex.formats.running_text import SUBTITLES, paragraphs_in
from dialex.formats.tables import check_texts, header_name, is_workbook, read_grid, without_wrapping
from dialex.formats.word_cells import words_of_cell
from dialex.formats.word_lists import BILINGUAL, detail_named, read_word_list, without_comments, word_list_of
from dialex.text.tokens import words

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\xa0\u202f]\d{3}){1,4}")
_DECIMAL = re.compile(r"\d{1,14}(?:[.,]\d+)?")
_WORD_HEADINGS = frozenset({"word", "words", "wort", "wörter", "form", "token", "type", "lemma", "headword"})
_COUNT_HEADINGS = frozenset({"count", "n", "freq", "frequency", "anzahl", "häufigkeit", "frequenz"})
_NOT_THE_WORD = re.compile(r"(?<!\\)/.*|\t.*| +\w\w:.*| #.*")  # Hunspell's flags and morphology.
_RUNNING_TEXT = 3  # Words a line, from which on a file is no list.
_SAMPLE, _TITLE_ROWS = 1000, 5


class Line(NamedTuple):
    text: str
    """A listed word or phrase, or a line of text."""
    uses: int = 1


def _uses(number: str) -> int:
    """Also as a spreadsheet writes it: `1.200`, `1,200`, `1200.0`. At least 1."""
    if _IN_THOUSANDS.fullmatch(number):
        return int(re.sub(r"\D", "", number))
    return max(1, round(float(number.replace(",", ".")))) if _DECIMAL.fullmatch(number) else 1


def _cells(line: str) -> list[str]:
    """Each line may have its own separator. A space is one only beside a number."""
    marks = "\t" if "\t" in line else ";|" if re.search("[;|]", line) else ","
    marks += " " * (marks == "," and not re.search(r"\D,", line))
    if " " in marks and (found := re.fullmatch(r" *(?:(\d+) +)?(.*?\S)(?: +(\d[\d.,'’\xa0\u202f]*))? *", line[:300])):
        return [found[2].strip('"'), found[3] or found[1] or ""]
    cell = rf' *"[^"]*"|(?:\([^()]*\)|[^{marks}])*'
    return [found.strip('" ') for found in re.findall(rf"(?:^|[{marks}])({cell})", line)]


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(header_name, cells))
    return bool(names & (_WORD_HEADINGS | SIDES.keys())) and any(n in _COUNT_HEADINGS or detail_named(n) for n in names)


def _listed(rows: Sequence[Sequence[str]]) -> Iterator[Line]:
    """Under a header, its words and counts. Else each row's words, and its last cell if that is a number."""
    start = next((n for n, cells in enumerate(rows[:_TITLE_ROWS]) if _is_header(" ".join(cells).split())), None)
    names = [] if start is None else list(map(header_name, " ".join(rows[start]).split()))
    if start is not None and len(rows[start]) > 1 and all(rows[start][:2]):
        names = list(map(header_name, rows[start]))
    column = next((n for n, name in enumerate(names) if name in _WORD_HEADINGS or name in SIDES), None)
    counts = next((n for n, name in enumerate(names) if name in _COUNT_HEADINGS), None)
    found = []
    for cells in rows[0 if start is None else start + 1 :]:
        filled = [cell for cell in cells if cell] or [""]
        texts = (
            [cell for cell in cells if any(map(str.isalpha, cell))] if column is None else cells[column : column + 1]
        )
        number = filled[-1] if column is None else "".join(cells[counts : counts + 1]) if counts is not None else ""
        found += [(text, _uses(number)) for text in texts]
    numbering = numbering_of([text for text, _ in found])
    return (Line(word, uses) for text, uses in found for word in words_of_cell(text, numbering))


def _side(table: PairTable, side: int) -> Iterator[Line]:
    cells = [pair[side] for pair in table.pairs]
    if not _is_list(cells):
        return map(Line, cells)
    numbering = numbering_of(cells, [pair[1 - side] for pair in table.pairs])
    return (Line(word) for cell in cells for word in words_of_cell(cell, numbering))


def _is_list(lines: Sequence[str]) -> bool:
    sample = [line[:300] for line in lines[:_SAMPLE] if line.strip()]
    lengths = (max(len(words(without_labels(cell)[0])) for cell in line.split("\t")) for line in sample)
    return 2 * sum(length < _RUNNING_TEXT for length in lengths) > len(sample)


def _has_sides(rows: Sequence[Sequence[str]]) -> bool:
    return any(is_pair_header(list(cells)) and not _is_header(cells) for cells in rows[:1]) or any(
        {0, 1} <= {SIDES.get(header_name(cell)) for cell in cells} for cells in rows[:_TITLE_ROWS]
    )


def _read(path: Path, codes: tuple[str, str] | None, side: int) -> Iterator[Line]:
    if is_workbook(path):
        grid = read_grid(path, lambda cells: _is_header(cells) or is_pair_header(cells))
        if _has_sides([row.cells for row in grid]):
            return _side(read_word_list(path, codes), side)
        for row in grid:
            check_texts(row, [next(column for column, cell in enumerate(row.cells) if cell)], path)
        form, lines = None, ["\t".join(cell.replace("\n", "; ") for cell in row.cells) for row in grid]
    else:
        form, lines = read_as(path, HUNSPELL, *BILINGUAL, *SUBTITLES)
    if form == HUNSPELL:
        entries = [line for line in lines if line.strip()][1:]
        return (
            Line(_NOT_THE_WORD.sub("", line).replace("\\/", "/").strip()) for line in entries if line[0] not in "# "
        )
    bare = [line for line in without_comments(without_wrapping(lines)) if line.strip()]
    if form in BILINGUAL or _has_sides([_cells(line) for line in bare[:_TITLE_ROWS]]):
        return _side(word_list_of(form, lines, codes, path), side)
    if not form and (_is_list(bare) or any(_is_header(_cells(line)) for line in bare[:1])):
        return _listed(list(map(_cells, bare)))
    return map(Line, paragraphs_in(lines, form, path) or ([] if form else lines))


def read_vocabulary(path: Path, codes: tuple[str, str] | None = None, side: int = 1) -> list[Line]:
    """Of a file with both languages, `side` 0 is the dialect and 1 the standard."""
    if not (lines := [line for line in _read(path, codes, side) if any(map(str.isalpha, line.text))]):
        raise InputError(f"{path} holds no words. --vocabulary takes a word list or running text.")
    return lines
