"""Two linked texts to the sentences that may be paired, with every other sentence counted by reason."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field

from dialex.mining.candidates import Candidate
from dialex.mining.texts import paper
from dialex.mining.texts.reading import LONGEST_PARAGRAPH, Read, Reading
from dialex.text.german import somajo_sentences
from dialex.text.normal import copy_key, nfc, pair_id, script_of
from dialex.text.sentences import HOLE, ends_sentence, split_sentences
from dialex.text.stops import Stops
from dialex.wiki.linking import Article
from dialex.wiki.wikitext import Paragraph, Prose, has_residue
from dialex.workspace.records import Pair

LONGEST_SENTENCE = 1500
"""Characters. Longer ones are lists or lost punctuation, and comparing them takes quadratic time."""

UNTRANSLATED = "standard text on the dialect page"


@dataclass
class Tally:
    """What one side of a page held."""

    sentences: int = 0
    dropped: Counter[str] = field(default_factory=Counter)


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
    page: str = ""
    """Its `page_key`."""

    def sentences(self, candidate: Candidate) -> tuple[list[str], list[str]]:
        return [self.dialect[i] for i in candidate.dialects], [self.standard[j] for j in candidate.standards]

    def texts(self, candidate: Candidate) -> tuple[str, str]:
        dialect, standard = self.sentences(candidate)
        return " ".join(dialect), " ".join(standard)

    def pair_id(self, candidate: Candidate) -> str:
        return pair_id(*self.texts(candidate))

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
    tallies: list[tuple[Tally, Tally]] = field(default_factory=list)
    flaws: dict[str, str] = field(default_factory=dict)

    def sides(self) -> tuple[list[str], list[str]]:
        dialect = [text for document in self.documents for text in document.dialect]
        return dialect, [text for document in self.documents for text in document.standard]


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
    prose: Prose, stops: Stops, reading: Reading, tally: Tally, copies: Set[str] = frozenset()
) -> tuple[list[str], frozenset[int]]:
    """The sentences that are kept, and which of them directly follow the one before."""
    script = script_of("".join(paragraph.text for paragraph in prose.paragraphs)) if reading.paper else ""
    kept, seen, follows, is_unbroken = list[str](), set[str](), set[int](), False
    for paragraph in prose.paragraphs:
        is_unbroken &= reading.form != "wikitext"  # In plain text, a line may be a sentence.
        for sentence, flaw in _checked_sentences(paragraph, stops, reading, script):
            tally.sentences += 1
            if not flaw and not reading.ordered:
                flaw = "repeated" if nfc(sentence) in seen else ""
                seen.add(nfc(sentence))
            if not flaw and copies and copy_key(sentence, reading.standard.same_letters) in copies:
                flaw = UNTRANSLATED
            if flaw:
                tally.dropped[flaw] += 1
            else:
                follows.update([len(kept)] * (is_unbroken and reading.joins))
                kept.append(sentence)
            is_unbroken = not flaw
    return kept, frozenset(follows)


def split_shard(read: Read, reading: Reading, stops: tuple[Stops, Stops]) -> Shard:
    shard, same_letters = Shard(flaws=read.flaws), reading.standard.same_letters
    for key, (own, other) in zip(read.keys, read.pages, strict=True):
        shard.tallies.append(tallies := (Tally(), Tally()))
        standard, standard_follows = _sentences(other.prose, stops[1], reading, tallies[1])
        # In order, a copy still shows where the texts are. It is set aside once it has been aligned.
        copies = set() if reading.paper or reading.ordered else {copy_key(text, same_letters) for text in standard}
        dialect, dialect_follows = _sentences(own.prose, stops[0], reading, tallies[0], copies)
        follows = dialect_follows, standard_follows
        shard.documents.append(
            Document(dialect, standard, own.article, other.article, own.prose.variety, follows, page=key)
        )
    return shard
