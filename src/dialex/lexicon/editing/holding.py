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
from dialex.lexicon.editing.sheets import Sheet, SheetRow, named, plain, read_sheet, truth_of
from dialex.workspace.deriving.migration import lexicon_behind
from dialex.workspace.folder import Workspace
from dialex.workspace.names import PROPOSED, ROW_EDITS, SAME_PROPOSED
from dialex.workspace.records import NO_EXAMPLE, OWN_EXAMPLE, Entry, Key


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


class _PlainExport:
    """An export that was saved as a plain table. Another headword or example may be that of a filter, or old."""

    def __init__(self, found: Workspace, rows: Sequence[SheetRow], before: Mapping[Key, Entry]) -> None:
        in_use, both = {entry.example for entry in before.values()}, BothWays(list(before.values()))
        self._by_id = {key: pair for key, pair in quotable(found).items() if key in in_use or OWN_EXAMPLE not in key}
        self._sentences, self._spellings = (
            {tuple(map(plain, pair[1:3])) for pair in self._by_id.values()},
            {row.dialect for row in rows},
        )
        senses = (sense for article in both.articles["dialect"] for sense in both.senses(article, "dialect"))
        self._quoted = {entry.key for sense in senses for entry in sense.quoting(self._by_id)}
        held = {(r.key, r.evidence, plain(dict(r.cells).get("count"))) for r in rows if "article" in dict(r.cells)}
        partial = {e.article for e in before.values() if (e.key, (e.score,), plain(e.count)) not in held}
        self._whole = {key: entry for key, entry in before.items() if entry.article not in partial}
        """Of the articles that no filter and no alignment has changed."""
        self._before, self._has_mends = before, found.file(ROW_EDITS).exists()
        self.doubted = list[SheetRow]()

    def _of_headword(self, row: SheetRow, cells: Mapping[str, str]) -> list[str]:
        headword, known = cells.get("headword"), self._before.get(row.key)
        may_be_exported = headword in self._spellings or headword == cells.get("lemma")
        if not row.evidence or row.key in self._whole or not may_be_exported:
            return []
        self.doubted += [row] * bool(known and "article" in cells and headword != known.headword)
        return ["headword"]

    def _of_example(self, row: SheetRow, cells: Mapping[str, str]) -> list[str]:
        """A sentence that was deleted or mended since must not come back as a person's own."""
        sides, known = ["dialect_example", "standard_example"], self._whole.get(row.key)
        example = tuple(plain(cells.get(side)) for side in sides)
        self.doubted += [row] * bool(
            known and "quoted" in cells and truth_of(cells["quoted"]) != (row.key in self._quoted)
        )
        if example in self._sentences:
            return sides
        if known and (was := self._by_id.get(known.example)) and OWN_EXAMPLE not in was.id and not self._has_mends:
            return sides[1:] * (example[1] == plain(was.standard))
        is_quote = bool(row.evidence and cells.get("example_source") and example[0])
        self.doubted += [row] * is_quote
        return sides * is_quote

    def marked(self, row: SheetRow) -> SheetRow:
        cells = dict(row.cells)
        unedited = ("quoted", *self._of_headword(row, cells), *self._of_example(row, cells))
        if row.evidence and cells.get("example_source") and cells.get("dialect_example") == "":
            cells["dialect_example"] = NO_EXAMPLE
        return row._replace(cells=tuple(cells.items()), unedited=unedited)


def _with_exported_cells_marked(
    found: Workspace, path: Path, rows: Sequence[SheetRow], before: Mapping[Key, Entry]
) -> list[SheetRow]:
    rows = list(map((export := _PlainExport(found, rows, before)).marked, rows))
    if doubted := list(dict.fromkeys(export.doubted)):
        warn(
            f"{path} does not tell what was exported, so the headword or example in {len(doubted):,} rows may be no "
            f"edit, and is not taken ({named(doubted)}). Edit these in the .xlsx file itself."
        )
    return rows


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
