"""Dialect text with no translation, from whatever `--dialect-text` names, as sentences."""

import re
from collections import Counter
from pathlib import Path

from dialex.errors import InputError
from dialex.formats.tables.pairs import PairTable
from dialex.formats.texts.running_text import splitter_for
from dialex.formats.texts.text_tables import read_text_table
from dialex.lexicon.sourcing.given import Given, records_of
from dialex.text.codes import language_named
from dialex.text.languages import UNKNOWN, Language, is_standard_of, language
from dialex.text.normal import clean, nfc
from dialex.workspace.manifest import TEXT_KIND
from dialex.workspace.records import Pair

_OF_THE_SYSTEM = re.compile(r"(?i)\.|~\$|.*~$|(?:thumbs\.db|desktop\.ini|__macosx)$")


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


def check_codes(languages: tuple[str, str]) -> None:
    """Text is read by the standard's words, so a name for a code, or the wrong order, would give an empty lexicon."""
    typed = [language(code).code for code in languages]
    meant = [language_named(code) or code for code in typed]
    if (meant := meant[::-1] if is_standard_of(*meant) else meant) != typed:
        raise InputError(f"--languages takes wiki codes, the dialect's first. Give --languages {' '.join(meant)}.")


def _read_file(path: Path, dialect: Language, standard: Language) -> tuple[list[Pair], Counter[str]]:
    table, rows = read_text_table(path, dialect.code), list[list[str]]()
    dropped = table.dropped
    for (_, *others), sentences in zip(table.rows, sentences_in(table, path, dialect, standard), strict=True):
        rows += (kept := [[sentence, *others] for sentence in sentences if any(map(str.isalpha, sentence))])
        dropped.update({"empty": not sentences, "no words": len(sentences) - len(kept)})
    repeats = Counter(map(tuple, rows))
    table.rows = list(map(list, repeats))
    return [row._replace(repeats=n) for row, n in zip(records_of(table), repeats.values(), strict=True)], dropped


def read_dialect_text(path: Path, dialect: Language, standard: Language) -> Given:
    """A folder's files are the pages of one source."""
    files, found, dropped = [path], list[Pair](), Counter[str]()
    if path.is_dir():
        inside = (file for file in sorted(path.rglob("*")) if file.is_file())
        files = [file for file in inside if not any(map(_OF_THE_SYSTEM.match, file.relative_to(path).parts))]
    for file in files:
        rows, own = _read_file(file, dialect, standard)
        page = "" if file == path else nfc(file.relative_to(path).with_suffix("").as_posix())
        found += [row._replace(dialect_title=row.dialect_title or page) for row in rows]
        dropped.update(own)
    if not found:
        raise InputError(f"{path} holds no words, so nothing changed. It needs sentences, or a column `text`.")
    return Given(found, files, path, kind=TEXT_KIND, dropped=+dropped)
