"""Work in parts."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parts(function: Callable[[Sequence[T]], list[R]], items: Sequence[T], size: int, jobs: int) -> list[R]:
    """`function` of each `size` items, joined. It runs in this process, whatever `jobs` is."""
    return [result for start in range(0, len(items), size) for result in function(items[start : start + size])]
