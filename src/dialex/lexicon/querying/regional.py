"""`regions`: the words that set a region, or a variety, apart from the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from dialex.errors import InputError, warn
from dialex.formats.arguments import listed, public
from dialex.formats.tables.in_memory import File
from dialex.grouping import grouped
from dialex.lexicon.articles.grouping import collation_in
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.places import VARIETY, Places
from dialex.lexicon.selecting import Wanted
from dialex.results import Result
from dialex.text.normal import place_key
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import TEXT_WORDS
from dialex.workspace.records import LISTED, Entry, Key, Pair, by_linked_key, frame_of

if TYPE_CHECKING:
    import pandas as pd

Unit: TypeAlias = tuple[str, str]
"""A region, and a place, page or sentence in it."""

_PAIRS_ONLY = (
    "Only sentence pairs are tested: untranslated text and word lists do not tell who had reason to use a word."
)


class RegionalWord(NamedTuple):
    region: str
    dialect: str
    standard: str
    kind: str
    inside: int
    """The votes of the region's units for this rendering."""
    inside_of: int
    """The region's units whose text has the standard word."""
    outside: int
    outside_of: int
    p: float = 1.0
    q: float = 1.0
    """`p`, corrected for the number of tests."""


@dataclass(frozen=True)
class Regions(Result):
    level: str
    unit: str
    """`places`, or `texts`, which are pages or else sentences."""
    units: dict[str, int]
    """By region."""
    tests: int
    words: list[RegionalWord]

    @property
    def table(self) -> "pd.DataFrame":
        return frame_of(self.words, RegionalWord._fields)


def _units(pairs: Sequence[Pair], places: Places) -> tuple[dict[Pair, Unit], str]:
    """Where no region has two places, only its texts are left to compare."""
    regions = {pair: pair.variety if places.level == VARIETY else places.region_of(pair) for pair in pairs}
    placed = {pair: region for pair, region in regions.items() if region}
    if len(set(placed.values())) < 2:
        raise InputError(
            "It takes pairs from two regions or varieties. Give your table a column `variety` or `region`."
        )
    units = {pair: (region, places.place_of(pair)) for pair, region in placed.items()}
    has_places = len(set(units.values())) > len(set(placed.values()))
    if len(placed) < len(regions):
        warn(f"{len(regions) - len(placed):,} pairs have no {places.level}, and are left out.")
    if has_places:
        return units, "places"
    warn(
        f"No {places.level} has several places, so its pages or sentences count as independent. What sets it apart may "
        "be one writer's habit."
    )
    return {pair: (region, pair.dialect_title or pair.pattern) for pair, region in placed.items()}, "texts"


def _tables(found: Workspace, units: Mapping[Pair, Unit], entries: Sequence[Entry]) -> Iterator[RegionalWord]:
    """A unit has one vote on a standard word, however much it wrote, and divides it among its renderings."""
    by_key, known, meant = {entry.key: entry for entry in entries}, by_linked_key(entries), defaultdict(set)
    for linked, key in known.items():
        meant[linked[1]].add(key[1])
    chances: dict[str, Counter[Unit]] = defaultdict(Counter)
    uses: dict[Key, Counter[Unit]] = defaultdict(Counter)
    for pair, sentence in Concordance(found).sentences(units):
        phrases = meant.keys() & (text for length in (1, 2) for text, _ in sentence.phrases(1, length))
        for standard in set().union(*map(meant.__getitem__, phrases)):
            chances[standard][units[pair]] += 1
        for key in {key for key, *_ in sentence.entry_keys(known)}:
            uses[key][units[pair]] += 1
    voters = {phrase: Counter(region for region, _ in asked) for phrase, asked in chances.items()}
    for key in sorted(uses):
        votes: dict[str, float] = defaultdict(float)
        for unit, count in uses[key].items():
            votes[unit[0]] += count / chances[key[1]][unit]
        entry, total = by_key[key], sum(votes.values())
        for region, size in voters[key[1]].items():
            if others := len(chances[key[1]]) - size:
                inside, outside = round(votes[region]), round(total - votes[region])
                yield RegionalWord(region, entry.dialect, entry.standard, entry.kind, inside, size, outside, others)


def tested(tables: Sequence[RegionalWord], alpha: float) -> list[RegionalWord]:
    """Fisher's exact test, one-sided, with Benjamini and Hochberg's correction.

    A table whose margins allow no p under `alpha` is no test, and is left out so as not to weaken the others.
    """
    import numpy as np
    from scipy.stats import false_discovery_control, hypergeom

    if not tables:
        return []
    distinct, which = np.unique([table[4:8] for table in tables], axis=0, return_inverse=True)
    inside, inside_of, outside, outside_of = distinct.T
    votes, voters = inside + outside, inside_of + outside_of
    p, lowest = (
        hypergeom.sf(n - 1, voters, votes, inside_of)[which.ravel()] for n in (inside, np.minimum(votes, inside_of))
    )
    if not (possible := np.flatnonzero(lowest <= alpha).tolist()):
        return []
    q = false_discovery_control(p[possible].clip(0, 1))
    return [tables[n]._replace(p=float(p[n]), q=float(corrected)) for n, corrected in zip(possible, q, strict=True)]


@public
def regions(
    workspace: Where = None,
    *,
    names: str | Sequence[str] = (),
    groups: File | None = None,
    level: str | None = None,
    kinds: str | Sequence[str] = (),
    evidence: str | Sequence[str] = (),
    alpha: float = 0.05,
    encoding: str | None = None,
) -> Regions:
    """The entries that more of a region's places use than chance explains. `alpha` is the false discovery rate.

    `names` picks the regions to report. All are tested either way.
    """
    if not 0 < alpha <= 1:
        raise InputError("--alpha must lie between 0 and 1, such as 0.05.")
    found = Workspace.find(workspace)
    pairs = [pair for pair in found.pairs(found.step("align")["bitext"]) if pair.dialect and pair.standard]
    entries, places = Wanted.of(kinds, evidence).in_lexicon(found.shown_entries()), Places(pairs, groups, level)
    if found.file(TEXT_WORDS).exists() or any(entry.evidence == LISTED and entry.varieties for entry in entries):
        if not pairs:
            raise InputError(
                f"{_PAIRS_ONLY} This lexicon has none. See `dialex export --variety` for a region's words."
            )
        warn(_PAIRS_ONLY)
    units, unit = _units(pairs, places)
    counts = Counter(region for region, _ in set(units.values()))
    sizes = {region: counts[region] for region in collation_in(found, "standard").in_order(counts)}
    wanted = {place_key(name): name for name in listed(names)}
    if unknown := sorted(wanted.keys() - set(map(place_key, sizes))):
        raise InputError(f"There is no {places.level} {wanted[unknown[0]]!r}. Choose from {', '.join(sizes)}.")
    sizes = {region: size for region, size in sizes.items() if not wanted or place_key(region) in wanted}
    tests = tested(list(_tables(found, units, entries)), alpha)
    words, spelt = grouped((w for w in tests if w.q <= alpha), lambda w: w.region), collation_in(found, "dialect").key
    ranked = [word for region in sizes for word in sorted(words[region], key=lambda w: (w.p, spelt(w.dialect), w))]
    return Regions(places.level, unit, sizes, len(tests), ranked)
