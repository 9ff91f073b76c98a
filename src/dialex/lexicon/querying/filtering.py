"""The part of a lexicon that is to be exported, with the sentences and the sources that it rests on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.tables.in_memory import File
from dialex.lexicon.articles.headwords import headed_within, same_beside
from dialex.lexicon.articles.senses import BothWays
from dialex.lexicon.entries.describing import with_groups
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.narrowing import Rows, narrowed
from dialex.lexicon.querying.places import Places, placed
from dialex.lexicon.querying.untranslated import Untranslated, text_examples, text_words
from dialex.lexicon.querying.words import same_readings
from dialex.lexicon.selecting import Wanted, evidence_counts
from dialex.text.normal import place_key
from dialex.workspace.attribution import credit, lexicon_sources
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.naming import named
from dialex.workspace.publication import publication_of
from dialex.workspace.records import NO_EXAMPLE, OWN_EXAMPLE, Entry, Pair, by_id
from dialex.workspace.unpaired import listed_pairs

_MOST_NAMED = 30


class Filters(NamedTuple):
    wanted: Wanted = Wanted()
    min_score: float | None = None
    min_count: int | None = None
    varieties: Sequence[str] = ()
    """Or regions."""
    sources: Sequence[str] = ()
    checked: bool | None = None

    @property
    def narrows(self) -> bool:
        return bool(self.varieties or self.sources)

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
    sentences: list[Pair]
    """Untranslated ones from there, with all that the entries quote."""
    places: Places
    corpus: Concordance
    text: Untranslated
    sources: list[Source]
    dropped: dict[str, int]
    same: list[Entry] = field(default_factory=list)
    """The readings that are the same as in the standard, beside the entries. They count as no entries."""

    @property
    def in_articles(self) -> list[Entry]:
        return [*self.entries, *self.same]

    @property
    def notes(self) -> list[str]:
        """So that nobody takes a part for the whole."""
        return [f"Selected with: {flags}"] if (flags := str(self.filters)) else []

    @property
    def about(self) -> list[str]:
        """The citation, the licence, each source's credit and the notes, for a format with no place for each."""
        credits = (credit(self.workspace, source) for source in self.sources)
        return [*publication_of(self.workspace).lines, *credits, *self.notes]

    @cached_property
    def both_ways(self) -> BothWays:
        return BothWays(self.in_articles, self.workspace)

    @cached_property
    def evidence(self) -> dict[str, int]:
        """The entries of each. Empty if all are linked."""
        return evidence_counts(self.entries)

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """By id. Of several attestations, the first."""
        return by_id(self.attested)

    @cached_property
    def examples(self) -> dict[str, Pair]:
        """By id, those that the entries quote. An untranslated one has no standard side."""
        quoted = {entry.example for entry in self.in_articles}
        return by_id(pair for pair in (*self.attested, *self.sentences) if pair.id in quoted)


def _of_sources(names: Sequence[str], known: list[Source]) -> list[Source]:
    if unknown := [name for name in names if not named(name, known)]:
        choices = ", ".join(source["name"] for source in known)
        raise InputError(f"The lexicon has no source {unknown[0]!r}. Choose from {choices}.")
    return [source for source in known if not names or any(named(name, [source]) for name in names)]


def _of_varieties(names: Sequence[str], pairs: Sequence[Pair], places: Places) -> list[Pair]:
    distinct = placed(pairs, ())
    known = {name: place_key(name) for pair in distinct for name in {pair.variety, places.region_of(pair)} if name}
    if unknown := [name for name in names if place_key(name) not in known.values()]:
        regions = {places.region_of(pair) for pair in distinct}
        choices = sorted(known, key=lambda name: (name not in regions, name))
        remedy = f"Choose from {', '.join(choices[:_MOST_NAMED])}{', ..' * (len(choices) > _MOST_NAMED)}."
        raise InputError(f"There is no variety or region {unknown[0]!r}. {remedy if known else 'No source has one.'}")
    wanted = {name for name, key in known.items() if key in map(place_key, names)}
    return [pair for pair in pairs if pair.variety in wanted or places.region_of(pair) in wanted]


