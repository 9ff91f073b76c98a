"""`coverage`, and its sheet of unknown words. The samples are model-written."""

import csv
from pathlib import Path

import openpyxl
import pytest

import dialex
from conftest import read_tsv, write_table

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

STANDINGS = "listed", "linked", "inferred", "standard", "name", "foreign", "unknown"
STORY = ["Gschpusi und Gschpusi, de Stod: 12 Kühlschränke.", "Mei Gschpusi is a Zwiderwurzn."]


def counts(figures):
    return {standing: figures[standing] for standing in STANDINGS if figures[standing]}


def test_words_are_counted_by_what_the_lexicon_makes_of_them(workspace):
    found = dialex.coverage([STORY[0], STORY[0], "2024"])
    running, types = found.total.values()
    assert counts(running) == {"linked": 4, "standard": 4, "unknown": 4}
    assert counts(types) == {"linked": 2, "standard": 2, "unknown": 1}
    assert (running["share"], types["share"], found.dropped) == (0.6667, 0.8, {"no words": 1})
    assert [(word["word"], word["count"], word["example"]) for word in found.unknown_words] == [
        ("Gschpusi", 4, STORY[0])
    ]


def test_names_and_foreign_words_are_kept_apart_and_are_not_read(workspace):
    rows = [("word", "count", "taken_for"), ("xaverl", 1, "name"), ("whatever", 1, "foreign"), ("tisch", 1, "")]
    write_table(workspace / "text-words.tsv", [*rows, ("stuhl", 1, "standard")])
    running = dialex.coverage(["Xaverl whatever Tisch Stuhl"]).total["running_words"]
    assert (counts(running), running["share"]) == ({"standard": 1, "name": 1, "foreign": 1, "unknown": 1}, 0.25)


def test_a_phrase_reads_its_words_only_where_it_stands(workspace):
    dialex.align(dictionary=[("pfiadi eahna sauba", "auf Wiedersehen")], method="spelling")
    running, types = dialex.coverage(["Pfiadi eahna sauba!", "Pfiadi!"]).total.values()
    assert (counts(running), counts(types)) == ({"listed": 3, "unknown": 1}, {"listed": 2, "unknown": 1})


def test_clitics_count_by_their_parts(workspace):
    (workspace / "clitics.json").write_text("""{"dialect": {"d'stod": ["d'", "stod"]}}""", "utf-8")
    running = dialex.coverage(["d'Stod"]).total["running_words"]
    assert (running["all"], running["linked"] > 0) == (2, True)


def test_the_workspaces_own_text_is_counted_once_by_source_and_variety(cli, workspace):
    before = cli.json("coverage")["total"]["running_words"]["all"]
    dialex.align(dialect_text=[(STORY[0], "Nord"), (STORY[1], "Süd")], add=True, name="story", method="spelling")
    found = cli.json("coverage", "--top", "1")
    sample, story = found["sources"]
    assert [(row["variety"], row["running_words"]["all"]) for row in story["varieties"]] == [("Nord", 6), ("Süd", 5)]
    assert (sample["running_words"]["all"], found["total"]["running_words"]["all"]) == (before, before + 11)
    assert len(found["unknown_words"]) == 1
    assert "· Süd" in cli("coverage").stdout


def test_a_rejected_guess_is_shown_unless_a_person_rejected_it(workspace):
    dialex.align(method="spelling", threshold=1)
    assert dialex.coverage(["de Stod"], top=5).unknown_words[-1]["guess"] == "Stadt"
    write_table(workspace / "corrections.tsv", [("action", "dialect", "standard"), ("reject", "Stod", "Stadt")])
    assert dialex.coverage(["de Stod"], top=5).unknown_words[-1]["guess"] != "Stadt"


def test_an_example_is_short_and_has_its_word(workspace):
    (word,) = dialex.coverage([f"{'und ' * 90}Gschpusi{' und' * 90}"]).unknown_words
    assert "und Gschpusi und" in word["example"]
    assert len(word["example"]) < 130


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_correct_reads_the_sheet_back(cli, workspace, suffix):
    Path("story.txt").write_text("\n".join(STORY), "utf-8")
    before = cli.json("coverage", "story.txt", "-o", sheet := f"words.{suffix}")
    if suffix == "xlsx":
        (book := openpyxl.load_workbook(sheet)).active["B2"] = "der Liebhaber"
        book.save(sheet)
    else:
        mark = "," if suffix == "csv" else "\t"
        rows = list(csv.reader(Path(sheet).read_text("utf-8-sig").splitlines(), delimiter=mark))
        rows[1][1] = "Liebhaber, der"
        with open(sheet, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=mark).writerows(rows)
    assert "was edited" in cli.error("coverage", "story.txt", "-o", sheet)
    done = cli.json("correct", sheet)
    assert ([(one["dialect"], one["standard"]) for one in done["added"]], done["removed"], done["warnings"]) == (
        [("Gschpusi", "Liebhaber")],
        [],
        [],
    )
    after = cli.json("coverage", "story.txt")
    assert after["total"]["running_words"]["read"] == before["total"]["running_words"]["read"] + 3
    assert after["unknown_words"] == before["unknown_words"][1:]


def test_the_sheet_never_replaces_the_text_and_holds_no_formula(cli, workspace):
    Path("story.tsv").write_text("text\n=Gschpusi und Stod\n", "utf-8")
    assert "input" in cli.error("coverage", "story.tsv", "-o", "story.tsv")
    cli("coverage", "story.tsv", "-o", "words.tsv")
    assert read_tsv("words.tsv")[0]["example"] == "'=Gschpusi und Stod"


def test_varieties_and_equally_common_words_are_in_alphabetical_order(workspace):
    rows = [{"text": word, "variety": word} for word in ("Zwiderwurzn", "Ächzgeh", "Bazlgruam")]
    found, expected = dialex.coverage(rows), ["Ächzgeh", "Bazlgruam", "Zwiderwurzn"]
    assert list(found.table["variety"]) == [word["word"] for word in found.unknown_words] == expected
