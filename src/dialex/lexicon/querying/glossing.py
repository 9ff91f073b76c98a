"""A sentence of either language, word by word."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dialex.lexicon.articles.grouping import By
from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.querying.index import Index
from dialex.lexicon.querying.near import Neighbours
from dialex.lexicon.querying.untranslated import TextWord
from dialex.lexicon.selecting import reading_order
from dialex.text.normal import word_key
from dialex.text.tokens import is_word, tokenize
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry

LONGEST_PHRASE = 6
_SIDES: tuple[By, By] = "dialect", "standard"


class Gloss(NamedTuple):
    word: str
    """A word, several that have an entry together, or a clitic or a stem."""
    written: str
    """As the sentence has it, with any clitics."""
    side: By
    readings: list[Entry]
    """The commonest first, and inferred ones last."""
    unchanged: int = 0
    """How often it stands on both sides of a pair."""
    frequency: int = 0
    """In the distinct pairs and the untranslated text, for a word with neither."""
    near: Sequence[Entry] = ()
    """For such a word, too, unless it is taken for something else than a dialect word."""
    taken_for: str = ""
    """In the untranslated text: `standard`, `name` or `foreign`."""


def tokens_of(text: str, workspace: Workspace) -> list[str]:
    """As `align` has them. SoMaJo would leave a plain word whole, and takes longer to load than a query to run."""
    is_plain = text.replace("*", "").replace("?", "").isalpha()
    return tokenize(
        text, replace(workspace.dialect, tokenizer="general") if is_plain else workspace.dialect, workspace.standard
    )


def _phrases(tokens: Sequence[str], start: int) -> Iterator[str]:
    """The longest first."""
    return (" ".join(tokens[start:end]) for end in range(min(start + LONGEST_PHRASE, len(tokens)), start, -1))


def _glosses(tokens: Sequence[str], side: By, readings: Mapping[str, list[Entry]], splits: Splits) -> Iterator[Gloss]:
    position = 0
    while position < len(tokens):
        written = next((text for text in _phrases(tokens, position) if word_key(text) in readings), tokens[position])
        position += len(written.split())
        if " " in written or is_word(written):
            parts = splits.keys_in(written)
            for word in parts if len(parts) > 1 else [written]:
                yield Gloss(word, written, side, readings.get(word_key(word), []))


def gloss(tokens: Sequence[str], index: Index, splits: Sequence[Splits], neighbours: Neighbours) -> list[Gloss]:
    """The sentence is taken for the language in which the lexicon knows more of it. Only words are glossed."""
    readings: tuple[dict[str, list[Entry]], ...] = defaultdict(list), defaultdict(list)
    phrases = (text for start in range(len(tokens)) for text in _phrases(tokens, start))
    keys = {*map(word_key, phrases), *(key for side in splits for token in tokens for key in side.keys_in(token))}
    for entry in sorted(index.with_words(*keys), key=reading_order):
        for of_side, key in zip(readings, entry.key, strict=True):
            of_side[key].append(entry)
    both = [list(_glosses(tokens, *one)) for one in zip(_SIDES, readings, splits, strict=True)]

    def known(side: int) -> tuple[int, int]:
        """A standard word that the dialect's text has too decides only where no other word does."""
        read = [one.word for one in both[side] if one.readings]
        telling = (word for word in read if not (side and index.in_text(word_key(word)).taken_for))
        return sum(map(len, telling)), sum(map(len, read))

    side = max((0, 1), key=known)

    def counted(one: Gloss) -> Gloss:
        uses = index.uses(key := word_key(one.word))
        in_text = index.in_text(key) if one.side == "dialect" else TextWord()
        one = one._replace(taken_for=in_text.taken_for)
        if not one.readings and not uses.on_both_sides:
            return one._replace(frequency=uses[side] + in_text.uses, near=() if one.taken_for else neighbours.of(key))
        return one._replace(unchanged=uses.on_both_sides * all(entry.key != (key, key) for entry in one.readings))

    return list(map(counted, both[side]))
