"""Running text, however its lines were broken, and its sentences."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from dialex.errors import warn
from dialex.formats.reading.lines import read_as
from dialex.formats.reading.recognising import SRT, WEBVTT, Format
from dialex.formats.texts.subtitles import spoken
from dialex.formats.texts.wrapping import unwrapped
from dialex.text.languages import Language
from dialex.text.sentences import split_sentences
from dialex.text.stops import StopCounts, Stops
from dialex.text.tokens import words

SUBTITLES = SRT, WEBVTT
_LONGEST_SENTENCE = 1000  # Characters. What is longer has lost its stops, and would make no example.
_PIECES = re.compile(r"\S.{0,249}(?= |$)|\S{250}")


def paragraphs_in(lines: Sequence[str], form: Format | None, path: Path, dropped: Counter[str]) -> list[str] | None:
    """Those of subtitles or of wrapped prose, and what is no text in `dropped`. None where a line stands for itself."""
    if form:
        return spoken(lines, form, path, dropped)
    if paragraphs := unwrapped(lines, dropped):
        warn(f"{path} is wrapped prose, so its {len(lines):,} lines are joined into paragraphs.")
    return paragraphs


def splitter_for(paragraphs: Sequence[str], language: Language, standard: Language) -> Callable[[str], list[str]]:
    """From a paragraph to its sentences, with abbreviations that are learnt from all of them."""
    (counts := StopCounts()).count(paragraphs)
    stops = Stops.of(language, standard, counts, Counter(chain.from_iterable(map(words, paragraphs))))

    def sentences(paragraph: str) -> list[str]:
        found = split_sentences(paragraph, stops)
        return [piece for one in found for piece in (_PIECES.findall(one) if len(one) > _LONGEST_SENTENCE else [one])]

    return sentences


def read_sentences(path: Path, language: Language, standard: Language, dropped: Counter[str]) -> list[str]:
    """A file with a sentence a line is left as it is."""
    form, lines = read_as(path, *SUBTITLES)
    if (paragraphs := paragraphs_in(lines, form, path, dropped)) is None:
        return lines
    return list(chain.from_iterable(map(splitter_for(paragraphs, language, standard), paragraphs)))
