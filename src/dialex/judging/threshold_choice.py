"""`calibrate`: choose a threshold from the judgements, and apply it."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.judging.estimates import Sample, precision, weigh
from dialex.judging.population import Population, population, step_of
from dialex.judging.sampling import stored_draws
from dialex.judging.thresholds import FEWEST_KEPT, FOLDS, Verdicts, choose, cross_validated, curve, quality
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.verdicts import Kind, settled

FEWEST_VERDICTS = 30


def check_enough(right: list[bool], kind: Kind, which: str = "") -> None:
    if not is_enough(right):
        raise InputError(
            f"Too few judgements: {sum(right)} right and {len(right) - sum(right)} wrong {kind[:-1]} pairs{which}. "
            f"It takes {FEWEST_VERDICTS} in all, and {FOLDS} of each. Send more with `dialex annotate export {kind}"
            f"{' --below' if kind == 'words' else ''}`" + (", or use --words." if kind == "sentences" else ".")
        )


def is_enough(right: list[bool]) -> bool:
    return len(right) >= FEWEST_VERDICTS and min(sum(right), len(right) - sum(right)) >= FOLDS


def as_verdicts(sample: Sample) -> Verdicts:
    return Verdicts(
        *(np.array(column) for column in zip(*((o.item.score, o.right, o.weight) for o in sample.judged), strict=True))
    )


def _chosen(whole: Population, sample: Sample, target: float | None, seed: int) -> dict[str, Any]:
    verdicts = as_verdicts(sample)
    if (threshold := choose(verdicts, target)) is None:
        raise InputError(
            f"No threshold reaches a precision of {target} with {FEWEST_KEPT} judged pairs above it. "
            "Ask for less, or have more pairs judged."
        )
    if sample.unrepresented:
        above = sum(item.score >= threshold for item in sample.unrepresented)
        warn(
            f"{len(sample.unrepresented)} candidates, {above} of them above the threshold, are in strata with no "
            "verdict. All figures leave them out, so recall is overstated and a lower threshold may be better."
            + " Export words with --below to cover them."
            * (whole.kind == "words")
        )
    interval = precision([one for one in sample.judged if one.item.score >= threshold])
    return {
        "kind": whole.kind,
        "goal": "f1" if target is None else f"precision {target}",
        "judged": len(sample.judged),
        "threshold": threshold,
        "kept": sum(item.score >= threshold for item in whole.items),
        "cross_validated": cross_validated(verdicts, target, seed),
        "on_the_judged": quality(verdicts, verdicts.scores >= threshold)
        | {end: interval[end] for end in ("low", "high")},
        "previous": {"threshold": whole.threshold} | quality(verdicts, verdicts.scores >= whole.threshold),
        "curve": curve(verdicts, threshold),
    }


@public
def calibrate(
    workspace: Where = None,
    *,
    kind: Kind = "sentences",
    precision: float | None = None,
    threshold: float | None = None,
    apply: bool = False,
    seed: int = 0,
) -> dict[str, Any]:
    """The threshold for the best F1, or the lowest that reaches `precision`. Recall is among the candidates.

    `apply` cuts the bitext or the lexicon there.
    With `threshold`, nothing is chosen, and so no judgements are needed.
    """
    if precision is not None and not 0 < precision <= 1:
        raise InputError("--precision must lie between 0 and 1, such as 0.95.")
    if threshold is not None and (precision is not None or not apply or not 0 <= threshold <= 1):
        raise InputError("--threshold lies between 0 and 1, and goes with --apply and without --precision.")
    found = Workspace.find(workspace)
    with found.locked() if apply else nullcontext():
        return _calibrated(found, kind, precision, threshold, apply, seed)


def _calibrated(
    found: Workspace, kind: Kind, precision: float | None, threshold: float | None, apply: bool, seed: int
) -> dict[str, Any]:
    if not found.has(step_of(kind)):
        raise WorkspaceError(f"{found.path} has no scored {kind}. Run `dialex {step_of(kind)}` first.")
    result: dict[str, Any] = {"kind": kind, "threshold": threshold}
    if threshold is None:
        whole, right = population(found, kind), settled(found, kind)
        sample = weigh(whole, right, stored_draws(found))
        which = " among the candidates" * (len(sample.judged) < len(right))
        check_enough([one.right for one in sample.judged], kind, which)
        result = _chosen(whole, sample, precision, seed)
    earlier, origin = found.settings(step_of(kind)), "judgements" if threshold is None else "user"
    if threshold == earlier["threshold"]:
        origin = earlier.get("threshold_from", origin)
    if apply:
        found.stage_settings(step_of(kind), earlier | {"threshold": result["threshold"], "threshold_from": origin})
        found.save()
    applied = len(found.pairs() if kind == "sentences" else found.entries()) if apply else None
    stale = [step for step in found.manifest["steps"] if found.changed_inputs(step)]
    return result | {"workspace": str(found.path), "applied": applied, "stale": stale}
