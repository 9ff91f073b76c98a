"""Pick entries by kind, by evidence or by a pattern, and put them in the order in which people see them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from typing import NamedTuple

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import listed
from dialex.workspace.records import EVIDENCE, INFERRED, KINDS, LINKED, Entry


def kind_rank(entry: Entry) -> int:
    return KINDS.index(entry.kind) if entry.kind else len(KINDS)


def match_order(entry: Entry) -> tuple[int, float, float, tuple[str, str]]:
    """Among the entries that a query matches equally well."""
    return kind_rank(entry), -entry.weight, -entry.score, entry.key


def reading_order(entry: Entry) -> tuple[bool, float, float]:
    """Among a word's entries. An inferred one counts all uses of the word, and must not outweigh links by that."""
    return entry.evidence == INFERRED, -entry.weight, -entry.score


def first_readings(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By the key of the dialect side."""
    return {entry.key[0]: entry for entry in sorted(entries, key=reading_order)[::-1]}


def kind_counts(entries: Iterable[Entry]) -> dict[str, int]:
    counts = Counter(entry.kind for entry in entries)
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def evidence_counts(entries: Iterable[Entry]) -> dict[str, int]:
    """Empty if all are linked, since there is then nothing to tell apart."""
    counts = Counter(entry.evidence for entry in entries)
    return {name: counts[name] for name in EVIDENCE if counts[name]} if counts.keys() - {LINKED} else {}


def _chosen(given: str | Sequence[str] | None, choices: Sequence[str], what: str) -> tuple[str, ...]:
    named = [name.lower() for names in listed(given) for name in names.replace(",", " ").split()]
    if unknown := [name for name in named if name not in choices]:
        raise InputError(f"There is no {what} {unknown[0]!r}. Choose from {', '.join(choices)}.")
    return tuple(name for name in choices if name in named)


class Wanted(NamedTuple):
    """What `--kind` and `--evidence` ask for, in the usual order. Empty stands for all."""

    kinds: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()

    @classmethod
    def of(cls, kinds: str | Sequence[str] | None, evidence: str | Sequence[str] | None) -> "Wanted":
        return cls(_chosen(kinds, KINDS, "kind"), _chosen(evidence, EVIDENCE, "evidence"))

    def __bool__(self) -> bool:
        return bool(self.kinds or self.evidence)

    def __str__(self) -> str:
        """As the flags that give it."""
        return " ".join([*(f"--kind {k}" for k in self.kinds), *(f"--evidence {e}" for e in self.evidence)])

    def admits(self, kind: str, evidence: str) -> bool:
        return (not self.kinds or kind in self.kinds) and (not self.evidence or evidence in self.evidence)

    def among(self, entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if self.admits(entry.kind, entry.evidence)]

    def check(self, kinds: Counter[str]) -> None:
        """`kinds` are those of a whole lexicon."""
        if self.kinds and (lacking := kinds[""]):
            if 2 * lacking > kinds.total():
                raise WorkspaceError(
                    "This lexicon was made before entries had kinds. Run `dialex align` again for --kind."
                )
            warn(f"{lacking:,} entries have no kind, so --kind leaves them out.")

    def in_lexicon(self, entries: Sequence[Entry]) -> list[Entry]:
        self.check(Counter(entry.kind for entry in entries))
        return self.among(entries)


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def matcher(pattern: str) -> Callable[[str], object]:
    """`*` stands for any run of characters and `?` for one. All else is text."""
    return re.compile(translate(pattern.replace("[", "[[]"))).match if has_wildcard(pattern) else pattern.__eq__
