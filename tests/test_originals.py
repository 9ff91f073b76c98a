"""Edits in derived files move into the originals, and settings and verdicts hold for every reader."""

import shutil
from itertools import count
from pathlib import Path

import openpyxl
import pytest

import dialex
from conftest import contents, read_tsv, write_table
from dialex.sample import sample_dumps
from people import edit_table, edit_workbook, judged, killed, row_with

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

ALIGN = "align", "--method", "spelling"
MINE = "mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling"
CAT, DOG = ("D Chatz isch chli", "Die Katze ist klein"), ("De Hund isch gross", "Der Hund ist groß")
MOUSE = "D Muus isch grau", "Die Maus ist grau"


def table(name, *rows, header=("dialect", "standard")):
    return write_table(name, [header, *rows])


def column(name, folder="bar-de", of="dialect"):
    return [row[of] for row in read_tsv(Path(folder, name))]


@pytest.fixture
def small():
    return dialex.align("w", bitext=table("a.tsv", CAT, DOG, MOUSE), method="spelling").workspace.path


def test_mended_deleted_and_typed_rows_outlast_every_command(cli, workspace):
    cli(*ALIGN, "--bitext", table("book.tsv", CAT, DOG), "--add")
    gone = column("bitext.tsv")[1]

    def edit(rows):
        rows[0]["dialect"], row_with(rows, "D Chatz")["standard"] = "Des hob i ausbessat.", "Die Katze ist winzig"
        rows[1:2] = [{"dialect": "Des is neich.", "standard": "Das ist neu."}]

    edit_table(workspace / "bitext.tsv", edit)
    for command in (
        ("sources", "--remove", "book", "--no-align"),
        ("sources", "--restore", "book"),
        ("sources", "sample", "--rename", "wiki", "--no-align"),
        (*ALIGN, "--bitext", "book.tsv", "--add"),
        ("calibrate", "--threshold", "1", "--apply"),
        (*MINE, "--threshold", "0.5"),
        (*MINE, "--name", "again"),
        ("sources", "--restore", "book", "--no-align"),
    ):
        cli(*command)
        assert {"Des hob i ausbessat.", "Des is neich."} <= set(column("bitext.tsv")) - {gone}
        assert gone not in column("bitext.tsv")
    assert "Die Katze ist winzig" in column("bitext.tsv", of="standard")
    assert cli.json("export", "moses", "-o", "out")["dropped"] == {"deleted by an edit": 1}
    (workspace / "bitext-edits.tsv").unlink()
    assert gone in set(dialex.Workspace(workspace).bitext["dialect"])


def test_an_edit_reaches_only_its_own_attestation(cli):
    header, rows = (
        ("dialect", "standard", "variety", "speaker"),
        [(*CAT, "ZH", "A"), (*CAT, "ZH", "B"), (*CAT, "BE", "A")],
    )
    cli(*ALIGN, "--bitext", table("a.tsv", *rows, header=header), "--bitext", table("b.tsv", CAT), "-w", "w")
    edit_table("w/bitext.tsv", lambda rows: (rows[1].update(dialect="D Chaz isch chli", note="sic"), rows.pop(2)))
    cli(*ALIGN)
    assert [(row["dialect"], row["source"], row["speaker"], row["note"]) for row in read_tsv("w/bitext.tsv")] == [
        (CAT[0], "a", "A", ""),
        ("D Chaz isch chli", "a", "B", "sic"),
        (CAT[0], "b", "", ""),
    ]


def test_a_mend_whose_row_a_new_version_lacks_is_named(cli, small):
    edit_table("w/bitext.tsv", lambda rows: rows[0].update(dialect="D Chaz isch chli"))
    assert "line 2, D Chatz isch chli" in cli(*ALIGN, "--bitext", table("a.tsv", DOG, MOUSE), "--add").stderr


