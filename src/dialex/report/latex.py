"""An evaluation as LaTeX tables, a variety a row."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from dialex.formats.writing import latex
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.progress import batched
from dialex.report.pivot import Cell, Line, Pivot, pivots
from dialex.text.normal import one_line

_MOST_ROWS = 40
"""Of one float."""

_MOST_COLUMNS = 4
"""Of scores. A table with more is scaled down to the text's width."""


def _cell(row: Mapping[str, Any]) -> str:
    mark = r"$^\dagger$" if row["collapsed"] else ""
    return rf"{row['score']:z.1f}{mark} {{\scriptsize [{row['low']:z.1f}, {row['high']:z.1f}]}}"


def _marked(cell: Cell | None, with_intervals: bool) -> str:
    if cell is None:
        return "--"
    score = rf"\textbf{{{cell.score:z.1f}}}" if cell.is_best else f"{cell.score:z.1f}"
    mark = "*" if cell.is_worse else r"\dagger" if cell.is_collapsed else ""
    score += rf"\rlap{{$^{mark}$}}" * bool(mark)  # The mark takes no room, so digits line up.
    if with_intervals and cell.low is not None:
        return score + rf"\enspace{{\scriptsize [{cell.low:z.1f}, {cell.high:z.1f}]}}"
    return score


def _heading(name: str) -> str:
    lines = list(map(latex.text, textwrap.wrap(name, 18)))
    return r"\shortstack[r]{" + r"\\".join(lines) + "}" if lines[1:] else "".join(lines)


def _tabular(table: Pivot, rows: Sequence[tuple[int, Line]], with_intervals: bool) -> Iterator[str]:
    """Each row comes with the number of its block."""
    words = table.word_columns()
    yield from [
        rf"\begin{{tabular}}{{{'l' * len(words)}{'r' * (len(table.counts) + len(table.systems))}}}",
        r"\toprule",
    ]
    counts = ("$n$" if name == "n" else name.capitalize() for name in table.counts)
    yield latex.row([*map(latex.text, table.word_headings()), *counts, *map(_heading, table.headings())])
    for _, block in groupby(rows, itemgetter(0)):
        yield r"\midrule"
        language = None
        for _, line in block:
            cells = {
                "language": "" if line.language == language else latex.text(line.language),
                "variety": rf"\textit{{{latex.text(line.variety)}}}" if line.is_whole else latex.text(line.variety),
                "against": line.against.partition("-")[0],
            }
            language, scores = line.language, (_marked(line.cells.get(name), with_intervals) for name in table.systems)
            counts = (f"{getattr(line, name):,}" for name in table.counts)
            yield latex.row([*(cells[column] for column in words), *counts, *scores])
    yield from [r"\bottomrule", r"\end{tabular}"]


def _pivot_table(table: Pivot, with_intervals: bool) -> Iterator[str]:
    """A long one is cut into several floats, since a longtable can't be scaled, or stand in a two-column paper."""
    rows = [(number, line) for number, block in enumerate(table.blocks) for line in block]
    count = math.ceil(len(rows) / _MOST_ROWS)
    yield from (f"% {one_line(signature)}" for signature in table.signatures)
    for number, part in enumerate(batched(rows, math.ceil(len(rows) / count)), 1):
        caption = table.caption(with_intervals) + f" Part {number} of {count}." * (count > 1)
        is_wide = len(table.systems) * (1 + with_intervals) > _MOST_COLUMNS
        yield from latex.floating(list(_tabular(table, part, with_intervals)), caption, is_wide)


def pivot_tables(tables: Sequence[Pivot], with_intervals: bool) -> str:
    return latex.with_needs([line for table in tables for line in _pivot_table(table, with_intervals)])


def latex_tables(record: Mapping[str, Any]) -> str:
    """Varieties by systems, for each metric. Then for each system, its intervals and gaps."""
    metrics = list(record["signatures"])
    lines = [
        f"% {one_line(record['signature'])}",
        *(line for table in pivots([record]) for line in _pivot_table(table, False)),
    ]
    for system in (system["name"] for system in record["systems"]):
        rows = [row for row in record["results"] if row["system"] == system]
        by_variety = {(row["variety"], row["metric"]): row for row in rows}
        has_gap = any(row["gap"] is not None for row in rows)
        header = ["Variety", "$n$", "Reference"]
        header += [heading for name in metrics for heading in [TITLES[name], "Gap"][: 1 + has_gap]]
        caption = f"{latex.text(system)}, with 95\\% bootstrap intervals."
        if record["caveat"]:
            caption += " A pseudo-reference measures consistency, not quality."
        if any(row["collapsed"] for row in rows):
            caption += r" $^\dagger$Collapsed output."
        lines += [rf"\begin{{longtable}}{{lrl{'r' * (len(header) - 3)}}}", rf"\caption{{{caption}}} \\", r"\toprule"]
        lines += [latex.row(header), r"\midrule", r"\endfirsthead"]
        firsts = (row for row in rows if row["metric"] == metrics[0])
        for first in sorted(firsts, key=lambda row: (row["corpus"], -direction(row["metric"]) * row["score"])):
            cells = [latex.text(first["variety"]), str(first["n"]), first["against"].partition("-")[0]]
            for row in (by_variety[first["variety"], metric] for metric in metrics):
                cells += [_cell(row), "--" if row["gap"] is None else f"${row['gap']:z.1f}$"][: 1 + has_gap]
            lines.append(latex.row(cells))
        lines += [r"\bottomrule", r"\end{longtable}", ""]
    return latex.with_needs(lines)
