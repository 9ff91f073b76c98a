"""Ids last, and the exports show the articles under them."""

import json
import re
import shutil
import subprocess
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

import dialex
from conftest import RELEASED, contents, write_table
from dialex.dictionary.addresses import addresses
from dialex.lexicon.articles.senses import OTHER, BothWays
from dialex.lexicon.editing.released import for_articles
from editors import aligned_anew, article_of, fill_in, houses, now, typed
from lexicons import entry, stated
from pages import MARKUP

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

needs_sdcv = pytest.mark.skipif(not shutil.which("sdcv"), reason="needs sdcv")


def exported(format, **options):
    dialex.export(format, path := f"{options.get('by', 'out')}.{format}", **options)
    return etree.fromstring(Path(path).read_bytes().replace(b"xmlns", b"n")).xpath


def ids(**filters):
    """In each format, the word that each id is of."""
    lift = exported("lift", **filters)
    found = {"guid": {e.get("guid"): e.findtext("lexical-unit//text") for e in lift("//entry")}}
    found["lift"] = {
        e.get("id"): e.findtext("lexical-unit//text") or e.findtext("gloss/text") for e in lift("//*[@id]")
    }
    for by in ("dialect", "standard"):
        entries = exported("tei", by=by, **filters)("//*[@xml:id]")
        found[by] = {e.xpath("string(@xml:id)"): e.xpath("string(ancestor-or-self::entry/form/orth)") for e in entries}
    return found


def keys(found):
    return {(format, key) for format, own in found.items() for key in own}


def test_ids_outlast_a_new_headword_lemma_form_and_threshold():
    houses()
    before = ids()
    aligned_anew(entry("Hous", "Haus", count=50, pos="NOUN"), Läbe={"lemma": "leben"}, Läbes={"lemma": "leben"})
    assert (keys(after := ids()), "Hous" in after["guid"].values()) == (keys(before), True)
    aligned_anew(bliibed={"standard": "bleibt"}, Hütte={"score": 0.1})
    aligned_anew(bliibed={"standard": "bleibt"})
    assert keys(ids()) == keys(before)
    assert keys(ids(min_score=0.97)) < keys(before)
    assert all(re.fullmatch(r"[a-z][a-z0-9.]+", key) for by in ("dialect", "standard") for key in before[by])


def test_a_lemma_keeps_its_id_when_it_gets_a_part_of_speech_and_another_form():
    stated([entry("Gschänk", "Geschenke", lemma="Geschenk")])
    before = keys(ids())
    aligned_anew(entry("Gschänk", "Geschenk", pos="NOUN"))
    assert before < keys(ids())


def test_pages_and_exports_lead_on_from_articles_that_an_alignment_has_joined_to_others():
    houses()
    aligned_anew(entry("Hüser", "Häuser", pos="NOUN"))
    gone = now("article")["Hüser"], now("standard_article")["Hüser"]
    before = ids()
    for _ in range(2):
        aligned_anew(entry("Hüser", "Häuser", lemma="Haus", pos="NOUN"))
    both = BothWays((workspace := dialex.Workspace("als-de")).entries())
    leads = {address: both.articles[[*OTHER][side]][n].headword for address, side, n in addresses(workspace, both)}
    assert ([leads[old] for old in gone], gone[0] in now("article").values()) == (["Huus", "Haus"], False)
    assert [ids()[by][old] for by, old in zip(OTHER, gone, strict=True)] == ["Huus", "Haus"]
    (guid,) = exported("lift")("//entry[lexical-unit//text='Huus']/field[@type='merged-guids']//text/text()")
    assert before["guid"][guid] == "Hüser"


def test_the_id_of_a_word_that_is_read_anew_leads_to_its_new_article():
    houses()
    aligned_anew(entry("Huuse", "Hause", lemma="Hausen", pos="VERB"))
    before = now("article")["Huuse"]
    aligned_anew(entry("Huuse", "Häuser", lemma="Haus", pos="NOUN"))
    assert ids()["dialect"][before] == "Huus"


def test_a_damaged_table_of_ids_is_named(cli):
    (houses() / "ids.tsv").write_text("dialect\tstandard\tword\tstandard_article\nHuus\tHaus\t\t\n")
    assert "ids.tsv, line 2" in cli.error("correct")


def test_where_an_article_comes_apart_its_id_stays_with_the_headword():
    houses()
    before = now("article")
    aligned_anew(Huus={"lemma": "Hause"})
    assert (now("article")["Huus"], article_of("Hus")) == (before["Huus"], {"Hus", "Hüüser"})


