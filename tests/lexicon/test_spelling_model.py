"""The one model of how a dialect spells the standard's words."""

import random
from itertools import product

import numpy as np
import pytest

from dialex.lexicon.spelling.edit_paths import EDGE, ratios
from dialex.lexicon.spelling.model import SpellingModel
from dialex.lexicon.spelling.proposing import Effort

MANY_LETTERS = "".join(map(chr, range(0x4E00, 0x4E00 + 90)))


def proposed(known, asked, shares=None):
    model = SpellingModel(asked, known := sorted(known))
    logs = np.log([(shares or {}).get(word, 1e-4) for word in known])
    tree = model.tree_of(known, logs, logs - 3)
    return [
        [tuple(known[n] for n in parts if n >= 0) for parts in ranks]
        for ranks in model.proposals(asked, tree, Effort(3, 48, 11.0))
    ]


@pytest.mark.parametrize("words", [("oa", "ei"), ("a", "abb"), ("bab", "b")])
def test_a_ratio_is_the_sum_over_all_paths_of_edits(words):
    model = SpellingModel(words[:1], words[1:])
    written, meant, chances = model.written(words[:1]), model.meant(words[1:]), model._chances
    letters, rows, (height, width) = written.letters, meant.rows, map(len, words)

    def onward(i, j):
        total = float(chances.end[height - i, width - j])
        if i < height:
            total += chances.inserted[letters[i], letters[i + 1]] * written.surprise[i + 1] * onward(i + 1, j)
        if j < width:
            total += chances.becomes[rows[j + 1], EDGE] * onward(i, j + 1)
        if i < height and j < width:
            total += chances.becomes[rows[j + 1], letters[i + 1]] * written.surprise[i + 1] * onward(i + 1, j + 1)
        return total

    paths = sum(chances.start[i, j] * onward(i, j) for i, j in product(range(height + 1), range(width + 1)))
    first = np.zeros(1, np.int32)
    assert ratios(written, first, meant, first, chances)[0] == pytest.approx(paths * written.surprise[-1], rel=1e-4)


def test_a_regular_change_is_learnt_and_carries_over_to_new_words():
    standard = ["".join(letters) for letters in product("bdlmn", "aeiou", ["p"], "aeiou", "lst")]
    dialect, taught, new = [word.replace("p", "r") for word in standard], np.arange(0, len(standard), 2), standard[1::2]
    model = SpellingModel(dialect, standard)
    probes = list(zip(*((word.replace("p", letter), word) for word in new[:20] for letter in "rb"), strict=True))
    before = model.of_pairs(*probes).reshape(-1, 2)
    model.learn(model.written(dialect), model.meant(standard), taught, taught)
    after = model.of_pairs(*probes).reshape(-1, 2)
    assert (after[:, 0] > before[:, 0] + 1).all()
    assert (after[:, 0] > after[:, 1]).all()


@pytest.mark.parametrize("letters", ["aeinrstklm", "ابتنيكسلمر", MANY_LETTERS], ids=lambda letters: letters[0])
def test_a_word_with_a_letter_changed_or_dropped_is_mostly_found_again(letters):
    rng = random.Random(0)
    known = ["".join(rng.choices(letters, k=rng.choice([9, 13, 30]))) for _ in range(400)]
    places = [rng.randrange(9) for _ in range(100)]
    asked = [word[:n] + rng.choice(["", *letters[:2]]) + word[n + 1 :] for word, n in zip(known, places, strict=False)]
    assert sum(ranks[0] == (word,) for ranks, word in zip(proposed(known, asked), known, strict=False)) >= 85


def test_a_compound_is_proposed_by_its_parts_and_the_commoner_word_comes_first():
    known = ["wasser", "mühle", "berg", "burg"]
    assert proposed(known, ["wossermühle"])[0][0] == ("wasser", "mühle")
    assert [proposed(known, ["borg"], {word: 0.01})[0][0] for word in ("berg", "burg")] == [("berg",), ("burg",)]


def test_an_empty_vocabulary_proposes_nothing():
    assert proposed([], ["haus"]) == [[()] * 3]
