"""Tables that grow and can't be made again. People sort them, add columns, and save them in other forms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dialex.errors import WorkspaceError
from dialex.formats.tables.rows import Row, check_width, having, header_name, header_position, read_grid
from dialex.formats.writing.files import Writer, tsv
from dialex.text.normal import one_line

_NAMING_COLUMNS = 6
_MOST_TITLE_CELLS = 2


@dataclass
class Log:
    header: list[str]
    rows: list[Row] = field(default_factory=list)
    titles: list[Row] = field(default_factory=list)
    """What someone wrote above the header."""

    def _positions(self, columns: Sequence[str]) -> dict[str, int]:
        names = list(map(header_name, self.header))
        return {column: names.index(header_name(column)) for column in columns if header_name(column) in names}

    def records(self, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
        positions = self._positions(columns)
        return ((row.line, {name: one_line(row.cell(n)) for name, n in positions.items()}) for row in self.rows)

    def changed(
        self,
        columns: Sequence[str],
        added: Sequence[Sequence[object]],
        amended: Mapping[int, Mapping[str, object] | None],
    ) -> Writer:
        """All of it, with the `amended` cells of each line and the `added` rows. None takes a line out."""
        new = [dict(zip(columns, row, strict=True)) for row in added]
        present = self._positions(columns)
        missing = [column for column in columns if column not in present]
        # A table from before a column existed keeps its form until there is something to put there.
        written = [*new, *filter(None, amended.values())]
        if any(cells.get(column) not in ("", None) for cells in written for column in missing):
            self.header += missing
        column_at = {position: column for column, position in self._positions(columns).items()}

        def filled(row: Row, cells: Mapping[str, object]) -> list[object]:
            return [cells.get(column_at.get(n, ""), row.cell(n)) for n in range(len(self.header))]

        first, *rest = [*(title.cells for title in self.titles), self.header]
        earlier = [filled(row, cells) for row in self.rows if (cells := amended.get(row.line, {})) is not None]
        return tsv(first, [*rest, *earlier, *(filled(Row(0, []), cells) for cells in new)])


def read_log(path: Path, columns: Sequence[str], typed: int | None = None) -> Log:
    """Empty if there is no such file yet.

    One that people write themselves needs only its first `typed` columns, may be empty, and may have remarks beside it.
    """
    if not path.exists():
        return Log(list(columns))
    required = columns[: typed or _NAMING_COLUMNS]
    if not (rows := read_grid(path, is_header := having(required))) and typed:
        return Log(list(columns))
    if (start := header_position(rows, is_header)) is None:
        raise WorkspaceError(f"{path} lacks the columns {', '.join(required)}. Give it a header with these names.")
    log, names = Log(list(rows[start].cells)), list(map(header_name, rows[start].cells))
    if twice := [column for column in columns if names.count(header_name(column)) > 1]:
        raise WorkspaceError(f"{path}, line {rows[start].line}: two columns are called {twice[0]}. Rename one.")
    for position, row in enumerate(rows):
        # A sort may take the header along, so a full row above it is no title.
        if position < start and sum(map(bool, row.cells)) <= max(len(required) - 2, _MOST_TITLE_CELLS):
            log.titles.append(row)
        elif list(map(header_name, row.cells)) != names:
            log.header += [""] * (len(row.cells) - len(log.header)) * bool(typed and any(row.cells[len(names) :]))
            check_width(row, len(log.header), path)
            log.rows.append(row)
    return log
