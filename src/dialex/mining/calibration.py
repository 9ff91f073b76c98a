"""From a pair's features to the probability that it is a translation, on a scale that is fitted to the run.

There are two questions. *Is this sentence that one's partner?* is answered by how far the pair stands out from its
rivals, and by how common partners are in the run. *Do the two say the same?* is answered strictly where loosely worded
partners tend to differ in their lengths and numbers too, as between wiki pages that only overlap, and leniently where
they don't, as in free translations.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit, ndtr, softmax

from dialex.mining.spelling.passes import stands_out
from dialex.mining.table import RIVALS, Doubles, Table
from dialex.mining.weights import Weights

NEXT_TO_NOTHING = 0.01
"""The share of the dialect sentences below which spelling has found too few sure pairs to rely on."""

_FEWEST_SURE = 20
_ROUNDS, _SHARE_ROUNDS = 4, 15
_AS_PAIRS = 4  # How many pairs the starting values count for.
_OFFSETS = np.arange(-3, 14, 0.25)
_OFFSET_SPREAD = 4.0
_FREE_FROM, _LENIENCY = 2.2, 1.5
_HARMLESS = -1.45  # Log-odds that a judged wiki pair is right although a name or a year differs.
_HARMLESS_WHEN_FREE, _HARMFUL_WHEN_CLOSE = 0.35, 4.0
_CLEARLY_LONGER = 0.3
_MOST_FITTED = 50_000
_TRUST_IN_THE_RUN = 4.0  # The ridge that holds the judges' correction near none.
_DECIMALS = 4


class Answers(NamedTuple):
    """Log-odds."""

    partner: Doubles
    agreement: Doubles

    def both(self) -> Doubles:
        chance = np.minimum(log_expit(self.partner) + log_expit(self.agreement), -1e-300)
        return np.asarray(chance - np.log(-np.expm1(chance)))


@dataclass(frozen=True)
class Calibration:
    """What is usual in a run. The defaults are what a tiny one starts from."""

    partners: float = 0.5
    """Their share among the pairs that win their sentences."""
    offset: float = 0.0
    """By how many log-odds the run's translations are worded more loosely than the judged wiki sentences."""
    likeness: float = 0.55
    likeness_spread: float = 0.15
    letter_overlap: float = 0.7
    length_ratio: float = -0.05
    rivals: tuple[float, ...] = (0.16, 0.12, 0.1, 0.09)
    """Their likeness by rank. A pair that lacks rivals is given these."""
    sure_pairs: int = 0
    correction: tuple[float, ...] = (0.0, 0.0, 0.0)
    """From judgements: log-odds to add, and the parts of each answer to add."""

    def terms(self, table: Table) -> dict[str, Doubles]:
        """Each is signed so that more of it speaks for the pair. That lets the fit insist on positive weights."""
        feature = table.feature
        rivals = np.where(np.isnan(table.rivals), np.array(self.rivals), table.rivals)
        ratio = feature("length_ratio") - self.length_ratio
        against = "lopsided standard_gap dialect_only_numbers standard_only_numbers"
        return {
            **{name: feature(name) for name in ["likeness", "sound_overlap", "letter_overlap", "shared_numbers"]},
            **{name: -feature(name) for name in [*against.split(), "lone_capitals", "lone_names", "other_marks"]},
            "log_likeness": np.log(feature("likeness") + 0.05),
            "best_rival": -np.log(rivals[:, :, 0].max(1) + 0.05),
            "other_best_rival": -np.log(rivals[:, :, 0].min(1) + 0.05),
            "further_rivals": -np.log(rivals[:, :, 1:].mean((1, 2)) + 0.05),
            "usual_overlap": feature("letter_overlap") - self.letter_overlap,
            "covered": feature("covered"),
            "half_covered": np.minimum(feature("covered"), 0.5),
            "even_lengths": -np.clip(np.abs(ratio) - 0.2, 0, 0.5),
            "like_lengths": -np.clip(np.abs(ratio), 0, 0.5),
            "longer_gap": -np.where(ratio > 0, feature("dialect_gap"), feature("standard_gap")),
            # These are clamped to what was judged.
            "brevity": -np.clip(feature("length"), 3.7, 5),
            "standard_asides": -np.minimum(feature("standard_asides"), 1.5),
        }

    @property
    def is_fitted(self) -> bool:
        """With few sure pairs, the scale is mostly the shipped one."""
        return self.sure_pairs >= _FEWEST_SURE

    def is_blind(self, dialect_sentences: int) -> bool:
        return self.sure_pairs < NEXT_TO_NOTHING * dialect_sentences

    @property
    def missed(self) -> float:
        """The share of translations that are no more alike than their rivals."""
        return float(ndtr((self.rivals[0] - self.likeness) / self.likeness_spread))

    @property
    def leniency(self) -> float:
        """A small offset is noise, and a large one shows a run with few overlaps, where strictness only loses pairs."""
        return float(_LENIENCY * max(self.offset, 0) * expit(2 * (self.offset - _FREE_FROM)))

    def answers(self, table: Table, weights: Weights, context: Doubles | float = 0.0) -> Answers:
        """`context` is what the pair's page adds to its being partners."""
        terms = self.terms(table)
        # The judged overlaps nearly all have their extra clause on the standard side. On the other it weighs the same.
        longer = np.clip((table.feature("length_ratio") - self.length_ratio) / _CLEARLY_LONGER, 0, 1)
        surplus = longer * np.maximum(table.feature("dialect_gap") - table.feature("standard_gap"), 0)
        agreement = weights.agreement(terms | {"standard_gap": terms["standard_gap"] - surplus}) + self.leniency
        earned = self.leniency * self.sure_pairs / (self.sure_pairs + _FEWEST_SURE)
        # A factor on the probability, so that no likeness elsewhere outweighs a wrong name.
        harmless = _HARMLESS + _HARMLESS_WHEN_FREE * earned - _HARMFUL_WHEN_CLOSE * (terms["covered"] - 0.75)
        agreement = np.where(table.feature("conflict") > 0, Answers(agreement, harmless).both(), agreement)
        return Answers(weights.partner(terms) + logit(self.partners) + context, agreement)

    def log_odds(self, answers: Answers) -> Doubles:
        return np.asarray(answers.both() + _correctable(answers) @ np.array(self.correction))

    def one_sided(self, table: Table, scores: Doubles, weights: Weights) -> list[float]:
        """In each tenth of the scores, the share of right pairs with a clause on one side only. Judges pass those."""
        chances = expit(-weights.whole(self.terms(table)) - self.leniency)
        tenths = np.minimum(scores * 10, 9).astype(int)
        shares = np.bincount(tenths, scores * chances, 10) / np.maximum(np.bincount(tenths, scores, 10), 1e-9)
        return list(shares.round(_DECIMALS).tolist())

    def usual_in(self, table: Table, right: Doubles) -> "Calibration":
        """With what is usual among the pairs, each of which counts as far as it is `right`."""

        def mean(values: Doubles, start: float, counts: Doubles = right) -> float:
            return round(float((counts @ values + _AS_PAIRS * start) / (counts.sum() + _AS_PAIRS)), _DECIMALS)

        start, ranks = Calibration(), table.rivals.transpose(2, 0, 1).reshape(RIVALS, -1)
        names = "likeness", "letter_overlap", "length_ratio"
        usual = {name: mean(table.feature(name), getattr(start, name)) for name in names}
        variance = mean((table.feature("likeness") - usual["likeness"]) ** 2, start.likeness_spread**2)
        rivals = tuple(
            mean(np.nan_to_num(rank), usual_rival, np.repeat(right, 2) * ~np.isnan(rank))
            for rank, usual_rival in zip(ranks, start.rivals, strict=True)
        )
        spread, sure = round(variance**0.5, _DECIMALS), int((right > 0.9).sum())
        return replace(self, **usual, likeness_spread=spread, rivals=rivals, sure_pairs=sure)  # type: ignore[arg-type]

    def with_offset(self, table: Table, partner: Doubles, weights: Weights, start: float) -> "Calibration":
        """The offset under which the wording best foretells which partners' facts differ."""
        terms, rows = self.terms(table), partner > 0.01
        right = expit(weights.wording(terms)[rows] + _OFFSETS[:, None])
        fit = np.log(right * np.exp(weights.facts(terms)[rows]) + 1 - right) @ partner[rows]
        offset = softmax(fit - ((_OFFSETS - start) / _OFFSET_SPREAD) ** 2 / 2) @ _OFFSETS
        trust = partner.sum() / (partner.sum() + _AS_PAIRS)
        return replace(self, offset=round(float(start + trust * (offset - start)), _DECIMALS))

    def fitted(self, table: Table, weights: Weights) -> "Calibration":
        """By expectation maximisation, on the pairs that win their sentences."""
        table = table[table.winners(self.answers(table, weights).both())]
        table, fitted = table[:: len(table) // _MOST_FITTED + 1], self
        right = stands_out(table.features[:, 0], np.nan_to_num(table.rivals[:, :, 0]).max(1, initial=0)) * 1.0
        for _ in range(_ROUNDS):
            fitted = fitted.usual_in(table, right)
            evidence, share = weights.partner(fitted.terms(table)), fitted.partners
            for _ in range(_SHARE_ROUNDS):
                partner = expit(evidence + logit(share))
                share = (partner.sum() + _AS_PAIRS / 2) / (len(table) + _AS_PAIRS)
            fitted = replace(fitted, partners=round(float(share), 6)).with_offset(table, partner, weights, self.offset)
            right = expit(fitted.answers(table, weights).both())
        return fitted

    def corrected(self, answers: Answers, right: Doubles) -> "Calibration":
        """Refitted to judges' verdicts on the pairs that have these answers. A few verdicts move it little."""
        terms, odds = _correctable(answers), np.clip(answers.both(), -6, 6)

        def loss(correction: Doubles) -> tuple[float, Doubles]:
            new = odds + terms @ correction
            ridge = _TRUST_IN_THE_RUN * correction * [1 / 4, 4, 4]
            value = (np.logaddexp(0, new) - right * new).sum() + ridge @ correction / 2
            return value, terms.T @ (expit(new) - right) + ridge

        # The bounds keep the order of any two pairs of which one has both the better answers.
        correction = minimize(loss, np.zeros(3), jac=True, bounds=[(-8, 8), (-0.7, 2), (-0.7, 2)]).x
        return replace(self, correction=tuple(correction.round(_DECIMALS).tolist()))


def _correctable(answers: Answers) -> Doubles:
    """A constant, and each answer's doubt."""
    return np.column_stack([np.ones(len(answers.partner)), *(np.maximum(log_expit(answer), -6) for answer in answers)])
