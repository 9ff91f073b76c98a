"""Two linked texts to the sentences that may be paired, with every other sentence counted by reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dialex.languages import Language
from dialex.mining import paper
from dialex.records import Pair
from dialex.text.normal import nfc, one_line, sentence_key, word_form
from dialex.text.sentences import HOLE, ends_sentence, split_sentences
from dialex.text.tokens import somajo_sentences, words
from dialex.wiki.linking import Article
from dialex.wiki.wikitext import HIDDEN_NAMESPACES, Paragraph, Prose, has_residue, to_prose

LONGEST_SENTENCE = 1500
"""Characters. Longer ones are lists or lost punctuation, and comparing them takes quadratic time."""

UNTRANSLATED = "standard text on the dialect page"


class Reading(NamedTuple):
    """How to turn a source's texts into sentences."""

    dialect: Language
    standard: Language
    form: Literal["wikitext", "paragraphs", "lines"]
    paper: bool = False
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES


@dataclass
class Tally:
    """What one side of a shard held."""

    sentences: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)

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

    def pair(self, i: int, j: int) -> Pair:
        dialect, standard = self.dialect_article, self.standard_article
        pair = Pair.of(self.dialect[i], self.standard[j], dialect.title, standard.title)
        return pair._replace(
            dialect_revision=dialect.revision, standard_revision=standard.revision, variety=self.variety
        )


def prose_of(text: str, language: Language, reading: Reading) -> Prose:
    if reading.form == "wikitext":
        return to_prose(text, language, reading.hidden_namespaces)
    return Prose([Paragraph(plain) for line in text.split("\n") if (plain := one_line(line))])


def count_words(prose: Prose) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(words("\n".join(paragraph.text for paragraph in prose.paragraphs))).items():
        counts[word_form(word)] += count
    return counts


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


def _checked_sentences(prose: Prose, language: Language, reading: Reading) -> Iterator[tuple[str, str]]:
    """Each sentence with the reason to drop it, or an empty one."""
    script = paper.main_script(paragraph.text for paragraph in prose.paragraphs) if reading.paper else ""
    for paragraph in prose.paragraphs:
        if reading.paper:
            found = list(somajo_sentences(paragraph.text))
            if reading.form == "lines":
                found = [(paragraph.text, sum(length for _, length in found))]
            for sentence, length in found:
                flaw = _flaw(sentence, paragraph, reading)
                yield sentence, flaw or paper.flaw(sentence, length, paragraph.is_list_item, script)
        else:
            sentences = [paragraph.text] if reading.form == "lines" else split_sentences(paragraph.text, language)
            yield from ((sentence, _flaw(sentence, paragraph, reading)) for sentence in sentences)


def _sentences(prose: Prose, language: Language, reading: Reading, tally: Tally) -> list[str]:
    kept: dict[str, str] = {}
    for sentence, flaw in _checked_sentences(prose, language, reading):
        tally.sentences += 1
        if flaw or nfc(sentence) in kept:
            tally.dropped[flaw or "repeated"] += 1
        else:
            kept[nfc(sentence)] = sentence
    return list(kept.values())


def read_shard(articles: list[tuple[Article, Article]], reading: Reading) -> tuple[list[Document], Tally, Tally]:
    """The documents of a shard, and the tallies of its dialect and its standard side."""
    documents, dialect_tally, standard_tally = [], Tally(), Tally()
    for dialect_article, standard_article in articles:
        dialect_prose = prose_of(dialect_article.text, reading.dialect, reading)
        standard_prose = prose_of(standard_article.text, reading.standard, reading)
        standard_tally.words.update(count_words(standard_prose))
        dialect = _sentences(dialect_prose, reading.dialect, reading, dialect_tally)
        standard = _sentences(standard_prose, reading.standard, reading, standard_tally)
        if not reading.paper:
            copies = set(map(sentence_key, standard))
            translated = [sentence for sentence in dialect if sentence_key(sentence) not in copies]
            dialect_tally.dropped += Counter({UNTRANSLATED: len(dialect) - len(translated)})
            dialect = translated
        sources = dialect_article._replace(text=""), standard_article._replace(text="")
        documents.append(Document(dialect, standard, *sources, dialect_prose.variety))
    return documents, dialect_tally, standard_tally
