"""Scores with intervals, for each variety, each corpus as a whole and each region."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialex.formats.datasets.segments import Dataset, Variety
from dialex.grouping import grouped
from dialex.mt.data.direction import as_given, dialect_name
from dialex.mt.scoring.metrics import Array, Formula, Metric, Triple, direction, for_mean, mean, perfect
from dialex.mt.scoring.resampling import Sums, effective_units, interval, mean_of_draws, resampled
from dialex.mt.systems.runs import Output
from dialex.text.codes import name_of
from dialex.workspace.records import DECIMALS

Positions: TypeAlias = NDArray[np.int64]
Row: TypeAlias = dict[str, Any]

GOLD, PSEUDO = "gold", "pseudo-reference"
ALL = "all"


class Part(NamedTuple):
    """The segments that one score is about."""

    name: str
    corpus: str
    against: str
    positions: Positions
    variety: Variety | None = None
    """None for a corpus as a whole."""


def _numbered(keys: Iterable[Hashable]) -> Positions:
    """In sorted order, so that a resample does not depend on the order of the rows or on other varieties."""
    keys = list(keys)
    numbers = {key: number for number, key in enumerate(sorted(set(keys), key=str))}
    return np.array([numbers[key] for key in keys])


class Index:
    """Where each variety's segments are, and which belong together."""

    def __init__(self, dataset: Dataset) -> None:
        self.segments, self.into_dialect = dataset.segments, dataset.into_dialect
        self.given = as_given(dataset).segments
        """With the dialect in its own place, whichever way it is translated."""
        self.units = _numbered(segment.unit for segment in self.segments)
        self.sentences = _numbered(segment.sentence for segment in self.segments)
        ends = np.cumsum([len(variety.segments) for variety in dataset.varieties])
        self.parts = [
            Part(v.name, v.corpus, GOLD if v.has_gold else PSEUDO, np.arange(end - len(v.segments), end), v)
            for v, end in zip(dataset.varieties, ends, strict=True)
        ]
        self.comparable = grouped(self.parts, lambda part: (part.corpus, part.against))
        self.wholes = [
            Part(ALL, *key, np.concatenate([part.positions for part in dialects]))
            for key, parts in self.comparable.items()
            if len(dialects := [part for part in parts if part.variety and not part.variety.is_standard]) > 1
        ]

    def is_between_sides(self, part: Part) -> bool:
        """Whether one side is translated into the other, so that copying is a baseline."""
        return self.into_dialect or all(self.segments[n].reference == self.segments[n].standard for n in part.positions)

    def language_of(self, part: Part) -> str:
        """For people: what the varieties belong to."""
        parts = [part] if part.variety else self.comparable[part.corpus, part.against]
        varieties = [one.variety for one in parts if one.variety]
        names = {dialect_name(v.dialect) or (v.language and name_of(v.language)) for v in varieties}
        return part.corpus.replace("_", " ") or ", ".join(sorted(names - {""}))

    def sums(self, statistics: Array, positions: Positions) -> Sums:
        return Sums.of(self.units[positions], statistics[positions])


@dataclass
class Measured:
    """One run under one metric. Each array has a row for each segment."""

    run: Output
    owner: Output
    metric: str
    formula: Formula
    dialect: Array
    standard: Array
    copy: Array
    has_standard: NDArray[np.bool_]
    """Where the twin's translation has a score: not where it is the reference itself."""
    sentence_scores: Array
    losses: Array
    """How far each sentence's score falls short of its twin's, or else of a perfect one."""
    references: list[str]


def measure(run: Output, owner: Output, metric: Metric, index: Index, of_sentences: bool) -> Measured:
    segments = index.segments
    references = [segment.reference or pseudo or "" for segment, pseudo in zip(segments, owner.standard, strict=True)]
    has_gold = np.array([bool(segment.reference) for segment in segments])
    has_standard = np.array([twin is not None for twin in run.standard]) & (has_gold | (owner is not run))
    twins = np.flatnonzero(has_standard)
    rows = zip(segments, run.translations, references, strict=True)
    triples = [Triple(s.dialect, translation, reference, s.others) for s, translation, reference in rows]
    triples += [triple._replace(translation=triple.source) for triple in triples]
    triples += [triples[n]._replace(source=segments[n].standard, translation=run.standard[n] or "") for n in twins]
    statistics, size = metric.statistics(triples), len(segments)
    scores = metric.sentence_scores(statistics)
    if of_sentences:
        statistics = for_mean(scores)
    standard, ceiling = np.zeros_like(statistics[:size]), np.full(size, perfect(metric.name))
    standard[twins], ceiling[twins] = statistics[2 * size :], scores[2 * size :]
    formula = mean if of_sentences else metric.corpus_scores
    sides = statistics[:size], standard, statistics[size : 2 * size]
    losses = direction(metric.name) * (ceiling - scores[:size])
    return Measured(run, owner, metric.name, formula, *sides, has_standard, scores[:size], losses, references)


