"""Untranslated text and word lists as sources. The samples are model-written."""

from itertools import pairwise
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from dialex.cli.app import app
from typer.testing import CliRunner

import dialex
from conftest import contents, write_table
from dialex.formats.word_lists.cells import words_in
from dialex.sample import sample_dumps
from dialex.workspace.unpaired import listed_pairs, untranslated
from saving import with_lines

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

LINES = ["Jo, de Kiach is oid, oba schee.", "Naa, da Woid is groß, und finsta.", "Mei, d Muich is sauer, leida."]
PAIRS = [
    ("dialect", "standard"),
    ("De Kiach is oid.", "Die Kirche ist alt."),
    ("Da Woid is groß.", "Der Wald ist groß."),
]
QUICK = ("--method", "spelling", "-w", "bar-de")


def stored(folder="bar-de"):
    found = dialex.Workspace(folder)
    return untranslated(found, found.sources, []), listed_pairs(found, found.sources)


def sentences_of(text, languages=("bar", "de")):
    dialex.align("w", dialect_text=text, languages=languages, infer=False)
    return stored("w")[0]


def listed_in(*lines, name="list.csv"):
    dialex.align("bar-de", dictionary=with_lines(name, *lines))
    return stored()[1]


def described(folder="bar-de"):
    return {source["name"]: source for source in dialex.Workspace(folder).sources}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.txt", LINES),
        ("a.txt", [" ".join(LINES[:2]), "", f"\t{LINES[2]}"]),
        ("a.csv", LINES),
        ("a.csv", ["text", *LINES]),
        ("a.csv", ["Gschicht", *(f'"{line}"' for line in LINES)]),
        ("a.csv", ["Mei Sammlung;;", "Nr;Bairisch;Ort", *(f"{n};{line};Minga" for n, line in enumerate(LINES))]),
        ("a.csv", [f'{n},"{line}"' for n, line in enumerate(LINES)]),
        ("a.txt", ["id,sentence", *(f'{n},"{line}"' for n, line in enumerate(LINES))]),
        ("a.txt", [f"12:0{n}\tAnna\t{line}" for n, line in enumerate(LINES)]),
        ("a.tsv", ["who\tsaid", *(f"Anna\t{line}" for line in LINES)]),
        ("a.tsv", ["Deutsch\tBairisch", *(f"Das ist ein viel längerer Satz als der.\t{line}" for line in LINES)]),
    ],
)
def test_text_gives_the_same_sentences_however_it_is_saved(name, lines):
    assert [row.dialect for row in sentences_of(with_lines(name, *lines))] == LINES


@pytest.mark.parametrize(
    "lines",
    [
        ["Bairisch, Deutsch, Text", *LINES],
        ["jo;i kimm glei hoam", "naa;des mog i ned", "mei;is des schee do"],
        ['"Kimm, sogt a, glei', "und, wos, dann"],
    ],
)
def test_prose_is_never_cut_as_a_table(lines):
    assert [row.dialect for row in sentences_of(with_lines("a.txt", *lines))] == lines


@pytest.mark.parametrize(
    "make",
    [list, tuple, iter, pd.Series, lambda lines: pd.DataFrame({"text": lines}), lambda lines: ["\n".join(lines), None]],
)
def test_text_may_be_in_memory(make):
    assert [row.dialect for row in sentences_of(make(LINES))] == LINES


def test_a_column_of_language_names_is_no_header():
    lines = ["Servus, wia gehts?", *LINES]
    assert [row.dialect for row in sentences_of(with_lines("a.tsv", *(f"Bairisch\t{line}" for line in lines)))] == lines


def test_a_list_of_file_names_is_not_taken_for_text():
    assert [row.source for row in sentences_of([with_lines("a.txt", LINES[0]), with_lines("b.txt", LINES[1])])] == [
        "a",
        "b",
    ]
    with pytest.raises(dialex.DialexError, match=r"lost\.txt can't be read"):
        sentences_of(["lost.txt"])


