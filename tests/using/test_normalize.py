"""`normalize`, and `evaluate --normalize`."""

import select
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest
import sacrebleu

import dialex
from conftest import read_tsv, write_table
from dialex.mt.systems import rewriting
from dialex.normalizing import storing
from dialex.normalizing.given import given_words

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

COMMAND = [sys.executable, "-c", "from dialex.cli.app import main; main()", "normalize"]


@pytest.fixture(scope="module")
def normalizer(_sample_workspace, tmp_path_factory):
    return dialex.load_normalizer(shutil.copytree(_sample_workspace, tmp_path_factory.mktemp("normalizer") / "w"))


def taught(pairs, folder="w", **options):
    dialex.align(folder, bitext=pairs, method="spelling", **options)
    return dialex.load_normalizer(folder)


@pytest.mark.parametrize(
    ("dialect", "standard"),
    [
        ("De Stod is vo Bayern.", "Die Stadt ist von Bayern."),
        ("  DE STOD\tis   (vo)!\r", "  DIE STADT\tist   (von)!\r"),
        ("de stod is vo", "die stadt ist von"),
        ("De Stod hod 1.204 Eihwohna, 3,5 km² und 2a.", "Die Stadt hat 1.204 Einwohner, 3,5 km² und 2a."),
        ("Des is is@stod.de und https://stod.de/is #oid", "Das ist is@stod.de und https://stod.de/is #oid"),
        ("De Stod is vo Giovanni Tarrantesi und da CSU.", "Die Stadt ist von Giovanni Tarrantesi und der CSU."),
        ("De Stod hod 16 mm, 3 ha und 2 kw.", "Die Stadt hat 16 mm, 3 ha und 2 kw."),
        ("De Stod is qxzbrfl.", "Die Stadt ist qxzbrfl."),
        ("", ""),
    ],
)
def test_words_change_and_all_else_stays(normalizer, dialect, standard):
    assert normalizer(dialect) == standard


def test_words_that_a_colon_runs_together_are_read_apart(normalizer):
    assert normalizer("De Stod hod Probleme:des Wossa") == normalizer("De Stod hod Probleme: des Wossa").replace(
        ": ", ":"
    )


def test_standard_text_stays_though_it_has_dialect_look_alikes(normalizer):
    line = "Der Name des Ortes steht da, seit a priori niemand widerspricht."
    assert normalizer(line) == line


def test_an_unseen_word_follows_the_correspondences(normalizer, _sample_workspace):
    seen = (_sample_workspace / "bitext.tsv").read_text().lower()
    assert not any(word in seen for word in ("schwesta", "schwester"))
    ((_, changes),) = normalizer.stream(["De Schwesta is vo."])
    assert [changes[1][key] for key in ("standard", "source", "why")] == ["Schwester", "sounds", "a → er"]


def test_context_chooses_between_readings():
    nouns = [("Stod", "eine Stadt"), ("Haus", "ein Haus"), ("Kira", "eine Kirche"), ("Doaf", "ein Dorf")]
    frames = [("Des is", "Das ist"), ("I siag", "Ich sehe"), ("Do steht", "Da steht"), ("Mia ham", "Wir haben")]
    pairs = [(f"{d} a {noun}.", f"{s} {phrase}.") for noun, phrase in nouns for d, s in frames]
    normalizer = taught(pairs, languages=("bar", "de"))
    assert (normalizer("a Stod"), normalizer("a Doaf")) == ("eine Stadt", "ein Dorf")


def test_words_split_and_join():
    places = ["dort", "daheim", "oben", "unten", "hinten", "vorne"]
    pairs = [(f"jetz hamma {place} nix", f"jetzt haben wir {place} nichts") for place in places]
    pairs += [(f"am Sunntig Morge war ich {place}", f"am Sonntagmorgen war ich {place}") for place in places]
    assert taught(pairs)("hamma am Sunntig Morge nix") == "haben wir am Sonntagmorgen nichts"


