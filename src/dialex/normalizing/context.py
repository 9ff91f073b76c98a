"""What a word's neighbours say of its readings: how much oftener than by chance the two were seen together."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from dialex.normalizing.tables import SEED, Table, mixed, table_of, value
from dialex.normalizing.vocabulary import CASES
from dialex.text.compiled import Floats, Integers, compiled
from dialex.text.normal import remembered

_NONE, _FIRST, _LAST, _ENDING, _SHAPE, _CLASS, _WHOLE, _WRITTEN = range(8)  # The marks of a reading.
REACH = 2

# A mark of the reading; a mark of the neighbour at some distance; and a mark and distance that are taken as given.
_OF_TEXT = {
    "after_word": (_FIRST, _LAST, -1, _NONE, 0),
    "before_word": (_LAST, _FIRST, 1, _NONE, 0),
    "after_two": (_FIRST, _LAST, -2, _LAST, -1),
    "before_two": (_LAST, _FIRST, 2, _FIRST, 1),
    "between": (_WHOLE, _FIRST, 1, _LAST, -1),
    "second_after": (_FIRST, _LAST, -2, _NONE, 0),
    "second_before": (_LAST, _FIRST, 2, _NONE, 0),
    "after_ending": (_FIRST, _ENDING, -1, _NONE, 0),
    "before_ending": (_LAST, _ENDING, 1, _NONE, 0),
    "after_shape": (_FIRST, _SHAPE, -1, _NONE, 0),
    "before_shape": (_LAST, _SHAPE, 1, _NONE, 0),
    "second_before_shape": (_LAST, _SHAPE, 2, _NONE, 0),
    "ending_after_word": (_ENDING, _LAST, -1, _NONE, 0),
    "ending_before_word": (_ENDING, _FIRST, 1, _NONE, 0),
    "shape_after_word": (_SHAPE, _LAST, -1, _NONE, 0),
    "shape_before_word": (_SHAPE, _FIRST, 1, _NONE, 0),
    "shape_second_after": (_SHAPE, _LAST, -2, _NONE, 0),
    "after_class": (_FIRST, _CLASS, -1, _NONE, 0),
    "before_class": (_LAST, _CLASS, 1, _NONE, 0),
    "class_after_class": (_CLASS, _CLASS, -1, _NONE, 0),
    "class_before_class": (_CLASS, _CLASS, 1, _NONE, 0),
}
_OF_PAIRS = {
    "after_written": (_WHOLE, _WRITTEN, -1, _WRITTEN, 0),
    "before_written": (_WHOLE, _WRITTEN, 1, _WRITTEN, 0),
    "written_after_word": (_WHOLE, _LAST, -1, _WRITTEN, 0),
    "written_before_word": (_WHOLE, _FIRST, 1, _WRITTEN, 0),
    "written_before_class": (_WHOLE, _CLASS, 1, _WRITTEN, 0),
}
FEATURES = (*_OF_TEXT, *_OF_PAIRS, "cues_near", "cues_far")
_VIEWS = np.array([*_OF_TEXT.values(), *_OF_PAIRS.values()])
_PRIOR = 0.5
_FAR = 12  # Words so far away still tell the speaker's dialect, and the topic.
_ROUNDS, _RATE = 2, 0.1


class Company(NamedTuple):
    counts: Table
    cues: Floats
    """Weights by hashed key. Unlike the counts, they are fitted together, to tell a word's seen readings apart."""


