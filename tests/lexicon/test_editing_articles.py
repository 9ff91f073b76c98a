"""Editing articles in a sheet, in lexicon.tsv and in corrections.tsv."""

import re
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path
from unicodedata import normalize
from warnings import catch_warnings

import pandas as pd
import pytest
from lxml import etree

import dialex
from conftest import contents, read_tsv
from dialex.exports import OF_LEXICON
from dialex.text.normal import pair_id
from editors import PAIRS, aligned_anew, article_of, edited, fill_in, having, houses, now, typed
from lexicons import entry, stated, words
from people import edit_workbook

pytestmark = pytest.mark.filterwarnings("error::dialex.DialexWarning")

HOUSE = {"Huus", "Hus", "Hüüser"}
LONG = "Er seit, s Huus am See isch alt, und gaat hei", "Er sagt, das Haus am See ist alt, und geht heim"
NEW_SPELLING = entry("Hous", "Haus", count=50, pos="NOUN", gender="n")
EDITS = {
    "Hüüser": {"headword": "Hûs", "definition": "Wo <man> wohnt, d’Heimet", "note": "alt"},
    "Hus": {"gender": "m", "dialect_example": "Mis Hus!", "standard_example": "Mein Haus!"},
    "wüetig": {"lemma": "wütend", "pos": "adjective"},
    "Läbes": {"pos": "noun"},
    "bliibed": {"hidden": "x"},
}


@pytest.fixture(autouse=True)
def folder():
    return houses()


def examples_of(word):
    dialex.export("lift", "examples.lift")
    shown = etree.parse("examples.lift").xpath("//entry[.//form/text=$word]//example", word=word)
    return {(example.findtext("form/text"), example.findtext("translation//text", "")) for example in shown}


def check_edits(house=HOUSE):
    assert having("headword", "Hûs") == having("gender", "m") == having("note", "alt") == house
    assert having("definition", EDITS["Hüüser"]["definition"]) == house
    assert ("Mis Hus!", "Mein Haus!") in examples_of("Huus")
    assert (having("lemma", "wütend"), having("pos", "adjective"), article_of("wüetig")) == ({"wüetig"},) * 3
    assert (having("pos", "noun"), having("is_name", True), having("kind", "name")) == ({"Läbe", "Läbes"}, set(), set())
    assert having("hidden", True) == {"bliibed"}


@pytest.mark.parametrize("table", ["dialect", "standard", "als-de/lexicon.tsv", "copy.tsv"])
def test_a_cell_speaks_for_its_sense_or_article_and_a_second_reading_changes_nothing(folder, table):
    if table in ("dialect", "standard"):
        dialex.export("xlsx", "out.xlsx", by=table)
    shutil.copy(folder / "lexicon.tsv", "copy.tsv")
    sheet = fill_in(table if "." in table else "out.xlsx", **EDITS)
    with pytest.warns(match="now in corrections") if table.startswith("als") else nullcontext():
        done = dialex.correct(sheet)
    check_edits()
    assert (len(done.edits), done.changes["läbe", "leben"]) == (9 if "." in table else 10, ["kind", "pos"])
    once = contents(folder)
    assert (dialex.correct(sheet).edits, contents(folder)) == ([], once)


def test_edits_outlast_an_alignment_that_would_choose_otherwise():
    edited(**EDITS)
    ids = now("article")
    aligned_anew(NEW_SPELLING, wüetig={"lemma": "Wut", "pos": "NOUN"}, Läbes={"score": 0.1}, Huus={"count": 1})
    check_edits({*HOUSE, "Hous"})
    assert now("article") == ids | {"Hous": ids["Huus"]}
    assert now("status")["Läbes"] == ""
    aligned_anew(gone=["Hüüser"])
    assert having("headword", "Hûs") == having("note", "alt") == HOUSE


