"""Split pairs by page, so that no page, sentence or stub pattern is in two parts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.datasets.benchmark import SPLITS
from dialex.formats.datasets.segments import Segment, lot
from dialex.grouping import grouped
from dialex.mt.data.splitting import has_seen_pattern, is_seen, marks, text_mark
from dialex.text.normal import clean
from dialex.workspace.records import Pair


class Parts(NamedTuple):
    pairs: dict[str, list[Pair]]
    dropped: Counter[str]
    by_page: bool


def _units(pairs: Sequence[Pair], by_page: bool) -> dict[str, list[Pair]]:
    """Pairs are together if they share either side's page, or with no page, their standard sentence."""
    from scipy.cluster.hierarchy import DisjointSet

    def keys(pair: Pair) -> list[str]:
        titles = {"dialect": pair.dialect_title, "standard": pair.standard_title}
        return [f"{side} {title}" for side, title in titles.items() if title and by_page] or [text_mark(pair.standard)]

    linked = DisjointSet(key for pair in pairs for key in keys(pair))
    for own in map(keys, pairs):
        linked.merge(own[0], own[-1])
    names = {key: name for subset in linked.subsets() for name in [min(subset)] for key in subset}
    return grouped(pairs, lambda pair: names[keys(pair)[0]])


def _drawn(units: Mapping[str, list[Pair]], shares: Mapping[str, float], seed: int) -> dict[str, list[Pair]]:
    """Units in a seeded order. One that would take a part further from its share is passed over."""
    rest, total = sorted(units, key=lambda unit: lot(seed, f"split {unit}")), sum(map(len, units.values()))
    is_trained, parts = sum(shares.values()) < 1 - 1e-9, {}
    for name, share in shares.items():
        size, taken = 0, set()
        for unit in rest:
            if size + len(units[unit]) / 2 <= share * total:
                taken.add(unit)
                size += len(units[unit])
        if share and rest and not taken:
            taken.add(min(rest, key=lambda unit: len(units[unit])))
        parts[name] = [pair for unit in rest if unit in taken for pair in units[unit]]
        rest = [unit for unit in rest if unit not in taken]
    parts.setdefault("train", [])
    parts["train" if is_trained else "test"] += [pair for unit in rest for pair in units[unit]]
    return parts


def split_pairs(pairs: Sequence[Pair], shares: Mapping[str, float], seed: int) -> Parts:
    """`shares` are those of test and dev. Stubs of one pattern stand on so many pages that no split could keep them
    together, so those that train has are dropped from dev, and those of either from test."""
    by_page = any(pair.dialect_title or pair.standard_title for pair in pairs)
    wanted = sum(share > 1e-9 for share in (*shares.values(), 1 - sum(shares.values())))
    if len(units := _units(pairs, by_page)) < wanted and by_page:
        warn(f"The pairs are from only {len(units)} pages, so they are split by sentence, and the parts share pages.")
        units = _units(pairs, by_page := False)
    drawn, parts, known = _drawn(units, shares, seed), Parts({}, Counter(), by_page), set[str]()
    for name in SPLITS:
        kept = {}
        for pair in drawn[name]:
            segment = Segment(clean(pair.dialect), clean(pair.standard), pattern=pair.pattern)
            if is_seen(segment, known):
                parts.dropped["one of its sentences is in another split"] += 1
            elif has_seen_pattern(segment, known):
                parts.dropped["its pattern is in another split"] += 1
            else:
                kept[pair] = segment
        known |= marks(kept.values())
        parts.pairs[name] = list(kept)
    if not parts.pairs["test"]:
        raise InputError("No pair is left for the test split. Raise --test-share, or try another --seed or more data.")
    if shares["dev"] and not parts.pairs["dev"]:
        warn("No pair is left for the dev split. Raise --dev-share, or try another --seed.")
    return parts
