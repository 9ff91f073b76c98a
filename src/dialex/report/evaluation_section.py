"""Arrange an evaluation for the page: rankings, score against dialectness, and maps."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from dialex.grouping import grouped
from dialex.mt.comparing import compared
from dialex.mt.kept import OUTDATED, is_outdated
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.mt.scoring.summary import weaknesses
from dialex.report.pivot import whole_name
from dialex.report.plots import maps
from dialex.report.plots.canvas import inline
from dialex.report.plots.scores import scatter

Row = Mapping[str, Any]

_MOST_TESTS = 200
_MOST_VARIETY_TESTS = 20


def _ranked(rows: Sequence[Row]) -> dict[str, Any]:
    # An interval from a single sentence is the whole scale, and runs off both ends.
    bounds = [row[end] if row["high"] - row["low"] < 100 else row["score"] for row in rows for end in ("low", "high")]
    low = math.floor(min(bounds))
    ranked = sorted(rows, key=lambda row: -direction(row["metric"]) * row["score"])
    return {"rows": ranked, "low": low, "high": max(math.ceil(max(bounds)), low + 1)}


def _corpus(rows: list[Row], whole: list[Row], correlations: list[Row]) -> dict[str, Any]:
    points = [row for row in rows if row["dialectness"] is not None]
    chart = points[1:] and inline(partial(scatter, rows=points), str(points))
    return _ranked(rows) | {"whole": whole and whole[0], "correlations": correlations, "chart": chart}


def _map(outlines: Row, rows: list[Row]) -> dict[str, Any]:
    classes, scored = maps.classes_of(rows), {row["region"] for row in rows}
    return {
        "against": rows[0]["against"],
        "classes": classes,
        "unscored": sorted({shape["label"] for shape in outlines["shapes"] if shape["region"] not in scored} - {""}),
        "chart": inline(lambda figure: maps.in_classes(figure, outlines, classes), str(rows)),
    }


def _panel(record: Row, system: str, metric: str) -> dict[str, Any]:
    def own(table: str, level: str) -> dict[tuple[str, str], list[Row]]:
        rows = (row for row in record[table] if (row["system"], row["metric"]) == (system, metric))
        return grouped(rows, itemgetter(level, "against"))

    results, wholes, correlations = (own(table, "corpus") for table in ("results", "overall", "correlations"))
    mapped = maps.mapped_rows(record, metric) if record["map"] else {}
    return {
        "system": system,
        "metric": TITLES[metric],
        "corpora": [_corpus(rows, wholes[key], correlations[key]) for key, rows in results.items()],
        "levels": list(map(_ranked, own("regions", "level").values())),
        "maps": [_map(record["map"], rows) for (name, _), rows in mapped.items() if name == system],
    }


def evaluation_section(record: Row) -> dict[str, Any]:
    record = compared(record)
    tests = [row for row in record["tests"] if row["kind"] in ("systems", "copying")]
    between_varieties = sorted((row for row in record["tests"] if row["kind"] == "varieties"), key=lambda row: row["p"])
    outdated = [f"{OUTDATED} Evaluate again."] * is_outdated(record)
    return {
        **record,
        "titles": TITLES,
        "colours": maps.CLASSES,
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