def test_a_table_keeps_its_columns_and_its_own_variety_wins(cli):
    book = openpyxl.Workbook()
    for row in [("Dialect", "Text", "Page", "Region"), ("Nord", "Servus\nGriaß di", "p1", "Opf"), ("", LINES[0])]:
        book.active.append(row)
    book.save("a.xlsx")
    cli("align", "--dialect-text", "a.xlsx", "--variety", "Mitte", *QUICK)
    assert [(row.dialect, row.variety, row.dialect_title, row.extra) for row in stored()[0]] == [
        (
            "Servus",
            "Nord",
            "p1",
            (
                ("Page", "p1"),
                ("Region", "Opf"),
            ),
        ),
        (
            "Griaß di",
            "Nord",
            "p1",
            (
                ("Page", "p1"),
                ("Region", "Opf"),
            ),
        ),
        (LINES[0], "Mitte", "", ()),
    ]
    cli("align", "--dialect-text", "a.xlsx", "--add", *QUICK)
    assert stored()[0][-1].variety == "Mitte"


def test_repeats_and_rows_with_no_words_are_counted_and_a_transcript_is_cut(cli):
    transcript = " ".join(f"und dann hod a {n} moi gsogt" for n in range(200))
    done = cli.json("align", "--dialect-text", with_lines("a.txt", "Servus", "12:30", "Servus", transcript), *QUICK)
    first, *pieces = stored()[0]
    assert (first.dialect, first.repeats, done["dropped"]["text"]) == ("Servus", 2, {"no words": 1})
    assert " ".join(row.dialect for row in pieces) == transcript
    assert max(len(row.dialect) for row in pieces) <= 250


def test_other_scripts_are_cut_at_their_own_stops():
    assert len(sentences_of(["佢哋喺度食飯。你去邊度呀？我唔知。"], ("zh-yue", "zh"))) == 3


def test_unusable_text_is_refused_with_a_remedy(cli):
    assert "--languages bar de" in cli.error("align", "--dialect-text", with_lines("a.txt", *LINES))
    assert "holds no words" in cli.error("align", "--dialect-text", with_lines("b.txt", "", "12"), *QUICK)
    two = with_lines("c.tsv", *(f"{line}\t{line}" for line in LINES))
    assert "`text`" in cli.error("align", "--dialect-text", two, *QUICK)
    assert "`text`" in cli.error(
        "align", "--dialect-text", with_lines("d.csv", "id,region", "1,Tirol", "2,Wien"), *QUICK
    )
    assert "line 2" in cli.error("align", "--dialect-text", with_lines("e.txt", "id,text", f"1,{LINES[0]}"), *QUICK)
    assert "there are none" in cli.error("align", "--dialect-text", "a.txt", "--paper", "-w", "bar-de")
    assert not Path("bar-de/manifest.json").exists()


@pytest.fixture
def files():
    write_table("p.tsv", PAIRS), with_lines("t.txt", *LINES), with_lines("d.tsv", "dialect\tstandard", "Gaudi\tSpaß")


@pytest.mark.parametrize(
    ("typed", "licences"),
    [
        ("--dictionary d.tsv --dialect-text t.txt --bitext p.tsv --name D --name T --name P", "P: T: D:"),
        ("--dictionary d.tsv --name D --dialect-text t.txt --bitext p.tsv --name P --licence L", "P:L t:L D:L"),
        ("--dictionary d.tsv --licence A --dialect-text t.txt --licence B --bitext p.tsv", "p: t:B d:A"),
        ("--dictionary d.tsv --licence A --dialect-text t.txt --name T", "T: d:A"),
        ("--name D --dictionary d.tsv --name T --dialect-text t.txt", "T: D:"),
    ],
)
def test_a_credit_lands_on_the_file_that_it_was_typed_for(cli, files, typed, licences):
    cli("align", *typed.split(), *QUICK)
    assert " ".join(f"{name}:{source['licence']}" for name, source in described().items()) == licences


