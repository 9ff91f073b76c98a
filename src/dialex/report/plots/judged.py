"""Figures of a workspace, after Artemova and Plank (2023): score by grade, edit distance and precision by quartile."""

from collections import Counter, defaultdict
from typing import Any

from dialex.errors import WorkspaceError, warn
from dialex.judging.population import evidence_in, kinds_in
from dialex.report.judging import judging_section
from dialex.report.plots.canvas import COLOURS, MARKERS, panels
from dialex.workspace.folder import Workspace
from dialex.workspace.records import LINKED

_QUARTILES = (1, 2, 3, 4)
_BOXES = {
    "patch_artist": True,
    "showfliers": False,
    "widths": 0.55,
    "boxprops": {"facecolor": "#cfe4f1", "edgecolor": COLOURS[0]},
    "medianprops": {"color": "black"},
}


def _quartile_title(workspace: Workspace) -> str:
    return f"Frequency quartile of the {workspace.settings('align').get('quartile_by', 'dialect')} word (1: rarest)"


def grades(figure: Any, workspace: Workspace) -> None:
    """Boxes hold the middle half, and whiskers reach from 5% to 95%."""
    if not (rows := (judging_section(workspace, "sentences") or {}).get("by_grade", [])[::-1]):
        raise WorkspaceError(f"No mined pair of {workspace.path} has a grade. See `dialex annotate`.")
    (axes,) = panels(figure, 1, 2.4)
    axes.bxp([dict(zip(("whislo", "q1", "med", "q3", "whishi"), row["spread"], strict=True)) for row in rows], **_BOXES)
    axes.set_xticks(range(1, len(rows) + 1), [f"{row['grade']}\nn = {row['answers']:,}" for row in rows])
    axes.set(xlabel="Human grade", ylabel="Cosine" if workspace.settings("mine").get("paper") else "Mining score")
    axes.grid(axis="y")


def edit_distance(figure: Any, workspace: Workspace) -> None:
    workspace.step("align")
    everything = workspace.entries()
    entries = [entry for entry in everything if entry.has_links]
    if others := len(everything) - len(entries):
        if not entries:
            raise WorkspaceError(
                f"This figure is of entries with links in sentence pairs, and {workspace.path} has none."
            )
        warn(f"The figure leaves out the {others:,} inferred and listed entries that have no links.")
    distances = [[entry.edit_distance for entry in entries if entry.quartile == quartile] for quartile in _QUARTILES]
    (axes,) = panels(figure, 1, 2.4)
    axes.boxplot(distances, whis=(5, 95), **_BOXES)
    axes.set_xticks(_QUARTILES, [f"{n}\nn = {len(own):,}" for n, own in enumerate(distances, 1)])
    axes.set(xlabel=_quartile_title(workspace), ylabel="Normalised edit distance", ylim=(0, None))
    axes.grid(axis="y")


def precision(figure: Any, workspace: Workspace) -> None:
    """Kinds of entry that were sampled apart are shown apart."""
    rows = [row for row in (judging_section(workspace, "words") or {}).get("strata", []) if row["judged"]]
    if any(evidence_in(row["stratum"]) != LINKED for row in rows):
        warn("The figure has only the linked entries. `dialex report` gives the precision of the others.")
    if not (rows := [row for row in rows if evidence_in(row["stratum"]) == LINKED]):
        raise WorkspaceError(
            f"No linked entry of {workspace.path} has been judged. See `dialex annotate export words`."
        )
    series, judged = defaultdict[str, dict[int, Any]](dict), Counter[int]()
    for row in rows:
        quartile = int(row["stratum"].partition(":")[0].split()[-1])
        series[", ".join(kinds_in(row["stratum"]))][quartile] = row
        judged[quartile] += row["judged"]
    (axes,) = panels(figure, 1, 2.4)
    for n, ((kinds, own), colour, marker) in enumerate(zip(series.items(), COLOURS, MARKERS, strict=False)):
        x = [quartile + 0.7 * ((n + 0.5) / len(series) - 0.5) for quartile in own]
        y, low, high = ([row[key] for row in own.values()] for key in ("precision", "low", "high"))
        axes.vlines(x, low, high, color=colour, linewidth=1)
        axes.plot(x, y, marker, color=colour, markersize=4, label=kinds)
        for point in zip(x, y, strict=True) if len(series) == 1 else ():
            axes.annotate(f"{point[1]:.2f}", point, (5, -3), textcoords="offset points")
    if any(series):
        figure.legend(loc="outside upper center")
    axes.set_xticks(_QUARTILES, [f"{quartile}\nn = {judged[quartile]:,}" for quartile in _QUARTILES])
    axes.set(xlabel=_quartile_title(workspace), ylabel="Precision, with 95% intervals")
    axes.set(xlim=(0.5, 4.7), ylim=(0, 1.03))
    axes.grid(axis="y")


def by_threshold(figure: Any, section: dict[str, Any]) -> None:
    (axes,) = panels(figure, 1, 2.4)
    for name, colour, style in zip(("f1", "precision", "recall"), COLOURS, ("-", "--", ":"), strict=False):
        points = [(point["threshold"], point[name]) for point in section["curve"] if point[name] is not None]
        axes.plot(*zip(*points, strict=True), style, color=colour, label=name.capitalize())
    axes.axvline(now := section["estimate"]["threshold"], color="black", linewidth=0.8, label=f"Threshold {now}")
    axes.set(xlim=(0, 1), ylim=(0, 1.03))
    axes.grid()
    axes.legend(loc="lower left")
