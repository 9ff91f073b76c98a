"""The miner's compiled loops, against the libraries and plain definitions that they stand in for."""

import random
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz.distance import Indel

from dialex.mining.language_pair import LanguagePair
from dialex.mining.spelling import vocabulary
from dialex.mining.spelling.credited import credited
from dialex.mining.spelling.matching import Match
from dialex.mining.table import Nearest
from dialex.mining.texts.reading import Totals, Usage
from dialex.text.languages import language
from dialex.text.numbering import Numbering, counted
from dialex.text.tokens import words
from dialex.wiki.wikitext import Paragraph, Prose


@pytest.fixture
def german():
    return LanguagePair.starting(language("de")).vocabulary


def test_numbered_tokens_are_the_texts_words():
    lots, numbering = random.Random(0), Numbering(words)
    signs = [*'abcäЖب   .,:"(-7٣²😀\t', "\U000e0041", "香港", "人"]
    for _ in range(200):
        texts = ["".join(lots.choices(signs, k=lots.randrange(40))) for _ in range(lots.randrange(5))]
        numbers, starts = numbering(texts)
        found = [[numbering.tokens[n] for n in part] for part in np.split(numbers, starts)[1:-1]]
        assert found == list(map(words, texts))
    assert len(set(numbering.tokens)) == len(numbering.tokens)


def test_an_interrupted_count_does_not_spoil_the_next():
    interrupts = [KeyboardInterrupt]

    def cut(chunk):
        if chunk == "b" and interrupts:
            raise interrupts.pop()
        return [chunk]

    assert counted(["x y"], cut) == (["x", "y"], [1, 1])
    with pytest.raises(KeyboardInterrupt):
        counted(["a b"], cut)
    assert counted(["b a c a"] * 6000, cut) == (["b", "a", "c"], [6000, 12000, 6000])


def test_word_counts_are_the_same_however_often_the_numbering_starts_afresh(monkeypatch):
    monkeypatch.setattr("dialex.text.numbering.MOST_REMEMBERED", 3)
    totals = Totals()
    for text in "Des Haus, des ﬂache Dach.", "", "1990: des Haus’l (des Dach)", "Dach":
        totals.add(Usage.of([Prose([Paragraph(text)])]))
    assert list(totals.words().items()) == [
        ("Des", 1),
        ("Haus", 1),
        ("des", 3),
        ("flache", 1),
        ("Dach", 3),
        ("Haus'l", 1),
    ]


@pytest.mark.parametrize(
    ("text", "tokens", "main"),
    [
        ("Er hod (seit 1990) 12 500 Leit.", "Er hod 12500 Leit seit 1990", 4),
        ("Auf da A9, 3,5 km Nord-Süd", "Auf da A 9 3 km Nord Süd", 8),
        ("(Nua des.)", "Nua des", 2),
        ("...", "?", 1),
    ],
)
def test_a_sentence_has_its_asides_last(german, text, tokens, main):
    side = Match(["", text, "Danoch"], ["x"], german).sides[0]
    assert side[1].main == main
    assert [[german.types.sides[0].tokens[n] for n in side[i].words] for i in (1, 2)] == [tokens.split(), ["Danoch"]]


def test_credits_follow_rapidfuzzs_similarities(german):
    lots = random.Random(0)
    texts = [
        " ".join("".join(lots.choices("abeps", k=lots.choice([2, 5, 9, 64]))) for _ in range(n)) for n in (300, 40)
    ]
    credits = Match(texts[:1], texts[1:], german).credits(0, 0)

    def similarities(own, other):
        return np.array([[Indel.normalized_similarity(a, b) for b in other] for a in own])

    spellings = [german.spellings(text.split()) for text in texts]
    alike = (similarities(*spellings) + similarities(*([*map(german.classes, side)] for side in spellings))) / 2
    assert credits == pytest.approx(np.interp(alike, (0.52, 0.82), (0, 1)), abs=1e-5)
    assert 0.1 < (credits > 0).mean() < 0.9


def test_numbers_match_only_themselves_and_translations_earn_their_credit(german):
    taught = replace(german, translations={"irta": {"diens": 0.5}})
    credits = Match(["1990 Irta " + "ab" * 50], ["1991 1990 Dienstag " + "ab" * 50], taught).credits(0, 0)
    assert credits.tolist() == [[0, 1, 0, 0], [0, 0, 0.5, 0], [0, 0, 0, 1]]


def test_a_word_has_its_best_credit_in_each_opposite_sentence(german):
    match = Match(["Da Bua und da Hund", "Es Haus"], ["Das Haus", "Der Bub und der Hund", "Hunde hausen"], german)
    credits = [[match.credits(i, j) for j in range(3)] for i in range(2)]
    own, other = match.found(displaced=0)
    assert (own.credits == np.block([[pair.max(1, keepdims=True) for pair in row] for row in credits])).all()
    assert (np.block([[pair.max(0, keepdims=True) for pair in row] for row in credits]) == other.credits.T).all()


def test_a_compound_is_credited_with_the_parts_that_the_other_side_has(german):
    match = Match(["Ganz wos andas", "Strand Hotel"], ["Strandhotel"], german)
    assert credited([match.linked(0, 0), match.linked(1, 0)], german)[1].credits.tolist() == [0, 1]


def test_forgetting_words_changes_no_likeness(german, monkeypatch):
    texts = ["Es Haus is oid.", "Da Bua"], ["Der Bub", "Das Haus ist alt."]
    Match(["Ganz andane Weata"], ["Ganz andere Wörter"], german)
    before = Match(*texts, german).likeness()
    monkeypatch.setattr(vocabulary, "MOST_REMEMBERED", 2)
    german.limit_memory()
    assert (Match(*texts, german).likeness() == before).all() and "Weata" not in german.types.sides[0].tokens


def test_the_nearest_are_the_highest_and_the_earlier_wins_a_tie():
    values, nearest = np.random.default_rng(0).integers(0, 6, (3, 10)).astype(np.float32), Nearest.empty(4)
    values[2, 1:] = np.nan
    for columns in np.arange(10).reshape(2, 5):
        nearest.note([3, 0, 1], values[:, columns], columns)
    best = np.argsort(-values, kind="stable")[:, :6].tolist()
    assert nearest.positions.tolist() == [best[1], [0, -1, -1, -1, -1, -1], [-1] * 6, best[0]]
