"""Names on a chart or a map, as many as there is room for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LETTER_WIDTH = 0.62


class Label(NamedTuple):
    text: str
    x: float
    y: float
    """Both are of its centre."""


def uncrowded(
    labels: Iterable[Label], size: float, width: float, dots: Sequence[tuple[float, float]] = ()
) -> list[Label]:
    """Each is moved inside the `width`, and left out if an earlier one or one of the `dots` is in its way."""
    placed = [(Label("", x, y), size / 2) for x, y in dots]
    for text, x, y in labels:
        half = len(text) * size * _LETTER_WIDTH / 2
        x = min(max(x, half), width - half)
        if 2 * half <= width and all(abs(x - o.x) > half + reach or abs(y - o.y) > 0.95 * size for o, reach in placed):
            placed.append((Label(text, round(x, 1), round(y, 1)), half))
    return [label for label, _ in placed[len(dots) :]]
