"""Words as people write them: in tokens and keys, and from there in `align`, `lookup`, `coverage` and `normalize`."""

import random
from pathlib import Path

import pytest
import wordfreq

import dialex
from conftest import ROOT, read_tsv, write_table
from dialex.formats.writing.files import tsv
from dialex.text.languages import language
from dialex.text.normal import word_form, word_key
from dialex.text.standard import standard_of
from dialex.text.tokens import is_word, tokenize
from judges import fill
from lexicons import entry, stated, words
from pages import uri

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

SAME_WORDS = [
    "'ite ʻite ‘ite ’ite ʼite ꞌite ʻIte",
    "flink ﬂink ｆｌｉｎｋ",
    "ijs ĳs Ĳs",
    "كتاب ﻛﺘﺎﺏ کتاب",
    "ایران ايران",
    "μικρό µικρό μικρo\u0301",
    "студена студе\u0301на студѐна студéна сту\u0301дена",
    "наша нaша нaшa Hаша HAША",
    "сіль сiль",
    "Kirche Kirсhе Кirche",
    "și şi Și Şi",
    "țară ţară",
    "Stra:ss Straːss Stra꞉ss",
    "Haus ˈHaus",
]
OTHER_WORDS = ["и ѝ", "се сѐ", "гавол ѓавол", "мои мой", "все всё", "седи с\u0301еди", "ou où", "si și", "ite 'ite"]
OTHER_WORDS += ["Strass Stra:ss", "cop сор", "سړی سړي", "sъ ѕъ"]


@pytest.mark.parametrize("spellings", SAME_WORDS)
def test_spellings_of_one_word_have_one_key(spellings):
    (key,) = set(map(word_key, spellings.split()))
    assert is_word(key)
    assert all(map(is_word, spellings.split()))


@pytest.mark.parametrize("pair", OTHER_WORDS)
def test_a_languages_own_letters_tell_words_apart(pair):
    assert len(set(map(word_key, pair.split()))) == 2


def test_an_entry_loses_slips_and_keeps_marks():
    assert (
        list(map(word_form, ["ﬂink", "нaша", "ʻite", "студе́на", "și", "şu"])) == "flink наша ʻite студе́на și şu".split()
    )


def random_words(count):
    rng, latin, others = random.Random(1), "aAoOeéHsșşt'ʻ:ːˈ\u0301\u0300ﬁ3-", ["аАоОеѐѝншъН", "οδΟµ", "یکيړ"]
    return ["".join(rng.choices(latin + rng.choice(others), k=rng.randint(1, 6))) for _ in range(count)]


def test_a_word_and_its_form_have_one_key():
    assert [word for word in random_words(3000) if word_key(word_form(word)) != word_key(word)] == []


def test_a_page_has_the_same_keys(page):
    dialex.export("html", "site", stated([entry("Huus", "Haus")]))
    page.goto(uri("site/index.html"))
    listed = [*" ".join(SAME_WORDS + OTHER_WORDS).split(), *(word for word in random_words(3000) if "ˈ" not in word)]
    keys = page.evaluate("words => words.map(Spelling.key)", listed)
    assert [(word, key) for word, key in zip(listed, keys, strict=True) if key != word_key(word)] == []


