"""Which entries are one word of the dialect, and which of its forms heads it."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dialex.grouping import grouped
from dialex.text.normal import digest, fold, word_key
from dialex.text.similarity import outline
from dialex.text.word_classes import word_class
from dialex.workspace.records import Entry

_ONE_STEM = 0.6
_SHORTEST_STEM = 3


class StandardWord(NamedTuple):
    lemma: str
    word_class: str


def standard_word(entry: Entry) -> StandardWord:
    return StandardWord(entry.lemma, word_class(entry.pos))


def support(entries: Iterable[Entry]) -> float:
    """How much independent evidence they have."""
    return sum(entry.witnesses or 1 + entry.count / (entry.count + 1) for entry in entries)


def is_citation_form(entry: Entry) -> bool:
    return not entry.label and word_key(entry.standard) == word_key(entry.lemma)


def headword_of(entries: Sequence[Entry]) -> str:
    """The citation form in its commonest spelling, or else the commonest form."""
    return min(entries, key=lambda e: (not is_citation_form(e), -e.count, -e.frequency, e.dialect)).dialect


def _are_forms_of_one_word(a: Entry, b: Entry) -> bool:
    """If they are spelt alike, or each is the standard's own form, changed in sound. Spellings are grouped already."""
    alike = Indel.normalized_similarity(outline(a.dialect), outline(b.dialect)) >= _ONE_STEM
    return a.standard != b.standard and (alike or (a.looks_alike and b.looks_alike))


def _dialect_words(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    words: list[list[list[Entry]]] = []
    groups = grouped(sorted(entries, key=lambda e: -e.count), lambda e: (e.standard, e.group or e.dialect)).values()
    for group in sorted(groups, key=lambda g: (not is_citation_form(g[0]), -support(g))):
        for word in words:
            if any(_are_forms_of_one_word(group[0], old[0]) for old in word):
                word.append(group)
                break
        else:
            words.append([group])
    return (list(chain(*word)) for word in words)


def _are_homographs(a: Entry, b: Entry) -> bool:
    """Of two readings of one headword. Each must be a standard word, changed in sound, and those share no stem.

    A reading that is only a translation may as well be another sense of the same word.
    """
    x, y = fold(a.lemma), fold(b.lemma)
    shared = SequenceMatcher(None, x, y, autojunk=False).find_longest_match().size
    is_one_stem = shared >= max(_SHORTEST_STEM, min(_SHORTEST_STEM + 1, len(x), len(y)))
    return a.lemma == b.lemma or (not is_one_stem and a.looks_alike and b.looks_alike)


def with_headwords(entries: Sequence[Entry]) -> list[Entry]:
    """In their order, each with its article's headword, and with an `article` that only tells the articles apart."""
    senses = [word for own in grouped(entries, standard_word).values() for word in _dialect_words(own)]
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for headword, alike in grouped(sorted(senses, key=lambda s: (-support(s), s[0].lemma)), headword_of).items():
        words: list[list[Entry]] = []
        for sense in alike:
            if home := next((known for known in words if not _are_homographs(known[0], sense[0])), None):
                home.extend(sense)
            else:
                words.append(sense)
        for word in words:
            found |= dict.fromkeys((entry[:2] for entry in word), (headword, digest("a", *word[0][:2])))
    return [entry._replace(headword=found[entry[:2]][0], article=found[entry[:2]][1]) for entry in entries]


def headed_within(part: Sequence[Entry], whole: Sequence[Entry]) -> list[Entry]:
    """A part of a lexicon has its own commonest spellings. A headword that a person chose stays."""
    before, headwords = grouped(whole, lambda entry: entry.article), {}
    for article, own in grouped(part, lambda entry: entry.article).items():
        is_chosen = own[0].headword != headword_of(before[article])
        headwords[article] = own[0].headword if is_chosen else headword_of(own)
    return [entry._replace(headword=headwords[entry.article]) for entry in part]
