"""Where shards are worked on: in this process, on all cores, or on a Dask cluster. The results are the same."""

import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from functools import cache, lru_cache
from typing import Any, TypeVar

from dialex.cache import code_version
from dialex.errors import DialexError, InputError
from dialex.parallel.forks import can_fork, forked_map, in_order, minding_deaths, serve
from dialex.progress import Progress

K = TypeVar("K")

_WORTH_WORKERS = 1.5  # Seconds of work. With less, starting processes takes longer than it saves.
_CONNECT_SECONDS = 15
_ONE_AT_A_TIME = threading.Lock()  # A Dask worker may have several threads, and tokenizers can't be shared.


def packed(value: object) -> bytes:
    return pickle.dumps(value)


def unpacked(data: bytes) -> Any:
    return pickle.loads(data)


_task_of = lru_cache(maxsize=1)(unpacked)


def _work(task: bytes, shard: bytes, version: str) -> bytes:
    if version != code_version():
        raise InputError("A worker has another version of dialex or its libraries. Install the same ones everywhere.")
    with _ONE_AT_A_TIME:
        function, tables = _task_of(task)
        return packed(function(unpacked(shard), *tables))


class Workers:
    def __init__(self, jobs: int | None, cluster: str | None, progress: Progress) -> None:
        import loky

        if jobs is not None and (jobs < 1 or cluster):
            raise InputError("--jobs must be at least 1, and does not go with --cluster, whose workers set the pace.")
        self.jobs, self._asked_for, self._progress = jobs or int(loky.cpu_count()), jobs, progress
        self._pool: Any = None
        self._started: Any = None
        self._client = _connect(cluster, progress) if cluster else None

    @property
    def is_cluster(self) -> bool:
        return self._client is not None

    def map(
        self, function: Callable[..., object], shards: Iterable[tuple[K, bytes]], tables: tuple[Any, ...], total: int
    ) -> Iterator[tuple[K, bytes]]:
        """`function(shard, *tables)` for each packed shard, packed and in order."""
        if self._client is not None:
            return self._on_cluster(packed((function, tables)), shards)
        if can_fork():
            return forked_map(
                lambda item: (item[0], packed(function(unpacked(item[1]), *tables))), shards, total, self.jobs
            )
        return self._in_new_processes(function, shards, tables, total)

    def _start(self, function: Callable[..., object]) -> None:
        import loky  # Unlike multiprocessing, it needs no `if __name__ == "__main__"` in the user's script.

        env = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        env["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e15"  # It would take the remembered words for a leak.
        self._pool = loky.ProcessPoolExecutor(self.jobs - 1, initializer=serve, initargs=(os.getpid(),), env=env)
        self._started = self._pool.submit(callable, function)  # Which makes a worker import it.

    def _has_room(self, waiting: Iterable[tuple[K, Future[bytes]]], left: int) -> bool:
        """Each worker has one shard in hand and one to go on with, and the last stays here."""
        is_ready = self._pool is not None and (self._asked_for or self._started.done())
        return bool(is_ready) and sum(not result.done() for _, result in waiting) < min(2 * (self.jobs - 1), left - 1)

    def _in_new_processes(
        self, function: Callable[..., object], shards: Iterable[tuple[K, bytes]], tables: tuple[Any, ...], left: int
    ) -> Iterator[tuple[K, bytes]]:
        """This process is one of the jobs. It starts the others once it sees that they pay, and works on meanwhile."""
        waiting: deque[tuple[K, Future[bytes]]] = deque()
        task, seconds = cache(lambda: packed((function, tables))), 0.0
        with minding_deaths():
            for key, shard in shards:
                if not self._pool and min(self.jobs, left) > 1 and (self._asked_for or left * seconds > _WORTH_WORKERS):
                    self._start(function)
                if self._has_room(waiting, left):
                    waiting.append((key, self._pool.submit(_work, task(), shard, code_version())))
                else:
                    start, result = time.thread_time(), Future[bytes]()
                    result.set_result(packed(function(unpacked(shard), *tables)))
                    waiting.append((key, result))
                    seconds = time.thread_time() - start
                left -= 1
                while waiting and (waiting[0][1].done() or len(waiting) > 4 * self.jobs):
                    yield waiting[0][0], waiting.popleft()[1].result()
            yield from ((key, result.result()) for key, result in waiting)

    def _on_cluster(self, task: bytes, shards: Iterable[tuple[K, bytes]]) -> Iterator[tuple[K, bytes]]:
        import distributed

        client: Any = self._client
        try:
            # Sent once. Unlike scattered data, the scheduler can make this again when the worker that has it dies.
            tables = client.submit(bytes, task, pure=False)
            submitted = ((key, client.submit(_work, tables, s, code_version(), pure=False)) for key, s in shards)
            for key, future in in_order(submitted, lambda: max(sum(client.nthreads().values()), 2)):
                while not future.done():
                    if not client.nthreads():
                        self._progress("Waiting for the cluster to have a worker", 0, None)
                    time.sleep(0.05)
                yield key, future.result()
        except (CancelledError, OSError, distributed.KilledWorker, distributed.client.ClosedClientError) as error:
            raise DialexError(
                f"The cluster failed ({error}). Run the command again; it goes on from the finished shards."
            ) from error

    def rest(self) -> None:
        """End the local processes, to free their memory. They start again when they are needed."""
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def close(self) -> None:
        self.rest()
        if self._client is not None:
            self._client.close()


def _connect(address: str, progress: Progress) -> Any:
    try:
        import distributed
    except ImportError as error:
        raise InputError("--cluster needs Dask. In dialex's folder, run: pip install '.[cluster]'") from error
    progress(f"Connecting to {address}", 0, None)
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, and give the address "
            "that it prints, such as tcp://10.0.0.1:8786."
        ) from error
