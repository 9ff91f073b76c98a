"""`calibrate`: choose a threshold from the judgements, and apply it."""

from contextlib import nullcontext
from typing import Any

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.judging.estimates import by_evidence, precision, weigh
from dialex.judging.population import population, step_of
from dialex.judging.sampling import stored_draws
from dialex.judging.thresholds import FEWEST_KEPT, FOLDS, choose, cross_validated, curve, quality
from dialex.results import Figures
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.verdicts import Kind, settled

FEWEST_VERDICTS = 30
_FAIRLY_COVERED = 0.1


def check_enough(right: list[bool], kind: Kind, which: str = "") -> None:
    if not is_enough(right):
        raise InputError(
            f"Too few judgements: {sum(right)} right and {len(right) - sum(right)} wrong {kind[:-1]} pairs{which}. "
            f"It takes {FEWEST_VERDICTS} in all, and {FOLDS} of each. Send more with `dialex annotate export {kind}"
            f"{' --below' if kind == 'words' else ''}`" + (", or use --words." if kind == "sentences" else ".")
        )


def is_enough(right: list[bool]) -> bool:
    return len(right) >= FEWEST_VERDICTS and min(sum(right), len(right) - sum(right)) >= FOLDS


def _chosen(workspace: Workspace, kind: Kind, target: float | None, seed: int) -> dict[str, Any]:
    whole, right = population(workspace, kind).scored, settled(workspace, kind)
    sample = weigh(whole, right, stored_draws(workspace))
    which = " among the candidates" * (len(sample.judged) < len(right))
    check_enough([one.right for one in sample.judged], kind, which)
    verdicts = sample.verdicts()
    if (threshold := choose(verdicts, target)) is None:
        raise InputError(
            f"No threshold reaches a precision of {target} with {FEWEST_KEPT} judged pairs above it. "
            "Ask for less, or have more pairs judged."
        )
    if sample.unrepresented:
        above = sum(item.score >= threshold for item in sample.unrepresented)
        warn(
            f"{len(sample.unrepresented)} candidates, {above} of them above the threshold, are in strata with no "
            "verdict. No figure speaks of them, and a lower threshold may be better."
            + " Export words with --below to cover them."
            * (whole.kind == "words")
        )
    at_stake = by_evidence(whole._replace(threshold=min(threshold, whole.threshold)), sample)
    for part in (part for part in at_stake if part["size"] and part["covered"] < _FAIRLY_COVERED):
        warn(
            f"The threshold also cuts the {part['evidence']} entries, but the verdicts say next to nothing of them. "
            f"Have some judged: `dialex annotate export words --evidence {part['evidence']} --below`."
        )
    interval = precision([one for one in sample.judged if one.item.score >= threshold])
    return {
        "kind": whole.kind,
        "goal": "f1" if target is None else f"precision {target}",
        "judged": len(sample.judged),
        "candidates": len(whole.items) - len(sample.unrepresented),
        "threshold": threshold,
        "kept": sum(item.score >= threshold for item in whole.items),
        "cross_validated": cross_validated(verdicts, target, seed),
        "on_the_judged": quality(verdicts, verdicts.scores >= threshold)
        | {end: interval[end] for end in ("low", "high")},
        "previous": {"threshold": whole.threshold} | quality(verdicts, verdicts.scores >= whole.threshold),
        "by_evidence": by_evidence(whole._replace(threshold=threshold), sample),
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
    found, step = Workspace.find(workspace), step_of(kind)
    with found.locked() if apply else nullcontext():
        if not found.has(step):
            raise WorkspaceError(f"{found.path} has no scored {kind}. Run `dialex {step}` first.")
        result = _chosen(found, kind, precision, seed) if threshold is None else {"kind": kind, "threshold": threshold}
        earlier, origin, applied = found.settings(step), "judgements" if threshold is None else "user", None
        if threshold == earlier["threshold"]:
            origin = earlier.get("threshold_from", origin)
        if apply:
            found.stage_settings(step, earlier | {"threshold": result["threshold"], "threshold_from": origin})
            found.save()
            applied = len(found.pairs() if kind == "sentences" else found.entries())
        stale = [name for name in found.manifest["steps"] if found.changed_inputs(name)]
    return Figures(result | {"workspace": str(found.path), "applied": applied, "stale": stale})
