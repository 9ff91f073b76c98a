"""What it says of two words that they stand in the same sentence pairs, wherever in them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dialex.lexicon.aligning.cognates import Floats
from dialex.lexicon.aligning.grid import Grid, Stack, same_words

_FEWEST_MEETINGS = 3
_INSEPARABLE = 170.0
_CLOSE, _COMMONER = 0.15, 2


class Company:
    def __init__(self, grid: Grid, uses: Sequence[Floats], of_words: NDArray[np.bool_]) -> None:
        """`uses` are those of each side's words, and `of_words` marks the pairs without a number or a mark."""
        met = np.zeros(len(grid), np.float32)
        for stack in grid.stacks:
            shares = [1 / same_words(side).sum(2) for side in (stack.dialect, stack.standard)]
            once = shares[0][:, :, None] * shares[1][:, None] * stack.weight[:, None, None]
            np.add.at(met, stack.cells.ravel(), once.ravel())
        often = met > _FEWEST_MEETINGS - 0.5
        self._uses, self._closeness = uses, np.zeros_like(met)
        both = uses[0][grid.pair_dialect[often]] * uses[1][grid.pair_standard[often]]
        self._closeness[often] = met[often] ** 2 / (both + 1) * of_words[often]
        self.inseparable = np.ones_like(met)
        """By pair, a factor for words that hardly ever stand without each other. Looser company misleads."""
        self.inseparable[often] += _INSEPARABLE * np.minimum(met[often] - 2, 3) * self._closeness[often] ** 6
        self.outdone = [self._outdone(stack) for stack in grid.stacks]
        """By stack and cell, whether a rarer word of the same sentence keeps close company with the other word.

        An auxiliary stands where the other side has its verb, but it is the participle that comes with that verb.
        """

    def _outdone(self, stack: Stack) -> NDArray[np.bool_]:
        closeness, outdone = self._closeness[stack.cells], np.zeros(stack.cells.shape, bool)
        for axis, uses in ((1, self._uses[0][stack.dialect][:, :, None]), (2, self._uses[1][stack.standard][:, None])):
            closest = closeness.argmax(axis, keepdims=True)
            its_uses = np.take_along_axis(np.broadcast_to(uses, closeness.shape), closest, axis)
            outdone |= (np.take_along_axis(closeness, closest, axis) > _CLOSE) & (uses > _COMMONER * its_uses)
        return outdone
