"""A user's table that puts varieties into regions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.tables.rows import header_name, header_position, read_grid
from dialex.text.normal import clean, place_key

_VARIETY, _REGION = ("variety", "dialect", "place"), ("group", "region")


class Place(NamedTuple):
    region: str
    name: str
    """The table's row. Two informants from one town share it."""


def _columns(cells: list[str]) -> tuple[int, int] | None:
    names = list(map(header_name, cells))
    variety, region = (next((names.index(n) for n in wanted if n in names), None) for wanted in (_VARIETY, _REGION))
    return None if variety is None or region is None else (variety, region)


def read_regions(path: Path, varieties: Sequence[str]) -> dict[str, Place]:
    """By variety. Names match whatever their case, accents and punctuation, and `Aldeno2` is in `Aldeno`."""
    rows = read_grid(path, _columns)
    if (start := header_position(rows, _columns)) is None:
        warn(f"{path} has no columns `variety` and `group`, so its first and last columns are taken for them.")
        last = max((column for row in rows for column, cell in enumerate(row.cells) if cell), default=0)
        columns = 0, max(last, 1)
    else:
        columns, rows = _columns(rows[start].cells) or (0, 1), rows[start + 1 :]
    spellings: dict[str, str] = {}
    regions = defaultdict(set)
    for row in rows:
        if region := clean(row.cell(columns[1])):
            regions[place_key(row.cell(columns[0]))].add(spellings.setdefault(place_key(region), region))
    placed, unplaced = {}, []
    for variety in varieties:
        key = own if (own := place_key(variety)) in regions else re.sub(r"\d+$", "", own)
        if len(found := regions.get(key, set())) == 1:
            placed[variety] = Place(min(found), key)
        else:
            unplaced.append(variety + (" (in several)" if found else ""))
    if not placed:
        raise InputError(f"{path} places none of the varieties, such as {unplaced[0]}. Check its column `variety`.")
    if unplaced:
        warn(f"{path} gives no single region for {len(unplaced)} varieties, which are in none: {', '.join(unplaced)}.")
    return placed
