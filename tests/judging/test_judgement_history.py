"""Whose answer it is and which one counts, whatever the order of imports and whatever people do to the files."""

import csv
import random
import shutil
from datetime import UTC, datetime, timedelta
from itertools import permutations
from pathlib import Path

import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.workspace.verdicts import stored_answers
from judges import fill, write_csv

pytestmark = pytest.mark.filterwarnings("ignore::dialex.errors.DialexWarning")

NAMES = (("Ana", "Anna"), ("Anna",), ("Carl", "Karl"))
"""The spellings that each of three copies of a page may get."""


@pytest.fixture
def empty():
    """A workspace with nothing mined, which keeps imports quick."""
    with (workspace := dialex.Workspace("w")).locked():
        workspace.save()
    return Path("w/judgements.tsv")


def sheet(path, grades, **columns):
    """`.` is a blank."""
    Path(path).parent.mkdir(exist_ok=True)
    rows = [{"dialect": f"d{n}", "standard": "s", "Meaning": grade.strip(".")} for n, grade in enumerate(grades)]
    return write_csv(path, [row | columns for row in rows])


def counted():
    return {(a.judge, a.dialect): a.label for a in stored_answers(dialex.Workspace("w"))}


def rewrite(path, change, encoding="utf-8", separator="\t"):
    with open(path, encoding="utf-8", newline="") as file:
        rows = change(list(csv.reader(file, "excel-tab")))
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def saved_pages(rng):
    """Files as four copies of a page save them while people work, and the answers that must count in the end."""
    pages = {f"c{n:015x}": {"names": names, "answers": {}, "name": ("", "")} for n, names in enumerate(NAMES)}
    pages["c00000000000000f"] = {"names": "", "answers": {}, "name": ("", "")}
    files = []

    def save(copy):
        (judge, named), answers = pages[copy]["name"], pages[copy]["answers"]
        own = {"Judge": judge, "Copy id": copy, "Named at": named}
        rows = [
            {"dialect": item, "standard": "s", "Meaning": label, "Answered at": time} | own
            for item, (time, label) in answers.items()
        ]
        files.extend([write_csv(f"page ({rng.randrange(10**6)}).csv", rows)] if rows else [])

    for minute in range(60):
        copy, chance = rng.choice(list(pages)), rng.random()
        time = (datetime(2025, 3, 1, tzinfo=UTC) + timedelta(minutes=minute)).isoformat()
        if chance < 0.7:
            pages[copy]["answers"][f"d{rng.randrange(4)}"] = time, rng.choice(["5", "5", "2", "idk", "withdrawn"])
        elif chance < 0.85 and pages[copy]["names"]:
            # A mended name keeps its time. Only a later answer shows which spelling is the later one.
            pages[copy]["name"] = rng.choice(pages[copy]["names"]), pages[copy]["name"][1] or time
            pages[copy]["answers"][f"n{minute}"] = time, "5"
        else:
            save(copy)
    given = []
    for copy, page in pages.items():
        save(copy)
        judge = page["name"][0] or f"unnamed-{copy[-6:]}"
        given += [(time, (judge, item), label) for item, (time, label) in page["answers"].items()]
    last = {slot: label for _, slot, label in sorted(given)}
    return files, {slot: label for slot, label in last.items() if label != "withdrawn"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_imports_gives_the_same_verdicts(empty, seed):
    rng = random.Random(seed)
    (files, expected), verdicts = saved_pages(rng), []
    for _ in range(3):
        empty.unlink(missing_ok=True)
        waiting = rng.sample([*files, *rng.sample(files, 2)], len(files) + 2)
        while waiting:
            size = rng.randint(1, 6)
            imported, waiting = dialex.import_sheets(waiting[:size]), waiting[size:]
            if empty.exists():
                rewrite(empty, lambda rows: rng.sample(rows, len(rows)))
        assert counted() == expected
        verdicts.append(imported.summaries[0]["verdicts"])
    assert verdicts == verdicts[:1] * 3


def test_downloads_without_times_go_by_their_numbers(cli, empty):
    versions = ("B.csv", "55"), ("B (1).csv", "23"), ("B (2).csv", "53")
    files = [sheet(name, grades, Judge="B") for name, grades in versions]
    for order in permutations(files):
        empty.unlink(missing_ok=True)
        for file in order:
            result = cli.json("annotate", "import", file)
        assert counted() == {("B", "d0"): "5", ("B", "d1"): "3"}
    assert "B.csv is older than B (2).csv" in result["warnings"][0]
    cli("annotate", "import", shutil.copy("B.csv", "newer.csv"))
    assert set(counted().values()) == {"5"}


def test_spreadsheets_and_pages_correct_each_other(empty):
    def page(name, grade, hour):
        return sheet(name, grade, **{"Judge": "A", "Copy id": "c1", "Answered at": f"2025-03-01T{hour}:00:00Z"})

    for file, label in (
        (sheet("A.csv", "1"), "1"),
        (page("page.csv", "2", 10), "2"),
        (page("edited.csv", "3", 10), "3"),
        (sheet("A (1).csv", "4", Judge="A"), "4"),
        (page("earlier.csv", "1", "09"), "4"),
        ("page.csv", "4"),
        (page("later.csv", "5", 11), "5"),
    ):
        dialex.import_sheets([file])
        assert counted() == {("A", "d0"): label}


def test_the_same_imports_give_the_same_bytes(empty):
    contents = []
    for _ in range(2):
        empty.unlink(missing_ok=True)
        dialex.import_sheets([sheet("a.csv", "55"), sheet("b.csv", "52")], judges=["A", "A"])
        contents.append(empty.read_bytes())
    assert contents[0] == contents[1]


def test_a_nameless_twin_without_a_copy_id_is_pointed_out(cli, empty):
    result = cli.json("annotate", "import", sheet("bar-sentences-answers.csv", "54321"), sheet("A.csv", "543215"))
    assert "If they are one person" in result["warnings"][0]


def test_joined_copies_are_refused(cli, empty):
    Path("both.csv").write_text("dialect,standard,Meaning,Copy id\na,b,5,c1\nc,d,5,c2\n")
    assert "joins 2 copies" in cli.error("annotate", "import", "both.csv")


def test_in_a_spreadsheet_a_blank_withdraws_nothing_but_the_word_does(cli, empty):
    cli("annotate", "import", sheet("A.csv", "55"))
    shown = cli("annotate", "import", sheet("A.csv", [".", "Withdrawn"], Comment="hm")).stdout
    assert (counted(), "Withdrawn" in shown, "Remarks" in shown) == ({("A", "d0"): "5"}, True, True)
    assert [row["label"] for row in read_tsv(empty) if row["comment"] == "hm"] == ["withdrawn", ""]


def test_grades_in_other_scripts(empty):
    dialex.import_sheets([sheet("A.csv", "٥２٦")])
    assert counted() == {("A", "d0"): "5", ("A", "d1"): "2"}


def test_a_time_that_cannot_be_read_is_listed(cli, empty):
    result = cli.json("annotate", "import", sheet("A.csv", "5", **{"Answered at": "01/03/25"}))
    assert ([problem["value"] for problem in result["problems"]], counted()) == (["01/03/25"], {("A", "d0"): "5"})


@pytest.mark.parametrize("is_header_sorted", [False, True])
def test_sorting_the_judgements_changes_no_verdict(empty, is_header_sorted):
    for grades in ("51", "33", "15"):
        dialex.import_sheets([sheet("A.csv", grades)])
    rewrite(empty, lambda rows: sorted(rows, reverse=True) if is_header_sorted else [rows[0], *sorted(rows[1:])])
    assert counted() == {("A", "d0"): "1", ("A", "d1"): "5"}
    dialex.import_sheets([sheet("B.csv", "5")])
    assert len(read_tsv(empty)) == 7


def test_judgements_without_times_go_by_their_lines_and_the_next_import_records_that(empty):
    header = dialex.import_sheets([sheet("A.csv", "5")]).answers[0]._fields[:14]
    rows = [["sentences", "p1", "d", "s", "A", label, *[""] * 5, "first", "A.csv", label] for label in "253"]
    write_table(empty, [header, *rows])
    assert counted() == {("A", "d"): "3"}
    dialex.import_sheets([sheet("B.csv", ".")])
    rewrite(empty, lambda rows: [rows[0], *rows[:0:-1]])
    assert counted() == {("A", "d"): "3"}


def test_a_superseded_row_that_was_pasted_in_again_stays_superseded(empty):
    for grade in "52":
        dialex.import_sheets([sheet("A.csv", grade)])
    rewrite(empty, lambda rows: [*rows, rows[1]])
    dialex.import_sheets([sheet("B.csv", ".")])
    assert counted() == {("A", "d0"): "2"}


@pytest.mark.parametrize(("column", "value"), [("given", "1.3.25"), ("revision", "two"), ("label", ""), ("kind", "x")])
def test_a_damaged_judgement_is_named(cli, empty, column, value):
    dialex.import_sheets([sheet("A.csv", "5")])
    rewrite(empty, lambda rows: [rows[0], (dict(zip(*rows, strict=True)) | {column: value}).values()])
    assert f"line 2: {value!r} is no" in cli.error("annotate", "import", "A.csv")


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", "\t"), ("cp1252", ";"), ("utf-16", "\t")])
def test_files_that_a_spreadsheet_saved_get_one_encoding_and_keep_what_was_added(cli, workspace, encoding, separator):
    for seed, name in enumerate(("Jürgen", "JU\u0308RGEN")):
        cli("annotate", "export", "sentences", "-n", 5, "--seed", seed, "--judges", "Jürgen", "-o", f"{seed}.csv")
        result = cli.json("annotate", "import", fill(f"{seed}.csv", lambda row: 5))
        cli("annotate", "import", sheet("more.csv", "5"), "--judge", name)
        for file in () if seed else ("judgements.tsv", "samples.tsv"):
            rewrite(
                workspace / file,
                lambda rows: [["Übersicht"], ["mine", *rows[0]], *(['"grün"', *row] for row in rows[1:])],
                encoding,
                separator,
            )
    assert [(judge["judge"], judge["labels"]) for judge in result["judges"]] == [("Jürgen", {"5": 11})]
    for file, column, earlier in (("judgements.tsv", "judge", 6), ("samples.tsv", "judges", 5)):
        title, *table = (workspace / file).read_text("utf-8").splitlines()
        rows = [(row["mine"], row[column]) for row in csv.DictReader(table, dialect="excel-tab")]
        assert (title, rows) == ("Übersicht", [('"grün"', "Jürgen")] * earlier + [("", "Jürgen")] * 5)
