"""Word lists as people keep them: printed headwords, Toolbox, LIFT, Hunspell and lists with counts."""

import textwrap
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialex
from dialex.errors import InputError
from dialex.formats.word_lists.vocabularies import read_vocabulary
from dialex.lexicon.sourcing.listed import read_listed
from saving import SAVED, saved, seeded

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

CODES = "bar", "de"


def listed(text, codes=CODES, **how):
    return [(p.dialect, p.standard, dict(p.extra)) for p in read_listed(saved(text, **how), codes).pairs]


def pairs(text, codes=CODES, **how):
    return [row[:2] for row in listed(text, codes, **how)]


@pytest.mark.parametrize(
    ("row", "dialect", "standard", "details"),
    [
        ("Kiach {f}\tKirche {f}", "Kiach", "Kirche", {"gender": "f"}),
        ("Muich (f.)\tMilch", "Muich", "Milch", {"gender": "f"}),
        ("Muich(f)\tMilch", "Muich", "Milch", {"gender": "f"}),
        ("Muich f.\tMilch", "Muich", "Milch", {"gender": "f"}),
        ("Kiach\tKirche [Gebäude]", "Kiach", "Kirche", {"note": "Gebäude"}),
        ("Buda <m>\tButter {f}", "Buda", "Butter", {"gender": "m", "note": "f"}),
        ("Kiach (f., oid) [kiɐx]\tKirche", "Kiach", "Kirche", {"gender": "f", "note": "oid, kiɐx"}),
        ("schee (Adj.)\tschön", "schee", "schön", {"pos": "Adj."}),
        ("Haisl (n.)\tHäuschen", "Haisl", "Häuschen", {"note": "n."}),
        ("(si) gfrein\t(sich) freuen", "gfrein", "freuen", {"note": "si, sich"}),
        ("хата (ж.)\tизба (устар.)", "хата", "изба", {"gender": "f", "note": "устар."}),
        ("屋企（名）\t家", "屋企", "家", {"note": "名"}),
        ("zwoa Meta\t2 m.", "zwoa Meta", "2 m", {}),
        ("(Gaudi)\tSpaß", "Gaudi", "Spaß", {}),
    ],
)
def test_a_label_is_kept_apart(row, dialect, standard, details):
    assert listed(f"dialect\tstandard\n{row}\n") == [(dialect, standard, details)]


@pytest.mark.parametrize(
    ("codes", "row", "expected"),
    [
        (CODES, "Bua, der\tJunge", [("Bua", "Junge", {"gender": "m"})]),
        (CODES, "Watschn, de\tOhrfeige", [("Watschn", "Ohrfeige", {"note": "de"})]),
        (CODES, "da Kini\tder König", [("Kini", "König", {"gender": "m"})]),
        (CODES, "Da Budda\tDie Butter", [("Budda", "Butter", {"gender": "m", "note": "Die"})]),
        (CODES, "d'Goaß\tZiege", [("Goaß", "Ziege", {"note": "d'"})]),
        (CODES, "'s Madl\tdas Mädchen", [("Madl", "Mädchen", {"gender": "n"})]),
        (CODES, "Oachkatzl\tdas Eichhörnchen", [("Oachkatzl", "Eichhörnchen", {"note": "das"})]),
        (CODES, "Bua, Pl. Buam\tJunge", [(word, "Junge", {"note": "Pl. Buam"}) for word in ("Bua", "Buam")]),
        (CODES, "Bua, Buam (Pl.)\tJunge", [(word, "Junge", {"note": "Pl. Buam"}) for word in ("Bua", "Buam")]),
        (("als", "de"), "dChatz\tdie Katze", [("Chatz", "Katze", {"note": "d, die"})]),
        (("scn", "it"), "u picciriddu\til bambino", [("picciriddu", "bambino", {"note": "u, il"})]),
        (("scn", "it"), "seggia, la\tsedia", [("seggia", "sedia", {"gender": "f"})]),
        (("li", "nl"), "'t hoes\thet huis", [("hoes", "huis", {"note": "'t, het"})]),
    ],
)
def test_an_article_or_a_plural_beside_a_noun_is_a_label(codes, row, expected):
    assert listed(f"dialect\tstandard\n{row}\n", codes) == expected


@pytest.mark.parametrize(
    ("codes", "dialect", "standard"),
    [
        (CODES, "af Nocht", "Abend"),
        (CODES, "z'Minga", "in München"),
        (CODES, "es rengt", "es regnet"),
        (CODES, "des oane", "das eine"),
        (CODES, "a bissl", "ein bisschen"),
        (("scn", "it"), "La Spèzzia", "La Spezia"),
        (("scn", "it"), "la matina", "stamattina"),
    ],
)
def test_a_phrase_or_a_name_keeps_its_first_word(codes, dialect, standard):
    assert listed(f"dialect\tstandard\n{dialect}\t{standard}\n", codes) == [(dialect, standard, {})]


