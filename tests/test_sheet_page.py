"""The judging page in a browser, opened from a file, and what `import` makes of the files that it saves."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from conftest import read_tsv
from judges import fill, read_csv, with_candidates

NOW = datetime(2025, 3, 1, 9, 30, tzinfo=UTC)
LONG = "De oide Mui am Bach is im Joa 1902 obbrennt, und da Mülla is mit seina ganzn Famij noch Chile ausgwandert."


@pytest.fixture
def open_sheet(cli, workspace, page):
    """On a small screen, with a clock that stands still."""

    def opened(*flags, pairs=None, kind="sentences"):
        if pairs:
            with_candidates(workspace, [(*pair, 0.9, pair[0]) for pair in pairs])
        cli("annotate", "export", kind, "-n", len(pairs) if pairs else 6, "-o", "s.html", *flags)
        page.set_viewport_size({"width": 360, "height": 560})
        page.clock.set_fixed_time(NOW)
        page.goto(Path("s.html").resolve().as_uri())

    return opened


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def save(page, name=None):
    page.focus("#save")
    with page.expect_download() as download:
        press(page, "Enter")
    page.focus("#work")
    download.value.save_as(name := name or download.value.suggested_filename)
    return name


def use(page, selector):
    """By keyboard, since a clock that stands still makes a double tap of any two taps in one place."""
    page.press(selector, "Enter")


def saved(page, *columns):
    """Each row that has anything in these columns, by its number."""
    rows = ([row[column] for column in columns or ["Meaning"]] for row in read_csv(save(page, "back.csv")))
    return {n: "|".join(cells) for n, cells in enumerate(rows, 1) if any(cells)}


def place(page):
    return int(page.text_content("#count").split()[0])


def labels(result):
    return {judge["judge"]: judge["labels"] for judge in result["judges"]}


def test_enter_never_presses_a_button_that_tab_passed(open_sheet, page):
    open_sheet()
    page.focus("#comment")
    press(page, "Tab 2 Enter 3 Enter 1 Enter")
    page.focus("#comment")
    press(page, "Tab Enter Enter")
    assert saved(page) == {1: "2", 2: "3", 3: "1", 4: "5"}


@pytest.mark.parametrize("order", [1, -1])
def test_half_without_a_name_and_the_rest_with_one_is_one_judge(cli, workspace, open_sheet, page, order):
    open_sheet()
    press(page, "5 1 a 5")
    half = save(page)
    press(page, "5 5 5")
    page.fill("#judge", "Anna")
    for sheet in [half, save(page)][::order]:
        result = cli.json("annotate", "import", sheet)
    assert (labels(result), result["agreement"]["n"]) == ({"Anna": {"5": 5, "1": 1}}, 0)
    assert [row["judge"] for row in read_tsv(workspace / "judgements.tsv")] == ["Anna"] * 6


def test_the_later_answer_wins_even_if_the_clock_is_put_back(cli, open_sheet, page):
    open_sheet("--judges", "B")
    press(page, "5 5")
    save(page, "B.csv")
    page.clock.set_fixed_time(NOW - timedelta(hours=1))
    press(page, "ArrowLeft 1 a")
    result = cli.json("annotate", "import", save(page, "A correction.csv"), "B.csv")
    assert (labels(result), result["sheets"][1]["outdated"]) == ({"B": {"5": 1, "1": 1}}, 1)


def test_two_nameless_people_on_one_device_are_two_judges(cli, open_sheet, page):
    open_sheet()
    press(page, "5 5")
    first = save(page)
    use(page, "#afresh")
    assert page.text_content("#count") == "1 / 6 · 0 judged"
    press(page, "1 a")
    result = cli.json("annotate", "import", first, save(page))
    assert list(labels(result).values()) == [{"5": 2}, {"1": 1}]
    assert "import it again with --judge" in result["warnings"][0]
    assert labels(cli.json("annotate", "import", first, "--judge", "Anna"))["Anna"] == {"5": 2}


def test_the_page_says_whose_it_is_and_starting_afresh_erases_nothing(open_sheet, page):
    open_sheet("--judges", "<b>Anna")
    assert ("<b>Anna" in page.inner_text("#owner"), page.is_visible("#judge")) == (True, False)
    press(page, "5 5")
    use(page, "#afresh")
    page.fill("#judge", "Ben")
    press(page, "Enter 1 a")
    page.reload()
    assert ("Ben" in page.inner_text("#owner"), saved(page)) == (True, {1: "1"})
    use(page, "#people button:has-text('<b>Anna')")
    assert (place(page), saved(page)) == (3, {1: "5", 2: "5"})


def test_a_name_typed_over_another_is_asked_about(open_sheet, page):
    open_sheet()
    page.fill("#judge", "Anna")
    press(page, "Enter 5")
    save(page)
    page.fill("#judge", "Ben")
    assert "Anna" in page.inner_text("#renamed")
    use(page, "#afresh")
    assert (page.input_value("#judge"), "Anna" in page.inner_text("#people"), saved(page)) == ("Ben", True, {})


@pytest.mark.parametrize("grade", ["5", "3"])
def test_a_double_tap_is_one_answer(open_sheet, page, grade):
    open_sheet(pairs=[(f"{LONG} {n}", f"s{n}") for n in range(4)])
    page.dblclick(f"#labels [value='{grade}']")
    assert page.text_content("#count").endswith("1 judged")
    page.clock.set_fixed_time(NOW + timedelta(seconds=1))
    page.click("#labels [value='5']")
    assert saved(page, "Meaning", "Factual difference") == ({1: "5|", 2: "5|"} if grade == "5" else {1: "5|"})


def test_quick_taps_page_on_but_hit_no_answer_that_slides_under_them(open_sheet, page):
    open_sheet(pairs=[(f"d{n}", f"s{n}") for n in range(6)])
    page.dblclick("#next")
    assert place(page) == 3
    page.evaluate("""() => document.getElementById("next").addEventListener("click", () => {
        document.getElementById("dialect").style.height = "80px"; })""")
    page.dblclick("#next", position={"x": 20, "y": 10})
    assert (place(page), saved(page)) == (4, {})


def test_undo_takes_back_only_the_last_action(open_sheet, page):
    open_sheet()
    press(page, "5 3")
    page.type("#comment", "so so")
    press(page, "Enter Backspace")
    assert saved(page, "Meaning", "Comment") == {1: "5|", 2: "3|"}
    use(page, "#redo")
    press(page, "4 Backspace")
    assert saved(page, "Meaning", "Comment") == {1: "5|", 2: "3|so so"}
    press(page, "a ArrowLeft ArrowLeft Backspace")
    assert (place(page), saved(page, "Meaning", "Factual difference")) == (2, {1: "5|", 2: "3|dialect misses details"})


@pytest.mark.parametrize(("language", "withdrawn"), [("en", "withdrawn"), ("de", "zurückgenommen")])
def test_a_comment_alone_is_kept_and_an_answer_can_be_withdrawn(cli, workspace, open_sheet, page, language, withdrawn):
    open_sheet("--judges", "A", "--language", language)
    page.fill("#comment", "Which mill?")
    press(page, "Enter Enter 5 5 5 Backspace")
    assert cli.json("annotate", "import", save(page, "first.csv"))["verdicts"]["right"] == 2
    press(page, "ArrowLeft")
    use(page, "#clear")
    result = cli.json("annotate", "import", save(page, "second.csv"), "first.csv")
    assert [result["sheets"][0][count] for count in ("withdrawn", "remarks", "unchanged", "left_out")] == [1, 1, 1, 0]
    assert (result["verdicts"]["right"], withdrawn in read_csv("second.csv")[2].values()) == (1, True)
    rows = [(row["label"], row["comment"]) for row in read_tsv(workspace / "judgements.tsv")]
    assert rows == [("5", ""), ("5", ""), ("", "Which mill?"), ("withdrawn", "")]
    assert cli.json("annotate", "export", "sentences", "-o", "more.csv")["already_judged"] == 1


def test_on_a_small_screen_the_differences_and_then_the_next_pair_are_in_view(open_sheet, page):
    open_sheet(pairs=[(f"{LONG} {n}", LONG) for n in range(3)])
    press(page, "3")
    box = page.locator("#differences").bounding_box()
    assert page.evaluate("scrollY") > 0
    assert box["y"] + box["height"] <= 561
    page.click("#differences [data-key=f]")
    assert (place(page), 0 < page.locator("#dialect").bounding_box()["y"] < 140) == (2, True)


def test_keys_do_nothing_behind_the_guidelines(open_sheet, page):
    open_sheet()
    page.click("summary")
    press(page, "5 ArrowRight 1")
    assert not page.is_visible("#dialect")
    press(page, "Escape 6 x")
    assert saved(page) == {1: "idk"}


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("kind", ["sentences", "words"])
def test_the_guidelines_use_the_buttons_words(open_sheet, page, kind, language):
    open_sheet("--language", language, kind=kind)
    explained = {re.sub(r"^\d, |\.$", "", text) for text in page.locator("#guidelines strong, h2").all_text_contents()}
    offered = {text.strip() for text in page.locator(".choices span, .boxes label").all_text_contents()}
    assert len(offered) == (15 if kind == "sentences" else 5)
    assert offered <= explained
    assert kind == "words" or not any(map(str.isdigit, page.locator("kbd").all_text_contents()))


def test_earlier_answers_have_a_heading(cli, open_sheet, page):
    cli("annotate", "export", "sentences", "-n", 1, "--judges", "A,B", "--overlap", 1, "-o", "s.csv")
    cli("annotate", "import", fill("s-A.csv", lambda row: 2), fill("s-B.csv", lambda row: 5))
    open_sheet("--disagreements")
    assert page.inner_text("section:visible").split("\n") == ["Earlier answers", "2", "5"]


def test_skipped_items_are_found_again_among_1500(cli, open_sheet, page):
    open_sheet("--judges", "A", pairs=[(f"d{n}", f"s{n}") for n in range(1500)])
    page.evaluate("""() => { for (let n = 1; n <= 1500; n++)
        document.querySelector([7, 1200].includes(n) ? "#next" : "#labels button").click(); }""")
    page.reload()
    assert (page.is_visible("#some-skipped"), page.text_content("#skipped")) == (True, "Skipped (2)")
    for skipped in (7, 1200):
        use(page, "#skipped")
        assert place(page) == skipped
        press(page, "1 a")
    use(page, "#skipped")
    assert (page.is_visible("#finished"), page.is_visible("#some-skipped")) == (True, False)
    assert labels(cli.json("annotate", "import", save(page))) == {"A": {"5": 1498, "1": 2}}


def test_right_to_left_text_name_and_keyboard(cli, workspace, open_sheet, page):
    pair = "BBC قناة بتذيع من لندن من سنة 1922.", "BBC هي قناة تبث من لندن منذ عام 1922."
    open_sheet(pairs=[pair])
    assert page.evaluate("getComputedStyle(document.getElementById('dialect')).direction") == "rtl"
    page.fill("#comment", "تمام؟")
    page.dispatch_event("#work", "keydown", {"key": "٥", "code": "Digit5"})
    page.fill("#judge", "ليلى")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    cli("annotate", "import", save(page, "back.csv"))
    (row,) = read_tsv(workspace / "judgements.tsv")
    assert [row[c] for c in ("dialect", "standard", "judge", "label", "comment")] == [*pair, "ليلى", "5", "تمام؟"]
    assert row["given"].startswith("2025-03-01T09:30:00")


def test_answers_that_a_page_without_copy_ids_left_in_the_browser_are_kept(open_sheet, page):
    open_sheet()
    earlier = {"position": 2, "answers": {"0": {"meaning": "5"}, "1": {"meaning": "2"}}, "history": [], "judge": "J"}
    page.evaluate("state => localStorage.setItem(localStorage.key(0), JSON.stringify(state))", earlier)
    page.reload()
    assert (place(page), page.input_value("#judge"), saved(page)) == (3, "J", {1: "5", 2: "2"})


def test_two_tabs_share_their_answers(open_sheet, page):
    open_sheet()
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "5")
    page.wait_for_selector("#count:has-text('1 judged')")
    press(page, "1 a")
    assert saved(page) == {1: "5", 2: "1"}
