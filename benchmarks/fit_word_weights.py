"""Fit the word scores, and measure them on what they were not fitted on.

    python benchmarks/fit_word_weights.py [--write]

Which standard word a linked dialect word is, and the score of the resulting entry, are fitted on labels/fitting.tsv.
The score is also fitted on three dictionaries. Each of those is measured with weights that were fitted without its
language pair. The score of other pairs is fitted on the judged word pairs of
Artemova and Plank (2023), with sound correspondences from the judged sentence pairs.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import roc_auc_score

from common import DIALECTS, bitext, judged_words, logistic_fit, table
from dialex.lexicon.corpus.columns import highest, numbered
from dialex.lexicon.corpus.rows import tokenised_rows
from dialex.lexicon.entries.candidates import Candidates
from dialex.lexicon.entries.clues import clues_of
from dialex.lexicon.entries.kinds import COGNATE_FROM
from dialex.lexicon.entries.rivals import Relation, Rivals
from dialex.lexicon.entries.weights import WordWeights, shipped_word_weights, spelling_of
from dialex.lexicon.learning import learn
from dialex.lexicon.settings import Said, Settings
from dialex.text.languages import language
from dialex.text.similarity import edit_distance
from dialex.text.sounds import Sounds
from dialex.workspace.records import Entry, Pair, by_linked_key, joined
from dictionaries import WITH_DICTIONARY, dictionary

FOLDS = 5
ALIKE = 2.0  # The log-ratio from which a loose pair is one of forms, and not of near synonyms.
PENALTY = 3.0
LOOSE = {True: 0.3, False: 0.6}  # Of look-alikes, a loose pair is another form. Of others, it is a near synonym.
COST = {True: 17.0, False: 4.5}  # Beside a label's 1. A dictionary is sure of what it lists, and lacks right pairs.
# Set, not fitted: few of the examples are names, or frequent words, whose entries a reader meets oftenest.
LEAST = {
    "witnesses": 0.1,
    "no_stray": 1.0,
    "main_reading": 1.0,
    "no_slip": 1.5,
    "no_other_name": 0.7,
    "no_part": 2.0,
    "no_better_reading": 0.3,
    "no_function_word": 0.5,
}
ROWS = table(Path(__file__).parent / "labels/fitting.tsv")
LABELS = {(row["bitext"], row["dialect"], row["standard"]): row["model_label"] for row in ROWS}
READINGS = defaultdict(set)
for row in ROWS:
    READINGS[row["bitext"], row["dialect"]].update(filter(None, row["model_readings"].split("/")))
Runs = dict[str, Candidates]


def learnt(name: str) -> Candidates:
    pairs, codes = bitext(name)
    languages = language(codes[0]), language(codes[1])
    rows = tokenised_rows([Pair.of(*pair) for pair in dict.fromkeys(pairs)], languages)
    return learn(rows, languages, Settings()).candidates


def label_of(name: str, dialect: str, standard: str) -> str | None:
    return LABELS.get((name, dialect, standard)) or ("yes" if standard in READINGS[name, dialect] else None)


def entry_label(name: str, entry: Entry) -> str | None:
    """An entry that was moved from a labelled pair, to a form that is none of its word's readings, is loose."""
    if not any((name, *key) in LABELS for key in by_linked_key([entry])):
        return None
    return label_of(name, *entry.key) or ("loose" if READINGS[name, entry.key[0]] else None)


def right_rivals(name: str, rivals: Rivals) -> np.ndarray:
    """A pair with no label has none, and nor has a wrong link whose word's readings are not among its rivals."""
    labels = np.array([label_of(name, *key) or "" for key in rivals.seen.keys])[rivals.pairs]
    words = zip(rivals.dialect.tolist(), rivals.standard.tolist(), strict=True)
    right = np.array([label_of(name, rivals.written[d], rivals.words[s]) == "yes" for d, s in words])
    is_unknown = rivals.relations == Relation.UNKNOWN_FORM
    right &= ~is_unknown & (labels != "") & ((labels != "yes") | (rivals.relations <= Relation.FORM))
    return right | (
        is_unknown
        & (labels == "loose")
        & (rivals.ratios > ALIKE)
        & (np.bincount(rivals.pairs, right)[rivals.pairs] == 0)
    )


def fit_rivals(runs: Runs) -> dict[str, float]:
    """A conditional logit model, which gives the right rivals of each pair the highest chance together."""
    parts = []
    for number, (name, run) in enumerate(runs.items()):
        pairs, right, features = run.rivals.pairs, right_rivals(name, run.rivals), dict(clues_of(run.rivals))
        rows = np.bincount(pairs, right)[pairs] > 0
        parts.append((np.column_stack([f[rows] for f in features.values()]), right[rows], pairs[rows] * 100 + number))
    x, right, pairs = (np.concatenate(column) for column in zip(*parts, strict=True))
    pairs = numbered(pairs.tolist())[1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ weights
        odds = np.exp(odds - highest(pairs, odds, len(pairs), -np.inf)[pairs]) + 1e-30
        of_all, of_right = np.bincount(pairs, odds), np.bincount(pairs, odds * right)
        slope = x.T @ (odds / of_all[pairs] - odds * right / of_right[pairs])
        return np.log(of_all / of_right).sum() + PENALTY * weights @ weights / 2, slope + PENALTY * weights

    found = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(features, found.round(4).tolist(), strict=True))


