"""What a person changed in an exported spreadsheet or a copy of `lexicon.tsv`, as corrections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from dialex.errors import InputError, warn
from dialex.formats.tables import is_workbook, read_columns
from dialex.lexicon.corrections import Correction
from dialex.lexicon.selecting import has_wildcard
from dialex.text.normal import one_line, word_form, word_key
from dialex.workspace.records import DECIMALS, KINDS, Entry

Key: TypeAlias = tuple[str, str]

HELD_COLUMNS = {f"exported_{field}": field for field in ("dialect", "standard", "kind", "lemma", "score", "count")}
"""Of an export's hidden tab, which tells what it held."""

_MISREAD = "\ufffd"
_NAMED = 3


class SheetRow(NamedTuple):
    dialect: str
    standard: str
    kind: str
    lemma: str
    evidence: tuple[float, float] | None
    """The score and the count, by which a row is known when its words have changed. A new row has none."""
    line: int = 0

    @property
    def key(self) -> Key:
        return word_key(self.dialect), word_key(self.standard)

    @classmethod
    def of(cls, entry: Entry) -> "SheetRow":
        return cls(entry.dialect, entry.standard, entry.kind, entry.lemma, (entry.score, entry.count))


def _row(line: int, cells: Mapping[str, str], path: Path) -> SheetRow:
    dialect, standard, kind, lemma, score, count = (one_line(cells.get(name, "")) for name in HELD_COLUMNS.values())
    if bool(dialect) != bool(standard):
        raise InputError(f"{path}, line {line}: fill in both the dialect and the standard word, or delete the row.")
    if kind and kind.lower() not in KINDS:
        raise InputError(f"{path}, line {line}: {kind!r} is no kind. Use {', '.join(KINDS)}.")
    evidence = None
    if score:
        try:
            evidence = round(float(score.replace(",", ".")), DECIMALS), float(count.replace(",", ".") or 0)
        except ValueError:
            raise InputError(
                f"{path}, line {line}: the score {score!r} and the count {count!r} must be plain numbers. Leave them "
                "as they were exported, or empty in a new row."
            ) from None
    return SheetRow(word_form(dialect), word_form(standard), kind.lower(), lemma, evidence, line)


def read_sheet(path: Path) -> tuple[list[SheetRow], list[SheetRow] | None]:
    """Its rows, and those that it was exported with if it tells."""
    if (table := read_columns(path, ["dialect", "standard"], list(HELD_COLUMNS.values()))) is None:
        raise InputError(f"{path} has no columns `dialect` and `standard`. Edit a file from `dialex export xlsx`.")
    if not (rows := [row for line, cells in table if (row := _row(line, cells, path)).dialect]):
        raise InputError(f"{path} has no entries. To reject all of them, write a correction with wildcards.")
    if not is_workbook(path) or (held := read_columns(path, list(HELD_COLUMNS))) is None:
        return rows, None
    return rows, [_row(line, {HELD_COLUMNS[name]: cell for name, cell in cells.items()}, path) for line, cells in held]


def _some(rows: Sequence[SheetRow]) -> str:
    return ", ".join(f"{row.dialect} - {row.standard}" for row in rows[:_NAMED]) + ", ..." * (len(rows) > _NAMED)


def _origins(rows: Iterable[SheetRow], missing: Iterable[SheetRow]) -> dict[SheetRow, SheetRow]:
    """For each row whose words were changed, the missing one with its score and count."""
    alike, origins = defaultdict(list), {}
    for old in missing:
        alike[old.evidence].append(old)
    for row in rows:
        choices = alike[row.evidence]
        sharing = [old for old in choices if old.key[0] == row.key[0] or old.key[1] == row.key[1]]
        if sharing or len(choices) == 1:
            origins[row] = (sharing or choices)[0]
            choices.remove(origins[row])
    return origins


