"""Read the `langlinks` table from its SQL dump."""

import re
from collections.abc import Iterator
from pathlib import Path

from dialex.errors import InputError
from dialex.text.languages import Language
from dialex.wiki.dump_files import damaged, unpacked

_STRING = rb"(?:_binary )?'((?:[^'\\]++|\\.|'')*+)'"
_ROW = re.compile(rb"\s*\((\d+),\s*" + _STRING + rb",\s*" + _STRING + rb"\)\s*([,;])", re.DOTALL)
_INSERT = re.compile(rb"INSERT INTO `?langlinks`?[^;]*?VALUES")
_ESCAPE = re.compile(rb"\\(.)|''", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"0": b"\0", b"Z": b"\x1a", None: b"'"}


def _rows(path: Path) -> Iterator[re.Match[bytes]]:
    """Each tuple, whether the INSERT line holds them all or each has a line of its own."""
    inserting = is_table = False
    with unpacked(path) as file:
        for number, line in enumerate(file, 1):
            position = 0
            is_table = is_table or b"langlinks" in line
            if not inserting and (insert := _INSERT.match(line)):
                inserting, position = True, insert.end()
            while inserting and (row := _ROW.match(line, position)):
                yield row
                inserting, position = row[4] == b",", row.end()
            if inserting and line[position:].strip():
                raise damaged(path, f"line {number} has a row that is not (page id, 'language', 'title')")
    if inserting:
        raise damaged(path, "it ends in the middle of an INSERT")
    if not is_table:
        raise damaged(path, "it holds no langlinks table")


def normal_title(title: str) -> str:
    """A link's target as the dump spells it: no section, spaces for underscores, a capital first letter."""
    title = " ".join(title.partition("#")[0].replace("_", " ").split())
    first = title[:1].upper()
    # Wikipedia leaves alone ß, whose capital is two letters, and Georgian.
    return first + title[1:] if len(first) == 1 and not "\u10d0" <= title[0] <= "\u10ff" else title


def read_links(path: Path, target: Language) -> dict[int, str]:
    """Page id to the title in the target wiki. A title that is empty or not UTF-8 comes back empty."""
    codes = {code.encode() for code in target.link_codes}
    links = {}
    for row in _rows(path):
        if row[2] in codes:
            title = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), row[3]).decode(errors="replace")
            links[int(row[1])] = "" if "\ufffd" in title else normal_title(title)
    if not links:
        raise InputError(
            f"{path} has no link to the wiki {target.code!r}. Check that code, and that the file is whole."
        )
    return links
