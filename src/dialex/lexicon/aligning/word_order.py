"""What the order of words says of a link: a hidden Markov model over the jumps from one partner to the next."""

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.cognates import Floats

_FARTHEST = 8  # All longer jumps in one direction are one kind.
_PRIOR_JUMPS = 200
_JUMPS = np.arange(-_FARTHEST, _FARTHEST + 1)
_USUAL = np.where(_JUMPS == 1, 0.62, 0.08 / (1 + np.abs(_JUMPS - 1.5)) ** 1.3 * np.where(_JUMPS > 0, 2.5, 1))
_USUAL[[0, _FARTHEST, -1]] = 0.02, 0.01, 0.02
_USUAL /= _USUAL.sum()
_FAR_PLACES = 8.0  # A far jump's chance is shared among about this many places.


class WordOrder:
    """In one direction. A word without a partner leaves the place where it was."""

    def __init__(self) -> None:
        self._chances = _USUAL
        self._counts = np.zeros(len(_JUMPS))

    def learn(self) -> None:
        """From the jumps that `chances` has seen since the last time."""
        self._chances = (self._counts + _PRIOR_JUMPS * _USUAL) / (self._counts.sum() + _PRIOR_JUMPS)
        self._counts = np.zeros(len(_JUMPS))

    def chances(self, odds: Floats, lengths: NDArray[np.intp]) -> Floats:
        """By row, word and partner: the chance of the partner's place, given all other words' `odds` of being linked.

        It is relative to the word's having no partner. `lengths` are those of the partners' sentences.
        """
        rows, words, places = odds.shape
        kinds = np.clip(np.arange(places)[None, :] - np.arange(-1, places)[:, None], -_FARTHEST, _FARTHEST) + _FARTHEST
        each = self._chances / np.where(np.abs(_JUMPS) == _FARTHEST, max(_FAR_PLACES, places / 3), 1)
        jumps = each.astype(np.float32)[kinds]  # From a place, where the first is before the sentence.
        odds = np.ascontiguousarray(odds.transpose(1, 0, 2))
        before, reach = np.zeros((words + 1, rows, places + 1), np.float32), np.empty_like(odds)
        before[0, :, 0] = 1
        for word in range(words):
            np.matmul(before[word], jumps, out=reach[word])
            now = before[word + 1]
            now[:] = before[word]
            now[:, 1:] += reach[word] * odds[word]
            now /= now.sum(1, keepdims=True)
        after = np.empty((words, rows, places + 1), np.float32)
        to_end = np.minimum(np.maximum(lengths[:, None] - np.arange(-1, places), 1), _FARTHEST) + _FARTHEST
        after[-1] = each[to_end]
        for word in range(words - 1, 0, -1):
            now = after[word] + (after[word, :, 1:] * odds[word]) @ jumps.T
            after[word - 1] = now / now.sum(1, keepdims=True)
        alone = np.einsum("wrp,wrp->wr", before[:-1], after)[:, :, None] + np.float32(1e-30)
        chances = reach * after[:, :, 1:] / alone
        arriving = after[:, :, 1:] * odds / (alone * (1 + (chances * odds).sum(2, keepdims=True)))
        made = before[:-1].reshape(-1, places + 1).T @ arriving.reshape(-1, places) * jumps
        self._counts += np.bincount(kinds.ravel(), made.ravel(), len(_JUMPS))
        return np.asarray(chances.transpose(1, 0, 2))
