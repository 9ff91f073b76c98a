"""Figures of a workspace, after Artemova and Plank (2023): score by grade, edit distance and precision by quartile."""

from typing import Any

from dialex.errors import WorkspaceError
from dialex.report.judging import judging_section
from dialex.report.plots.canvas import COLOURS, panels
from dialex.workspace.folder import Workspace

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
    entries = workspace.entries()
    distances = [[entry.edit_distance for entry in entries if entry.quartile == quartile] for quartile in (1, 2, 3, 4)]
    (axes,) = panels(figure, 1, 2.4)
    axes.boxplot(distances, whis=(5, 95), **_BOXES)
    axes.set_xticks([1, 2, 3, 4], [f"{n}\nn = {len(own):,}" for n, own in enumerate(distances, 1)])
    axes.set(xlabel=_quartile_title(workspace), ylabel="Normalised edit distance", ylim=(0, None))
    axes.grid(axis="y")


def precision(figure: Any, workspace: Workspace) -> None:
    rows = (judging_section(workspace, "words") or {}).get("strata", [])
    if not any(row["judged"] for row in rows):
        raise WorkspaceError(f"No entry of {workspace.path} has been judged. See `dialex annotate export words`.")
    (axes,) = panels(figure, 1, 2.4)
    for n, row in enumerate(rows):
        if row["judged"]:
            axes.vlines(n, row["low"], row["high"], color=COLOURS[0], linewidth=1)
            axes.plot(n, row["precision"], "o", color=COLOURS[0], markersize=4)
            axes.annotate(f"{row['precision']:.2f}", (n, row["precision"]), (5, -3), textcoords="offset points")
    axes.set_xticks(range(len(rows)), [f"{row['stratum'].split()[-1]}\nn = {row['judged']:,}" for row in rows])
    axes.set(xlabel=_quartile_title(workspace), ylabel="Precision, with 95% intervals")
    axes.set(xlim=(-0.5, len(rows) - 0.3), ylim=(0, 1.03))
    axes.grid(axis="y")
