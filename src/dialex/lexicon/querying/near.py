"""The entries that are spelt nearly like an unseen word, or have its letters. A page does the same in near.js."""

from collections.abc import Callable, Container
from functools import cached_property
from itertools import islice

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from dialex.lexicon.querying.index import Index
from dialex.lexicon.selecting import Wanted, match_order
from dialex.text.normal import fold
from dialex.text.similarity import SoundClasses, outline
from dialex.text.sounds import Sounds
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SOUNDS
from dialex.workspace.records import Entry

NEAR_FROM = 0.8  # One letter in five may differ, and more where the changes are regular in this dialect.
BEHIND_THE_BEST = 0.1
MOST_NEAR = 5
SHORTLIST = 100
SHORTLIST_FROM = 0.5
READ_ALIKE = 0.9
RETYPED = 2.0
"""The likeness of a word that is only typed without its accents. It leaves all others behind."""
MOST_CONTAINING = 10


def typing_habits(workspace: Workspace) -> dict[str, str]:
    """Spellings of an outline that people type for others: `ae` for the `a` of `ä`, or a dotless Arabic letter."""
    habits: dict[str, str] = {}
    for language in (workspace.dialect, workspace.standard):
        habits |= {fold(typed): fold(letter) for letter, typed in language.typed_as.items()}
        habits |= {fold(letter): fold(usual) for letter, usual in language.same_letters.items()}
    return {typed: meant for typed, meant in sorted(habits.items()) if typed != meant}


def same_sounds(workspace: Workspace) -> dict[str, str]:
    """Spellings that are read alike, such as `scht` and `st`. Who writes by ear may choose either."""
    spellings = workspace.dialect.same_sounds | workspace.standard.same_sounds
    return {fold(spelling): fold(sound) for spelling, sound in sorted(spellings.items())}


def _is_plain(key: str) -> bool:
    """Who types no accent may have none to type. Who types one means it."""
    return fold(key) == key.replace("'", "")


class Neighbours:
    def __init__(self, workspace: Workspace, index: Index, wanted: Wanted) -> None:
        self._workspace, self._index, self._wanted = workspace, index, wanted
        self._as_meant = SoundClasses(typing_habits(workspace))
        self._as_read = SoundClasses(same_sounds(workspace))

    @cached_property
    def _sounds(self) -> Sounds:
        return Sounds.from_json(self._workspace.read_json(SOUNDS))

    @cached_property
    def _outlines(self) -> list[str]:
        return self._index.outlines()

    def _entries(self, form: str) -> list[Entry]:
        return self._wanted.among(self._index.with_outline(form))

    def _likeness(self, word: str, form: str, is_plain: bool) -> float:
        typed, listed = self._as_meant(word), self._as_meant(form)
        if typed == listed:
            return RETYPED if is_plain else 1.0
        return max(self._sounds.similarity(word, form), READ_ALIKE * (self._as_read(typed) == self._as_read(listed)))

    def _likenesses(self, key: str) -> dict[str, float]:
        word, is_plain = outline(key), _is_plain(key)
        close = extract(
            word, self._outlines, scorer=Indel.normalized_similarity, limit=None, score_cutoff=SHORTLIST_FROM
        )
        ranked = (form for _, form in sorted((-score, form) for form, score, _ in close))
        shortlist = islice(filter(self._entries, ranked), SHORTLIST)
        return {form: self._likeness(word, form, is_plain) for form in shortlist}

    def of(self, key: str) -> list[Entry]:
        """The nearest first. The word may be a dialect spelling of either side."""
        likeness = dict[Entry, float]()
        for form, alike in self._likenesses(key).items():
            for entry in self._entries(form):
                likeness[entry] = max(likeness.get(entry, 0.0), alike)
        best = max(likeness.values(), default=0.0)
        near = (entry for entry in likeness if likeness[entry] >= max(NEAR_FROM, best - BEHIND_THE_BEST))
        return sorted(near, key=lambda e: (-likeness[e], match_order(e)))[: None if best == RETYPED else MOST_NEAR]

    def containing(self, key: str, but: Container[Entry]) -> list[Entry]:
        """Words that begin with its letters, and then those that have them inside. Short ones come first."""
        entries_of: Callable[[str], list[Entry]]
        if _is_plain(key):
            wanted, names, entries_of = self._as_meant(outline(key)), self._outlines, self._index.with_outline
            texts = self._as_meant(" \n".join(names)).split(" \n")
        else:
            wanted, entries_of = key, self._index.with_words
            names = texts = list(self._index.words())
        having = ((text, name) for text, name in zip(texts, names, strict=False) if wanted and wanted in text)
        found: dict[Entry, None] = {}
        for *_, name in sorted((not text.startswith(wanted), len(text), name) for text, name in having):
            own = sorted(self._wanted.among(entries_of(name)), key=match_order)
            found |= dict.fromkeys(entry for entry in own if entry not in but)
            if len(found) >= MOST_CONTAINING:
                break
        return list(found)[:MOST_CONTAINING]
