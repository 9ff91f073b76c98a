"""The judging page in a browser, opened from a file, and what `import` makes of the files that it saves."""

import json
import random
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import dialex
from conftest import RELEASED, read_tsv
from dialex.formats.writing.files import write_whole
from dialex.judging.sheets import Line, Sheet, as_page
from judges import fill, read_csv, with_candidates

NOW = datetime(2025, 3, 1, 9, 30, tzinfo=UTC)
LONG = "De oide Mui am Bach is im Joa 1902 obbrennt, und da Mülla is mit seina ganzn Famij noch Chile ausgwandert."
UNEVEN = [
    ("Jo", "Ja"),
    (LONG * 4, LONG * 4),
    (LONG, "Nein"),
    ("هوّ فين؟ " * 20, "أين هو؟"),
    ("x" * 90, LONG),
    ("a", "b"),
]
SCREENS = [(320, 568), (568, 320), (390, 664), (844, 340), (1200, 800)]
PINNED = ("back", "next", "undo", "redo", "skipped")
UNDER_THE_FINGER = """spots => Object.entries(spots)
    .map(([control, spot]) => [control, document.elementFromPoint(...spot).id])
    .filter(([control, found]) => found !== control && !(control === "skipped" && found === "status"))"""
CLIPPED = """() => [...document.querySelectorAll("html, #reading, button")]
    .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.textContent)"""
RELEASED_PAGE = RELEASED / "26202c3/words.html"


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


def reply(page, text):
    use(page, f"#replies button:has-text('{text}')")


def start_afresh(page):
    use(page, "#afresh")
    reply(page, "Start afresh")


def type_name(page, name):
    page.fill("#judge", name)
    press(page, "Enter")


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, spot, times=1):
    """Slowly, so that no tap is taken for half of a double one."""
    for _ in range(times):
        page.clock.set_fixed_time(datetime.fromtimestamp(page.evaluate("Date.now()") / 1000 + 1, UTC))
        page.mouse.click(*spot)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def stored_state(page):
    return page.evaluate("JSON.parse(localStorage.getItem(localStorage.key(0)))")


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
    start_afresh(page)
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
    start_afresh(page)
    type_name(page, "Ben")
    press(page, "1 a")
    page.reload()
    assert ("Ben" in page.inner_text("#owner"), saved(page)) == (True, {1: "1"})
    use(page, "#people button:has-text('<b>Anna')")
    reply(page, "<b>Anna")
    assert (place(page), saved(page)) == (3, {1: "5", 2: "5"})


@pytest.mark.parametrize("spot_height", [200, 260, 320])
def test_starting_afresh_is_asked_about_and_a_repeated_tap_says_no(open_sheet, page, spot_height):
    open_sheet("--judges", "Anna")
    press(page, "5 5")
    page.locator("#afresh").evaluate("(button, y) => button.style = `position: fixed; top: ${y}px`", spot_height)
    spot = centre(page, "#afresh")
    tap(page, spot)
    assert page.is_visible("#question")
    press(page, "1 Enter")
    tap(page, spot, 3)
    press(page, "Escape")
    assert ("Anna" in page.inner_text("#owner"), saved(page)) == (True, {1: "5", 2: "5"})


@pytest.mark.parametrize("first", ["Anna", ""])
@pytest.mark.parametrize("is_saved", [False, True])
def test_a_second_persons_name_takes_over_no_answers(cli, open_sheet, page, first, is_saved):
    open_sheet()
    type_name(page, first)
    press(page, "5 5")
    if is_saved:
        cli("annotate", "import", save(page))
    type_name(page, "<i>Ben")
    reply(page, "someone else")
    press(page, "1 a")
    cli("annotate", "import", save(page))
    use(page, "#people button:has-text('2 judged')")
    reply(page, "2 judged")
    found = labels(cli.json("annotate", "import", save(page)))
    assert (found.pop("<i>Ben"), list(found.values())) == ({"1": 1}, [{"5": 2}])


@pytest.mark.parametrize("target", ["#save", "#labels [value='1']", "#back", "#undo"])
def test_the_question_about_a_name_comes_before_the_tap_that_raised_it(open_sheet, page, target):
    open_sheet()
    type_name(page, "Anna")
    press(page, "5 5")
    page.fill("#judge", "Ben")
    page.locator(target).scroll_into_view_if_needed()
    tap(page, centre(page, target))
    assert (page.is_visible("#question"), page.is_visible("#saved"), place(page)) == (True, False, 3)
    reply(page, "Cancel")
    assert saved(page, "Meaning", "Judge") == dict.fromkeys(range(1, 7), "|Anna") | {1: "5|Anna", 2: "5|Anna"}


