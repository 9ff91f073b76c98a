"""Word alignment without a model.

Each word pair has odds of being linked, from its spelling and from how often it was linked in other sentences. Position
and linked neighbours scale the odds, words compete for partners or stay alone, and the links give the next round's
counts and sound correspondences.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from dialex.lexicon.grid import PADDING, Grid, Stack, repeats
from dialex.lexicon.rows import Links, Row
from dialex.progress import Progress, silent, tracked
from dialex.text.similarity import outline, skeleton
from dialex.text.sounds import Sounds
from dialex.text.tokens import is_word

Floats: TypeAlias = NDArray[np.float32]

ROUNDS = 4
LINK_FROM = 0.5
_PAIRS_AT_ONCE = 500_000
_UNRELATED = 0.02  # The chance that two words of a sentence pair are linked, if nothing speaks for it.
_PRIOR_WITNESSES = 1.0  # Spelling counts as much as this many other sentences.
_NEIGHBOUR = 2.0  # Log-odds from a linked neighbour on the diagonal, on each side.
_DRIFT = 2.0  # Log-odds lost between opposite ends of the two sentences.
_CASE_DIFFERS = 0.7
_MODEL = 5.0  # Log-odds from a model's link of probability 1.
_NOT_BY_MODEL = -1.5


def _likeness(grid: Grid) -> Floats:
    likeness = np.zeros(len(grid), np.float32)
    for form in (outline, skeleton):
        dialect, standard = (np.array([form(w) for w in side.words], object) for side in (grid.dialect, grid.standard))
        for start in range(0, len(grid), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            words = dialect[grid.pair_dialect[part]].tolist(), standard[grid.pair_standard[part]].tolist()
            likeness[part] += cpdist(*words, scorer=Indel.normalized_similarity) / 2
    return likeness


def _chance_by_spelling(likeness: Floats, letters: Floats, uses: Floats) -> Floats:
    """Short words look alike by accident, so the same likeness says less of them. A frequent word meets many
    strangers, so any one of them is less likely its partner."""
    odds = np.log(_UNRELATED) + np.maximum(likeness - 0.42, 0) * np.minimum(5 + 2 * letters, 19)
    odds -= 0.5 * np.log(np.clip(uses, 1, 50)) * (likeness < 0.6)
    return np.asarray(1 / (1 + np.exp(-odds)), np.float32)


def _compete(odds: Floats) -> Floats:
    """Link probabilities where each word takes one partner at most: belief propagation on the matching."""
    from_standard = odds
    for _ in range(4):
        from_dialect = odds / (1 + np.maximum(from_standard.sum(2, keepdims=True) - from_standard, 0))
        from_standard = odds / (1 + np.maximum(from_dialect.sum(1, keepdims=True) - from_dialect, 0))
    return np.asarray(from_standard / (1 + from_standard.sum(2, keepdims=True)))


def _position(stack: Stack, previous: Floats | None) -> Floats:
    """Log-odds from lying near the diagonal, agreeing in case, and standing next to last round's links."""
    places = []
    for words in (stack.dialect, stack.standard):
        lengths = (words != PADDING).sum(1, keepdims=True)
        places.append(((np.arange(words.shape[1]) + 0.5) / lengths).astype(np.float32))
    odds = 0.3 - _DRIFT * np.abs(places[0][:, :, None] - places[1][:, None, :])
    odds[:, 1:, 1:] -= _CASE_DIFFERS * (stack.dialect_capitals[:, 1:, None] != stack.standard_capitals[:, None, 1:])
    if previous is not None:
        odds[:, 1:, 1:] += _NEIGHBOUR * previous[:, :-1, :-1]
        odds[:, :-1, :-1] += _NEIGHBOUR * previous[:, 1:, 1:]
        odds[:, 0, 0] += _NEIGHBOUR / 2
    return np.asarray(odds, np.float32)


