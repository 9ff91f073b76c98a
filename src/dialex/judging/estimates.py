"""From verdicts on a sample to precision: by stratum, and for the whole bitext or lexicon.

Everything here looks at the candidates and their scores. That verdicts remove and keep items in the outputs can't
flatter it.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dialex.grouping import grouped
from dialex.judging.population import Item, Population, evidence_in, kinds_in, within_kinds
from dialex.judging.sampling import Draw, chance_among_stubs
from dialex.judging.thresholds import Verdicts
from dialex.lexicon.selecting import Wanted
from dialex.workspace.records import EVIDENCE, KINDS, LINKED

_Z = 1.959963984540054  # The normal distribution's 97.5th percentile.


class Weighted(NamedTuple):
    item: Item
    right: bool
    weight: float
    """How many candidates this one stands for."""


class Sample(NamedTuple):
    judged: list[Weighted]
    unrepresented: list[Item]
    """Candidates in strata with no verdict."""
    not_drawn: int
    """Judged candidates that no export drew. They are taken for a random part of their stratum."""
    peers: Mapping[str, Mapping[str, Sequence[str]]] = {}
    """By evidence and kind of entry: the kinds that every export treated alike. Empty if none picked by kind."""

    def stratum_of(self, item: Item) -> str:
        return within_kinds(item.stratum, self.peers.get(item.evidence, {}).get(item.entry_kind, ()))

    def verdicts(self) -> Verdicts:
        rows = ((one.item.score, one.right, one.weight) for one in self.judged)
        return Verdicts(*map(np.array, zip(*rows, strict=True)))


def _weights(relative_chances: Sequence[float], size: int) -> list[float]:
    """One over each chance, scaled to add up to the stratum's size, and never under 1."""
    from scipy.optimize import brentq

    def at(scale: float) -> list[float]:
        return [max(1.0, scale / chance) for chance in relative_chances]

    return at(brentq(lambda scale: sum(at(scale)) - size, 0, size + 1) if len(relative_chances) < size else 0)


def _peers(filters: Collection[Sequence[str]]) -> dict[str, list[str]]:
    """A sample of some kinds says nothing of the others."""
    return {
        kind: [other for other in KINDS if all((kind in chosen) == (other in chosen) for chosen in filters)]
        for kind in (KINDS if filters else ())
    }


def _is_astray(item: Item, drawn_in: str) -> bool:
    """An entry that was drawn for a kind or an evidence that it no longer has is no random part of its new one."""
    return not Wanted(kinds_in(drawn_in), (evidence_in(drawn_in),)).admits(item.entry_kind, item.evidence)


def weigh(whole: Population, right: Mapping[str, bool], draws: Sequence[Draw]) -> Sample:
    """Within a stratum, only the cap on stubs makes one item likelier to be drawn than another.

    So the weights follow from that and from the stratum's size, and not from the chance in any one export. They then
    hold for a pilot and a main sample together, for sheets that came back half done, and for ones never sent.
    """
    own = [draw for draw in draws if draw.kind == whole.kind]
    drawn, stubs = {draw.id for draw in own}, Counter(item.pattern for item in whole.items if item.pattern)
    cuts, peers, drawn_in = {}, {}, {draw.id: draw.stratum for draw in own}
    for name in EVIDENCE:
        alike = [draw for draw in own if evidence_in(draw.stratum) == name]
        # Words under the threshold of their day were sampled at another rate, or not at all.
        cuts[name] = sorted({draw.threshold for draw in alike} or {whole.threshold}) if whole.kind == "words" else []
        peers[name] = _peers({kinds_in(draw.stratum) for draw in alike} - {()})
    sample = Sample([], [], sum(item.id in right and item.id not in drawn for item in whole.items), peers)
    strata: dict[tuple[str, int, str], list[Item]] = defaultdict(list)
    for item in whole.items:
        alone = item.id if item.id in drawn and _is_astray(item, drawn_in[item.id]) else ""
        strata[sample.stratum_of(item), bisect_right(cuts[item.evidence], item.score), alone].append(item)
    for items in strata.values():
        if not (judged := [item for item in items if item.id in right]):
            sample.unrepresented.extend(items)
            continue
        chances = [chance_among_stubs(stubs[item.pattern]) if item.id in drawn else 1.0 for item in judged]
        weights = _weights(chances, len(items))
        sample.judged.extend(Weighted(item, right[item.id], w) for item, w in zip(judged, weights, strict=True))
    return sample


def precision(judged: Sequence[Weighted]) -> dict[str, Any]:
    """With a 95% Wilson interval on Kish's effective sample size, which is the count where weights are equal."""
    counts = {"judged": len(judged), "right": sum(one.right for one in judged)}
    if not judged:
        return counts | dict.fromkeys(("precision", "low", "high"))
    total = sum(one.weight for one in judged)
    share, size = sum(one.weight for one in judged if one.right) / total, total**2 / sum(o.weight**2 for o in judged)
    centre, reach = share + _Z**2 / (2 * size), _Z * (share * (1 - share) / size + (_Z / (2 * size)) ** 2) ** 0.5
    low, high = (min(max(end / (1 + _Z**2 / size), 0.0), 1.0) for end in (centre - reach, centre + reach))
    return counts | {"precision": round(share, 4), "low": round(float(low), 4), "high": round(float(high), 4)}


def by_stratum(whole: Population, sample: Sample) -> list[dict[str, Any]]:
    """Every score band; but for words, only the part of each quartile that the threshold keeps."""
    lowest = whole.threshold if whole.kind == "words" else 0.0
    sizes = Counter(sample.stratum_of(item) for item in whole.items if item.score >= lowest)
    kept = (one for one in sample.judged if one.item.score >= lowest)
    judged = grouped(kept, lambda one: sample.stratum_of(one.item))
    ordered = sorted(sizes, key=lambda stratum: (evidence_in(stratum) != LINKED, stratum))
    return [{"stratum": stratum, "size": sizes[stratum]} | precision(judged[stratum]) for stratum in ordered]


def estimate(whole: Population, sample: Sample) -> dict[str, Any]:
    """For all that the threshold keeps. `covered` is the share of it in strata that have verdicts."""
    size = sum(item.score >= whole.threshold for item in whole.items)
    unseen = sum(item.score >= whole.threshold for item in sample.unrepresented)
    kept = [one for one in sample.judged if one.item.score >= whole.threshold]
    covered = round(1 - unseen / size, 4) if size else None
    return {"threshold": whole.threshold, "size": size, "covered": covered} | precision(kept)


def by_evidence(whole: Population, sample: Sample) -> list[dict[str, Any]]:
    """The estimate for each. Empty if all candidates are linked."""
    present, rows = {item.evidence for item in whole.items}, []
    for name in (name for name in EVIDENCE if name in present and present != {LINKED}):
        part = sample._replace(
            judged=[one for one in sample.judged if one.item.evidence == name],
            unrepresented=[item for item in sample.unrepresented if item.evidence == name],
        )
        rows.append({"evidence": name} | estimate(whole.with_evidence(name), part))
    return rows
