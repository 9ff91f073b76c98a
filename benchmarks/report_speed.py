"""Time the dictionary and the report in Chromium, with 200,000 made-up entries and 70,000 examples.

python benchmarks/report_speed.py [FOLDER]

A FOLDER is kept, and the pages in it are timed again without being written anew.
"""

import gzip
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import dialex
from dialex.formats.writing.files import tsv
from dialex.workspace.records import Entry, Pair, pair_table

ENTRIES, EXAMPLES, PLACES = 200_000, 70_000, 40
SLOWDOWN = 4  # What Lighthouse takes for a middling phone.


def make_workspace(folder: Path) -> None:
    """Half as many lemmas as entries. Each entry's words are linked in its example."""
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choices("abdefghiklmnoprstuäö", k=rng.randint(4, 11)))

    lemmas, common = [word() for _ in range(ENTRIES // 2)], [(word(), word()) for _ in range(2000)]
    made = [(word(), rng.choice(lemmas)) for _ in range(ENTRIES)]
    sentences = [made[n::EXAMPLES] + rng.choices(common, k=11) for n in range(EXAMPLES)]
    pairs = [
        Pair.of(*map(" ".join, zip(*sentence, strict=True)))._replace(variety=f"Place {n % PLACES}", source="made-up")
        for n, sentence in enumerate(sentences)
    ]
    entries = [
        Entry(d, s, 0.9, 1, lemma=s, kind="word", example=pair.id, varieties=f"{pair.variety}: 1", looks_alike=False)
        for pair, sentence in zip(pairs, sentences, strict=True)
        for d, s in sentence[:-11]
    ]
    first = [("De Stod", "Die Stadt")]
    workspace = dialex.align(folder, bitext=first, languages=("bar", "de"), method="spelling", name="made-up").workspace
    links = (" ".join(f"{n}-{n}" for n in range(len(sentence))) + "\n" for sentence in sentences)
    files = {f"{workspace.sources[0]['folder']}/pairs.tsv": tsv(*pair_table(pairs))}
    files["lexicon-candidates.tsv"] = tsv(Entry._fields, entries)
    files["tokens.tsv"] = tsv(("id", "dialect", "standard"), (pair[:3] for pair in pairs))
    files["alignments.txt"] = lambda file: file.writelines(links)
    with workspace.locked():
        workspace.stage_step("align", workspace.step("align") | {"read": {}}, files)
        workspace.save()


def write(folder: Path) -> None:
    make_workspace(folder)
    for path, writer in (("site", partial(dialex.export, "html")), ("report.html", dialex.write_report)):
        start = time.process_time()
        writer(path=folder / path, workspace=folder)
        size = sum(file.stat().st_size for file in [folder / path, *(folder / path).rglob("*")] if file.is_file())
        print(f"{path}: written in {time.process_time() - start:.0f} s of CPU, {size / 1e6:.0f} MB")


def timing(page: Page) -> Callable[[str, Callable[[], object], str], None]:
    read: list[Path] = []
    page.on("request", lambda request: read.append(Path(request.url.removeprefix("file://").partition("#")[0])))

    def timed(name: str, action: Callable[[], object], shown: str) -> None:
        read.clear()
        start = time.perf_counter()
        action()
        page.wait_for_selector(shown, state="attached")
        seconds, files = time.perf_counter() - start, [*read]
        page.wait_for_selector("main:not([aria-busy])")
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files if path.is_file())
        print(f"  {name}: {seconds:.2f} s, {size / 1e3:,.0f} kB gzipped")

    return timed


def browse(folder: Path, page: Page) -> None:
    timed, site = timing(page), (folder / "site/index.html").as_uri()
    first, second = (entry.dialect for entry in dialex.Workspace(folder).entries()[:2])
    timed("first page", partial(page.goto, site), ".cards")
    timed("a letter", partial(page.goto, f"{site}#browse=dialect&letter=M"), ".lines")
    timed("an article by its address", partial(page.goto, f"{site}#dialect={first}"), f"h1:has-text('{first}')")
    for name, query in (("first unseen word", first + "x"), ("next", second + "x"), ("one letter", "a")):
        timed(name, partial(page.fill, "#search", query), f"h1:text-is('{query}')")
    timed("a listed word", partial(page.fill, "#search", second), f"h1:text-is('{second}')")
    timed("report", partial(page.goto, (folder / "report.html").as_uri()), "#entries tr")
    for name, query in (("its first search", first), ("next", second)):
        timed(name, partial(page.fill, "#search", query), f"#entries tr:first-child:has-text('{query}')")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        if not (folder / "report.html").exists():
            write(folder)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for rate in (1, SLOWDOWN):
            print(f"CPU slowed {rate} times")
            page = browser.new_page(viewport={"width": 360, "height": 740})
            page.set_default_timeout(120_000)
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": rate})
            browse(folder, page)
            page.close()


if __name__ == "__main__":
    main()