@pytest.mark.slow
def test_a_script_without_spaces():
    things = ["老师", "学生", "医生", "朋友", "警察", "司机"]
    normalizer = taught([(f"{a}係{b}", f"{a}是{b}") for a, b in pairwise(things)], languages=("yue", "zh"))
    assert normalizer("司机係老师。 42") == "司机是老师。 42"


def test_reverse_writes_the_chosen_variety(cli):
    rows = [
        (f"{dialect} {word}", f"Das ist nicht {word}", variety)
        for word in ("rot", "blau", "warm", "kalt", "lang", "breit")
        for dialect, variety in (("Das isch nöd", "ZH"), ("Das isch nid", "BE"))
    ]
    cli("align", "--method", "spelling", "--bitext", write_table("t.tsv", [("dialect", "standard", "variety"), *rows]))
    Path("in.txt").write_text("Es ist nicht 5.\n")
    written = [cli("normalize", "in.txt", "--reverse", "--variety", name).stdout for name in ("ZH", "BE")]
    assert written == ["Es isch nöd 5.\n", "Es isch nid 5.\n"]
    assert "It has BE, ZH" in cli.error("normalize", "in.txt", "--reverse", "--variety", "VS")


@pytest.mark.slow
def test_the_model_is_built_once_and_again_when_the_lexicon_changes(cli, workspace, monkeypatch):
    builds, built_from = [], storing.built_from
    monkeypatch.setattr(storing, "built_from", lambda *given: builds.append(1) or built_from(*given))
    first, second = (dialex.normalize("De Stod is vo Bayern.") for _ in range(2))
    assert (first == second, first.lines, len(builds)) == (True, ["Die Stadt ist von Bayern."], 1)
    write_table(workspace / "corrections.tsv", [("action", "dialect", "standard"), ("reject", "Stod", "Stadt")])
    cli("correct")
    assert ("Stadt" in dialex.normalize("De Stod is vo Bayern.").lines[0], len(builds)) == (False, 2)
    (workspace / "normalizers/forward.npz").write_bytes(b"PK damaged")
    assert (dialex.normalize("De Stod is vo Bayern.").lines[0].endswith("ist von Bayern."), len(builds)) == (True, 3)


@pytest.mark.slow
def test_a_line_is_answered_before_the_input_ends(workspace):
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"De Stod is vo Bayern.\n")
        assert select.select([process.stdout], [], [], 600)[0]
        assert process.stdout.readline() == b"Die Stadt ist von Bayern.\n"


def test_the_held_out_error_rate_is_of_words_that_the_model_did_not_see(cli):
    """Each pair has a word of its own, whose reading no rule gives, so just that word in four must be wrong."""
    letters = "bdfgklmnprst"
    pairs = [
        (f"des is {a}o{b}u{a}i heit", f"das ist {b}a{letters[n % 11]}e{a}a heute")
        for n, (a, b) in enumerate(zip(letters * 3, sorted(letters * 3), strict=True))
    ]
    taught(pairs, "bar-de")
    found = cli.json("normalize", "--check")["held_out"]
    kinds = {row["kind"]: row for row in found["kinds"]}
    assert (kinds["seen"]["errors"], found["error_rate_untouched"]) == (0, 1)
    assert kinds["unseen"]["errors"] >= 0.8 * kinds["unseen"]["words"] > 0
    assert "no file" in cli.error("normalize", "--check", "x.txt")


@pytest.mark.slow
def test_files_and_pipes_keep_their_lines(cli, workspace):
    text = "De Stod\r\n\r\nis\u2028vo\rim Joa"
    Path("in.txt").write_bytes(text.encode())
    cli("normalize", "in.txt", "-o", "out.txt")
    assert Path("out.txt").read_bytes().decode() == "Die Stadt\r\n\r\nist\u2028von\rim Jahr"
    assert subprocess.run(COMMAND, input=text.encode(), capture_output=True).stdout == Path("out.txt").read_bytes()
    assert "this command's input" in cli.error("normalize", "in.txt", "-o", "in.txt")


