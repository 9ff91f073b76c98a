"""What follows for an entry from a person's lemma, part of speech or kind."""

from collections.abc import Iterable, Mapping

from dialex.text.normal import word_key
from dialex.text.word_classes import word_class
from dialex.workspace.records import Entry

_NOUNS = {"NOUN", "PROPN", ""}


def by_standard_form(entries: Iterable[Entry]) -> dict[str, Entry]:
    """For each form and lemma, the best attested entry that has a part of speech."""
    ranked = sorted((entry for entry in entries if entry.pos), key=lambda entry: (entry.count, entry.score))
    return {e.lemma: e._replace(label="") for e in ranked} | {entry.standard: entry for entry in ranked}


def tagged_like(new: Entry, known: Mapping[str, Entry]) -> Entry:
    """No tagger has seen a pair that a person adds. With no part of speech, it would make a homograph of its word."""
    if not (like := known.get(new.standard) or known.get(new.lemma)):
        return new
    label = like.label if new.standard in known else ""
    return with_pos(new, like.pos)._replace(lemma=like.lemma, gender=like.gender, label=label)


def with_lemma(entry: Entry, lemma: str) -> Entry:
    return entry._replace(lemma=lemma, label="" if word_key(lemma) == entry.key[1] else entry.label)


def with_pos(entry: Entry, pos: str) -> Entry:
    """The tagger's gender and label were those of another word class."""
    classes = {word_class(entry.pos), word_class(pos)}
    if "" not in classes and len(classes) > 1 and not classes <= _NOUNS and classes != {"VERB", "AUX"}:
        entry = entry._replace(gender="", label="")
    is_name, kind = word_class(pos) == "PROPN", entry.kind
    if is_name != (kind == "name") and kind not in ("", "form"):
        kind = "name" if is_name else "sound" if entry.looks_alike else "word"
    return entry._replace(pos=pos, is_name=is_name, kind=kind)


def with_kind(entry: Entry, kind: str) -> Entry:
    """The `kind` that a person gave to any entry of its sense tells whether it is a name."""
    is_name, pos = kind == "name", entry.pos
    if pos and is_name != (word_class(pos) == "PROPN"):
        pos = "PROPN" if is_name else "NOUN"
    return entry._replace(is_name=is_name, pos=pos)
