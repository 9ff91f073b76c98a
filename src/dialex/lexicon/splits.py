"""Which written words are a stem with clitics, as `align` found them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dialex.text.normal import word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SPLITS


@dataclass(frozen=True)
class Splits:
    """Of one side. `tokens.tsv` and `alignments.txt` have the written words, and the lexicon has their parts."""

    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By `word_key`."""

    def keys_in(self, token: str) -> Sequence[str]:
        key = word_key(token)
        return self.parts.get(key, (key,))


def stored_splits(workspace: Workspace) -> tuple[Splits, Splits]:
    stored = workspace.read_json(SPLITS) if (workspace.path / SPLITS).exists() else {}
    return Splits(stored.get("dialect", {})), Splits(stored.get("standard", {}))
