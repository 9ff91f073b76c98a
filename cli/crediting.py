"""Which of `align`'s files each `--name`, `--licence`, `--citation` and `--variety` was typed for."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

_FILES = ("bitext", "dialect_text", "dictionary")  # In the library's order.
_CREDITS = ("name", "licence", "citation", "variety")


class MisplacedError(Exception):
    """A value that belongs to no file."""


def _owners(flag: str, typed: Sequence[str], files: Sequence[int], fitting: Sequence[int]) -> Sequence[int] | None:
    """For each value, the place of its file among the typed flags. None leaves the values to the library."""
    places = [place for place, name in enumerate(typed) if name == flag]
    before = [max((file for file in files if file < place), default=-1) for place in places]
    if not places or len(places) > len(fitting):
        return None
    is_among = [files[0] < place < files[-1] for place in places]
    if any(among and file not in fitting for among, file in zip(is_among, before, strict=True)):
        raise MisplacedError(f"--{flag} follows a --bitext, which takes none. Type it after its own file.")
    if len(places) == len(fitting):
        return fitting
    if len(places) == 1 and flag != "name":
        if not fitting[0] < places[0] < fitting[-1] or all(typed[file] == "bitext" for file in files):
            return None
        print(f"Note: --{flag} holds only for the file before it. For all files, type it last.", file=sys.stderr)
    return before if len(set(before).intersection(fitting)) == len(before) else None


def in_library_order(typed: Sequence[str], given: Mapping[str, Any]) -> dict[str, list[str | None]]:
    """`typed` names the flags as they came. Gives a value or None for each source."""
    files = [place for place, name in enumerate(typed) if name in _FILES]
    first = {place: place for place in files}
    if given["standard"]:  # The files of lines make one source.
        first |= {place: typed.index("bitext") for place in files if typed[place] == "bitext"}
    files, found = sorted(set(first.values())), {}
    for flag in _CREDITS:
        fitting = [place for place in files if flag != "variety" or typed[place] != "bitext"]
        if owners := _owners(flag, typed, files, fitting):
            values = dict(zip(owners, given[flag], strict=True))
            found[flag] = [values.get(place) for place in sorted(fitting, key=lambda at: _FILES.index(typed[at]))]
    return found
