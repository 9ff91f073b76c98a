"""What the order of words says of a link: a hidden Markov model over the jumps from one partner to the next.

A word without a partner leaves the place where it was. All far jumps in one direction are alike, so a sentence pair
takes time in step with its grid.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import vectorised

Table: TypeAlias = NDArray[np.float64]

_FARTHEST = 8
_KINDS = 2 * _FARTHEST + 1
_PRIOR_JUMPS = 200
_JUMPS = np.arange(-_FARTHEST, _FARTHEST + 1)
USUAL = np.where(_JUMPS == 1, 0.62, 0.08 / (1 + np.abs(_JUMPS - 1.5)) ** 1.3 * np.where(_JUMPS > 0, 2.5, 1))
USUAL[[0, _FARTHEST, -1]] = 0.02, 0.01, 0.02
USUAL /= USUAL.sum()
_FAR_PLACES = 8.0  # A far jump's chance is shared among about this many places.


def learnt_jumps(counts: Table) -> Table:
    """For each direction."""
    return np.asarray((counts + _PRIOR_JUMPS * USUAL) / (counts.sum(1, keepdims=True) + _PRIOR_JUMPS))


@vectorised
def _jumped(places: Table, each: Table, reached: Table) -> None:
    """`places` has `_FARTHEST` zeros at both ends. `each` goes from the longest jump forward to the longest back."""
    behind = 0.0
    for place in range(len(reached)):
        behind += places[place]
        near = 0.0
        for kind in range(1, _KINDS - 1):
            near += places[place + kind] * each[kind]
        reached[place] = near + behind * each[0]
    ahead = 0.0
    for place in range(len(reached) - 1, -1, -1):
        ahead += places[place + _KINDS - 1]
        reached[place] += ahead * each[_KINDS - 1]


@vectorised
def _count(places: Table, arriving: Table, made: Table) -> None:
    """Adds the jumps from `places`, before their own chances, in the order of `_jumped`."""
    behind, ahead = 0.0, 0.0
    for place in range(len(arriving)):
        behind += places[place]
        made[0] += behind * arriving[place]
        for kind in range(1, _KINDS - 1):
            made[kind] += places[place + kind] * arriving[place]
    for place in range(len(arriving) - 1, -1, -1):
        ahead += places[place + _KINDS - 1]
        made[_KINDS - 1] += ahead * arriving[place]


@vectorised
def _forward(odds: Table, each: Table) -> tuple[Table, Table]:
    """Before each word: the chance of each place, where the first is before the sentence, and of a jump to each."""
    words, width = odds.shape
    before, reach = np.zeros((words + 1, width + _KINDS)), np.empty((words, width + 1))
    before[0, _FARTHEST] = 1
    for word in range(words):
        _jumped(before[word], each, reach[word])
        total = before[word + 1, _FARTHEST] = before[word, _FARTHEST]
        for place in range(1, width + 1):
            now = before[word, _FARTHEST + place] + reach[word, place] * odds[word, place - 1]
            before[word + 1, _FARTHEST + place] = now
            total += now
        for place in range(_FARTHEST, _FARTHEST + width + 1):
            before[word + 1, place] /= total
    return before, reach


@vectorised
def chances_of_places(odds: Table, jumps: Table, counts: Table) -> Table:
    """By word and partner: the chance of the partner's place, given all other words' `odds` of being linked.

    It is relative to the word's having no partner. The expected jumps are added to `counts`.
    """
    words, width = odds.shape
    back, each, made = jumps.copy(), np.empty(_KINDS), np.zeros(_KINDS)
    for kind in range(_KINDS):
        back[kind] /= max(_FAR_PLACES, width / 3) if kind == 0 or kind == _KINDS - 1 else 1.0
        each[_KINDS - 1 - kind] = back[kind]
    before, reach = _forward(odds, each)
    chances, after, onward = np.empty((words, width)), np.empty(width + 1), np.empty(width + 1)
    arriving, linked = np.zeros(width + 1), np.zeros(width + _KINDS)
    for place in range(width + 1):
        after[place] = back[min(width + 1 - place, _FARTHEST) + _FARTHEST]
    for word in range(words - 1, -1, -1):
        alone, total = 1e-30, 1.0
        for place in range(width + 1):
            alone += before[word, _FARTHEST + place] * after[place]
        for place in range(1, width + 1):
            chances[word, place - 1] = reach[word, place] * after[place] / alone
            linked[_FARTHEST + place] = after[place] * odds[word, place - 1]
            total += chances[word, place - 1] * odds[word, place - 1]
        for place in range(1, width + 1):
            arriving[place] = linked[_FARTHEST + place] / (alone * total)
        _count(before[word], arriving, made)
        _jumped(linked, back, onward)
        total = 0.0
        for place in range(width + 1):
            total += after[place] + onward[place]
        for place in range(width + 1):
            after[place] = (after[place] + onward[place]) / total
    for kind in range(_KINDS):
        counts[kind] += made[_KINDS - 1 - kind] * back[kind]
    return chances
