"""How long steps tell their caller where they are, since the library never prints."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called with a step's name, the units done, and the total if it is known."""


def silent(step: str, done: int, total: int | None) -> None:
    """The default `Progress`."""


def tracked(items: Iterable[T], step: str, total: int | None, progress: Progress) -> Iterator[T]:
    done = 0
    progress(step, done, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(step, done, total)
    progress(step, done, done)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
