"""Seeded samples, with each item's chance of being drawn, and their division among judges."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dialex.errors import WorkspaceError
from dialex.grouping import grouped
from dialex.judging.population import Item
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SAMPLES
from dialex.workspace.storing.logs import read_log
from dialex.workspace.storing.tables import number_in

MOST_OF_A_PATTERN = 3


class Draw(NamedTuple):
    """A row of `samples.tsv`."""

    kind: str
    id: str
    dialect: str
    standard: str
    stratum: str
    chance: float
    score: float
    threshold: float
    seed: int
    judges: str = ""


def stored_draws(workspace: Workspace | None) -> list[Draw]:
    if workspace is None or not workspace.file(SAMPLES).exists():
        return []
    draws = []
    for line, row in read_log(workspace.file(SAMPLES), Draw._fields).records(Draw._fields):
        if lacking := [column for column in Draw._fields if column not in row]:
            raise WorkspaceError(f"{workspace.path / SAMPLES} lacks the column {lacking[0]}. Restore it.")
        chance, score, threshold, seed = (
            number_in(row[field], (workspace.path / SAMPLES, line)) for field in Draw._fields[5:9]
        )
        kind, item, dialect, standard, stratum = (row[field] for field in Draw._fields[:5])
        draws.append(Draw(kind, item, dialect, standard, stratum, chance, score, threshold, int(seed), row["judges"]))
    return draws


def chance_among_stubs(stubs: int) -> float:
    return MOST_OF_A_PATTERN / max(stubs, MOST_OF_A_PATTERN)


def _thinned(items: Iterable[Item], rng: random.Random) -> dict[Item, float]:
    """A few of each pattern at random, with the chance that each had of being among them."""
    by_pattern = grouped(items, lambda item: item.pattern or item.id)
    return {
        item: chance_among_stubs(len(stubs))
        for stubs in by_pattern.values()
        for item in rng.sample(stubs, min(len(stubs), MOST_OF_A_PATTERN))
    }


def _equal_parts(sizes: Mapping[str, int], total: int) -> dict[str, int]:
    """What a small stratum can't fill goes to the others."""
    parts = {}
    for done, stratum in enumerate(sorted(sizes, key=lambda name: (sizes[name], name))):
        parts[stratum] = min(sizes[stratum], total // (len(sizes) - done))
        total -= parts[stratum]
    return parts


def draw(items: Sequence[Item], size: int, rng: random.Random) -> dict[Item, float]:
    """Equally many from each stratum, shuffled, each with its chance. Fewer than `size` only if there are no more."""
    thinned = _thinned(items, rng)
    strata = grouped(thinned, lambda item: item.stratum)
    parts = _equal_parts(Counter(item.stratum for item in thinned), size)
    drawn = [item for stratum in sorted(strata) for item in rng.sample(strata[stratum], parts[stratum])]
    rng.shuffle(drawn)
    return {item: thinned[item] * parts[item.stratum] / len(strata[item.stratum]) for item in drawn}


def divide(items: Sequence[Item], judges: Sequence[str], overlap: int, rng: random.Random) -> dict[str, list[Item]]:
    """Every judge gets the first `overlap` items and a share of the rest, in an order that hides which are which."""
    sheets = {judge: [*items[:overlap], *items[overlap + n :: len(judges)]] for n, judge in enumerate(judges)}
    for sheet in sheets.values():
        rng.shuffle(sheet)
    return sheets
