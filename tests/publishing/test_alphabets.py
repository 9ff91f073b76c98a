"""Alphabetical order. The expected orders are those of the languages' alphabets."""

import re
from pathlib import Path

import openpyxl
import pytest

import dialex
from dialex.text.collation import collation_of
from dialex.text.languages import language
from lexicons import entry, stated
from pages import uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.mark.parametrize(
    ("codes", "words", "letters"),
    [
        ("nn no", "3d,and,-erl,'ite,yr,zulu,ære,øy,åker", "# A E I Y Z Æ Ø Å"),
        ("sv", "zon,år,älg,öl", "Z Å Ä Ö"),
        ("bar de", "am Bach,amoi,Äpfe,åwa,gaach,g'macht,gmoa,Öl,Ort", "A A A A G G G O O"),
        ("szl pl", "lot,łata,ōma,ósmy,sto,śnieg", "L Ł O Ó S Ś"),
        ("cs", "cukr,čaj,hora,chata,i", "C Č H CH I"),
        ("es", "nube,ñu,oso", "N Ñ O"),
        ("tr", "ılık,Irmak,iğne,İl", "I I İ İ"),
        ("be ru", "еж,ёж,зуб,іх,йод,ухо,ўсё", "Е Ё З І Й У Ў"),
        ("uk", "гора,ґанок,ива,іскра,син", "Г Ґ И І С"),
        ("to en", "nima,ngaahi,vai,ʻaho,'ita", "N NG V ʻ ʻ"),
        ("arz ar", "أب,ابن,بيت,فيل,ڤيلا", "ا ا ب ف ڤ"),
        ("wuu zh", "啊,北京,中", "A B Z"),
        ("und", "arm,zug,þing,дом", "A Z Þ Д"),
    ],
)
def test_words_are_filed_as_the_language_does(codes, words, letters):
    collation, words = collation_of(*map(language, codes.split())), words.split(",")
    assert sorted(set(words), key=collation.key) == words
    assert list(map(collation.letter, words)) == letters.split()


DIALECT, STANDARD = ["aks", "zink", "ært", "øyra", "åker"], ["arm", "zoo", "ære", "øre", "ål"]


@pytest.fixture
def _nynorsk():
    stated(list(map(entry, DIALECT, STANDARD[::-1])), [("eg", "jeg")], folder="nn-no", languages=("nn", "no"))


def in_order_of(text, words):
    return list(dict.fromkeys(re.findall(rf"\b(?:{'|'.join(words)})\b", text)))


@pytest.mark.usefixtures("_nynorsk")
def test_exports_are_in_that_order():
    for name, by, words in (("lift", None, DIALECT), ("tei", "dialect", DIALECT), ("tei", "standard", STANDARD)):
        dialex.export(name, f"{by}.{name}", **({"by": by} if by else {}))
        assert in_order_of(Path(f"{by}.{name}").read_text("utf-8"), words) == words
    dialex.export("muse", "pairs.txt")
    assert in_order_of(Path("pairs.txt").read_text("utf-8"), STANDARD) == STANDARD
    dialex.export("xlsx", "words.xlsx", by="dialect")
    assert [cell.value for cell in openpyxl.load_workbook("words.xlsx").active["A"][1:]] == DIALECT


@pytest.mark.usefixtures("_nynorsk")
def test_the_pages_are_in_that_order(page):
    dialex.export("html", "site")
    page.goto(uri("site/index.html") + "#browse=dialect&letter=Å")
    page.wait_for_selector(".letters a[aria-current]")
    assert page.locator(".letters a").all_inner_texts() == list("AZÆØÅ")
    assert in_order_of(page.inner_text("main"), DIALECT) == ["åker"]
    page.goto(uri("site/index.html") + "#print=dialect&letter=*")
    page.wait_for_selector(".book")
    assert in_order_of(page.inner_text(".book"), DIALECT) == DIALECT
    dialex.write_report("nn-no", path="report.html")
    page.goto(uri("report.html"))
    page.click("[data-order=dialect]")
    page.wait_for_selector("[aria-sort]")
    assert in_order_of(page.inner_text("#entries"), DIALECT) == DIALECT
