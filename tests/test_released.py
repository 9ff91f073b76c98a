"""What a release offered still works, and what it stored still opens. `interface.py` recorded both."""

import importlib
import re
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import dialex
import interface
from conftest import RELEASED, ROOT, contents, read_tsv, write_table
from dialex.lexicon.editing.corrections import OF_ARTICLES
from dialex.sample import sample_dumps
from people import edit_table, edit_workbook, row_with

RELEASES = sorted(RELEASED.iterdir())

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::dialex.DialexWarning")]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def stored(release):
    shutil.copytree(release, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("given"))
    return Path("bar-de")


def only(name):
    return pytest.mark.parametrize("release", [RELEASED / name], ids=[name])


def test_commands_flags_functions_keys_and_columns_are_all_still_there():
    released = {line for folder in RELEASES for line in (folder / "interface.txt").read_text("utf-8").splitlines()}
    dropped = re.findall(r"`(lexicon-un\w+\.tsv|mine\(\w+=False\))`", (ROOT / "CHANGELOG.md").read_text("utf-8"))
    assert {line for line in released - interface.today() if line.split()[0] not in dropped} == set()


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("errors", "DialexError DialexWarning InputError ModelError DownloadError ContactError WorkspaceError"),
        ("sample", "sample_dumps"),
        ("workspace", "Workspace"),
    ],
)
def test_the_public_modules_import(module, names):
    assert set(names.split()) <= set(dir(importlib.import_module(f"dialex.{module}")))


def test_the_manuals_program_runs(capsys):
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"))[1])
    assert "Die Stadt hat 500 Einwohner." in capsys.readouterr().out


def test_a_stored_workspace_is_read_whole_and_left_as_it_was(cli, stored):
    def score_of(row):
        """An entry that was added, or mended and not yet read, has that of a person's."""
        return 1 if row.get("status") == "added" or row["dialect"] == "Johr" else float(row["score"] or 0)

    before, workspace = contents(stored), dialex.Workspace(stored)
    for frame, name in ((workspace.bitext, "bitext.tsv"), (workspace.lexicon, "lexicon.tsv")):
        rows = [(row["dialect"], row["standard"], score_of(row)) for row in read_tsv(stored / name)]
        shown = frame[["dialect", "standard", "score"]].fillna(0).itertuples(index=False, name=None)
        assert sorted(shown) == sorted(rows)
    stale = ["align", "evaluate"] if workspace.has("evaluate") else []  # Its bitext was edited last of all.
    for flags in ([], ["--words"]):
        assert cli.json("calibrate", *flags)["stale"] == stale
    assert cli.json("calibrate")["judged"] == 60
    assert "Spaß" in cli("lookup", "Gaudi").stdout
    assert dialex.score_pairs([("De Stod is kloa.", "Die Stadt ist klein.")], workspace=stored)[0] > 0.9
    assert cli.json("export", "tei", "-o", "out.xml")["records"] == len(workspace.lexicon)
    assert len(cli.json("report", "-o", "report.html")["warnings"]) == len(stale)
    assert contents(stored) == before


def test_the_sheet_that_was_out_comes_back(cli, stored):
    earlier = (stored / "judgements.tsv").read_bytes()
    cli("annotate", "import", interface.answer("out.csv", lambda _: 5), "--judge", "C")
    assert (stored / "judgements.tsv").read_bytes().startswith(earlier)
    drawn = {row["id"] for row in read_tsv(stored / "samples.tsv")}
    assert len({row["id"] for row in read_tsv(stored / "judgements.tsv") if row["judge"] == "C"} & drawn) == 10
    is_mended = "Woaznmöh" in (stored / "bitext.tsv").read_text("utf-8")  # After the sheet went out with it.
    assert cli.json("calibrate")["judged"] == 70 - is_mended


def test_verdicts_and_corrections_outlast_mining_and_aligning_again(cli, stored):
    wrong = {(r["dialect"], r["standard"]) for r in read_tsv(stored / "judgements.tsv") if r["label"] in ("2", "no")}
    cli("mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling")
    cli("align", "--method", "spelling")
    kept = {(r["dialect"], r["standard"]) for name in ("bitext.tsv", "lexicon.tsv") for r in read_tsv(stored / name)}
    assert len(wrong) > 20
    assert kept.isdisjoint({*wrong, ("is", "ist"), ("Stod", "Stadt")})
    assert {("Gaudi", "Spaß"), ("Stod", "Großstadt")} <= kept


