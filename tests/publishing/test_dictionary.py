"""`export html`, as a reader and a publisher meet it."""

import functools
import json
import shutil
import threading
import tomllib
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import pytest

import dialex
from conftest import RELEASED, contents
from dialex.dictionary.tables import LAYOUTS
from dialex.formats.writing.files import checksum
from dialex.text.normal import pair_id
from dialex.text.word_classes import NAMES
from editors import edited, houses, now
from lexicons import cats, entry, squares, stated, tagged
from pages import DESKTOP, LOOKS, MARKUP, PHONE, drawn, faults, texts, uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture
def visit(page):
    def opened(address=""):
        page.goto(uri("site/index.html") + address)
        return drawn(page)

    return opened


@pytest.fixture
def site():
    dialex.describe(cats(), title="Chatzebuech", authors="The survey", version="2", licence="CC BY 4.0", year=2025)
    dialex.export("html", "site", map=squares("West", "East", "South", "North"), language="en")


def headwords(page):
    return texts(page, ".article > header a")


def glossed(page):
    rows = zip(texts(page, ".by-word tbody th > span"), texts(page, ".by-word td"), strict=True)
    return [f"{word}: {readings}".replace("\xa0", " ") for word, readings in rows]


def search(page, query):
    page.fill("#search", query)
    return drawn(page)


def test_a_standard_word_has_its_dialect_words_spellings_forms_examples_and_map(site, visit):
    page = search(visit(), "katze")
    assert (headwords(page), texts(page, ".meaning a")) == (["Katze"], ["Chatz", "Büsi"])
    assert texts(page, ".senses .forms > div") == [
        "KatzeChatz✓2Chaz1Katze1as in the standard",
        "KatzenChatze1",
        "KatzeBüsi1",
    ]
    assert texts(page, ".example")[-1] == "es Büsieine KatzeSource: survey, Uster"
    assert texts(page, ".atlas li") == ["Chatz West", "Büsi East", "Chaz South", "no record "]
    colours = page.eval_on_selector_all(".atlas path", "all => all.map(path => getComputedStyle(path).fill)")
    assert len(set(colours)) == 4
    page.click("text=More examples")
    page.click("text=All places (4)")
    page.wait_for_selector("details .example")
    assert len(texts(page, ".example")) == 5
    assert "BernChatz 1 Chatze 1" in texts(page, ".places > div")


def test_it_says_what_a_person_has_checked(site, visit):
    statuses = {word: texts(visit(f"#dialect={word}"), "[class^=status]") for word in ("Chatz", "Büsi", "isch&n=2")}
    assert list(statuses.values()) == [["Partly checked"], ["Not yet checked"], ["Checked by a person"]]
    assert "Entries: 9 Checked by a person: 2" in " ".join(visit().inner_text(".figures").split())


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CHAZ", ["Chatz"]),
        ("buesi", ["Büsi"]),
        ("Bu\u0308si ", ["Büsi"]),
        ("strasse", ["Straße"]),
        ("Straßen", ["Straße"]),
        ("isch", ["isch1", "isch2"]),
    ],
)
def test_search_forgives(site, visit, query, found):
    assert headwords(search(visit(), query)) == found


def test_near_words_beginnings_patterns_and_sentences(site, visit):
    page = visit()
    assert texts(search(page, "Schtross"), "#found .lines b") == ["Stross"]
    assert texts(search(page, "ch"), ".lines b") == ["Chatz", "isch1", "isch2"]
    assert texts(search(page, "?üs*"), ".lines b") == ["Büsi"]
    assert glossed(search(page, "Büsi, da Xyz?")) == ["Büsi: Katze 1", "da: as in the standard 1", "Xyz: No entry."]
    assert (
        search(page, "da").inner_text(".note") == "da has no entry. The texts spell it the same in both languages (1)."
    )
    assert search(page, "qqq").inner_text(".note") == "qqq has no entry."
    assert search(page, "q*").inner_text(".note") == "No entry matches q*."
    assert headwords(search(page, "Büsi?")) == ["Büsi"]


