"""From a user's file to its text and lines."""

import codecs
import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, NamedTuple

from dialex.errors import InputError, warn

LARGEST_FILE = 2**30
"""Bytes, unpacked. A user's file is read whole, so a larger one is refused."""

_CHUNK = 2**20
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


def read_stream(stream: IO[bytes] | gzip.GzipFile, name: object) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(_CHUNK):
        chunks.append(chunk)
        if (size := size + len(chunk)) > LARGEST_FILE:
            raise _too_large(name)
    return b"".join(chunks)


def _too_large(name: object) -> InputError:
    return InputError(f"{name} is larger than 1 GiB, the most that dialex reads. Split it.")


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise _too_large(path)
        with path.open("rb") if unpacked_name(path) == path else gzip.GzipFile(path) as file:
            return read_stream(file, path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Pack or fetch it again.") from error
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from error


def _line_at(data: bytes, position: int, encoding: str) -> str:
    start, end = max(position - _SHOWN, 0), position + _SHOWN
    around = data[start:position].rpartition(b"\n")[2] + data[position:end].partition(b"\n")[0]
    number = data.count(b"\n", 0, position) + 1
    return f"line {number} is read as {' '.join(around.decode(encoding, 'replace').split())!r}"


def _note(data: bytes, name: object, encoding: str, is_given: bool) -> None:
    """Shows the first line that is not UTF-8, and the first that is but now reads otherwise."""
    escaped = data.decode("utf-8", "surrogateescape")
    if (stray := next((n for n, sign in enumerate(escaped) if "\udc80" <= sign <= "\udcff"), None)) is None:
        return
    lines = [_line_at(data, len(escaped[:stray].encode()), encoding)]
    if not is_given:
        offset = 0
        for line in data.split(b"\n"):
            if not line.isascii() and "\ufffd" not in (text := line.decode("utf-8", "replace")):
                plain = next(n for n, sign in enumerate(text) if not sign.isascii())
                lines.append(f"{_line_at(data, offset + plain, encoding)}, though it would be good UTF-8")
                break
            offset += len(line) + 1
    remedy = "" if is_given else " If that is wrong, give --encoding, such as koi8-r, windows-1250 or utf-8."
    warn(f"{name} is not UTF-8. In {encoding}, {', and '.join(lines)}.{remedy}")


def decoded(data: bytes, name: object) -> str:
    from bs4.dammit import UnicodeDammit

    reading = _READING.get() or _Reading(None, {})
    if not data:
        return ""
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
        _note(data, name, encoding, encoding == reading.encoding)
    if isinstance(name, Path):
        reading.found[name] = encoding
    return text


def read_text(path: Path) -> str:
    data = read_bytes(path)
    if path.suffix.lower() in (".xlsx", ".ods", ".docx", ".odt"):
        raise InputError(f"{path} is an office file, but plain text is needed here. Save it as UTF-8 text.")
    return decoded(data, path)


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
