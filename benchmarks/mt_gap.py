"""flan-t5's dialect gap on mined pairs, CODET's Swiss German and xSID."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import dialex
from common import DATA, gold_workspace

MODEL = sys.argv[1] if sys.argv[1:] else "google/flan-t5-base"
XSID = [DATA / f"xsid/{name}.txt" for name in ("de-ba", "de-muc", "de-st", "gsw")]


def show(name: str, record: dict[str, Any]) -> None:
    rows = record["overall"] + (record["results"] if len(record["results"]) < 20 else [])
    for row in rows:
        figures = {key: row[key] for key in ("n", "score", "low", "high", "standard_score", "gap", "dialectness")}
        print(name, row["variety"], row["metric"], figures, flush=True)
    print(name, record["correlations"], [(row["word"], row["standard"]) for row in record["costly_words"][:8]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show("mined", dialex.evaluate(workspace=gold_workspace("bar", Path(scratch)), models=MODEL).record)
        show("swiss", dialex.evaluate(DATA / "codet/Swiss_German", models=MODEL).record)
        sides = {"standard": DATA / "xsid/de.txt", "source_lang": "de", "models": MODEL}
        show("xsid", dialex.evaluate(XSID, **sides).record)
        show("xsid gold", dialex.evaluate(XSID, reference=DATA / "xsid/en.txt", **sides).record)