def test_an_article_may_be_the_word_itself():
    assert pairs("dialect\tstandard\nde, d\tdie\n") == [("de", "die"), ("d", "die")]
    assert listed("dialect\tstandard\n(es) rengt\tregnet\n") == [("rengt", "regnet", {"note": "es"})]


def test_the_neuter_shows_beside_other_genders_and_a_column_wins():
    rows = listed("dialect;standard;gender\nHaisl {n};Häuschen;\nBuda {m};Butter;f\n")
    assert [details for *_, details in rows] == [{"gender": "n"}, {"gender": "f", "note": "m"}]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Kia(r)ch", "Kiach Kiarch"),
        ("Kia[r]ch(n) {f}", "Kiach Kiachn Kiarch Kiarchn"),
        ("(g)sogt", "sogt gsogt"),
        ("(Haus)dia", "Dia Hausdia"),
        ("хат(к)а", "хата хатка"),
        ("Kiach {f}/Kircha {f}, Kian (f.)", "Kiach Kircha Kian"),
        ("Kiach¹", "Kiach"),
        ("²Oa", "Oa"),
        ("Woid1", "Woid"),
        ("Woid2 (m.)", "Woid"),
        ("Woid (2)", "Woid"),
        ("Woid 1; Woid 2", "Woid"),
        ("хата2", "хата"),
        ("m²; CO2; A3; Formel 1", "m²|CO2|A3|Formel 1"),
    ],
)
def test_optional_letters_and_homograph_numbers(cell, expected):
    rows = "".join(f"{one}\tWort\n" for one in cell.split("; "))
    found = [dialect for dialect, _ in pairs(f"dialect\tstandard\n{rows}", None)]
    assert found == expected.split("|" if "|" in expected else " ")


@pytest.mark.parametrize(
    "rows", [[("ma3", "مع")], [("ma3", "avec"), ("3andi", "j'ai")], [("hou2", "good"), ("sik6", "eat")]]
)
def test_digits_that_are_letters_or_tones_stay(rows):
    assert pairs("dialect\tstandard\n" + "".join(f"{a}\t{b}\n" for a, b in rows), None) == rows


@pytest.mark.parametrize("cell", ["a(b)" * 500, "a (b) " * 100_000], ids=["spellings", "characters"])
def test_an_oversized_cell_is_refused(cell):
    with pytest.raises(InputError, match="line 2: a cell has over 100 words"):
        pairs("dialect\tstandard\n" + cell + "\tx\n")


@pytest.mark.parametrize(
    "text",
    [
        "# my list\nWoid\tWald\n# houses, old\nKiach\tKirche\n",
        "# Bairisch - my list\nWoid - Wald\nKiach - Kirche\n",
        "# dialect,standard\nWoid,Wald\nKiach,Kirche\n",
        '"# my list, new";\n#;dialect;standard\n1;Woid;Wald\n2;Kiach;Kirche\n',
        "Woid1\tWald\nKiach²\tKirche\n",
        "Woid {m} :: Wald {m}\nKiach {f} :: Kirche {f}\n",
        "Meine Wörter\n\nW\nWoid — Wald\n\nK\nKiach— Kirche\nWoid - Wald\nKiach – Kirche\nWoid — Wald\n",
        "Woid\u00a0- Wald\nKiach\u00a0–\u00a0Kirche\n",
        "#words\nWoid Wald\nKiach Kirche\n",
    ],
)
def test_a_list_with_headings_or_with_no_header(text):
    assert pairs(text) == [("Woid", "Wald"), ("Kiach", "Kirche")]


TOOLBOX = r"""\_sh v3.0  400  MDF 4.0

\lx Woid
\hm 1
\va Wold
\ps n
\sn 1
\ge Wald ; Forst
\de Land mit
vielen Bäumen
\xv Da Woid is groß.
\xe Der Wald ist groß.
\sn 2
\ge Holz
\se hoamgeh
\ge nach_Hause_gehen
\ps v
\dt 01/Jan/2020

\lx ess-
\lc essn
\ps v
\ge essen
\ps n
\ge Essen

\lx fei
"""


def test_toolbox():
    assert listed("\\lx Woid\n\\ps n\n\\ge Wald\n") == [("Woid", "Wald", {"pos": "n"})]
    wood = {"pos": "n", "definition": "Land mit vielen Bäumen"}
    assert listed(TOOLBOX) == [
        *((dialect, standard, wood) for dialect in ("Woid", "Wold") for standard in ("Wald", "Forst")),
        ("Woid", "Holz", {"pos": "n"}),
        ("Wold", "Holz", {"pos": "n"}),
        ("hoamgeh", "nach Hause gehen", {"pos": "v"}),
        ("essn", "essen", {"pos": "v"}),
        ("essn", "Essen", {"pos": "n"}),
    ]
    assert read_listed(saved(TOOLBOX), CODES).dropped == {"empty side": 1}


