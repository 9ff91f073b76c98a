"""Whatever reads a lexicon tells inferred and listed entries from linked ones."""

import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

import dialex
from conftest import read_tsv, write_table
from judges import fill, read_csv
from lexicons import entry, stated, with_text, words
from pages import LOOKS, drawn, faults, texts, uri
from people import edit_workbook, row_with

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture
def mixed():
    return with_text()


def exported(**filters):
    dialex.export("xlsx", "out.xlsx", **filters)
    return (
        pd.read_excel("out.xlsx", engine="openpyxl", keep_default_na=False)
        .drop_duplicates("dialect")
        .set_index("dialect")
    )


def test_lookup_marks_an_inferred_entry_and_its_word_in_the_example(cli, mixed):
    shown = cli("lookup", "Wald").stdout
    assert "inferred" in shown and "Im [Wääld] isch e Chatz.\n       Untranslated, from stories (CC0)" in shown
    assert "Evidence" not in cli("lookup", "Haus").stdout
    assert "Butter  noun, m\n   = Anke\n     Fett <aus> Milch" in cli("lookup", "Butter").stdout
    assert [one.word for one in dialex.lookup("Ueli isch uf de Stör").gloss] == ["Ueli", "isch", "uf de Stör"]


def test_lookup_picks_by_evidence_and_counts_the_rest(cli, mixed):
    found = cli.json("lookup", "*", "--evidence", "inferred")
    assert (words(found["matches"]), found["of_other_kinds"]) == ([("Wääld", "Wald"), ("grüen", "grün")], 7)
    assert "Choose from listed, linked, inferred" in cli.error("lookup", "x", "--evidence", "guessed")


def test_the_concordance_has_the_text_for_a_first_reading_only(mixed):
    def places(query):
        return [one.marked[0] for one in dialex.lookup(query, concordance=True).attestations if not one.pair.standard]

    assert places("Wald") == ["Im [Wääld] isch e Chatz.", "De [Wääld] isch grüen, seit de Ueli."]
    assert places("gfr*li") == ["S [Gfrörli] isch im Garten."]
    assert (len(places("ist")), places("isst")) == (3, [])


def test_a_gloss_knows_what_the_text_takes_a_word_for(mixed):
    gloss = dialex.lookup("Ueli Gfrörli im Wääld").gloss
    assert [(g.taken_for, g.frequency, words(g.readings)) for g in gloss] == [
        ("name", 1, []),
        ("", 1, []),
        ("standard", 2, []),
        ("", 0, [("Wääld", "Wald")]),
    ]


def test_words_that_the_dialect_shares_do_not_make_a_sentence_standard(mixed):
    write_table(mixed / "corrections.tsv", [("action", "dialect", "standard"), ("add", "Garte", "Garten")])
    assert [dialex.lookup(query).gloss[0].side for query in ("Huus im Garten", "im Garten")] == ["dialect", "standard"]


@pytest.mark.parametrize("filters", [{"sources": "stories"}, {"varieties": "east"}])
def test_a_text_has_its_inferred_entries_and_the_first_readings_of_its_words(mixed, filters):
    table = exported(**filters)
    assert table["count"].to_dict() == {"Wääld": 2, "grüen": 1, "Chatz": 1, "isch": 3}
    assert dialex.export("muse", "out.txt", **filters).records == 4
    assert (set(table.example_source), set(table.standard_example)) == ({"stories"}, {""})


def test_the_other_sources_have_nothing_of_the_text(mixed):
    assert set(exported(sources="survey").index) == {"Chatz", "isch", "Huus"}
    assert exported(sources="list").definition.to_dict() == {"Anke": "Fett <aus> Milch", "uf de Stör": "", "Brot": ""}


def test_a_list_that_is_left_out_takes_its_details_along():
    listed = [{"dialect": "Chatz", "standard": "Katze", "definition": "Haustier"}]
    dialex.align(stated([]), dictionary=listed, name="list", add=True, method="spelling")
    assert exported(sources="list").definition["Chatz"] == "Haustier"
    assert exported(sources="survey").definition["Chatz"] == ""


def test_a_format_with_no_marks_says_how_many_pairs_are_inferred(cli, mixed):
    assert "2 of the 9 pairs are inferred" in cli.json("export", "muse", "-o", "all.txt")["warnings"][0]
    assert "are inferred" in Path("all.txt.attribution.txt").read_text()
    result = cli.json("export", "muse", "-o", "some.txt", "--evidence", "linked,listed")
    assert (result["warnings"], result["dropped"]) == ([], {"of other evidence": 2})


def test_exports_of_linked_entries_alone_say_nothing_of_evidence():
    dialex.export("lift", "out.lift", stated([entry("Chatz", "Katze")]))
    assert "evidence" not in Path("out.lift").read_text() and "evidence" not in exported()


