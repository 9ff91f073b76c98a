"""The standard's words: how likely each is, alone and after another, and which could lie behind a dialect spelling."""

import heapq
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from dialex.normalizing.rules import END, LONGEST_RUN, START, Rules
from dialex.text.normal import counts_by_key

_Beam = dict[tuple[str, str], tuple[float, float]]

_BEAM, _BEAM_WIDTH = 30, 9.0
_LETTER_COST = 0.75  # Of the dictionary's words, which come with no counts, longer ones are rarer.
_KNOWN_LEMMA, _BASE_FORM = 30.0, 4.0
_SHORTEST_PART = 4
_COMPOUND = math.log(0.3)
_LEAST_UNSEEN = 0.03
_FOREIGN = 0.3  # Names keep to no language's rules, so this share of letters is taken to be random.


class Letters:
    """The chance of any string, from its trigrams."""

    def __init__(self, words: Iterable[str]) -> None:
        padded = [START * 2 + word + END for word in words]
        self._counts = Counter(w[i - n : i + 1] for w in padded for i in range(2, len(w)) for n in range(3))
        self._contexts: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()
        for gram, count in self._counts.items():
            self._contexts[gram[:-1]] += count
            self._kinds[gram[:-1]] += 1

    def chance(self, word: str) -> float:
        padded, total = START * 2 + word + END, 1.0
        for i in range(2, len(padded)):
            chance = 1 / 100
            for n in range(3):
                context, kinds = padded[i - n : i], 2 * self._kinds[padded[i - n : i]] + 1
                chance = (self._counts[context + padded[i]] + kinds * chance) / (self._contexts[context] + kinds)
            total *= (1 - _FOREIGN) * chance + _FOREIGN / 30
        return total


class Vocabulary:
    """Words are in lower case. `counts` are as written, and `dictionary` gives the lemma of each further form."""

    def __init__(self, counts: Counter[str], sentences: Iterable[Sequence[str]], dictionary: Mapping[str, str]) -> None:
        self.counts, self._written, self._dictionary = counts_by_key(+counts), counts, dictionary
        weights = self._dictionary_weights()
        # Good and Turing: the words seen once show how much is still unseen.
        unseen = max(_LEAST_UNSEEN, sum(n == 1 for n in self.counts.values()) / max(self.counts.total(), 1))
        scale, total = min(unseen, 0.5) / (math.fsum(weights.values()) or 1), self.counts.total()
        for word, count in self.counts.items():
            weights[word] = weights.get(word, 0.0) + (count - 0.5) / total / scale
        self._words = sorted(weights)
        self._chances = scale * np.fromiter(map(weights.__getitem__, self._words), float)
        self._mass_before: list[float] = [0.0, *np.cumsum(self._chances).tolist()]
        self._prefix_score = lru_cache(maxsize=1 << 19)(self._score_of_prefix)
        self._following: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in set(map(tuple, sentences)):
            for first, second in pairwise(("", *sentence)):
                self._following[first][second] += 1
        self._totals = {word: after.total() for word, after in self._following.items()}

    def _dictionary_weights(self) -> dict[str, float]:
        lemmas = {self._dictionary.get(word) for word in self._written}
        by_length = [_LETTER_COST**length for length in range(41)]
        weights: dict[str, float] = defaultdict(float)
        for form, lemma in self._dictionary.items():
            if form.isalpha() and len(form) < len(by_length):
                weight = by_length[len(form)] * (_KNOWN_LEMMA if lemma in lemmas else 1)
                weights[form.lower()] += weight * (_BASE_FORM if form == lemma else 1)
        return weights

    def chance(self, word: str) -> float:
        at = bisect_left(self._words, word)
        return float(self._chances[at]) if self._words[at : at + 1] == [word] else 0.0

    def sample(self, size: int) -> list[str]:
        return self._words[:: len(self._words) // size + 1]

    def lift(self, previous: str, word: str, chance: float) -> float:
        """How much likelier than its `chance` a word is after `previous`, by Witten and Bell's interpolation."""
        if not (after := self._following.get(previous)):
            return 1.0
        spare = 2 * len(after)
        return (after[word] / max(chance, 1e-6) + spare) / (self._totals[previous] + spare)

    def capital_share(self, word: str) -> float:
        """How much of the word's use is with a capital."""
        forms = word.capitalize(), word
        upper, lower = (self._written[form] + 0.5 * (form in self._dictionary) for form in forms)
        return upper / (upper + lower) if upper + lower else 0.5

    def _score_of_prefix(self, prefix: str) -> float:
        """The log of the chance that a word starts so, or is this one if it has its `END`."""
        if prefix.endswith(END):
            mass = self.chance(prefix[1:-1])
        else:
            first, last = (bisect_left(self._words, prefix[1:] + end) for end in ("", "\U0010ffff"))
            mass = max(self._mass_before[last] - self._mass_before[first], 1e-15) if last > first else 0.0
        return math.log(mass) if mass else -math.inf

    def behind(self, dialect: str, rules: Rules, most: int, least: float) -> list[tuple[str, float, float]]:
        """The likeliest words and two-part compounds for a spelling, each with its own chance and the spelling's.

        The product of the two only falls as letters are read, so the search gives up on what is below `least`.
        """
        spelt = START + dialect + END
        # By letters read: (a compound's first part, the prefix so far) to the logs of the product and of the spelling.
        beams: list[_Beam] = [{("", ""): (0.0, 0.0)}, *({} for _ in spelt)]
        floors = [math.log(least)] * len(beams)
        for position in range(len(spelt)):
            states = _best(beams[position], _BEAM)
            for (first, prefix), (_, spelling) in list(states) if len(spelt) - position > _SHORTEST_PART else ():
                if self._can_lead(first, prefix):
                    states.append(((prefix, START), (spelling + self._prior((prefix, START)), spelling)))
            for end in range(position + 1, min(position + LONGEST_RUN, len(spelt)) + 1):
                beam, readings = beams[end], rules.readings(spelt[position:end])
                for (first, prefix), (bound, spelling) in states:
                    for run, cost in readings:
                        if bound + cost < floors[end]:
                            break
                        total = spelling + cost + self._prior(state := (first, prefix + run))
                        if total >= floors[end] and (state not in beam or total > beam[state][0]):
                            beam[state] = total, spelling + cost
                            floors[end] = max(floors[end], total - _BEAM_WIDTH)
        whole = {state: logs for state, logs in beams[-1].items() if not state[0] or len(state[1]) > _SHORTEST_PART + 1}
        return [
            (first[1:] + last[1:-1], math.exp(total - spelling), math.exp(spelling))
            for (first, last), (total, spelling) in _best(whole, most)
        ]

    def _can_lead(self, first: str, prefix: str) -> bool:
        return not first and len(prefix) > _SHORTEST_PART and self._prefix_score(prefix + END) > -math.inf

    def _prior(self, state: tuple[str, str]) -> float:
        first, prefix = state
        return self._prefix_score(prefix) + (self._prefix_score(first + END) + _COMPOUND if first else 0.0)


def _best(beam: _Beam, most: int) -> list[tuple[tuple[str, str], tuple[float, float]]]:
    return heapq.nlargest(most, beam.items(), key=lambda item: item[1])
