"""What every export has in common: the description, the filters, and the schemas of the XML formats."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

import dialex
from conftest import contents, read_tsv, write_table
from dialex.exports import FORMATS, OF_LEXICON
from dialex.text.normal import pair_id
from lexicons import cats, entry, stated, words
from pages import MARKUP

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

DESCRIBED = ["--title", "Chatzebuech", "--author", "The survey", "--author", "Arts and Letters", "--version", "2.7"]
DESCRIBED += ["--licence", "CC BY-NC 4.0", "--year", "2025"]
CITATION = "The survey; Arts and Letters (2025). Chatzebuech. Version 2.7."


def found(path, query):
    return etree.parse(path).xpath(query, namespaces={"t": "http://www.tei-c.org/ns/1.0"})


def sheet(**filters):
    dialex.export("xlsx", "out.xlsx", **filters)
    return pd.read_excel("out.xlsx", engine="calamine", keep_default_na=False).to_dict("records")


def all_text(format, *flags, cli):
    """Of whatever files the format writes."""
    shutil.rmtree("out", ignore_errors=True)
    cli("export", format, "-o", path := "out/it" + ".xlsx" * (format == "xlsx"), *flags)
    if format == "xlsx":
        return "".join(tab.to_csv() for tab in pd.read_excel(path, sheet_name=None, engine="calamine").values())
    return b"".join(contents("out").values()).decode(errors="replace")


def test_a_description_is_kept_changed_in_part_and_cited(cli):
    cats()
    assert "Nothing is described" in cli("describe").stdout
    assert cli.json("describe", *DESCRIBED)["citation"] == CITATION
    dialex.align(method="spelling")
    described = cli.json("describe", "--version", "", "--title", "50% Chatz & {Muus}")
    assert described["citation"] == "The survey; Arts and Letters (2025). 50% Chatz & {Muus}."
    assert "author = {The survey and {Arts and Letters}}" in described["bibtex"]
    assert r"title = {{50\% Chatz \& \textbraceleft{}Muus\textbraceright{}}}" in described["bibtex"]


@pytest.mark.parametrize(("flag", "value"), [("--year", "25"), ("--url", "javascript:alert(1)")])
def test_a_faulty_description_changes_nothing(cli, flag, value):
    before = contents(folder := cats())
    assert flag in cli.error("describe", "--title", "T", flag, value)
    assert contents(folder) == before


def test_the_description_reaches_every_export(cli):
    cats()
    cli("describe", *DESCRIBED)
    for format in FORMATS:
        text = all_text(format, cli=cli)
        assert (CITATION in text, "CC BY-NC 4.0" in text) == (True, True), format
    assert CITATION in dialex.write_report().read_text("utf-8")


@pytest.mark.slow
def test_a_licence_that_a_source_forbids_is_noted(cli):
    dialex.sources(cats(), "survey", licence="CC BY-SA 4.0", align=False)
    assert "same licence" not in cli("describe", "--licence", "cc-by-sa-4.0").stderr
    with pytest.warns(dialex.DialexWarning, match="same licence"):
        dialex.describe(licence="CC0")
    with pytest.warns(dialex.DialexWarning, match="same licence"):
        dialex.export("lift", "out.lift")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "kept", "dropped"),
    [
        (["--kind", "word"], 1, {"of another kind": 8}),
        (["--min-score", "0.7"], 8, {"under the lowest score": 1}),
        (["--min-count", "2"], 2, {"under the lowest count": 7}),
        (["--variety", "uster", "--variety", "South"], 3, {"of another variety or source": 6}),
        (["--checked"], 2, {"not checked": 7}),
        (["--unchecked", "--variety", "West"], 4, {"of another variety or source": 4, "checked": 1}),
    ],
)
def test_every_format_of_the_lexicon_filters_and_says_so(cli, flags, kept, dropped):
    cats()
    for format in OF_LEXICON:
        exported = cli.json("export", format, "-o", format + ".xlsx" * (format == "xlsx"), *flags)
        assert (exported["records"], exported["dropped"]) == (kept, dropped)
        text = all_text(format, *flags, cli=cli)
        assert flags[0] in text
        assert ("Büsi" in text) == (flags[0] in ("--kind", "--min-score", "--variety")), format


def test_a_verdict_counts_as_checked_at_once(cli):
    cats()
    write_table("A.tsv", [("dialect", "standard", "label"), ("Büsi", "Katze", "yes"), ("grüen", "grün", "no")])
    cli("annotate", "import", "A.tsv")
    assert sorted(words(sheet(checked=True))) == [("Büsi", "Katze"), ("Chatz", "Katze"), ("isch", "isst")]


@pytest.mark.slow
def test_a_source_is_published_with_nothing_of_the_others(cli):
    book = [("d Chatz schlaft", "die Katze schläft", "Bern"), ("mini Chatz", "meine Katze", "Chur")]
    diary = [("e Chatz", "eine Katze", "Bern"), ("sini Chatz", "seine Katze", "Bern"), ("Ghaim", "Geheim", "Olte")]
    for name, rows in {"diary": diary, "book": book}.items():
        options = {"languages": ("als", "de"), "method": "spelling", "threshold": 0}
        dialex.align("als-de", bitext=rows, name=name, add=name == "book", **options)
    cat = {"dialect": "Chatz", "count": 2, "varieties": "Bern: 1; Chur: 1", "sources": "book: 2"}
    assert any(row.items() >= cat.items() and row["example_source"] == "book" for row in sheet(sources="book"))
    in_bern = {row["dialect"]: (row["count"], row["sources"]) for row in sheet(varieties="Bern")}
    assert in_bern["Chatz"] == (3, "diary: 2; book: 1")
    assert [row["count"] for row in sheet(varieties="Bern", sources="diary") if row["dialect"] == "Chatz"] == [2]
    for format in OF_LEXICON:
        text = all_text(format, "--source", "book", cli=cli).lower()
        assert [word for word in ("chatz", "diary", "sini", "ghaim", "olte") if word in text] == ["chatz"], format


def test_a_varietys_counts_are_the_stored_ones_where_the_links_do_not_show_them():
    pairs = [("d'Chatz", "die-Katze", "Bern"), ("Chatz", "Katze", "Chur")]
    parts = {"dialect": {"d'chatz": ["d'", "Chatz"]}, "standard": {"die-katze": ["die", "Katze"]}}
    entries = [
        entry("Chatz", "die", varieties="Chur: 1"),
        entry("Chaz", "Katze", count=3, varieties="Bern: 2; Chur: 1"),
    ]
    stated(entries, pairs, clitics=parts)
    assert [(row["dialect"], row["count"]) for row in sheet(varieties="Bern")] == [("Chaz", 2)]


def test_the_places_of_a_canton_add_up(shared):
    dialex.align("ch", bitext=shared / "codet/Swiss_German", languages=("als", "de"), method="spelling")
    expected = Counter()
    for row in read_tsv("ch/lexicon.tsv"):
        for place, _, count in (part.partition(": ") for part in row["varieties"].split("; ")):
            expected[row["dialect"], row["standard"]] += int(count) * place.endswith(",VS")
    rows = (row for row in sheet(varieties="VS") if "same" not in row["remark"])
    assert {(row["dialect"], row["standard"]): row["count"] for row in rows} == +expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lift", "--variety", "Genf"], "Choose from East, South, West, Bern"),
        (["lift", "--source", "book"], "Choose from survey"),
        (["lift", "--min-score", "90"], "between 0 and 1"),
        (["lift", "--min-score", "nan"], "between 0 and 1"),
        (["tmx", "--checked"], "tmx holds sentences"),
    ],
)
def test_a_filter_that_can_not_be_met(cli, arguments, message):
    cats()
    assert message in cli.error("export", *arguments, "-o", "out")
    assert not Path("out").exists()


def test_lift_has_dialect_entries_with_variants_senses_and_stable_ids(cli):
    cats()
    cli("export", "lift", "-o", "out.lift")
    cat = "//entry[lexical-unit/form[@lang='gsw']/text='Chatz']"
    assert found("out.lift", f"{cat}/variant/form/text/text()") == ["Chaz", "Katze", "Chatze"]
    assert found("out.lift", f"{cat}/sense/gloss[@lang='de']/text/text()") == ["Katze"]
    assert found("out.lift", f"{cat}/sense/field[@type='checked']//text/text()") == ["yes"]
    assert found("out.lift", f"{cat}/sense/example/translation//text/text()") == ["die Katze ist da"]
    assert found("out.lift", "//entry[lexical-unit/form/text='isch']/@order") == ["1", "2"]
    cli("export", "lift", "-o", "part.lift", "--variety", "Thun")
    assert found("part.lift", "//entry/@guid") == found("out.lift", f"{cat}/@guid")
    assert len(set(found("out.lift", "//@guid | //sense/@id"))) == 14


def test_in_tei_a_spelling_is_a_variant_form_and_no_sense(cli):
    cats()
    cli("export", "tei", "-o", "standard.xml")
    cat = "//t:entry[t:form[@type='lemma']/t:orth='Katze']"
    assert found("standard.xml", f"{cat}/t:sense/t:cit/t:form[not(@type)]/t:orth/text()") == ["Chatz", "Büsi"]
    assert found("standard.xml", f"{cat}//t:form[@type='variant']/t:orth/text()") == ["Chaz", "Katze"]
    cli("export", "tei", "-o", "dialect.xml", "--by", "dialect")
    cat = "//t:entry[@xml:lang='gsw'][t:form[@type='lemma']/t:orth='Chatz']"
    forms = [(form.get("type"), form[0].text) for form in found("dialect.xml", f"{cat}/t:form")]
    assert forms == [("lemma", "Chatz"), ("variant", "Chaz"), ("inflected", "Chatze")]
    assert found("dialect.xml", f"{cat}/t:sense//t:orth/text()") == ["Katze"]
    assert found("dialect.xml", f"{cat}/t:sense/t:usg/text()") == ["Bern", "Thun"]


def marked_up():
    pairs = [{"dialect": f"a {MARKUP}\x0b", "standard": f"b ]]> {MARKUP}", "variety": '"<i>', "dialect_title": "<&>"}]
    example = pair_id(pairs[0]["dialect"].strip(), pairs[0]["standard"])
    entries = [entry(MARKUP, "<b>&\x01", example=example, varieties='"<i>: 1', is_name=True)]
    folder = stated(entries, pairs, folder="marked")
    dialex.describe(
        folder, title=MARKUP, authors=MARKUP, version=MARKUP, licence=MARKUP, url="https://example.org/?a&b"
    )
    return folder


def test_users_text_stays_text_in_xml():
    folder = marked_up()
    for format, word in {
        "lift": "//lexical-unit//text",
        "tei": "//t:cit//t:orth",
        "tmx": "//prop[@type='x-title']",
    }.items():
        dialex.export(format, format, folder)
        assert [element.text for element in found(format, word)] == [MARKUP]
        assert f"a {MARKUP}" in found(format, "//text()")
        assert not found(format, "//*[local-name()='script' or local-name()='img'] | //comment()")


@pytest.mark.skipif(not shutil.which("jing"), reason="needs jing")
def test_the_xml_formats_are_valid(shared, workspace):
    nameless = dialex.align("nameless", bitext=[("Da Hund", "Der Hund")], method="spelling").workspace.path
    dialex.describe(survey := cats(), title="T", authors=["A", "B"], version="1", licence="CC0", publisher="P")
    cases = [(folder, {}) for folder in (workspace, survey, marked_up(), nameless)] + [(survey, {"min_count": 99})]
    for number, (folder, filters) in enumerate(cases):
        dialex.export("lift", f"{number}.lift", folder, **filters)
        for by in ("dialect", "standard"):
            dialex.export("tei", f"{number}-{by}.tei", folder, by=by, **filters)
        dialex.export("tmx", "out.tmx", folder)
        etree.DTD(shared / "schemas/tmx14.dtd").assertValid(etree.parse("out.tmx"))
    for ending, schema in {"lift": "lift-0.13.rng", "tei": "lex-0-0.9.5.rng"}.items():
        command = ["jing", shared / "schemas" / schema, *Path().glob(f"*.{ending}")]
        checked = subprocess.run(command, capture_output=True, text=True)
        assert (checked.returncode, checked.stdout) == (0, "")
