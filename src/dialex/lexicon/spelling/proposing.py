"""The standard words and compounds that a spelling is likeliest to stand for: a beam search in a tree of letters."""

from typing import NamedTuple

import numpy as np

from dialex.lexicon.spelling.edit_paths import EDGE
from dialex.text.compiled import Codes, Floats, compiled

COMMONNESS = 0.7
"""What a word's log share of running text counts for, beside the log chance of its spelling."""

_FIRST_PART, _LAST_PART = 3, 4  # At least so many of the dialect's letters.
_ROOM, _SLOTS = 4096, 8192
_STEP, _STEPS, _RISE = 0.25, 160, 1.0


class Tree(NamedTuple):
    """By node. The root is the first, and a node's children stand together."""

    letters: Codes
    rows: Codes
    """The letter's row of costs, by its neighbours in the best word that has the node."""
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
    """Log chances. The first two are by the dialect's letter, and the standard's row or its letter."""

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
    tally: Codes
    """Of the new ways, by how many steps they are behind the best old one."""


@compiled
def tree_of(letters: Codes, rows: Codes, log_shares: Floats, as_first: Floats) -> Tree:
    edges, size = np.flatnonzero(letters == EDGE), len(letters) + 1
    (labels, own_rows, children), words = np.zeros((3, size), np.int32), np.full(size, -1, np.int32)
    own, firsts, best = np.full((3, size), -np.inf, np.float32)
    tree = Tree(labels, own_rows, children, words, own, firsts, best)
    going, nodes = np.arange(len(log_shares)), np.zeros(len(log_shares), np.int32)
    count, depth, parents = 1, 0, np.zeros(size, np.int32)
    while len(going):
        depth, left = depth + 1, 0
        for word in going:
            node, letter, worth = nodes[word], letters[edges[word] + depth], COMMONNESS * log_shares[word]
            if worth > tree.best[node]:
                tree.best[node], tree.rows[node] = worth, rows[edges[word] + depth - 1]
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
    ends = children[: count + 1]
    return Tree(labels[:count], own_rows[:count], ends, words[:count], own[:count], firsts[:count], best[:count])


@compiled
def _onward(
    ways: _Ways, count: int, slots: Codes, tree: Tree, costs: Costs, letters: Codes, may_join: bool, effort: Effort
) -> tuple[int, int]:
    """From the first `count` ways, those that have written the last of `letters` and dropped any of the standard's.

    They stand after the beam. Gives their end, and the last step of the tally that they need to fill a beam.
    """
    nodes, firsts, scores, tally = ways
    inner, last, labels, children, own, best = costs.inner, costs.last, tree.letters, tree.children, tree.own, tree.best
    end, top, floor, n, letter = effort.beam, scores[0] + _RISE, -np.inf, 0, letters[-1]
    cut, within, tally[:] = len(tally) - 1, 0, 0
    while n < end:
        is_dropping = n >= effort.beam
        node, first, score, written = nodes[n], firsts[n], scores[n], letter * (not is_dropping)
        n = effort.beam if n + 1 == count else n + 1
        if score <= floor:
            continue
        base = score - best[node]
        # Before the children comes the way that stays with a letter put in, or that begins a compound's last part.
        for child in range(children[node] - 1, children[node + 1]):
            to, leading, reached = child, first, -np.inf
            if child >= children[node]:
                reached = base + max(
                    inner[written, tree.rows[child]] + best[child], last[written, labels[child]] + own[child]
                )
            elif not is_dropping:
                to, reached = node, score + (costs.inserted[letters[-2], letter] if letter != EDGE else 0.0)
            elif may_join and first < 0:
                to, leading, reached = 0, tree.words[node], base + tree.as_first[node] + best[0]
            if reached > floor and (is_dropping or letter != EDGE or to == node):
                slot = slots[to % _SLOTS]
                if effort.beam <= slot < end and nodes[slot] == to:
                    if scores[slot] >= reached:
                        continue
                    step = _step_of(top - scores[slot])
                    tally[step], within = tally[step] - 1, within - (step <= cut)
                elif end == _ROOM:
                    continue
                else:
                    slots[to % _SLOTS], slot, end = end, end, end + 1
                nodes[slot], firsts[slot], scores[slot] = to, leading, reached
                step = _step_of(top - scores[slot])
                tally[step], within = tally[step] + 1, within + (step <= cut)
                while within - tally[cut] >= effort.beam:
                    within, cut = within - tally[cut], cut - 1
                floor = max(floor, reached - effort.width, top - (cut + 1) * _STEP)
    return end, cut