def rounded(row: Row) -> Row:
    """Adding 0.0 turns -0.0 into 0.0."""
    return {key: round(float(v), DECIMALS) + 0.0 if isinstance(v, float) else v for key, v in row.items()}


def _top(measured: Measured, score: float) -> float:
    """Where an interval ends at the latest. An error rate may pass 100."""
    return 100.0 + score * (direction(measured.metric) < 0)


class Scorer:
    def __init__(self, index: Index, draws: bool, seed: int) -> None:
        self._index, self._draws, self._seed = index, draws, seed

    def _score(self, measured: Measured, statistics: Array, part: Part) -> float:
        if self._draws and part.variety:
            return mean_of_draws(statistics[part.positions], measured.formula, self._seed)
        return float(measured.formula(statistics[part.positions].sum(0)))

    def _mean_with_interval(self, measured: Measured, parts: Sequence[Part]) -> Row:
        sums = [self._index.sums(measured.dialect, part.positions) for part in parts]
        score = float(np.mean([self._score(measured, measured.dialect, part) for part in parts]))
        scores = resampled(sums, measured.formula, self._seed)
        # Draws only estimate the score on all sentences, so they get its interval, moved to their mean.
        shift = score - np.mean([measured.formula(part.rows.sum(0)) for part in sums]) if self._draws else 0
        means, top = None if scores is None else scores.mean(0) + shift, _top(measured, score)
        low, high = interval(means, score, effective_units(sums), (0.0, top))
        return {"n": sum(len(part.positions) for part in parts), "score": score, "low": low, "high": high}

    def _gap(self, measured: Measured, part: Part) -> Row:
        """On the segments that have a twin."""
        positions = part.positions[measured.has_standard[part.positions]]
        if not len(positions):
            return dict.fromkeys(["standard_score", "gap", "gap_low", "gap_high", "gap_n"])
        sides = [self._index.sums(statistics, positions) for statistics in (measured.standard, measured.dialect)]
        standard, dialect = (float(measured.formula(side.rows.sum(0))) for side in sides)
        scores = resampled(sides, measured.formula, self._seed)
        gaps, top = None if scores is None else scores[0] - scores[1], _top(measured, max(standard, dialect))
        low, high = interval(gaps, standard - dialect, effective_units(sides), (-top, top))
        gap = {"gap": standard - dialect, "gap_low": low, "gap_high": high, "gap_n": len(positions)}
        return {"standard_score": standard, **gap}

    def result(self, measured: Measured, part: Part) -> Row:
        return rounded(
            {"system": measured.run.name, "variety": part.name, "metric": measured.metric}
            | self._mean_with_interval(measured, [part])
            | {"units": len(np.unique(self._index.units[part.positions]))}
            | {"corpus": part.corpus, "against": part.against}
            | {"reference_system": measured.owner.name if part.against == PSEUDO else None}
            | {"sentence_mean": measured.sentence_scores[part.positions].mean()}
            | self._gap(measured, part)
            | {"copy_score": self._score(measured, measured.copy, part) if self._index.segments[0].dialect else None}
        )

    def regions(self, measured: Measured) -> list[Row]:
        """Unweighted means of the varieties' scores."""
        members = defaultdict(list)
        for part in self._index.parts:
            for level, region in part.variety.regions.items() if part.variety else ():
                members[level, region, part.against].append(part)
        return [
            rounded(
                {"system": measured.run.name, "level": level, "region": region, "metric": measured.metric}
                | self._mean_with_interval(measured, parts)
                | {"against": against, "varieties": len(parts)}
            )
            for (level, region, against), parts in sorted(members.items())
        ]
