"""The standard words and compounds that a spelling is likeliest to stand for: a beam search in a tree of letters."""

from typing import NamedTuple

import numpy as np

from dialex.lexicon.spelling.edit_paths import EDGE
from dialex.text.compiled import Codes, Floats, compiled

COMMONNESS = 0.7
"""What a word's log share of running text counts for, beside the log chance of its spelling."""

_FIRST_PART, _LAST_PART = 3, 4  # At least so many of the dialect's letters.
_ROOM, _SLOTS = 4096, 8191


class Tree(NamedTuple):
    """By node. The root is the first, and a node's children stand together."""

    letters: Codes
    children: Codes
    """The first. The next node's first is after its last."""
    words: Codes
    """The one that ends here, or -1."""
    own: Floats
    """The worth of that word."""
    as_first: Floats
    """And as the first part of a compound."""
    best: Floats
    """The highest worth from here on."""


class Costs(NamedTuple):
    """Log chances. The first two are by the dialect's letter and the standard's."""

    inner: Floats
    last: Floats
    inserted: Floats


class Effort(NamedTuple):
    most: int
    """Proposals for a word."""
    beam: int
    width: float
    """Nats behind the best, from which a way is given up."""
    joins: bool = True
    """Whether compounds are sought."""


class _Ways(NamedTuple):
    nodes: Codes
    firsts: Codes
    """The word before this one in a compound, or -1."""
    scores: Floats
    """With the `best` of the node."""


@compiled
def tree_of(letters: Codes, log_shares: Floats, as_first: Floats) -> Tree:
    edges, size = np.flatnonzero(letters == EDGE), len(letters) + 1
    tree = Tree(np.zeros(size, np.int32), np.zeros(size, np.int32), np.full(size, -1, np.int32),
                np.full(size, -np.inf, np.float32), np.full(size, -np.inf, np.float32),
                np.full(size, -np.inf, np.float32))  # fmt: skip
    going, nodes = np.arange(len(log_shares)), np.zeros(len(log_shares), np.int32)
    count, depth, parents = 1, 0, np.zeros(size, np.int32)
    while len(going):
        depth, left = depth + 1, 0
        for word in going:
            node, letter, worth = nodes[word], letters[edges[word] + depth], COMMONNESS * log_shares[word]
            tree.best[node] = max(tree.best[node], worth)
            if letter == EDGE:
                if worth > tree.own[node]:
                    tree.words[node], tree.own[node] = word, worth
                    tree.as_first[node] = COMMONNESS * as_first[word]
                continue
            if count == 1 or parents[count - 1] != node or tree.letters[count - 1] != letter:
                parents[count], tree.letters[count] = node, letter
                tree.children[node + 1] += 1
                count += 1
            nodes[word], going[left] = count - 1, word
            left += 1
        going = going[:left]
    tree.children[0] = 1
    for node in range(count):
        tree.children[node + 1] += tree.children[node]
    return Tree(tree.letters[:count].copy(), tree.children[: count + 1].copy(), tree.words[:count].copy(),
                tree.own[:count].copy(), tree.as_first[:count].copy(), tree.best[:count].copy())  # fmt: skip


@compiled
def _no_ways() -> _Ways:
    return _Ways(np.zeros(_ROOM, np.int32), np.zeros(_ROOM, np.int32), np.zeros(_ROOM, np.float32))


@compiled
def _onward(
    ways: _Ways,
    count: int,
    new: _Ways,
    slots: Codes,
    tree: Tree,
    costs: Costs,
    before: int,
    letter: int,
    may_join: bool,
    width: float,
) -> int:
    """Fills `new` with the ways that have written the letter, and then dropped any of the standard's."""
    found, floor, n = 0, -np.inf, 0
    while n < count + found:
        is_dropping = n >= count
        source, at = (new, n - count) if is_dropping else (ways, n)
        node, first, score, written = source.nodes[at], source.firsts[at], source.scores[at], letter * (not is_dropping)
        n += 1
        if score <= floor:
            continue
        # Before the children comes the way that stays with a letter put in, or that begins a compound's last part.
        for child in range(tree.children[node] - 1, tree.children[node + 1]):
            to, leading, step = child, first, -np.inf
            if child >= tree.children[node]:
                step = costs.inner[written, tree.letters[child]] + tree.best[child] - tree.best[node]
                if tree.words[child] >= 0:
                    step = max(step, costs.last[written, tree.letters[child]] + tree.own[child] - tree.best[node])
            elif not is_dropping:
                to, step = node, costs.inserted[before, letter] if letter != EDGE else 0.0
            elif may_join and first < 0 and tree.words[node] >= 0:
                to, leading, step = 0, tree.words[node], tree.as_first[node] - tree.best[node] + tree.best[0]
            if score + step > floor and (is_dropping or letter != EDGE or to == node):
                slot = slots[to % _SLOTS]
                if slot >= found or new.nodes[slot] != to:
                    if found == _ROOM:
                        continue
                    slots[to % _SLOTS], slot, found = found, found, found + 1
                elif new.scores[slot] >= score + step:
                    continue
                new.nodes[slot], new.firsts[slot], new.scores[slot] = to, leading, score + step
                floor = max(floor, score + step - width)
    return found


@compiled
def _keep_best(ways: _Ways, count: int, kept: _Ways, most: int) -> int:
    """The best first, which raises the next step's floor early."""
    for place in range(count):
        rank = min(place, most)
        while rank and kept.scores[rank - 1] < ways.scores[place]:
            kept.nodes[rank], kept.firsts[rank] = kept.nodes[rank - 1], kept.firsts[rank - 1]
            kept.scores[rank] = kept.scores[rank - 1]
            rank -= 1
        kept.nodes[rank], kept.firsts[rank], kept.scores[rank] = (
            ways.nodes[place],
            ways.firsts[place],
            ways.scores[place],
        )
    return min(count, most)


@compiled
def nearest(letters: Codes, tree: Tree, costs: Costs, effort: Effort) -> Codes:
    most, beam, width, joins = effort
    edges, slots = np.flatnonzero(letters == EDGE), np.zeros(_SLOTS, np.int32)
    found, ways, new = np.full((len(edges) - 1, most, 2), -1, np.int32), _no_ways(), _no_ways()
    for word in range(len(found)):
        start, end, count, reached = edges[word], edges[word + 1], 1, 0
        ways.nodes[0], ways.firsts[0], ways.scores[0] = 0, -1, 0
        for place in range(start, end):
            may_join = joins and start + _FIRST_PART <= place < end - _LAST_PART
            reached = _onward(ways, count, new, slots, tree, costs, letters[place - 1], letters[place], may_join, width)
            count = _keep_best(new, reached, ways, beam if place < end - 1 else 0)
        for n in range(reached):
            new.scores[n] += tree.own[new.nodes[n]] - tree.best[new.nodes[n]]
        for rank in range(_keep_best(new, reached, ways, most)):
            if ways.scores[rank] > -np.inf:
                found[word, rank, 0], found[word, rank, 1] = ways.firsts[rank], tree.words[ways.nodes[rank]]
    return found