def test_lift_and_tei_have_the_evidence_the_details_and_no_empty_translation(mixed):
    dialex.export("lift", "out.lift")
    dialex.export("tei", "out.tei", by="dialect")
    lift, tei = (
        etree.parse("out.lift").xpath,
        etree.fromstring(Path("out.tei").read_bytes().replace(b"xmlns", b"n")).xpath,
    )
    wood, butter = "//entry[lexical-unit//text='Wääld']/sense", "//entry[lexical-unit//text='Anke']/sense"
    assert lift(f"{wood}/field[@type='evidence']//text/text() | {wood}/example//text/text()") == [
        "Im Wääld isch e Chatz.",
        "inferred",
    ]
    assert lift(f"{butter}/grammatical-info//@value | {butter}/definition//text/text()") == [
        "noun",
        "m",
        "Fett <aus> Milch",
    ]
    wood, butter = "//entry[form/orth='Wääld']/sense", "//entry[form/orth='Anke']/sense"
    assert tei(f"{wood}/note[@type='evidence']/text() | {wood}//quote/text()") == ["inferred", "Im Wääld isch e Chatz."]
    assert tei(f"{butter}/def/text() | {butter}//gram/text()") == ["Fett <aus> Milch", "noun", "m"]


@pytest.mark.skipif(not shutil.which("jing"), reason="needs jing")
def test_they_are_valid(mixed, shared):
    dialex.export("lift", "out.lift")
    for by in ("dialect", "standard"):
        dialex.export("tei", f"{by}.tei", by=by)
    for schema, *files in (("lift-0.13.rng", "out.lift"), ("lex-0-0.9.5.rng", "dialect.tei", "standard.tei")):
        checked = subprocess.run(["jing", shared / "schemas" / schema, *files], capture_output=True, text=True)
        assert (checked.returncode, checked.stdout) == (0, "")


def test_entries_of_each_evidence_can_be_corrected_in_a_filtered_sheet(cli, mixed):
    def edit(rows):
        row_with(rows, "Wääld")["standard"], row_with(rows, "Anke")["standard"] = "Forst", "Fett"
        row_with(rows, "uf de")["note"] = "neu"
        return [row for row in rows if row["dialect"] != "grüen"]

    cli("export", "xlsx", "-o", "out.xlsx", "--evidence", "inferred,listed")
    edit_workbook("out.xlsx", edit)
    result = cli.json("correct", "out.xlsx")
    assert set(words(result["removed"])) == {("Wääld", "Wald"), ("Anke", "Butter"), ("grüen", "grün")}
    now = {entry.standard: entry for entry in dialex.Workspace(mixed).entries()}
    assert (now["Forst"].evidence, now["Forst"].count, now["Fett"].pos) == ("listed", 2, "noun")
    assert (now["außer Haus"].note, result["warnings"]) == ("neu", [])


def test_a_complete_table_rejects_only_within_its_evidence(mixed):
    rows = [row for row in read_tsv(mixed / "lexicon.tsv") if row["evidence"] == "linked" and row["dialect"] != "Huus"]
    table = pd.DataFrame([*rows, {"dialect": "seit", "standard": "sagt"}]).fillna("")
    assert words(dialex.correct(table, complete=True).removed) == [("Huus", "Haus")]


def test_a_sheet_of_unknown_words_adds_listed_entries_with_examples(cli, mixed):
    header = ("dialect", "standard", "count", "example", "guess", "source")
    rows = [("Gfrörli", "Frostbeule", 1, "S Gfrörli", "", "stories"), ("seit", "sagt", 1, "", "sagt", "stories")]
    result = cli.json(
        "correct", write_table("unknown.tsv", [header, *rows, ("de", "", 2, "De Wääld", "der", "stories")])
    )
    assert (result["passed_over"], result["warnings"], len(result["added"])) == (1, [], 2)
    found = dialex.lookup("Frostbeule")
    assert [(e.evidence, e.sources, found.marked[e]) for e in found.matches] == [
        ("listed", "stories: 1", "S [Gfrörli] isch im Garten.")
    ]
    counts = dialex.Workspace(mixed).step("align")["counts"]
    assert [counts[name] for name in ("linked", "inferred", "listed")] == [4, 2, 5]
    write_table("unknown.tsv", [header, ("Gfrörli", "", 1, "", "", ""), ("de", "", 2, "", "", "")])
    assert words(cli.json("correct", "unknown.tsv")["removed"]) == [("Gfrörli", "Frostbeule")]
    assert [row["dialect"] for row in read_tsv(mixed / "added-examples.tsv")] == ["De Wääld isch grüen, seit de Ueli."]


def test_compare_gives_each_evidence_its_own_figures(mixed):
    with pytest.warns(dialex.DialexWarning, match="1 listed entries are in the reference"):
        compared = dialex.compare([("Chatz", "Hund"), ("Wääld", "Wald"), ("Anke", "Butter")])
    figures = {s["system"]: (len(s["quartiles"]), s["quartiles"][-1]["agreement"]) for s in compared.summary["systems"]}
    assert figures == {"dialex": (5, 0), "dialex, inferred": (1, 1), "dialex, listed": (1, 1)}


