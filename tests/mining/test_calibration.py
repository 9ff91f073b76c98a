"""A run sets its own scale, for any related pair, and says how sure it is."""

import json
import random
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import dialex
from conftest import read_tsv
from dialex.mining import context
from dialex.mining.calibration import Answers, Calibration
from dialex.mining.spelling.features import Features
from dialex.mining.table import Table
from dialex.mining.vectors.cosines import Heaps
from dialex.sample import sample_dumps
from judges import fill
from sentence_sets import sets_of
from test_mining import RIGHT, STUB, Knowing, found, texts

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyzäöüß", "абцдефгхийклмнопкрстуввксзэоус")


@pytest.fixture
def sample_pairs(_sample_workspace):
    return [(row["dialect"], row["standard"]) for row in read_tsv(_sample_workspace / "bitext.tsv")]


def garbled(sentence):
    """Of the same length, with no word left."""
    chance = random.Random(sentence)
    return "".join(chance.choice("aeioubdgklmnrst") if letter.isalnum() else letter for letter in sentence)


def mine_pairs(cli, pairs, *codes):
    """Each pair is two linked pages."""
    pages = (
        {"dialect_title": n, "standard_title": n, "dialect_text": dialect, "standard_text": standard}
        for n, (dialect, standard) in enumerate(pairs)
    )
    Path("p.jsonl").write_text("\n".join(map(json.dumps, pages)))
    result = cli.json("mine", *codes, "--pages", "p.jsonl", "--method", "spelling", "-w", "w")
    return result, [(row["dialect"], row["standard"]) for row in read_tsv("w/bitext.tsv")]


@pytest.mark.parametrize("name", ["be_ru", "zh-yue_zh", "bh_hi", "als_de"])
def test_free_translations_are_found_and_their_precision_is_known(shared, name):
    data = next(data for data in sets_of("dense", Path()) if data.name == name)
    mined = dialex.mine(*data.codes, **data.source, method="spelling")
    figures = data.figures((pair.dialect_title, pair.dialect, pair.standard) for pair in mined.pairs)
    assert figures["f1"] >= 0.92
    assert mined.record["estimated_precision"] == pytest.approx(figures["precision"], abs=0.04)


def test_texts_with_no_translations_give_next_to_no_pairs(shared):
    rows = read_tsv(shared / "related/translations/nn_no.tsv")
    sides = [row["dialect"] for row in rows[:300]], [row["standard"] for row in rows[-300:]]
    assert len(dialex.mine("nn", "no", texts=texts(*sides), method="spelling").pairs) <= 3


def test_what_was_learnt_is_saved_and_score_uses_it(shared):
    data = next(data for data in sets_of("dense", Path()) if data.name == "be_ru")
    mined = dialex.mine("be", "ru", **data.source, method="spelling")
    learnt = mined.workspace.read_json("learnt.json")
    sign = {change.split(">")[0]: change.split(">")[1] for change in learnt["sounds"]}
    assert sign.get("і", "і") == sign.get("и", "и")
    assert "котор" in learnt["translations"]["якія"]
    pairs = [pair[1:3] for pair in mined.pairs[::5]]
    with_it, without = (dialex.score_pairs(pairs, **f) for f in ({"workspace": "be-ru"}, {"languages": ("be", "ru")}))
    assert np.mean(with_it) > max(0.85, np.mean(without) + 0.1)


def test_score_identifies_a_standard_that_is_not_named():
    pair = [
        ("Я не ведаю, як яе завуць, але яна жыве ў Мінску.", "Мне неизвестно, как её зовут, но она живёт в Минске.")
    ]
    with pytest.warns(dialex.DialexWarning, match="reads as ru"):
        assert dialex.score_pairs(pair) == dialex.score_pairs(pair, languages=("be", "ru"))
    assert dialex.score_pairs(pair) != dialex.score_pairs(pair, languages=("be", "de"))


def test_another_script_is_compared_in_latin_letters(sample_pairs):
    pairs = {(dialect.lower().translate(CYRILLIC), standard) for dialect, standard in sample_pairs}
    mined = found(dialex.mine("sr", "de", texts=texts(*zip(*sorted(pairs), strict=True)), method="spelling"))
    assert mined <= pairs
    assert len(mined) >= 0.95 * len(pairs)


def test_with_no_likeness_the_encoder_takes_over(sample_pairs):
    pairs = {(garbled(dialect), standard) for dialect, standard in sample_pairs}
    files = texts(*zip(*sorted(pairs), strict=True))
    mined = dialex.mine("bar", "de", texts=files, encoder=Knowing(pairs), ordered=False)
    assert (mined.record["counts"]["search"], mined.record["counts"]["embedded_share"]) == ("encoder", 1)
    assert found(mined) == pairs


