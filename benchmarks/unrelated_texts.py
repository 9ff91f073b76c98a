"""Mine shuffled English and German xSID sentences, which spelling can't bridge.

python benchmarks/unrelated_texts.py [ENCODER]
"""

import random
import sys
import tempfile
import warnings
from pathlib import Path

from common import DATA, MINILM, Remembering
from dialex.formats.reading.lines import read_lines
from dialex.mining.pipeline import mine
from dialex.text.normal import one_line


def main() -> None:
    warnings.simplefilter("ignore")
    sides = [list(map(one_line, read_lines(DATA / f"xsid/{code}.txt"))) for code in ("en", "de")]
    gold = set(zip(*sides, strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        texts = Path(scratch, "en.txt"), Path(scratch, "de.txt")
        for seed, (path, lines) in enumerate(zip(texts, sides, strict=True)):
            path.write_text("\n".join(random.Random(seed).sample(lines, len(lines))), encoding="utf-8")
        mined = mine(
            "en", "de", texts=texts, workspace=scratch, encoder=Remembering.of(sys.argv[1] if sys.argv[1:] else MINILM)
        )
    right = sum((pair.dialect, pair.standard) in gold for pair in mined.pairs)
    print(f"search by {mined.record['counts']['search']}: {right} right of {len(mined.pairs)} found, ", end="")
    print(f"{len(gold)} to find, F1 {2 * right / (len(mined.pairs) + len(gold)):.3f}")


if __name__ == "__main__":
    main()
