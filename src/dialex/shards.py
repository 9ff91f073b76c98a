"""Passes over shards. Each result is kept on disk: memory does not grow with the wiki, and a broken run goes on."""

import hmac
import json
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from dialex.errors import WorkspaceError, warn
from dialex.files import cache_folder, replacing
from dialex.progress import Progress
from dialex.text.normal import digest
from dialex.workers import Workers, code_version, packed, unpacked

T = TypeVar("T")
R = TypeVar("R")

SHARDS = ".shards"
_SEAL = 32
_ONCE = "once-"


def _secret() -> bytes:
    path = cache_folder() / "shard-key"
    if not path.exists():
        with replacing(path) as (temporary,):
            temporary.touch(0o600)
            temporary.write_bytes(secrets.token_bytes(_SEAL))
    return path.read_bytes()


def _forget_what_was_done_once(folder: Path) -> None:
    """It vouches for the passes before it, so it goes first."""
    for path in folder.glob(f"{_ONCE}*"):
        path.unlink()


class _Store:
    """Files that are sealed with the run's settings and the user's secret.

    So a stale or damaged one is never used, and nor is a stranger's: unpickling that could run any code.
    """

    def __init__(self, folder: Path, settings: object) -> None:
        self.folder = folder
        self._key = _secret() + json.dumps([code_version(), settings], sort_keys=True).encode()
        for half_written in folder.glob(".*"):
            half_written.unlink()
        files = list(folder.glob("*"))
        if unusable := [path for path in files if self._opened(path.name) is None]:
            _forget_what_was_done_once(folder)
            for path in unusable:
                path.unlink(missing_ok=True)
        if len(unusable) < len(files):
            warn(f"Going on from {len(files) - len(unusable):,} shards that an earlier run finished.")
        elif files:
            warn("An unfinished run here had other settings or inputs, so this one starts afresh.")

    def _seal(self, name: str, data: bytes) -> bytes:
        return hmac.digest(self._key + name.encode(), data, "sha256")

    def _opened(self, name: str) -> bytes | None:
        with suppress(OSError):
            content = (self.folder / name).read_bytes()
            if hmac.compare_digest(content[:_SEAL], self._seal(name, content[_SEAL:])):
                return content[_SEAL:]
        return None

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def read(self, name: str) -> bytes:
        if (data := self._opened(name)) is None:
            _forget_what_was_done_once(self.folder)
            raise WorkspaceError(f"{self.folder / name} was changed or removed. Run the command again.")
        return data

    def write(self, name: str, data: bytes) -> None:
        with replacing(self.folder / name) as (temporary,):
            temporary.write_bytes(self._seal(name, data) + data)


class Shards(Generic[T]):
    """The results of a pass, which can be read any number of times."""

    def __init__(self, store: _Store, step: str, count: int) -> None:
        self._store, self._step, self._count = store, step, count

    def __len__(self) -> int:
        return self._count

    def packed(self) -> Iterator[bytes]:
        return (self._store.read(_name(self._step, number)) for number in range(self._count))

    def __iter__(self) -> Iterator[T]:
        return map(unpacked, self.packed())


def _name(step: str, number: int) -> str:
    return f"{digest('s', step)}-{number:06}"


class Passes:
    def __init__(self, store: _Store, workers: Workers, progress: Progress) -> None:
        self._store, self.workers, self.progress = store, workers, progress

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
        missing = {number for number in range(total) if not self._store.has(_name(step, number))}
        if missing:
            self.progress(step, total - len(missing), total)
            results: Iterator[tuple[int, bytes]]
            if local:
                results = ((n, packed(function(shard, *tables))) for n, shard in enumerate(shards) if n in missing)
            elif isinstance(shards, Shards):
                waiting = ((n, shard) for n, shard in enumerate(shards.packed()) if n in missing)
                results = self.workers.map(function, waiting, tables, total)
            else:
                waiting = ((n, packed(shard)) for n, shard in enumerate(shards) if n in missing)
                results = self.workers.map(function, waiting, tables, total)
            for done, (number, result) in enumerate(results, total - len(missing) + 1):
                self._store.write(_name(step, number), result)
                self.progress(step, done, total)
        return self.finished(step, total)

    def finished(self, step: str, total: int) -> Shards[Any]:
        return Shards(self._store, step, total)

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """For work between passes. If any shard is lost, it is done again, so it may make passes of its own."""
        if not self._store.has(_ONCE + name):
            self._store.write(_ONCE + name, packed(compute()))
        result: T = unpacked(self._store.read(_ONCE + name))
        return result


@contextmanager
def passes_in(
    workspace: Path, step: str, settings: object, jobs: int | None, cluster: str | None, progress: Progress
) -> Iterator[Passes]:
    """`settings` is all that the results depend on, as JSON data. The caller holds the workspace's lock."""
    workers = Workers(jobs, cluster, progress)
    try:
        yield Passes(_Store(workspace / SHARDS / step, settings), workers, progress)
    finally:
        workers.close()


def remove_shards(workspace: Path, step: str) -> None:
    _forget_what_was_done_once(workspace / SHARDS / step)
    shutil.rmtree(workspace / SHARDS / step, ignore_errors=True)
    with suppress(OSError):
        (workspace / SHARDS).rmdir()
