"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")


def text(plain: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(plain.split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> str:
    """The cells are Markdown already. The first `left` columns are aligned left, and the others right."""
    grid = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width if n < left else "-" * (width - 1) + ":" for n, width in enumerate(widths)])
    padded = (
        (cell.ljust(widths[n]) if n < left else cell.rjust(widths[n]) for n, cell in enumerate(row)) for row in grid
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
