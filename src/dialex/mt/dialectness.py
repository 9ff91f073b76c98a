"""AraBench's dialectness level (Sajjad et al. 2020): the percentage of word tokens that a standard vocabulary lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.datasets.segments import Dataset, Variety
from dialex.formats.reading.lines import read_lines
from dialex.formats.tables.in_memory import File, as_lines, as_paths, as_paths_beside
from dialex.formats.word_lists.vocabularies import read_vocabulary
from dialex.mt.data.datasets import read_dataset
from dialex.mt.data.mined import dataset_of
from dialex.results import Result
from dialex.text.codes import is_arabic
from dialex.text.languages import UNKNOWN
from dialex.text.normal import clean, lower, nfc, word_form
from dialex.text.tokens import words
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.records import DECIMALS, frame_of_rows

if TYPE_CHECKING:
    import pandas as pd

NOT_ARABENCH = (
    "The vocabulary is the data's own standard side, so dialectness is not AraBench's figure: the less data, the "
    "higher it is. See --vocabulary."
)

_ARABIC = re.compile("[\u0600-\u06ff]")
_ARABIC_MARKS = re.compile("[\u0610-\u061a\u064b-\u065f\u0670\u0640]")
_ARABIC_LETTERS = str.maketrans("أإآٱءؤئىة" + "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "ا" * 7 + "يه" + "0123456789" * 2)
_RUNNING_TEXT = 3  # Words a line, above which a vocabulary file is no word list.
_SURE_TO_HOLD_A_NEW_WORD = 200  # Words.


def word_tokens(text: str, language: str) -> list[str]:
    """In lower case. Kurdish and Persian keep their letters: the differences that Arabic drops matter there."""
    if _ARABIC.search(text) and (not language or is_arabic(language)):
        text = _ARABIC_MARKS.sub("", nfc(text)).translate(_ARABIC_LETTERS)
    return [lower(word_form(word)) for word in words(text)]


@dataclass(frozen=True)
class Dialectness(Result):
    results: list[dict[str, Any]]
    """A row a variety, with its `level` and its corpus's `vocabulary_size` and `floor`."""
    dropped: dict[str, int]
    skipped: dict[str, str]

    @property
    def table(self) -> "pd.DataFrame":
        return frame_of_rows(self.results)


def _percent(missing: int, total: int) -> float | None:
    return round(100 * missing / total, DECIMALS) if total else None


class _Vocabulary:
    """Knows in how many distinct lines each word stands, so that any one line can be held out."""

    def __init__(self, lines: Iterable[str], language: str) -> None:
        self.language = language
        self.lines = Counter[str]()
        self._tokens = Counter[str]()
        self._size = 0
        for line in set(lines):
            tokens = word_tokens(line, language)
            self.lines.update(set(tokens))
            self._tokens.update(tokens)
            self._size += bool(tokens)

    def level(self, texts: Iterable[str]) -> tuple[float | None, int]:
        tokens = [token for text in texts for token in word_tokens(text, self.language)]
        return _percent(sum(token not in self.lines for token in tokens), len(tokens)), len(tokens)

    def level_without_twins(self, variety: Variety) -> float | None:
        missing = total = 0
        for segment in variety.segments:
            twin = set(word_tokens(segment.dialect if variety.is_standard else segment.standard, self.language))
            tokens = word_tokens(segment.dialect, self.language)
            missing += sum(self.lines[token] <= (token in twin) for token in tokens)
            total += len(tokens)
        return _percent(missing, total)

    def own_floor(self) -> float | None:
        """The level of each line against all the others."""
        return _percent(sum(n for word, n in self._tokens.items() if self.lines[word] == 1), self._tokens.total())

    @property
    def is_running_text(self) -> bool:
        return self._tokens.total() > _RUNNING_TEXT * self._size


def _standard_side(varieties: list[Variety]) -> set[str]:
    return {s.dialect if v.is_standard else s.standard for v in varieties for s in v.segments} - {""}


def levels(
    dataset: Dataset, files: Sequence[Path], held_out: Path | None = None, whole: Dataset | None = None
) -> list[dict[str, Any]]:
    """No row for a variety that has neither a vocabulary nor a standard side.

    If `dataset` is a sample of `whole`, the standard side is that of the whole, so that its size moves no level.
    """
    unseen = read_lines(held_out) if held_out else []
    rows = []
    for language in dict.fromkeys(variety.language for variety in dataset.varieties):
        varieties = [variety for variety in dataset.varieties if variety.language == language]
        standard = _standard_side([v for v in (whole or dataset).varieties if v.language == language])
        given = [line.text for path in files for line in read_vocabulary(path, (UNKNOWN, language or UNKNOWN))]
        vocabulary = _Vocabulary(given if files else standard, language)
        if files and not vocabulary.lines:
            raise InputError(f"{files[0]} holds no words. --vocabulary takes a word list or running text.")
        if not vocabulary.lines:
            continue
        floor = _floor(vocabulary, unseen or (standard - set(map(clean, given)) if files else []), bool(files))
        for variety in varieties:
            level, tokens = vocabulary.level(segment.dialect for segment in variety.segments)
            row = {"variety": variety.name, "corpus": variety.corpus, "n": len(variety.segments), "tokens": tokens}
            row |= {"level": level, "floor": floor, "vocabulary_size": len(vocabulary.lines)}
            rows.append(row | {"level_without_twin": None if files else vocabulary.level_without_twins(variety)})
    if rows and not files:
        warn(NOT_ARABENCH)
    return rows


def _floor(vocabulary: _Vocabulary, unseen: Iterable[str], is_given: bool) -> float | None:
    if unseen:
        level, tokens = vocabulary.level(unseen)
        if level == 0 and tokens >= _SURE_TO_HOLD_A_NEW_WORD:
            warn(
                "The vocabulary has every word of the standard text, so it was probably made from it, and the floor "
                "is too low. Give other standard text to `dialex dialectness --held-out FILE`."
            )
        return level
    if not is_given or vocabulary.is_running_text:
        return vocabulary.own_floor()
    warn("There is no standard text outside the vocabulary, so the floor is unknown. Give some with --held-out FILE.")
    return None


@public
def dialectness(
    data: File | None = None,
    *,
    vocabulary: File | None = None,
    standard: File | None = None,
    held_out: File | None = None,
    split: str | None = None,
    workspace: Where = None,
    encoding: str | None = None,
) -> Dialectness:
    """The level of each variety of `data`, or of the workspace's bitext. The arguments are the flags."""
    if paths := as_paths(data) if standard is None or data is None else as_paths_beside(data, standard):
        dataset = read_dataset(paths, None if standard is None else as_lines(standard), None, split)
    elif standard is not None or split:
        raise InputError("--standard and --split go with DATA. Name the dialect's file or folder.")
    else:
        found = Workspace.find(workspace)
        dataset = dataset_of(found.pairs(), found)
    rows = levels(dataset, as_paths(vocabulary, None), None if held_out is None else as_lines(held_out))
    if not rows:
        raise InputError(
            "The data has no standard side. Give a word list or standard text with --vocabulary FILE, such as "
            "a workspace's standard-words.tsv."
        )
    measured = {row["variety"] for row in rows}
    unmeasured = {v.name: "no standard side and no --vocabulary" for v in dataset.varieties if v.name not in measured}
    return Dialectness(rows, dict(dataset.dropped), dataset.skipped | unmeasured)
