import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import dialex
from conftest import contents, read_tsv, write_table
from lexicons import entry, stated, words
from people import edit_workbook


def by_words(path):
    return {(row["dialect"], row["standard"]): row for row in read_tsv(path)}


@pytest.mark.slow
def test_corrections_apply_on_every_align(cli, workspace):
    (workspace / "corrections.tsv").write_text(
        "My fixes\nAction;Dialect;Standard;Replacement\n"
        "reject;joa;jahr;\nReplace;Stod;Stadt;Großstadt\nadd;Gaudi;Spaß;\n"
        "reject;Woid;Wald;\naccept;Woid;Wald;\naccept;Tipp;Fehler;\n",
        encoding="utf-8",
    )
    assert "Spaß" in cli("lookup", "Gaudi").stdout
    for threshold in (0.5, 1):
        result = cli.json("align", "--method", "spelling", "--threshold", threshold)
        lexicon = by_words(workspace / "lexicon.tsv")
        assert not {("Joa", "Jahr"), ("Stod", "Stadt"), ("Tipp", "Fehler")} & lexicon.keys()
        assert [lexicon[key]["status"] for key in (("Stod", "Großstadt"), ("Gaudi", "Spaß"), ("Woid", "Wald"))] == [
            "added",
            "added",
            "accepted",
        ]
        assert lexicon["Stod", "Großstadt"]["example"]
        assert "line 8" in result["warnings"][0]


@pytest.mark.parametrize("row", ["remove\tJoa\tJahr", "replace\tJoa\tJahr", "add\tJoa\t"])
def test_a_bad_correction_names_its_line(cli, workspace, row):
    (workspace / "corrections.tsv").write_text(f"action\tdialect\tstandard\n{row}\n")
    assert "corrections.tsv, line 2" in cli.error("align", "--method", "spelling")


ENTRIES = [
    entry("Aabe", "Abend", score=0.91),
    entry("Anke", "Butter", "word", score=0.92),
    entry("Bölle", "Ball", "word", score=0.93, count=4),
    entry("Chatz", "Katze", score=0.94),
    entry("Chind", "Kind", score=0.95),
    entry("Chind", "Kinds", score=0.96),
    entry("Züri", "Zürich", score=0.97),
]
HEADER = "action", "dialect", "standard", "replacement", "new_kind"


@pytest.fixture
def small():
    return stated(ENTRIES, rejected=[entry("Chue", "Kuh", score=0.3), entry("Chind", "und", score=0.1)])


def kinds_in(folder):
    return {key: row["kind"] for key, row in by_words(folder / "lexicon.tsv").items()}


def test_wildcards_apply_with_no_alignment_and_can_be_taken_back(cli, small):
    before, links = kinds_in(small), (small / "alignments.txt").read_bytes()
    lines = [("reject", "*", "*s"), ("accept", "ch??", "*"), ("classify", "Z*", "*", "", "name")]
    write_table(small / "corrections.tsv", [HEADER, *lines, ("replace", "Chind", "*", "Kinder"), ("reject", "x*", "*")])
    untouched = contents(small)
    preview = cli.json("correct", "--dry-run")
    assert contents(small) == untouched
    result = cli.json("correct")
    assert result == preview | {"dry_run": False}
    assert [words(result[change]) for change in ("removed", "added", "changed")] == [
        [("Chind", "Kinds"), ("Chind", "Kind")],
        [("Chind", "Kinder"), ("Chue", "Kuh")],
        [("Züri", "Zürich")],
    ]
    assert ["line 6" in warning for warning in result["warnings"]] == [True]
    assert (cli.json("lookup", "Chue")["warnings"], (small / "alignments.txt").read_bytes()) == ([], links)
    (small / "corrections.tsv").unlink()
    cli("correct")
    assert kinds_in(small) == before


@pytest.mark.slow
def test_correct_and_align_give_the_same_files(workspace):
    lines = [("reject", "*", "jahr*"), ("add", "Gaudi", "Spaß"), ("replace", "Stod", "Stadt", "Großstadt")]
    write_table(workspace / "corrections.tsv", [HEADER, *lines, ("classify", "W*", "*", "", "form")])
    assert ("Joa", "Jahr") in words(dialex.correct().removed)
    corrected = contents(workspace)
    dialex.align(method="spelling")
    assert [name for name, content in contents(workspace).items() if content != corrected[name]] == []


def edited(rows):
    """With a row of each kind of edit, in another order. The rows are dicts."""
    by_dialect = {row["dialect"]: row for row in rows}
    by_dialect["Bölle"]["standard"], by_dialect["Aabe"]["dialect"], by_dialect["Züri"]["kind"] = (
        "Zwiebel",
        "Obe",
        "name",
    )
    new = dict.fromkeys(rows[0]) | {"dialect": "Gof", "standard": "Kind", "kind": "word"}
    return [new, *(row for row in reversed(rows) if row["standard"] != "Kinds")]


EDITED = {("Obe", "Abend"), ("Anke", "Butter"), ("Bölle", "Zwiebel"), ("Chatz", "Katze"), ("Chind", "Kind")}
EDITED |= {("Züri", "Zürich"), ("Gof", "Kind")}


