"""Fit the sentence score's weights on the judged pairs, and report their cross-validated quality.

    python benchmarks/fit_weights.py [--write]

Each pair is seen with and without learnt tables, so that one set of weights serves both passes, and unrelated sentences
are added as wrong pairs. The judged sample has few of the near-identical stubs that a miner meets, so the cost of a
differing name or year is fitted with right pairs made wrong in that way, at the rate STUB_WEIGHT.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from common import DIALECTS, Judged, judged_sentences, logistic_fit
from dialex.languages import language
from dialex.mining.features import Comparison, Features, Sentence, compare
from dialex.mining.learnt import Learnt
from dialex.mining.shortlist import shortlists
from dialex.mining.spelling import evidence_of
from dialex.mining.weights import Weights
from dialex.text.dictionary import is_surely_name
from dialex.text.patterns import pattern

GERMAN = language("de")
FOLDS = 5
STUB_WEIGHT = 0.1
PENALTY = 2.0


class Example(NamedTuple):
    comparison: Comparison
    right: bool
    is_stub: bool


@cache
def prepared(text: str) -> Sentence:
    return Sentence(text)


def stubs(pair: Judged, names: list[str], rng: random.Random) -> Iterator[str]:
    """The standard sentence about another place or person, and about another year."""
    shared = sorted(set(re.findall(r"\w+", pair.dialect)) & set(re.findall(r"\w+", pair.standard)))
    if own_names := [word for word in shared if is_surely_name(word, GERMAN)]:
        yield re.sub(rf"\b{rng.choice(own_names)}\b", rng.choice(names), pair.standard)
    if years := [word for word in shared if re.fullmatch(r"1\d{3}|20[0-2]\d", word)]:
        year = rng.choice(years)
        yield pair.standard.replace(year, str(int(year) - rng.randint(2, 90)))


def strangers(pairs: list[Judged]) -> Iterator[tuple[str, str]]:
    """Dialect sentences with the likest of 30 unrelated ones, which is what most shortlists hold."""
    frames = list({pattern(pair.dialect, pair.dialect): pair for pair in pairs}.values())
    random.Random(0).shuffle(frames)
    for start in range(0, len(frames), 60):
        dialect = [pair.dialect for pair in frames[start : start + 30]]
        standard = [pair.standard for pair in frames[start + 30 : start + 60]]
        yield from (
            (d, standard[found[0]]) for d, found in zip(dialect, shortlists(dialect, standard), strict=True) if found
        )


def examples(pairs: list[Judged]) -> list[Example]:
    """Training rows from one dialect's pairs. Nothing outside `pairs` is looked at."""
    rng, bare = random.Random(0), Learnt(GERMAN)
    right = [pair for pair in pairs if pair.grade >= 4]
    learnt = Learnt.of((evidence_of(prepared(d), prepared(s), pattern(d, s), bare) for d, s, _ in right), GERMAN)
    names = sorted(
        {word for pair in right for word in re.findall(r"\w+", pair.standard) if is_surely_name(word, GERMAN)}
    )
    rows = [(d, s, grade >= 4, False) for d, s, grade in pairs]
    rows += [(dialect, stranger, False, False) for dialect, stranger in strangers(pairs)]
    rows += [(pair.dialect, stub, False, True) for pair in right if pair.grade == 5 for stub in stubs(pair, names, rng)]
    return [
        Example(compare(prepared(d), prepared(s), tables), *labels)
        for d, s, *labels in rows
        for tables in (bare, learnt)
    ]


def fit(training: dict[str, list[Judged]]) -> Weights:
    rows = [example for pairs in training.values() for example in examples(pairs)]
    judged = [row for row in rows if not row.is_stub]
    x, y = np.array([row.comparison.features for row in judged]), np.array([row.right for row in judged])
    intercept, slopes = logistic_fit(x, y, PENALTY)
    conflicts = [row for row in rows if row.comparison.conflict]
    expected = sum(
        expit(intercept + np.dot(slopes, row.comparison.features)) * (STUB_WEIGHT if row.is_stub else 1)
        for row in conflicts
    )
    harmless = round(float(sum(row.right for row in conflicts) / expected), 3)
    by_feature = dict(zip(Features._fields, slopes, strict=True))
    return Weights(intercept, by_feature, harmless, tuple(f"{code}-de" for code in training))


def fold_of(dialect: str) -> int:
    """Stubs of one frame share a fold. The frame is taken from the dialect side alone, which every gold row has."""
    return int(pattern(dialect, dialect)[1:], 16) % FOLDS


@cache
def weights_without(fold: int) -> Weights:
    return fit({c: [pair for pair in judged_sentences(c) if fold_of(pair.dialect) != fold] for c in DIALECTS})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that dialex ships")
    write = parser.parse_args().write
    for code in DIALECTS:
        pairs = judged_sentences(code)
        odds = [
            weights_without(fold_of(d)).log_odds(compare(prepared(d), prepared(s), Learnt(GERMAN))) for d, s, _ in pairs
        ]
        right = [pair.grade >= 4 for pair in pairs]
        auc, brier = roc_auc_score(right, odds), brier_score_loss(right, expit(odds))
        print(f"{code}: {len(pairs)} pairs, AUC {auc:.4f}, Brier score {brier:.3f}, ", end="")
        print(f"mean score {expit(odds).mean():.3f} for {np.mean(right):.3f} right")
    text = json.dumps(asdict(fit({code: judged_sentences(code) for code in DIALECTS})), indent=1) + "\n"
    print(text)
    if write:
        (Path(__file__).parents[1] / "src/dialex/mining/weights.json").write_text(text)


if __name__ == "__main__":
    main()
