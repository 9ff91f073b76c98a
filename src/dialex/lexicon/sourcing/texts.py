"""Dialect text with no translation, from whatever `--dialect-text` names, as sentences."""

from collections import Counter
from pathlib import Path

from dialex.errors import InputError
from dialex.formats.tables.pairs import PairTable
from dialex.formats.texts.running_text import splitter_for
from dialex.formats.texts.text_tables import read_text_table
from dialex.lexicon.sourcing.given import Given, records_of
from dialex.text.languages import UNKNOWN, Language
from dialex.text.normal import clean
from dialex.workspace.manifest import TEXT_KIND
from dialex.workspace.records import Pair


def _lines(text: str) -> list[str]:
    return [plain for line in text.split("\n") if (plain := clean(line))]


def sentences_in(table: PairTable, path: Path, dialect: Language, standard: Language) -> list[list[str]]:
    """Of each of the file's rows."""
    if UNKNOWN in (dialect.code, standard.code):
        raise InputError(
            f"The languages of {path} are unknown, and its words can be read only as words of a known standard. "
            "Name them, as in --languages bar de."
        )
    by_row = [_lines(text) for text, _ in table.pairs]
    sentences = splitter_for([line for lines in by_row for line in lines], dialect, standard)
    return [[one for line in lines for one in sentences(line)] for lines in by_row]


def read_dialect_text(path: Path, dialect: Language, standard: Language) -> Given:
    table, rows = read_text_table(path, dialect.code), list[list[str]]()
    dropped = table.dropped
    for (_, *others), sentences in zip(table.rows, sentences_in(table, path, dialect, standard), strict=True):
        rows += (kept := [[sentence, *others] for sentence in sentences if any(map(str.isalpha, sentence))])
        dropped.update({"empty": not sentences, "no words": len(sentences) - len(kept)})
    if not rows:
        raise InputError(f"{path} holds no words, so nothing changed. It needs sentences, or a column `text`.")
    repeats = Counter(map(tuple, rows))
    table.rows = list(map(list, repeats))
    found = (row._replace(repeats=count) for row, count in zip(records_of(table), repeats.values(), strict=True))
    return Given(list[Pair](found), [path], path, kind=TEXT_KIND, dropped=+dropped)
