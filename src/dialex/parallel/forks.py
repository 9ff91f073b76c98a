"""Share work among copies of this process. They start at once, and have all that it has loaded and remembered."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from dialex.errors import DialexError

T = TypeVar("T")
R = TypeVar("R")

_WORTH_COPIES = 0.25  # Seconds of work.
_inherited: list[Callable[[Any], Any]] = []


def can_fork() -> bool:
    """A copy may hang or crash on macOS, and wherever torch's threads have run."""
    return sys.platform == "linux" and "torch" not in sys.modules and not multiprocessing.current_process().daemon


def serve(parent: int, *work: Callable[[Any], Any]) -> None:
    """Ctrl-C is the parent's business, and a worker must not outlive a parent that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    _inherited[:] = work
    gc.freeze()  # Or the collector would touch, and so copy, all that is inherited.
    gc.set_threshold(100_000)  # Shards are many small objects with no cycles, not worth going through so often.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _work(item: object) -> object:
    return _inherited[0](item)


def in_order(submitted: Iterator[T], width: Callable[[], int]) -> Iterator[T]:
    """Submits only a little ahead, so that waiting shards take little memory."""
    waiting: deque[T] = deque()
    for pending in submitted:
        waiting.append(pending)
        if len(waiting) > 2 * width():
            yield waiting.popleft()
    yield from waiting


@contextmanager
def minding_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise DialexError(
            "A worker process died, perhaps for lack of memory. Run the command again with fewer --jobs; "
            "it goes on from the finished shards."
        ) from error


def forked_map(function: Callable[[T], R], items: Iterable[T], total: int, jobs: int) -> Iterator[R]:
    """In order. This process begins, which loads what the work needs, and copies itself once that is seen to pay."""
    items = iter(items)
    for item in items:
        start, result, total = time.thread_time(), function(item), total - 1
        is_worth = total * (time.thread_time() - start) > _WORTH_COPIES
        yield result
        if is_worth and min(jobs, total) > 1 and can_fork():
            yield from _in_copies(function, items, min(jobs, total))


def _in_copies(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[Any]:
    from threadpoolctl import threadpool_limits

    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), serve, (os.getpid(), function))
    try:
        with minding_deaths():
            with threadpool_limits(1), warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)  # Of a progress bar's thread, which no copy uses.
                pool.submit(int)
            yield from (done.result() for done in in_order((pool.submit(_work, i) for i in items), lambda: jobs))
    finally:
        pool.shutdown(cancel_futures=True)
