"""Time whole commands on a gold wiki of Bavarian's real size, against the published recipe.

    python benchmarks/scale.py [spelling] [align] [models]

The recipe and `hybrid` run on a part, with all of mBERT. Their time per page is scaled up; start-up is counted once.
"""

import csv
import sys
import tempfile
from pathlib import Path

from common import gold_wiki, timed
from dialex.neural.loading import MBERT

PAGES, TENTH, HYBRID_PAGES, PAPER_PAGES = 11_000, 1_100, 550, 34


def pairs_in(workspace: Path) -> set[str]:
    with (workspace / "bitext.tsv").open(encoding="utf-8", newline="") as file:
        return {row["id"] for row in csv.DictReader(file, dialect="excel-tab")}


def spelling(folder: Path) -> float:
    for pages in (TENTH, PAGES):
        gold_wiki("build", "bar", dumps := folder / str(pages), "--pages", pages)
        mined = timed("mine", "bar", "de", "--dumps", dumps, "--method", "spelling", "-w", folder / f"spelling{pages}")
        print(f"mine --method spelling, {pages} pages: {mined}", flush=True)
    return mined.seconds


def models(folder: Path) -> dict[str, float]:
    seconds = {}
    for name, pages, flags in [
        ("paper", PAPER_PAGES, ["--paper"]),
        ("hybrid", HYBRID_PAGES, []),
        ("int8", HYBRID_PAGES, ["--int8"]),
    ]:
        gold_wiki("build", "bar", dumps := folder / f"{name}-dumps", "--pages", pages)
        gold_wiki("build", "bar", one := folder / "one", "--pages", 1)
        command = "mine", "bar", "de", "--encoder", MBERT, *flags, "-w", folder / name
        # The first int8 run converts the model.
        start = min(timed(*command, "--dumps", one, "--limit", 1).seconds for _ in range(1 + ("--int8" in flags)))
        part = timed(*command, "--dumps", dumps, "--limit", pages)
        seconds[name] = start + (part.seconds - start) * (PAGES - 1) / (pages - 1)
        print(f"{name}, {pages} pages: {part}; start-up {start:.0f} s; {seconds[name]:.0f} s for {PAGES}", flush=True)
    full, rough = pairs_in(folder / "hybrid"), pairs_in(folder / "int8")
    print(f"int8 loses {len(full - rough)} of {len(full)} pairs and adds {len(rough - full)}")
    return seconds


if __name__ == "__main__":
    parts = sys.argv[1:] or ["spelling", "align", "models"]
    with tempfile.TemporaryDirectory() as scratch:
        times = {"spelling": spelling(Path(scratch))} if "spelling" in parts else {}
        if "align" in parts:
            print("align:", timed("align", "--method", "spelling", "-w", f"{scratch}/spelling{PAGES}"), flush=True)
        times |= models(Path(scratch)) if "models" in parts else {}
    for method in sorted(times.keys() - {"paper"}) if "paper" in times else ():
        print(f"{method}: {times['paper'] / times[method]:.1f} times as fast as the recipe")
