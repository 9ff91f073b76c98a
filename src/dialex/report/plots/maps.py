"""Maps of an evaluation's scores: on one scale for print, and in five classes for the report."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from dialex.errors import InputError
from dialex.grouping import grouped
from dialex.report.plots.canvas import label, name_points, panels
from dialex.report.plots.scores import Row, axis_title

# From light to dark in even steps, which also holds in grey and for colour-blind readers.
CLASSES = {"Lowest": "#fde725", "Low": "#5ec962", "Middle": "#21918c", "High": "#3b528b", "Highest": "#440154"}
_NO_DATA = "0.92"
_BORDER: Any = {"edgecolor": "0.3", "linewidth": 0.25}


def _rings(shape: Row) -> list[np.ndarray]:
    return [np.array(re.findall(r"-?\d+", ring), float).reshape(-1, 2) for ring in shape["path"].split("M")[1:]]


def _height(outlines: Row) -> float:
    return 0.3 + 3 * min(float(outlines["height"] / max(outlines["width"], 1)), 1.4)


def _shade(axes: Any, outlines: Row, colours: Mapping[str, Any], blank: str) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    # The largest first, so that an enclave lies on top of the region around it.
    for shape in sorted(outlines["shapes"], key=lambda shape: -np.ptp(np.vstack(_rings(shape)), 0).prod()):
        outline = Path.make_compound_path(*(Path(np.vstack([ring, ring[:1]]), closed=True) for ring in _rings(shape)))
        axes.add_patch(PathPatch(outline, facecolor=colours.get(shape["region"], blank), **_BORDER))
    axes.set(xlim=(-5, outlines["width"] + 5), ylim=(outlines["height"] + 5, -5), aspect="equal")
    axes.set_axis_off()


def mapped_rows(record: Row, metric: str) -> dict[tuple[str, str], list[Row]]:
    """The scores of the map's regions, by system and by what they are against."""
    outlines = record["map"]
    rows = [row for row in record["regions"] if row["level"] == outlines["level"]]
    rows = rows or [{**row, "region": row["variety"]} for row in record["results"]]
    drawn = {shape["region"] for shape in outlines["shapes"]}
    return grouped((r for r in rows if r["region"] in drawn and r["metric"] == metric), itemgetter("system", "against"))


def regions(figure: Any, record: Row, metric: str) -> None:
    """A map for each system, all on one scale."""
    from matplotlib import cm, colors, patches, ticker

    if not (outlines := record.get("map")):
        raise InputError("This figure needs the regions' outlines. Give --map GEOJSON.")
    groups = mapped_rows(record, metric)
    values = [row["score"] for own in groups.values() for row in own]
    pad = 0.5 * (max(values) == min(values))
    scale = cm.ScalarMappable(colors.Normalize(min(values) - pad, max(values) + pad), "viridis")
    maps, is_lacking = panels(figure, len(groups), _height(outlines)), False
    figure.set_figheight(figure.get_figheight() + 1)  # For the legend.
    for axes, ((system, against), own) in zip(maps, groups.items(), strict=True):
        shades = {row["region"]: scale.to_rgba(row["score"]) for row in own}
        _shade(axes, outlines, shades, _NO_DATA)
        axes.set_title(label(system) + f", against {against}" * (len({key[1] for key in groups}) > 1))
        is_lacking |= any(shape["region"] not in shades for shape in outlines["shapes"])
    title = axis_title(metric, {against for _, against in groups})
    shape = {"location": "bottom", "shrink": 0.6 if len(maps) > 1 else 0.9, "aspect": 30}
    figure.colorbar(scale, ax=maps, label=title, ticks=ticker.MaxNLocator(5), **shape)
    if is_lacking:
        figure.legend([patches.Patch(facecolor=_NO_DATA, **_BORDER)], ["No data"], loc="outside lower center")


def classes_of(rows: list[Row]) -> dict[str, list[Row]]:
    """Fifths of the ranking, the highest first, so that one outlier does not leave all other regions alike."""
    # As they are printed, or two classes might show the same figures.
    ranked = sorted(round(row["score"], 1) for row in rows)

    def fifth(row: Row) -> str:
        middle = (bisect_left(ranked, score := round(row["score"], 1)) + bisect_right(ranked, score)) / 2
        return list(CLASSES)[int(middle * len(CLASSES) / len(ranked))]

    return grouped(sorted(rows, key=lambda row: (-row["score"], row["region"])), fifth)


def _centre(ring: np.ndarray) -> tuple[float, float, float]:
    """Its area, and its centre of gravity."""
    x, y = ring.T
    cross = x * np.roll(y, -1) - np.roll(x, -1) * y
    area = cross.sum()
    centre = [((v + np.roll(v, -1)) * cross).sum() / (3 * area) if area else v.mean() for v in (x, y)]
    return abs(float(area)), float(centre[0]), float(centre[1])


def in_classes(figure: Any, outlines: Row, classes: Mapping[str, list[Row]]) -> None:
    """With the regions' names, the largest first, as far as there is room."""
    colours = {row["region"]: CLASSES[name] for name, rows in classes.items() for row in rows}
    (axes,) = panels(figure, 1, _height(outlines))
    axes.set_position((0, 0, 1, 1))
    _shade(axes, outlines, colours, "none")
    centres = ((*max(map(_centre, _rings(s))), s["region"]) for s in outlines["shapes"] if s["region"] in colours)
    name_points(axes, [(name, (x, y)) for _, x, y, name in sorted(centres, reverse=True)])
