"""Find a wiki's dump files under a folder by Wikimedia's file names, and open them."""

import bz2
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import ParseError

from dialex.errors import InputError, warn
from dialex.text.languages import Language

_NAME = r"(?P<database>[a-z_0-9]+wiki)-(?P<date>\d{8}|latest|\d{4}-\d\d-\d\d)-"
_PAGES = re.compile(
    _NAME
    + r"(?:(?P<kind>pages-articles-multistream|pages-articles|pages-meta-current)(?P<part>\d*)\.xml"
    + r"(?:-p(?P<first>\d+)p(?P<last>\d+)[\w-]*)?|p(?P<shard>\d+)p\d+\.xml)(?:\.bz2|\.gz)?"
)
_LANGLINKS = re.compile(_NAME + r"langlinks\.sql(?:\.gz)?")
_KINDS = ["pages-articles-multistream", "pages-articles", "pages-meta-current", None]


class Part(NamedTuple):
    pages: Path
    stream_index: Path | None


class Dump(NamedTuple):
    """One wiki's pages at one date, in page-id order."""

    database: str
    date: str
    parts: tuple[Part, ...]

    @property
    def files(self) -> list[Path]:
        return [path for part in self.parts for path in part if path]


def _files_under(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give --dumps the folder that holds the dump files.")
    return sorted(path for path in folder.rglob("*wiki-*") if path.is_file())


def _newest_first(date: str) -> tuple[bool, str]:
    return date != "latest", date.replace("-", "")


def find_dump(folder: Path, language: Language) -> Dump:
    """The newest run's pages. Of several forms, the one that is quickest to read."""
    found = [(path, match) for path in _files_under(folder) if (match := _PAGES.fullmatch(path.name))]
    forms: dict[tuple[str, str, bool], dict[str, tuple[Path, re.Match[str]]]] = defaultdict(dict)
    for path, match in found:
        if match["database"] == language.database:
            is_split = bool(match["part"] or match["first"] or match["shard"])
            # A file that lies here both packed and unpacked is read once; the packed one sorts last and wins.
            forms[match["date"], match["kind"], is_split][re.sub(r"\.(bz2|gz)$", "", path.name)] = path, match
    if not forms:
        others = ", ".join(sorted({match["database"] for _, match in found})) or "none"
        raise InputError(
            f"No file named like {language.database}-<date>-pages-articles-multistream.xml.bz2 "
            f"under {folder.absolute()}. "
            f"Wikis found there: {others}. Check the code {language.code!r}, or put that wiki's dump in the folder."
        )
    date, *_ = form = max(forms, key=lambda form: (_newest_first(form[0]), -_KINDS.index(form[1]), not form[2]))
    if len(dates := {other[0] for other in forms}) > 1:
        warn(f"{folder} holds {len(dates)} runs of {language.database}; using {date}.")
    parts = sorted(forms[form].values(), key=lambda part: [int(part[1][k] or 0) for k in ("part", "first", "shard")])
    _warn_of_gaps(parts)
    return Dump(language.database, date, tuple(Part(path, _index_beside(path)) for path, _ in parts))


def _warn_of_gaps(parts: list[tuple[Path, re.Match[str]]]) -> None:
    numbers = {int(match["part"]) for _, match in parts if match["part"]}
    if missing := sorted(set(range(1, max(numbers, default=0))) - numbers):
        warn(f"Part {missing[0]} of {parts[0][0].name} is missing, so links to its pages will count as not found.")


def _index_beside(pages: Path) -> Path | None:
    name = re.sub(r"multistream(\d*)\.xml", r"multistream-index\1.txt", pages.name)
    if name == pages.name or pages.suffix != ".bz2":
        return None  # Offsets point into the packed file.
    return next((path for path in (pages.with_name(name), pages.with_name(name[:-4])) if path.is_file()), None)


def find_langlinks(folder: Path, dump: Dump) -> Path:
    """The table from the dump's own run if it is there, else the newest."""
    found = {
        match["date"]: path
        for path in _files_under(folder)
        if (match := _LANGLINKS.fullmatch(path.name)) and match["database"] == dump.database
    }
    if not found:
        raise InputError(
            f"{dump.database}-{dump.date}-langlinks.sql.gz is not under {folder}. "
            "It says which pages belong together; download it from the same run as the pages."
        )
    date = dump.date if dump.date in found else max(found, key=_newest_first)
    if date != dump.date:
        warn(f"{found[date].name} is from another run than the pages ({dump.date}); some links may be missed.")
    return found[date]


def damaged(path: Path, reason: object) -> InputError:
    return InputError(f"{path} is truncated or corrupt ({reason}). Download it again.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in unpacking or parsing into one message that names the file."""
    try:
        yield
    except PermissionError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from error
    except (EOFError, OSError, zlib.error, ParseError, UnicodeDecodeError) as error:
        raise damaged(path, error) from error


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    openers: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open}
    with reading(path), openers.get(path.suffix, open)(path, "rb") as file:
        yield file
