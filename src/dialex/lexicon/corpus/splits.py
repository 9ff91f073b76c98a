"""Which written words are a stem with clitics, as `align` found them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from dialex.text.normal import word_form, word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.names import SPLITS


@dataclass(frozen=True)
class Splits:
    """Of one side. `tokens.tsv` and `alignments.txt` have the written words, and the lexicon has their parts."""

    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By `word_key`, the parts as they are written."""

    def apart(self, token: str) -> Sequence[str]:
        """In the token's own case."""
        if not (parts := self.parts.get(word_key(token))):
            return (token,)
        form, ends = word_form(token), [0, *accumulate(map(len, parts))]
        return [form[start:end] for start, end in pairwise(ends)] if ends[-1] == len(form) else parts

    def keys_in(self, token: str) -> Sequence[str]:
        return tuple(map(word_key, self.apart(token)))


def stored_splits(workspace: Workspace) -> tuple[Splits, Splits]:
    stored = workspace.read_json(SPLITS) if workspace.file(SPLITS).exists() else {}
    dialect, standard = (
        Splits({word_key(word): parts for word, parts in stored.get(side, {}).items()})
        for side in ("dialect", "standard")
    )
    return dialect, standard
