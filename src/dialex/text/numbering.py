"""Texts to the numbers of their tokens, with no Python object for each.

A chunk is what stands between spaces, without the punctuation around it. It is cut into tokens once, and is known from
then on by a hash of 64 bits.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialex.text.compiled import Codes, Integers, compiled, strings
from dialex.text.normal import MOST_REMEMBERED
from dialex.text.tokens import AROUND_WORDS

_SPACE, _AROUND, _DIGIT = 1, 2, 3
_KINDS_KNOWN = 0x20000  # No digit has a higher code point.
_AT_ONCE = 5000  # Texts. The scratch arrays are many times their size.

_in_thread = threading.local()


@cache
def _kinds() -> NDArray[np.uint8]:
    kinds = np.char.isdecimal(np.arange(_KINDS_KNOWN, dtype=np.uint32).view("U1")) * np.uint8(_DIGIT)
    kinds[list(map(ord, AROUND_WORDS))], kinds[ord(" ")] = _AROUND, _SPACE
    return kinds


@compiled
def _find_chunks(codes: Codes, starts: Integers, kinds: NDArray[np.uint8], spans: Integers, hashes: Integers) -> int:
    """Turns `starts` from places of letters to those of chunks. A space between digits may be inside a number."""
    found = 0
    for text in range(len(starts) - 1):
        first, last, starts[text] = starts[text], starts[text + 1], found
        start, running, before = -1, 0, 0
        for place in range(first, last + 1):
            kind = kinds[min(codes[place], len(kinds) - 1)] if place < last else _SPACE
            if kind == _SPACE and not (
                before == _DIGIT and place + 1 < last and kinds[min(codes[place + 1], len(kinds) - 1)] == _DIGIT
            ):
                found, start, running = found + (start >= 0), -1, 0
            elif start >= 0 or kind != _AROUND:
                running = (running ^ (running >> 29) ^ (codes[place] + 1)) * 0x2545F4914F6CDD1D
                start = place if start < 0 else start
                if kind != _AROUND:
                    spans[found, 0], spans[found, 1], hashes[found] = start, place + 1, running
            before = kind
    starts[-1] = found
    return found


@compiled
def _look_up(hashes: Integers, slots: Integers, known: int, new: Integers) -> int:
    """Replaces each hash by its number. A slot has a hash, and its number plus one. `new` gets where each is first."""
    added, mask = 0, len(slots) - 1
    for place in range(len(hashes)):
        slot = (hashes[place] >> 32) & mask
        while slots[slot, 1] and slots[slot, 0] != hashes[place]:
            slot = (slot + 1) & mask
        if not slots[slot, 1]:
            slots[slot, 0], slots[slot, 1], new[added] = hashes[place], known + added + 1, place
            added += 1
        hashes[place] = slots[slot, 1] - 1
    return added


@compiled
def _tokens_of(chunks: Integers, starts: Integers, bounds: Integers, numbers: Integers) -> Integers:
    """Turns `starts` from places of chunks to those of tokens."""
    total = 0
    for chunk in chunks:
        total += bounds[chunk + 1] - bounds[chunk]
    tokens, found = np.empty(total, np.int64), 0
    for text in range(len(starts) - 1):
        first, starts[text] = starts[text], found
        for place in range(first, starts[text + 1]):
            for n in range(bounds[chunks[place]], bounds[chunks[place] + 1]):
                tokens[found] = numbers[n]
                found += 1
    starts[-1] = found
    return tokens


def written_at(column: NDArray[Any], start: int, values: Any) -> NDArray[Any]:
    """The column with the values, or a longer copy that has room to spare."""
    if (end := start + len(values)) > len(column):
        column = np.concatenate([column[:start], np.zeros(2 * end - start, column.dtype)])
    column[start:end] = values
    return column


class Numbering:
    """Tokens are numbered as they first come."""

    def __init__(self, cut: Callable[[str], Sequence[str]], reserved: Sequence[str] = ()) -> None:
        """`cut` gives the tokens of a chunk."""
        self.tokens, self.chunks, self.cut = list(reserved), 0, cut
        self._numbers = defaultdict[str, int](count(len(reserved)).__next__, zip(reserved, count()))
        self._slots = np.zeros((1, 2), np.int64)
        self._bounds, self._cuts = np.zeros(1, np.int64), np.zeros(0, np.int64)

    def __call__(self, texts: Sequence[str]) -> tuple[Integers, Integers]:
        """The numbers of all their tokens, and where each text's start, with the end of the last."""
        codes, starts = strings(texts)
        most = len(codes) // 2 + len(texts)
        spans, chunks = np.empty((most, 2), np.int64), np.empty(most, np.int64)
        chunks = chunks[: _find_chunks(codes, starts, _kinds(), spans, chunks)]
        self._make_room(self.chunks + len(chunks))
        if added := _look_up(chunks, self._slots, self.chunks, new := np.empty_like(chunks)):
            whole = "".join(texts)
            self._add([self.cut(whole[start:end]) for start, end in spans[new[:added]].tolist()])
        return _tokens_of(chunks, starts, self._bounds, self._cuts), starts

    def _make_room(self, chunks: int) -> None:
        if 3 * chunks > 2 * len(self._slots):
            hashes, used = np.empty(self.chunks, np.int64), self._slots[self._slots[:, 1] > 0]
            hashes[used[:, 1] - 1] = used[:, 0]
            self._slots = np.zeros((2 << chunks.bit_length(), 2), np.int64)
            _look_up(hashes, self._slots, 0, np.empty_like(hashes))

    def _add(self, cuts: list[Sequence[str]]) -> None:
        end, numbers = int(self._bounds[self.chunks]), [*map(self._numbers.__getitem__, chain.from_iterable(cuts))]
        self._cuts = written_at(self._cuts, end, numbers)
        self._bounds = written_at(self._bounds, self.chunks, [*accumulate(map(len, cuts), initial=end)])
        self.tokens += [*islice(reversed(self._numbers), len(self._numbers) - len(self.tokens))][::-1]
        self.chunks += len(cuts)


def counted(texts: Sequence[str], cut: Callable[[str], Sequence[str]]) -> tuple[list[str], list[int]]:
    """Their distinct tokens as they first come, and how often each does."""
    # The last call's numbering serves again. It is put back only when whole, in case of Ctrl-C in a notebook.
    numbering = vars(_in_thread).pop("numbering", None)
    if not numbering or numbering.cut is not cut or numbering.chunks > MOST_REMEMBERED:
        numbering = Numbering(cut)
    numbers = np.concatenate([numbering(texts[n : n + _AT_ONCE])[0] for n in range(0, len(texts) + 1, _AT_ONCE)])
    _in_thread.numbering, first = numbering, np.empty(len(numbering.tokens), np.int64)
    first[numbers] = len(numbers)
    np.minimum.at(first, numbers, np.arange(len(numbers)))
    counts = np.bincount(first[numbers], minlength=len(numbers))
    return list(map(numbering.tokens.__getitem__, numbers[counts > 0].tolist())), counts[counts > 0].tolist()