def test_answers_from_an_earlier_visit_are_not_saved_under_a_new_name_unasked(open_sheet, page):
    open_sheet()
    press(page, "5")
    page.reload()
    page.fill("#judge", "Anna")
    page.click("#save")
    assert page.is_visible("#question")
    reply(page, "They are mine")
    assert saved(page, "Meaning", "Judge")[1] == "5|Anna"


def test_typing_ones_name_again_leads_back_to_ones_own_answers(open_sheet, page):
    open_sheet()
    type_name(page, "Anna")
    press(page, "5")
    start_afresh(page)
    type_name(page, "anna")
    assert (saved(page), page.input_value("#judge")) == ({1: "5"}, "Anna")


@pytest.mark.parametrize("order", [1, -1])
def test_a_mended_name_stays_one_judge(cli, open_sheet, page, order):
    open_sheet()
    type_name(page, "Ana")
    press(page, "5 5")
    first = save(page)
    type_name(page, "Anna")
    reply(page, "correct my name")
    press(page, "ArrowLeft 1 a 5")
    for sheet in [first, save(page)][::order]:
        result = cli.json("annotate", "import", sheet)
    assert labels(result) == {"Anna": {"5": 2, "1": 1}}


def test_a_second_person_who_claims_to_mend_the_name_rewrites_nothing(cli, open_sheet, page):
    open_sheet()
    type_name(page, "Anna")
    press(page, "5 5")
    cli("annotate", "import", save(page))
    type_name(page, "Ben")
    reply(page, "correct my name")
    press(page, "ArrowLeft 1 a")
    assert "may be from two people" in cli.error("annotate", "import", save(page, "ben.csv"))
    assert labels(cli.json("annotate", "import", "ben.csv", "--judge", "Ben")) == {"Anna": {"5": 2}, "Ben": {"1": 1}}


@pytest.mark.parametrize("grade", ["5", "3"])
def test_a_double_tap_is_one_answer(open_sheet, page, grade):
    open_sheet(pairs=[(f"{LONG} {n}", f"s{n}") for n in range(4)])
    page.dblclick(f"#labels [value='{grade}']")
    assert page.text_content("#count").endswith("1 judged")
    page.clock.set_fixed_time(NOW + timedelta(seconds=1))
    page.click("#labels [value='5']")
    assert saved(page, "Meaning", "Factual difference") == ({1: "5|", 2: "5|"} if grade == "5" else {1: "5|"})


def test_quick_taps_on_paging_and_undo_all_count(open_sheet, page):
    open_sheet()
    press(page, "5 5 5 5")
    for control, times, then in (("#undo", 3, 2), ("#redo", 2, 4), ("#back", 3, 1), ("#next", 2, 3)):
        spot = centre(page, control)
        for _ in range(times):
            page.mouse.click(*spot)
        assert place(page) == then
    assert saved(page) == {1: "5", 2: "5", 3: "5"}


@pytest.mark.parametrize("language", ["en", "de"])
def test_taps_at_fixed_spots_page_and_change_no_answer(open_sheet, page, language):
    open_sheet("--language", language, pairs=UNEVEN)
    press(page, "5 3 a Enter x 2 5")
    answers, rng = stored_state(page)["answers"], random.Random(language)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        spots = {control: centre(page, f"#{control}") for control in PINNED}
        for control, then in (("back", 1), ("next", 6), ("back", 1)):
            tap(page, spots[control], 6)
            assert place(page) == then
        for control in rng.choices(["back", "next", "skipped"], k=8):
            tap(page, spots[control])
            assert page.evaluate(UNDER_THE_FINGER, spots) == []
        assert page.evaluate(CLIPPED) == []
    assert stored_state(page)["answers"] == answers


@pytest.mark.parametrize("seed", range(4))
def test_no_random_tap_moves_the_controls_and_undo_takes_all_back(open_sheet, page, seed):
    open_sheet("--language", "de", "--judges", "A", pairs=UNEVEN)
    (width, height), rng = SCREENS[seed], random.Random(seed)
    page.set_viewport_size({"width": width, "height": height})
    spots = {control: centre(page, f"#{control}") for control in PINNED}
    for _ in range(50):
        tap(page, (rng.uniform(0, width), rng.uniform(40, height)))
        press(page, "Escape")
        assert page.evaluate(UNDER_THE_FINGER, spots) == []
    state = stored_state(page)
    assert len(state["history"]) >= 3
    for _ in state["history"]:
        page.mouse.click(*spots["undo"])
    answers = stored_state(page)["answers"].values()
    left = [answer for answer in answers if any(map(answer.get, ("meaning", "difference", "grammar")))]
    assert (place(page), left) == (1, [])


