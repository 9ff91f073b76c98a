"""Passes over shards. Each result is kept on disk: memory does not grow with the wiki, and a broken run goes on."""

import json
import pickle
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from dialex.cache import cache_folder, code_version
from dialex.errors import WorkspaceError, warn
from dialex.formats.writing.files import write_whole
from dialex.parallel.workers import Workers
from dialex.progress import Progress
from dialex.text.normal import digest

T = TypeVar("T")
R = TypeVar("R")

_ONCE = "once-"


def _folder(workspace: Path, step: str) -> Path:
    """In the user's own cache, since unpickling a stranger's file, which came with a workspace, could run any code."""
    return cache_folder() / "shards" / digest("w", str(workspace.resolve())) / step


def _forget_what_was_done_once(folder: Path) -> None:
    """It vouches for the passes before it, so it goes first."""
    for path in folder.glob(f"{_ONCE}*"):
        path.unlink()


class _Store:
    """The shards of one run's code and settings. A checksum tells a damaged one."""

    def __init__(self, parent: Path, settings: object) -> None:
        self.folder = parent / digest("r", json.dumps([code_version(), settings], sort_keys=True))
        for other in set(parent.glob("*")) - {self.folder}:
            shutil.rmtree(other)
            warn("An unfinished run here had other settings or inputs, so this one starts afresh.")
        for path in list(self.folder.glob("*")):
            if path.exists() and (path.name.startswith(".") or self._opened(path.name) is None):
                _forget_what_was_done_once(self.folder)
                path.unlink(missing_ok=True)
        if finished := len(list(self.folder.glob("*"))):
            warn(f"Going on from {finished:,} shards that an earlier run finished.")

    def _opened(self, name: str) -> bytes | None:
        with suppress(OSError), (self.folder / name).open("rb") as file:
            if file.read(4) == zlib.crc32(content := file.read()).to_bytes(4) and content:
                return content
        return None

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def read(self, name: str) -> bytes:
        if (data := self._opened(name)) is None:
            _forget_what_was_done_once(self.folder)
            raise WorkspaceError(f"{self.folder / name} was changed or removed. Run the command again.")
        return data

    def write(self, name: str, data: bytes) -> None:
        write_whole(self.folder / name, lambda file: file.buffer.writelines([zlib.crc32(data).to_bytes(4), data]))


class Shards(Generic[T]):
    """The results of a pass, which can be read any number of times."""

    def __init__(self, store: _Store, step: str, count: int) -> None:
        self._store, self._step, self._count = store, step, count

    def __len__(self) -> int:
        return self._count

    def pickled(self) -> Iterator[bytes]:
        return (self._store.read(_name(self._step, number)) for number in range(self._count))

    def __iter__(self) -> Iterator[T]:
        return map(pickle.loads, self.pickled())


def _name(step: str, number: int) -> str:
    return f"{digest('s', step)}-{number:06}"


class Passes:
    def __init__(self, store: _Store, workers: Workers, progress: Progress, part: str = "") -> None:
        self._store, self.workers, self.progress, self._part = store, workers, progress, part

    def within(self, part: str) -> "Passes":
        """For a part of the run whose passes have the same names as another's."""
        return Passes(self._store, self.workers, self.progress, f"{self._part}{part}-")

    def map(
        self,
        step: str,
        function: Callable[..., R],
        shards: Iterable[Any],
        total: int,
        *tables: Any,
        local: bool = False,
    ) -> Shards[R]:
        """`function(shard, *tables)` for each of `total` shards that is not done yet. It must be a pure function.

        `step` is shown to the user, and names the pass within its run. `local` keeps the work in this process.
        """
        missing = {number for number in range(total) if not self._store.has(_name(self._part + step, number))}
        if missing:
            self.progress(step, total - len(missing), total)
            results: Iterator[tuple[int, bytes]]
            if local:
                results = (
                    (n, pickle.dumps(function(shard, *tables))) for n, shard in enumerate(shards) if n in missing
                )
            else:
                pickled = shards.pickled() if isinstance(shards, Shards) else map(pickle.dumps, shards)
                waiting = ((n, shard) for n, shard in enumerate(pickled) if n in missing)
                results = self.workers.map((function, tables), waiting, len(missing))
            for done, (number, result) in enumerate(results, total - len(missing) + 1):
                self._store.write(_name(self._part + step, number), result)
                self.progress(step, done, total)
        return self.finished(step, total)

    def finished(self, step: str, total: int) -> Shards[Any]:
        return Shards(self._store, self._part + step, total)

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """For work between passes. If any shard is lost, it is done again, so it may make passes of its own."""
        if not self._store.has(name := _ONCE + self._part + name):
            self._store.write(name, pickle.dumps(compute()))
        result: T = pickle.loads(self._store.read(name))
        return result


@contextmanager
def passes_in(
    workspace: Path, step: str, settings: object, jobs: int | None, cluster: str | None, progress: Progress
) -> Iterator[Passes]:
    """`settings` is all that the results depend on, as JSON data. The caller holds the workspace's lock."""
    workers = Workers(jobs, cluster, progress)
    try:
        yield Passes(_Store(_folder(workspace, step), settings), workers, progress)
    finally:
        workers.close()


def remove_shards(workspace: Path, step: str) -> None:
    for run in (folder := _folder(workspace, step)).glob("*"):
        _forget_what_was_done_once(run)
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()