def test_help_shows_no_value_after_a_switch(cli):
    names = {line.partition(" --")[0] for line in interface.commands() if " --" in line}
    assert len(names) > 15
    assert not [name for name in names if "<bool>" in cli(*name.split()[1:], "--help").stdout]


@only("8af05c6")
def test_the_first_writer_converts_format_1_and_loses_nothing(cli, stored):
    def rows(name):
        return [(row["id"], row["score"], row["dialect_title"]) for row in read_tsv(stored / name)]

    before, listed = (rows("bitext.tsv"), rows("candidates.tsv")), cli.json("sources")["sources"]
    assert [(source["name"], source["pairs"]) for source in listed] == [("sample", len(before[0]))]
    with (stored / "lexicon.tsv").open("a", encoding="utf-8") as file:
        file.write("Hetz\tVergnügen\n")
    kept = {name: (stored / name).read_bytes() for name in ("judgements.tsv", "samples.tsv")}
    pairs = write_table("book.tsv", [("dialect", "standard"), ("A kloana Hund", "Ein kleiner Hund")])
    cli("align", "--method", "spelling", "--bitext", pairs, "--add")
    workspace = dialex.Workspace(stored)
    wrong = {row["id"] for row in read_tsv(stored / "judgements.tsv") if row["label"] == "2"}
    assert workspace.manifest["format"] == 3
    assert rows("candidates.tsv") == before[1]
    assert {row for row in before[0] if row[0] not in wrong} <= set(rows("bitext.tsv"))
    assert list(workspace.bitext["source"].unique()) == ["sample", "book"]
    assert {name: (stored / name).read_bytes() for name in kept} == kept
    assert {"Hetz", "Gaudi"} <= set(workspace.lexicon["dialect"])


@only("8af05c6")
def test_a_stored_workspace_of_given_pairs_grows(cli, release):
    shutil.copytree(release / "given", "given")
    pairs = write_table("book.tsv", [("dialect", "standard"), ("A kloana Hund", "Ein kleiner Hund")])
    cli("align", "--method", "spelling", "--bitext", pairs, "--add")
    rows = [(row["source"], row["variety"], row["dialect"]) for row in read_tsv("given/bitext.tsv")]
    assert rows == [("survey", "ZH", "D Chatz isch chli"), ("book", "", "A kloana Hund")]


@only("26202c3")
def test_format_2_keeps_its_sources_mends_description_and_run(cli, stored):
    cli("sources", "--restore", "draft")
    cli("mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling", "--add")
    cli("align", "--method", "spelling", "--bitext", "survey.tsv", "--add")
    workspace, text = dialex.Workspace(stored), (stored / "bitext.tsv").read_text("utf-8")
    assert [(source["name"], source["licence"]) for source in workspace.sources] == [
        ("sample", ""),
        ("survey", "CC0"),
        ("draft", ""),
    ]
    assert [word in text for word in ("Woaznmöh", "Woaznmehl", "Da Hund is", "Hunnd")] == [True, False, True, False]
    assert set(workspace.lexicon["dialect"]) & {"Johr", "Joahr", "Deandl"} == {"Johr", "Deandl"}
    assert (workspace.settings("mine")["threshold"], dialex.describe().title) == (0.6, "Boarisch")
    assert ([run["name"] for run in dialex.runs()], "cat" in dialex.table()) == (["copy"], True)
    assert sorted(path.name for path in (stored / "set-aside").iterdir()) == ["bitext-1.tsv"]


