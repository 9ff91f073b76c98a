"""What speaks for and against two sentences saying the same, from their spelling alone."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import mul
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from dialex.languages import Language
from dialex.mining.learnt import Learnt
from dialex.text.dictionary import is_surely_name
from dialex.text.spelling import outline, skeleton
from dialex.text.tokens import words

_BRACKETED = re.compile(r"\([^()]*\)")
_NUMBER = re.compile(r"(\d+(?:[.,'’٬]\d{3}(?!\d))+|\d{1,3}(?: \d{3}(?!\d))+|\d+)(?:[.,٫](\d{1,2})(?![\d.]\d|\d))?")
_UNRELATED, _SAME = 0.45, 0.8  # Word similarities between these earn part of the credit for a match.
_WELL_COVERED = 0.5  # Past this share of matched letters, other features tell pairs apart better.
_ROUNDING = 0.025
_NAME_MATCH = 0.7
_COMPOUND_PART = 5


class Number(NamedTuple):
    whole: int
    decimals: str
    is_year: bool


def _numbers(text: str) -> set[Number]:
    found = set()
    for whole, decimals in _NUMBER.findall(text):
        value = int(re.sub(r"\D", "", whole)[:18])
        found.add(Number(value, decimals.rstrip("0"), len(whole) == 4 and not decimals and 1000 <= value <= 2100))
    return found


def _lacking(numbers: set[Number], others: set[Number]) -> list[Number]:
    """The numbers without a counterpart. 2.191 is 2.190,8 rounded."""

    def same(a: Number, b: Number) -> bool:
        if a.decimals and b.decimals:
            return a[:2] == b[:2]
        exact, rounded = (a, b) if a.decimals else (b, a)
        return rounded.whole - exact.whole in ((0, 1) if exact.decimals else (0,))

    return [number for number in numbers if not any(same(number, other) for other in others)]


class Sentence:
    """A sentence's words in the forms that comparing needs. Words in brackets come last: judges forgive them."""

    def __init__(self, text: str) -> None:
        self.text = text
        plain = text.replace("-", " ")
        self._main_text = _BRACKETED.sub(" ", plain) if "(" in plain else plain
        main = words(self._main_text)
        if not main:
            self._main_text, main = plain, words(plain)
        self.main = len(main)
        self.words = main if self._main_text is plain else main + words(" ".join(_BRACKETED.findall(plain)))
        self.outlines = [outline(word) for word in self.words]
        self.skeletons = [skeleton(word) for word in self.words]
        self.lengths = [len(word) for word in self.outlines]
        self.letters = sum(self.lengths[: self.main])
        self.spelling = " ".join(self.outlines[: self.main])
        self.sound = " ".join(self.skeletons[: self.main])

    @cached_property
    def numbers(self) -> set[Number]:
        return _numbers(self.text)

    @cached_property
    def main_numbers(self) -> set[Number]:
        return _numbers(self._main_text) if self.numbers and "(" in self.text else self.numbers

    @cached_property
    def capitals(self) -> list[int]:
        """Where the names and German nouns are. A short first word is capitalised only for its place."""
        return [i for i in range(self.main) if self.words[i][0].isupper() and (i or self.lengths[i] > 3)]


def numbers_differ(dialect: Sentence, standard: Sentence) -> bool:
    """True for another year, or if no number agrees. One updated figure among several is a minor difference."""
    if not dialect.numbers or not standard.numbers:
        return False
    years = [{number for number in side.numbers if number.is_year} for side in (dialect, standard)]
    if years[0] and years[1] and not years[0] & years[1]:
        return True
    if (years[0] & dialect.main_numbers) - years[1] and (years[1] & standard.main_numbers) - years[0]:
        return True
    return bool(dialect.main_numbers and standard.main_numbers) and not any(
        a.whole == b.whole
        or (not a.is_year and abs(a.whole - b.whole) <= _ROUNDING * a.whole + bool(a.decimals or b.decimals))
        for a in dialect.numbers
        for b in standard.numbers
    )


class Match(NamedTuple):
    """Each word's credit, from 0 (nothing like it on the other side) to 1, and the word pairs that earned it."""

    dialect: list[float]
    standard: list[float]
    links: list[tuple[int, int]]


