"""The two passes of the spelling method. Each is a pure function of a shard and of what is known of the pair."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dialex.mining.spelling import joins
from dialex.mining.spelling.features import MATCHED, Features, compare, link_words
from dialex.mining.spelling.matching import Floats, Match, Sentence
from dialex.mining.spelling.shortlist import shortlists
from dialex.mining.spelling.vocabulary import Vocabulary, Witness
from dialex.mining.spelling.word_types import STEM
from dialex.mining.table import Nearest, Table, rivals_of
from dialex.mining.texts.documents import Document, Shard
from dialex.mining.texts.untranslated import Sieve
from dialex.text.patterns import pattern

BLOCK = 10
"""Dialect sentences that are compared with all of one another's shortlists, where a document is too long for more."""

_MOST_CELLS = 400_000_000  # Dialect characters times standard characters: ten million word pairs.
_CANDIDATES = 3
_HOPELESS = 0.1  # A likeness from which no other feature brings a pair back.
_NEAR_THE_BEST = 0.7
_ABOVE_CHANCE = 1.2  # Times the likeness of the best sentence that is no candidate.
_NO_CHANCE = 0.3
_SURE_LIKENESS, _SURE_LEAD = 0.2, 1.5
_SHORTEST_LOOK_ALIKE = 4


class Compared(NamedTuple):
    document: Document
    table: Table
    nearest: tuple[Nearest, Nearest]
    """By likeness, for the dialect sentences and for the standard ones."""
    set_aside: dict[int, str]
    """The dialect sentences that are in the standard or in a third language, with the reason."""


class _Block(NamedTuple):
    dialect: list[int]
    standard: list[int]
    match: Match
    likeness: Floats


def is_long(document: Document) -> bool:
    return sum(map(len, document.dialect)) * sum(map(len, document.standard)) > _MOST_CELLS


def _blocks(document: Document, vocabulary: Vocabulary) -> Iterator[_Block]:
    vocabulary.limit_memory()
    lists = document.shortlists or (shortlists(document.dialect, document.standard) if is_long(document) else None)
    groups = [(list(range(len(document.dialect))), list(range(len(document.standard))))]
    if lists is not None:
        listed = [i for i, shortlist in enumerate(lists) if shortlist]
        own = (listed[start : start + BLOCK] for start in range(0, len(listed), BLOCK))
        groups = [(dialect, sorted({j for i in dialect for j in lists[i]})) for dialect in own]
    for dialect, standard in groups:
        if dialect and standard:
            match = Match([document.dialect[i] for i in dialect], [document.standard[j] for j in standard], vocabulary)
            yield _Block(dialect, standard, match, match.likeness())


def stands_out(likeness: Floats, best_rival: Floats) -> np.ndarray:
    """A rough test that needs nothing fitted. Learning starts from the pairs that pass it."""
    return np.asarray((likeness > _SURE_LIKENESS) & (likeness > _SURE_LEAD * best_rival + 0.03))


def _witness(dialect: Sentence, standard: Sentence, credits: Floats, frame: str) -> Witness:
    links = link_words(dialect, standard, credits)
    mutual = (credits > 0.2) & (credits == credits.max(0)) & (credits == credits.max(1, keepdims=True))
    spellings = ((dialect.spellings[i], standard.spellings[j]) for i, j in zip(*mutual.nonzero(), strict=True))
    left = (
        sorted({word[:STEM] for word, credit in zip(side.spellings, earned, strict=True) if credit < MATCHED})
        for side, earned in ((dialect, links.dialect), (standard, links.standard))
    )
    look_alikes = [pair for pair in spellings if min(map(len, pair)) >= _SHORTEST_LOOK_ALIKE and not pair[0].isdigit()]
    return Witness(frame, look_alikes, *left)


def first_pass(shard: Shard, vocabulary: Vocabulary) -> list[Witness]:
    """What the pairs teach that stand out before anything is learnt."""
    witnesses = []
    for document in shard:
        titles = document.dialect_article.title, document.standard_article.title
        for block in _blocks(document, vocabulary):
            rows, columns = np.arange(len(block.dialect)), block.likeness.argmax(1)
            best, others = block.likeness[rows, columns], block.likeness.copy()
            others[rows, columns] = 0
            is_mutual = block.likeness.argmax(0)[columns] == rows
            sure = is_mutual & stands_out(best, np.maximum(others.max(1), others.max(0)[columns]))
            for row, column in zip(rows[sure], columns[sure], strict=True):
                dialect, standard, credits = block.match.pair(row, column)
                frame = pattern(dialect.text, standard.text, *titles)
                witnesses.append(_witness(dialect, standard, credits, frame))
    return witnesses


def _floors(likest: Floats, has_many_rivals: bool) -> list[float]:
    """For each dialect sentence, the likeness from which a pair is worth comparing closely.

    Among thousands of sentences, several are always faintly alike by chance, so a pair must rise above those.
    """
    floors = np.maximum(_HOPELESS, _NEAR_THE_BEST * likest[:, 0].astype(float))
    by_chance = np.minimum(_ABOVE_CHANCE * np.nan_to_num(likest[:, _CANDIDATES]), _NO_CHANCE)
    return list(np.maximum(floors, by_chance * has_many_rivals).tolist())


def _compared(document: Document, vocabulary: Vocabulary, sieve: Sieve) -> Compared:
    nearest = Nearest.empty(len(document.dialect)), Nearest.empty(len(document.standard))
    found: dict[tuple[int, int, int, int], Features] = {}
    set_aside, has_many_rivals = {}, bool(document.shortlists) or is_long(document)
    for block in _blocks(document, vocabulary):
        nearest[0].note(block.dialect, block.likeness, block.standard)
        nearest[1].note(block.standard, block.likeness.T, block.dialect)
        likest, columns = nearest[0].values[block.dialect], {j: column for column, j in enumerate(block.standard)}
        ranked = nearest[0].positions[block.dialect, : min(_CANDIDATES, len(columns))].tolist()
        rows = zip(block.dialect, ranked, likest.tolist(), _floors(likest, has_many_rivals), strict=True)
        for row, (i, partners, values, floor) in enumerate(rows):
            if reason := sieve.reason(document.dialect[i], document.standard[partners[0]], values[0]):
                set_aside[i] = reason
                continue
            for j, likeness in zip(partners, values, strict=False):
                if likeness >= floor:
                    found[i, j, 1, 1] = compare(*block.match.pair(row, columns[j]), likeness, vocabulary)
                else:
                    found[i, j, 1, 1] = Features(likeness)
    found = joins.by_spelling(document, found, nearest, vocabulary)
    table = Table.of(list(found), list(found.values()))
    table.rivals = rivals_of(table.places, nearest)
    return Compared(document, table, nearest, set_aside)


def second_pass(shard: Shard, vocabulary: Vocabulary, sieve: Sieve) -> list[Compared]:
    """Each dialect sentence's likest few standard sentences, with their features and their rivals."""
    return [_compared(document, vocabulary, sieve) for document in shard]
