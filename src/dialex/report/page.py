"""`report`: one self-contained page about a workspace."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from dialex.errors import WorkspaceError
from dialex.formats.arguments import public
from dialex.formats.writing.endings import check_ending
from dialex.formats.writing.files import as_text
from dialex.formats.writing.html import render
from dialex.lexicon.selecting import Wanted
from dialex.report.evaluation_section import evaluation_section
from dialex.report.judging import judging_section
from dialex.report.lexicon import lexicon_sections
from dialex.report.plots.canvas import inline
from dialex.report.plots.judged import by_threshold
from dialex.text.languages import UNKNOWN
from dialex.workspace.attribution import notice
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import CANDIDATES, EVALUATION, REPORT
from dialex.workspace.outputs import write_outputs
from dialex.workspace.publication import default_title, publication_of
from dialex.workspace.verdicts import Kind

EMPTY: dict[str, Any] = {"mine": None, "align": None, "evaluation": None, "judging": [], "stale": {}, "notice": ""}
"""A page with no section."""


def _score_bins(workspace: Workspace) -> list[dict[str, Any]]:
    """Kept is what the bitext has, since verdicts overrule the threshold."""
    kept, bins = {(pair.id, pair.source, pair.score) for pair in workspace.pairs()}, Counter[tuple[int, bool]]()
    for pair in workspace.pairs(CANDIDATES):
        bins[min(max(int((pair.score or 0) * 10), 0), 9), (pair.id, pair.source, pair.score) in kept] += 1
    return [{"from": n / 10, "kept": bins[n, True], "rejected": bins[n, False]} for n in range(10)]


@public
def write_report(
    workspace: Where = None,
    path: str | Path | None = None,
    *,
    quartile_by: Literal["dialect", "standard"] | None = None,
    kinds: str | Sequence[str] = (),
    evidence: str | Sequence[str] = (),
) -> Path:
    """Write the page, by default to the workspace's report.html. `quartile_by` defaults to what `align` was given.

    `kinds` and `evidence` pick the entries that are analysed and listed.
    """
    found, wanted = Workspace.find(workspace), Wanted.of(kinds, evidence)
    target = found.path / REPORT if path is None else Path(path)
    check_ending(target, [".html", ".htm"])
    if not found.manifest["steps"]:
        raise WorkspaceError(f"There is nothing to report on in {found.path}. Run `dialex mine` first.")
    known, stated = found.dialect.code != UNKNOWN, publication_of(found)
    context: dict[str, Any] = EMPTY | {"notice": "\n".join([*stated.lines, notice(found)])}
    context |= {side: getattr(found, side).name if known else side.capitalize() for side in ("dialect", "standard")}
    context["title"] = stated.title or default_title(found)
    if found.has("evaluate") and found.step("evaluate"):
        context["evaluation"] = evaluation_section(found.read_json(EVALUATION))
    context["stale"] = {step: changed for step in found.manifest["steps"] if (changed := found.changed_inputs(step))}
    if found.has("mine"):
        context["mine"] = found.step("mine")
        context["score_bins"] = _score_bins(found)
    if found.has("align"):
        context |= lexicon_sections(found, quartile_by, wanted)
    context["judging"] = [section for kind in get_args(Kind) if (section := judging_section(found, kind))]
    for section in (section for section in context["judging"] if section["curve"]):
        section["chart"] = inline(partial(by_threshold, section=section), section["kind"])
    page = render("dialex.report", "report.html", context)
    write_outputs({target: as_text(page)}, workspace=found, is_named=path is not None)
    return target