def test_changes_are_explained(cli, workspace):
    Path("in.txt").write_text("\nDe Schwesta\n")
    shown = cli("normalize", "in.txt", "--explain")
    assert shown.stdout == "\nDie Schwester\n"
    first, second = (line.split("\t")[:5] for line in shown.stderr.splitlines()[-2:])
    assert (first, second) == (["2", "1", "De", "Die", "lexicon"], ["2", "4", "Schwesta", "Schwester", "sounds"])
    assert cli("normalize", "in.txt", "--lexicon-only").stdout == "\nDie Schwesta\n"
    assert cli("normalize", "in.txt", "--threshold", 1).stdout == "\nDe Schwesta\n"


def test_a_given_vocabulary_chooses_among_new_words(cli, workspace):
    Path("in.txt").write_text("Des is a Flurbanza.\n")
    for word in ("Flurbanzer", "Flurbanze"):
        Path("words.txt").write_text(f"{word} 120\n")
        assert cli("normalize", "in.txt", "--vocabulary", "words.txt").stdout.split()[-1] == f"{word}."


def test_corrections_reach_the_normaliser(cli, workspace):
    write_table(workspace / "corrections.tsv", [("action", "dialect", "standard"), ("add", "Gaudi", "Spaß")])
    cli("align", "--method", "spelling")
    assert dialex.normalize("Des is Gaudi").lines == ["Das ist Spaß"]


@pytest.mark.slow
def test_evaluated_sentences_in_a_vocabulary_are_not_learnt(cli, workspace, monkeypatch):
    lessons, build = [], rewriting.built_from
    monkeypatch.setattr(rewriting, "built_from", lambda *given: lessons.append(given[0]) or build(*given))
    other, mined = "Zwölf Boxkämpfer jagen Viktor quer.", read_tsv(workspace / "bitext.tsv")
    Path("text.txt").write_text("\n".join([other, *(pair["standard"] for pair in mined)]), "utf-8")
    cli("evaluate", "--command", "cat", "--normalize", "--metric", "chrf", "--vocabulary", "text.txt")
    learnt = {"".join(tokens) for tokens in lessons[0].material.sentences}
    assert other.replace(" ", "") in learnt
    assert learnt.isdisjoint(r["standard"].replace(" ", "") for r in read_tsv(workspace / "evaluation-sentences.tsv"))


@pytest.mark.slow
def test_evaluated_pairs_never_fed_the_normaliser(cli, workspace, monkeypatch):
    learnt, lesson = [], rewriting.lexicon_lesson
    monkeypatch.setattr(rewriting, "lexicon_lesson", lambda *given: learnt.append(given) or lesson(*given))
    result = cli.json("evaluate", "--command", "cat", "--normalize", "--metric", "chrf", "--test-share", 0.4)
    rows, mined = read_tsv(workspace / "evaluation-sentences.tsv"), read_tsv(workspace / "bitext.tsv")
    ((lexicon, _, page_counts, *_),) = learnt
    tested = [pair for pair in mined if pair["dialect"] in {row["dialect"] for row in rows}]
    trained = [pair for pair in mined if pair["id"] in {row.id for row in lexicon.rows}]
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


def test_the_reference_stays_the_base_systems(cli, workspace, monkeypatch):
    monkeypatch.setattr(rewriting, "Normalizer", lambda *_: lambda text: "immer dasselbe")
    result = cli.json("evaluate", "--command", "cat", "--normalize", "--metric", "chrf")
    plain, collapsed = result["overall"]
    assert (collapsed["reference_system"], collapsed["collapsed"]) == ("cat", True)
    assert collapsed["score"] < plain["score"] / 2


@pytest.mark.slow
def test_other_data_is_split_itself_or_tested_whole_beside_a_workspace(cli, _sample_workspace):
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
    counts, _ = given_words([Path("words.csv")])
    assert (counts["Stadt"], counts["Haus"], counts.total() <= 1202) == (1200, 1, True)


def test_an_office_file_is_refused_where_text_is_needed(cli, workspace):
    openpyxl.Workbook().save("text.xlsx")
    assert "plain text is needed" in cli.error("normalize", "text.xlsx")
