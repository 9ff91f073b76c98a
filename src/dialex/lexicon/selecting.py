"""Pick entries by kind or by a pattern, and put them in the order in which people see them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate

from dialex.errors import InputError, WorkspaceError, warn
from dialex.workspace.records import KINDS, Entry


def kind_rank(entry: Entry) -> int:
    return KINDS.index(entry.kind) if entry.kind else len(KINDS)


def match_order(entry: Entry) -> tuple[int, int, float, tuple[str, str]]:
    """Among the entries that a query matches equally well."""
    return kind_rank(entry), -entry.count, -entry.score, entry.key


def kind_counts(entries: Iterable[Entry]) -> dict[str, int]:
    counts = Counter(entry.kind for entry in entries)
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def chosen_kinds(kinds: str | Sequence[str] | None) -> tuple[str, ...]:
    """In their usual order. Empty stands for all."""
    lists = [kinds] if isinstance(kinds, str) else kinds or ()
    named = [kind.lower() for listed in lists for kind in listed.replace(",", " ").split()]
    if unknown := [kind for kind in named if kind not in KINDS]:
        raise InputError(f"There is no kind {unknown[0]!r}. Choose from {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in named)


def check_kinds(counts: Counter[str], kinds: Sequence[str]) -> None:
    if kinds and (lacking := counts[""]):
        if 2 * lacking > counts.total():
            raise WorkspaceError("This lexicon was made before entries had kinds. Run `dialex align` again for --kind.")
        warn(f"{lacking:,} entries have no kind, so --kind leaves them out.")


def of_kinds(entries: Sequence[Entry], kinds: Sequence[str]) -> list[Entry]:
    check_kinds(Counter(entry.kind for entry in entries), kinds)
    return [entry for entry in entries if not kinds or entry.kind in kinds]


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def matcher(pattern: str) -> Callable[[str], object]:
    """`*` stands for any run of characters and `?` for one. All else is text."""
    return re.compile(translate(pattern.replace("[", "[[]"))).match if has_wildcard(pattern) else pattern.__eq__
