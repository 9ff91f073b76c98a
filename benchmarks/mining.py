"""Mine real translations, the unlinked benchmark and the gold wikis, with default thresholds.

    python benchmarks/mining.py spelling hybrid:labse encoder:labse paper:labse nearest:labse [--tasks dense,gold]

Each pair of languages is mined with weights that were fitted without it. An encoder is labse, minilm, mbert, a model's
name, or `oracle`: a test encoder that knows the gold pairs. Only `hybrid` runs it in int8.
"""

import argparse
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

import dialex
from common import MINILM, Remembering
from dialex.mining.texts.paper import COSINE_CUT
from dialex.mining.weights import Weights
from dialex.neural.loading import LABSE, MBERT
from fit_weights import all_examples, sentences_of, weights_without
from sentence_sets import SentenceSet, bare, sets_of

MODELS = {"minilm": MINILM, "mbert": MBERT, "labse": LABSE}


class Oracle:
    """Right pairs get cosines near 0.8, and all others near 0.4."""

    def __init__(self, data: SentenceSet) -> None:
        self.meaning = dict(pair for pair, number in data.listed.items() if number in data.wanted)

    def encode(self, sentences: list[str]) -> np.ndarray:
        def noise(text: str) -> np.ndarray:
            return np.random.default_rng(zlib.crc32(text.encode())).normal(size=128)

        texts = map(bare, sentences)
        return np.stack([noise("") + noise(self.meaning.get(s, s)) + 0.7 * noise(f"own {s}") for s in texts])


def nearest_pairs(data: SentenceSet, encoder: Remembering) -> Iterator[tuple[str, str, str]]:
    """The published recipe's search and cut, without its filters on sentences."""
    for document in (d for d in sentences_of(data)[0] if d.dialect and d.standard):
        cosines = encoder.encode(document.dialect) @ encoder.encode(document.standard).T
        for sentence, row in zip(document.dialect, cosines, strict=True):
            if row.max() >= COSINE_CUT:
                yield document.dialect_article.title, sentence, document.standard[row.argmax()]


def measure(data: SentenceSet, run: str, weights: Weights) -> dict[str, float]:
    method, _, name = run.partition(":")
    int8 = None if method == "hybrid" else False
    encoder = Oracle(data) if name == "oracle" else Remembering.of(MODELS.get(name, name), int8) if name else None
    if method == "nearest":
        return data.figures(nearest_pairs(data, encoder))
    options = {"paper": True} if method == "paper" else {"method": method}
    with tempfile.TemporaryDirectory() as scratch:
        mined = dialex.mine(*data.codes, **data.source, workspace=scratch, encoder=encoder, weights=weights, **options)
    figures = data.figures((pair.dialect_title, pair.dialect, pair.standard) for pair in mined.pairs)
    if (estimate := mined.record["estimated_precision"]) is not None:
        figures["estimate_off_by"] = abs(estimate - figures["precision"])
    return figures | {"embedded": mined.record["counts"].get("embedded_share", 0)}


def report(*names: str, figures: dict[str, float]) -> None:
    print(*names, *(f"{key} {value:.3f}" for key, value in figures.items()), sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="METHOD[:ENCODER]")
    parser.add_argument("--tasks", default="dense,sparse,unlinked,gold")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        examples = all_examples(Path(scratch))
        for task in options.tasks.split(","):
            sets = sets_of(task, Path(scratch))
            weights = [weights_without(data.name, examples) for data in sets]
            for run in options.runs:
                results = []
                for data, own in zip(sets, weights, strict=True):
                    results.append(measure(data, run, own))
                    report(run, task, data.name, figures=results[-1])
                keys = [key for key in results[0] if all(key in result for result in results)]
                report(run, task, "mean", figures={key: fmean(result[key] for result in results) for key in keys})


if __name__ == "__main__":
    main()
