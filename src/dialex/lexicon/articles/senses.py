"""An article's senses with their examples, and how the articles of both directions point to each other."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.articles.grouping import Article, By, articles
from dialex.lexicon.articles.headwords import support
from dialex.workspace.records import Entry, Pair

OTHER: dict[By, By] = {"dialect": "standard", "standard": "dialect"}


class Sense(NamedTuple):
    """The part of an article that belongs to one word of the other language."""

    counterpart: Article
    groups: list[list[Entry]]

    @property
    def entries(self) -> list[Entry]:
        return list(chain(*self.groups))

    def quoting(self, sentences: Mapping[str, Pair]) -> list[Entry]:
        """The one or two entries whose examples it shows."""
        ranked = sorted((e for e in self.entries if e.example in sentences), key=lambda e: len(sentences[e.example][1]))
        return [first for first, *_ in grouped(ranked, lambda entry: entry.example).values()][:2]


class BothWays:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.articles = {by: articles(entries, by) for by in OTHER}
        self.homes = {
            by: {entry: position for position, article in enumerate(made) for entry in article.entries}
            for by, made in self.articles.items()
        }
        """The position of each entry's article."""

    def senses(self, article: Article, by: By) -> list[Sense]:
        """The best attested first. Spellings and inflected forms make no senses of their own."""
        homes, senses = self.homes[OTHER[by]], []
        for home, own in grouped(article.entries, homes.__getitem__).items():
            groups = grouped(own, lambda entry: (entry.standard, entry.group or entry.dialect))
            senses.append(Sense(self.articles[OTHER[by]][home], list(groups.values())))
        return sorted(senses, key=lambda sense: -support(sense.entries))
