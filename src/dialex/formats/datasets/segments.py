"""What is evaluated: varieties, each a list of dialect sentences with their standard twins or gold references."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from dialex.grouping import grouped
from dialex.text.normal import digest

UNMARKED = "unmarked"
"""The variety of sentences that name none, where others do."""


class Segment(NamedTuple):
    dialect: str
    standard: str = ""
    reference: str = ""
    sentence: str = ""
    """The same in all the varieties that render this sentence."""
    page: str = ""
    pattern: str = ""
    others: tuple[str, ...] = ()
    """Further gold references."""
    line: int = 0
    """Its place among its file's lines or rows, from 1."""

    def with_references(self, references: Iterable[str]) -> "Segment":
        """An empty one is one that the sentence lacks."""
        first, *others = [text for text in references if text] or [""]
        return self._replace(reference=first, others=tuple(others))

    @property
    def unit(self) -> str:
        """Segments that share this are not independent, so they are resampled, and held out, together."""
        return self.page or self.standard or self.reference or self.dialect


@dataclass(frozen=True)
class Variety:
    name: str
    segments: list[Segment]
    corpus: str = ""
    """Varieties are compared only within one corpus, such as one language of CODET."""
    language: str = ""
    """The standard's code, if it is known."""
    reference_language: str = ""
    regions: dict[str, str] = field(default_factory=dict)
    """By level, as in {"canton": "AG"}."""
    is_standard: bool = False
    dialect: str = ""
    """The code or the name of the dialect that it belongs to, if that is known."""
    file: Path | None = None
    lines: int = 0
    """How many lines or rows that file has."""

    def with_each(self, change: Callable[[Segment], Segment]) -> "Variety":
        return replace(self, segments=list(map(change, self.segments)))

    @property
    def has_gold(self) -> bool:
        return any(segment.reference for segment in self.segments)


@dataclass
class Dataset:
    kind: str
    varieties: list[Variety] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """Segments, by reason."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Whole varieties and files, each with its reason."""
    training: list[Segment] = field(default_factory=list)
    """Pairs that the data itself sets aside for learning."""
    into_dialect: bool = False
    """Whether it is turned round: each segment's `dialect` is then the standard, and its `reference` the dialect."""

    @property
    def segments(self) -> list[Segment]:
        return [segment for variety in self.varieties for segment in variety.segments]

    def corpora(self) -> dict[str, list[Variety]]:
        return grouped(self.varieties, lambda variety: variety.corpus)

    def without(self, reason: str, is_dropped: Callable[[Variety, Segment], bool]) -> "Dataset":
        """Counts what goes, and names each variety that is left with nothing."""
        rest = replace(self, varieties=[], dropped=Counter(self.dropped), skipped=dict(self.skipped))
        for variety in self.varieties:
            kept = [segment for segment in variety.segments if not is_dropped(variety, segment)]
            rest.dropped += Counter({reason: len(variety.segments) - len(kept)})
            if kept:
                rest.varieties.append(replace(variety, segments=kept))
            else:
                rest.skipped[variety.name] = reason
        return rest


def identified(segments: Iterable[Segment]) -> Iterator[Segment]:
    """For data with no line numbers in common: the nth rendering of one standard text is one sentence."""
    seen: Counter[str] = Counter()
    for segment in segments:
        text = segment.standard or segment.reference or segment.dialect
        seen[text] += 1
        yield segment._replace(sentence=f"{seen[text]} {text}")


def lot(seed: int, text: str) -> str:
    """A random rank that depends on nothing else in the data."""
    return digest("", str(seed), text)