def test_an_id_that_only_a_reader_gave_out_outlasts_the_next_alignment():
    dialex.align("als-de", bitext=[("es Huus", "ein Haus")] * 3, languages=("als", "de"), method="spelling")
    typed(("add", "Chaz", "Katze"))
    given = now("article")["Chaz"]
    dialex.align(bitext=[("d Chatz", "die Katze")] * 3, name="more", add=True, method="spelling", threshold=0)
    assert now("article")["Chatz"] == given


@pytest.mark.slow
@pytest.mark.parametrize("release", ["8af05c6", "26202c3"])
def test_the_ids_that_format_2_published_stay(release):
    """ids.json has what `ids` finds in the exports that 26202c3 made of each stored workspace."""
    shutil.copytree(RELEASED / release / "bar-de", "bar-de")
    published, read = json.loads((RELEASED / release / "ids.json").read_bytes()), ids()
    dialex.correct()
    assert (ids(), published["guid"].keys() - read["guid"].keys()) == (read, set())
    for format, words in published.items():
        kept = {key: word for key, word in words.items() if key in read[format]}
        assert len(kept) > 0.97 * len(words)
        assert sum(read[format][key] != word for key, word in kept.items()) < 0.05 * len(words)
    recorded = Path("bar-de/ids-published.tsv").read_text("utf-8")
    assert [key for _, key in keys(published) if key not in recorded] == []
    dialex.align(method="spelling")
    assert len(keys(ids()) & keys(published)) > 0.8 * len(keys(published))


def test_format_2_numbered_a_word_of_mixed_scripts_by_its_letters_as_they_were_written():
    """Code points put the Latin c first, and a Cyrillic one after ж."""
    entries = [
        entry(word, lemma, lemma=lemma) for word, lemma in (("ежа", "еда"), ("Е\N{LATIN CAPITAL LETTER C}", "ЕС"))
    ]
    files = for_articles(dialex.Workspace(houses()), entries, [])
    files["ids-published.tsv"](table := StringIO())
    assert f"\te1\t{entries[1].dialect}_" in table.getvalue()


@pytest.mark.slow
def test_a_stored_workspace_gets_its_same_readings():
    shutil.copytree(RELEASED / "26202c3/bar-de", "bar-de")
    same = {entry.dialect: entry for entry in dialex.Workspace("bar-de").same_entries()}
    assert same and all(entry.is_same and entry.count and entry.example and entry.article for entry in same.values())


def test_lift_has_grammar_labels_the_same_spelling_and_no_variant_that_is_the_headword():
    houses()
    aligned_anew(entry("Huus", "Hause", lemma="Haus", pos="NOUN", label="dative"), entry("Hus", "Gebäude", "word"))
    lift = exported("lift")

    def of(headword, path):
        return lift(f"//entry[lexical-unit//text='{headword}']/{path}")

    assert of("Huus", "sense/grammatical-info//@value") == ["noun", "n"]
    assert of("Huus", "variant/form/text/text()") == ["Hus", "Hüüser"]
    assert of("Huus", "variant/field[@type='form-label']//text/text()") == ["plural"]
    assert of("Huus", "sense/field[@type='standard-form']//text/text()") == ["Haus; Hause"]
    assert of("Huus", "sense/example/@source") == ["survey"]
    assert of("Jahr", "sense/field[@type='same-as-standard']//text/text()") == ["yes"]
    assert lift("//entry[note]/lexical-unit//text/text()") == ["bliibed"]
    assert not lift("//variant[not(trait[@name='morph-type'])] | //variant[form/text = ../lexical-unit//text]")


def test_tei_and_the_sheet_have_them_too():
    houses()
    tei = exported("tei", by="dialect")
    assert tei("//entry[form/orth='Huus']/gramGrp/gram/@norm | //entry[form/orth='Huus']/gramGrp/gram/text()") == [
        "NOUN",
        "noun",
        "n",
    ]
    assert tei("//form[orth='Hüüser']/gramGrp/gram/text()") == ["plural"]
    assert tei("//entry[.//note/@type='sameAsStandard' or note/@type='citationForm']/form[1]/orth/text()") == [
        "bliibed",
        "Jahr",
    ]
    assert exported("tei")("//entry[form/orth='Jahr']//cit/form//orth/text()") == ["Jahr", "Joor"]
    dialex.export("xlsx", "out.xlsx")
    table = pd.read_excel("out.xlsx", engine="calamine", keep_default_na=False).set_index("dialect")
    assert table.loc["Hüüser", ["headword", "pos", "gender", "label"]].tolist() == ["Huus", "noun", "n", "plural"]
    assert set(table.index[table.remark != ""]) == {"bliibed", "Jahr"}


