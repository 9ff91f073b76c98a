"""Tables and figures for print."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import sacrebleu
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import dialex
from conftest import read_tsv
from evaluations import respelt, sentences
from judges import fill

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

STANDARD = sentences(30)
AWKWARD = r"[50% $x_1$ & \end{tabular} | <b>*a*"
SYSTEMS = {
    "good": lambda text: text,
    "close": lambda text: text + " x" * (text == STANDARD[0]),
    AWKWARD: lambda text: text[:20],
}


@pytest.fixture
def evaluated():
    """Two languages in CODET's layout."""
    for language, varieties in (("Swiss_German", ["Aarau,AG", "Bern,BE", "Chur,GR"]), ("Italian", ["Bari", "Roma"])):
        (folder := Path("codet", language)).mkdir(parents=True)
        files = {name: respelt(STANDARD, 0.1 * n) for n, name in enumerate(varieties)}
        # A standard that equalled the gold would bring in copying as a baseline.
        for name, texts in (files | {"Standard": [f"{text} so" for text in STANDARD]}).items():
            (folder / f"{name}.{'ita' if language == 'Italian' else 'deu'}").write_text("\n".join(texts))
        (folder / "Reference.eng").write_text("\n".join(STANDARD))
    found = dialex.evaluate("codet", functions=list(SYSTEMS.values()), names=list(SYSTEMS), metrics=["chrf", "ter"])
    dialex.write_evaluation(found)
    return found