def test_the_encoder_rescues_pairs_that_spelling_never_shortlists(sample_pairs):
    pairs = [(garbled(dialect), standard) for dialect, standard in sample_pairs[:8]] + sample_pairs[8:]
    files = texts(*zip(*pairs, strict=True))
    assert found(dialex.mine("bar", "de", texts=files, method="spelling", ordered=False)).isdisjoint(pairs[:8])
    assert found(dialex.mine("bar", "de", texts=files, encoder=Knowing(pairs), ordered=False)) == set(pairs)


def test_an_encoder_that_knows_nothing_changes_nothing(sample_pairs):
    class Noise:
        def encode(self, sentences):
            return np.stack([np.random.default_rng(zlib.crc32(s.encode())).normal(size=32) for s in sentences])

    dialect, standard = zip(*sample_pairs, strict=True)
    files = texts(dialect[:75], standard[25:])
    by_spelling = found(dialex.mine("bar", "de", texts=files, method="spelling"))
    assert found(dialex.mine("bar", "de", texts=files, encoder=Noise())) == by_spelling


@pytest.mark.parametrize(("gap", "least", "most"), [(0.5, 3, 99), (0.0, -0.5, 0.5)])
def test_cosines_count_only_as_far_as_they_tell_right_from_wrong(gap, least, most):
    chance = np.random.default_rng(0)
    odds, is_runner_up, nothing = chance.uniform(-6, 6, 800), np.arange(800) >= 600, np.zeros(800)
    cosines = 0.8 - gap * ((chance.random(800) > expit(odds)) | is_runner_up) + chance.normal(0, 0.05, 800)
    heaps = Heaps.fit(Answers(odds, nothing + 20), cosines, nothing, is_runner_up, reach=1)
    assert (
        least <= heaps.answers(Answers(nothing[:1], nothing[:1] + 20), nothing[:1] + 0.8, nothing[:1]).partner <= most
    )


def test_the_encoder_method_sets_its_own_threshold(cli, sample_pairs):
    dialect, standard = zip(*sample_pairs, strict=True)
    flags = {"texts": texts(dialect[:70], standard[40:]), "method": "encoder", "encoder": Knowing(sample_pairs)}
    mined = dialex.mine("bar", "de", **flags)
    assert found(mined) == set(sample_pairs[40:70])
    assert mined.record["estimated_precision"] > 0.95
    given = dialex.mine("bar", "de", **flags, threshold=0.3).record
    assert given["settings"]["threshold"] == 0.3
    assert given["estimated_precision"] == pytest.approx(30 / given["counts"]["pairs"], abs=0.05)


def test_a_weak_encoder_keeps_a_wholly_parallel_text(shared):
    from sklearn.feature_extraction.text import HashingVectorizer

    class Trigrams:
        def encode(self, sentences):
            return (
                HashingVectorizer(analyzer="char", ngram_range=(3, 3), n_features=2048).transform(sentences).toarray()
            )

    rows = read_tsv(shared / "related/translations/nn_no.tsv")[:100]
    files = texts(*([row[side] for row in rows] for side in ("dialect", "standard")))
    assert len(dialex.mine("nn", "no", texts=files, method="encoder", encoder=Trigrams()).pairs) >= 85


def test_a_calibrated_threshold_is_not_carried_to_another_scale(cli, sample_pairs):
    command = "mine", "bar", "de", "--texts", *texts(*zip(*sample_pairs, strict=True)), "--method", "spelling"
    cli(*command, "--no-ordered")
    cli("calibrate", "--apply", "--threshold", 0.8)
    result = cli.json(*command, "--ordered", "--threshold", 0.8)
    assert "threshold_from" not in result["settings"]
    assert "another scale" in result["warnings"][0]


def test_the_estimate_is_printed_recorded_and_follows_the_threshold(cli):
    assert (
        "Estimated precision: 9" in cli("mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling").stdout
    )
    cli("calibrate", "--apply", "--threshold", 0.01)
    scores = [float(row["score"]) for row in read_tsv("bar-de/bitext.tsv")]
    assert dialex.Workspace("bar-de").step("mine")["estimated_precision"] == pytest.approx(np.mean(scores), abs=5e-3)