@pytest.mark.parametrize(
    ("name", "cells", "named"),
    [
        ("bitext.tsv", {"score": "0.1"}, "line 3, score"),
        ("bitext.tsv", {"source": "mine"}, "line 3, source"),
        ("bitext.tsv", {"standard": "Der Hund ist gro?"}, "line 3, standard"),
        ("bitext.tsv", {"standard": "Der Hund ist groÃŸ"}, "line 3, standard"),
        ("bitext.tsv", {"dialect": "#NAME?"}, "line 3, dialect"),
        ("lexicon.tsv", {"lemma": "anders"}, "line 3, lemma"),
        ("lexicon.tsv", {"note": "alt"}, "line 3, note"),
        ("lexicon-rejected.tsv", {}, "takes no edits"),
    ],
)
def test_an_edit_that_can_not_be_taken_is_named_and_kept(cli, small, name, cells, named):
    before = (small / name).read_bytes()
    edit_table(small / name, lambda rows: cells and rows[1].update(cells))
    edited = (small / name).read_bytes()
    assert named in cli("correct").stderr
    assert ((small / name).read_bytes(), (small / "set-aside" / name.replace(".", "-1.")).read_bytes()) == (
        before,
        edited,
    )


def test_a_table_that_an_editor_saved_from_before_a_command_changes_nothing(cli, workspace):
    earlier = {name: (workspace / name).read_bytes() for name in ("bitext.tsv", "lexicon.tsv")}
    cli(*ALIGN, "--bitext", table("book.tsv", *((f"{CAT[0]} {n}", f"{CAT[1]} {n}") for n in range(9))), "--add")
    present = {name: (workspace / name).read_bytes() for name in earlier}
    for name, content in earlier.items():
        (workspace / name).write_bytes(content)
    notes = cli("correct").stderr
    assert ("before the sources changed" in notes, "earlier `align`" in notes) == (True, True)
    assert {name: (workspace / name).read_bytes() for name in earlier} == present


def test_derived_files_can_be_made_again(cli, workspace):
    before = contents(workspace)
    for name in ("bitext.tsv", "candidates.tsv", "dialect-words.tsv", "lexicon.tsv", "lexicon-rejected.tsv"):
        (workspace / name).unlink()
    shutil.rmtree(workspace / ".dialex")
    assert cli.json("lookup", "Joa")["exact"]
    cli("correct")
    assert contents(workspace) == before


def test_an_edit_made_while_a_command_runs_is_kept(small):
    def edit(step, *_):
        if step == "Making entries":
            edit_table("w/lexicon.tsv", lambda rows: rows.append({"dialect": "Gof", "standard": "Kind"}))

    dialex.align(bitext=table("b.tsv", ("S Huus", "Das Haus")), add=True, method="spelling", progress=edit)
    assert {"Gof", "Huus"} <= set(column("lexicon.tsv", "w"))


def test_edits_before_and_after_a_kill_at_any_moment_hold_once(small):
    edit_table("w/bitext.tsv", lambda rows: rows.append({"dialect": "Ä", "standard": "B"}))
    edit_table("w/lexicon.tsv", lambda rows: rows.append({"dialect": "Gof", "standard": "Kind"}))
    start, sheet = shutil.copytree(small, "start"), judged(1, DOG)
    for moment in count():
        shutil.rmtree(small)
        shutil.copytree(start, small)
        with killed(small, moment) as was_killed:
            dialex.import_sheets([sheet], small)
        if not was_killed:
            break
        edit_table("w/bitext.tsv", lambda rows: row_with(rows, "Ä").update(dialect="Ö"))
        edit_table("w/lexicon.tsv", lambda rows: row_with(rows, "Gof").update(dialect="Goof"))
        seen = list(dialex.Workspace(small).bitext["dialect"])
        dialex.describe(small, title="Wörter")
        assert column("bitext.tsv", "w") == seen
        assert seen == [CAT[0], *[DOG[0]] * (not (small / "judgements.tsv").exists()), MOUSE[0], "Ö"]
        assert [word for word in column("lexicon.tsv", "w") if word.startswith("Go")] == ["Goof"]
        assert not (small / "set-aside").exists()
    assert moment > 30


