"""Two linked texts to the sentences that may be paired, with every other sentence counted by reason."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass

from dialex.mining.candidates import Candidate
from dialex.mining.texts import paper
from dialex.mining.texts.reading import LONGEST_PARAGRAPH, Read, Reading
from dialex.text.german import somajo_sentences
from dialex.text.normal import copy_key, nfc, script_of
from dialex.text.sentences import HOLE, ends_sentence, split_sentences
from dialex.text.stops import Stops
from dialex.wiki.linking import Article
from dialex.wiki.wikitext import Paragraph, Prose, has_residue
from dialex.workspace.records import Pair

LONGEST_SENTENCE = 1500
"""Characters. Longer ones are lists or lost punctuation, and comparing them takes quadratic time."""

UNTRANSLATED = "standard text on the dialect page"


@dataclass
class Document:
    """The sentences of two linked pages. The articles keep their title and revision, but no text."""

    dialect: list[str]
    standard: list[str]
    dialect_article: Article
    standard_article: Article
    page: str
    """Its `page_key`."""
    variety: str
    follows: tuple[frozenset[int], frozenset[int]]
    """On each side, the sentences that may be joined to the one before."""
    dropped: tuple[Counter[str], Counter[str]]
    """Each side's other sentences, by reason."""
    shortlists: list[list[int]] | None = None
    """Where they have been made already."""

    @property
    def subjects(self) -> tuple[str, str]:
        """The titles, without what tells them from other pages'."""
        return self.dialect_article.title.partition(" (")[0], self.standard_article.title.partition(" (")[0]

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


Shard = list[Document]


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
    return "" if reading.ordered or any(map(str.isalpha, sentence)) else "no words"


def _checked_sentences(paragraph: Paragraph, stops: Stops, reading: Reading, script: str) -> list[tuple[str, str]]:
    """Each sentence with the reason to drop it, or an empty one."""
    text = paragraph.text
    if not reading.paper:
        sentences = [text] if reading.form == "lines" else split_sentences(text, stops)
        return [(sentence, _flaw(sentence, paragraph, reading)) for sentence in sentences]
    if len(text) > LONGEST_PARAGRAPH or max(map(len, text.split())) > LONGEST_SENTENCE:
        return [(text, "too long")]
    found = list(somajo_sentences(text))
    if reading.form == "lines":
        found = [(text, sum(length for _, length in found))]
    return [
        (sentence, _flaw(sentence, paragraph, reading) or paper.flaw(sentence, length, paragraph.is_list_item, script))
        for sentence, length in found
    ]


def _sentences(
    prose: Prose, stops: Stops, reading: Reading, copies: Set[str] = frozenset()
) -> tuple[list[str], frozenset[int], Counter[str]]:
    """The sentences that are kept, which of them directly follow the one before, and the others by reason."""
    script = script_of("".join(paragraph.text for paragraph in prose.paragraphs)) if reading.paper else ""
    kept, seen, follows, dropped, is_unbroken = list[str](), set[str](), set[int](), Counter[str](), False
    for paragraph in prose.paragraphs:
        is_unbroken &= reading.form != "wikitext"  # In plain text, a line may be a sentence.
        for sentence, flaw in _checked_sentences(paragraph, stops, reading, script):
            if not flaw and not reading.ordered:
                flaw = "repeated" if nfc(sentence) in seen else ""
                seen.add(nfc(sentence))
            if not flaw and copies and copy_key(sentence, reading.standard.same_letters) in copies:
                flaw = UNTRANSLATED
            if flaw:
                dropped[flaw] += 1
            else:
                follows.update([len(kept)] * (is_unbroken and reading.joins))
                kept.append(sentence)
            is_unbroken = not flaw
    return kept, frozenset(follows), dropped


def split_shard(read: Read, reading: Reading, stops: tuple[Stops, Stops]) -> Shard:
    shard, same_letters = [], reading.standard.same_letters
    for key, articles, (own, other) in read.pages:
        standard, standard_follows, standard_dropped = _sentences(other, stops[1], reading)
        # In order, a copy still shows where the texts are. It is set aside once it has been aligned.
        copies = set() if reading.paper or reading.ordered else {copy_key(text, same_letters) for text in standard}
        dialect, dialect_follows, dialect_dropped = _sentences(own, stops[0], reading, copies)
        follows, dropped = (dialect_follows, standard_follows), (dialect_dropped, standard_dropped)
        shard.append(Document(dialect, standard, *articles, key, own.variety, follows, dropped))
    return shard
