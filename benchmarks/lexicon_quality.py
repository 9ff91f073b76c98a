"""The lexicon as a lexicographer reads it, by labels/evaluation.tsv, which is model-labelled.

    python benchmarks/lexicon_quality.py printable | commonest | unlike [--unlabelled FILE]

printable: a sample of the `word` and `sound` entries, from the half of the dialect words that no label was fitted on.
commonest: whether the commonest dialect words that differ from the standard have their main reading.
unlike: entries with no look-alike in that half, beside `--paper`, on the judged sentence pairs.

--unlabelled writes the pairs that lack a label, shuffled and with no sign of their method, score or kind.
"""

import argparse
import hashlib
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from common import DATA, DIALECTS, bitext, table
from dialex import align
from dialex.formats.tables.pairs import read_pairs
from dialex.formats.tables.rows import write_tsv
from dialex.lexicon.corpus.splits import stored_splits
from dialex.lexicon.pipeline import Aligned
from dialex.text.normal import word_key
from dialex.text.tokens import is_word
from dialex.workspace.records import Entry

SAMPLE = 100
METHODS = {"hybrid": {}, "spelling": {"method": "spelling"}, "paper": {"paper": True}}
LABELS = {
    (row["bitext"], row["dialect"], row["standard"]): row
    for row in table(Path(__file__).parent / "labels/evaluation.tsv")
}
UNLABELLED: set[tuple[str, str, str]] = set()


@contextmanager
def aligned(name: str, **options: Any) -> Iterator[Aligned]:
    pairs, codes = bitext(name)
    with tempfile.TemporaryDirectory() as scratch:
        yield align(scratch, bitext=pairs, languages=codes, **options)


def label(name: str, entry: Entry, column: str = "model_label") -> str:
    if not (found := LABELS.get((name, *entry.key), {}).get(column)):
        UNLABELLED.add((name, *entry.key))
    return found or "unlabelled"


def held_out(entries: list[Entry]) -> list[Entry]:
    """Ranked by a hash, so that runs share most of their samples, and so their labels."""
    odd = [entry for entry in entries if zlib.crc32(entry.key[0].encode()) % 2]
    return sorted(odd, key=lambda entry: hashlib.blake2b("=".join(entry.key).encode()).digest())


def printable() -> None:
    for name in ("als_de", "scn_it", "arz_ar", "bar"):
        with aligned(name, method="spelling") as run:
            drawn = held_out([entry for entry in run.entries if entry.kind in ("word", "sound")])[:SAMPLE]
        kinds = sum(label(name, entry, "model_kind") == entry.kind for entry in drawn)
        print(f"{name}: {dict(Counter(label(name, entry) for entry in drawn))}, kind right for {kinds}")


def commonest() -> None:
    """A word's first reading is the entry with the most links. It is the main one if its label is not `no`."""
    for name in ("als_de", "nn_no", "scn_it", "arz_ar"):
        with aligned(name, method="spelling") as run:
            rows, splits = list(run.workspace.token_rows()), stored_splits(run.workspace)
        dialect, standard = (
            Counter(key for row in rows for token in row[1 + side] for key in splits[side].keys_in(token))
            for side in (0, 1)
        )
        words = [word for word, uses in dialect.most_common() if is_word(word) and standard[word] < uses / 4][:SAMPLE]
        first = {entry.key[0]: entry for entry in sorted(run.entries, key=lambda entry: (entry.count, entry.score))}
        found = Counter(label(name, first[word]) if word in first else "no entry" for word in words)
        print(f"{name}: {dict(found)}; the rarest has {dialect[words[-1]]} uses")
        print("  no entry:", *(word for word in words if word not in first))


def dialemma_recall(run: Aligned) -> str:
    reference = {tuple(map(word_key, pair)) for pair in read_pairs(DATA / "dialemma.tsv").pairs}
    present = {
        pair
        for _, dialect, standard in run.workspace.token_rows()
        for pair in ((word_key(d), word_key(s)) for d in dialect for s in standard)
        if pair in reference and pair[0] != pair[1]
    }
    return f"{len(present & {entry.key for entry in run.entries})} of {len(present)} DiaLemma pairs"


def unlike() -> None:
    for name in DIALECTS:
        for method, options in METHODS.items():
            with aligned(name, **options) as run:
                recall = dialemma_recall(run) if name == "bar" else ""
            inside = [entry for entry in run.entries if not entry.looks_alike]
            found = Counter(label(name, entry) for entry in held_out(inside))
            precision = (found["yes"] + found["loose"]) / max(found.total() - found["unlabelled"], 1)
            print(f"{name} {method}: {len(inside)} of {len(run.entries)} entries, {dict(found)}, ", end="")
            print(f"{precision:.0%}, about {precision * len(inside):.0f} right. {recall}")


def main() -> None:
    tasks = {task.__name__: task for task in (printable, commonest, unlike)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="+", choices=tasks)
    parser.add_argument("--unlabelled", type=Path)
    options = parser.parse_args()
    for task in options.tasks:
        tasks[task]()
    if options.unlabelled:
        with options.unlabelled.open("w", encoding="utf-8", newline="") as file:
            shuffled = random.Random(0).sample(sorted(UNLABELLED), len(UNLABELLED))
            write_tsv(file, ["bitext", "dialect", "standard"], shuffled)


if __name__ == "__main__":
    main()
