"""Give a document's candidates their cosines, and add those that only the encoder proposes."""

from dataclasses import replace

import numpy as np

from dialex.mining.candidates import Candidate
from dialex.mining.spelling import joins
from dialex.mining.spelling.features import compare_alone
from dialex.mining.spelling.passes import Compared
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.table import RIVALS, Nearest, Table, rivals_of
from dialex.mining.vectors.centres import Centres
from dialex.mining.vectors.embedding import VectorOf
from dialex.mining.vectors.questions import Question
from dialex.neural.neighbours import nearest


def texts_of(shard: list[tuple[Compared, Question]]) -> set[str]:
    return {text for compared, question in shard for side in question.texts(compared) for text in side}


def ask(
    shard: list[tuple[Compared, Question]], vectors: VectorOf, vocabulary: Vocabulary, centres: Centres
) -> list[Table]:
    return [_answered(compared, question, vectors, vocabulary, centres) for compared, question in shard]


def _answered(
    compared: Compared, question: Question, vectors: VectorOf, vocabulary: Vocabulary, centres: Centres
) -> Table:
    if not question.dialect or not question.standard:
        return compared.table
    sides = compared.document.dialect, compared.document.standard
    asked, texts = question[:2], question.texts(compared)
    stacked = [centres.without(np.stack([vectors[text] for text in texts[side]]), side) for side in (0, 1)]
    centred = dict(zip(texts[0] + texts[1], [*stacked[0], *stacked[1]], strict=True))
    close = Nearest.empty(len(sides[0])), Nearest.empty(len(sides[1]))
    for side in (0, 1):
        cosines, found = nearest(stacked[side], stacked[1 - side], RIVALS + 2)
        close[side].note(asked[side], cosines, np.array(asked[1 - side])[found])
    table = _with_proposals(compared, _proposals(compared, question, close, centred), vocabulary)
    is_asked = [set(question.dialect), set(question.standard)]
    for row, (i, j, m, n) in enumerate(table.places.tolist()):
        if {i, i + m - 1} <= is_asked[0] and {j, j + n - 1} <= is_asked[1]:
            for column, known in ((table.cosines, vectors), (table.closeness, centred)):
                pair = joins.mean_vector(sides[0][i : i + m], known), joins.mean_vector(sides[1][j : j + n], known)
                column[row] = min(float(pair[0] @ pair[1]), 1.0)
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
