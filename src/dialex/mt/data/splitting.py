"""Keep what is evaluated apart from what was learnt from."""

import math
from collections.abc import Callable, Iterable, Sequence, Set
from itertools import chain

from dialex.errors import InputError
from dialex.formats.datasets.segments import Dataset, Segment, lot
from dialex.text.normal import digest, sentence_key
from dialex.text.patterns import pattern
from dialex.text.tokens import words
from dialex.workspace.unpaired import Unpaired

TEST_SHARE = 0.2
_SHARED_RUN = 4  # Words.


def text_mark(text: str) -> str:
    return digest("t", sentence_key(text))


def _own_marks(segment: Segment) -> set[str]:
    texts = {text_mark(text) for text in (*segment[:3], *segment.others) if text}
    return texts | ({digest("g", segment.page)} if segment.page else set())


def _frame(segment: Segment) -> set[str]:
    """The sentence without any capitalised word, if enough is left. Only page titles would tell which are names."""
    frame = ["_" if word[0].isupper() else word for word in words(segment.dialect)]
    return {digest("m", *frame)} if 3 <= len(frame) - frame.count("_") < len(frame) else set()


def _patterns(segment: Segment) -> set[str]:
    return {segment.pattern} if segment.pattern else {pattern(segment.dialect, segment.standard), *_frame(segment)}


def marks(segments: Iterable[Segment]) -> set[str]:
    """Hashes by which these segments, their pages and their stub patterns are known again, in any data."""
    found = ((_own_marks(s), _patterns(s), _patterns(s._replace(pattern=""))) for s in segments)
    return set().union(*chain.from_iterable(found))


def drawn(units: Iterable[str], share: float, seed: int) -> set[str]:
    """At least one of them."""
    ranked = sorted(set(units), key=lambda unit: lot(seed, f"split {unit}"))
    return set(ranked[: math.ceil(share * len(ranked) - 1e-9)])


def training_part(pool: list[Segment], dataset: Dataset, share: float, seed: int) -> list[Segment]:
    """The pool without a share of those pages that the data set has sentences from. With no pages, by sentence."""
    texts = {text for segment in dataset.segments for text in segment[:2] if text}
    held_out = drawn((segment.unit for segment in pool if not texts.isdisjoint(segment[:2])), share, seed)
    return [segment for segment in pool if segment.unit not in held_out]


def _runs(text: str, sizes: Iterable[int]) -> set[tuple[str, ...]]:
    keys = tuple(map(sentence_key, words(text)))
    return {keys[start : start + size] for size in sizes for start in range(len(keys) - size + 1)}


def _longest_runs(text: str) -> set[tuple[str, ...]]:
    return _runs(text, [min(len(words(text)), _SHARED_RUN)]) - {()}


def _texts(scored: Sequence[Segment]) -> set[str]:
    return {text for segment in scored for text in (*segment[:3], *segment.others) if text}


def apartness(scored: Sequence[Segment]) -> Callable[[str], bool]:
    """Tells that a text has no run of words from a sentence that is scored, however it is cut."""
    parts = set().union(*(_runs(text, range(1, _SHARED_RUN + 1)) for text in _texts(scored)))
    wholes = set().union(*map(_longest_runs, _texts(scored)))
    return lambda text: _longest_runs(text).isdisjoint(parts) and wholes.isdisjoint(_runs(text, range(1, _SHARED_RUN)))


def apart_from(scored: Sequence[Segment], unpaired: Unpaired) -> Unpaired:
    """Without those pages and sentences."""
    pages, is_apart = {segment.page for segment in scored if segment.page}, apartness(scored)
    wholes = set().union(*map(_longest_runs, _texts(scored)))
    return Unpaired(
        [row for row in unpaired.sentences if row.dialect_title not in pages and is_apart(row.dialect)],
        [page for page in unpaired.pages if page.title not in pages],
        [row for row in unpaired.listed if _longest_runs(row.dialect).isdisjoint(wholes)],
    )


def is_seen(segment: Segment, known: Set[str]) -> bool:
    """Whether one of its texts, or its page, has one of these marks."""
    return not known.isdisjoint(_own_marks(segment))


def has_seen_pattern(segment: Segment, known: Set[str]) -> bool:
    return not known.isdisjoint(_patterns(segment))


def unseen(dataset: Dataset, trained: Set[str]) -> Dataset:
    dataset = dataset.without("in the training part", lambda _, segment: is_seen(segment, trained))
    dataset = dataset.without("its pattern is in the training part", lambda _, s: has_seen_pattern(s, trained))
    if not dataset.varieties:
        raise InputError(
            "All these sentences, or their pages or patterns, were learnt from, so none is left to evaluate on. "
            "Use more data or other data, or a larger --test-share."
        )
    return dataset
