"""Arrange an evaluation for the page: rankings, score against dialectness, and maps."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dialex.mt.comparing import compared
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.report.pivot import whole_name

Row = Mapping[str, Any]

SHADES = 5
_MOST_TESTS = 200


def _axis(values: Iterable[float]) -> dict[str, Any]:
    """Round ends and ticks around the values."""
    low, high = min(values := list(values)), max(values)
    span = max(high - low, 1.0)
    step = next(size for size in (0.25, 0.5, 1, 2, 5, 10, 20, 25, math.ceil(span)) if span <= 5 * size)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return {"low": first * step, "span": (last - first) * step, "ticks": [n * step for n in range(first, last + 1)]}


def _ranked(rows: Sequence[Row]) -> dict[str, Any]:
    # An interval from a single sentence is the whole scale, and runs off both ends.
    bounds = (row[end] if row["high"] - row["low"] < 100 else row["score"] for row in rows for end in ("low", "high"))
    return {"rows": sorted(rows, key=lambda row: -direction(row["metric"]) * row["score"]), "axis": _axis(bounds)}


def _scatter(rows: Sequence[Row], correlations: Sequence[Row]) -> dict[str, Any] | None:
    points = [row for row in rows if row["dialectness"] is not None]
    if len(points) < 2:
        return None
    return {
        "points": points,
        "x": _axis(row["dialectness"] for row in points),
        "y": _axis(row["score"] for row in points),
        "correlation": next(iter(correlations), None),
    }


def _shaded(outlines: Row, scores: Mapping[str, float]) -> dict[str, Any] | None:
    drawn = [scores[shape["region"]] for shape in outlines["shapes"] if shape["region"] in scores]
    if not drawn:
        return None
    # Classes of equal size, so that one outlier does not leave all other regions alike.
    ranked = sorted(set(drawn))
    classes = defaultdict(list)
    for rank, score in enumerate(ranked):
        classes[int((rank + 0.5) * SHADES / len(ranked))].append(score)
    shades = {name: shade for name, score in scores.items() for shade, members in classes.items() if score in members}
    steps = [(shade, members[0], members[-1]) for shade, members in classes.items()]
    return {"scores": scores, "shades": shades, "steps": steps}


def _grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _panel(record: Row, system: str, metric: str) -> dict[str, Any]:
    results, regions, overall, correlations = (
        [row for row in record[key] if (row["system"], row["metric"]) == (system, metric)]
        for key in ("results", "regions", "overall", "correlations")
    )
    wholes, correlated = (_grouped(rows, "corpus", "against") for rows in (overall, correlations))
    corpora = [
        _ranked(rows) | {"whole": next(iter(wholes[key]), None), "scatter": _scatter(rows, correlated[key])}
        for key, rows in _grouped(results, "corpus", "against").items()
    ]
    shaded = None
    if outlines := record["map"]:
        scores = {row["region"]: row["score"] for row in regions if row["level"] == outlines["level"]}
        shaded = _shaded(outlines, scores or {row["variety"]: row["score"] for row in results})
    levels = [_ranked(rows) for rows in _grouped(regions, "level", "against").values()]
    return {"system": system, "metric": TITLES[metric], "corpora": corpora, "levels": levels, "map": shaded}


def evaluation_section(record: Row) -> dict[str, Any]:
    record = compared(record)
    tests = [row for row in record["tests"] if row["kind"] in ("systems", "copying")]
    between_varieties = sorted((row for row in record["tests"] if row["kind"] == "varieties"), key=lambda row: row["p"])
    return {
        **record,
        "titles": TITLES,
        "panels": [
            _panel(record, system["name"], metric) for system in record["systems"] for metric in record["signatures"]
        ],
        "tests": [
            row | {"variety": whole_name(row)}
            for row in sorted(tests, key=lambda row: row["variety"] != "all")[:_MOST_TESTS]
        ],
        "variety_tests": between_varieties[:20],
        "different_varieties": (sum(row["p_holm"] < 0.05 for row in between_varieties), len(between_varieties)),
        "vocabularies": sorted({(row["vocabulary_size"], row["floor"]) for row in record["dialectness"]}, key=str),
        "own_vocabulary": any(row["level_without_twin"] is not None for row in record["dialectness"]),
    }
