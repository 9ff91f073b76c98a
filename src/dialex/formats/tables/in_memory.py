"""DataFrames and lists, where a function takes a file. They become files, so that one reader serves both."""

import csv
import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from dialex.errors import InputError
from dialex.formats.reading.lines import PlainLines
from dialex.formats.tables.rows import header_name

File: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""A path; a DataFrame or a list of rows, each a tuple or a dict; or a list of lines."""

PAIRS = ("dialect", "standard", "variety")
_TEXTS = ("text", "variety")
_LONGEST_NAME = 200


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="dialex-")


class _Saved(type(Path())):  # type: ignore[misc]
    def __format__(self, spec: str) -> str:
        """Its folder would mean nothing in a message."""
        return str(self.name)


class _SavedLines(_Saved, PlainLines):
    pass


def _saved(name: str, text: str, kind: type[_Saved] = _Saved) -> Path:
    content = text.encode(errors="replace")
    path: Path = kind(_scratch().name, hashlib.sha256(content).hexdigest()[:8], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def lasting_name(path: Path) -> Path:
    """The same in every run, also for data that was in memory."""
    is_scratch = _scratch.cache_info().currsize and path.is_relative_to(_scratch().name)
    return path.relative_to(_scratch().name) if is_scratch else path


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_file(value: Any) -> bool:
    return is_path(value) and not isinstance(value, _Saved)


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "itertuples")


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        raise InputError(f"A cell must be text or a number, not {type(value).__name__}: {value!r:.60}.")
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _rows_of(value: Any) -> list[Any]:
    """A dict or a Series maps words to words, unless the dict holds columns or the Series is merely numbered."""
    if isinstance(value, Mapping) and value and all(map(_is_column, value.values())):
        if len({len(column) for column in value.values()}) > 1:
            raise InputError(f"The columns {', '.join(map(str, value))} must be of one length.")
        return [dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True)]
    if isinstance(value, Mapping) or _is_keyed_series(value):
        return list(value.items())
    return sorted(value, key=repr) if isinstance(value, Set) else list(value)  # A set's order differs from run to run.


def _is_column(value: object) -> bool:
    return isinstance(value, list | tuple) or (hasattr(value, "__array__") and hasattr(value, "__len__"))


def _is_keyed_series(value: Any) -> bool:
    return hasattr(value, "to_frame") and any(isinstance(key, str) for key in getattr(value, "keys", tuple)())


def table_of(value: Any, columns: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """`columns` name the cells of rows that have no names of their own."""
    header: list[Any] = []
    if _is_frame(value):
        named = [name for name in value.index.names if name is not None and name not in value.columns]
        value = value.reset_index(named) if named else value
        header, rows = list(value.columns), list(value.itertuples(index=False, name=None))
    elif (rows := _rows_of(value)) and hasattr(rows[0], "_asdict"):
        rows = [row._asdict() for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        header = list(dict.fromkeys(key for row in rows for key in row))
        rows = [[row.get(key) for key in header] for row in rows]
    for number, row in enumerate(rows, 1):
        if isinstance(row, str | bytes | Mapping) or not hasattr(row, "__len__") or len(row) != len(rows[0]):
            raise InputError(f"Row {number} is {row!r:.60}. Each must be a tuple of ({', '.join(columns)}) or a dict.")
    cells = [list(map(_cell, row)) for row in rows]
    if not any(isinstance(heading, str) for heading in header):
        width = len(cells[0]) if cells else len(columns)
        header = [*columns, *(f"column_{n + 1}" for n in range(len(columns), width))][:width]
        cells = cells[1:] if cells and list(map(header_name, cells[0])) == list(map(header_name, header)) else cells
    return list(map(str, header)), cells


def _as_path(value: str | os.PathLike[str]) -> Path:
    return value if isinstance(value, Path) else Path(value)


def as_table(value: File, columns: Sequence[str] = PAIRS) -> Path:
    if isinstance(value, str | os.PathLike):
        return _as_path(value)
    return saved_table(*table_of(value, columns))


def saved_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    # With one column there is no tab to tell the reader that commas are text.
    quoting: Any = csv.QUOTE_ALL if len(header) == 1 else csv.QUOTE_MINIMAL
    csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n", quoting=quoting).writerows([header, *rows])
    return _saved("table.tsv", text.getvalue())


def as_json_lines(value: File, columns: Sequence[str]) -> Path:
    if isinstance(value, str | os.PathLike):
        return Path(value)
    header, rows = table_of(value, columns)
    return _saved("pages.jsonl", "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows))


def _saved_lines(lines: Iterable[str], name: str = "lines") -> Path:
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", name).encode()[:_LONGEST_NAME].decode(errors="ignore").strip(". ")
    return _saved(f"{stem or 'lines'}.txt", "".join(line.replace("\n", " ") + "\n" for line in lines), _SavedLines)


def as_lines(value: Any, name: str = "lines") -> Path:
    """One text a line, in the order given. A missing value is an empty line."""
    if is_path(value):
        return _as_path(value)
    if isinstance(value, Mapping | set | frozenset) or (_is_frame(value) and len(value.columns) != 1):
        kind = f"a DataFrame of {len(value.columns)} columns" if _is_frame(value) else f"a {type(value).__name__}"
        raise InputError(f"Lines must be a list, a Series or one column, not {kind}.")
    return _saved_lines(map(_cell, value.iloc[:, 0] if _is_frame(value) else value), name)


def _as_words(value: Any) -> Path:
    """Lines, or words with their counts, as from a `Counter` or `value_counts()`."""
    if is_path(value):
        return _as_path(value)
    is_counted = _is_keyed_series(value) and value.dtype.kind in "iuf"
    rows = value if is_counted or _is_frame(value) or isinstance(value, Mapping) else list(value)
    if isinstance(rows, list) and not (rows and isinstance(rows[0], tuple | list)):
        return as_lines(rows)
    return _saved_lines(map("\t".join, table_of(rows, ["word", "count"])[1]))


def _is_series_of_lines(value: Any) -> bool:
    return hasattr(value, "to_frame") and not _is_keyed_series(value)


def as_paths(value: File | None, columns: Sequence[str] | None = PAIRS) -> list[Path]:
    """Where several files may be given. A list of texts names files here. With no `columns`, they are of lines."""
    if value is None:
        return []
    parts: list[Any] = [value]
    if not (is_path(value) or _is_frame(value) or isinstance(value, Mapping) or hasattr(value, "to_frame")):
        parts = _rows_of(value)
        if not all(is_path(part) or _is_frame(part) or hasattr(part, "to_frame") for part in parts):
            parts = [parts]
        elif parts[1:] and all(isinstance(part, str) and not _may_be_a_path(part) for part in parts):
            raise InputError(
                f"A list of texts names files here, and there is no file {parts[0]!r:.60}. Pass lines as a Series."
            )
    return [as_table(p, columns) if columns and not _is_series_of_lines(p) else _as_words(p) for p in parts]


def _names_a_file(text: str) -> bool:
    is_there = os.path.isfile(text)  # noqa: PTH113  # `Path.is_file` raises for a sentence too long to be a name.
    return is_there or re.fullmatch(r"\S+\.(txt|[ct]sv|xlsx|gz|srt|vtt)", text, re.IGNORECASE) is not None


def _may_be_a_path(text: str) -> bool:
    return os.path.exists(text) or re.fullmatch(r"\S*(\.[A-Za-z]\w*|/\S*)", text) is not None  # noqa: PTH110


def as_text_paths(value: File | None) -> list[Path]:
    """Files of running text. A list of texts is itself the text, unless most of them name files."""
    if value is None or is_path(value) or _is_frame(value) or isinstance(value, Mapping):
        return as_paths(value, _TEXTS)
    items = _rows_of(value) if isinstance(value, Set) else list(value)  # type: ignore[arg-type]
    if any(isinstance(item, os.PathLike) or _is_frame(item) or hasattr(item, "to_frame") for item in items):
        return [path for item in items for path in as_text_paths(item)]
    if any(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        return [as_table(items, _TEXTS)]
    texts = list(map(_cell, items))
    if 2 * sum(map(_names_a_file, texts[:100])) >= len(texts[:100]):
        return list(map(Path, texts))
    return [_saved("text.txt", "".join(text.replace("\t", " ") + "\n" for text in texts))]


def _are_lines(items: Sequence[Any]) -> bool:
    """And no names of files. A mistyped name must not be scored as a sentence."""
    if any(isinstance(item, os.PathLike) or (isinstance(item, Iterable) and not is_path(item)) for item in items):
        return False
    texts = [_cell(item) for item in items[:100]]
    return 2 * sum(map(_may_be_a_path, texts)) < len(texts) and (
        len(texts) > 1 or " " in texts[0] or not texts[0].isascii()
    )


def _several(value: Any) -> list[tuple[Any, Any]]:
    """Each of several sets of lines, with its name if it has one."""
    if _is_frame(value) or (isinstance(value, Mapping) and all(map(_is_column, value.values()))):
        return list(value.items())
    if is_path(value) or hasattr(value, "to_frame") or isinstance(value, Mapping | set | frozenset):
        return [(getattr(value, "name", None), value)]
    items = [] if value is None else list(value)
    return [(None, items)] if _are_lines(items) else [(getattr(item, "name", None), item) for item in items]


def as_line_files(value: File | None) -> list[Path]:
    """Where one file of lines may be given, or several. A Series or a column gives its name to its file."""
    return [as_lines(lines, name if isinstance(name, str) else "lines") for name, lines in _several(value)]


def is_table(value: Any) -> bool:
    if _is_frame(value) or isinstance(value, Mapping):
        return len(list(value)) > 1
    return isinstance(value, list | tuple) and any(isinstance(row, tuple | Mapping) for row in value[:1])


def as_paths_beside(value: File, twins: File) -> list[Path]:
    """Files of lines. Where their `twins` are lines in memory, so is any list of texts."""
    check_order({"the dialect's lines": value, "`standard`": twins})
    if is_table(value):
        raise InputError(
            "With `standard`, the dialect must be lines, not a table. Pass its column, or the table alone."
        )
    if not _is_file(twins) and isinstance(value, list | tuple) and all(isinstance(one, str) for one in value):
        return list(map(Path, value)) if value and all(map(os.path.isfile, value)) else [as_lines(value)]
    if len(parts := _several(value)) < 2:
        return [as_lines(lines) for _, lines in parts]
    names = [name for name, _ in parts]
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        names = [f"lines-{number}" for number in range(1, len(parts) + 1)]
    return [as_lines(lines, name) for name, (_, lines) in zip(names, parts, strict=True)]


def check_order(parallel: Mapping[str, Any]) -> None:
    """Lines are matched by position, but pandas matches by label. Where the two disagree, either may be meant."""
    parts = [(name, one) for name, v in parallel.items() for one in (v if isinstance(v, list | tuple) else [v])]
    indexes = [(name, one.index) for name, one in parts if hasattr(one, "iloc")]
    for (first, own), (second, other) in combinations(indexes, 2):
        if len(own) == len(other) and not own.equals(other) and set(own) == set(other):
            raise InputError(
                f"The index of {second} has the labels of {first} in another order. To match them by label, pass "
                "`lines.loc[data.index]`; by position, `lines.to_list()`."
            )
