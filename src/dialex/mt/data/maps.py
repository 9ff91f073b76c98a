"""Outlines of a GeoJSON file's regions, ready to be drawn."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dialex.errors import InputError, warn
from dialex.formats.reading.lines import raw_lines
from dialex.text.normal import place_key

_SIZE = 1000


def _rings(geometry: dict[str, Any] | None) -> Iterator[Any]:
    match geometry:
        case {"type": "Polygon", "coordinates": rings}:
            yield from rings
        case {"type": "MultiPolygon", "coordinates": polygons}:
            yield from (ring for rings in polygons for ring in rings)
        case {"type": "GeometryCollection", "geometries": parts}:
            yield from (ring for part in parts for ring in _rings(part))


def _features(path: Path) -> list[tuple[dict[str, str], list[np.ndarray]]]:
    try:
        features = []
        for feature in json.loads("\n".join(raw_lines(path)))["features"]:
            rings = [np.array([point[:2] for point in ring], float) for ring in _rings(feature["geometry"]) if ring]
            if not all(ring.shape[1:] == (2,) and np.isfinite(ring).all() for ring in rings):
                raise ValueError("a point is not two numbers")
            properties = {"id": feature.get("id"), **(feature.get("properties") or {})}
            if rings:
                features.append(({key: str(value) for key, value in properties.items() if value is not None}, rings))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is no GeoJSON FeatureCollection ({error!r}). Export the map as GeoJSON.") from error
    if not features:
        raise InputError(f"{path} has no polygons. --map needs a feature with an outline for each region.")
    return features


def read_map(path: Path, regions: Iterable[tuple[str, str]], varieties: Iterable[str]) -> dict[str, Any]:
    """`regions` are levels, each with a name. The level and the property that match the most are used."""
    features, levels = _features(path), dict[str, set[str]]()
    for level, name in [*regions, *(("variety", variety) for variety in varieties)]:
        levels.setdefault(level, set()).add(name)
    names = {level: {place_key(name): name for name in sorted(found)} for level, found in levels.items()}
    hits = {(level, key, place_key(value)) for level in names for own, _ in features for key, value in own.items()}
    matches = Counter((level, key) for level, key, value in sorted(hits) if value in names[level])
    if not matches:
        wanted = ", ".join(sorted(next(iter(levels.values())))[:3])
        raise InputError(
            f"No feature of {path} is named like a region or variety ({wanted}); the first has {features[0][0]}. "
            "Put the varieties into the map's regions with --groups TABLE."
        )
    (level, key), _ = matches.most_common(1)[0]
    outlines, width, height = _drawn([rings for _, rings in features])
    shapes = [
        {"label": own.get(key, ""), "region": names[level].get(place_key(own.get(key, ""))), "path": outline}
        for (own, _), outline in zip(features, outlines, strict=True)
    ]
    if missing := sorted(levels[level] - {shape["region"] for shape in shapes}):
        warn(f"{path} has no feature whose `{key}` is {', '.join(missing)}, so the map lacks them.")
    return {"level": level, "width": width, "height": height, "shapes": shapes}


def _drawn(features: list[list[np.ndarray]]) -> tuple[list[str], int, int]:
    """SVG paths on a grid, which also thins out a detailed outline."""
    points = np.concatenate([ring for rings in features for ring in rings])
    in_degrees = (np.abs(points) <= (360, 90)).all()
    stretch = np.array([math.cos(math.radians(points[:, 1].mean())) if in_degrees else 1, -1])
    corner, extent = (points * stretch).min(0), np.ptp(points * stretch, axis=0)
    scale = _SIZE / max(extent.max(), 1e-9)

    def outline(rings: Iterable[np.ndarray]) -> Iterator[str]:
        for ring in rings:
            cells = np.rint((ring * stretch - corner) * scale).astype(int)
            moved = np.r_[True, np.diff(cells, axis=0).any(1)]
            yield "M" + " ".join(f"{x},{y}" for x, y in cells[moved].tolist()) + "Z"

    return ["".join(outline(rings)) for rings in features], math.ceil(extent[0] * scale), math.ceil(extent[1] * scale)
