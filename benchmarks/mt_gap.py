"""The content filter's precision, and flan-t5's dialect gap on mined pairs, CODET's Swiss German and xSID."""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import dialex
from common import DATA, DIALECTS, gold_workspace, judged_sentences
from dialex.mt.data.mined import comparable_pairs
from dialex.text.similarity import edit_distance
from dialex.workspace.folder import Workspace

MODEL = sys.argv[1] if sys.argv[1:] else "google/flan-t5-base"
XSID = [DATA / f"xsid/{name}.txt" for name in ("de-ba", "de-muc", "de-st", "gsw")]


def content_filter(code: str, workspace: Workspace) -> None:
    grades = {(dialect, standard): grade for dialect, standard, grade in judged_sentences(code)}
    mined = [(pair.dialect, pair.standard) for pair in workspace.pairs()]
    chosen = [segment[:2] for segment in comparable_pairs(workspace, False, 0)[0].segments]
    perfect = [pair for pair in mined if grades.get(pair) == 5]
    for name, pairs in {"mined": mined, "chosen": chosen, "grade 5": perfect}.items():
        precision, distance = mean(grades.get(p) == 5 for p in pairs), mean(edit_distance(*p) for p in pairs)
        print(f"{code} {name}: {len(pairs)} pairs, {precision:.3f} of grade 5, edit distance {distance:.3f}")


def show(name: str, record: dict[str, Any]) -> None:
    rows = record["overall"] + (record["results"] if len(record["results"]) < 20 else [])
    for row in rows:
        figures = {key: row[key] for key in ("n", "score", "low", "high", "standard_score", "gap", "dialectness")}
        print(name, row["variety"], row["metric"], figures, flush=True)
    print(name, record["correlations"], [(row["word"], row["standard"]) for row in record["costly_words"][:8]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        workspaces = {code: gold_workspace(code, Path(scratch)) for code in DIALECTS}
        for code, workspace in workspaces.items():
            content_filter(code, workspace)
        show("swiss", dialex.evaluate(DATA / "codet/Swiss_German", models=MODEL).record)
        sides = {"standard": DATA / "xsid/de.txt", "source_lang": "de", "models": MODEL}
        show("xsid", dialex.evaluate(XSID, **sides).record)
        show("xsid gold", dialex.evaluate(XSID, reference=DATA / "xsid/en.txt", **sides).record)
        show("mined", dialex.evaluate(workspace=workspaces["bar"], models=MODEL).record)