@pytest.mark.parametrize("by", ["standard", "dialect"])
def test_an_edited_export_is_read_back(cli, small, by):
    cli("export", "xlsx", "-o", "out.xlsx", "--by", by)
    assert cli.json("correct", "out.xlsx")["edits"] == []
    edit_workbook("out.xlsx", edited)
    assert len(cli.json("correct", "out.xlsx")["edits"]) == len(read_tsv(small / "corrections.tsv")) == 5
    lexicon = by_words(small / "lexicon.tsv")
    assert lexicon.keys() == EDITED
    assert (lexicon["Züri", "Zürich"]["kind"], lexicon["Bölle", "Zwiebel"]["count"]) == ("name", "4")
    once = contents(small)
    cli("correct", "out.xlsx")
    assert contents(small) == once


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_an_export_that_libreoffice_saved_is_read_back(cli, small, tmp_path):
    cli("export", "xlsx", "-o", "out.xlsx")
    edit_workbook("out.xlsx", edited)
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*command, "xlsx", "--outdir", "saved", "out.xlsx"], check=True, capture_output=True, timeout=120)
    assert set(words(dialex.correct("saved/out.xlsx").entries)) == EDITED


def test_a_filtered_export_rejects_only_what_was_deleted_from_it(cli, small):
    cli("export", "xlsx", "-o", "out.xlsx", "--kind", "word")
    shutil.copy("out.xlsx", "whole.xlsx")
    edit_workbook("out.xlsx", lambda rows: [row for row in rows if row["dialect"] != "Anke"])
    assert words(cli.json("correct", "out.xlsx")["removed"]) == [("Anke", "Butter")]
    assert "not in the lexicon (Anke - Butter)" in cli("correct", "whole.xlsx").stderr


def test_a_plain_table_deletes_only_if_it_is_said_to_be_complete(cli, small):
    rows = [row for row in edited(read_tsv(small / "lexicon.tsv")) if row["dialect"] not in ("Anke", "Bölle", "Gof")]
    pd.DataFrame(rows).to_csv("copy.csv", sep=";", index=False)
    assert "add --complete" in cli("correct", "copy.csv").stderr
    assert {("Chind", "Kinds"), ("Obe", "Abend")} <= kinds_in(small).keys()
    result = cli.json("correct", "copy.csv", "--complete")
    assert words(result["removed"]) == [("Chind", "Kinds")]
    assert "(Anke - Butter; Bölle - Ball). They stay." in result["warnings"][0]


@pytest.mark.parametrize(
    "command",
    [
        "correct",
        "correct als-de/lexicon.tsv",
        "calibrate --words --threshold 0.6 --apply",
        "describe --title Wörter",
        "sources survey --licence CC0",
    ],
)
def test_edits_in_the_lexicon_itself_become_corrections_once(cli, small, command):
    pd.DataFrame(edited(read_tsv(path := small / "lexicon.tsv"))).to_csv(path, sep="\t", index=False)
    assert set(words(dialex.Workspace(small).lexicon.to_dict("records"))) == EDITED
    cli(*command.split())
    cli("correct")
    assert (kinds_in(small).keys(), len(read_tsv(small / "corrections.tsv"))) == (EDITED, 5)


def test_new_lines_leave_the_users_own_with_their_title_and_remarks(small):
    (small / "corrections.tsv").write_text("Meine Liste\r\nAction;Dialect;Standard\r\nreject;Bölle;Ball;geprüft\r\n")
    dialex.correct([("Gof", "Kind", "word")])
    title, *lines = (line.split("\t") for line in (small / "corrections.tsv").read_text("utf-8").splitlines())
    assert [title, *(cells[:4] for cells in lines)] == [
        ["Meine Liste"],
        ["Action", "Dialect", "Standard", ""],
        ["reject", "Bölle", "Ball", "geprüft"],
        ["add", "Gof", "Kind", ""],
    ]
    assert kinds_in(small)["Gof", "Kind"] == "word"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("Gof", "", "", "0.9"), "line 3: fill in both"),
        (("", "Kind", "", ""), "line 3: fill in both"),
        (("Gof", "Kind", "noun", ""), "line 3: 'noun' is no kind"),
        (("G?f", "Kind", "", ""), "line 3: G?f - Kind is no word pair"),
        (("Gof", "Kind", "", "high"), "line 3: the score 'high'"),
    ],
)
def test_a_bad_sheet_changes_nothing(cli, small, row, message):
    before = contents(small)
    write_table("sheet.tsv", [("dialect", "standard", "kind", "score"), ("Bueb", "Junge", "", ""), row])
    assert message in cli.error("correct", "sheet.tsv")
    assert contents(small) == before


def test_another_workspaces_sheet_is_refused(cli, small):
    dialex.export("xlsx", "out.xlsx", stated([entry("Woid", "Wald")], folder=Path("other")))
    assert "shares no entry" in cli.error("correct", "out.xlsx", "-w", small)
