"""flan-t5 on the Bavarian gold wiki: with `normalize` in front, and after each strategy of `adapt`.

Mined pairs are scored on held-out pages. xSID is another domain, with gold English.
"""

import argparse
import tempfile
import warnings
from pathlib import Path
from typing import Any

import dialex
from common import DATA, gold_workspace
from dialex.formats.reading.lines import read_lines
from dialex.workspace.folder import Workspace

RUNS = ("normalize", "mix", "no-mix", "back-translate", "gold")
XSID = {"data": DATA / "xsid/de-ba.txt", "standard": DATA / "xsid/de.txt", "reference": DATA / "xsid/en.txt"}
BACK_TRANSLATED = 500


def show(name: str, record: dict[str, Any]) -> None:
    pooled = record["overall"] or record["results"]
    for row in pooled:
        print(name, Path(row["system"]).name, {key: row[key] for key in ("n", "score", "standard_score", "collapsed")})
    for row in record["tests"]:
        if row["kind"] == "systems" and row["variety"] == pooled[0]["variety"]:
            figures = {key: row[key] for key in ("difference", "gap_closed", "p", "p_holm")}
            print(name, Path(row["first"]).name, "-", Path(row["second"]).name, figures, flush=True)


def score(model: str, workspace: Workspace, normalize: bool = False) -> None:
    for name, data in (("mined", {}), ("xsid", XSID)):
        show(
            name, dialex.evaluate(**data, models=model, workspace=workspace, metrics="chrf", normalize=normalize).record
        )


def english_text(path: Path) -> Path:
    path.write_text("\n".join(read_lines(DATA / "mt-ted/ted.ref.detok.eng")[:BACK_TRANSLATED]), encoding="utf-8")
    return path


def measure(run: str, model: str, workspace: Workspace, folder: Path, steps: int | None) -> None:
    if run == "normalize":
        score(model, workspace, normalize=True)
    elif run == "gold":  # With gold targets the whole model is trained, here on a part of xSID itself.
        record = dialex.adapt(**XSID, model=model, source_lang="de", output=folder).record
        print(record["segments"], record["stages"], *record["before_and_after"], sep="\n")
    else:
        text = english_text(folder.with_suffix(".txt")) if run == "back-translate" else None
        adapted = dialex.adapt(
            model=model, workspace=workspace, output=folder, mix=run != "no-mix", back_translate=text, max_steps=steps
        )
        print(adapted.record["segments"], adapted.record["stages"], flush=True)
        score(str(folder), workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--max-steps", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = gold_workspace("bar", Path(scratch))
        for run in arguments.runs:
            measure(run, arguments.model, workspace, Path(scratch, run), arguments.max_steps)


if __name__ == "__main__":
    main()
