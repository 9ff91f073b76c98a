"""Word pairs against people's dictionaries, by the measures of the shared `yardstick.py lexicon`.

python benchmarks/dictionaries.py PATH/TO/eflomal-align    # the peer's figures
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from common import DATA, bitext, table
from dialex.workspace.records import Key

WITH_DICTIONARY = ("af_nl", "min_id", "szl_pl")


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


def eflomal_pairs(name: str, program: str) -> set[Key]:
    """The word pairs that both directions of eflomal link."""
    sides = [[re.findall(r"[\w-]+|\S", pair[side].lower()) for pair in bitext(name)[0]] for side in (0, 1)]
    with tempfile.TemporaryDirectory() as scratch:
        for file, sentences in zip("st", sides, strict=True):
            Path(scratch, file).write_text("".join(" ".join(tokens) + "\n" for tokens in sentences), "utf-8")
        subprocess.run([program, "-s", "s", "-t", "t", "-f", "f", "-r", "r"], cwd=scratch, check=True)
        forth, back = (Path(scratch, file).read_text().splitlines() for file in "fr")
    return {
        (dialect[int(i)], standard[int(j)])
        for dialect, standard, *links in zip(*sides, forth, back, strict=True)
        for i, j in (link.split("-") for link in set(links[0].split()) & set(links[1].split()))
    }


if __name__ == "__main__":
    figures = [dictionary(name).figures(eflomal_pairs(name, sys.argv[1])) for name in WITH_DICTIONARY]
    print("eflomal:", Figures(*(round(fmean(column), 3) for column in zip(*figures, strict=True))))
