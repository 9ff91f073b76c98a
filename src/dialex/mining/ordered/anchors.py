"""The pairs that are sure in any order, and what they show: whether two texts are in order, and how closely."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from dialex.mining.calibration import NEXT_TO_NOTHING
from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.methods import Run, candidates_of, scored_by_spelling
from dialex.mining.ordered.band import longest_chain
from dialex.mining.texts.documents import Document
from dialex.mining.vectors import search
from dialex.mining.vectors.embedding import Embedder, VectorOf

_SURE_ODDS, _SURE_MARGIN = 2.0, 1.1
_FEWEST_TO_TELL, _IN_ORDER, _SURE_SHARE = 10, 0.7, 0.08
_STRETCH = 6  # Sentences.
_MOST = 0.55
# Drifts. A whole translation has about 0.3. At 1.2, a fifth of the lines have no partner, and a search does better.
_TIGHT, _LOOSE = 0.42, 1.2


class Anchors(NamedTuple):
    document: Document
    sure: list[Candidate]
    chain: list[tuple[int, int]]
    """The most that are in order."""

    @classmethod
    def of(cls, document: Document, sure: list[Candidate]) -> "Anchors":
        return cls(document, sure, longest_chain((pair.dialect, pair.standard) for pair in sure))

    @property
    def paired(self) -> int:
        return len({pair.dialect for pair in self.sure})

    @property
    def sentences(self) -> int:
        return min(len(self.document.dialect), len(self.document.standard))

    @property
    def show_order(self) -> bool:
        """Of n shuffled pairs, about one set in a hundred has so long a chain."""
        return len(self.chain) >= max(_IN_ORDER * self.paired, 2 * math.sqrt(self.paired) + 0.5)

    @property
    def drift(self) -> float:
        """In sentences, how far one text usually gains on the other within a stretch. A split sentence hardly moves
        it, but every line with no partner does. It is 0 where too few pairs are sure to tell."""
        if len(self.chain) < _FEWEST_TO_TELL:
            return 0.0
        lines, sides = np.array(self.chain).T, (self.document.dialect, self.document.standard)
        lengths = [np.array(list(map(len, side))) for side in sides]
        own, other = ((np.cumsum(side) - side / 2)[at] for side, at in zip(lengths, lines, strict=True))
        ends = np.searchsorted(lines[0], lines[0] + _STRETCH)
        starts, ends = np.flatnonzero(ends < len(ends)), ends[ends < len(ends)]
        own, other, steps = (values[ends] - values[starts] for values in (own, other, lines[0]))
        gains = np.abs(own - other * np.median(own / other)) / lengths[0].mean() / np.sqrt(steps / _STRETCH)
        return float(np.median(gains) * len(gains) / (len(gains) + 2))

    @property
    def are_in_step(self) -> bool:
        return self.show_order and self.drift < _LOOSE

    @property
    def are_dense(self) -> bool:
        return self.paired >= _MOST * self.sentences

    @property
    def doubt(self) -> str:
        """Some path is the likeliest through any two texts, so the sure pairs must show that it means something."""
        in_order, paired = len(self.chain), self.paired
        if paired >= _FEWEST_TO_TELL and in_order < _IN_ORDER * paired:
            return f"The texts do not seem to be in the same order: only {in_order:,} of {paired:,} sure pairs are."
        if self.sentences >= _FEWEST_TO_TELL and in_order < _SURE_SHARE * self.sentences:
            return f"The texts do not seem to translate each other: only {in_order:,} pairs are sure."
        return ""


def sure_by_spelling(run: Run) -> list[Candidate]:
    """Partners, each with the probability that it is a whole translation."""
    scoring = scored_by_spelling(run)
    answers = run.pair.answers(scoring.table, run.weights, scoring.context)
    rows = scoring.table.winners(answers.partner) & (answers.partner >= _SURE_ODDS)
    return candidates_of(scoring.table[rows], expit(answers.both()[rows]))


def sure_by_vectors(document: Document, vectors: VectorOf) -> list[Candidate]:
    """A margin is no probability, so these have none."""
    chosen = one_to_one(search.margins(*search.stacked(document, vectors)))
    return [candidate._replace(strength=0.0) for candidate in chosen if candidate.strength >= _SURE_MARGIN]


def are_in_order(run: Run, embedder: Embedder | None, by_spelling: bool) -> bool:
    """Whether the run's two texts translate each other in order. The encoder is asked only if spelling can't tell."""
    documents = next(iter(run.shards), [])
    if not documents or not documents[0].dialect or not documents[0].standard:
        return False
    document = documents[0]
    anchors = Anchors.of(document, sure_by_spelling(run) if by_spelling else [])
    is_blind = anchors.paired < max(_FEWEST_TO_TELL, NEXT_TO_NOTHING * len(document.dialect))
    if embedder and (is_blind or (anchors.are_in_step and not anchors.are_dense)):
        vectors = embedder.all_of({*document.dialect, *document.standard})
        anchors = Anchors.of(document, anchors.sure + sure_by_vectors(document, vectors))
    # Few pairs may be sure because the languages are spelt unalike. Then the lengths between them must agree closely.
    is_tight = len(anchors.chain) >= _FEWEST_TO_TELL and anchors.drift < _TIGHT and not anchors.doubt
    return anchors.are_in_step and (anchors.are_dense or is_tight)
