"""A sentence of either language, word by word. dictionary/assets/gloss.js does the same in a page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from dialex.lexicon.articles.grouping import By
from dialex.lexicon.querying.index import Index
from dialex.lexicon.querying.near import Neighbours
from dialex.lexicon.selecting import reading_order
from dialex.text.letters import VOWELS, among_cyrillic
from dialex.text.normal import word_form, word_key
from dialex.text.tokens import UNSPACED_SCRIPTS
from dialex.workspace.records import Entry

LONGEST_PHRASE = 6
MOST_PIECES = 12
_LETTER = r"[\p{L}\p{M}\p{N}\p{Cf}]"
# A browser reads these patterns too.
PIECE = rf"[{UNSPACED_SCRIPTS}]\p{{M}}*|(?:(?![{UNSPACED_SCRIPTS}]){_LETTER})+|\S"
UNKNOWN_WORD = rf"{_LETTER}+(?:(?:['-]|(?<=[{VOWELS}]):(?=\p{{Ll}})){_LETTER}+)*|\S"
ONLY_A_PATTERN = r"\*|\?[\p{L}\p{N}]|^\?"
"""Any other question mark may be punctuation."""


class Gloss(NamedTuple):
    word: str
    """A word, several that have an entry together, or a clitic or a stem."""
    written: str
    """As the sentence has it, with any clitics."""
    side: By
    readings: list[Entry]
    """The commonest first, and inferred ones last."""
    unchanged: int = 0
    """How often it is linked to the same word in the standard."""
    frequency: int = 0
    """In the distinct pairs and the untranslated text, for a word with neither."""
    near: Sequence[Entry] = ()
    """For such a word, too, unless it is taken for something else than a dialect word."""
    taken_for: str = ""
    """In the untranslated text: `standard`, `name` or `foreign`."""


def _tokens(chunk: str, index: Index) -> Iterator[str]:
    """The longest words that the texts have. So they are cut as `align` cut them, whichever tokenizer it used."""
    pieces, unknown = regex.findall(PIECE, chunk), ""
    while pieces:
        lengths = range(min(len(pieces), MOST_PIECES), 0, -1)
        if length := next((n for n in lengths if index.has_usage(word_key("".join(pieces[:n])))), 0):
            yield from [*regex.findall(UNKNOWN_WORD, unknown), "".join(pieces[:length])]
        unknown = "" if length else unknown + pieces[0]
        del pieces[: length or 1]
    yield from regex.findall(UNKNOWN_WORD, unknown)


def _readings(word: str, side: By, index: Index) -> list[Entry]:
    """A lemma does not stand for its inflected forms here."""
    found = index.on_side(key := word_key(word), side)
    own = (entry for entry in found if side == "dialect" or entry.key[1] == key)
    return sorted(own, key=lambda entry: (reading_order(entry), entry.key))


def _words(tokens: list[str], side: By, index: Index) -> Iterator[tuple[str, str]]:
    """Each as entries have it and as it is written: several that have an entry together, and clitics apart."""
    while tokens:
        lengths = range(min(len(tokens), LONGEST_PHRASE), 0, -1)
        length = next((n for n in lengths if _readings(" ".join(tokens[:n]), side, index)), 0)
        written = " ".join(tokens[: length or 1])
        del tokens[: length or 1]
        parts = () if length else getattr(index.usage(word_key(written)), f"{side}_parts")
        if any(map(str.isalpha, written)):
            yield from ((word, written) for word in parts or [written])


def gloss(text: str, index: Index, neighbours: Neighbours) -> list[Gloss]:
    """The sentence is taken for the language in whose texts its words are commoner. Only words are glossed."""
    tokens = [token for chunk in among_cyrillic(word_form(text)).split() for token in _tokens(chunk, index)]
    lean = sum(index.usage(word_key(token)).lean for token in tokens if any(map(str.isalpha, token)))
    side: By = "dialect" if lean >= 0 else "standard"

    def glossed(word: str, written: str) -> Gloss:
        usage, readings = index.usage(key := word_key(word)), _readings(word, side, index)
        in_text, taken_for = (usage.in_text, usage.taken_for) if side == "dialect" else (0, "")
        if readings or usage.same:
            return Gloss(word, written, side, readings, usage.same, taken_for=taken_for)
        near = () if taken_for else neighbours.of(key)
        return Gloss(word, written, side, [], 0, getattr(usage, side) + in_text, near, taken_for)

    return [glossed(*one) for one in _words(tokens, side, index)]
