"""The untranslated text that mining keeps, and what word lists teach it. The samples are model-written."""

from pathlib import Path

import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.mining.texts import corpus
from dialex.sample import sample_dumps
from dialex.workspace.unpaired import linked_pages, untranslated
from wikis import DIALECT, STANDARD, pages_of, write_dialect, write_plain

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

OWN = "Am Omd hockn d Leit gern drauß und ratschn mitanand."
ENGLISH = "This article was written by several people who have never been there."
ALONE = {"Gaudi": f"{{{{Dialekt-oben|Nordbairisch|x}}}}\n{OWN} {ENGLISH}\n* a Stichpunkt"}


def mined(articles=DIALECT | ALONE, folder="bar-de", **flags):
    dumps = write_dialect(Path("dumps"), articles)
    write_plain(dumps / "dewiki-20260101-pages-articles.xml.bz2", pages_of(STANDARD))
    return dialex.mine("bar", "de", dumps=dumps, workspace=folder, method="spelling", **flags)


def left_over(folder="bar-de"):
    found = dialex.Workspace(folder)
    return untranslated(found, found.sources, found.pairs())


def files(folder):
    own = Path(folder, dialex.Workspace(folder).sources[0]["folder"])
    return [(own / name).read_bytes() for name in ("text.tsv", "page-words.tsv")]


def test_the_usable_sentences_of_linked_and_unlinked_pages_are_kept():
    copy = "Maschinen übernehmen heute das Schlingen."
    found = mined(DIALECT | {"Brezn": f"{DIALECT['Brezn']} {copy} Mia mengs fei narrisch gern."} | ALONE).workspace
    assert [(row.dialect, row.dialect_title, row.dialect_revision, row.variety) for row in left_over()] == [
        ("Mia mengs fei narrisch gern.", "Brezn", "901", "Nordbairisch"),
        (OWN, "Gaudi", "904", "Nordbairisch"),
    ]
    words = {page.title: page.words for page in linked_pages(found, found.sources)}
    assert (list(words), words["Isar"]) == (list(DIALECT), "bayern die ein fluss in isar ist tirol und")


def test_a_limit_keeps_other_pages_only_as_far_as_that_stays_quick(monkeypatch):
    mined(limit=1)
    assert [row.dialect_title for row in left_over()] == ["Haus", "Isar", "Gaudi"]
    monkeypatch.setattr(corpus, "_QUICK", len(DIALECT["Haus"]))
    with pytest.warns(dialex.DialexWarning, match="no text of 2 pages"):
        mined(limit=1)
    assert [row.dialect_title for row in left_over()] == ["Haus"]


@pytest.mark.parametrize("changed", [{}, {"Haus": f"{DIALECT['Haus']} Schee is's ned."}, {"Gaudi": "Des is a Hetz."}])
def test_adding_again_keeps_the_text_that_a_fresh_run_keeps(changed):
    mined()
    assert mined(DIALECT | ALONE | changed, add=True).record["counts"]["unchanged_pages"] == 3 - ("Haus" in changed)
    mined(DIALECT | ALONE | changed, "fresh")
    assert files("bar-de") == files("fresh")


def test_a_source_with_no_text_is_named_once_and_mined_afresh(cli):
    found = mined().workspace
    (found.path / found.sources[0]["folder"] / "text.tsv").unlink()
    assert ["Mine again" in cli("align", "--method", "spelling").stderr for _ in range(2)] == [True, False]
    mined(add=True)
    assert [row.dialect for row in left_over()] == [OWN]
    assert dialex.Workspace("bar-de").changed_inputs("align") == ["the sources' text or word lists"]


def test_just_the_sentences_of_the_pairs_are_left_out():
    joined = "Des Haus steht scho seit 1720. Am Rand vom alten Dorf."
    part = "Woaznmehl und Wossa."
    found = mined(DIALECT | {"Haus": joined, "Brezn": f"{DIALECT['Brezn']}\n\n{part}"}).workspace
    assert joined in [pair.dialect for pair in found.pairs()]
    assert [row.dialect for row in left_over()] == [part]
    header, *rows = [list(row) for row in read_tsv("bar-de/bitext.tsv")[:1]] + read_tsv("bar-de/bitext.tsv")
    mended = [[cell.replace("Woaznmehl", "Woazmehl") for cell in row.values()] for row in rows]
    write_table("bar-de/bitext.tsv", [header, *mended[:-1]])
    assert [row.dialect for row in left_over()] == [part]  # Neither the mended row comes back, nor the deleted one.


def test_two_texts_keep_their_sentences_and_only_a_short_one_its_words(monkeypatch):
    texts = [DIALECT["Isar"], OWN], [STANDARD["Isar"]]
    found = dialex.mine("bar", "de", texts=texts, method="spelling").workspace
    assert ([row.dialect for row in left_over()], len(list(linked_pages(found, found.sources)))) == ([OWN], 1)
    monkeypatch.setattr("dialex.mining.texts.keeping._PAGE_SIZED", 10)
    found = dialex.mine("bar", "de", texts=texts, method="spelling").workspace
    assert not list(linked_pages(found, found.sources))


def test_a_word_list_finds_a_pair_that_spelling_can_not():
    words = [("Irta", "Dienstag"), ("Deandl", "Mädchen"), ("Gschpusi", "Liebhaber"), ("busslt", "küsst")]
    pair = "Irta busslt s Deandl ihr Gschpusi.", "Am Dienstag küsst das Mädchen den Liebhaber."
    sample = dialex.mine("bar", "de", dumps=sample_dumps(), workspace="sample", method="spelling").pairs
    texts = [*(one.dialect for one in sample), pair[0]], [*(one.standard for one in sample), pair[1]]

    def is_found(**flags):
        pairs = dialex.mine("bar", "de", texts=texts, method="spelling", ordered=False, **flags).pairs
        return pair in [(one.dialect, one.standard) for one in pairs]

    assert not is_found()
    dialex.align("bar-de", dictionary=words, method="spelling", infer=False)
    assert is_found(add=True)


def test_a_page_that_only_an_inferred_entry_quotes_is_credited(workspace):
    mined(DIALECT | {"Gaudi": "Am Omd hod da Biagamoasta an Gmoarot ins Rothaus eiglodn."}, add=True)
    entries = dialex.align(method="spelling").entries
    quoted = {row["id"] for row in read_tsv("bar-de/text-examples.tsv") if row["dialect_title"] == "Gaudi"}
    assert {entry.evidence for entry in entries if entry.example in quoted} == {"inferred"}
    dialex.export("muse", "words.txt")
    assert "title=Gaudi&oldid=904" in Path("words.txt.attribution.txt").read_text("utf-8")
