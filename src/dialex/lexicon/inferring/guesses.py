"""For each word of the untranslated text, the standard words that it may be."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dialex.lexicon.corpus.columns import Column, couples, highest, numbered, sizes_of, totals
from dialex.lexicon.entries.searching import Proposals, Search
from dialex.lexicon.entries.vocabulary import Vocabulary
from dialex.lexicon.inferring.uses import Uses
from dialex.lexicon.spelling.model import SpellingModel
from dialex.lexicon.spelling.proposing import Effort
from dialex.progress import Progress, tracked

_TO_LEARN, _FIRST = Effort(most=6, beam=64, width=14.0, joins=False), Effort(most=8, beam=50, width=14.0)
_THOROUGH = Effort(most=12, beam=200, width=18.0, joins=False)
_PLAIN = 12.0  # The log-odds of a first find from which the search ends there.
_ROUNDS, _MOST_TAUGHT = 3, 20_000
_CAUTION = 4  # A model that learns from its own guesses would soon take its errors for rules.
_MOST_KEPT, _HOPELESS = 12, 12.0  # Guesses for a word, and nats behind the best.
_FUNCTION_WORDS, _MOST_WORN, _SHORT = 300, 2000, 6
# What a guess's log share counts for, beside its spelling, and the log shares of a compound, of no word, and of none.
_COMMONNESS, _COINED, _NO_WORD, _OF_NONE = 0.9, -4.0, -45.0, -11.0
_TOPICAL = 1.5  # Nats by which a text may well use a word oftener than the language at large does.
_CERTAIN = 30.0


def _odds(ratios: Column, log_shares: Column) -> Column:
    return np.asarray(ratios + _COMMONNESS * log_shares - _OF_NONE)


def _proposals(written: Sequence[str], weights: Column, search: Search, is_final: bool) -> Iterator[Proposals]:
    """First each word itself. Frequent words wear down further than a search goes, so they meet all the commonest."""
    model, vocabulary, own = search.model, search.vocabulary, np.arange(len(written))
    yield Proposals(own, list(written), own * 0 + _NO_WORD, own * 0 - 1, vocabulary.places(written))
    yield (found := search.proposals(written, _FIRST if is_final else _TO_LEARN))
    if is_final:
        rows = np.flatnonzero((np.diff(found.asked, prepend=-1) > 0) & (found.firsts < 0))
        ratios = model.of_pairs([written[n] for n in found.asked[rows].tolist()], [found.words[n] for n in rows])
        doubtful = np.delete(own, found.asked[rows[_odds(ratios, found.log_shares[rows]) > _PLAIN]])
        further = search.proposals([written[n] for n in doubtful.tolist()], _THOROUGH)
        yield further._replace(asked=doubtful[further.asked])
        short, common = (
            np.flatnonzero((sizes_of(written) <= _SHORT) & (weights > 1)),
            vocabulary.common[:_FUNCTION_WORDS],
        )
        worn = short[np.argsort(-weights[short], kind="stable")[:_MOST_WORN]]
        at = np.tile(vocabulary.places(common), len(worn))
        yield Proposals(worn.repeat(len(common)), common * len(worn), vocabulary.log_shares[at], at * 0 - 1, at)


class Guesses:
    """A row for each guess, in the order of the words. A word's first guess is the word itself."""

    def __init__(self, uses: Uses, chosen: Column, search: Search, is_final: bool) -> None:
        """The words are numbered among the `chosen` ones."""
        self.written = written = [uses.written[number] for number in chosen.tolist()]
        self.model, self.vocabulary = model, vocabulary = search.model, search.vocabulary
        found, size = list(_proposals(written, uses.weights[chosen], search, is_final)), len(written)
        dialect, shares, firsts, lasts = (np.concatenate([one[n] for one in found]) for n in (0, 2, 3, 4))
        proposed, standard = numbered([word for one in found for word in one.words])
        places, is_itself = vocabulary.places(proposed)[standard], standard == dialect
        shares = np.where(places >= 0, vocabulary.log_shares[places], shares + _COINED)
        rows = np.lexsort((-shares, keys := couples(dialect, standard)))
        rows = rows[(np.diff(keys[rows], prepend=-1) > 0) & (is_itself | ~vocabulary.are_barred[places])[rows]]
        words, self.spelt = dialect[rows], model.written(written)
        ratios = model.log_ratios(self.spelt, model.meant(proposed), words, standard[rows])
        overuse = np.log((uses.weights[chosen][words] + 0.5) / (np.exp(shares[rows]) * uses.weights.sum() + 1))
        odds = _odds(ratios, shares[rows]) - np.maximum(overuse - _TOPICAL, 0)
        odds = np.where(uses.in_other_script[chosen][words], np.where(is_itself[rows], _CERTAIN, -_CERTAIN), odds)

        order, best = np.lexsort((-odds, ~is_itself[rows], words)), highest(words, odds, size, -np.inf)[words]
        ranks = np.arange(len(order)) - np.searchsorted(words, words)
        order = order[(ranks < 2) | ((ranks <= _MOST_KEPT) & (odds[order] > best - _HOPELESS))]
        rows, self.ratios, self.overuse = rows[order], ratios[order], overuse[order]
        """In nats: how much oftener the word is used than the guess would be in such a text."""
        self.first_odds = odds[order]
        """By spelling and frequency alone."""
        kept, self.standard = np.unique(standard[rows], return_inverse=True)
        self.words, self.dialect, self.is_itself = [proposed[n] for n in kept.tolist()], dialect[rows], is_itself[rows]
        self.log_shares, self.is_known = shares[rows], places[rows] >= 0
        self.firsts = np.where(self.is_known, -1, firsts[rows])
        """Of a compound that the vocabulary lacks, in the search."""
        self.as_first = np.append(search.as_first, 0)[self.firsts]
        self.heads = np.where(self.is_known, places[rows], lasts[rows])
        """The word's place in the vocabulary, or that of such a compound's last part."""
        lemmas = np.where(self.heads >= 0, vocabulary.families[self.heads], len(vocabulary.families) + self.dialect)
        self.families = np.unique(couples(self.firsts + 1, lemmas), return_inverse=True)[1]
        """The same for the forms of one lemma."""

    def chances(self, odds: Column) -> Column:
        """From log-odds. What a word's chances lack is that of none of them."""
        top = highest(self.dialect, odds, len(self.written))[self.dialect]
        weights = np.exp(odds - top)
        return np.asarray(weights / (totals(self.dialect, weights) + np.exp(-top)))

    def key(self, row: int) -> tuple[str, str]:
        return self.written[self.dialect[row]], self.words[self.standard[row]]


def guesses_of(uses: Uses, known: Mapping[str, str], vocabulary: Vocabulary, jobs: int, progress: Progress) -> Guesses:
    """The spelling model learns from the `known` readings, and then from its own sure ones."""
    sides = [*dict.fromkeys([*uses.written, *known])], [*vocabulary.common, *known.values()]
    model = SpellingModel(*sides, jobs, caution=_CAUTION)
    search = Search(model, vocabulary)
    model.learn_from(list(known.items()))
    # Names and quotations that are read as themselves would make every change seem rare.
    is_new = (vocabulary.places(uses.written) < 0) & [word not in known for word in uses.written]
    taught = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(is_new))[:_MOST_TAUGHT])
    for _ in tracked(range(_ROUNDS), "Learning how the text is spelt", _ROUNDS, progress):
        guesses = Guesses(uses, taught, search, is_final=False)
        sure = np.flatnonzero((guesses.chances(guesses.first_odds) > 0.5) & ~guesses.is_itself)
        model.learn_from([*known.items(), *map(guesses.key, sure.tolist())])
    progress("Reading its words", 0, None)
    return Guesses(uses, np.arange(len(uses.written)), search, is_final=True)
