"""How likely a standard word is to be spelt as a dialect word, by letter changes that are learnt from the text.

Each letter is kept, changed or dropped, letters are put in, and the beginning and the ending may be others altogether.
Against that stands the chance of the dialect word as any string. All paths through a table of edits are summed.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
from anyascii import anyascii

from dialex.grouping import by_count
from dialex.lexicon.corpus.columns import Column, places_in
from dialex.lexicon.spelling import edit_paths, proposing
from dialex.lexicon.spelling.edit_paths import EDGE, Chances, Meant, Written
from dialex.parallel.threads import in_threads
from dialex.text.compiled import Codes, Floats, codes_of
from dialex.text.normal import fold
from dialex.text.similarity import LIKE_SOUNDS
from dialex.workspace.records import Key

_Lesson = tuple[Written, Meant, Column, Column]

UNRELATED = -20.0
"""The lowest log-ratio."""

_LONGEST = 40  # Words are cut there.
_MOST_LETTERS, _MOST_CONTEXTS = 1000, 3000
_KEPT, _DROPPED, _TO_KINDRED, _TO_ANY = 0.68, 0.12, 0.14, 0.06
_INSERTED, _DOUBLED, _UNDOUBLED = 0.06, 0.03, 0.3
_PRIOR_LETTERS = 10.0  # How many letters the more general figure counts for, beside those of a context.
_OTHER_BEGINNING, _OTHER_ENDING = 0.04, 0.12
_OTHER_CONTEXT = 0.4  # The search knows only the likeliest letter after each.
_MOST_TAUGHT, _STEPS = 20_000, 3
_INNER, _LAST, _DOUBLE = _PLACES = range(3)  # Each has its own row for a letter whose neighbours tell nothing.
_LENGTH_MARK = re.compile(r"(?<=[^\d\s:])[:ː]")  # A standard has none, so it says little of the word that is meant.
_FOLDED = re.compile("['\u2e80-\U0010ffff]+")  # Apostrophes go, Han signs are simplified, and Hangul is spelt out.
_PAIRS_A_PART, _TAUGHT_A_PART, _WORDS_A_PART = 30_000, 4000, 200


def _spelt(words: Sequence[str]) -> str:
    return _FOLDED.sub(lambda found: fold(found[0]), _LENGTH_MARK.sub("", "\n".join(words).casefold()))


def _free_part(share: float, longest: int) -> Floats:
    """The chance that so many letters of either word have nothing to do with each other."""
    decay = np.where(np.arange(_LONGEST + 2) <= longest, 0.55 ** np.arange(_LONGEST + 2), 0)
    table = np.outer(decay, decay)
    table *= share / (table.sum() - 1)
    table[0, 0] = 1 - share
    return table.astype(np.float32)


def _unlearnt(letters: Sequence[str], shares: Column) -> Column:
    """What becomes of each letter if nothing is known: it stays, or turns into a like sound, in any script."""
    latin = np.array([anyascii(letter).lower()[:1] if letter < "\u2e80" else letter for letter in letters])
    same = (latin[:, None] == latin[None, :]) & (latin != "")
    kindred = same.copy()
    for sounds in (*LIKE_SOUNDS, "ijy", "szc", "mn", "lr", "hg", "bv", "uw"):
        kindred |= np.outer(member := np.isin(latin, list(sounds)), member)
    # A letter that the dialect hardly writes goes to its twin there.
    kept = np.eye(len(letters)) * 4 + same
    table = _TO_ANY * shares[None, :]
    for mass, chosen in ((_KEPT, kept), (_TO_KINDRED, kindred | np.eye(len(letters), dtype=bool))):
        table = table + mass * (weighed := chosen * shares) / weighed.sum(1, keepdims=True)
    table[:, EDGE] = _DROPPED
    return np.asarray(table / table.sum(1, keepdims=True))


def _smoothed(counts: Column, general: Column, prior: float) -> Column:
    """What was seen once teaches nothing, or a wrong link would be its own witness."""
    again, totals = np.maximum(counts - 1, 0), counts.sum(1, keepdims=True) + prior
    return np.asarray((again + (totals - again.sum(1, keepdims=True)) * general) / totals)


class SpellingModel:
    def __init__(
        self,
        dialect: Sequence[str],
        standard: Sequence[str],
        jobs: int = 1,
        listed: Sequence[Key] = (),
        caution: float = 1,
    ) -> None:
        """From the two sides' distinct words. It learns from the `listed` pairs now, and again with any others.

        With a `caution` of 2, it takes twice as many cases to learn a rule.
        """
        self._smoothed = partial(_smoothed, prior=caution * _PRIOR_LETTERS)
        if listed:
            dialect, standard = (
                [*dict.fromkeys([*side, *more])]
                for side, more in zip((dialect, standard), zip(*listed, strict=True), strict=True)
            )
        uses, self._jobs = Counter(_spelt(dialect).replace("\n", "")), jobs
        both = uses + Counter(_spelt(standard).replace("\n", ""))
        ranked = list(by_count(both))
        self._letters = letters = ["", *ranked[:_MOST_LETTERS], "\ufffd"]
        self._size = size = len(letters)
        self._numbers = np.full(max(map(ord, [*ranked, "\n"])) + 2, size - 1, np.int32)
        # The rarest of a large script share their numbers, and are seldom confused all the same.
        self._numbers[[*map(ord, ranked), ord("\n")]] = [*(1 + np.arange(len(ranked)) % _MOST_LETTERS), EDGE]
        counts = np.array([uses[letter] + 0.5 + 20 * (letter in uses) for letter in letters])
        self._shares = counts / counts.sum()
        self._unlearnt = _unlearnt(letters, self._shares)
        self._grams = [np.unique(keys, return_counts=True) for keys in self._gram_keys(self._encoded(dialect))]
        contexts, times = np.unique(self._surroundings(self._encoded(standard)), return_counts=True)
        times[contexts // size % size == EDGE] = 0
        self._contexts = np.sort(contexts[np.argsort(-times, kind="stable")[:_MOST_CONTEXTS]])
        self._general = np.r_[np.arange(len(_PLACES) * size), self._plain_rows(self._contexts)]
        self._maximise(np.zeros((len(self._general), size)), np.zeros((size, size)), np.zeros(size))
        self._listed = [self._lesson(listed)] if listed else []
        if listed:
            self.learn_from([])

    def _encoded(self, words: Sequence[str]) -> Codes:
        """Between edges."""
        letters = self._numbers.take(codes_of(_spelt(["", *words, ""])), mode="clip")
        edges = np.maximum.accumulate(np.where(letters == EDGE, places := np.arange(len(letters)), 0))
        return letters[places - edges <= _LONGEST]

    def _surroundings(self, letters: Codes) -> Column:
        return (np.roll(letters, 1).astype(np.int64) * self._size + letters) * self._size + np.roll(letters, -1)

    def _plain_rows(self, surroundings: Column) -> Column:
        before, letter, after = np.unravel_index(surroundings, [self._size] * 3)
        return np.asarray(letter + self._size * np.select([before == letter, after == EDGE], [_DOUBLE, _LAST], _INNER))

    def _gram_keys(self, letters: Codes) -> list[Column]:
        """For each letter and each word's end: what stands before it, and that with the letter, by growing length."""
        second = np.roll(letters, 1).astype(np.int64)
        before = np.where(second == EDGE, EDGE, np.roll(second, 1)) * self._size + second
        return [second, second * self._size + letters, before, before * self._size + letters]

    def written(self, dialect: Sequence[str]) -> Written:
        """A letter's chance as any string goes by the two before it, without the word's own part in the counts."""
        keys = self._gram_keys(letters := self._encoded(dialect))
        counts = [np.append(n - 1, 0)[places_in(known, k)] for (known, n), k in zip(self._grams, keys, strict=True)]
        chance = np.where(letters == EDGE, 0.15, 0.85 * self._shares[letters])
        for before, together in (counts[:2], counts[2:]):
            chance = (together + 30 * chance) / (before + 30)
        return Written(letters, np.flatnonzero(letters == EDGE), np.minimum(1 / chance, 3000).astype(np.float32))

    def meant(self, standard: Sequence[str]) -> Meant:
        at = places_in(self._contexts, around := self._surroundings(letters := self._encoded(standard)))
        rows = np.where(at >= 0, len(_PLACES) * self._size + at, self._plain_rows(around))
        return Meant(rows.astype(np.int32), np.flatnonzero(letters == EDGE))

    def log_ratios(self, dialect: Written, standard: Meant, d: Column, s: Column) -> Floats:
        """For each `dialect[d]` and `standard[s]`: how much likelier the first is as a spelling of the second."""

        def part(some: slice) -> Floats:
            found = edit_paths.ratios(dialect, d[some].astype(np.int32), standard, s[some].astype(np.int32), chances)
            return np.log(np.maximum(found, np.exp(UNRELATED))).astype(np.float32)

        chances = self._chances
        return np.concatenate(in_threads(part, len(d), _PAIRS_A_PART, self._jobs))

    def of_pairs(self, dialect: Sequence[str], standard: Sequence[str]) -> Floats:
        return self.log_ratios(self.written(dialect), self.meant(standard), *[np.arange(len(dialect))] * 2)

    def tree_of(self, words: Sequence[str], log_shares: Column, as_first: Column) -> proposing.Tree:
        """Of standard words in order."""
        return proposing.tree_of(
            self._encoded(words), self.meant(words).rows, log_shares.astype(np.float32), as_first.astype(np.float32)
        )

    def proposals(self, dialect: Sequence[str], tree: proposing.Tree, effort: proposing.Effort) -> Codes:
        """By dialect word and rank, the numbers of a compound's first word, or -1, and of the word, or -1."""
        becomes = self._chances.becomes
        inner = np.ascontiguousarray(
            np.log(becomes + _OTHER_CONTEXT * (becomes[self._general % self._size] - becomes)).T
        )
        last = np.ascontiguousarray(np.log(becomes[self._size : 2 * self._size]).T)
        costs = proposing.Costs(inner, last, np.log(self._chances.inserted))

        def part(some: slice) -> Codes:
            return proposing.nearest(self._encoded(dialect[some]), tree, costs, effort)

        return np.concatenate(in_threads(part, len(dialect), _WORDS_A_PART, self._jobs))

    def respelt_letters(self) -> dict[str, str]:
        """The standard's letters that the dialect hardly ever keeps, each with the one that it writes instead."""
        rows = zip(self._letters, self._anywhere, self._anywhere[:, 1:].argmax(1) + 1, strict=True)
        return {
            letter: self._letters[usual]
            for number, (letter, row, usual) in enumerate(rows)
            if letter and letter == fold(letter) and row[number] < 0.05 and row[usual] > 0.5
        }

    def _lesson(self, pairs: Sequence[Key]) -> _Lesson:
        numbers = np.arange(len(pairs))
        return self.written([d for d, _ in pairs]), self.meant([s for _, s in pairs]), numbers, numbers

    def learn_from(self, pairs: Sequence[Key]) -> None:
        self.learn(*self._lesson(pairs))

    def _edits_in(self, dialect: Written, standard: Meant, d: Column, s: Column) -> list[tuple[Column, ...]]:
        d, s = (side[:: len(d) // _MOST_TAUGHT + 1].astype(np.int32) for side in (d, s))

        def part(some: slice) -> tuple[Column, ...]:
            return edit_paths.expected_edits(dialect, d[some], standard, s[some], self._chances)

        return in_threads(part, len(d), _TAUGHT_A_PART, self._jobs)

    def learn(self, dialect: Written, standard: Meant, d: Column, s: Column) -> None:
        """By expectation maximisation, on distinct pairs of words that mean the same."""
        for _ in range(_STEPS):
            parts = [part for lesson in [(dialect, standard, d, s), *self._listed] for part in self._edits_in(*lesson)]
            self._maximise(*(np.sum(counts, 0) for counts in zip(*parts, strict=True)))

    def _maximise(self, by_row: Column, inserted: Column, after: Column) -> None:
        cells = self._general[:, None] * self._size + np.arange(self._size)
        plain = np.bincount(cells.ravel(), by_row.ravel()).reshape(-1, self._size)
        self._anywhere = self._smoothed(plain.reshape(-1, self._size, self._size)[:_DOUBLE].sum(0), self._unlearnt)
        doubles = (1 - _UNDOUBLED) * self._anywhere + _UNDOUBLED * (np.arange(self._size) == EDGE)
        by_letter = self._smoothed(plain, np.r_[self._anywhere, self._anywhere, doubles])
        becomes = self._smoothed(by_row, by_letter[self._general])
        again, letters = np.maximum(inserted - 1, 0), after.sum() + 100
        doubled = np.eye(self._size) * (again.trace() + 100 * _DOUBLED) / letters
        general = _INSERTED / 3 * self._shares + (again.sum(0) - again.diagonal()) / letters
        unlearnt = (after.sum() * general + 100 * _INSERTED * self._shares) / letters + doubled
        inserted = (again + 100 * unlearnt) / (after[:, None] + 100)
        ends = _free_part(_OTHER_BEGINNING, 4), _free_part(_OTHER_ENDING, 5)
        self._chances = Chances((becomes * (1 - _INSERTED)).astype(np.float32), inserted.astype(np.float32), *ends)
