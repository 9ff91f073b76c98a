"""An article's senses with their examples, and how the articles of both directions point to each other."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.articles.grouping import Article, By, articles, collation_in
from dialex.lexicon.articles.headwords import support
from dialex.text.examples import example_merit
from dialex.workspace.folder import Workspace
from dialex.workspace.records import OWN_EXAMPLE, Entry, Pair

OTHER: dict[By, By] = {"dialect": "standard", "standard": "dialect"}
_OF_A_DOUBT, _GOOD = 0.25, -0.6  # In the measure of `example_merit`.


class Sense(NamedTuple):
    """The part of an article that belongs to one word of the other language."""

    counterpart: Article
    groups: list[list[Entry]]

    @property
    def entries(self) -> list[Entry]:
        return list(chain(*self.groups))

    @property
    def forms(self) -> list[list[Entry]]:
        """As a dictionary prints them: all the spellings for each standard form and label."""
        return list(grouped(self.entries, lambda entry: (entry.standard, entry.label)).values())

    def quoting(self, sentences: Mapping[str, Pair]) -> list[Entry]:
        """The entries whose examples it shows: people's own, or else the best, and a second if that is as good."""

        def merit(entry: Entry) -> float:
            pair = sentences[entry.example]
            words = pair.dialect.split()
            copied = len(set(words).intersection(pair.standard.split())) / max(len(words), 1)
            doubts = entry.is_loose, entry.is_same, 1 - entry.score, copied, not pair.standard
            return example_merit(pair.dialect) - _OF_A_DOUBT * sum(doubts)

        quoting = [entry for entry in self.entries if entry.example in sentences]
        own = [entry for entry in quoting if entry.example.startswith(OWN_EXAMPLE)]
        best = [
            first
            for first, *_ in grouped(own or sorted(quoting, key=merit, reverse=True), attrgetter("example")).values()
        ]
        return best if own else best[:1] + [entry for entry in best[1:2] if merit(entry) > _GOOD]


class BothWays:
    def __init__(self, entries: Sequence[Entry], workspace: Workspace | None = None) -> None:
        """In the alphabetical order of the workspace's languages, if it is given."""
        self.articles = {by: articles(entries, by, collation_in(workspace, by) if workspace else None) for by in OTHER}
        self.homes = {
            by: {entry: position for position, article in enumerate(made) for entry in article.entries}
            for by, made in self.articles.items()
        }
        """The position of each entry's article."""

    def senses(self, article: Article, by: By) -> list[Sense]:
        """The best attested first. Spellings and inflected forms make no senses of their own."""
        homes, senses = self.homes[OTHER[by]], []
        for home, own in grouped(article.entries, homes.__getitem__).items():
            groups = grouped(own, lambda entry: entry.spelling_group)
            senses.append(Sense(self.articles[OTHER[by]][home], list(groups.values())))
        return sorted(senses, key=lambda sense: -support(sense.entries))
