"""Whether two words are one word in two spellings, by a model of letter changes that is learnt from the text.

The model says how likely a standard word is to be spelt as a dialect word: each letter is kept, changed or dropped,
letters are put in, and the beginning and the ending may be others altogether. Against that stands the chance of the
dialect word as any string. All paths through a table of edits are summed, for thousands of pairs at a time.
"""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from dialex.text.normal import remembered
from dialex.text.similarity import outline

Floats: TypeAlias = NDArray[np.float32]
Numbers: TypeAlias = NDArray[np.integer]

UNRELATED = -20.0
"""The lowest log-ratio."""

_WIDTHS = np.array([3, 5, 7, 9, 12, 16, 24])  # Words are padded to one of these, and cut at the last.
_LONGEST = int(_WIDTHS[-1])
_CELLS_AT_ONCE = 250_000
_MOST_LETTERS, _MOST_CONTEXTS = 1000, 2000
_EDGE = 0  # Stands before and after a word, and is what a dropped letter becomes.
_KINDRED = ("aeiouyj", "bp", "dt", "gkcqx", "fvw", "szc", "mn", "lr", "hg", "bv", "uw")
_KEPT, _DROPPED, _TO_KINDRED, _TO_ANY = 0.68, 0.12, 0.14, 0.06
_INSERTED = 0.06
_PRIOR_LETTERS = 10.0  # How many letters the more general figure counts for, beside those of a context.
_OTHER_BEGINNING, _OTHER_ENDING = 0.04, 0.12
_MOST_TAUGHT = 20_000


class _Words(NamedTuple):
    letters: Numbers
    """By position and word, with two edges before and at least one after."""
    lengths: Numbers


class _Edits(NamedTuple):
    """Of some pairs, which are the last axis. Each factor is a chance over that of the dialect letter that it gives."""

    changed: Floats
    dropped: Floats
    inserted: Floats
    start: Floats
    end: Floats


def _free_part(share: float, longest: int) -> Floats:
    """The chance that so many letters of either word have nothing to do with each other."""
    decay = np.where(np.arange(_LONGEST + 2) <= longest, 0.55 ** np.arange(_LONGEST + 2), 0)
    table = np.outer(decay, decay)
    table *= share / (table.sum() - 1)
    table[0, 0] = 1 - share
    return table.astype(np.float32)


@cache
def _ends(height: int, width: int) -> Floats:
    """By dialect position, standard position, and the two lengths as one number."""
    left = [np.arange(size + 1)[None, :] - np.arange(size + 1)[:, None] for size in (height, width)]
    rows, columns = (np.where(letters < 0, _LONGEST + 1, letters) for letters in left)
    return _free_part(_OTHER_ENDING, 5)[rows[:, None, :, None], columns[None, :, None, :]].reshape(
        height + 1, width + 1, -1
    )


