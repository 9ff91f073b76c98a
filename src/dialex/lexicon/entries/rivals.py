"""For each linked word pair, the standard words that its dialect word may be."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from dialex.lexicon.corpus.columns import Column, best_rows, couples, highest, members, numbered, sizes_of, totals
from dialex.lexicon.entries.evidence import Sightings
from dialex.lexicon.entries.searching import Search
from dialex.lexicon.entries.vocabulary import Facts, Vocabulary
from dialex.lexicon.spelling.model import SpellingModel
from dialex.lexicon.spelling.proposing import COMMONNESS, Effort

_WHOLLY_ALIKE = 2.0  # Nats that the changes cost, up to which the vocabulary is not searched.
_EFFORT = Effort(most=8, beam=32, width=11.0)
_STEM, _OF_SHORTER, _OF_LONGER = 3, 0.7, 0.4  # The least that akin words have in common.


class Relation(IntEnum):
    """Of a rival to the linked standard word. In the first three it is that word."""

    SAME = 0
    OWN = 1
    """The dialect word is no spelling of it, but a word of its own for it."""
    UNKNOWN_FORM = 2
    FORM = 3
    AKIN = 4
    """It has most of the letters of that word, in their order."""
    OTHER = 5


_WORN_LEMMA = 5.0  # Nats. A dialect may have lost a lemma's ending, as Afrikaans has the Dutch infinitive's.
_AT_FIRST = np.array([0, -1, -99, -2, -4, -6])  # By relation, what a rival is worth before its spelling.


class Forms(NamedTuple):
    """Of the linked standard words."""

    owners: Column
    words: list[str]
    usualness: Column
    """The log share of each among its own."""
    facts: Facts
    """A compound's are those of its last part."""


def _forms_of(linked: list[str], vocabulary: Vocabulary) -> Forms:
    paradigms = list(map(vocabulary.forms, linked))
    owners = np.repeat(np.arange(len(linked)), [len(rests) for _, rests in paradigms])
    facts = vocabulary.facts([rest for _, rests in paradigms for rest in rests])
    usualness = facts.log_shares - np.log(totals(owners, np.exp(facts.log_shares)))
    return Forms(owners, [first + rest for first, rests in paradigms for rest in rests], usualness, facts)


def _unspaced(words: list[str]) -> list[str]:
    return [word.replace(" ", "") for word in words]