@pytest.mark.parametrize("chosen", [(*ALIGN, "--keep-identical", "--threshold", "0.9"), (*ALIGN, "--keep-identical")])
def test_the_lexicons_settings_outlast_the_sources(cli, workspace, chosen):
    cli(*chosen)
    if "--threshold" not in chosen:
        cli("calibrate", "--words", "--threshold", "0.9", "--apply")
    for commands in (
        [(*ALIGN, "--bitext", table("book.tsv", CAT), "--add")],
        [("sources", "--remove", "book", "--no-align"), ALIGN],
        [("sources", "--remove", "sample"), ("sources", "--restore", "sample")],
        [(*MINE, "--add"), ALIGN],
    ):
        for command in commands:
            cli(*command)
        rows = read_tsv(workspace / "lexicon.tsv")
        assert min(float(row["score"]) for row in rows) >= 0.9
        assert any(row["dialect"] == row["standard"] for row in rows)
    settings = cli.json(*ALIGN)["settings"]
    assert (settings["threshold"], settings["keep_identical"]) == (0.5 if "--threshold" in chosen else 0.9, False)


def test_the_miners_threshold_outlasts_its_last_source(cli, workspace):
    cli("calibrate", "--threshold", "0.999", "--apply")
    cli("sources", "--remove", "sample")
    assert cli.json(*MINE, "--add")["settings"]["threshold"] == 0.999


def test_a_verdict_takes_out_a_users_own_pair_and_still_counts_in_the_estimate(cli, small):
    cli("annotate", "import", judged(5, CAT, MOUSE))
    estimate = dialex.import_sheets([judged(1, DOG)]).summaries[0]["estimate"]
    assert (column("bitext.tsv", "w"), round(estimate["precision"], 2)) == ([CAT[0], MOUSE[0]], 0.67)
    assert cli.json("export", "tmx", "-o", "out.tmx")["dropped"] == {"judged wrong": 1}
    assert cli.json(*ALIGN, "--bitext", "a.tsv")["dropped"]["pairs"] == {"judged wrong": 1}
    assert column("tokens.tsv", "w") == [CAT[0], "", MOUSE[0]]
    assert [bool(line) for line in (small / "alignments.txt").read_text().splitlines()] == [True, False, True]


def test_verdicts_move_no_entry_to_another_quartile(cli, workspace):
    def quartiles():
        rows = (*read_tsv(workspace / "lexicon.tsv"), *read_tsv(workspace / "lexicon-rejected.tsv"))
        return {(row["dialect"], row["standard"]): row["quartile"] for row in rows}

    before = quartiles()
    cli("annotate", "import", judged("no", *(pair for pair, quartile in before.items() if quartile == "1")))
    assert quartiles() == before


def test_pairs_that_were_judged_wrong_still_count_against_the_choice_of_pairs(cli, small):
    cli("annotate", "import", judged(5, CAT))
    cli("annotate", "import", judged(1, DOG))
    record = dialex.evaluate(commands="cat", metrics="chrf").record
    assert record["content_filter"] == {"judged": 2, "grade_5_precision": 0.5}


def test_a_rejection_counts_before_any_command_has_applied_it(cli, workspace):
    table(workspace / "corrections.tsv", ("reject", "Joa", "Jahr"), header=("action", "dialect", "standard"))
    before = contents(workspace)
    assert cli.json("export", "muse", "-o", "out")["records"] == len(read_tsv(workspace / "lexicon.tsv")) - 1
    assert "Joa Jahr" not in Path("out").read_text("utf-8").splitlines()
    assert contents(workspace) == before


