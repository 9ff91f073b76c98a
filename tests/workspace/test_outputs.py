"""`-o` replaces what dialex wrote and nobody changed, and loses nothing else."""

import errno
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import dialex
from conftest import contents, read_tsv, write_table
from people import edit_workbook, judged

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

WRITERS = {
    "export xlsx": "xlsx",
    "export tmx": "tmx",
    "report": "html",
    "regions": "csv",
    "compare words.tsv": "tsv",
    "annotate export words -n 5": "xlsx",
    "figure edit-distance": "svg",
    "evaluate --command cat --metric chrf": "json",
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and signals")


@pytest.fixture(autouse=True)
def _words(workspace):
    write_table("words.tsv", [("dialect", "standard"), ("Joa", "=1+1")])


@pytest.mark.slow
@pytest.mark.parametrize(("command", "ending"), WRITERS.items())
def test_each_command_replaces_only_what_nobody_changed(cli, command, ending):
    path, arguments = Path(f"out.{ending}"), [*command.split(), "-o", f"out.{ending}"]
    path.write_bytes(b"My notes")
    assert "kept as set-aside" in cli(*arguments).stderr
    cli("calibrate", "--words", "--threshold", "0.9", "--apply")
    cli(*arguments)
    assert contents("set-aside") == {f"out-1.{ending}": b"My notes"}
    path.write_bytes(edited := path.read_bytes() + b" ")
    assert "was edited" in cli.error(*arguments)
    assert path.read_bytes() == edited


@pytest.mark.parametrize(
    "command",
    [
        "regions -o",
        "coverage -o",
        "report -o",
        "tag words.txt -o",
        "normalize words.txt -o",
        "annotate export words -o",
        "evaluate --write-sources",
        *(f"export {format} -o" for format in ("tmx", "jsonl", "fast-align", "lift", "tei", "xlsx", "muse")),
    ],
)
def test_no_file_gets_another_format_than_its_name_promises(cli, command):
    Path("words.txt").write_text("De Stod is kloa.")
    for name in ("out.tex", "out.MD", "out.pdf", "out.ods", "out.tsv.gz"):
        assert re.search("another ending|must end in", cli.error(*command.split(), name))
    assert not list(Path().glob("out*"))


def test_an_ending_that_names_no_format_is_free(cli):
    Path("story.md").write_text("# De Stod\n")
    for name in ("out.md", "out.de"):
        cli("normalize", "story.md", "-o", name)
        assert Path(name).read_text() == "# Die Stadt\n"
    cli("compare", "words.tsv", "-o", "out.txt")
    assert read_tsv("out.txt")[0]["dialect"] == "Joa"
    assert "another ending" in cli.error("compare", "words.tsv", "-o", "out.json")


def test_an_edited_sheet_makes_way_once_it_is_read(cli):
    cli("export", "xlsx", "-o", "out.xlsx")
    edit_workbook("out.xlsx", lambda rows: rows[1:])
    edited = Path("out.xlsx").read_bytes()
    assert "was edited" in cli.error("export", "xlsx", "-o", "out.xlsx")
    cli("correct", "out.xlsx")
    cli("export", "xlsx", "-o", "out.xlsx")
    assert Path("set-aside/out-1.xlsx").read_bytes() == edited


def test_a_judges_sheet_and_a_sources_input_are_not_lost(cli):
    answers = Path(judged(5, ("a", "b"))).read_bytes()
    cli("regions", "-o", "answers.csv")
    assert Path("set-aside/answers-1.csv").read_bytes() == answers
    cli("align", "--bitext", "words.tsv", "--add", "--method", "spelling")
    write_table("words.tsv", [("dialect", "standard"), ("Joa", "Jahr"), ("Stod", "Stadt")])
    assert "input of the source words" in cli.error("export", "muse", "-o", "words.tsv")


def test_an_edited_data_card_stays(cli):
    cli("export", "dataset", "-o", "set")
    with open("set/README.md", "a") as file:
        file.write("Our thanks.")
    before = contents("set")
    assert "README.md was edited" in cli.error("export", "dataset", "-o", "set", "--seed", 1)
    assert contents("set") == before


@posix_only
def test_nothing_of_a_workspace_is_an_output(cli, workspace):
    before, source = contents(workspace), next(workspace.glob("sources/*"))
    Path("link.txt").symlink_to(workspace / "tokens.tsv")
    for format, path in (
        ("muse", source / "pairs.tsv"),
        ("html", source),
        ("muse", "link.txt"),
        ("dataset", source / "x"),
    ):
        assert "belongs to a workspace" in cli.error("export", format, "-o", path)
    assert "belongs to a workspace" in cli.error("export", "jsonl", "-o", workspace / "run-a.json")
    assert "name too long" in cli.error("export", "jsonl", "-o", "x" * 300)
    assert contents(workspace) == before


@posix_only
@pytest.mark.parametrize(("name", "command"), [("out", "export muse -o out"), ("bar-de/lexicon.tsv", "correct")])
def test_modes_links_and_read_only_are_respected(cli, name, command):
    cli(*command.split())
    (real := Path(name).rename("elsewhere")).chmod(0o640)
    Path(name).symlink_to(real.absolute())
    write_table("bar-de/corrections.tsv", [("action", "dialect", "standard"), ("add", "Gaudi", "Spaß")])
    cli(*command.split())
    assert (Path(name).is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)
    real.chmod(0o440)
    Path("bar-de/corrections.tsv").unlink()
    assert "read-only" in cli.error(*command.split())
    assert "Gaudi" in real.read_text("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("format", ["xlsx", "tmx"])
def test_a_full_disk_is_one_sentence(cli, monkeypatch, format):
    def copy(content, file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    assert "No space left on device" in cli.error("export", format, "-o", "/dev/full")
    monkeypatch.setattr(shutil, "copyfileobj", copy)
    assert "Free some space" in cli.error("export", format, "-o", "out")
    assert sorted(os.listdir()) == ["bar-de", "words.tsv"]  # noqa: PTH208


@posix_only
def test_a_kill_leaves_no_temporary_file(cli):
    program = """
import os, pathlib, signal
from dialex.workspace.outputs import write_output
def write(file):
    file.write("x" * 20_000_000)
    file.flush()
    os.kill(os.getpid(), signal.SIGKILL)
write_output(pathlib.Path("out"), write)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    assert sorted(path.name for path in Path().iterdir()) == ["bar-de", "words.tsv"]
    Path(".dialex-77.out").write_text("Killed just before the rename")
    cli("export", "muse", "-o", "out")
    assert not list(Path().glob(".*"))


def test_no_cell_of_a_table_is_a_formula(cli):
    dialex.correct([("=1+1", "Jahr")])
    cli("compare", write_table("words.tsv", [("dialect", "standard"), ("Joa", "Jahr")]), "-o", "out.tsv")
    assert "'=1+1" in {row["dialect"] for row in read_tsv("out.tsv")}
    cli("evaluate", "--command", "cat", "--metric", "chrf", "--name", "=cat()")
    cli("table", "-o", "table.tsv")
    assert "'=cat()" in read_tsv("table.tsv")[0]


def test_markup_in_a_cell_stays_text():
    dialex.correct([(word := "<r>a</r>", "=b")])
    dialex.export("xlsx", "out.xlsx")
    rows = openpyxl.load_workbook("out.xlsx")["Lexicon"].iter_rows()
    assert [(row[1].value, row[1].data_type) for row in rows if row[2].value == word] == [("=b", "s")]
