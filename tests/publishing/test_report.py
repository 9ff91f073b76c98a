"""The report, as its readers meet it in a browser."""

from collections import Counter

import pytest

import dialex
from conftest import read_tsv, write_table
from dialex.formats.writing.files import tsv, write_whole
from dialex.workspace.records import Entry
from lexicons import cats, entry, stated
from pages import DESKTOP, LOOKS, PHONE, faults, random_queries, texts, uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture
def visit(page):
    def opened(address=""):
        page.goto(uri(dialex.write_report()) + address)
        return page

    return opened


def column(page, number):
    return texts(page, f"#entries td:nth-child({number}) > :first-child")


def test_figures_and_search(page, workspace):
    page.goto(dialex.write_report().resolve().as_uri())
    assert "97pairs kept" in page.locator("#mining .figure").all_text_contents()
    assert not page.locator("#mining table:visible, #analysis table:visible").count()
    page.click("text=Commonest sound correspondences")
    assert "ei → oa" in page.locator("#analysis").inner_text()
    page.fill("#search", "ERDAPFE")
    assert column(page, 2) == ["Kartoffel", "Kartoffeln"]
    assert page.locator("#entries mark").all_text_contents() == ["Erdapfe", "Kartoffel", "Erdäpfe", "Kartoffeln"]
    page.fill("#search", "jahr")
    assert column(page, 1)[:3] == ["Jahr"] * 3
    page.fill("#search", "")
    page.select_option("#trait", label="Multiword")
    assert "gibt es" in column(page, 2)
    assert "Jahr" not in column(page, 2)


def test_users_text_stays_text(page):
    pair = (
        "Da Woid </script><script>document.title='x'</script> <!-- <img src=x>",
        "Der Wald </script><script>document.title='x'</script> <!-- <img src=x>",
    )
    table = write_table("p.tsv", [("dialect", "standard", "dialect_title", "variety"), (*pair, "<i>T</i>", "<b>V</b>")])
    dialex.align(bitext=table, languages=("bar", "de"), method="spelling")
    page.goto(dialex.write_report().resolve().as_uri())
    assert page.title() != "x"
    assert all(text in page.locator("#entries").inner_text() for text in (pair[0], "<i>T</i>", "<b>V</b>"))
    assert page.locator("img").count() == 0


def test_a_long_lexicon_is_drawn_a_page_at_a_time(page, workspace):
    entries = (Entry(f"d{n}x", f"s{n}", 0.9, lemma=f"s{n}") for n in range(5000))
    write_whole(workspace / "lexicon-candidates.tsv", tsv(Entry._fields, entries))
    page.goto(dialex.write_report().resolve().as_uri())
    assert page.locator("#entries tr").count() == 20
    page.press("#more", "Enter")
    assert page.evaluate("document.activeElement.closest('tr').sectionRowIndex") == 20
    page.reload()
    assert page.locator("#entries tr").count() == 120
    page.fill("#search", "d4999x")
    assert column(page, 2)[0] == "s4999"


@pytest.mark.parametrize(
    ("query", "dialect"),
    [("buesi", ["Büsi", "Chatz", "Chaz", "Chatze"]), ("strasse", ["Stross"]), ("gruen", ["grüen"])],
)
def test_a_retyped_word_comes_first_with_its_whole_article(visit, query, dialect):
    cats()
    assert column(visit(f"?q={query}"), 3) == dialect


def test_the_table_begins_with_what_lookup_finds(visit, workspace):
    page, stored = visit(), dialex.Workspace(workspace)
    same = {entry[:2] for entry in stored.same_entries()}
    for query in random_queries(stored, 40, seed=4):
        page.fill("#search", query)
        found, listed = dialex.lookup(query), list(zip(column(page, 3), column(page, 2), strict=True))
        if found.how != "inflected":  # The page has no lemmatiser.
            is_whole = found.exact and found.mode == "word"
            shown = [e for a in found.articles for e in a.entries] if is_whole else found.matches
            expected = {e[:2] for e in shown} - same
            assert len(listed) == 100 or expected <= set(listed), query
            assert not is_whole or expected == set(listed[: len(expected)]), query
            assert found.matches[:1] == [] or found.matches[0][:2] in (*same, *listed[:1]), query


def test_it_says_that_a_word_has_no_entry_and_marks_what_it_lists_instead(visit):
    stated([entry("chas", "kannst"), entry("Chäschüechli", "Käsekuchen"), entry("gää", "geben")])
    page = visit("?q=Chäs")
    assert (page.inner_text("#remarks"), column(page, 3)) == ("Chäs has no entry.", ["chas", "Chäschüechli"])
    assert texts(page, ".hit") == ["near spelling", "has these letters"]
    page.fill("#search", "Chäschüechli gää?")
    assert (texts(page, ".by-word td a"), column(page, 3)) == (["Käsekuchen", "geben"], ["Chäschüechli", "gää"])
    page.click(".by-word >> text=geben")
    assert texts(page, "dialog[open] h2") == ["gää"]


