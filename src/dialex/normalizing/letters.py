"""Which letters of its reading each letter of a word stands for."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialex.normalizing.ngrams import END
from dialex.normalizing.tables import SEED, Table, mixed, table_of, value
from dialex.text.compiled import Codes, Integers, Strings, codes_of, compiled, strings
from dialex.text.normal import word_key
from dialex.text.similarity import skeleton

Step = tuple[str, str]
"""A letter, or the word's `END`, and what it becomes."""

_ROUNDS = 3
_SAME, _LIKE_SOUND, _OTHER_SOUND, _GAP = 0.6, 0.05, 0.004, 0.03  # Chances before anything is learnt.
_PRIOR = 20.0
_NOTHING, _ANY = 0, -1


@compiled
def _cost(counts: Table, letter: int, other: int, unlearnt: float) -> float:
    key = mixed(SEED, letter)
    seen, chances = value(counts, mixed(key, other)), value(counts, mixed(key, _ANY))
    return -math.log((seen + _PRIOR * unlearnt) / (chances + _PRIOR))


@compiled
def _owners(words: Strings, readings: Strings, sounds: tuple[Codes, Codes], counts: Table) -> tuple[Codes, Integers]:
    """For each letter of a reading, the place in the word that gives it. Also the keys to count for the next round."""
    owners, keys = np.zeros(len(readings.codes), np.int32), [SEED]
    for number in range(len(words.starts) - 1):
        first, start = words.starts[number], readings.starts[number]
        word = words.codes[first : words.starts[number + 1]]
        reading = readings.codes[start : readings.starts[number + 1]]
        costs = np.zeros((len(word) + 1, len(reading) + 1))
        moves = np.zeros(costs.shape, np.int8)
        for i in range(len(word) + 1):
            for j in range(i == 0, len(reading) + 1):
                a, b = int(word[i - 1]), int(reading[j - 1])
                added = costs[i, j - 1] + _cost(counts, _NOTHING, b, _GAP / 3) if j else math.inf
                lost = costs[i - 1, j] + _cost(counts, a, _NOTHING, _GAP) if i else math.inf
                like = _LIKE_SOUND if sounds[0][first + i - 1] == sounds[1][start + j - 1] else _OTHER_SOUND
                kept = costs[i - 1, j - 1] + _cost(counts, a, b, _SAME if a == b else like) if i * j else math.inf
                costs[i, j] = min(added, lost, kept)
                moves[i, j] = 1 if added < costs[i, j] + 1e-9 else 2 if lost < costs[i, j] + 1e-9 else 3
        i, j = len(word), len(reading)
        while i or j:
            down, left = moves[i, j] >> 1, moves[i, j] & 1
            i, j = i - down, j - left
            if left:
                owners[start + j] = i
            key = mixed(SEED, int(word[i]) if down else _NOTHING)
            keys.append(mixed(key, int(reading[j]) if left else _NOTHING))
            keys.append(mixed(mixed(SEED, _NOTHING), _ANY))
            if down:
                keys.append(mixed(key, _ANY))
    return owners, np.array(keys)


@cache
def _sound(letter: str) -> str:
    return skeleton(letter)[:1] or letter


def steps_of(pairs: Sequence[tuple[str, str]]) -> list[list[Step]]:
    """By the cheapest edits, whose costs are learnt from the pairs. An added letter goes with the next one."""
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    sounds = [codes_of("".join(map(_sound, "".join(side)))) for side in sides]
    words, readings, keys = strings(sides[0]), strings(sides[1]), np.zeros(0, np.int64)
    for _ in range(_ROUNDS):
        owners, keys = _owners(words, readings, (sounds[0], sounds[1]), table_of(keys))
    places, found = iter(owners.tolist()), []
    for word, reading in pairs:
        becomes = [""] * (len(word) + 1)
        for letter, place in zip(reading, places, strict=False):
            becomes[place] += letter
        found.append(list(zip(word + END, becomes, strict=True)))
    return found


def differences(word: str, reading: str) -> list[tuple[str, str]]:
    """The runs of letters that differ, for people to read."""
    word, reading = word_key(word), word_key(reading)
    steps = Levenshtein.opcodes(word, reading)
    runs = (list(run) for differs, run in groupby(steps, lambda step: step.tag != "equal") if differs)
    return [(word[run[0].src_start : run[-1].src_end], reading[run[0].dest_start : run[-1].dest_end]) for run in runs]
