"""From a workspace's tables to records. People edit them, so an unknown value is named, not guessed."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from dialex.errors import WorkspaceError
from dialex.formats.tables.rows import read_columns
from dialex.text.normal import one_line
from dialex.workspace.records import EVIDENCE, KINDS, PAIR_COLUMNS, Entry, Pair

Line: TypeAlias = tuple[Path, int]

_MOST_REPEATS = 100_000
TRUTH = dict.fromkeys(("true", "wahr", "1", "yes"), True) | dict.fromkeys(("false", "falsch", "0", "no"), False)
_PAIR_DEFAULTS = {column: Pair._field_defaults.get(column, "") for column in PAIR_COLUMNS}
_STATUSES = "accepted", "added", "rejected", "judged right", "judged wrong"
_CHOICES = {"status": _STATUSES, "kind": KINDS, "evidence": EVIDENCE}


def _unknown(text: str, line: Line, wanted: str) -> WorkspaceError:
    return WorkspaceError(f"{line[0]}, line {line[1]}: {text!r} is not {wanted}. Mend it.")


def number_in(text: str, line: Line) -> float:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _unknown(text, line, "a number")
    return number


def _value(column: str, default: object, text: str, line: Line) -> Any:
    if isinstance(default, str):
        if column in _CHOICES and (text := text.lower()) not in _CHOICES[column]:
            raise _unknown(text, line, f"a value of `{column}`: {', '.join(_CHOICES[column])}")
        return text
    if isinstance(default, bool):
        if text.lower() not in TRUTH:
            raise _unknown(text, line, f"True or False, which the column `{column}` takes")
        return TRUTH[text.lower()]
    if not isinstance(default, int):
        return number_in(text, line)
    # 1,200 and 1.000 may be thousands or decimals.
    whole = re.fullmatch(r"(\d{1,15})([.,]00?)?", text)
    if not whole or (column == "repeats" and not 0 < int(whole[1]) <= _MOST_REPEATS):
        raise _unknown(text, line, f"a plain whole number that fits the column `{column}`")
    return int(whole[1])


def _values(row: Mapping[str, str], defaults: Mapping[str, object], line: Line) -> dict[str, Any]:
    return {name: _value(name, default, text, line) for name, default in defaults.items() if (text := row.get(name))}


def pair_in(row: Mapping[str, str], line: Line) -> Pair:
    fields = _values(row, _PAIR_DEFAULTS, line)
    if not {"id", "dialect", "standard", "pattern"} <= fields.keys():  # A row that someone added or emptied.
        fields = Pair.of(row["dialect"], row["standard"])._asdict() | fields
    fields["extra"] = tuple((column, text) for column, text in row.items() if text and column not in _PAIR_DEFAULTS)
    return Pair(**fields)


def _entry_in(row: Mapping[str, str], line: Line) -> Entry:
    fields: dict[str, Any] = {"lemma": row["standard"], **_values(row, Entry._field_defaults, line)}
    return Entry(row["dialect"], row["standard"], **fields)


def _trusted_columns(rows: Sequence[Sequence[str]], defaults: Iterable[object]) -> list[Iterable[Any]]:
    """The values in a table that is as dialex wrote it. With nothing to check, this is several times quicker."""
    readers: dict[type, Callable[[str], Any]] = {str: str, int: int, float: float, bool: "True".__eq__}
    return [
        map(readers.get(type(default), lambda text: float(text) if text else None), map(itemgetter(n), rows))
        for n, default in enumerate(defaults)
    ]


class Table(NamedTuple):
    path: Path
    is_as_written: bool = False
    """One that someone may have edited is read like any user's."""

    def _as_written(self) -> list[list[str]]:
        """The header and the rows, or else only an empty header."""
        if not self.is_as_written:
            return [[]]
        with self.path.open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, "excel-tab"))

    def records(
        self, required: Sequence[str], optional: Sequence[str] = (), with_others: bool = False
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows with their line numbers."""
        header, *written = self._as_written()
        if header and (with_others or {*required, *optional}.issuperset(header)):
            yield from enumerate((dict(zip(header, row, strict=True)) for row in written), 2)
            return
        if (rows := read_columns(self.path, required, optional, with_others)) is None:
            raise WorkspaceError(f"{self.path} lacks the columns {', '.join(required)}. Restore or remake it.")
        for line, row in rows:
            yield line, {column: one_line(cell) for column, cell in row.items()}

    def columns(self, names: Sequence[str]) -> Sequence[Sequence[str]]:
        """The rows, with just these cells."""
        header, *written = self._as_written()
        if header == list(names):
            return written
        return [[row[name] for name in names] for _, row in self.records(names)]

    def pair_records(self) -> Iterator[tuple[int, dict[str, str]]]:
        return self.records(["dialect", "standard"], PAIR_COLUMNS, with_others=True)

    def pairs(self) -> list[Pair]:
        header, *written = self._as_written()
        if tuple(header[: (width := len(PAIR_COLUMNS))]) == PAIR_COLUMNS:
            extras = (tuple(compress(zip(header[width:], row[width:], strict=True), row[width:])) for row in written)
            columns = _trusted_columns(written, Pair("", "", "")[:-1])
            return list(map(Pair, *columns, extras if header[width:] else repeat(())))
        return [pair_in(row, (self.path, line)) for line, row in self.pair_records()]

    def entries(self) -> list[Entry]:
        header, *written = self._as_written()
        if tuple(header) == Entry._fields:
            return list(map(Entry, *_trusted_columns(written, Entry("", ""))))
        rows = self.records(["dialect", "standard"], Entry._fields)
        return [_entry_in(row, (self.path, line)) for line, row in rows]
