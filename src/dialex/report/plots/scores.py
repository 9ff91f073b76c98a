"""Figures of an evaluation: scores with intervals, and dialectness against score."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from operator import itemgetter
from statistics import fmean
from typing import Any

import numpy as np

from dialex.errors import InputError
from dialex.grouping import grouped
from dialex.mt.scoring.intervals import GOLD
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.report.pivot import COPYING, Line, Pivot, pivots
from dialex.report.plots.canvas import COLOURS, MARKERS, WIDTH, label, name_points, panels

Row = Mapping[str, Any]

_MOST_LABELS = 15
_PAGE = 8.0  # Inches, beside the legend and a caption.
_POINTS = "offset points"
_BESIDE = [(x, y) for reach in (2, 9) for y in (reach, -reach) for x in (3, -3)]


def axis_title(metric: str, references: set[str]) -> str:
    notes = ["pseudo-reference"] * (GOLD not in references) + ["lower is better"] * (direction(metric) < 0)
    return TITLES[metric] + f" ({', '.join(notes)})" * bool(notes)


def _intervals(axes: Any, table: Pivot, lines: Sequence[Line]) -> list[Any]:
    """Returns what stands for each system in a legend."""
    drawn, styles = [], zip(cycle(COLOURS), cycle(MARKERS))
    for place, name in enumerate(table.systems):
        shift = 0.7 * ((place + 0.5) / len(table.systems) - 0.5)
        cells = {n + shift: line.cells[name] for n, line in enumerate(lines) if name in line.cells}
        colour, marker = ("0.45", "|") if name == COPYING else next(styles)
        size = 7 if name == COPYING else 3.5
        drawn += axes.plot([cell.score for cell in cells.values()], list(cells), marker, color=colour, markersize=size)
        for y, cell in cells.items():
            axes.plot([cell.low, cell.high], [y, y], color=colour, linewidth=1)
            if cell.is_collapsed:
                axes.annotate("collapsed", (cell.score, y), (4, 1), textcoords=_POINTS, fontsize=6, color=colour)
    names = [label(line.variety) + " (pseudo-ref.)" * (table.is_mixed and line.against != GOLD) for line in lines]
    axes.set_yticks(range(len(lines)), names)
    axes.tick_params(axis="y", length=0)
    for n, (tick, line) in enumerate(zip(axes.get_yticklabels(), lines, strict=True)):
        tick.set_fontweight("bold" if line.is_whole else "normal")
        if n % 2:
            axes.axhspan(n - 0.5, n + 0.5, color="0.96", linewidth=0, zorder=0)
        if n and (line.language, line.against) != (lines[n - 1].language, lines[n - 1].against):
            axes.axhline(n - 0.5, color="0.5", linewidth=0.6)
    axes.grid(axis="x")
    return drawn


def scores(figure: Any, record: Row, metric: str, level: str | None = None) -> None:
    """A row for each variety or region, the best first. Rows that would not fit on a page stand in two columns."""
    (table,) = (table for table in pivots([record], level) if table.metric == metric)

    def rank(line: Line) -> tuple[bool, float]:
        return line.is_whole, -direction(metric) * fmean(c.score for name, c in line.cells.items() if name != COPYING)

    lines, count = [line for block in table.blocks for line in sorted(block, key=rank)], len(table.systems)
    roomy, tight = 0.08 + 0.06 * count, max(0.12, 0.05 * count)
    columns = 1 if len(lines) * tight <= _PAGE else 2
    rows = -(-len(lines) // columns)
    figure.set_size_inches(WIDTH, 1 + rows * max(tight, min(roomy, _PAGE / rows)))
    title = axis_title(metric, {line.against for line in lines})
    for n, axes in enumerate(figure.subplots(1, columns, sharex=True, squeeze=False).flat):
        drawn = _intervals(axes, table, lines[n * rows : (n + 1) * rows])
        axes.set_ylim(rows - 0.5, -0.5)
    figure.supxlabel(f"{title}, with 95% intervals", fontsize="medium")
    figure.legend(drawn, map(label, table.headings()), loc="outside upper center", ncols=min(count, 3))


def _by_system(rows: list[Row], metric: str) -> dict[tuple[str, ...], list[Row]]:
    return grouped((row for row in rows if row["metric"] == metric), itemgetter("system", "corpus", "against"))


def _name_all(axes: Any, points: Mapping[str, tuple[float, float]]) -> None:
    """Each name goes to the first place beside its point where it covers least of the others."""
    from matplotlib.transforms import Bbox

    reach = 2 * axes.figure.dpi / 72
    taken = [Bbox([centre - reach, centre + reach]) for centre in axes.transData.transform(list(points.values()))]
    for name, point in points.items():
        places = [
            axes.annotate(label(name, 20), point, (x, y), textcoords=_POINTS, fontsize=6, in_layout=False)
            for x, y in _BESIDE
        ]
        for text, (x, y) in zip(places, _BESIDE, strict=True):
            text.set(ha="left" if x > 0 else "right", va="bottom" if y > 0 else "top")
        boxes = {text: text.get_window_extent() for text in places}
        best = min(
            places, key=lambda t: boxes[t].count_overlaps(taken) + 4 - axes.bbox.count_contains(boxes[t].corners())
        )
        taken.append(boxes.pop(best))
        for text in boxes:
            text.remove()


def _plot_points(axes: Any, rows: list[Row]) -> tuple[np.ndarray, np.ndarray]:
    x, y, low, high = np.array([[row[k] for k in ("dialectness", "score", "low", "high")] for row in rows]).T
    axes.plot(x, y, "o", color=COLOURS[0], markersize=3.5)
    if len(rows) <= _MOST_LABELS:
        axes.vlines(x, low, high, color=COLOURS[0], linewidth=0.6, alpha=0.5)
    axes.set(xlabel="Dialectness (% of words)", ylabel=axis_title(rows[0]["metric"], {rows[0]["against"]}))
    axes.margins(0.12)
    axes.grid()
    return x, y


def dialectness(figure: Any, record: Row, metric: str) -> None:
    """A panel for each system and language. Those of a language have one scale."""
    measured = [row for row in record["results"] if row["dialectness"] is not None]
    by_language = sorted(_by_system(measured, metric).items(), key=lambda group: group[0][1:])
    groups = {key: rows for key, rows in by_language if len(rows) > 1}
    if not groups:
        raise InputError("This figure needs two or more varieties with a dialectness. See `evaluate --vocabulary`.")
    correlations = _by_system(record["correlations"], metric)
    named, first = {}, dict[tuple[str, ...], Any]()
    for axes, (key, rows) in zip(panels(figure, len(groups), 2.6), groups.items(), strict=True):
        axes.sharey(first.setdefault(key[1:], axes))
        x, y = _plot_points(axes, rows)
        if len(rows) <= _MOST_LABELS:
            named[axes] = {row["variety"]: (row["dialectness"], row["score"]) for row in rows}
        title = ", ".join(map(label, filter(None, (key[0], key[1].replace("_", " ")))))
        for found in correlations.get(key, ()):
            ends = np.array([x.min(), x.max()])
            axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color="0.4", linewidth=0.8, linestyle="--")
            title += f"\nPearson r = {found['pearson']:z.2f}, p = {found['p']:.2g}, {found['varieties']} varieties"
        axes.set_title(title)
    figure.draw_without_rendering()  # Only now do the points have their places.
    for axes, points in named.items():
        _name_all(axes, points)


def scatter(figure: Any, rows: list[Row]) -> None:
    """One such panel for the report, with the outermost varieties named."""
    (axes,) = panels(figure, 1, 2.4)
    points = np.column_stack(_plot_points(axes, rows))
    spread = (points - points.mean(0)) / np.maximum(np.ptp(points, axis=0), 1)
    outermost = np.argsort(-np.linalg.norm(spread, axis=1), kind="stable")[:_MOST_LABELS]
    name_points(axes, [(rows[n]["variety"], points[n]) for n in outermost], above=7)
