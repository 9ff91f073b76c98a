"""Two linked texts to the sentences that may be paired, with every other sentence counted by reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple

from dialex.languages import Language
from dialex.mining import paper
from dialex.mining.candidates import Candidate
from dialex.records import Pair
from dialex.text.normal import nfc, one_line, sentence_key, word_form
from dialex.text.sentences import HOLE, ends_sentence, split_sentences
from dialex.text.tokens import somajo_sentences, words
from dialex.wiki.linking import Article
from dialex.wiki.nesting import MarkupError
from dialex.wiki.wikitext import HIDDEN_NAMESPACES, Paragraph, Prose, has_residue, to_prose

LONGEST_SENTENCE = 1500
"""Characters. Longer ones are lists or lost punctuation, and comparing them takes quadratic time."""

LARGEST_PAGE = 2**21
"""Characters. Wikipedia refuses to save more bytes than this."""

_LONGEST_WORD = 100
_LONGEST_PARAGRAPH = 50_000  # Past this, SoMaJo is too slow, and with no stop the words are junk.

UNTRANSLATED = "standard text on the dialect page"


class Reading(NamedTuple):
    """How to turn a source's texts into sentences."""

    dialect: Language
    standard: Language
    form: Literal["wikitext", "paragraphs", "lines"]
    paper: bool = False
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES
    joins: bool = True


@dataclass
class Tally:
    """What one side of a shard held."""

    sentences: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)

    @property
    def kept(self) -> int:
        return self.sentences - self.dropped.total()

    def add(self, other: "Tally") -> None:
        self.sentences += other.sentences
        self.dropped.update(other.dropped)
        self.words.update(other.words)


@dataclass
class Document:
    """The sentences of two linked pages. The articles keep their title and revision, but no text."""

    dialect: list[str]
    standard: list[str]
    dialect_article: Article
    standard_article: Article
    variety: str = ""
    follows: tuple[frozenset[int], frozenset[int]] = frozenset(), frozenset()
    """On each side, the sentences that may be joined to the one before."""
    shortlists: list[list[int]] | None = None
    """Where they have been made already."""

    def sentences(self, candidate: Candidate) -> tuple[list[str], list[str]]:
        return [self.dialect[i] for i in candidate.dialects], [self.standard[j] for j in candidate.standards]

    def texts(self, candidate: Candidate) -> tuple[str, str]:
        dialect, standard = self.sentences(candidate)
        return " ".join(dialect), " ".join(standard)

    def pair(self, candidate: Candidate) -> Pair:
        dialect, standard = self.dialect_article, self.standard_article
        return Pair.of(*self.texts(candidate), dialect.title, standard.title)._replace(
            dialect_revision=dialect.revision,
            standard_revision=standard.revision,
            variety=self.variety,
            shape="{}-{}".format(*candidate.shape),
        )


@dataclass
class Shard:
    documents: list[Document] = field(default_factory=list)
    dialect: Tally = field(default_factory=Tally)
    standard: Tally = field(default_factory=Tally)
    dropped_pages: Counter[str] = field(default_factory=Counter)


def prose_of(text: str, language: Language, reading: Reading) -> Prose:
    """Raises `MarkupError` for a page past the limits."""
    if len(text) > LARGEST_PAGE and reading.form != "lines":
        raise MarkupError("too large")
    if reading.form == "wikitext":
        return to_prose(text, language, reading.hidden_namespaces)
    return Prose([Paragraph(plain) for line in text.split("\n") if (plain := one_line(line))])


def _count_words(proses: Iterable[Prose]) -> Counter[str]:
    texts = (
        p.text for prose in proses for p in prose.paragraphs if len(p.text) <= _LONGEST_PARAGRAPH or ". " in p.text
    )
    chunks = Counter(chain.from_iterable(map(str.split, texts)))
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in words(chunk):
            if len(word) <= _LONGEST_WORD:
                counts[word_form(word)] += count
    return counts


