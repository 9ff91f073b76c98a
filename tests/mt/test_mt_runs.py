"""Kept runs, and how a later one adds to the comparison."""

import json
import shutil
from pathlib import Path

import pytest

import dialex
from conftest import RELEASED, contents, read_tsv, write_table
from dialex.sample import sample_dumps

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

TO_GERMAN = "evaluate", "--to", "de", "--metric", "chrf"
SED = "--command", "sed s/oa/ei/g"


def names():
    return [run["name"] for run in dialex.runs()]


def test_two_runs_compare_as_one_run_of_both_systems_does(cli, workspace):
    cli(*TO_GERMAN, "--command", "rev", "--run", "first")
    later = cli.json(*TO_GERMAN, *SED, "--run", "second")
    assert names() == ["first", "second"]
    table, tests = dialex.table(), read_tsv(workspace / "evaluation-tests.tsv")
    together = cli.json(*TO_GERMAN, "--command", "rev", *SED, "--alone")
    assert later["comparison"]["results"] == together["results"]
    assert later["comparison"]["tests"] == [row for row in together["tests"] if row["kind"] != "varieties"]
    assert table == dialex.table()
    between_systems = [row for row in read_tsv(workspace / "evaluation-tests.tsv") if row["kind"] == "systems"]
    assert between_systems == [row for row in tests if row["kind"] == "systems"] != []


def test_a_repeat_adds_no_run_and_a_changed_namesake_is_told_apart(cli, workspace):
    for command in ("cat", "cat", "rev"):
        result = cli.json(*TO_GERMAN, "--command", command, "--name", "mine")
    assert names() == ["mine", "mine-2"]
    assert [system["name"] for system in result["comparison"]["systems"]] == ["mine [mine]", "mine"]


def test_a_run_joins_only_with_the_same_target_and_all_the_sentences(cli, workspace):
    cli(*TO_GERMAN, "--command", "rev", "--limit", 30, "--run", "sample")
    cli("evaluate", "--command", "cat", "--run", "english")
    whole = cli.json(*TO_GERMAN, "--command", "cat", "--run", "whole")
    assert (whole["comparison"], whole["not_compared"]) == (None, ["english", "sample"])
    smaller = cli.json(*TO_GERMAN, *SED, "--limit", 20)["comparison"]
    assert [(row["system"], row["n"]) for row in smaller["overall"]] == [("rev", 20), ("cat", 20), (SED[1], 20)]


def test_earlier_translations_are_scored_against_the_mended_references(cli):
    for reference, command in (("water", "cat"), ("wossa", "rev")):
        data = write_table("t.tsv", [("dialect", "reference"), ("wossa", reference)])
        result = cli.json("evaluate", data, "--command", command, "--metric", "chrf")
    assert result["comparison"]["results"][0]["score"] == 100


def test_other_data_with_an_output_file_leaves_the_workspace_alone(cli, workspace):
    cli(*TO_GERMAN, "--command", "cat")
    before = contents(workspace)
    data = write_table("t.tsv", [("dialect", "standard"), ("De Stod is kloa.", "Die Stadt ist klein.")])
    cli(*TO_GERMAN, data, "--command", "rev", "-o", "other.tsv")
    assert contents(workspace) == before
    assert (read_tsv("other.tsv")[0]["system"], names()) == ("rev", ["cat", "rev"])


def test_a_run_can_be_written_out_and_removed_and_outlives_mining(cli, workspace):
    cli(*TO_GERMAN, "--command", "rev", "--run", "../Run: 1")
    cli(*TO_GERMAN, "--command", "cat")
    dialex.mine("bar", "de", dumps=sample_dumps(), workspace=workspace, method="spelling", threshold=0.9)
    assert "../Run: 1" in cli("runs").stdout
    cli("runs", "../Run: 1", "--remove", "-o", "said.tsv")
    assert {row["system"] for row in read_tsv("said.tsv")} == {"rev"}
    assert (names(), "rev" in dialex.table()) == (["cat"], False)
    assert "The runs: cat" in cli.error("runs", "dog")


@pytest.fixture
def outdated():
    """A released workspace. Its run `copy` is of `cat`, on pairs that were chosen by likeness of spelling."""
    return Path(shutil.copytree(RELEASED / "26202c3/bar-de", "bar-de"))


def test_a_run_on_pairs_chosen_by_spelling_still_prints_and_says_so(cli, outdated):
    printed = cli("table", "--run", "copy")
    assert "31.2" in printed.stdout
    assert "likeness of spelling" in printed.stdout
    assert "copy is outdated" in cli("figure", "scores", "--run", "copy", "-o", "old.svg").stderr
    assert [run["outdated"] for run in dialex.runs()] == [True]
    cli("report", "-o", "old.html")
    assert "likeness of spelling" in Path("old.html").read_text("utf-8")


def test_a_run_on_pairs_chosen_by_spelling_is_never_set_beside_a_new_one(cli, outdated):
    old = json.loads((outdated / "run-copy.json").read_bytes())
    new = cli.json("evaluate", "--command", "cat", "--metric", "chrf", "--run", "new")
    assert (new["comparison"], new["not_compared"]) == (None, ["copy"])
    assert "can't stand in one table" in cli.error("table", "--run", "copy", "--run", "new")
    assert "likeness of spelling" not in cli("table", "--run", "new").output
    judged = cli.json("evaluate", "--command", "cat", "--metric", "chrf", "--judged-only")
    assert len({old["signature"], new["signature"], judged["signature"]}) == 3


def test_a_new_run_on_the_very_same_pairs_neither_joins_nor_replaces_an_outdated_one(cli, workspace, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("dialex.mt.kept.PAIRS", None)
        cli(*TO_GERMAN, "--command", "cat")
    assert cli.json(*TO_GERMAN, "--command", "cat")["not_compared"] == ["cat"]
    assert [(run["name"], run["outdated"]) for run in dialex.runs()] == [("cat", True), ("cat-2", False)]


def test_a_damaged_run_is_named_and_stops_nothing(cli, workspace):
    cli(*TO_GERMAN, "--command", "rev")
    (workspace / "run-rev.json").write_text('{"signature": ')
    assert any("run-rev.json is no whole run" in note for note in cli.json(*TO_GERMAN, *SED)["warnings"])


def test_an_evaluation_from_before_runs_were_kept_is_not_lost(cli, workspace):
    cli(*TO_GERMAN, "--command", "rev")
    (workspace / "run-rev.json").unlink()
    record = json.loads((path := Path(workspace / "evaluation.json")).read_bytes())
    path.write_text(json.dumps({k: v for k, v in record.items() if k not in ("run", "comparison", "not_compared")}))
    cli(*TO_GERMAN, "--command", "cat")
    assert names() == ["earlier", "cat"]
    assert "rev" in dialex.table(runs="earlier")
