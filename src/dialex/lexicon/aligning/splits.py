"""Which written words are a stem with clitics, as `align` found them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from dialex.text.normal import word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SPLITS


@dataclass(frozen=True)
class Splits:
    """Of one side. `tokens.tsv` and `alignments.txt` have the written words, and the lexicon has their parts."""

    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By `word_key`, the parts as they are written."""

    @classmethod
    def among(cls, sentences: Iterable[Sequence[str]], parts: Mapping[str, Sequence[str]]) -> "Splits":
        """From the parts of written words."""
        found = parts.keys() & chain.from_iterable(sentences)
        return cls({word_key(token): parts[token] for token in sorted(found)})

    def apart(self, tokens: Iterable[str]) -> tuple[str, ...]:
        return tuple(part for token in tokens for part in self.parts.get(word_key(token), (token,)))

    def keys_in(self, token: str) -> Sequence[str]:
        key = word_key(token)
        return tuple(map(word_key, self.parts[key])) if key in self.parts else (key,)


def stored_splits(workspace: Workspace) -> tuple[Splits, Splits]:
    stored = workspace.read_json(SPLITS) if workspace.file(SPLITS).exists() else {}
    return Splits(stored.get("dialect", {})), Splits(stored.get("standard", {}))
