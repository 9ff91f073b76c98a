"""Sound correspondences in their context: how likely the dialect is to write one run of letters for another."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from dialex.text.normal import fold
from dialex.text.similarity import skeleton

START, END = "^", "$"
LONGEST_RUN = 4

_GAP, _LIKE_SOUND, _OTHER_SOUND = 0.8, 0.5, 1.3
_DISCOUNT, _UNSEEN = 0.6, 1.5
_MOST_READINGS = 12
_UNCHANGED, _SWAPPED, _DROPPED, _ACCENT = 0.5, 0.003, 0.001, 0.3  # Chances for what no pair has shown.


@lru_cache(maxsize=1 << 14)
def _swap_cost(dialect: str, standard: str) -> float:
    return 0.0 if dialect == standard else _LIKE_SOUND if skeleton(dialect) == skeleton(standard) else _OTHER_SOUND


def _aligned(dialect: str, standard: str) -> list[tuple[str, str]]:
    """Letter by letter, with like sounds opposite each other."""
    if dialect == standard:
        return list(zip(dialect, standard, strict=True))
    costs = [[_GAP * (i + j) for j in range(len(standard) + 1)] for i in range(len(dialect) + 1)]
    for i, d in enumerate(dialect):
        for j, s in enumerate(standard):
            costs[i + 1][j + 1] = min(costs[i][j] + _swap_cost(d, s), costs[i][j + 1] + _GAP, costs[i + 1][j] + _GAP)
    steps, i, j = [], len(dialect), len(standard)
    while i or j:
        if j and math.isclose(costs[i][j], costs[i][j - 1] + _GAP):
            back = 0, 1
        else:
            back = (1, 0) if i and math.isclose(costs[i][j], costs[i - 1][j] + _GAP) else (1, 1)
        steps.append((dialect[i - back[0] : i], standard[j - back[1] : j]))
        i, j = i - back[0], j - back[1]
    return steps[::-1]


def differences(dialect: str, standard: str) -> list[tuple[str, str]]:
    runs = groupby(_aligned(dialect, standard), key=lambda step: step[0] != step[1])
    found = [list(steps) for differ, steps in runs if differ]
    return [("".join(d for d, _ in steps), "".join(s for _, s in steps)) for steps in found]


class Rules:
    """After Brill and Moore's error model. Words are in lower case, between `START` and `END`."""

    def __init__(self, word_pairs: Iterable[tuple[str, str]]) -> None:
        together: Counter[tuple[str, str]] = Counter()
        chances: Counter[str] = Counter()
        for dialect, standard in sorted(set(word_pairs)):
            steps, runs = [(START, START), *_aligned(dialect, standard), (END, END)], set()
            starts = [0]
            for _, s in steps:
                starts.append(starts[-1] + len(s))
            for first in range(len(steps)):
                d = s = ""
                for step in steps[first : first + LONGEST_RUN + 1]:
                    d, s = d + step[0], s + step[1]
                    if d and s and max(len(d), len(s)) <= LONGEST_RUN:
                        runs.add((starts[first], d, s))
            together.update(run[1:] for run in runs)
            word = START + standard + END
            chances.update(word[i : i + n] for n in range(1, LONGEST_RUN + 1) for i in range(len(word) - n + 1))
        self._letters = sorted(run for run in chances if len(run) == 1 and run not in (START, END))
        self._seen: dict[str, list[tuple[int, str, float]]] = defaultdict(list)
        for (d, s), count in together.items():
            self._seen[d].append((-count, s, (count - _DISCOUNT) / (chances[s] + _UNSEEN)))
        self._readings: dict[str, list[tuple[str, float]]] = {}

    def readings(self, run: str) -> list[tuple[str, float]]:
        """What a dialect run may stand for, with the log of the chance of this spelling. The best come first."""
        if run not in self._readings:
            found: dict[str, float] = {}
            if len(run) == 1:
                found = {letter: _SWAPPED for letter in self._letters if _swap_cost(run, letter) == _LIKE_SOUND}
                found |= {run: 1.0} if run in (START, END) else {"": _DROPPED, run: _UNCHANGED}
            for spelling, weight in {fold(run): _ACCENT, run: 1.0}.items():
                for _, standard, chance in sorted(self._seen.get(spelling, ()))[:_MOST_READINGS]:
                    found[standard] = weight * chance if weight == 1 else max(found.get(standard, 0), weight * chance)
            ranked = sorted(found.items(), key=lambda reading: (-reading[1], reading[0]))
            self._readings[run] = [(standard, math.log(chance)) for standard, chance in ranked]
        return self._readings[run]

    def chance(self, dialect: str, standard: str) -> float:
        """That the standard word is spelt so, by the likeliest cut into runs."""
        d, s = START + dialect + END, START + standard + END
        best: list[dict[int, float]] = [{0: 0.0}, *({} for _ in d)]
        for i in range(len(d)):
            for length in range(1, min(LONGEST_RUN, len(d) - i) + 1) if best[i] else ():
                for run, score in self.readings(d[i : i + length]):
                    for j, before in best[i].items():
                        if s.startswith(run, j) and before + score > best[i + length].get(j + len(run), -math.inf):
                            best[i + length][j + len(run)] = before + score
        return math.exp(best[-1].get(len(s), -math.inf))
