"""What a linked bitext says of each word pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from dialex.lexicon.aligning.multiwords import stands_for
from dialex.lexicon.aligning.rows import Links, Row
from dialex.text.normal import word_key
from dialex.text.tokens import is_word

Key: TypeAlias = tuple[str, str]
"""A dialect and a standard side, each one or two words in lower case."""


class Unit(NamedTuple):
    """Linked words: one to one, or one to two."""

    dialect: tuple[int, ...]
    standard: tuple[int, ...]
    probability: float


@dataclass(slots=True)
class Sightings:
    count: int = 0
    probability_sum: float = 0.0
    surest: float = 0.0
    closest: float = 0.0
    """The highest share of linked words among its sentence pairs."""
    linked_neighbours: int = 0
    """The most, of the two on the diagonal."""
    case_differs: int = 0
    patterns: set[str] = field(default_factory=set)
    varieties: dict[str, int] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)
    example: tuple[float, int, Unit] | None = None
    """The best sighting: its merit, its row number and its words."""

    @property
    def probability(self) -> float:
        return self.probability_sum / self.count if self.count else 0.0


class Support(NamedTuple):
    """Numbers of distinct patterns, so that one stub frame is one witness."""

    linked: int
    together: int
    dialect: int
    standard: int


def units(row: Row, links: Links, join: bool) -> Iterator[Unit]:
    """With `join`, a word's two links to neighbours that it is made of count as one unit."""
    joined: set[tuple[int, int]] = set()
    for (i, j), probability in sorted(links.items()):
        if (i, j) in joined:
            continue
        if join and (i, j + 1) in links and stands_for(row.dialect[i], row.standard[j], row.standard[j + 1], True):
            joined.add((i, j + 1))
            yield Unit((i,), (j, j + 1), max(probability, links[i, j + 1]))
        elif join and (i + 1, j) in links and stands_for(row.standard[j], row.dialect[i], row.dialect[i + 1], False):
            joined.add((i + 1, j))
            yield Unit((i, i + 1), (j,), max(probability, links[i + 1, j]))
        else:
            yield Unit((i,), (j,), probability)


@cache
def _key(token: str) -> str:
    """Empty for a number or punctuation."""
    key = word_key(token)
    return key if is_word(key) else ""


class _Occurrences:
    """The patterns in which each word of one side stands."""

    def __init__(self) -> None:
        self._rows: dict[str, set[int]] = defaultdict(set)
        self._sentences: list[list[str]] = []

    def add(self, keys: list[str]) -> None:
        for key in keys:
            self._rows[key].add(len(self._sentences))
        self._sentences.append(keys)

    def weighed(self, weights: Sequence[float]) -> Counter[str]:
        sums: dict[str, float] = defaultdict(float)
        for keys, weight in zip(self._sentences, weights, strict=True):
            for key in filter(None, keys):
                sums[key] += weight
        return Counter({key: max(1, round(total)) for key, total in sums.items()})

    def rows(self, phrase: str) -> set[int]:
        if phrase not in self._rows:
            words = tuple(phrase.split())
            found = set.intersection(*(self._rows.get(word, set()) for word in words)) if len(words) == 2 else set()
            self._rows[phrase] = {row for row in found if words in map(tuple, pairwise(self._sentences[row]))}
        return self._rows[phrase]


class Evidence:
    def __init__(self, rows: Sequence[Row], links: Sequence[Links], join: bool = True) -> None:
        self.rows = rows
        self.sightings: dict[Key, Sightings] = defaultdict(Sightings)
        self.dropped: Counter[str] = Counter()
        self._sides = _Occurrences(), _Occurrences()
        self._spread: tuple[dict[str, int], dict[str, int]] = {}, {}
        for number, (row, row_links) in enumerate(zip(rows, links, strict=True)):
            dialect, standard = list(map(_key, row.dialect)), list(map(_key, row.standard))
            self._sides[0].add(dialect)
            self._sides[1].add(standard)
            # The best example is sure of its link, closely translated, and about a dozen words long.
            merit = len(row_links) / max(len(dialect), len(standard), 1) - abs(len(dialect) - 12) / 50
            for unit in units(row, row_links, join):
                key = " ".join(dialect[i] for i in unit.dialect), " ".join(standard[j] for j in unit.standard)
                if all(key):
                    self._note(self.sightings[key], number, unit, row_links, merit + unit.probability)
                else:
                    self.dropped["number or punctuation"] += 1
        _key.cache_clear()

    def _note(self, sightings: Sightings, number: int, unit: Unit, links: Links, merit: float) -> None:
        row = self.rows[number]
        sightings.count += 1
        sightings.probability_sum += unit.probability
        i, j = unit.dialect[0], unit.standard[0]
        after = unit.dialect[-1] + 1, unit.standard[-1] + 1
        ends = after == (len(row.dialect), len(row.standard))
        neighbours = ((i - 1, j - 1) in links or i == j == 0) + (after in links or ends)
        sightings.linked_neighbours = max(sightings.linked_neighbours, neighbours)
        sightings.surest = max(sightings.surest, unit.probability)
        sightings.closest = max(sightings.closest, min(1, len(links) / max(len(row.dialect), len(row.standard))))
        if i and j and len(unit.dialect) == len(unit.standard):
            sightings.case_differs += row.dialect[i][0].isupper() != row.standard[j][0].isupper()
        sightings.patterns.add(row.pattern)
        for counts, name in ((sightings.varieties, row.variety), (sightings.sources, row.source)):
            if name:
                counts[name] = counts.get(name, 0) + 1
        if sightings.example is None or merit > sightings.example[0]:
            sightings.example = merit, number, unit

    def counts(self) -> tuple[Counter[str], Counter[str]]:
        """The sentences of one pattern together count as one."""
        sizes = Counter(row.pattern for row in self.rows)
        weights = [1 / sizes[row.pattern] for row in self.rows]
        return self._sides[0].weighed(weights), self._sides[1].weighed(weights)

    def _patterns(self, rows: set[int]) -> int:
        return len({self.rows[row].pattern for row in rows})

    def support(self, key: Key) -> Support:
        rows = [side.rows(phrase) for side, phrase in zip(self._sides, key, strict=True)]
        for spread, phrase, found in zip(self._spread, key, rows, strict=True):
            if phrase not in spread:
                spread[phrase] = self._patterns(found)
        linked = len(self.sightings[key].patterns) if key in self.sightings else 0
        return Support(linked, self._patterns(rows[0] & rows[1]), self._spread[0][key[0]], self._spread[1][key[1]])