def fit_spelling(rows: list[tuple[str, str, str, bool]], sounds: Sounds) -> WordWeights:
    x = spelling_of([row[1:3] for row in rows], sounds)
    intercept, slopes = logistic_fit(np.column_stack([*x.values()]), np.array([row[3] for row in rows]), PENALTY)
    return replace(
        shipped_word_weights(), intercept=intercept, spelling=dict(zip(x, slopes, strict=True)), sounds=sounds
    )


def examples(name: str, run: Candidates) -> Iterator[tuple[float, ...]]:
    """Each with how right it is, its cost, and its usage."""
    for entry, likeness, *usage in zip(run.entries, run.usage["likeness"], *run.usage.values(), strict=True):
        if name in WITH_DICTIONARY and dictionary(name).covers(entry.key):
            is_listed = entry.key in dictionary(name).listed
            yield is_listed, COST[is_listed], *usage
        elif label := entry_label(name, entry):
            yield LOOSE[likeness >= COGNATE_FROM] if label == "loose" else label == "yes", 1.0, *usage


def again(run: Candidates, weights: WordWeights) -> Candidates:
    return Candidates(run.rivals, run.sides, run.sounds, weights, Said({}, {}), Settings())


def with_usage(weights: WordWeights, runs: Runs) -> WordWeights:
    rows = np.array([row for name, run in runs.items() for row in examples(name, run)], float)
    names = list(next(iter(runs.values())).usage)
    least = np.array([LEAST.get(name, 0.0) for name in names])
    linked, more = logistic_fit(rows[:, 2:], rows[:, 0], PENALTY, rows[:, 2:] @ least, rows[:, 1])
    return replace(weights, linked=linked, usage=dict(zip(names, (least + more).round(4).tolist(), strict=True)))


def with_exactness(weights: WordWeights, runs: Runs) -> WordWeights:
    rows = [
        (label == "yes", *usage)
        for name, run in runs.items()
        for entry, *usage in zip(run.entries, *run.usage.values(), strict=True)
        if entry.kind not in ("name", "spelling")
        and entry.score >= Settings.threshold
        and (label := entry_label(name, entry))
    ]
    table = np.array(rows, float)
    exact, slopes = logistic_fit(table[:, 1:], table[:, 0], PENALTY)
    return replace(weights, exact=exact, exactness=dict(zip(weights.usage, slopes, strict=True)))


def fitted(weights: WordWeights, runs: Runs) -> WordWeights:
    weights = replace(weights, rivals=fit_rivals(runs))
    return with_usage(weights, {name: again(run, weights) for name, run in runs.items()})


def report_left_out(weights: WordWeights, runs: Runs) -> None:
    found = []
    for name in WITH_DICTIONARY:
        run = again(runs[name], fitted(weights, {other: run for other, run in runs.items() if other != name}))
        found.append(dictionary(name).figures(entry.key for entry in run.entries if entry.score >= Settings.threshold))
        print(f"{name}, left out: {np.round(found[-1], 3)}")
    print(f"mean precision, recall and unlike recall: {np.mean(found, 0).round(3)}")


def report_spelling(rows: list[tuple[str, str, str, bool]], sounds: Sounds) -> None:
    by_fold = [fit_spelling([r for n, r in enumerate(rows) if n % FOLDS != fold], sounds) for fold in range(FOLDS)]
    scores = {
        "edit distance": [-edit_distance(d, s) for _, d, s, _ in rows],
        "dialex": [by_fold[n % FOLDS].by_spelling(spelling_of([row[1:3]], sounds))[0] for n, row in enumerate(rows)],
    }
    codes, right = (np.array([row[column] for row in rows]) for column in (0, 3))
    for code in DIALECTS:
        areas = {name: roc_auc_score(right[codes == code], np.array(s)[codes == code]) for name, s in scores.items()}
        print(f"{code}: {sum(codes == code)} pairs, AUC " + ", ".join(f"{a:.4f} {name}" for name, a in areas.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write = parser.parse_args().write
    runs = {name: learnt(name) for name in sorted({*WITH_DICTIONARY, *(key[0] for key in LABELS)})}
    entries = (entry for code in DIALECTS for entry in runs[code].entries)
    sounds = Sounds.learn(entry.key for entry in entries if entry.probability >= 0.9 and entry.key == joined(entry.key))
    rows = [(code, *row) for code in DIALECTS for row in judged_words(code)]
    weights = fitted(fit_spelling(rows, sounds), runs)
    weights = with_exactness(weights, {name: again(run, weights) for name, run in runs.items()})
    report_left_out(weights, runs)
    report_spelling(rows, sounds)
    stored = asdict(weights) | {"sounds": weights.sounds.to_json()}
    print({name: value for name, value in stored.items() if name != "sounds"})
    if write:
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        (Path(__file__).parents[1] / "src/dialex/lexicon/entries/weights.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
