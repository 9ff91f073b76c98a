"""What `--vocabulary` names: a word list with or without counts, one side of a dictionary, or running text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.reading.lines import read_as
from dialex.formats.reading.recognising import HUNSPELL, TOOLBOX
from dialex.formats.tables.pairs import SIDES, PairTable, is_pair_header
from dialex.formats.tables.rows import (
    Row,
    check_texts,
    header_name,
    header_position,
    is_workbook,
    read_grid,
    split_lines,
    without_wrapping,
)
from dialex.formats.texts.running_text import SUBTITLES, paragraphs_in
from dialex.formats.word_lists.cells import words_of_cell
from dialex.formats.word_lists.headwords import numbering_of, without_labels
from dialex.formats.word_lists.reader import BILINGUAL, detail_named, read_word_list, without_comments, word_list_of
from dialex.text.languages import Language, language
from dialex.text.sentences import ends_sentence
from dialex.text.standard import standard_of
from dialex.text.tokens import words

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\xa0\u202f]\d{3}){1,4}")
_DECIMAL = re.compile(r"\d{1,14}(?:[.,]\d+)?(?:[eE]\+?0?\d)?")
_WORD_HEADINGS = frozenset({"word", "words", "wort", "wörter", "form", "token", "type", "lemma", "headword"})
_COUNT_HEADINGS = frozenset({"count", "n", "freq", "frequency", "anzahl", "häufigkeit", "frequenz"})
_TOTALS = frozenset({"total", "sum", "summe", "gesamt"})
_NOT_THE_WORD = re.compile(r"(?<!\\)/.*|\t.*| \w\w:.*| #.*")  # Hunspell's flags and morphology.
_NUMBERED = re.compile(r" *(?:(\d+) +)?(.*?\S)(?: +(\d[\d.,'’\xa0\u202f]*))? *")
_LONGEST_ENTRY = 300  # Characters.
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
    """With no header, each line may have its own separator. A space is one only beside a number."""
    if len(line) > _LONGEST_ENTRY:
        return [line]
    if not re.search(r"[\t;|]|\D,", line) and (found := _NUMBERED.fullmatch(line)):
        return [found[2].strip('"'), found[3] or found[1] or ""]
    marks = "\t" if "\t" in line else ";|" if re.search("[;|]", line) else ","
    cell = rf' *"[^"]*"|(?:\([^()]*\)|[^{marks}])*'
    return [found.strip('" ') for found in re.findall(rf"(?:^|[{marks}])({cell})", line)]


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(header_name, cells))
    return bool(names & (_WORD_HEADINGS | SIDES.keys())) and any(n in _COUNT_HEADINGS or detail_named(n) for n in names)


def _words(cells: Sequence[tuple[str, int]], others: Sequence[str] = ()) -> Iterator[Line]:
    numbering = numbering_of([text for text, _ in cells], others)
    for text, uses in cells:
        found = [text] if len(text) > _LONGEST_ENTRY else words_of_cell(text, numbering)
        yield from (Line(word, uses) for word in found)


def _headed(rows: Sequence[Row], start: int, path: Path) -> Iterator[Line]:
    names = list(map(header_name, rows[start].cells))
    column = next(n for n, name in enumerate(names) if name in _WORD_HEADINGS or name in SIDES)
    counts = next((n for n, name in enumerate(names) if name in _COUNT_HEADINGS), None)
    body = [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    for row in body:
        check_texts(row, [column], path)
    cells = [(row.cell(column).replace("\n", "; "), _uses(row.cell(counts))) for row in body]
    has_total = len(cells) > 2 and header_name(cells[-1][0]) in _TOTALS and 2 * cells[-1][1] == sum(n for _, n in cells)
    return _words(cells[:-1] if has_total else cells)


def _unheaded(rows: Iterable[Sequence[str]]) -> Iterator[Line]:
    """Each row's words, and its last cell if that is a number."""
    filled = (list(filter(None, cells)) for cells in rows)
    return _words([(cell, _uses(cells[-1])) for cells in filled for cell in cells if any(map(str.isalpha, cell))])


