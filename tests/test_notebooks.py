"""pandas' objects as arguments, and results as a notebook shows them."""

import inspect
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sacrebleu

import dialex
from dialex.results import Result
from dialex.sample import sample_dumps
from evaluations import respelt, sentences

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

GOLD = sentences(12)
DIALECT, STANDARD, OTHER, GOOD, BAD = (respelt(GOLD, share) for share in (0.6, 0.05, 0.3, 0.2, 0.9))
LINES = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "array": np.array,
    "index": pd.Index,
    "series": pd.Series,
    "filtered": lambda lines: pd.Series(lines, range(2 * len(lines), 0, -2), dtype="string"),
    "labelled": lambda lines: pd.Series(lines, [f"id{n}" for n in range(len(lines))]),
    "categories": lambda lines: pd.Series(lines, dtype="category"),
    "column": lambda lines: pd.DataFrame({"x": lines}),
}
each_form = pytest.mark.parametrize("form", LINES.values(), ids=LINES)


def chrf(hypotheses, *references):
    return pytest.approx(sacrebleu.corpus_chrf(hypotheses, references).score, abs=1e-4)


def scores(*data, **flags):
    results = dialex.evaluate(*data, metrics="chrf", **flags).results
    return dict(zip(results["system"], results["score"], strict=True))


@each_form
def test_lines_in_any_form_score_as_in_sacrebleu(form):
    for flags in (
        {"references": form(GOLD)},
        {"reference": form(GOLD)},
        {"references": [form(GOLD)]},
        {"data": form(DIALECT), "references": form(GOLD)},
        {"data": form(DIALECT), "standard": form(STANDARD), "reference": form(GOLD)},
        {"data": form(DIALECT), "standard": form(STANDARD), "standard_hypotheses": form(GOLD)},
    ):
        assert [*scores(hypotheses=form(GOOD), **flags).values()] == [chrf(GOOD, GOLD)]


def test_columns_are_systems_and_references():
    frame = pd.DataFrame({"org/good": GOOD, "bad v1.0": BAD, "a": GOLD, "b": OTHER})
    wanted = {"org-good": chrf(GOOD, GOLD, OTHER), "bad v1.0": chrf(BAD, GOLD, OTHER)}
    systems = frame[["org/good", "bad v1.0"]]
    for hypotheses in (systems, systems.to_dict("list"), [frame["org/good"], frame["bad v1.0"]]):
        assert scores(hypotheses=hypotheses, references=frame[["a", "b"]]) == wanted
    assert scores(hypotheses=[GOOD, BAD], references=[GOLD, OTHER], names=systems.columns.str[:3]) == {
        "org": wanted["org-good"],
        "bad": wanted["bad v1.0"],
    }


def test_a_table_takes_lines_beside_it_and_a_missing_row_shifts_nothing():
    frame = pd.DataFrame({"dialect": DIALECT, "standard": STANDARD, "reference": OTHER, "gold": GOLD, "mine": GOOD})
    frame.loc[3], frame.loc[11, "mine"] = None, None
    good, gold, other = ([*lines[:3], *lines[4:]] for lines in ([*GOOD[:11], ""], GOLD, OTHER))
    assert scores(frame, hypotheses=frame["mine"]) == {"mine": chrf(good, other)}
    assert scores(frame, hypotheses=frame["mine"], references=frame["gold"]) == {"mine": chrf(good, gold)}
    Path("gold.txt").write_text("\n".join(GOLD))
    assert scores(frame["dialect"], hypotheses=frame["mine"], references="gold.txt") == {"mine": chrf(good, gold)}


def test_several_series_are_varieties():
    for data, names in (
        ([pd.Series(GOOD, name="Bern"), pd.Series(BAD, name="Chur")], ["Bern", "Chur"]),
        ([GOOD, BAD], ["lines-1", "lines-2"]),
    ):
        results = dialex.evaluate(data, references=GOLD, commands="cat", metrics="chrf").results
        assert results["variety"].tolist() == names
        assert results["score"].tolist() == [chrf(GOOD, GOLD), chrf(BAD, GOLD)]


def test_commas_in_a_single_column_are_text():
    frame = pd.DataFrame({"dialect": ['Jo, "so", isch es', "Nei, so, nöd"]})
    assert dialex.dialectness(frame, vocabulary=pd.Series(["so", "es", "jo"])).results[0]["level"] == round(300 / 7, 4)


