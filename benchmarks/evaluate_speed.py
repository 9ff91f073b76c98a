"""All of `evaluate` for 400 varieties of 120 sentences, against one plain sacreBLEU call a variety and metric."""

import random
import tempfile
import time
import warnings
from pathlib import Path

import sacrebleu

import dialex
from common import DATA
from dialex.formats.writing.files import tsv, write_whole

VARIETIES, SENTENCES = 400, 120

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    chance = random.Random(0)
    outputs, references = ((DATA / f"mt-ted/ted.{n}.detok.eng").read_text().split("\n") for n in ("sys1", "ref"))
    # No two rows are alike, so that nothing is saved by counting a repeated pair once.
    rows = [
        (f"place {v}", f"{outputs[n]} x{v}", f"{references[n]} y{v}")
        for v in range(VARIETIES)
        for n in chance.sample(range(2000), SENTENCES)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        write_whole(data := Path(scratch, "data.tsv"), tsv(["variety", "dialect", "standard"], rows))
        copies = [(text, text) for row in rows for text in row[1:]]
        write_whole(table := Path(scratch, "copies.tsv"), tsv(["source", "translation"], copies))
        for metric, plain in {"bleu": sacrebleu.corpus_bleu, "chrf": sacrebleu.corpus_chrf}.items():
            start = time.perf_counter()
            for first in range(0, len(rows), SENTENCES):
                _, given, wanted = zip(*rows[first : first + SENTENCES], strict=True)
                plain(given, [wanted])
            middle = time.perf_counter()
            dialex.evaluate(data, translations=table, metrics=[metric])
            theirs, ours = middle - start, time.perf_counter() - middle
            print(f"{metric}: sacreBLEU {theirs:.1f} s, dialex {ours:.1f} s, {ours / theirs:.2f} times")
