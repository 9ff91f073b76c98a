"""The tables of words, as a page needs them: sorted as a browser compares texts, and with no lemmatiser to ask."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dialex.grouping import grouped
from dialex.lexicon.querying.words import Usage, Word
from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.standard import standard_of
from dialex.workspace.records import Entry


def keyed_rows(rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    return sorted(rows, key=lambda row: row[0].encode("utf-16-be"))


def word_rows(words: Mapping[str, Word]) -> list[Sequence[Any]]:
    """The outline is empty if it is the key."""
    return keyed_rows((key, *word, "" if (bare := outline(key)) == key else bare) for key, word in words.items())


def _trimmed(row: Sequence[Any]) -> Sequence[Any]:
    return row[: max((n for n, cell in enumerate(row) if cell), default=0) + 1]


def _inflected(entries: Sequence[Entry], tokens: Iterable[str], standard: Language) -> Iterator[tuple[str, list[int]]]:
    of_lemma = grouped(range(len(entries)), lambda number: entries[number].lemma)
    for token in sorted(tokens):  # Lower case comes last, and so outweighs the capital that opens a sentence.
        if (base := standard_of(standard).lemma(token)) and base in of_lemma:
            yield word_key(token), of_lemma[base]


def usage_rows(
    usage: Mapping[str, Usage], entries: Sequence[Entry], unlisted: Iterable[str], standard: Language
) -> list[Sequence[Any]]:
    """Each of the `unlisted` standard tokens also has the entries of its lemma."""
    inflects = dict(_inflected(entries, unlisted, standard))
    return keyed_rows(_trimmed((key, *own, inflects.get(key))) for key, own in usage.items())
