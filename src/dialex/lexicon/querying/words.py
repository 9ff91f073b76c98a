"""What a search knows of each word. `lookup` and the pages read the same two tables."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import log
from typing import NamedTuple

from dialex.grouping import grouped
from dialex.lexicon.articles.headwords import is_citation_form
from dialex.lexicon.querying.attestations import Concordance
from dialex.lexicon.querying.untranslated import TextWord
from dialex.text.normal import word_key
from dialex.text.tokens import is_word
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SAME, SAME_PROPOSED
from dialex.workspace.records import INFERRED, Entry


class Word(NamedTuple):
    """The positions of the entries that a word finds."""

    dialect: list[int]
    standard: list[int]
    """As their form or their lemma."""


def word_table(entries: Sequence[Entry]) -> dict[str, Word]:
    """By key. A headword that a person chose may be no entry's spelling, and then stands for the citation form."""
    words = defaultdict[str, Word](lambda: Word([], []))
    for number, entry in enumerate(entries):
        dialect, standard = entry.key
        words[dialect].dialect.append(number)
        for key in {standard, word_key(entry.lemma)}:
            words[key].standard.append(number)
    for own in grouped(range(len(entries)), lambda number: entries[number].article).values():
        if (key := word_key(entries[own[0]].headword)) not in (entries[number].key[0] for number in own):
            words[key].dialect.extend([number for number in own if is_citation_form(entries[number])] or own)
    return {key: word for key, word in words.items() if key}


def _lean(dialect: int, standard: int) -> int:
    """Log odds in tenths, so that a browser adds them up alike."""
    return round(10 * log((dialect + 0.1) / (standard + 0.1)))


class Usage(NamedTuple):
    """Of a word, whether or not it has an entry."""

    lean: int = 1
    """How much it speaks for a sentence being in the dialect. A word that nobody wrote does so a little."""
    dialect: int = 0
    standard: int = 0
    """Its uses on each side of the distinct pairs."""
    same: int = 0
    """How many of those are linked to each other."""
    in_text: int = 0
    taken_for: str = ""
    dialect_parts: Sequence[str] = ()
    standard_parts: Sequence[str] = ()
    """The keys of its stem and its clitics."""


def same_readings(workspace: Workspace) -> list[Entry]:
    """All that are the same as in the standard, also of words that are never spelt otherwise and so have no article."""
    threshold = workspace.step("align")["settings"]["threshold"]
    rejected = (
        {e.key for e in workspace.entries(SAME) if e.status == "rejected"} if workspace.file(SAME).exists() else ()
    )
    return [e for e in workspace.same_entries(SAME_PROPOSED) if e.standing >= threshold and e.key not in rejected]


def usage_table(
    workspace: Workspace,
    entries: Sequence[Entry],
    corpus: Concordance,
    in_text: Mapping[str, TextWord],
    only: Collection[str] | None = None,
) -> dict[str, Usage]:
    """By key. With the ids of `only` some pairs, it gives away no word of the others."""
    uses, readings = corpus.word_counts(only), (*same_readings(workspace), *entries)
    same = {entry.key[0]: entry.count for entry in readings if entry.is_same and entry.evidence != INFERRED}
    parts = [
        {word_key(token): splits.keys_in(token) for token in written if word_key(token) in splits.parts}
        for side, splits in enumerate(corpus.splits)
        for written in [splits.parts if only is None else corpus.tokens(side, only)]
    ]
    # Entries tell of both languages even where there are no pairs.
    told = Counter[str](), Counter[str]()
    for entry in entries:
        for counts, key, head in zip(told, entry.key, (entry.headword, entry.lemma), strict=True):
            counts.update(dict.fromkeys(word_key(head).split(), 0) | dict.fromkeys(key.split(), max(entry.count, 1)))

    def usage(key: str) -> Usage:
        text, dialect, standard = in_text.get(key, TextWord()), uses[0][key], uses[1][key]
        lean = _lean(
            max(dialect + text.uses, told[0][key], key in told[0], key in parts[0]),
            max(standard + text.uses * bool(text.taken_for), told[1][key], key in told[1], key in parts[1]),
        )
        alike = min(same.get(key, 0), dialect, standard)
        return Usage(lean, dialect, standard, alike, *text, parts[0].get(key, ()), parts[1].get(key, ()))

    return {key: usage(key) for key in set().union(filter(is_word, {*uses[0], *uses[1]}), in_text, *told, *parts)}
