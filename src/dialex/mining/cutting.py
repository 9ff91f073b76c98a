"""From candidates to the bitext: a threshold, overruled by the judges' verdicts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dialex.files import tsv
from dialex.mining.candidates import BELOW_THRESHOLD
from dialex.records import Pair
from dialex.verdicts import settled
from dialex.workspace import BITEXT, CANDIDATES, Workspace

_JUDGED_WRONG = "judged wrong"
_JOINED = "joined to the sentence before"


def cut_bitext(
    record: dict[str, Any], candidates: Sequence[Pair], workspace: Workspace
) -> tuple[list[Pair], dict[str, Any]]:
    """The pairs to keep at the record's threshold, and the record with its counts brought up to date."""
    right, threshold = settled(workspace, "sentences"), record["settings"]["threshold"]
    pairs = [pair for pair in candidates if right.get(pair.id, (pair.score or 0) >= threshold)]
    dropped = Counter(record["dropped"]["dialect_sentences"])
    wrong = (pair for pair in candidates if right.get(pair.id) is False and (pair.score or 0) >= threshold)
    dropped[_JUDGED_WRONG] = sum(1 + (pair.shape == "2-1") for pair in wrong)
    dropped[_JOINED] = sum(pair.shape == "2-1" for pair in pairs)
    dropped[BELOW_THRESHOLD] += record["counts"]["dialect_sentences"] - len(pairs) - dropped.total()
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
