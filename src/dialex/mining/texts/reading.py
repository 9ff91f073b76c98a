"""Linked texts to prose, and the counts from which a language's habits are learnt before it is cut into sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple

from dialex.text.languages import Language
from dialex.text.normal import digest, one_line, word_form
from dialex.text.stops import StopCounts
from dialex.text.tokens import words
from dialex.wiki.linking import Article, Linked
from dialex.wiki.nesting import MarkupError
from dialex.wiki.wikitext import HIDDEN_NAMESPACES, Paragraph, Prose, to_prose

LARGEST_PAGE = 2**21
"""Characters. Wikipedia refuses to save more bytes than this."""

LONGEST_PARAGRAPH = 50_000
"""Characters. Past this, SoMaJo is too slow, and with no stop the words are junk."""

_LONGEST_WORD = 100


class Reading(NamedTuple):
    """How to turn a source's texts into sentences."""

    dialect: Language
    standard: Language
    form: Literal["wikitext", "paragraphs", "lines"]
    paper: bool = False
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES
    joins: bool = True
    ordered: bool = False


@dataclass
class Usage:
    """The words and stops of one side."""

    words: Counter[str] = field(default_factory=Counter)
    stops: StopCounts = field(default_factory=StopCounts)

    @classmethod
    def of(cls, proses: Iterable[Prose]) -> "Usage":
        paragraphs = (paragraph.text for prose in proses for paragraph in prose.paragraphs)
        texts, usage = [text for text in paragraphs if len(text) <= LONGEST_PARAGRAPH or ". " in text], cls()
        for word, count in Counter(chain.from_iterable(map(words, texts))).items():
            if 0 < len(form := word_form(word)) <= _LONGEST_WORD:
                usage.words[form] = usage.words.get(form, 0) + count
        usage.stops.count(texts)
        return usage

    def add(self, other: "Usage") -> None:
        self.words.update(other.words)
        self.stops.add(other.stops)


class Page(NamedTuple):
    article: Article
    """With its title and revision, but no text."""
    prose: Prose


@dataclass
class Read:
    pages: list[tuple[Page, Page]] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    usage: tuple[Usage, Usage] = field(default_factory=lambda: (Usage(), Usage()))
    flaws: dict[str, str] = field(default_factory=dict)
    """Why the other pages could not be read, by key."""


def page_key(linked: Linked) -> str:
    return digest("", *linked[0], *linked[1])


def prose_of(text: str, language: Language, reading: Reading) -> Prose:
    """Raises `MarkupError` for a page past the limits."""
    if len(text) > LARGEST_PAGE and reading.form != "lines":
        raise MarkupError("too large")
    if reading.form == "wikitext":
        return to_prose(text, language, reading.hidden_namespaces)
    return Prose([Paragraph(plain) for line in text.split("\n") if (plain := one_line(line))])


def count_shard(texts: list[str], reading: Reading) -> Usage:
    """Dialect pages that are in no pair. One past the limits has been counted as dropped already."""

    def proses() -> Iterator[Prose]:
        for text in texts:
            with suppress(MarkupError):
                yield prose_of(text, reading.dialect, reading)

    return Usage.of(proses())


def read_shard(articles: list[Linked], reading: Reading) -> Read:
    def page(article: Article, language: Language) -> Page:
        return Page(article._replace(text=""), prose_of(article.text, language, reading))

    read = Read()
    for dialect, standard in articles:
        try:
            read.pages.append((page(dialect, reading.dialect), page(standard, reading.standard)))
            read.keys.append(page_key((dialect, standard)))
        except MarkupError as error:
            read.flaws[page_key((dialect, standard))] = str(error)
    read.usage = Usage.of(pair[0].prose for pair in read.pages), Usage.of(pair[1].prose for pair in read.pages)
    return read
