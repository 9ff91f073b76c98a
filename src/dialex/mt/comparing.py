"""A run's systems beside those of earlier runs, whose kept translations are scored as this run's are."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from dialex.errors import warn
from dialex.grouping import grouped
from dialex.mt.kept import Kept, is_outdated, warn_if_misread
from dialex.mt.scoring.comparisons import corrected_anew
from dialex.mt.scoring.intervals import PSEUDO, Index, Measured, Row
from dialex.mt.scoring.summary import Summary
from dialex.mt.systems.requests import Reply
from dialex.mt.systems.runs import Output, reference_owner
from dialex.text.codes import typed_tag
from dialex.text.normal import digest

SCORES = ("results", "overall", "regions", "correlations")


def segment_keys(index: Index) -> list[str]:
    """What a system was asked, and where. The references may change between runs."""
    asked = ((part.name, index.segments[n]) for part in index.parts for n in part.positions)
    # A table's sentence that has no twin is otherwise known by its reference.
    keys = (
        (name, s.sentence if s.standard else str(s.line), s.dialect or s.reference, s.standard) for name, s in asked
    )
    return [digest("", *key)[:12] for key in keys]


def digest_of(outputs: Sequence[Output], index: Index, settings: Row) -> str:
    references = [(segment.reference, segment.others) for segment in index.segments]
    said = [(output.name, *output.content) for output in outputs]
    return digest("", json.dumps([settings, segment_keys(index), references, said], default=str))


def _outputs(run: Kept, keys: Sequence[str]) -> list[Output]:
    """None of them unless the run has all these segments."""
    places = {key: n for n, key in enumerate(run.record.get("segments", ()))}
    if not places.keys() >= set(keys):
        return []
    rows = grouped(run.record["sentences"], lambda row: row["system"])
    outputs: dict[str, Output] = {}
    for system in run.record["systems"]:
        own = [rows[system["name"]][places[key]] for key in keys]
        faults = (None if row["faults"] is None else tuple(row["faults"].split()) for row in own)
        replies = [Reply(row["translation"], found, row["trimmed"]) for row, found in zip(own, faults, strict=True)]
        facts = {key: value for key, value in system.items() if key not in ("name", "base")} | {"run": run.name}
        twins = [row["standard_translation"] for row in own]
        outputs[system["name"]] = Output(system["name"], outputs.get(system["base"]), replies, twins, facts)
    return list(outputs.values())


def _lacks_references(output: Output, shared: Output | None, index: Index) -> bool:
    twins = reference_owner(output, shared).standard
    return any(twins[n] is None for part in index.parts if part.against == PSEUDO for n in part.positions)


def _earlier(
    own: Sequence[Output], runs: Sequence[Kept], settings: Row, summary: Summary
) -> tuple[list[Output], list[str]]:
    """The systems that join, and the names of the runs that can't."""

    def direction(settings: Row) -> tuple[str, bool]:
        return typed_tag(settings["to"]), bool(settings.get("into_dialect"))

    keys, members, apart = segment_keys(summary.index), list(own), []
    seen = {output.name: [output] for output in own}
    for run in reversed(runs):
        try:
            may_join = direction(run.record["settings"]) == direction(settings) and not is_outdated(run.record)
            outputs = _outputs(run, keys) if may_join else []
            if outputs and warn_if_misread(run):
                continue
        except (LookupError, TypeError, AttributeError):
            warn(f"{run.path} is damaged, and is left out. Restore it, or delete it.")
            continue
        outputs = [output for output in outputs if not _lacks_references(output, summary.shared, summary.index)]
        apart += [] if outputs else [run.name]
        new, same = [], dict[Output, Output]()
        for output in outputs:
            output.base = output.base and same.get(output.base, output.base)
            namesakes = seen.setdefault(output.name, [])
            if repeats := [other for other in namesakes if other.content == output.content]:
                same[output] = repeats[0]
                continue
            output.name += f" [{run.name}]" * bool(namesakes)
            namesakes.append(output)
            new.append(output)
        members = new + members
    return members[: len(members) - len(own)], apart


def comparison(record: Row, measured: Sequence[Sequence[Measured]], runs: Sequence[Kept], summary: Summary) -> Row:
    """The record's `comparison`, which is None if no earlier run adds a system, and its `not_compared`."""
    own, name = [of_run[0].run for of_run in measured], record["run"]["name"]
    earlier, apart = _earlier(own, [run for run in runs if run.name != name], record["settings"], summary)
    if not earlier:
        return {"comparison": None, "not_compared": apart}
    added = list(map(summary.measured, earlier))
    scores = summary.scores(added)
    found = {
        "systems": [output.describe() for output in earlier] + record["systems"],
        **{key: scores[key] + record[key] for key in SCORES},
        "tests": summary.tests([*added, *measured], between_varieties=False),
    }
    return {"comparison": found, "not_compared": apart}


def compared(record: Mapping[str, Any]) -> Row:
    """The record, with the earlier runs' systems among its own."""
    if not (found := record.get("comparison")):
        return dict(record)
    tests = found["tests"] + [row for row in record["tests"] if row["kind"] == "varieties"]
    return {**record, **found, "tests": tests, "comparison": None}


def with_only(record: Row, systems: Collection[str], metrics: Collection[str]) -> Row:
    """Of a compared record. Holm's correction then covers the tests that are left."""

    def is_kept(row: Row) -> bool:
        names = {row["first"], row["second"]} if row.get("kind") == "systems" else {row["system"]}
        return row["metric"] in metrics and names <= set(systems)

    rest = {key: list(filter(is_kept, record[key])) for key in (*SCORES, "tests")}
    if len(kept := [system for system in record["systems"] if system["name"] in systems]) < len(record["systems"]):
        rest["tests"] = corrected_anew(rest["tests"])
    signatures = {metric: record["signatures"][metric] for metric in metrics if metric in record["signatures"]}
    return record | rest | {"systems": kept, "signatures": signatures}
