"""Arrange an evaluation for the page: rankings, score against dialectness, and maps."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from dialex.mt.comparing import compared
from dialex.mt.kept import OUTDATED, is_outdated
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.mt.scoring.summary import weaknesses
from dialex.report.labels import Label, uncrowded
from dialex.report.pivot import whole_name
from dialex.report.shading import shaded_map

Row = Mapping[str, Any]

_MOST_TESTS = 200
_MOST_VARIETY_TESTS = 20
_MOST_LABELS = 12
_PLOT = 420, 266
_TYPE_SIZE = 12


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
    x, y = (_axis(row[key] for row in points) for key in ("dialectness", "score"))
    across, up = (
        [(row[key] - axis["low"]) / axis["span"] for row in points] for key, axis in (("dialectness", x), ("score", y))
    )
    middle = fmean(across), fmean(up)
    outermost = sorted(zip(points, across, up, strict=True), key=lambda point: -math.dist(point[1:], middle))
    dots = [(_PLOT[0] * a, _PLOT[1] * (1 - b)) for _, a, b in outermost]
    above = (Label(row["variety"], x, y - _TYPE_SIZE) for (row, *_), (x, y) in zip(outermost, dots, strict=True))
    labels = uncrowded(above, _TYPE_SIZE, _PLOT[0], dots)[:_MOST_LABELS]
    return {"points": points, "x": x, "y": y, "labels": labels, "correlation": next(iter(correlations), None)}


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
    maps = []
    if outlines := record["map"]:
        placed = [row for row in regions if row["level"] == outlines["level"]]
        # Scores against gold and against a pseudo-reference have no common scale.
        for (against,), rows in _grouped(placed or results, "against").items():
            scores = {row["region" if placed else "variety"]: row["score"] for row in rows}
            maps += [shaded | {"against": against}] if (shaded := shaded_map(outlines, scores)) else []
    levels = [_ranked(rows) for rows in _grouped(regions, "level", "against").values()]
    return {"system": system, "metric": TITLES[metric], "corpora": corpora, "levels": levels, "maps": maps}


def evaluation_section(record: Row) -> dict[str, Any]:
    record = compared(record)
    tests = [row for row in record["tests"] if row["kind"] in ("systems", "copying")]
    between_varieties = sorted((row for row in record["tests"] if row["kind"] == "varieties"), key=lambda row: row["p"])
    outdated = [f"{OUTDATED} Evaluate again."] * is_outdated(record)
    return {
        **record,
        "titles": TITLES,
        # The weaknesses of earlier runs' systems, which stand beside this run's, count too.
        "warnings": list(dict.fromkeys([*outdated, *record.get("warnings", ()), *weaknesses(record)])),
        "all_tests": len(tests),
        "panels": [
            _panel(record, system["name"], metric) for system in record["systems"] for metric in record["signatures"]
        ],
        "tests": [
            row | {"variety": whole_name(row)}
            for row in sorted(tests, key=lambda row: row["variety"] != "all")[:_MOST_TESTS]
        ],
        "variety_tests": between_varieties[:_MOST_VARIETY_TESTS],
        "different_varieties": (sum(row["p_holm"] < 0.05 for row in between_varieties), len(between_varieties)),
        "vocabularies": sorted({(row["vocabulary_size"], row["floor"]) for row in record["dialectness"]}, key=str),
        "own_vocabulary": any(row["level_without_twin"] is not None for row in record["dialectness"]),
    }