def test_a_translation_stays_a_line_whatever_it_looks_like():
    for first in ('{"text": "a"}', "<html>", "<?xml version='1.0'?>", "WEBVTT", "a\rb\nc", "\\lx a"):
        lines = [first, *GOOD[1:]]
        assert scores(hypotheses=pd.Series(lines), references=GOLD) == {"lines": chrf(lines, GOLD)}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"hypotheses": pd.Series(GOOD).sort_values()}, "another order"),
        ({"hypotheses": [pd.Series(GOOD)[::-1]]}, "another order"),
        ({"hypotheses": GOOD[1:]}, "has 11 lines"),
        ({"hypotheses": set(GOOD)}, "not a set"),
        ({"hypotheses": dict(enumerate(GOOD))}, "not a dict"),
        ({"hypotheses": ["mine.en", "out/yours"]}, "mine.en can't be read"),
        ({"reference": pd.DataFrame({"a": GOLD, "b": GOLD})}, "2 columns"),
        ({"references": GOLD[1:]}, "12 rows, but its reference has 11"),
        ({"vocabulary": [text * 20 for text in GOLD]}, "Pass lines as a Series"),
        ({"metrics": pd.Series([1])}, "`metrics` must be"),
    ],
)
def test_what_could_be_misread_is_refused(flags, message):
    with pytest.raises(dialex.DialexError, match=message):
        dialex.evaluate(pd.DataFrame({"dialect": DIALECT, "reference": GOLD}), **{"hypotheses": GOOD} | flags)


@each_form
def test_other_functions_take_lines_in_any_form(form):
    dialect, standard = ["D Chatz isch chli.", "De Hund isch gross."], ["Die Katze ist klein.", "Der Hund ist gross."]
    aligned = dialex.align("w", bitext=form(dialect), standard=form(standard), method="spelling")
    assert [(pair.dialect, pair.standard) for pair in aligned.workspace.pairs()] == [
        *zip(dialect, standard, strict=True)
    ]
    found = dialex.dialectness(form(dialect), standard=form(standard), held_out=form(["Der Hund bellt laut."]))
    assert (found.results[0]["level"], found.results[0]["floor"]) == (75, 50)


@pytest.mark.parametrize("form", [pd.Series, Counter, lambda words: pd.Series(words).value_counts()])
def test_a_vocabulary_may_have_counts(form):
    found = dialex.dialectness([("D Chatz isch chli", "")], vocabulary=form(["chli", "isch", "isch", "D"]))
    assert found.results[0]["level"] == 25


@pytest.mark.parametrize("form", [np.array, pd.Series, pd.Index, iter, set, lambda names: dict.fromkeys(names).keys()])
def test_names_may_come_in_any_collection(workspace, form):
    names = ["Nordbairisch", "Südbairisch"]
    found = dialex.evaluate(commands=form(["cat"]), metrics=form(["ter"]), varieties=form(names), limit=np.int64(9))
    assert (set(found.results["variety"]), found.results["n"].sum()) == (set(names), 9)
    dialex.write_evaluation(found)
    assert dialex.table(runs=form(["cat"]), systems=form(["cat"]), metrics=form(["ter"])) == dialex.table()
    kinds = dialex.Workspace(workspace).lexicon["kind"]
    assert dialex.export("muse", "out", kinds=form(["word"])).records == (kinds == "word").sum()
    assert len(dialex.export_sheets("words", "s.csv", judges=form(["A", "B"]), size=8, overlap=2).sheets) == 2
    assert dialex.describe(authors=form(["A", "B"])).authors == ("A", "B")
    assert dialex.regions(names=form(names)).tests == dialex.regions(names=names).tests


def test_each_kind_of_result_has_a_summary():
    functions = filter(inspect.isfunction, (getattr(dialex, name) for name in dialex.__all__))
    kinds = {kind for function in functions if isinstance(kind := function.__annotations__["return"], type)}
    assert {kind.__name__ for kind in kinds if not issubclass(kind, Result)} == {"Path", "Publication", "int", "str"}


def test_a_result_shows_its_sizes_and_not_its_contents():
    done = dialex.run("bar", "de", dumps=sample_dumps(), method="spelling")
    lines = Path("bar-de/bitext.tsv").read_text("utf-8").splitlines()[1:]
    assert f".pairs      {len(lines)} items\n" in repr(done.mined)
    assert ".bitext     DataFrame" in repr(done.mined)
    long, figures = "De Stod is kloa. " * 200, dialex.calibrate(kind="words", threshold=0.5, apply=True)
    for result in (done, done.aligned, dialex.lookup("*"), dialex.tag([long]), dialex.normalize([long] * 9), figures):
        assert 50 < len(repr(result)) < 1500
        assert max(map(len, repr(result).splitlines())) < 120
    assert json.loads(json.dumps(figures))["threshold"] == 0.5
    assert repr(done.mined.workspace) == "Workspace('bar-de')"
    found = dialex.evaluate(hypotheses=pd.Series(GOOD, name="mine"), references=GOLD, metrics="chrf")
    assert f"chrf {sacrebleu.corpus_chrf(GOOD, [GOLD]).score:.1f} (" in repr(found)
    dialex.write_evaluation(found)
    assert dialex.table()._repr_markdown_().startswith("| ")


def test_a_long_list_of_scores_shows_its_first_and_is_still_a_list():
    scores = dialex.score_words([("Haus", "")] * 2000)
    assert repr(scores) == f"[{'0.0, ' * 10}… 2,000 items]"
    assert scores == json.loads(str(scores)) == json.loads(json.dumps(scores)) == [0.0] * 2000
