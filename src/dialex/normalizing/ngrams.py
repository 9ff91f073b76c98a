"""The chance of a symbol after the ones before it in its word, with Kneser and Ney's smoothing."""

import math

import numpy as np

from dialex.normalizing.tables import SEED, Table, mixed, table_of, value
from dialex.text.compiled import Codes, Floats, Integers, Strings, compiled, strings

ORDER = 6
END = "\n"
_START = -1
_DISCOUNTS = np.array([0, 0.75, 1.2, 1.5])  # By count.
_UNSEEN = 1 / 200


def ngrams_of(words: Strings) -> Table:
    """By context, the weight of the shorter context. By context and symbol, the rest of the chance."""
    symbols = words.codes.astype(np.int64)
    places = np.arange(len(symbols)) - np.repeat(words.starts[:-1], np.diff(words.starts))
    contexts = [np.full(len(symbols), SEED, np.int64)]
    for size in range(1, ORDER):
        contexts.append(mixed(contexts[-1], np.where(places >= size, np.roll(symbols, size), _START)))
    keys, values, counted = [], [], np.ones(len(symbols), bool)
    for size, context in reversed(list(enumerate(contexts))):
        # A shorter run counts once for each symbol that it follows, unless it begins its word.
        chosen = np.flatnonzero((places == size - 1) | (counted & (places >= size)))
        grams, first, counts = np.unique(mixed(~context[chosen], symbols[chosen]), True, return_counts=True)
        owners, owner = np.unique(context[chosen[first]], return_inverse=True)
        discounts, totals = _DISCOUNTS[np.minimum(counts, 3)], np.bincount(owner, counts)
        keys += [grams, owners]
        values += [(counts - discounts) / totals[owner], np.bincount(owner, discounts) / totals]
        counted = np.zeros_like(counted)
        counted[chosen[first]] = True
    return table_of(np.concatenate(keys), np.concatenate(values))


def letter_model(words: list[str]) -> Table:
    return ngrams_of(strings([word + END for word in words]))


@compiled
def find_contexts(model: Table, symbols: Codes, place: int, contexts: Integers, weights: Floats) -> int:
    """Fills the last two with what the model knows of the symbols before `place`, and says how many that is."""
    context = SEED
    for size in range(min(ORDER, place + 2)):
        if size:
            context = mixed(context, int(symbols[place - size]) if size <= place else _START)
        contexts[size], weights[size] = context, value(model, context)
        if not weights[size]:
            return size
    return min(ORDER, place + 2)


@compiled
def log_chance(model: Table, contexts: Integers, weights: Floats, known: int, symbol: int) -> float:
    chance, own = _UNSEEN, 1.0
    for size in range(known):
        own = value(model, mixed(~contexts[size], symbol)) if own else 0.0
        chance = chance * weights[size] + own
    return math.log(chance)


@compiled
def log_chance_of_word(model: Table, word: Codes) -> float:
    contexts, weights, total = np.empty(ORDER, np.int64), np.empty(ORDER, np.float32), 0.0
    for place in range(len(word) + 1):
        known = find_contexts(model, word, place, contexts, weights)
        total += log_chance(model, contexts, weights, known, int(word[place]) if place < len(word) else ord(END))
    return total