def inferred(
    path: Path, rows: Sequence[SheetRow], lexicon: Sequence[Entry], candidates: Sequence[Entry], is_complete: bool
) -> tuple[list[SheetRow], list[SheetRow]]:
    """For a sheet that does not tell what it held: the rows that are no leftovers, and what it surely held."""
    proposed, present = {entry.key: SheetRow.of(entry) for entry in candidates}, {row.key for row in rows}
    known = proposed | {entry.key: SheetRow.of(entry) for entry in lexicon}
    missing = [entry for entry in lexicon if entry.key not in present]
    scored = [row for row in rows if row.evidence]
    strangers = [row for row in scored if row.key not in known or known[row.key].evidence != row.evidence]
    origins = _origins(strangers, map(SheetRow.of, missing))
    outdated = [] if is_complete else [row for row in strangers if row not in origins]
    if outdated:
        warn(
            f"{len(outdated):,} rows of {path} have another score than the lexicon has ({_some(outdated)}), so it "
            "seems to be from an earlier `align`. Only its rows with no score are taken. If it is not, add --complete."
        )
        rows, origins = [row for row in rows if not row.evidence], {}
    # What a correction has changed since is as the sheet had it, and no edit.
    held = [
        row if row.key in proposed and row[:3] == proposed[row.key][:3] else known[row.key]
        for row in rows
        if row.evidence and row.key in known and row not in origins
    ]
    # A filter, another threshold or a later correction explains a missing row as well as a deletion does.
    changed = set(origins.values())
    # An entry whose kind a person gave does not show that the sheet held the others of that kind.
    kinds = {known[key].kind for key in present & proposed.keys() if known[key].kind == proposed[key].kind}
    doubted = list[SheetRow]()
    for row in map(SheetRow.of, missing):
        (held if row in changed or (is_complete and row.kind in kinds) else doubted).append(row)
    if doubted and (is_complete or (scored and not outdated)):
        why = "It has none of their kind." if is_complete else "If you deleted them, add --complete."
        warn(f"{path} lacks {len(doubted):,} entries that it may never have held ({_some(doubted)}). They stay. {why}")
    return list(rows), held


def edits(path: Path, rows: Sequence[SheetRow], held: Sequence[SheetRow]) -> Iterator[Correction]:
    before, present = {row.key: row for row in held}, {row.key for row in rows}
    missing = [old for old in before.values() if old.key not in present]
    origins = _origins((r for r in rows if r.key not in before or before[r.key].evidence != r.evidence), missing)
    changed = set(origins.values())
    yield from (Correction("reject", old.dialect, old.standard) for old in missing if old not in changed)
    relemmatised = []
    for row in rows:
        old = origins.get(row) or before.get(row.key)
        if (not old or old[:2] != row[:2]) and (has_wildcard(words := "".join(row[:2])) or _MISREAD in words):
            raise InputError(
                f"{path}, line {row.line}: {_some([row])} is no word pair. If letters were lost, save the sheet as "
                "xlsx or UTF-8, or give --encoding. Wildcards belong in corrections.tsv."
            )
        kind = "" if old and old.kind == row.kind else row.kind
        if not old:
            yield Correction("add", row.dialect, row.standard, new_kind=kind)
        elif old[:2] != row[:2]:
            dialect, standard = (new if new != was else "" for new, was in zip(row[:2], old[:2], strict=True))
            yield Correction("replace", old.dialect, old.standard, standard, dialect, kind)
        elif kind:
            yield Correction("classify", row.dialect, row.standard, new_kind=kind)
        if old and old.standard == row.standard and row.lemma not in ("", old.lemma):
            relemmatised.append(row)
    if relemmatised:
        warn(f"{path}, line {relemmatised[0].line}: a changed lemma is not kept. It follows from the standard word.")


def warn_of_absent(path: Path, rows: Sequence[SheetRow], lexicon: Iterable[Entry]) -> None:
    """A row that is as it was exported is no edit, so putting one back does not undo its earlier deletion."""
    present = {entry.key for entry in lexicon}
    if absent := [row for row in rows if row.key not in present]:
        warn(
            f"{len(absent):,} rows of {path} are not in the lexicon ({_some(absent)}): a correction, a verdict or a "
            "later `align` took them out. To have one back, accept or add it in corrections.tsv."
        )
