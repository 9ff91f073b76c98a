"""What the checks of a user's pairs share: texts as hashed letter triples, and runs of rows in one state."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_START = 200  # Characters of a text that are looked at.


class Stretch(NamedTuple):
    start: int
    stop: int
    state: int


def triples(
    texts: Sequence[str], bits: int, spelt: Callable[[str], str] = str
) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
    """For each run of three characters, its text's number and a hash. Characters that are `spelt` alike are one."""
    padded = [f" {text[:_START]} " if text else "" for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32)
    signs = np.bincount(codes).astype(np.uint32)
    used = np.flatnonzero(signs)
    signs[used] = [crc32(spelt(chr(code)).lower().encode()) for code in used]
    mixed, rows = signs[codes], np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, padded)))
    hashes = ((mixed[:-2] * np.uint32(31) + mixed[1:-1]) * np.uint32(31) + mixed[2:]) * np.uint32(2654435761)
    inside = rows[:-2] == rows[2:]
    return rows[2:][inside], (hashes[inside] >> (32 - bits)).astype(np.uint16)


def best_run(gains: Floats) -> Floats:
    """For each column, the largest sum over consecutive rows."""
    sums = np.cumsum(gains, axis=0)
    return np.asarray((sums - np.minimum(np.minimum.accumulate(sums, axis=0), 0)).max(axis=0))


def likeliest(gains: Floats, costs: Floats) -> list[Stretch]:
    """Viterbi's path from state 0, where a row gains `gains[row, state]` and a change costs `costs[from, to]`."""
    totals, origins = -costs[0], np.empty(gains.shape, np.int8)
    for row, gain in enumerate(gains):
        ways = totals[:, None] - costs
        origins[row], totals = ways.argmax(axis=0), ways.max(axis=0) + gain
    states = [int(totals.argmax())]
    for origin in origins[:0:-1].tolist():
        states.append(origin[states[-1]])
    stretches, start = [], 0
    for state, run in groupby(reversed(states)):
        stretches.append(Stretch(start, start := start + len(list(run)), state))
    return stretches
