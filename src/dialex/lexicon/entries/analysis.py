"""What a lexicon shows about its dialect."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from statistics import StatisticsError, correlation, fmean
from typing import Any, TypeAlias

from dialex.lexicon.selecting import kind_counts, kind_rank
from dialex.text.similarity import is_vowel
from dialex.text.sounds import Change, changes
from dialex.workspace.records import INFERRED, Entry

Showing: TypeAlias = dict[tuple[str, str], list[Entry]]

_DISTANCE_BINS = 10
_SHOWN = 25
_OF_A_KIND = 4
_LONGEST_CORRESPONDENCE = 3


def _by_quartile(entries: Sequence[Entry], by_standard: bool) -> Iterator[dict[str, Any]]:
    for quartile in (1, 2, 3, 4):
        inside = [entry for entry in entries if entry.quartile == quartile]
        frequencies = [entry.frequency_of(by_standard) for entry in inside]
        yield {
            "quartile": quartile,
            "entries": len(inside),
            "lowest_frequency": min(frequencies, default=None),
            "highest_frequency": max(frequencies, default=None),
            **{
                f"mean_{field}": round(fmean(getattr(entry, field) for entry in inside), 4) if inside else None
                for field in ("score", "edit_distance")
            },
        }


def _distances(entries: Sequence[Entry]) -> dict[str, Any]:
    """The last bin is open: the distance passes 1 where one word is much longer."""
    aligned = [entry for entry in entries if entry.count and entry.status != "added"]
    bins: list[list[float]] = [[] for _ in range(_DISTANCE_BINS + 1)]
    for entry in aligned:
        bins[min(int(entry.edit_distance * _DISTANCE_BINS + 1e-9), _DISTANCE_BINS)].append(entry.probability)
    try:
        pearson = round(correlation([e.edit_distance for e in aligned], [e.probability for e in aligned]), 4)
    except StatisticsError:
        pearson = None
    histogram = [
        {
            "from": n / _DISTANCE_BINS,
            "entries": len(inside),
            "mean_probability": round(fmean(inside), 4) if inside else None,
        }
        for n, inside in enumerate(bins)
    ]
    return {"histogram": histogram, "correlation_with_probability": pearson}


def _parts(change: Change) -> list[Change]:
    """`al` to `oi` is two changes, one of a vowel and one of a consonant, but `ei` to `oa` is one."""
    dialect, standard = (side.removesuffix("$") for side in change)
    if len(dialect) == len(standard) == 2 and is_vowel(standard[0]) != is_vowel(standard[1]):
        return [Change(dialect[0], standard[0]), Change(dialect[1], standard[1])]
    return [change]


def correspondences(entries: Sequence[Entry]) -> Showing:
    """The commonest, from the standard to the dialect as dialectologists write them, each with its entries."""
    showing: Showing = defaultdict(list)
    for entry in entries:
        if entry.has_links and entry.looks_alike and " " not in entry.dialect + entry.standard:
            for change in {part for whole in changes(*entry.key) for part in _parts(whole)}:
                standard, dialect = ("-" + side[:-1] if side.endswith("$") else side for side in reversed(change))
                if max(len(standard.lstrip("-")), len(dialect.lstrip("-"))) <= _LONGEST_CORRESPONDENCE:
                    showing[standard, dialect].append(entry)
    commonest = sorted(showing, key=lambda change: (-len(showing[change]), change))[:_SHOWN]
    return {(s + "∅" * (not s.strip("-")), d + "∅" * (not d.strip("-"))): showing[s, d] for s, d in commonest}


def _described(showing: Showing) -> list[dict[str, Any]]:
    return [
        {
            "standard": standard,
            "dialect": dialect,
            "entries": len(entries),
            "examples": [
                [entry.standard, entry.dialect]
                # Pairs that show this change and no other come first.
                for entry in sorted(entries, key=lambda e: (len(list(changes(*e.key))), -e.witnesses))[:3]
            ],
        }
        for (standard, dialect), entries in showing.items()
    ]


def _is_short(entry: Entry) -> bool:
    """Such words make poor examples: an article has no look-alike only because one letter is most of it."""
    return min(len(entry.dialect), len(entry.standard)) < 4


def _own_words(entries: Sequence[Entry]) -> list[Entry]:
    unlike = [e for e in entries if not e.looks_alike and not e.is_name and e.evidence != INFERRED]
    return sorted(unlike, key=lambda e: (kind_rank(e), _is_short(e), e.similarity > 0.45, -e.score, e.key))


def _by_kind(entries: Sequence[Entry]) -> Iterator[dict[str, Any]]:
    for kind, count in kind_counts(entries).items():
        best = nsmallest(_OF_A_KIND, (e for e in entries if e.kind == kind), lambda e: (_is_short(e), -e.count, e.key))
        yield {"kind": kind, "entries": count, "examples": [[entry.dialect, entry.standard] for entry in best]}


def analyse(entries: Sequence[Entry], by_standard: bool, showing: Showing | None = None) -> dict[str, Any]:
    """`showing` saves finding the `correspondences` again."""
    # Inferred entries are look-alikes by construction, and would bias the figures.
    own, linked = _own_words(entries), [entry for entry in entries if entry.has_links]
    return {
        "kinds": list(_by_kind(entries)),
        "quartile_by": "standard" if by_standard else "dialect",
        "quartiles": list(_by_quartile(linked, by_standard)),
        "edit_distance": _distances(linked),
        "correspondences": _described(correspondences(entries) if showing is None else showing),
        "no_look_alike": {"entries": len(own), "best": [[e.dialect, e.standard, e.score] for e in own[: 4 * _SHOWN]]},
    }
