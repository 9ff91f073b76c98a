import dialex
from conftest import write_table
from dialex.formats.writing import tsv, write_text
from dialex.workspace.records import Entry


def column(page, number):
    return page.locator(f"#entries td:nth-child({number})").all_text_contents()


def test_figures_and_search(page, workspace):
    page.goto(dialex.write_report().resolve().as_uri())
    assert "97pairs kept" in page.locator("#mining .figure").all_text_contents()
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
    write_text(
        workspace / "lexicon.tsv", tsv(Entry._fields, (Entry(f"d{n}x", f"s{n}", lemma=f"s{n}") for n in range(5000)))
    )
    page.goto(dialex.write_report().resolve().as_uri())
    assert page.locator("#entries tr").count() == 100
    page.click("#more")
    assert page.locator("#entries tr").count() == 200
    page.fill("#search", "d4999x")
    assert column(page, 2) == ["s4999"]
