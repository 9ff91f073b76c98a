"""Time and memory of `--ordered` by spelling, on a real text and on ten times as much.

The longer text is the shorter one over again, each time with its letters shifted, so that no sentence recurs.
"""

import string
import tempfile
from pathlib import Path

from common import timed
from sentence_sets import TRANSLATIONS, rows_of


def shifted(text: str, by: int) -> str:
    letters = string.ascii_lowercase
    new = letters[by:] + letters[:by]
    return text.translate(str.maketrans(letters + letters.upper(), new + new.upper()))


if __name__ == "__main__":
    rows = rows_of(TRANSLATIONS / "nn_no.tsv")
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, side) for side in ("dialect", "standard")]
            for file in files:
                file.write_text("\n".join(shifted(row[file.name], n) for n in range(copies) for row in rows), "utf-8")
            flags = "--ordered", "--method", "spelling", "-w", Path(scratch, "w")
            print(copies * len(rows), "lines:", timed("mine", "nn", "no", "--texts", *files, *flags), flush=True)
