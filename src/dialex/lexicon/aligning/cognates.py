"""Whether two words are one word in two spellings, by a model of letter changes that is learnt from the text.

The model says how likely a standard word is to be spelt as a dialect word: each letter is kept, changed or dropped,
letters are put in, and the beginning and the ending may be others altogether. Against that stands the chance of the
dialect word as any string. All paths through a table of edits are summed.
"""

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from dialex.lexicon.aligning import edit_paths
from dialex.lexicon.aligning.edit_paths import EDGE, Chances, Meant, Written
from dialex.text.compiled import Floats, Integers
from dialex.text.normal import remembered
from dialex.text.similarity import outline

Numbers: TypeAlias = NDArray[np.integer]

UNRELATED = -20.0
"""The lowest log-ratio."""

_LONGEST = 24  # Words are cut there.
_MOST_LETTERS, _MOST_CONTEXTS = 1000, 2000
_KINDRED = ("aeiouyj", "bp", "dt", "gkcqx", "fvw", "szc", "mn", "lr", "hg", "bv", "uw")
_KEPT, _DROPPED, _TO_KINDRED, _TO_ANY = 0.68, 0.12, 0.14, 0.06
_INSERTED = 0.06
_PRIOR_LETTERS = 10.0  # How many letters the more general figure counts for, beside those of a context.
_OTHER_BEGINNING, _OTHER_ENDING = 0.04, 0.12
_MOST_TAUGHT, _STEPS = 20_000, 3


class _Words(NamedTuple):
    letters: Numbers
    """By position and word, with two edges before and at least one after."""
    lengths: Integers


def _free_part(share: float, longest: int) -> Floats:
    """The chance that so many letters of either word have nothing to do with each other."""
    decay = np.where(np.arange(_LONGEST + 2) <= longest, 0.55 ** np.arange(_LONGEST + 2), 0)
    table = np.outer(decay, decay)
    table *= share / (table.sum() - 1)
    table[0, 0] = 1 - share
    return table.astype(np.float32)


def _unlearnt(letters: Sequence[str], shares: Floats) -> Floats:
    """What becomes of each letter if nothing is known: it stays, or turns into a like sound, in any script."""
    latin = np.array([anyascii(letter).lower()[:1] if letter < "\u2e80" else letter for letter in letters])
    same = (latin[:, None] == latin[None, :]) & (latin != "")
    kindred = same.copy()
    for sounds in _KINDRED:
        kindred |= np.outer(member := np.isin(latin, list(sounds)), member)
    # A letter that the dialect hardly writes goes to its twin there.
    kept = np.eye(len(letters)) * 4 + same
    table = _TO_ANY * shares[None, :]
    for mass, chosen in ((_KEPT, kept), (_TO_KINDRED, kindred | np.eye(len(letters), dtype=bool))):
        table = table + mass * (weighed := chosen * shares) / weighed.sum(1, keepdims=True)
    table[:, EDGE] = _DROPPED
    return np.asarray(table / table.sum(1, keepdims=True), np.float32)


def _smoothed(counts: NDArray[np.float64], general: Floats) -> Floats:
    """What was seen once teaches nothing, or a wrong link would be its own witness."""
    again, totals = np.maximum(counts - 1, 0), counts.sum(1, keepdims=True) + _PRIOR_LETTERS
    return np.asarray((again + (totals - again.sum(1, keepdims=True)) * general) / totals, np.float32)


