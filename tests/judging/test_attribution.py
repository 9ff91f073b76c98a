"""Two people never become one judge unasked, and one person stays one where that is certain."""

import random
import shutil
from itertools import permutations
from pathlib import Path

import openpyxl
import pytest

import dialex
from dialex.errors import InputError
from dialex.workspace.verdicts import stored_answers
from judges import write_csv

pytestmark = pytest.mark.filterwarnings("ignore::dialex.errors.DialexWarning")

JUDGEMENTS = Path("w/judgements.tsv")


@pytest.fixture(autouse=True)
def _empty(in_scratch_folder):
    with (workspace := dialex.Workspace("w")).locked():
        workspace.save()


def sheet(path, grades, first=0):
    """`.` is a blank."""
    Path(path).parent.mkdir(exist_ok=True)
    rows = [{"dialect": f"d{n}", "standard": "s", "Meaning": grade.strip(".")} for n, grade in enumerate(grades, first)]
    if not path.endswith(".xlsx"):
        return write_csv(path, rows)
    book = openpyxl.Workbook()
    for row in (rows[0].keys(), *(row.values() for row in rows)):
        book.active.append(list(row))
    book.save(path)
    return path


def at(minute):
    return f"2025-03-01T09:{minute:02}:00Z" if minute else ""


def page(path, judge, named, answers):
    """`answers` has each item's grade and the minute at which it was given."""
    own = {"Judge": judge, "Copy id": "c123456", "Named at": at(named)}
    rows = [
        {"dialect": f"d{n}", "standard": "s", "Meaning": grade, "Answered at": at(minute)} | own
        for n, (grade, minute) in enumerate(answers)
    ]
    return write_csv(path, rows)


def take(*files, judges=()):
    """Each judge's grades after the import, in the form that `sheet` takes."""
    dialex.import_sheets(list(files), judges=judges)
    found = {(a.judge, int(a.dialect[1:])): a.label for a in stored_answers(dialex.Workspace("w"))}
    return {judge: "".join(found.get((judge, n), ".") for n in range(99)).rstrip(".") for judge, _ in found}


def is_asked_about(*files):
    before = JUDGEMENTS.exists() and JUDGEMENTS.read_bytes()
    with pytest.raises(InputError, match="may be from two people"):
        dialex.import_sheets(list(files))
    return (JUDGEMENTS.exists() and JUDGEMENTS.read_bytes()) == before


@pytest.mark.slow
@pytest.mark.parametrize("grades", ["52", "..52", ".55"])
@pytest.mark.parametrize(
    "names",
    [
        ("sheet.xlsx", "sheet (1).xlsx"),
        ("sheet (1).csv", "sheet.csv"),
        ("sheet.csv", "Sheet - Kopie.xlsx"),
        ("anna/sheet.csv", "ben/sheet.csv"),
    ],
)
def test_a_file_name_alone_does_not_make_two_people_one(names, grades):
    anna, ben = sheet(names[0], "55"), sheet(names[1], grades)
    assert is_asked_about(anna, ben)
    take(anna)
    assert is_asked_about(ben)
    assert take(ben, judges=["Ben"]) == take(anna, ben) == {"sheet": "55", "Ben": grades}
    assert take(anna, ben, judges=["Anna", "Ben"]) == take(ben, anna) == {"Anna": "55", "Ben": grades}


def test_the_refusal_says_what_to_do_and_that_works(cli):
    take(sheet("sheet.csv", "55"))
    assert "--judge" in cli.error("annotate", "import", sheet("sheet (1).csv", "52"))
    assert take("sheet (1).csv", judges=["sheet"]) == take("sheet.csv") == {"sheet": "52"}


