"""Scores, intervals and tests, against sacreBLEU, SciPy and statsmodels."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sacrebleu
import scipy.stats
from scipy import stats

import dialex
from conftest import read_tsv, write_table
from dialex.mt.scoring.metrics import Bleu, Chrf, Triple
from dialex.mt.scoring.resampling import holm
from evaluations import respelt, sentences, table

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture
def two():
    standard = sentences(60)
    return table(near=(respelt(standard, 0.2), standard), far=(respelt(standard, 0.6, 1), standard))


def test_ted_scores_equal_the_sacrebleu_commands(cli, shared):
    reference, *systems = (shared / f"mt-ted/ted.{name}.detok.eng" for name in ("ref", "sys1", "sys2"))
    ours = cli.json("evaluate", *systems, "--reference", reference, "--command", "cat")
    for system in systems:
        command = [sys.executable, "-m", "sacrebleu", reference, "-i", system, "-m", "bleu", "chrf", "-w", "4"]
        theirs = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        assert [r["score"] for r in ours["results"] if r["variety"] == system.stem] == [t["score"] for t in theirs]
        assert list(ours["signatures"].values()) == [t["signature"] for t in theirs]


def test_the_formulas_are_sacrebleus_on_short_empty_and_unlike_texts():
    outputs, references = sentences(400, 1, (0, 6)), sentences(400, 2, (0, 6))
    outputs[:3], references[:3] = ["ja", "haus baum", "x"], ["ja", "haus baum", "y"]
    triples = [Triple("", *pair) for pair in zip(outputs, references, strict=True)]
    for metric, name in ((Bleu(references), "bleu"), (Chrf(), "chrf")):
        counts = metric.statistics(triples)
        sentence, corpus = getattr(sacrebleu, f"sentence_{name}"), getattr(sacrebleu, f"corpus_{name}")
        assert metric.sentence_scores(counts) == pytest.approx([sentence(t[1], [t[2]]).score for t in triples])
        theirs = [corpus(outputs[n : n + 2], [references[n : n + 2]]).score for n in range(0, 400, 2)]
        assert metric.corpus_scores(counts[::2] + counts[1::2]) == pytest.approx(theirs)


def test_intervals_are_scipys_and_repeats_do_not_narrow_them():
    standard = sentences(120)
    dialect = respelt(standard, 0.4)
    data = table(once=(dialect, standard), tenfold=(dialect * 10, standard * 10))
    once, tenfold = dialex.evaluate(data, commands="cat", metrics="chrf", average="sentences").record["results"]
    scores = [sacrebleu.sentence_chrf(d, [s]).score for d, s in zip(dialect, standard, strict=True)]
    theirs = stats.bootstrap([scores], np.mean, method="percentile", rng=0).confidence_interval
    assert once["score"] == once["sentence_mean"] == pytest.approx(np.mean(scores), abs=1e-3)
    assert (once["low"], once["high"]) == pytest.approx(theirs, abs=0.4)
    assert (tenfold["low"], tenfold["high"]) == pytest.approx((once["low"], once["high"]))


@pytest.mark.parametrize("count", [3, 5, 12])
def test_an_interval_of_few_sentences_is_as_wide_as_students(count):
    standard = sentences(count, lengths=(25, 30))
    dialect = respelt(standard, 0.4)
    (row,) = dialex.evaluate(table(a=(dialect, standard)), commands="cat", metrics="chrf", average="sentences").record[
        "results"
    ]
    scores = [sacrebleu.sentence_chrf(d, [s]).score for d, s in zip(dialect, standard, strict=True)]
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    assert row["high"] - row["low"] == pytest.approx(high - low, rel=0.07)


def test_mined_pairs_are_resampled_by_page():
    standard = sentences(40)
    rows = [(s if n % 2 else s[::-1], s, f"page {n % 2}") for n, s in enumerate(standard)]
    write_table("data.tsv", [("dialect", "standard", "dialect_title"), *rows])
    (row,) = dialex.evaluate("data.tsv", commands="cat", metrics="bleu").record["results"]
    assert (row["low"], row["high"]) == (0, 100)


def test_draws_average_samples_of_a_hundred():
    standard = sentences(300)
    data = table(a=(respelt(standard, 0.4), standard))
    whole, drawn = (dialex.evaluate(data, commands="cat", view=v).record["results"][0] for v in ("all", "draws"))
    assert 0 < abs(whole["score"] - drawn["score"]) < 1
    assert drawn["low"] < drawn["score"] < drawn["high"]


def test_varieties_are_tested_on_shared_sentences_as_scipy_would():
    standard = sentences(50)
    a, b = respelt(standard, 0.35), respelt(standard, 0.45, 1)
    data = table(a=(a[:40], standard[:40]), b=(b[:9:-1], standard[:9:-1]))
    (test,) = dialex.evaluate(data, commands="cat", metrics="chrf", average="sentences").record["tests"]
    scores = ([sacrebleu.sentence_chrf(side[n], [standard[n]]).score for n in range(10, 40)] for side in (a, b))
    assert (test["n"], test["p"]) == (30, pytest.approx(stats.ttest_rel(*scores).pvalue, rel=1e-3))


def test_corpus_p_values_are_near_those_of_sacrebleus_randomisation():
    from sacrebleu.significance import PairedTest

    standard = sentences(200)
    a, b = respelt(standard, 0.4), respelt(standard, 0.43, 1)
    (test,) = dialex.evaluate(table(a=(a, standard), b=(b, standard)), commands="cat", metrics="bleu").record["tests"]
    theirs = PairedTest([("a", a), ("b", b)], {"BLEU": sacrebleu.BLEU()}, [standard], "ar", 3000)()[1]["BLEU"][1]
    assert 0.01 < theirs.p_value < 0.9
    assert test["p"] == pytest.approx(theirs.p_value, abs=0.03)


@pytest.mark.slow
def test_holm_is_statsmodels():
    from statsmodels.stats.multitest import multipletests

    p_values = [0.04, 0.001, 0.03, 0.03, 0.6, 0.012]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert holm(p_values, 8) == pytest.approx(multipletests([*p_values, 1, 1], method="holm")[1][:6])


def test_systems_are_compared_only_against_one_reference(cli, two):
    def tests(*flags):
        return [
            row for row in cli.json("evaluate", two, "--command", "cat", *flags)["tests"] if row["kind"] == "systems"
        ]

    assert {(row["difference"], row["p"], row["p_holm"]) for row in tests("--command", "cat")} == {(0, 1, 1)}
    assert not tests("--command", "cut -c1-12")
    shared = tests("--command", "cut -c1-12", "--reference-system", "cat")
    assert len(shared) == 6
    assert all(row["difference"] < 0 and row["p"] <= row["p_holm"] < 0.01 for row in shared)


def test_constant_output_is_flagged(cli, two):
    shown = cli("evaluate", two, "--command", "sed 's/.*/it is all the same/'", "--command", "cat")
    results = json.loads(Path("dialex-evaluation/evaluation.json").read_text())["results"]
    assert {(row["score"], row["collapsed"]) for row in results[:4]} == {(100, True)}
    assert {(row["copy_rate"], row["collapsed"]) for row in results[4:]} == {(1, False)}
    assert "has collapsed" in shown.stderr
    assert "COLLAPSED" in shown.stdout
    assert "consistency, not quality" in shown.stdout


def test_empty_translations_score_zero_and_stay_in(cli):
    standard = sentences(4)
    data = table(a=([*standard[:2], "XX", "X"], standard))
    bleu, chrf = cli.json("evaluate", data, "--command", "tr -d X")["results"]
    assert (bleu["n"], bleu["empty"], bleu["sentence_mean"], chrf["sentence_mean"]) == (4, 2, 50, 50)
    assert bleu["score"] == pytest.approx(sacrebleu.corpus_bleu([*standard[:2], "", ""], [standard]).score, abs=1e-3)
    silent = cli.json("evaluate", data, "--command", "tr -cd '\\n'")["results"]
    assert {(row["score"], row["empty_references"], row["collapsed"]) for row in silent} == {(0, 4, True)}


def test_an_empty_pseudo_reference_lowers_the_corpus_score_as_an_empty_translation_would(cli):
    standard = [*sentences(7), "xx " * 8, "x x " * 5]
    result = cli.json("evaluate", table(a=(standard, standard)), "--command", "tr -d x")
    outputs, references = [*standard[:7], "", ""], [standard]
    expected = [score(outputs, references).score for score in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)]
    assert [row["score"] for row in result["results"]] == pytest.approx(expected, abs=1e-3)


def test_an_unnamed_standard_is_the_gold_if_it_is_evidently_the_target(cli):
    data = table(a=(["I geh heid hoam"], ["Ich gehe heute heim"]))
    assert cli.json("evaluate", data, "--command", "rev", "--to", "de")["results"][0]["against"] == "gold"
    assert "add --source-lang ar" in cli("evaluate", data, "--command", "rev", "--to", "ar").stderr


def test_gold_gives_the_gap(cli):
    gold = sentences(30)
    standard, dialect = respelt(gold, 0.1), respelt(gold, 0.5)
    write_table("t.tsv", [("dialect", "standard", "reference"), *zip(dialect, standard, gold, strict=True)])
    result = cli.json("evaluate", "t.tsv", "--command", "cat", "--metric", "chrf")
    (row,), (on_standard, on_dialect) = (
        result["results"],
        (sacrebleu.corpus_chrf(s, [gold]).score for s in (standard, dialect)),
    )
    assert (row["score"], row["gap"]) == pytest.approx((on_dialect, on_standard - on_dialect), abs=1e-3)
    assert 0 < row["gap_low"] < row["gap"] < row["gap_high"]
    assert result["caveat"] is None


def test_into_the_standard_the_twin_is_gold_and_copying_the_baseline(cli, two):
    result = cli.json("evaluate", two, "--command", "rev", "--source-lang", "de", "--to", "deu", "--metric", "chrf")
    rows = [row for row in read_tsv(two) if row["variety"] == "near"]
    copied = sacrebleu.corpus_chrf([r["dialect"] for r in rows], [[r["standard"] for r in rows]]).score
    assert (result["results"][0]["against"], result["results"][0]["copy_score"]) == ("gold", round(copied, 4))
    assert [row["second"] for row in result["tests"] if row["kind"] == "copying"] == ["copying"] * 3
    assert result["systems"][0]["sentences"] == len({row["dialect"] for row in read_tsv(two)})


def test_the_word_behind_the_losses_is_found():
    standard = sentences(60)
    dialect = [f"{text} {'zwiderwurzn ' * 4 if n % 6 == 0 else 'gell' * (n % 2)}" for n, text in enumerate(standard)]
    record = dialex.evaluate(table(a=(dialect, standard)), commands="cat").record
    assert (record["costly_words"][0]["word"], record["costly_words"][0]["sentences"]) == ("zwiderwurzn", 10)
    assert all("zwiderwurzn" in row["dialect"] for row in record["worst_examples"])


def test_scores_are_correlated_with_dialectness():
    standard = sentences(40)
    data = table(**{f"v{n}": (respelt(standard, n / 6, n), standard) for n in range(5)})
    record = dialex.evaluate(data, commands="cat", metrics="chrf").record
    expected = np.corrcoef(*([row[key] for row in record["results"]] for key in ("score", "dialectness")))[0, 1]
    assert (record["correlations"][0]["pearson"], record["correlations"][0]["spearman"]) == (round(expected, 4), -1)
    t = abs(expected) * (3 / (1 - expected**2)) ** 0.5
    assert record["correlations"][0]["p"] == pytest.approx(2 * scipy.stats.t.sf(t, 3), rel=0.01)


def square(name, x):
    ring = [[x, 47], [x + 1, 47], [x + 1, 48], [x, 48], [x, 47]]
    return {"properties": {"id": x, "abbrev": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}


def test_the_page_ranks_draws_and_keeps_text_as_text(cli, page):
    standard, hostile = sentences(30), "<img src=x onerror=alert(1)> 5% a_b"
    data = table(**{hostile: (respelt(standard, 0.7), standard), "Elm": (respelt(standard, 0.1), standard)})
    write_table("groups.tsv", [("variety", "group"), (hostile, "BE"), ("Elm", "GL")])
    Path("map.json").write_text(json.dumps({"features": [square("BE", 7), square("gl", 8), square("TI", 9)]}))
    flags = "--command", "cat", "--groups", "groups.tsv", "--map", "map.json", "-o", "t.tex", "-o", "t.tsv"
    result = cli.json("evaluate", data, *flags)
    page.goto(Path(result["report"]).resolve().as_uri())
    panel = page.locator(".panel").first
    assert panel.locator(".ranking").first.locator("bdi").all_inner_texts() == ["Elm", hostile]
    assert {"Elm", hostile[:19] + "…"} <= set(panel.locator(".chart text").all_text_contents())
    shapes = sorted(panel.locator("[aria-label$=region] [clip-path]").all(), key=lambda one: one.bounding_box()["x"])
    low, high = "rgb(94, 201, 98)", "rgb(59, 82, 139)"
    assert [one.evaluate("one => one.style.fill") for one in shapes] == [low, high, "none"]
    assert r"\textless{}img src=x onerror=alert(1)\textgreater{} 5\% a\_b & 30" in Path("t.tex").read_text()
    assert [float(row["score"]) for row in read_tsv("t.tsv")] == [row["score"] for row in result["results"]]
    assert "No feature" in cli.error("evaluate", data, "--command", "cat", "--map", "map.json")
    assert "no GeoJSON" in cli.error("evaluate", data, "--command", "cat", "--map", data)


def test_the_same_run_writes_the_same_bytes(cli, two):
    outputs = []
    for _ in range(2):
        cli("evaluate", two, "--command", "rev", "--fresh")
        outputs.append({path.name: path.read_bytes() for path in Path("dialex-evaluation").iterdir()})
    assert outputs[0] == outputs[1]
