"""Figures of an evaluation: scores with intervals, a map, and dialectness against score."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import cycle
from statistics import fmean
from typing import Any

import numpy as np

from dialex.errors import InputError
from dialex.mt.scoring.intervals import GOLD
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.report.pivot import COPYING, Line, pivots
from dialex.report.plots.canvas import COLOURS, MARKERS, WIDTH, label, panels

Row = Mapping[str, Any]

_MOST_LABELS = 15
_NO_DATA = "0.92"


def _axis_title(metric: str, references: set[str]) -> str:
    against = "" if references == {GOLD} else " against the pseudo-reference" if GOLD not in references else ""
    return TITLES[metric] + against + " (lower is better)" * (direction(metric) < 0)


def scores(figure: Any, record: Row, metric: str) -> None:
    """A row for each variety, the best first."""
    (table,) = (table for table in pivots([record]) if table.metric == metric)

    def rank(line: Line) -> tuple[bool, float]:
        return line.is_whole, -direction(metric) * fmean(c.score for name, c in line.cells.items() if name != COPYING)

    lines, count = [line for block in table.blocks for line in sorted(block, key=rank)], len(table.systems)
    figure.set_size_inches(WIDTH, 1 + len(lines) * (0.08 + 0.06 * count))
    axes, drawn, styles = figure.subplots(), [], zip(cycle(COLOURS), cycle(MARKERS))
    for place, name in enumerate(table.systems):
        found = [
            (n + 0.7 * ((place + 0.5) / count - 0.5), line.cells[name])
            for n, line in enumerate(lines)
            if name in line.cells
        ]
        colour, marker = ("0.45", "|") if name == COPYING else next(styles)
        drawn += axes.plot(
            [c.score for _, c in found],
            [y for y, _ in found],
            marker,
            color=colour,
            markersize=7 if marker == "|" else 3.5,
        )
        for y, cell in found:
            axes.plot([cell.low, cell.high], [y, y], color=colour, linewidth=1)
            if cell.is_collapsed:
                axes.annotate(
                    "collapsed", (cell.score, y), (4, 1), textcoords="offset points", fontsize=6, color=colour
                )
    names = [label(line.variety) + " (pseudo-ref.)" * (table.is_mixed and line.against != GOLD) for line in lines]
    axes.set_yticks(range(len(lines)), names)
    axes.tick_params(axis="y", length=0)
    for n, (tick, line) in enumerate(zip(axes.get_yticklabels(), lines, strict=True)):
        tick.set_fontweight("bold" if line.is_whole else "normal")
        if n % 2:
            axes.axhspan(n - 0.5, n + 0.5, color="0.96", linewidth=0, zorder=0)
    for end in np.cumsum([len(block) for block in table.blocks[:-1]]):
        axes.axhline(end - 0.5, color="0.5", linewidth=0.6)
    title = _axis_title(metric, {line.against for line in lines})
    axes.set(ylim=(len(lines) - 0.5, -0.5), xlabel=f"{title}, with 95% intervals")
    axes.grid(axis="x")
    figure.legend(drawn, map(label, table.headings()), loc="outside upper center", ncols=min(count, 3))


def _by_system(rows: list[Row], metric: str, *keys: str) -> dict[tuple[str, ...], list[Row]]:
    groups = defaultdict(list)
    for row in (row for row in rows if row["metric"] == metric):
        groups[row["system"], *(row[key] for key in keys)].append(row)
    return groups


def dialectness(figure: Any, record: Row, metric: str) -> None:
    """A panel for each system and language."""
    measured = [row for row in record["results"] if row["dialectness"] is not None]
    groups = {key: rows for key, rows in _by_system(measured, metric, "corpus", "against").items() if len(rows) > 1}
    if not groups:
        raise InputError("This figure needs two or more varieties with a dialectness. See `evaluate --vocabulary`.")
    correlations = _by_system(record["correlations"], metric, "corpus", "against")
    for axes, (key, rows) in zip(panels(figure, len(groups), 2.6), groups.items(), strict=True):
        x, y, low, high = np.array([[row[k] for k in ("dialectness", "score", "low", "high")] for row in rows]).T
        axes.plot(x, y, "o", color=COLOURS[0], markersize=3.5)
        if len(rows) <= _MOST_LABELS:
            axes.vlines(x, low, high, color=COLOURS[0], linewidth=0.6, alpha=0.5)
            for row, point in zip(rows, zip(x, y, strict=True), strict=True):
                axes.annotate(label(row["variety"], 20), point, (3, 3), textcoords="offset points", fontsize=6)
        title = ", ".join(map(label, filter(None, (key[0], key[1].replace("_", " ")))))
        for found in correlations.get(key, ()):
            ends = np.array([x.min(), x.max()])
            axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color="0.4", linewidth=0.8, linestyle="--")
            title += f"\nPearson r = {found['pearson']:z.2f}, p = {found['p']:.2g}, {found['varieties']} varieties"
        axes.set(title=title, xlabel="Dialectness (% of words)", ylabel=_axis_title(metric, {key[2]}))
        axes.margins(0.12)
        axes.grid()


def _outline(shape: Row) -> Any:
    from matplotlib.path import Path

    rings = (np.array(re.findall(r"-?\d+", ring), float).reshape(-1, 2) for ring in shape["path"].split("M")[1:])
    return Path.make_compound_path(*(Path(np.vstack([ring, ring[:1]]), closed=True) for ring in rings))


def regions(figure: Any, record: Row, metric: str) -> None:
    """A map for each system, all on one scale."""
    from matplotlib import cm, colors, patches

    if not (outlines := record.get("map")):
        raise InputError("This figure needs the regions' outlines. Give --map GEOJSON.")
    rows = [row for row in record["regions"] if row["level"] == outlines["level"]]
    rows = rows or [{**row, "region": row["variety"]} for row in record["results"]]
    groups = _by_system(
        [row for row in rows if row["region"] in {s["region"] for s in outlines["shapes"]}], metric, "against"
    )
    values = [row["score"] for own in groups.values() for row in own]
    pad = 0.5 * (max(values) == min(values))
    scale = cm.ScalarMappable(colors.Normalize(min(values) - pad, max(values) + pad), "viridis")
    # The largest first, so that an enclave lies on top of the region around it.
    shapes = sorted(
        ((s["region"], _outline(s)) for s in outlines["shapes"]), key=lambda s: -np.ptp(s[1].vertices, 0).prod()
    )
    height = 0.4 + 2.9 * min(outlines["height"] / max(outlines["width"], 1), 1.4)
    maps, is_lacking = panels(figure, len(groups), height), False
    for axes, ((system, against), own) in zip(maps, groups.items(), strict=True):
        shades = {row["region"]: scale.to_rgba(row["score"]) for row in own}
        for region, outline in shapes:
            axes.add_patch(
                patches.PathPatch(outline, facecolor=shades.get(region, _NO_DATA), edgecolor="0.3", linewidth=0.25)
            )
            is_lacking |= region not in shades
        title = label(system) + f", against {against}" * (len({key[1] for key in groups}) > 1)
        axes.set(xlim=(-5, outlines["width"] + 5), ylim=(outlines["height"] + 5, -5), aspect="equal", title=title)
        axes.set_axis_off()
    title = _axis_title(metric, {against for _, against in groups})
    figure.colorbar(scale, ax=maps, label=title, location="bottom", shrink=0.6 if len(maps) > 1 else 0.9, aspect=30)
    if is_lacking:
        blank = patches.Patch(facecolor=_NO_DATA, edgecolor="0.3", linewidth=0.25)
        figure.legend([blank], ["No data"], loc="outside lower center")
