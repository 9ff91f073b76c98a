"""From candidates to the bitext: a threshold, overruled by the judges' verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from scipy.special import expit

from dialex.files import tsv
from dialex.mining.candidates import BELOW_THRESHOLD
from dialex.records import DECIMALS, Pair
from dialex.verdicts import settled
from dialex.workspace import BITEXT, CANDIDATES, Workspace

_JUDGED_WRONG = "judged wrong"
_JOINED = "joined to the sentence before"


def _dialect_sentences(pair: Pair) -> int:
    return int(pair.shape[0]) if pair.shape[:1].isdigit() else 1


def _estimated_precision(record: Mapping[str, Any], pairs: Sequence[Pair], right: Mapping[str, bool]) -> float | None:
    """The pairs' mean probability. None for a run that has none, as under `--paper`."""
    settings, line = record["settings"], record.get("margin_odds")
    if not pairs or (settings["method"] == "encoder" and not settings["ordered"] and not line):
        return None
    chances = [pair.score or 0.0 for pair in pairs]
    if line:
        chances = [float(expit(line["slope"] * (score - line["even"]))) for score in chances]
    return round(fmean(right.get(pair.id, chance) for pair, chance in zip(pairs, chances, strict=True)), DECIMALS)


def cut_bitext(
    record: dict[str, Any], candidates: Sequence[Pair], workspace: Workspace
) -> tuple[list[Pair], dict[str, Any]]:
    """The pairs to keep at the record's threshold, and the record with its counts brought up to date."""
    right, threshold = settled(workspace, "sentences"), record["settings"]["threshold"]
    pairs = [pair for pair in candidates if right.get(pair.id, (pair.score or 0) >= threshold)]
    dropped = Counter(record["dropped"]["dialect_sentences"])
    wrong = (pair for pair in candidates if right.get(pair.id) is False and (pair.score or 0) >= threshold)
    dropped[_JUDGED_WRONG] = sum(map(_dialect_sentences, wrong))
    dropped[_JOINED] = sum(map(_dialect_sentences, pairs)) - len(pairs)
    dropped[BELOW_THRESHOLD] += record["counts"]["dialect_sentences"] - len(pairs) - dropped.total()
    if "estimated_precision" in record:  # The scores of a run from before there was one are no probabilities.
        record = record | {"estimated_precision": _estimated_precision(record, pairs, right)}
    return pairs, record | {
        "counts": record["counts"] | {"pairs": len(pairs)},
        "dropped": record["dropped"] | {"dialect_sentences": dict((+dropped).most_common())},
    }


def recut_bitext(workspace: Workspace, threshold: float, origin: str) -> int:
    """Rewrite the bitext from the stored candidates, which makes the lexicon stale. Returns its new size."""
    record = workspace.step("mine")
    settings = record["settings"] | {"threshold": threshold, "threshold_from": origin}
    pairs, record = cut_bitext(record | {"settings": settings}, workspace.pairs(CANDIDATES), workspace)
    workspace.amend("mine", record, {BITEXT: tsv(Pair._fields, pairs)})
    return len(pairs)
