"""A simulated judge answers 300 items on the Alemannic gold wiki; `--precision 0.95` is then checked on the rest.

    python benchmarks/simulated_judge.py

The rest is every candidate, and every gold pair, that was not on the sheet. The spelling weights have seen these pairs.
"""

import csv
import shutil
import tempfile
import warnings
from pathlib import Path
from statistics import fmean

import dialex
from common import gold_wiki
from dialex.text.normal import pair_id

ITEMS, SEEDS = 300, 20


def trial(mined: Path, gold: set[str], seed: int) -> tuple[float, float]:
    workspace = shutil.copytree(mined, mined.with_name(f"seed-{seed}"))
    dialex.export_sheets("sentences", sheet := workspace / "sheet.csv", workspace, size=ITEMS, seed=seed)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"Meaning": 5 if row["id"] in gold else 1} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    dialex.import_sheets([sheet], workspace)
    dialex.calibrate(workspace, precision=0.95, apply=True)
    judged = {row["id"] for row in rows}
    rest = {pair.id for pair in dialex.Workspace(workspace).pairs()} - judged
    return len(rest & gold) / len(rest), len(rest & gold) / len(gold - judged)


def simulate(scratch: Path, seeds: int) -> tuple[float, float]:
    gold_wiki("build", "als", scratch / "wiki")
    with (scratch / "wiki/gold.tsv").open(encoding="utf-8", newline="") as file:
        gold = {
            pair_id(r["dialect"], r["standard"])
            for r in csv.DictReader(file, dialect="excel-tab")
            if int(r["grade"]) >= 4
        }
    dialex.mine("als", "de", dumps=scratch / "wiki", workspace=scratch / "mined", method="spelling")
    precisions, recalls = zip(*(trial(scratch / "mined", gold, seed) for seed in range(seeds)), strict=True)
    return fmean(precisions), fmean(recalls)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        print("precision {:.3f}, recall {:.3f}".format(*simulate(Path(folder), SEEDS)), f"(mean of {SEEDS} seeds)")
