"""Inferred entries, and what the other words of the text are taken for."""

from collections.abc import Container, Iterator, Set
from typing import Any

import numpy as np

from dialex.lexicon.corpus.columns import Column, highest
from dialex.lexicon.entries.casing import Side, in_case_of
from dialex.lexicon.entries.describing import described
from dialex.lexicon.entries.kinds import Conventions, kind_of
from dialex.lexicon.inferring.clues import foreignness
from dialex.lexicon.inferring.reading import Evidence, Readings
from dialex.text.normal import lower, word_form
from dialex.text.sounds import Sounds
from dialex.text.standard import CAPITAL, SMALL
from dialex.workspace.records import DECIMALS, INFERRED, Entry, Key

_SURE = 0.8
_ONE_FORM = 0.6  # Of its lemma's chance, what a form needs to count as the very one.
_FEW = 5
_DOUBT_OF_A_NAME = 3  # As a power of the score. Most names that only look like a known one are other names.
_FOREIGN = 1.5  # Nats by which a word is commoner abroad.


class Inferred:
    def __init__(self, evidence: Evidence, readings: Readings, sides: tuple[Side, Side]) -> None:
        self._uses, self._known, _, self._guesses = uses, known, _, guesses = evidence
        self._readings, self._sides, (chances, _, scores, best) = readings, sides, readings
        as_itself, as_other = (
            chances[guesses.is_itself],
            highest(guesses.dialect[best], scores[best], len(uses.written)),
        )
        self._is_itself = as_itself > np.maximum(as_other, 1 - np.bincount(guesses.dialect, chances))
        is_read = np.array([word in known.partners for word in uses.written]) | (as_other > 0.5)
        self._examples = uses.examples(np.where(is_read, 1, 0.7 * as_itself))
        self._is_standard = guesses.is_known[guesses.is_itself]
        self._conventions = Conventions(sides[1].language, guesses.model.respelt_letters())

    def sure_keys(self) -> list[Key]:
        best = self._readings.best
        return list(map(self._guesses.key, best[self._readings.scores[best] > _SURE].tolist()))

    def _attested(self, words: Column) -> list[dict[str, Any]]:
        """An entry's counts and example for each of these words."""
        rows = self._uses.text.sentences[self._examples[words]].tolist()
        counted = zip(self._uses.attested(words), rows, strict=True)
        return [fields | {"example": self._uses.sentences[row].id} for fields, row in counted]

    def attested(self, words: Set[str]) -> dict[str, dict[str, Any]]:
        """The same for those of these keys that the text has."""
        found = sorted(self._uses.numbers.keys() & words)
        return dict(zip(found, self._attested(np.array([self._uses.numbers[w] for w in found], np.int64)), strict=True))

    def _written(self, token: str, key: str, case: int) -> Key:
        """Each side in its natural case. `case` is the dictionary's, but a verb may be used as a noun."""
        inside, there = self._sides[0].attested(token), self._sides[1].attested(key)
        if len(token) > 1 and token.isupper() and not (there and there[0].isupper()):
            token, inside = token[0] + lower(token[1:]), [form for form in inside if not form.isupper()]
        capitals = [form[0].isupper() for form in inside or there]
        has_capital = case == CAPITAL or (bool(capitals) and (all(capitals) if case == SMALL else capitals[0]))
        written = word_form(token if has_capital else lower(token[0]) + token[1:])
        dialect = next((form for form in inside if form[0].isupper() == has_capital), (inside or [written])[0])
        agreeing = (form for form in there if form[0].isupper() == has_capital)
        return dialect, next(agreeing, in_case_of("", self._sides[1].spelt(key), has_capital))

    def _rows(self, held: Container[Key]) -> Column:
        """The best guess for each word that links and lists leave open, and the guesses that people spoke of."""
        guesses = self._guesses
        is_wanted = guesses.is_itself & self._is_itself[guesses.dialect] & self._is_standard[guesses.dialect]
        is_wanted[self._readings.best] = True
        is_wanted &= np.array([word not in self._known.readings for word in guesses.written])[guesses.dialect]
        if held:
            is_wanted |= [guesses.key(row) in held for row in range(len(is_wanted))]
        return np.flatnonzero(is_wanted)

    def entries(self, sounds: Sounds, held: Container[Key]) -> Iterator[Entry]:
        guesses, rows = self._guesses, self._rows(held)
        words, chances = guesses.dialect[rows], self._readings.chances[rows]
        scores = np.where(guesses.is_itself[rows], chances, self._readings.scores[rows])
        columns = (
            rows,
            scores.round(DECIMALS),
            chances < _ONE_FORM * self._readings.of_lemma[rows],
            guesses.vocabulary.cases[guesses.heads[rows]],
        )
        tokens = self._uses.text.spelling(self._examples[words])
        for token, fields, row, score, is_form, case in zip(
            tokens, self._attested(words), *(column.tolist() for column in columns), strict=True
        ):
            pair = self._written(token, (key := guesses.key(row))[1], case)
            is_name = self._sides[1].is_name(pair[1])
            if is_name and guesses.is_known[row] and not (guesses.is_itself[row] or case & SMALL):
                score = round(score**_DOUBT_OF_A_NAME, DECIMALS)
            kind = kind_of(self._conventions.explain(*key), is_name, True, is_form)
            yield described(*pair, self._sides, sounds, score=score, kind=kind, evidence=INFERRED, **fields)

    def _taken_for(self, word: str, is_foreign: bool, has_capital: bool, is_in_use: bool) -> str:
        """For a word that stands for itself. Empty if nothing shows that it is more than a word of the dialect."""
        standard = self._sides[1]
        if has_capital and standard.is_name(word.capitalize()):
            return "name"
        is_standard = is_in_use or standard.standard.is_known(word)
        return "foreign" if is_foreign else "standard" if is_standard else "name" * has_capital

    def words(self) -> Iterator[tuple[str, int, str]]:
        """Each with its count, and what it is taken for if that is no word of the dialect."""
        uses, guesses = self._uses, self._guesses
        is_english = self._is_itself & (foreignness(guesses) > _FOREIGN)
        # Quotations have more different words than uses of any one. So Bavarian `a` is no English, and stays unread.
        is_own = is_english & (uses.counts > max(is_english.sum(), _FEW))
        facts = uses.in_other_script | is_english, uses.capitalised > 0
        rows = zip(
            uses.written,
            uses.counts.tolist(),
            self._is_itself & ~is_own,
            *facts,
            guesses.is_known[guesses.is_itself],
            strict=True,
        )
        for word, count, is_itself, *signs in sorted(rows, key=lambda row: -row[1]):
            stays = self._known.readings[word] == word if word in self._known.readings else is_itself
            yield word, count, self._taken_for(word, *map(bool, signs)) if stays else ""