@pytest.mark.parametrize(
    "typed", ["--name X --bitext p.tsv --dialect-text t.txt", "--bitext p.tsv --variety X --dialect-text t.txt"]
)
def test_a_credit_that_belongs_to_no_file_is_refused(files, typed):
    assert CliRunner().invoke(app, ["align", *typed.split(), *QUICK], catch_exceptions=False).exit_code
    assert not Path("bar-de").exists()


def test_in_python_credits_go_by_the_order_of_the_kinds(files):
    given = {"dictionary": "d.tsv", "dialect_text": "t.txt", "bitext": "p.tsv", "method": "spelling"}
    dialex.align("bar-de", **given, name=["P", "T", "D"], variety=["x", "y"])
    assert [(name, one["kind"], one.get("variety")) for name, one in described().items()] == [
        ("P", "given", None),
        ("T", "text", "x"),
        ("D", "dictionary", "y"),
    ]


def test_text_replaces_restorably_and_its_changes_make_the_lexicon_stale(cli, files):
    cli("align", "--bitext", "p.tsv", *QUICK)
    assert "--restore p-" in cli("align", "--dialect-text", "t.txt", "-w", "bar-de").stderr
    cli("align")
    assert not [note for note in cli.json("sources", "--restore", "p")["warnings"] if "stale" in note]
    listing = cli.json("sources")
    assert (listing["total"]["pairs"], listing["total"]["sentences"], listing["total"]["text"]["tokens"]) == (2, 3, 20)
    for change in (["t", "--rename", "tales"], ["--remove", "tales"], ["--restore", "tales"]):
        cli("sources", *change, "--no-align")
        assert dialex.Workspace("bar-de").changed_inputs("align")
        cli("align", *QUICK)
        assert not dialex.Workspace("bar-de").changed_inputs("align")
    assert "input of the source" in cli.error("export", "muse", "-o", "t.txt")


def test_removing_a_text_makes_the_lexicon_again(cli, files):
    cli("align", "--bitext", "p.tsv", "--dialect-text", "t.txt", *QUICK)
    cli("sources", "--remove", "t")
    found = dialex.Workspace("bar-de")
    assert (found.changed_inputs("align"), len(found.step("align")["sources"])) == ([], 1)


def test_text_never_replaces_a_mined_bitext(cli, workspace, files):
    before = contents(workspace)["bitext.tsv"]
    assert cli.json("align", "--dialect-text", "t.txt")["counts"]["pairs"] == 0
    assert cli.json("align", "--dictionary", "d.tsv")["bitext"] == "given.tsv"
    assert contents(workspace)["bitext.tsv"] == before
    assert cli.json("align", "--dialect-text", "t.txt", "--add", *QUICK)["counts"]["pairs"]
    assert [source["in_bitext"] for source in described().values()] == [True] * 3


def test_no_infer_is_carried_until_it_is_taken_back(cli, files):
    done = cli.json("align", "--bitext", "p.tsv", "--dialect-text", "t.txt", "--no-infer", *QUICK)
    assert len(done["sources"]) == 1
    assert "stored, but not used: t" in " ".join(done["warnings"])
    assert not cli.json("align", "--dictionary", "d.tsv", *QUICK)["settings"]["infer"]
    assert cli.json("align", "--dictionary", "d.tsv", "--infer", *QUICK)["settings"]["infer"]