def test_a_gloss_has_the_readings_and_not_their_headwords(visit):
    dialex.export("html", "site", tagged(), language="en")
    page = search(visit(), "Müüs chunnt Jahr")
    assert glossed(page) == ["Müüs: Mäuse 1", "chunnt: kommt 9", "Jahr: as in the standard 5"]
    page.click(".by-word >> text=kommt")
    assert headwords(drawn(page)) == ["choo"]


def test_a_word_with_no_entry_opens_no_others_article(visit):
    stated([entry("chas", "kannst", lemma="können"), entry("Velowäg", "Radweg", "word")])
    dialex.export("html", "site", language="en")
    for query, heading in (("Chäs", "Near spellings"), ("Velo", "Other words with these letters")):
        page = search(visit(), query)
        assert texts(page, "main :is(.note, h2, .article)")[0] == f"{query} has no entry."
        assert (headwords(page), texts(page, "main h2")[0][: len(heading)]) == ([], heading)
    page = search(page, "Velowaeg")
    assert (page.inner_text(".note"), headwords(page)) == ("Velowaeg has no entry.", ["Velowäg"])


def test_an_article_has_its_grammar_in_the_readers_language(visit):
    dialex.export("html", "site", tagged())
    page = visit("#dialect=Müüs")
    assert texts(page, ".grammar, .lacking, .forms dt") == [
        "Subst., f.",
        "Die Grundform ist in den Texten nicht belegt.",
        "Mäuse Plural",
    ]
    page = visit("#dialect=choo")
    assert texts(page, ".meaning a, .definition, .remark") == ["kommen", "sich nähern", "Anm.: auch kurz", "werden"]
    assert set(texts(page, "figcaption")) == {"Quelle: survey, S.\xa063", "Quelle: survey, Vom Warte"}
    assert [text.replace("\xa0", " ") for text in texts(visit("#print=dialect"), ".book p")] == [
        "choo Verb 1. kommen: sich nähern (Anm.: auch kurz) (finit chunnt = kommt) 2. werden",
        "Jahr Subst., n. Jahr (Johr)",
        "Müüs Subst., f., nur flektiert belegt Maus (Plural Müüs = Mäuse)",
    ]


@pytest.mark.parametrize(
    ("stated_as", "label"),
    [
        ({"rename": "als_de"}, "Textsammlung"),
        ({"rename": "Berner_Gschichte"}, "Berner Gschichte"),
        (
            {"citation": "Muster and Meier (2021). Gschichte us em Oberland. Bern: Eigeverlag."},
            "Muster and Meier (2021)",
        ),
    ],
)
def test_a_source_is_named_for_readers(visit, stated_as, label):
    dialex.sources(tagged(), "survey", align=False, **stated_as)
    dialex.export("html", "site")
    assert texts(visit("#dialect=Müüs"), "figcaption") == [f"Quelle: {label}, S.\xa07"]
    assert texts(visit("#about"), ".source") == [label]


def test_a_word_with_a_clitic_and_an_entry_of_two_words_are_found_in_a_sentence(visit):
    entries = [entry("d'", "die"), entry("Chatz", "Katze"), entry("go poschte", "einkaufen", "word")]
    stated(entries, [("d'Chatz", "Katze")], clitics={"dialect": {"d'chatz": ["d'", "Chatz"]}})
    dialex.export("html", "site")
    assert texts(search(visit(), "D’Chatz"), ".by-word tbody th > span") == ["d'", "chatz"]
    assert texts(search(visit(), "d'Chatz go poschte!"), ".by-word tbody th > span") == ["d'", "chatz", "go poschte"]


