"""Remember a function of one word, for loops that ask it millions of times."""

from collections.abc import Callable
from typing import TypeVar

V = TypeVar("V")

MOST_REMEMBERED = 1 << 18


class _Memo(dict[str, V]):
    def __init__(self, function: Callable[[str], V]) -> None:
        self._function = function

    def __missing__(self, key: str) -> V:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        self[key] = value = self._function(key)
        return value


def remembered(function: Callable[[str], V]) -> Callable[[str], V]:
    """Unlike `lru_cache`, it keeps no order of use, which in a large table costs more than the look-up."""
    return _Memo(function).__getitem__
