"""Rewrite a line word by word, and leave all else in it as it is."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple

import regex

from dialex.normalizing.choosing import Weights, signs_of, weighed
from dialex.normalizing.examples import likeness
from dialex.normalizing.model import LONGEST_WORD, Model
from dialex.normalizing.pieces import PART, TOKEN, may_be_compound, unstretched
from dialex.normalizing.readings import Reader, Word
from dialex.normalizing.vocabulary import FACTS, general_for
from dialex.text.languages import language
from dialex.text.letters import among_cyrillic, keyboard_of
from dialex.text.normal import word_key
from dialex.text.tokens import is_run_together, is_word, opens_a_word, words
from dialex.workspace.records import INFERRED

LEAST_CONFIDENCE = 0.25

_CLITIC = regex.compile(r"\p{L}{1,7}['’´`](?=\p{L}{2})|\p{L}\p{Ll}?(?=\p{Lu}\p{Ll})")  # l'arma, dSunne
_NO_WORD = regex.compile(r".\p{Lu}")  # CSU, McAdam
_GLOTTAL_STOPS, _FIRST_LETTER = "'’‘´`ʻʼ", regex.compile(r"[^'ʻ]")
_TOKENS_AT_ONCE = 2000
_LONGEST_STRETCHED, _LISTED = 200, 2e-8  # The least share of a word that a list has.
_LONGEST_UNIT = 3  # A guess must not turn `16 mm` into `16 m`.
_GENERAL, _OWN = map(FACTS.index, ("general", "own"))
_MOST_EVIDENCE = 4.0  # In log-odds: what one word can say about its line's language.
_PRESUMED = 2.0  # The log-odds that a line which is given to be normalised is dialect.
_KEPT = 0.4  # The share of its uses that a standard word is taken to keep in the dialect, until more is known.
_NEW_WORD = {True: 3.0, False: 40.0}  # How much likelier a respelt new word is in dialect: with a capital, and without.


class Known(NamedTuple):
    """An entry of the lexicon."""

    spelt: str
    score: float
    times: int
    is_given: bool
    """By a person."""
    evidence: str


Entries = Mapping[str, Mapping[str, Known]]
"""By word and reading."""


class Built(NamedTuple):
    model: Model
    weights: Weights
    entries: Entries
    barred: list[tuple[str, str]]
    """Words with a reading that a person turned down."""
    language: str
    held_out: dict[str, Any]


class Change(NamedTuple):
    start: int
    written: str
    reading: str
    confidence: float
    entry: Known | None
    sightings: int
    """Of the word with this reading."""
    others: list[str]
    is_clitic: bool


class _Token(NamedTuple):
    start: int
    text: str
    may_change: bool
    is_clitic: bool = False
    meant: str = ""
    """Where that is not what is written, as with a stretched word."""


def _standard_share(word: Word) -> float:
    """Of running text, at large or in the workspace."""
    return max(math.exp(word.facts[0, _GENERAL]), math.exp(word.facts[0, _OWN]) - 3e-6)


def _in_case_of(written: str, reading: str) -> str:
    if len(written) > 1 and written.isupper():
        return reading.upper()
    if " " in reading and not written[1:].islower():  # dSunne
        first, _, last = reading.rpartition(" ")
        reading = f"{first} {last[0].upper()}{last[1:]}"
    has_capital = written.lstrip(_GLOTTAL_STOPS)[:1].isupper()
    return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), reading, 1) if has_capital else reading


class Normalizer:
    def __init__(self, built: Built, reverse: bool = False) -> None:
        model = self._model = built.model
        self._weights, self._entries, self._reverse = built.weights, built.entries, reverse
        self._reader = Reader(model.levels, model.speller, general_for(built.language), model.own, set(built.barred))
        self._seen, self._trust = model.levels[1], built.weights.confidence.tolist()
        given = (run for run, found in built.entries.items() if " " in run and any(e.is_given for e in found.values()))
        self._joined, self._total = {*model.joined, *given}, sum(model.uses.values())
        self._leading = {run.split()[0] for run in self._joined}
        self._sizes = sorted({len(list(TOKEN.finditer(run))) for run in self._joined}, reverse=True)
        self._parts = lru_cache(maxsize=1 << 16)(self._parts_of)
        self._language = language(built.language)
        spelt = (entry.spelt for found in built.entries.values() for entry in found.values())
        self._keyboard = keyboard_of(spelt, self._language.own_letters)

    def _is_read(self, word: str) -> bool:
        return (key := word_key(word)) in self._seen or key in self._entries

    def _familiarity(self, word: str) -> tuple[int, float]:
        """Its uses in the dialect, and then its share in the standard."""
        key = word_key(word)
        uses = self._model.uses.get(key, 0) + self._is_read(key)
        share = _standard_share(self._reader.word(key, False))
        return uses, share * (share > _LISTED)

    def _unstretched(self, word: str) -> str:
        """Empty if it is not stretched. Three letters may meet in a compound, and four never do."""
        if len(word) > _LONGEST_STRETCHED or not (shorter := list(unstretched(word))):
            return ""
        if may_be_compound(word) and self._familiarity(word)[1]:
            return ""
        best = max(shorter, key=lambda one: (self._is_read(one), self._familiarity(one)))
        return best if any(self._familiarity(best)) or not may_be_compound(word) else ""

    def _parts_of(self, text: str) -> list[_Token]:
        """A word that the bitext lacks is taken part by part."""
        is_short = len(text) <= LONGEST_WORD
        if text.isalpha() and not self._is_read(text) and (meant := self._unstretched(text)):
            return [_Token(0, text, not _NO_WORD.search(meant) or word_key(meant) in self._seen, meant=meant)]
        if is_short and word_key(text) in self._seen:
            return [_Token(0, text, True)]
        if is_short and (clitic := _CLITIC.match(text)) and word_key(clitic[0]) in self._seen:
            rest = [part._replace(start=part.start + clitic.end()) for part in self._parts(text[clitic.end() :])]
            return [_Token(0, clitic[0], True, True), *rest]
        first, _, second = text.partition(":")
        if is_run_together(first, second, self._language):
            rest = [part._replace(start=part.start + len(first) + 1) for part in self._parts(second)]
            return [*self._parts(first), _Token(len(first), ":", False), *rest]
        parts = []
        for part in PART.finditer(text):
            start = part.start()
            for word in words(part[0]) if max(part[0]) > "\u0e00" else [part[0]]:  # Scripts without spaces.
                start = text.index(word, start)
                is_particle = word.islower() and f"-{word}-" in text  # Hauts-de-France
                is_odd = len(word) > LONGEST_WORD or (_NO_WORD.search(word) and word_key(word) not in self._seen)
                meant = "" if self._is_read(word) else self._unstretched(word)
                parts.append(_Token(start, word, not is_particle and not is_odd, meant=meant))
                start += len(word)
        return parts

    def _has_glottal_stop(self, line: str, start: int, word: str) -> bool:
        """Whether the apostrophe before it is its first letter."""
        return (
            line[start - 1] in _GLOTTAL_STOPS
            and not line[start - 2 : start - 1].isalnum()
            and word_key(line[start - 1] + word) in self._seen
            and opens_a_word(line, start - 1, self._language)
        )

    def _tokens(self, line: str) -> list[_Token]:
        tokens: list[_Token] = []
        for token in TOKEN.finditer(line):
            may_be_unit = tokens and tokens[-1].text[-1].isdigit() and len(token[0]) <= _LONGEST_UNIT
            start, text = token.start(), token[0]
            if token["word"] and tokens and tokens[-1].start == start - 1 and self._has_glottal_stop(line, start, text):
                start, text = start - 1, tokens.pop().text + text
            if token["word"] and (not may_be_unit or word_key(text) in self._seen):
                parts = self._parts(text)
            else:
                parts = [_Token(0, text, bool(token["digits"]) and is_word(text) and self._is_read(text))]
            tokens += [_Token(start + part.start, *part[1:]) for part in parts]
            for size in self._sizes:
                if len(tokens) >= size and word_key((first := tokens[-size]).text) in self._leading:
                    run = line[first.start : token.end()]
                    if word_key(run) in self._joined:
                        tokens[-size:] = [_Token(first.start, run, True)]
                        break
        return tokens

    def _evidence(self, token: _Token, word: Word, stays: float) -> float:
        """The log-odds that a word is from a line in dialect."""
        share = _standard_share(word)
        uses = self._model.uses.get(word.readings[0], word.readings[0] in self._entries)
        if uses or share > 1e-7:
            odds = (uses + _KEPT) / (self._total * share + 1) if share > 1e-7 else 30 * uses
        else:
            odds = stays * _KEPT + (1 - stays) * _NEW_WORD[token.text[0].isupper()]
        return max(-_MOST_EVIDENCE, min(math.log(odds), _MOST_EVIDENCE))

    def _change(self, token: _Token, word: Word, chances: list[float]) -> Change | None:
        key, entries = word.readings[0], self._entries.get(word.readings[0], {})
        rated = sorted(zip(chances, word.readings, strict=True), key=lambda pair: -pair[0])
        chance, reading = rated[0]
        seen = self._seen.get(key, {})
        # The model can't know of an entry that a person added.
        is_attested = reading in entries and entries[reading].evidence != INFERRED
        if not is_attested and (added := [r for r, e in entries.items() if e.is_given and r not in seen]):
            reading, confidence = added[0], 1.0
        elif reading != key:
            signs = signs_of(word, word.readings.index(reading), chance, likeness(key, reading))
            confidence = 1 / (1 + math.exp(-sum(map(mul, signs, self._trust))))
        elif token.meant and any(self._familiarity(key)):
            confidence = chance
        else:
            return None

        def shown(text: str) -> str:
            is_phrase = text in entries and not text.isalpha()
            spelt = text[0] + entries[text].spelt[1:] if is_phrase else text
            return _in_case_of(token.text, spelt.translate(self._keyboard))

        others = [shown(other) for chance, other in rated if chance > 0.02 and other != reading]
        entry, sightings = entries.get(reading), seen.get(reading, 0)
        return Change(token.start, token.text, shown(reading), confidence, entry, sightings, others, token.is_clitic)

    def _read(self, tokens: Sequence[_Token]) -> Iterator[tuple[_Token, Word, list[float]]]:
        for first in range(0, len(tokens), _TOKENS_AT_ONCE):
            some = tokens[first : first + _TOKENS_AT_ONCE]
            texts, may_change = [token.meant or token.text for token in some], [token.may_change for token in some]
            found = weighed(texts, may_change, self._reader, self._model.company, self._weights.choice)
            starts, chances = found.starts.tolist(), found.chances.tolist()
            for token, word, start, end in zip(some, found.words, starts, starts[1:], strict=False):
                if token.may_change:
                    yield token, word, chances[start:end]

    def changes(self, line: str, threshold: float = LEAST_CONFIDENCE) -> list[Change]:
        """A line that is evidently standard is not normalised. Only dialect text can tell, and a word list has none."""
        evidence, changes = 0.0, []
        for token, word, chances in self._read(self._tokens(among_cyrillic(line))):
            evidence += self._evidence(token, word, chances[0])
            may_change = chances[0] < 0.5 or word.readings[0] in self._entries or token.meant
            if may_change and (change := self._change(token, word, chances)) and change.confidence >= threshold:
                changes.append(change._replace(written=line[change.start : change.start + len(change.written)]))
        return changes if evidence > -_PRESUMED or self._reverse or not self._total else []

    def __call__(self, line: str) -> str:
        return rewritten(line, self.changes(line))


def rewritten(line: str, changes: Sequence[Change]) -> str:
    parts, position = [], 0
    for change in changes:
        space = " " * (change.is_clitic and change.reading[-1].isalpha())
        parts += [line[position : change.start], change.reading, space]
        position = change.start + len(change.written)
    return "".join([*parts, line[position:]])
