"""Fit the weights that every run starts from, and report the quality of `dialex score` with each dialect left out.

    python benchmarks/fit_weights.py [--write]

`partner` is fitted on all the linked pages. `agreement`, `wording` and `whole` are fitted on the judged pairs.
`facts` sets the judges' overlaps against translations that are worded as loosely, most of which are free ones.
"""

import argparse
import csv
import json
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from common import DATA, DIALECTS, judged_sentences, logistic_fit
from dialex.mining.calibration import Calibration
from dialex.mining.candidates import Candidate
from dialex.mining.language_pair import LanguagePair
from dialex.mining.spelling.features import compare_alone
from dialex.mining.spelling.numbers import BRACKETED
from dialex.mining.spelling.passes import first_pass, second_pass
from dialex.mining.table import Table
from dialex.mining.texts import sources
from dialex.mining.texts.documents import Shard, split_shard
from dialex.mining.texts.reading import Reading, Totals, read_shard
from dialex.mining.texts.untranslated import Sieve
from dialex.mining.weights import Linear, Weights
from dialex.progress import silent
from dialex.text.languages import language
from dialex.text.stops import Stops
from sentence_sets import SentenceSet, bare, sets_of

PENALTIES = {"agreement": 6.0}  # It has many terms, and few wrong pairs to learn from.
CLAUSE = 4  # Words.
FREE_TRANSLATION = 0.3  # What one counts for in `facts`, since there are twelve sets of them and two of overlaps.
NUMBERS = "dialect_only_numbers standard_only_numbers"
WORDING = "covered sound_overlap letter_overlap standard_gap brevity"
TERMS = {
    "partner": f"log_likeness likeness best_rival other_best_rival further_rivals usual_overlap {NUMBERS} "
    "shared_numbers other_marks lone_names even_lengths",
    "agreement": f"{WORDING} half_covered even_lengths {NUMBERS} shared_numbers lone_capitals standard_asides",
    "wording": f"{WORDING} likeness",
    "facts": f"even_lengths {NUMBERS} lopsided",
    "whole": "like_lengths longer_gap lopsided",
}


@dataclass
class Examples:
    """A set's candidates."""

    task: str
    name: str
    terms: dict[str, np.ndarray]
    right: np.ndarray
    overlaps: np.ndarray
    """Judged wrong."""
    one_sided: np.ndarray
    """Judged right, but with a clause on one side only."""
    strangers: np.ndarray
    won: np.ndarray


def sentences_of(data: SentenceSet) -> tuple[Shard, tuple[Counter[str], ...]]:
    """All its pages as one shard, and each side's words."""
    dialect, standard = map(language, data.codes)
    named = map(data.source.get, ("dumps", "pages", "texts"))
    source = sources.open_source((dialect, standard), *named, sources.Fetching(), silent)
    reading = Reading(dialect, standard, source.form)
    read = read_shard(list(source.read(None, silent).linked), reading)
    totals = Totals(), Totals()
    for total, usage in zip(totals, read.usage, strict=True):
        total.add(usage)
    stops = [Stops.of(side, standard, t.stops, t.words()) for side, t in zip(reading[:2], totals, strict=True)]
    return split_shard(read, reading, tuple(stops)), tuple(total.words() for total in totals)


def one_sided(data: SentenceSet) -> list[int]:
    """The pairs in which the judge found details added or missing, if those take up a clause outside brackets."""

    def length(text: str) -> int:
        return len(BRACKETED.sub("", text).split())

    if data.task != "gold":
        return []
    with (DATA / f"judged/sentences/{data.codes[0]}/ann_1.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [
        data.listed.get((bare(dialect), bare(standard)), -1)
        for dialect, standard, _, note, *_ in rows
        if ("adds" in note or "misses" in note) and abs(length(dialect) - length(standard)) >= CLAUSE
    ]


