import bz2
import html
import re

import pytest

from dialex.mining.texts.documents import split_shard
from dialex.mining.texts.reading import Reading, read_shard
from dialex.text.languages import language
from dialex.text.sentences import HOLE
from dialex.text.stops import Stops
from dialex.wiki.linking import Article
from dialex.wiki.wikitext import to_prose


def prose(wikitext, code="de"):
    return [paragraph.text for paragraph in to_prose(wikitext, language(code)).paragraphs]


def sentences(wikitext, code="de"):
    reading = Reading(language("bar"), language(code), "wikitext")
    read = read_shard([(Article("", "", ""), Article("", "", wikitext))], reading)
    (document,) = split_shard(read, reading, (Stops.of(reading.dialect), Stops.of(reading.standard)))
    return document.standard, dict(document.dropped[1])


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("Es hat {{formatnum:18}} Häuser.", "Es hat 18 Häuser."),
        ("Es hat {{formatnum:1234567.5}} Teile.", "Es hat 1.234.567,5 Teile."),
        ("Er ist {{convert|93|m}} hoch.", "Er ist 93 m hoch."),
        ("Er ist {{convert|3|-|5|km2|sqmi}} groß.", "Er ist 3–5 km² groß."),
        ("Auf {{Höhe|512|DE-NHN}} liegt er.", "Auf 512 m liegt er."),
        ("Es heißt {{lang|it|''Lago''}} dort.", "Es heißt Lago dort."),
        ("[[Datei:a.jpg|135px]]Ein Haus.", "Ein Haus."),
        ("[[bild:a.jpg|mini|Die [[Kirche]] von [http://a.example hier]]]\nEin Haus.", "Ein Haus."),
        ("Ein Haus.[[als:Bern]][[zh-yue:Bern]][[Kategorie:Ort| ]]", "Ein Haus."),
        ("Im [[Star Wars: Episode I]] und [[:en:Bern|Bern]].", "Im Star Wars: Episode I und Bern."),
        ("Die [[Haus|Häus]]er und [[Baum]]e.", "Die Häuser und Baume."),
        ("{{Infobox|a=''offen\n|b=2}}\nEin Haus.", "Ein Haus."),
        ("Des ''Wiesn'''s Ende.", "Des Wiesn's Ende."),
        ("'''Fett''' und '''''beides''''' und ''''vier'''.", "Fett und beides und 'vier."),
        ("Ein<ref>{{kaputt|</ref> Haus<ref name=a />.<!-- {{x -->", "Ein Haus."),
        ("{|\n|\n{|\n| innen\n|}\n| außen\n|}\nEin Haus.", "Ein Haus."),
        ("{|\n| Zelle\n{{Tabellenende}}\n== Mehr ==\nEin Haus.", "Ein Haus."),
        ("Auf 10<sup>3</sup>&nbsp;m<sup>2</sup> CO<sub>2</sub> &amp; mehr.", "Auf 10³ m² CO₂ & mehr."),
        ("Eine Zeile\n<!-- c -->\nund noch eine.__NOTOC__", "Eine Zeile und noch eine."),
        ("Ein Haus.{{Unbekannte Fußnote|S. 3}} Noch eins.", "Ein Haus. Noch eins."),
        ("Nach 2{{Bruch|1|2}} Stunden.", "Nach 2 1/2 Stunden."),
        ('Mit <span style="display: none">0005</span>5 Toren.', "Mit 5 Toren."),
        ("Ein<ref name=a / > Haus.<ref>b</ref>", "Ein Haus."),
        ("Sieh [http://a.example die Seite] an.", "Sieh die Seite an."),
        ("Ein Haus.\n== Literatur ==\nEin Buch.\n=== Alte ===\nNoch eins.", "Ein Haus."),
    ],
)
def test_markup_becomes_prose(wikitext, expected):
    assert prose(wikitext) == [expected]


@pytest.mark.parametrize(
    "broken",
    [
        "Es hat {{EWZ|DE|09162}} Einwohner.",
        "Es hat\n{{EWZ|DE}}\nEinwohner.",
        "{{EWZ|DE}} Menschen wohnen dort.",
        "Es hat {{formatnum:{{#expr:1+1}}}} Einwohner.",
        "Es hat {{Formnum|3.14159|2}} Einwohner.",
        "Die Formel <math>x^2</math> gilt.",
        "Es misst 10<sup>n+1</sup> Meter.",
        "Er ist {{Höhe|5|DE|unbekannt=1}} hoch.",
    ],
)
def test_what_cannot_be_rendered_costs_its_sentence_and_no_other(broken):
    kept, dropped = sentences(f"Das ist der Anfang. {broken} Das ist das Ende.")
    assert kept == ["Das ist der Anfang.", "Das ist das Ende."]
    assert dropped == {"template that can't be rendered": 1}


@pytest.mark.parametrize(
    "broken", ["Ein [[offener Link steht da.", "Ein Rest }} steht da.", "Der Ort (<ref>a</ref>) liegt da."]
)
def test_residue_costs_its_sentence(broken):
    assert sentences(f"{broken}\n\nDas ist das Ende.") == (["Das ist das Ende."], {"broken markup": 1})


@pytest.mark.parametrize(
    "aside", ["({{Unbekannt|Lyon}}, {{Lautschrift|ljɔ̃}})", "[{{Lautschrift|ljɔ̃}}]", "(früher (bis 1900) {{Name|1}})"]
)
def test_an_aside_that_cannot_be_rendered_costs_only_itself(aside):
    assert sentences(f"Lyon {aside} ist eine Stadt (im Osten).") == (["Lyon ist eine Stadt (im Osten)."], {})


def test_a_box_that_begins_a_sentence_is_a_hole():
    assert sentences("{{Zitat\n|Text=Hallo}} sagte Goethe dazu.") == ([], {"template that can't be rendered": 1})
    assert sentences("{{Box\n|a=b}}Das Haus steht dort.") == (["Das Haus steht dort."], {})


def test_list_items_stay_only_as_whole_sentences():
    kept, dropped = sentences("Dazu gehören:\n* Karin Baal, Schauspielerin\n* Die Brücke wurde 1901 gebaut.")
    assert (kept, dropped) == (["Die Brücke wurde 1901 gebaut."], {"fragment": 2})


@pytest.mark.parametrize(
    ("wikitext", "variety"),
    [
        ("{{Dialekt|Zürichdeutsch|Züridütsch}}", "Zürichdeutsch"),
        ("{{dialekt-oben| [[Nordbairisch]] }}", "Nordbairisch"),
        ("{{Dialekt}}", ""),
    ],
)
def test_variety_is_the_first_argument(wikitext, variety):
    assert to_prose(f"{wikitext}\nA Haus.", language("als")).variety == variety


@pytest.mark.parametrize(("code", "fewest"), [("bar", 16), ("als", 140), ("nds", 6), ("de", 1000)])
def test_real_articles_have_no_markup_and_no_holes(shared, code, fewest):
    xml = bz2.decompress((shared / f"dumps/berlin/{code}.xml.bz2").read_bytes()).decode()
    kept = [
        s for text in re.findall(r"(?s)<text[^>]*>(.*?)</text>", xml) for s in sentences(html.unescape(text), code)[0]
    ]
    assert len(kept) >= fewest
    assert not [s for s in kept if re.search(rf"[{{}}|<>{HOLE}]|\[\[|''|&\w+;|\(\)|  | [,;]|\bthumb\b|\dpx", s)]
