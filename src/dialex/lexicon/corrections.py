"""The user's `corrections.tsv`: reading it, adding lines to it, and what its lines do to the entries."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.reading import read_bytes, read_text
from dialex.formats.tables import Row, header_name, header_position, read_grid
from dialex.formats.writing import replacing
from dialex.lexicon.selecting import has_wildcard, matcher
from dialex.text.normal import one_line, word_form, word_key
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import KINDS, Entry

_REQUIRED = {"action", "dialect", "standard"}
_ACTIONS = ("accept", "reject", "replace", "add", "classify")
_EVIDENCE = ("count", "probability", "example", "varieties", "sources", "witnesses", "cooccurrences")


class Correction(NamedTuple):
    """All but `line` are the file's columns."""

    action: str
    dialect: str
    standard: str
    replacement: str = ""
    new_dialect: str = ""
    new_kind: str = ""
    line: int = 0

    @property
    def key(self) -> tuple[str, str]:
        return word_key(self.dialect), word_key(self.standard)

    def columns(self) -> dict[str, str]:
        return dict(zip(_COLUMNS, self[:-1], strict=True))


_COLUMNS = Correction._fields[:-1]


def _is_header(cells: list[str]) -> bool:
    return set(map(header_name, cells)) >= _REQUIRED


def _table(path: Path) -> list[Row]:
    """The header and the rows below it."""
    rows = read_grid(path, _is_header) if path.exists() else []
    if (start := header_position(rows, _is_header)) is None and rows:
        raise InputError(f"{path} needs a header with the columns action, dialect, standard and replacement.")
    return rows[start:]


def _flaw(correction: Correction) -> str:
    action, dialect, standard, replacement, new_dialect, kind, _ = correction
    if action not in _ACTIONS:
        return f"{action!r} is no action. Use {', '.join(_ACTIONS)}."
    if not dialect or not standard:
        return "fill in both the dialect and the standard word."
    if (action == "replace") != bool(replacement or new_dialect):
        return (
            "`replace`, and no other action, needs the right standard word in the column `replacement`, or the right "
            "dialect word in `new_dialect`."
        )
    if kind not in KINDS and (kind or action == "classify"):
        return f"the column `new_kind` takes one of {', '.join(KINDS)}, not {kind!r}."
    return ""


def read_corrections(path: Path) -> list[Correction]:
    header, *rows = _table(path) or [Row(0, [])]
    column = {header_name(cell): position for position, cell in enumerate(header.cells)}
    corrections = []
    for row in (row for row in rows if not _is_header(row.cells)):
        action, d, s, new_s, new_d, kind = (word_form(one_line(row.cell(column.get(header_name(c))))) for c in _COLUMNS)
        corrections.append(Correction(action.lower(), d, s, new_s, new_d, kind.lower(), row.line))
        if flaw := _flaw(corrections[-1]):
            raise InputError(f"{path}, line {row.line}: {flaw}")
    return corrections


def _extended(path: Path, added: Sequence[Correction]) -> str:
    """The file's own lines, separator and line ends stay. Its header gets the columns that it lacks."""
    table = _table(path)
    text = read_text(path) if table else "\t".join(_COLUMNS)
    end = "\r" if "\r" in text and "\n" not in text else "\n"
    lines, (number, header) = text.removesuffix(end).split(end), table[0] if table else Row(1, list(_COLUMNS))
    heading = lines[number - 1].rstrip("\r")
    separator, carriage = max("\t;,|", key=heading.count), lines[number - 1][len(heading) :]
    names = list(map(header_name, header))
    if lacking := [c for c in _COLUMNS if header_name(c) not in names and any(one.columns()[c] for one in added)]:
        # A remark in a column with no heading must not come to stand under a new one.
        lacking = [""] * (max(len(row.cells) for row in table) - len(names)) + lacking
        lines[number - 1] = separator.join([heading, *lacking]) + carriage
    writer = csv.writer(new := io.StringIO(), delimiter=separator, lineterminator=carriage + end)
    for cells in (correction.columns() for correction in added):
        writer.writerow(cells.get(name.replace(" ", "_"), "") for name in [*names, *lacking])
    return end.join(lines).removesuffix(carriage) + carriage + end + new.getvalue()


