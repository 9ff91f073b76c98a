"""Time the report's page in Chromium with 200,000 made-up entries and 70,000 examples.

python benchmarks/report_speed.py
"""

import random
import shutil
import tempfile
import time

from playwright.sync_api import sync_playwright

import dialex
from dialex.formats.writing import tsv
from dialex.sample import sample_dumps
from dialex.workspace.records import Entry, Pair, pair_table

ENTRIES, EXAMPLES = 200_000, 70_000


def main() -> None:
    rng = random.Random(0)

    def words(count: int) -> str:
        return " ".join("".join(rng.choices("abdefghiklmnoprstuäö", k=rng.randint(3, 10))) for _ in range(count))

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        dialex.mine("bar", "de", dumps=sample_dumps(), workspace=scratch, method="spelling")
        workspace = dialex.align(scratch, method="spelling").workspace
        pairs = [Pair(f"p{n}", words(14), words(14), pattern="f") for n in range(EXAMPLES)]
        entries = [Entry(*words(2).split(), example=f"p{n % EXAMPLES}", looks_alike=False) for n in range(ENTRIES)]
        files = {"bitext.tsv": tsv(*pair_table(pairs)), "lexicon.tsv": tsv(Entry._fields, entries)}
        workspace.commit("align", workspace.step("align"), files)
        start = time.perf_counter()
        path = dialex.write_report(scratch)
        print(f"written in {time.perf_counter() - start:.1f} s, {path.stat().st_size / 1e6:.0f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        print(f"opened in {time.perf_counter() - start:.2f} s")
        for query in ("a", "ab", "abd"):
            start = time.perf_counter()
            page.fill("#search", query)
            print(f"{query!r}: {page.text_content('#found')} in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
