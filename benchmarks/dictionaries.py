"""Word pairs against people's dictionaries, by the measures of the shared `yardstick.py lexicon`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from common import DATA, bitext, table

WITH_DICTIONARY = ("af_nl", "min_id", "szl_pl")
Key = tuple[str, str]


class Figures(NamedTuple):
    precision: float
    recall: float
    unlike_recall: float


class Dictionary:
    def __init__(self, name: str) -> None:
        rows = table(DATA / f"related/dictionaries/{name}.tsv")
        self.listed = {(row["dialect"].lower(), row["standard"].lower()) for row in rows}
        self._words = {d for d, _ in self.listed}, {s for _, s in self.listed}
        sentences = ([set(re.findall(r"[\w-]+", side.lower())) for side in pair] for pair in bitext(name)[0])
        self._met = self.listed & {(a, b) for d, s in sentences for a in d - s for b in s - d}
        self._unlike = {pair for pair in self._met if Levenshtein.normalized_similarity(*pair) < 0.5}

    def covers(self, key: Key) -> bool:
        return key[0] != key[1] and key[0] in self._words[0] and key[1] in self._words[1]

    def figures(self, pairs: Iterable[Key]) -> Figures:
        found = {(d.lower(), s.lower()) for d, s in pairs}
        covered = set(filter(self.covers, found))
        return Figures(
            len(covered & self.listed) / len(covered),
            len(found & self._met) / len(self._met),
            len(found & self._unlike) / len(self._unlike),
        )


dictionary = cache(Dictionary)
