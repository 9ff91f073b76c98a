"""TMX, the limits of XML, and the formats that are refused by name."""

import bz2
import gzip
import io
import zipfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialex
from dialex.errors import InputError
from dialex.formats.reading.lines import read_lines
from dialex.formats.tables.pairs import read_pairs
from dialex.formats.texts.running_text import read_sentences
from dialex.formats.texts.text_tables import read_text_table
from dialex.formats.word_lists.reader import read_word_list
from dialex.formats.word_lists.vocabularies import read_vocabulary
from dialex.mt.data.datasets import read_dataset
from dialex.text.languages import language
from saving import SAVED, saved, seeded

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

PAIR = "De Kiach is oid.", "Die Kirche ist alt."


def tmx(*units, encoding="UTF-8"):
    body = "\n".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit) + "</tu>"
        for unit in units
    )
    prologue = f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
    return f'{prologue}<tmx version="1.4"><header srclang="de"/><body>\n{body}</body></tmx>\n'


def test_inline_codes_are_dropped():
    coded = (
        'De <bpt i="1">&lt;b&gt;</bpt>Kia<hi>ch</hi><ept i="1">&lt;/b&gt;</ept><ph>&lt;br/&gt;</ph>is oid<ph>{1}</ph>.'
    )
    table = read_pairs(saved(tmx([("de-DE", PAIR[1]), ("bar", coded)], [("DE", "Nur das.")])))
    assert (table.pairs, table.languages, table.lines) == ([PAIR, ("", "Nur das.")], ("bar", "de"), [4, 5])


@pytest.mark.parametrize(
    ("tags", "codes", "languages"),
    [
        (("gsw-CH", "de"), None, ("als", "de")),
        (("scn", "it_IT"), None, ("scn", "it")),
        (("de-AT", "de-DE"), None, None),
        (("de-AT", "de-DE"), ("bar", "de"), None),
        (("qaa", "de"), None, None),
        (("und-x-dialect", "und-x-standard"), ("bar", "de"), None),
        (("bar", "de", "en"), None, ("bar", "de")),
        (("oc", "es", "fr"), ("oc", "es"), None),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_sides_go_by_their_languages(tags, codes, languages, order):
    table = read_pairs(saved(tmx(list(zip(tags, [*PAIR, "Other"], strict=False))[::order])), codes)
    assert (table.pairs, table.languages) == ([PAIR], languages)


@pytest.mark.parametrize(
    ("tags", "codes", "message"),
    [
        ("en fr it", None, "Name the dialect"),
        ("bar en", ("bar", "de"), "are needed"),
        ("de", None, "only the language"),
    ],
)
def test_other_languages_are_not_taken(tags, codes, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(tmx([(tag, "a") for tag in tags.split()])), codes)


def test_xml_is_read_in_the_encoding_that_it_declares():
    path = saved(tmx([("szl", "Kaś"), ("pl", "Są")], encoding="ISO-8859-2"), encoding="iso8859-2")
    assert read_pairs(path).pairs == [("Kaś", "Są")]


TEXTS = st.lists(st.text("ab<&>\"ä'ж,;|屋", min_size=1, max_size=5), min_size=1, max_size=4).map(" ".join)
CODES = st.sampled_from(["", "<ph>x</ph>", '<it pos="begin">&lt;i&gt;</it>', "<!-- x -->", "<ph>a<sub>x</sub></ph>"])


@seeded
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5), CODES, SAVED)
def test_any_tmx_file_gives_its_pairs(rows, code, how):
    units = ([("bar", code.join(map(escape, a))), ("de", f"\n  {escape(b)}\n")] for a, b in rows)
    assert read_pairs(saved(tmx(*units), **how)).pairs == rows


@seeded
@given(st.data())
def test_a_file_that_was_cut_is_refused(data):
    whole = tmx(*[[("bar", PAIR[0]), ("de", PAIR[1])]] * 3).strip()
    with pytest.raises(InputError, match=r"line \d+: the XML is broken"):
        read_pairs(saved(whole[: data.draw(st.integers(whole.index("<tu>"), len(whole) - 1))]))


