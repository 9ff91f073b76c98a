"""The lexicon as a dictionary: an article for each dialect word, or for each standard one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from dialex.errors import InputError
from dialex.grouping import grouped
from dialex.lexicon.articles.details import grammar_of
from dialex.lexicon.articles.headwords import groups_of, is_citation_form, standard_word, support
from dialex.text.collation import Collation, collation_of
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry

By: TypeAlias = Literal["dialect", "standard"]


class Article(NamedTuple):
    lemma: str
    """The standard one. Of a dialect word, that of its first sense."""
    groups: list[list[Entry]]
    """Each holds the spellings of one dialect word for one standard form, the best attested first."""
    headword: str
    homograph: int = 0
    """1, 2, ... where several articles have this headword, the best attested first."""
    id: str = ""
    pos: str = ""
    gender: str = ""
    lacks_citation_form: bool = False
    """The text has only inflected forms of the dialect word, so one of those is the headword."""

    @property
    def entries(self) -> list[Entry]:
        return list(chain(*self.groups))

    @property
    def is_name(self) -> bool:
        return all(entry.is_name for entry in self.entries)

    def grammar(self, by: By) -> tuple[str, str]:
        """The part of speech and the gender to print. A gender may be the dialect word's alone."""
        return self.pos or "PROPN" * self.is_name, self.gender * (by == "dialect")


def check_side(by: str) -> None:
    if by not in ("dialect", "standard"):
        raise InputError(f"--by is dialect or standard, not {by!r}.")


def collation_in(workspace: Workspace, by: By) -> Collation:
    return collation_of(*[workspace.dialect] * (by == "dialect"), workspace.standard)


def _dialect_article(article: str, entries: Sequence[Entry]) -> Article:
    senses = sorted(grouped(entries, standard_word).values(), key=lambda sense: (-support(sense), sense[0].lemma))
    headword, groups = entries[0].headword, [group for sense in senses for group in groups_of(sense)]
    heading = [entry for entry in entries if entry.dialect == headword]
    is_inflected = bool(heading) and not any(map(is_citation_form, heading))
    return Article(senses[0][0].lemma, groups, headword, 0, article, *grammar_of(senses[0]), is_inflected)


def _standard_article(article: str, entries: Sequence[Entry]) -> Article:
    return Article(entries[0].lemma, groups_of(entries), entries[0].lemma, 0, article, *grammar_of(entries))


def articles(entries: Iterable[Entry], by: By = "standard", collation: Collation | None = None) -> list[Article]:
    """In alphabetical order if there is a `collation`. `entries` have their ids, and may be any part of a lexicon."""
    if by == "dialect":
        made = [_dialect_article(*one) for one in grouped(entries, lambda entry: entry.article).items()]
    else:
        made = [_standard_article(*one) for one in grouped(entries, lambda entry: entry.standard_article).items()]
    made.sort(key=lambda a: (collation and collation.key(a.headword), a.headword, -support(a.entries), a.lemma, a.pos))
    sharing, seen = Counter(article.headword for article in made), Counter[str]()
    for position, article in enumerate(made):
        if sharing[article.headword] > 1:
            seen[article.headword] += 1
            made[position] = article._replace(homograph=seen[article.headword])
    return made