@pytest.mark.parametrize(
    ("codes", "sentence", "tokens"),
    [
        ("ty fr", "'Ua 'ite au i te ‘īna'i ha'api'i.", "'Ua 'ite au i te ‘īna'i ha'api'i ."),
        ("fr fr", "Qu'il voie l'eau jusqu'ici.", "Qu' il voie l' eau jusqu' ici ."),
        ("sm en", "Fai mai 'alu i le fale' ma ‘nofo’.", "Fai mai ' alu i le fale ' ma ‘ nofo ’ ."),
        ("af nl", "Hy sê 'gee 'n appel' hard.", "Hy sê ' gee 'n appel ' hard ."),
        ("af nl", "'Ons sê ‘hou ‘moed’ en", "' Ons sê ‘ hou ‘ moed ’ en"),
        ("haw en", "'Ike au.", "'Ike au ."),
        ("nn no", "'Eg kjem no.", "' Eg kjem no ."),
        ("bar de", "D Stra:ss is ho:ch, ro:t: Wo:s? STRA:SS", "D Stra:ss is ho:ch , ro:t : Wo:s ? STRA:SS"),
        ("bar de", "Info:Des sogt:des um 12:30 :-D", "Info : Des sogt : des um 12:30 :-D"),
        ("bar de", "Er sagte:das Thema:warum, Brue:der wie:der", "Er sagte : das Thema : warum , Brue:der wie:der"),
        ("scn it", "Ha detto:che ca:sa", "Ha detto : che ca:sa"),
        ("nn no", "Ja: i å:r, sjå:Hus", "Ja : i å:r , sjå : Hus"),
        ("aeb ar", "3andi 3 7a9i9a, 3'ali 2024.", "3andi 3 7a9i9a , 3'ali 2024 ."),
        ("be ru", "Ён i яна, a cat у хаце, вітамін C ёсць", "Ён і яна , a cat у хаце , вітамін C ёсць"),
    ],
)
def test_tokens(codes, sentence, tokens):
    assert tokenize(sentence, *map(language, codes.split())) == tokens.split()


def test_arabizi_has_words_and_numbers_stay_numbers():
    assert all(map(is_word, "3andi 7a9i9a ma3a sba7 sa77 la2 3la 3nd w7d el-3arabi fa33al 3'ali 2albi".split()))
    assert not any(map(is_word, "3 2024 3,5 2nd 3rd 5th 2te 3ème 80er 5km km2 mp3 A7 3D 3x4 covid19 3-mal".split()))


def aligned(pairs, codes, folder="w"):
    rows = [pair.split(" = ") for pair in pairs]
    return dialex.align(folder, bitext=rows, languages=codes.split(), method="spelling").workspace.entries()


def readings(query):
    return words(dialex.lookup(query, "w").matches)


def unknown_in(*lines):
    Path("text.txt").write_text("\n".join(lines), "utf-8")
    return [row["word"] for row in dialex.coverage("text.txt", "w").unknown_words]


def test_a_glottal_stop_is_a_letter():
    pairs = ["ua 'ite au = je sais", "ua ʻite oe = tu sais", "ua ‘ite au i te fare = je sais la maison"]
    pairs += ["ua haere au = je vais", "ua haere oe = tu vais", "te fare = la maison", "'ite = sais"]
    (found,) = [one for one in aligned(pairs, "ty xx") if "ite" in one.dialect and one.standard == "sais"]
    assert (found.key[0], found.count) == ("'ite", 4)
    assert readings("ʻite") == readings("'ite") == [found[:2]]
    assert unknown_in("‘ite ʻite 'amu") == ["'amu"]
    assert dialex.normalize(["'ite", "ʻite", "'Ite"], "w").lines == ["sais", "sais", "Sais"]


def test_arabizi_gives_entries():
    pairs = ["3andi 3 ktob = عندي 3 كتب", "3andi dar = عندي بيت", "dar kbira = بيت كبير", "3andi 7ob = عندي حب"]
    pairs += ["7ob kbir 2024 = حب كبير 2024", "ktob = كتب"]
    found = words(aligned(pairs, "aeb ar"))
    assert {("3andi", "عندي"), ("7ob", "حب")} <= set(found)
    assert not [pair for pair in found if "".join(pair).isdigit()]
    assert readings("3andi") == [("3andi", "عندي")]
    assert unknown_in("3andi 3 9ahwa 2024") == ["9ahwa"]
    assert dialex.normalize("3andi 3 2024 5km", "w").lines == ["عندي 3 2024 5km"]


def test_length_marks_and_ligatures():
    pairs = ["De Stra:ss is lang. = Die Straße ist lang.", "A Straːss is ﬂink. = Eine Straße ist flink."]
    pairs += ["I ﬁnd de Stra:ss. = Ich find die Straße.", "Da Lö\ufb00i is ﬂink. = Der Löffel ist flink."]
    found = {one[:2]: one.count for one in aligned(pairs, "bar de")}
    assert (found["Stra:ss", "Straße"], found["Löffi", "Löffel"]) == (3, 1)
    assert not {"flink", "find"} & {standard for _, standard in found}
    assert [one.word for one in dialex.lookup("de Stra:ss is ﬂink, Ga:ss", "w").gloss][1::2] == ["Stra:ss", "flink"]
    assert unknown_in("De Stra:ss is ﬂink, de Ga:ss") == ["Ga:ss"]
    assert dialex.normalize("De Stra:ss is lang: Lö\ufb00i", "w").lines == ["Die Straße ist lang: Löffel"]