def test_a_sheet_shows_an_inferred_entrys_example_and_no_listed_entry(mixed):
    assert dialex.export_sheets("words", "sheet.csv", context=True).strata["inferred"] == 2
    rows = {row[list(row)[1]]: row for row in read_csv("sheet.csv")}
    assert "Anke" not in rows and "Im Wääld isch e Chatz." in rows["Wääld"].values()
    assert dialex.export_sheets("words", "list.csv", evidence="listed").strata == {"listed": 3}
    assert "inferred" not in dialex.export_sheets("words", "paper.csv", paper=True).strata


def many(linked, inferred):
    names = [a + b for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    return stated(
        [entry(f"l{name}", f"x{name}", probability=0.9) for name in names[:linked]]
        + [entry(f"i{name}", f"y{name}", evidence="inferred", score=0.7) for name in names[:inferred]]
    )


def answered(sheet):
    """Linked entries are right, and inferred ones wrong."""
    fill(sheet, lambda row: "yes" if list(row.values())[1][0] == "l" else "no")
    return dialex.import_sheets([sheet]).summaries[0]


def test_precision_is_given_by_evidence_and_weighed_for_the_whole():
    many(100, 300)
    dialex.export_sheets("words", "sheet.csv", size=40)
    summary = answered("sheet.csv")
    assert [(p["evidence"], p["judged"], p["precision"]) for p in summary["by_evidence"]] == [
        ("linked", 20, 1),
        ("inferred", 20, 0),
    ]
    assert (summary["estimate"]["precision"], summary["estimate"]["covered"]) == (0.25, 1)
    assert [part["size"] for part in dialex.calibrate(kind="words")["by_evidence"]] == [100, 0]
    with pytest.warns(dialex.DialexWarning, match="only the linked"):
        dialex.figure("precision", "precision.svg")


def test_an_entry_that_was_drawn_as_linked_stands_for_no_inferred_ones():
    many(100, 0)
    dialex.export_sheets("words", "sheet.csv", size=100)
    answered("sheet.csv")
    entries = dialex.Workspace("als-de").entries()
    others = [entry(f"i{e.dialect}", e.standard, evidence="inferred") for e in entries]
    stated([entries[0]._replace(evidence="inferred"), *entries[1:], *others])
    assert dialex.import_sheets(["sheet.csv"]).summaries[0]["estimate"]["covered"] == 0.5


def test_calibrate_says_when_it_cuts_entries_that_nobody_judged():
    many(100, 300)
    dialex.export_sheets("words", "sheet.csv", size=40, evidence="linked")
    dialex.import_sheets([fill("sheet.csv", lambda row: "yes" if list(row.values())[1] < "ld" else "no")])
    with pytest.warns(dialex.DialexWarning, match="also cuts the inferred entries"):
        dialex.calibrate(kind="words")


def test_regions_say_that_they_use_only_pairs(cli, mixed):
    assert "Only sentence pairs are tested" in cli.error("regions")


def test_the_dictionary_marks_each_evidence(page, mixed):
    dialex.export("html", "site", language="en")
    page.goto(uri("site/index.html") + "#dialect=Wääld")
    assert "Inferred from untranslated text" in texts(drawn(page), ".article header")[0]
    assert (texts(page, ".example p"), texts(page, ".example mark")) == (["Im Wääld isch e Chatz."], ["Wääld"])
    assert not faults(page, *LOOKS[1])
    page.goto(uri("site/index.html") + "#dialect=Anke")
    assert texts(drawn(page), ".grammar, .definition") == ["noun, m.", "Fett <aus> Milch"]
    page.goto(uri("site/index.html") + "#print=dialect&examples=on")
    assert texts(drawn(page), ".book p")[-1].replace("\u00a0", " ") == (
        "Wääld noun, m. Wald° [East] ◊ Im Wääld isch e Chatz. (stories, East, untranslated)"
    )


def test_the_pages_gloss_says_what_lookups_does(page, mixed):
    dialex.export("html", "site", language="en")
    page.goto(uri("site/index.html") + "#q=Ueli Gfrörli uf de Stör im Wääld")
    assert texts(drawn(page), ".by-word .told") == [
        "No entry. It seems to be a name. Uses in the texts: 1.",
        "No entry. Uses in the texts: 1.",
        "No entry. It seems to be the same as in the standard. Uses in the texts: 2.",
    ]
    dialex.export("html", "part", sources="survey")
    assert not any("ueli" in file.read_text().lower() for file in Path("part").rglob("*.*"))


def test_the_report_filters_by_evidence_and_analyses_links_alone(page, mixed):
    page.goto(uri(dialex.write_report()) + "?evidence=inferred")
    page.wait_for_selector("#entries tr")
    assert texts(page, "#entries td:nth-child(3) b") == ["grüen", "Wääld"]
    assert "are of the 4 entries that have links" in page.inner_text("#analysis")
    assert not faults(page, *LOOKS[0])
