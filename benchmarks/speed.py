"""Whole commands on real text, each beside its peers in the same run.

    python benchmarks/speed.py [align] [text] [package] [arabic] [unlinked] [models] [wiki] [lookup]
        [--eflomal PATH]

Peers that would take hours are timed on two parts of different size, so that their start-up is counted once.
Each command runs once on a little input first, so that prepared dictionaries and compiled code are at hand.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import dialex
from common import DATA, DIALECTS, Timed, bitext, gold_wiki, judged_sentences, timed
from dialex.formats.reading.lines import raw_lines
from dialex.formats.tables.rows import write_tsv
from dialex.neural.loading import MBERT

PAIRS, PAGES = 4000, 11_000
SPELLING = "--method", "spelling"
ARABIC = "mine", "arz", "ar", "--pages", DATA / "related/wikis/arz_ar.jsonl"


def run(*command: object) -> Timed:
    """In a new workspace."""
    shutil.rmtree("w", ignore_errors=True)
    return timed(*command, "-w", "w")


def scaled(seconds: Callable[[int], float], parts: tuple[int, int], whole: int) -> float:
    small, large = map(seconds, parts)
    return small + (large - small) * (whole - parts[0]) / (parts[1] - parts[0])


def show(name: str, ours: Timed, **peers: float) -> None:
    ratios = (f"{peer} {seconds:.1f} s, {seconds / ours.seconds:.1f} times" for peer, seconds in peers.items())
    print(f"{name}: {ours}", *ratios, sep="; ", flush=True)


def aligning(pairs: Sequence[Sequence[str]]) -> tuple[object, ...]:
    with Path("pairs.tsv").open("w", encoding="utf-8", newline="") as file:
        write_tsv(file, ["dialect", "standard"], pairs)
    return "align", "--bitext", "pairs.tsv", "--languages", "als", "de", *SPELLING


def real_pairs() -> list[tuple[str, str]]:
    """Distinct and untokenised, of several relatives of German: news, Wikipedia and spoken commands."""
    pairs = bitext("als_de")[0] + bitext("lb_de")[0] + [row[:2] for code in DIALECTS for row in judged_sentences(code)]
    german, *spoken = (
        (DATA / f"xsid/{name}.txt").read_text("utf-8").splitlines() for name in ("de", "gsw", "de-ba", "de-st")
    )
    pairs += [pair for side in spoken for pair in zip(side, german, strict=True)]
    return random.Random(0).sample(sorted(set(pairs)), PAIRS)


@cache
def aligned() -> tuple[Timed, list[list[str]]]:
    run(*aligning(real_pairs()[:50]))
    ours = sorted((run(*aligning(real_pairs())) for _ in range(3)), key=lambda found: found.seconds)[1]
    return ours, [[" ".join(side) for side in row[1:]] for row in dialex.Workspace("w").token_rows()]


def align() -> None:
    ours, rows = aligned()
    peers = {}
    if OPTIONS.eflomal:
        for side, name in enumerate("st"):
            Path(name).write_text("".join(row[side] + "\n" for row in rows), "utf-8")
        start = time.perf_counter()
        subprocess.run([OPTIONS.eflomal, "-s", "s", "-t", "t", "-f", "f", "-r", "r", "--overwrite"], check=True)
        peers["eflomal"] = time.perf_counter() - start
    show(f"align, {PAIRS} pairs", ours, **peers)
    pairs = real_pairs()
    show(f"align, {PAIRS // 10} pairs", run(*aligning(pairs[: PAIRS // 10])))
    paragraphs = [list(map(" ".join, zip(*pairs[start : start + 10], strict=True))) for start in range(0, PAIRS, 10)]
    show("align, in rows of ten sentences", run(*aligning(paragraphs)))
    show(f"align, {PAIRS * 10} pairs", run(*aligning(tenfold(pairs))))


def tenfold(pairs: Sequence[Sequence[str]]) -> list[list[str]]:
    """For lack of so many real pairs. Each copy spells its long words otherwise, so the vocabulary grows too."""
    return [
        [re.sub(r"\b(\w)(?=\w{5})", rf"\g<1>{mark}", side) for side in pair]
        for mark in ("", *"aeioulnrs")
        for pair in pairs
    ]


def grown(lines: Sequence[str], size: int) -> Iterator[str]:
    """So many words, in copies that respell rare ones. The vocabulary grows as the size to the power of 0.75."""
    lots, counts = random.Random(0), Counter(word for line in lines for word in line.split())

    def respelt(word: str, copy: int) -> str:
        if not copy or counts[word] > 1 or len(word) < 5 or lots.random() > copy**-0.25:
            return word
        place = lots.randrange(1, len(word) - 1)
        return word[:place] + lots.choice("aeiouhnrdg") + word[place + lots.randrange(2) :]

    for number in range(round(size / counts.total() * len(lines))):
        copy, line = divmod(number, len(lines))
        yield " ".join(respelt(word, copy) for word in lines[line].split())


def text() -> None:
    """No real Bavarian text of these sizes is at hand. The Arabic is real."""

    def read(lines: Iterable[str], *codes: str) -> Timed:
        Path("text.txt").write_text("".join(line + "\n" for line in lines), "utf-8")
        return run("align", "--dialect-text", "text.txt", "--languages", *codes)

    bavarian = (DATA / "related/unpaired/bar_de.txt").read_text("utf-8").splitlines()
    arabic = [json.loads(page)["dialect_text"] for page in raw_lines(DATA / "related/wikis/arz_ar.large.jsonl.gz")]
    for name, lines, codes in ("Bavarian", bavarian, ("bar", "de")), ("Arabic", arabic, ("arz", "ar")):
        read(lines[:20], *codes)
        show(f"{name} text", read(lines, *codes))
    for millions in 1, 10:
        show(f"Bavarian, grown to {millions} million words", read(grown(bavarian, millions * 10**6), "bar", "de"))


def package() -> None:
    from awesome_reference import package_links, save_for_package

    ours, rows = aligned()
    save_for_package(MBERT, model := Path("model").resolve())

    def seconds(size: int) -> float:
        (part := Path("part.txt").resolve()).write_text(
            "".join(" ||| ".join(row) + "\n" for row in rows[:size]), "utf-8"
        )
        return package_links(part, model)[1]

    show(f"align, {PAIRS} pairs", ours, **{"awesome-align": scaled(seconds, (32, 288), PAIRS)})


def arabic() -> None:
    run(*ARABIC, *SPELLING, "--limit", 20)
    show("Arabic pages", run(*ARABIC, *SPELLING))


def unlinked() -> None:
    texts = (DATA / f"related/unlinked/{code}.txt" for code in ("oc", "es"))
    command = "mine", "oc", "es", "--texts", *texts, *SPELLING
    run(*command)
    show("unlinked texts", run(*command))


def models() -> None:
    run(*ARABIC, "--limit", 2)
    paper = run(*ARABIC, "--paper").seconds
    show("Arabic pages, hybrid with LaBSE", run(*ARABIC), paper=paper)
    show("the same with --no-int8", run(*ARABIC, "--no-int8"), paper=paper)


def mined(pages: int, *flags: object) -> Timed:
    """No real wiki of this size is at hand, so this one is padded."""
    if not Path(f"wiki{pages}").exists():
        gold_wiki("build", "bar", f"wiki{pages}", "--pages", pages)
    return run("mine", "bar", "de", "--dumps", f"wiki{pages}", "--limit", pages, *flags)


def wiki() -> None:
    mined(1, "--paper")
    mined(1, *SPELLING)
    paper = scaled(lambda pages: mined(pages, "--paper").seconds, (1, 21), PAGES)
    show(f"mine, {PAGES // 10} pages", mined(PAGES // 10, *SPELLING))
    show("the same by hybrid", mined(PAGES // 10))
    show(f"mine, {PAGES} pages", mined(PAGES, *SPELLING), paper=paper)
    show("align on those", timed("align", *SPELLING, "-w", "w"))


def lookup() -> None:
    from report_speed import make_workspace

    make_workspace(Path("large"))
    entry, best = dialex.Workspace("large").entries()[0], partial(min, key=lambda found: found.seconds)
    helped = best(timed("--help") for _ in range(3)).seconds
    show("the first lookup", timed("lookup", entry.dialect, "-w", "large"))
    for name, word in (("listed", entry.dialect), ("standard", entry.standard), ("unseen", entry.dialect + "xy")):
        found = best(timed("lookup", word, "-w", "large") for _ in range(3))
        print(f"lookup, {name}: {found.seconds:.2f} s, {found.seconds / helped:.1f} times --help", flush=True)


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (align, text, package, arabic, unlinked, models, wiki, lookup)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="+", choices=tasks)
    parser.add_argument("--eflomal", type=lambda path: Path(path).absolute(), help="the path of eflomal-align")
    OPTIONS = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["DIALEX_CACHE"] = str(Path(scratch, "cache"))
        for task in OPTIONS.tasks:
            tasks[task]()
