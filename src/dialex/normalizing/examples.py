"""From a linked sentence pair to what each of its words became."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import Indel

from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.tokens import is_word

_MOST_WORDS = 3
_CLOSE, _ALIKE = 0.7, 0.5
_GAIN = {True: -0.25, False: 0.04}  # In likeness, for a word to join another: in a word-for-word pair, and otherwise.


class Example(NamedTuple):
    written: list[str]
    """The tokens, but two that became one word are one."""
    readings: list[str]
    """For each, the keys of what it became, or nothing if that is not known."""
    target: Sequence[str]
    variety: str
    pattern: str


def are_words(text: str) -> bool:
    return all(map(is_word, text.split(" ")))


@lru_cache(maxsize=1 << 17)
def likeness(a: str, b: str) -> float:
    return float(Indel.normalized_similarity(outline(a.replace(" ", "")), outline(b.replace(" ", ""))))


_Unit: TypeAlias = list[list[int]]
"""Runs of words on the two sides that stand for each other, as [first, last] places."""


class _Units:
    def __init__(self, sides: tuple[list[str], list[str]]) -> None:
        self.sides = sides
        self.of: tuple[dict[int, _Unit], ...] = {}, {}

    def texts(self, unit: _Unit) -> tuple[str, str]:
        (start, end), (first, last) = unit
        return " ".join(self.sides[0][start : end + 1]), " ".join(self.sides[1][first : last + 1])

    def add(self, *places: int) -> None:
        """A link that would tear a run apart, or make it long on both sides, is left out."""
        known = [side for side in (0, 1) if places[side] in self.of[side]]
        if not known:
            self.of[0][places[0]] = self.of[1][places[1]] = [[place, place] for place in places]
        elif len(known) == 1:
            side, unit = 1 - known[0], self.of[known[0]][places[known[0]]]
            if grown := self._grown(unit, side, places[side]):
                unit[side], self.of[side][places[side]] = grown[side], unit

    def _grown(self, unit: _Unit, side: int, place: int) -> _Unit | None:
        (first, last), other = unit[side], unit[1 - side]
        if place not in (first - 1, last + 1) or last - first + 1 >= _MOST_WORDS or other[0] != other[1]:
            return None
        if not (is_word(self.sides[side][place]) and is_word(self.sides[side][first])):
            return None
        return [[min(first, place), max(last, place)] if n == side else other for n in (0, 1)]

    def fill_gaps(self) -> None:
        """Between two links, as many words on each side stand for each other, and one stands for the likest."""
        ends = [[place] * 2 for place in map(len, self.sides)]
        units = [[[-1, -1]] * 2, *(unit for place, unit in sorted(self.of[0].items()) if place == unit[0][0]), ends]
        for before, after in pairwise(units):
            gaps = [range(before[side][1] + 1, after[side][0]) for side in (0, 1)]
            if all(gaps) and max(map(len, gaps)) <= _MOST_WORDS and not any(j in self.of[1] for j in gaps[1]):
                pairs: Iterable[tuple[int, int]] = zip(*gaps, strict=False)
                if len(gaps[0]) != len(gaps[1]):
                    every = ((i, j) for i in gaps[0] for j in gaps[1])
                    pairs = [max(every, key=lambda p: likeness(self.sides[0][p[0]], self.sides[1][p[1]]))]
                for i, j in pairs:
                    if is_word(self.sides[0][i]) and is_word(self.sides[1][j]):
                        self.add(i, j)

    def attach(self, side: int, least_gain: float) -> None:
        """An unlinked word joins the neighbour whose partner it makes likest."""
        for place in [*range(len(self.sides[side]))] * 2:
            if place in self.of[side]:
                continue
            gains = [
                (likeness(*self.texts(grown)) - likeness(*texts), unit)
                for unit in map(self.of[side].get, (place - 1, place + 1))
                if unit and (grown := self._grown(unit, side, place)) and (texts := self.texts(unit))[0] != texts[1]
            ]
            if gains and (best := max(gains))[0] > least_gain:
                self.add(*(place if n == side else best[1][n][0] for n in (0, 1)))


def is_in_order(links: Iterable[tuple[int, int]]) -> bool:
    return all(a[1] <= b[1] for a, b in pairwise(sorted(links)))


def readings_in(
    sides: tuple[Sequence[str], Sequence[str]],
    links: Iterable[tuple[int, int]],
    verdicts: Mapping[tuple[str, str], bool],
) -> tuple[list[str], list[str]]:
    """The first side's words, and what each became. `verdicts` say what the lexicon makes of some pairs.

    The closer the translation, the more is trusted: a free one has many links that no respelling would give.
    """
    units = _Units((list(map(word_key, sides[0])), list(map(word_key, sides[1]))))
    for link in (links := sorted(links)):
        units.add(*link)
    is_close = len(units.of[0]) + 1 >= _CLOSE * len(sides[0]) and len(units.of[1]) + 2 >= _CLOSE * len(sides[1])
    if is_close:
        units.fill_gaps()
    is_literal = is_close and is_in_order(links)
    for side in (1, 0):
        units.attach(side, _GAIN[is_literal and side == 1 and len(units.of[0]) == len(sides[0])])
    written, readings = [], []
    for place, token in enumerate(sides[0]):
        if (unit := units.of[0].get(place)) is None:
            written.append(token)
            readings.append("")
        elif place == unit[0][0]:
            pair = units.texts(unit)
            said = pair[0] == pair[1] or verdicts.get(pair)
            written.append(" ".join(sides[0][place : unit[0][1] + 1]))
            readings.append(pair[1] if said or (said is None and (is_literal or likeness(*pair) >= _ALIKE)) else "")
    return written, readings
