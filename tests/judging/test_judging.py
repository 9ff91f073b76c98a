"""Agreement, estimates and thresholds."""

from itertools import product
from pathlib import Path
from statistics import correlation, fmean

import pytest
from scipy.stats import binomtest

import dialex
from conftest import read_tsv
from dialex.judging.agreement import agreement
from dialex.sample import sample_dumps
from dialex.workspace.verdicts import Answer
from judges import fill, read_csv, with_candidates

pytestmark = pytest.mark.filterwarnings("ignore::dialex.errors.DialexWarning")


def answers(*judges):
    return [
        Answer("sentences", str(n), "", "", str(j), grade)
        for j, grades in enumerate(judges)
        for n, grade in enumerate(grades)
        if grade != "."
    ]


def by_definition(a, b):
    """Quadratic kappa and ordinal alpha for two judges, from their formulas."""
    kappa = 1 - fmean((x - y) ** 2 for x, y in zip(a, b, strict=True)) / fmean((x - y) ** 2 for x, y in product(a, b))
    pooled = a + b
    rank = {v: sum(p < v for p in pooled) + pooled.count(v) / 2 for v in set(pooled)}
    expected = sum((rank[x] - rank[y]) ** 2 for x, y in product(pooled, pooled)) / (len(pooled) * (len(pooled) - 1))
    alpha = 1 - fmean((rank[x] - rank[y]) ** 2 for x, y in zip(a, b, strict=True)) / expected
    return {"n": len(a), "exact": fmean(x == y for x, y in zip(a, b, strict=True)), "kappa": kappa, "alpha": alpha}


def test_an_unused_grade_keeps_its_distance():
    found = agreement(answers("5511254", "5151245"), "sentences")
    expected = by_definition([5, 5, 1, 1, 2, 5, 4], [5, 1, 5, 1, 2, 4, 5])
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-4)


def test_alpha_of_krippendorffs_own_example():
    """Four observers and twelve units with gaps, for which he gives 0.815 (ordinal) and 0.849 (interval)."""
    found = agreement(answers("123321412...", "1233224125.3", ".3332342251.", "12332441251."), "sentences")
    assert (found["alpha"], found["alpha_interval"]) == pytest.approx((0.815, 0.849), abs=1e-3)


def test_one_label_throughout_is_undefined(cli):
    for name in "ab":
        Path(f"{name}.csv").write_text("dialect,standard,Meaning\na,b,5\nc,d,5\ne,f,\ng,h,idk\n")
    found = cli.json("annotate", "import", "a.csv", "b.csv")["agreement"]
    assert [found[key] for key in ("n", "exact", "pearson", "kappa", "alpha")] == [2, 1, None, None, None]
    assert "kappa undefined" in cli("annotate", "import", "a.csv", "b.csv").stdout


@pytest.mark.parametrize("code", ["bar", "als"])
@pytest.mark.parametrize("kind", ["sentences", "words"])
def test_published_sheets(cli, shared, kind, code):
    import pandas as pd

    paths = sorted((shared / "judged" / kind / code).glob("*.csv"))
    values = dict(zip("12345", range(1, 6), strict=True)) if kind == "sentences" else {"no": 1, "yes": 2}
    judges = []
    for path in paths:
        frame = pd.read_csv(path, dtype=str, keep_default_na=False).drop(columns="Unnamed: 0", errors="ignore")
        frame = frame.drop_duplicates(list(frame.columns[:2]), keep="last").set_index(list(frame.columns[:2]))
        labels = frame.iloc[:, 0].str.strip().str.removesuffix(".0")
        judges.append(labels[labels.isin([*values, "idk", "n/a", "incomplete"])])
    a, b = pd.concat([labels.map(values) for labels in judges], axis=1).dropna().to_numpy().T.tolist()
    expected = by_definition(a, b) | {"pearson": correlation(a, b) if len(set(a)) > 1 < len(set(b)) else None}
    result = cli.json("annotate", "import", *paths)
    assert [judge["labels"] for judge in result["judges"]] == [labels.value_counts().to_dict() for labels in judges]
    assert {key: result["agreement"][key] for key in expected} == pytest.approx(expected, abs=1e-4)


def number(row):
    return int(row["Bavarian (dialect)"][1:])


