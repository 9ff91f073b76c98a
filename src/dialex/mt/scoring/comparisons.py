"""Paired tests: between systems, between varieties, between a variety and its standard, and against copying."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

import numpy as np

from dialex.errors import warn
from dialex.grouping import grouped
from dialex.mt.scoring.intervals import ALL, GOLD, Index, Measured, Part, Positions, Row, rounded
from dialex.mt.scoring.metrics import Array, direction, perfect
from dialex.mt.scoring.resampling import Sums, holm, paired_test

MOST_VARIETIES = 100
"""Above this, each variety is tested only against the best one."""


def _test(kind: str, measured: Measured, part: Part, names: tuple[str, str], units: Positions, *sides: Array) -> Row:
    """Each of the two `sides` has a row of statistics for each of the `units`."""
    first, second = (Sums.of(units, statistics) for statistics in sides)
    difference, p = paired_test(first, second, measured.formula)
    return {
        "kind": kind,
        "metric": measured.metric,
        "corpus": part.corpus,
        "system": None if kind == "systems" else measured.run.name,
        "variety": None if kind == "varieties" else part.name,
        "first": names[0],
        "second": names[1],
        "n": len(units),
        "difference": difference,
        "gap_closed": None,
        "p": p,
    }


def _gap_closed(index: Index, base: Measured, part: Part, gain: float) -> float | None:
    """As a share of what the base system loses on the dialect. Undefined if it loses nothing, or twins are lacking."""
    scored = base.has_standard[part.positions]
    if part.against == GOLD and not scored.all() and not index.is_between_sides(part):
        return None
    ceiling = base.formula(base.standard[part.positions].sum(0)) if scored.all() else perfect(base.metric)
    gap = float(ceiling - base.formula(base.dialect[part.positions].sum(0)))
    return gain / gap if direction(base.metric) * gap > 1e-9 else None


def _between_systems(index: Index, measurements: Sequence[Measured], part: Part) -> Iterator[Row]:
    for earlier, later in combinations(measurements, 2):
        if all(earlier.references[n] == later.references[n] for n in part.positions):
            sides = later.dialect[part.positions], earlier.dialect[part.positions]
            row = _test("systems", later, part, (later.run.name, earlier.run.name), index.units[part.positions], *sides)
            if later.run.base is earlier.run:
                row["gap_closed"] = _gap_closed(index, earlier, part, row["difference"])
            yield row


def _within_system(index: Index, measured: Measured, part: Part) -> Iterator[Row]:
    if len(twins := part.positions[measured.has_standard[part.positions]]):
        sides = measured.standard[twins], measured.dialect[twins]
        yield _test("gap", measured, part, ("standard", part.name), index.units[twins], *sides)
    if index.is_between_sides(part):
        sides = measured.dialect[part.positions], measured.copy[part.positions]
        yield _test("copying", measured, part, (measured.run.name, "copying"), index.units[part.positions], *sides)


def _between_varieties(index: Index, measured: Measured, parts: Sequence[Part]) -> Iterator[Row]:
    """On the sentences that the two share."""
    pairs = list(combinations(parts, 2)) if len(parts) <= MOST_VARIETIES else []
    if len(parts) > MOST_VARIETIES:
        sign = direction(measured.metric)
        best = max(parts, key=lambda part: sign * float(measured.formula(measured.dialect[part.positions].sum(0))))
        pairs = [(best, part) for part in parts if part is not best]
        warn(f"With over {MOST_VARIETIES} varieties, each is tested only against the best. See --variety.")
    for first, second in pairs:
        sentences = index.sentences[first.positions], index.sentences[second.positions]
        _, *shared = np.intersect1d(*sentences, return_indices=True)
        own, other = first.positions[shared[0]], second.positions[shared[1]]
        if len(own):
            sides = measured.dialect[own], measured.dialect[other]
            yield _test("varieties", measured, first, (first.name, second.name), index.units[own], *sides)


def _corrected(rows: list[Row], family: int | None = None) -> list[Row]:
    corrected = holm([row["p"] for row in rows], family)
    return [rounded(row) | {"p": _short(row["p"]), "p_holm": _short(p)} for row, p in zip(rows, corrected, strict=True)]


def _short(p: float) -> float:
    return float(f"{p:.4g}")


def paired_tests(index: Index, measurements: Sequence[Measured], between_varieties: bool) -> list[Row]:
    """For one metric. Holm's correction covers each kind of test; those on whole corpora are a family of their own."""
    families: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    for part in [*index.wholes, *index.parts]:
        within = (row for measured in measurements for row in _within_system(index, measured, part))
        for row in [*_between_systems(index, measurements, part), *within]:
            families[row["kind"], part.variety is None].append(row)
    tests = [row for rows in families.values() for row in _corrected(rows)]
    for measured in measurements if between_varieties else ():
        for parts in index.comparable.values():
            # The best was picked from all, so the correction is for all pairs.
            family = comb(len(parts), 2) if len(parts) > MOST_VARIETIES else None
            tests += _corrected(list(_between_varieties(index, measured, parts)), family)
    return tests


def corrected_anew(tests: Sequence[Row]) -> list[Row]:
    """For what is left of the tests when some systems are taken out. That changes none between varieties."""
    families = grouped(tests, lambda row: (row["kind"], row["metric"], row["variety"] == ALL))
    return [row for (kind, *_), rows in families.items() for row in (rows if kind == "varieties" else _corrected(rows))]
