"""The aligned pairs with their tokens and links, and the places in them where a word stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from dialex.errors import WorkspaceError
from dialex.formats.reading.lines import read_lines
from dialex.lexicon.corpus.splits import stored_splits
from dialex.text.letters import among_cyrillic, as_cyrillic
from dialex.text.normal import nfc, visible
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ALIGNMENTS, TOKENS
from dialex.workspace.records import Key, Pair

Span: TypeAlias = tuple[int, ...]
"""Positions of tokens."""


def _words_and_couples(parts: Sequence[tuple[str, int]]) -> dict[int, list[tuple[str, Span]]]:
    """What may be one side of an entry, by the token in which it starts."""
    starting: dict[int, list[tuple[str, Span]]] = defaultdict(list)
    for key, at in parts:
        starting[at].append((key, (at,)))
    for (key, at), (second, then) in pairwise(parts):
        starting[at].append((f"{key} {second}", (at,) if at == then else (at, then)))
    return starting


def parts_of(tokens: Sequence[str], keys_in: Callable[[str], Sequence[str]]) -> tuple[tuple[str, int], ...]:
    return tuple((key, position) for position, token in enumerate(tokens) for key in keys_in(token))


class Sentence(NamedTuple):
    """Each of its pairs has the dialect side first."""

    tokens: tuple[tuple[str, ...], ...]
    parts: tuple[tuple[tuple[str, int], ...], ...]
    """The words as entries have them, with clitics apart: each one's key, and the position of its token."""
    links: tuple[tuple[int, int], ...]

    def phrases(self, side: int, length: int) -> Iterator[tuple[str, Span]]:
        parts = self.parts[side]
        for run in (parts[start : start + length] for start in range(len(parts) - length + 1)):
            keys, positions = zip(*run, strict=True)
            yield " ".join(keys), tuple(dict.fromkeys(positions))

    def places(self, side: int, key: str) -> list[Span]:
        parts, words = self.parts[side], key.split()
        runs = (parts[at : at + len(words)] for at, (first, _) in enumerate(parts) if [first] == words[:1])
        return [tuple(dict.fromkeys(at for _, at in run)) for run in runs if [word for word, _ in run] == words]

    def partners(self, side: int, span: Span) -> Span:
        return tuple(sorted({link[1 - side] for link in self.links if link[side] in span}))

    def entry_keys(self, known: Mapping[Key, Key]) -> Iterator[tuple[Key, Span, Span]]:
        """The entries that are linked here, with where each side stands. They are `known` as `by_linked_key` gives."""
        starting, links = [_words_and_couples(parts) for parts in self.parts], set(self.links)
        for i, j in self.links:
            for dialect, here in starting[0][i]:
                for standard, there in starting[1][j]:
                    if (dialect, standard) in known and (here[-1], there[-1]) in links:
                        yield known[dialect, standard], here, there

    def counted_keys(self, known: Mapping[Key, Key]) -> Iterator[Key]:
        """Without the links that are part of a multiword entry, which `align` counts for that alone."""
        found = list(self.entry_keys(known))
        multiwords = [(key, {*here}, {*there}) for key, here, there in found if " " in key[0] + key[1]]
        for key, here, there in found:
            wider = (whole for whole, a, b in multiwords if whole != key and {*here} <= a and {*there} <= b)
            if not any(all(part in (side, *side.split()) for part, side in zip(key, w, strict=True)) for w in wider):
                yield key


class Attestation(NamedTuple):
    pair: Pair
    region: str
    dialect_tokens: tuple[str, ...]
    standard_tokens: tuple[str, ...]
    dialect_positions: Span
    standard_positions: Span
    """Of the word and what it is linked to. One is empty if the word has no link, or the sentence no translation."""

    @property
    def words(self) -> tuple[str, str]:
        return (
            " ".join(self.dialect_tokens[i] for i in self.dialect_positions),
            " ".join(self.standard_tokens[j] for j in self.standard_positions),
        )

    @property
    def marked(self) -> tuple[str, str]:
        """The two sentences, with the word and its partner in square brackets."""
        return (
            bracketed(self.pair.dialect, self.dialect_tokens, self.dialect_positions),
            bracketed(self.pair.standard, self.standard_tokens, self.standard_positions),
        )


