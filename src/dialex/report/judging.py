"""The report's section on human judgements."""

from collections import defaultdict
from typing import Any

import numpy as np

from dialex.judging.estimates import weigh
from dialex.judging.population import population, step_of
from dialex.judging.sampling import stored_draws
from dialex.judging.summary import summarise
from dialex.judging.threshold_choice import as_verdicts, is_enough
from dialex.judging.thresholds import curve
from dialex.workspace.folder import Workspace
from dialex.workspace.verdicts import GRADES, Kind, latest, min_grade_of, settled, stored_answers


def judging_section(workspace: Workspace, kind: Kind) -> dict[str, Any] | None:
    if not (answers := latest(stored_answers(workspace), kind)):
        return None
    section: dict[str, Any] = summarise(answers, kind, min_grade_of(workspace), workspace) | {
        "by_grade": [],
        "curve": [],
    }
    if not workspace.has(step_of(kind)):
        return section
    whole, scores = population(workspace, kind), defaultdict(list)
    score_of = {item.id: item.score for item in whole.items}
    for answer in answers:
        if answer.round == "first" and answer.id in score_of:
            scores[answer.label].append(score_of[answer.id])
    section["by_grade"] = [
        {
            "grade": grade,
            "answers": len(scores[grade]),
            "spread": np.percentile(scores[grade], [5, 25, 50, 75, 95]).tolist(),
        }
        for grade in GRADES[kind]
        if scores[grade]
    ]
    sample = weigh(whole, settled(workspace, kind), stored_draws(workspace))
    if is_enough([one.right for one in sample.judged]):
        section["curve"] = curve(as_verdicts(sample), whole.threshold)
    return section
