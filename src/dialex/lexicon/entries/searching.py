"""Search a vocabulary for the words and compounds that dialect words are spelt like."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column
from dialex.lexicon.entries.vocabulary import Vocabulary
from dialex.lexicon.spelling.model import SpellingModel
from dialex.lexicon.spelling.proposing import Effort, Tree


class Proposals(NamedTuple):
    asked: Column
    """The number of each one's dialect word."""
    words: list[str]
    log_shares: Column
    firsts: Column
    """A compound's first part, by its number in the search, or -1."""
    lasts: Column
    """The place in the vocabulary of its last part, or of the whole word."""


class Search:
    """Its tables take a second to make, so they wait for the first word."""

    def __init__(self, model: SpellingModel, vocabulary: Vocabulary) -> None:
        self.model, self.vocabulary = model, vocabulary

    @cached_property
    def _words(self) -> list[str]:
        """With the first parts that are no words, such as `Zeitungs`."""
        vocabulary = self.vocabulary
        firsts = [first for first, count in vocabulary.in_use.firsts.items() if count > 1]
        joined = compress(firsts, vocabulary.places(firsts) < 0)
        return sorted([*compress(vocabulary.words, ~vocabulary.are_barred), *joined])

    @cached_property
    def _places(self) -> Column:
        return self.vocabulary.places(self._words)

    @cached_property
    def as_first(self) -> Column:
        """The log share of words that are compounds and begin with each."""
        return self.vocabulary.as_part(self._words, self.vocabulary.in_use.firsts) + self.vocabulary.compounding

    @cached_property
    def _tree(self) -> Tree:
        return self.model.tree_of(self._words, self.vocabulary.log_shares[self._places], self.as_first)

    def proposals(self, dialect: Sequence[str], effort: Effort) -> Proposals:
        if not dialect or not self._words:
            return Proposals(none := np.zeros(0, np.int64), [], np.zeros(0), none, none)
        found = self.model.proposals([word.replace("-", "") for word in dialect], self._tree, effort)
        asked, ranks = np.nonzero((found[:, :, 1] >= 0) & (self._places[found[:, :, 1]] >= 0))
        (firsts, lasts), words = found[asked, ranks].T, self._words
        parts = zip(asked.tolist(), firsts.tolist(), lasts.tolist(), strict=True)
        spelt = [words[a] + "-" * ("-" in dialect[n]) + words[b] if a >= 0 else words[b] for n, a, b in parts]
        shares = self.vocabulary.log_shares[self._places[lasts]] + (firsts >= 0) * self.as_first[firsts]
        return Proposals(asked, spelt, shares, firsts, self._places[lasts])