def test_a_namesake_of_a_file_whose_judge_was_given_is_asked_about():
    take(sheet("sheet.csv", "55"), judges=["Anna"])
    assert is_asked_about(sheet("sheet (1).csv", "52"))
    assert is_asked_about(sheet("sheet.csv", "52"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_sheet_that_was_filled_in_further_is_one_judges(order):
    for file in (sheet("sheet.csv", "52.."), sheet("sheet (1).csv", "5243"))[::order]:
        found = take(file)
    assert found == {"sheet": "5243"}


@pytest.mark.parametrize("grades", ["1111555555", ".....55555"])
def test_a_file_overwritten_with_another_persons_answers_is_asked_about(grades):
    take(sheet("sheet.csv", "55555....."))
    assert is_asked_about(sheet("sheet.csv", grades))
    assert take("sheet.csv", judges=["Ben"]) == {"sheet": "55555", "Ben": grades}


def test_a_file_may_be_corrected_named_and_used_for_the_next_sample():
    take(sheet("sheet.csv", "55555."))
    assert take(sheet("sheet.csv", "255553")) == {"sheet": "255553"}
    assert take(sheet("sheet.csv", "44", first=6)) == {"sheet": "25555344"}
    assert take("sheet.csv", judges=["Anna"]) == {"Anna": "25555344"}


def test_a_pages_default_file_name_is_nobodys():
    take(sheet("bar-sentences-answers.csv", "55"))
    assert is_asked_about(sheet("bar-sentences-answers.csv", "52"))


@pytest.mark.parametrize("columns", [14, 19])
def test_files_that_a_release_joined_keep_their_meaning_and_can_be_parted(columns):
    anna, ben = sheet("sheet.csv", "555"), sheet("sheet (1).csv", "52.4")
    take(anna, ben, judges=["sheet", "sheet"])
    lines = JUDGEMENTS.read_text("utf-8").splitlines()
    JUDGEMENTS.write_text("".join("\t".join(line.split("\t")[:columns]) + "\n" for line in lines), "utf-8")
    assert take(anna, ben) == {"sheet": "5254"}
    assert take(anna, ben, judges=["Anna", "Ben"]) == {"Anna": "555", "Ben": "52.4"}


@pytest.fixture
def shared_page():
    """Anna saves. Ben regrades an item, goes on and types his name. Anna comes back for one more."""
    answers = [("5", 2), ("2", 4), ("3", 5)]
    return {
        page("anna.csv", "Anna", 1, [("5", 2), ("5", 3)]): "Anna",
        page("ben.csv", "Ben", 6, answers): "Ben",
        page("again.csv", "Anna", 7, [*answers, ("4", 8)]): "Anna",
    }


def test_two_names_on_one_copy_are_asked_about(shared_page):
    assert is_asked_about("anna.csv", "ben.csv")
    take("anna.csv")
    assert is_asked_about("ben.csv")
    assert take("ben.csv", judges=["Anna"]) == take("ben.csv", "anna.csv") == {"Anna": "523"}


def test_each_person_on_a_copy_keeps_what_they_saved_first_in_any_order(shared_page):
    for order in permutations(shared_page):
        JUDGEMENTS.unlink(missing_ok=True)
        for file in order:
            found = take(file, judges=[shared_page[file]])
        assert found == take(*order) == {"Anna": "55.4", "Ben": ".23"}


def test_answers_that_went_to_a_later_name_can_be_given_back(shared_page):
    assert take("anna.csv", "ben.csv", judges=["Ben", "Ben"]) == {"Ben": "523"}
    assert take("anna.csv", judges=["Anna"]) == {"Anna": "55", "Ben": ".23"}


def test_a_like_name_is_a_mended_one_only_if_no_answer_came_with_it(cli):
    take(page("ana.csv", "Ana", 1, [("5", 2)]))
    assert is_asked_about(page("anne.csv", "Anna", 4, [("2", 3)]))
    assert is_asked_about(page("ben.csv", "Ben", 4, [("5", 2)]))
    result = cli.json("annotate", "import", page("anna.csv", "Anna", 4, [("5", 2)]))
    assert "also had the name Ana" in result["warnings"][0]
    assert take("ana.csv", page("more.csv", "Anna", 4, [("5", 2), ("4", 5)])) == {"Anna": "54"}


def test_an_erased_name_is_asked_about():
    take(page("anna.csv", "Anna", 1, [("5", 2)]))
    assert is_asked_about(page("nobody.csv", "", 3, [("2", 4)]))
    assert take("nobody.csv", judges=["Ben"]) == {"Anna": "5", "Ben": "2"}


@pytest.mark.parametrize("is_one_person", [False, True])
def test_a_name_that_comes_with_many_changes_to_a_nameless_copy_is_asked_about(is_one_person):
    take(page("first.csv", "", 0, [("5", 1)] * 5))
    assert is_asked_about(page("ben.csv", "Ben", 2, [("2", 3)] * 5))
    if is_one_person:
        take("first.csv", judges=["Ben"])
        assert take("ben.csv") == {"Ben": "22222"}
    else:
        assert take("ben.csv", judges=["Ben"]) == take("first.csv") == {"unnamed-123456": "55555", "Ben": "22222"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_whoever_does_as_asked_gets_every_persons_answers(seed):
    rng = random.Random(seed)
    grades = {name: "".join(rng.choices("12345", k=12)) for name in ("Anna", "Ben", "Carl")}
    kept = {name: sheet(f"kept/{name}.csv", own) for name, own in grades.items()}
    for name in rng.sample([*grades] * 3, 9):
        file = shutil.copy(kept[name], rng.choice(["sheet.csv", "sheet (1).csv", "kept/sheet.csv"]))
        try:
            found = take(file)
        except InputError:
            found = take(file, judges=[name])
    assert sorted(found.values()) == sorted(grades.values())
