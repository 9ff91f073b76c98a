"""What all the answers of one kind add up to."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dialex.grouping import grouped
from dialex.judging.agreement import agreement
from dialex.judging.estimates import by_evidence, by_stratum, estimate, weigh
from dialex.judging.population import population, step_of
from dialex.judging.returns.identity import is_nameless
from dialex.judging.sampling import stored_draws
from dialex.judging.wording import BOXES
from dialex.workspace.folder import Workspace
from dialex.workspace.verdicts import ABSTENTIONS, GRADES, Answer, Kind, decided, verdicts

_TOO_MANY_FOR_CHANCE = 5


def _of_judge(judge: str, given: Sequence[Answer], kind: Kind) -> dict[str, Any]:
    own = [answer for answer in given if answer.round == "first"]
    labels = Counter(answer.label for answer in own)
    return {
        "judge": judge,
        "labels": {label: labels[label] for label in GRADES[kind] + ABSTENTIONS[kind] if labels[label]},
        "abstentions": sum(not answer.is_graded for answer in own),
        "resolutions": len(given) - len(own),
        "differences": dict(Counter(answer.difference for answer in own if answer.difference).most_common()),
        "boxes": {box: sum(bool(getattr(answer, box)) for answer in own) for box in BOXES[kind]},
    }


def summarise(answers: Sequence[Answer], kind: Kind, min_grade: int, workspace: Workspace | None) -> dict[str, Any]:
    """`answers` are the latest of this kind. Precision needs scores, and so a workspace that has the items."""
    found = verdicts(answers, min_grade)
    counts, caveats = Counter(found.values()), list[str]()
    summary: dict[str, Any] = {
        "kind": kind,
        "min_grade": min_grade if kind == "sentences" else None,
        "judges": [_of_judge(judge, own, kind) for judge, own in grouped(answers, lambda a: a.judge).items()],
        "verdicts": {verdict: counts[verdict] for verdict in ("right", "wrong", "open", "abstained")},
        "agreement": agreement(answers, kind),
        "strata": [],
        "estimate": None,
        "by_evidence": [],
        "caveats": caveats,
    }
    for pair in summary["agreement"]["pairs"]:
        if pair["exact"] == 1 and pair["n"] >= _TOO_MANY_FOR_CHANCE and any(map(is_nameless, pair["judges"])):
            caveats.append(
                f"{' and '.join(pair['judges'])} agree on all {pair['n']} items, and one has no name. If they are one "
                "person, agreement is inflated: give their rows one name in judgements.tsv."
            )
    if workspace is None or not (workspace.has(step_of(kind)) or workspace.has("align")):
        return summary
    whole = population(workspace, kind)
    right = decided(found)
    sample = weigh(whole, right, stored_draws(workspace))
    if elsewhere := len(right) - len(sample.judged):
        caveats.append(
            f"{elsewhere} judged pairs are not among the workspace's {kind}, and add nothing to its precision."
        )
    if sample.not_drawn:
        caveats.append(
            f"dialex did not draw {sample.not_drawn} judged {kind}. Estimates assume that they were picked at random."
        )
    if workspace.settings(step_of(kind)).get("threshold_from") == "judgements":
        caveats.append(
            "If these verdicts chose the threshold, the estimate at it is optimistic. Cite the cross-validated "
            "precision that `dialex calibrate` prints."
        )
    if sample.judged:
        summary |= {"strata": by_stratum(whole, sample), "estimate": estimate(whole, sample)}
        summary["by_evidence"] = by_evidence(whole, sample)
    return summary
