"""Each word's reading, from its guesses and from what links and word lists say of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.clitics import Stemmer
from dialex.lexicon.corpus.columns import Column, best_rows, distinct, totals
from dialex.lexicon.corpus.text import Text
from dialex.lexicon.entries.clues import Clues
from dialex.lexicon.entries.vocabulary import Vocabulary
from dialex.lexicon.inferring.clues import clues_of
from dialex.lexicon.inferring.guesses import Guesses, guesses_of
from dialex.lexicon.inferring.network import Network
from dialex.lexicon.inferring.uses import Uses
from dialex.progress import Progress
from dialex.text.languages import Language
from dialex.text.standard import IN_DICTIONARY
from dialex.workspace.unpaired import Page

_TRANSLATED_OTHERWISE = -0.8  # The log chance that a translator has no form of a word's look-alike.
_MOST_OF_THE_TEXT = 200_000
_OWN_FORM = 0.1  # What such a guess keeps of its chance. The rest goes to the word itself.
_LINKED = 1.5  # Log-odds from a link that was too weak for an entry of its own.


class Known(NamedTuple):
    """What pairs and word lists say of dialect words, by their keys."""

    readings: Mapping[str, str]
    """The standard word that each is a spelling of. That may be the word itself."""
    partners: Mapping[str, Mapping[str, int]]
    """All that each is linked to, and in how many patterns."""
    standard: Counter[str]
    """The words of their standard sides."""
    translations: Text


class Readings(NamedTuple):
    """By guess, but for `best`."""

    chances: Column
    of_lemma: Column
    """The chance that the word is this guess or another form of it, and not just itself."""
    scores: Column
    """The same, calibrated."""
    best: Column
    """For each word that has another guess than itself, the likeliest form of the likeliest lemma."""


class Evidence(NamedTuple):
    uses: Uses
    known: Known
    pages: Sequence[Page]
    guesses: Guesses

    def clues(self) -> Clues:
        guesses, readings = self.guesses, self.known.readings
        numbers = {word: number for number, word in enumerate(guesses.words)}
        is_known = np.array([word in readings for word in guesses.written], bool)[guesses.dialect]
        said = np.array([numbers.get(readings.get(word, ""), -1) for word in guesses.written])[guesses.dialect]
        chances = np.where(is_known, said == guesses.standard, guesses.chances(guesses.first_odds))
        return clues_of(self.uses, guesses, chances, self.known.translations, self.pages)

    def readings(self, network: Network) -> Readings:
        guesses = self.guesses
        chances = guesses.chances(guesses.first_odds + network.log_odds(self.clues()) + self._by_links())
        scores = totals(distinct(guesses.dialect, guesses.families)[2], chances * ~guesses.is_itself)
        rows = np.flatnonzero(~guesses.is_itself)
        best = rows[best_rows(guesses.dialect[rows], (scores + chances / 100)[rows])]
        kept = np.where(self._are_own_forms(), _OWN_FORM, 1)
        as_itself = guesses.is_itself * totals(guesses.dialect, chances * (1 - kept))
        return Readings(chances * kept + as_itself, scores * kept, network.calibrated(scores * kept), best)

    def _are_own_forms(self) -> Column:
        """A standard word is hardly a spelling of its other forms, though the network has seen them linked."""
        guesses, own = self.guesses, np.flatnonzero(self.guesses.is_itself)[self.guesses.dialect]
        is_standard = guesses.vocabulary.standings[guesses.heads[own]] >= IN_DICTIONARY
        is_standard &= guesses.vocabulary.standard.has_dictionary
        return np.asarray(is_standard & ~guesses.is_itself & (guesses.families == guesses.families[own]))

    def _by_links(self) -> Column:
        """Log-odds. A word that translators always rendered as something else is seldom its look-alike."""
        guesses, family = self.guesses, self.guesses.vocabulary.family
        odds = np.zeros(len(guesses.dialect))
        is_linked = np.array([word in self.known.partners for word in guesses.written], bool)
        for row in np.flatnonzero(is_linked[guesses.dialect]).tolist():
            word, guess = guesses.key(row)
            partners = self.known.partners[word]
            is_partner = family(guess) in map(family, partners)
            odds[row] = _LINKED if is_partner else _TRANSLATED_OTHERWISE * sum(partners.values())
        return odds


def evidence_for(
    uses: Uses, known: Known, pages: Sequence[Page], standard: Language, stem_of: Stemmer, jobs: int, progress: Progress
) -> Evidence:
    if stem_of:
        pages = [page._replace(words=" ".join(dict.fromkeys(map(stem_of, page.words.split())))) for page in pages]
    on_pages = Counter(chain.from_iterable(page.words.split() for page in pages))
    vocabulary = Vocabulary(
        standard, dict((known.standard + on_pages).most_common(_MOST_OF_THE_TEXT)), stem_of, uses.written
    )
    return Evidence(uses, known, pages, guesses_of(uses, known.readings, vocabulary, jobs, progress))
