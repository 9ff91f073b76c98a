"""One writer at a time in a workspace. The system frees the lock of a process that dies."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dialex.errors import WorkspaceError
from dialex.formats.writing import TEMPORARY, unwritable
from dialex.workspace.names import SOURCES

_LOCK = ".lock"
_PATIENCE = 5  # Seconds: enough for another command's final write.


@contextmanager
def locked(folder: Path, last_file: str) -> Iterator[None]:
    """A thread may take it again. `last_file`, which is JSON, ends each set of files written."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder.resolve() / _LOCK, timeout=_PATIENCE, is_singleton=True)
    is_first, is_new = not lock.is_locked, not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise WorkspaceError(
            f"Another dialex is writing to {folder}. Wait for it to end, or use another with -w."
        ) from None
    except OSError as error:
        raise WorkspaceError(f"Can't write to {folder}: {error.strerror}. Name another workspace with -w.") from error
    try:
        if is_first:
            _recover(folder, last_file)
        yield
    finally:
        if is_new and [path.name for path in folder.glob("*")] == [_LOCK]:
            with suppress(OSError):
                (folder / _LOCK).unlink()
                folder.rmdir()
        lock.release()


def _files(folder: Path, prefix: str) -> list[Path]:
    return [*folder.glob(f"{prefix}*"), *folder.glob(f"{SOURCES}/*/{prefix}*")]


def _recover(folder: Path, last_file: str) -> None:
    """Finish the renames of a broken run that had written all its files, and else remove what it left."""
    for last in folder.glob(f"{TEMPORARY}*.{last_file}"):
        with suppress(ValueError):
            json.loads(last.read_bytes())
            prefix = last.name.removesuffix(last_file)
            for path in sorted(_files(folder, prefix), key=last.__eq__):
                try:
                    path.replace(target := path.with_name(path.name.removeprefix(prefix)))
                except OSError as error:
                    raise unwritable(target, error) from error
    for path in _files(folder, TEMPORARY):
        if path.suffix in (".tsv", ".json", ".txt"):  # A report or a sheet may be another command's, in the making.
            path.unlink(missing_ok=True)
