"""The endings that tell a German noun's gender, from the nouns of the German Wiktionary.

    python benchmarks/fit_genders.py nouns.csv [--write]

`nouns.csv` is in the wheel of german-nouns 1.2.5 (CC BY-SA 4.0). dialex can't depend on that package, which holds lxml
and mwparserfromhell to old versions.
"""

import argparse
import csv
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from dialex.grouping import grouped
from dialex.tagging import genders

NO_NOUNS = ("Affix", "Gebundenes Lexem", "Toponym", "name", "Abkürzung", "Wortverbindung", "adjektivische Deklination")


def nouns_in(path: Path) -> dict[str, str]:
    """Of homographs, the first. A noun that has no singular has no gender."""
    found: dict[str, str] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["lemma"].isalpha() and not any(kind in row["pos"] for kind in NO_NOUNS):
                gender = row["genus"] or row["genus 1"]
                if gender or (row["nominativ plural"] and not row["nominativ singular"]):
                    found.setdefault(genders.START + row["lemma"].lower(), gender)
    return found


def rules(nouns: Mapping[str, str], size: int = 0, usual: str | None = None) -> Iterator[tuple[str, str]]:
    """For nouns that share their last `size` letters: each ending whose gender is not that of the next shorter one."""
    votes = Counter(nouns.values())
    gender = max(sorted(votes), key=lambda one: (votes[one], one == usual))
    if gender != usual:
        yield (first := next(iter(nouns)))[len(first) - size :], gender
    if len(votes) > 1:
        for alike in grouped(nouns, lambda noun: noun[-size - 1 :]).values():
            yield from rules({noun: nouns[noun] for noun in alike}, size + 1, gender)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("nouns", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    nouns = nouns_in(options.nouns)
    held_out = {noun for noun in nouns if zlib.crc32(noun.encode()) % 10 == 0}
    fitted = dict(rules({noun: gender for noun, gender in nouns.items() if noun not in held_out}))
    right = sum(genders.by_ending(noun[1:], fitted) == nouns[noun] for noun in held_out)
    print(f"Right for {right / len(held_out):.3f} of {len(held_out):,} nouns that were left out of {len(nouns):,}.")
    if options.write:
        by_gender = grouped(sorted(rules(nouns)), lambda rule: rule[1])
        table = {gender: " ".join(ending for ending, _ in own) for gender, own in sorted(by_gender.items())}
        Path(genders.__file__).with_suffix(".json").write_text(
            json.dumps(table, ensure_ascii=False, indent=0) + "\n", "utf-8"
        )
