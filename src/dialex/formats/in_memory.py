"""DataFrames and lists, where a function takes a file. They become files, so that one reader serves both."""

import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from dialex.errors import InputError
from dialex.formats.tables import header_name, write_tsv

File: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""A path; a DataFrame or a list of rows, each a tuple or a dict; or a list of lines."""

PAIRS = ("dialect", "standard", "variety")
_TEXTS = ("text", "variety")


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="dialex-")


class _Saved(type(Path())):  # type: ignore[misc]
    def __format__(self, spec: str) -> str:
        """Its folder would mean nothing in a message."""
        return str(self.name)


def _saved(name: str, text: str) -> Path:
    content = text.encode(errors="replace")
    path: Path = _Saved(_scratch().name, hashlib.sha256(content).hexdigest()[:8], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def lasting_name(path: Path) -> Path:
    """The same in every run, also for data that was in memory."""
    is_scratch = _scratch.cache_info().currsize and path.is_relative_to(_scratch().name)
    return path.relative_to(_scratch().name) if is_scratch else path


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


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


def as_table(value: File, columns: Sequence[str] = PAIRS) -> Path:
    if isinstance(value, str | os.PathLike):
        return Path(value)
    write_tsv(text := io.StringIO(), *table_of(value, columns))
    return _saved("table.tsv", text.getvalue())


def as_json_lines(value: File, columns: Sequence[str]) -> Path:
    if isinstance(value, str | os.PathLike):
        return Path(value)
    header, rows = table_of(value, columns)
    return _saved("pages.jsonl", "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows))


def as_lines(value: File) -> Path:
    """A table's cells are joined by tabs, as in a list of words with their counts."""
    if isinstance(value, str | os.PathLike):
        return Path(value)
    lines = value if _is_frame(value) or isinstance(value, Mapping) else list(value)
    is_table = not isinstance(lines, list) or (lines and isinstance(lines[0], tuple | list))
    rows = table_of(lines, ["word", "count"])[1] if is_table else [[_cell(line)] for line in lines]
    return _saved("lines.txt", "".join("\t".join(row).replace("\n", " ") + "\n" for row in rows))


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
    return [as_table(p, columns) if columns and not _is_series_of_lines(p) else as_lines(p) for p in parts]


def _names_a_file(text: str) -> bool:
    is_there = os.path.isfile(text)  # noqa: PTH113  # `Path.is_file` raises for a sentence too long to be a name.
    return is_there or re.fullmatch(r"\S+\.(txt|[ct]sv|xlsx|gz|srt|vtt)", text, re.IGNORECASE) is not None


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


def as_paths_beside(value: File, twins: File) -> list[Path]:
    """Files of lines. Where their `twins` are lines in memory, so is a list of texts."""
    return as_paths(value, None) if is_path(twins) else [as_lines(value)]
