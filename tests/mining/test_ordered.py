"""Two texts that translate each other in order."""

import itertools
import random

import numpy as np
import pytest

import dialex
from conftest import read_tsv
from dialex.mining.ordered import beads, path
from dialex.mining.ordered.band import Band, band_around, longest_chain
from test_calibration import garbled
from test_mining import Knowing, texts

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")


@pytest.fixture
def pairs(_sample_workspace):
    return [(row["dialect"], row["standard"]) for row in read_tsv(_sample_workspace / "bitext.tsv")]


def aligned(dialect, standard, **flags):
    mined = dialex.mine("bar", "de", texts=texts(dialect, standard), **{"method": "spelling", "ordered": True} | flags)
    return [(pair.dialect, pair.standard, pair.shape) for pair in mined.pairs], mined.record


def run_on(sentences):
    return " ".join(sentence.replace(".", ",") for sentence in sentences)[:-1] + "."


def test_beads_have_up_to_three_sentences_a_side(pairs):
    dialect, standard, expected, rest = [], [], [], iter(pairs)
    for m, n in [(1, 1)] * 8 + [(1, 2), (1, 1), (3, 1), (1, 1), (1, 1), (1, 3), (1, 1), (2, 1), (1, 4)] + [(1, 1)] * 8:
        own, other = zip(*itertools.islice(rest, max(m, n)), strict=True)
        own, other = (list(side) if size == len(side) else [run_on(side)] for side, size in ((own, m), (other, n)))
        dialect, standard = dialect + own, standard + other
        expected += [(" ".join(own), " ".join(other), f"{m}-{n}")] * (n < 4)
    found, record = aligned(dialect, standard)
    assert found == expected
    assert record["dropped"]["dialect_sentences"] == {
        "joined to the sentence before": 3,
        "in a bead of over 3 sentences a side": 1,
    }
    assert aligned(dialect, standard, joins=False)[0] == [bead for bead in expected if bead[2] == "1-1"]


def test_either_text_may_skip_a_chapter(pairs, monkeypatch):
    monkeypatch.setattr(beads, "ROWS_A_STRIP", 20)
    dialect, standard = map(list, zip(*pairs, strict=True))
    found, _ = aligned(dialect[:10] + dialect[35:], standard[:60] + standard[80:])
    assert [bead[:2] for bead in found] == pairs[:10] + pairs[35:60] + pairs[80:]


def test_order_pairs_what_is_unlike_and_what_recurs(pairs):
    text = [*pairs[:9], ("Freili.", "Gewiss."), *pairs[9:18], ("Freili.", "Natürlich."), *pairs[18:27]]
    assert [bead[:2] for bead in aligned(*zip(*text, strict=True))[0]] == text


def with_unlike(pairs):
    return [*pairs[:9], ("Freili.", "Gewiss."), *pairs[9:18], ("Passt scho.", "In Ordnung."), *pairs[18:27]]


def test_order_is_noticed_and_the_flags_overrule(cli, pairs):
    text = with_unlike(pairs)
    found, record = aligned(*zip(*text, strict=True), ordered=None)
    assert ([bead[:2] for bead in found], record["settings"]["ordered"]) == (text, True)
    command = "mine", "bar", "de", "--texts", *texts(*zip(*text, strict=True)), "--method", "spelling"
    assert cli.json(*command)["counts"]["pairs"] == 29
    assert cli.json(*command, "--no-ordered")["counts"]["pairs"] == 27


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_texts_are_mined_in_any_order(pairs, seed):
    dialect, standard = zip(*pairs[:30], strict=True)
    found, record = aligned(dialect, random.Random(seed).sample(standard, 30), ordered=None)
    assert ([bead[:2] for bead in found], record["settings"]["ordered"]) == (pairs[:30], False)


@pytest.mark.parametrize("seed", range(5))
def test_texts_in_order_that_share_few_lines_are_searched(pairs, seed):
    chance = random.Random(seed)
    sides = [chance.choice([(0, 1), (0,), (0,), (1,), (1,), (0,), (1,)]) for _ in pairs]
    dialect, standard = ([pair[side] for pair, has in zip(pairs, sides, strict=True) if side in has] for side in (0, 1))
    shared = [pair for pair, has in zip(pairs, sides, strict=True) if len(has) == 2]
    found, record = aligned(dialect, standard, ordered=None)
    assert not record["settings"]["ordered"]
    assert len({bead[:2] for bead in found} ^ set(shared)) <= 2


def test_what_a_translator_moved_is_paired_too(pairs):
    dialect, standard = map(list, zip(*pairs[:60], strict=True))
    found, record = aligned(dialect, standard[8:30] + standard[31:] + standard[:8] + standard[30:31], ordered=None)
    assert ([bead[:2] for bead in found], record["settings"]["ordered"]) == (pairs[:60], True)


@pytest.mark.parametrize("method", ["hybrid", "encoder"])
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_an_encoder_notices_order_and_sees_no_sentence_twice(pairs, method, is_shuffled):
    pairs = [(garbled(dialect), standard) for dialect, standard in pairs]
    dialect, standard = map(list, zip(*pairs, strict=True))
    standard = random.Random(0).sample(standard, len(standard)) if is_shuffled else standard
    found, record = aligned(dialect, standard, method=method, encoder=(encoder := Knowing(pairs)), ordered=None)
    assert record["settings"]["ordered"] != is_shuffled
    assert len(set(pairs).intersection(bead[:2] for bead in found)) > 0.9 * len(pairs)
    assert len(encoder.seen) == len(set(encoder.seen)) == record["counts"]["embedded"]


