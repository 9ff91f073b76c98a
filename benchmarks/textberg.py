"""Strict F1 on the German-French Text+Berg document, whose gold alignment has split and merged sentences.

python benchmarks/textberg.py [ENCODER]
"""

import json
import sys
import tempfile
import warnings
from itertools import product

import dialex
from common import DATA, Remembering
from dialex.neural.loading import LABSE
from dialex.progress import batched

LINES = [
    [" ".join(line.split()) for line in (DATA / f"textberg/dev.{code}").read_text("utf-8").split("\n")]
    for code in ("de", "fr")
]
BEADS = [list(map(json.loads, line.split(":")[:2])) for line in (DATA / "textberg/dev.defr").read_text().splitlines()]
SHORT = 30  # Beads.


def report(size: int, **flags: object) -> str:
    """The document in parts of so many beads, each mined on its own."""
    right = kept = wanted = estimated = 0.0
    for part in filter(lambda part: len(part) == size, batched(BEADS, size)):
        texts = [
            [lines[n] for n in sorted({n for bead in part for n in bead[side]})] for side, lines in enumerate(LINES)
        ]
        gold = {tuple(" ".join(LINES[side][n] for n in bead[side]) for side in (0, 1)) for bead in part if all(bead)}
        with tempfile.TemporaryDirectory() as scratch:
            mined = dialex.mine("de", "fr", texts=tuple(texts), workspace=scratch, **flags)
        right += sum((pair.dialect, pair.standard) in gold for pair in mined.pairs)
        kept, wanted = kept + len(mined.pairs), wanted + len(gold)
        estimated += len(mined.pairs) * (mined.record["estimated_precision"] or 0)
    return f"F1 {2 * right / (kept + wanted):.3f} P {right / kept:.3f} (estimated {estimated / kept:.3f})"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for size, ordered, method in product((len(BEADS), SHORT), (None, True, False), ("hybrid", "encoder", "spelling")):
        encoder = None if method == "spelling" else Remembering.of(sys.argv[1] if sys.argv[1:] else LABSE)
        print(size, method, f"{ordered=}", report(size, method=method, encoder=encoder, ordered=ordered), flush=True)
