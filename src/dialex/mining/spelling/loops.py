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

SPACE, END = 0, 1
"""The first two letters of the alphabet."""

_LONGEST = 64  # Letters of a word that are compared: each takes a bit.
_UNRELATED, _SAME = 0.52, 0.82  # Word similarities between these earn part of the credit for a match.
_AS_SENTENCES = 8  # How many sentences of the page a word's frequency in the whole run counts for.
_COMPOUND_PART = 5


class Tokens(NamedTuple):
    """Of some sentences of one side. Each distinct token is a type, and is compared once."""

    types: Integers
    sentences: Integers
    earlier: Integers
    """The token before that has the same type, or -1."""
    last: Integers
    """By type, its last token."""
    places: Floats
    """In the sentence, from 0 to 1."""


@compiled
def lay_out(
    numbers: Integers, parts: Integers, chosen: Integers, facts: Facts, tokens: Tokens, found: Integers, sizes: Floats
) -> int:
    """Fills `tokens` from the `chosen` sentences, each of which has two `parts`: its main one and its asides.

    Adds each main part's size to `sizes`. `found` gets the types' numbers, and it returns how many there are.
    """
    type_of, token, distinct = np.empty(len(facts), np.int64), 0, 0
    for sentence in chosen:
        for place in range(parts[2 * sentence], parts[2 * sentence + 2]):
            type_of[numbers[place]] = -1
    for n in range(len(chosen)):
        start, middle = parts[2 * chosen[n]], parts[2 * chosen[n] + 1]
        for place in range(start, parts[2 * chosen[n] + 2]):
            number = numbers[place]
            if type_of[number] < 0:
                type_of[number], found[distinct], tokens.last[distinct] = distinct, number, -1
                distinct += 1
            tokens.types[token], tokens.sentences[token] = type_of[number], n
            tokens.earlier[token], tokens.last[type_of[number]] = tokens.last[type_of[number]], token
            tokens.places[token] = (place - start + 0.5) / (middle - start) if place < middle else 0.5
            sizes[n] += facts[number].size * (place < middle)
            token += 1
    return distinct


@compiled
def _zeros_in(bits: np.uint64) -> np.int32:
    bits = ~bits
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))


@compiled
def _span(word: Any, by_sound: bool) -> tuple[int, int]:
    start, end = (word.sound, word.end) if by_sound else (word.spelling, word.sound)
    return start, min(end, start + _LONGEST)


@compiled
def add_similarities(
    own: Facts, own_letters: Codes, other: Facts, other_letters: Codes, by_sound: bool, places: Any, credits: Floats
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
    credits: Floats,
    own_types: int,
    own: Tokens,
    other: Tokens,
    displaced: np.float32,
    own_best: Floats,
    other_best: Floats,
) -> None:
    """For each token, its best credit in each sentence of the other side. Few word pairs have any."""
    credited = np.empty(own_types, np.int64)
    for j in range(len(credits)):
        count = 0
        for i in range(own_types):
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
    opposite, share = best.shape[1], 1 / (best.shape[1] - 1 + _AS_SENTENCES)
    for token in range(len(best)):
        chance, total, row = facts[tokens.types[token]].chance, 0.0, tokens.sentences[token]
        for column in range(opposite):
            total += best[token, column]
        here = (total + _AS_SENTENCES * chance) * share
        unmatched = -math.log(np.float32(chance if apart else (chance + here) / 2))
        for column in range(opposite):
            weight, credit = unmatched, best[token, column]
            if credit > 0:
                if not apart:
                    weight = -math.log(np.float32((chance + here - credit * share) / 2))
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
def weigh_links(
    credits: Floats, own: Facts, own_types: Integers, other: Facts, other_types: Integers, found: Floats, costs: Doubles
) -> None:
    """Between two sentences' words. Matched letters lower a link's cost, and each place apart adds a trifle."""
    for j in range(len(other_types)):
        for i in range(len(own_types)):
            found[i, j], size = (
                credits[other_types[j], own_types[i]],
                own[own_types[i]].size + other[other_types[j]].size,
            )
            costs[i, j] = 1e-3 * abs(i - j) - np.float64(found[i, j]) * size


class Words(NamedTuple):
    """One side of some sentence pairs, laid end to end."""

    facts: Facts
    letters: Codes
    bounds: Integers
    mains: Integers
    """How many of each sentence's words are outside brackets."""


@compiled
def join_letters(words: Words, by_sound: bool, codes: Codes) -> int:
    """The main words' spellings or sounds, with a `SPACE` between them and an `END` after each sentence."""
    size = 0
    for pair in range(len(words.mains)):
        for word in words.facts[words.bounds[pair] : words.bounds[pair] + words.mains[pair]]:
            for n in range(word.sound if by_sound else word.spelling, word.end if by_sound else word.sound):
                codes[size] = words.letters[n]
                size += 1
            codes[size] = SPACE
            size += 1
        codes[size - 1] = END
    return size


@compiled
def _stretch(letters: Codes, start: int) -> int:
    hashed = 0
    for n in range(start, start + _COMPOUND_PART):
        hashed = (hashed + letters[n]) * 0x2545F4914F6CDD1D
    return hashed


@compiled
def credit_compounds(own: Words, other: Words, stretches: Integers, credits: Doubles) -> None:
    """Raises each word's credit to the share of its sound that is in stretches which the other sentence has too."""
    for pair in range(len(own.mains)):
        count = 0
        for word in other.facts[other.bounds[pair] : other.bounds[pair + 1]]:
            for start in range(word.sound, word.end - _COMPOUND_PART + 1):
                stretches[count] = _stretch(other.letters, start)
                count += 1
        for i in range(own.bounds[pair], own.bounds[pair + 1]):
            word, covered, end = own.facts[i], 0, 0
            for start in range(word.sound, word.end - _COMPOUND_PART + 1 if credits[i] < 1 else 0):
                stretch, shared = _stretch(own.letters, start), 0
                for n in range(count):
                    shared += stretches[n] == stretch
                if shared:
                    covered, end = covered + start + _COMPOUND_PART - max(start, end), start + _COMPOUND_PART
            credits[i] = max(credits[i], covered / (word.end - word.sound))


@compiled
def note_gaps(words: Words, credits: Doubles, gaps: Doubles) -> None:
    """Each sentence's longest stretch of mostly unmatched main words."""
    for pair in range(len(gaps)):
        run = 0.0
        for i in range(words.bounds[pair], words.bounds[pair] + words.mains[pair]):
            run = max(run + 0.65 - credits[i], 0.0)
            gaps[pair] = max(gaps[pair], run)
