"""The aligner's compiled loops, against rapidfuzz and against sums over every case."""

import random
from itertools import product

import numpy as np
import pytest
from rapidfuzz.distance import LCSseq

from dialex.lexicon.aligning.nearest import Nearest
from dialex.lexicon.aligning.word_order import USUAL, chances_of_places

MANY_LETTERS = "".join(map(chr, range(0x4E00, 0x4E00 + 90)))


@pytest.mark.parametrize("letters", ["ab", "aeinrst", "ابتنيك", MANY_LETTERS], ids=len)
def test_the_nearest_words_are_those_of_a_full_search(letters):
    rng = random.Random(0)
    known = ["".join(rng.choices(letters, k=rng.choice([1, 3, 5, 8, 13, 40]))) for _ in range(400)]
    asked = ["".join(rng.choice(letters + "?") if rng.random() < 0.2 else c for c in word) for word in known[:150]]

    def nearest(word):
        shares = [200 * LCSseq.similarity(word, other) / (len(word) + len(other)) for other in known]
        return sorted((n for n, share in enumerate(shares) if share >= 70), key=lambda n: -int(shares[n] + 0.5))[:4]

    expected = list(map(nearest, asked))
    assert sum(map(bool, expected)) > 75
    assert Nearest(known).of(asked, 70, 4) == expected


def test_nothing_is_near_in_an_empty_vocabulary_or_to_an_empty_word():
    assert Nearest([]).of(["haus"], 70, 4) == [[]]
    assert Nearest(["haus", ""]).of([""], 70, 4) == [[]]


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