def test_mining_again_refits_the_score_to_the_judgements(cli, workspace):
    def scores():
        return {row["id"]: float(row["score"]) for row in read_tsv(workspace / "candidates.tsv")}

    before, command = scores(), ("mine", "bar", "de", "--dumps", sample_dumps(), "--method", "spelling")
    cli("annotate", "export", "sentences", "-n", 60, "-o", "s.csv")
    cli("annotate", "import", fill("s.csv", lambda row: (2, 5)[int(row["id"][1:], 16) % 2]))
    assert cli.json(*command)["counts"]["judgements_used"] == 60
    after = scores()
    assert np.mean([before[pair] - after[pair] for pair in after]) > 0.1
    # A threshold that was chosen on this scale keeps it, whatever is judged later.
    cli("calibrate", "--apply", "--threshold", 0.4)
    cli("annotate", "export", "sentences", "-n", 20, "-o", "t.csv")
    cli("annotate", "import", fill("t.csv", lambda row: 1))
    cli(*command, "--threshold", 0.4)
    assert scores() == after


def test_a_few_verdicts_move_the_score_little():
    answers = Answers(np.full(2, 3.0), np.full(2, 3.0))
    assert expit(Calibration().corrected(answers, np.array([1.0, 0.0])).log_odds(answers)) == pytest.approx(
        0.85, abs=0.06
    )


def test_what_an_earlier_release_learnt_is_still_used(workspace):
    pair = [("Da Gickerl hockt am Mist.", "Der Hahn sitzt am Mist.")]
    scores = []
    for translations in ({}, {"gickerl": ["hahn"], "hockt": ["sitzt"]}):
        stored = {"translations": translations, "sounds": {"oa>ei": 0.1}, "cosine": {"close": 0.8, "gap": 0.2}}
        (workspace / "learnt.json").write_text(json.dumps(stored))
        scores += dialex.score_pairs(pair, workspace=workspace)
    assert scores[0] < 0.8 < 0.95 < scores[1]


@pytest.mark.parametrize(("order", "least", "most"), [(range(9), 1, 9), ([4, 7, 0, 8, 3, 1, 6, 2, 5], -0.2, 0.2)])
def test_order_counts_only_on_a_page_that_is_in_order(order, least, most):
    table = Table.of([(i, j, 1, 1) for i, j in enumerate(order)], [Features(0.5)] * 9)
    odds = np.where(np.arange(9) == 4, 0.0, 5.0)
    assert least <= context.evidence(table, odds, odds, [(9, 9)])[4] <= most


def test_a_pair_out_of_order_is_still_kept(sample_pairs):
    dialect, standard = zip(*sample_pairs[:30], strict=True)
    files = texts(dialect, [*standard[1:], standard[0]])
    assert found(dialex.mine("bar", "de", texts=files, method="spelling")) == set(sample_pairs[:30])


def test_a_translated_page_speaks_for_its_doubtful_pairs():
    page = Table.of([(i, 7 * i % 20, 1, 1) for i in range(20)], [Features(0.5)] * 20)
    odds = np.concatenate([np.r_[0, np.full(19, sure)] for sure in (5.0, -5.0) * 3])
    found = context.evidence(Table.joined([page] * 6, numbered=True), odds, odds, [(20, 20)] * 6)
    assert found[0] > 1
    assert found[20] < -1


@pytest.mark.parametrize(
    ("codes", "right", "wrong"),
    [
        (
            ("af", "nl"),
            (
                "Boere in die omgewing verbou veral koring en aartappels.",
                "Landbouwers in de omgeving verbouwen vooral koren en aardappels.",
            ),
            (
                "Zierikzee is 'n klein stad in die suide van die land.",
                "Roermond is een kleine stad in het zuiden van het land.",
            ),
        ),
        (
            ("mai", "hi"),
            ("ई नदी हिमालय सँ निकलि क' बंगाल के खाड़ी मे मिलैत अछि।", "यह नदी हिमालय से निकल कर बंगाल की खाड़ी में मिलती है।"),
            ("मधेपुरा भारत के बिहार राज्य के एक प्रमुख जिला आ शहर अछि।", "अररिया भारत के बिहार राज्य का एक प्रमुख जिला और शहर है।"),
        ),
        (
            ("mzn", "fa"),
            (
                "این شهر دریای کنار دره و مردم کشاورزی و ماهیگیری کننه.",
                "این شهر کنار دریا است و مردم کشاورزی و ماهیگیری می‌کنند.",
            ),
            (
                "جویبار اتا شهر هسه که استان مازندران شمال ایران دله قرار دانه.",
                "کلاردشت یک شهر است که در استان مازندران شمال ایران قرار دارد.",
            ),
        ),
    ],
)
def test_in_a_tiny_run_a_stub_about_another_place_is_rejected(cli, codes, right, wrong):
    assert mine_pairs(cli, [right, wrong], *codes)[1] == [right]


def mine_lead(titles, dialect, standard):
    page = dict(zip(("dialect_title", "standard_title"), titles, strict=True))
    Path("p.jsonl").write_text(json.dumps(page | {"dialect_text": dialect, "standard_text": standard}))
    return found(dialex.mine("bar", "de", pages="p.jsonl", method="spelling"))