class Cognates:
    def __init__(self, dialect: Sequence[str], standard: Sequence[str]) -> None:
        """From the two sides' distinct words."""
        uses = Counter("".join(map(outline, dialect)))
        both = uses + Counter("".join(map(outline, standard)))
        ranked = sorted(both, key=lambda letter: (-both[letter], letter))
        letters = ["", *ranked[:_MOST_LETTERS], "\ufffd"]
        self._letters, self._size = letters, len(letters)
        # The rarest of a large script share their numbers, and are seldom confused all the same.
        self._numbers = {letter: 1 + rank % _MOST_LETTERS for rank, letter in enumerate(ranked)}
        self._codes = remembered(self._codes_of)
        counts = np.array([uses[letter] + 0.5 for letter in letters], np.float32)
        self._shares = (counts + 20 * np.array([letter in uses for letter in letters])).astype(np.float32)
        self._shares /= self._shares.sum()
        self._unlearnt = self._anywhere = _unlearnt(letters, self._shares)
        self._grams = [np.unique(keys, return_counts=True) for keys in self._seen_grams(self._encoded(dialect))]
        words = self._encoded(standard)
        contexts, times = np.unique(self._surroundings(words)[words.letters[2:-1] != EDGE], return_counts=True)
        self._contexts = np.sort(np.r_[contexts[np.argsort(-times, kind="stable")[:_MOST_CONTEXTS]], self._size**3])
        self._general = np.r_[np.arange(2 * self._size), self._plain_rows(self._contexts)]
        self._becomes = np.tile(self._unlearnt, (2, 1))[self._general]
        self._inserted = np.tile(_INSERTED * self._shares, (self._size, 1))

    def _codes_of(self, word: str) -> bytes:
        return array("h", [self._numbers.get(letter, self._size - 1) for letter in outline(word)[:_LONGEST]]).tobytes()

    def _encoded(self, words: Sequence[str]) -> _Words:
        codes = list(map(self._codes, words))
        lengths = np.fromiter(map(len, codes), np.intp, len(codes)) // 2
        letters = np.zeros((len(words), _LONGEST + 3), np.int64)
        letters[:, 2:-1][np.arange(_LONGEST) < lengths[:, None]] = np.frombuffer(b"".join(codes), np.int16)
        return _Words(np.ascontiguousarray(letters.T), lengths)

    def _surroundings(self, words: _Words) -> Numbers:
        return np.asarray((words.letters[1:-2] * self._size + words.letters[2:-1]) * self._size + words.letters[3:])

    def _plain_rows(self, surroundings: Numbers) -> Numbers:
        """A letter's row without its neighbours. A last letter has its own."""
        is_last = surroundings % self._size == EDGE
        return np.asarray(surroundings // self._size % self._size + self._size * is_last)

    def _rows(self, words: _Words) -> Numbers:
        at = np.searchsorted(self._contexts, surroundings := self._surroundings(words))
        return np.where(self._contexts[at] == surroundings, 2 * self._size + at, self._plain_rows(surroundings))

    def _gram_keys(self, words: _Words) -> list[Numbers]:
        """For each letter and the word's end: what stands before it, and that with the letter, by growing length."""
        first, second, letter = words.letters[:-2], words.letters[1:-1], words.letters[2:]
        before = first * self._size + second
        return [second, second * self._size + letter, before, before * self._size + letter]

    def _seen_grams(self, words: _Words) -> list[Numbers]:
        return [keys[np.arange(_LONGEST + 1)[:, None] <= words.lengths] for keys in self._gram_keys(words)]

    def _as_strings(self, words: _Words) -> Floats:
        """The chance of each letter after the two before it, without the word's own part in the counts."""
        counts = []
        for (known, known_counts), keys in zip(self._grams, self._gram_keys(words), strict=True):
            at = np.minimum(np.searchsorted(known, keys), len(known) - 1)
            counts.append(np.where(known[at] == keys, known_counts[at] - 1, 0) if len(known) else 0 * keys)
        chance = np.where(words.letters[2:] == EDGE, 0.15, 0.85 * self._shares[words.letters[2:]])
        for before, together in (counts[:2], counts[2:]):
            chance = (together + 30 * chance) / (before + 30)
        return np.asarray(chance, np.float32)

    def written(self, dialect: Sequence[str]) -> Written:
        words = self._encoded(dialect)
        chances, letters = self._as_strings(words), np.ascontiguousarray(words.letters[1:].T, np.int32)
        # The floor keeps the product over a long word within the range of the numbers.
        surprise = np.minimum(1 / chances, 1e12 ** (1 / np.maximum(words.lengths, 1)) * 8)
        last = chances[words.lengths, np.arange(len(dialect))]
        return Written(letters, words.lengths, np.ascontiguousarray(surprise.T, np.float32), last)

    def meant(self, standard: Sequence[str]) -> Meant:
        return Meant(np.ascontiguousarray(self._rows(words := self._encoded(standard)).T, np.int32), words.lengths)

    def _chances(self) -> Chances:
        ends = _free_part(_OTHER_BEGINNING, 4), _free_part(_OTHER_ENDING, 5)
        return Chances(self._becomes * np.float32(1 - _INSERTED), self._inserted, *ends)

    def log_ratios(self, dialect: Written, standard: Meant, d: Numbers, s: Numbers) -> Floats:
        """For each `dialect[d]` and `standard[s]`: how much likelier the first is as a spelling of the second."""
        ratios = edit_paths.ratios(dialect, d.astype(np.int32), standard, s.astype(np.int32), self._chances())
        return np.log(np.clip(ratios, np.exp(UNRELATED), 1e37), dtype=np.float32)

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        words: tuple[dict[str, int], ...] = {}, {}
        numbers = (
            np.array([side.setdefault(pair[n], len(side)) for pair in pairs], np.intp) for n, side in enumerate(words)
        )
        d, s = numbers
        return list(self.log_ratios(self.written(list(words[0])), self.meant(list(words[1])), d, s).tolist())

    def respelt_letters(self) -> dict[str, str]:
        """The standard's letters that the dialect hardly ever keeps, each with the one that it writes instead."""
        rows = zip(self._letters, self._anywhere, self._anywhere[:, 1:].argmax(1) + 1, strict=True)
        return {
            letter: self._letters[usual]
            for number, (letter, row, usual) in enumerate(rows)
            if letter and row[number] < 0.05 and row[usual] > 0.5
        }

    def learn(self, pairs: Sequence[tuple[str, str]]) -> None:
        """By expectation maximisation, on distinct pairs of words that mean the same."""
        pairs = pairs[:: len(pairs) // _MOST_TAUGHT + 1]
        words = self.written([dialect for dialect, _ in pairs]), self.meant([standard for _, standard in pairs])
        for _ in range(_STEPS):
            self._maximise(*edit_paths.expected_edits(*words, self._chances()))

    def _maximise(self, by_row: NDArray[np.float64], inserted: NDArray[np.float64], after: NDArray[np.float64]) -> None:
        plain = np.zeros((2 * self._size, self._size))
        np.add.at(plain, self._general, by_row)
        self._anywhere = _smoothed(plain[: self._size] + plain[self._size :], self._unlearnt)
        self._becomes = _smoothed(by_row, _smoothed(plain, np.tile(self._anywhere, (2, 1)))[self._general])
        again = np.maximum(inserted - 1, 0)
        general = _INSERTED / 3 * self._shares + again.sum(0) / (after.sum() + 100)
        unlearnt = (after.sum() * general + 100 * _INSERTED * self._shares) / (after.sum() + 100)
        self._inserted = ((again + 100 * unlearnt) / (after[:, None] + 100)).astype(np.float32)
