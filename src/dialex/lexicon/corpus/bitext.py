"""The corpus: sentence pairs as two texts, and links between their tokens."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from dialex.lexicon.corpus.columns import Column, couples, distinct, members, numbered, places_in
from dialex.lexicon.corpus.rows import MOST_TOKENS, Row, RowLinks
from dialex.lexicon.corpus.splits import Splits, stored_splits
from dialex.lexicon.corpus.text import Text
from dialex.text.normal import lower
from dialex.workspace.folder import Workspace


class Links(NamedTuple):
    """By the numbers of their tokens, in order."""

    dialect: Column
    standard: Column
    probabilities: Column

    def places_of(self, dialect: Column, standard: Column) -> Column:
        """-1 for tokens that are not linked."""
        return places_in(couples(self.dialect, self.standard), couples(dialect, standard))


def _dotless(tokens: set[str]) -> dict[str, str]:
    """In Turkic spelling, `Işık` is `ışık` with a capital. It is taken so where the text has that and no `işık`."""
    small = ((token, lower(token.replace("I", "ı"))) for token in tokens if "I" in token)
    return {token: dotless for token, dotless in small if dotless in tokens and lower(token) not in tokens}


def texts_of(sides: Sequence[Sequence[Sequence[str]]], splits: Sequence[Splits]) -> tuple[Text, ...]:
    """From each side's tokenised sentences."""
    small = _dotless(set(chain.from_iterable(chain.from_iterable(sides))))

    def text(sentences: Sequence[Sequence[str]], cut: Splits) -> Text:
        return Text(sentences, lambda token: cut.apart(small.get(token, token)))

    return tuple(map(text, sides, splits))


class Corpus:
    def __init__(self, rows: Sequence[Row], splits: Sequence[Splits] = (Splits(), Splits())) -> None:
        """A row with a flaw has no tokens."""
        self.rows, self.splits = rows, splits
        sides = [((), ()) if row.flaw else (row.dialect, row.standard) for row in rows]
        self.sides = self.dialect, self.standard = texts_of([[pair[n] for pair in sides] for n in (0, 1)], splits)
        self.patterns = numbered([row.pattern for row in rows])[1]
        sizes = np.bincount(self.patterns, np.diff(self.dialect.starts) > 0)
        self.weights = (1 / np.maximum(sizes, 1)[self.patterns]).astype(np.float32)
        """The rows of one pattern share a weight of 1."""
        self.uses = [np.bincount(t.tokens, self.weights[t.sentences], len(t.words)) for t in self.sides]
        """Of each side's words, by those weights."""

    def taken_apart(self, number: int) -> Row:
        dialect, standard = (tuple(text.spelling(text.of(number))) for text in self.sides)
        return self.rows[number]._replace(dialect=dialect, standard=standard)

    def links_of(self, by_row: dict[int, RowLinks]) -> Links:
        """From the links of rows that were `taken_apart`."""
        found = [(row, *link, chance) for row in sorted(by_row) for link, chance in sorted(by_row[row].items())]
        *places, probabilities = np.array(found).reshape(-1, 4).T
        rows, dialect, standard = (column.astype(np.int64) for column in places)
        return Links(self.dialect.starts[rows] + dialect, self.standard.starts[rows] + standard, probabilities)

    def written_links(self, links: Links) -> list[list[tuple[int, int]]]:
        """Each row's, between the places of the words as they are written."""
        rows, d, s = (
            self.dialect.sentences[links.dialect],
            *(t.places[n] for t, n in zip(self.sides, links, strict=False)),
        )
        lines, s, _ = distinct(rows * MOST_TOKENS + d, s)
        found = list(zip((lines % MOST_TOKENS).tolist(), s.tolist(), strict=True))
        starts = np.searchsorted(lines, np.arange(len(self.rows) + 1) * MOST_TOKENS).tolist()
        return [found[start:end] for start, end in pairwise(starts)]

    def meetings(self, keys: Sequence[tuple[str, str]], groups: Column) -> tuple[Column, Column, Column]:
        """For each group of keys, the patterns that have both sides of one, a dialect side, and a standard side."""
        sides = [numbered([key[side] for key in keys]) for side in (0, 1)]
        holding = [text.sentences_with(phrases) for text, (phrases, _) in zip(self.sides, sides, strict=True)]
        spread, sizes = [], []
        for (phrases, numbers), (held, rows) in zip(sides, holding, strict=True):
            patterns = np.bincount(distinct(held, self.patterns[rows])[0], minlength=len(phrases))
            group, phrase, _ = distinct(groups, numbers)
            spread.append(np.bincount(group, patterns[phrase]))
            sizes.append(np.bincount(held, minlength=len(phrases))[numbers])
        met = []
        for rarer, chosen in enumerate(map(np.flatnonzero, (sizes[0] <= sizes[1], sizes[0] > sizes[1]))):
            owners, places = members(holding[rarer][0], sides[rarer][1][chosen])
            asked, rows = chosen[owners], holding[rarer][1][places]
            has_both = places_in(couples(*holding[1 - rarer]), couples(sides[1 - rarer][1][asked], rows)) >= 0
            met.append((groups[asked[has_both]], self.patterns[rows[has_both]]))
        together = distinct(*(np.concatenate(column) for column in zip(*met, strict=True)))[0]
        return np.bincount(together, minlength=len(spread[0])), spread[0], spread[1]


def stored_corpus(workspace: Workspace) -> Corpus:
    """As `align` had it, but for the order of repeated rows."""
    pairs = workspace.pairs(workspace.aligned_table)
    patterns, repeats = {pair.id: pair.pattern for pair in pairs}, Counter[str]()
    for pair in pairs:
        repeats[pair.id] += pair.repeats
    rows = {key: Row(key, patterns.get(key, key), "", d, s) for key, d, s in workspace.token_rows()}
    return Corpus([row for row in rows.values() for _ in range(repeats[row.id] or 1)], stored_splits(workspace))
