"""Finds the rows of two parallel columns that have the standard in the dialect's place.

Where the columns change places within a file, their own letters show it. Which way is right, only a word list of the
standard language can tell.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex
from rapidfuzz.distance import Indel

from dialex.lexicon.sourcing.stretches import Floats, best_run, likeliest, triples
from dialex.text.identification import label_of, lead, votes
from dialex.text.languages import UNKNOWN, Language, language
from dialex.text.normal import fold, word_key
from dialex.text.standard import standard_of

Pairs = Sequence[tuple[str, str]]

_BITS, _BLOCKS = 14, 12
_SURE = 9.0  # Nats.
_FAINT = 0.2  # Of a row's usual lead, below which it has no say.
_FEWEST = 10  # Rows.
_SAMPLE = 20_000  # Characters that are looked up.
_LISTED = 0.6  # The share of a standard text's words that its list has, at least.
_RELATED = 0.12  # How much more alike than any two texts a dialect's text and its standard twin are spelt.
_WORDS = regex.compile(r"(\p{Han})|((?:(?!\p{Han})[\p{L}\p{M}])+)")


def _leads(pairs: Pairs) -> tuple[Floats, Floats]:
    """How well each row's order agrees with the commonest one, by the other blocks of rows; and its block's order."""
    edges = np.linspace(0, len(pairs), _BLOCKS + 1).astype(int)
    blocks = [[triples([pair[side] for pair in pairs[a:b]], _BITS) for side in (0, 1)] for a, b in pairwise(edges)]
    counts = np.array([[np.bincount(hashes, minlength=2**_BITS) for _, hashes in block] for block in blocks])
    shares = counts * (counts.sum() / 2 / _BLOCKS / np.maximum(counts.sum(axis=2, keepdims=True), 1))
    contrasts, uses = shares[:, 0] - shares[:, 1], shares.sum(axis=1)
    agreement = (scaled := contrasts / np.sqrt(uses.sum(axis=0) + 1)) @ scaled.T
    np.fill_diagonal(agreement, 0)
    orders = np.where(np.linalg.eigh(agreement)[1][:, -1] < 0, -1.0, 1.0)
    orders *= 1 if orders.sum() > 0 else -1
    contrast, use, leads = orders @ contrasts, uses.sum(axis=0), []
    for number, (block, size) in enumerate(zip(blocks, np.diff(edges), strict=True)):
        weights = (contrast - orders[number] * contrasts[number]) / (use - uses[number] + 4)
        first, second = (np.bincount(rows, weights[hashes], size) for rows, hashes in block)
        lengths = sum(np.bincount(rows, minlength=size) for rows, _ in block)
        leads.append((first - second) / np.maximum(lengths, 1))
    return np.concatenate(leads), np.repeat(orders, np.diff(edges))


def _turned(pairs: Pairs) -> list[range]:
    """The stretches whose order is not the commonest one."""
    leads, orders = _leads(pairs)
    # A run of spellings of one word is one witness.
    is_new = [not set(pair) & set(before) for before, pair in pairwise([("", ""), *pairs])]
    leads *= is_new
    if not leads.any():
        return []
    says = np.sign(leads) * (abs(leads) > _FAINT * (usual := np.median(abs(leads[leads != 0]))))
    wrong = np.clip((np.sum(says == -orders) + 1) / (np.sum(says != 0) + 2), 0.1, 0.5)
    gains = np.select([says < 0, says > 0], [math.log(0.9 / wrong), math.log(0.1 / (1 - wrong))])
    needed = _SURE + math.log(len(pairs))
    if best_run(gains) < needed:
        return []
    gains[0] += math.log(len(pairs))  # So that a few faint rows at the top go with those below them.
    path = likeliest(np.stack([np.zeros(len(pairs)), gains], axis=1), np.array([[0, needed], [_SURE / 2, 0]]))
    # Rows of another dialect may lean the wrong way too, but not as far as the rest lean the right way.
    found = ((range(start, stop), leads[start:stop]) for start, stop, state in path if state)
    return [rows for rows, own in found if own.any() and -np.median(own[own != 0]) > usual / 2]


def _sample(pairs: Pairs) -> Pairs:
    distinct = list(dict.fromkeys((first[:150], second[:150]) for first, second in pairs if first != second))
    return distinct[:: 1 + sum(len(first) + len(second) for first, second in distinct) // _SAMPLE]


def _listed(sample: Pairs, standard: Language) -> Floats:
    """For each row and side, the share of its words that are common in the language."""
    known = standard_of(standard).common

    def share(text: str) -> float:
        words = [fold(sign) if sign else word_key(word) for sign, word in _WORDS.findall(text)]
        return sum(word in known for word in words) / max(len(words), 1)

    return np.array([list(map(share, pair)) for pair in sample])


def _more_standard(shares: Floats) -> int | None:
    """The side that clearly has the standard, by a sign test."""
    wins = [int(np.sum(shares[:, side] > shares[:, 1 - side])) for side in (0, 1)]
    is_clear = max(wins) >= 3 * min(wins) and max(wins) - min(wins) > 3 * math.sqrt(sum(wins))
    return wins.index(max(wins)) if is_clear else None


def _language_of(texts: Sequence[str]) -> Language:
    return language(votes([" ".join(texts)[:5000]]).most_common(1)[0][0] if sum(map(len, texts)) > 30 else UNKNOWN)


def _are_related(sample: Pairs) -> bool:
    first, second = ([fold(pair[side]) for pair in sample] for side in (0, 1))
    own, others = (sum(map(Indel.normalized_similarity, first, second[by:] + second[:by])) for by in (0, _FEWEST // 2))
    return own - others > _RELATED * len(sample)


def _is_swapped(pairs: Pairs, standard: Language) -> bool | None:
    """None if that can't be told."""
    if len(sample := _sample(pairs)) < _FEWEST:
        return None
    first, second = zip(*sample, strict=True)
    is_named = standard.code != UNKNOWN
    standard = standard if is_named else _language_of(first)
    if not standard_of(standard).common or (side := _more_standard(shares := _listed(sample, standard))) is None:
        return None
    is_listed = shares[:, side].mean() >= _LISTED
    if not (is_listed or (is_named and (side == 1 or _language_of(first).tag == standard.tag))):
        return None
    if side == 1:
        return False
    if not is_named:  # Any language has more of its own words than another has.
        other = _language_of(second)
        if not _are_related(sample) or (other.tag != standard.tag and _listed(sample, other)[:, 1].mean() >= _LISTED):
            return None
    # A second witness, since a list may lack the standard's script, or have the dialect's words too.
    label = label_of(standard)
    return True if label and lead(label, " ".join(first)) > lead(label, " ".join(second)) else None


