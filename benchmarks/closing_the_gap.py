"""flan-t5 on the Bavarian gold wiki: with `normalize` in front, and after `adapt` with and without --mix.

Mined pairs are scored on held-out pages. xSID is another domain, with gold English.
"""

import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import dialex
from common import DATA, gold_workspace

MODEL = sys.argv[1] if sys.argv[1:] else "google/flan-t5-small"
XSID = {"data": DATA / "xsid/de-ba.txt", "standard": DATA / "xsid/de.txt", "reference": DATA / "xsid/en.txt"}


def show(name: str, record: dict[str, Any]) -> None:
    pooled = record["overall"] or record["results"]
    for row in pooled:
        print(name, Path(row["system"]).name, {key: row[key] for key in ("n", "score", "standard_score", "collapsed")})
    for row in record["tests"]:
        if row["kind"] == "systems" and row["variety"] == pooled[0]["variety"]:
            figures = {key: row[key] for key in ("difference", "gap_closed", "p", "p_holm")}
            print(name, Path(row["first"]).name, "-", Path(row["second"]).name, figures, flush=True)


def on_gold(folder: str) -> None:
    """With gold targets the whole model is trained, here on a part of xSID itself."""
    adapted = dialex.adapt(**XSID, model=MODEL, source_lang="de", output=folder)
    print(adapted.record["segments"], adapted.record["stages"], *adapted.record["before_and_after"], sep="\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = gold_workspace("bar", Path(scratch))
        scoring: dict[str, Any] = {"workspace": workspace, "metrics": "chrf"}
        show("mined", dialex.evaluate(models=MODEL, normalize=True, **scoring).record)
        show("xsid", dialex.evaluate(**XSID, models=MODEL, normalize=True, **scoring).record)
        for folder, mix in ((f"{scratch}/mix", True), (f"{scratch}/no-mix", False)):
            adapted = dialex.adapt(model=MODEL, workspace=workspace, output=folder, mix=mix)
            print(adapted.record["segments"], adapted.record["stages"], flush=True)
            show("mined", dialex.evaluate(models=folder, **scoring).record)
            show("xsid", dialex.evaluate(**XSID, models=folder, **scoring).record)
        on_gold(f"{scratch}/gold")
