import openpyxl
import pytest

from dialex.errors import InputError
from dialex.formats.pair_tables import read_pairs
from dialex.formats.reading import read_lines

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
        ("a\0b", "not a text file"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        pairs_in(tmp_path, content)


def test_only_line_feeds_end_lines(tmp_path):
    (path := tmp_path / "lines.txt").write_bytes("a\rb\r\nc\u2028d\n\ne".encode())
    assert read_lines(path) == ["a b", "c\u2028d", "", "e"]
