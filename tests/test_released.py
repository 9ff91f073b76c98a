"""What a release offered still works, and what it stored still opens. `interface.py` recorded both."""

import importlib
import re
import shutil
from pathlib import Path

import pytest

import dialex
import interface
from conftest import read_tsv, write_table
from dialex.sample import sample_dumps

RELEASES = sorted(Path(__file__).with_name("released").iterdir())

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture(params=RELEASES[-1:], ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def stored(release):
    shutil.copy(release / "out.csv", ".")
    return Path(shutil.copytree(release / "bar-de", "bar-de"))


def test_commands_flags_functions_keys_and_columns_are_all_still_there():
    released = {line for folder in RELEASES for line in (folder / "interface.txt").read_text("utf-8").splitlines()}
    assert released - interface.today() == set()


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("errors", "DialexError DialexWarning InputError ModelError DownloadError ContactError WorkspaceError"),
        ("sample", "sample_dumps"),
        ("workspace", "Workspace Where BITEXT CANDIDATES LEXICON MANIFEST JUDGEMENTS FORMAT"),
    ],
)
def test_the_public_modules_import(module, names):
    assert set(names.split()) <= set(dir(importlib.import_module(f"dialex.{module}")))


def test_the_manuals_program_runs(capsys):
    exec(re.search(r"(?s)```python\n(.*?)```", (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8"))[1])
    assert "Die Stadt hat 500 Einwohner." in capsys.readouterr().out


def test_a_stored_workspace_is_read_whole_and_left_as_it_was(cli, stored):
    before, workspace = {path: path.read_bytes() for path in stored.iterdir()}, dialex.Workspace(stored)
    for frame, name in ((workspace.bitext, "bitext.tsv"), (workspace.lexicon, "lexicon.tsv")):
        rows = [(row["dialect"], row["standard"], float(row["score"])) for row in read_tsv(stored / name)]
        assert list(frame[["dialect", "standard", "score"]].itertuples(index=False, name=None)) == rows
    for flags in ([], ["--words"]):
        assert cli.json("calibrate", *flags)["stale"] == []
    assert cli.json("calibrate")["judged"] == 60
    assert "Spaß" in cli("lookup", "Gaudi").stdout
    assert dialex.score_pairs([("De Stod is kloa.", "Die Stadt ist klein.")], workspace=stored)[0] > 0.9
    assert cli.json("export", "tei", "-o", "out.xml")["records"] == len(workspace.lexicon)
    assert cli.json("report", "-o", "report.html")["warnings"] == []
    assert {path: path.read_bytes() for path in stored.iterdir()} == before


def test_the_sheet_that_was_out_comes_back(cli, stored):
    earlier = (stored / "judgements.tsv").read_bytes()
    cli("annotate", "import", interface.answer("out.csv", lambda _: 5), "--judge", "C")
    assert (stored / "judgements.tsv").read_bytes().startswith(earlier)
    drawn = {row["id"] for row in read_tsv(stored / "samples.tsv")}
    assert len({row["id"] for row in read_tsv(stored / "judgements.tsv") if row["judge"] == "C"} & drawn) == 10
    assert cli.json("calibrate")["judged"] == 70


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


def test_the_first_writer_converts_the_format_and_loses_nothing(cli, stored):
    def rows(name):
        return [(row["id"], row["score"], row["dialect_title"]) for row in read_tsv(stored / name)]

    before, listed = (rows("bitext.tsv"), rows("candidates.tsv")), cli.json("sources")["sources"]
    assert [(source["name"], source["pairs"]) for source in listed] == [("sample", len(before[0]))]
    with (stored / "lexicon.tsv").open("a", encoding="utf-8") as file:
        file.write("Hetz\tVergnügen\n")
    kept = {name: (stored / name).read_bytes() for name in ("judgements.tsv", "samples.tsv", "corrections.tsv")}
    pairs = write_table("book.tsv", [("dialect", "standard"), ("A kloana Hund", "Ein kleiner Hund")])
    cli("align", "--method", "spelling", "--bitext", pairs, "--add")
    workspace = dialex.Workspace(stored)
    wrong = {row["id"] for row in read_tsv(stored / "judgements.tsv") if row["label"] == "2"}
    assert workspace.manifest["format"] == dialex.workspace.FORMAT
    assert rows("candidates.tsv") == before[1]
    assert {row for row in before[0] if row[0] not in wrong} <= set(rows("bitext.tsv"))
    assert list(workspace.bitext["source"].unique()) == ["sample", "book"]
    assert {name: (stored / name).read_bytes() for name in kept} == kept
    assert "Hetz" in (stored / "set-aside/lexicon-1.tsv").read_text("utf-8")


def test_a_stored_workspace_of_given_pairs_grows(cli, release):
    shutil.copytree(release / "given", "given")
    pairs = write_table("book.tsv", [("dialect", "standard"), ("A kloana Hund", "Ein kleiner Hund")])
    cli("align", "--method", "spelling", "--bitext", pairs, "--add")
    rows = [(row["source"], row["variety"], row["dialect"]) for row in read_tsv("given/bitext.tsv")]
    assert rows == [("survey", "ZH", "D Chatz isch chli"), ("book", "", "A kloana Hund")]
