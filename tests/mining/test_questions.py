"""The encoder sees a sentence only to be calibrated, or where its answer may change a decision."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import dialex
from dialex.mining.calibration import Answers
from dialex.mining.spelling.features import Features
from dialex.mining.table import Table
from dialex.mining.vectors.cosines import Heaps
from dialex.mining.vectors.questions import Doubts
from sentence_sets import sets_of
from test_mining import Knowing

pytestmark = pytest.mark.filterwarnings("ignore::dialex.DialexWarning")

SHARP, BLIND = Heaps((0.8, 0.8, 0.2), (0.05,) * 3), Heaps((0.5,) * 3, (0.05,) * 3)


def doubts(rows, sizes=((9, 9),), documents=0):
    """Each row is a place, and the log-odds of its being partners and of their agreeing."""
    table = Table.of([row[0] for row in rows], [Features(0.5)] * len(rows))
    table.documents[:] = documents
    return Doubts(table, Answers(*np.array([row[1:] for row in rows], float).T), list(sizes))


def test_only_a_doubt_that_a_cosine_can_settle_is_worth_asking():
    asked = {
        "sure": ((0, 0, 1, 1), 9, 9),
        "its sentence is taken": ((1, 0, 1, 1), 1, 9),
        "hopeless": ((2, 2, 1, 1), -7, 9),
        "partners that may differ": ((3, 3, 1, 1), 12, 1),
        "maybe partners": ((4, 4, 1, 1), -1, 9),
        "a close rival": ((5, 5, 1, 2), 3.9, 9),
        "the other": ((6, 6, 1, 1), 3.8, 9),
    }
    found = doubts(list(asked.values()))
    worth = [name for name, is_worth in zip(asked, found.worth_asking(SHARP), strict=True) if is_worth]
    assert worth == ["maybe partners", "a close rival", "the other"]
    assert not found.worth_asking(BLIND).any()


def test_a_perfect_encoder_mends_every_expected_error():
    odds = np.array([-2.0, 0.0, 1.0])
    errors = np.abs(expit(odds) - (odds > 0))
    mended = SHARP.errors_mended(Answers(odds, 0 * odds + 30), 0 * odds)
    assert mended == pytest.approx(errors, abs=0.01)


def test_short_pages_are_searched_before_long_ones():
    found = doubts([((0, 0, 1, 1), 9, 9)] * 2, [(300, 300), (3, 4)], [0, 1])
    assert found.searched(0.001).tolist() == [False, True]
    assert found.searched(1.0).tolist() == [True, True]


def test_the_sample_stops_growing_once_it_is_steady(shared):
    class Noise:
        def encode(self, sentences):
            return np.stack([np.random.default_rng(zlib.crc32(s.encode())).normal(size=32) for s in sentences])

    flags = {"pages": shared / "related/wikis/arz_ar.jsonl", "limit": 300, "jobs": 1}
    mined = dialex.mine("arz", "ar", **flags, encoder=Noise())
    assert mined.record["counts"]["embedded"] <= 4 * 75 + 100


def test_added_pages_and_scores_use_what_the_first_run_learnt_of_its_encoder(shared):
    data = next(data for data in sets_of("dense", Path()) if data.name == "be_ru")
    pages = [json.loads(line) for line in data.source["pages"].read_text().splitlines()]
    pairs = [(p.dialect, p.standard) for p in dialex.mine("be", "ru", **data.source, method="spelling").pairs]
    first = dialex.mine("be", "ru", **data.source, limit=len(pages) - 3, encoder=Knowing(pairs))
    learnt = first.workspace.read_json("learnt.json")["cosine"]
    assert [len(centre) for centre in learnt["mean_vectors"]] == [256, 256]
    added = dialex.mine("be", "ru", **data.source, add=True, encoder=(encoder := Knowing(pairs)))
    assert added.workspace.read_json("learnt.json")["cosine"] == learnt
    assert 0 < len(encoder.seen) < first.record["counts"]["embedded"] / 4
    unsure = [(pair.dialect, pair.standard) for pair in added.pairs if pair.cosine and pair.score > 0.9]
    assert min(dialex.score_pairs(unsure, workspace="be-ru", method="hybrid", encoder=encoder)) > 0.5
