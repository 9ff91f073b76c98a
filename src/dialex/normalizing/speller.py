"""What a spelling may stand for, by a model of letters and what they become, in runs of six (Bisani and Ney 2008)."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialex.normalizing.letters import Step
from dialex.normalizing.ngrams import END, ORDER, find_contexts, log_chance, ngrams_of
from dialex.normalizing.tables import SEED, Table, mixed
from dialex.normalizing.vocabulary import COMPOUND, SHORTEST_PART, WHOLE, share_of
from dialex.text.compiled import Codes, Floats, Integers, Strings, compiled, strings

IMPOSSIBLE = -1e4
_MOST_STEPS, _USUAL_STEPS, _LEADING = 24, 10, 2  # For one letter: after the leading ways, only the usual ones.
_KNOWN, _ANY, _GIVEN = range(3)  # What a search may write.
_BEAMS, _WIDTH = (12, 3, 3), 9.0
_MOST_FOUND = 6, 1
_COMMONNESS, _A_LETTER = 0.6, 0.5  # The model has its own idea of what is common, and likes short words.
_MOST_PARTS = 3


class Speller(NamedTuple):
    model: Table
    letters: Codes
    """Of each step, in order."""
    becomes: Codes
    starts: Integers


def speller_of(words: Sequence[Sequence[Step]]) -> Speller:
    counts = Counter(step for word in words for step in word)
    counts.update({(letter, letter.strip(END)) for letter, _ in counts} | {(END, "")})
    steps = sorted(counts, key=lambda step: (step[0], -counts[step], step[1]))
    numbers = {step: number for number, step in enumerate(steps)}
    symbols = np.array([numbers[step] for word in words for step in word], np.int32)
    model = ngrams_of(Strings(symbols, np.cumsum([0, *map(len, words)], dtype=np.int64)))
    return Speller(model, strings([letter for letter, _ in steps]).codes, *strings([becomes for _, becomes in steps]))


# The columns of a search's states. The key and the length are those of the word, or part of one, that is being written.
_KEY, _LENGTH, _PARTS, _WRITTEN, _FROM, _STEP = range(6)
_SCORE, _SPELLING, _DONE = range(3)


@compiled
def _search(  # noqa: C901 - calls between compiled functions that pass arrays are slow
    speller: Speller, general: Table, own: Table, word: Codes, mode: int, given: Codes
) -> tuple[Codes, Floats]:
    """The best ways through the word, which has its `END`: their steps, and their log chances."""
    model, letters, becomes, starts = speller
    beam = _BEAMS[mode]
    paths, alive = np.zeros((2 * beam, len(word)), np.int32), 1
    states, scores = np.zeros((2 * beam, 6), np.int64), np.zeros((2 * beam, 3), np.float32)
    new_paths, new_states, new_scores = paths.copy(), states.copy(), scores.copy()
    contexts, weights = np.empty(ORDER, np.int64), np.empty(ORDER, np.float32)
    states[0, _KEY] = SEED
    for place, letter in enumerate(word):
        is_last, first, found, floor = place == len(word) - 1, np.searchsorted(letters, letter), 0, -math.inf
        for n in range(alive if mode == _KNOWN and len(word) - place > SHORTEST_PART else 0):
            can_lead = states[n, _LENGTH] >= SHORTEST_PART and states[n, _PARTS] < _MOST_PARTS - 1
            share = share_of(general, own, mixed(states[n, _KEY], WHOLE)) if can_lead else 0.0
            if share:
                paths[alive], states[alive], scores[alive] = paths[n], states[n], scores[n]
                states[alive, _KEY], states[alive, _LENGTH], states[alive, _PARTS] = SEED, 0, states[n, _PARTS] + 1
                scores[alive, _DONE] += math.log(COMPOUND * share)
                alive += 1
        for n in range(alive):
            known = find_contexts(model, paths[n], place, contexts, weights)
            most = _MOST_STEPS if n < _LEADING else _USUAL_STEPS
            for step in range(first, min(first + most, len(letters))):
                if letters[step] != letter:
                    break
                chance = 0.0
                if mode != _GIVEN:  # The vocabulary is slow to ask, and can only lower the score.
                    chance = log_chance(model, contexts, weights, known, step)
                    if scores[n, _SCORE] + chance + _A_LETTER * (starts[step + 1] - starts[step]) <= floor:
                        continue
                key, length, written = states[n, _KEY], states[n, _LENGTH], states[n, _WRITTEN]
                done, fits = float(scores[n, _DONE]), True
                for at in range(starts[step], starts[step + 1]):
                    code = int(becomes[at])
                    if mode == _GIVEN:
                        fits &= written < len(given) and given[written] == code
                    elif code == ord(" "):
                        fits &= length > 0
                        done += math.log(share_of(general, own, mixed(key, WHOLE)) + 1e-300) if mode == _KNOWN else 0
                    key, length = (SEED, 0) if code == ord(" ") else (mixed(key, code), length + 1)
                    written += 1
                if not fits or (is_last and (written != len(given) if mode == _GIVEN else not length)):
                    continue
                score = float(scores[n, _SPELLING])
                if mode == _KNOWN:
                    share = share_of(general, own, mixed(key, WHOLE) if is_last else key) if length else 1.0
                    if not share:
                        continue
                    score += _COMMONNESS * (done + math.log(share)) + _A_LETTER * written
                if mode == _GIVEN:
                    chance = log_chance(model, contexts, weights, known, step)
                score += chance
                if score <= floor:
                    continue
                at = min(found, beam - 1)
                while at and new_scores[at - 1, _SCORE] < score:
                    for column in range(6):
                        new_states[at, column] = new_states[at - 1, column]
                    for column in range(3):
                        new_scores[at, column] = new_scores[at - 1, column]
                    at -= 1
                new_states[at, _KEY], new_states[at, _LENGTH], new_states[at, _WRITTEN] = key, length, written
                new_states[at, _PARTS], new_states[at, _FROM], new_states[at, _STEP] = states[n, _PARTS], n, step
                new_scores[at, _SCORE], new_scores[at, _DONE] = score, done
                new_scores[at, _SPELLING] = scores[n, _SPELLING] + chance
                found = min(found + 1, beam)
                floor = max(new_scores[0, _SCORE] - _WIDTH, new_scores[beam - 1, _SCORE] if found == beam else floor)
                floor = -math.inf if mode == _GIVEN and found < beam else floor
        for n in range(found):
            for before in range(place):
                new_paths[n, before] = paths[new_states[n, _FROM], before]
            new_paths[n, place] = new_states[n, _STEP]
        paths, new_paths = new_paths, paths
        states, new_states = new_states, states
        scores, new_scores = new_scores, scores
        alive = found
    return paths[:alive], scores[:alive, _SPELLING].copy()


@compiled
def guesses(speller: Speller, general: Table, own: Table, word: Codes) -> Codes:
    """The likeliest known words, compounds and phrases, and then any strings, each with an `END`. Some come twice."""
    written = [np.int32(0)][:0]
    for mode in (_KNOWN, _ANY):
        paths, _ = _search(speller, general, own, word, mode, word)
        keys = [SEED]
        for path in paths:
            start, key = len(written), SEED
            for step in path:
                for code in speller.becomes[speller.starts[step] : speller.starts[step + 1]]:
                    written.append(code)
                    key = mixed(key, int(code))
            if key in keys or len(keys) > _MOST_FOUND[mode]:
                del written[start:]
            else:
                keys.append(key)
                written.append(np.int32(ord(END)))
    return np.array(written, np.int32)


@compiled
def spellings(speller: Speller, word: Codes, readings: Strings) -> Floats:
    """For each reading, the log chance of it and the word together."""
    chances = np.full(len(readings.starts) - 1, IMPOSSIBLE, np.float32)
    for number in range(len(chances)):
        reading = readings.codes[readings.starts[number] : readings.starts[number + 1]]
        _, found = _search(speller, speller.model, speller.model, word, np.int64(_GIVEN), reading)  # type: ignore[arg-type]
        for chance in found:
            chances[number] = np.logaddexp(chances[number], chance)
    return chances