def _own_examples(workspace: Workspace, chosen: Iterable[Pair]) -> list[Pair]:
    """Those that editors gave, unless they took them from another source or variety."""
    origins = {("", ""), *((row.source, row.variety) for row in chosen)}
    return [p for p in text_examples(workspace) if p.id.startswith(OWN_EXAMPLE) and (p.source, p.variety) in origins]


def _tests(filters: Filters) -> dict[str, Callable[[Entry], bool]]:
    """What an entry must pass, by the reason for which it is dropped."""
    checked = filters.checked
    kinds, evidence = Wanted(kinds=filters.wanted.kinds), Wanted(evidence=filters.wanted.evidence)
    return {
        "hidden": lambda entry: not entry.hidden,
        "of another kind": lambda entry: kinds.admits(entry.kind, entry.evidence),
        "of other evidence": lambda entry: evidence.admits(entry.kind, entry.evidence),
        "of another variety or source": lambda entry: entry.count > 0 or not filters.narrows,
        "under the lowest score": lambda entry: entry.is_put_in or entry.score >= (filters.min_score or 0),
        "under the lowest count": lambda entry: entry.is_put_in or entry.count >= (filters.min_count or 0),
        "not checked" if checked else "checked": lambda entry: checked is None or entry.is_checked == checked,
    }


def select(workspace: Workspace, filters: Filters, groups: File | None = None, level: str | None = None) -> Selection:
    """`groups` and `level` say what the regions are."""
    if not 0 <= (filters.min_score or 0) <= 1 or (filters.min_count or 0) < 0:
        raise InputError("--min-score must lie between 0 and 1, such as 0.9, and --min-count must not be negative.")
    pairs, stored = workspace.pairs(workspace.step("align")["bitext"]), workspace.entries()
    known, corpus = lexicon_sources(workspace), Concordance(workspace)
    sources, text = _of_sources(filters.sources, known), Untranslated(workspace, corpus.splits[0])
    sentences = text.sentences if filters.narrows else text_examples(workspace)
    places = Places(placed(chain(pairs, sentences), stored), groups, level)
    chosen = Selection(workspace, filters, stored, pairs, sentences, places, corpus, text, sources, {})
    whole = [*stored, *(same := workspace.same_entries())]
    if filters.narrows:
        rows = Rows(pairs, sentences, listed_pairs(workspace, known))
        part = _of_varieties(filters.varieties, list(chain(*rows)), places) if filters.varieties else chain(*rows)
        names = {source["name"] for source in sources}
        inside = {row for row in part if row.source in names or not filters.sources}
        chosen.attested, chosen.sentences = ([row for row in own if row in inside] for own in rows[:2])
        own = _own_examples(workspace, inside)
        chosen.sentences, stays = [*chosen.sentences, *own], {NO_EXAMPLE, *(pair.id for pair in own)}
        parts = narrowed([*whole, *same_readings(workspace)], rows, inside, corpus, text, text_words(workspace))
        shares = [
            p._replace(example=e.example) if e.example in stays else p for e, p in zip(whole, parts, strict=False)
        ]
        chosen.entries, same = shares[: len(stored)], shares[len(stored) :]
    filters.wanted.check(Counter(entry.kind for entry in stored))
    for reason, passes in _tests(filters).items():
        passed = list(filter(passes, chosen.entries))
        chosen.entries, chosen.dropped[reason] = passed, len(chosen.entries) - len(passed)
        same = list(filter(passes, same))
    chosen.same = same_beside(chosen.entries, same)
    if str(filters):  # A group is named after one of its spellings, which must be among these.
        headed, count = headed_within(with_groups(chosen.in_articles), whole), len(chosen.entries)
        chosen.entries, chosen.same = headed[:count], headed[count:]
    if stored and not chosen.entries:
        warn(f"No entry passes {filters}." if str(filters) else "All articles are hidden.")
    return chosen
