"""Sentences that a translator cut in two, or joined."""

from pathlib import Path

import numpy as np
import pytest

import dialex
from wikis import pages_of, write_dialect, write_plain

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

CUT = "De oide Kiach steht seit 1720 am Rond vom Doaf.", "Ihr Tuam is beim groußn Brand eigstiazt."
WHOLE = "Die alte Kirche steht seit 1720 am Rand vom Dorf, und ihr Turm ist beim großen Brand eingestürzt."
JOINED = "Da Boch entspringt im Woid und mindt noch zwoif Kilometa in de Isar."
PARTS = "Der Bach entspringt im dichten Wald.", "Er mündet nach zwölf Kilometern in die Isar."
PLAIN = "Des Rothaus is 1905 baut worn.", "Das Rathaus ist 1905 gebaut worden."


def mined(dialect, standard, **flags):
    write_dialect(Path("dumps"), {"Oat": dialect}, ["Ort"])
    write_plain(Path("dumps/dewiki-20260101-pages-articles.xml"), pages_of({"Ort": standard}))
    result = dialex.mine("bar", "de", dumps="dumps", **{"method": "spelling", **flags})
    counts, dropped = result.record["counts"], result.record["dropped"]["dialect_sentences"]
    assert counts["pairs"] + sum(dropped.values()) == counts["dialect_sentences"]
    return {(pair.dialect, pair.standard, pair.shape) for pair in result.pairs}


def test_both_shapes_are_found_beside_single_pairs():
    texts = " ".join([*CUT, PLAIN[0], JOINED]), " ".join([*PARTS, PLAIN[1], WHOLE, "Niemand kennt den Baumeister."])
    assert mined(*texts) == {(" ".join(CUT), WHOLE, "2-1"), (JOINED, " ".join(PARTS), "1-2"), (*PLAIN, "1-1")}
    assert {shape for *_, shape in mined(*texts, joins=False)} == {"1-1"}


@pytest.mark.parametrize("between", ["\n\n", " Do steht {{Unbekannt|x}} wos. "])
def test_only_direct_neighbours_are_joined(between):
    assert {shape for *_, shape in mined(between.join(CUT), WHOLE)} <= {"1-1"}


def test_an_unrelated_neighbour_is_not_taken_in():
    assert {shape for *_, shape in mined(f"{CUT[0]} Heid gibts do a Wiatshaus mit Goatn.", WHOLE)} <= {"1-1"}


def test_a_neighbour_with_its_own_partner_keeps_it():
    standard = "Die alte Kirche steht seit 1720 am Rand vom Dorf.", "Ihr Turm ist beim großen Brand eingestürzt."
    assert mined(" ".join(CUT), " ".join(standard)) == {(*pair, "1-1") for pair in zip(CUT, standard, strict=True)}


def test_the_encoder_joins_by_meaning():
    meanings = {CUT[0]: [0], CUT[1]: [1], WHOLE: [0, 1], PLAIN[0]: [2], PLAIN[1]: [2], PARTS[0]: [3]}

    class Encoder:
        def encode(self, sentences):
            return np.array([np.eye(4)[meanings[sentence]].sum(0) + 0.1 for sentence in sentences])

    found = mined(
        " ".join([*CUT, PLAIN[0]]), " ".join([WHOLE, PLAIN[1], PARTS[0]]), method="encoder", encoder=Encoder()
    )
    assert found == {(" ".join(CUT), WHOLE, "2-1"), (*PLAIN, "1-1")}