def looked_up(word):
    command = ["sdcv", "-n", "-e", "-j", "-x", "-2", "book", "--utf8-input", "--utf8-output", "--", word]
    environment = {"HOME": str(Path.cwd()), "XDG_CACHE_HOME": str(Path.cwd())}
    found = subprocess.run(command, capture_output=True, text=True, env=environment, executable=shutil.which("sdcv"))
    return "".join(record["definition"] for record in json.loads(found.stdout))


@needs_sdcv
def test_stardict_finds_every_spelling_and_keeps_text_text(cli):
    houses()
    aligned_anew(entry("d'Stross", "Straße", definition=MARKUP), entry("Ärm", "Arm"), entry("ä" * 200, "lang"))
    assert cli.json("export", "stardict", "-o", "book")["dropped"] == {"too long for a key": 1}
    assert [word for word, headword in now("headword").items() if f"<b>{headword}</b>" not in looked_up(word)] == [
        "ä" * 200
    ]
    assert all(part in looked_up("Hüüser") for part in ("noun, n", "(plural, Häuser)", "Haus ist alt", "[survey]"))
    assert all(lemma in looked_up("Mer") for lemma in ("Meer", "Mär"))
    assert MARKUP in etree.HTML(looked_up("d’Stross")).xpath("//text()")
    assert "survey: This text" in looked_up("00-database-info")
    once = contents("book")
    cli("export", "stardict", "-o", "book")
    assert contents("book") == once
    cli("export", "stardict", "-o", "book/back.ifo", "--by", "standard")
    assert "<b>Hütte</b>" in looked_up("Häuser")


def test_stardict_is_written_whole_or_not_at_all(cli):
    stated([entry("Chatz", "Katze")])
    cli("export", "stardict", "-o", "book")
    Path("book/als-de.idx").write_text("mine")
    typed(("note", "Chatz", "Katze", "neu"))
    before = contents("book")
    assert "was edited" in cli.error("export", "stardict", "-o", "book")
    assert contents("book") == before


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("jing"), reason="needs jing")
def test_an_edited_sheet_and_then_a_new_source_leave_every_edit_and_id_in_every_export(cli, shared):
    def survey(name, nouns):
        adjectives = {"chli": "klein", "guet": "gut", "wiiss": "weiß", "müed": "müde"}
        rows = [(f"{a} isch {c}", f"{b} ist {d}") for a, b in nouns.items() for c, d in adjectives.items()]
        return "--bitext", write_table(name, [("dialect", "standard"), *rows]), "--method", "spelling"

    nouns = {"Chatz": "Katze", "Chaz": "Katze", "Büsi": "Katze", "Huus": "Haus", "Chind": "Kind", "Muus": "Maus"}
    cli("align", *survey("north.tsv", nouns | {"Chue": "Kuh", "Chueh": "Kuh"}), "--languages", "als", "de")
    cli("export", "xlsx", "-o", "out.xlsx", "--by", "dialect")
    first = now("article")
    house = {"headword": "Hûs", "pos": "noun", "gender": "neutrum", "definition": "Wo <man> wohnt", "note": "veraltet"}
    house |= {"dialect_example": "Mis Huus & ich", "standard_example": "Mein Haus & ich"}
    cells = {"Büsi": {"headword": now("headword")["Chatz"]}, "Chueh": {"article": "apart"}, "Muus": {"hidden": True}}
    cli("correct", fill_in("out.xlsx", Huus=house, Chind={"lemma": "Kindlein"}, **cells))
    before, articles = ids(), now("article")
    assert (articles["Huus"], articles["Büsi"]) == (first["Huus"], first["Chatz"])
    assert articles["Chue"] != articles["Chueh"]
    more = {"Hus": "Haus", "S Hus": "Das Haus", "Mus": "Maus", "Chindd": "Kind", "Bueb": "Bube"}
    cli("align", *survey("south.tsv", more), "--add")
    assert keys(before) < keys(ids())
    assert now("article").items() > (articles | {"Hus": articles["Huus"], "Chindd": articles["Chind"]}).items()
    cli("export", "html", "-o", "site")
    texts = [" ".join(etree.parse(path).xpath("//text() | //@*")) for path in Path().glob("*.[lt][ie][fi]*")]
    pages = "".join(path.read_text("utf-8") for path in Path("site").rglob("*.js"))
    pages = re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), pages)
    assert len(texts) == 3
    for text in (*texts, pages):
        assert [said for said in (*house.values(), "Kindlein") if said not in text] == []
        assert "Muus" not in text.replace("Muus isch", "")
    assert [word for word, key in articles.items() if key not in pages] == ["Muus"]
    for schema, *files in (("lift-0.13.rng", "out.lift"), ("lex-0-0.9.5.rng", "dialect.tei", "standard.tei")):
        checked = subprocess.run(["jing", shared / "schemas" / schema, *files], capture_output=True, text=True)
        assert (checked.returncode, checked.stdout) == (0, "")
