"""The part of a lexicon that is to be exported, with the sentences and the sources that it rests on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.in_memory import File
from dialex.lexicon.entries.describing import with_groups
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.narrowing import narrowed
from dialex.lexicon.querying.places import Places
from dialex.lexicon.selecting import Wanted
from dialex.text.normal import place_key
from dialex.workspace.attribution import lexicon_sources
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.naming import named
from dialex.workspace.records import Entry, Pair

_MOST_NAMED = 30


class Filters(NamedTuple):
    wanted: Wanted = Wanted()
    min_score: float | None = None
    min_count: int | None = None
    varieties: Sequence[str] = ()
    """Or regions."""
    sources: Sequence[str] = ()
    checked: bool | None = None

    def __str__(self) -> str:
        """As the flags that give it."""
        listed = {"--variety": self.varieties, "--source": self.sources}
        bounds = {"--min-score": self.min_score, "--min-count": self.min_count}
        flags = [str(self.wanted)] * bool(self.wanted)
        flags += [f"{flag} {name}" for flag, names in listed.items() for name in names]
        flags += [f"{flag} {bound:g}" for flag, bound in bounds.items() if bound is not None]
        return " ".join(flags + {None: [], True: ["--checked"], False: ["--unchecked"]}[self.checked])


@dataclass
class Selection:
    workspace: Workspace
    filters: Filters
    entries: list[Entry]
    attested: list[Pair]
    """Every attestation from the chosen varieties and sources."""
    places: Places
    corpus: Concordance
    sources: list[Source]
    dropped: dict[str, int]

    @property
    def notes(self) -> list[str]:
        """So that nobody takes a part for the whole."""
        return [f"Selected with: {flags}"] if (flags := str(self.filters)) else []

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """By id. Of several attestations, the first."""
        return {pair.id: pair for pair in reversed(self.attested)}


def _is_put_in(entry: Entry) -> bool:
    """By a correction, which overrules every threshold."""
    return entry.status in ("accepted", "added")


def is_checked(entry: Entry) -> bool:
    return _is_put_in(entry) or entry.status == "judged right"


def _of_sources(names: Sequence[str], known: list[Source]) -> list[Source]:
    if unknown := [name for name in names if not named(name, known)]:
        choices = ", ".join(source["name"] for source in known)
        raise InputError(f"The lexicon has no source {unknown[0]!r}. Choose from {choices}.")
    return [source for source in known if not names or any(named(name, [source]) for name in names)]


def _of_varieties(names: Sequence[str], pairs: Sequence[Pair], places: Places) -> list[Pair]:
    known = {name: place_key(name) for pair in pairs for name in {pair.variety, places.region_of(pair)} if name}
    if unknown := [name for name in names if place_key(name) not in known.values()]:
        regions = {places.region_of(pair) for pair in pairs}
        choices = sorted(known, key=lambda name: (name not in regions, name))
        remedy = f"Choose from {', '.join(choices[:_MOST_NAMED])}{', ..' * (len(choices) > _MOST_NAMED)}."
        raise InputError(f"There is no variety or region {unknown[0]!r}. {remedy if known else 'No pair has one.'}")
    wanted = {name for name, key in known.items() if key in map(place_key, names)}
    return [pair for pair in pairs if pair.variety in wanted or places.region_of(pair) in wanted]


def _tests(filters: Filters) -> dict[str, Callable[[Entry], bool]]:
    """What an entry must pass, by the reason for which it is dropped."""
    is_narrowed, checked = bool(filters.varieties or filters.sources), filters.checked
    kinds, evidence = Wanted(kinds=filters.wanted.kinds), Wanted(evidence=filters.wanted.evidence)
    return {
        "of another kind": lambda entry: kinds.admits(entry.kind, entry.evidence),
        "of other evidence": lambda entry: evidence.admits(entry.kind, entry.evidence),
        "of another variety or source": lambda entry: entry.count > 0 or not is_narrowed,
        "under the lowest score": lambda entry: _is_put_in(entry) or entry.score >= (filters.min_score or 0),
        "under the lowest count": lambda entry: _is_put_in(entry) or entry.count >= (filters.min_count or 0),
        "not checked" if checked else "checked": lambda entry: checked is None or is_checked(entry) == checked,
    }


def select(workspace: Workspace, filters: Filters, groups: File | None = None, level: str | None = None) -> Selection:
    """`groups` and `level` say what the regions are."""
    if not 0 <= (filters.min_score or 0) <= 1 or (filters.min_count or 0) < 0:
        raise InputError("--min-score must lie between 0 and 1, such as 0.9, and --min-count must not be negative.")
    everything, stored = workspace.pairs(workspace.step("align")["bitext"]), workspace.entries()
    sources, places = _of_sources(filters.sources, lexicon_sources(workspace)), Places(everything, groups, level)
    pairs = _of_varieties(filters.varieties, everything, places) if filters.varieties else everything
    if filters.sources:
        names = {source["name"] for source in sources}
        pairs = [pair for pair in pairs if pair.source in names]
    entries = stored
    chosen = Selection(workspace, filters, [], pairs, places, Concordance(workspace), sources, {})
    if filters.varieties or filters.sources:
        entries = list(narrowed(entries, everything, set(pairs), chosen.corpus))
    filters.wanted.check(Counter(entry.kind for entry in stored))
    chosen.entries = entries
    for reason, passes in _tests(filters).items():
        passed = list(filter(passes, chosen.entries))
        chosen.entries, chosen.dropped[reason] = passed, len(chosen.entries) - len(passed)
    if str(filters):  # A group is named after one of its spellings, which must be among these.
        chosen.entries = with_groups(chosen.entries)
    if stored and not chosen.entries:
        warn(f"No entry passes {filters}.")
    return chosen
