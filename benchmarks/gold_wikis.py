"""Mine the gold wikis end to end and score the bitext with gold_wiki.py.

    python benchmarks/gold_wikis.py spelling hybrid:minilm hybrid:oracle encoder:mbert paper:labse

Spelling weights are cross-validated: the wiki is mined once a fold, with weights fitted on the other folds, and each
run contributes the rows of its own fold.
"""

import argparse
import csv
import json
import tempfile
import warnings
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from common import DIALECTS, MINILM, gold_wiki
from dialex.encoders import Encoder, embed, load_encoder
from dialex.mining.pipeline import mine
from dialex.models import LABSE, MBERT
from dialex.tables import write_tsv
from fit_weights import FOLDS, fold_of, weights_without

MODELS = {"minilm": MINILM, "mbert": MBERT, "labse": LABSE}


class Remembering:
    """Spares the folds from embedding the same sentences five times."""

    def __init__(self, name: str) -> None:
        self.encoder, self.vectors = load_encoder(name), {}

    def encode(self, sentences: list[str]) -> np.ndarray:
        new = [sentence for sentence in sentences if sentence not in self.vectors]
        self.vectors.update(zip(new, embed(self.encoder, new), strict=True))
        return np.stack([self.vectors[sentence] for sentence in sentences])


class Oracle:
    """A test encoder that knows the gold pairs: right ones get cosines near 0.8, and all others near 0.4."""

    def __init__(self, gold: Path) -> None:
        with gold.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file, dialect="excel-tab") if int(row["grade"]) >= 4]
        self.meaning = {" ".join(row["dialect"].split()): " ".join(row["standard"].split()) for row in rows}

    def encode(self, sentences: list[str]) -> np.ndarray:
        def noise(text: str) -> np.ndarray:
            return np.random.default_rng(zlib.crc32(text.encode())).normal(size=128)

        return np.stack([noise("") + noise(self.meaning.get(s, s)) + 0.7 * noise(f"own {s}") for s in sentences])


@cache
def real_encoder(name: str) -> Encoder:
    return Remembering(MODELS.get(name, name))


def measure(code: str, wiki: Path, run: str) -> dict:
    method, _, name = run.partition(":")
    encoder = Oracle(wiki / "gold.tsv") if name == "oracle" else real_encoder(name) if name else None
    options = {"paper": True} if method == "paper" else {"method": method}
    rows = []
    for fold in range(FOLDS) if method in ("spelling", "hybrid") else [None]:
        weights = None if fold is None else weights_without(fold)
        mined = mine(code, "de", dumps=wiki, workspace=wiki / "workspace", encoder=encoder, weights=weights, **options)
        rows += [(pair.dialect, pair.standard) for pair in mined.pairs if fold in (None, fold_of(pair.dialect))]
    with (wiki / "found.tsv").open("w", encoding="utf-8", newline="") as file:
        write_tsv(file, ["dialect", "standard"], rows)
    result = json.loads(gold_wiki("score", wiki / "gold.tsv", wiki / "found.tsv"))
    return result | {"embedded": mined.record["counts"].get("embedded_share", 0)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="METHOD[:ENCODER]")
    runs = parser.parse_args().runs
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        for code in DIALECTS:
            gold_wiki("build", code, Path(scratch, code))
        for run in runs:
            for code in DIALECTS:
                print(run, code, measure(code, Path(scratch, code), run), flush=True)


if __name__ == "__main__":
    main()