@pytest.mark.parametrize("languages", [("bar", "de"), None])
def test_an_exported_bitext_is_read_back(cli, languages):
    rows = [(*PAIR, "Minga"), ("Da Woid & 's <Haus>.", "Der Wald & das <Haus>.", "")]
    dialex.align("first", bitext=rows, languages=languages, method="spelling")
    cli("export", "tmx", "-w", "first", "-o", "pairs.tmx")
    dialex.align("second", bitext="pairs.tmx", method="spelling")
    second = dialex.Workspace("second")
    assert [(pair.dialect, pair.standard, pair.variety) for pair in second.pairs()] == rows
    assert second.codes == dialex.Workspace("first").codes
    assert [segment[:2] for segment in read_dataset([Path("pairs.tmx")]).segments] == [row[:2] for row in rows]


@pytest.mark.parametrize(("root", "record"), [("tmx", "tu"), ("lift", "entry")])
@pytest.mark.parametrize(
    ("doctype", "content", "message"),
    [
        ('[<!ENTITY a "aa"><!ENTITY b "&a;&a;">]', "&b;", "entity a"),
        ('[<!ENTITY a SYSTEM "other.txt">]', "&a;", "entity a"),
        ('SYSTEM "other.dtd"', "&a;", "entity a"),
        ("", "<hi>" * 100_000, "more than 100 deep"),
        ("", "<a/>" * 200_000, "more than 100,000 elements"),
    ],
    ids=range(5),
)
def test_entities_and_oversized_xml_are_refused(root, record, doctype, content, message):
    with pytest.raises(InputError, match=message):
        read_word_list(saved(f"<!DOCTYPE {root} {doctype}><{root}><{record}>{content}</{record}></{root}>"), None)


def zipped(*names):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "a\tb\n")
    return packed.getvalue()


