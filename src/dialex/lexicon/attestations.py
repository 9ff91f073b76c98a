"""The aligned pairs with their tokens and links, and the places in them where a word stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from dialex.errors import WorkspaceError
from dialex.formats.reading import read_lines
from dialex.lexicon.splits import stored_splits
from dialex.workspace.folder import Workspace
from dialex.workspace.names import ALIGNMENTS, TOKENS
from dialex.workspace.records import Pair

Span: TypeAlias = tuple[int, ...]
"""Positions of tokens."""


class Sentence(NamedTuple):
    """Each of its pairs has the dialect side first."""

    tokens: tuple[tuple[str, ...], ...]
    parts: tuple[tuple[tuple[str, int], ...], ...]
    """The words as entries have them, with clitics apart: each one's key, and the position of its token."""
    links: tuple[tuple[int, int], ...]

    def phrases(self, side: int, length: int) -> Iterator[tuple[str, Span]]:
        parts = self.parts[side]
        for run in (parts[start : start + length] for start in range(len(parts) - length + 1)):
            yield " ".join(key for key, _ in run), tuple(dict.fromkeys(position for _, position in run))

    def partners(self, side: int, span: Span) -> Span:
        return tuple(sorted({link[1 - side] for link in self.links if link[side] in span}))

    def entry_keys(self, known: Container[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], Span, Span]]:
        """The known entries whose two sides are linked here, with where each stands."""
        starting: tuple[dict[int, list[tuple[str, Span]]], ...] = defaultdict(list), defaultdict(list)
        for side, length in ((0, 1), (0, 2), (1, 1), (1, 2)):
            for phrase, span in self.phrases(side, length):
                starting[side][span[0]].append((phrase, span))
        for i, j in self.links:
            for dialect, here in starting[0][i]:
                for standard, there in starting[1][j]:
                    if (dialect, standard) in known and (here[-1], there[-1]) in self.links:
                        yield (dialect, standard), here, there


class Attestation(NamedTuple):
    pair: Pair
    region: str
    dialect_tokens: tuple[str, ...]
    standard_tokens: tuple[str, ...]
    dialect_positions: Span
    standard_positions: Span
    """Of the word and what it is linked to. One is empty if the word has no link."""

    @property
    def words(self) -> tuple[str, str]:
        return (
            " ".join(self.dialect_tokens[i] for i in self.dialect_positions),
            " ".join(self.standard_tokens[j] for j in self.standard_positions),
        )


def sentences(workspace: Workspace, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Sentence]]:
    """Pairs that have one text share an id, so the nth pair with an id takes the nth row that has it."""
    path, splits, rows = workspace.path / ALIGNMENTS, stored_splits(workspace), defaultdict(list)
    token_rows, lines = workspace.token_rows(), read_lines(path)
    if len(lines) != len(token_rows):
        raise WorkspaceError(
            f"{path} has {len(lines):,} lines for the {len(token_rows):,} rows of {TOKENS}. Run `dialex align` again."
        )
    for number, (key, *_) in enumerate(token_rows):
        rows[key].append(number)
    seen = Counter[str]()
    for pair in (pair for pair in pairs if pair.id in rows):
        number = rows[pair.id][min(seen[pair.id], len(rows[pair.id]) - 1)]
        seen[pair.id] += 1
        tokens = token_rows[number][1:]
        try:
            links = tuple((int(i), int(j)) for i, _, j in (link.partition("-") for link in lines[number].split()))
            if not all(0 <= i < len(tokens[0]) and 0 <= j < len(tokens[1]) for i, j in links):
                raise ValueError
        except ValueError:
            raise WorkspaceError(
                f"{path}, line {number + 1}: the links do not fit {TOKENS}. Run `dialex align` again."
            ) from None
        parts = tuple(
            tuple((key, position) for position, token in enumerate(side) for key in split.keys_in(token))
            for side, split in zip(tokens, splits, strict=True)
        )
        yield pair, Sentence(tokens, parts, links)


def occurrences(sentence: Sentence, is_wanted: Callable[[str], object], length: int) -> Iterator[list[Span]]:
    """Each place on either side that has a wanted phrase of so many words, with its partners."""
    for side in (0, 1):
        for phrase, span in sentence.phrases(side, length):
            if is_wanted(phrase):
                yield [span, sentence.partners(side, span)][:: -1 if side else 1]
