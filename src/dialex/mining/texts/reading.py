"""Linked texts to prose, and the counts from which a language's habits are learnt before it is cut into sentences."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from dialex.text.languages import Language
from dialex.text.normal import digest, is_plain_word, one_line, word_form
from dialex.text.stops import StopCounts
from dialex.text.tokens import words
from dialex.wiki.linking import Linked
from dialex.wiki.nesting import MarkupError
from dialex.wiki.wikitext import HIDDEN_NAMESPACES, Paragraph, Prose, to_prose

LARGEST_PAGE = 2**21
"""Characters. Wikipedia refuses to save more bytes than this."""

LONGEST_PARAGRAPH = 50_000
"""Characters. Past this, SoMaJo is too slow, and with no stop the words are junk."""

_LONGEST_WORD = 100

Form = Literal["wikitext", "paragraphs", "lines"]


class Reading(NamedTuple):
    """How to turn a source's texts into sentences."""

    dialect: Language
    standard: Language
    form: Form
    paper: bool = False
    joins: bool = True
    ordered: bool = False
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES


def _forms(chunk: str) -> list[str]:
    forms = [chunk] if is_plain_word(chunk) else map(word_form, words(chunk))
    return [form for form in forms if 0 < len(form) <= _LONGEST_WORD]


class Usage(NamedTuple):
    """The words and stops of one side."""

    words: str
    """A line each, which is quick to store."""
    counts: list[int]
    stops: StopCounts

    @classmethod
    def of(cls, proses: Iterable[Prose]) -> "Usage":
        from dialex.text.numbering import counted

        paragraphs = (paragraph.text for prose in proses for paragraph in prose.paragraphs)
        texts = [text for text in paragraphs if len(text) <= LONGEST_PARAGRAPH or ". " in text]
        forms, counts = counted(texts, _forms)
        (stops := StopCounts()).count(texts)
        return cls("\n".join(forms), counts, stops)


class Totals:
    """Of many a `Usage`."""

    def __init__(self) -> None:
        self.stops, self._counts = StopCounts(), dict[str, int]()  # A Counter is slower to add to.

    def add(self, usage: Usage) -> None:
        counts = self._counts
        for word, count in zip(usage.words.splitlines(), usage.counts, strict=True):
            counts[word] = counts.get(word, 0) + count
        self.stops.add(usage.stops)

    def words(self) -> Counter[str]:
        return Counter(self._counts)


class Page(NamedTuple):
    """Two linked pages. The articles keep their title and revision, but no text."""

    key: str
    articles: Linked
    prose: tuple[Prose, Prose]


class Read(NamedTuple):
    pages: list[Page]
    usage: list[Usage]
    flaws: dict[str, str]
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


def read_shard(articles: list[Linked], reading: Reading) -> Read:
    pages, flaws = [], {}
    for dialect, standard in articles:
        key = page_key((dialect, standard))
        try:
            prose = prose_of(dialect.text, reading.dialect, reading), prose_of(standard.text, reading.standard, reading)
            pages.append(Page(key, (dialect._replace(text=""), standard._replace(text="")), prose))
        except MarkupError as error:
            flaws[key] = str(error)
    return Read(pages, [Usage.of(page.prose[side] for page in pages) for side in (0, 1)], flaws)
