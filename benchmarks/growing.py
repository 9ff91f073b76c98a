"""What adding 5% more pages costs, against a full run, and how far the two bitexts agree.

    python benchmarks/growing.py [arabic] [large] [wiki]

`arabic` and `large` are real linked pages. `wiki` is a Bavarian gold wiki, padded to 5,000 pages, in dumps.
"""

import sys
import tempfile
from pathlib import Path

from common import DATA, gold_wiki, timed
from dialex import Workspace

ARABIC = {"arabic": ("arz_ar.jsonl", 638), "large": ("arz_ar.large.jsonl.gz", 5099)}
WIKI_PAGES = 5000


def compare(name: str, folder: Path, pages: int, *command: object) -> None:
    whole = timed(*command, "-w", folder / "whole")
    timed(*command, "--limit", round(pages / 1.05), "-w", folder / "grown")
    added = timed(*command, "--add", "-w", folder / "grown")
    full, grown = ({pair.id for pair in Workspace(folder / one).pairs()} for one in ("whole", "grown"))
    print(
        f"{name}: {whole.seconds:.1f} s in full, {added.seconds:.1f} s to add "
        f"{pages - added.record['counts']['unchanged_pages']} pages ({added.seconds / whole.seconds:.0%}); "
        f"{len(full)} and {len(grown)} pairs, {len(full & grown)} the same",
        flush=True,
    )


if __name__ == "__main__":
    parts = sys.argv[1:] or [*ARABIC, "wiki"]
    with tempfile.TemporaryDirectory() as scratch:
        for name, (file, pages) in ARABIC.items():
            if name in parts:
                command = "mine", "arz", "ar", "--pages", DATA / "related/wikis" / file, "--method"
                for method in ("spelling", "hybrid"):
                    compare(f"{name}, {method}", Path(scratch, name + method), pages, *command, method)
        if "wiki" in parts:
            gold_wiki("build", "bar", dumps := Path(scratch, "dumps"), "--pages", WIKI_PAGES)
            compare("wiki", Path(scratch), WIKI_PAGES, "mine", "bar", "de", "--dumps", dumps, "--method", "spelling")
