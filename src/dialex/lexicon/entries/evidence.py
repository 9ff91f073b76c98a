"""What a linked corpus says of each word pair, as columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialex.lexicon.aligning.multiwords import Units
from dialex.lexicon.corpus.bitext import Corpus, Links
from dialex.lexicon.corpus.columns import Column, best_rows, distinct, highest, numbered, totals
from dialex.lexicon.corpus.text import Text
from dialex.workspace.records import Key, counts_cell

_OUT_OF_STEP, _BREAKS_BY_CHANCE = 0.09, 100  # Unlinked neighbours for each link; and more, as short texts prove little.
_OF_ITS_OWN_FORM = 0.6  # In the measure of `example_merit`, so less than being short.
_OF_A_COPY = 0.01  # Of a use: it tells next to nothing of the dialect.


class Sightings(NamedTuple):
    """Of the units that are words."""

    corpus: Corpus
    units: Units
    keys: list[Key]
    pairs: Column
    """Each unit's key."""
    rows: Column
    closeness: Column
    """The share of linked words in its sentence pair."""
    linked_neighbours: Column
    """Of the two on the diagonal."""
    case_differs: Column
    other_units: int
    """Those with a number or a mark."""

    def witnesses(self, groups: Column) -> Column:
        """Distinct patterns, so that one stub frame is one witness. `groups` has each unit's."""
        return np.bincount(distinct(groups, self.corpus.patterns[self.rows])[0])

    @property
    def are_copied(self) -> Column:
        """By unit, whether it is one of three unchanged words in a row: a title, a quotation, a prompt's own words."""
        tokens, is_same = self.units.dialect[:, 0], np.zeros(len(self.corpus.dialect.tokens) + 2, bool)
        is_same[tokens] = np.array([a == b for a, b in self.keys], bool)[self.pairs]
        begins = is_same & np.roll(is_same, -1) & np.roll(is_same, -2)
        return np.asarray(begins[tokens] | begins[tokens - 1] | begins[tokens - 2])

    @property
    def are_respelt(self) -> Column:
        """By key, whether a source has it that renders its text word for word, as a transcript's respelling does."""
        sources = numbered([row.source for row in self.corpus.rows])[1][self.rows]
        weights = self.corpus.weights[self.rows]  # Or a wiki's stubs would make it one.
        out_of_step = np.bincount(sources, weights * (2 - self.linked_neighbours)) + _BREAKS_BY_CHANCE
        is_literal = out_of_step < _OUT_OF_STEP * np.bincount(sources, weights)
        return np.asarray(np.bincount(self.pairs, is_literal[sources]) > 0)


def _phrases(text: Text, spans: Column) -> tuple[list[str], Column]:
    firsts, lasts, numbers = distinct(text.tokens[spans[:, 0]], (text.tokens[spans[:, 1]] + 1) * np.diff(spans)[:, 0])
    words = zip(firsts.tolist(), lasts.tolist(), strict=True)
    return [f"{text.words[a]} {text.words[b - 1]}" if b else text.words[a] for a, b in words], numbers


def sightings_of(corpus: Corpus, links: Links, units: Units) -> Sightings:
    dialect, standard = corpus.sides
    are_words = dialect.are_words[dialect.tokens[units.dialect[:, 0]]]
    are_words &= standard.are_words[standard.tokens[units.standard[:, 0]]]
    units = Units(*(column[are_words] for column in units))
    (written, d), (meant, s) = _phrases(dialect, units.dialect), _phrases(standard, units.standard)
    d, s, pairs = distinct(d, s)
    keys = [(written[a], meant[b]) for a, b in zip(d.tolist(), s.tolist(), strict=True)]
    (d, d_last), (s, s_last), rows = units.dialect.T, units.standard.T, dialect.sentences[units.dialect[:, 0]]
    sizes = np.array([np.diff(text.starts)[rows] for text in corpus.sides])
    closeness = np.minimum(np.bincount(dialect.sentences[links.dialect])[rows] / sizes.max(0), 1)
    opens = np.array([dialect.positions[d], standard.positions[s]]) == 0
    closes = sizes - [dialect.positions[d_last], standard.positions[s_last]] == 1
    before = np.where(opens.any(0), opens.all(0), links.places_of(d - 1, s - 1) >= 0)
    after = np.where(closes.any(0), closes.all(0), links.places_of(d_last + 1, s_last + 1) >= 0)
    differs = (dialect.capitals[d] != standard.capitals[s]) & ~opens.any(0) & (d_last - d == s_last - s)
    return Sightings(corpus, units, keys, pairs, rows, closeness, before * 1 + after, differs, int((~are_words).sum()))