def count_shard(texts: list[str], reading: Reading) -> Counter[str]:
    """The words of dialect pages that are in no pair. One past the limits has been counted as dropped already."""

    def proses() -> Iterator[Prose]:
        for text in texts:
            with suppress(MarkupError):
                yield prose_of(text, reading.dialect, reading)

    return _count_words(proses())


def _flaw(sentence: str, paragraph: Paragraph, reading: Reading) -> str:
    if len(sentence) > LONGEST_SENTENCE:
        return "too long"
    if reading.form == "wikitext":
        if HOLE in sentence:
            return "template that can't be rendered"
        if has_residue(sentence):
            return "broken markup"
        unfinished = not ends_sentence(sentence)
        if unfinished and not reading.paper and (paragraph.is_list_item or sentence[-1] in ":," or len(sentence) < 25):
            return "fragment"
    return "" if any(map(str.isalpha, sentence)) else "no words"


def _checked_sentences(
    paragraph: Paragraph, language: Language, reading: Reading, script: str
) -> list[tuple[str, str]]:
    """Each sentence with the reason to drop it, or an empty one."""
    text = paragraph.text
    if not reading.paper:
        sentences = [text] if reading.form == "lines" else split_sentences(text, language)
        return [(sentence, _flaw(sentence, paragraph, reading)) for sentence in sentences]
    if len(text) > _LONGEST_PARAGRAPH or max(map(len, text.split())) > LONGEST_SENTENCE:
        return [(text, "too long")]
    found = list(somajo_sentences(text))
    if reading.form == "lines":
        found = [(text, sum(length for _, length in found))]
    return [
        (sentence, _flaw(sentence, paragraph, reading) or paper.flaw(sentence, length, paragraph.is_list_item, script))
        for sentence, length in found
    ]


def _sentences(
    prose: Prose, language: Language, reading: Reading, tally: Tally, copies: Set[str] = frozenset()
) -> tuple[list[str], frozenset[int]]:
    """The sentences that are kept, and which of them directly follow the one before."""
    script = paper.main_script(paragraph.text for paragraph in prose.paragraphs) if reading.paper else ""
    kept, seen, follows, is_unbroken = list[str](), set[str](), set[int](), False
    for paragraph in prose.paragraphs:
        is_unbroken &= reading.form != "wikitext"  # In plain text, a line may be a sentence.
        for sentence, flaw in _checked_sentences(paragraph, language, reading, script):
            tally.sentences += 1
            if not flaw:
                flaw = "repeated" if nfc(sentence) in seen else ""
                seen.add(nfc(sentence))
            if not flaw and copies and sentence_key(sentence) in copies:
                flaw = UNTRANSLATED
            if flaw:
                tally.dropped[flaw] += 1
            else:
                follows.update([len(kept)] * (is_unbroken and reading.joins))
                kept.append(sentence)
            is_unbroken = not flaw
    return kept, frozenset(follows)


def read_shard(articles: list[tuple[Article, Article]], reading: Reading) -> Shard:
    shard, proses = Shard(), []
    for dialect_article, standard_article in articles:
        try:
            dialect_prose = prose_of(dialect_article.text, reading.dialect, reading)
            standard_prose = prose_of(standard_article.text, reading.standard, reading)
        except MarkupError as error:
            shard.dropped_pages[str(error)] += 1
            continue
        proses.append((dialect_prose, standard_prose))
        standard, standard_follows = _sentences(standard_prose, reading.standard, reading, shard.standard)
        copies = set() if reading.paper else set(map(sentence_key, standard))
        dialect, dialect_follows = _sentences(dialect_prose, reading.dialect, reading, shard.dialect, copies)
        sources = dialect_article._replace(text=""), standard_article._replace(text="")
        follows = dialect_follows, standard_follows
        shard.documents.append(Document(dialect, standard, *sources, dialect_prose.variety, follows))
    shard.dialect.words, shard.standard.words = (_count_words(pair[side] for pair in proses) for side in (0, 1))
    return shard
