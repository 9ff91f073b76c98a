"""How much an encoder's cosine says, measured within the run.

A pair is a translation, a partner that says something else, or two strangers. Each kind has its heap of cosines, which
may rise with the pair's likeness in spelling. So an encoder that only sees what spelling saw has heaps that coincide,
and changes nothing. One that sees more has heaps far apart, and then spelling's own odds are weighed anew against it.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, softmax

from dialex.mining.calibration import Answers, Calibration
from dialex.mining.table import RIVALS, Doubles, Table
from dialex.mining.weights import Weights

FEWEST_PAIRS = 8
"""With fewer, or with no runners-up, the heaps can't be told."""

_TAIL = 16.0  # Degrees of freedom of each heap. Encoders have outliers, and one must not overrule spelling.
_ROUNDS = 40
_RUNNERS_UP_COUNT_FOR = 0.1  # Of the pairs, in all.
_ABOVE_RUNNERS_UP = 1.5  # Their spreads.
_AS_PAIRS = 5.0
_OTHERS_LOWER = 0.3  # Of the way from translations to strangers.
_LEAST_SPREAD = 0.1  # Of the spread of all values.
_FARTHEST = 10.0  # Log-odds of spelling.
_RIDGES = np.array([[20.0, 0.1], [20.0, 6.0]])  # On spelling's weight and shift: where it misses much, and nothing.
_RIVAL_WEIGHT = 0.6
_MOST_FITTED = 20_000
_SETTLED = 4.0  # Log-odds.


@dataclass(frozen=True)
class Heaps:
    centres: tuple[float, ...]
    """Of translations, of other partners and of strangers, where spelling sees no likeness."""
    spreads: tuple[float, ...]
    slope: float = 0.0
    """By likeness."""
    spelling_weight: float = 1.0
    shift: float = 0.0

    def _log_densities(self, values: Doubles) -> Doubles:
        """By value and heap."""
        spreads = np.array(self.spreads)
        distances = (values[:, None] - self.centres) / spreads
        return np.asarray(-(_TAIL + 1) / 2 * np.log1p(distances**2 / _TAIL) - np.log(spreads))

    def _evidence(self, values: Doubles) -> Doubles:
        """Likewise. Far past a heap's centre a value says no more, so a higher one never lowers a score."""
        centres, spreads = self.centres, self.spreads
        return self._log_densities(np.clip(values, centres[2] - spreads[2] / 2, centres[0] + spreads[0] / 2))

    def _priors(self, answers: Answers) -> Doubles:
        partner = self.spelling_weight * np.clip(answers.partner, -_FARTHEST, None) + self.shift
        kinds = log_expit(answers.agreement), log_expit(-answers.agreement)
        return np.column_stack([*(log_expit(partner) + kind for kind in kinds), log_expit(-partner)])

    def answers(self, spelling: Answers, values: Doubles, likeness: Doubles) -> Answers:
        """Spelling's answers, brought up to date wherever `values` is not NaN."""
        asked = ~np.isnan(values)
        right, other, wrong = (self._priors(spelling) + self._evidence(np.nan_to_num(values) - self.slope * likeness)).T
        new = np.logaddexp(right, other) - wrong, right - other
        return Answers(*(np.where(asked, now, before) for now, before in zip(new, spelling, strict=True)))

    def errors_mended(self, spelling: Answers, limits: Doubles) -> Doubles:
        """How many, for each pair, a cosine is expected to mend. A pair is kept if its log-odds pass its limit."""
        values = np.linspace(self.centres[2] - 3 * self.spreads[2], self.centres[0] + 3 * self.spreads[0], 40)
        chances, shown = softmax(self._log_densities(values), axis=0), np.exp(self._evidence(values))
        priors, is_kept, mended = np.exp(self._priors(spelling)), spelling.both() > limits, np.zeros(len(limits))
        for chance, densities in zip(chances, shown, strict=True):
            lead = priors[:, 0] * densities[0] / (priors @ densities) - expit(limits)
            mended += priors @ chance * 2 * np.maximum(np.where(is_kept, -lead, lead), 0)
        return mended

    @classmethod
    def fit(
        cls, spelling: Answers, values: Doubles, likeness: Doubles, is_runner_up: np.ndarray, reach: float
    ) -> "Heaps":
        """By expectation maximisation. Runners-up are strangers for sure, which anchors their heap in a run that has
        few others. `reach`, from 0 to 1, is how far spelling can be relied on to have seen the partners."""
        chosen = ~is_runner_up
        counts = np.where(
            chosen, 1.0, min(max(_RUNNERS_UP_COUNT_FOR * chosen.sum(), _AS_PAIRS) / is_runner_up.sum(), 1)
        )
        clear = np.mean(values[is_runner_up]) + 3 * np.std(values[is_runner_up])
        partner = np.maximum(reach * expit(spelling.partner), values > clear) * chosen
        kinds = np.column_stack(
            [partner * expit(spelling.agreement), partner * expit(-spelling.agreement), 1 - partner]
        )
        heaps = cls((0, 0, 0), (1, 1, 1))
        for _ in range(_ROUNDS):
            heaps = heaps._with_heaps(values, likeness, kinds * counts[:, None], is_runner_up)
            heaps = heaps._with_spelling_weighed(spelling.partner[chosen], 1 - kinds[chosen, 2], reach)
            evidence = heaps._evidence(values - heaps.slope * likeness)
            kinds[chosen] = softmax(heaps._priors(spelling) + evidence, axis=1)[chosen]
        centres, spreads = (tuple(round(value, 5) for value in part) for part in (heaps.centres, heaps.spreads))
        return cls(centres, spreads, *(round(value, 4) for value in (heaps.slope, heaps.spelling_weight, heaps.shift)))

    def _with_heaps(self, values: Doubles, likeness: Doubles, kinds: Doubles, is_runner_up: np.ndarray) -> "Heaps":
        sizes = kinds.sum(0) + 1e-9
        across, up = (column[:, None] - column @ kinds / sizes for column in (likeness, values))
        slope = max(float((kinds * across * up).sum() / ((kinds * across**2).sum() + 1e-9)), 0.0)
        rest = values - slope * likeness
        right, _, wrong = (means := rest @ kinds / sizes).tolist()
        # Else, where nearly all pairs are right, the lower half of them would pass for the strangers.
        wrong = min(wrong, float(rest[is_runner_up].mean() + _ABOVE_RUNNERS_UP * rest[is_runner_up].std()))
        right = max(right, wrong)
        # Until they show otherwise, partners that say something else are nearly as close as translations.
        other = min(
            (sizes[1] * means[1] + _AS_PAIRS * (right - _OTHERS_LOWER * (right - wrong))) / (sizes[1] + _AS_PAIRS),
            right,
        )
        squares = (kinds * (rest[:, None] - [right, other, wrong]) ** 2).sum(0)
        pooled = max(squares.sum() / sizes.sum(), (_LEAST_SPREAD * values.std()) ** 2, 1e-8)
        spreads = np.sqrt((squares + 4 * _AS_PAIRS * pooled) / (sizes + 4 * _AS_PAIRS))
        return replace(self, centres=(right, float(other), wrong), spreads=tuple(spreads.tolist()), slope=slope)

    def _with_spelling_weighed(self, odds: Doubles, partner: Doubles, reach: float) -> "Heaps":
        terms = np.column_stack([np.clip(odds, -_FARTHEST, None), np.ones(len(odds))])

        def loss(weights: Doubles) -> tuple[float, Doubles]:
            new, away = terms @ weights, weights - [1, 0]
            ridge = away * ([1 - reach, reach] @ _RIDGES)
            value = (np.logaddexp(0, new) - partner * new).sum() + ridge @ away / 2
            return value, terms.T @ (expit(new) - partner) + ridge

        weight, shift = minimize(loss, [self.spelling_weight, self.shift], jac=True, bounds=[(0, 1), (-12, 12)]).x
        # Where the heaps coincide, any weights fit as well as any others, and would drift.
        trust = 1 - math.exp(-(((self.centres[0] - self.centres[2]) / self.spreads[2]) ** 2))
        return replace(self, spelling_weight=float(1 - trust * (1 - weight)), shift=float(trust * shift))


