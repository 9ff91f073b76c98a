"""Translating the standard into the dialect."""

import pytest
import sacrebleu

import dialex
from conftest import read_tsv, write_table

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


def test_the_standard_is_translated_and_the_dialect_is_the_gold(cli, workspace):
    result = cli.json("evaluate", "--command", "cat", "--to", "bar")
    rows = read_tsv(workspace / "evaluation-sentences.tsv")
    assert all((row["translation"], row["reference"]) == (row["standard"], row["dialect"]) for row in rows)
    theirs = sacrebleu.corpus_chrf([row["standard"] for row in rows], [[row["dialect"] for row in rows]]).score
    _, plain, forgiving = result["overall"]
    assert plain["score"] == plain["copy_score"] == forgiving["score"] == pytest.approx(theirs, abs=1e-4)
    assert (plain["against"], plain["dialect_share"]) == ("gold", 0)
    assert plain["reference_dialect_share"] > 0.9
    assert {row["p"] for row in result["tests"] if row["kind"] == "copying"} == {1}
    assert "Output that is dialect" in cli("evaluate", "--command", "cat", "--to", "bar").stdout
    assert "translated into the dialect" in dialex.table()


def test_only_attested_spellings_are_forgiven(workspace):
    data = [{"dialect": "Des Joa is long.", "standard": "Das Jahr ist lang."}]

    def scores(word):
        found = dialex.evaluate(data, workspace=workspace, to="bar", functions=lambda _: f"Des {word} is long.")
        return list(found.results["score"][1:])

    plain, forgiving = scores("Joahr")
    assert plain < forgiving == 100
    for word in ("Jahr", "Jooa", "Stod"):
        theirs = sacrebleu.sentence_chrf(f"Des {word} is long.", ["Des Joa is long."]).score
        assert scores(word) == pytest.approx([theirs] * 2, abs=1e-4)


@pytest.mark.parametrize(
    ("output", "share"),
    [
        ("De Leit in da Stod hom a kloans Haus.", 1),
        ("Die Leute in der Stadt haben ein kleines Haus.", 0),
        ("The people of this town own a tiny cottage.", 0),
        ("", 0),
    ],
)
def test_neither_the_standard_nor_a_third_language_counts_as_dialect(workspace, output, share):
    found = dialex.evaluate(to="bar", functions=lambda _: output, metrics="chrf")
    assert found.record["overall"][0]["dialect_share"] == pytest.approx(share, abs=0.15)


def test_the_direction_is_never_silent(cli, workspace):
    notes = " ".join(cli.json("evaluate", "--command", "cat", "--to", "als")["warnings"])
    assert "--to als is not the data's dialect, Bavarian" in notes
    data = write_table("t.tsv", [("dialect", "standard"), ("Bedi mayy.", "Uridu maan.")])
    assert "--into-dialect needs --to" in cli.error("evaluate", data, "--command", "cat", "--into-dialect")
    for flags in (["--to", "apc"], ["--to", "ar", "--into-dialect"]):
        result = cli.json("evaluate", data, "--command", "cat", "--source-lang", "ar", *flags)
        assert result["settings"]["into_dialect"]
        assert any("translated into the dialect" in note for note in result["warnings"])