def test_what_was_edited_or_accepted_outlasts_an_alignment_that_proposes_it_no_more():
    text = ["Mer bliibed es Joor.", "Mer wüete."]
    dialex.align("als-de", dialect_text=text, name="stories", add=True, method="spelling")
    aligned_anew()
    ids = now("article")
    lines = [("note", "Joor", "Jahr", "alt"), ("accept", "bliibed", "bleiben"), ("accept", "Läbe", "Leben")]
    typed(*lines, ("note", "wüete", "wüten", "selten"), ("reject", "wüete", "wüten"))
    with pytest.warns() as notes:
        aligned_anew(gone=["Joor", "bliibed", "Läbe", "wüete", "Hütte"])
        found = {entry.dialect: entry for entry in dialex.Workspace("als-de").entries()}
    assert found.keys().isdisjoint({"Läbe", "wüete", "Hütte"})  # The texts lack the first, and nobody kept the last.
    assert {re.search(r"line (\d)", str(note.message))[1] for note in notes} == {"4"}
    assert [(e.note, e.status, e.evidence, e.count, e.article) for e in map(found.get, ("Joor", "bliibed"))] == [
        ("alt", "", "listed", 1, ids["Joor"]),
        ("", "accepted", "listed", 1, ids["bliibed"]),
    ]
    assert examples_of("Joor") == {(text[0], "")}


def test_an_edited_article_stays_together_where_the_aligner_would_part_it():
    edited(Huus={"hidden": True})
    aligned_anew(entry("Hüser", "Häuser", pos="NOUN"), Hüüser={"lemma": "Häuser"})
    assert having("hidden", True) == article_of("Huus") == {*HOUSE, "Hüser"}


def test_what_is_changed_back_or_deleted_is_undone(folder):
    before = (folder / "lexicon.tsv").read_bytes()
    dialex.export("xlsx", "out.xlsx")
    shutil.copy("out.xlsx", "unedited.xlsx")
    dialex.correct(fill_in("out.xlsx", **EDITS, Hütte={"headword": "Joor", "article": now("article")["Joor"]}))
    shutil.copy("unedited.xlsx", "out.xlsx")
    with pytest.warns(match="takes back 12"):
        dialex.correct("out.xlsx")
    assert (folder / "lexicon.tsv").read_bytes() == before


@pytest.mark.parametrize("cell", ["headword", "article", "id"])
def test_another_articles_headword_or_id_merges(cell):
    ids = now("article")
    cells = {"article": ids["Hütte"]} if cell == "id" else {cell: "Hütte"}
    edited(**dict.fromkeys(HOUSE, cells))
    assert dialex.correct("out.xlsx").edits == []
    aligned_anew(NEW_SPELLING)
    assert having("article", ids["Hütte"]) == having("headword", "Hütte") == {*HOUSE, "Hous", "Hütte"}


def test_a_filtered_sheet_merges_whole_articles_also_with_one_that_it_lacks():
    dialex.export("xlsx", "out.xlsx", min_score=0.99)
    dialex.correct(fill_in("out.xlsx", Huus={"headword": "Hütte"}))
    assert having("headword", "Hütte") == {*HOUSE, "Hütte"}


def test_a_new_name_in_article_splits_and_new_spellings_follow_their_form():
    ids = now("article")
    edited(Hüüser={"article": "new", "pos": "adverb"}, Läbes={"article": "new"})
    split = now("article")
    assert [split[word] == ids[word] for word in ("Huus", "Läbe", "Hüüser", "Läbes")] == [True, True, False, False]
    assert (article_of("Hüüser"), having("pos", "adverb"), now("headword")["Läbes"]) == (
        {"Hüüser"},
        {"Hüüser"},
        "Läbes",
    )
    for _ in range(2):
        aligned_anew(NEW_SPELLING, entry("Hüser", "Häuser", lemma="Haus", pos="NOUN"))
        assert having("article", split["Hüüser"]) == having("pos", "adverb") == {"Hüüser", "Hüser"}
        assert having("article", ids["Huus"]) == {"Huus", "Hus", "Hous"}


def test_a_new_headword_in_some_rows_splits_and_says_so():
    with pytest.warns(match="lines 4; 5 from Huus to Hus"):
        dialex.export("xlsx", "out.xlsx", by="dialect", min_score=0.96)
        dialex.correct(fill_in("out.xlsx", Hus={"headword": "Hus"}, Hüüser={"headword": "Hus"}))
    assert (having("headword", "Hus"), article_of("Huus")) == ({"Hus", "Hüüser"}, {"Huus"})


def test_a_row_that_leaves_later_takes_no_edit_away():
    edited(Hüüser={"headword": "Hûs", "definition": "Gebäude"})
    edited(sheet="next.xlsx", Hüüser={"article": None})
    assert (having("headword", "Hûs"), having("definition", "Gebäude")) == ({"Huus", "Hus"}, HOUSE)


