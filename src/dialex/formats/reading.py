"""From a user's file to its text and lines."""

import codecs
import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from io import BufferedIOBase, StringIO
from pathlib import Path
from typing import IO, NamedTuple

from dialex.errors import InputError, warn
from dialex.formats import encodings

LARGEST_FILE = 2**30
"""Bytes, unpacked. A user's file is read whole, so a larger one is refused."""

_CHUNK, _PIECE = 2**20, 2**23


class UnevenFilesError(InputError):
    """Two parallel files of unequal length."""

    lines: tuple[Sequence[str], Sequence[str]]


class _Reading(NamedTuple):
    encoding: str | None
    found: dict[Path, str]


_READING: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def reading_in(encoding: str | None) -> Iterator[None]:
    """Within this, files that are not UTF-8 are read in `encoding`. None keeps the one that holds already."""
    try:
        name = codecs.lookup(encoding).name.removesuffix("-sig") if encoding else None
        b"text".decode(name or "utf-8", "ignore")  # Some codecs, such as base64, give no text.
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding. Name one such as koi8-r, windows-1250 or gb18030.") from None
    outer = _READING.get() or _Reading(None, {})
    token = _READING.set(_Reading(name or outer.encoding, outer.found))
    try:
        yield
    finally:
        _READING.reset(token)


def encoding_of(path: Path) -> str | None:
    """That in which the running command has read the file."""
    return reading.found.get(path) if (reading := _READING.get()) else None


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def read_stream(stream: IO[bytes] | BufferedIOBase, name: object) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(_CHUNK):
        chunks.append(chunk)
        if (size := size + len(chunk)) > LARGEST_FILE:
            raise _too_large(name)
    return b"".join(chunks)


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


def _decoded(data: bytes, name: object, first_line: int = 1, earlier: bytes = b"") -> str:
    """`earlier` is what came before in a stream, and must be in the same encoding."""
    reading = _READING.get() or _Reading(None, {})
    names, is_sure = encodings.choices(earlier + data, reading.encoding)
    if not is_sure:
        raise encodings.doubt(data, name, first_line, names)
    encoding = names[0]
    if encoding != "utf-8" and (stray := encodings.first_stray(data, encoding)) is not None:
        line, shown = encodings.line_at(data, stray, encoding)
        raise InputError(f"{name}, line {first_line + line}: {shown!r} is not {encoding}. Mend it, or see --encoding.")
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    if "\0" in text:
        raise encodings.doubt(data, name, first_line, [])
    needs_note = "\ufffd" in text if encoding == "utf-8" else not encodings.is_wide(data)
    if needs_note and encodings.first_stray(earlier) is None and (stray := encodings.first_stray(data)) is not None:
        line, shown = encodings.line_at(data, stray, encoding)
        remedy = "" if encoding == reading.encoding else " If that is wrong, give --encoding."
        warn(f"{name} is not UTF-8. In {encoding}, line {first_line + line} is read as {shown!r}.{remedy}")
    if isinstance(name, Path):
        reading.found[name] = encoding
    return text


def _check_plain(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".ods", ".docx", ".odt"):
        raise InputError(f"{path} is an office file, but plain text is needed here. Save it as UTF-8 text.")


def read_text(path: Path) -> str:
    data = read_bytes(path)
    _check_plain(path)
    return _decoded(data, path) if data else ""


def arriving_lines(stream: BufferedIOBase, name: object) -> Iterator[str]:
    """Each line as soon as it is whole, with its ending."""
    earlier, number = b"", 1
    while data := stream.read1(_PIECE):
        data += b"" if data.endswith(b"\n") else stream.readline(_PIECE)
        if encodings.is_wide(data):
            data += read_stream(stream, name)
        is_plain = data.isascii() and not encodings.is_wide(data)
        text = data.decode() if is_plain else _decoded(data, name, number, earlier)
        yield from StringIO(text, newline="\n" if "\n" in text or number > 1 else "\r")
        if not is_plain and len(earlier) < encodings.SAMPLE:
            earlier += data
        number += data.count(b"\n")


def file_lines(path: Path) -> Iterator[str]:
    with _opened(path) as file:
        _check_plain(path)
        yield from arriving_lines(file, path)


def read_lines(path: Path) -> list[str]:
    text = read_text(path)
    # Only LF ends a line, so a stray CR or U+2028 shifts nothing. Old Mac files have CR alone.
    lines = text.split("\n" if "\n" in text else "\r")
    lines = [line.rstrip("\r\n").replace("\r", " ").lstrip("\ufeff") for line in lines]
    return lines[:-1] if not lines[-1] else lines


def check_parallel(path: Path, lines: Sequence[str], other_path: Path | None, other: Sequence[str]) -> None:
    if len(other) != len(lines):
        error = UnevenFilesError(
            f"{path} has {len(lines)} lines, but {other_path} has {len(other)}. Parallel files need the same "
            "number, with an empty line where a sentence is lacking."
        )
        error.lines = lines, other
        raise error