def test_a_copy_holds_its_place_but_is_no_pair(pairs):
    text = [*pairs[:9], ("Kapitel 2", "Kapitel 2"), ("* * *", "***"), *pairs[9:18]]
    found, record = aligned(*zip(*text, strict=True))
    assert [bead[:2] for bead in found] == pairs[:18]
    assert record["dropped"]["dialect_sentences"] == {"standard text on the dialect page": 1, "no words": 1}


@pytest.mark.parametrize("method", ["hybrid", "encoder"])
def test_an_encoder_aligns_what_spelling_can_not(pairs, method):
    pairs = [(garbled(dialect), standard) for dialect, standard in pairs]
    dialect, standard = map(list, zip(*pairs, strict=True))
    found, record = aligned(dialect[5:], standard[:-7], method=method, encoder=(encoder := Knowing(pairs)))
    assert [bead[:2] for bead in found] == pairs[5:-7]
    assert len(encoder.seen) == len(set(encoder.seen)) == record["counts"]["embedded"]


def test_texts_that_are_not_in_order_are_said_to_be_so(cli, pairs):
    dialect, standard = zip(*pairs, strict=True)
    files = texts(dialect, random.Random(0).sample(standard, len(standard)))
    result = cli.json("mine", "bar", "de", "--texts", *files, "--ordered", "--method", "spelling")
    assert any("do not seem to be in the same order" in warning for warning in result["warnings"])


def test_texts_that_do_not_translate_each_other_give_no_pairs(pairs):
    dialect, standard = zip(*pairs, strict=True)
    with pytest.warns(dialex.DialexWarning, match="do not seem to translate"):
        assert aligned(dialect[:40], standard[55:])[0] == []


def test_a_replaced_chapter_gives_no_pairs(shared):
    rows = read_tsv(shared / "related/translations/als_de.tsv")
    dialect, standard = ([row[side] for row in rows] for side in ("dialect", "standard"))
    found, _ = aligned(dialect[:150], standard[:50] + standard[500:550] + standard[100:150])
    assert sum(own in dialect[50:100] for own, *_ in found) <= 1
    assert len(found) >= 95


def test_a_third_language_is_left_out_in_order_too(pairs):
    english = ("The centre of the town was rebuilt in grey stone.", "The center of the town was rebuilt in gray stone.")
    found, record = aligned(*zip(*pairs[:20], english, *pairs[20:40], strict=True))
    assert (len(found), record["dropped"]["dialect_sentences"]) == (40, {"in a third language": 1})


@pytest.mark.parametrize("flags", [["--pages", "p"], ["--texts", "a", "b", "--paper"]])
def test_ordered_needs_two_texts(cli, flags):
    assert "--ordered goes with --texts" in cli.error("mine", "bar", "de", "--ordered", *flags)


def test_one_line_each(pairs):
    assert aligned(*zip(pairs[0], strict=True))[0] == [(*pairs[0], "1-1")]


def test_the_chain_leaves_out_what_crosses_it():
    assert longest_chain([(0, 0), (1, 9), (2, 1), (2, 2), (3, 3), (4, 0), (5, 6)]) == [(0, 0), (2, 1), (3, 3), (5, 6)]


@pytest.mark.parametrize("chain", [[], [(n, 2 * n) for n in range(0, 20_000, 3)]])
def test_the_band_is_narrow_and_unbroken(chain):
    low, high = band_around(chain, 20_000, 40_000)
    assert (low[0], high[-1]) == (0, 40_001)
    assert (low[1:] < high[:-1]).all()
    assert (high - low).max() < 200


def test_the_best_path_is_that_of_a_search_through_all():
    chance, gaps, size = np.random.default_rng(0), np.log([0.2, 0.6]), (4, 5)
    band = Band(np.zeros(size[0] + 1, int), np.full(size[0] + 1, size[1] + 1))

    def paths(i, j, odds):
        """Those that start with a bead or a run of skips here, as (log-odds, beads)."""
        if (i, j) == size:
            yield 0.0, []
        for down, across in itertools.product(range(size[0] - i + 1), range(size[1] - j + 1)):
            cost = sum(gaps[0] + gaps[1] * (run - 1) for run in (down, across) if run)
            if (down or across) and (i + down, j + across) == size:
                yield cost, []
            for shape, (m, n) in enumerate(beads.SHAPES):
                a, b = i + down, j + across
                if a + m <= size[0] and b + n <= size[1]:
                    value, rest = max(paths(a + m, b + n, odds))
                    yield cost + odds[a][shape, b] + value, [(a, b, shape), *rest]

    for _ in range(10):
        odds = list(chance.normal(-3, 2, (size[0], len(beads.SHAPES), size[1] + 1)))
        assert path._best_path(odds, band, gaps) == max(paths(0, 0, odds))[1]
        whole = path._forward(odds, band, gaps, np.logaddexp)[-1][0, -1]
        assert path._backward(odds, band, gaps)[0][0] == pytest.approx(whole)
