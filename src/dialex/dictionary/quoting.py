"""Where an entry's two words stand in its example."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dialex.lexicon.querying.attestations import Concordance, Sentence, Span, located
from dialex.text.normal import nfc, visible
from dialex.workspace.records import Entry, Pair, by_linked_key


def quoted(text: str) -> str:
    return nfc(visible(text))


def _only_place(sentence: Sentence, side: int, key: str) -> Span:
    """A corrected entry has no link. Where its word stands twice, nothing tells which is meant."""
    spans = [span for phrase, span in sentence.phrases(side, len(key.split()) or 1) if phrase == key]
    return spans[0] if len(spans) == 1 else ()


def marks(
    entries: Sequence[Entry], pairs: Mapping[str, Pair], corpus: Concordance
) -> Iterator[tuple[Entry, list[int]]]:
    """Where the linked words begin and end in the `quoted` dialect sentence, and then in the standard one."""
    quoting = defaultdict(list)
    for entry in entries:
        quoting[entry.example].append(entry)
    for pair, sentence in corpus.sentences(pairs[key] for key in quoting if key in pairs):
        linked = {key: spans for key, *spans in reversed(list(sentence.entry_keys(by_linked_key(quoting[pair.id]))))}
        sides = []
        for text, tokens in zip((pair.dialect, pair.standard), sentence.tokens, strict=True):
            found, ranges = located(text, tokens)
            sides.append(ranges if found == quoted(text) else [])
        for entry in quoting[pair.id]:
            spans, ends = linked.get(key := entry.key) or [_only_place(sentence, n, key[n]) for n in (0, 1)], []
            for span, ranges in zip(spans, sides, strict=True):
                ends += [ranges[span[0]][0], ranges[span[-1]][1]] if span and ranges else [0, 0]
            yield entry, ends
