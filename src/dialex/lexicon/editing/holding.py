"""What a sheet held before it was edited. Only an exported workbook tells that itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from dialex.errors import InputError, unheard, warn
from dialex.lexicon.articles.senses import BothWays
from dialex.lexicon.editing.corrections import (
    OF_ARTICLES,
    Correction,
    stored_corrections,
)
from dialex.lexicon.editing.edited_sheets import reconstructed
from dialex.lexicon.editing.examples import quotable
from dialex.lexicon.editing.finishing import finished
from dialex.lexicon.editing.sheets import Sheet, SheetRow, named, read_sheet, truth_of
from dialex.workspace.deriving.migration import lexicon_behind
from dialex.workspace.folder import Workspace
from dialex.workspace.names import PROPOSED, SAME_PROPOSED
from dialex.workspace.records import NO_EXAMPLE, Entry, Key


def lexicon_without(found: Workspace, lines: Iterable[Correction]) -> dict[Key, Entry]:
    """The articles' entries, if there were not these corrections."""
    if not (left_out := set(lines)):
        return {entry.key: entry for entry in (*found.entries(), *found.same_entries())}
    with unheard():
        made = finished(found, [line for line in stored_corrections(found) if line not in left_out])
    return {entry.key: entry for entry in (*made.lexicon, *made.same) if entry.status != "rejected"}


def _as_copied(found: Workspace, held: Sequence[SheetRow], before: Mapping[Key, Entry]) -> list[SheetRow]:
    """A plain table's rows as it may have had them: `before` its own edits, or before anyone edited an article."""
    unedited = lexicon_without(
        found, (one for one in stored_corrections(found) if one.action in ("classify", *OF_ARTICLES))
    )

    def version(row: SheetRow, entries: Mapping[Key, Entry]) -> SheetRow:
        return row._replace(cells=SheetRow.of(entries[row.key]).cells) if row.key in entries else row

    return [*(version(row, before) for row in held), *(version(row, unedited) for row in held if row.key in unedited)]


def _with_exported_cells_marked(
    found: Workspace, path: Path, rows: Sequence[SheetRow], before: Mapping[Key, Entry]
) -> list[SheetRow]:
    """In an export that was saved as a plain table, another headword or example may be that of a filter, or old."""
    spellings, by_id = {row.dialect for row in rows}, quotable(found)
    sentences, both = {pair[1:3] for pair in by_id.values()}, BothWays(list(before.values()))
    senses = (sense for article in both.articles["dialect"] for sense in both.senses(article, "dialect"))
    quoted = {entry.key for sense in senses for entry in sense.quoting(by_id)}
    bare, doubted = [], []
    for row in rows:
        cells, known = dict(row.cells), before.get(row.key) if row.evidence else None
        example, headword = (cells.get("dialect_example", ""), cells.get("standard_example", "")), cells.get("headword")
        has_source = bool(row.evidence and cells.get("example_source"))
        if has_source and cells.get("dialect_example") == "":
            cells["dialect_example"] = NO_EXAMPLE
        is_quote = example in sentences or (has_source and bool(example[0]))
        is_heading = bool(row.evidence) and (headword in spellings or headword == cells.get("lemma"))
        is_new = known and is_heading and "article" in cells and headword != known.headword
        is_toggled = known and "quoted" in cells and truth_of(cells["quoted"]) != (row.key in quoted)
        doubted += [row] * bool(is_new or is_toggled or (is_quote and example not in sentences))
        unedited = ("quoted", *("dialect_example", "standard_example") * is_quote, *("headword",) * is_heading)
        bare.append(row._replace(cells=tuple(cells.items()), unedited=unedited))
    if doubted:
        warn(
            f"{path} does not tell what was exported, so the headword or example in {len(doubted):,} rows may be no "
            f"edit, and is not taken ({named(doubted)}). Edit these in the .xlsx file itself."
        )
    return bare


def with_held(
    found: Workspace,
    path: Path,
    sheet: Sheet,
    own: Sequence[Correction],
    before: Callable[[], Mapping[Key, Entry]],
    complete: bool,
) -> Sheet:
    """With the rows that it had before it was edited. `own` are the lines from its earlier readings."""
    candidates, lexicon = found.entries(PROPOSED), found.entries()
    if same := {row.key for row in (*sheet.rows, *(sheet.held or ())) if row.key[0] == row.key[1]}:
        candidates += [entry for entry in found.same_entries(SAME_PROPOSED) if entry.key in same]
        lexicon += [entry for entry in found.same_entries() if entry.key in same]
    if sheet.held is None and (behind := lexicon_behind(found, path)).exists():
        return sheet._replace(held=read_sheet(behind).rows)
    if sheet.held is None:
        edited = {line.key for line in own if line.action not in ("add", *OF_ARTICLES)}
        as_it_was = {entry.key: entry for entry in (*lexicon, *(one for one in candidates if one.key in edited))}
        rows, held, doubted = reconstructed(path, sheet.rows, list(as_it_was.values()), candidates, complete)
        if doubted := [row for row in doubted if row.key not in edited and row.key not in {one.result for one in own}]:
            why = "It has none of their kind or evidence." if complete else "If you deleted them, add --complete."
            warn(
                f"{path} lacks {len(doubted):,} entries that it may never have held ({named(doubted)}). "
                f"They stay. {why}"
            )
        if rows and "homograph" in dict(rows[0].cells):
            rows = _with_exported_cells_marked(found, path, rows, before())
        return sheet._replace(rows=rows, held=_as_copied(found, held, before()) if held else [])
    if sheet.held and {row.key for row in sheet.held}.isdisjoint(entry.key for entry in (*candidates, *lexicon)):
        raise InputError(f"{path} shares no entry with {found.path}. Name the workspace that it is from with -w.")
    return sheet
