"""The pages' search is written in JavaScript, and `lookup` in Python. Each is the other's check."""

import random
from collections import Counter

import pytest

import dialex
from dialex.lexicon.querying import index
from dialex.lexicon.querying.near import MOST_CONTAINING
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.sounds import Sounds
from lexicons import entry, stated, with_text
from pages import random_queries, uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

_IN_THE_PAGE = """async ([queries, most]) => Promise.all(queries.map(async (query) => {
  const { mode, word, how, hits, glosses } = await Search.lookup(query);
  const pairs = (entries) => entries.map((entry) => [entry.dialect, entry.standard]);
  const entries = (some) => some.map((hit) => hit.entry);
  const named = ({ article }) => [article.address, article.headword, article.homograph];
  const heads = async (side) => (await Search.articlesOf(hits, side)).map(named);
  const gloss = await Promise.all(glosses.map(async (one) => [
    Spelling.key(one.word), Spelling.key(one.written), one.side, pairs(one.readings), one.unchanged, one.frequency,
    one.takenFor, one.isUnseen ? pairs(entries(await Search.near(Spelling.key(one.word)))) : []]));
  const isLacking = mode === "word" && (how === "near" || how === "none");
  const groups = isLacking ? await Search.containing(word) : [];
  const others = new Set(entries((await Promise.all(groups.map((words) => Search.hitsOf(words)))).flat()));
  const containing = pairs([...others].filter((entry) => !entries(hits).includes(entry)).slice(0, most));
  const answer = { mode, word: Spelling.key(word), how, matches: pairs(entries(hits)), gloss, containing };
  return [answer, await heads("standard"), await heads("dialect")];
}))"""
ARABIC = [
    ("المدرسه دى كبيره قوى", "هذه المدرسة كبيرة جدًا"),
    ("انا عايز اروح المدرسه", "أنا أريد أن أذهب إلى المدرسة"),
    ("الاكل ده كتير على تلاته", "هذا الأكل كثير على ثلاثة"),
    ("المدينه التانيه قديمه", "المدينة الثانية قديمة"),
]


def answer_of(found):
    def pairs(entries):
        return [[e.dialect, e.standard] for e in entries]

    gloss = [
        [*map(word_key, g[:2]), g.side, pairs(g.readings), g.unchanged, g.frequency, g.taken_for, pairs(g.near)]
        for g in found.gloss
    ]
    told = {"mode": found.mode, "word": word_key(found.word), "how": found.how, "gloss": gloss}
    return told | {"matches": pairs(found.matches), "containing": pairs(found.containing)}


def compared(page, folder, count, seed, more=()):
    """Asserts that both agree, and counts the ways in which the queries were answered."""
    dialex.export("html", "site", folder)
    page.goto(uri("site/index.html"))
    workspace, ways = dialex.Workspace(folder), Counter()
    queries = [*random_queries(workspace, count, seed), *more]
    in_text = {word_key(token) for _, _, standard in workspace.token_rows() for token in standard}
    answers = page.evaluate(_IN_THE_PAGE, [queries, MOST_CONTAINING])
    for n, (query, (answer, *heads)) in enumerate(zip(queries, answers, strict=True)):
        found = dialex.lookup(query, folder)
        if found.how == "inflected" and word_key(found.word) not in in_text:
            ways["needs the lemmatiser"] += 1
            continue
        ways.update([found.how, found.mode, *{g.side for g in found.gloss}, *["containing"] * bool(found.containing)])
        assert answer == answer_of(found), query
        assert heads[0] == [[a.id, a.headword, a.homograph] for a in found.articles], query
        if found.matches and n % 4 == 0:
            by_dialect = dialex.lookup(query, folder, by="dialect").articles
            assert heads[1] == [[a.id, a.headword, a.homograph] for a in by_dialect], query
    return ways


@pytest.fixture(autouse=True)
def _kept_index(monkeypatch):
    monkeypatch.setattr(index, "_WORTH_KEEPING", 0)


def test_bavarian(page, workspace):
    ways = compared(page, workspace, 400, seed=1)
    expected = "exact", "near", "none", "pattern", "sentence", "dialect", "standard", "containing"
    assert all(ways[way] >= 8 for way in expected), ways
    assert ways["needs the lemmatiser"] < 20


def test_arabic(page):
    dialex.align("arz-ar", bitext=ARABIC, languages=("arz", "ar"), method="spelling", threshold=0)
    assert {"exact", "near", "dialect", "standard"} <= set(compared(page, "arz-ar", 150, seed=2))


def test_untranslated_text_and_a_word_list(page):
    sentences = "Ueli Gfrörli uf de Stör im Wääld.", "im Garten", "Ueli?", "außer Haus, Butter", "Brot"
    assert compared(page, with_text(), 60, seed=3, more=sentences)["sentence"] > 5


def test_a_script_without_spaces(page):
    entries = [entry("佢哋", "他們"), entry("食", "吃"), entry("食飯", "吃飯"), entry("喺", "在"), entry("屋企", "家")]
    folder = stated(entries, [("佢哋喺屋企食飯。", "他們在家吃飯。")], folder="yue-zh", languages=("yue", "zh"))
    assert [g.word for g in dialex.lookup("佢哋喺學校食飯？", folder).gloss] == ["佢哋", "喺", "學校", "食飯"]
    compared(page, folder, 40, seed=4, more=["佢哋喺學校食飯？", "他們在家"])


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
