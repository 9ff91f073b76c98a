"""What the manifest says of mined sources, once the threshold, the verdicts and people's edits have cut them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from dialex.grouping import by_count
from dialex.workspace.manifest import MineRecord
from dialex.workspace.records import DECIMALS, Pair

_BELOW_THRESHOLD = "no partner above the threshold"
JUDGED_WRONG, DELETED = "judged wrong", "deleted by an edit"
_JOINED = "joined to the sentence before"


def _dialect_sentences(pair: Pair) -> int:
    return int(pair.shape[0]) if pair.shape[:1].isdigit() else 1


def _estimated_precision(record: MineRecord, pairs: Sequence[Pair], right: Mapping[str, bool]) -> float | None:
    """The pairs' mean probability of being right and whole. None for a run that has none, as under `--paper`."""
    settings, line = record["settings"], record.get("margin_odds")
    if not pairs or (settings["method"] == "encoder" and not settings.get("ordered") and not line):
        return None
    chances = [pair.score or 0.0 for pair in pairs]
    if line:
        chances = [(1 + math.tanh(line["slope"] * (score - line["even"]) / 2)) / 2 for score in chances]
    if one_sided := record.get("one_sided"):
        chances = [chance * (1 - one_sided[min(max(int(chance * 10), 0), 9)]) for chance in chances]
    return round(fmean(right.get(pair.id, chance) for pair, chance in zip(pairs, chances, strict=True)), DECIMALS)


def counted(
    record: MineRecord, candidates: Sequence[Pair], right: Mapping[str, bool], deleted: Sequence[Pair]
) -> MineRecord:
    """The record with its counts brought up to date."""
    threshold = record["settings"]["threshold"]
    pairs = [pair for pair in candidates if right.get(pair.id, (pair.score or 0) >= threshold)]
    dropped = Counter(record["dropped"]["dialect_sentences"])
    wrong = (pair for pair in candidates if right.get(pair.id) is False and (pair.score or 0) >= threshold)
    dropped[JUDGED_WRONG] = sum(map(_dialect_sentences, wrong))
    dropped[DELETED] = sum(map(_dialect_sentences, deleted))
    dropped[_JOINED] = sum(map(_dialect_sentences, pairs)) - len(pairs)
    dropped[_BELOW_THRESHOLD] += record["counts"]["dialect_sentences"] - len(pairs) - dropped.total()
    if "estimated_precision" in record:  # The scores of a run from before there was one are no probabilities.
        record = record | {"estimated_precision": _estimated_precision(record, pairs, right)}
    return record | {
        "counts": record["counts"] | {"pairs": len(pairs)},
        "dropped": record["dropped"] | {"dialect_sentences": by_count(dropped)},
    }


def summed(records: Sequence[MineRecord]) -> MineRecord:
    """One record for several sources. What does not add up, such as the settings, is the first one's."""
    first, counts = records[0], dict[str, Any](records[0]["counts"])
    if len(records) == 1:
        return first
    for name in ("pages", "dialect_sentences", "standard_sentences", "candidates", "pairs", "embedded"):
        if any(name in record["counts"] for record in records):
            counts[name] = sum(record["counts"].get(name, 0) for record in records)
    if "embedded" in counts:
        sentences = counts["dialect_sentences"] + counts["standard_sentences"]
        counts["embedded_share"] = round(counts["embedded"] / max(sentences, 1), DECIMALS)
    estimates = [(r.get("estimated_precision"), r["counts"]["pairs"]) for r in records if r["counts"]["pairs"]]
    is_known = estimates and all(estimate is not None for estimate, _ in estimates)
    right = sum((estimate or 0) * pairs for estimate, pairs in estimates)
    total: MineRecord = first | {
        "calibrated": all(record["calibrated"] for record in records),
        "estimated_precision": round(right / counts["pairs"], DECIMALS) if is_known else None,
        "inputs": [known for record in records for known in record["inputs"]],
        "counts": counts,
        "dropped": {
            kind: by_count(sum((Counter(record["dropped"][kind]) for record in records), Counter()))
            for kind in first["dropped"]
        },
    }
    return total