def test_a_heading_sorts_and_a_correspondence_lists_its_words(visit, workspace):
    page, rows = visit(), read_tsv(workspace / "lexicon.tsv")
    counts = sorted(int(row["count"]) for row in rows)
    for order, expected in (("descending", counts[::-1]), ("ascending", counts)):
        page.press(".entries th >> text=Count", "Enter")
        assert list(map(int, texts(page, "#entries td:nth-child(6)"))) == expected[:100]
        assert texts(page, f"[aria-sort={order}]") == ["Count"]
    page.click("text=Commonest sound correspondences")
    stated_count = page.inner_text(".sounds tr:has(a:has-text('ei → oa')) .n")
    page.click(".sounds >> text=ei → oa")
    pairs = list(zip(column(page, 2), column(page, 3), strict=True))
    assert len(pairs) == int(stated_count) > 3
    assert all("ei" in standard.lower() and "oa" in dialect.lower() for standard, dialect in pairs)


def test_the_address_holds_the_controls_the_list_and_the_open_article(visit):
    cats()
    page = visit()
    page.fill("#search", "katze")
    page.select_option("#kind", "word")
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#search"), page.input_value("#kind"), column(page, 3)) == ("katze", "word", ["Büsi"])
    page.press("#entries a", "Enter")
    page.click("dialog .meaning >> text=Büsi")
    page.reload()
    assert texts(page, "dialog[open] h2") == ["Büsi"]
    page.go_back()
    page.wait_for_selector("dialog[open] h2:has-text('Katze')")
    page.keyboard.press("Escape")
    page.wait_for_url("**/report.html?q=katze&kind=word#lexicon")
    assert column(page, 3) == ["Büsi"]


def test_entries_with_no_look_alike_are_counted_one_way(visit):
    stated([entry("Büsi", "Katze", "word"), entry("Züri", "Turicum", "name", is_name=True, looks_alike=False)])
    page = visit()
    assert "1with no look-alike, names aside" in texts(page, "#analysis .figure")
    page.click("text=Words with no look-alike")
    page.click("text=All 1 in the lexicon")
    assert (column(page, 3), page.inner_text("#found")) == (["Büsi"], "1 of 2 entries")


def test_candidates_by_score_are_those_of_the_files_after_verdicts(cli, visit, workspace):
    before, candidates = read_tsv(workspace / "bitext.tsv"), read_tsv(workspace / "candidates.tsv")
    verdicts = [(row["dialect"], row["standard"], 1) for row in before[:3]]
    cli("annotate", "import", write_table("A.tsv", [("dialect", "standard", "label"), *verdicts]))
    cli("calibrate", "--threshold", "0.5", "--apply")
    kept, everything = (
        Counter(min(int(float(row["score"]) * 10), 9) for row in rows)
        for rows in (read_tsv(workspace / "bitext.tsv"), candidates)
    )
    assert kept.total() == len(before) - 3
    shown = list(map(int, texts(visit(), "#mining table:first-of-type:has-text('Kept') td.n")))
    assert shown == [count for n in range(9, -1, -1) for count in (kept[n], everything[n] - kept[n])]


def test_a_narrow_window_shows_the_example_with_the_linked_word_marked(page, visit):
    cats()
    page.set_viewport_size(PHONE)
    mark = visit("?q=de").locator("#entries mark").first
    assert mark.evaluate("mark => mark.parentNode.innerHTML") == "de Maa vo <mark>de</mark> Frau"
    assert 0 < mark.bounding_box()["x"] < PHONE["width"]


def test_a_right_to_left_column_has_its_heading_over_its_words(page, visit):
    stated([entry("أوضة", "غرفة", "word")], [("بدي أوضة", "أريد غرفة")], folder="apc-ar", languages=("apc", "ar"))
    page.set_viewport_size(DESKTOP)
    boxes = [visit().locator(f".entries :is({cell}):nth-child(3) > *").first.bounding_box() for cell in ("th", "td")]
    assert boxes[0]["x"] + boxes[0]["width"] == pytest.approx(boxes[1]["x"] + boxes[1]["width"], abs=2)


@pytest.mark.parametrize(("size", "scheme"), LOOKS)
def test_it_is_accessible(cli, visit, workspace, size, scheme):
    rows = read_tsv(workspace / "bitext.tsv")
    verdicts = [(row["dialect"], row["standard"], 1 + 4 * bool(n % 3)) for n, row in enumerate(rows)]
    cli("annotate", "import", write_table("A.tsv", [("dialect", "standard", "label"), *verdicts]))
    page = visit("?q=Jahr")
    page.eval_on_selector_all("details", "all => all.forEach((one) => (one.open = true))")
    assert faults(page, size, scheme) == []
    page.click("#entries a")
    assert faults(page, size, scheme) == []
