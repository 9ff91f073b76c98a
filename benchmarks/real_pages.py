"""The estimated precision on real linked pages against model labels, and how many short pages give no pair.

    python benchmarks/real_pages.py

A short page is one judged pair of grade 4 or 5, or one to three lines of people's translations. The peer keeps a page
if any two of its sentences have a cosine of 0.7.
"""

import json
import random
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import dialex
from common import DATA, DIALECTS, Remembering, bitext, table
from dialex.mining.pipeline import Mined
from dialex.neural.loading import LABSE
from mining import nearest_pairs
from sentence_sets import SentenceSet

LABELS = {row["id"]: row["model_label"] for row in table(Path(__file__).parent / "labels/pairs.tsv")}
LINES = 300


def mined(method: str, *codes: str, pages: Path) -> Mined:
    with tempfile.TemporaryDirectory() as scratch:
        encoder = Remembering.of(LABSE) if method == "hybrid" else None
        return dialex.mine(*codes, pages=pages, workspace=scratch, method=method, encoder=encoder)


def short_pages(name: str) -> Iterator[list[tuple[str, str]]]:
    lots, pairs = random.Random(0), [pair for pair in dict.fromkeys(bitext(name)[0]) if pair[0] != pair[1]]
    pairs = pairs if name in DIALECTS else pairs[:LINES]
    while pairs:
        size = 1 if name in DIALECTS else lots.choice([1, 1, 2, 3])
        yield pairs[:size]
        pairs = pairs[size:]


def report_short(name: str, file: Path) -> None:
    pages, codes = list(short_pages(name)), bitext(name)[1]
    with file.open("w") as lines:
        for title, page in enumerate(pages):
            dialect, standard = map(" ".join, zip(*page, strict=True))
            texts = {"dialect_text": dialect, "standard_text": standard}
            print(json.dumps({"dialect_title": f"p{title}", "standard_title": f"p{title}"} | texts), file=lines)
    found = {m: {pair.dialect_title for pair in mined(m, *codes, pages=file).pairs} for m in ("spelling", "hybrid")}
    data = SentenceSet("short", "_".join(codes), {"pages": file}, set())
    found["nearest"] = {title for title, *_ in nearest_pairs(data, Remembering.of(LABSE))}
    lost = (f"{way} {1 - len(titles) / len(pages):.1%}" for way, titles in found.items())
    print(f"{name}, {len(pages)} short pages, give no pair:", *lost, sep="  ", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for method in ("spelling", "hybrid"):
        result = mined(method, "arz", "ar", pages=DATA / "related/wikis/arz_ar.jsonl")
        labels = Counter(LABELS[pair.id] for pair in result.pairs if pair.id in LABELS)
        print(f"{method}: {len(result.pairs)} pairs, estimated {result.record['estimated_precision']};", dict(labels))
    with tempfile.TemporaryDirectory() as scratch:
        for name in (*DIALECTS, "als_de", "lb_de", "scn_it", "be_ru", "arz_ar", "zh-yue_zh"):
            report_short(name, Path(scratch, "pages.jsonl"))
