"""The table of varieties by systems as Markdown, and as cells for TSV and spreadsheets."""

from collections.abc import Sequence
from typing import Any

from dialex.formats.writing import markdown
from dialex.report.pivot import Cell, Pivot


def _cell(cell: Cell | None, with_intervals: bool) -> str:
    if cell is None:
        return "–"
    score = f"**{cell.score:z.1f}**" if cell.is_best else f"{cell.score:z.1f}"
    interval = f" ({cell.low:z.1f}–{cell.high:z.1f})" if with_intervals and cell.low is not None else ""
    return score + "\\*" * cell.is_worse + "†" * cell.is_collapsed + interval


def markdown_tables(tables: Sequence[Pivot], with_intervals: bool) -> str:
    parts = []
    for table in tables:
        words = table.word_columns()
        rows = [
            [
                *(markdown.text(getattr(line, column)) for column in words),
                *(f"{getattr(line, name):,}" for name in table.counts),
                *(_cell(line.cells.get(name), with_intervals) for name in table.systems),
            ]
            for line in table.lines
        ]
        header = [
            *table.word_headings(),
            *["Varieties"] * bool(table.level),
            "n",
            *map(markdown.text, table.headings()),
        ]
        parts += [markdown.table(header, rows, len(words)), markdown.text(table.caption(with_intervals))]
        parts.append("\n".join(f"    {' '.join(signature.split())}" for signature in table.signatures))
    return "\n\n".join(parts) + "\n"


def table_cells(tables: Sequence[Pivot], with_intervals: bool) -> tuple[list[str], list[list[Any]]]:
    """Scores stay numbers, so the marks have columns of their own."""
    systems = list(dict.fromkeys(name for table in tables for name in table.systems))
    ends = ["", " low", " high"] if with_intervals else [""]
    counts, place = tables[0].counts, tables[0].level or "variety"
    header = ["metric", "language", place, *counts, "against", *(name + end for name in systems for end in ends)]
    rows = []
    for table, line in ((one, line) for one in tables for line in one.lines):
        scores = (line.cells[name][n] if name in line.cells else None for name in systems for n in range(len(ends)))
        marked = (
            "; ".join(name for name, cell in line.cells.items() if getattr(cell, mark))
            for mark in ("is_best", "is_worse", "is_collapsed")
        )
        numbers = (None if score is None else score + 0.0 for score in scores)
        sizes = (getattr(line, name) for name in counts)
        rows.append([table.metric, line.language, line.variety, *sizes, line.against, *numbers, *marked])
    return [*header, "best", "significantly_worse", "collapsed"], rows
