"""Show evaluations in the terminal. This loads the library, so import it late."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

from dialex.grouping import grouped
from dialex.mt.comparing import compared
from dialex.mt.dialectness import Dialectness
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.mt.systems.replies import FAULTS
from dialex.report.pivot import whole_name

from .output import print_dropped, print_table

Row = dict[str, Any]

_MOST_ROWS = 20


def _score(row: Row) -> str:
    return f"{row['score']:.1f} ({row['low']:.1f}-{row['high']:.1f})"


def _by(rows: Sequence[Row], system: str, *keys: str) -> list[list[Row]]:
    """A system's rows in groups, such as a variety under each metric. The best come first."""
    groups = grouped((row for row in rows if row["system"] == system), itemgetter(*keys))
    return sorted(
        groups.values(),
        key=lambda group: (*(group[0][key] for key in keys[:-1]), -direction(group[0]["metric"]) * group[0]["score"]),
    )


def _show_varieties(record: Row, system: str, titles: list[str]) -> None:
    varieties = (g for key in ("results", "overall") for g in _by(record[key], system, "corpus", "against", "variety"))
    corpora = grouped(varieties, lambda group: (group[0]["corpus"], group[0]["reference_system"]))
    for (corpus, owner), groups in corpora.items():
        has_gap = any(group[0]["gap"] is not None for group in groups)
        header = [heading for title in titles for heading in [f"{title} (95%)", "Gap"][: 1 + has_gap]]
        names = [whole_name(group[0] | {"language": ""}) for group in groups]
        rows = [
            [
                name + " COLLAPSED" * group[0]["collapsed"],
                group[0]["n"],
                *(cell for row in group for cell in [_score(row), row["gap"]][: 1 + has_gap]),
                group[-1]["copy_score"],
                f"{group[0]['copy_rate']:.0%}",
                group[0]["dialectness"],
            ]
            for name, group in zip(names, groups, strict=True)
        ]
        whose = "its own" if owner == system else f"{owner}'s"
        against = "gold" if owner is None else f"{whose} pseudo-reference"
        title = f"{system}{f' on {corpus}' if corpus else ''}, against {against}"
        header = ["Variety", "n", *header, f"{titles[-1]} of copying", "Copied", "Dialectness"]
        is_turned = record["settings"]["into_dialect"]
        shown = len(header) - (3 if record["data"]["kind"] == "references" else 2 * is_turned)
        print_table(header[:shown], [row[:shown] for row in rows], title, 1)
        if is_turned:
            keys = "dialect_share", "reference_dialect_share", "copy_rate"
            shares = [[name, *(f"{g[0][key]:.0%}" for key in keys)] for name, g in zip(names, groups, strict=True)]
            print_table(["Variety", "Output that is dialect", "Gold that passes as dialect", "Copied"], shares)


def _show_system(record: Row, system: Row) -> None:
    name, headings = system["name"], [TITLES[metric] for metric in record["signatures"]]
    _show_varieties(record, name, headings)
    if regions := _by(record["regions"], name, "level", "against", "region"):
        rows = [[g[0]["level"], g[0]["region"], g[0]["varieties"], *map(_score, g)] for g in regions]
        print_table(["Level", "Region", "Varieties", *headings], rows, "Unweighted means")
    print()
    for way in system.get("directions", ()):
        prefix = f", with the prefix {way['prefix']!r}" if way["prefix"] else ""
        sides = "The standard was" if record["settings"]["into_dialect"] else "Both sides were"
        print(f"{sides} translated as {way['source'] or 'the source'} into {way['target']}{prefix}.")
    if faults := system.get("faults"):
        counts = ", ".join(f"{faults[key]:,} {wording}" for key, wording in FAULTS.items())
        print(f"Of {faults['replies']:,} replies: {counts}.")
    if "with_glossary" in system:
        print(f"{system['with_glossary']:,} of {record['data']['segments']:,} sentences had glossary entries.")
    if system.get("from_cache"):
        print(
            f"{system['from_cache']:,} of {system['sentences']:,} translations came from the cache; --fresh skips it."
        )
    for row in record["correlations"]:
        if row["system"] == name:
            where = f" on {row['corpus']}" if row["corpus"] else ""
            print(
                f"Pearson correlation of {TITLES[row['metric']]} with dialectness{where}: {row['pearson']:z.2f} over "
                f"{row['varieties']} varieties, p = {row['p']:.2g}" + ", which may be chance" * (row["p"] >= 0.05)
            )
    if costly := [row for row in record["costly_words"] if row["system"] == name][:8]:
        words = (row["word"] + (f" ({row['standard']})" if row["standard"] else "") for row in costly)
        print(f"Words that go with the largest losses: {', '.join(words)}")