class Encoding(NamedTuple):
    """What the run found out about its encoder."""

    heaps: Heaps
    rival_cosines: tuple[float, ...]
    """By rank. A pair that lacks rivals is given these."""

    def values(self, table: Table) -> Doubles:
        """Some sentences are close to everything, so a cosine counts less where its rivals' are high too."""
        rivals = np.where(np.isnan(table.rival_cosines), np.array(self.rival_cosines), table.rival_cosines)
        return np.asarray(table.closeness - _RIVAL_WEIGHT * rivals.mean((1, 2)))

    def answers(self, table: Table, spelling: Answers) -> Answers:
        return self.heaps.answers(spelling, self.values(table), table.feature("likeness"))


def calibrated(
    table: Table, calibration: Calibration, weights: Weights, context: Doubles, reach: float
) -> tuple[Calibration, Encoding | None]:
    """Spelling's calibration, given the partners that the encoder shows; and the encoder's, or None with few pairs."""
    is_asked = ~np.isnan(table.cosines)
    ranks = table.rival_cosines[is_asked].transpose(2, 0, 1).reshape(RIVALS, -1)
    if np.isnan(ranks[0]).all():
        return calibration, None
    usual = [float(np.nanmean(rank)) if not np.isnan(rank).all() else np.nan for rank in ranks]
    encoding = Encoding(Heaps((0, 0, 0), (1, 1, 1)), tuple(np.fmin.accumulate(usual).round(4).tolist()))
    values, start = encoding.values(table), calibration.offset
    spelling = calibration.answers(table, weights, context)
    # To begin with, a sure pair keeps its sentences, and the encoder chooses among the rest.
    strengths = np.where(is_asked, np.nan_to_num(values), -np.inf)
    strengths = np.where(spelling.both() >= _SETTLED, 10 + spelling.both(), strengths)
    for _ in range(2):
        won = table.winners(strengths)
        runners_up = table.winners(np.where(is_asked & ~won, np.nan_to_num(values), -np.inf))
        if (won & is_asked).sum() < FEWEST_PAIRS or not runners_up.any():
            return calibration, None
        rows = np.flatnonzero((won & is_asked) | runners_up)
        rows = rows[:: len(rows) // _MOST_FITTED + 1]
        chosen = Answers(spelling.partner[rows], spelling.agreement[rows])
        encoding = encoding._replace(
            heaps=Heaps.fit(chosen, values[rows], table.feature("likeness")[rows], runners_up[rows], reach)
        )
        partner = expit(encoding.answers(table, spelling).partner)
        # The partners that spelling missed may show that translations are freer than it took them to be. Where it
        # missed next to none, they are more likely overlaps.
        offset = calibration.with_offset(table[won], partner[won], weights, start).offset
        calibration = replace(calibration, offset=max(calibration.offset, round(offset - reach * (offset - start), 4)))
        spelling = calibration.answers(table, weights, context)
        strengths = encoding.answers(table, spelling).both()
    return calibration, encoding
