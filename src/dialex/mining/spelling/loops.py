"""The compiled loops of matching. They use no array arithmetic, which keeps compiling short.

An index that is cast to an unsigned type needs no test for a negative one, so its loop can take several steps at once.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import Codes, Floats, Integers, compiled

Facts: TypeAlias = NDArray[Any]
"""Records, as `Types` has them."""
Doubles: TypeAlias = NDArray[np.float64]

_LONGEST = 64  # Letters of a word that are compared: each takes a bit.
_UNRELATED, _SAME = 0.52, 0.82  # Word similarities between these earn part of the credit for a match.
_AS_SENTENCES = 8  # How many sentences of the page a word's frequency in the whole run counts for.
_COMPOUND_PART = 5


class Tokens(NamedTuple):
    """Of some sentences of one side. Each distinct token is a type, and is compared once."""

    types: Integers
    sentences: Integers
    places: Floats
    """In the sentence, from 0 to 1."""
    earlier: Integers
    """The token before that has the same type, or -1."""
    last: Integers
    """Each type's last token."""


@compiled
def lay_out(numbers: Integers, parts: Integers, facts: Facts) -> tuple[Tokens, Integers, Integers]:
    """Each sentence has two `parts`, its main one and its asides.

    Also gives each type's number, and for each sentence the size of its main part.
    """
    size, distinct = len(numbers), 0
    types, sentences, earlier = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    last, found, places = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.float32)
    type_of, sizes = np.empty(len(facts), np.int64), np.empty(len(parts) // 2, np.int64)
    for number in numbers:
        type_of[number] = -1
    for sentence in range(len(sizes)):
        start, main, sizes[sentence] = parts[2 * sentence], parts[2 * sentence + 1] - parts[2 * sentence], 0
        for token in range(start, parts[2 * sentence + 2]):
            number, is_main = numbers[token], token - start < main
            if type_of[number] < 0:
                type_of[number], found[distinct], last[distinct] = distinct, number, -1
                distinct += 1
            types[token], sentences[token] = type_of[number], sentence
            earlier[token], last[types[token]] = last[types[token]], token
            places[token] = (token - start + 0.5) / main if is_main else 0.5
            sizes[sentence] += facts[number].size * is_main
    return Tokens(types, sentences, places, earlier, last[:distinct]), found[:distinct], sizes


@compiled
def _zeros_in(bits: np.uint64) -> np.int32:
    bits = ~bits
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))


@compiled
def _span(word: Any, by_sound: int) -> tuple[int, int]:
    start, end = (word.sound, word.end) if by_sound else (word.spelling, word.sound)
    return start, min(end, start + _LONGEST)


@compiled
def add_similarities(
    own: Facts, own_letters: Codes, other: Facts, other_letters: Codes, by_sound: int, places: Any, credits: Floats
) -> None:
    """Half of each: the longest common subsequence over the two lengths, by Hyyrö's bit-parallel algorithm (2004).

    `credits` is by standard and dialect word, and may have spare columns. `places` has zeros by letter and lane. Each
    lane takes a dialect word, and the processor works on several at once.
    """
    state, lengths = np.empty(places.shape[1], np.uint64), np.empty(places.shape[1], np.float32)
    for first in range(0, len(own), len(state)):
        lanes = min(len(state), credits.shape[1] - first)
        for lane in range(lanes):
            start, end = _span(own[min(first + lane, len(own) - 1)], by_sound)
            lengths[lane] = end - start
            for n in range(start, end):
                places[own_letters[n], lane] |= np.uint64(1) << np.uint64(n - start)
        for j in range(len(other)):
            start, end = _span(other[j], by_sound)
            for lane in range(lanes):
                state[lane] = ~np.uint64(0)
            for n in range(start, end):
                letter = np.uint32(other_letters[n])
                for lane in range(lanes):
                    same = state[lane] & places[letter, lane]
                    state[lane] = (state[lane] + same) | (state[lane] - same)
            for lane in range(lanes):
                shared = np.float32(_zeros_in(state[lane]))
                credits[j, np.uint64(first + lane)] += shared / (lengths[lane] + np.float32(end - start))
        for lane in range(lanes):
            start, end = _span(own[min(first + lane, len(own) - 1)], by_sound)
            for n in range(start, end):
                places[own_letters[n], lane] = 0


@compiled
def turn_to_credits(own: Facts, credits: Floats) -> None:
    """From similarities. A number matches only itself."""
    least = np.empty(len(own), np.float32)
    for i in range(len(own)):
        least[i] = 1 if own[i].is_number else _UNRELATED
    for j in range(len(credits)):
        for i in range(len(own)):
            credit = (credits[j, i] - np.float32(_UNRELATED)) / np.float32(_SAME - _UNRELATED)
            credits[j, i] = min(credit, np.float32(1)) if credits[j, i] >= least[i] else np.float32(0)