def test_an_export_of_one_source_shows_no_word_of_another(cli):
    files = table("open.tsv", ("D Kaze isch chli", CAT[1])), table("secret.tsv", *[("D Katz isch chli", CAT[1])] * 3)
    cli(*ALIGN, "--bitext", files[0], "--bitext", files[1], "--languages", "als", "de")
    assert row_with(read_tsv("als-de/lexicon.tsv"), "Kaze")["group"] == "Katz"
    cli("export", "xlsx", "-o", "out.xlsx", "--source", "open")
    cells = {cell for sheet in openpyxl.load_workbook("out.xlsx") for row in sheet.values for cell in row}
    assert ("Kaze" in cells, "Katz" in cells) == (True, False)


def test_no_threshold_drops_what_a_person_added(cli, small):
    dialex.correct([("Gof", "Kind"), ("Muus", "Maus")])
    cli("export", "muse", "-o", "out", "--min-count", "9", "--min-score", "1")
    assert sorted(Path("out").read_text("utf-8").splitlines()) == ["Gof Kind", "Muus Maus"]


def entries():
    return {(row["dialect"], row["standard"]): row["kind"] for row in read_tsv("w/lexicon.tsv")}


@pytest.mark.parametrize("sheet", ["words.xlsx", "words.tsv"])
def test_a_sheet_that_is_read_again_replaces_its_earlier_edits(cli, small, sheet):
    before, edit = entries(), edit_workbook if sheet.endswith("xlsx") else edit_table
    dialex.export("xlsx", sheet) if sheet.endswith("xlsx") else shutil.copy("w/lexicon.tsv", sheet)

    def set_to(added, word, kind):
        def change(rows):
            row_with(rows, "Chatz")["standard"], row_with(rows, "Muus")["kind"] = word, kind
            rows[:] = [*(row for row in rows if row["standard"] != "Kind"), {"dialect": added, "standard": "Kind"}]

        edit(sheet, change)
        return cli.json("correct", sheet)

    assert set_to("Gof", "Kater", "name")["warnings"] == []
    assert {("Gof", "Kind"), ("Chatz", "Kater")} <= entries().keys()
    assert cli.json("correct", sheet)["edits"] == []
    assert len(set_to("Goof", "Katze", before["Muus", "Maus"])["taken_back"]) == 3
    assert {key: kind for key, kind in entries().items() if key != ("Goof", "Kind")} == before
    assert column("corrections.tsv", "w") == ["Goof"]


def test_a_second_copy_of_an_export_takes_back_nothing_of_the_first(cli, small):
    cli("export", "xlsx", "-o", "one.xlsx")
    shutil.copy("one.xlsx", "two.xlsx")
    edit_workbook(
        "one.xlsx", lambda rows: (rows.remove(row_with(rows, "Muus")), row_with(rows, "Chatz").update(standard="Kater"))
    )
    edit_workbook("two.xlsx", lambda rows: row_with(rows, "Chatz").update(standard="Mieze"))
    cli("correct", "one.xlsx")
    assert "Muus - Maus" in cli("correct", "two.xlsx").stderr
    assert [key for key in entries() if key[0] in ("Muus", "Chatz")] == [("Chatz", "Mieze")]


def test_a_list_that_is_filled_anew_keeps_the_earlier_pairs(cli, small):
    cli("correct", table("new.tsv", ("Gof", "Kind")))
    assert "add Gof - Kind" in cli("correct", table("new.tsv", ("Anke", "Butter"))).stderr
    assert {("Gof", "Kind"), ("Anke", "Butter")} <= entries().keys()


def test_correct_names_each_edit_that_it_can_not_take(cli, small):
    cli("export", "xlsx", "-o", "out.xlsx")
    cells = [{"dialect_example": "Anders"}, {"count": 7}, {"note": "alt"}, {"kind": None}, {"checked": True}]
    edit_workbook("out.xlsx", lambda rows: tuple(map(dict.update, rows, cells)))
    result = cli.json("correct", "out.xlsx")
    assert "line 2, dialect example; line 3, count; line 4, note; line 5, kind." in result["warnings"][0]
    assert [edit["action"] for edit in result["edits"]] == ["accept"]
