"""Links where one word stands for two: `vom` and `von dem`, `hod's` and `hat es`, a compound and its parts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.bitext import Corpus, Links
from dialex.lexicon.corpus.columns import Column, distinct, highest, members, numbered
from dialex.lexicon.corpus.text import Text
from dialex.lexicon.spelling.model import SpellingModel
from dialex.text.similarity import is_vowel

_PROBABILITY = 0.9
_LONGEST_CLITIC, _SHORTEST_PART, _SHORTEST_COMPOUND = 5, 3, 7
_NEAR = 0.25  # Of a sentence's length, for words that no link ties.
_AS_COMPOUND, _WITH_CLITIC = (5.0, 4.0), (1.5, 1.0)  # The log-ratio of the two together, and its lead over each.


class Units(NamedTuple):
    """Linked words: one to one, or one to two. Each side is the first token and the last."""

    dialect: Column
    standard: Column
    probabilities: Column


def _with_clitic(word: str, first: str, second: str) -> str:
    """What the word would stand for if one of the two were a clitic. Without an apostrophe, only a last one shows."""
    head, apostrophe, _ = word.partition("'")
    if apostrophe and 0 < len(head) <= 2 and len(first) <= _LONGEST_CLITIC and head[0] in first:
        return head + second
    is_enclitic = len(second) <= _LONGEST_CLITIC and first[-1] != second[-1] == word[-1] and not is_vowel(word[-1])
    return first + word[-1] if is_enclitic and len(word) > 1 else ""


def stand_for(corpus: Corpus, model: SpellingModel, side: int, ones: Column, firsts: Column) -> Column:
    """Whether each token of that side is made of a token of the other and the next.

    Only the dialect is taken to contract: a standard word's last letter is an ending far oftener than a clitic.
    """
    text, other = corpus.sides[side], corpus.sides[1 - side]
    w, a, b = text.tokens[ones], other.tokens[firsts], other.tokens[firsts + 1]
    size, parts = text.lengths[w], np.array([other.lengths[a], other.lengths[b]])
    is_compound = (parts.min(0) >= _SHORTEST_PART) & (size >= _SHORTEST_COMPOUND)
    is_compound &= abs(size - parts.sum(0)) <= 0.3 * size
    may_be = text.are_words[w] & other.are_words[a] & other.are_words[b]
    asked = np.flatnonzero(may_be & (is_compound | ((side == 0) & (parts.min(0) <= _LONGEST_CLITIC))))
    triples, numbers = numbered(
        list(zip(text.keys(ones[asked]), other.keys(firsts[asked]), other.keys(firsts[asked] + 1), strict=True))
    )
    fits = np.bincount(numbers, is_compound[asked]) > 0

    def ratios(rows: Column, others: Sequence[str]) -> Column:
        words = [triples[row][0] for row in rows.tolist()]
        return model.of_pairs(others, words) if side else model.of_pairs(words, others)

    def are_spelt(wholes: list[str], least: float, lead: float) -> Column:
        rows = np.flatnonzero(list(map(bool, wholes)))
        together = ratios(rows, list(filter(None, wholes)))
        rows, together = rows[together > least], together[together > least]
        alone = np.maximum(*(ratios(rows, [triples[row][part] for row in rows.tolist()]) for part in (1, 2)))
        return rows[together > alone + lead]

    found = are_spelt([(x + y) * fit for (_, x, y), fit in zip(triples, fits.tolist(), strict=True)], *_AS_COMPOUND)
    if side == 0:
        found = np.r_[found, are_spelt([_with_clitic(*triple) for triple in triples], *_WITH_CLITIC)]
    return np.isin(np.arange(len(ones)), asked[np.isin(numbers, found)])


def _have_next(text: Text, tokens: Column) -> Column:
    return np.asarray(tokens + 1 < text.starts[text.sentences[tokens] + 1])


def _open_to_doubles(text: Text, other: Text, own: Column, others: Column) -> tuple[Column, Column]:
    """Tokens, each with the first of two neighbours on the other side that have no other partner."""
    owners = highest(others, own, len(other.tokens) + 1, -1).astype(np.int64)
    firsts = np.flatnonzero(_have_next(other, np.arange(len(other.tokens))) & (np.minimum(owners[:-1], owners[1:]) < 0))
    ones = np.maximum(owners[firsts], owners[firsts + 1])
    alone, free = np.flatnonzero(np.bincount(own, minlength=len(text.tokens)) == 0), firsts[ones < 0]
    rows, places = members(text.sentences[alone], other.sentences[free])
    alone, free = alone[places], free[rows]
    along = [t.positions[n] / np.diff(t.starts)[t.sentences[n]] for t, n in ((text, alone), (other, free))]
    is_near = abs(along[0] - along[1]) < _NEAR
    return np.r_[ones[ones >= 0], alone[is_near]], np.r_[firsts[ones >= 0], free[is_near]]


def with_multiwords(corpus: Corpus, model: SpellingModel, links: Links) -> Links:
    """One-to-one links, with a second link added for each word that stands for two."""
    added = []
    used: tuple[set[int], set[int]] = set(), set()
    for side in (0, 1):
        ones, firsts = _open_to_doubles(corpus.sides[side], corpus.sides[1 - side], links[side], links[1 - side])
        fits = stand_for(corpus, model, side, ones, firsts)
        for one, first in zip(ones[fits].tolist(), firsts[fits].tolist(), strict=True):
            if one not in used[side] and not {first, first + 1} & used[1 - side]:
                used[side].add(one)
                used[1 - side].update((first, first + 1))
                added += [(two, one) if side else (one, two) for two in (first, first + 1)]
    d, s, numbers = distinct(*np.c_[np.array(links[:2]), np.array(added, np.int64).reshape(-1, 2).T])
    return Links(d, s, highest(numbers, np.r_[links.probabilities, np.full(len(added), _PROBABILITY)], len(d)))


def units_of(corpus: Corpus, links: Links, model: SpellingModel | None = None) -> Units:
    """With a model, a word's two links to neighbours that it is made of count as one unit."""
    ends, probabilities = np.array(links[:2]), links.probabilities.astype(float)
    is_free, is_kept = np.ones(len(probabilities), bool), np.ones(len(probabilities), bool)
    for side in (0, 1) if model else ():
        nexts = links.places_of(links.dialect + side, links.standard + 1 - side)
        rows = np.flatnonzero((nexts >= 0) & _have_next(corpus.sides[1 - side], links[1 - side]))
        assert model
        for row in rows[stand_for(corpus, model, side, links[side][rows], links[1 - side][rows])].tolist():
            if is_free[both := [row, nexts[row]]].all():
                is_free[both], is_kept[nexts[row]], probabilities[row] = False, False, probabilities[both].max()
                ends[1 - side, row] += 1
    dialect, standard = (np.c_[links[side], ends[side]][is_kept] for side in (0, 1))
    return Units(dialect, standard, probabilities[is_kept])
