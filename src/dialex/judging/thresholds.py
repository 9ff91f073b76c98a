"""Precision, recall and F1 by threshold on weighted verdicts, and the choice of one."""

from typing import NamedTuple

import numpy as np

FOLDS = 5
FEWEST_KEPT = 10
"""Verdicts above a threshold, below which its precision is not believed."""


class Verdicts(NamedTuple):
    scores: np.ndarray
    right: np.ndarray
    weights: np.ndarray

    def part(self, chosen: np.ndarray) -> "Verdicts":
        return Verdicts(self.scores[chosen], self.right[chosen], self.weights[chosen])


def quality(verdicts: Verdicts, kept: np.ndarray) -> dict[str, float | None]:
    found, claimed, present = (verdicts.weights[rows].sum() for rows in (kept & verdicts.right, kept, verdicts.right))
    ratios = {"precision": (found, claimed), "recall": (found, present), "f1": (2 * found, claimed + present)}
    return {name: round(float(part / whole), 4) if whole else None for name, (part, whole) in ratios.items()}


def choose(verdicts: Verdicts, precision: float | None) -> float | None:
    """The threshold of the best F1, or the lowest that reaches `precision`; None if none does."""
    from sklearn.metrics import precision_recall_curve

    precisions, recalls, thresholds = precision_recall_curve(
        verdicts.right, verdicts.scores, sample_weight=verdicts.weights
    )
    precisions, recalls = precisions[:-1], recalls[:-1]
    if precision is None:
        return float(thresholds[np.argmax(precisions * recalls / np.maximum(precisions + recalls, 1e-12))])
    kept = len(verdicts.scores) - np.searchsorted(np.sort(verdicts.scores), thresholds)
    reaching = thresholds[(precisions >= precision - 1e-9) & (kept >= FEWEST_KEPT)]
    return float(reaching[0]) if len(reaching) else None


def cross_validated(verdicts: Verdicts, precision: float | None, seed: int) -> dict[str, float | None]:
    """What choosing in this way gives on verdicts that had no part in the choice."""
    from sklearn.model_selection import StratifiedKFold

    kept = np.zeros(len(verdicts.scores), bool)
    for training, held_out in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(
        verdicts.scores, verdicts.right
    ):
        if (threshold := choose(verdicts.part(training), precision)) is not None:
            kept[held_out] = verdicts.scores[held_out] >= threshold
    return quality(verdicts, kept)


def curve(verdicts: Verdicts, *also: float) -> list[dict[str, float | None]]:
    """In even steps across the judged scores. A fixed threshold is not fitted, so it needs no cross-validation."""
    low, high = float(verdicts.scores.min()), float(verdicts.scores.max())
    step = 0.05 if high - low > 0.4 else 0.01
    steps = {round(n * step, 2) for n in range(int(np.ceil(low / step)), int(high / step) + 1)}
    return [{"threshold": cut} | quality(verdicts, verdicts.scores >= cut) for cut in sorted(steps | set(also))]