def test_untranslated_text_has_the_same_words():
    text = ["De Stra:ss is ﬂink baut worn.", "De Straːss is broad.", "I ﬁnd des Wаssa koid.", "Des Wassa is koid."]
    text += (ROOT / "data/stories.txt").read_text("utf-8").splitlines()
    found = dialex.align("w", dialect_text=text, languages=("bar", "de")).workspace.entries()
    assert {("Stra:ss", "Straße", 2), ("Wassa", "Wasser", 2)} <= {(*one[:2], one.count) for one in found}
    assert not {"flink", "Stra", "ss"} & {word for one in found for word in one[:2]}


def test_stress_marks_and_stray_letters_make_no_other_word():
    pairs = ["Нaша вада студе́на. = Наша вода холодная.", "Наша хата студена. = Наша хата холодная."]
    pairs += [
        "Рака студѐна. = Река холодная.",
        "Нaша вада́ чыстая. = Наша вода́ чистая.",
        "Хата, a рака. = Хата, а река.",
    ]
    found = aligned(pairs, "be xx")
    assert [one.count for one in found if one.standard == "холодная"] == [3]
    assert [one.count for one in found if one.key[1] == "вода"] == [2]
    assert not {"наша", "а"} & {one.key[1] for one in found}
    assert len(readings("студе́на")) == len(readings("cтудена")) == 1
    assert [one.marked[0] for one in dialex.lookup("рака", "w", concordance=True).attestations][-1] == "Хата, a [рака]."
    assert dialex.normalize("Нaша вада сту́дена.", "w").lines == ["Нaша вода холодная."]


@pytest.mark.parametrize(
    ("codes", "pairs", "line", "expected"),
    [
        ("rup xx", ["Casa şi ţara = Casa și țara", "ţara shi casa = țara și casa"], "ţara shi casa", "ţara și casa"),
        ("gag xx", ["beș ev = beş ev", "bes kuș = beş kuş"], "bes kuș", "beş kuș"),
        ("glk xx", ["يك كيتاب = یک کتاب", "كيتاب خوب = کتاب خوب"], "كيتاب خوب", "کتاب خوب"),
    ],
)
def test_another_keyboard_gives_no_entry_and_the_standard_keeps_its_letters(codes, pairs, line, expected):
    assert len(aligned(pairs, codes)) == 1
    assert dialex.normalize(line, "w").lines == [expected]


@pytest.fixture(scope="module")
def normalizer(tmp_path_factory):
    pairs = [
        "Des is guad. = Das ist gut.",
        "De Kiach is oid. = Die Kirche ist alt.",
        "Da Woid is schee. = Der Wald ist schön.",
    ]
    pairs += ["De Leit vo da Gmoa. = Die Leute von der Gemeinde.", "D Kiach is so guad. = Die Kirche ist so gut."]
    pairs += [
        "I fang o. = Ich fange an.",
        "A Woid is oid. = Ein Wald ist alt.",
        "S Haus is schee. = Das Haus ist schön.",
    ]
    aligned(pairs, "bar de", folder := tmp_path_factory.mktemp("written") / "w")
    return dialex.load_normalizer(folder)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Des is guaaaad!", "Das ist gut!"),
        ("Des is GUAAAD, Guuuaaaddd", "Das ist GUT, Gut"),
        ("Da Woooid is sooo scheeeee", "Der Wald ist so schön"),
        ("De Schifffahrt is guad, Ludwig III, iii", "Die Schifffahrt ist gut, Ludwig III, iii"),
    ],
)
def test_a_stretched_word_is_read_as_the_word(normalizer, line, expected):
    assert normalizer(line) == expected


