"""The two passes of the spelling method. Each is a pure function of a shard and of what is known of the pair."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from dialex.mining.candidates import Place
from dialex.mining.spelling import joins
from dialex.mining.spelling.credited import credited
from dialex.mining.spelling.features import MATCHED, Features, compare
from dialex.mining.spelling.matching import Floats, Linked, Match, Sentences, Side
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


def _in_blocks(shard: Shard, vocabulary: Vocabulary) -> Iterator[tuple[Document, Iterator[_Block]]]:
    vocabulary.limit_memory()
    own = Sentences([text for document in shard for text in document.dialect], vocabulary, 0)
    other = Sentences([text for document in shard for text in document.standard], vocabulary, 1)

    def blocks(document: Document, first: int, other_first: int) -> Iterator[_Block]:
        for dialect, standard in _groups(document):
            sides = Side(own, [first + i for i in dialect]), Side(other, [other_first + j for j in standard])
            yield _Block(dialect, standard, match := Match(*sides, vocabulary), match.likeness())

    firsts = 0, 0
    for document in shard:
        yield document, blocks(document, *firsts)
        firsts = firsts[0] + len(document.dialect), firsts[1] + len(document.standard)


def _groups(document: Document) -> list[tuple[list[int], list[int]]]:
    """The sentences that are compared with one another."""
    lists = document.shortlists or (shortlists(document.dialect, document.standard) if is_long(document) else None)
    groups = [(list(range(len(document.dialect))), list(range(len(document.standard))))]
    if lists is not None:
        listed = [i for i, shortlist in enumerate(lists) if shortlist]
        own = (listed[start : start + BLOCK] for start in range(0, len(listed), BLOCK))
        groups = [(dialect, sorted({j for i in dialect for j in lists[i]})) for dialect in own]
    return list(filter(all, groups))


def stands_out(likeness: Floats, best_rival: Floats) -> np.ndarray:
    """A rough test that needs nothing fitted. Learning starts from the pairs that pass it."""
    return np.asarray((likeness > _SURE_LIKENESS) & (likeness > _SURE_LEAD * best_rival + 0.03))


class _Sure(NamedTuple):
    pair: Linked
    mutual: list[list[int]]
    """The words that are each other's best."""
    frame: str


def _sure(document: Document, block: _Block) -> Iterator[_Sure]:
    rows, columns = np.arange(len(block.dialect)), block.likeness.argmax(1)
    best, others = block.likeness[rows, columns], block.likeness.copy()
    others[rows, columns] = 0
    is_mutual = block.likeness.argmax(0)[columns] == rows
    sure = is_mutual & stands_out(best, np.maximum(others.max(1), others.max(0)[columns]))
    titles = document.dialect_article.title, document.standard_article.title
    for row, column in zip(rows[sure].tolist(), columns[sure].tolist(), strict=True):
        pair, credits = block.match.linked(row, column), block.match.credits(row, column)
        mutual = (credits > 0.2) & (credits == credits.max(0)) & (credits == credits.max(1, keepdims=True))
        yield _Sure(pair, np.argwhere(mutual).tolist(), pattern(pair.dialect.text, pair.standard.text, *titles))


def _witnesses(found: list[_Sure], vocabulary: Vocabulary) -> Iterator[Witness]:
    sides = credited([sure.pair for sure in found], vocabulary)
    for n, sure in enumerate(found):
        own, other = (side.spellings(n) for side in sides)
        alike = ((own[i], other[j]) for i, j in sure.mutual)
        look_alikes = [pair for pair in alike if min(map(len, pair)) >= _SHORTEST_LOOK_ALIKE and not pair[0].isdigit()]
        left = (
            sorted({word[:STEM] for word in compress(words, side.credits[side.of_pair(n)] < MATCHED)})
            for words, side in zip((own, other), sides, strict=True)
        )
        yield Witness(sure.frame, look_alikes, *left)


def first_pass(shard: Shard, vocabulary: Vocabulary) -> list[Witness]:
    """What the pairs teach that stand out before anything is learnt."""
    pages = _in_blocks(shard, vocabulary)
    found = [sure for document, blocks in pages for block in blocks for sure in _sure(document, block)]
    return list(_witnesses(found, vocabulary)) if found else []


def _floor(likest: list[float], has_many_rivals: bool) -> float:
    """The likeness from which a pair with this dialect sentence is worth comparing closely.

    Among thousands of sentences, several are always faintly alike by chance, so a pair must rise above those.
    """
    has_chance = has_many_rivals and likest[_CANDIDATES] > 0
    by_chance = min(_ABOVE_CHANCE * likest[_CANDIDATES], _NO_CHANCE) if has_chance else 0.0
    return max(_HOPELESS, _NEAR_THE_BEST * likest[0], by_chance)


class _Proposed:
    """A document's candidates, with only their likeness, and those that are worth comparing `close`ly."""

    def __init__(self, document: Document, blocks: Iterator[_Block], sieve: Sieve) -> None:
        self.document, self.set_aside = document, dict[int, str]()
        self.nearest = Nearest.empty(len(document.dialect)), Nearest.empty(len(document.standard))
        self.found, self.close = dict[Place, Features](), dict[Place, Linked]()
        has_many_rivals = bool(document.shortlists) or is_long(document)
        for block in blocks:
            self.nearest[0].note(block.dialect, block.likeness, block.standard)
            self.nearest[1].note(block.standard, block.likeness.T, block.dialect)
            self._add(block, sieve, has_many_rivals)

    def _add(self, block: _Block, sieve: Sieve, has_many_rivals: bool) -> None:
        document, columns = self.document, {j: column for column, j in enumerate(block.standard)}
        rows = zip(block.dialect, *(part.take(block.dialect, 0).tolist() for part in self.nearest[0]), strict=True)
        for row, (i, values, partners) in enumerate(rows):
            if reason := sieve.reason(document.dialect[i], document.standard[partners[0]], values[0]):
                self.set_aside[i] = reason
                continue
            floor = _floor(values, has_many_rivals)
            for j, likeness in zip(partners[: min(_CANDIDATES, len(columns))], values, strict=False):
                self.found[i, j, 1, 1] = Features(likeness)
                if likeness >= floor:
                    self.close[i, j, 1, 1] = block.match.linked(row, columns[j], document.subjects)

    def compared(self, features: Iterator[Features], vocabulary: Vocabulary) -> Compared:
        """Takes the features of its close pairs."""
        found = self.found | dict(zip(self.close, features, strict=False))
        found = joins.by_spelling(self.document, found, self.nearest, vocabulary)
        table = Table.of(list(found), list(found.values()))
        table.rivals = rivals_of(table.places, self.nearest)
        return Compared(self.document, table, self.nearest, self.set_aside)


def second_pass(shard: Shard, vocabulary: Vocabulary, sieve: Sieve) -> list[Compared]:
    """Each dialect sentence's likest few standard sentences, with their features and their rivals."""
    proposed = [_Proposed(document, blocks, sieve) for document, blocks in _in_blocks(shard, vocabulary)]
    pairs = [pair for page in proposed for pair in page.close.values()]
    likenesses = [page.found[place].likeness for page in proposed for place in page.close]
    features = iter(compare(pairs, likenesses, vocabulary))
    return [page.compared(features, vocabulary) for page in proposed]