class Rivals:
    """A row for each rival of each pair, in the order of the pairs and the relations.

    They are the standard word's forms, the model's proposals, the dialect word's other partners, and that word itself.
    """

    def __init__(self, seen: Sightings, model: SpellingModel, vocabulary: Vocabulary) -> None:
        """The model learns from the likeliest rivals, or a translator's changes of form would stay in it."""
        self.seen, self.vocabulary, self.respelt, keys = seen, vocabulary, model.respelt_letters(), seen.keys
        (self.written, d), (linked, s) = (numbered([key[side] for key in keys]) for side in (0, 1))
        self._model, self._spelt = model, model.written(_unspaced(self.written))
        self._unchanged, self.written_lengths = model.meant(_unspaced(self.written)), sizes_of(self.written)
        costs = self._at_best()[d] - model.log_ratios(self._spelt, model.meant(_unspaced(linked)), d, s)
        is_open = np.array([a != b and " " not in a + b for a, b in keys], bool)
        doubtful = np.unique(d[is_open & (costs > _WHOLLY_ALIKE)])
        search = Search(model, vocabulary)
        asked, near, shares, *_ = search.proposals([self.written[n] for n in doubtful], _EFFORT)
        self.forms = forms = _forms_of(linked, vocabulary)
        self.words, numbers = numbered([*forms.words, *near, *self.written])
        as_form, as_near, as_itself = np.split(numbers, [len(forms.words), len(forms.words) + len(near)])
        self._meant, self.facts = model.meant(_unspaced(self.words)), vocabulary.facts(self.words)
        np.maximum.at(self.facts.log_shares, as_near, shares)

        own = as_form[np.searchsorted(forms.owners, s)]
        sources = members(forms.owners, s), members(doubtful[asked], d), members(d, d)
        pairs = np.concatenate([*(owners for owners, _ in sources), np.arange(len(keys))])
        words = np.r_[as_form[sources[0][1]], as_near[sources[1][1]], own[sources[2][1]], as_itself[d]]
        relations = np.where(np.arange(len(pairs)) < len(sources[0][0]), Relation.FORM, Relation.OTHER)
        relations[words == own[pairs]] = Relation.SAME
        rows = np.unique(couples(pairs, words), return_index=True)[1]
        is_single = np.array([" " not in word for word in self.words], bool)
        same = rows[relations[rows] == Relation.SAME]
        rows = np.r_[
            same, same, same, rows[(relations > Relation.SAME)[rows] & (is_open[pairs] & is_single[words])[rows]]
        ]
        relations = np.r_[np.repeat(list(Relation)[:3], len(same)), relations[rows[3 * len(same) :]]]
        order = np.lexsort((relations, pairs[rows]))
        rows, self.relations = rows[order], relations[order]
        self.pairs, self.standard = pairs[rows], words[rows]
        self.dialect, self.linked, self.is_itself = d[self.pairs], own[self.pairs], (words == as_itself[d[pairs]])[rows]
        self.among_forms = sources[0][1][np.minimum(rows, len(sources[0][1]) - 1)]
        """Up to the relation `FORM`."""
        self.lengths = sizes_of(self.words)
        self._find_stems()
        self.first_guesses = self._guessed()
        taught = np.unique(couples(self.dialect[self.first_guesses], self.standard[self.first_guesses]))
        model.learn(self._spelt, self._meant, taught >> 32, taught & 0xFFFFFFFF)
        self.ratios = self._ratios()
        self.costs = np.maximum(self._at_best()[self.dialect] - self.ratios, 0)
        """How much less likely the changes are than none."""

    def _find_stems(self) -> None:
        rows, texts = np.flatnonzero(self.relations == Relation.OTHER), np.array(self.words, object)
        both = np.array([self.standard[rows], self.linked[rows]])
        shared = cpdist(*texts[both].tolist(), scorer=LCSseq.similarity)
        shorter, longer = np.sort(self.lengths[both], 0)
        is_akin = (shared >= _STEM) & (shared >= _OF_SHORTER * shorter) & (shared >= _OF_LONGER * longer)
        self.relations[rows[is_akin]] = Relation.AKIN

    def _at_best(self) -> Column:
        return self._model.log_ratios(self._spelt, self._unchanged, *[np.arange(len(self.written))] * 2)

    def _ratios(self) -> Column:
        ratios = self._model.log_ratios(self._spelt, self._meant, self.dialect, self.standard)
        is_worn = self.lengths[self.standard] - self.written_lengths[self.dialect] >= 1
        is_worn &= (self.relations == Relation.SAME) & self.facts.is_lemma[self.standard]
        best = highest(self.pairs, np.where(self.relations == Relation.FORM, ratios, -np.inf), len(ratios), -np.inf)
        return np.asarray(ratios + is_worn * np.clip(best[self.pairs] - ratios + 0.01, 0, _WORN_LEMMA))

    def _guessed(self) -> Column:
        """Each pair's likeliest row, by spelling and frequency alone."""
        ratios, shares = self._ratios(), self.facts.log_shares
        commoner = np.where(self.relations < Relation.AKIN, 0, np.minimum(shares[self.standard] + 10, 0))
        commoner += (self.relations == Relation.FORM) * np.clip(shares[self.standard] - shares[self.linked], -4, 2)
        worth = _AT_FIRST[self.relations] + (self.relations != Relation.OWN) * ratios + COMMONNESS * commoner
        return best_rows(self.pairs, worth)
