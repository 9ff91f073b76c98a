"""Choose each word's standard form: the one that is likeliest to have been spelt so, in its sentence."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from dialex.normalizing.rules import Rules
from dialex.normalizing.vocabulary import Letters, Vocabulary
from dialex.text.normal import lower, word_key
from dialex.workspace.records import Entry

LONGEST_WORD = 40
LEAST_CONFIDENCE = 0.25

_LETTERS = r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d]*+"
# Addresses and whatever holds a digit come first, so that their letters are no words.
_TOKEN = regex.compile(
    rf"(?<!\S)\S{{0,200}}?(?:://|\w@\w|www\.)\S*+|[#@]\w++|\w*?[\d_]\w*+|(?P<word>{_LETTERS}(?:['’´`-]{_LETTERS})*+)|\S"
)
_PART = regex.compile(_LETTERS)
_MOST_READINGS = 8
_WORTH_FINDING = 0.05
_RULES_WEIGHT = 1.0  # How many links the sound correspondences count for, beside a standard word's real ones.
_UNKNOWN = {True: 0.4, False: 0.02}  # The chance of a word in no vocabulary, with a capital and without.
_WRONG_CASE = {True: 0.01, False: 0.2}  # Many write their nouns small, but few write a verb big.
_DOUBT = {True: 1.0, False: 0.1}  # Rules make too much of far-fetched spellings, which would take in names.
_AMONG_CAPITALS = 1000  # Names come in runs and lists, and common nouns seldom do.
_LEAST_GAIN = 0.05
_MOST_EVIDENCE = 4.0  # In log-odds: what one word can say about its line's language.
_MOST_FROM_A_STANDARD_WORD = 1.0


class Reading(NamedTuple):
    standard: str
    """In lower case."""
    chance: float
    """Of the standard word."""
    spelling: float
    """The chance that the dialect spells it so."""
    entry: Entry | None = None


class Change(NamedTuple):
    start: int
    dialect: str
    standard: str
    confidence: float
    entry: Entry | None
    """None where the sound correspondences led to the word."""
    others: list[str]


def _in_case_of(written: str, standard: str, entry: Entry | None) -> str:
    if len(written) > 1 and written.isupper():
        return standard.upper()
    if entry and (" " in standard or not standard.isalpha()):
        standard = lower(entry.standard[0]) + entry.standard[1:]
    return standard[0].upper() + standard[1:] if written[0].isupper() else standard


def _among_capitals(tokens: list[str]) -> set[int]:
    """The capitalised words next to another, or only a comma away. One that opens a sentence does not count."""
    places = [n for n, token in enumerate(tokens) if n and token[0].isupper() and tokens[n - 1] not in ".!?"]
    neighbours = (pair for pair in pairwise(places) if tokens[pair[0] + 1 : pair[1]] in ([], [","]))
    return {place for pair in neighbours for place in pair}


class Normalizer:
    """`kept` counts the words that stand unchanged on both sides of a sentence pair."""

    def __init__(self, entries: Sequence[Entry], kept: Counter[str], vocabulary: Vocabulary) -> None:
        self._vocabulary, self._kept = vocabulary, kept
        self._entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._links, pairs = Counter(kept), [(word, word) for word in kept]
        for entry in entries:
            dialect, standard = word_key(entry.dialect), word_key(entry.standard)
            if " " not in dialect and dialect != standard:
                self._entries[dialect][standard] = entry
                self._links[standard] += max(entry.count, 1)
                pairs += [(dialect, standard)] * (entry.looks_alike and " " not in standard)
        pairs = [pair for pair in pairs if max(map(len, pair)) <= LONGEST_WORD]
        self._rules, self._letters = (
            Rules(pairs),
            Letters({*vocabulary.sample(20_000), *(word for pair in pairs for word in pair)}),
        )
        self._readings = lru_cache(maxsize=1 << 17)(self._readings_of)

    def _readings_of(self, word: str) -> list[Reading]:
        vocabulary, entries = self._vocabulary, self._entries.get(word, {})
        found = {word: (vocabulary.chance(word), self._rules.chance(word, word))}
        if len(word) > 2 and (entries or not vocabulary.chance(word)):
            least = _WORTH_FINDING * (math.prod(found[word]) + min(_UNKNOWN.values()) * self._letters.chance(word))
            for standard, *chances in reversed(vocabulary.behind(word, self._rules, _MOST_READINGS, least)):
                found[standard] = chances[0], chances[1]
        for standard in entries.keys() - found.keys():
            found[standard] = self._phrase_chance(standard), 0.0
        readings = []
        for standard, (chance, by_rules) in sorted(found.items()):
            entry = entries.get(standard)
            links = self._kept[word] if standard == word else max(entry.count, 1) if entry else 0
            spelling = (links + _RULES_WEIGHT * by_rules) / (self._links[standard] + _RULES_WEIGHT)
            readings.append(Reading(standard, chance, spelling, entry))
        return readings

    def _phrase_chance(self, phrase: str) -> float:
        total, previous = 1.0, None
        for word in phrase.split():
            chance = self._vocabulary.chance(word) or 1e-5
            total *= chance * (1 if previous is None else self._vocabulary.lift(previous, word, chance))
            previous = word
        return total

    def _tokens(self, line: str) -> Iterator[tuple[int, str, bool]]:
        """Each with its place, and whether it is a word. One that the lexicon lacks is taken part by part."""
        for token in _TOKEN.finditer(line):
            text, start = token[0], token.start()
            if not token["word"] or len(text) > LONGEST_WORD:
                yield start, text, False
            elif (key := word_key(text)) in self._entries or self._vocabulary.counts[key]:
                yield start, text, True
            else:
                for part in _PART.finditer(text):
                    is_particle = part[0].islower() and f"-{part[0]}-" in text  # Hauts-de-France
                    elided = text[part.start() : part.end() + 1]  # The l' of l'acqua.
                    word = elided if word_key(elided) in self._entries else part[0]
                    yield start + part.start(), word, not is_particle

    def _weighed(self, text: str, opens: bool, among_capitals: bool) -> tuple[list[Reading], list[float], float]:
        """A word's readings, their weights before context, and the log-odds that it is dialect rather than standard."""
        word, is_capital = word_key(text), text[0].isupper()
        readings = self._readings(word)
        if word not in self._entries and len(text) > 1 and not text[1:].islower() and text[1:] != text[1:].lower():
            readings = [reading for reading in readings if reading.standard == word]  # CSU, McAdam
        unknown = _UNKNOWN[is_capital] * self._letters.chance(word)
        if is_capital and among_capitals and not opens:
            unknown *= _AMONG_CAPITALS
        weights, as_standard = [], unknown
        for reading in readings:
            share = self._vocabulary.capital_share(reading.standard.partition(" ")[0])
            if reading.entry:
                share = float(reading.entry.dialect[0].isupper())
            fit = 1.0 if opens else max(share if is_capital else 1 - share, _WRONG_CASE[is_capital])
            if not reading.entry and reading.standard != word:
                fit *= reading.spelling ** _DOUBT[is_capital]
            weights.append(fit * reading.chance * reading.spelling + unknown * (reading.standard == word))
            as_standard += fit * reading.chance * (reading.standard == word)
        evidence = math.log(sum(weights) / as_standard)
        most = _MOST_FROM_A_STANDARD_WORD if self._vocabulary.chance(word) else _MOST_EVIDENCE
        return readings, weights, max(-_MOST_EVIDENCE, min(evidence, most))

    def _in_context(self, readings: list[list[Reading]], weights: list[list[float]]) -> list[list[float]]:
        """Each reading's probability, given the whole line."""

        def lift(before: Reading, after: Reading) -> float:
            first = after.standard.partition(" ")[0]
            chance = after.chance if first == after.standard else self._vocabulary.chance(first)
            return self._vocabulary.lift(before.standard.rpartition(" ")[2], first, chance)

        def scaled(values: list[float]) -> list[float]:
            total = sum(values)
            return [value / total for value in values]

        lifts = [
            [[lift(before, after) * weight for after, weight in zip(now, own, strict=True)] for before in earlier]
            for earlier, now, own in zip([[Reading("", 1, 1)], *readings], readings, weights, strict=False)
        ]
        forward, backward = [[1.0]], [[1.0] * len(readings[-1])]
        for step in lifts:
            forward.append(
                scaled([math.fsum(map(float.__mul__, forward[-1], column)) for column in zip(*step, strict=True)])
            )
        for step in lifts[:0:-1]:
            backward.append(scaled([math.fsum(map(float.__mul__, backward[-1], row)) for row in step]))
        return [scaled(list(map(float.__mul__, *sides))) for sides in zip(forward[1:], backward[::-1], strict=True)]

    def changes(self, line: str) -> list[Change]:
        """None in a line that is likelier standard than dialect."""
        tokens, readings, weights, evidence, opens = list(self._tokens(line)), [], [], 0.0, True
        capitals = _among_capitals([text for _, text, _ in tokens])
        for number, (_, text, is_word) in enumerate(tokens):
            found = (
                self._weighed(text, opens, number in capitals) if is_word else ([Reading(text, 0.03, 1)], [1.0], 0.0)
            )
            readings.append(found[0])
            weights.append(found[1])
            evidence += found[2]
            opens = text in ".!?:" or (opens and not text[0].isalnum())
        if evidence <= 0:
            return []
        chosen = map(_choice, tokens, readings, self._in_context(readings, weights))
        return [change for change in chosen if change]

    def __call__(self, line: str) -> str:
        return rewritten(line, self.changes(line))


def _choice(token: tuple[int, str, bool], readings: list[Reading], chances: list[float]) -> Change | None:
    """The reading nearest to all the likely ones: two forms of one word make a case together."""
    if len(readings) == 1:
        return None
    start, text, _ = token
    word, rated = word_key(text), sorted(zip(chances, readings, strict=True), key=lambda pair: -pair[0])

    def nearness(form: str) -> float:
        return sum(chance * Indel.normalized_similarity(form, other.standard) ** 3 for chance, other in rated)

    confidence, best = max(rated, key=lambda pair: nearness(pair[1].standard))
    if confidence < LEAST_CONFIDENCE or nearness(best.standard) < nearness(word) + _LEAST_GAIN:
        return None
    others = [
        _in_case_of(text, other.standard, other.entry) for chance, other in rated if other != best and chance > 0.02
    ]
    return Change(start, text, _in_case_of(text, best.standard, best.entry), confidence, best.entry, others)


def rewritten(line: str, changes: Sequence[Change]) -> str:
    parts, position = [], 0
    for change in changes:
        parts += [line[position : change.start], change.standard]
        position = change.start + len(change.dialect)
    return "".join([*parts, line[position:]])
