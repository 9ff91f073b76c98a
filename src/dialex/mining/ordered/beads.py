"""How alike each short run of dialect sentences is to each such run of standard sentences, within a band."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from dialex.mining.ordered.band import Band
from dialex.mining.spelling.matching import Floats, Found, Match
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.texts.documents import Document
from dialex.mining.vectors.centres import Centres, unit
from dialex.mining.vectors.embedding import VectorOf

LONGEST = 5
"""Longer than a pair may be, so that a larger bead is seen for what it is, and not cut down to a wrong one."""

SHAPES = [(m, n) for m, n in product(range(1, LONGEST + 1), repeat=2) if m * n <= 9]
ROWS_A_STRIP = 240

_ROWS, _COLUMNS = 16, 200  # Of a tile, which is compared at once.
_FEWEST_FOR_A_MEDIAN = 25
_SHORT = 5.0
_SUPPORT, _UNSUPPORTED = 0.1, 0.5  # A stray caption hardly lowers a bead's measure, so it is made to.
_BY_CHANCE = {"likeness": 0.1, "cosine": 0.3}


class Strip(NamedTuple):
    """Some rows of the band, with the sentences of their beads."""

    dialect: list[str]
    standard: list[str]
    band: Band
    """Counted from the strip's first standard sentence."""


def strips(document: Document, band: Band) -> Iterator[Strip]:
    for start in range(0, len(document.dialect), ROWS_A_STRIP):
        rows = slice(start, min(start + ROWS_A_STRIP, len(document.dialect)))
        first, last = band.low[rows].min(), band.high[rows].max()
        own = Band(band.low[rows] - first, band.high[rows] - first)
        yield Strip(document.dialect[start : rows.stop + LONGEST], document.standard[first : last + LONGEST], own)


def _windows(values: Floats, size: int, axis: int, combine: np.ufunc = np.add) -> Floats:
    """Each run of `size` along the axis, combined. Runs past the end are NaN."""
    rows = np.moveaxis(values, axis, 0)
    padded = np.concatenate([rows, np.full((size - 1, *rows.shape[1:]), np.nan, np.float32)])
    return np.moveaxis(np.asarray(combine.reduce([padded[n : n + len(rows)] for n in range(size)])), 0, axis)


def _covered(found: Found, own: int, other: int) -> Floats:
    weights = -np.log((found.chances + found.credits.mean(1, keepdims=True)).clip(0, 1) / 2)
    matched = np.add.reduceat(weights * _windows(found.credits, other, 1, np.maximum), found.starts)
    return _windows(matched, own, 0) / (_windows(np.add.reduceat(weights, found.starts), own, 0) + _SHORT)


def _likeness(dialect: list[str], standard: list[str], vocabulary: Vocabulary) -> Iterator[Floats]:
    own, other = Match(dialect, standard, vocabulary).found(displaced=0)
    for m, n in SHAPES:
        yield np.sqrt(_covered(own, m, n) * _covered(other, n, m).T)


def _cosines(dialect: list[str], standard: list[str], vectors: VectorOf, centres: Centres) -> Iterator[Floats]:
    """A run's vector is the mean of its sentences', weighted by the root of their lengths."""

    def runs(texts: list[str], side: int) -> list[Floats]:
        units = centres.without(np.stack([vectors[text] for text in texts]), side)
        weighted = units * np.sqrt([[len(text)] for text in texts], dtype=np.float32)
        return [unit(_windows(weighted, size, 0)) for size in range(1, LONGEST + 1)]

    own, other = runs(dialect, 0), runs(standard, 1)
    return (own[m - 1] @ other[n - 1].T for m, n in SHAPES)


def _weakest(tile: Floats) -> Floats:
    """For each bead, how alike its least alike sentence is to the whole other side."""
    by_shape = dict(zip(SHAPES, tile, strict=True))
    dialect = [_windows(by_shape[1, n], m, 0, np.minimum) for m, n in SHAPES]
    standard = [_windows(by_shape[m, 1], n, 1, np.minimum) for m, n in SHAPES]
    return np.asarray(np.minimum(dialect, standard))


def _rated(strip: Strip, measure: Callable[[list[str], list[str]], Iterator[Floats]], by_chance: float) -> list[Floats]:
    """For each row, by shape and by column of the band: how far a bead that starts there is above the usual."""
    low, high = strip.band
    rows = [np.full((len(SHAPES), width), np.nan, np.float32) for width in high - low]
    for top in range(0, len(rows), _ROWS):
        own = range(top, min(top + _ROWS, len(rows)))
        for left in range(low[own].min(), min(high[own].max(), len(strip.standard)), _COLUMNS):
            right = min(left + _COLUMNS, high[own].max(), len(strip.standard))
            tile = np.stack([*measure(strip.dialect[top : own.stop + LONGEST], strip.standard[left : right + LONGEST])])
            for values in tile:
                known = values[~np.isnan(values)]
                values -= np.median(known) if len(known) >= _FEWEST_FOR_A_MEDIAN else by_chance
            tile += _UNSUPPORTED * np.minimum(_weakest(tile) - _SUPPORT, 0)
            for i in own:
                if (first := max(low[i], left)) < (last := min(high[i], right)):
                    rows[i][:, first - low[i] : last - low[i]] = tile[:, i - top, first - left : last - left]
    return rows


def by_spelling(strip: Strip, vocabulary: Vocabulary) -> list[Floats]:
    return _rated(strip, lambda *texts: _likeness(texts[0], texts[1], vocabulary), _BY_CHANCE["likeness"])


def by_vectors(strip: Strip, vectors: VectorOf, centres: Centres) -> list[Floats]:
    return _rated(strip, lambda *texts: _cosines(texts[0], texts[1], vectors, centres), _BY_CHANCE["cosine"])
