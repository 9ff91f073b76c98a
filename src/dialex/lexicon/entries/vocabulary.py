"""The standard words that a dialect word may be: those in use at large, and those of the text."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dialex.grouping import grouped
from dialex.lexicon.corpus.clitics import Stemmer
from dialex.lexicon.corpus.columns import Column, numbered, totals
from dialex.text.languages import Language
from dialex.text.normal import letter_script, script_of
from dialex.text.standard import IN_DICTIONARY, LEMMA, ONLY_IN_DICTIONARY, standard_of

_RAREST = 3e-9  # The share of running text of a word that has no frequency.
_SHORTEST_STEM, _LONGEST_ENDING = 3, 3
_FAMILY_LETTERS = 5
_COMMONEST, _SAMPLE = 20_000, 1000
_PRODUCTIVE = 0.006  # An ending that makes this share of the standard's words from others is one of its own.
_ENOUGH_TEXT = 50_000  # Running words, from which the text's own counts weigh as much as those at large.
_UNLISTED = 0.1  # Frequency lists have dialect and foreign words too.
_MOST_FORMS = 30
_OWN_SCRIPT = 0.1  # Of the running words.
_SEEN_AS_PART, _CONTENT_WORD = 0.7, 3e-5


class Facts(NamedTuple):
    """Of some words."""

    log_shares: Column
    is_known: Column
    is_listed: Column
    is_lemma: Column
    is_in_text: Column


class Vocabulary:
    def __init__(
        self, language: Language, uses: Mapping[str, float], stem_of: Stemmer = None, asked: Sequence[str] = ()
    ) -> None:
        """`uses` has the words of the text. Of `asked`, those that the dictionary has are words too, however rare.

        With `stem_of`, a word that has clitics counts as its stem.
        """
        self.standard, self.in_use = standard_of(language), standard_of(language).in_use([*(uses or asked)][:_SAMPLE])
        words, shares, standings, cases, families, self._forms = self.in_use[:6]
        self._numbers, own = dict(zip(words.split(), range(len(shares)), strict=True)), list(uses)
        self._by_folded = grouped(own, str.casefold)
        self._stems = {w: stem for w in self._numbers if (stem := stem_of(w)) != w} if stem_of else {}
        rare = [word for word in asked if word not in self._numbers and self.standard.lemma_keys(word)]
        new = [word for word in dict.fromkeys([*own, *self._stems.values(), *rare]) if word not in self._numbers]
        self._numbers.update(zip(new, range(len(shares), len(shares) + len(new)), strict=True))
        self.words, self.lemmas = list(self._numbers), self.standard.lemma_keys
        # Each column ends with the row of an unknown word.
        self.standings = np.array([*standings, *map(self.standard.standing, new), 0])
        self.cases = np.array([*cases, *map(self.standard.case, new), 0])
        bases = [self._numbers.get(min(self.lemmas(word), default=word), self._numbers[word]) for word in new]
        self.families = np.array([*families, *bases, len(self.words)])
        self._uses = np.zeros(len(self.standings))
        self._uses[self.places(own)] = list(uses.values())
        at_large = np.r_[shares, np.zeros(len(new) + 1)] * np.where(self.standings, 1, _UNLISTED)
        at_large[self.places(rare)] = ONLY_IN_DICTIONARY
        wholes, stems = self.places([*self._stems]), self.places([*self._stems.values()])
        np.add.at(at_large, stems, at_large[wholes])
        np.maximum.at(self.standings, stems, np.minimum(self.standings[wholes], IN_DICTIONARY))
        self._shares = np.maximum(at_large + self._uses / max(self._uses.sum(), _ENOUGH_TEXT), _RAREST)
        self.log_shares = np.log(self._shares)
        self._own_forms = defaultdict(list)
        for word in new:
            for base in self.lemmas(word):
                self._own_forms[base].append(word)
        ranked = np.argsort(-self._shares[:-1], kind="stable")
        self.common = [self.words[number] for number in ranked[:_COMMONEST].tolist()]
        common = set(self.common)
        self._endings = _endings_among(common)
        rarest = [self.words[number] for number in ranked[-_SAMPLE * 20 :: 20].tolist()]
        compounds = sum(any(a[3:] and {a, b} <= common for a, b in self.standard.cuts(word)) for word in rarest)
        self.compounding = math.log((compounds + 0.5) / (len(rarest) + 10))
        """The log share of rare words that are made of two common ones."""

    def places(self, words: Sequence[str]) -> Column:
        return np.array([self._numbers.get(word, -1) for word in words], np.int64)

    def facts(self, words: Sequence[str]) -> Facts:
        standings = self.standings[at := self.places(words)]
        return Facts(self.log_shares[at], at >= 0, standings >= IN_DICTIONARY, standings == LEMMA, self._uses[at] > 0)

    def family(self, word: str) -> str:
        """The same for most forms of a word."""
        return min(self.lemmas(word), default=word[:_FAMILY_LETTERS])

    def _is_first_part(self, word: str) -> bool:
        """A letter or a hyphen may join it to the next."""
        return word in self._numbers or word[:-1] in self._numbers or word[-1] == "-"

    def is_in_orthography_of(self, word: str, other: str) -> bool:
        """Dictionaries have `Fuß` and `Fuss`, `Fluss` and `Fluß`. The text decides, or else `word` does."""
        if in_text := self._by_folded.get(folded := other.casefold()):
            return other in in_text or other == word
        return len(folded) - len(other) == len(word.casefold()) - len(word)

    def forms(self, word: str) -> tuple[str, list[str]]:
        """What they all begin with, and the rest of each, first that of the word itself.

        A compound inflects as its last part. A word that the dictionary lacks may only lose an ending.
        """
        first, last = "", word
        if not self.lemmas(word):
            cuts = (cut for cut in self.standard.cuts(word) if cut[1] in self._numbers and self._is_first_part(cut[0]))
            first, last = next((cut for cut in cuts if self.lemmas(cut[1])), (first, last))
        found = [last]
        for base in sorted(self.lemmas(last)):
            found += base, *self._own_forms.get(base, ()), *self._forms.get(base, "").split()[:_MOST_FORMS]
        if len(found) == 1:
            found += (word[:cut] for cut in _cuts(word) if word[cut:] in self._endings)
        return first, [form for form in dict.fromkeys(found) if self.is_in_orthography_of(last, form)]

    @cached_property
    def are_barred(self) -> Column:
        """No readings: words in another script, and of `Fuß` and `Fuss` the one that the text, or today, lacks."""
        found = np.zeros(len(self.cases), bool)
        found[self.places([*self.in_use.outdated, *self._stems])] = True
        found[[n for n, word in enumerate(self.words) if word.casefold() in self._by_folded]] = True
        found[self._uses > 0] = False
        found[:-1] |= in_other_script(self.words, self._shares[:-1])
        found[-1] = False
        return found

    def as_part(self, words: Sequence[str], seen: Counter[str]) -> Column:
        """The log share of compounds that have each where `seen` counts. Any word may, in the measure of its use."""
        counts = np.array([seen.get(word, 0) for word in words]) * _SEEN_AS_PART
        fallback = np.minimum(self._shares[self.places(words)], _CONTENT_WORD)
        return np.asarray(np.log(counts / (seen.total() + 1) + fallback * (1 - _SEEN_AS_PART)))

    @cached_property
    def as_last(self) -> Column:
        return self.as_part([*self.words, ""], self.in_use.lasts)


def in_other_script(words: Sequence[str], uses: Column) -> Column:
    """Whether each is in a script that is only quoted in."""
    scripts = numbered([letter_script(word[0]) or script_of(word) for word in words])[1]
    return np.asarray(totals(scripts, uses) < _OWN_SCRIPT * uses.sum())


def _cuts(word: str) -> range:
    return range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word))


def _endings_among(words: set[str]) -> set[str]:
    counts = Counter(word[cut:] for word in words for cut in _cuts(word) if word[:cut] in words)
    return {ending for ending, count in counts.items() if count >= max(10, _PRODUCTIVE * len(words))}