def examples_of(data: SentenceSet) -> Examples:
    (shard, words), standard = sentences_of(data), language(data.codes[1])
    vocabulary = LanguagePair.starting(standard, words).vocabulary
    found = second_pass(shard, vocabulary.taught(first_pass(shard, vocabulary)), Sieve.of(standard, words, frozenset()))
    numbers = [
        data.number_of(document.dialect_article.title, *document.texts(Candidate(i, j, 0, None, (m, n))))
        for document, table, *_ in found
        for i, j, m, n in table.places.tolist()
    ]
    table, grades = Table.joined([c.table for c in found], numbered=True), [data.grades.get(n, 5) for n in numbers]
    compared, right = table.feature("compared") > 0, np.array(list(map(data.is_right, numbers)))
    return Examples(
        data.task,
        data.name,
        Calibration().usual_in(table, right * 1.0).terms(table),
        right & compared,
        np.isin(grades, (1, 2, 3)) & compared,  # Grade 0 is a decoy, which the rule for conflicts deals with.
        np.isin(np.array(numbers, float), one_sided(data)),
        np.array([number is None for number in numbers]) & compared,
        table.winners(table.feature("likeness") - 0.1 * table.feature("conflict")),
    )


def _linear(name: str, sets: Sequence[Examples], counts: Callable[[Examples], np.ndarray], even: bool) -> Linear:
    """With `even`, the odds are those where right and wrong pairs are equally common."""
    names = TERMS[name].split()
    x = np.vstack([np.column_stack([examples.terms[term] for term in names]) for examples in sets])
    y, weight = np.concatenate([examples.right for examples in sets]), np.concatenate(list(map(counts, sets))) * 1.0
    intercept, slopes = logistic_fit(x[weight > 0], y[weight > 0], PENALTIES.get(name, 1.0), weight=weight[weight > 0])
    intercept -= even * np.log(weight[y].sum() / weight[~y].sum())
    return Linear(round(float(intercept), 4), dict(zip(names, slopes, strict=True)))


def fit(sets: Sequence[Examples]) -> Weights:
    def balanced(examples: Examples) -> np.ndarray:
        right, wrong = examples.won & examples.right, examples.won & examples.strangers
        return (right / right.sum() + wrong / wrong.sum()) * (right | wrong).sum() / 2

    def judged(examples: Examples) -> np.ndarray:
        return examples.right | examples.overlaps

    def loose(examples: Examples) -> np.ndarray:
        share = {"gold": 1, "dense": FREE_TRANSLATION, "sparse": 0}[examples.task]
        return (
            share * (judged(examples) & examples.won) * expit(partner(examples.terms)) * expit(-wording(examples.terms))
        )

    gold = [examples for examples in sets if examples.task == "gold"]
    partner, wording = _linear("partner", sets, balanced, True), _linear("wording", gold, judged, False)
    whole = [replace(examples, right=~examples.one_sided, won=examples.right) for examples in gold]
    return Weights(
        partner,
        _linear("agreement", gold, judged, False),
        wording,
        _linear("facts", sets, loose, True),
        _linear("whole", whole, lambda examples: examples.won, False),
    )


def all_examples(folder: Path) -> list[Examples]:
    return [examples_of(data) for task in ("dense", "sparse", "gold") for data in sets_of(task, folder)]


def weights_without(name: str, sets: Sequence[Examples]) -> Weights:
    """No set of that pair of languages is looked at."""
    return fit([examples for examples in sets if examples.name != name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write, start = parser.parse_args().write, LanguagePair.starting(language("de"))
    with tempfile.TemporaryDirectory() as scratch:
        sets = all_examples(Path(scratch))
    for code in DIALECTS:
        pairs = judged_sentences(code)
        table = Table.alone([compare_alone(dialect, standard, start.vocabulary) for dialect, standard, _ in pairs])
        odds, right = start.answers(table, weights_without(f"{code}_de", sets)).both(), [p.grade >= 4 for p in pairs]
        auc, brier = roc_auc_score(right, odds), brier_score_loss(right, expit(odds))
        print(f"{code}: {len(pairs)} pairs, AUC {auc:.4f}, Brier score {brier:.3f}, ", end="")
        print(f"mean score {expit(odds).mean():.3f} for {np.mean(right):.3f} right")
    text = json.dumps(asdict(fit(sets)), indent=1) + "\n"
    print(text)
    if write:
        (Path(__file__).parents[1] / "src/dialex/mining/weights.json").write_text(text)


if __name__ == "__main__":
    main()
