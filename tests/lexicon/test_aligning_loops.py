"""The aligner's compiled loops, against sums over every case."""

from itertools import product

import numpy as np
import pytest

from dialex.lexicon.aligning.word_order import USUAL, chances_of_places


@pytest.mark.parametrize("width", [1, 4, 12])
def test_a_places_chance_is_the_sum_over_all_alignments(width):
    odds = np.random.default_rng(width).exponential(3, (3, width))

    def jump(length):  # One of 8 places or more is shared among 8.
        return USUAL[np.clip(length, -8, 8) + 8] / (8 if abs(length) >= 8 else 1)

    sums, jumps = np.zeros((3, width + 1)), np.zeros(len(USUAL))
    for partners in product(range(width + 1), repeat=3):  # 0 is none.
        lengths = np.diff([0, *filter(None, partners), width + 1])
        weight = np.prod([*map(jump, lengths), *(odds[word, p - 1] for word, p in enumerate(partners) if p)])
        sums[range(3), partners] += weight
        np.add.at(jumps, np.clip(lengths[:-1], -8, 8) + 8, weight)

    chances = chances_of_places(odds, USUAL, counts := np.zeros(len(USUAL)))
    assert chances == pytest.approx(sums[:, 1:] / odds / sums[:, :1])
    assert counts == pytest.approx(jumps / sums[0].sum())