@compiled
def credit_translations(
    own: Facts, other: Facts, starts: Integers, stems: Integers, earned: Floats, credits: Floats
) -> None:
    """The three arrays are `Translations`."""
    translated, count = np.empty(len(other), np.int64), 0
    for j in range(len(other)):
        translated[count] = j
        count += other[j].stem >= 0
    for i in range(len(own)):
        if own[i].stem >= 0:
            for n in range(starts[own[i].stem], starts[own[i].stem + 1]):
                for j in translated[:count]:
                    if other[j].stem == stems[n]:
                        credits[j, i] = max(credits[j, i], earned[n])


@compiled
def note_best(
    credits: Floats, own: Tokens, other: Tokens, displaced: np.float32, own_best: Floats, other_best: Floats
) -> None:
    """For each token, its best credit in each sentence of the other side. Few word pairs have any."""
    credited = np.empty(len(own.last), np.int64)
    for j in range(len(other.last)):
        count = 0
        for i in range(len(own.last)):
            credited[np.uint64(count)] = i
            count += credits[j, i] > 0
        b = other.last[j]
        while b >= 0:
            for n in range(count):
                credit, a = credits[j, credited[n]], own.last[credited[n]]
                while a >= 0:
                    placed = (np.float32(1) - displaced * abs(own.places[a] - other.places[b])) * credit
                    own_best[a, other.sentences[b]] = max(own_best[a, other.sentences[b]], placed)
                    other_best[b, own.sentences[a]] = max(other_best[b, own.sentences[a]], placed)
                    a = own.earlier[a]
            b = other.earlier[b]


@compiled
def add_weights(best: Floats, tokens: Tokens, facts: Facts, apart: bool, matched: Floats, whole: Floats) -> None:
    """By a word's sentence and the opposite one. A word weighs as much as a match would surprise."""
    opposite = best.shape[1]
    for token in range(len(best)):
        chance, total, row = facts[tokens.types[token]].chance, 0.0, tokens.sentences[token]
        for column in range(opposite):
            total += best[token, column]
        here = (total + _AS_SENTENCES * chance) / (opposite - 1 + _AS_SENTENCES)
        unmatched = -math.log(chance if apart else (chance + here) / 2)
        for column in range(opposite):
            weight, credit = unmatched, best[token, column]
            if credit > 0:
                if not apart:
                    weight = -math.log((chance + here - credit / (opposite - 1 + _AS_SENTENCES)) / 2)
                matched[row, column] += weight * credit
            whole[row, column] += weight


@compiled
def keep_best(kept: Floats, positions: Any, rows: Integers, values: Floats, new_positions: Any) -> None:
    """Merges each row of `values` into a falling row of `kept`, which ends in NaN. The earlier one wins a tie."""
    for n in range(len(rows)):
        for column in range(values.shape[1]):
            row, value, place = rows[n], values[n, column], kept.shape[1]
            while place and not (math.isnan(value) or kept[row, place - 1] >= value):
                if place < kept.shape[1]:
                    kept[row, place], positions[row, place] = kept[row, place - 1], positions[row, place - 1]
                place -= 1
                kept[row, place], positions[row, place] = value, new_positions[n, column]


@compiled
def gains_of(credits: Floats, own: Facts, other: Facts) -> Doubles:
    """What each link between two sentences' words is worth: its letters, and a trifle less for each place apart."""
    gains = np.empty((len(own), len(other)), np.float64)
    for i in range(len(own)):
        for j in range(len(other)):
            gains[i, j] = np.float64(credits[j, i]) * (own[i].size + other[j].size) - 1e-3 * abs(i - j)
    return gains


@compiled
def _stretch(letters: Codes, start: int) -> int:
    hashed = 0
    for n in range(start, start + _COMPOUND_PART):
        hashed = (hashed + letters[n]) * 0x2545F4914F6CDD1D
    return hashed


@compiled
def credit_compounds(own: Facts, own_letters: Codes, other: Facts, other_letters: Codes, credits: Doubles) -> None:
    """Raises each word's credit to the share of its sound that is in stretches which the other sentence has too."""
    count = 0
    for word in other:
        count += word.end - word.sound
    stretches, count = np.empty(count, np.int64), 0
    for word in other:
        for start in range(word.sound, word.end - _COMPOUND_PART + 1):
            stretches[count] = _stretch(other_letters, start)
            count += 1
    for i in range(len(own)):
        covered = end = 0
        for start in range(own[i].sound, own[i].end - _COMPOUND_PART + 1):
            stretch, shared = _stretch(own_letters, start), 0
            for n in range(count):
                shared += stretches[n] == stretch
            if shared:
                covered, end = covered + start + _COMPOUND_PART - max(start, end), start + _COMPOUND_PART
        credits[i] = max(credits[i], covered / (own[i].end - own[i].sound))
