"""What all of a side's sentences share, such as their language or a book's subject, tells none from another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialex.mining.spelling.matching import Floats
from dialex.mining.vectors.embedding import VectorOf

_AS_SENTENCES = 25  # A few sentences' mean is mostly their own meaning.


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


class Centres(NamedTuple):
    """Each side's mean vector, or none."""

    dialect: tuple[float, ...] = ()
    standard: tuple[float, ...] = ()

    @classmethod
    def of(cls, sides: Sequence[Sequence[str]], vectors: VectorOf) -> "Centres":
        means = (np.sum([vectors[text] for text in side], 0, float) / (len(side) + _AS_SENTENCES) for side in sides)
        return cls(*(tuple(mean.round(5).tolist()) for mean in means)) if all(sides) else cls()

    def without(self, rows: Floats, side: int) -> Floats:
        return unit(rows - np.array(self[side], np.float32)) if self[side] else rows
