"""The papers' table: varieties by systems, with the best marked. `latex` and `plain_tables` print it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from dialex.errors import InputError, warn
from dialex.grouping import grouped
from dialex.mt.kept import OUTDATED, is_outdated
from dialex.mt.scoring.intervals import ALL, GOLD
from dialex.mt.scoring.metrics import TITLES, direction
from dialex.report.regions import level_of, region_rows
from dialex.workspace.records import DECIMALS

Row = Mapping[str, Any]

COPYING = "copying"
_SIGNIFICANT = 0.05
_TIE = 1.5 * 10**-DECIMALS
"""A region's score of copying is a mean of rounded scores, so its last digit may be off."""


class Cell(NamedTuple):
    score: float
    low: float | None = None
    high: float | None = None
    is_collapsed: bool = False
    is_best: bool = False
    is_worse: bool = False
    """Significantly, than the best."""


class Line(NamedTuple):
    language: str
    variety: str
    n: int
    against: str
    cells: dict[str, Cell]
    is_whole: bool
    are_comparable: bool
    varieties: int = 1
    """How many a region has. Its name is in `variety`."""


@dataclass(frozen=True)
class Pivot:
    metric: str
    systems: list[str]
    blocks: list[list[Line]]
    """Each the varieties of one language, and last all of them together."""
    signatures: list[str]
    is_mean: bool
    """Of sentence scores, and no corpus score."""
    into_dialect: bool
    is_outdated: bool
    level: str | None = None
    """Such as `canton`, if the lines are regions."""

    @property
    def counts(self) -> list[str]:
        """The fields of a line that stand between its words and its scores."""
        return ["varieties", "n"] if self.level else ["n"]

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block]

    @property
    def is_mixed(self) -> bool:
        """Whether only some rows are against gold."""
        return len({line.against for line in self.lines}) > 1

    def word_columns(self) -> list[str]:
        """The fields of a line that stand before its figures. Data need not name its language."""
        return [*["language"] * any(line.language for line in self.lines), "variety", *["against"] * self.is_mixed]

    def word_headings(self) -> list[str]:
        return [(self.level if self.level and name == "variety" else name).capitalize() for name in self.word_columns()]

    def headings(self) -> list[str]:
        """`google/flan-t5-base` is `flan-t5-base`, unless that makes two alike."""
        short = [name.rpartition("/")[2] if " " not in name.rpartition("/")[0] else name for name in self.systems]
        return [own if own and short.count(own) == 1 else name for own, name in zip(short, self.systems, strict=True)]

    def caption(self, with_intervals: bool) -> str:
        """Plain text, in which `*` and `†` are the marks."""
        cells = [cell for line in self.lines for cell in line.cells.values()]
        is_pseudo = any(line.against != GOLD for line in self.lines)
        against = "gold or a pseudo-reference" if self.is_mixed else "a pseudo-reference" if is_pseudo else "gold"
        title = "Mean sentence " * self.is_mean + TITLES[self.metric]
        title += " (lower is better)" * (direction(self.metric) < 0)
        is_ranked = any(cell.is_best for cell in cells)
        is_tested = is_ranked and not self.level
        sentences = {
            f"{title} against {against}{', with 95% bootstrap intervals' * with_intervals}.": True,
            "The standard is translated into the dialect.": self.into_dialect,
            f"A {self.level}'s score is the unweighted mean of its varieties'.": self.level,
            OUTDATED: self.is_outdated,
            "Bold: the best of its row.": is_ranked,
            "*: significantly worse than the best (paired test, p < 0.05 after Holm's correction).": is_tested,
            "Differences are not tested at this level.": is_ranked and not is_tested,
            f"†: collapsed output{' on one of its varieties' * bool(self.level)}.": any(
                cell.is_collapsed for cell in cells
            ),
            "A pseudo-reference measures consistency, not quality.": is_pseudo,
            "Systems that each have their own are not ranked.": not all(line.are_comparable for line in self.lines),
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _language(row: Row) -> str:
    return str(row.get("language") or row["corpus"].replace("_", " "))


def whole_name(row: Row) -> str:
    """Tells apart the rows that pool a language's varieties, which the records all call `all`."""
    return f"{ALL} {_language(row)}".strip() if row["variety"] == ALL else str(row["variety"])


def _line(
    rows: Sequence[Row], p_values: Mapping[Any, float], has_copying: bool, is_whole: bool, tie: float = 0
) -> Line:
    first = rows[0]
    cells = {row["system"]: Cell(row["score"], row["low"], row["high"], row["collapsed"]) for row in rows}
    if has_copying:
        cells.setdefault(COPYING, Cell(first["copy_score"]))
    are_comparable = len({row["reference_system"] for row in rows}) == 1
    ranks = {name: direction(first["metric"]) * cell.score for name, cell in cells.items() if not cell.is_collapsed}
    if are_comparable and ranks and len(cells) > 1:
        best = max(ranks, key=ranks.__getitem__)
        for name, rank in ranks.items():
            p = p_values.get((first["corpus"], first["variety"], first["n"], frozenset([name, best])), 1)
            cells[name] = cells[name]._replace(
                is_best=rank >= ranks[best] - tie, is_worse=rank < ranks[best] and p < _SIGNIFICANT
            )
    name = whole_name(first) if is_whole else first["variety"]
    return Line(_language(first), name, first["n"], first["against"], cells, is_whole, are_comparable)


def _blocks(record: Row, metric: str) -> Iterable[list[Line]]:
    tests = [row for row in record["tests"] if row["metric"] == metric and row["kind"] in ("systems", COPYING)]
    p_values = {(t["corpus"], t["variety"], t["n"], frozenset([t["first"], t["second"]])): t["p_holm"] for t in tests}
    copied = {(t["corpus"], t["variety"]) for t in tests if t["kind"] == COPYING}
    blocks: dict[tuple[str, str], dict[tuple[bool, str], list[Row]]] = defaultdict(lambda: defaultdict(list))
    for key in ("results", "overall"):
        for row in (row for row in record[key] if row["metric"] == metric):
            blocks[row["corpus"], row["against"]][key == "overall", row["variety"]].append(row)
    for (corpus, _), block in blocks.items():
        yield [_line(rows, p_values, (corpus, name) in copied, is_whole) for (is_whole, name), rows in block.items()]


def _region_blocks(record: Row, metric: str, level: str) -> Iterable[list[Line]]:
    copied = {test["variety"] for test in record["tests"] if test["kind"] == COPYING}
    lines = []
    for rows in region_rows(record, metric, level):
        line = _line(rows, {}, copied.issuperset(rows[0]["members"]), False, _TIE)
        lines.append(line._replace(varieties=rows[0]["varieties"]))
    return grouped(lines, lambda line: (line.language, line.against)).values()


def pivots(records: Sequence[Row], level: str | None = None) -> list[Pivot]:
    """One for each metric. Several records, each of other data, stand under one another."""
    found, level = [], level_of(records, level)
    for setting in ("to", "view", "average", "into_dialect"):
        if len(values := sorted({str(record["settings"].get(setting, False)) for record in records})) > 1:
            flag = setting.replace("_", "-")
            warn(f"These runs differ in --{flag} ({', '.join(values)}), which the table does not show.")
    for metric in dict.fromkeys(metric for record in records for metric in record["signatures"]):
        own = [record for record in records if metric in record["signatures"]]
        blocks_of = partial(_region_blocks, level=level) if level else _blocks
        blocks = [block for record in own for block in blocks_of(record, metric)]
        lines = [line for block in blocks for line in block]
        uses = Counter((line.language, line.variety, level and line.against) for line in lines if not line.is_whole)
        if twice := [variety for (_, variety, _), count in uses.items() if count > 1]:
            raise InputError(
                f"Two of these runs have the {level or 'variety'} {twice[0]}. Name only the later one: its table has "
                "the earlier one's systems too, if that translated all its sentences."
            )
        wholes = Counter(line.variety for line in lines if line.is_whole)
        for block in (block for block in blocks if block[-1].is_whole and wholes[block[-1].variety] > 1):
            block[-1] = block[-1]._replace(variety=f"{block[-1].variety} ({block[0].variety} to {block[-2].variety})")
        systems = sorted(dict.fromkeys(name for line in lines for name in line.cells), key=lambda name: name != COPYING)
        signed = [f"{metric}|{record['signatures'][metric]}" for record in own]
        signed += [part for record in own for part in re.findall(r"\bdialex\|\S+", record["signature"])[:1]]
        signed += [system["signature"] for record in own for system in record["systems"] if "signature" in system]
        is_mean = all(record["settings"]["average"] == "sentences" for record in own)
        into_dialect = all(record["settings"].get("into_dialect") for record in own)
        outdated = any(map(is_outdated, own))
        signed = list(dict.fromkeys(signed))
        found.append(Pivot(metric, systems, blocks, signed, is_mean, into_dialect, outdated, level))
    return found
