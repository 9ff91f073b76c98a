"""How well the company that a word keeps suits each guess.

Each frequent standard lemma keeps its own, and other words that of their kind: their ending, case and standing. It
shows in the standard side of the pairs, and in the text's other words, as far as they have been read.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column, best_rows, distinct, members, numbered, totals
from dialex.lexicon.corpus.text import Text
from dialex.lexicon.entries.clues import Clues
from dialex.lexicon.inferring.guesses import Guesses
from dialex.lexicon.inferring.uses import Uses

_FRAMING_WORDS = 150  # The commonest tokens are neighbours in their own right, and the others by their last letter.
_CLOSED_CLASS = -7.8  # The log share from which a word is frequent.
_USUAL_COMPANY = 20.0  # How many neighbours the whole text's count for, beside those of a kind.


class _Members(NamedTuple):
    """A row for each word and each kind that it may be of."""

    words: Column
    kinds: Column
    chances: Column


def _members(guesses: Guesses, chances: Column, standard: Text) -> Iterator[_Members]:
    """The guesses, and then the standard side's words. A frequent word is a kind of its own, and then its lemma is."""
    vocabulary, places = guesses.vocabulary, guesses.vocabulary.places(standard.words)
    words, heads = np.r_[guesses.dialect, len(guesses.written) + np.arange(len(places))], np.r_[guesses.heads, places]
    endings = numbered([word[-2:] for word in (*guesses.words, *standard.words)])[1]
    kinds = np.r_[endings[guesses.standard], endings[len(guesses.words) :]]
    kinds = (kinds * 4 + vocabulary.cases[heads]) * 3 + vocabulary.standings[heads]
    is_frequent = np.r_[guesses.log_shares, vocabulary.log_shares[places]] > _CLOSED_CLASS
    for own in heads, vocabulary.families[heads]:
        numbers = np.unique(np.where(is_frequent, -1 - own, kinds), return_inverse=True)[1]
        yield _Members(words, numbers, np.r_[chances, standard.are_words])


def _fit(known: _Members, owners: Column, seen: Column, asked: int) -> Column:
    """For the first `asked` rows, in nats. The word `owners[n]` has `seen[n]` once. No word is its own witness."""
    from scipy.sparse import csr_array

    (words, beside, groups), size = distinct(owners, seen), known.words.max() + 1
    times = np.sqrt(np.bincount(groups))
    of_kinds = csr_array((known.chances, (known.kinds, known.words)))
    met = (of_kinds @ csr_array((times, (words, beside)), (size, beside.max() + 1))).toarray()
    own, kinds = totals(distinct(known.words, known.kinds)[2], known.chances)[:asked], known.kinds[:asked]
    usual, sizes = np.bincount(beside, times) / times.sum(), np.bincount(words, times)[known.words[:asked]]
    rows, at = members(words, known.words[:asked])
    others = np.maximum(met[kinds[rows], beside[at]] - own[rows] * times[at], 0) / usual[beside[at]]
    fit = np.log((others + _USUAL_COMPANY) / (met.sum(1)[kinds] - own * sizes + _USUAL_COMPANY)[rows])
    return np.asarray(np.bincount(rows, fit * times[at]) / np.sqrt(sizes))


def _as_neighbours(uses: Uses, guesses: Guesses, chances: Column, standard: Text) -> list[Column]:
    """For each token of the text and of the standard side, a number from 1 for what it is read as."""
    read = dict(map(guesses.key, (best := best_rows(guesses.dialect, chances))[chances[best] > 0.5].tolist()))
    words, numbers = numbered([*(read.get(word, word) for word in uses.text.words), *standard.words])
    counts = np.bincount(numbers, np.r_[uses.text.counts, standard.counts])
    framing = set(np.argsort(-counts, kind="stable")[:_FRAMING_WORDS].tolist())
    signs = numbered([word if n in framing else " " + word[-1] for n, word in enumerate(words)])[1][numbers]
    sides = zip((uses.text, standard), np.split(signs, [len(uses.text.words)]), strict=True)
    return [1 + 2 * of_words[text.tokens].astype(np.int32) + text.capitals for text, of_words in sides]


def by_company(uses: Uses, guesses: Guesses, chances: Column, standard: Text) -> Clues:
    (known, by_lemma), asked, size = _members(guesses, chances, standard), len(chances), len(uses.written)
    own, sides = uses.by_token[uses.sample], ((uses.text, uses.sample), (standard, np.arange(len(standard.tokens))))
    owners, signs = np.r_[own, size + standard.tokens], _as_neighbours(uses, guesses, chances, standard)
    for name, step in ("left_company", -1), ("right_company", 1):
        seen = [np.append(s, 0)[text.neighbours(tokens, step)] for (text, tokens), s in zip(sides, signs, strict=True)]
        yield name, _fit(known, owners, np.concatenate(seen), asked)
        yield f"{name}_of_lemma", _fit(by_lemma, owners, np.concatenate(seen), asked)
