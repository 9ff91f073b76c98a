"""What speaks for and against two sentences saying the same, from their spelling alone."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import mul
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from scipy.optimize import linear_sum_assignment

from dialex.mining.spelling.loops import credit_compounds, gains_of
from dialex.mining.spelling.matching import Floats, Match, Sentence
from dialex.mining.spelling.numbers import lacking, numbers_differ
from dialex.mining.spelling.vocabulary import Vocabulary

MATCHED = 0.7
"""The credit from which a word counts as matched."""

_OTHER_NAME = 0.6
_ALL_BUT_A_NAME = 0.55  # The share of matched letters in a stub about something else.


class Links(NamedTuple):
    """Each word's credit, from 0 (nothing like it on the other side) to 1, and the word pairs that earned it."""

    dialect: list[float]
    standard: list[float]
    pairs: list[tuple[int, int]]


class Features(NamedTuple):
    """The defaults are those of a pair that has too little in common to be worth comparing."""

    likeness: float
    sound_overlap: float = 0.4
    letter_overlap: float = 0.35
    covered: float = 0.1
    """The share of matched letters on the side that has less."""
    lopsided: float = 0.0
    """How much more the other side has."""
    length_ratio: float = 0.0
    length: float = 4.5
    dialect_gap: float = 3.0
    standard_gap: float = 3.0
    standard_asides: float = 0.0
    shared_numbers: float = 0.0
    dialect_only_numbers: float = 0.0
    standard_only_numbers: float = 0.0
    lone_capitals: float = 1.0
    lone_names: float = 0.0
    other_marks: float = 0.0
    conflict: float = 0.0
    """1 where a name or a number stands in the place of another, as between two stubs."""
    compared: float = 0.0


def link_words(dialect: Sentence, standard: Sentence, credits: Floats) -> Links:
    """Each word gets one partner at most. Of equally good ones, it is the nearest."""
    gains = gains_of(np.ascontiguousarray(credits.T), dialect.facts, standard.facts)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    own, other = np.zeros(len(dialect.tokens)), np.zeros(len(standard.tokens))
    own[rows] = other[columns] = earned = credits[rows, columns]
    # `Verwaltungssitz` is no loose end where the other side has `Sitz vo da Vawoitung`.
    credit_compounds(dialect.facts, dialect.letters, standard.facts, standard.letters, own)
    credit_compounds(standard.facts, standard.letters, dialect.facts, dialect.letters, other)
    pairs = compress(zip(rows.tolist(), columns.tolist(), strict=True), (earned > 0.5).tolist())
    return Links(own.tolist(), other.tolist(), list(pairs))


def _covered(sentence: Sentence, credits: list[float]) -> float:
    return float(sum(map(mul, credits[: sentence.main], sentence.sizes))) / sentence.size


def _gap(credits: Iterable[float]) -> float:
    """The longest stretch of mostly unmatched words: a clause that the other side lacks."""
    run = longest = 0.0
    for credit in credits:
        if (run := run + 0.65 - credit) > longest:
            longest = run
        elif run < 0:
            run = 0.0
    return math.sqrt(longest)


def _names_differ(dialect: Sentence, standard: Sentence, links: Links, covered: float, vocabulary: Vocabulary) -> bool:
    """Whether the slot of a standard name, next to a matched word or an end, holds another word that may be one."""
    partner = {-1: -1, dialect.main: standard.main, **dict(links.pairs)}
    if vocabulary.names != "rarity":
        loose = [i for i in dialect.capitals if links.dialect[i] < MATCHED and dialect.sizes[i] > 2]
        slots = {partner[near] + i - near for i in loose for near in (i - 1, i + 1) if near in partner}
    elif covered >= _ALL_BUT_A_NAME:
        # Any rare word might be a name, so it takes a slot that is matched on both sides, in a close pair.
        loose = [i for i in range(dialect.main) if links.dialect[i] < MATCHED and dialect.sizes[i] > 2]
        slots = {partner[i - 1] + 1 for i in loose if partner.get(i - 1, -9) + 2 == partner.get(i + 1)}
        slots |= {0} & set(loose)  # Or the place of the subject.
    else:
        return False
    return any(
        0 <= j < standard.main and links.standard[j] < _OTHER_NAME and vocabulary.is_name(standard.tokens[j], j == 0)
        for j in slots
    )


def _lone(sentence: Sentence, credits: Sequence[float]) -> float:
    return math.sqrt(sum(1 - credits[position] for position in sentence.capitals))


def compare(
    dialect: Sentence, standard: Sentence, credits: Floats, likeness: float, vocabulary: Vocabulary
) -> Features:
    links = link_words(dialect, standard, credits)
    less, more = sorted((_covered(dialect, links.dialect), _covered(standard, links.standard)))
    dialect_only = lacking(dialect.numbers.main, standard.numbers.all)
    loose = (j for j in standard.capitals if j and links.standard[j] < MATCHED)
    return Features(
        likeness=likeness,
        sound_overlap=Indel.normalized_similarity(dialect.sound, standard.sound),
        letter_overlap=Indel.normalized_similarity(dialect.spelling, standard.spelling),
        covered=less,
        lopsided=more - less,
        length_ratio=math.log((dialect.size + 5) / (standard.size + 5)),
        length=math.log((dialect.size + standard.size) / 2),
        dialect_gap=_gap(links.dialect[: dialect.main]),
        standard_gap=_gap(links.standard[: standard.main]),
        standard_asides=math.sqrt(sum(1 - credit for credit in links.standard[standard.main :])),
        shared_numbers=math.sqrt(min(len(dialect.numbers.main) - dialect_only, 4)),
        dialect_only_numbers=math.sqrt(dialect_only),
        standard_only_numbers=math.sqrt(lacking(standard.numbers.main, dialect.numbers.all)),
        lone_capitals=max(_lone(dialect, links.dialect), _lone(standard, links.standard)),
        lone_names=math.sqrt(sum(vocabulary.looks_like_name(standard.tokens[j]) for j in loose)),
        other_marks=len(dialect.marks ^ standard.marks),
        conflict=numbers_differ(dialect.numbers, standard.numbers)
        or _names_differ(dialect, standard, links, less, vocabulary),
        compared=1.0,
    )


def compare_alone(dialect: str, standard: str, vocabulary: Vocabulary) -> Features:
    """With no page around the pair."""
    match = Match([dialect], [standard], vocabulary)
    return compare(*match.pair(0, 0), float(match.likeness()[0, 0]), vocabulary)
