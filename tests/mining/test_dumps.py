import bz2
import gzip
import shutil
from pathlib import Path

import pytest

from conftest import contents, read_tsv
from dialex.errors import InputError
from dialex.progress import silent
from dialex.text.languages import language
from dialex.wiki.dump_files import find_dump
from dialex.wiki.dumps import DumpPages, all_pages
from dialex.wiki.langlinks import read_links
from wikis import DIALECT, STANDARD, pages_of, write_dialect, write_links, write_multistream, write_plain

MINE = ("mine", "bar", "de", "--dumps", "dumps", "--method", "spelling")
MULTISTREAM = "dewiki-20260101-pages-articles-multistream.xml.bz2"
INDEX = "dewiki-20260101-pages-articles-multistream-index.txt.bz2"


@pytest.fixture
def dumps(tmp_path):
    return write_dialect(tmp_path / "dumps")


def in_parts(folder, pages):
    write_plain(folder / "dewiki-20260101-pages-articles1.xml-p1p2.bz2", pages[:2])
    write_plain(folder / "dewiki-20260101-pages-articles2.xml-p3p9.bz2", pages[2:])


def in_indexed_parts(folder, pages):
    write_multistream(folder / "dewiki-20260101-pages-articles-multistream1.xml-p1p2.bz2", pages[:2])
    write_multistream(folder / "dewiki-20260101-pages-articles-multistream2.xml-p3p9.bz2", pages[2:])


@pytest.mark.parametrize(
    "write",
    [
        lambda folder, pages: write_plain(folder / "dewiki-20260101-pages-articles.xml", pages),
        lambda folder, pages: write_plain(folder / "dewiki-latest-pages-articles.xml.bz2", pages),
        lambda folder, pages: write_multistream(folder / MULTISTREAM, pages),
        lambda folder, pages: write_multistream(folder / MULTISTREAM, pages, index=False),
        in_parts,
        in_indexed_parts,
    ],
)
def test_every_form_of_dump_gives_the_same_rows(cli, dumps, write):
    write(dumps, pages_of(STANDARD))
    cli(*MINE)
    rows = read_tsv("bar-de/bitext.tsv")
    assert [row["standard_title"] for row in rows] == list(STANDARD)
    fields = [rows[0][key] for key in ("dialect", "dialect_title", "dialect_revision", "standard_revision", "variety")]
    assert fields == ["De Brezn is a Gebäck aus Woaznmehl und Wossa.", "Brezn", "901", "901", "Nordbairisch"]


def test_a_redirect_is_followed_into_an_earlier_part_at_once(tmp_path):
    in_indexed_parts(tmp_path, [*pages_of(STANDARD), (8, "Breze", "", 0, "Brezel")])
    found = DumpPages(find_dump(tmp_path, language("de"))).pages_titled({"Breze", "Isar"}, silent)
    assert [page.title for page in found] == ["Breze", "Isar", "Brezel"]


def test_with_an_index_other_streams_are_not_read(cli, dumps):
    pages = [(9, "Unverlinkt", "x" * 500), *pages_of(STANDARD)]
    path = write_multistream(dumps / MULTISTREAM, pages)
    offset = int(bz2.decompress((dumps / INDEX).read_bytes()).split(b":")[0])
    content = path.read_bytes()
    path.write_bytes(content[: offset + 20] + b"damage" + content[offset + 26 :])
    assert cli.json(*MINE)["counts"]["pairs"] == 3


def test_links_are_followed_to_articles_and_the_rest_is_counted(cli, tmp_path):
    articles = DIALECT | {"Kroas": "A Text.", "Weg": "A Text.", "Vorlog": "A Text.", "Laar": "", "Alloa": "Oachkatzl."}
    targets = ["alter_Name#Geschichte", list(STANDARD)[1], "Isar", "Kreis", "Gelöscht", "Vorlage:Ort", "Isar"]
    dumps = write_dialect(tmp_path / "dumps", articles, targets)
    others = [(5, "Alter Name", "#REDIRECT", 0, "Älterer Name"), (6, "Älterer Name", "", 0, "Brezel")]
    others += [(7, "Kreis", "", 0, "Kreis"), (8, "Vorlage:Ort", "Text.", 10)]
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD) + others)
    result = cli.json(*MINE)
    assert result["counts"]["pages"] == 4
    assert result["dropped"]["pages"] == dict.fromkeys(
        [
            "linked page is no article",
            "linked page not found",
            "no link to the standard wiki",
            "redirects go round in a circle",
        ],
        1,
    )
    assert read_tsv("bar-de/bitext.tsv")[0]["standard_title"] == "Brezel"
    assert {"word": "Oachkatzl", "count": "1"} in read_tsv("bar-de/dialect-words.tsv")


