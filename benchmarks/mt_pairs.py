"""Whether the pairs that `evaluate` chooses show the whole gap: the chrF of copying on them, and on the right ones.

    python benchmarks/mt_pairs.py [wikis] [unlinked] [given]

wikis: against the pairs of grade 5. unlinked: against the gold pairs. given: people's own pairs, which are all right.
"""

import sys
import tempfile
import warnings
from collections.abc import Collection
from pathlib import Path

from sacrebleu import corpus_chrf

import dialex
from common import DATA, DIALECTS, gold_workspace, respelt, table
from dialex.mt.data.mined import comparable_pairs
from dialex.text.normal import one_line
from dialex.workspace.folder import Workspace

Texts = tuple[str, str]


def copying(pairs: Collection[Texts]) -> float:
    return float(corpus_chrf([dialect for dialect, _ in pairs], [[standard for _, standard in pairs]]).score)


def show(name: str, workspace: Workspace, right: Collection[Texts] | None = None) -> None:
    whole = [(pair.dialect, pair.standard) for pair in workspace.pairs()]
    chosen = [(s.dialect, s.standard) for s in comparable_pairs(workspace, False, 0)[0].segments]
    right = right or set(whole)
    for part, pairs in {"all": whole, "chosen": chosen, "right": right}.items():
        share = sum(pair in right for pair in pairs) / len(pairs)
        print(f"{name}, {part}: {len(pairs)} pairs, {share:.0%} right, chrF {copying(pairs):.1f}", flush=True)


def gold(path: Path) -> set[Texts]:
    return {
        (one_line(row["dialect"]), one_line(row["standard"])) for row in table(path) if row.get("grade", "5") == "5"
    }


def wikis(folder: Path) -> None:
    for code in DIALECTS:
        show(code, gold_workspace(code, folder), gold(folder / code / "gold.tsv"))


def unlinked(folder: Path) -> None:
    data = DATA / "related/unlinked"
    mined = dialex.mine(
        "oc", "es", texts=(data / "oc.txt", data / "es.txt"), workspace=folder / "oc", method="spelling"
    )
    show("oc", mined.workspace, gold(data / "gold.tsv"))


def given(folder: Path) -> None:
    german = (DATA / "xsid/de.txt").read_text("utf-8").splitlines()
    sets = {name: respelt(name, "test") for name in ("als_de", "sl-x-gos_sl")}
    for name, code in (("de-ba", "bar"), ("gsw", "als")):
        spoken = (DATA / f"xsid/{name}.txt").read_text("utf-8").splitlines()
        sets[name] = list(zip(spoken, german, strict=True)), (code, "de")
    for name, (pairs, codes) in sets.items():
        show(name, dialex.align(folder / name, bitext=pairs[:1500], languages=codes, method="spelling").workspace)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tasks = {"wikis": wikis, "unlinked": unlinked, "given": given}
    with tempfile.TemporaryDirectory() as scratch:
        for task in sys.argv[1:] or tasks:
            tasks[task](Path(scratch))