def test_a_headword_with_a_new_name_makes_a_homograph():
    ids = now("article")
    edited(Hütte={"headword": "Huus", "article": "apart"})
    assert (having("headword", "Huus"), now("article")) == ({*HOUSE, "Hütte"}, ids)


def test_a_mended_word_keeps_its_edits_and_its_id():
    ids = now("article")
    edited(Hütte={"definition": "klein"})
    edited(sheet="next.xlsx", Hütte={"dialect": "Hüttli", "note": "selten"})
    assert [now(column)["Hüttli"] for column in ("article", "definition", "note")] == [ids["Hütte"], "klein", "selten"]


def test_a_new_row_may_say_all_of_its_article():
    new = {"dialect": "Hüsli", "standard": "Häuschen", "headword": "Huus", "gender": "n", "dialect_example": "S Hüsli."}
    dialex.export("xlsx", "out.xlsx")
    edit_workbook("out.xlsx", lambda rows: [*rows, new, {"dialect": "Hous", "standard": "Haus"}])
    dialex.correct("out.xlsx")
    assert (now("pos")["Hous"], now("standard_article")["Hous"]) == ("NOUN", now("standard_article")["Huus"])
    assert (article_of("Hüsli"), ("S Hüsli.", "") in examples_of("Huus")) == ({*HOUSE, "Hüsli", "Hous"}, True)
    assert dialex.correct("out.xlsx").edits == []


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Hus": {"headword": "A"}, "Hüüser": {"headword": "B"}}, "the article Huus gets several headwords: A; B"),
        ({"Hütte": {"headword": "Mer"}}, "2 articles have the headword Mer"),
        ({"Hütte": {"article": "d0123456789abcde"}}, "no article has the id"),
        ({"Hus": {"definition": "A"}, "Huus": {"definition": "B"}}, "have one `definition`, but are given several"),
        ({"Hus": {"standard_example": "Ein Haus"}}, "the translation has no example"),
        ({"Hus": {"article": "Hütte"}}, "also an article's headword"),
        ({"Hus": {"hidden": "perhaps"}}, "`hidden` takes yes"),
        ({"Hus": {"score": "NaN"}}, "must be a plain number"),
        ({"Hus": {"lemma": None}}, "the lemma is empty"),
        ({"Hus": {"note": "#NAME?"}}, "is damaged"),
    ],
)
def test_an_ambiguous_edit_is_named_and_changes_nothing(folder, cells, message):
    before = contents(folder)
    with pytest.raises(dialex.errors.InputError, match=rf"out.xlsx, lines? \d.*{message}"):
        edited(**cells)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ({}, [PAIRS[0]]),
        ({"Huus": {"dialect_example": None}}, []),
        ({"Huus": {"quoted": False}}, []),
        ({"Hüüser": {"dialect_example": None, "standard_example": None}}, [PAIRS[0]]),
        ({"Hüüser": {"quoted": "x"}}, PAIRS[:2]),
        ({"Hüüser": {"quoted": True}, "Huus": {"quoted": None}}, [PAIRS[1]]),
        ({"Hus": {"dialect_example": "Mis Hus!"}}, [PAIRS[0], ("Mis Hus!", "")]),
        ({"Huus": {"dialect_example": "S Huus isch alt."}}, [("S Huus isch alt.", PAIRS[0][1])]),
    ],
)
def test_a_sense_shows_the_examples_that_are_quoted_or_written_in_and_no_other_steps_in(cells, shown):
    edited(**cells)
    assert examples_of("Huus") == set(shown)
    aligned_anew(NEW_SPELLING._replace(example=now("example")["Hütte"]) if cells else NEW_SPELLING)
    assert examples_of("Huus") == set(shown)


def test_an_example_that_is_removed_at_a_second_reading_takes_no_other_along():
    edited(Hus={"dialect_example": "Mis Hus!"})
    with pytest.warns(match="takes back 1"):
        dialex.correct(fill_in("out.xlsx", Huus={"quoted": False}))
    assert examples_of("Huus") == {("Mis Hus!", "")}


def test_an_example_goes_with_a_rejected_entry_but_not_with_one_that_an_alignment_lost():
    typed(*(("example", word, "Haus", f"Mis {word}!") for word in ("Hus", "Huus")), ("reject", "Huus", "Haus"))
    aligned_anew(gone=["Hus"])
    assert examples_of("Hüüser") == {("Mis Hus!", "")}