def append_corrections(path: Path, added: Sequence[Correction]) -> None:
    before, text = read_corrections(path), _extended(path, added)
    # Without a byte-order mark, a spreadsheet would go on reading the file in its old encoding.
    old = read_bytes(path) if path.exists() else b""
    is_plain = old.decode("utf-8-sig", "ignore").encode() == old
    with replacing(path) as (temporary,):
        temporary.write_bytes(text.encode("utf-8" if is_plain else "utf-8-sig"))
        if [one[:-1] for one in read_corrections(temporary)] != [one[:-1] for one in (*before, *added)]:
            raise InputError(f"New lines would change how {path} is read. Save it again from a spreadsheet program.")


def _targets(
    correction: Correction, by_key: Mapping[tuple[str, str], Entry], is_kept: Callable[[Entry], bool]
) -> list[Entry]:
    if correction.key in by_key:
        return [by_key[correction.key]]
    if correction.action == "add" or not has_wildcard("".join(correction.key)):
        return []
    dialect, standard = map(matcher, correction.key)
    matches = [entry for key, entry in by_key.items() if dialect(key[0]) and standard(key[1])]
    # A replacement is kept whatever its score, so a pattern must not make one for each rejected candidate.
    return list(filter(is_kept, matches)) if correction.action == "replace" else matches


def _changes(
    correction: Correction,
    old: Entry | None,
    by_key: Mapping[tuple[str, str], Entry],
    make: Callable[[str, str], Entry],
) -> list[Entry]:
    action, kind = correction.action, correction.new_kind
    if old and action in ("accept", "reject", "classify"):
        status = {"accept": "accepted", "reject": "rejected"}.get(action, old.status)
        return [old._replace(status=status, kind=kind or old.kind)]
    written = old[:2] if old and old.key != correction.key else correction[1:3]
    dialect, standard = correction.new_dialect or written[0], correction.replacement or written[1]
    if known := by_key.get((word_key(dialect), word_key(standard))):
        new = known._replace(dialect=dialect, standard=standard)
        if standard != known.standard:  # Another case may make another word of it.
            described = make(dialect, standard)
            new = new._replace(lemma=described.lemma, is_name=described.is_name, kind=described.kind)
    else:
        new = make(dialect, standard)
        if old:  # The sentence that showed the wrong pair shows the word, too.
            new = new._replace(**{field: getattr(old, field) for field in _EVIDENCE})
    return [*([old._replace(status="rejected")] if old else []), new._replace(status="accepted", kind=kind or new.kind)]


def corrected(
    entries: Sequence[Entry],
    corrections: Sequence[Correction],
    make: Callable[[str, str], Entry],
    is_kept: Callable[[Entry], bool],
) -> tuple[list[Entry], Counter[str]]:
    """The entries with their `status` set, in the order of the corrections, so that a later line wins.

    Scores stay as the evidence gave them. `make` describes a pair that the bitext did not propose.
    """
    by_key = {entry.key: entry for entry in entries}
    proposed, applied = set(by_key), Counter[str]()
    for correction in corrections:
        action, dialect, standard, replacement, new_dialect, _, line = correction
        targets: Sequence[Entry | None] = _targets(correction, by_key, is_kept)
        if has_wildcard(dialect + standard if action == "add" else replacement + new_dialect):
            warn(f"{CORRECTIONS}, line {line}: in a new word, * and ? are no wildcards, and stay as they are.")
        if not targets and action != "add":
            warn(f"{CORRECTIONS}, line {line}: the bitext does not propose {dialect} - {standard}. Is it misspelt?")
        if not targets and (action == "add" or (action == "replace" and not has_wildcard(dialect + standard))):
            targets = [None]
        for old in targets:
            by_key.update((entry.key, entry) for entry in _changes(correction, old, by_key, make))
            applied[action] += 1
    return [
        entry if key in proposed else entry._replace(status="added")
        for key, entry in by_key.items()
        if key in proposed or entry.status != "rejected"
    ], applied
