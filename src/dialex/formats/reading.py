"""From a user's file to its text and lines."""

import codecs
import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BufferedIOBase, StringIO
from pathlib import Path
from typing import IO, NamedTuple

from dialex.errors import InputError, warn

LARGEST_FILE = 2**30
"""Bytes, unpacked. A user's file is read whole, so a larger one is refused."""

_CHUNK, _PIECE = 2**20, 2**23
_SHOWN = 30  # Bytes of a line, on each side of the one in question.


class _Reading(NamedTuple):
    encoding: str | None
    found: dict[Path, str]


_READING: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def reading_in(encoding: str | None) -> Iterator[None]:
    """Within this, files that are not UTF-8 are read in `encoding`. None keeps the one that holds already."""
    try:
        name = codecs.lookup(encoding).name if encoding else None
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


def _line_at(data: bytes, position: int, encoding: str, first_line: int) -> str:
    start, end = max(position - _SHOWN, 0), position + _SHOWN
    around = data[start:position].rpartition(b"\n")[2] + data[position:end].partition(b"\n")[0]
    number = data.count(b"\n", 0, position) + first_line
    return f"line {number} is read as {' '.join(around.decode(encoding, 'replace').split())!r}"


def _note(data: bytes, name: object, encoding: str, is_given: bool, first_line: int) -> None:
    """Shows the first line that is not UTF-8, and the first that is but now reads otherwise."""
    escaped = data.decode("utf-8", "surrogateescape")
    if (stray := next((n for n, sign in enumerate(escaped) if "\udc80" <= sign <= "\udcff"), None)) is None:
        return
    lines = [_line_at(data, len(escaped[:stray].encode()), encoding, first_line)]
    if not is_given:
        offset = 0
        for line in data.split(b"\n"):
            if not line.isascii() and "\ufffd" not in (text := line.decode("utf-8", "replace")):
                plain = next(n for n, sign in enumerate(text) if not sign.isascii())
                lines.append(f"{_line_at(data, offset + plain, encoding, first_line)}, though it would be good UTF-8")
                break
            offset += len(line) + 1
    remedy = "" if is_given else " If that is wrong, give --encoding, such as koi8-r, windows-1250 or utf-8."
    warn(f"{name} is not UTF-8. In {encoding}, {', and '.join(lines)}.{remedy}")


def decoded(data: bytes, name: object) -> str:
    return _with_encoding(data, name)[0] if data else ""


def _with_encoding(data: bytes, name: object, first_line: int = 1) -> tuple[str, str]:
    from bs4.dammit import UnicodeDammit

    reading = _READING.get() or _Reading(None, {})
    if reading.encoding == "utf-8":
        text, encoding = data.decode("utf-8-sig", "replace"), "utf-8"
    else:
        # A command may read files in both, but UTF-16 without its mark can pass for UTF-8.
        order = ["utf-8", reading.encoding or "windows-1252"][:: -1 if b"\0" in data else 1]
        found = UnicodeDammit(data, user_encodings=order)
        text, encoding = found.unicode_markup or "", found.original_encoding or ""
    if "\0" in text:
        raise InputError(f"{name} is not a text file. Save it as UTF-8 text, or as .xlsx if it is a spreadsheet.")
    if not encoding.startswith("utf") or (encoding == "utf-8" and "\ufffd" in text):
        _note(data, name, encoding, encoding == reading.encoding, first_line)
    if isinstance(name, Path):
        reading.found[name] = encoding
    return text, encoding


def _check_plain(path: Path) -> None:
    if path.suffix.lower() in (".xlsx", ".ods", ".docx", ".odt"):
        raise InputError(f"{path} is an office file, but plain text is needed here. Save it as UTF-8 text.")


def read_text(path: Path) -> str:
    data = read_bytes(path)
    _check_plain(path)
    return decoded(data, path)


def arriving_lines(stream: BufferedIOBase, name: object) -> Iterator[str]:
    """Each line as soon as it is whole, with its ending. The encoding is that of the first piece that is not ASCII."""
    encoding, number = "ascii", 1
    while data := stream.read1(_PIECE):
        data += b"" if data.endswith(b"\n") else stream.readline(_PIECE)
        text = None
        if b"\0" in data:  # UTF-16 can't be cut at a byte.
            data += read_stream(stream, name)
        else:
            with suppress(UnicodeDecodeError):
                text = data.decode(encoding)
        if text is None:
            text, encoding = _with_encoding(data, name, number)
        yield from StringIO(text, newline="\n")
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
        raise InputError(
            f"{path} has {len(lines)} lines, but {other_path} has {len(other)}. Parallel files need the same "
            "number, with an empty line where a sentence is lacking."
        )
