"""The user's `corrections.tsv`, which dialex reads on every `align` and never writes."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError, warn
from dialex.formats.tables import header_name, header_position, read_grid
from dialex.text.normal import one_line, word_form, word_key
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.records import Entry

_COLUMNS = ("action", "dialect", "standard")
_ACTIONS = ("accept", "reject", "replace", "add")


class Correction(NamedTuple):
    line: int
    action: str
    dialect: str
    standard: str
    new_dialect: str
    new_standard: str


def _is_header(cells: list[str]) -> bool:
    return set(_COLUMNS) <= set(map(header_name, cells))


def read_corrections(path: Path) -> list[Correction]:
    rows = read_grid(path, _is_header) if path.exists() else []
    start = header_position(rows, _is_header)
    if start is None:
        if rows:
            raise InputError(f"{path} needs a header with the columns action, dialect, standard and replacement.")
        return []
    column = {header_name(cell): position for position, cell in enumerate(rows[start].cells)}
    corrections = []
    for row in rows[start + 1 :]:
        names = (*_COLUMNS, "new dialect", "replacement")
        action, dialect, standard, *new = (word_form(one_line(row.cell(column.get(name)))) for name in names)
        action = action.lower()
        if action not in _ACTIONS:
            raise InputError(f"{path}, line {row.line}: {action!r} is no action. Use {', '.join(_ACTIONS)}.")
        if not dialect or not standard:
            raise InputError(f"{path}, line {row.line}: fill in both the dialect and the standard word.")
        if (action == "replace") != any(new):
            raise InputError(
                f"{path}, line {row.line}: `replace`, and no other action, needs the right standard word in the column "
                "`replacement`, or the right dialect word in `new_dialect`."
            )
        corrections.append(Correction(row.line, action, dialect, standard, new[0] or dialect, new[1] or standard))
    return corrections


def corrected(
    entries: Sequence[Entry], corrections: Sequence[Correction], make: Callable[[str, str], Entry]
) -> tuple[list[Entry], Counter[str]]:
    """The entries with their `status` set, in the order of the corrections, so that a later line wins.

    Scores stay as the evidence gave them. `make` describes a pair that the bitext did not propose.
    """
    by_key = {entry.key: entry for entry in entries}
    applied: Counter[str] = Counter()
    for line, action, dialect, standard, new_dialect, new_standard in corrections:
        old = by_key.get(key := (word_key(dialect), word_key(standard)))
        if old is None and action != "add":
            warn(f"{CORRECTIONS}, line {line}: the bitext does not propose {dialect} - {standard}. Is it misspelt?")
            if action != "replace":
                continue
        if old and action != "add":
            by_key[key] = old._replace(status="accepted" if action == "accept" else "rejected")
        if action in ("add", "replace"):
            new = make(new_dialect, new_standard)
            if seen := by_key.get(new.key) or old:  # The sentence that showed the wrong pair shows the word, too.
                kept = ("count", "probability", "example", "varieties", "sources", "witnesses", "cooccurrences")
                new = new._replace(**{field: getattr(seen, field) for field in kept})
            by_key[new.key] = new._replace(status="accepted" if new.key in by_key else "added")
        applied[action] += 1
    return list(by_key.values()), applied
