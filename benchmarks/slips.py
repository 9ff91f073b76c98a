"""Shifted and swapped columns: how many are found, how exactly, and how many false alarms there are on real pairs.

Usage: python benchmarks/slips.py [fitting]. The constants were chosen on the `fitting` sets.
"""

import random
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from common import DATA
from dialex.formats.datasets.layouts import read_folder
from dialex.formats.reading.lines import read_lines
from dialex.formats.tables.pairs import read_pairs
from dialex.lexicon.sourcing.shifts import shifts
from dialex.lexicon.sourcing.swaps import swaps
from dialex.text.languages import UNKNOWN, language

Pairs = list[tuple[str, str]]
FITTING = ("als_de", "be_ru", "scn_it", "arz_ar", "zh-yue", "af_nl", "bar/", "Swiss", "Bengali", "enfr")
CODET = {"Swiss_German": "de", "Italian": "it", "Arabic": "ar", "Bengali": "bn", "French": "fr", "Basque": "eu"}


def sets() -> Iterator[tuple[str, str, str, Pairs]]:
    """Each with its kind, its name and its standard language."""
    for kind, folder in (("sentences", "translations"), ("words", "dictionaries")):
        for path in sorted((DATA / "related" / folder).iterdir()):
            yield kind, path.stem, path.stem.rpartition("_")[2], read_pairs(path).pairs
    for path in sorted(DATA.glob("related/respelt/*.test.tsv")):
        rows = [(cells[0], cells[-1]) for line in read_lines(path) if (cells := line.split("\t"))[0]]
        yield "words", path.stem, path.name.partition(".")[0][-2:], rows
    for path in [*sorted(DATA.glob("judged/*/*/ann_1.csv")), DATA / "dialemma.tsv"]:
        kind = "sentences" if "sentences" in path.parts else "words"
        yield kind, f"{path.parent.name}/{path.stem}", "de", read_pairs(path).pairs
    for name in ("de-ba", "de-muc", "de-st", "gsw", "en"):
        lines = (read_lines(DATA / f"xsid/{side}.txt") for side in (name, "de"))
        yield "unrelated" if name == "en" else "sentences", name, "de", list(zip(*lines, strict=True))
    yield "unrelated", "enfr", "fr", read_pairs(DATA / "word-alignment/enfr.src-tgt").pairs
    for folder in [*CODET, "Kurdish", "Aranese"]:
        for number, variety in enumerate(read_folder(DATA / "codet" / folder, None).varieties):
            is_related = bool(variety.segments[0].standard)
            pairs = [(one.dialect, one.standard or one.reference) for one in variety.segments]
            kind = "more surveys" if number > 3 else "surveys" if is_related else "unrelated"
            yield kind, f"{folder}/{variety.name}", CODET[folder] if is_related else "en", pairs


def slipped(pairs: Pairs, start: int, stop: int, by: int, side: int) -> Pairs:
    """One side loses `by` texts at `start`, and has as many empty ones before `stop`."""
    columns = [list(column) for column in zip(*pairs, strict=True)]
    columns[side][start:stop] = [*columns[side][start + by : stop], *[""] * by]
    return list(zip(*columns, strict=True))


def measure(name: str, code: str, pairs: Pairs, is_spoilt: bool) -> Iterator[tuple[str, float]]:
    chance = random.Random(name)
    pieces = [pairs[(start := chance.randrange(len(pairs))) : start + size] for size in (3, 10, 30, 100) * is_spoilt]
    orders = [sorted(pairs), sorted(pairs, key=lambda pair: pair[::-1]), sorted(pairs, key=lambda pair: len(pair[0]))]
    for rows in [pairs, *pieces, *orders * is_spoilt]:
        alarms = shifts(*zip(*rows, strict=True)), swaps(rows, language(code)), swaps(rows, language(UNKNOWN))
        if any(alarms):
            print(f"Alarm in {name}, {len(rows)} rows{' as they are' * (rows is pairs)}: {alarms}")
        yield "false alarms", any(alarms)
    for size in (40, 400) * 4 if is_spoilt and len(pairs) >= 40 else ():
        rows = pairs[(first := chance.randrange(max(len(pairs) - size, 1))) : first + size]
        start = chance.randrange(len(rows) // 2)
        stop = chance.choice([len(rows), start + len(rows) // 2])
        found = shifts(
            *zip(
                *slipped(rows, start, stop, chance.choice([1, 1, 2, 5, len(rows) // 10]), chance.randrange(2)),
                strict=True,
            )
        )
        yield f"{size} rows: shift found", bool(found)
        if found:
            marked = {row for shift in found for row in range(shift.start, shift.stop)}
            yield "shift: lines off", abs(found[0].start - start)
            yield "shift: rows missed", len(set(range(start, stop)) - marked)
        for known in (code, UNKNOWN):
            for kind, wanted in (("whole", range(len(rows))), ("part", range(start + len(rows) // 4, len(rows)))):
                turned = swaps([pair[::-1] if n in wanted else pair for n, pair in enumerate(rows)], language(known))
                wrong = len({row for stretch in turned for row in stretch} ^ set(wanted))
                told = "language not named" if known == UNKNOWN else "language named"
                yield f"{size} rows: {kind} swap found, {told}", bool(turned) and wrong < len(rows) / 4
                if turned and kind == "part":
                    yield "swap: rows wrong", wrong


def main() -> None:
    warnings.simplefilter("ignore")
    figures = defaultdict(list)
    for kind, name, code, pairs in sets():
        if name.startswith(FITTING) == ("fitting" in sys.argv):
            for figure, value in measure(name, code, pairs, kind != "more surveys"):
                figures[figure, kind].append(value)
    for (figure, kind), values in sorted(figures.items()):
        spread = (
            f"median {np.median(values):g}, 90% {np.quantile(np.array(values, float), 0.9):.0f}, most {max(values)}"
        )
        print(figure, kind, f"{sum(values)} of {len(values)}" if isinstance(values[0], bool) else spread, sep="\t")


if __name__ == "__main__":
    main()
