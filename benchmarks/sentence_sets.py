"""The data sets for sentence mining, each with the way to tell a right pair from a wrong one."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from common import DATA, DIALECTS, SHARED, gold_wiki
from dialex.text.normal import one_line

TRANSLATIONS = DATA / "related/translations"


def bare(text: str) -> str:
    return "".join(text.split())


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


@dataclass
class SentenceSet:
    task: str
    name: str
    """The two codes, joined by `_`."""
    source: dict[str, Any]
    """Arguments for `mine`."""
    wanted: set[int]
    pages: dict[str, list[dict[int, str]]] = field(default_factory=dict)
    """By title, each side's lines by number. A pair is right if its two sides come from one line."""
    listed: dict[tuple[str, str], int] = field(default_factory=dict)
    """Where there are no such lines: the known pairs, with their numbers."""
    grades: dict[int, int] = field(default_factory=dict)

    @property
    def codes(self) -> list[str]:
        return self.name.split("_")

    def number_of(self, title: str, dialect: str, standard: str) -> int | None:
        if not self.pages:
            return self.listed.get((bare(dialect), bare(standard)))
        sides = zip(self.pages[title], (bare(dialect), bare(standard)), strict=True)
        first, second = ({n for n, line in lines.items() if text in line} for lines, text in sides)
        return min(first & second & self.wanted or first & second, default=None)

    def is_right(self, number: int | None) -> bool:
        return number is not None and self.grades.get(number, 5) >= 4

    def figures(self, pairs: Iterable[tuple[str, str, str]]) -> dict[str, float]:
        """Of (title, dialect, standard) rows."""
        numbers = [self.number_of(*pair) for pair in pairs]
        precision = sum(map(self.is_right, numbers)) / max(len(numbers), 1)
        recall = len(self.wanted.intersection(numbers)) / len(self.wanted)
        return {"f1": 2 * precision * recall / (precision + recall or 1), "precision": precision, "recall": recall}


def translations(task: str, folder: Path) -> Iterator[SentenceSet]:
    """The pages that yardstick.py makes for `dense` or `sparse`."""
    sys.path.append(str(SHARED / "tools"))
    import yardstick

    for path in sorted(TRANSLATIONS.glob("*.tsv")):
        pages = yardstick.linked_pages(path, {"dense": yardstick.DENSE, "sparse": yardstick.SPARSE}[task])
        with (jsonl := folder / f"{task}-{path.stem}.jsonl").open("w") as file:
            for title, (dialect, standard) in pages.items():
                texts = {"dialect_text": "\n".join(dialect.values()), "standard_text": "\n".join(standard.values())}
                print(json.dumps({"dialect_title": title, "standard_title": title} | texts), file=file)
        lines = {
            title: [{n: bare(line) for n, line in side.items()} for side in sides] for title, sides in pages.items()
        }
        wanted = {n for d, s in lines.values() for n in d.keys() & s.keys() if d[n] != s[n]}
        yield SentenceSet(task, path.stem, {"pages": jsonl}, wanted, pages=lines)


def _listed(task: str, name: str, source: dict[str, Any], gold: Path) -> SentenceSet:
    rows = rows_of(gold)
    listed = {(bare(one_line(row["dialect"])), bare(one_line(row["standard"]))): n for n, row in enumerate(rows)}
    grades = {n: int(rows[n].get("grade", 5)) for n in listed.values()}
    return SentenceSet(task, name, source, {n for n in grades if grades[n] >= 4}, listed=listed, grades=grades)


def sets_of(task: str, folder: Path) -> list[SentenceSet]:
    """`task` is dense, sparse, unlinked or gold. Their files are written to `folder`."""
    if task == "unlinked":
        texts = DATA / "related/unlinked/oc.txt", DATA / "related/unlinked/es.txt"
        return [_listed(task, "oc_es", {"texts": texts}, DATA / "related/unlinked/gold.tsv")]
    if task != "gold":
        return list(translations(task, folder))
    for code in DIALECTS:
        gold_wiki("build", code, folder / code)
    return [_listed(task, f"{code}_de", {"dumps": folder / code}, folder / code / "gold.tsv") for code in DIALECTS]
