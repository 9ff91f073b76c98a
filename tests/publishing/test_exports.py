import json
import re
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree
from translate.storage.tmx import tmxfile

import dialex
from dialex.workspace.records import Pair
from judges import with_rows

PAIRS = [
    ('"Da Woid ||| is <b>grea</b> & koid', '"Der Wald ||| ist <b>grün</b> & kalt'),
    ("=Im Joa hod's gschneit\x01", "=Im Jahr hat es geschneit"),
    ("Noch drei Joarn is a kemma", "Nach drei Jahren ist er gekommen"),
]
PAGE = "https://bar.wikipedia.org/w/index.php?title=A_%26_B&oldid=7"


@pytest.fixture
def entries(workspace):
    """The workspace as if these pairs had been mined from Wikipedia."""
    pairs = [Pair.of(*pair, "A & B", "C")._replace(score=0.9, dialect_revision="7") for pair in PAIRS]
    with_rows(workspace, pairs)
    manifest = workspace / "manifest.json"
    manifest.write_text(manifest.read_text("utf-8").replace('"sample"', '"dumps"'), "utf-8")
    return dialex.align(method="spelling", infer=False).entries


def lines(path):
    return Path(path).read_text("utf-8").split("\n")[:-1]


def test_moses(cli, entries):
    cli("export", "moses", "-o", "out/corpus")
    assert list(zip(lines("out/corpus.bar"), lines("out/corpus.de"), strict=True)) == PAIRS
    assert "CC BY-SA" in lines("out/corpus.attribution.txt")[0]
    assert PAGE in lines("out/corpus.attribution.txt")


def test_jsonl(cli, entries):
    cli("export", "jsonl", "-o", "out")
    assert [(r["dialect"], r["standard"], r["dialect_url"]) for r in map(json.loads, lines("out"))] == [
        (*pair, PAGE) for pair in PAIRS
    ]
    assert "CC BY-SA" in lines("out.attribution.txt")[0]


def test_fast_align(cli, entries):
    cli("export", "fast-align", "-o", "out")
    assert [line.count("|||") for line in lines("out")] == [1, 1, 1]
    assert lines("out")[2].split(" ||| ") == list(PAIRS[2])
    assert "CC BY-SA" in lines("out.attribution.txt")[0]


def test_tmx(cli, entries):
    cli("export", "tmx", "-o", "out.tmx")
    units = tmxfile.parsefile("out.tmx").units
    assert [(unit.source, unit.target) for unit in units] == [(d.replace("\x01", "\ufffd"), s) for d, s in PAIRS]
    assert "CC BY-SA" in etree.parse("out.tmx").findtext("header/note")


def test_muse(cli, entries):
    cli("export", "muse", "-o", "out")
    pairs = [tuple(line.split()) for line in lines("out")]
    assert sorted(pairs) == sorted((entry.dialect, entry.standard.replace(" ", "_")) for entry in entries)
    assert pairs.index(("Joarn", "Jahren")) == pairs.index(("Joa", "Jahr")) + 1
    assert ("hod's", "hat_es") in pairs


def test_xlsx(cli, entries):
    import zipfile

    cli("export", "xlsx", "-o", "out.xlsx")
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    lexicon = sheets["Lexicon"].set_index("dialect")
    assert len(lexicon) == len(entries)
    assert lexicon.loc["Joa", ["lemma", "standard_example", "url"]].tolist() == ["Jahr", PAIRS[1][1], PAGE]
    assert "CC BY-SA" in sheets["Attribution"].columns[0]
    assert not re.search(rb"<f[ >]", zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml"))


def test_tei(cli, entries):
    cli("export", "tei", "-o", "out.xml")
    tree = etree.parse("out.xml")

    def texts(path):
        return tree.xpath(path, namespaces={"t": "http://www.tei-c.org/ns/1.0"})

    year = "//t:entry[t:form[@type='lemma']/t:orth='Jahr']"
    assert texts(f"{year}/t:sense/t:cit[@type='translationEquivalent'][@xml:lang='bar']//t:orth/text()") == [
        "Joa",
        "Joarn",
    ]
    assert texts(f"{year}/t:form[@type='inflected']/t:orth/text()") == ["Jahren"]
    assert PAGE in texts(f"{year}//t:ref/@target")
    assert len(texts("//t:cit[@type='translationEquivalent']//t:orth")) == len(entries)
    assert "CC BY-SA" in texts("//t:licence/text()")[0]
    assert texts("//t:licence/@target") == ["https://creativecommons.org/licenses/by-sa/4.0/"]


def test_an_export_never_replaces_a_workspace_file(cli, workspace):
    assert "belongs to a workspace" in cli.error("export", "jsonl", "-o", workspace / "bitext.tsv")


def test_the_users_own_text_is_given_no_licence(cli):
    Path("pairs.txt").write_text("Da Hund ||| Der Hund\n")
    cli("align", "--bitext", "pairs.txt", "--method", "spelling")
    cli("export", "tei", "-o", "out.xml")
    licence = etree.parse("out.xml").find(".//{*}licence")
    assert (licence.get("target"), "Share this" in licence.text) == (None, False)


@pytest.mark.parametrize(("format", "name"), [("xlsx", "lexicon.CSV"), ("tmx", "bitext.xlsx")])
def test_a_name_that_promises_another_format_is_refused(cli, workspace, format, name):
    assert "another ending" in cli.error("export", format, "-o", name)