def match_words(dialect: Sentence, standard: Sentence, learnt: Learnt) -> Match:
    match = Match([0.0] * len(dialect.words), [0.0] * len(standard.words), [])
    if not dialect.words or not standard.words:
        return match
    alike = cdist(dialect.outlines, standard.outlines, scorer=Indel.normalized_similarity)
    alike += cdist(dialect.skeletons, standard.skeletons, scorer=Indel.normalized_similarity)
    alike /= 2
    for i, word in enumerate(dialect.outlines):
        if translations := learnt.translations.get(word):
            alike[i, [j for j, other in enumerate(standard.outlines) if other in translations]] = 1
    gain = np.maximum(alike - _UNRELATED, 0) * np.add.outer(dialect.lengths, standard.lengths)
    rows, columns = linear_sum_assignment(gain, maximize=True)
    for i, j, similarity in zip(rows.tolist(), columns.tolist(), alike[rows, columns].tolist(), strict=True):
        if similarity <= _UNRELATED:
            continue
        if similarity < _SAME and learnt.sounds.costs:
            similarity = max(similarity, learnt.sounds.similarity(dialect.words[i], standard.words[j]))
        match.dialect[i] = match.standard[j] = credit = min(1.0, (similarity - _UNRELATED) / (_SAME - _UNRELATED))
        if credit > 0.5:
            match.links.append((i, j))
    _credit_compounds(dialect, match.dialect, standard)
    _credit_compounds(standard, match.standard, dialect)
    return match


def _credit_compounds(sentence: Sentence, credits: list[float], other: Sentence) -> None:
    """`Verwaltungssitz` is no loose end where the other side has `Sitz vo da Vawoitung`."""
    other_sound = " ".join(other.skeletons)
    for position, sound in enumerate(sentence.skeletons):
        if credits[position] < 1 and len(sound) >= _COMPOUND_PART:
            covered = end = 0
            for start in range(len(sound) - _COMPOUND_PART + 1):
                if sound[start : start + _COMPOUND_PART] in other_sound:
                    covered += start + _COMPOUND_PART - max(start, end)
                    end = start + _COMPOUND_PART
            credits[position] = max(credits[position], covered / len(sound))


class Features(NamedTuple):
    """Each is signed so that more of it speaks for the pair. That lets the fit insist on positive weights."""

    sound_overlap: float
    letter_overlap: float
    covered: float
    shared_numbers: float
    brevity: float
    standard_gap: float
    dialect_longer: float
    standard_asides: float
    dialect_only_numbers: float
    standard_only_numbers: float
    lone_capitals: float


class Comparison(NamedTuple):
    features: Features
    conflict: bool
    """One name or number stands in the place of another, as between two stubs."""


def _covered(sentence: Sentence, credits: list[float]) -> float:
    return float(sum(map(mul, credits[: sentence.main], sentence.lengths))) / max(sentence.letters, 1)


def _gap(credits: Iterable[float]) -> float:
    """The longest stretch of mostly unmatched words: a clause that the other side lacks."""
    run = longest = 0.0
    for credit in credits:
        run = max(0.0, run + 0.65 - credit)
        longest = max(longest, run)
    return math.sqrt(longest)


def _names_differ(dialect: Sentence, standard: Sentence, match: Match, language: Language) -> bool:
    """Whether a standard name's slot, next to a matched word or an end, holds another capitalised word."""
    partner = {-1: -1, dialect.main: standard.main, **dict(match.links)}
    slots = set()
    for i in dialect.capitals:
        if match.dialect[i] < _NAME_MATCH:
            slots |= {partner[near] + i - near for near in (i - 1, i + 1) if near in partner}
    return any(
        j in slots and match.standard[j] < _NAME_MATCH and is_surely_name(standard.words[j], language)
        for j in standard.capitals
    )


def _lone(sentence: Sentence, credits: Sequence[float]) -> float:
    return math.sqrt(sum(1 - credits[position] for position in sentence.capitals))


def compare(dialect: Sentence, standard: Sentence, learnt: Learnt) -> Comparison:
    match = match_words(dialect, standard, learnt)
    dialect_only = _lacking(dialect.main_numbers, standard.numbers)
    standard_only = _lacking(standard.main_numbers, dialect.numbers)
    features = Features(
        sound_overlap=Indel.normalized_similarity(dialect.sound, standard.sound) if dialect.words else 0.0,
        letter_overlap=Indel.normalized_similarity(dialect.spelling, standard.spelling) if dialect.words else 0.0,
        covered=min(_covered(dialect, match.dialect), _covered(standard, match.standard), _WELL_COVERED),
        shared_numbers=math.sqrt(min(len(dialect.main_numbers) - len(dialect_only), 4)),
        # Clamped to the lengths that were judged.
        brevity=-math.log(min(max((dialect.letters + standard.letters) / 2, 40), 150)),
        standard_gap=-_gap(match.standard[: standard.main]),
        dialect_longer=-max(0.0, math.log((1 + dialect.letters) / (1 + standard.letters))),
        standard_asides=-math.sqrt(sum(1 - credit for credit in match.standard[standard.main :])),
        dialect_only_numbers=-math.sqrt(len(dialect_only)),
        standard_only_numbers=-math.sqrt(len(standard_only)),
        lone_capitals=-max(_lone(dialect, match.dialect), _lone(standard, match.standard)),
    )
    return Comparison(
        features, numbers_differ(dialect, standard) or _names_differ(dialect, standard, match, learnt.standard)
    )
