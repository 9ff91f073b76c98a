"""Every word that a reader may look up, with its entries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from dialex.text.dictionary import lemma
from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.workspace.records import Entry


class Word(NamedTuple):
    key: str
    dialect: list[int]
    standard: list[int]
    """Or the lemma."""
    inflects: list[int]
    """For a standard word with no entry: the entries of its lemma."""
    unchanged: int
    """1 if some pair has it on both sides."""
    outline: str
    """Empty if it is the key."""


def word_list(
    numbers: Mapping[Entry, int], unchanged: Collection[str], tokens: Iterable[str], standard: Language
) -> list[Word]:
    """In the order in which a browser compares texts. A page has no lemmatiser, so the text's `tokens` stand in."""
    dialect, other, of_lemma = (defaultdict[str, list[int]](list) for _ in range(3))
    for entry, number in numbers.items():
        dialect[word_key(entry.dialect)].append(number)
        of_lemma[entry.lemma].append(number)
        for key in {word_key(entry.standard), word_key(entry.lemma)} - {""}:
            other[key].append(number)
    listed, inflects = dialect.keys() | other.keys(), dict[str, list[int]]()
    for token in sorted(tokens):  # Lower case comes last, and so outweighs the capital that opens a sentence.
        if (key := word_key(token)) not in listed and (base := lemma(token, standard)) and base in of_lemma:
            inflects[key] = of_lemma[base]
    return [
        Word(
            key,
            dialect.get(key, []),
            other.get(key, []),
            inflects.get(key, []),
            int(key in unchanged),
            "" if (bare := outline(key)) == key else bare,
        )
        for key in sorted({*listed, *inflects, *unchanged}, key=lambda key: key.encode("utf-16-be"))
    ]
