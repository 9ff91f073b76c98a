"""Fit the word scores, and measure them on what they were not fitted on.

    python benchmarks/fit_word_weights.py [--write]

The score of linked pairs is fitted on labels/fitting.tsv and on three dictionaries. Each dictionary is measured with
weights that were fitted without its language pair. The score of other pairs is fitted on the judged word pairs of
Artemova and Plank (2023), with sound correspondences from the judged sentence pairs.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from common import DIALECTS, bitext, judged_words, logistic_fit, table
from dialex.lexicon.aligning.rows import tokenised_rows
from dialex.lexicon.entries.twins import COGNATE_FROM
from dialex.lexicon.entries.usage import Usage
from dialex.lexicon.entries.weights import Spelling, WordWeights, joined, spelling_of
from dialex.lexicon.learning import Learning, Settings, learn
from dialex.text.languages import language
from dialex.text.similarity import edit_distance
from dialex.text.sounds import Sounds
from dialex.workspace.records import Pair
from dictionaries import WITH_DICTIONARY, dictionary

FOLDS = 5
PENALTY = 3.0
LOOSE = {True: 0.3, False: 0.6}  # Of look-alikes, a loose pair is another form. Of others, it is a near synonym.
COST = {True: 8.0, False: 2.0}  # Beside a label's 1. A dictionary is sure of what it lists, and lacks right pairs.
# Set, not fitted: few of the examples are names, or frequent words, whose entries a reader meets oftenest.
LEAST = {"witnesses": 0.3, "no_usual_reading": 0.35, "main_reading": 1.0, "no_slip": 1.5, "no_other_name": 0.7}
LEAST |= {"no_part": 3.0}
LABELS = {
    (row["bitext"], row["dialect"], row["standard"]): row["model_label"]
    for row in table(Path(__file__).parent / "labels/fitting.tsv")
}


def learnt(name: str) -> Learning:
    pairs, codes = bitext(name)
    languages = language(codes[0]), language(codes[1])
    return learn(tokenised_rows([Pair.of(*pair) for pair in dict.fromkeys(pairs)], languages), languages, Settings())


def fit_spelling(rows: list[tuple[str, str, str, bool]], sounds: Sounds) -> WordWeights:
    x = np.array([spelling_of(d, s, sounds.similarity(d, s)) for _, d, s, _ in rows])
    intercept, slopes = logistic_fit(x, np.array([row[3] for row in rows]), PENALTY)
    return WordWeights(intercept, dict(zip(Spelling._fields, slopes, strict=True)), 0.0, {}, sounds)


def examples(name: str, learning: Learning) -> Iterator[tuple[Usage, float, float]]:
    """Each with how right it is, and its cost."""
    for entry, usage in zip(learning.candidates, learning.usages, strict=True):
        if label := LABELS.get((name, *entry.key)):
            yield usage, LOOSE[usage.likeness >= COGNATE_FROM] if label == "loose" else label == "yes", 1.0
        elif name in WITH_DICTIONARY and dictionary(name).covers(entry.key):
            is_listed = entry.key in dictionary(name).listed
            yield usage, is_listed, COST[is_listed]


def with_usage(weights: WordWeights, learnings: dict[str, Learning], without: str = "") -> WordWeights:
    rows = [row for name, learning in learnings.items() if name != without for row in examples(name, learning)]
    x, y, cost = (np.array(column, float) for column in zip(*rows, strict=True))
    least = np.array([LEAST.get(name, 0.0) for name in Usage._fields])
    linked, more = logistic_fit(x, y, PENALTY, x @ least, cost)
    slopes = (least + more).round(4).tolist()
    return replace(weights, linked=linked, usage=dict(zip(Usage._fields, slopes, strict=True)))


def report_usage(weights: WordWeights, learnings: dict[str, Learning]) -> None:
    found = []
    for name in WITH_DICTIONARY:
        run = learnings[name]
        scores = with_usage(weights, learnings, without=name).scores(run.usages)
        kept = (entry.key for entry, score in zip(run.candidates, scores, strict=True) if score >= Settings.threshold)
        found.append(dictionary(name).figures(kept))
        print(f"{name}, left out: {np.round(found[-1], 3)}")
    print(f"mean precision, recall and unlike recall: {np.mean(found, 0).round(3)}")


def report_spelling(rows: list[tuple[str, str, str, bool]], sounds: Sounds) -> None:
    by_fold = [fit_spelling([r for n, r in enumerate(rows) if n % FOLDS != fold], sounds) for fold in range(FOLDS)]
    scores = {
        "edit distance": [-edit_distance(d, s) for _, d, s, _ in rows],
        "dialex": [
            by_fold[n % FOLDS].spelling_log_odds(spelling_of(d, s, sounds.similarity(d, s)))
            for n, (_, d, s, _) in enumerate(rows)
        ],
    }
    codes, right = (np.array([row[column] for row in rows]) for column in (0, 3))
    for code in DIALECTS:
        areas = {name: roc_auc_score(right[codes == code], np.array(s)[codes == code]) for name, s in scores.items()}
        print(f"{code}: {sum(codes == code)} pairs, AUC " + ", ".join(f"{a:.4f} {name}" for name, a in areas.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write = parser.parse_args().write
    learnings = {name: learnt(name) for name in sorted({*WITH_DICTIONARY, *(key[0] for key in LABELS)})}
    sightings = (item for code in DIALECTS for item in learnings[code].evidence.sightings.items())
    sounds = Sounds.learn(key for key, seen in sightings if seen.probability >= 0.9 and key == joined(key))
    rows = [(code, *row) for code in DIALECTS for row in judged_words(code)]
    weights = with_usage(fit_spelling(rows, sounds), learnings)
    report_usage(weights, learnings)
    report_spelling(rows, sounds)
    stored = asdict(weights) | {"sounds": weights.sounds.to_json()}
    print({name: value for name, value in stored.items() if name != "sounds"})
    if write:
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        (Path(__file__).parents[1] / "src/dialex/lexicon/entries/weights.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