def _is_list(lines: Sequence[str]) -> bool:
    def is_entry(cell: str) -> bool:
        bare = without_labels(cell)[0]
        return len(words(bare)) < _RUNNING_TEXT and not (len(bare) > 10 and ends_sentence(bare))

    sample = [line[:_LONGEST_ENTRY] for line in lines[:_SAMPLE] if line.strip()]
    return 2 * sum(all(map(is_entry, line.split("\t"))) for line in sample) > len(sample)


def _side(table: PairTable, side: int, standard: Language | None = None) -> Iterator[Line]:
    """A dictionary may have one language only. Where it names none, the words of `standard` tell the sides."""
    sides = [[pair[n] for pair in table.pairs] for n in (0, 1)]
    if standard and all(map(any, sides)):
        sides.sort(key=lambda cells: sum(map(standard_of(standard).is_known, cells[:_SAMPLE])))
    cells = sides[side] if any(sides[side]) else sides[1 - side]
    return _words([(cell, 1) for cell in cells], sides[1 - side]) if _is_list(cells) else map(Line, cells)


def _has_sides(rows: Sequence[Row]) -> bool:
    named = ({SIDES.get(header_name(cell)) for cell in row.cells} for row in rows[:_TITLE_ROWS])
    return any({0, 1} <= sides for sides in named) or any(
        is_pair_header(row.cells) and not _is_header(row.cells) and max(map(len, row.cells)) < 30 for row in rows[:1]
    )


def _is_any_header(cells: list[str]) -> bool:
    return _is_header(cells) or is_pair_header(cells)


def _of_workbook(path: Path, codes: tuple[str, str] | None, side: int) -> Iterator[Line]:
    if _has_sides(rows := read_grid(path, _is_any_header)):
        return _side(read_word_list(path, codes), side)
    if (start := header_position(rows[:_TITLE_ROWS], _is_header)) is not None:
        return _headed(rows, start, path)
    for row in rows:
        check_texts(row, range(len(row.cells)), path)
    texts = ["\t".join(row.cells) for row in rows]
    return _unheaded(row.cells for row in rows) if _is_list(texts) else map(Line, texts)


def _of_hunspell(lines: Iterable[str]) -> Iterator[Line]:
    """The count has no letters, and a comment is indented or marked."""
    entries = (line for line in lines if not line.startswith(("#", " ")))
    return (Line(_NOT_THE_WORD.sub("", line).replace("\\/", "/").strip()) for line in entries)


def _of_lines(lines: list[str], path: Path, codes: tuple[str, str] | None, side: int) -> Iterator[Line]:
    bare = without_comments(without_wrapping(lines))
    filled = [line for line in bare if line.strip()]
    first = [Row(0, _cells(line)) for line in filled[:_TITLE_ROWS]]
    if _has_sides(first):
        return _side(word_list_of(None, lines, codes, path), side)
    if any(_is_header(row.cells) for row in first):
        rows = split_lines(bare, _is_header, path)
        if (start := header_position(rows, _is_header)) is not None:
            return _headed(rows, start, path)
    if _is_list(filled):
        is_headed = len(names := filled[0].split()) == 2 and _is_header(names)
        return _unheaded(map(_cells, filled[is_headed:]))
    return map(Line, paragraphs_in(lines, None, path, Counter()) or lines)


def _read(path: Path, codes: tuple[str, str] | None, side: int) -> Iterator[Line]:
    if is_workbook(path):
        return _of_workbook(path, codes, side)
    form, lines = read_as(path, HUNSPELL, *BILINGUAL, *SUBTITLES)
    if form in BILINGUAL:
        standard = language(codes[1]) if codes and form == TOOLBOX else None
        return _side(word_list_of(form, lines, codes, path), side, standard)
    if form in SUBTITLES:
        return map(Line, paragraphs_in(lines, form, path, Counter()) or ())
    return _of_hunspell(lines) if form else _of_lines(lines, path, codes, side)


def read_vocabulary(path: Path, codes: tuple[str, str] | None = None, side: int = 1) -> list[Line]:
    """Of a file with both languages, `side` 0 is the dialect and 1 the standard."""
    if not (lines := [line for line in _read(path, codes, side) if any(map(str.isalpha, line.text))]):
        raise InputError(f"{path} holds no words. --vocabulary takes a word list or running text.")
    return lines
