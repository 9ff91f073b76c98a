"""`report`: one self-contained page about a workspace."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from dialex.errors import WorkspaceError
from dialex.formats.arguments import public
from dialex.formats.html import render
from dialex.lexicon.analysis import analyse
from dialex.lexicon.articles import articles, listed
from dialex.lexicon.entries import quartile_bounds, with_quartiles
from dialex.lexicon.selecting import chosen_kinds, kind_rank, of_kinds
from dialex.report.charts import evaluation_section
from dialex.report.judging import judging_section
from dialex.text.languages import UNKNOWN
from dialex.workspace.attribution import notice, page_url
from dialex.workspace.folder import Where, Workspace, write_output
from dialex.workspace.names import CANDIDATES, EVALUATION, REPORT
from dialex.workspace.records import KINDS, Entry, Pair
from dialex.workspace.verdicts import Kind


def _score_bins(workspace: Workspace, threshold: float) -> list[dict[str, Any]]:
    scores = [pair.score or 0.0 for pair in workspace.pairs(CANDIDATES)]
    bins = Counter((min(int(score * 10), 9), score >= threshold) for score in scores)
    return [{"from": n / 10, "kept": bins[n, True], "rejected": bins[n, False]} for n in range(10)]


def _searchable(workspace: Workspace, entries: Sequence[Entry], pairs: Mapping[str, Pair]) -> dict[str, Any]:
    """Rows as bare arrays, and each example once: at 200,000 entries the page's size is what makes it slow."""
    places: dict[str, int] = {}
    rows = []
    for entry, article in listed(articles(entries, pairs=pairs.values())):
        place = places.setdefault(entry.example, len(places)) if entry.example in pairs else -1
        lemma = "" if entry.lemma == entry.standard else entry.lemma
        flags = entry.is_name + 2 * (not entry.looks_alike) + 4 * (" " in entry.dialect + entry.standard)
        numbers = round(entry.score, 2), entry.count, entry.quartile, flags
        rows.append([*entry[:2], lemma, *numbers, entry.varieties, place, kind_rank(entry), article.homograph])
    pages: dict[tuple[str, str], int] = {}
    examples = [
        [
            pair.dialect,
            pair.standard,
            pages.setdefault((pair.dialect_title, page_url(workspace, pair, "dialect")), len(pages)),
        ]
        for pair in map(pairs.__getitem__, places)
    ]
    return {"entries": rows, "examples": examples, "pages": list(pages), "kinds": KINDS}


@public
def write_report(
    workspace: Where = None,
    path: str | Path | None = None,
    *,
    quartile_by: Literal["dialect", "standard"] | None = None,
    kinds: str | Sequence[str] = (),
) -> Path:
    """Write the page, by default to the workspace's report.html. `quartile_by` defaults to what `align` was given.

    `kinds` picks the entries that are analysed and listed.
    """
    found, kinds = Workspace.find(workspace), chosen_kinds(kinds)
    target = found.path / REPORT if path is None else Path(path)
    if not found.manifest["steps"]:
        raise WorkspaceError(f"There is nothing to report on in {found.path}. Run `dialex mine` first.")
    known = found.dialect.code != UNKNOWN
    context: dict[str, Any] = {"mine": None, "align": None, "notice": notice(found)}
    context["dialect"], context["standard"] = (
        (found.dialect.name, found.standard.name) if known else ("Dialect", "Standard")
    )
    context["title"] = f"{context['dialect']} and {context['standard']}"
    context["evaluation"] = None
    if found.has("evaluate") and found.step("evaluate"):
        context["evaluation"] = evaluation_section(found.read_json(EVALUATION))
    context["stale"] = {step: changed for step in found.manifest["steps"] if (changed := found.changed_inputs(step))}
    if found.has("mine"):
        context["mine"] = found.step("mine")
        context["score_bins"] = _score_bins(found, context["mine"]["settings"]["threshold"])
    if found.has("align"):
        context["align"], entries = found.step("align"), found.entries()
        by_standard = (quartile_by or context["align"]["settings"]["quartile_by"]) == "standard"
        if quartile_by:
            bounds = quartile_bounds(e.standard_frequency if by_standard else e.frequency for e in entries)
            entries = with_quartiles(entries, bounds, by_standard)
        entries = of_kinds(entries, kinds)
        context |= {
            "kinds": kinds,
            "analysis": analyse(entries, by_standard),
            "data": _searchable(found, entries, found.aligned_pairs()),
        }
    context["judging"] = [section for kind in get_args(Kind) if (section := judging_section(found, kind))]
    page = render("dialex.report", "report.html", context)
    write_output(target, lambda file: file.write(page))
    return target
