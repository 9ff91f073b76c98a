"""A map of scores: each region's class, the legend, and the names on the map."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from dialex.report.labels import Label, uncrowded

_CLASSES = ("Lowest", "Low", "Middle", "High", "Highest")
_TYPE_SIZE = 30


def _centre(path: str) -> tuple[float, float, float]:
    """The area of the outline's largest ring, and its centre of gravity."""
    rings = []
    for ring in path.replace("M", "").split("Z")[:-1]:
        x, y = np.array([point.split(",") for point in ring.split()], float).T
        cross = x * np.roll(y, -1) - np.roll(x, -1) * y
        area = cross.sum()
        centre = [((v + np.roll(v, -1)) * cross).sum() / (3 * area) if area else v.mean() for v in (x, y)]
        rings.append((abs(float(area)), float(centre[0]), float(centre[1])))
    return max(rings)


def shaded_map(outlines: Mapping[str, Any], scores: Mapping[str, float]) -> dict[str, Any] | None:
    """Classes are fifths of the ranking, so that one outlier does not leave all other regions alike."""
    shapes = [shape for shape in outlines["shapes"] if shape["region"] in scores]
    # As they are printed, or two classes might show the same figures.
    shown = {shape["region"]: round(scores[shape["region"]], 1) for shape in shapes}
    if not shown:
        return None
    ranked = sorted(shown.values())
    middles = {name: (bisect_left(ranked, score) + bisect_right(ranked, score)) / 2 for name, score in shown.items()}
    shades = {name: int(rank * len(_CLASSES) / len(ranked)) for name, rank in middles.items()}
    classes = defaultdict(list)
    for name in sorted(shown, key=lambda name: (-scores[name], name)):
        classes[shades[name]].append((name, shown[name]))
    largest = sorted(((*_centre(shape["path"]), shape["region"]) for shape in shapes), reverse=True)
    return {
        "scores": shown,
        "shades": shades,
        "classes": [(shade, _CLASSES[shade], members) for shade, members in classes.items()],
        "unscored": sorted({shape["label"] for shape in outlines["shapes"] if shape["region"] not in scores} - {""}),
        "labels": uncrowded((Label(name, x, y) for _, x, y, name in largest), _TYPE_SIZE, outlines["width"]),
        "type_size": _TYPE_SIZE,
    }
