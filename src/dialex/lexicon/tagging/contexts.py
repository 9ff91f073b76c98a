"""The sentences in which each entry is tagged: a few of its translations, or of its uses, read word by word."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, product
from typing import NamedTuple

from dialex.lexicon.corpus.rows import Row
from dialex.lexicon.corpus.splits import Splits
from dialex.lexicon.selecting import first_readings
from dialex.lexicon.settings import Settings
from dialex.tagging.tags import Token
from dialex.text.normal import word_form, word_key
from dialex.text.tokens import is_word
from dialex.workspace.records import Entry, Key, by_linked_key

_ENOUGH_LINKS, _ENOUGH_USES, _OWN_TURNS = 12, 3, 5
_AROUND = 3  # Tokens on each side of a use. A tagger looks no further.
_READ = 0.3  # The score from which a reading is a better neighbour than an unknown word.


class Context(NamedTuple):
    tokens: tuple[Token, ...]
    entries: Sequence[tuple[int, Key]]
    """Each with its place among the tokens."""


class _Word(NamedTuple):
    turns: object
    key: Key
    token: Token
    as_neighbour: Token


def _token(word: str, is_worth_reading: bool) -> Token:
    """A rare neighbour counts as an unknown word, since a tagger is slow on it and learns little."""
    return Token.of(word_form(word) or word) if is_worth_reading or not is_word(word) else Token(word)


def _parts(tokens: Sequence[str], splits: Splits) -> list[Sequence[str]]:
    return list(map(splits.apart, tokens))


def of_links(
    entries: Sequence[Entry],
    rows: Sequence[Row],
    links: Sequence[Sequence[tuple[int, int]]],
    splits: Sequence[Splits],
    common: Container[str],
) -> Iterator[Context]:
    """A linked word is put in the entry's own form. A sentence that many places translated is there once."""
    standard_of, keys = {entry.key: entry.standard for entry in entries}, by_linked_key(entries)
    times, seen, token = Counter[Key](), set[tuple[Key, tuple[str, ...]]](), cache(_token)
    for row, linked in zip(rows, links, strict=False):
        dialect, standard = _parts(row.dialect, splits[0]), _parts(row.standard, splits[1])
        words, starts, found = list(chain(*standard)), [0, *accumulate(map(len, standard))], []
        for i, j in linked:
            for written, (place, word) in product(dialect[i], enumerate(standard[j], starts[j])):
                key = keys.get((word_key(written), word_key(word)))
                if key and times[key] < _ENOUGH_LINKS and (key, row.standard) not in seen:
                    seen.add((key, row.standard))
                    times[key] += 1
                    words[place] = word if key[1] == word_key(word) else standard_of[key]
                    found.append((place, key))
        if found := [(place, key) for place, key in found if word_key(words[place]) == key[1]]:
            asked = {place for place, _ in found}
            yield Context(tuple(token(w, n in asked or w.casefold() in common) for n, w in enumerate(words)), found)


def _stretches(places: Sequence[int], size: int) -> Iterable[range]:
    found: list[range] = []
    for place in places:
        start = found.pop().start if found and place - _AROUND <= found[-1].stop else max(place - _AROUND, 0)
        found.append(range(start, min(place + _AROUND + 1, size)))
    return found


def of_uses(
    entries: Sequence[Entry], wanted: Sequence[Entry], rows: Sequence[Row], splits: Splits, common: Container[str]
) -> Iterator[Context]:
    """For those `wanted` that have no links, and are their word's first reading."""
    first: Mapping[str, Entry] = first_readings(e for e in entries if e.score >= _READ and " " not in e.standard)
    # The rare spellings of a standard word share their turns.
    asked = (entry for entry in wanted if not entry.has_links and first.get(entry.key[0]) is entry)
    turns = {entry.key[0]: entry.key if entry.count >= _OWN_TURNS else entry.standard for entry in asked}
    left: dict[object, int] = dict.fromkeys(turns.values(), _ENOUGH_USES)

    @cache
    def read(written: str) -> list[_Word]:
        def word(part: str) -> _Word:
            if not (entry := first.get(key := word_key(part))):
                return _Word(None, ("", ""), _token(part, False), _token(part, False))
            as_neighbour = _token(entry.standard, entry.standard.casefold() in common)
            return _Word(turns.get(key), entry.key, Token.of(entry.standard), as_neighbour)

        return list(map(word, splits.apart(written)))

    for row in rows:
        words, places = [word for written in row.dialect for word in read(written)], []
        for place, word in enumerate(words):
            if left.get(word.turns):
                left[word.turns] -= 1
                places.append(place)
        for stretch in _stretches(places, len(words)):
            tokens = tuple(words[n].token if n in places else words[n].as_neighbour for n in stretch)
            yield Context(tokens, [(place - stretch.start, words[place].key) for place in places if place in stretch])


def with_words_alone(contexts: Iterable[Context], entries: Sequence[Entry]) -> Iterator[Context]:
    """Adds each standard side that no context has. Its key has no dialect side."""
    seen = set[Key]()
    for context in contexts:
        seen.update(key for _, key in context.entries)
        yield context
    tagged = {entry.standard for entry in entries if entry.key in seen}
    for side in sorted({entry.standard for entry in entries} - tagged):
        tokens = tuple(map(Token.of, side.split()))
        yield Context(tokens, [(place, ("", side)) for place in range(len(tokens))])


def of_supposed_names(keys: Iterable[str]) -> Iterator[Context]:
    """Each word of the text alone. Its key has no standard side."""
    return (Context((Token.of(key.capitalize()),), [(0, (key, ""))]) for key in keys)


def worth_tagging(entries: Sequence[Entry], same: Iterable[Entry]) -> list[Entry]:
    """Without weak guesses, and with those of the `same` readings that may stand in the entries' articles."""
    likely = [entry for entry in entries if entry.has_links or entry.standing >= Settings.threshold]
    words = {word for entry in likely for word in (*entry.key, word_key(entry.lemma))}
    return likely + [entry for entry in same if entry.key[0] in words or word_key(entry.lemma) in words]
