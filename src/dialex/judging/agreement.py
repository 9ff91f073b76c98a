"""How far judges agree, over the items that both graded. None stands for undefined."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from dialex.workspace.verdicts import GRADES, Answer

_PAIRWISE = ("exact", "pearson", "kappa", "kappa_linear", "kappa_unweighted")


def _alpha(ratings: np.ndarray, level: Any) -> float | None:
    import krippendorff

    if len(np.unique(ratings[~np.isnan(ratings)])) < 2:
        return None
    return round(float(krippendorff.alpha(ratings, level_of_measurement=level)), 4)


def _between(a: np.ndarray, b: np.ndarray, scale: list[int]) -> dict[str, Any]:
    from scipy.stats import pearsonr
    from sklearn.metrics import cohen_kappa_score

    def kappa(weights: str | None) -> float | None:
        # The whole scale is given, or a grade that nobody used would shrink the distances across it.
        return round(float(cohen_kappa_score(a, b, labels=scale, weights=weights)), 4) if len({*a, *b}) > 1 else None

    return {
        "n": len(a),
        "exact": round(float(np.mean(a == b)), 4),
        "pearson": round(float(pearsonr(a, b).statistic), 4) if len(set(a)) > 1 and len(set(b)) > 1 else None,
        "kappa": kappa("quadratic"),
        "kappa_linear": kappa("linear"),
        "kappa_unweighted": kappa(None),
    }


def agreement(answers: Sequence[Answer], kind: str) -> dict[str, Any]:
    """`kappa` has quadratic weights and `alpha` is ordinal; for yes and no, neither choice matters.

    With more than two judges, `alpha` covers all, and the other figures are means over `pairs`, weighted by overlap.
    Resolutions are left out: whoever gave them saw the earlier answers.
    """
    values = {label: value for value, label in enumerate(reversed(GRADES[kind]), 1)}
    by_item: dict[str, dict[str, int]] = defaultdict(dict)
    for answer in answers:
        if answer.is_graded and answer.round == "first":
            by_item[answer.id][answer.judge] = values[answer.label]
    shared = [grades for grades in by_item.values() if len(grades) > 1]
    judges = sorted({judge for grades in shared for judge in grades})
    ratings = np.array([[grades.get(judge, np.nan) for grades in shared] for judge in judges], float)
    pairs: list[dict[str, Any]] = []
    for (first, a), (second, b) in combinations(zip(judges, ratings, strict=True), 2):
        if (both := ~np.isnan(a + b)).any():
            figures = _between(a[both].astype(int), b[both].astype(int), sorted(values.values()))
            pairs.append({"judges": [first, second]} | figures)

    def mean(name: str) -> float | None:
        defined = [pair for pair in pairs if pair[name] is not None]
        return round(sum(p[name] * p["n"] for p in defined) / sum(p["n"] for p in defined), 4) if defined else None

    alphas = {"alpha": _alpha(ratings, "ordinal"), "alpha_interval": _alpha(ratings, "interval")}
    return {"n": len(shared), **{name: mean(name) for name in _PAIRWISE}, **alphas, "pairs": pairs}