def test_the_estimate_is_weighted_and_verdicts_do_not_flatter_it(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", 0.6 if n < 20 else 0.999, f"f{n}") for n in range(200)])
    cli("annotate", "export", "sentences", "-n", 40, "-o", "s.csv")
    result = cli.json("annotate", "import", fill("s.csv", lambda row: 1 if number(row) < 15 else 5))
    assert result["estimate"]["precision"] == 185 / 200  # Of the sheet, only 25 in 40 are right.
    band = result["strata"][0]
    assert (band["low"], band["high"]) == pytest.approx(
        tuple(binomtest(5, 20).proportion_ci(method="wilson")), abs=1e-4
    )
    cli("calibrate", "--precision", 0.9, "--apply")
    assert len(read_tsv(workspace / "bitext.tsv")) == 185
    assert cli.json("annotate", "import", "s.csv")["estimate"]["precision"] == 185 / 200


def test_a_pilot_and_the_rest_make_a_census(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", 0.999, "stub" if n < 5 else f"f{n}") for n in range(100)])
    cli("annotate", "export", "sentences", "-n", 3, "-o", "never-sent.csv", "--seed", 9)
    for sheet, size in (("pilot.csv", 4), ("main.csv", 99), ("stubs.csv", 99)):
        cli("annotate", "export", "sentences", "-n", size, "-o", sheet)
        result = cli.json("annotate", "import", fill(sheet, lambda row: 1 if number(row) < 30 else 5))
    assert (result["estimate"]["judged"], result["estimate"]["precision"]) == (100, 0.7)


def test_stubs_weigh_as_many_as_they_are(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", 0.999, "stub" if n < 90 else f"f{n}") for n in range(100)])
    cli("annotate", "export", "sentences", "-o", "s.csv")
    assert (
        cli.json("annotate", "import", fill("s.csv", lambda row: 1 if number(row) < 90 else 5))["estimate"]["precision"]
        == 0.1
    )


def test_an_estimate_says_what_it_does_not_cover(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", 0.6 if n < 10 else 0.999, f"f{n}") for n in range(40)])
    cli("annotate", "export", "sentences", "-o", "s.csv")
    assert (
        cli.json("annotate", "import", fill("s.csv", lambda row: 5 if number(row) < 10 else "idk"))["estimate"][
            "covered"
        ]
        == 0.25
    )


@pytest.fixture
def judged(cli, workspace):
    """Scores 0.01 to 1.00, all judged. Right are 0.10, and from 0.41 up all but 0.45 and 0.50."""
    with_candidates(workspace, [(f"d{n}", f"s{n}", n / 100, f"f{n}") for n in range(1, 101)])
    cli("annotate", "export", "sentences", "-o", "s.csv")
    cli("annotate", "import", fill("s.csv", lambda row: 4 if number(row) in {10, *range(41, 101)} - {45, 50} else 3))
    return workspace


def test_thresholds(cli, judged):
    best = cli.json("calibrate")
    assert (best["threshold"], best["applied"]) == (0.41, None)
    assert [best["on_the_judged"][key] for key in ("precision", "recall")] == pytest.approx(
        [58 / 60, 58 / 59], abs=1e-4
    )
    assert 0.9 < best["cross_validated"]["f1"] < best["on_the_judged"]["f1"]
    assert [cli.json("calibrate", "--precision", goal)["threshold"] for goal in (0.95, 1)] == [0.4, 0.51]
    assert "The threshold for the best F1 is 0.41" in cli("calibrate").stdout


def test_apply_rewrites_the_bitext_and_makes_the_lexicon_stale(cli, judged):
    assert cli.json("calibrate", "--apply")["stale"] == ["align"]
    assert {int(row["dialect"][1:]) for row in read_tsv(judged / "bitext.tsv")} == {10, *range(41, 101)} - {45, 50}
    assert "stale" in cli.json("lookup", "Joa")["warnings"][0]


@pytest.mark.slow
def test_verdicts_outlast_new_runs(cli, workspace):
    Path("a.csv").write_text(
        "dialect,standard,Meaning\nDe Kiach is 1720 baut worn.,Die Kirche wurde 1864 gebaut.,4\n"
        "De Haut isst ma ned mid.,Die Haut isst man nicht mit.,1\n"
    )
    Path("b.csv").write_text("dialect,standard,Translation\njoa,jahr,no\nstod,stadt,yes\n")
    assert cli.json("annotate", "import", "a.csv", "b.csv")["words"]["verdicts"]["wrong"] == 1
    mined = dialex.mine("bar", "de", dumps=sample_dumps(), method="spelling")
    dropped = mined.record["dropped"]["dialect_sentences"]
    assert (dropped["judged wrong"], len(mined.pairs) + sum(dropped.values())) == (
        1,
        mined.record["counts"]["dialect_sentences"],
    )
    assert {pair.dialect[:8] for pair in mined.pairs} & {"De Kiach", "De Haut "} == {"De Kiach"}
    assert ("joa", "jahr") not in {entry.key for entry in dialex.align(method="spelling").entries}
    assert ("stod", "stadt") in {entry.key for entry in dialex.align(method="spelling", threshold=1).entries}


@pytest.fixture
def judged_words(cli, workspace):
    """Half of the entries are judged, and right from a score of 0.9."""
    score = {(e.dialect, e.standard): e.score for e in dialex.Workspace(workspace).entries()}
    cli("annotate", "export", "words", "-n", 150, "-o", "w.csv")
    cli(
        "annotate",
        "import",
        fill("w.csv", lambda row: "yes" if score[row["Bavarian (dialect)"], row["German (standard)"]] >= 0.9 else "no"),
    )
    return score


def test_apply_rewrites_the_lexicon(cli, workspace, judged_words):
    result = cli.json("calibrate", "--words", "--apply")
    assert (0.9 <= result["threshold"] < 0.93, result["stale"]) == (True, [])
    assert (result["candidates"], "No figure speaks of them" in result["warnings"][0]) == (len(judged_words), True)
    kept = {(row["dialect"], row["standard"]) for row in read_tsv(workspace / "lexicon.tsv")}
    assert kept == {words for words, score in judged_words.items() if score >= result["threshold"]}
    assert cli.json("align", "--method", "spelling")["settings"]["threshold"] == result["threshold"]


def test_a_few_verdicts_count_at_once(cli, workspace):
    before = {row["id"] for row in read_tsv(workspace / "bitext.tsv")}
    cli("annotate", "export", "sentences", "-n", 3, "-o", "s.csv")
    cli("annotate", "import", fill("s.csv", lambda row: 1))
    wrong = before & {row["id"] for row in read_tsv(workspace / "judgements.tsv")}
    assert len(wrong) >= 2
    assert {row["id"] for row in read_tsv(workspace / "bitext.tsv")} == before - wrong
    assert cli.json("export", "jsonl", "-o", "out")["dropped"] == {"judged wrong": len(wrong)}
    assert f"{97 - len(wrong)} rows" in cli("calibrate", "--apply", "--threshold", 0.5).stdout


def test_too_few_judgements(cli, workspace):
    cli("annotate", "export", "sentences", "-n", 50, "-o", "s.csv")
    cli("annotate", "import", fill("s.csv", lambda row: 5))
    assert "Too few judgements: 50 right and 0 wrong" in cli.error("calibrate", "--apply")


def test_an_unreachable_precision(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", n / 100, f"f{n}") for n in range(1, 101)])
    cli("annotate", "export", "sentences", "-o", "s.csv")
    cli("annotate", "import", fill("s.csv", lambda row: 1 + 4 * (number(row) % 2)))
    assert "No threshold reaches" in cli.error("calibrate", "--precision", 0.95)


def test_encoders_side_by_side(cli, judged, tiny_bert, tiny_labse):
    from sentence_transformers import SentenceTransformer
    from sklearn.metrics import roc_auc_score

    models = cli.json("calibrate", "--compare", tiny_bert, tiny_labse, f"{tiny_labse}:mean")["models"]
    assert [model["model"] for model in models] == [
        f"{tiny_bert}:cls",
        f"{tiny_bert}:mean",
        tiny_labse,
        f"{tiny_labse}:mean",
    ]
    rows, plain = read_csv("s.csv"), SentenceTransformer(tiny_bert)
    cosines = plain.similarity_pairwise(
        *(plain.encode([row[c] for row in rows]) for c in ("Bavarian (dialect)", "German (standard)"))
    )
    assert models[1]["auc"] == pytest.approx(roc_auc_score([row["Meaning"] == "4" for row in rows], cosines), abs=0.01)
    assert "can't be loaded" in cli.error("calibrate", "--compare", tiny_bert, "./no-such-model")


def test_aligners_side_by_side(cli, judged_words, tiny_bert):
    result = cli.json("calibrate", "--words", "--compare", tiny_bert, tiny_bert)
    assert result["judged"] + result["left_out"] == 150
    assert result["judged"] > 120  # The inferred entries are left out.
    assert result["models"][0] == result["models"][1]
    assert min(result["models"][0]["mean_score"].values()) > 0


def test_the_report_shows_the_judgements(page, judged, judged_words):
    page.goto(dialex.write_report().resolve().as_uri())
    assert "59right" in page.locator("#judged-sentences .figure").all_text_contents()
    assert page.locator("#judged-sentences .spread").count() == 2
    assert page.locator("#judging .chart").get_by_text("F1").count() == 2
    assert "quartile 4" in page.text_content("#judged-words")


def test_simulated_judge(shared, tmp_path):
    from simulated_judge import simulate

    precision, recall = simulate(tmp_path, seeds=5)
    assert precision >= 0.93
    assert recall >= 0.5


def test_the_hint_aligns_again_as_before_and_the_estimate_says_what_chose_the_threshold(cli, workspace, judged_words):
    threshold = cli.json("calibrate", "--words", "--apply")["threshold"]
    hint = cli("calibrate", "--apply", "--threshold", 0.99).stdout.rpartition("Next: dialex ")[2].split()
    assert hint == ["align", "--method", "spelling", "--threshold", str(threshold), "-w", "bar-de"]
    cli(*hint)
    assert cli.json("report")["warnings"] == []
    assert "the estimate at it is optimistic" in (workspace / "report.html").read_text("utf-8")


def test_a_threshold_that_gains_nothing_is_not_advised(cli, workspace):
    with_candidates(workspace, [(f"d{n}", f"s{n}", 0.2 + 0.6 * (n % 2) + n / 1000, str(n)) for n in range(60)])
    cli("annotate", "export", "sentences", "-o", "s.csv")
    assert "holds no answers" in cli.json("annotate", "import", "s.csv")["warnings"][0]
    cli("annotate", "import", fill("s.csv", lambda row: 1 + 4 * (int(list(row.values())[1][1:]) % 2)))
    assert "no gain, so keep the threshold" in cli("calibrate").stdout
    cli("calibrate", "--threshold", 0.5, "--apply")
    assert not any("optimistic" in note for note in cli.json("annotate", "import", "s.csv")["warnings"])
