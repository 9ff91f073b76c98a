"""An evaluation's regions, as rows like those of its varieties."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any

from dialex.errors import InputError, some, warn
from dialex.grouping import grouped
from dialex.mt.scoring.intervals import rounded

Row = Mapping[str, Any]


def level_of(records: Sequence[Row], wanted: str | None) -> str | None:
    """None for varieties. `region` also stands for any level that is a run's only one."""
    if wanted is None or (wanted := wanted.strip().lower()) == "variety":
        return None
    found = {_own_level(record, wanted) for record in records}
    return found.pop() if len(found) == 1 else "region"


def _own_level(record: Row, wanted: str) -> str:
    levels, name = sorted({str(row["level"]) for row in record["regions"]}), record["run"]["name"]
    if not levels:
        raise InputError(f"The run {name} has no regions. Evaluate it again with --groups TABLE.")
    if "regions_of" not in record:
        raise InputError(f"The run {name} does not record each region's varieties. Evaluate it again.")
    if wanted == "region" and len(levels) == 1:
        return levels[0]
    if wanted not in levels:
        raise InputError(f"For the run {name}, --level takes {' or '.join(['variety', *levels])}.")
    return wanted


def region_rows(record: Row, metric: str, level: str) -> Iterator[list[Row]]:
    """For each region, a row for each system."""
    level = _own_level(record, level)
    region_of = {variety: own[level] for variety, own in record["regions_of"].items() if level in own}
    results = [row for row in record["results"] if row["metric"] == metric]
    if outside := sorted({row["variety"] for row in results} - region_of.keys()):
        warn(f"These varieties are in no {level}, and so are left out: {some(outside)}. See evaluate's --groups.")
    members = grouped(results, lambda row: (row["system"], region_of.get(row["variety"]), row["against"]))

    def with_facts(row: Row) -> Row:
        own = members[row["system"], row["region"], row["against"]]
        copies = [one["copy_score"] for one in own]
        facts = {
            "variety": row["region"],
            "members": [one["variety"] for one in own],
            "language": ", ".join(sorted({one["language"] for one in own} - {""})),
            "corpus": "",
            "collapsed": any(one["collapsed"] for one in own),
            "reference_system": own[0]["reference_system"],
            "copy_score": None if None in copies else fmean(copies),
        }
        return {**row, **rounded(facts)}

    rows = (with_facts(row) for row in record["regions"] if (row["metric"], row["level"]) == (metric, level))
    yield from grouped(rows, itemgetter("region", "against")).values()
