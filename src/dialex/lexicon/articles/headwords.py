"""Which entries are one word of the dialect, and which of its forms heads it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dialex.grouping import grouped
from dialex.text.normal import digest, fold, word_key
from dialex.text.similarity import outline, skeleton
from dialex.text.word_classes import family_of, word_class
from dialex.workspace.records import Entry

_ONE_STEM = 0.6
_SHORTEST_STEM = 3
_SHORT, _FREQUENT = 6, 2  # Letters, and independent uses.
_IN_DOUBT = 0.3  # What a use counts for if its form or word may be another.
_ATTESTED = 0.1  # The support of more than copied words.


class StandardWord(NamedTuple):
    lemma: str
    family: str


def standard_word(entry: Entry) -> StandardWord:
    """A hyphen makes no other word."""
    first, *rest = entry.lemma.split("-")
    return StandardWord(first + "".join(rest).lower(), family_of(word_class(entry.pos)))


def support(entries: Iterable[Entry]) -> float:
    """How much independent evidence they have."""
    return sum(entry.weight for entry in entries)


def is_citation_form(entry: Entry) -> bool:
    return not entry.label and word_key(entry.standard) == word_key(entry.lemma)


def claim(entry: Entry) -> tuple[float, bool, float, str]:
    """Among spellings, the first is the best attested. Where they are even, one that is the dialect's own."""
    sureness = _IN_DOUBT if entry.is_loose and not entry.status else 1
    return -round(entry.weight * sureness, 1), entry.is_same, -entry.score, entry.dialect


def groups_of(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The citation form first, and then the best attested."""
    ranked = sorted(entries, key=lambda entry: (claim(entry), entry.standard))
    groups = grouped(ranked, lambda entry: entry.spelling_group).values()
    return sorted(groups, key=lambda group: (not is_citation_form(group[0]), -support(group)))


def headword_of(entries: Sequence[Entry]) -> str:
    """The citation form in its commonest spelling, or else the commonest form."""
    return min(entries, key=lambda e: (not is_citation_form(e), e.key[1] != word_key(e.lemma), claim(e))).dialect


def same_beside(entries: Sequence[Entry], same: Iterable[Entry]) -> list[Entry]:
    """Of the readings that are the same as in the standard, those that the entries' articles would lack."""
    words, spellings = set(map(standard_word, entries)), {entry.key[0] for entry in entries}
    attested = (entry for entry in same if entry.weight >= _ATTESTED)
    return [entry for entry in attested if standard_word(entry) in words or entry.key[0] in spellings]


def _are_forms_of_one_word(a: Entry, b: Entry) -> bool:
    """If they are spelt alike, or each is the standard's own form, changed in sound. Spellings are grouped already.

    Short and frequent verbs are irregular, so their first sound must do: `gönd` is a form of `gaa`.
    """
    if a.standard == b.standard:
        return False
    if (a.looks_alike and b.looks_alike) or Indel.normalized_similarity(*map(outline, (a[0], b[0]))) >= _ONE_STEM:
        return True
    is_worn = standard_word(a).family == "VERB" and max(len(a.dialect), len(b.dialect)) <= _SHORT
    is_worn &= support([a, b]) >= _FREQUENT
    return is_worn and not is_citation_form(a) and skeleton(a.dialect)[:1] == skeleton(b.dialect)[:1]


def _dialect_words(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    words: list[list[list[Entry]]] = []
    for group in groups_of(entries):
        for word in words:
            if any(_are_forms_of_one_word(group[0], old[0]) for old in word):
                word.append(group)
                break
        else:
            words.append([group])
    return (list(chain(*word)) for word in words)


def _are_homographs(a: Entry, b: Entry) -> bool:
    """Of two readings of one headword. Each must be a standard word, changed in sound, and those share no stem.

    A reading that is only a translation may as well be another sense of the same word, unless only one is a noun.
    """
    differ = a.is_name != b.is_name or {standard_word(a).family, standard_word(b).family} > {"NOUN"}
    if differ and a.pos and b.pos and "paraphrase" not in (a.kind, b.kind):
        return True
    x, y = fold(a.lemma), fold(b.lemma)
    shared = SequenceMatcher(None, x, y, autojunk=False).find_longest_match().size
    is_one_stem = shared >= max(_SHORTEST_STEM, min(_SHORTEST_STEM + 1, len(x), len(y)))
    return a.lemma == b.lemma or (not is_one_stem and a.looks_alike and b.looks_alike)


def _by_headword(senses: Iterable[list[Entry]]) -> dict[str, list[list[Entry]]]:
    """A sense with no citation form goes to the word that has its form: `sind` for *wurden* is still a form of `sii`.

    `senses` has the best attested first.
    """
    found, homes = defaultdict[str, list[list[Entry]]](list), dict[str, tuple[str, Entry]]()
    for sense in senses:
        headword = headword_of(sense)
        if headword in homes and not any(is_citation_form(e) and e.kind != "paraphrase" for e in sense):
            home, form = homes[headword]
            own = next(entry for entry in sense if entry.dialect == headword)
            headword = headword if _are_homographs(form, own) or _are_homographs(found[home][0][0], own) else home
        found[headword].append(sense)
        for entry in sense:
            homes.setdefault(entry.dialect, (headword, entry))
    return found


def with_headwords(entries: Sequence[Entry]) -> list[Entry]:
    """In their order, each with its article's headword, and with an `article` that only tells the articles apart."""
    senses = [word for own in grouped(entries, standard_word).values() for word in _dialect_words(own)]
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for headword, alike in _by_headword(sorted(senses, key=lambda s: (-support(s), s[0].lemma))).items():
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
