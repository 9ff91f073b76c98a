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


@pytest.mark.slow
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
    assert "rest: D Chatz isch chli" in cli(*ALIGN, "--bitext", table("a.tsv", DOG, MOUSE), "--add").stderr


@pytest.mark.parametrize(
    ("name", "cells", "named"),
    [
        ("bitext.tsv", {"score": "0.1"}, "line 3, score"),
        ("bitext.tsv", {"source": "mine"}, "line 3, source"),
        ("bitext.tsv", {"standard": "Der Hund ist gro?"}, "line 3, standard"),
        ("bitext.tsv", {"standard": "Der Hund ist groÃŸ"}, "line 3, standard"),
        ("bitext.tsv", {"dialect": "#NAME?"}, "line 3, dialect"),
        ("lexicon.tsv", {"varieties": "anders"}, "line 3, varieties"),
        ("lexicon.tsv", {"comment": "alt"}, "line 3, comment"),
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


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("lexicon.tsv", ("annotate", "import", "answers.csv")),
        ("lexicon.tsv", ("calibrate", "--words", "--threshold", "0.9", "--apply")),
        ("lexicon.tsv", ("calibrate", "--words", "--threshold", "0.01", "--apply")),
        ("bitext.tsv", ("calibrate", "--threshold", "0.999", "--apply")),
        ("bitext.tsv", (*ALIGN, "--bitext", "book.tsv", "--add")),
    ],
)
def test_a_table_that_stayed_open_during_a_command_gives_only_its_own_edit(cli, workspace, name, command):
    judged("no", ("Joa", "Jahr"))
    table("book.tsv", *((f"{CAT[0]} {n}", f"{CAT[1]} {n}") for n in range(9)))
    opened, first = (workspace / name).read_bytes(), max(read_tsv(workspace / name), key=lambda row: row["score"])
    cli(*command)
    rows = [(row["dialect"], row["standard"]) for row in read_tsv(workspace / name)]
    (workspace / name).write_bytes(opened)
    for old, new in ((first["dialect"], "Ausbessat"), ("Ausbessat", "Nomoi")):
        edit_table(workspace / name, lambda rows, old=old, new=new: row_with(rows, old).update(dialect=new))
        opened = (workspace / name).read_bytes()
        assert "before the last change" in cli("correct").stderr
        mended = [(new, row[1]) if row == (first["dialect"], first["standard"]) else row for row in rows]
        assert sorted((row["dialect"], row["standard"]) for row in read_tsv(workspace / name)) == sorted(mended)
        (workspace / name).write_bytes(opened)


def test_a_table_that_is_older_still_changes_nothing(cli, workspace):
    opened = (workspace / "lexicon.tsv").read_bytes()
    for threshold in (0.8, 0.9):
        cli("calibrate", "--words", "--threshold", threshold, "--apply")
    present = (workspace / "lexicon.tsv").read_bytes()
    (workspace / "lexicon.tsv").write_bytes(opened)
    assert "no edit in it is taken" in cli("correct").stderr
    assert [(workspace / name).read_bytes() for name in ("lexicon.tsv", "set-aside/lexicon-1.tsv")] == [present, opened]


def test_a_mend_can_be_changed_back_and_fewer_columns_are_no_edit(cli, small):
    def change(name, old, new):
        def edit(rows):
            row_with(rows, old)["dialect"] = new
            for row in rows:
                row.pop("count", None)

        edit_table(small / name, edit)
        cli("correct")
        return column(name, "w")

    for name, word in (("bitext.tsv", CAT[0]), ("lexicon.tsv", "Chatz")):
        before = column(name, "w")
        assert "Büsi" in change(name, word, "Büsi")
        assert change(name, "Büsi", word) == before


def test_edits_hold_when_the_sources_file_gains_a_column_or_the_typed_row(cli):
    header = "dialect", "standard", "speaker"
    cli(*ALIGN, "--bitext", table("a.tsv", (*CAT, "A"), (*CAT, "B"), (*DOG, "007"), header=header), "-w", "w")
    typed = {"dialect": MOUSE[0], "standard": MOUSE[1], "source": "a"}
    edit_table("w/bitext.tsv", lambda rows: (rows.pop(1), rows[1].update(speaker="7"), rows.append(typed)))
    rows = [(*CAT, "A", "ZH"), (*CAT, "B", "ZH"), (*DOG, "007", "ZH"), (*MOUSE, "C", "ZH")]
    cli(*ALIGN, "--bitext", table("a.tsv", *rows, header=(*header, "variety")), "--add")
    assert column("bitext.tsv", "w", "speaker") == ["A", "007", "C"]


def test_edits_go_with_their_source_and_to_no_other(cli, small):
    edit_table("w/bitext.tsv", lambda rows: rows.append({"dialect": "Gheim", "standard": "Geheim", "source": "a"}))
    cli(*ALIGN, "--bitext", table("a.tsv", ("S Huus", "Das Haus")), "--name", "open")
    assert column("bitext.tsv", "w") == ["S Huus"]
    cli("sources", "--forget", "a")
    assert read_tsv("w/bitext-edits.tsv") == []


def test_a_source_whose_files_are_lost_can_be_given_again(cli, small):
    shutil.rmtree(small / "sources")
    assert "is lost" in cli.error("export", "tmx", "-o", "out")
    cli(*ALIGN, "--bitext", "a.tsv")
    assert column("bitext.tsv", "w") == [CAT[0], DOG[0], MOUSE[0]]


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


@pytest.mark.slow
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


@pytest.mark.slow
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
    cells = [{"page": "Anders"}, {"count": 7}, {"comment": "alt"}, {"kind": None}, {"checked": True}]
    edit_workbook("out.xlsx", lambda rows: tuple(map(dict.update, rows, cells)))
    result = cli.json("correct", "out.xlsx")
    assert "line 2, page; line 3, count; line 4, comment; line 5, kind." in result["warnings"][0]
    assert [edit["action"] for edit in result["edits"]] == ["accept"]
