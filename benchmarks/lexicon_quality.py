"""The default lexicon beside `--paper`, on the judged sentence pairs of grades 4-5.

    python benchmarks/lexicon_quality.py [--unlabelled FILE]

Precision comes from labels/evaluation.tsv, which is model-labelled. Samples are drawn from the half of the dialect
words that no weight was fitted on. --unlabelled writes the sampled pairs that lack a label, shuffled and with no sign
of their method.
"""

import argparse
import csv
import hashlib
import random
import tempfile
import zlib
from collections import Counter
from pathlib import Path

from common import DATA, DIALECTS, judged_sentences
from dialex import align
from dialex.formats.pair_tables import read_pairs
from dialex.formats.tables import write_tsv
from dialex.lexicon.pipeline import Aligned
from dialex.text.normal import word_key
from dialex.workspace.records import Entry

SAMPLE = 50
METHODS = {"hybrid": {}, "spelling": {"method": "spelling"}, "paper": {"paper": True}}
LABELS = Path(__file__).parent / "labels/evaluation.tsv"


def sample(entries: list[Entry], size: int) -> list[Entry]:
    """Ranked by a hash, so that methods share most of their samples, and so their labels."""
    held_out = [entry for entry in entries if zlib.crc32(entry.key[0].encode()) % 2]
    return sorted(held_out, key=lambda entry: hashlib.sha256(" ".join(entry.key).encode()).digest())[:size]


def strata(entries: list[Entry]) -> dict[str, tuple[list[Entry], list[Entry]]]:
    """Each stratum's entries and its sample."""
    quartiles = {f"Q{q}": [entry for entry in entries if entry.quartile == q] for q in (1, 2, 3, 4)}
    unlike = [entry for entry in entries if not entry.looks_alike]
    return {name: (inside, sample(inside, SAMPLE)) for name, inside in quartiles.items()} | {
        "no look-alike": (unlike, sample(unlike, len(unlike)))
    }


def dialemma_recall(aligned: Aligned) -> str:
    reference = {tuple(map(word_key, pair)) for pair in read_pairs(DATA / "dialemma.tsv").pairs}
    present = {
        pair
        for _, dialect, standard in aligned.workspace.token_rows()
        for pair in ((word_key(d), word_key(s)) for d in dialect for s in standard)
        if pair in reference and pair[0] != pair[1]
    }
    return f"{len(present & {entry.key for entry in aligned.entries})} of {len(present)} DiaLemma pairs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unlabelled", type=Path)
    unlabelled_path = parser.parse_args().unlabelled
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = {
            (row["wiki"], row["dialect"], row["standard"]): row for row in csv.DictReader(file, dialect="excel-tab")
        }
    labels = {key: row["model_label"] for key, row in rows.items()}
    mismatched = {key for key, row in rows.items() if row["function_with_content"] == "yes"}
    unlabelled = set()
    for code in DIALECTS:
        for method, options in METHODS.items():
            with tempfile.TemporaryDirectory() as scratch:
                with (bitext := Path(scratch, "pairs.tsv")).open("w", encoding="utf-8", newline="") as file:
                    write_tsv(
                        file, ["dialect", "standard"], (pair[:2] for pair in judged_sentences(code) if pair.grade >= 4)
                    )
                aligned = align(scratch, bitext=bitext, languages=(code, "de"), **options)
                recall = dialemma_recall(aligned) if code == "bar" else ""
            pearson = aligned.record["analysis"]["edit_distance"]["correlation_with_probability"]
            print(f"{code} {method}: {len(aligned.entries)} entries, distance against probability {pearson}; {recall}")
            for name, (inside, drawn) in strata(aligned.entries).items():
                unlabelled |= {(code, *entry.key) for entry in drawn} - labels.keys()
                found = Counter(labels.get((code, *entry.key), "unlabelled") for entry in drawn)
                precision = found["yes"] / max(len(drawn) - found["unlabelled"], 1)
                print(f"  {name}: {len(inside)} entries, {dict(found)}, ", end="")
                print(f"{precision:.0%}, about {precision * len(inside):.0f} right")
            sampled = {(code, *entry.key) for _, drawn in strata(aligned.entries).values() for entry in drawn}
            print(f"  function word with content word: {len(sampled & mismatched)} of {len(sampled)} sampled")
    if unlabelled_path:
        with unlabelled_path.open("w", encoding="utf-8", newline="") as file:
            write_tsv(
                file, ["wiki", "dialect", "standard"], random.Random(0).sample(sorted(unlabelled), len(unlabelled))
            )


if __name__ == "__main__":
    main()
