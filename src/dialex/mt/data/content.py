"""Signs that a pair's two sides say different things.

None compares the sides' words, nor asks the mining score or the lexicon. All those follow likeness of spelling, and
would keep the pairs that are nearest to the standard, which hides the gap.
"""

import math
from collections.abc import Iterable
from statistics import median_low

from dialex.formats.datasets.segments import Dataset, Segment
from dialex.mining.spelling.numbers import numbers_in
from dialex.mining.texts.documents import LONGEST_SENTENCE

_LEAST_FIGURE = 100  # A smaller number may stand on the other side as a word, which is dialect worth testing.
_SURPLUS_SHARE, _SURPLUS_LETTERS = 0.2, 10  # A stricter limit drops pairs for their choice of words.
_FEWEST_FOR_A_RATIO = 30
_RATIO_STEP = 0.05  # So that a few pairs more or fewer seldom change the choice among the others.


def _letters(text: str) -> int:
    return max(sum(map(str.isalnum, text)), 1)


def _usual_ratio(segments: Iterable[Segment]) -> float:
    """Of the dialect's letters to the standard's."""
    middle = median_low([math.log(_letters(s.dialect) / _letters(s.standard)) for s in segments])
    return math.exp(round(middle / _RATIO_STEP) * _RATIO_STEP)


def _numbers_differ(dialect: str, standard: str) -> bool:
    own, other = numbers_in(dialect).all, numbers_in(standard).all
    return bool(own - other and other - own) or any(n.whole >= _LEAST_FIGURE or n.decimals for n in own ^ other)


def _brackets(text: str) -> int:
    return text.count("(") + text.count("（")


def _flaw(dialect: str, standard: str, ratio: float) -> str:
    if max(len(dialect), len(standard)) > LONGEST_SENTENCE:
        return "too long"
    if _numbers_differ(dialect, standard):
        return "the numbers differ"
    if _brackets(dialect) != _brackets(standard):
        return "one side has more brackets"
    found, expected = _letters(dialect), ratio * _letters(standard)
    is_uneven = abs(found - expected) > max(_SURPLUS_LETTERS, _SURPLUS_SHARE * (found + expected) / 2)
    return "one side is much longer" if is_uneven else ""


def content_flaws(dataset: Dataset) -> dict[tuple[str, str], str]:
    """By variety and sentence: why the two sides may differ in content; empty if nothing suggests so."""
    if not dataset.varieties:
        return {}
    flaws, overall = dict[tuple[str, str], str](), _usual_ratio(dataset.segments)
    for variety in dataset.varieties:
        # Each way of spelling has a length of its own.
        ratio = _usual_ratio(variety.segments) if len(variety.segments) >= _FEWEST_FOR_A_RATIO else overall
        flaws |= {(variety.name, s.sentence): _flaw(s.dialect, s.standard, ratio) for s in variety.segments}
    return flaws