@only("26202c3")
def test_the_workbooks_that_were_out_come_back(cli, stored):
    sheet = (workbook := openpyxl.load_workbook("words.xlsx")).active
    for row in sheet.iter_rows(min_row=2):
        row[3].value = "no"
    workbook.save("words.xlsx")
    assert cli.json("annotate", "import", "words.xlsx")["sheets"][0]["new"] == 10
    assert cli.json("correct", "lexicon.xlsx")["edits"] == []
    pd.read_excel("lexicon.xlsx", engine="calamine").to_csv("saved.csv", index=False)
    assert {edit["action"] for edit in cli.json("correct", "saved.csv", "--dry-run")["edits"]}.isdisjoint(OF_ARTICLES)
    edit_workbook("lexicon.xlsx", lambda rows: row_with(rows, "Deandl").update(dialect="Dirndl", gender="n"))
    cli("correct", "lexicon.xlsx")
    assert row_with(read_tsv(stored / "lexicon.tsv"), "Dirndl")["gender"] == "n"
    kept = {(row["dialect"], row["standard"]) for row in read_tsv(stored / "lexicon.tsv")}
    assert [dialect for dialect, standard in kept if standard == "Mädchen"] == ["Dirndl"]
    assert kept.isdisjoint(row[1:3] for row in sheet.values)


@only("26202c3")
def test_a_command_of_format_2_that_broke_off_is_finished_and_later_edits_hold(cli, stored):
    manifest = (stored / "manifest.json").read_text("utf-8")
    (stored / ".dialex-77.manifest.json").write_text(manifest.replace("Boarisch", "Bairisch"), "utf-8")
    for name in ("lexicon.tsv", "lexicon-unedited.tsv"):
        shutil.copy(stored / "lexicon-unedited.tsv", stored / f".dialex-77.{name}")
    (stored / ".dialex-78.bitext.tsv").write_text("half")
    (stored / ".dialex-78.manifest.json").write_text(manifest[:50])
    assert dialex.describe().title == "Bairisch"
    cli("correct")
    assert (dialex.describe().title, list(stored.glob(".dialex-*"))) == ("Bairisch", [])
    assert "Johr" in {row["dialect"] for row in read_tsv(stored / "lexicon.tsv")}


@only("26202c3")
def test_the_edits_in_a_bitext_of_format_2_are_those_that_a_person_made(cli, stored):
    answers = read_tsv(stored / "judgements.tsv")
    *_, unsure, wrong = (row for row in read_tsv(stored / "bitext.tsv") if row["id"] in {a["id"] for a in answers})
    labels = {unsure["id"]: "idk", wrong["id"]: "2"}
    edit_table(stored / "judgements.tsv", lambda rows: [r.update(label=labels.get(r["id"], r["label"])) for r in rows])

    def edit(rows):
        row_with(rows, wrong["dialect"])["dialect"] = "Ausbessat"
        rows.remove(unsure)
        for row in rows:
            del row["dialect_title"], row["variety"]

    edit_table(stored / "bitext.tsv", edit)
    cli("correct")
    rows = read_tsv(stored / "bitext.tsv")
    assert row_with(rows, "Ausbessat")["dialect_title"] == wrong["dialect_title"]
    assert unsure["id"] not in {row["id"] for row in rows}
    assert sorted(row["action"] for row in read_tsv(stored / "bitext-edits.tsv")) == [*["change"] * 3, "delete"]


@only("26202c3")
def test_a_spelling_that_was_rejected_as_a_duplicate_takes_no_word_along(cli, stored):
    kept = next(row for row in read_tsv(stored / "lexicon.tsv") if "st" in row["dialect"] and not row["status"])
    twin = kept | {"dialect": kept["dialect"].replace("st", "ﬆ"), "status": "rejected", "count": "99"}
    for name, row in ("lexicon-rejected.tsv", twin), ("corrections.tsv", twin | {"action": "reject"}):
        rows = read_tsv(stored / name)
        write_table(stored / name, [rows[0], *(one.values() for one in rows), [row.get(key, "") for key in rows[0]]])
    others = read_tsv(stored / "corrections.tsv")[:-1]
    for _ in range(2):
        (found,) = (e for e in dialex.Workspace(stored).entries() if e[:2] == (kept["dialect"], kept["standard"]))
        assert found.count == int(kept["count"])
        cli("correct", "-w", stored)
    lines = [row["dialect"] for row in read_tsv(stored / "corrections.tsv")]
    assert lines[: len(others)] == [row["dialect"] for row in others] and twin["dialect"] not in lines
