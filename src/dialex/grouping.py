"""Items in lists, by what they have in common, and counts in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Keys and items stay in their order. A key that no item has gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def by_count(counts: Mapping[str, int]) -> dict[str, int]:
    """Those above 0, the commonest first. Equal ones go by their names, so the order never depends on the input's."""
    items = sorted((item for item in counts.items() if item[1] > 0), key=itemgetter(0))
    return dict(sorted(items, key=itemgetter(1), reverse=True))