def test_a_new_example_loses_the_old_translation_and_one_that_is_cut_keeps_its_source():
    stated([entry("Huus", "Haus", example=pair_id(*LONG))], [LONG], folder="long")
    dialex.export("xlsx", "out.xlsx", workspace="long")
    with pytest.warns(match="old translation is left out"):
        dialex.correct(fill_in("out.xlsx", Huus={"dialect_example": "S Huus am See isch alt."}), "long")
    (row,) = read_tsv(Path("long/added-examples.tsv"))
    assert (row["dialect"], row["standard"], row["source"]) == ("S Huus am See isch alt.", "", "survey")


def test_an_example_is_chosen_by_id_or_mended_with_its_credit(folder):
    edited(Hütte={"dialect_example": "E Hütte."})
    assert [(row["dialect"], row["source"]) for row in read_tsv(folder / "added-examples.tsv")] == [
        ("E Hütte.", "survey")
    ]
    with pytest.warns(match="now in corrections"):
        dialex.correct(fill_in(folder / "lexicon.tsv", Joor={"example": now("example")["Huus"]}))
    assert examples_of("Joor") == {PAIRS[0]}


def test_a_pair_that_a_person_adds_is_tagged():
    aligned_anew(gone=["wüetig"])
    pairs = {"hässig": "wütend", "Müüs": "Mäuse", "Züri": "Zürich", "Bude": "Haus", "Hous": "Haus"}
    typed(*(("add", *pair) for pair in pairs.items()))
    said = {e.dialect: (e.lemma, e.pos, e.gender, e.label) for e in dialex.correct().entries if e.dialect in pairs}
    assert said == {
        "hässig": ("wütend", "ADJ", "", ""),
        "Müüs": ("Maus", "NOUN", "f", "plural"),
        "Züri": ("Zürich", "PROPN", "", ""),
        "Bude": ("Haus", "NOUN", "", ""),
        "Hous": ("Haus", "NOUN", "n", ""),
    }


def test_a_corrected_kind_tells_whether_the_word_is_a_name():
    edited(Läbe={"kind": "sound"}, Joor={"kind": "name"})
    assert (having("is_name", True), having("pos", "PROPN")) == ({"Joor", "Jahr"},) * 2
    assert article_of("Läbe") == {"Läbe", "Läbes"}


def test_a_same_reading_is_edited_like_any_other(folder):
    assert having("headword", "Jahr") == {"Jahr", "Joor"}
    edited(Jahr={"definition": "zwölf Monate", "checked": True})
    assert (having("definition", "zwölf Monate"), now("status")["Jahr"]) == ({"Jahr", "Joor"}, "accepted")
    edit_workbook("out.xlsx", lambda rows: [row for row in rows if row["dialect"] != "Jahr"])
    with pytest.warns(match="takes back"):
        assert words(dialex.correct("out.xlsx").removed) == [("Jahr", "Jahr")]
    assert having("headword", "Joor") == {"Joor"}
    typed(("add", "Jahr", "Jahr"))
    assert ("Jahr", "Jahr") in words(dialex.correct().entries)


def test_typed_lines_may_name_headwords_and_have_wildcards():
    typed(
        ("Headword", "huus", "haus", "Hûs"),
        ("merge", "Hütte", "Haus", "Hûs"),
        ("move", "Läbes", "*", "apart"),
        ("gender", "*", "M*r", "f"),
        ("hide", "wüet*", "*"),
        ("hide", "Joor", "Jahr"),
        ("show", "Jahr", "Jahr"),
        ("example", "Joor", "Jahr", "Es guets Joor!", "Ein gutes Jahr!"),
    )
    assert (having("headword", "Hûs"), article_of("Läbes")) == ({*HOUSE, "Hütte"}, {"Läbes"})
    assert (having("gender", "f"), having("hidden", True)) == ({"Mer"}, {"wüete", "wüetig"})
    assert examples_of("Joor") == {("Es guets Joor!", "Ein gutes Jahr!")}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (("note", "Huss", "Haus", "alt"), "the lexicon has no Huss - Haus"),
        (("merge", "Huus", "Haus", "Mer"), "several articles are called Mer"),
        (("merge", "Huus", "Haus", "Villa"), "there is no article Villa"),
    ],
)
def test_a_line_that_leads_nowhere_gets_a_note(line, message):
    typed(line)
    with pytest.warns(match=f"line 2: {message}"):
        assert article_of("Huus") == HOUSE


