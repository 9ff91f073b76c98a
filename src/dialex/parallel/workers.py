"""Where shards are worked on: in this process, on all cores, or on a Dask cluster. The results are the same."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeAlias, TypeVar

from dialex.cache import code_version
from dialex.errors import DialexError, InputError
from dialex.progress import Progress

R = TypeVar("R")

Task: TypeAlias = tuple[Callable[..., object], tuple[Any, ...]]
"""A function, and the tables that it gets after each shard."""

Numbered: TypeAlias = tuple[int, bytes]
"""A pickled shard or result."""

Submit: TypeAlias = Callable[[bytes], Any]
"""From a shard to the future of its result."""

# Seconds of work. With less, starting takes longer than it saves.
_WORTH_COPIES, _WORTH_NEW_PROCESSES = 0.25, 1.5
_CONNECT_SECONDS = 15
_ONE_AT_A_TIME = threading.Lock()  # A Dask worker may have several threads, and tokenizers can't be shared.

_inherited: list[Task] = []
_unpickled = lru_cache(maxsize=1)(pickle.loads)


def can_fork() -> bool:
    """A copy may hang or crash on macOS, and wherever torch's threads have run."""
    return sys.platform == "linux" and "torch" not in sys.modules and not multiprocessing.current_process().daemon


def _end_with(parent: int) -> None:
    """On Windows an orphan keeps its parent's id, so this looks at the parent itself."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _serve(parent: int, *inherited: Task) -> None:
    """Ctrl-C is the parent's business, and a worker must not outlive a parent that was killed."""
    _inherited[:] = inherited
    gc.freeze()  # Or the collector would touch, and so copy, all that is inherited.
    gc.set_threshold(100_000)  # Shards are many small objects with no cycles, not worth going through so often.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _work(task: Task, shard: bytes) -> bytes:
    function, tables = task
    return pickle.dumps(function(pickle.loads(shard), *tables))


def _work_in_copy(shard: bytes) -> bytes:
    return _work(_inherited[0], shard)


def _work_elsewhere(task: bytes, version: str, shard: bytes) -> bytes:
    if version != code_version():
        raise InputError("A worker has another version of dialex or its libraries. Install the same ones everywhere.")
    with _ONE_AT_A_TIME:
        return _work(_unpickled(task), shard)


class Workers:
    def __init__(self, jobs: int | None, cluster: str | None, progress: Progress) -> None:
        import loky

        if jobs is not None and (jobs < 1 or cluster):
            raise InputError("--jobs must be at least 1, and does not go with --cluster, whose workers set the pace.")
        self.jobs, self._asked_for, self._progress = jobs or int(loky.cpu_count()), jobs, progress
        self._pool: Any = None
        self._started: Any = None
        self._client: Any = _connect(cluster, progress) if cluster else None

    @property
    def is_cluster(self) -> bool:
        return self._client is not None

    def map(self, task: Task, shards: Iterable[Numbered], left: int, fewest_jobs: int = 2) -> Iterator[Numbered]:
        """In order. This process begins, which loads what the work needs, and hands over once that is seen to pay.

        With less than the `fewest_jobs`, it does all the work itself.
        """
        shards, seconds = iter(shards), 0.0
        for number, shard in shards:
            is_shared = left > 1 and self.jobs >= fewest_jobs
            if self.is_cluster or (is_shared and self._can_hand_over(task, left * seconds)):
                yield from self._handed_over(task, chain([(number, shard)], shards), left)
                return
            start, result = time.thread_time(), _work(task, shard)
            left, seconds = left - 1, time.thread_time() - start
            yield number, result

    def _can_hand_over(self, task: Task, seconds_left: float) -> bool:
        """Copies start at once. New processes take a while, so this one works on meanwhile, and they are kept."""
        import loky  # Unlike multiprocessing, it needs no `if __name__ == "__main__"` in the user's script.

        if can_fork():
            return seconds_left > _WORTH_COPIES
        if self._pool is None and (self._asked_for or seconds_left > _WORTH_NEW_PROCESSES):
            env = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
            env["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e15"  # It would take the remembered words for a leak.
            self._pool = loky.ProcessPoolExecutor(self.jobs, initializer=_serve, initargs=(os.getpid(),), env=env)
            self._started = self._pool.submit(callable, task[0])  # Which makes a worker import it.
        return self._pool is not None and bool(self._asked_for or self._started.done())

    def _handed_over(self, task: Task, shards: Iterable[Numbered], left: int) -> Iterator[Numbered]:
        """Submits only a little ahead, so that waiting shards take little memory."""
        waiting: deque[tuple[int, Any]] = deque()
        with self._on_cluster(task) if self.is_cluster else self._on_cores(task, left) as submit:
            for number, shard in shards:
                waiting.append((number, submit(shard)))
                if len(waiting) > 2 * (max(sum(self._client.nthreads().values()), 2) if self.is_cluster else self.jobs):
                    yield self._result(*waiting.popleft())
            yield from (self._result(*one) for one in waiting)

    def _result(self, number: int, future: Any) -> Numbered:
        while self.is_cluster and not future.done():
            if not self._client.nthreads():
                self._progress("Waiting for the cluster to have a worker", 0, None)
            time.sleep(0.05)
        return number, future.result()

    @contextmanager
    def _on_cores(self, task: Task, left: int) -> Iterator[Submit]:
        with _minding_deaths():
            if can_fork():
                with _copies(task, min(self.jobs, left)) as pool:
                    yield lambda shard: pool.submit(_work_in_copy, shard)
            else:
                yield partial(self._pool.submit, _work_elsewhere, pickle.dumps(task), code_version())

    @contextmanager
    def _on_cluster(self, task: Task) -> Iterator[Submit]:
        import distributed

        try:
            # Sent once. Unlike scattered data, the scheduler can make this again when the worker that has it dies.
            sent = self._client.submit(bytes, pickle.dumps(task), pure=False)
            yield partial(self._client.submit, _work_elsewhere, sent, code_version(), pure=False)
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


@contextmanager
def _copies(task: Task, count: int) -> Iterator[ProcessPoolExecutor]:
    """Of this process. They have all that it has loaded and remembered."""
    from threadpoolctl import threadpool_limits

    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _serve, (os.getpid(), task))
    try:
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # Of a progress bar's thread, which no copy uses.
            pool.submit(int)
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(function: Callable[[], R], jobs: int) -> Iterator[Callable[[], R]]:
    """Gives the way to the result. A copy works on it until then, where there is a core for that."""
    if jobs == 1 or not can_fork():
        yield function
        return
    with _minding_deaths(), _copies((lambda _: function(), ()), 1) as pool:
        future = pool.submit(_work_in_copy, pickle.dumps(None))
        pool.shutdown(wait=False)  # So the copy's memory is free as soon as it is done.
        yield lambda: pickle.loads(future.result())


@contextmanager
def _minding_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise DialexError(
            "A worker process died, perhaps for lack of memory. Run the command again with fewer --jobs; "
            "it goes on from the finished shards."
        ) from error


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
