"""Fit the word score, and report its cross-validated AUC.

    python benchmarks/fit_word_weights.py [--write]

The spelling part is fitted on the judged word pairs of Artemova and Plank (2023), with sound correspondences from the
judged sentence pairs. The usage part is fitted on labels/fitting.tsv: model-labelled candidates of the lexicons of the
grade 4-5 sentence pairs, from the half of the dialect words that lexicon_quality.py leaves alone.
"""

import argparse
import csv
import json
import math
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from common import DIALECTS, judged_sentences, judged_words, logistic_fit
from dialex.lexicon.awesome import AwesomeAligner
from dialex.lexicon.learning import Learning, Settings, learn
from dialex.lexicon.rows import tokenised_rows
from dialex.lexicon.weights import Spelling, Usage, WordWeights, joined, spelling_of, usage_in
from dialex.text.languages import language
from dialex.text.similarity import edit_distance
from dialex.text.sounds import Sounds
from dialex.workspace.records import Pair

GERMAN = language("de")
FOLDS = 5
PENALTY = 3.0
# Set, not fitted: so small a bitext has few pairs with many witnesses, and a real one has thousands.
LEAST_WEIGHTS = {"witnesses": 0.6, "link_rate": 0.4}


def learnt(code: str, model: AwesomeAligner | None) -> Learning:
    languages = language(code), GERMAN
    rows = tokenised_rows([Pair.of(d, s) for d, s, grade in judged_sentences(code) if grade >= 4], languages)
    return learn(rows, languages, Settings("hybrid" if model else "spelling"), model)


def fit_spelling(rows: list[tuple[str, str, str, bool]], sounds: Sounds) -> WordWeights:
    x = np.array([spelling_of(d, s, sounds.similarity(d, s)) for _, d, s, _ in rows])
    intercept, slopes = logistic_fit(x, np.array([row[3] for row in rows]), PENALTY)
    return WordWeights(intercept, dict(zip(Spelling._fields, slopes, strict=True)), 0.0, {}, sounds)


def with_usage(weights: WordWeights, learnings: list[tuple[str, Learning]]) -> WordWeights:
    with (Path(__file__).parent / "labels/fitting.tsv").open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file, dialect="excel-tab"))
    x, y, offset, cost = [], [], [], []
    for code, learning in learnings:
        for row in labels:
            if row["wiki"] == code and (key := (row["dialect"], row["standard"])) in learning.evidence.sightings:
                similarity = learning.sounds.similarity(*joined(key))
                x.append(usage_in(learning.evidence, key, learning.sounds))
                y.append(row["model_label"] == "yes")
                # A reader meets a frequent word's wrong entry oftener than a rare word's, so it costs more.
                cost.append(1.0 if y[-1] else 0.5 + math.log(max(learning.evidence.support(key))))
                offset.append(weights.spelling_log_odds(spelling_of(*joined(key), similarity)))
    least = np.array([LEAST_WEIGHTS.get(name, 0.0) for name in Usage._fields])
    linked, more = logistic_fit(
        np.array(x), np.array(y), PENALTY, np.array(offset) + np.array(x) @ least, np.array(cost)
    )
    return replace(
        weights, linked=linked, usage=dict(zip(Usage._fields, (least + more).round(4).tolist(), strict=True))
    )


def report(rows: list[tuple[str, str, str, bool]], weights: WordWeights, workspaces: dict[str, Learning]) -> None:
    scores: dict[str, list[float]] = {"edit distance": [], "no workspace": [], "with a workspace": []}
    by_fold = [fit_spelling([r for n, r in enumerate(rows) if n % FOLDS != f], weights.sounds) for f in range(FOLDS)]
    for number, (code, *key, _) in enumerate(rows):
        held_out, own = by_fold[number % FOLDS], workspaces[code]
        similarity, key = own.sounds.similarity(*key), tuple(key)
        usage = weights.usage_log_odds(usage_in(own.evidence, key, own.sounds), key in own.evidence.sightings)
        scores["edit distance"].append(-edit_distance(*key))
        scores["no workspace"].append(held_out.spelling_log_odds(spelling_of(*key, weights.sounds.similarity(*key))))
        scores["with a workspace"].append(held_out.spelling_log_odds(spelling_of(*key, similarity)) + usage)
    codes, right = (np.array([row[column] for row in rows]) for column in (0, 3))
    for code in DIALECTS:
        areas = {name: roc_auc_score(right[codes == code], np.array(s)[codes == code]) for name, s in scores.items()}
        print(f"{code}: {sum(codes == code)} pairs, AUC " + ", ".join(f"{a:.4f} {name}" for name, a in areas.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write = parser.parse_args().write
    model = AwesomeAligner()
    learnings = [(code, learnt(code, aligner)) for code in DIALECTS for aligner in (None, model)]
    sure = (key for _, run in learnings for key, seen in run.evidence.sightings.items() if seen.probability >= 0.9)
    rows = [(code, *row) for code in DIALECTS for row in judged_words(code)]
    weights = with_usage(fit_spelling(rows, Sounds.learn(key for key in sure if key == joined(key))), learnings)
    report(rows, weights, dict(learnings))
    stored = asdict(weights) | {"sounds": weights.sounds.to_json()}
    print({name: value for name, value in stored.items() if name != "sounds"})
    if write:
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        (Path(__file__).parents[1] / "src/dialex/lexicon/weights.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