def test_each_article_has_an_address_and_back_returns_to_the_search(site, visit):
    page = search(visit(), "katze")
    page.click(".meaning >> text=Büsi")
    own = dialex.lookup("Büsi", by="dialect").articles[0].id
    assert (drawn(page).title(), page.url.partition("#")[2]) == ("Büsi · Chatzebuech", f"dialect=B%C3%BCsi&id={own}")
    assert page.evaluate("document.activeElement.textContent") == "Büsi"
    page.reload()
    assert headwords(drawn(page)) == ["Büsi"]
    page.go_back()
    assert (headwords(drawn(page)), page.input_value("#search")) == (["Katze"], "katze")
    assert headwords(visit("#dialect=Chaz")) == ["Chatz"]  # As if it had been the headword of an earlier edition.
    for address in (f"#id={own}", f"#dialect=Chatz&id={own}", "#dialect=Büsi&id=a0"):
        assert headwords(visit(address)) == ["Büsi"]
    assert visit("#id=a0").inner_text(".note") == "This article is no longer in the dictionary."
    assert texts(visit("#browse=constructor&dialect=&n=%"), "main h1") == ["Chatzebuech"]


def test_a_link_outlasts_a_new_headword_and_a_merge_and_the_new_headword_is_found(visit):
    houses()
    before = now("article")
    edited(Huus={"headword": "Hûs"}, bliibed={"headword": "bliibe"}, Hütte={"headword": "Hüttli"})
    edited(Hütte={"article": before["Huus"]})
    dialex.export("html", "site")
    for address in (f"#dialect=Huus&id={before['Huus']}", f"#id={before['Hütte']}", "#dialect=Huus", "#q=hûs"):
        assert headwords(visit(address)) == ["Hûs"], address
    assert glossed(search(visit(), "bliibe Joor")) == ["bliibe: bleiben 1", "Joor: Jahr 1"]
    found = dialex.lookup("Bliibe", by="dialect")
    assert (found.how, [article.headword for article in found.articles]) == ("exact", ["bliibe"])


def test_a_hidden_article_is_found_nowhere(visit):
    houses()
    own = now("article")["Hütte"]
    edited(Hütte={"hidden": True})
    dialex.export("html", "site")
    assert not any(headwords(visit(address)) for address in (f"#id={own}", "#dialect=Hütte", "#q=Hütte"))
    assert [dialex.lookup(query).matches for query in ("Hütte", "Hütt*", "Hüttee")] == [[], [], []]


@pytest.mark.slow
def test_an_address_of_the_last_release_opens_its_article_whatever_heads_it_now(visit):
    shutil.copytree(RELEASED / "26202c3/bar-de", "bar-de")
    with open("bar-de/corrections.tsv", "a") as file:
        file.write("headword\tJoa\tJahr\tGaudi\nheadword\tGaudi\tSpaß\tJoa\n")
    dialex.export("html", "site")
    assert [texts(visit(f"#dialect={word}"), ".meaning a") for word in ("Joa", "Gaudi")] == [["Jahr"], ["Spaß"]]
    assert headwords(visit("#dialect=Joa")) == ["Gaudi"]


def test_the_linked_one_of_two_equal_words_is_marked(site, visit):
    assert visit("#dialect=de").inner_html(".example p") == "de Maa vo <mark>de</mark> Frau"


def test_a_to_z_reaches_every_article_of_a_lexicon_in_many_files(visit, monkeypatch):
    words = [f"{first}{n:03}" for first in "aÄbz" for n in range(130)]
    stated([entry(word, f"s{word}") for word in words])
    for name, layout in LAYOUTS.items():
        monkeypatch.setitem(LAYOUTS, name, layout._replace(size=50))
    dialex.export("html", "site")
    page, seen = visit("#browse=dialect"), []
    assert texts(page, ".letters a") == ["A", "B", "Z"]
    while (seen := seen + texts(page, ".lines b")) and page.locator("[rel=next]").count():
        page.click("[rel=next]")
        drawn(page)
    assert seen == sorted(words, key=lambda word: word.replace("Ä", "a"))
    requests = []
    page.goto("about:blank")
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2].partition("-")[0]))
    assert headwords(visit("#dialect=z129")) == ["z129"]
    assert sorted(requests) == ["addresses", "dialect", "entries", "index.html", "words"]
    search(page, "b*").focus("button")
    page.keyboard.press("Enter")
    page.wait_for_url("**shown=60")
    assert page.evaluate("document.activeElement.querySelector('b').textContent") == texts(page, ".lines b")[30]