def test_a_word_list_joins_the_others_and_outlasts_mining(cli, workspace, files):
    cli("align", "--dictionary", "d.tsv", *QUICK)
    cli("align", "--dictionary", with_lines("e.tsv", "dialect\tstandard", "Bua\tJunge"), *QUICK)
    assert list(described()) == ["sample", "e"]
    dialex.mine("bar", "de", dumps=sample_dumps(), method="spelling")
    assert cli.json("sources")["total"]["listed"] == 1


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Kiach, Kirch", ["Kiach", "Kirch"]),
        ("a; b / c/d", ["a", "b", "c", "d"]),
        ("عايز، عاوز", ["عايز", "عاوز"]),
        ("sich freuen, froh sein", ["sich freuen", "froh sein"]),
        ("Griaß di", ["Griaß di"]),
        ("wea zerscht kimmt, moit zerscht", ["wea zerscht kimmt, moit zerscht"]),
        ("Kiach (f., oid)", ["Kiach (f., oid)"]),
        ("–", []),
    ],
)
def test_a_cell_is_split_into_words_but_a_phrase_is_not(cell, expected):
    assert words_in(cell) == expected


@pytest.mark.parametrize("sides", [("Bairisch", "Deutsch"), ("Stichwort", "Entsprechung")])
def test_details_are_never_taken_for_a_side(sides):
    header = "Wortart;{};Bedeutung;{};Ort".format(*sides)
    rows = listed_in(header, "Nomen;Kiach, Kirch;Gotteshaus;Kirche;Minga", "Partikel;fei;;;", "Verb;gneißn;;merken;")
    details = {"pos": "Nomen", "definition": "Gotteshaus", "note": "Ort: Minga"}
    assert [(row.dialect, row.standard, dict(row.extra)) for row in rows] == [
        ("Kiach", "Kirche", details),
        ("Kirch", "Kirche", details),
        ("gneißn", "merken", {"pos": "Verb"}),
    ]
    assert dialex.Workspace("bar-de").step("align")["dropped"]["word_lists"] == {"empty side": 1}


def test_a_cell_may_have_a_word_a_line_and_a_variety_is_one_however_it_is_composed():
    rows = listed_in("dialect,standard,variety", '"Kiach', 'Kirch",Kirche,Süd', "Woid,Wald,Su\u0308d")
    assert [(row.dialect, row.variety) for row in rows] == [("Kiach", "Süd"), ("Kirch", "Süd"), ("Woid", "Süd")]


def test_a_lists_meanings_are_its_standard_side_if_it_has_no_other():
    with pytest.warns(dialex.DialexWarning, match="so Bedeutung is taken for that"):
        rows = listed_in("Mundart;Bedeutung", "Kiach;Gotteshaus")
    assert [(row.dialect, row.standard, row.extra) for row in rows] == [("Kiach", "Gotteshaus", ())]


def test_no_row_of_a_word_list_counts_as_shifted(workspace):
    pairs = dialex.Workspace(workspace).pairs()
    rows = [f"{one.dialect}\t{other.standard}" for one, other in pairwise(pairs)]
    listed = listed_in(
        "dialect\tstandard", *(row.translate(str.maketrans("", "", ',;/"')) for row in rows), name="l.tsv"
    )
    assert len(listed) == len(rows)
    assert not any(row.extra for row in listed)


def test_sources_that_were_aligned_on_their_own_come_back_together(cli, workspace, files):
    cli("align", "--bitext", "p.tsv", "--dialect-text", "t.txt", *QUICK)
    cli("align", "--dialect-text", with_lines("u.txt", "Servus beinand"), *QUICK)
    cli("sources", "--restore", "p", "--restore", "t")
    assert list(described()) == ["sample", "p", "t"]


def test_the_papers_recipe_stores_text_and_lists_but_uses_neither(cli, files, tiny_bert):
    given = "--bitext", "p.tsv", "--dialect-text", "t.txt", "--dictionary", "d.tsv"
    done = cli.json("align", *given, "--paper", "--model", tiny_bert, "-w", "bar-de")
    assert "stored, but not used: t; d" in " ".join(done["warnings"])
    assert (list(described()), done["counts"].get("listed", 0), len(done["sources"])) == (["p", "t", "d"], 0, 1)
