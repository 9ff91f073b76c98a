"""Share a compiled loop among the cores. It holds no lock, and needs no copy of the data."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

R = TypeVar("R")


def in_threads(function: Callable[[slice], R], total: int, size: int, jobs: int) -> list[R]:
    """Of each `size` numbers up to `total`, and at least once. The parts are the same for any `jobs`."""
    parts = [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
    if min(jobs, len(parts)) == 1:
        return list(map(function, parts))
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(function, parts))
