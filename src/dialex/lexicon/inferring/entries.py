"""Inferred entries, and what the other words of the text are taken for."""

from collections.abc import Container, Iterable
from typing import Any

import numpy as np

from dialex.lexicon.corpus.columns import Column, highest
from dialex.lexicon.entries.casing import Side, in_case_of
from dialex.lexicon.entries.describing import described
from dialex.lexicon.entries.kinds import Conventions, kind_of
from dialex.lexicon.inferring.clues import foreignness
from dialex.lexicon.inferring.reading import Evidence, Readings
from dialex.lexicon.settings import Settings
from dialex.text.normal import lower, word_form
from dialex.text.sounds import Sounds
from dialex.text.standard import CAPITAL, LISTED, SMALL
from dialex.workspace.records import DECIMALS, INFERRED, Entry, Key

FLOOR = 0.02
"""A word whose best guess has a lower score is no candidate."""

_ONE_FORM = 0.6  # Of its lemma's chance, what a form needs to count as the very one.
_FOREIGN = 1.5  # Nats by which a word is commoner abroad.


class Inferred:
    def __init__(self, evidence: Evidence, readings: Readings, sides: tuple[Side, Side]) -> None:
        self._uses, self._known, _, self._guesses = evidence
        self._readings, self.sides, guesses = readings, sides, evidence.guesses
        self._as_itself = readings.chances[guesses.is_itself]
        self._as_other = highest(guesses.dialect[readings.best], readings.scores[readings.best], len(guesses.written))
        is_read = np.array([word in self._known.partners for word in guesses.written]) | (self._as_other > 0.5)
        self._examples = self._uses.examples(np.where(is_read, 1, 0.7 * self._as_itself))
        self._conventions = Conventions(sides[1].language, guesses.model.respelt_letters())

    def sure_keys(self) -> list[Key]:
        best = self._readings.best
        return list(map(self._guesses.key, best[self._readings.scores[best] > 0.8].tolist()))

    def attested(self, words: Column) -> list[dict[str, Any]]:
        """An entry's counts and example for each of these words."""
        rows = self._uses.text.sentences[self._examples[words]].tolist()
        return [
            fields | {"example": self._uses.sentences[row].id}
            for fields, row in zip(self._uses.attested(words), rows, strict=True)
        ]

    def _written(self, row: int) -> Key:
        """Each side in its natural case. The dictionary knows that of most standard words."""
        guesses, word = self._guesses, self._guesses.dialect[row]
        token = self._uses.text.spellings[self._uses.text.spelt[self._examples[word]]]
        inside, key = self.sides[0].attested(token), guesses.words[guesses.standard[row]]
        case, there = guesses.vocabulary.cases[guesses.heads[row]], self.sides[1].attested(key)
        has_capital = case == CAPITAL or (case != SMALL and (inside or there or [" "])[0][0].isupper())
        if case == SMALL and inside and not any(form[0].islower() for form in inside):
            has_capital = True  # A verb as a noun, or a compound whose last part is one.
        written = word_form(token) if has_capital else lower(token[0]) + word_form(token)[1:]
        dialect = next((form for form in inside if form[0].isupper() == has_capital), (inside or [written])[0])
        agreeing = (form for form in there if form[0].isupper() == has_capital)
        return dialect, next(agreeing, in_case_of("", key, has_capital))

    def entries(self, sounds: Sounds, settings: Settings, held: Container[Key]) -> list[Entry]:
        """One for each word that links and lists leave open. Those that people spoke of stay beside it."""
        guesses, (chances, scores, best) = self._guesses, self._readings
        scores, is_open = (
            np.where(guesses.is_itself, chances, scores),
            [w not in self._known.readings for w in guesses.written],
        )
        is_wanted = guesses.is_itself & (chances >= settings.threshold) & settings.keep_identical
        is_wanted[best] = scores[best] >= FLOOR
        is_wanted &= np.array(is_open, bool)[guesses.dialect]
        if held:
            is_wanted |= [guesses.key(row) in held for row in range(len(scores))]
        rows, entries = np.flatnonzero(is_wanted), []
        for row, fields in zip(rows.tolist(), self.attested(guesses.dialect[rows]), strict=True):
            dialect, standard = self._written(row)
            is_name = self.sides[1].is_name(standard)
            kind = kind_of(
                self._conventions.explain(*guesses.key(row)), is_name, True, chances[row] < _ONE_FORM * scores[row]
            )
            score = round(float(scores[row]), DECIMALS)
            entries.append(
                described(dialect, standard, self.sides, sounds, score=score, kind=kind, evidence=INFERRED, **fields)
            )
        return entries

    def words(self) -> Iterable[tuple[str, int, str]]:
        """Each with its count, and what it is taken for if that is no word of the dialect."""
        uses, guesses = self._uses, self._guesses
        heads, is_name = guesses.heads[guesses.is_itself], 2 * uses.capitals > uses.inside
        is_listed, is_foreign = guesses.vocabulary.standings[heads] >= LISTED, foreignness(guesses) > _FOREIGN
        for number in np.argsort(-uses.counts, kind="stable").tolist():
            word, label = uses.written[number], ""
            is_itself = self._as_itself[number] > max(
                self._as_other[number], 1 - self._as_itself[number] - self._as_other[number]
            )
            if self._known.readings.get(word, word if is_itself else "") == word:
                named = is_name[number] and self.sides[1].is_name(word.capitalize())
                label = "name" if named else "foreign" if is_foreign[number] and not is_listed[number] else "standard"
            yield word, int(uses.counts[number]), label
