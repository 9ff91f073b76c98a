"""Input far past each limit of docs/commands.md is refused or skipped, in a process whose memory and work are capped.

The cap on work is no speed target: it is far above what these take, and only ends a run that would go on for hours.
"""

import gzip
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from conftest import write_table
from wikis import DIALECT, STANDARD, pages_of, write_dialect, write_plain

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource")

SPELLING = "--method", "spelling"
MINE = "mine", "bar", "de", "--dumps", "dumps", *SPELLING
PAIR = "De Stod is kloa.", "Die Stadt ist klein."


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (180,) * 2)

    command = [sys.executable, "-c", "from dialex.cli.app import main; main()", *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (done.returncode in (0, 1), "Traceback" in done.stderr) == (True, False), done.stderr[-2000:]
    return json.loads(done.stdout)


def made_up(count, seed=0):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abdeghilmnorstu", k=rng.randint(2, 9))) for _ in range(count))


def test_a_file_that_unpacks_to_gigabytes():
    Path("pairs.tsv.gz").write_bytes(gzip.compress(b"a\tb\n" * (1 << 22)) * 512)
    assert "larger than 1 GiB" in capped("align", "--bitext", "pairs.tsv.gz", *SPELLING)["error"]


def test_a_plain_file_of_gigabytes():
    with open("pairs.tsv", "wb") as file:
        file.truncate(8 << 30)
    assert "larger than 1 GiB" in capped("align", "--bitext", "pairs.tsv", *SPELLING)["error"]


def test_a_workbook_that_unpacks_to_gigabytes():
    with zipfile.ZipFile("pairs.xlsx", "w") as book:
        book.writestr("xl/sharedStrings.xml", b"<sst/>")
        book.filelist[0].file_size = 3 << 30
    assert "more than 1 GiB" in capped("align", "--bitext", "pairs.xlsx", *SPELLING)["error"]


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: "De Isar is a Fluss. " * 500_000, id="size"),
        pytest.param(lambda: "{{a|" * 100_000 + "}}" * 100_000, id="templates"),
        pytest.param(lambda: "[[a|" * 100_000 + "]]" * 100_000, id="links"),
        pytest.param(lambda: "<span>" * 100_000 + "</span>" * 100_000, id="tags"),
        pytest.param(lambda: "a {{b|c}} <i>d</i> " * 100_000, id="items"),
    ],
)
def test_a_page(make):
    folder = write_dialect(Path("dumps"), DIALECT | {"Isar": make()})
    write_plain(folder / "dewiki-20260101-pages-articles.xml", pages_of(STANDARD))
    found = capped(*MINE)
    assert (found["counts"]["pairs"], sum(found["dropped"]["pages"].values())) == (2, 1)


def test_entities_in_a_dump():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    dump = write_dialect(Path("dumps")) / "dewiki-20260101-pages-articles.xml"
    text = write_plain(dump, pages_of(STANDARD)).read_text("utf-8").replace("Die Isar", "&e12;")
    dump.write_text(f'<!DOCTYPE m [<!ENTITY e0 "ha">{entities}]>{text}', "utf-8")
    assert "entities" in capped(*MINE)["error"]


@pytest.mark.parametrize("flags", [(), ("--ordered",)])
def test_a_mined_sentence(flags):
    for side, name in enumerate(("d.txt", "s.txt")):
        Path(name).write_text(f"{PAIR[side]}\n{made_up(200_000, side)}\n", "utf-8")
    dropped = capped("mine", "bar", "de", "--texts", "d.txt", "s.txt", *SPELLING, *flags)["dropped"]
    assert [
        [n for reason, n in counts.items() if "1,500" in reason or "long" in reason]
        for counts in dropped.values()
        if counts
    ] == [[1], [1]]


@pytest.mark.parametrize(("flags", "limit"), [((), "6000"), (("--words",), "200")])
def test_a_side_in_score(flags, limit):
    write_table("pairs.tsv", [("dialect", "standard"), PAIR, (made_up(80_000), made_up(80_000, 1))])
    assert limit in capped("score", "pairs.tsv", *flags)["error"]


@pytest.mark.parametrize("words", [1_100, 80_000])
def test_a_side_in_align(words):
    write_table("pairs.tsv", [("dialect", "standard"), (made_up(words), made_up(words, 1)), PAIR])
    found = capped("align", "--bitext", "pairs.tsv", "--languages", "bar", "de", *SPELLING, "-w", "w")
    assert '"over 1000 tokens": 1' in json.dumps(found["dropped"])
    assert Path("w/alignments.txt").read_text().splitlines() == ["", "0-0 1-1 2-2 3-3 4-4"]


def test_one_endless_word_in_align():
    write_table("pairs.tsv", [("dialect", "standard"), ("De " + "ab" * 200_000, "Die " + "ba" * 200_000), PAIR])
    found = capped("align", "--bitext", "pairs.tsv", "--languages", "bar", "de", *SPELLING, "-w", "w")
    assert '"over 20000 characters": 1' in json.dumps(found["dropped"])


def test_a_line_in_normalize(workspace):
    Path("in.txt").write_text("De Stod " * 5_000_000)
    assert "1,000,000 characters" in capped("normalize", "in.txt")["error"]
