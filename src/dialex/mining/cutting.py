"""From candidates to the bitext: a threshold, overruled by the judges' verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from scipy.special import expit

from dialex.formats.writing import tsv
from dialex.mining.selection import BELOW_THRESHOLD
from dialex.workspace.folder import BITEXT, CANDIDATES, Workspace
from dialex.workspace.manifest import MineRecord
from dialex.workspace.records import DECIMALS, Pair
from dialex.workspace.verdicts import settled

_JUDGED_WRONG = "judged wrong"
_JOINED = "joined to the sentence before"


def dialect_sentences(pair: Pair) -> int:
    return int(pair.shape[0]) if pair.shape[:1].isdigit() else 1


def _estimated_precision(record: MineRecord, pairs: Sequence[Pair], right: Mapping[str, bool]) -> float | None:
    """The pairs' mean probability. None for a run that has none, as under `--paper`."""
    settings, line = record["settings"], record.get("margin_odds")
    if not pairs or (settings["method"] == "encoder" and not settings.get("ordered") and not line):
        return None
    chances = [pair.score or 0.0 for pair in pairs]
    if line:
        chances = [float(expit(line["slope"] * (score - line["even"]))) for score in chances]
    return round(fmean(right.get(pair.id, chance) for pair, chance in zip(pairs, chances, strict=True)), DECIMALS)


def cut_bitext(
    record: MineRecord, candidates: Sequence[Pair], workspace: Workspace, counted_as_paired: int
) -> tuple[list[Pair], MineRecord]:
    """The pairs to keep at the record's threshold, and the record with its counts brought up to date.

    `counted_as_paired` is how many dialect sentences the record has as kept, joined or judged wrong.
    """
    right, threshold = settled(workspace, "sentences"), record["settings"]["threshold"]
    pairs = [pair for pair in candidates if right.get(pair.id, (pair.score or 0) >= threshold)]
    dropped = Counter(record["dropped"]["dialect_sentences"])
    wrong = (pair for pair in candidates if right.get(pair.id) is False and (pair.score or 0) >= threshold)
    dropped[_JUDGED_WRONG] = sum(map(dialect_sentences, wrong))
    dropped[_JOINED] = sum(map(dialect_sentences, pairs)) - len(pairs)
    dropped[BELOW_THRESHOLD] += counted_as_paired - sum(map(dialect_sentences, pairs)) - dropped[_JUDGED_WRONG]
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
    dropped = Counter(record["dropped"]["dialect_sentences"])
    paired = record["counts"]["pairs"] + dropped[_JOINED] + dropped[_JUDGED_WRONG]
    pairs, record = cut_bitext(record | {"settings": settings}, workspace.pairs(CANDIDATES), workspace, paired)
    workspace.amend("mine", record, {BITEXT: tsv(Pair._fields, pairs)})
    return len(pairs)
