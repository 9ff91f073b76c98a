"""From a user's file to its text and lines."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BufferedIOBase, BytesIO, StringIO
from pathlib import Path
from typing import IO

from dialex.errors import InputError
from dialex.formats.reading.encodings import decoded, is_wide
from dialex.formats.reading.recognising import Format, binary_format, text_format

LARGEST_FILE = 2**30
"""Bytes, unpacked. A user's file is read whole, so a larger one is refused."""

_CHUNK, _PIECE = 2**20, 2**23
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,99}encoding=["']([\w-]+)""")
_SET = re.compile(rb"^(?:\xef\xbb\xbf)?SET\s+(?:microsoft-)?([\w-]+)", re.MULTILINE)


class PlainLines:
    """Marks the path of lines that were given one by one. They are in no format, whatever the first looks like."""


class UnevenFilesError(InputError):
    """Two parallel files of unequal length."""

    lines: tuple[Sequence[str], Sequence[str]]


_GIVEN: ContextVar[str | None] = ContextVar("given", default=None)
_FOUND: ContextVar[dict[Path, str]] = ContextVar("found")


@contextmanager
def reading_in(encoding: str | None) -> Iterator[None]:
    """Within this, files that are not UTF-8 are read in `encoding`. None keeps the one that holds already."""
    try:
        name = codecs.lookup(encoding).name.removesuffix("-sig") if encoding else None
        b"text".decode(name or "utf-8", "ignore")  # Some codecs, such as base64, give no text.
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding. Name one such as koi8-r, windows-1250 or gb18030.") from None
    given, found = _GIVEN.set(name or _GIVEN.get()), _FOUND.set(_FOUND.get({}))
    try:
        yield
    finally:
        _GIVEN.reset(given)
        _FOUND.reset(found)


def encoding_of(path: Path) -> str | None:
    """That in which the running command has read the file."""
    return _FOUND.get({}).get(path)


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def read_stream(stream: IO[bytes] | BufferedIOBase, name: object) -> bytes:
    whole = BytesIO()
    while whole.write(stream.read(_CHUNK)):
        if whole.tell() > LARGEST_FILE:
            raise _too_large(name)
    return whole.getvalue()


def _too_large(name: object) -> InputError:
    return InputError(f"{name} is larger than 1 GiB, the most that dialex reads. Split it.")


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with path.open("rb") if unpacked_name(path) == path else gzip.GzipFile(path) as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Pack or fetch it again.") from error
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from error


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        if path.stat().st_size > LARGEST_FILE:
            raise _too_large(path)
        return read_stream(file, path)


def _check_plain(data: bytes, name: object) -> None:
    if found := binary_format(data):
        raise found.refusal(name)


def _declared(data: bytes, path: Path) -> str | None:
    """XML names its encoding, and a Hunspell dictionary has its in the .aff beside it."""
    affixes = path.with_suffix(".aff") if path.suffix.lower() == ".dic" else None
    found = _SET.search(read_bytes(affixes)) if affixes and affixes.is_file() else _DECLARED.match(data)
    with suppress(LookupError):
        name = codecs.lookup(found[1].decode()).name if found else "utf"
        # Editors save in another encoding and leave the declaration, and only in UTF does that show.
        return name if not name.startswith("utf") and b"text".decode(name, "ignore") else None
    return None


def read_text(path: Path) -> str:
    _check_plain(data := read_bytes(path), path)
    text, _FOUND.get({})[path] = decoded(data, path, _GIVEN.get() or _declared(data, path))
    return text


def arriving_lines(stream: BufferedIOBase, name: object) -> Iterator[str]:
    """Each line as soon as it is whole, with its ending. The encoding is that of the first piece that is not ASCII."""
    given, encoding, number = _GIVEN.get(), "ascii", 1
    while data := stream.read1(_PIECE):
        data += b"" if data.endswith(b"\n") else stream.readline(_PIECE)
        if number == 1:
            _check_plain(data, name)
        if is_wide(data):
            text, _ = decoded(data + read_stream(stream, name), name, given, number)
        elif encoding == "ascii" and not data.isascii():
            text, encoding = decoded(data, name, given, number)
        else:
            text = _going_on(data, name, encoding, number, given == "utf-8")
        yield from StringIO(text, newline="\n" if "\n" in text or number > 1 else "\r")
        number += data.count(b"\n")


def _going_on(data: bytes, name: object, encoding: str, first_line: int, is_lenient: bool) -> str:
    try:
        return data.decode(encoding, "replace" if is_lenient else "strict")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError(f"{name}, line {line} is not {encoding}, as those before it are. See --encoding.") from None


def file_lines(path: Path) -> Iterator[str]:
    with _opened(path) as file:
        yield from arriving_lines(file, path)


def raw_lines(path: Path) -> list[str]:
    """In whatever format they are."""
    text = read_text(path)
    # Only LF ends a line, so a stray CR or U+2028 shifts nothing. Old Mac files have CR alone.
    lines = text.split("\n" if "\n" in text else "\r")
    lines = [line.rstrip("\r\n").replace("\r", " ").lstrip("\ufeff") for line in lines]
    return lines[:-1] if not lines[-1] else lines


def read_as(path: Path, *formats: Format) -> tuple[Format | None, list[str]]:
    """The lines, and which of `formats` they are in, if they are no plain text or table. Any other is refused."""
    lines = raw_lines(path)
    if isinstance(path, PlainLines):
        return None, lines
    if (found := text_format(lines, unpacked_name(path).suffix)) and found not in formats:
        raise found.refusal(path)
    return found, lines


def read_lines(path: Path) -> list[str]:
    return read_as(path)[1]


def check_parallel(path: Path, lines: Sequence[str], other_path: Path | None, other: Sequence[str]) -> None:
    if len(other) != len(lines):
        error = UnevenFilesError(
            f"{path} has {len(lines)} lines, but {other_path} has {len(other)}. Parallel files need the same "
            "number, with an empty line where a sentence is lacking."
        )
        error.lines = lines, other
        raise error
