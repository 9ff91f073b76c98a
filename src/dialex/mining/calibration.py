"""How much an encoder's cosine adds to what spelling already knows, measured within the run.

Cosines come in two heaps. The close one is where the pairs lie that spelling is sure of. Wrong pairs lie in the far
heap, unless the encoder mistakes them for right, as weak encoders do with any two sentences on one topic. Spelling's
probabilities say how many of the unsure pairs are right, so the surplus in the close heap shows how often the encoder
is mistaken. One that often is changes little; one that never is decides.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

FEWEST_SURE = 5
"""Right pairs, and wrong pairs, below which cosines are not trusted at all."""

_ODDS_RANGE = 6.0
_LEAST_SPREAD = 0.01
_STARTS = (0.1, -4.0), (0.25, -2.0), (0.5, 1.0)
_TAIL = 5.0  # Degrees of freedom of each heap. Encoders have outliers, and one must not overrule spelling.


def _log_density(cosines: np.ndarray, centre: np.ndarray | float, spread: float) -> np.ndarray:
    return np.asarray(-(_TAIL + 1) / 2 * np.log1p(((cosines - centre) / spread) ** 2 / _TAIL) - np.log(spread))


@dataclass(frozen=True)
class Calibration:
    close: float
    close_spread: float
    gap: float
    far_spread: float
    mistaken: float
    """Log-odds that a wrong pair lies in the close heap, where spelling is undecided."""
    mistaken_slope: float

    def _log_likelihoods(self, log_odds: np.ndarray, cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the cosines, if the pairs are right and if they are wrong."""
        centre = self.close - self.gap
        close = _log_density(cosines, self.close, self.close_spread)
        far = _log_density(cosines, centre, self.far_spread)
        mistaken = self.mistaken + self.mistaken_slope * np.clip(log_odds, -_ODDS_RANGE, _ODDS_RANGE)
        return close, np.logaddexp(log_expit(mistaken) + close, log_expit(-mistaken) + far)

    def evidence(self, log_odds: float, cosine: float) -> float:
        """What to add to spelling's log-odds."""
        # Past a heap's centre a cosine says no more than at it, so a higher cosine never lowers a score.
        within = np.clip([cosine], self.close - self.gap, self.close)
        right, wrong = self._log_likelihoods(np.array([log_odds]), within)
        # An encoder that is often mistaken one way is no better the other way, where the fit can't see it.
        return float(expit(-self.mistaken) * (right[0] - wrong[0]))

    @classmethod
    def fit(cls, spelling_log_odds: Sequence[float], pair_cosines: Sequence[float]) -> "Calibration":
        log_odds, cosines = np.array(spelling_log_odds), np.array(pair_cosines)

        def surprise(parameters: np.ndarray) -> float:
            right, wrong = cls(*parameters)._log_likelihoods(log_odds, cosines)
            return -float(np.logaddexp(log_expit(log_odds) + right, log_expit(-log_odds) + wrong).sum())

        close, far = (float(np.average(cosines, weights=expit(sign * log_odds))) for sign in (1, -1))
        bounds = [(-1, 1), (_LEAST_SPREAD, 1), (0, 2), (_LEAST_SPREAD, 1), (-5, 5), (0, 3)]
        # The surface has hollows, so start from a sharp encoder, a middling one and a blunt one.
        guesses = [(max(float(cosines.std()) * share, _LEAST_SPREAD), odds) for share, odds in _STARTS]
        starts = [cls(close, spread, max(close - far, 0.0), spread, odds, 0.5) for spread, odds in guesses]
        fitted = min((minimize(surprise, astuple(start), bounds=bounds) for start in starts), key=lambda fit: fit.fun)
        return cls(*fitted.x.round(4).tolist())