def test_the_book_cuts_a_long_example_down_to_its_word(visit):
    pair = [" ".join([*"abcdefghij", word, *"klmnopqrst"]) for word in ("Chatz", "Katze")]
    dialex.export("html", "site", stated([entry("Chatz", "Katze", example=pair_id(*pair))], [pair]))
    assert texts(visit("#print=dialect&examples=on"), ".book i") == ["…\xa0e f g h i j Chatz k l m n o p\xa0…"]
    assert texts(visit("#dialect=Chatz"), ".example p") == pair


def test_print_has_two_columns_and_no_controls(site, visit):
    page = visit("#print=dialect")
    page.check("text=With examples")
    assert texts(drawn(page), ".book strong") == ["Büsi", "Chatz", "de", "grüen", "isch1", "isch2", "Stross"]
    assert texts(page, ".book p")[1].startswith("Chatz Katze✓ (Chaz, Katze; Chatze = Katzen) [South, West] ◊\xa0")
    page.emulate_media(media="print", color_scheme="dark")
    lefts = page.eval_on_selector_all(".book p", "all => all.map(p => p.getClientRects()[0].left)")
    assert len(set(lefts)) == 2
    assert not page.locator("input:visible, select:visible, button:visible, nav:visible").count()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(0, 0, 0)"
    assert "The survey (2025). Chatzebuech. Version 2." in page.inner_text(".credits")


@pytest.mark.parametrize(("size", "scheme"), LOOKS)
def test_every_view_is_accessible(site, visit, size, scheme):
    searches = (f"#q={query}" for query in ("katze", "Schtross", "buesi", "de Chatz isch grüüen"))
    for address in ("", *searches, "#dialect=isch", "#browse=standard", "#print=dialect", "#about"):
        assert faults(visit(address), size, scheme) == [], address


def test_arabic_runs_from_the_right_and_speaks_arabic(visit):
    pairs = [("بدي أوضة", "أريد غرفة")]
    entries = [entry("أوضة", "غرفة", "word", example=pair_id(*pairs[0])), entry("بدي", "أريد", "word")]
    dialex.export("html", "site", stated(entries, pairs, folder="apc-ar", languages=("apc", "ar")))
    page = search(visit(), "اوضَه")
    assert (headwords(page), texts(page, "mark"), texts(page, "figcaption")) == (
        ["أوضة"],
        ["أوضة", "غرفة"],
        ["المصدر: survey"],
    )
    assert page.locator(".article > header a").bounding_box()["x"] > page.viewport_size["width"] / 2
    assert faults(page, PHONE, "dark") == faults(page, DESKTOP, "light") == []


def test_users_text_stays_text(visit):
    pairs = [{"dialect": f"a {MARKUP}", "standard": f"b {MARKUP}", "variety": f"<i>{MARKUP}".replace(";", "")}]
    example, place = pair_id(pairs[0]["dialect"], pairs[0]["standard"]), pairs[0]["variety"]
    entries = [entry(word, "<b>&#=", example=example, varieties=f"{place}: 1") for word in ("__proto__", MARKUP)]
    dialex.describe(stated(entries, pairs), title=MARKUP, authors=f'">{MARKUP}', version=MARKUP, licence=MARKUP)
    dialex.sources(None, "survey", rename="<img src=x>", citation=MARKUP, align=False)
    dialex.export("html", "site", map=squares(place))
    for address in ("", "#about", "#print=dialect&examples=on", "#q=*", "#q=__proto__", "#browse=dialect"):
        page = visit(address)
        assert MARKUP in page.inner_text("main"), address
        assert page.title().endswith(MARKUP)
        assert not page.locator("img, main script").count()
    page.click(".lines a")
    drawn(page).click(".meaning a")
    assert headwords(drawn(page)) == ["<b>&#="]


