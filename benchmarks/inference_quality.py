"""Inferred entries on real text, by people's lemmas and by labels/inferred.tsv, which is model-labelled.

    python benchmarks/inference_quality.py [--unlabelled FILE]

The samples are from the half of the dialect words that no label was fitted on. --unlabelled writes the pairs that lack
a label, shuffled, with their example and no score.
"""

import argparse
import hashlib
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from common import DATA, INFERRED_LABELS, REAL_TEXTS, is_for_fitting, real_text, table
from dialex.formats.tables.rows import write_tsv
from dialex.lexicon.querying.untranslated import text_examples
from dialex.workspace.folder import Workspace
from dialex.workspace.records import INFERRED, Entry

SAMPLE, OF_A_BAND = 100, 40
BANDS = 0.1, 0.3, 0.5, 0.7, 0.9, 1.01
CONTENT_WORDS = "NOUN", "VERB", "ADJ", "ADV"


def is_among(entry: Entry, readings: set[str]) -> bool:
    return not readings.isdisjoint([entry.standard.lower(), entry.lemma.lower()])


def show_bands(name: str, judged: Sequence[tuple[float, bool]]) -> None:
    bands = ([one for one in judged if low <= one[0] < high] for low, high in pairwise(BANDS))
    shown = (
        f"{fmean(s for s, _ in band):.2f}: {fmean(r for _, r in band):.2f} of {len(band)}" for band in bands if band
    )
    print(f"{name}, mean score and share right: {'; '.join(shown)}")


def by_peoples_lemmas(workspace: Workspace) -> None:
    """Of a word's entries, the one with the highest score answers."""
    kept = {entry.key[0]: entry for entry in sorted(workspace.entries(), key=lambda entry: entry.score)}
    best = {entry.key[0]: entry for entry in workspace.entries("lexicon-rejected.tsv")} | kept
    gold: dict[str, set[str]] = {}
    for row in table(DATA / "related/unpaired/bar_de.words.tsv"):
        if row["dialect"].lower() != row["standard"].lower():
            gold.setdefault(row["dialect"].lower(), set()).add(row["standard"].lower())
    right = sum(is_among(kept[word], readings) for word, readings in gold.items() if word in kept)
    print(f"DiaLemma: {right / len(gold):.3f} of {len(gold)} words get their right entry")
    show_bands("DiaLemma", [(best[w].score, is_among(best[w], readings)) for w, readings in gold.items() if w in best])
    rows = (line.lower().split("\t") for line in (DATA / "related/tagged/bar_de.tsv").read_text("utf-8").splitlines())
    words = [(row[0], set(row[2].split("/"))) for row in rows if row[2:] and row[2] and row[1].upper() in CONTENT_WORDS]
    answers = [is_among(kept[word], lemmas) for word, lemmas in words if word in kept]
    print(f"MaiBaam: precision {fmean(answers):.3f} on the {len(answers)} of {len(words)} content words with an entry")


def drawn(workspace: Workspace) -> tuple[list[Entry], list[Entry]]:
    """From the lexicon, and from each band of scores. A hash ranks them, so runs share most of their labels."""
    entries = [*workspace.entries(), *workspace.entries("lexicon-rejected.tsv")]
    held_out = (entry for entry in entries if entry.evidence == INFERRED and not is_for_fitting(entry.key[0]))
    ranked = sorted(held_out, key=lambda entry: hashlib.blake2b(entry.key[0].encode()).digest())
    bands = ([entry for entry in ranked if low <= entry.score < high][:OF_A_BAND] for low, high in pairwise(BANDS))
    return [entry for entry in ranked if entry.standing >= 0.5][:SAMPLE], [entry for band in bands for entry in band]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--unlabelled", type=Path)
    options, unlabelled, judged = parser.parse_args(), set(), []
    for name in REAL_TEXTS:
        with tempfile.TemporaryDirectory() as scratch:
            workspace = real_text(name, Path(scratch))
            print(f"{name}: {dict(Counter(entry.evidence for entry in workspace.entries()))}")
            if name == "bavarian":
                by_peoples_lemmas(workspace)
            (sample, banded), examples = drawn(workspace), {row.id: row.dialect for row in text_examples(workspace)}
        labels = {entry: INFERRED_LABELS.get((name, *entry.key), "unlabelled") for entry in (*sample, *banded)}
        unlabelled |= {(name, *e.key, examples[e.example]) for e, label in labels.items() if label == "unlabelled"}
        print(f"{name}, {len(sample)} inferred entries: {dict(Counter(labels[entry] for entry in sample))}")
        judged += (own := [(entry.score, label != "no") for entry, label in labels.items() if label != "unlabelled"])
        show_bands(name, own)
    show_bands("All three", judged)
    if options.unlabelled:
        with options.unlabelled.open("w", encoding="utf-8", newline="") as file:
            shuffled = random.Random(0).sample(sorted(unlabelled), len(unlabelled))
            write_tsv(file, ["text", "dialect", "standard", "example"], shuffled)


if __name__ == "__main__":
    main()
