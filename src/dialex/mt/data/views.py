"""CODET's ways to compare varieties that cover different sentences."""

from collections import Counter
from typing import Literal, TypeAlias

from dialex.errors import InputError
from dialex.formats.datasets.segments import Dataset

View: TypeAlias = Literal["all", "common", "nearly-common", "draws"]

COVERAGE = 0.9
DRAWS = DRAW_SIZE = 100


def in_view(dataset: Dataset, view: View, coverage: float) -> Dataset:
    """The segments that the view uses. The draws themselves are made when they are scored."""
    if view == "all":
        return dataset
    sizes = {variety.name: len(variety.segments) for variety in dataset.varieties}
    if view == "draws":
        rest = dataset.without(f"fewer than {DRAW_SIZE} sentences", lambda variety, _: sizes[variety.name] < DRAW_SIZE)
        remedy = f"No variety has {DRAW_SIZE} sentences to draw. Use --view all."
    else:
        share = 1 if view == "common" else coverage
        needed = {corpus: share * len(varieties) - 1e-9 for corpus, varieties in dataset.corpora().items()}
        found = Counter((v.corpus, segment.sentence) for v in dataset.varieties for segment in v.segments)
        reason = f"not common to {share:.0%} of the varieties"
        rest = dataset.without(reason, lambda v, segment: found[v.corpus, segment.sentence] < needed[v.corpus])
        smallest = min(sizes, key=sizes.__getitem__)
        remedy = (
            f"No sentence is common to {share:.0%} of the varieties; the smallest, {smallest}, has {sizes[smallest]}. "
            "Use --view nearly-common with a lower --coverage, or choose varieties with --variety."
        )
    if not rest.varieties:
        raise InputError(remedy)
    return rest