def test_the_keyboard_moves_no_control_and_a_sentence_fits_the_comment_box(open_sheet, page):
    open_sheet()
    page.set_viewport_size({"width": 320, "height": 568})
    spots = {control: centre(page, f"#{control}") for control in PINNED}
    page.fill("#comment", LONG)
    page.set_viewport_size({"width": 320, "height": 300})
    page.locator("#comment").scroll_into_view_if_needed()
    box, reading = (page.locator(part).bounding_box() for part in ("#comment", "#reading"))
    assert page.locator("#comment").evaluate("box => box.scrollHeight <= box.clientHeight")
    assert (box["height"] <= reading["height"], page.evaluate(UNDER_THE_FINGER, spots)) == (True, [])
    tap(page, spots["next"])
    assert (place(page), saved(page, "Comment")) == (2, {1: LONG})


def test_a_new_grade_drops_the_old_grades_difference(open_sheet, page):
    open_sheet()
    press(page, "4 a ArrowLeft 4")
    assert saved(page, "Meaning", "Factual difference") == {1: "4|dialect misses details"}
    press(page, "1")
    assert saved(page, "Meaning", "Factual difference") == {1: "1|"}
    press(page, "Backspace")
    assert saved(page, "Meaning", "Factual difference") == {1: "4|dialect misses details"}


def test_a_round_through_the_skipped_items_ends_where_the_judge_was(open_sheet, page):
    open_sheet()
    press(page, "Enter 5 Enter 5")
    visited = []
    for _ in range(3):
        label = page.text_content("#skipped")
        use(page, "#skipped")
        visited.append((label, place(page)))
    assert visited == [("Skipped (2)", 1), ("Skipped (1)", 3), ("Go on where I was", 5)]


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
    assert 0 < box["y"] < box["y"] + box["height"] <= 561
    page.locator("#save").scroll_into_view_if_needed()
    page.click("#differences [data-key=f]")
    assert (place(page), 0 < page.locator("#dialect").bounding_box()["y"] < 170) == (2, True)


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
    press(second_tab(page), "5")
    page.wait_for_selector("#count:has-text('1 judged')")
    press(page, "1 a")
    assert saved(page) == {1: "5", 2: "1"}


@pytest.mark.parametrize("has_answered", [False, True])
def test_a_second_tab_leaves_the_first_one_its_copy(open_sheet, page, has_answered):
    open_sheet()
    type_name(page, "Anna")
    press(page, "5" * has_answered)
    other = second_tab(page)
    type_name(other, "Ben")
    if has_answered:
        reply(other, "someone else")
    press(other, "1 a")
    page.wait_for_selector("#people button:has-text('Ben')")
    page.reload()
    press(page, "x")
    other.wait_for_selector(f"#people button:has-text('{1 + has_answered} judged')")
    other.reload()
    assert (page.input_value("#judge"), list(saved(page).values())) == ("Anna", ["5"] * has_answered + ["idk"])
    assert (other.input_value("#judge"), saved(other)) == ("Ben", {1: "1"})


def test_a_tab_that_missed_the_news_loses_no_answers_and_grades_what_it_shows(open_sheet, page):
    page.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    open_sheet()
    press(second_tab(page), "Enter 5 5")
    page.wait_for_function("localStorage.getItem(localStorage.key(0)).includes('\"position\":3')")
    press(page, "x")
    assert saved(page) == {1: "idk", 2: "5", 3: "5"}


def test_answers_outlast_a_full_storage(open_sheet, page):
    open_sheet()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    press(page, "5 x")
    assert (page.is_visible("#no-storage"), saved(page)) == (True, {1: "5", 2: "idk"})


@pytest.fixture
def released_page(page):
    """Two people have used it: D, whom it names, and then Anna."""
    page.goto(Path(shutil.copy(RELEASED_PAGE, "s.html")).resolve().as_uri())
    press(page, "1 1")
    use(page, "#afresh")
    type_name(page, "Anna")
    press(page, "2 2 2")


def test_what_a_released_page_left_in_the_browser_is_kept(workspace, page, released_page):
    data = json.loads(page.text_content("#data"))
    languages, lines = dialex.Workspace(workspace), [Line(**line) for line in data["lines"]]
    write_whole(Path("new.html"), as_page(Sheet("words", lines, "D", languages.dialect, languages.standard, "en", "")))
    page.goto(Path("new.html").resolve().as_uri())
    press(page, "Backspace")
    assert (page.input_value("#judge"), saved(page, "Translation")) == ("Anna", {1: "no", 2: "no"})
    use(page, "#people button:has-text('2 judged')")
    reply(page, "2 judged")
    assert saved(page, "Translation") == {1: "yes", 2: "yes"}


def test_a_name_typed_over_another_on_a_released_page_rewrites_nothing(cli, workspace, page, released_page):
    cli("annotate", "import", save(page))
    press(page, "ArrowLeft 1 1")
    type_name(page, "Ben")
    assert "may be from two people" in cli.error("annotate", "import", save(page, "ben.csv"))
    result = cli.json("annotate", "import", "ben.csv", "--judge", "Ben")
    assert labels(result) == {"Anna": {"no": 3}, "Ben": {"yes": 2}}