TOKENS = "1\tDe\tde\tDET\t_\t_\t2\tdet\t_\t_\n2\tKiach\tKiach\tNOUN\t_\t_\t0\troot\t_\t_\n"
ELAN = f"Dialekt\tA\t00:00:01.000\t00:00:03.000\t{PAIR[0]}\nStandard\tA\t00:00:01.000\t00:00:03.000\t{PAIR[1]}\n"
XML = '<?xml version="1.0"?>\n<!-- made, by hand -->\n'
FOREIGN = [
    ("CoNLL-U", TOKENS),
    ("CoNLL-U", f"# sent_id = 1\n# text = De Kiach\n{TOKENS}".replace("\t", ";")),
    ("CoNLL-U", "# text = De Kiach\n1\tDe\tfind\tO\n2\tKiach\tfind\tB-place\n"),
    ("ELAN", ELAN),
    ("ELAN", '"#file:///a.wav -- offset: 0"\n\n' + ELAN.replace("\t", ",")),
    ("ELAN", f"Dialekt\t\t1000\t3000\t2000\t{PAIR[0]}\nStandard\t\t1000\t3000\t2000\t{PAIR[1]}\n"),
    ("ELAN", f'{XML}<ANNOTATION_DOCUMENT AUTHOR="">\n</ANNOTATION_DOCUMENT>'),
    ("TextGrid", 'File type = "ooTextFile"\nObject class = "TextGrid"\n'),
    ("XLIFF", f'{XML}<xliff version="1.2"></xliff>'),
    ("TEI", '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text/></TEI>'),
    ("XML", f"{XML}<corpus>a, b</corpus>"),
    ("XML", "<corpus>\n<s>a, b</s>\n<s>c, d</s>\n</corpus>"),
    ("HTML", "<!DOCTYPE html>\n<title>a, b</title>"),
    ("HTML", "<p>Jo, freili.</p>\n<p>Na, nia.</p>"),
    ("JSON", '[\n {\n  "dialect": "a",\n  "standard": "b"\n }\n]'),
    ("JSON", '{"dialect": "a", "standard": "b"}\n' * 2),
    ("JSON", '[["Woid", "Wald"]]'),
    ("JSON", "[" * 100_000),
    ("gettext", '# mine\nmsgid "Wald"\nmsgstr "Woid"\n'),
    ("Toolbox", "\\ref 1\n\\tx De Kiach is oid.\n\\ft Die Kirche ist alt.\n"),
    ("SubStation", "[Script Info]\nTitle: a, b\n"),
    ("SubViewer", "0:00:01.000,0:00:03.000\nJo, freili.\n"),
    ("RTF", "{\\rtf1\\ansi a, b}"),
    ("PDF", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"),
    (r"\.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"),
    ("Word", zipped("[Content_Types].xml", "word/document.xml")),
    ("OpenDocument", zipped("mimetype", "content.xml")),
    ("zip", zipped("pairs.tsv")),
    ("gzip", gzip.compress(b"a\tb\n")),
    ("bzip2", bz2.compress(b"a\tb\n")),
]
READERS = [
    read_pairs,
    read_lines,
    read_vocabulary,
    lambda path: read_word_list(path, None),
    lambda path: read_text_table(path, "bar"),
    lambda path: read_sentences(path, language("bar"), language("de"), Counter()),
    lambda path: read_dataset([path]),
]


@pytest.mark.parametrize(("name", "content"), FOREIGN, ids=[name for name, _ in FOREIGN])
def test_a_format_that_is_not_read_is_named_whatever_the_file_is_called(name, content):
    for how in {"name": "a.txt"}, {"name": "a.csv", "encoding": "utf-16", "ending": "\r\n"}, {"name": "a.xlsx"}:
        for read in READERS:
            with pytest.raises(InputError, match=f"is .*{name}.*, which dialex does not read here"):
                read(saved(content, **how))


@pytest.mark.parametrize(("name", "text"), [("ELAN", ELAN), ("CoNLL-U", TOKENS)])
def test_nor_is_it_a_table_in_a_workbook(name, text):
    book = openpyxl.Workbook()
    for line in text.splitlines():
        book.active.append(line.split("\t"))
    book.save("a.xlsx")
    with pytest.raises(InputError, match=name):
        read_pairs(Path("a.xlsx"))


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("\\lx Woid\n\\ge Wald\n", "Toolbox.*--dictionary"),
        ("2\nKind/S\nHaus/Tp\n", "Hunspell.*--vocabulary"),
        ("1\n00:00:01,000 --> 00:00:02,000\nJo, freili.\n", "SRT.*--dialect-text"),
    ],
)
def test_a_format_in_the_wrong_place_is_sent_to_the_right_one(cli, text, remedy):
    with pytest.raises(InputError, match=remedy):
        dialex.align("w", bitext=saved(text), method="spelling")


@pytest.mark.parametrize(
    "text",
    [
        "<unk> is oid.\n<i>Jo</i>\n",
        "<s> Jo </s>\n<s> Na </s>\n<s> Mei </s>\n",
        '{"translation": "Yes."}\nNo.\nWell.\n',
        "[Musik] Servus\n{lacht} Jo\n",
        "1\nDes is a Haus und/oder a Stodl.\nDa Bua is do.\n",
        "1\tDe Kiach\tDie Kirche\n2\tDa Woid\tDer Wald\n",
        f"A\t00:00:01.000\t00:00:03.000\t{PAIR[0]}\t{PAIR[1]}\n",
        f"Begin Time\tEnd Time\tDialekt\tStandard\n00:00:01.000\t00:00:03.000\t{PAIR[0]}\t{PAIR[1]}\n",
        "Woid\tWald\t12\t0.5\nWoid\tForst\t3\t0.1\n",
        "Woid\tWald\t12\t0.5\tnoun\nWoid\tForst\t3\t0.1\tnoun\n",
        "Woid\tWald\t3\t12\tnoun\nKiach\tKirche\t4\t9\tnoun\n",
    ],
)
def test_text_and_tables_that_only_resemble_one_are_read(text):
    assert read_lines(saved(text)) == text.splitlines()


def test_a_table_is_read_whatever_it_is_called():
    assert read_pairs(saved("dialect\tstandard\n" + "\t".join(PAIR), "pairs.xls")).pairs == [PAIR]