def _show_tests(record: Row) -> None:
    tests = [row for row in record["tests"] if row["kind"] in ("systems", "copying")]
    if (total := len(tests)) > _MOST_ROWS:
        own = {system["name"] for system in record["systems"] if "run" not in system}
        tests = [row for row in tests if row["first"] in own]
        tests = [row for row in tests if row["variety"] == "all"] or tests[:_MOST_ROWS]
    if tests:
        closes = any(row["gap_closed"] is not None for row in tests)
        header, rows = ["Variety", "Metric", "First", "Second", "Difference", "p (Holm)", *["Gap closed"] * closes], []
        for row in tests:
            sides = row["first"], row["second"], row["difference"]
            closed = "" if row["gap_closed"] is None else f"{row['gap_closed']:z.0%}"
            rows.append([whole_name(row), TITLES[row["metric"]], *sides, f"{row['p_holm']:.2g}", *[closed] * closes])
        print_table(header, rows, "Paired tests", 1)
        if len(tests) < total:
            print(f"These are {len(tests):,} of {total:,} tests. evaluation-tests.tsv has all.")
    if between := [row["p_holm"] < 0.05 for row in record["tests"] if row["kind"] == "varieties"]:
        print(f"\n{sum(between):,} of {len(between):,} paired tests between varieties are significant at 5% (Holm).")


def _show_vocabularies(rows: Sequence[Row]) -> None:
    for size, floor in dict.fromkeys((row["vocabulary_size"], row["floor"]) for row in rows):
        level = "unknown" if floor is None else f"{floor:.1f}%"
        print(f"The vocabulary for dialectness has {size:,} words. The floor, on held-out standard text, is {level}.")


def _show_left_out(dropped: Mapping[str, int], skipped: Mapping[str, str]) -> None:
    print_dropped({"sentences": dropped})
    for reason in dict.fromkeys(skipped.values()):
        print(f"Skipped ({reason}): {'; '.join(name for name in skipped if skipped[name] == reason)}")


def _show_comparison(record: Row) -> None:
    """A row for each system, since there may be many, on each language as a whole."""
    pooled = {(row["corpus"], row["against"]) for row in record["overall"]}
    scored = record["overall"] + [row for row in record["results"] if (row["corpus"], row["against"]) not in pooled]
    rows = [
        [system.get("run", record["run"]["name"]), system["name"], whole_name(group[0]), *map(_score, group)]
        for system in record["systems"]
        for group in _by(scored, system["name"], "corpus", "against", "variety")
    ]
    print_table(
        ["Run", "System", "Variety", *(TITLES[name] for name in record["signatures"])], rows, "With earlier runs"
    )


def show_evaluation(record: Row, page: Path) -> None:
    for system in record["systems"]:
        _show_system(record, system)
    if any(row["gap"] is not None for row in record["results"]):
        print("\nThe gap is the score of the standard's translation, minus that of the dialect's.")
    if record["caveat"]:
        print(f"\n{record['caveat']}")
    if record["comparison"]:
        _show_comparison(compared(record))
    _show_tests(compared(record))
    _show_left_out(record["dropped"], record["skipped"])
    print()
    if check := record["content_filter"]:
        print(
            f"{check['grade_5_precision']:.0%} of the {check['judged']} judged pairs that pass the filter have grade 5."
        )
    _show_vocabularies(record["dialectness"])
    print(f"Signature: {record['signature']}")
    print(f"\nThis run is kept as {record['run']['name']!r}. `dialex table` and `dialex figure` print it for a paper.")
    print(f"Open {page} for charts and the worst examples. The tables are beside it, as TSV, JSON, Markdown and LaTeX.")


def show_dialectness(found: Dialectness) -> None:
    without_twin = any(row["level_without_twin"] is not None for row in found.results)
    keys = ["variety", "n", "tokens", "level", *["level_without_twin"] * without_twin]
    ranked = sorted(found.results, key=lambda row: (row["corpus"], -(row["level"] or 0)))
    header = ["Variety", "Sentences", "Words", "Level (%)", *["Without its twin (%)"] * without_twin]
    print_table(header, [[row[key] for key in keys] for row in ranked], decimals=1)
    _show_left_out(found.dropped, found.skipped)
    print()
    _show_vocabularies(found.results)