@pytest.fixture
def hosted(browser):
    """A page, and the address at which a server has the folder `site`."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=Path.cwd())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_context() as context:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield context.new_page(), f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


def test_a_static_host_serves_it_from_any_folder(site, hosted):
    (page, home), requests = hosted, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(home + "#q=buesi")
    assert headwords(drawn(page)) == ["Büsi"]
    assert all(url.startswith(home) for url in requests)


def test_beginnings_are_shown_while_the_word_list_is_on_its_way(hosted, monkeypatch):
    monkeypatch.setitem(LAYOUTS, "words", LAYOUTS["words"]._replace(size=4))
    dialex.export("html", "site", cats())
    (page, home), held = hosted, []
    page.route("**/words-2.js", lambda route: held.append(route))
    page.goto(home)
    page.fill("#search", "chat")
    page.wait_for_selector("main[aria-busy] .lines b:text-is('Chatz')")
    held[0].continue_()
    assert drawn(page).inner_text(".note") == "chat hat keinen Eintrag."


def test_a_missing_file_is_reported_and_not_taken_for_a_missing_word(site, visit):
    shutil.move(data := next(Path("site").glob("data-*")), "away")
    page = visit()
    page.fill("#search", "Büsi")
    assert "did not load" in page.wait_for_selector("#status.shown:has-text('not load')").inner_text()
    shutil.move("away", data)
    assert headwords(search(page, "Chatz")) == ["Chatz"]


def test_an_empty_dictionary_opens(visit):
    dialex.export("html", "site", cats(), min_count=99, checked=False)
    for address in ("#browse=dialect", "#print=standard", "#q=Chatz", "#q=*"):
        assert not headwords(visit(address))


def test_the_same_input_gives_the_same_files_and_a_new_edition_replaces_only_its_own(cli, site):
    first = contents("site")
    cli("export", "html", "-o", "again", "--map", "map.geojson", "--language", "en")
    assert contents("again") == first
    Path("site/CNAME").write_text("mine")
    cli("export", "html", "-o", "site", "--checked")
    cli("export", "html", "-o", "fresh", "--checked")
    assert contents("site") == contents("fresh") | {"CNAME": b"mine"}
    assert len(list(Path("site").glob("data-*"))) == 1


def test_a_persons_own_or_edited_file_is_never_overwritten(cli, site):
    Path("own").mkdir()
    for folder in ("own", "site"):
        with open(f"{folder}/index.html", "a") as file:
            file.write("mine")
        before = contents(folder)
        assert "index.html would be overwritten" in cli.error("export", "html", "-o", folder, "--checked")
        assert contents(folder) == before


def test_the_list_of_files_can_not_name_others(cli, site):
    listing, known = Path("site/dialex-files.json"), checksum(Path("map.geojson"))
    listing.write_text(json.dumps({"files": json.loads(listing.read_text())["files"] | {"../map.geojson": known}}))
    cli("export", "html", "-o", "site")
    assert Path("map.geojson").exists()
    listing.write_text("[]")
    assert "not as dialex wrote it" in cli.error("export", "html", "-o", "site")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["html", "-o", "out.html"], "writes a folder"),
        (["html", "-o", "out", "--language", "fr"], "takes en, de, ar"),
        (["html", "-o", "out", "--map", "absent.geojson"], "absent.geojson"),
        (["tei", "-o", "out", "--map", "map.geojson"], "only with html"),
        (["lift", "-o", "out", "--by", "standard"], "does not go with lift"),
    ],
)
def test_flags_that_can_not_be_met(cli, arguments, message):
    cats()
    assert message in cli.error("export", *arguments)
    assert not list(Path().glob("out*"))


def test_every_language_has_all_the_wording():
    def shape(words):
        return {key: sorted(text) if key == "kinds" else "{" in text for key, text in words.items()}

    english, *others = tomllib.loads(files("dialex.dictionary").joinpath("wording.toml").read_text("utf-8")).values()
    assert [shape(words) for words in others] == [shape(english)] * 2
    assert set(NAMES.values()) <= others[0]["terms"].keys() == others[1]["terms"].keys()
