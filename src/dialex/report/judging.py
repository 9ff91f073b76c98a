"""The report's section on human judgements."""

from typing import Any

import numpy as np

from dialex.judging.estimates import weigh
from dialex.judging.population import population, step_of
from dialex.judging.sampling import stored_draws
from dialex.judging.summary import summarise
from dialex.judging.threshold_choice import is_enough
from dialex.judging.thresholds import curve
from dialex.workspace.folder import Workspace
from dialex.workspace.verdicts import GRADES, Kind, latest, min_grade_of, settled, stored_answers


def judging_section(workspace: Workspace, kind: Kind) -> dict[str, Any] | None:
    if not (answers := latest(stored_answers(workspace), kind)):
        return None
    section = summarise(answers, kind, min_grade_of(workspace), workspace)
    section |= {"by_grade": [], "curve": []}
    if not workspace.has(step_of(kind)):
        return section
    whole = population(workspace, kind).scored
    score_of = {item.id: item.score for item in whole.items}
    for grade in GRADES[kind]:
        if scores := [score_of[a.id] for a in answers if (a.round, a.label) == ("first", grade) and a.id in score_of]:
            spread = np.percentile(scores, [5, 25, 50, 75, 95]).tolist()
            section["by_grade"].append({"grade": grade, "answers": len(scores), "spread": spread})
    sample = weigh(whole, settled(workspace, kind), stored_draws(workspace))
    if is_enough([one.right for one in sample.judged]):
        section["curve"] = curve(sample.verdicts(), whole.threshold)
    return section