@remembered
def _mark(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


@lru_cache(maxsize=1 << 17)
def _marks(reading: str, case: int) -> tuple[int, ...]:
    whole = _mark(reading)
    kinds = (_mark(reading[-1]) + case % CASES, case + 1) if len(reading) > 3 else (whole, whole)
    return 0, _mark(reading.partition(" ")[0]), _mark(reading.rpartition(" ")[2]), _mark(reading[-3:]), *kinds, whole


def marks_of(written: Sequence[str], readings: Sequence[str], cases: Sequence[float]) -> Integers:
    """An empty reading is an unknown one, or the edge of a sentence if nothing is written either."""
    rows = [
        (*_marks(reading, int(case)), _mark(word)) for word, reading, case in zip(written, readings, cases, strict=True)
    ]
    return np.array(rows, np.int64).reshape(-1, _WRITTEN + 1)


@compiled
def _keys(view: int, marks: Integers, row: int, sentence: Integers, place: int) -> tuple[int, int, int, int]:
    """Of what is given, and of that with the reading, with the neighbour, and with both."""
    given = mixed(mixed(SEED, view), sentence[place + _VIEWS[view, 4], _VIEWS[view, 3]])
    own, other = marks[row, _VIEWS[view, 0]], sentence[place + _VIEWS[view, 2], _VIEWS[view, 1]]
    return given, mixed(given, own), mixed(~given, other), mixed(mixed(given, own), other)


@compiled
def _all_keys(sentences: Integers, first: int, last: int) -> Integers:
    places = np.flatnonzero(sentences[:, _WHOLE])
    keys = np.empty((last - first, len(places), 4), np.int64)
    for view in range(first, last):
        for number, place in enumerate(places):
            found = keys[view - first, number]
            found[0], found[1], found[2], found[3] = _keys(view, sentences, int(place), sentences, int(place))
    return keys.ravel()


@compiled
def _cues(marks: Integers, row: int, sentence: Integers, place: int, size: int, slots: Integers) -> tuple[int, float]:
    """Fills `slots` with where the reading's weights lie. Gives their number, and what each far one counts for."""
    for view in range(len(_VIEWS)):
        slots[view] = _keys(view, marks, row, sentence, place)[3] >> 20 & size - 1
    filled, pair = len(_VIEWS), mixed(mixed(SEED, marks[row, _WRITTEN]), marks[row, _WHOLE])
    for step in (-1, 1):
        for other in range(place + step, place + step * _FAR, step):
            if not sentence[other, _WRITTEN]:
                break
            slots[filled] = mixed(pair, sentence[other, _WRITTEN]) >> 20 & size - 1
            filled += 1
    return filled, 1.5 / math.sqrt(filled - len(_VIEWS) + 1)


@compiled
def _fitted_cues(marks: Integers, rows: Integers, rivals: Integers, places: Integers, size: int) -> Floats:
    """A choice among the `rivals` (first row and end) of each place, by AdaGrad, on top of how common each is."""
    cues, squares = np.zeros(size, np.float32), np.full(size, 0.1, np.float32)
    sentences, counts = marks[rows], np.bincount(rows)
    most = (rivals[:, 1] - rivals[:, 0]).max()
    slots, chances = np.empty((most, len(_VIEWS) + 2 * _FAR), np.int64), np.empty(most)
    for place in places:
        (first, end), filled, far = rivals[rows[place]], 0, 0.0
        for row in range(first, end):
            filled, far = _cues(marks, row, sentences, place, size, slots[row - first])
            score = 0.0
            for n in range(filled):
                score += cues[slots[row - first, n]] * (1 if n < len(_VIEWS) else far)
            chances[row - first] = counts[row] * math.exp(score)
        total = chances[: end - first].sum()
        for row in range(first, end):
            error = (row == rows[place]) - chances[row - first] / total
            for n in range(filled if abs(error) > 1e-3 else 0):
                slot, slope = slots[row - first, n], error * (1 if n < len(_VIEWS) else far)
                squares[slot] += slope * slope
                cues[slot] += _RATE * slope / math.sqrt(squares[slot])
    return cues


def _cues_of(marks: Integers, rows: Integers) -> Floats:
    groups = 2 * marks[:, _WRITTEN] + (marks[:, _WHOLE] > 0)
    order = np.argsort(groups, kind="stable")
    marks, rows, groups = marks[order], np.argsort(order)[rows], groups[order]
    rivals = np.stack([np.searchsorted(groups, groups, side) for side in ("left", "right")], 1)
    places = np.flatnonzero(np.diff(rivals)[rows, 0] > 1)
    shuffled = np.concatenate([np.random.default_rng(turn).permutation(places) for turn in range(_ROUNDS)])
    return _fitted_cues(
        marks, rows, rivals, shuffled, 64 << len(places).bit_length() if len(places) < 1 << 16 else 1 << 22
    )


def company_of(text: tuple[Integers, Integers], pairs: tuple[Integers, Integers]) -> Company:
    """From plain sentences and ones with their readings, each as marks and the rows of them, between `REACH` edges."""
    keys, counts, sentences = [], [], [marks[rows] for marks, rows in (text, pairs)]
    for view in range(len(_VIEWS)):
        distinct, times = np.unique(_all_keys(sentences[view >= len(_OF_TEXT)], view, view + 1), return_counts=True)
        keys.append(distinct)
        counts.append(times.astype(np.float32))
    return Company(table_of(np.concatenate(keys), np.concatenate(counts)), _cues_of(*pairs))


@compiled
def lifts(company: Company, marks: Integers, starts: Integers, chosen: Integers) -> Floats:
    """`FEATURES` for the readings of a sentence's words, if the others have the readings in the rows `chosen`."""
    sentence = np.zeros((len(chosen) + 2 * REACH, marks.shape[1]), np.int64)
    for place, row in enumerate(chosen):
        for column in range(marks.shape[1]):
            sentence[place + REACH, column] = marks[row, column]
    found, slots = np.zeros((len(marks), len(FEATURES)), np.float32), np.empty(len(_VIEWS) + 2 * _FAR, np.int64)
    for place in range(len(chosen)):
        if starts[place + 1] - starts[place] == 1:
            continue
        for view in range(len(_VIEWS)):
            given, _, other, _ = _keys(view, marks, starts[place], sentence, place + REACH)
            share = value(company.counts, other) / (value(company.counts, given) + 1e-9)
            for row in range(starts[place], starts[place + 1] if share else 0):
                _, own, _, both = _keys(view, marks, row, sentence, place + REACH)
                expected = share * value(company.counts, own)
                if expected:
                    found[row, view] = math.log((value(company.counts, both) + _PRIOR) / (expected + _PRIOR))
        for row in range(starts[place], starts[place + 1]):
            filled, far = _cues(marks, row, sentence, place + REACH, len(company.cues), slots)
            for n in range(filled):
                found[row, len(_VIEWS) + (n >= len(_VIEWS))] += company.cues[slots[n]] * (1 if n < len(_VIEWS) else far)
    return found