def _paths(changed: Floats, dropped: Floats, inserted: Floats, start: Floats) -> Floats:
    """The sum of all paths to each cell."""
    table = np.empty((len(inserted) + 1, len(dropped) + 1, dropped.shape[1]), np.float32)
    for i, row in enumerate(table):
        row[:] = start[i]
        if i:
            row += table[i - 1] * inserted[i - 1]
            row[1:] += table[i - 1, :-1] * changed[i - 1]
        for j, chance in enumerate(dropped):
            row[j + 1] += row[j] * chance
    return table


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
    table[:, _EDGE] = _DROPPED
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
        contexts, times = np.unique(self._surroundings(words)[words.letters[2:-1] != _EDGE], return_counts=True)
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
        is_last = surroundings % self._size == _EDGE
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
        chance = np.where(words.letters[2:] == _EDGE, 0.15, 0.85 * self._shares[words.letters[2:]])
        for before, together in (counts[:2], counts[2:]):
            chance = (together + 30 * chance) / (before + 30)
        return np.asarray(chance, np.float32)

    def _edits(
        self, dialect: Sequence[str], standard: Sequence[str], d: Numbers, s: Numbers
    ) -> Iterator[tuple[Numbers, _Edits, Numbers, Numbers]]:
        """Groups of pairs of like size: their numbers, edits, dialect letters and standard rows."""
        written, meant = self._encoded(dialect), self._encoded(standard)
        rows, chances = self._rows(meant).astype(np.int32), self._as_strings(written)
        last = chances[written.lengths, np.arange(len(dialect))]
        letters = written.letters.astype(np.int32)
        # The floor keeps the product over a long word within the range of the numbers.
        surprise = np.minimum(1 / chances, 1e12 ** (1 / np.maximum(written.lengths, 1)) * 8).astype(np.float32)
        surprise[letters[2:] == _EDGE] = 0
        sizes = np.searchsorted(_WIDTHS, written.lengths)[d] * len(_WIDTHS) + np.searchsorted(_WIDTHS, meant.lengths)[s]
        order = np.argsort(sizes.astype(np.int8), kind="stable")
        start, becomes = _free_part(_OTHER_BEGINNING, 4), self._becomes * np.float32(1 - _INSERTED)
        for size, group in enumerate(np.split(order, np.searchsorted(sizes[order], np.arange(1, len(_WIDTHS) ** 2)))):
            height, width = int(_WIDTHS[size // len(_WIDTHS)]), int(_WIDTHS[size % len(_WIDTHS)])
            for first in range(0, len(group), step := _CELLS_AT_ONCE // (height * width)):
                ds, ss = d[pairs := group[first : first + step]], s[pairs]
                own, their = letters[1 : height + 2].take(ds, 1), rows[:width].take(ss, 1)
                gain = surprise[:height].take(ds, 1)
                changed = becomes.take(their[None] * self._size + own[1:, None])
                changed *= gain[:, None]
                end = _ends(height, width).take(written.lengths[ds] * (width + 1) + meant.lengths[ss], 2)
                end /= last[ds]
                inserted, begin = self._inserted[own[:-1], own[1:]] * gain, start[: height + 1, : width + 1, None]
                yield pairs, _Edits(changed, becomes[their, _EDGE], inserted, begin, end), own, their

    def log_ratios(self, dialect: Sequence[str], standard: Sequence[str], d: Numbers, s: Numbers) -> Floats:
        """For each `dialect[d]` and `standard[s]`: how much likelier the first is as a spelling of the second."""
        ratios = np.zeros(len(d), np.float32)
        for pairs, edits, *_ in self._edits(dialect, standard, d, s):
            ratios[pairs] = np.einsum("ijp,ijp->p", _paths(*edits[:4]), edits.end)
        return np.log(np.clip(ratios, np.exp(UNRELATED), 1e37), dtype=np.float32)

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        words: tuple[dict[str, int], ...] = {}, {}
        numbers = (
            np.array([side.setdefault(pair[n], len(side)) for pair in pairs], np.intp) for n, side in enumerate(words)
        )
        d, s = numbers
        return list(self.log_ratios(list(words[0]), list(words[1]), d, s).tolist())

    def respelt_letters(self) -> dict[str, str]:
        """The standard's letters that the dialect hardly ever keeps, each with the one that it writes instead."""
        rows = zip(self._letters, self._anywhere, self._anywhere[:, 1:].argmax(1) + 1, strict=True)
        return {
            letter: self._letters[usual]
            for number, (letter, row, usual) in enumerate(rows)
            if letter and row[number] < 0.05 and row[usual] > 0.5
        }

    def learn(self, pairs: Sequence[tuple[str, str]]) -> None:
        """One step of expectation maximisation, on distinct pairs of words that mean the same."""
        pairs = pairs[:: len(pairs) // _MOST_TAUGHT + 1]
        becomes, inserted, after = np.zeros(self._becomes.size), np.zeros(self._inserted.size), np.zeros(self._size)
        numbers = np.arange(len(pairs))
        for _, edits, own, their in self._edits([d for d, _ in pairs], [s for _, s in pairs], numbers, numbers):
            to = _paths(*edits[:4])
            flipped = edits.changed[::-1, ::-1], edits.dropped[::-1], edits.inserted[::-1], edits.end[::-1, ::-1]
            onward = _paths(*flipped)[::-1, ::-1]
            ratio = np.einsum("ijp,ijp->p", to, edits.end)
            onward /= ratio + 3  # So a pair counts as far as its words are cognates.
            cells = their[None] * self._size + own[1:, None]
            becomes += np.bincount(cells.ravel(), (to[:-1, :-1] * edits.changed * onward[1:, 1:]).ravel(), len(becomes))
            dropped = (to[:, :-1] * onward[:, 1:]).sum(0) * edits.dropped
            becomes += np.bincount((their * self._size).ravel(), dropped.ravel(), len(becomes))
            put_in = (to[:-1] * onward[1:]).sum(1) * edits.inserted
            inserted += np.bincount((own[:-1] * self._size + own[1:]).ravel(), put_in.ravel(), len(inserted))
            after += np.bincount(own[:-1].ravel(), ((own[1:] != _EDGE) * ratio / (ratio + 3)).ravel(), self._size)
        by_row = becomes.reshape(self._becomes.shape)
        plain = np.zeros((2 * self._size, self._size))
        np.add.at(plain, self._general, by_row)
        self._anywhere = _smoothed(plain[: self._size] + plain[self._size :], self._unlearnt)
        self._becomes = _smoothed(by_row, _smoothed(plain, np.tile(self._anywhere, (2, 1)))[self._general])
        again = np.maximum(inserted.reshape(self._inserted.shape) - 1, 0)
        general = _INSERTED / 3 * self._shares + again.sum(0) / (after.sum() + 100)
        unlearnt = (after.sum() * general + 100 * _INSERTED * self._shares) / (after.sum() + 100)
        self._inserted = ((again + 100 * unlearnt) / (after[:, None] + 100)).astype(np.float32)