@pytest.mark.parametrize(
    ("titles", "lead"),
    [
        (
            ("Neadaoida", "Niederalteich (Gemeinde)"),
            ("Neadaoida is a Gmoa im Landkroas Degndorf.", "Niederalteich ist eine Gemeinde im Landkreis Deggendorf."),
        ),
        (
            ("Aham", "Aham"),
            (
                "Aham is a Gmoa mid 1.850 Eihwohna (2010) im Landkroas Landshut in Bayern.",
                "Aham ist eine Gemeinde mit 2.012 Einwohnern (2022) im Landkreis Landshut in Bayern.",
            ),
        ),
    ],
)
def test_sentences_that_name_their_pages_are_no_stubs_about_two_things(titles, lead):
    assert mine_lead(titles, *lead) == {lead}
    assert mine_lead(("Oat", "Ort"), *lead) == set()


def test_another_year_is_a_conflict_also_on_one_subject():
    lead = "Aham is 1312 s easchte Moi gnennt worn.", "Aham wurde 1421 das erste Mal genannt."
    assert mine_lead(("Aham", "Aham"), *lead) == set()


def test_a_long_aside_costs_no_lead():
    aside = (
        "(französisch Ville de Lyon (amtlich), arpitanisch Liyon, lateinisch Lugdunum, veraltet auch Leyden genannt)"
    )
    lead = "Lyon is a Stod im Sidostn vo Frankreich.", f"Lyon {aside} ist eine Stadt im Südosten von Frankreich."
    assert mine_lead(("Lyon", "Lyon"), *lead) == {lead}


def test_the_estimate_counts_a_clause_on_one_side(cli, sample_pairs):
    longer = [(own, f"{other[:-1]}, wie man dort gern erzählt.") for own, other in sample_pairs[::3]]
    result, kept = mine_pairs(cli, longer + sample_pairs[1::3] + sample_pairs[2::3], "bar", "de")
    whole = 1 - len(set(longer).intersection(kept)) / len(kept)
    mean_score = np.mean([float(row["score"]) for row in read_tsv("w/bitext.tsv")])
    assert whole - 0.05 < result["estimated_precision"] < min(whole + 0.15, mean_score - 0.05)
    assert mine_pairs(cli, sample_pairs, "bar", "de")[0]["estimated_precision"] > 0.99


def test_a_neighbour_in_the_right_place_is_not_yet_a_partner():
    table = Table.of([(i, i, 1, 1) for i in range(200)], [Features(0.5)] * 200)
    odds = np.where(np.arange(200) == 100, -2.0, 5.0)
    assert 0 < context.evidence(table, odds, odds, [(200, 200)])[100] < 2


def test_copies_that_differ_in_hamza_or_final_ya_are_standard_text(cli):
    copy = "اقيم المبنى فى اول القرن على ارض المدينه القديمه.", "أُقيم المبنى في أول القرن على أرض المدينة القديمة."
    result, kept = mine_pairs(cli, [copy], "arz", "ar")
    assert (kept, result["dropped"]["dialect_sentences"]) == ([], {"standard text on the dialect page": 1})


def test_a_third_language_on_both_sides_is_left_out(cli):
    english = (
        "The centre of the town was rebuilt in grey stone after the war.",
        "The center of the town was rebuilt in gray stone after the war.",
    )
    result, kept = mine_pairs(cli, [RIGHT, english, STUB], "bar", "de")
    assert (kept, result["dropped"]["dialect_sentences"]) == ([RIGHT, STUB], {"in a third language": 1})
    assert any("third language" in warning for warning in result["warnings"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("codes", "swap", "said"),
    [
        (("bar", "de"), False, None),
        (("bar", "de"), True, "sides seem to be swapped"),
        (("de", "bar"), True, "de is the standard of bar"),
        (("bar", "fr"), False, "standard side reads as German (de), which does not fit its code fr"),
        (("bar", "dee"), False, "standard side reads as German (de), which does not fit its code dee"),
        (("barr", "de"), False, "barr is no known language code"),
    ],
)
def test_codes_that_do_not_fit_the_text_are_named(cli, sample_pairs, codes, swap, said):
    warnings = mine_pairs(cli, [pair[::-1] if swap else pair for pair in sample_pairs], *codes)[0]["warnings"]
    assert any(said in warning for warning in warnings) if said else warnings == []


def test_a_dialect_side_in_a_third_language_is_named(cli, shared):
    sides = [(shared / f"xsid/{code}.txt").read_text("utf-8").splitlines() for code in ("en", "de")]
    warnings = cli.json("mine", "bar", "de", "--texts", *texts(*sides), "--method", "spelling")["warnings"]
    assert "dialect side reads as English (en)" in warnings[0]
