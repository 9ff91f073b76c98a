"""`normalize`, and `evaluate --normalize`."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
import sacrebleu

import dialex
from conftest import read_tsv, write_table
from dialex.mt.systems import rewriting
from dialex.normalizing import learning
from dialex.normalizing.learning import _given
from dialex.normalizing.normalizer import Normalizer
from dialex.normalizing.vocabulary import Vocabulary
from dialex.workspace.records import Entry

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture(scope="module")
def normalizer(_sample_workspace):
    return learning.from_workspace(dialex.Workspace(_sample_workspace), [])


@pytest.fixture
def no_dictionary(monkeypatch):
    """Preparing a million forms takes seconds, and most tests need none."""
    monkeypatch.setattr(learning, "forms", lambda _: {})


@pytest.mark.parametrize(
    ("dialect", "standard"),
    [
        ("De Stod is vo Bayern.", "Die Stadt ist von Bayern."),
        ("  DE STOD\tis   (vo)!\r", "  DIE STADT\tist   (von)!\r"),
        ("de stod is vo", "die stadt ist von"),
        ("De Stod hod 1.204 Eihwohna, 3,5 km² und 2a.", "Die Stadt hat 1.204 Einwohner, 3,5 km² und 2a."),
        ("Des is is@stod.de und https://stod.de/is #oid", "Das ist is@stod.de und https://stod.de/is #oid"),
        ("De Stod is vo Giovanni Tarrantesi und da CSU.", "Die Stadt ist von Giovanni Tarrantesi und der CSU."),
        ("De Stod is qxzbrfl.", "Die Stadt ist qxzbrfl."),
        ("", ""),
    ],
)
def test_words_change_and_all_else_stays(normalizer, dialect, standard):
    assert normalizer(dialect) == standard


def test_standard_text_stays_though_it_has_dialect_look_alikes(normalizer):
    line = "Der Name des Ortes steht da, seit a priori niemand widerspricht."
    assert normalizer(line) == line


def test_an_unseen_word_follows_the_correspondences(normalizer, _sample_workspace):
    seen = (_sample_workspace / "bitext.tsv").read_text().lower()
    assert not any(word in seen for word in ("schwesta", "schwester"))
    changes = {change.dialect: change for change in normalizer.changes("De Schwesta is vo.")}
    assert (changes["Schwesta"].standard, changes["Schwesta"].entry) == ("Schwester", None)


def test_context_chooses_between_readings():
    sentences = [["die", "stadt"], ["eine", "stadt"], ["ein", "haus"], ["ein", "dorf"], ["das", "haus"]]
    entries = [Entry("a", "ein", count=5), Entry("a", "eine", count=5), Entry("Stod", "Stadt", count=5)]
    counts = Counter({word: 9 for sentence in sentences for word in sentence}) + Counter(und=1000)
    normalizer = Normalizer(entries, Counter(haus=5), Vocabulary(counts, sentences, {}))
    assert (normalizer("a Stod"), normalizer("a Haus")) == ("eine Stadt", "ein Haus")


def test_files_and_pipes_keep_their_lines(cli, workspace, no_dictionary):
    text = "De Stod\r\n\r\nis\u2028vo\rim Joa"
    Path("in.txt").write_bytes(text.encode())
    cli("normalize", "in.txt", "-o", "out.txt")
    assert Path("out.txt").read_bytes().decode() == "Die Stadt\r\n\r\nist\u2028von\rim Jahr"
    command = [sys.executable, "-c", "from dialex.cli.app import main; main()", "normalize"]
    assert subprocess.run(command, input=text.encode(), capture_output=True).stdout == Path("out.txt").read_bytes()
    assert "this command's input" in cli.error("normalize", "in.txt", "-o", "in.txt")


def test_changes_are_explained_and_the_vocabulary_can_be_given(cli, workspace, no_dictionary):
    Path("in.txt").write_text("\nDe Schwesta\n")
    Path("words.txt").write_text("Schwester 12\nBruder 30\n")
    assert cli.json("normalize", "in.txt")["lines"] == ["", "Die Schwesta"]
    shown = cli("normalize", "in.txt", "--vocabulary", "words.txt", "--explain")
    assert shown.stdout == "\nDie Schwester\n"
    first, second = (line.split("\t") for line in shown.stderr.splitlines()[-2:])
    assert (first[:5], second[:5]) == (
        ["2", "1", "De", "Die", "lexicon"],
        ["2", "4", "Schwesta", "Schwester", "sounds"],
    )
    assert second[6] == "a → er"
    given = "normalize", "in.txt", "--vocabulary", "words.txt"
    assert cli(*given, "--lexicon-only").stdout == "\nDie Schwesta\n"
    assert cli(*given, "--threshold", 1).stdout == "\nDe Schwesta\n"


def test_corrections_reach_the_normaliser(cli, workspace, no_dictionary):
    write_table(workspace / "corrections.tsv", [("action", "dialect", "standard"), ("add", "Gaudi", "Spaß")])
    cli("align", "--method", "spelling")
    assert dialex.normalize("Des is Gaudi").lines == ["Das ist Spaß"]


def test_evaluated_pairs_never_fed_the_normaliser(cli, workspace, no_dictionary, monkeypatch):
    learnt, from_pairs = [], rewriting.from_pairs
    monkeypatch.setattr(rewriting, "from_pairs", lambda *given: learnt.append(given) or from_pairs(*given))
    result = cli.json("evaluate", "--command", "cat", "--normalize", "--metric", "chrf", "--test-share", 0.4)
    rows, mined = read_tsv(workspace / "evaluation-sentences.tsv"), read_tsv(workspace / "bitext.tsv")
    ((training, _, page_counts, *_),) = learnt
    tested = [pair for pair in mined if pair["dialect"] in {row["dialect"] for row in rows}]
    trained = [pair for pair in mined if pair["id"] in {pair.id for pair in training}]
    assert min(len(tested), len(trained)) > 15
    for column in ("dialect_title", "pattern"):
        assert not {pair[column] for pair in tested} & {pair[column] for pair in trained}
    counted = dialex.Workspace(workspace).frequencies("standard")
    only_there = [w for pair in tested for w in pair["standard"].split() if counted[w] == 1]
    assert only_there
    assert not any(page_counts[word] for word in only_there)

    before, after = (
        sacrebleu.corpus_chrf([r["translation"] for r in own], [[r["standard"] for r in own]]).score
        for own in ([row for row in rows if row["system"] == name] for name in ("cat", "cat + normalize"))
    )
    (test,) = (row for row in result["tests"] if row["kind"] == "systems" and row["variety"] == "all")
    assert test["gap_closed"] == pytest.approx((after - before) / (100 - before), abs=1e-3)
    assert test["difference"] > 5
    assert test["p"] == 2 * 0.5**5  # Five pages can show no more.


def test_the_reference_stays_the_base_systems(cli, workspace, no_dictionary, monkeypatch):
    monkeypatch.setattr(rewriting, "from_pairs", lambda *_: lambda text: "immer dasselbe")
    result = cli.json("evaluate", "--command", "cat", "--normalize", "--metric", "chrf")
    plain, collapsed = result["overall"]
    assert (collapsed["reference_system"], collapsed["collapsed"]) == ("cat", True)
    assert collapsed["score"] < plain["score"] / 2


def test_other_data_is_split_itself_or_tested_whole_beside_a_workspace(cli, _sample_workspace, no_dictionary):
    rows = [(row["dialect"], row["standard"]) for row in read_tsv(_sample_workspace / "bitext.tsv")]
    flags = "--command", "cat", "--normalize", "--metric", "chrf"
    alone = cli.json("evaluate", write_table("all.tsv", [("dialect", "standard"), *rows]), *flags)
    assert alone["results"][0]["n"] + sum(alone["dropped"].values()) == len(rows)
    assert alone["dropped"]["in the training part"] == int(0.8 * len(rows))
    other = [("dialect", "standard"), ("De Stod is vo gwen.", "Die Stadt ist von gewesen."), ("Jo mei.", "Na ja.")]
    cli("evaluate", write_table("other.tsv", other), "--write-sources", "s.tsv", "--normalize", "-w", _sample_workspace)
    sources = [row["source"] for row in read_tsv("s.tsv")]
    assert {text for row in other[1:] for text in row} < set(sources)


@pytest.mark.parametrize(
    "line",
    [
        "Stadt\t1200",
        "7 Stadt 1200",
        "Stadt;1.200;;",
        'Stadt,"1,200"',
        "Stadt\t1\u00a0200",
        "Stadt,1200.0",
        "Stadt 1199,56",
        "Stadt\t1200.000",
        "Stadt,500,1200",
    ],
)
def test_a_vocabulary_count_is_read_as_spreadsheets_write_it(line):
    Path("words.csv").write_text(f"{line}\nHaus\t0.000123\nB12\n", encoding="utf-8")
    counts, _ = _given([Path("words.csv")])
    assert (counts["Stadt"], counts["Haus"], counts.total() <= 1202) == (1200, 1, True)


def test_an_office_file_is_refused_where_text_is_needed(cli, workspace):
    openpyxl.Workbook().save("text.xlsx")
    assert "plain text is needed" in cli.error("normalize", "text.xlsx")