class Evidence:
    """By entry. An entry has the links of all the keys that turn out to mean it."""

    def __init__(self, seen: Sightings, meanings: Sequence[Key]) -> None:
        self.seen, (self.keys, of_linked) = seen, numbered(meanings)
        self._entries = entries = of_linked[seen.pairs]
        self.count, self.witnesses = np.bincount(entries), seen.witnesses(entries)
        self.together, self.dialect_spread, self.standard_spread = seen.corpus.meetings(seen.keys, of_linked)
        self.probability = np.bincount(entries, seen.units.probabilities) / self.count
        translations = numbered([row.standard for row in seen.corpus.rows])[1]
        shares = np.minimum(seen.corpus.weights, 1 / totals(translations, np.ones(len(translations))))
        is_copied = seen.are_copied
        self.support = np.bincount(entries, shares[seen.rows] * np.where(is_copied, _OF_A_COPY, 1))
        """The rows of one pattern share a vote, and so do the many answers to one prompt."""
        self.linked_neighbours = highest(entries, seen.linked_neighbours, len(self.keys))
        self.case_differs = np.bincount(entries, seen.case_differs) == self.count
        self.other_forms: list[list[str]] = [[] for _ in self.keys]
        for key, meaning, entry in zip(seen.keys, meanings, of_linked.tolist(), strict=True):
            self.other_forms[entry] += [key[1]] * (key != meaning)
        is_own = np.array([key == meaning for key, meaning in zip(seen.keys, meanings, strict=True)], bool)
        self.leading = best_rows(of_linked, np.where(is_own, np.inf, np.bincount(seen.pairs)))
        """Among the linked keys: its own, or else the commonest."""
        merits = np.array([row.merit for row in seen.corpus.rows])
        merits -= np.bincount(seen.rows, is_copied, len(merits)) / np.maximum(np.diff(seen.corpus.dialect.starts), 1)
        merit = seen.units.probabilities + seen.closeness / 2 + merits[seen.rows]
        is_leading = self.leading[entries] == seen.pairs
        self.examples = best_rows(entries, merit + _OF_ITS_OWN_FORM * is_leading)
        """The unit that is sure of its link, closely translated, and in a short and whole sentence."""
        self.models = best_rows(entries, np.where(is_leading, merit, -np.inf))
        """The same among those of its leading key."""

    def cells(self, by_row: Sequence[str]) -> list[str]:
        """Each entry's links by their rows' variety or source."""
        return cells_of(self._entries, self.seen.rows, by_row, len(self.keys))


def cells_of(entries: Column, rows: Column, by_row: Sequence[str], size: int, times: Column | None = None) -> list[str]:
    """For each of `size` entries, how often it stands in rows of each name."""
    names, numbers = numbered(by_row)
    if not any(names):
        return [""] * size
    entries, named, groups = distinct(entries, numbers[rows])
    counts: list[dict[str, int]] = [{} for _ in range(size)]
    for entry, name, count in zip(entries.tolist(), named.tolist(), np.bincount(groups, times).tolist(), strict=True):
        counts[entry][names[name]] = int(count)
    return list(map(counts_cell, counts))