@pytest.fixture
def drawn(monkeypatch):
    """The figures that were saved."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: (figures.append(self), save(self, *a, **k)))
    return figures


def test_the_table_has_languages_the_best_and_significance(cli, evaluated):
    cli("table", "-o", "t.tsv")
    rows = read_tsv("t.tsv")
    assert [(row["language"], row["variety"]) for row in rows[1:4]] == [
        ("Italian", "Roma"),
        ("Italian", "all Italian"),
        ("Swiss German", "Aarau,AG"),
    ]
    assert float(rows[1]["good"]) == round(sacrebleu.corpus_chrf(respelt(STANDARD, 0.1), [STANDARD]).score, 4)
    marks = [(row["metric"], row["best"], row["significantly_worse"]) for row in rows if row["variety"] == "Bari"]
    assert marks == [("chrf", "good", AWKWARD), ("ter", "good", AWKWARD)]
    assert "There is no system 'bad'" in cli.error("table", "--system", "bad")


def test_a_region_has_the_unweighted_mean_of_its_varieties(cli, drawn):
    texts = {"Bern": respelt(STANDARD, 0.1), "Thun": respelt(STANDARD, 0.5)[:9], "Chur": respelt(STANDARD, 0.3)}
    rows = [(*pair, name) for name in texts for pair in zip(texts[name], STANDARD, strict=False)]
    rows.append((STANDARD[0], STANDARD[0], "Vaduz"))
    systems = {"same": lambda text: text, "short": lambda text: text[:20]}
    systems["stuck"] = lambda text, variety: "a" if variety == "Thun" else text[:9]
    groups = {"Bern": "West", "Thun": "West", "Chur": "East & <co>"}
    flags = {"functions": systems.values(), "names": systems.keys(), "to": "de", "source_lang": "de", "metrics": "chrf"}
    dialex.write_evaluation(dialex.evaluate(rows, groups=groups, **flags))
    assert "in no region, and so are left out: Vaduz" in cli("table", "--level", "region", "-o", "t.tsv").stderr
    east, west = read_tsv("t.tsv")
    assert [(row["region"], row["varieties"], row["n"]) for row in (east, west)] == [
        ("East & <co>", "1", "30"),
        ("West", "2", "39"),
    ]
    for column, system in (("copying", "same"), ("same", "same"), ("short", "short")):
        outputs = (list(map(systems[system], texts[name])) for name in ("Bern", "Thun"))
        scores = [sacrebleu.corpus_chrf(own, [STANDARD[: len(own)]]).score for own in outputs]
        assert float(west[column]) == pytest.approx(sum(scores) / 2, abs=2e-4)
    assert (west["best"], west["collapsed"], east["collapsed"]) == ("same; copying", "stuck", "")
    table = dialex.table(level="region", systems="short")
    assert "not tested" in table
    assert "Holm" not in table
    cli("figure", "scores", "--level", "region", "-o", "f.svg")
    assert {tick.get_text() for tick in drawn[-1].axes[0].get_yticklabels()} == set(groups.values())


def test_a_level_is_one_that_the_run_has(cli, evaluated):
    assert dialex.table(level="region") == dialex.table(level="Canton") != dialex.table(level="variety")
    assert "--level takes variety or canton" in cli.error("table", "--level", "country")
    dialex.write_evaluation(dialex.evaluate("codet/Italian", commands="cat", metrics="chrf"))
    assert "--groups" in cli.error("table", "--level", "region")


def test_the_tests_are_a_dataframe_with_the_earlier_runs_systems(evaluated):
    later = dialex.evaluate("codet", functions=str.upper, metrics="chrf")
    dialex.write_evaluation(later)
    assert later.tests["p_holm"].tolist() == [
        float(r["p_holm"]) for r in read_tsv("dialex-evaluation/evaluation-tests.tsv")
    ]
    row = later.tests.query("kind == 'systems' and variety == 'Bari' and first == 'upper' and second == 'good'")
    upper = sacrebleu.corpus_chrf([text.upper() for text in STANDARD], [STANDARD]).score
    assert row["difference"].tolist() == pytest.approx([upper - 100], abs=1e-4)
    assert set(later.regions["region"]) == {"AG", "BE", "GR"}
    assert later.overall["n"].tolist() == [60, 90]
    alone = dialex.evaluate(references=[STANDARD], hypotheses=[STANDARD], metrics="chrf", alone=True)
    for name in ("tests", "regions", "overall"):
        assert getattr(alone, name).empty
        assert list(getattr(alone, name)) == list(getattr(later, name))


def test_names_stay_text_in_markdown(evaluated):
    page = MarkdownIt().enable("table").render(dialex.table(metrics="chrf"))
    assert r">[50% $x_1$ &amp; \end{tabular} | &lt;b&gt;*a*</th>" in page
    assert "<strong>100.0</strong>" in page


def test_systems_with_their_own_pseudo_references_are_not_ranked():
    data = list(zip(respelt(STANDARD, 0.3), STANDARD, strict=True))
    dialex.write_evaluation(dialex.evaluate(data, commands=["cat", "cut -c1-9"], average="sentences"))
    assert "**" not in (table := dialex.table())
    assert "Mean sentence chrF against a pseudo-reference" in table
    assert "are not ranked" in table


def test_a_tiny_loss_is_no_negative_zero(cli):
    standard = sentences(400)
    dialect = [standard[0] + "e", *standard[1:]]
    rows = [{"dialect": s, "standard": d, "reference": s} for d, s in zip(dialect, standard, strict=True)]
    found = dialex.evaluate(rows, commands="cat", metrics="chrf")
    assert -0.05 < found.record["results"][0]["gap"] < 0
    dialex.write_evaluation(found)
    assert "$0.0$" in Path("dialex-evaluation/evaluation.tex").read_text()
    assert "-0.0<" not in Path("dialex-evaluation/report.html").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_the_latex_compiles_and_fits_a_two_column_paper(evaluated):
    dialex.table("wide.tex", intervals=True)
    dialex.table("cantons.tex", level="canton")
    shutil.copy("dialex-evaluation/evaluation.tex", "all.tex")
    rows = [(text, text, f"Zürich {n}") for n in range(45) for text in STANDARD[:2]]
    dialex.write_evaluation(dialex.evaluate(rows, commands="cat", metrics="chrf"))
    dialex.table("long.tex")
    assert "Part 2 of 2" in Path("long.tex").read_text()
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx,longtable}"
        r"\begin{document}\input{wide}\input{cantons}\input{long}\onecolumn\input{all}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], input=b"", capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout
    assert b"too large" not in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_scores_are_drawn_with_their_intervals_the_same_each_time(cli, evaluated, drawn, ending, start):
    for name in "ab":
        cli("figure", "scores", "--system", AWKWARD, "-o", f"{name}.{ending}")
    assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()
    assert Path(f"a.{ending}").read_bytes().startswith(start)
    (axes,) = drawn[0].axes
    places = {tick.get_text(): n for n, tick in enumerate(axes.get_yticklabels())}
    lines = [line.get_xydata().tolist() for line in axes.lines]
    for row in evaluated.results.query("system == @AWKWARD and metric == 'chrf'").itertuples():
        assert [row.score, places[row.variety]] in lines[0]
        assert [[row.low, places[row.variety]], [row.high, places[row.variety]]] in lines


def test_the_map_has_a_legend_and_shades_regions_by_score(cli, evaluated, drawn):
    assert "Give --map" in cli.error("figure", "map", "-o", "m.png")
    features = [
        {"properties": {"canton": name}, "geometry": {"type": "Polygon", "coordinates": [[[n, 0], [n + 1, 0], [n, 1]]]}}
        for n, name in enumerate(["AG", "GR", "TI"])
    ]
    Path("m.geojson").write_text(json.dumps({"features": features}))
    cli("figure", "map", "--map", "m.geojson", "--system", "good", "-o", "m.png")
    (axes, bar), worst = drawn[0].axes, sacrebleu.corpus_chrf(respelt(STANDARD, 0.2), [STANDARD]).score
    assert (bar.get_xlabel(), bar.get_xlim()) == ("chrF", pytest.approx((worst, 100), abs=1e-4))
    west, middle, _ = sorted(axes.patches, key=lambda patch: patch.get_path().vertices[:, 0].min())
    assert west.get_facecolor()[1] > 0.9 > 0.1 > middle.get_facecolor()[1]  # Yellow, and dark violet.
    assert [text.get_text() for text in drawn[0].legends[0].texts] == ["No data"]


@pytest.mark.slow
def test_dialectness_is_drawn_against_score(cli, evaluated, drawn):
    cli("figure", "dialectness", "--system", "good", "--metric", "ter", "-o", "d.svg")
    rows = evaluated.results.query("system == 'good' and metric == 'ter' and corpus == 'Swiss_German'")
    assert drawn[0].axes[1].lines[0].get_xydata().tolist() == rows[["dialectness", "score"]].to_numpy().tolist()
    assert [text.get_text() for text in drawn[0].axes[1].texts] == list(rows["variety"])
    cli("figure", "dialectness", "-o", "d.svg")
    scales = [axes.get_ylim() for axes in drawn[1].axes]
    assert scales[0] == scales[1] == scales[2] != scales[3] == scales[5]
    assert scales[0][0] < evaluated.results.query("metric == 'chrf' and corpus == 'Italian'")["score"].min()
    assert scales[0][1] >= 100


def test_the_figures_of_judgements_and_the_lexicon(cli, workspace, drawn):
    assert "dialex annotate" in cli.error("figure", "grades", "-o", "g.png")
    assert "dialex annotate" in cli.error("figure", "precision", "-o", "p.png")
    dialex.export_sheets("sentences", "s.csv", size=20)
    grades = iter("5" * 15 + "2" * 5)
    dialex.import_sheets([fill("s.csv", lambda _: next(grades))])
    dialex.export_sheets("words", "w.csv", size=40, kinds="sound", evidence="linked")
    dialex.import_sheets([fill("w.csv", lambda _: "yes")])
    for kind in ("grades", "edit-distance", "precision"):
        cli("figure", kind, "-o", f"{kind}.png")
    by_grade, distances, precision = ([tick.get_text() for tick in one.axes[0].get_xticklabels()] for one in drawn)
    assert by_grade == ["2\nn = 5", "5\nn = 15"]
    lexicon = dialex.Workspace(workspace).lexicon.query("evidence == 'linked'").groupby("quartile")["edit_distance"]
    assert distances == [f"{quartile}\nn = {size}" for quartile, size in lexicon.size().items()]
    heights = {tuple(line.get_ydata()) for line in drawn[1].axes[0].lines}
    assert all((median, median) in heights for median in lexicon.median())
    assert sum(int(tick.split()[-1]) for tick in precision) == 40
    assert drawn[2].axes[0].lines[0].get_xydata().tolist() == [[1, 1], [2, 1], [3, 1], [4, 1]]
    assert [text.get_text() for text in drawn[2].legends[0].texts] == ["sound"]
