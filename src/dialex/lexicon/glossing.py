"""A sentence of either language, word by word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dialex.lexicon.articles import By
from dialex.lexicon.near import Neighbours
from dialex.lexicon.splits import Splits, stored_splits
from dialex.text.normal import word_key
from dialex.text.tokens import is_word, tokenize, words
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry, Pair


class Gloss(NamedTuple):
    word: str
    """A word, two that have an entry together, or a clitic or a stem."""
    written: str
    """As the sentence has it, with any clitics."""
    side: By
    readings: list[Entry]
    """The commonest first."""
    unchanged: int = 0
    """How often it stands on both sides of a pair."""
    near: Sequence[Entry] = ()


def unchanged(keys: Collection[str], pairs: Iterable[Pair]) -> dict[str, int]:
    """How often each word stands on both sides of a pair."""
    counts = Counter[str]()
    for pair in pairs if keys else ():
        if any(map(word_key.__wrapped__(pair.dialect).__contains__, keys)):
            sides = (
                Counter(k for k in map(word_key, words(text)) if k in keys) for text in (pair.dialect, pair.standard)
            )
            counts += next(sides) & next(sides)
    return dict(sorted(counts.items()))


def tokens_of(text: str, workspace: Workspace) -> list[str]:
    """By the general rule, since SoMaJo takes longer to load than the rest of a query."""
    return tokenize(text, replace(workspace.dialect, tokenizer="general"), workspace.standard)


def _glosses(tokens: Sequence[str], side: By, readings: Mapping[str, list[Entry]], splits: Splits) -> Iterator[Gloss]:
    position = 0
    while position < len(tokens):
        two = " ".join(tokens[position : position + 2])
        written = two if word_key(two) in readings else tokens[position]
        position += len(written.split())
        if " " in written or is_word(written):
            parts = splits.keys_in(written)
            for word in parts if len(parts) > 1 else [written]:
                yield Gloss(word, written, side, readings.get(word_key(word), []))


def gloss(tokens: Sequence[str], workspace: Workspace, entries: Sequence[Entry], pairs: Iterable[Pair]) -> list[Gloss]:
    """The sentence is taken for the language in which the lexicon knows more of it. Only words are glossed."""
    readings: tuple[dict[str, list[Entry]], ...] = defaultdict(list), defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (-entry.count, -entry.score, entry.key)):
        for of_side, key in zip(readings, entry.key, strict=True):
            of_side[key].append(entry)
    sides: tuple[By, By] = "dialect", "standard"
    both = (list(_glosses(tokens, *known)) for known in zip(sides, readings, stored_splits(workspace), strict=True))
    glosses = max(both, key=lambda made: sum(len(one.word) for one in made if one.readings))
    keys = [word_key(one.word) for one in glosses]
    same = unchanged(
        {key for key, one in zip(keys, glosses, strict=True) if (key, key) not in (e.key for e in one.readings)}, pairs
    )
    neighbours = Neighbours(workspace, entries)
    return [
        one._replace(unchanged=same.get(key, 0), near=[] if one.readings or key in same else neighbours.of(key))
        for key, one in zip(keys, glosses, strict=True)
    ]