@pytest.mark.parametrize("glosses", ["\\ge church\n\\gn Kirche", "\\ge Kirche\n\\gn church", "\\g_de Kirche"])
def test_the_toolbox_gloss_in_the_standard_is_taken(glosses):
    assert pairs(f"\\lx Kiach\n{glosses}\n") == [("Kiach", "Kirche")]


def form(tag, text, element="form"):
    return f'<{element} lang="{tag}"><text>{text}</text></{element}>'


LIFT = f"""<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13" producer="SIL.FLEx">
<entry><lexical-unit>{form("bar-fonipa", "kiɐx")}{form("bar", "Kia<span>ch</span>")}</lexical-unit>
<variant>{form("bar", "Kircha")}</variant>
<sense><grammatical-info value="Noun"><trait name="gender" value="f"/></grammatical-info>
{form("en", "church", "gloss")}{form("de", "Kirche", "gloss")}<definition>{form("de", "Gotteshaus")}</definition>
<example>{form("bar", "De Kiach is oid.")}</example></sense></entry>
<entry dateDeleted="2020-01-01"><lexical-unit>{form("bar", "weg")}</lexical-unit>
<sense>{form("de", "weg", "gloss")}</sense></entry>
<entry><lexical-unit>{form("bar", "ess")}</lexical-unit><citation>{form("bar", "essn")}</citation>
<sense><definition>{form("de", "essen")}</definition></sense></entry>
</lift>"""


@pytest.mark.parametrize("codes", [CODES, None])
def test_lift(codes):
    details = {"pos": "Noun", "gender": "f", "definition": "Gotteshaus"}
    assert listed(LIFT, codes) == [("Kiach", "Kirche", details), ("Kircha", "Kirche", details), ("essn", "essen", {})]


def test_lift_goes_by_the_languages_that_are_asked_for():
    assert pairs(LIFT, ("bar", "en")) == [("Kiach", "church"), ("Kircha", "church")]
    turned = f"<lift><entry><lexical-unit>{form('de', 'Wald')}</lexical-unit><sense>{form('bar', 'Woid', 'gloss')}"
    for codes in (CODES, None):
        assert pairs(f"{turned}</sense></entry></lift>", codes) == [("Woid", "Wald")]
    with pytest.raises(InputError, match="bar and fr are needed"):
        pairs(LIFT, ("bar", "fr"))


@pytest.mark.parametrize(
    "text",
    ["\\lx a\n" + "\\va b\n\\sn\n" * 5000, "<lift><entry>" + "<variant/><sense/>" * 5000 + "</entry></lift>"],
    ids=["Toolbox", "LIFT"],
)
def test_an_oversized_entry_is_refused(text):
    with pytest.raises(InputError, match="line 1: an entry has over 10,000"):
        pairs(text)


WORDS = st.text("abdeilmnosäßжш'", min_size=2, max_size=8).filter(lambda word: word[0] != "'")
ROWS = st.lists(st.tuples(WORDS, st.lists(WORDS, min_size=1, max_size=3).map(" ".join)), min_size=1, max_size=5)


@seeded
@given(ROWS, SAVED, st.integers(14, 60), st.sampled_from(["", "\\dt 2020\n", "\n\\xv a b\n\n"]))
def test_any_toolbox_file_gives_its_pairs(rows, how, width, between):
    fields = (textwrap.fill(field, width) for word, gloss in rows for field in (f"\\lx {word}", f"\\ge {gloss}"))
    assert pairs("".join(f"{field}\n{between}" for field in fields), None, **how) == list(dict.fromkeys(rows))


@seeded
@given(ROWS, SAVED, st.sampled_from(["", "\n  ", "<!-- <entry> -->"]))
def test_any_lift_file_gives_its_pairs(rows, how, gap):
    entry = "<entry>{0}<lexical-unit>{1}</lexical-unit>{0}<sense>{2}</sense></entry>"
    entries = (entry.format(gap, form("bar", escape(a)), form("de", escape(b), "gloss")) for a, b in rows)
    text = f'<?xml version="1.0" encoding="UTF-8"?>{gap}<lift>{gap.join(entries)}</lift>'
    assert pairs(text, None, **how) == list(dict.fromkeys(rows))


@pytest.mark.slow
def test_an_exported_lexicon_is_read_back(cli, workspace):
    cli("align", "--method", "spelling")
    cli("export", "lift", "-o", "words.lift")
    cli("export", "muse", "-o", "words.txt")
    lines = Path("words.txt").read_text("utf-8").casefold().splitlines()
    expected = {tuple(side.replace("_", " ") for side in line.split()) for line in lines}
    found = {(p.dialect.casefold(), p.standard.casefold()) for p in read_listed(Path("words.lift"), None).pairs}
    assert len(expected) > 20
    assert expected <= found
    assert all(dialect == standard for dialect, standard in found - expected)  # Articles have these too.


