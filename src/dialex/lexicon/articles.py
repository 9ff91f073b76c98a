"""The lexicon as a dictionary: an article for each standard lemma."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dialex.text.normal import fold
from dialex.workspace.records import Entry


class Article(NamedTuple):
    lemma: str
    groups: list[list[Entry]]
    """Each holds the spellings of one dialect word for one standard form, the commonest first."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group]

    @property
    def is_name(self) -> bool:
        return all(entry.is_name for entry in self.entries)


def articles(entries: Iterable[Entry]) -> list[Article]:
    """In alphabetical order, accents aside. Within an article the lemma's own form comes first."""
    by_lemma: dict[str, dict[tuple[str, str], list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in sorted(entries, key=lambda e: (e.standard != e.lemma, e.standard, -e.count, -e.frequency, e.dialect)):
        by_lemma[entry.lemma][entry.standard, entry.group or entry.dialect].append(entry)
    return [Article(lemma, list(by_lemma[lemma].values())) for lemma in sorted(by_lemma, key=lambda w: (fold(w), w))]


def varieties_of(entry: Entry) -> Counter[str]:
    parts = (part.rpartition(": ") for part in entry.varieties.split("; "))
    return Counter({name: int(count) for name, _, count in parts if count.isdigit()})
