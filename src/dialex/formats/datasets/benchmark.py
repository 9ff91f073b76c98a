"""The folder that `export dataset` writes: a file of JSON lines for each split."""

import json
from collections.abc import Iterator
from pathlib import Path

from dialex.errors import InputError
from dialex.formats.reading.lines import raw_lines

SPLITS = ("train", "dev", "test")


def split_file(folder: Path, split: str) -> Path:
    return folder / f"{split}.jsonl"


def is_benchmark(folder: Path) -> bool:
    return any(split_file(folder, split).is_file() for split in SPLITS)


def chosen_split(folder: Path, split: str | None) -> Path:
    found = [name for name in SPLITS if (path := split_file(folder, name)).is_file() and path.stat().st_size]
    if (wanted := "dev" if split == "validation" else split or "test") not in found:
        raise InputError(f"{folder} has no split {wanted!r}. Its splits: {', '.join(found) or 'none'}. See --split.")
    return split_file(folder, wanted)


def read_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and those of its values that are text."""
    for number, line in enumerate(raw_lines(path), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            texts = {key: value.encode().decode() for key, value in row.items() if isinstance(value, str)}
            is_row = "dialect" in row and all(row.get(key) is None or key in texts for key in ("dialect", "standard"))
        except (ValueError, AttributeError, RecursionError):
            is_row = False
        if not is_row:
            raise InputError(
                f'{path}, line {number}: each line must be one JSON object like {{"dialect": "...", "standard": '
                '"..."}. Mend that line, or export the data set again.'
            )
        yield number, texts
