"""`run` and `demo`: mine, align and report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialex.formats.arguments import public
from dialex.lexicon.pipeline import Aligned, align, check_aligner
from dialex.mining.pipeline import Method, Mined, mine
from dialex.parallel.shards import remove_shards
from dialex.progress import Progress, silent
from dialex.report.page import write_report
from dialex.results import Result
from dialex.sample import DIALECT, LICENCE, STANDARD, WORD_LIST, check_free_for_demo, sample_dumps


@dataclass(frozen=True)
class Finished(Result):
    mined: Mined
    aligned: Aligned
    report: Path


@public
def run(
    dialect: str,
    standard: str,
    *,
    method: Method | None = None,
    paper: bool = False,
    model: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
    encoding: str | None = None,
    **flags: Any,
) -> Finished:
    """`flags` are those of `mine`. Both steps get the method (`awesome` for `encoder`); `model` is the aligner's."""
    aligning: dict[str, Any] = {"method": "awesome" if method == "encoder" else method, "paper": paper, "model": model}
    shared: dict[str, Any] = {"jobs": jobs, "cluster": cluster, "progress": progress}
    mined = mine(
        dialect,
        standard,
        method=method,
        paper=paper,
        before_start=lambda: check_aligner(**aligning, progress=progress),
        keep_shards=True,  # So that a run that breaks while aligning need not mine again.
        **shared,
        **flags,
    )
    return _finished(mined, **aligning, **shared)


def _finished(mined: Mined, **aligning: Any) -> Finished:
    with mined.workspace.locked():
        aligned = align(mined.workspace, **aligning)
        page = write_report(mined.workspace)
        remove_shards(mined.workspace.path, "mine")
    return Finished(mined, aligned, page)


def demo(folder: Path, progress: Progress = silent) -> Finished:
    """`run` on the bundled sample, with its word list."""
    check_free_for_demo(folder)
    shared: dict[str, Any] = {"method": "spelling", "progress": progress}
    mined = mine(DIALECT, STANDARD, dumps=sample_dumps(), workspace=folder, keep_shards=True, **shared)
    words = sample_dumps() / "words.txt"
    return _finished(mined, dictionary=words, name=WORD_LIST, licence=LICENCE, add=True, **shared)
