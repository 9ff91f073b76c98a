"""For each of many words, the nearest in a large vocabulary, by the letters that they share in order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import Codes, Integers, compiled, strings

_LONGEST = 63  # A word's letters are the bits of one number.


class _Words(NamedTuple):
    letters: Codes
    starts: Integers
    bags: NDArray[np.uint64]
    """A bit for each letter, and others for its second and third use."""


@compiled
def _ones(bits: np.uint64) -> int:
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@compiled
def _bags(letters: Codes, starts: Integers) -> NDArray[np.uint64]:
    bags = np.zeros(len(starts) - 1, np.uint64)
    for word in range(len(bags)):
        for place in range(starts[word], starts[word + 1]):
            uses = 0
            for earlier in range(max(starts[word], place - _LONGEST), place):
                uses += letters[earlier] == letters[place]
            # The commonest letters have the lowest numbers, and so their later uses have bits of their own.
            bags[word] |= np.uint64(1) << np.uint64((letters[place] + (0, 32, 52)[min(uses, 2)]) % 64)
    return bags


@compiled
def _shared(masks: NDArray[np.uint64], length: int, letters: Codes, start: int, end: int) -> int:
    """The longest common subsequence, by Hyyrö's bit vectors."""
    state = ~np.uint64(0)
    for place in range(start, end):
        matches = state & masks[letters[place]]
        state = (state + matches) | (state - matches)
    return _ones(~state & ((np.uint64(1) << np.uint64(length)) - np.uint64(1)))


@compiled
def _search(asked: _Words, known: _Words, size: int, least: int, most: int) -> Integers:
    found, masks = np.full((len(asked.bags), most), -1), np.zeros(size, np.uint64)
    lengths, scores = known.starts[1:] - known.starts[:-1], np.empty(most, np.int64)
    may_be = np.empty(len(lengths), np.bool_)
    for word in range(len(asked.bags)):
        start, length, bag = asked.starts[word], asked.starts[word + 1] - asked.starts[word], asked.bags[word]
        masks[:], scores[:] = 0, -1
        for place in range(min(length, _LONGEST)):
            masks[asked.letters[start + place]] |= np.uint64(1) << np.uint64(place)
        for other in range(len(lengths)):  # A letter that the other word lacks is not shared. Few get past this.
            bound = min(length - _ones(bag & ~known.bags[other]), lengths[other] - _ones(known.bags[other] & ~bag))
            may_be[other] = 200 * bound >= least * (length + lengths[other])
        for other in range(len(lengths) if 0 < length <= _LONGEST else 0):
            if may_be[other]:
                both = length + lengths[other]
                shared = 200 * _shared(masks, length, known.letters, known.starts[other], known.starts[other + 1])
                score, rank = (2 * shared + both) // (2 * both), most
                while shared >= least * both and rank and scores[rank - 1] < score:
                    rank -= 1
                    if rank + 1 < most:
                        scores[rank + 1], found[word, rank + 1] = scores[rank], found[word, rank]
                    scores[rank], found[word, rank] = score, other
    return found


class Nearest:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        ranked = sorted(Counter("".join(vocabulary)).items(), key=lambda item: (-item[1], item[0]))
        self._size = len(ranked) + 1
        self._numbers = np.full(1 + max((ord(letter) for letter, _ in ranked), default=0) + 1, len(ranked), np.int32)
        self._numbers[[ord(letter) for letter, _ in ranked]] = np.arange(len(ranked))
        self._known = self._coded(vocabulary)

    def _coded(self, words: Sequence[str]) -> _Words:
        codes, starts = strings(words)
        return _Words(letters := self._numbers.take(codes, mode="clip"), starts, _bags(letters, starts))

    def of(self, words: Sequence[str], least: int, most: int) -> list[list[int]]:
        """The numbers of the `most` nearest that share `least` per cent of their letters. Of equals, the first."""
        found = _search(self._coded(words), self._known, self._size, least, most).tolist()
        return [[number for number in row if number >= 0] for row in found]