def test_limit_takes_the_first_pages_but_counts_all_words(cli, dumps):
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD))
    assert cli.json(*MINE, "--limit", 1)["dropped"]["pages"] == {"past the limit": 2}
    assert [row["dialect_title"] for row in read_tsv("bar-de/bitext.tsv")] == ["Brezn"]
    assert {"word": "is", "count": "2"} in read_tsv("bar-de/dialect-words.tsv")


def test_the_wikis_own_name_for_files_is_known(cli, tmp_path):
    dumps = write_dialect(tmp_path / "dumps", {"Isar": "[[Buidl:a.jpg|135px]]" + DIALECT["Isar"]}, ["Isar"])
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD))
    cli(*MINE)
    assert read_tsv("bar-de/bitext.tsv")[0]["dialect"] == DIALECT["Isar"]


def test_a_header_that_disagrees_only_warns(cli, dumps):
    write_plain(dumps / "dewiki-20260101-pages-articles.xml", pages_of(STANDARD), database="enwiki")
    result = cli.json(*MINE)
    assert result["counts"]["pairs"] == 3
    assert "says enwiki" in result["warnings"][0]


@pytest.mark.parametrize(
    "name", [MULTISTREAM, INDEX, "barwiki-20260101-pages-articles.xml.bz2", "barwiki-20260101-langlinks.sql.gz"]
)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-30],
        lambda data: b"",
        lambda data: b"<html>404</html>",
        lambda data: data[:-90] + bytes(20) + data[-70:],
    ],
)
def test_a_damaged_file_is_named_and_the_workspace_stays_whole(cli, dumps, name, damage):
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD))
    cli(*MINE)
    before = contents("bar-de")
    (dumps / name).write_bytes(damage((dumps / name).read_bytes()))
    assert name in cli.error(*MINE)
    assert contents("bar-de") == before


def test_an_index_of_another_run_is_refused(cli, dumps):
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD)[::-1])
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD), index=False)
    assert "does not fit" in cli.error(*MINE)


def test_missing_files_and_wrong_codes_are_named(cli, dumps):
    assert "dewiki-<date>-pages-articles" in cli.error(*MINE)
    write_multistream(dumps / MULTISTREAM, pages_of(STANDARD))
    assert "Wikis found there: barwiki, dewiki" in cli.error("mine", "bra", *MINE[2:])
    (dumps / "barwiki-20260101-langlinks.sql.gz").unlink()
    assert "barwiki-20260101-langlinks.sql.gz" in cli.error(*MINE)
    assert not Path("bar-de").exists()


def test_xml_entities_are_refused(cli, dumps):
    path = write_plain(dumps / "dewiki-20260101-pages-articles.xml", pages_of(STANDARD))
    path.write_bytes(b'<!DOCTYPE m [<!ENTITY a "b">]>' + path.read_bytes())
    assert "entities" in cli.error(*MINE)


@pytest.mark.parametrize("separator", ["", "\n"])
def test_langlinks_in_both_layouts(tmp_path, separator):
    links = [(1, "als", "L'Isle (a),(b);"), (2, "gsw", 'Haus "Süd"#Teil'), (3, "de", "Nein"), (4, "als", "")]
    path = write_links(tmp_path / "links.sql.gz", links, separator)
    assert read_links(path, language("als")) == {1: "L'Isle (a),(b);", 2: 'Haus "Süd"', 4: ""}


def test_langlinks_without_rows_or_cut_off(tmp_path):
    (path := tmp_path / "links.sql").write_text("CREATE TABLE `langlinks` ();\n")
    with pytest.raises(InputError, match="no link to the wiki 'de'"):
        read_links(path, language("de"))
    path.write_text("INSERT INTO `langlinks` VALUES\n(1,'de','A'),\n")
    with pytest.raises(InputError, match="truncated"):
        read_links(path, language("de"))


def test_a_real_langlinks_table(shared):
    path = shared / "dumps/avwiki-latest-langlinks.sql.gz"
    assert len(read_links(path, language("de"))) == gzip.decompress(path.read_bytes()).count(b",'de','")


def test_a_real_multistream_dump_with_its_index(shared, tmp_path):
    shutil.copy(shared / "dumps/pages-articles-p2566p2583.multistream.xml.bz2", tmp_path / MULTISTREAM)
    shutil.copy(shared / "dumps/pages-articles-p2566p2583.multistream-index.xml.bz2", tmp_path / INDEX)
    dump = find_dump(tmp_path, language("de"))
    pages = list(all_pages(dump))
    assert len(pages) == bz2.decompress((tmp_path / INDEX).read_bytes()).count(b"\n")
    assert list(DumpPages(dump).pages_titled({pages[1].title, pages[-1].title}, silent)) == [pages[-1], pages[1]]
