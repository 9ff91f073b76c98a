"""One writer at a time in a workspace. The system frees the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dialex.errors import WorkspaceError

LOCK = ".lock"
_PATIENCE = 5  # Seconds: enough for another command's final write.


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """A thread may take it again."""
    from filelock import FileLock, Timeout

    lock, is_new = FileLock(folder.resolve() / LOCK, timeout=_PATIENCE, is_singleton=True), not folder.exists()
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
        yield
    finally:
        if is_new and [path.name for path in folder.glob("*")] == [LOCK]:
            with suppress(OSError):
                (folder / LOCK).unlink()
                folder.rmdir()
        lock.release()