@pytest.mark.parametrize(
    "code",
    [
        *"gmoa.example.org/kiach gmoa.bayern kiach.jpg /woid/kiach ./woid C:\\woid bilder/woid.png --woid".split(),
        *"%(leit)s %s %1$s %d {leit} ${woid} $woid %woid% &oid; `kiach` \\woid [1](woid) :woid:".split(),
        *":-D :o) :D ;-D :-o :O xD o.O :-S".split(),
        *('<a href="/woid">', "</a>", "<i class=oid title='da Woid'>", "{{ leit }}", "<code>is oid</code>", "[i]x[/i]"),
    ],
)
def test_what_is_no_language_stays(normalizer, code):
    assert normalizer(f"Des is guad {code} de Kiach") == f"Das ist gut {code} die Kirche"


def test_the_words_around_it_change(normalizer):
    assert normalizer('<a href="https://x.org/woid">Woid</a> is oid.De Kiach/Gmoa (schee) is guad:-D') == (
        '<a href="https://x.org/woid">Wald</a> ist alt.Die Kirche/Gemeinde (schön) ist gut:-D'
    )


def test_verdicts_corrections_and_ids_outlast_a_change_of_keys():
    """The workspace is as an earlier version left it, whose keys had stress marks, ligatures and commas below."""
    old = [entry("студе́на", "холодная"), entry("ﬂinc", "быстро"), entry("șî", "и")]
    stated(old, languages=("be", "xx"), folder="w")
    dialex.export_sheets("words", "sheet.csv", "w")
    fill("sheet.csv", lambda row: "no" if "холодная" in row.values() else "yes")
    dialex.import_sheets("sheet.csv", "w", judges=["A"])
    write_table("w/corrections.tsv", [("action", "dialect", "standard"), ("reject", "ﬂinc", "быстро")])
    places = [
        row | {"dialect": row["dialect"].replace("ş", "ș"), "word": "d" + "1" * 15} for row in read_tsv("w/ids.tsv")
    ]
    new = [entry("студена", "холодная"), entry("flinc", "быстро"), entry("şî", "и")]
    with (workspace := dialex.Workspace("w")).locked():
        kept = [row.values() for row in places if row["standard"] == "и"]
        workspace.stage({"lexicon-candidates.tsv": tsv(new[0]._fields, new), "ids.tsv": tsv(list(places[0]), kept)})
        workspace.save()
    assert [(one.dialect, one.status, one.article) for one in workspace.entries()] == [
        ("şî", "judged right", "d" + "1" * 15)
    ]
    assert {one.status for one in workspace.entries("lexicon-rejected.tsv")} == {"judged wrong", "rejected"}


@pytest.mark.parametrize(
    ("code", "word", "listed_as"),
    [
        ("de", "groß", "de"),
        ("el", "της", "el"),
        ("sr", "људи", "sr"),
        ("sr", "ljudi", "sr"),
        ("zh", "學習", "zh"),
        ("ro", "și", "ro"),
        ("fa", "یک", "fa"),
        ("simple", "house", "en"),
    ],
)
def test_a_word_has_wordfreqs_frequency(code, word, listed_as):
    listed = wordfreq.get_frequency_dict(listed_as, "small")
    expected = listed["学习"] if code == "zh" else wordfreq.word_frequency(word, listed_as, "small")
    assert standard_of(language(code)).common[word_key(word)] == pytest.approx(expected, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "word", "other"), [("zh", "學習", "学习"), ("zh", "学习", "學習"), ("sr", "људи", "ljudi")]
)
def test_guesses_keep_to_the_script_of_the_text(code, word, other):
    assert {word, other}.intersection(standard_of(language(code)).in_use([word]).words.split()) == {word}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "word", "lemma"),
    [
        *((code, "kuće", "kuća") for code in ("sr", "hr")),
        ("sr", "куће", "кућа"),
        ("simple", "houses", "house"),
        ("mk", "ку́ќата", "куќа"),
        ("nl", "opgericht", "oprichten"),
        ("ro", "ţările", "țară"),
    ],
)
def test_lemmas(code, word, lemma):
    assert standard_of(language(code)).lemma(word) == lemma
