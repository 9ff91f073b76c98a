"""The letters from A to Z, in whatever script."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

from dialex.lexicon.articles.grouping import Article
from dialex.text.collation import Collation

_MOST_LETTERS = 60


def alphabet(articles: Sequence[Article], collation: Collation) -> list[tuple[str, int, int]]:
    """Each letter, with the positions at which its articles begin and end. Too many are joined into ranges."""
    letters, start = list[tuple[str, int, int]](), 0
    for letter, run in groupby(collation.letter(article.headword) for article in articles):
        # Signs sort before the letters or after them, and an address needs one name for each run.
        while any(letter == earlier for earlier, _, _ in letters[-_MOST_LETTERS:]):
            letter += "′"
        letters.append((letter, start, start := start + len(list(run))))
    if len(letters) <= _MOST_LETTERS:
        return letters
    step = ceil(2 * len(letters) / _MOST_LETTERS)
    ranges = (letters[first : first + step] for first in range(0, len(letters), step))
    return [(f"{own[0][0]}–{own[-1][0]}", own[0][1], own[-1][2]) for own in ranges]