def _swaps(pairs: Pairs, standard: Language) -> list[range]:
    few = _turned(pairs) if len(pairs) >= 2 * _BLOCKS else []
    edges = [0, *(edge for stretch in few for edge in (stretch.start, stretch.stop)), len(pairs)]
    most = [range(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]
    parts = few, most
    verdicts = [_is_swapped([pairs[row] for stretch in part for row in stretch], standard) for part in parts]
    if verdicts[0] == verdicts[1] is not None or not (few and most):
        return [range(len(pairs))] if any(verdicts) else []
    if verdicts == [None, None]:  # The first rows stand under the header, so they are right unless they are few.
        return most if few[0].start == 0 and sum(map(len, few)) > len(pairs) / 5 else few
    return few if verdicts[0] or verdicts[1] is False else most


def swaps(pairs: Pairs, standard: Language) -> list[range]:
    """The stretches that should be turned round. `standard` may be unknown."""
    rows = [row for row, pair in enumerate(pairs) if all(pair)]
    # Rows with an empty side have no say. At the file's ends they go with their neighbours.
    starts, stops = [0, *rows[1:]], [*(row + 1 for row in rows[:-1]), len(pairs)]
    return [range(starts[one.start], stops[one.stop - 1]) for one in _swaps([pairs[row] for row in rows], standard)]
