"""A word's possible readings, and what speaks for each before its sentence is looked at."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dialex.normalizing.context import marks_of
from dialex.normalizing.examples import likeness
from dialex.normalizing.ngrams import END
from dialex.normalizing.speller import IMPOSSIBLE, Speller, guesses, spellings
from dialex.normalizing.vocabulary import FACTS, Vocabulary, facts_of
from dialex.text.compiled import Floats, Integers, codes_of, strings, text_of
from dialex.text.normal import fold
from dialex.text.similarity import outline, skeleton

Seen = Mapping[str, Mapping[str, int]]
"""By word, how often it had each reading."""

_WELL_KNOWN = 4  # From so many sightings, a word's own readings are all that it has.
_MOST_SEEN = 8, 8, 3, 2
_FARTHEST = 25.0
_LEVELS = ("variety", "word", "outline", "skeleton")
_OF_SPELLING = (
    *FACTS[:-1],
    *("spelling", "impossible", "is_itself", "itself_if_common", "likeness", "more_words", "length", "shorter"),
)
FEATURES = (
    *(f"{name}_by_{level}" for level in _LEVELS for name in ("share", "seen")),
    *("once", "usual_spelling"),
    *(f"{name}_if_{state}" for state in ("new", "seen") for name in _OF_SPELLING),
)


class Word(NamedTuple):
    readings: list[str]
    """The first is the word itself."""
    features: Floats
    marks: Integers
    facts: Floats
    sightings: int
    sightings_agree: bool


def _pooled(keys: Iterable[str], seen: Seen) -> Seen:
    """Each spelling has one vote."""
    pooled = defaultdict[str, list[str]](list)
    for key, readings in zip(keys, seen.values(), strict=True):
        pooled[key] += readings
    return {key: dict(Counter(readings).most_common()) for key, readings in pooled.items()}


def levels_of(in_variety: Seen, seen: Seen) -> list[Seen]:
    """The readings of a word, and of ever looser spellings of it, each with the commonest first."""
    return [in_variety, seen, *(_pooled(map(loosened, seen), seen) for loosened in (outline, skeleton))]


class Reader:
    def __init__(
        self,
        levels: list[Seen],
        speller: Speller,
        general: Vocabulary,
        own: Vocabulary,
        barred: Container[tuple[str, str]] = (),
    ) -> None:
        self._barred = barred
        self._levels, self._speller, self._vocabularies = levels, speller, (general, own)
        self._letters = set(text_of(speller.letters))
        self._uses = Counter[str]()
        for readings in levels[1].values():
            self._uses.update(readings)
        self.word = lru_cache(maxsize=1 << 16)(self._word)

    def _word(self, word: str, may_change: bool) -> Word:
        keys = (word, word, outline(word), skeleton(word)) if may_change else [""] * len(_LEVELS)
        seen = [level.get(key, {}) for level, key in zip(self._levels, keys, strict=True)]
        totals = [sum(counts.values()) for counts in seen]
        is_open = may_change and totals[0] < _WELL_KNOWN
        found = [word]
        for counts, most in zip(seen, _MOST_SEEN if is_open else _MOST_SEEN[:1], strict=False):
            found += list(counts)[:most]
        spelt = codes_of("".join(c if c in self._letters else fold(c) for c in word) + END)
        general, own = self._vocabularies
        if is_open:
            found += text_of(guesses(self._speller, general.words, own.words, spelt)).split(END)[:-1]
        readings = [r for r in dict.fromkeys(found) if r == word or (word, r) not in self._barred]
        texts = strings(readings)
        facts, chances = facts_of(general, own, texts), spellings(self._speller, spelt, texts).tolist()
        best, rows = max(chances), []
        for reading, chance, known in zip(readings, chances, facts.tolist(), strict=True):
            row: list[float] = []
            for counts, total in zip(seen, totals, strict=True):
                row += math.log((counts.get(reading, 0) + 0.3) / (total + 0.3)), reading in counts
            count, is_itself = seen[1].get(reading, 0), reading == word
            row += count == 1, math.log((count + 0.2) / (self._uses[reading] + 0.2))
            row += *known[:-1], max(chance - best, -_FARTHEST), chance == IMPOSSIBLE, is_itself
            row += is_itself * (known[0] + 16), likeness(word, reading), reading.count(" "), len(reading)
            rows.append([*row, max(0, len(word) - len(reading))])
        plain, new = np.array(rows, np.float32), 1 / (1 + totals[1])
        of_spelling = plain[:, -len(_OF_SPELLING) :]
        features = np.concatenate([plain[:, : -len(_OF_SPELLING)], new * of_spelling, (1 - new) * of_spelling], 1)
        marks = marks_of([word] * len(readings), readings, facts[:, -1].tolist())
        return Word(readings, features - features[0], marks, facts, totals[1], len(seen[1]) == 1)
