"""Time `dialex align` against the awesome-align package, as whole commands, on pairs from a padded gold wiki.

    python benchmarks/align_speed.py

The package is timed on two parts of different size, so that its start-up is counted once and not scaled up.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from awesome_reference import package_links, save_for_package
from common import gold_wiki
from dialex import mine
from dialex.lexicon.rows import tokenised_rows
from dialex.neural.loading import MBERT

PAIRS, PARTS = 5000, (32, 544)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        gold_wiki("build", "bar", scratch / "wiki", "--pages", 850)
        mined = mine("bar", "de", dumps=scratch / "wiki", workspace=scratch / "mined", method="spelling")
        rows = tokenised_rows(mined.pairs[:PAIRS], (mined.workspace.dialect, mined.workspace.standard))
        lines = [f"{' '.join(row.dialect)} ||| {' '.join(row.standard)}\n" for row in rows]
        (scratch / "all.txt").write_text("".join(lines), "utf-8")
        save_for_package(MBERT, scratch / "model")
        seconds = []
        for size in PARTS:
            (scratch / "part.txt").write_text("".join(random.Random(0).sample(lines, size)), "utf-8")
            seconds.append(package_links(scratch / "part.txt", scratch / "model")[1])
        package = seconds[0] + (seconds[1] - seconds[0]) / (PARTS[1] - PARTS[0]) * (len(lines) - PARTS[0])
        print(f"package: {package:.0f} s for {len(lines)} pairs, from {seconds[1]:.1f} s for {PARTS[1]}", flush=True)
        for run, flags in enumerate([["spelling"], ["spelling", "--languages", "bar", "de"], ["hybrid"], ["awesome"]]):
            command = [Path(sys.executable).with_name("dialex"), "align", "--bitext", "all.txt", "-w", f"run{run}"]
            start = time.perf_counter()
            subprocess.run([*command, "--method", *flags], cwd=scratch, check=True, capture_output=True)
            taken = time.perf_counter() - start
            print(f"{' '.join(flags)}: {taken:.1f} s, {package / taken:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