class SpellingAligner:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._grid = grid = Grid(rows)
        self.sounds = Sounds()
        are_words = [np.array([is_word(word) for word in side.words]) for side in (grid.dialect, grid.standard)]
        self._of_words = are_words[0][grid.pair_dialect] & are_words[1][grid.pair_standard]
        lengths = [np.array([len(word) for word in side.words], np.float32) for side in (grid.dialect, grid.standard)]
        self._letters = np.minimum(lengths[0][grid.pair_dialect], lengths[1][grid.pair_standard])
        self._likeness = _likeness(grid)
        # Numbers and punctuation are the same or they are not: 1871 is no spelling of 1971.
        self._likeness[~self._of_words & (self._likeness < 1)] = 0
        self._forbidden = (self._letters == 0) | (are_words[0][grid.pair_dialect] != are_words[1][grid.pair_standard])
        self._probabilities: list[Floats | None] = [None] * len(grid.stacks)
        self._linked = np.zeros(len(grid), np.float32)
        self._count_meetings()

    def _meetings(self, stack: Stack) -> Floats:
        """Each cell's share of its row's chances to link its two words. Twice against thrice makes two chances."""
        most = np.maximum(repeats(stack.dialect)[:, :, None], repeats(stack.standard)[:, None, :])
        return np.asarray(stack.weight[:, None, None] / most, np.float32)

    def _count_meetings(self) -> None:
        grid = self._grid
        self._met = np.zeros(len(grid), np.float32)
        dialect, standard = (np.zeros(len(side.words), np.float32) for side in (grid.dialect, grid.standard))
        for stack in grid.stacks:
            np.add.at(self._met, stack.cells.ravel(), self._meetings(stack).ravel())
            for totals, words in ((dialect, stack.dialect), (standard, stack.standard)):
                np.add.at(totals, words.ravel(), np.repeat(stack.weight, words.shape[1]))
        self._uses = np.maximum(dialect[grid.pair_dialect], standard[grid.pair_standard])
        # Dice's coefficient, less the one meeting that any two words of a sentence pair have.
        again = np.maximum(self._met - 1, 0)
        dice = np.minimum(2 * again / np.maximum(dialect[grid.pair_dialect] + standard[grid.pair_standard] - 2, 1), 1)
        self._keeping_company = dice**2 * again / (again + 1)

    def _learn_sounds(self) -> None:
        grid = self._grid

        def words(pairs: NDArray[np.bool_]) -> list[tuple[str, str]]:
            numbers = zip(grid.pair_dialect[pairs].tolist(), grid.pair_standard[pairs].tolist(), strict=True)
            return [(grid.dialect.words[d], grid.standard.words[s]) for d, s in numbers]

        linked_share = self._linked / np.maximum(self._met, 1e-6)
        self.sounds = Sounds.learn(words(self._of_words & (linked_share > 0.7) & (self._likeness > 0.5)))
        # Correspondences are slow to apply, and matter only where a link is in doubt.
        doubtful = self._of_words & (linked_share > 0.03) & (self._likeness > 0.35) & (self._likeness < 0.9)
        forgiving = [self.sounds.similarity(*pair) for pair in words(doubtful)]
        self._likeness[doubtful] = np.maximum(self._likeness[doubtful], forgiving)

    def _round(self, hints: Mapping[int, Links]) -> None:
        prior = np.maximum(_chance_by_spelling(self._likeness, self._letters, self._uses), self._keeping_company)
        linked = np.zeros_like(self._linked)
        for number, stack in enumerate(self._grid.stacks):
            previous, chance = self._probabilities[number], prior[stack.cells]
            weight = stack.weight[:, None, None]
            if previous is not None:
                # Without this row's own pattern, or a rare pair would be its own witness.
                others = np.maximum(self._met[stack.cells] - 1, 0)
                others_linked = np.clip(self._linked[stack.cells] - previous, 0, others)
                chance = (others_linked + _PRIOR_WITNESSES * chance) / (others + _PRIOR_WITNESSES)
            chance = np.clip(chance, self._keeping_company[stack.cells], 0.995)
            odds = chance / (1 - chance) * np.exp(_position(stack, previous) + _hinted(stack, hints))
            odds[self._forbidden[stack.cells]] = 0
            self._probabilities[number] = probabilities = _compete(odds)
            np.add.at(linked, stack.cells.ravel(), (probabilities * weight).ravel())
        self._linked = linked

    def align(self, progress: Progress = silent) -> list[Links]:
        for number in tracked(range(ROUNDS), "Aligning by spelling", ROUNDS, progress):
            self._round({})
            if number == 1:
                self._learn_sounds()
        return self._links()

    def realign(self, hints: Mapping[int, Links]) -> list[Links]:
        """Go on from `align`, with a model's links for some rows as further evidence."""
        for _ in range(2):
            self._round(hints)
        return self._links()

    def _links(self) -> list[Links]:
        links: list[Links] = [{} for _ in self._rows]
        for stack, probabilities in zip(self._grid.stacks, self._probabilities, strict=True):
            assert probabilities is not None
            layer, i, j = np.nonzero(probabilities > LINK_FROM)
            columns = stack.rows[layer], i, j, probabilities[layer, i, j]
            for row, d, s, probability in zip(*(column.tolist() for column in columns), strict=True):
                links[row][d, s] = probability
        return links


def _hinted(stack: Stack, hints: Mapping[int, Links]) -> Floats | float:
    if not hints:
        return 0.0
    odds = np.zeros(stack.cells.shape, np.float32)
    for layer, row in enumerate(stack.rows.tolist()):
        if row in hints:
            odds[layer] = _NOT_BY_MODEL
            for (i, j), probability in hints[row].items():
                odds[layer, i, j] += (_MODEL - _NOT_BY_MODEL) * probability
    return odds
