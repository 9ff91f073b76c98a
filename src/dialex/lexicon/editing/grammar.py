"""The grammar of pairs that `align` did not tag, and what follows from a person's lemma, part of speech or kind."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from dialex.errors import InputError, warn
from dialex.lexicon.entries.kinds import as_name_or_not
from dialex.lexicon.tagging.carrying import with_tags
from dialex.tagging.taggers import tagger_of
from dialex.tagging.tags import Tag, Tagger, Token
from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.word_classes import word_class
from dialex.workspace.records import LISTED, Entry

_NOUNS = {"NOUN", "PROPN", ""}


class Grammar:
    """A pair with no part of speech would make a homograph of its word. `tagger` is the setting that `align` had."""

    def __init__(self, entries: Iterable[Entry], language: Language, tagger: str) -> None:
        self._entries, self._language, self._setting = entries, language, tagger

    @cached_property
    def _known(self) -> dict[str, Tag]:
        """For each form and lemma, that of its best attested entry."""
        ranked = sorted((e for e in self._entries if word_class(e.pos)), key=lambda entry: (entry.count, entry.score))
        genders = {entry.lemma: entry.gender for entry in ranked if entry.gender and entry.looks_alike}
        tags = {e.standard: Tag(e.lemma, word_class(e.pos), genders.get(e.lemma, ""), e.label) for e in ranked}
        return {tag.lemma: tag._replace(label="") for tag in tags.values()} | tags

    @cached_property
    def _tagger(self) -> Tagger | None:
        try:
            return tagger_of(self._language, self._setting)
        except InputError as error:  # The workspace must open where its pipeline is not installed.
            warn(f"Pairs from corrections may lack a part of speech. {error}")
            return None

    def _tags(self, new: Entry) -> list[Tag]:
        """The text's contexts tell more than a word alone."""
        if new.standard in self._known:
            return [self._known[new.standard]]
        if self._tagger:
            return self._tagger.tagged([list(map(Token.of, new.standard.split()))])[0]
        like = self._known.get(new.lemma)
        return [like._replace(lemma=new.lemma)] if like else []

    def tagged(self, new: Entry) -> Entry:
        """As a word list's pair is, so its words keep their case."""
        if not (tags := self._tags(new)):
            return new
        (found,) = with_tags([new._replace(evidence=LISTED)], {("", new.standard): Counter(tags)}, self._language)
        return found._replace(evidence=new.evidence)


def with_lemma(entry: Entry, lemma: str) -> Entry:
    return entry._replace(lemma=lemma, label="" if word_key(lemma) == entry.key[1] else entry.label)


def with_pos(entry: Entry, pos: str, standard: Language) -> Entry:
    """The tagger's gender and label were those of another word class."""
    classes = {word_class(entry.pos), word_class(pos)}
    if "" not in classes and len(classes) > 1 and not classes <= _NOUNS and classes != {"VERB", "AUX"}:
        entry = entry._replace(gender="", label="")
    return as_name_or_not(entry._replace(pos=pos), word_class(pos) == "PROPN", standard)


def with_kind(entry: Entry, kind: str) -> Entry:
    """The `kind` that a person gave to any entry of its sense tells whether it is a name."""
    is_name, pos = kind == "name", entry.pos
    if pos and is_name != (word_class(pos) == "PROPN"):
        pos = "PROPN" if is_name else "NOUN"
    return entry._replace(is_name=is_name, pos=pos)
