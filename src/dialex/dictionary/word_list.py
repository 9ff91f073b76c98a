"""Every word that a reader may look up, with its entries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.querying.untranslated import TextWord
from dialex.text.languages import Language
from dialex.text.normal import word_key
from dialex.text.similarity import outline
from dialex.text.standard import standard_of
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
    parts: Sequence[str]
    """For a word with no entry: its stem and clitics."""
    outline: str
    """Empty if it is the key."""


def _as_a_browser_sorts(keys: Iterable[str]) -> list[str]:
    return sorted(keys, key=lambda key: key.encode("utf-16-be"))


def other_words(
    listed: Iterable[Word], in_text: Mapping[str, TextWord], splits: Splits
) -> list[tuple[str, int, str, Sequence[str]]]:
    """The untranslated text's words that have no entry, with their uses or their parts. Only a gloss reads these."""
    keys = (in_text.keys() | splits.parts.keys()) - {word.key for word in listed if word.dialect} if in_text else ()
    return [
        (key, *in_text.get(key, TextWord()), splits.keys_in(key) if key in splits.parts else ())
        for key in _as_a_browser_sorts(keys)
    ]


def word_list(
    numbers: Mapping[Entry, int],
    unchanged: Collection[str],
    tokens: Sequence[Mapping[str, Sequence[str]]],
    standard: Language,
) -> list[Word]:
    """In the order in which a browser compares texts.

    A page can neither lemmatise nor split off clitics, so each side's `tokens` and their parts stand in.
    """
    dialect, other, of_lemma = (defaultdict[str, list[int]](list) for _ in range(3))
    for entry, number in numbers.items():
        dialect[word_key(entry.dialect)].append(number)
        of_lemma[entry.lemma].append(number)
        for key in {word_key(entry.standard), word_key(entry.lemma)} - {""}:
            other[key].append(number)
    listed, inflects = dialect.keys() | other.keys(), dict[str, list[int]]()
    split = {word_key(token): parts for side in tokens[::-1] for token, parts in side.items() if len(parts) > 1}
    split = {key: parts for key, parts in split.items() if key not in listed}
    known = listed | split.keys()
    for token in sorted(tokens[1]):  # Lower case comes last, and so outweighs the capital that opens a sentence.
        if (key := word_key(token)) not in known and (base := standard_of(standard).lemma(token)) and base in of_lemma:
            inflects[key] = of_lemma[base]
    return [
        Word(
            key,
            dialect.get(key, []),
            other.get(key, []),
            inflects.get(key, []),
            int(key in unchanged),
            split.get(key, []),
            "" if (bare := outline(key)) == key else bare,
        )
        for key in _as_a_browser_sorts({*known, *inflects, *unchanged})
    ]
