"""Choose what to ask the encoder, and ask it: the more spelling is likely to miss, the more it sees."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dialex.mining.calibration import Calibration
from dialex.mining.candidates import Candidate
from dialex.mining.spelling import joins
from dialex.mining.spelling.features import compare_alone
from dialex.mining.spelling.passes import Compared
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.table import RIVALS, Doubles, Nearest, Table, rivals_of
from dialex.mining.vectors.embedding import VectorOf
from dialex.neural.neighbours import nearest

SURE = 4.0
"""Log-odds beyond which, either way, spelling decides alone: probabilities under 0.02 and over 0.98."""

_SAMPLE = 100  # Sure pairs that are embedded to measure the encoder by.
_ALWAYS_SEARCHED = 300  # Sentences. They take seconds.
_MISSED = 0.005, 0.04  # The share of translations that spelling misses, from where pages are searched to where all are.
_NEXT_TO_NOTHING = 0.01


class Question(NamedTuple):
    """The sentences of a document that the encoder sees."""

    dialect: list[int]
    standard: list[int]
    is_search: bool


def searched_share(calibration: Calibration, dialect_sentences: int) -> float:
    """Of the pages. Spelling misses the translations that are no more alike than their rivals."""
    if calibration.sure_pairs < _NEXT_TO_NOTHING * dialect_sentences:
        return 1.0
    return round(float(np.interp(calibration.missed, _MISSED, (0, 1))), 2)


def questions(table: Table, odds: Doubles, sizes: list[tuple[int, int]], share: float) -> Iterator[Question]:
    """For each document. On a `share` of them the encoder sees every sentence that has no sure partner; on the others,
    the shortlists that spelling is unsure of. It also sees a sample of the sure pairs."""
    is_sure = table.winners(odds) & (odds >= SURE)
    sampled = np.zeros(len(table), bool)
    sampled[np.flatnonzero(is_sure)[:: is_sure.sum() // _SAMPLE + 1]] = True
    allowance = float(_ALWAYS_SEARCHED)
    for size, rows in zip(sizes, table.by_document(len(sizes)), strict=True):
        places = table.places[rows]
        taken, sample = (_sentences(places[chosen[rows]]) for chosen in (is_sure, sampled))
        free = [set(range(count)) - used for count, used in zip(size, taken, strict=True)]
        cost = sum(map(len, free)) if all(free) else 0
        allowance += share * cost
        if is_search := 0 < cost <= 2 * allowance:
            allowance -= cost
        else:
            is_free = np.isin(places[:, 0], list(free[0])) & np.isin(places[:, 1], list(free[1]))
            unsure = places[is_free & (odds[rows] > -SURE), 0]
            free = list(_sentences(places[is_free & np.isin(places[:, 0], unsure)]))
        yield Question(sorted(free[0] | sample[0]), sorted(free[1] | sample[1]), is_search)


def _sentences(places: np.ndarray) -> tuple[set[int], set[int]]:
    first, last = places[:, :2], places[:, :2] + places[:, 2:] - 1
    return {*first[:, 0].tolist(), *last[:, 0].tolist()}, {*first[:, 1].tolist(), *last[:, 1].tolist()}


def texts_of(shard: list[tuple[Compared, Question]]) -> set[str]:
    return {
        side[position]
        for compared, question in shard
        for side, positions in zip((compared.document.dialect, compared.document.standard), question[:2], strict=True)
        for position in positions
    }


def ask(shard: list[tuple[Compared, Question]], vectors: VectorOf, vocabulary: Vocabulary) -> list[Table]:
    return [_answered(compared, question, vectors, vocabulary) for compared, question in shard]


def _answered(compared: Compared, question: Question, vectors: VectorOf, vocabulary: Vocabulary) -> Table:
    """The document's candidates with their cosines, and with those that only the encoder proposes."""
    document, table = compared.document, compared.table
    if not question.dialect or not question.standard:
        return table
    sides = document.dialect, document.standard
    asked = [np.array(positions) for positions in question[:2]]
    stacked = [np.stack([vectors[side[n]] for n in positions]) for side, positions in zip(sides, asked, strict=True)]
    close = Nearest.empty(len(sides[0])), Nearest.empty(len(sides[1]))
    for side in (0, 1):
        cosines, found = nearest(stacked[side], stacked[1 - side], RIVALS + 2)
        close[side].note(asked[side], cosines, asked[1 - side][found])
    table = _with_proposals(compared, _proposals(compared, question, close, vectors), vocabulary)
    is_asked = [set(question.dialect), set(question.standard)]
    for row, (i, j, m, n) in enumerate(table.places.tolist()):
        if {i, i + m - 1} <= is_asked[0] and {j, j + n - 1} <= is_asked[1]:
            pair = joins.mean_vector(sides[0][i : i + m], vectors), joins.mean_vector(sides[1][j : j + n], vectors)
            table.cosines[row] = min(float(pair[0] @ pair[1]), 1.0)
    table.rival_cosines = rivals_of(table.places, close)
    return table


def _proposals(
    compared: Compared, question: Question, close: tuple[Nearest, Nearest], vectors: VectorOf
) -> list[Candidate]:
    """Each dialect sentence's closest two, the second to serve as a runner-up, and joins where all was searched."""
    found = [
        Candidate(i, int(j), float(cosine), float(cosine))
        for i in question.dialect
        for cosine, j in zip(close[0].values[i, :2], close[0].positions[i, :2], strict=True)
        if j >= 0 and i not in compared.set_aside
    ]
    if not question.is_search:
        return found
    asked = (set(question.dialect) - compared.set_aside.keys(), set(question.standard))
    follows = compared.document.follows
    within = [frozenset(n for n in side & seen if n - 1 in seen) for side, seen in zip(follows, asked, strict=True)]
    return found + joins.by_vectors(replace(compared.document, follows=(within[0], within[1])), found, vectors)


def _with_proposals(compared: Compared, proposals: list[Candidate], vocabulary: Vocabulary) -> Table:
    table = compared.table
    rows = {tuple(place): row for row, place in enumerate(table.places.tolist())}
    joined = [place for place in [*rows, *(candidate.place for candidate in proposals)] if place[2:] != (1, 1)]
    held = {(i, j, 1, 1) for a, b, m, n in joined for i in range(a, a + m) for j in range(b, b + n)}
    is_compared, new = table.feature("compared") > 0, {}
    for candidate in proposals:
        place = candidate.place
        if place not in held and not (place in rows and is_compared[rows[place]]):
            features = compare_alone(*compared.document.texts(candidate), vocabulary)
            new[place] = features._replace(likeness=table.features[rows[place], 0]) if place in rows else features
    added = Table.of(list(new), list(new.values()))
    added.rivals = rivals_of(added.places, compared.nearest)
    return Table.joined([table[[row for place, row in rows.items() if place not in new and place not in held]], added])