@compiled
def _step_of(behind: float) -> int:
    return int(min(max(behind, 0) / _STEP, _STEPS - 1))


@compiled
def _keep_best(ways: _Ways, beam: int, end: int, cut: int) -> int:
    """Into the beam, by the steps of the tally. The best come first, which raises the next floor early."""
    nodes, firsts, scores, tally = ways
    top, count = scores[0] + _RISE, 0
    for step in range(cut + 1):
        tally[step], count = count, count + tally[step]
    for n in range(beam, end):
        step = _step_of(top - scores[n])
        if step <= cut and tally[step] < beam:
            rank, tally[step] = tally[step], tally[step] + 1
            nodes[rank], firsts[rank], scores[rank] = nodes[n], firsts[n], scores[n]
    return min(count, beam)


@compiled
def nearest(letters: Codes, tree: Tree, costs: Costs, effort: Effort) -> Codes:
    """A word takes over the beams of the last as far as the two begin alike, so words in order take half the time."""
    edges, slots = np.flatnonzero(letters == EDGE), np.zeros(_SLOTS, np.int32)
    found = np.full((len(edges) - 1, effort.most, 2), -1, np.int32)
    ways = _Ways(
        np.zeros(_ROOM, np.int32), np.zeros(_ROOM, np.int32), np.zeros(_ROOM, np.float32), np.zeros(_STEPS, np.int32)
    )
    longest, known = np.diff(edges).max() + 1 if len(found) else 1, 0
    steps, counts = np.zeros(longest, np.int32), np.ones(longest, np.int32)
    nodes_at, firsts_at = np.zeros((longest, effort.beam), np.int32), np.full((longest, effort.beam), -1, np.int32)
    scores_at = np.zeros((longest, effort.beam), np.float32)
    for word in range(len(found)):
        start, size, end = edges[word], edges[word + 1] - edges[word], 0
        for depth in range(size):
            may_join = effort.joins and _FIRST_PART <= depth < size - _LAST_PART
            step = 2 * letters[start + depth] + may_join
            if depth < min(known, size - 1) and steps[depth] == step:
                continue
            steps[depth], known, count, end = step, depth, counts[depth], 0
            if not count:
                break
            for n in range(count):
                ways.nodes[n], ways.firsts[n] = nodes_at[depth, n], firsts_at[depth, n]
                ways.scores[n] = scores_at[depth, n]
            end, cut = _onward(ways, count, slots, tree, costs, letters[: start + depth + 1], may_join, effort)
            known, counts[depth + 1] = depth + 1, _keep_best(ways, effort.beam, end, cut)
            for n in range(counts[known]):
                nodes_at[known, n], firsts_at[known, n] = ways.nodes[n], ways.firsts[n]
                scores_at[known, n] = ways.scores[n]
        nodes = ways.nodes[effort.beam : end]
        scores = ways.scores[effort.beam : end] + tree.own[nodes] - tree.best[nodes]
        ended = np.flatnonzero(scores > -np.inf)
        for rank, n in enumerate(ended[np.argsort(-scores[ended], kind="mergesort")[: effort.most]]):
            found[word, rank, 0], found[word, rank, 1] = ways.firsts[effort.beam + n], tree.words[nodes[n]]
    return found