def test_a_column_of_remarks_in_corrections_is_not_published(folder):
    (folder / "corrections.tsv").write_text("action\tdialect\tstandard\tnote\naccept\tHuus\tHaus\task Anna\n")
    edited(Hütte={"note": "selten"})
    assert (set(now("note").values()), read_tsv(folder / "corrections.tsv")[0]["note"]) == ({"", "selten"}, "ask Anna")


def test_an_old_copy_of_the_lexicon_undoes_no_edit(folder):
    shutil.copy(folder / "lexicon.tsv", "copy.tsv")
    edited(**EDITS)
    with pytest.warns(match="before a correction|another kind"):
        assert len(dialex.correct(fill_in("copy.tsv", Joor={"note": "neu"})).edits) == 1
    check_edits()


@pytest.mark.parametrize("filters", [{}, {"min_score": 0.9}])
def test_an_export_saved_as_a_plain_table_gives_only_its_edits(filters):
    dialex.export("xlsx", "out.xlsx", **filters)
    pd.read_excel("out.xlsx", engine="calamine").to_csv("out.tsv", sep="\t", index=False)
    with catch_warnings(action="ignore"):
        assert len(dialex.correct(fill_in("out.tsv", **EDITS)).edits) == 10
    check_edits()


def test_a_plain_table_removes_an_example_and_names_a_changed_tick():
    dialex.export("xlsx", "out.xlsx")
    pd.read_excel("out.xlsx", engine="calamine").to_csv("out.tsv", sep="\t", index=False)
    with pytest.warns(match=r"in 1 rows may be no edit, and is not taken \(Hütte"):
        dialex.correct(fill_in("out.tsv", Huus={"dialect_example": ""}, Hütte={"quoted": "False"}))
    assert (examples_of("Huus"), examples_of("Hütte")) == (set(), {PAIRS[2]})


def test_a_plain_table_of_whole_articles_may_choose_a_spelling_and_rewrite_an_example_and_is_read_twice():
    dialex.export("xlsx", "out.xlsx")
    pd.read_excel("out.xlsx", engine="calamine").to_csv("out.tsv", sep="\t", index=False)
    fill_in("out.tsv", Huus={"headword": "Hus", "dialect_example": "Mis Huus", "standard_example": "Mein Haus"})
    fill_in("out.tsv", Hüüser={"dialect_example": normalize("NFD", PAIRS[1][0]), "count": "1.0"})
    assert [len(dialex.correct("out.tsv").edits) for _ in range(2)] == [2, 0]
    assert (having("headword", "Hus"), examples_of("Huus")) == (HOUSE, {("Mis Huus", "Mein Haus")})


def test_a_hidden_article_is_in_no_output_until_it_is_shown_again(cli, folder):
    edited(Hütte={"hidden": "yes", "dialect_example": None, "standard_example": None}, Joor={"hidden": 1})
    cli("sources", "survey", "--licence", "CC0")
    for format in set(OF_LEXICON) - {"xlsx"}:
        assert dialex.export(format, f"all/{format}").dropped == {"hidden": 2}
    dialex.write_report(path="all/report.html")
    text = b"".join(contents("all").values()).decode(errors="replace") + cli("lookup", "Haus").stdout
    assert [word for word in ("Hütte", "Joor", "Hüüser") if word in text] == ["Hüüser"]
    assert not dialex.lookup("Jahr").articles
    cli("correct", fill_in(folder / "lexicon.tsv", Joor={"hidden": "False"}))
    assert having("hidden", True) == {"Hütte"}


def test_an_editors_words_are_in_the_export_of_one_source(cli):
    aligned_anew(Huus={"sources": "survey: 5"})
    typed(("note", "Huus", "Haus", "selten"), ("example", "Huus", "Haus", "Mis Huus!"))
    assert "Mis [Huus]!" in (shown := cli("lookup", "Huus").stdout) and "from" not in shown
    dialex.export("lift", "out.lift", sources="survey")
    assert all(text in Path("out.lift").read_text("utf-8") for text in ("selten", "Mis Huus!"))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_sorted_sheet_that_libreoffice_saved_gives_the_same_edits(tmp_path):
    dialex.export("xlsx", "out.xlsx", by="dialect")
    edit_workbook(fill_in("out.xlsx", **EDITS), lambda rows: rows[::-1])
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*command, "xlsx", "--outdir", "saved", "out.xlsx"], check=True, capture_output=True, timeout=120)
    assert len(dialex.correct("saved/out.xlsx").edits) == 10
    check_edits()
