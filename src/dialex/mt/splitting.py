"""Keep what is evaluated apart from what was learnt from."""

import math
from collections.abc import Iterable, Set

from dialex.errors import InputError
from dialex.mt.segments import Dataset, Segment, lot
from dialex.text.normal import digest, sentence_key
from dialex.text.patterns import pattern

TEST_SHARE = 0.2


def _own_marks(segment: Segment) -> set[str]:
    texts = {digest("t", sentence_key(text)) for text in segment[:3] if text}
    return texts | ({digest("g", segment.page)} if segment.page else set())


def _pattern(segment: Segment) -> str:
    return segment.pattern or pattern(segment.dialect, segment.standard)


def marks(segments: Iterable[Segment]) -> set[str]:
    """Hashes by which these segments, their pages and their stub patterns are known again."""
    return {mark for segment in segments for mark in (*_own_marks(segment), _pattern(segment))}


def drawn(units: Iterable[str], share: float, seed: int) -> set[str]:
    """At least one of them."""
    ranked = sorted(set(units), key=lambda unit: lot(seed, f"split {unit}"))
    return set(ranked[: math.ceil(share * len(ranked) - 1e-9)])


def training_part(pool: list[Segment], dataset: Dataset, share: float, seed: int) -> list[Segment]:
    """The pool without a share of those pages that the data set has sentences from. With no pages, by sentence."""
    texts = {text for segment in dataset.segments for text in segment[:2] if text}
    held_out = drawn((segment.unit for segment in pool if not texts.isdisjoint(segment[:2])), share, seed)
    return [segment for segment in pool if segment.unit not in held_out]


def unseen(dataset: Dataset, trained: Set[str]) -> Dataset:
    dataset = dataset.without("in the training part", lambda _, segment: not trained.isdisjoint(_own_marks(segment)))
    dataset = dataset.without("its pattern is in the training part", lambda _, segment: _pattern(segment) in trained)
    if not dataset.varieties:
        raise InputError(
            "All these sentences, or their pages or patterns, were learnt from, so none is left to evaluate on. "
            "Use more data or other data, or a larger --test-share."
        )
    return dataset
