"""For each word of the untranslated text, the standard words that it may be."""

from collections.abc import Mapping, Sequence

import numpy as np

from dialex.lexicon.corpus.columns import Column, couples, highest, numbered, totals
from dialex.lexicon.entries.vocabulary import Proposals, Search, Vocabulary
from dialex.lexicon.spelling.model import SpellingModel
from dialex.lexicon.spelling.proposing import Effort
from dialex.progress import Progress, tracked

_QUICK = (Effort(most=6, beam=64, width=14.0, joins=False),)
_THOROUGH = Effort(most=12, beam=200, width=18.0, joins=False), Effort(most=6, beam=50, width=14.0)
_ROUNDS, _MOST_TAUGHT = 3, 20_000
_MOST_KEPT, _HOPELESS = 12, 12.0
# Before any weights are asked: what a word's log share counts for, and the log shares of a compound and of no word.
_COMMONNESS, _COINED, _NO_WORD, _OF_NONE = 0.9, -4.0, -45.0, -11.0


class Guesses:
    """A row for each guess, in the order of the words. A word's first guess is the word itself."""

    def __init__(self, written: Sequence[str], search: Search, efforts: Sequence[Effort]) -> None:
        model, vocabulary, own = search.model, search.vocabulary, np.arange(len(written))
        itself = Proposals(own, list(written), own * 0 + _NO_WORD, own * 0 - 1, vocabulary.places(written))
        found = [itself, *(search.proposals(written, effort) for effort in efforts)]
        dialect, shares, firsts, lasts = (np.concatenate([one[n] for one in found]) for n in (0, 2, 3, 4))
        self.words, standard = numbered([word for one in found for word in one.words])
        places = vocabulary.places(self.words)[standard]
        shares = np.where(places >= 0, vocabulary.log_shares[places], shares + _COINED)
        rows = np.lexsort((-shares, np.arange(len(shares)) >= len(own), keys := couples(dialect, standard)))
        rows = rows[
            (np.diff(keys[rows], prepend=-1) > 0) & ((rows < len(own)) | ~vocabulary.are_outdated[places[rows]])
        ]
        self.spelt, self.meant = model.written(written), model.meant(self.words)
        ratios = model.log_ratios(self.spelt, self.meant, dialect[rows], standard[rows])
        worth, words = ratios + _COMMONNESS * shares[rows] - _OF_NONE, dialect[rows]
        order = np.lexsort((-worth, rows >= len(own), words))
        ranks, best = np.arange(len(order)) - np.searchsorted(words, words), highest(words, worth, len(own), -np.inf)
        order = order[(ranks < 2) | ((ranks <= _MOST_KEPT) & (worth[order] > best[words] - _HOPELESS))]
        rows, self.ratios, self.worth = rows[order], ratios[order], worth[order]
        self.written, self.model, self.vocabulary = written, model, vocabulary
        self.dialect, self.standard, self.is_itself = dialect[rows], standard[rows], rows < len(own)
        self.log_shares, self.is_known = shares[rows], places[rows] >= 0
        self.firsts = np.where(self.is_known, -1, firsts[rows])
        """Of a compound that the vocabulary lacks, in the search."""
        self.heads = np.where(self.is_known, places[rows], lasts[rows])
        """The word's place in the vocabulary, or that of such a compound's last part."""
        self.as_first = search.as_first[self.firsts] * (self.firsts >= 0)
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


def guesses_of(
    written: Sequence[str], known: Mapping[str, str], vocabulary: Vocabulary, jobs: int, progress: Progress
) -> Guesses:
    """The spelling model learns from the `known` readings, and then from its own sure ones."""
    places = vocabulary.places(written)
    model = SpellingModel([*dict.fromkeys([*written, *known])], [*vocabulary.common, *known.values()], jobs)
    search, lots = vocabulary.searched_by(model), np.random.default_rng(0).permutation(len(written)).tolist()
    model.learn_from(list(known.items()))
    # Names and quotations that are read as themselves would make every change seem rare.
    unknown = [n for n in lots if places[n] < 0 and written[n] not in known][:_MOST_TAUGHT]
    for _ in tracked(range(_ROUNDS), "Learning how the text is spelt", _ROUNDS, progress):
        guesses = Guesses([written[n] for n in unknown], search, _QUICK)
        sure = np.flatnonzero(guesses.chances(guesses.worth) > 0.5)
        model.learn_from([*known.items(), *map(guesses.key, sure.tolist())])
    progress("Reading its words", 0, None)
    return Guesses(written, search, _THOROUGH)
