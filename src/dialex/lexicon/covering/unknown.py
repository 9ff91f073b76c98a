"""The words that the lexicon lacks, each with an example."""

from collections import Counter, defaultdict
from heapq import nlargest
from typing import Any

from dialex.lexicon.articles.grouping import collation_in
from dialex.text.normal import lower, word_form
from dialex.workspace.folder import Workspace
from dialex.workspace.names import REJECTED
from dialex.workspace.records import Pair

_GOOD_LENGTH, _LONGEST = 60, 120  # Characters.


def _excerpt(sentence: str, word: str) -> str:
    start = max(0, min(sentence.find(word) - _LONGEST // 2, len(sentence) - _LONGEST))
    text = sentence[start : start + _LONGEST]
    if start:
        text = "… " + (rest if word in (rest := text.partition(" ")[2]) else text)
    if start + _LONGEST < len(sentence):
        text = (rest if word in (rest := text.rpartition(" ")[0]) else text) + " …"
    return text


class UnknownWords:
    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._inside: dict[str, Counter[str]] = defaultdict(Counter)
        """The spellings that stand where no capital is forced."""
        self._examples: dict[str, tuple[int, Pair, str]] = {}

    def add(self, key: str, written: str, sentence: Pair, is_first: bool) -> None:
        self._counts[key] += sentence.repeats
        if not is_first or written == lower(written):
            self._inside[key][written] += 1
        misfit = abs(len(sentence.dialect) - _GOOD_LENGTH)
        if key not in self._examples or misfit < self._examples[key][0]:
            self._examples[key] = misfit, sentence, written

    def commonest(self, top: int, workspace: Workspace) -> list[dict[str, Any]]:
        """The guess is the best candidate under the threshold that no person has turned down."""
        candidates = sorted((e for e in workspace.entries(REJECTED) if not e.status), key=lambda entry: entry.score)
        guesses, found = {entry.key[0]: entry for entry in candidates}, []
        for key in nlargest(top, collation_in(workspace, "dialect").in_order(self._counts), self._counts.__getitem__):
            (_, sentence, written), guess = self._examples[key], guesses.get(key)
            found.append(
                {
                    "word": word_form(max(self._inside[key], key=self._inside[key].__getitem__, default=written)),
                    "count": self._counts[key],
                    "example": _excerpt(sentence.dialect, written),
                    "source": sentence.source,
                    "guess": guess and guess.standard,
                    "guess_score": guess and guess.score,
                }
            )
        return found
