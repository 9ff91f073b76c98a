"""What speaks for and against two sentences saying the same, from their spelling alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from dialex.mining.spelling.credited import Credited, credited
from dialex.mining.spelling.loops import Doubles
from dialex.mining.spelling.matching import Linked, Match, Sentence
from dialex.mining.spelling.numbers import lacking, numbers_differ
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.text.compiled import Integers

MATCHED = 0.7
"""The credit from which a word counts as matched."""

_OTHER_NAME = 0.6
_ALL_BUT_A_NAME = 0.55  # The share of matched letters in a stub about something else.
_NO_PARTNER = -9
_MARKS = {mark: kind for kind, marks in enumerate(('"«»„“”「」', "?？؟", ":：", "(（")) for mark in marks}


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


def _marks(sentence: Sentence) -> set[int]:
    """The kinds of punctuation that it has."""
    return {_MARKS[mark] for mark in _MARKS if mark in sentence.text}


def _slots(own: Credited, other: Credited, covered: Doubles, vocabulary: Vocabulary) -> Integers:
    """The standard words in whose place, next to a match or an end, the dialect has what may be a name."""
    partners, is_sure = np.full(len(own.pairs) + 1, _NO_PARTNER), own.earned > 0.5
    partners[own.linked[is_sure]] = other.places[other.linked[is_sure]]
    may_be_name = own.is_capital if vocabulary.names != "rarity" else (covered >= _ALL_BUT_A_NAME)[own.pairs]
    loose = (may_be_name & (own.credits < MATCHED) & (own.sizes > 2)).nonzero()[0]
    pairs, places = own.pairs[loose], own.places[loose]
    before = np.where(places > 0, partners[loose - 1], -1)
    after = np.where(loose + 1 < own.bounds[pairs + 1], partners[loose + 1], _NO_PARTNER)
    after = np.where((after == _NO_PARTNER) & (places + 1 == own.mains[pairs]), other.mains[pairs], after)
    if vocabulary.names != "rarity":
        pairs, slots = np.concatenate([pairs, pairs]), np.concatenate([before + 1, after - 1])
    else:
        # Any rare word might be a name, so it takes a slot that is matched on both sides, or that of the subject.
        slots = np.where((before + 2 == after) | (places == 0), before + 1, _NO_PARTNER)
    return np.asarray((other.bounds[pairs] + slots)[(slots >= 0) & (slots < other.mains[pairs])])


def _names_differ(own: Credited, other: Credited, covered: Doubles, vocabulary: Vocabulary) -> Doubles:
    """By pair, in how many slots of a standard name the dialect has another word."""
    slots = _slots(own, other, covered, vocabulary)
    slots = slots[other.credits[slots] < _OTHER_NAME]
    are_names = list(map(vocabulary.is_name, other.tokens(slots), (other.places[slots] == 0).tolist()))
    return other.sums(are_names, slots)


def _lone_names(other: Credited, vocabulary: Vocabulary) -> Doubles:
    loose = (other.is_capital & (other.places > 0) & (other.credits < MATCHED)).nonzero()[0]
    return other.sums(list(map(vocabulary.looks_like_name, other.tokens(loose))), loose)


def compare(pairs: Sequence[Linked], likenesses: Sequence[float], vocabulary: Vocabulary) -> list[Features]:
    """Many pairs cost little more than one."""
    if not pairs:
        return []
    sides = own, other = credited(pairs, vocabulary)
    sizes = [side.sums(side.sizes) for side in sides]
    covered = [side.sums(side.credits * side.sizes) / size for side, size in zip(sides, sizes, strict=True)]
    less, numbers = np.minimum(*covered), list(zip(own.numbers(), other.numbers(), strict=True))
    dialect_only = np.array([lacking(dialect.main, standard.all) for dialect, standard in numbers])
    other_numbers = [numbers_differ(*both, pair.have_one_subject) for both, pair in zip(numbers, pairs, strict=True)]
    columns = {
        "likeness": likenesses,
        "sound_overlap": [*map(Indel.normalized_similarity, *(side.in_letters(by_sound=True) for side in sides))],
        "letter_overlap": [*map(Indel.normalized_similarity, *(side.in_letters(by_sound=False) for side in sides))],
        "covered": less,
        "lopsided": np.maximum(*covered) - less,
        "length_ratio": np.log((sizes[0] + 5) / (sizes[1] + 5)),
        "length": np.log((sizes[0] + sizes[1]) / 2),
        "dialect_gap": own.gaps(),
        "standard_gap": other.gaps(),
        "standard_asides": np.sqrt(other.sums((1 - other.credits) * ~other.is_main)),
        "shared_numbers": np.sqrt(np.minimum([len(dialect.main) for dialect, _ in numbers] - dialect_only, 4)),
        "dialect_only_numbers": np.sqrt(dialect_only),
        "standard_only_numbers": np.sqrt([lacking(standard.main, dialect.all) for dialect, standard in numbers]),
        "lone_capitals": np.sqrt(np.maximum(*(side.sums((1 - side.credits) * side.is_capital) for side in sides))),
        "lone_names": np.sqrt(_lone_names(other, vocabulary)),
        "other_marks": [len(_marks(pair.dialect) ^ _marks(pair.standard)) for pair in pairs],
        "conflict": np.logical_or(other_numbers, _names_differ(own, other, less, vocabulary)),
        "compared": np.ones(len(pairs)),
    }
    return list(map(Features._make, np.array([columns[name] for name in Features._fields]).T.tolist()))


def compare_alone(dialect: str, standard: str, vocabulary: Vocabulary) -> Features:
    """With no page around the pair."""
    match = Match([dialect], [standard], vocabulary)
    return compare([match.linked(0, 0)], [float(match.likeness()[0, 0])], vocabulary)[0]
