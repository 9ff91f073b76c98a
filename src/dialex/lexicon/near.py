"""The entries that are spelt nearly like an unseen word."""

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from dialex.text.similarity import outline
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SOUNDS
from dialex.workspace.records import Entry

_NEAR_FROM = 0.8  # One letter in five may differ, and more where the changes are regular in this dialect.
_BEHIND_THE_BEST = 0.1
_MOST_NEAR = 5
_SHORTLIST = 100


class Neighbours:
    def __init__(self, workspace: Workspace, entries: Sequence[Entry]) -> None:
        self._workspace, self._entries = workspace, entries

    @cached_property
    def _sounds(self) -> Sounds:
        return Sounds.from_json(self._workspace.read_json(SOUNDS))

    @cached_property
    def _by_outline(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self._entries:
            for form in entry.key:
                found.setdefault(outline(form), []).append(entry)
        return found

    def of(self, key: str) -> list[Entry]:
        """The nearest first. The word may be a dialect spelling of either side."""
        word, likeness = outline(key), dict[Entry, float]()
        for form, _, _ in extract(
            word, list(self._by_outline), scorer=Indel.normalized_similarity, limit=_SHORTLIST, score_cutoff=0.5
        ):
            for entry in self._by_outline[form]:
                likeness[entry] = max(likeness.get(entry, 0.0), self._sounds.similarity(word, form))
        lowest = max(_NEAR_FROM, max(likeness.values(), default=0.0) - _BEHIND_THE_BEST)
        near = (entry for entry in likeness if likeness[entry] >= lowest)
        return sorted(near, key=lambda entry: (-likeness[entry], -entry.count, entry.key))[:_MOST_NEAR]
