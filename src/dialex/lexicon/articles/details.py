"""What the tagger, word lists and editors say of an article's entries."""

from collections import Counter
from collections.abc import Sequence

from dialex.text.word_classes import name_of
from dialex.workspace.records import DETAILS, Entry, texts_cell

GRAMMAR = ("pos", "gender")
NO_CITATION_FORM = "The texts do not have the citation form, so an inflected form is the headword."
SAME_AS_STANDARD = "the same as in the standard"


def grammar_of(entries: Sequence[Entry]) -> tuple[str, str]:
    """The part of speech and the gender that most of them have."""
    said = (Counter(filter(None, (getattr(entry, name) for entry in entries))) for name in GRAMMAR)
    pos, gender = (max(counts, key=counts.__getitem__, default="") for counts in said)
    return pos, gender


def details_of(entries: Sequence[Entry]) -> dict[str, str]:
    """Those of `DETAILS` that any has, for readers. Spellings of a word repeat them, and each text stands once."""
    said = {name: texts_cell(getattr(entry, name) for entry in entries) for name in DETAILS}
    pos, said["gender"] = grammar_of(entries)
    return {name: text for name, text in (said | {"pos": name_of(pos)}).items() if text}