def located(text: str, tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text with its own spacing, so that it can be quoted, and where each token begins and ends in it."""
    text, end, found = nfc(visible(text)), 0, []
    alike = str if among_cyrillic(text) == text else as_cyrillic  # Tokens may have lost their Latin strays.
    searched = alike(text)
    for token in tokens:
        if (start := searched.find(alike(token), end)) < 0:
            starts = accumulate((len(token) + 1 for token in tokens), initial=0)
            return " ".join(tokens), [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]
        found.append((start, end := start + len(token)))
    return text, found


def bracketed(text: str, tokens: Sequence[str], positions: Span) -> str:
    text, ranges = located(text, tokens)
    for start, end in sorted((ranges[position] for position in positions), reverse=True):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


class Concordance:
    """The stored tokens and links, read when they are first needed. Side 0 is the dialect."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.splits = workspace, stored_splits(workspace)

    @cached_property
    def _rows(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        return self._workspace.token_rows()

    @cached_property
    def _texts(self) -> dict[str, tuple[tuple[str, ...], ...]]:
        return {row[0]: row[1:] for row in self._rows}

    @cached_property
    def _keys(self) -> list[dict[str, Sequence[str]]]:
        """For each side, the parts of each of its tokens."""
        return [
            {token: splits.keys_in(token) for token in set().union(*(text[side] for text in self._texts.values()))}
            for side, splits in enumerate(self.splits)
        ]

    def ids_with(self, side: int, is_wanted: Callable[[str], object]) -> set[str]:
        tokens = {token for token, keys in self._keys[side].items() if any(map(is_wanted, keys))}
        return {key for key, text in self._texts.items() if not tokens.isdisjoint(text[side])} if tokens else set()

    def tokens(self, side: int, ids: Iterable[str]) -> dict[str, Sequence[str]]:
        """The written words of these pairs, each with the keys of its parts."""
        return {token: self._keys[side][token] for key in ids if key in self._texts for token in self._texts[key][side]}

    def word_counts(self, only: Iterable[str] | None = None) -> list[Counter[str]]:
        """On each side of the distinct pairs, or of those with these ids."""
        texts = self._texts.values() if only is None else [self._texts[key] for key in only if key in self._texts]
        return [
            Counter(key for text in texts for token in text[side] for key in parts[token])
            for side, parts in enumerate(self._keys)
        ]

    def sentences(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Sentence]]:
        """Pairs that have one text share an id, so the nth pair with an id takes the nth row that has it."""
        lines, numbers, seen = read_lines(path := self._workspace.file(ALIGNMENTS)), defaultdict(list), Counter[str]()
        if len(lines) != len(self._rows):
            raise WorkspaceError(
                f"{path} has {len(lines):,} lines for the {len(self._rows):,} rows of {TOKENS}. "
                "Run `dialex align` again."
            )
        for number, row in enumerate(self._rows):
            numbers[row[0]].append(number)
        for pair in (pair for pair in pairs if pair.id in numbers):
            number = numbers[pair.id][min(seen[pair.id], len(numbers[pair.id]) - 1)]
            seen[pair.id] += 1
            tokens = self._rows[number][1:]
            try:
                links = tuple((int(i), int(j)) for i, _, j in (link.partition("-") for link in lines[number].split()))
                if not all(0 <= i < len(tokens[0]) and 0 <= j < len(tokens[1]) for i, j in links):
                    raise ValueError
            except ValueError:
                raise WorkspaceError(
                    f"{path}, line {number + 1}: the links do not fit {TOKENS}. Run `dialex align` again."
                ) from None
            parts = tuple(parts_of(side, split.keys_in) for side, split in zip(tokens, self.splits, strict=True))
            yield pair, Sentence(tokens, parts, links)


def occurrences(sentence: Sentence, is_wanted: Callable[[str], object], length: int) -> Iterator[list[Span]]:
    """Each place on either side that has a wanted phrase of so many words, with its partners."""
    for side in (0, 1):
        for phrase, span in sentence.phrases(side, length):
            if is_wanted(phrase):
                yield [span, sentence.partners(side, span)][:: -1 if side else 1]
