"""The pages' search is written in JavaScript, and `lookup` in Python. Each is the other's check."""

import random

import pytest

import dialex
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.sounds import Sounds
from lexicons import entry, stated
from pages import random_queries, uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

_IN_THE_PAGE = """async (queries) => Promise.all(queries.map(async (query) => {
  const { how, hits } = await Search.lookup(query);
  const named = ({ article }) => [article.headword, article.homograph];
  const heads = async (side) => (await Search.articlesOf(hits, side)).map(named);
  const pairs = hits.map(({ entry }) => [entry.dialect, entry.standard]);
  return [how, pairs, await heads("standard"), await heads("dialect")];
}))"""
ARABIC = [
    ("المدرسه دى كبيره قوى", "هذه المدرسة كبيرة جدًا"),
    ("انا عايز اروح المدرسه", "أنا أريد أن أذهب إلى المدرسة"),
    ("الاكل ده كتير على تلاته", "هذا الأكل كثير على ثلاثة"),
    ("المدينه التانيه قديمه", "المدينة الثانية قديمة"),
]


def compared(page, folder, queries):
    """Asserts that both agree, and returns how each query was answered."""
    dialex.export("html", "site", folder)
    page.goto(uri("site/index.html"))
    workspace, ways = dialex.Workspace(folder), []
    in_text = {word_key(token) for _, _, standard in workspace.token_rows() for token in standard}
    for query, (how, matches, *heads) in zip(queries, page.evaluate(_IN_THE_PAGE, queries), strict=True):
        found, key = dialex.lookup(query, folder), word_key(query.strip())
        spelt = {word_key(word) for e in found.matches for word in (e.dialect, e.standard, e.lemma)}
        if found.exact and found.mode == "word" and key not in spelt | in_text:
            ways.append("needs the lemmatiser")
            continue
        ways.append(how)
        assert matches == [[e.dialect, e.standard] for e in found.matches], query
        assert found.exact == (how in ("exact", "pattern") and bool(matches)), query
        assert heads[0] == [[a.headword, a.homograph] for a in found.articles], query
        if matches and len(ways) % 4 == 0:
            by_dialect = dialex.lookup(query, folder, by="dialect").articles
            assert heads[1] == [[a.headword, a.homograph] for a in by_dialect], query
    return ways


def test_bavarian(page, workspace):
    ways = compared(page, workspace, random_queries(dialex.Workspace(workspace).entries(), 250, seed=1))
    assert all(ways.count(how) >= 10 for how in ("exact", "retyped", "near", "pattern", "none"))
    assert ways.count("needs the lemmatiser") < 15


def test_arabic(page):
    aligned = dialex.align("arz-ar", bitext=ARABIC, languages=("arz", "ar"), method="spelling", threshold=0)
    assert {"exact", "retyped", "near"} <= set(compared(page, "arz-ar", random_queries(aligned.entries, 100, seed=2)))


@pytest.mark.parametrize(("typed", "meant"), [("fuer", "für"), ("Oel", "Öl"), ("GROSS", "groß"), ("guet", "guet")])
def test_lookup_knows_how_umlauts_are_typed_and_puts_the_exact_match_first(typed, meant):
    stated(
        [entry("fir", "für"), entry("Eel", "Öl"), entry("grous", "groß"), entry("guet", "wohl"), entry("guat", "gut")]
    )
    assert [meant in e[:2] for e in dialex.lookup(typed).matches] == [True]


@pytest.mark.parametrize(("typed", "meant"), [("Schpil", "Spiel"), ("Fogl", "Vogl"), ("Faere", "Fähre")])
def test_lookup_finds_a_word_that_is_written_by_ear(typed, meant):
    stated([entry("Gspüi", "Spiel"), entry("Vogl", "Vogel"), entry("Zuin", "Fähre")])
    assert [meant in e[:2] for e in dialex.lookup(typed).matches] == [True]


def test_words_of_other_scripts_have_the_same_keys_outlines_and_similarities(page):
    words = ["İSTANBUL", "ışık", "ΟΔΌΣ", "Straẞe", "ﬁn", "d’Leit", "كـتَاب", "آب", "می\u200cخوام", "שָׁלוֹם", "ज़मीन"]
    words += ["學習", "学习", "𨋢𨋢", "がっこう", "йёлка", "한국", "so\u00adft", "Ǆem"]
    dialex.export("html", "site", stated([entry(word, "x") for word in words]))
    page.goto(uri("site/index.html"))
    forms = page.evaluate("words => words.map(Spelling.key).map(key => [key, Spelling.outline(key)])", words)
    assert forms == [[word_key(word), outline(word_key(word))] for word in words]


def test_regular_sound_changes_cost_the_same(page, workspace):
    dialex.export("html", "site")
    page.goto(uri("site/index.html"))
    rng, sounds = random.Random(3), Sounds.from_json(dialex.Workspace(workspace).read_json("sounds.json"))
    pairs = [[outline("".join(rng.choices("aeiorln", k=rng.randint(1, 9)))) for _ in "ds"] for _ in range(3000)]
    found = page.evaluate("pairs => pairs.map((pair) => Near.similarity(...pair))", pairs)
    assert found == pytest.approx([sounds.similarity(*pair) for pair in pairs])
