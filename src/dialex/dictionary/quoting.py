"""Where an entry's two words stand in its example."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dialex.lexicon.querying.attestations import Concordance, Sentence, Span, located
from dialex.lexicon.querying.untranslated import Untranslated
from dialex.text.normal import nfc, visible
from dialex.workspace.records import Entry, Pair, by_linked_key


def quoted(text: str) -> str:
    return nfc(visible(text))


def _only_place(sentence: Sentence, side: int, key: str) -> Span:
    """A corrected entry has no link. Where its word stands twice, nothing tells which is meant."""
    spans = sentence.places(side, key)
    return spans[0] if len(spans) == 1 else ()


def _ranges(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    found, ranges = located(text, tokens)
    return ranges if found == quoted(text) else []


def _ends(span: Span, ranges: Sequence[tuple[int, int]]) -> list[int]:
    return [ranges[span[0]][0], ranges[span[-1]][1]] if span and ranges else [0, 0]


def marks(
    entries: Sequence[Entry], pairs: Mapping[str, Pair], corpus: Concordance, text: Untranslated
) -> Iterator[tuple[Entry, list[int]]]:
    """Where the words begin and end in the `quoted` dialect sentence, and then in the standard one."""
    quoting = defaultdict(list)
    for entry in (entry for entry in entries if entry.example in pairs):
        if (pair := pairs[entry.example]).standard:
            quoting[entry.example].append(entry)
        else:
            tokens, span = text.first_place(pair, entry.key[0])
            yield entry, _ends(span, _ranges(pair.dialect, tokens[: max(span, default=0) + 1]))
    for pair, sentence in corpus.sentences(map(pairs.__getitem__, quoting)):
        linked = {key: spans for key, *spans in reversed(list(sentence.entry_keys(by_linked_key(quoting[pair.id]))))}
        sides = list(map(_ranges, (pair.dialect, pair.standard), sentence.tokens))
        for entry in quoting[pair.id]:
            spans = linked.get(key := entry.key) or [_only_place(sentence, n, key[n]) for n in (0, 1)]
            yield entry, [*_ends(spans[0], sides[0]), *_ends(spans[1], sides[1])]
