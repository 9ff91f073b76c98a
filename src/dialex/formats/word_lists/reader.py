"""The one reader of a person's word list, for `--dictionary`, `compare` and `--vocabulary`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.formats.reading.lines import read_as
from dialex.formats.reading.recognising import LIFT, TMX, TOOLBOX, Format
from dialex.formats.tables.pairs import MEANINGS, PairTable, is_pair_header, pairs_of_lines, read_pairs, tagged_table
from dialex.formats.tables.rows import header_name, is_workbook
from dialex.formats.word_lists.articles import gender_shown
from dialex.formats.word_lists.cells import labelled_words
from dialex.formats.word_lists.headwords import MOST_IN_A_CELL, numbering_of, sorted_labels, tells_gender
from dialex.formats.word_lists.lift import read_lift
from dialex.formats.word_lists.toolbox import read_toolbox
from dialex.text.languages import Language
from dialex.text.normal import nfc

BILINGUAL = LIFT, TOOLBOX, TMX
_HEADINGS = {
    "pos": ("pos", "part of speech", "part-of-speech", "word class", "upos", "wortart"),
    "gender": ("gender", "genus", "geschlecht"),
    "definition": MEANINGS,
    "note": ("note", "notes", "comment", "comments", "remark", "remarks", "anmerkung", "bemerkung", "kommentar"),
}
_DETAILS = {heading: detail for detail, headings in _HEADINGS.items() for heading in headings}
DETAIL_HEADINGS = frozenset(_DETAILS)
_LONGEST_CELL = 10_000
_COMMENT = re.compile(r'[ "]*(?:#+(?: |$)|#[^\t;,|]*[\t;,]*$|//)')


class ListedRow(NamedTuple):
    dialect: list[str]
    standard: list[str]
    details: list[tuple[str, str]]
    """What the labels in its two cells say: each a `pos`, a `gender` or a `note`."""


def detail_named(heading: str) -> str | None:
    return _DETAILS.get(header_name(heading))


def without_comments(lines: Sequence[str]) -> list[str]:
    """They become empty, so that the others keep their numbers. A header may have the mark too."""

    def kept(line: str) -> str:
        bare = re.sub(r'^( *"?)#+ ?(?=\w)', r"\1", line)
        return (
            bare if is_pair_header(re.split("[\t;,]", bare.replace('"', ""))) else "" if _COMMENT.match(line) else line
        )

    return [kept(line) if line.lstrip(' "').startswith(("#", "//")) else line for line in lines]


def word_list_of(form: Format | None, lines: list[str], codes: tuple[str, str] | None, path: Path) -> PairTable:
    if form in (LIFT, TOOLBOX):
        return tagged_table((read_lift if form == LIFT else read_toolbox)(lines, codes, path))
    return pairs_of_lines(form, lines if form else without_comments(lines), path, codes, DETAIL_HEADINGS)


def read_word_list(path: Path, codes: tuple[str, str] | None) -> PairTable:
    if is_workbook(path):
        return read_pairs(path, codes, DETAIL_HEADINGS)
    return word_list_of(*read_as(path, *BILINGUAL), codes, path)


def _listed_row(sides: list[list[str]], labels: list[list[str]], has_genders: bool, standard: Language) -> ListedRow:
    """The standard's gender is that of another word, so its labels stay notes, but for an article that agrees."""
    may_be_noun = not standard.capital_nouns or any(word[0].isupper() for word in sides[1])
    genders = {label: gender_shown(label, standard) * may_be_noun for side in labels for label in side}
    details = [*sorted_labels((label for label in labels[0] if not genders[label]), has_genders)]
    details += [("gender", genders[label]) for label in labels[0] if genders[label]]
    notes = [("note", label) for label in labels[1] if ("gender", genders[label]) not in details]
    return ListedRow(sides[0], sides[1], details + notes)


def listed_rows(
    table: PairTable, standard: Language, path: Path, pairs: Sequence[tuple[str, str]] | None = None
) -> list[ListedRow]:
    """The words of each row. `pairs` stand in for the table's, where some were turned round."""
    cells = [(nfc(dialect), nfc(other)) for dialect, other in (table.pairs if pairs is None else pairs)]
    own, others = ([pair[side] for pair in cells] for side in (0, 1))
    numberings = numbering_of(own, others), numbering_of(others, own)
    is_meaning = header_name(table.header[table.columns[1]]) in MEANINGS
    rows = []
    for line, pair in zip(table.lines, cells, strict=True):
        is_short = max(map(len, pair)) <= _LONGEST_CELL
        row = labelled_words(*pair, standard, is_meaning, numberings) if is_short else None
        if not row or max(map(len, row[0])) > MOST_IN_A_CELL:
            raise InputError(
                f"{path}, line {line}: a cell has over {MOST_IN_A_CELL} words, or over {_LONGEST_CELL:,} characters. "
                "Put them in several rows."
            )
        rows.append(row)
    has_genders = tells_gender(label for _, labels in rows for side in labels for label in side)
    return [_listed_row(sides, labels, has_genders, standard) for sides, labels in rows]
