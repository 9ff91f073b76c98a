"""`--texts` at 20,000 and 200,000 lines, and the recall of the two approximate searches.

    python benchmarks/long_texts.py [spelling] [vectors]

The judged pairs hide among lines that are made of real sentences: halves of two German ones, and of two dialect ones.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from common import DATA, DIALECTS, MINILM, judged_sentences, timed
from dialex.mining.spelling.shortlist import shortlists
from dialex.neural.encoders import embed, load_encoder
from dialex.neural.neighbours import nearest
from dialex.workspace.folder import Workspace

PAIRS = sorted({pair[:2] for code in DIALECTS for pair in judged_sentences(code) if pair.grade >= 4})
VECTORS = 30_000


def hidden(side: int, size: int) -> list[str]:
    names = ["de"] if side else DIALECTS
    real = [line.split() for name in names for line in (DATA / f"text/{name}.txt").read_text("utf-8").splitlines()]
    chance, lines = random.Random(side), {pair[side] for pair in PAIRS}
    while len(lines) < size:
        first, second = chance.sample(real, 2)
        lines.add(" ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :]))
    return chance.sample(sorted(lines), size)


def spelling(size: int, folder: Path) -> None:
    sides = hidden(0, size), hidden(1, size)
    for side, lines in enumerate(sides):
        (folder / str(side)).write_text("\n".join(lines), "utf-8")
    run = timed("mine", "bar", "de", "--texts", folder / "0", folder / "1", "--method", "spelling", "-w", folder / "w")
    found = {(pair.dialect, pair.standard) for pair in Workspace(folder / "w").pairs()}
    print(
        f"{size} lines: {run}; {len(found & set(PAIRS))} of {len(PAIRS)} judged pairs, {len(found)} in all", flush=True
    )
    for approximate in (False, True):
        lists = shortlists([dialect for dialect, _ in PAIRS], sides[1], approximate=approximate)
        hits = [pair[1] in (sides[1][j] for j in shortlist) for pair, shortlist in zip(PAIRS, lists, strict=True)]
        print(f"  partner in the shortlist, {approximate=}: {np.mean(hits):.3f}", flush=True)


def vectors() -> None:
    encoder = load_encoder(MINILM, int8=True)
    queries, targets = embed(encoder, [dialect for dialect, _ in PAIRS]), embed(encoder, hidden(1, VECTORS))
    exact = nearest(queries, targets, 4, approximate=False)[1]
    rough = nearest(queries, targets, 4, approximate=True)[1]
    in_four = np.mean([len(set(a) & set(b)) / 4 for a, b in zip(exact, rough, strict=True)])
    print(f"{VECTORS} vectors: recall {np.mean(exact[:, 0] == rough[:, 0]):.3f} at 1, {in_four:.3f} at 4")
    for approximate in (False, True):
        start = time.perf_counter()
        nearest(targets, targets, 4, approximate)
        print(f"  all against all, {approximate=}: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    parts = sys.argv[1:] or ["spelling", "vectors"]
    for lines_a_side in (20_000, 200_000) if "spelling" in parts else ():
        with tempfile.TemporaryDirectory() as scratch:
            spelling(lines_a_side, Path(scratch))
    if "vectors" in parts:
        vectors()
