"""Strict F1 on the German-French Text+Berg document, whose gold alignment has split and merged sentences.

python benchmarks/textberg.py [ENCODER]
"""

import json
import sys
import tempfile
import warnings
from collections import Counter

import dialex
from common import DATA, Remembering
from dialex.neural.loading import LABSE

FILES = DATA / "textberg/dev.de", DATA / "textberg/dev.fr"


def gold() -> dict[tuple[str, str], str]:
    """The beads with text on both sides, and their shapes."""
    lines = [[" ".join(line.split()) for line in path.read_text("utf-8").split("\n")] for path in FILES]
    beads = [
        list(map(json.loads, line.split(":")[:2])) for line in (DATA / "textberg/dev.defr").read_text().splitlines()
    ]
    return {
        (" ".join(lines[0][i] for i in german), " ".join(lines[1][j] for j in french)): f"{len(german)}-{len(french)}"
        for german, french in beads
        if german and french
    }


def report(**flags: object) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        mined = dialex.mine("de", "fr", texts=FILES, workspace=scratch, **flags)
    pairs, wanted = mined.pairs, gold()
    right = Counter(pair.shape for pair in pairs if (pair.dialect, pair.standard) in wanted)
    precision, recall = right.total() / len(pairs), right.total() / len(wanted)
    shapes = {shape: f"{right[shape]} of {n}" for shape, n in sorted(Counter(pair.shape for pair in pairs).items())}
    f1, estimate = 2 * precision * recall / (precision + recall), mined.record["estimated_precision"]
    return f"F1 {f1:.3f} P {precision:.3f} (estimated {estimate:.3f}) R {recall:.3f} {shapes}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(Counter(gold().values()).most_common())
    for ordered in (None, True, False):
        for method in ("hybrid", "encoder", "spelling"):
            encoder = None if method == "spelling" else Remembering.of(sys.argv[1] if sys.argv[1:] else LABSE)
            print(method, f"{ordered=}", report(method=method, encoder=encoder, ordered=ordered), flush=True)
