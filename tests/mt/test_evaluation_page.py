"""An evaluation, as its readers meet it in a browser: nothing that matters is only in a tooltip or the terminal."""

import json
import warnings
from pathlib import Path

import pytest

import dialex
from conftest import write_table
from evaluations import respelt, sentences, table
from lexicons import squares
from pages import LOOKS, faults, texts, uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

REGIONS = [f"R{n}" for n in range(10)]
MUTE = {"commands": (), "functions": lambda line: ""}


def evaluated(places=30, count=25, **options):
    """The later a place, the more it respells. The last lies in no region, and the map's `Lake` has no place."""
    standard = sentences(count)
    data = table(**{f"Place {n}x": (respelt(standard, 0.1 + n / 40, n), standard) for n in range(places)})
    groups = [(f"Place {n}x", REGIONS[n * 10 // places]) for n in range(places - 1)]
    options = {"commands": "cat", "groups": write_table("groups.tsv", [("variety", "group"), *groups])} | options
    return dialex.evaluate(data, metrics="chrf", map=squares(*REGIONS, "Lake"), **options)


def test_the_ranking_is_whole_and_the_intervals_and_names_are_in_sight(page):
    evaluation = evaluated()
    page.goto(uri(dialex.write_evaluation(evaluation)))
    ranked = sorted(evaluation.record["results"], key=lambda row: -row["score"])
    (whole,) = evaluation.record["overall"]
    assert "{score:.1f}chrF of cat ({low:.1f}–{high:.1f})".format_map(whole) in texts(page, "#evaluation .figure")
    ranking = page.locator(".ranking").first
    assert [row.split()[:5] for row in ranking.locator("tbody tr").all_inner_texts()] == [
        [*row["variety"].split(), "25", f"{row['score']:.1f}", f"{row['low']:.1f}–{row['high']:.1f}"] for row in ranked
    ]
    assert ranking.evaluate("table => table.parentNode.scrollHeight <= table.parentNode.clientHeight")
    assert sorted(texts(page, "[aria-label='chrF by region'] text")) == REGIONS
    assert any(text.startswith("Place") for text in texts(page, "[aria-label$=dialectness] text"))

    scores = {row["region"]: row["score"] for row in evaluation.record["regions"]}
    best = sorted(scores, key=scores.get, reverse=True)
    fifths = zip(("Highest", "High", "Middle", "Low", "Lowest"), best[::2], best[1::2], strict=True)
    legend = [f"{name}, {scores[b]:.1f}–{scores[a]:.1f}: {a}, {b}" for name, a, b in fifths]
    assert texts(page, ".legend li") == [*legend, "No data: Lake"]
    colours = page.eval_on_selector_all(".legend i", "all => all.map(i => getComputedStyle(i).backgroundColor)")
    assert len(set(colours)) == 6


def test_the_page_has_the_terminals_warnings(page, workspace):
    systems = {"commands": (), "functions": [lambda line: "", lambda line: "the same"], "names": ["mute", "stuck"]}
    with pytest.warns(dialex.DialexWarning) as caught:
        evaluation = evaluated(10, 12, workspace=workspace, **systems)
    warned = list(dict.fromkeys(str(warning.message) for warning in caught if warning.category is dialex.DialexWarning))
    for words in ("empty translations", "has collapsed", "in none: Place 9x"):
        assert any(words in warning for warning in warned), words
    dialex.write_evaluation(evaluation)
    for path in (dialex.write_report(workspace), dialex.write_evaluation(evaluation, "own.html")):
        page.goto(uri(path))
        assert texts(page, "#evaluation .warning")[: len(warned)] == warned


def test_warnings_are_kept_though_the_caller_hides_them_and_do_not_reach_the_next_run():
    with warnings.catch_warnings(action="ignore"):
        mute, plain = (" ".join(evaluated(10, 12, **system).record["warnings"]) for system in (MUTE, {}))
    assert ("empty translations" in mute, "empty translations" in plain) == (True, False)


def test_an_evaluation_that_stored_no_warnings_gets_those_of_its_scores(page, workspace):
    dialex.write_evaluation(evaluated(10, 12, workspace=workspace, **MUTE))
    stored = json.loads((path := Path(workspace, "evaluation.json")).read_text("utf-8"))
    path.write_text(json.dumps({key: value for key, value in stored.items() if key != "warnings"}))
    page.goto(uri(dialex.write_report(workspace)))
    assert any("empty translations" in warning for warning in texts(page, "#evaluation .warning"))


def test_names_in_charts_stay_text(page):
    standard, name = sentences(25), '<g id="a"><b>$x$ 粤'
    data = table(**{name: (respelt(standard, 0.7), standard), "Elm": (respelt(standard, 0.1), standard)})
    page.goto(uri(dialex.write_evaluation(dialex.evaluate(data, commands="cat", metrics="chrf", map=squares(name)))))
    assert texts(page, ".chart text").count(name) == 2


def test_it_is_accessible(page):
    page.goto(uri(dialex.write_evaluation(evaluated(10, commands=["cat", "rev"], reference_system="cat"))))
    page.eval_on_selector_all("details", "all => all.forEach(one => one.open = true)")
    assert [faults(page, *look) for look in LOOKS] == [[]] * len(LOOKS)
