"""The lexicon as a dictionary: an article for each standard lemma, or for each dialect word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from rapidfuzz.distance import Indel

from dialex.errors import InputError
from dialex.lexicon.articles.homographs import homographs
from dialex.lexicon.selecting import kind_rank
from dialex.text.normal import fold
from dialex.text.similarity import outline
from dialex.workspace.records import Entry, Pair

By: TypeAlias = Literal["dialect", "standard"]

_ONE_STEM = 0.6
_SHORTEST_STEM = 3


class Article(NamedTuple):
    lemma: str
    groups: list[list[Entry]]
    """Each holds the spellings of one dialect word for one standard form, the commonest first."""
    headword: str
    homograph: int = 0
    """1, 2, ... where several articles have this headword, the best attested first."""

    @property
    def entries(self) -> list[Entry]:
        return list(chain(*self.groups))

    @property
    def is_name(self) -> bool:
        return all(entry.is_name for entry in self.entries)


def check_side(by: str) -> None:
    if by not in ("dialect", "standard"):
        raise InputError(f"--by is dialect or standard, not {by!r}.")


def _links(entries: Iterable[Entry]) -> int:
    return sum(entry.count for entry in entries)


def _groups(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in sorted(entries, key=lambda e: (e.standard != e.lemma, e.standard, -e.count, -e.frequency, e.dialect)):
        groups[entry.standard, entry.group or entry.dialect].append(entry)
    return list(groups.values())


def _are_forms_of_one_word(a: Entry, b: Entry) -> bool:
    """If they are spelt alike, or each is the standard's own form, changed in sound. Spellings are grouped already."""
    alike = Indel.normalized_similarity(outline(a.dialect), outline(b.dialect)) >= _ONE_STEM
    return a.standard != b.standard and (alike or (a.looks_alike and b.looks_alike))


def _dialect_words(article: Article) -> Iterator[Article]:
    words: list[list[list[Entry]]] = []
    for group in sorted(article.groups, key=lambda g: (g[0].standard != article.lemma, -_links(g))):
        for word in words:
            if any(_are_forms_of_one_word(group[0], old[0]) for old in word):
                word.append(group)
                break
        else:
            words.append([group])
    return (Article(article.lemma, word, word[0][0].dialect) for word in words)


def _are_homographs(a: Article, b: Article) -> bool:
    """Of two readings of one headword. Each must be a standard word, changed in sound, and those share no stem.

    A reading that is only a translation may as well be another sense of the same word.
    """
    x, y = fold(a.lemma), fold(b.lemma)
    shared = SequenceMatcher(None, x, y, autojunk=False).find_longest_match().size
    is_one_stem = shared >= max(_SHORTEST_STEM, min(_SHORTEST_STEM + 1, len(x), len(y)))
    return a.lemma == b.lemma or (not is_one_stem and a.groups[0][0].looks_alike and b.groups[0][0].looks_alike)


def _with_senses_joined(words: Iterable[Article]) -> list[Article]:
    by_headword: dict[str, list[Article]] = defaultdict(list)
    for word in sorted(words, key=lambda article: (-_links(article.entries), article.lemma)):
        if home := next((known for known in by_headword[word.headword] if not _are_homographs(known, word)), None):
            home.groups.extend(word.groups)
        else:
            by_headword[word.headword].append(word)
    return list(chain(*by_headword.values()))


def articles(entries: Sequence[Entry], by: By = "standard", pairs: Collection[Pair] = ()) -> list[Article]:
    """`pairs` show how homographs are used."""
    by_lemma = defaultdict(list)
    for entry in entries:
        by_lemma[entry.lemma].append(entry)
    return articles_of((word for lemma in by_lemma for word in homographs(lemma, by_lemma, pairs)), by)


def articles_of(words: Iterable[Sequence[Entry]], by: By) -> list[Article]:
    """From the entries of each standard word. In alphabetical order, accents aside, with a lemma's own form first."""
    made = [Article(word[0].lemma, _groups(word), word[0].lemma) for word in words if word]
    if by == "dialect":
        made = _with_senses_joined(chain.from_iterable(map(_dialect_words, made)))
    made.sort(key=lambda a: (fold(a.headword), a.headword, -_links(a.entries), a.lemma))
    sharing, seen = Counter(article.headword for article in made), Counter[str]()
    for position, article in enumerate(made):
        if sharing[article.headword] > 1:
            seen[article.headword] += 1
            made[position] = article._replace(homograph=seen[article.headword])
    return made


def listed(made: Iterable[Article]) -> list[tuple[Entry, Article]]:
    """Each entry once, with its first article: by kind, and then in the articles' order."""
    homes: dict[Entry, Article] = {}
    for article in made:
        for entry in article.entries:
            homes.setdefault(entry, article)
    return sorted(homes.items(), key=lambda row: kind_rank(row[0]))
