"""The articles of both directions, and how they point to each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from dialex.lexicon.articles.grouping import Article, By, articles
from dialex.workspace.records import Entry, Pair

OTHER: dict[By, By] = {"dialect": "standard", "standard": "dialect"}


class Sense(NamedTuple):
    """The part of an article that belongs to one word of the other language."""

    counterpart: Article
    groups: list[list[Entry]]

    @property
    def entries(self) -> list[Entry]:
        return list(chain(*self.groups))


class BothWays:
    def __init__(self, entries: Sequence[Entry], pairs: Collection[Pair]) -> None:
        self.articles = {by: articles(entries, by, pairs) for by in OTHER}
        self.homes: dict[By, dict[Entry, list[int]]] = {by: defaultdict(list) for by in OTHER}
        """The positions of an entry's articles. A bare lemma may stand under both of its homographs."""
        for by, made in self.articles.items():
            for position, article in enumerate(made):
                for entry in set(article.entries):
                    self.homes[by][entry].append(position)

    def senses(self, article: Article, by: By) -> list[Sense]:
        """The best attested first. Spellings and inflected forms make no senses of their own."""
        homes, entries = self.homes[OTHER[by]], dict.fromkeys(article.entries)
        shared = Counter(home for entry in entries for home in homes[entry])
        parts: dict[int, dict[tuple[str, str], list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in entries:
            parts[max(homes[entry], key=shared.__getitem__)][entry.standard, entry.group or entry.dialect].append(entry)
        senses = (Sense(self.articles[OTHER[by]][home], list(groups.values())) for home, groups in parts.items())
        return sorted(senses, key=lambda sense: -sum(entry.count for entry in sense.entries))
