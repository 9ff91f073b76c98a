"""Strict F1 on the German-French Text+Berg document, whose gold alignment has split and merged sentences."""

import json
import tempfile
import warnings
from collections import Counter

import dialex
from common import DATA, MINILM
from gold_wikis import Remembering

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


def report(encoder: object, method: str, joins: bool) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        pairs = dialex.mine(
            "de", "fr", texts=FILES, workspace=scratch, encoder=encoder, method=method, joins=joins
        ).pairs
    wanted = gold()
    right = Counter(pair.shape for pair in pairs if (pair.dialect, pair.standard) in wanted)
    precision, recall = right.total() / len(pairs), right.total() / len(wanted)
    shapes = {shape: f"{right[shape]} of {n}" for shape, n in sorted(Counter(pair.shape for pair in pairs).items())}
    return f"P {precision:.3f} R {recall:.3f} F1 {2 * precision * recall / (precision + recall):.3f} {shapes}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(Counter(gold().values()).most_common())
    encoder = Remembering(MINILM)
    for method in ("hybrid", "encoder"):
        for joins in (False, True):
            print(method, "joins" if joins else "no joins", report(encoder, method, joins), flush=True)
