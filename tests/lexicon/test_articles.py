import shutil
import subprocess

import pandas as pd
import pytest
from lxml import etree

import dialex
from lexicons import entry, stated


def forms_of(lemma, pairs, **fields):
    return [entry(*pair.split("="), lemma=lemma, **fields) for pair in pairs.split()]


@pytest.fixture
def lexicon():
    entries = [
        *forms_of("sein", "isch=ist wär=wäre gsi=gewesen sii=sein", count=9, witnesses=9, pos="AUX"),
        *forms_of("sein", "sini=seine sim=seinem sis=sein", pos="DET"),
        *forms_of("mein", "mini=meine mim=meinem"),
        *forms_of("dein", "dini=deine dim=deinem"),
        *forms_of("rot", "roti=rote rootem=rotem"),
        *forms_of("klein", "chliini=kleine chliinem=kleinem"),
        *forms_of("gut", "guet=gut gueti=gute guetem=gutem bessr=besser bescht=beste"),
        entry("Huus", "Haus", count=5),
        entry("Hus", "Haus", group="Huus"),
        entry("Hüüser", "Häuser", lemma="Haus"),
        entry("Huus", "Gebäude", "word"),
        entry("Hütte", "Haus", "word"),
        entry("Wii", "Wein", count=3),
        entry("Wii", "Weihe"),
        entry("wiit", "weit"),
    ]
    pairs = [("er isch da", "er ist da"), ("das mues sii .", "das muss sein ."), ("es isch gsi .", "es ist gewesen .")]
    return stated(entries, [*pairs, ("sini Frau", "seine Frau"), ("sis Huus", "sein Haus")])


def outline(found):
    return [(a.headword, a.homograph, {e.dialect for e in a.entries}) for a in found.articles]


def test_homographs_of_the_standard_are_apart(lexicon):
    assert outline(dialex.lookup("sein")) == [
        ("sein", 1, {"isch", "wär", "gsi", "sii"}),
        ("sein", 2, {"sini", "sim", "sis"}),
    ]
    assert [article.homograph for article in dialex.lookup("gut").articles] == [0]


def test_a_dialect_headword_has_its_spellings_forms_and_senses(lexicon):
    (article,) = dialex.lookup("Hüüser", by="dialect").articles
    assert (article.headword, article.homograph) == ("Huus", 0)
    assert sorted([e[:2] for e in group] for group in article.groups) == [
        [("Huus", "Gebäude")],
        [("Huus", "Haus"), ("Hus", "Haus")],
        [("Hüüser", "Häuser")],
    ]
    assert [article.headword for article in dialex.lookup("Haus", by="dialect").articles] == ["Hütte", "Huus"]


def test_two_standard_words_that_fall_together_are_homographs(cli):
    stated([entry("Mer", "Meer"), entry("Mer", "Mär", count=2), entry("Zal", "Zahl"), entry("Zal", "Anzahl")])
    assert [(a.lemma, a.homograph) for a in dialex.lookup("Mer", by="dialect").articles] == [("Mär", 1), ("Meer", 2)]
    assert "Mer²\n   = Meer" in cli("lookup", "Meer", "--by", "dialect").stdout
    assert [article.homograph for article in dialex.lookup("Zal", by="dialect").articles] == [0]


def test_exports_by_dialect_headword(cli, lexicon):
    cli("export", "tei", "-o", "out.xml", "--by", "dialect")

    def texts(path):
        house = "//t:entry[@xml:lang='gsw'][t:form[@type='lemma']/t:orth='Huus']"
        return etree.parse("out.xml").xpath(house + path, namespaces={"t": "http://www.tei-c.org/ns/1.0"})

    assert texts("/t:sense/t:cit[@xml:lang='de']//t:orth/text()") == ["Haus", "Gebäude"]
    assert texts("/t:form[@type='inflected']/t:orth/text()") == ["Hüüser"]
    cli("export", "xlsx", "-o", "out.xlsx", "--by", "dialect")
    table = pd.read_excel("out.xlsx", engine="calamine")
    assert (table.columns[0], len(table)) == ("headword", 28)
    assert set(table.query("headword == 'Huus'").dialect) == {"Huus", "Hus", "Hüüser"}


@pytest.mark.skipif(not shutil.which("jing"), reason="needs jing")
@pytest.mark.parametrize("by", ["dialect", "standard"])
def test_homographs_are_valid_lex_0(lexicon, shared, by):
    dialex.export("tei", "out.xml", by=by)
    checked = subprocess.run(["jing", shared / "schemas/lex-0-0.9.5.rng", "out.xml"], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
