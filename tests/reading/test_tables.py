import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from dialex.errors import DialexWarning, InputError
from dialex.formats.reading.lines import read_lines
from dialex.formats.tables.pairs import read_pairs
from dialex.formats.tables.rows import read_columns
from dialex.formats.writing.files import write_whole
from dialex.formats.writing.spreadsheets import as_table

pytestmark = pytest.mark.filterwarnings("ignore::dialex.errors.DialexWarning")

PAIRS = [("Griaß di, Wejd", "Grüß dich, Welt"), ("null", "NA")]


def pairs_in(tmp_path, content, encoding="utf-8"):
    (path := tmp_path / "pairs.txt").write_bytes(content.encode(encoding))
    return read_pairs(path).pairs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "dialect\tstandard\nGriaß di, Wejd\tGrüß dich, Welt\nnull\tNA\n",
        'dialect,standard\r\n"Griaß di, Wejd","Grüß dich, Welt"\r\nnull,NA',
        "sep=;\nMeine Paare;\n;\n Standard ;DIALECT;\nGrüß dich, Welt;Griaß di, Wejd;\n\n;;\nNA;null;\n",
        "id\tBavarian\tGerman\ns1\tGriaß di, Wejd\tGrüß dich, Welt\ns2\tnull\tNA\n",
        "Title\tGerman\tBavarian\nWejd\tGrüß dich, Welt\tGriaß di, Wejd\nNix\tNA\tnull\n",
        "Griaß di, Wejd\tGrüß dich, Welt\rnull\tNA\r",
        "Griaß di, Wejd ||| Grüß\u00a0dich, Welt\nnull ||| NA\n\n",
    ],
)
def test_files_as_people_save_them(tmp_path, content, encoding):
    assert pairs_in(tmp_path, content, encoding) == PAIRS


def test_workbook_with_a_cover_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet()
    for row in [["Title"], [], ["Dialect", "Standard"], *PAIRS]:
        sheet.append(row)
    workbook.save(tmp_path / "pairs.xlsx")
    assert read_pairs(tmp_path / "pairs.xlsx").pairs == PAIRS
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "pairs.xlsx")
    with pytest.raises(InputError, match="on 2 tabs"):
        read_pairs(tmp_path / "pairs.xlsx")


@pytest.mark.parametrize("body", ['"Offn\ta\nb\tZua"\n', '"""Offn"\ta\nb\t"Zua"""\n'])
def test_an_unmatched_quote_merges_no_rows(tmp_path, body):
    assert pairs_in(tmp_path, "dialect\tstandard\n" + body) == [('"Offn', "a"), ("b", 'Zua"')]


def test_bars_inside_a_table_are_text(tmp_path):
    assert pairs_in(tmp_path, "dialect,standard\na ||| b,c ||| d\n") == [("a ||| b", "c ||| d")]


def test_empty_sides_keep_their_line(tmp_path):
    assert pairs_in(tmp_path, "a ||| b\n||| c\n\nd |||\n") == [("a", "b"), ("", "c"), ("", ""), ("d", "")]


def test_muse_dictionary(tmp_path):
    assert pairs_in(tmp_path, "Joa Jahr\nStod Stadt\n") == [("Joa", "Jahr"), ("Stod", "Stadt")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a ||| b\na||| b\n", r"line 2: expected `dialect \|\|\| standard`"),
        ("a ||| b ||| c\n", "line 1"),
        ("dialect,standard\na,b\nJo, mei,Ja\n", "line 3: 3 cells"),
        ('dialect,standard\n"a,b\nc,d\n', "line 2"),
        ("Nur eine Spalte\nund noch mehr\n", "no two columns"),
        ("", "no two columns"),
        ("a\nb\0c", "line 2: .* has a NUL byte"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        pairs_in(tmp_path, content)


def test_only_line_feeds_end_lines(tmp_path):
    (path := tmp_path / "lines.txt").write_bytes("a\rb\r\nc\u2028d\n\ne".encode())
    assert read_lines(path) == ["a b", "c\u2028d", "", "e"]


def workbook_of(rows, *merged):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cells in merged:
        workbook.active.merge_cells(cells)
    workbook.save(path := Path("pairs.xlsx"))
    return path


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [
        ["Words"],
        ["dialect", "standard", "place"],
        [None, None, "town"],
        ["Kiach", "Kirche"],
        ["Kircha"],
        ["Woid"],
    ]
    path = workbook_of(rows, "A1:C1", "A2:A3", "B2:B3", "B4:B5")
    assert read_pairs(path).pairs == [("Kiach", "Kirche"), ("Kircha", "Kirche"), ("Woid", "")]


@pytest.mark.parametrize("value", [True, datetime.date(2020, 5, 1), "#NAME?"])
def test_a_word_that_became_a_value_is_named(value):
    rows = [["dialect", "standard", "checked"], ["zwoa", 2, value]]
    assert read_pairs(workbook_of(rows)).pairs == [("zwoa", "2")]
    path = workbook_of([*rows, ["woa", value]])
    for read in (read_pairs, lambda path: read_columns(path, ["dialect", "standard"])):
        with pytest.raises(InputError, match=r"line 3: .* cell B3"):
            read(path)


def test_excels_escape_for_a_line_break_is_no_text():
    assert read_pairs(workbook_of([["dialect", "standard"], ["Griaß_x000D_\ndi", "a"]])).pairs == [("Griaß di", "a")]


def altered(old, new):
    whole = zipfile.ZipFile(workbook_of([["dialect", "standard"], *PAIRS]))
    with whole, zipfile.ZipFile("odd.xlsx", "w") as odd:
        assert any(old in whole.read(name) for name in whole.namelist())
        for name in whole.namelist():
            odd.writestr(name, whole.read(name).replace(old, new))
    return Path("odd.xlsx")


@pytest.mark.parametrize("fill", [b"<fill/>", b"<fill />", b"<fill></fill>"])
def test_an_empty_fill_is_no_obstacle(fill):
    assert read_pairs(altered(b"</fills>", fill + b"</fills>")).pairs == PAIRS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument", "Strict Open XML"),
        (b"<worksheet ", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet ', "entity b"),
        (b"</sheetData>", b"</sheetData>" + b"<a>" * 200 + b"</a>" * 200, "more than 100 deep"),
    ],
)
def test_a_workbook_that_is_not_read_says_why(old, new, message):
    with pytest.raises(InputError, match=message):
        read_pairs(altered(old, new))


def test_a_cell_that_is_too_long_is_not_cut_in_silence():
    with pytest.warns(DialexWarning, match="Row 2 .* is cut"):
        write_whole(path := Path("long.xlsx"), as_table(path, ["dialect", "standard"], [["a" * 40_000, "b"]]))
    with pytest.warns(DialexWarning, match="cell A2 .* probably cut"):
        assert read_pairs(path).pairs == [("a" * 32_767, "b")]


def test_the_header_of_a_second_table_is_no_pair(tmp_path):
    assert pairs_in(tmp_path, "dialect,standard\na,b\ndialect,standard\nc,d\n") == [("a", "b"), ("c", "d")]
