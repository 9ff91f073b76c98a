"""Write files whole or not at all, and describe them for the manifest."""

import errno
import hashlib
import io
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TextIO, TypeAlias

from dialex.errors import InputError
from dialex.formats.reading.lines import encoding_of
from dialex.formats.tables.rows import write_tsv

TEMPORARY = ".dialex-"
_LARGEST_HASHED = 2**28
_LARGEST_IN_MEMORY = 2**24

Writer: TypeAlias = Callable[[TextIO], object]
"""Bytes go to the file's `buffer`."""


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Writer:
    return lambda file: write_tsv(file, header, rows)


def as_json(content: object) -> Writer:
    return as_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def as_text(text: str) -> Writer:
    return lambda file: file.write(text)


def copy_of(path: Path) -> Writer:
    def write(file: TextIO) -> None:
        with path.open("rb") as original:
            shutil.copyfileobj(original, file.buffer)

    return write


def checksum_of(content: Any) -> str:
    content.seek(0)
    return hashlib.file_digest(content, "sha256").hexdigest()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return checksum_of(file)


def checksum_if_any(path: Path) -> str | None:
    return checksum(path) if path.is_file() else None


def describe_file(path: Path) -> dict[str, Any]:
    """For the manifest. A big dump is known by its dated name and size: hashing it would cost more than reading it."""
    size = path.stat().st_size
    described = {"file": path.name, "bytes": size, "sha256": checksum(path) if size <= _LARGEST_HASHED else None}
    return described | ({"encoding": encoding} if (encoding := encoding_of(path)) else {})


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Says in a sentence what the system refuses."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = "Check the path, and that no program has it open."
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise InputError(
            f"Can't write to {path}: {error.strerror}. {'Free some space on the disk.' if is_full else remedy}"
        ) from error


def check_writable(path: Path) -> None:
    """A rename would pass over a file's own mode, and so does the superuser."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only, so it stays as it is. Make it writable, or move it away.")


def rendered(path: Path, writer: Writer) -> IO[bytes]:
    """What is to become `path`. It has no name in the meantime, so a process that is killed leaves nothing behind."""
    with writing_to(path):
        near = next(folder for folder in path.absolute().parents if folder.is_dir())
        content = SpooledTemporaryFile(_LARGEST_IN_MEMORY, dir=str(near))  # noqa: SIM115
        text = io.TextIOWrapper(content, "utf-8", newline="")
        try:
            writer(text)
            text.detach()
            return content
        except BaseException:
            with suppress(OSError):
                text.close()
            raise


def take_place(new: Path, path: Path) -> None:
    if path.exists():
        with suppress(OSError):  # Some file systems have no modes.
            shutil.copymode(path, new)
    new.replace(path)


def put(contents: Mapping[Path, IO[bytes]]) -> None:
    """None is replaced before all are on the disk. A file keeps its mode, and a symbolic link its target."""
    temporary: dict[Path, Path] = {}
    for path in contents:
        check_writable(path)
    real = {path: Path(os.path.realpath(path)) for path in contents}
    _remove_leftovers(real.values())
    try:
        for path, content in contents.items():
            with writing_to(path), content:
                if not path.exists() or path.is_file():  # A device or a pipe is written to as it is.
                    real[path].parent.mkdir(parents=True, exist_ok=True)
                    temporary[path] = real[path].with_name(f"{TEMPORARY}{os.getpid()}.{real[path].name}")
                with temporary.get(path, path).open("wb") as file:
                    content.seek(0)
                    shutil.copyfileobj(content, file)
        for path, written in temporary.items():
            with writing_to(path):
                take_place(written, real[path])
    finally:
        for written in temporary.values():
            with suppress(OSError):
                written.unlink()


def _remove_leftovers(paths: Iterable[Path]) -> None:
    """Of a process that was killed between writing these files and renaming them."""
    paths = set(paths)
    for folder in {path.parent for path in paths}:
        with suppress(OSError):
            for left in folder.glob(f"{TEMPORARY}[0-9]*.?*"):
                if folder / left.name.split(".", 2)[2] in paths:
                    left.unlink()


def write_whole(path: Path, writer: Writer) -> None:
    """For dialex's own files. What people may have changed goes through `workspace.outputs`."""
    put({path: rendered(path, writer)})


def keep_copy(path: Path, folder: Path) -> Path:
    """Under a number that is free, unless the folder has that copy already."""
    copies, known = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1)), checksum(path)
    if not (copy := next(copy for copy in copies if not copy.exists() or checksum_if_any(copy) == known)).exists():
        write_whole(copy, copy_of(path))
        with suppress(OSError):
            shutil.copystat(path, copy)
    return copy