def test_compare_reads_a_list_as_align_does():
    dialex.align("w", dictionary=[("Kiarch", "Kirche"), ("Woid", "Wald")], languages=CODES)
    for text in (
        "# mine\nKia(r)ch¹ {f}\tKirche [Gebäude]\nWoid1\tWald\n",
        "\\lx Kiarch\n\\ge Kirche\n\\lx Woid\n\\ge Wald",
    ):
        assert [verdict.verdict for verdict in dialex.compare(saved(text), "w").verdicts] == ["same", "same"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3\nKind/S\nHaus/Tp\n", {"Kind": 1, "Haus": 1}),
        ("4\n\tby Anna\n# new\nKind/12,7 po:noun\nkm\\/h\nHaus\tst:Haus\n", {"Kind": 1, "km/h": 1, "Haus": 1}),
        ("# my list\nHaus\t12\n", {"Haus": 12}),
        ("word\tcount\nHaus\t12\nKind\t1.200\n", {"Haus": 12, "Kind": 1200}),
        ("My words;;\nNr;Häufigkeit;Wort;Wortart\n1;12;Haus;Nomen\n", {"Haus": 12}),
        ("count,word\n1.2E+03,Haus\n3,Kind\n2,Tür\n1205,Total\n", {"Haus": 1200, "Kind": 3, "Tür": 2}),
        ("word count\nHaus 12\n", {"Haus": 12}),
        ("\\lx Wald\n\\ps n\n", {"Wald": 1}),
        ("\\lx Kirche\n\\ge church\n\\lx Wald\n\\ge forest\n", {"Kirche": 1, "Wald": 1}),
        (f"<lift><entry><lexical-unit>{form('de', 'Wald')}</lexical-unit></entry></lift>", {"Wald": 1}),
        ("  12 Haus\n   3 Kind\n", {"Haus": 12, "Kind": 3}),
        ("Kirche {f}\nMilch (f., kalt)\nBank¹\nTür(e)\n", dict.fromkeys(["Kirche", "Milch", "Bank", "Tür", "Türe"], 1)),
        ("standard,dialect\nWald,Woid\nKirche {f},Kiach\n", {"Wald": 1, "Kirche": 1}),
        ("\\lx Woid\n\\ps n\n\\ge Wald\n", {"Wald": 1}),
        (LIFT, {"Kirche": 1, "essen": 1}),
        ("1\n00:00:01,000 --> 00:00:02,000\n<i>Der Wald.</i>\n", {"Der Wald.": 1}),
        (
            "Das Haus (alt) steht da.\n# Der Wald ist groß.\n",
            {"Das Haus (alt) steht da.": 1, "# Der Wald ist groß.": 1},
        ),
    ],
)
def test_a_vocabulary(text, expected):
    assert dict(read_vocabulary(saved(text), CODES)) == expected


def test_a_vocabulary_may_be_a_workbook_or_a_dictionarys_dialect_side():
    book = openpyxl.Workbook()
    for row in ["Wort", "Anzahl"], ["Haus", 12]:
        book.active.append(row)
    book.save("words.xlsx")
    assert read_vocabulary(Path("words.xlsx")) == [("Haus", 12)]
    book.active.append([True, 3])
    book.save("words.xlsx")
    with pytest.raises(InputError, match="cell A3"):
        read_vocabulary(Path("words.xlsx"))
    assert read_vocabulary(saved("\\lx Woid\n\\ge Wald\n"), CODES, side=0) == [("Woid", 1)]


def test_hunspells_encoding_is_in_its_affix_file():
    saved("SET ISO8859-2\n", "pl.aff")
    assert read_vocabulary(saved("1\nślad/A\n", "pl.dic", "iso8859-2")) == [("ślad", 1)]


@seeded
@given(st.lists(st.tuples(WORDS, st.sampled_from(["", "/S", "/1,22", "/Aä po:noun", "\tst:x"])), min_size=1), SAVED)
def test_any_hunspell_file_gives_its_words(entries, how):
    path = saved(f"{len(entries)}\n" + "".join(f"{word}{flags}\n" for word, flags in entries), "de.dic", **how)
    assert [line.text for line in read_vocabulary(path)] == [word for word, _ in entries]


def test_dialectness_counts_no_flag_or_heading_as_a_word():
    data = [("Kind S Haus list", "")]
    for text in "3\nKind/S\nHaus/Tp\n", "# my list\nHaus\t12\nKind {n}\t3\n":
        (row,) = dialex.dialectness(data, vocabulary=saved(text)).results
        assert (row["level"], row["vocabulary_size"]) == (50, 2)
