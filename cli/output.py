"""How every command talks: results on stdout; progress, warnings and errors on stderr."""

import json
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

_SECONDS_BETWEEN_LINES = 15


class Call:
    """One call of a command."""

    def __init__(self, as_json: bool, flags: Mapping[str, Any]) -> None:
        self.as_json = as_json
        self.flags = {name: value for name, value in flags.items() if value is not None}
        """Named as the library names them. One that has no value is left to the library's default."""
        self.warnings: list[str] = []
        self._bars: Bars | None = None
        self._task: TaskID | None = None
        self._step, self._shown_at = "", 0.0

    def progress(self, step: str, done: int, total: int | None) -> None:
        """A bar on a terminal; in a log, a line when a step starts and now and then."""
        now, is_terminal = time.monotonic(), sys.stderr.isatty()
        if step == self._step and now - self._shown_at < (0.1 if is_terminal else _SECONDS_BETWEEN_LINES):
            return
        if is_terminal:
            self._show_bar(step, done, total)
        else:
            print(f"{step}: {done:,}" + (f" of {total:,}" if total else "") if done else f"{step} ...", file=sys.stderr)
        self._step, self._shown_at = step, now

    def _show_bar(self, step: str, done: int, total: int | None) -> None:
        from rich import progress
        from rich.console import Console

        if self._bars is None:
            columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
            label = progress.TextColumn("{task.description}", markup=False)
            self._bars = progress.Progress(label, *columns, console=Console(stderr=True), transient=True)
            self._bars.start()
        if step != self._step or self._task is None:
            for task in self._bars.task_ids:
                self._bars.remove_task(task)
            self._task = self._bars.add_task(step, total=total)
        self._bars.update(self._task, completed=done)

    def stop_progress(self) -> None:
        if self._bars is not None:
            self._bars.stop()
            self._bars = self._task = None

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            print(f"Note: {message}", file=sys.stderr)

    def print_json(self, result: Mapping[str, Any]) -> None:
        self.stop_progress()
        if self.as_json:
            print(json.dumps({**result, "warnings": self.warnings}, ensure_ascii=False, indent=1))

    def end_if_json(self, result: Mapping[str, Any]) -> None:
        """Under --json the command ends here, with its result as one object. What follows prints it for people."""
        self.print_json(result)
        if self.as_json:
            raise typer.Exit


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], title: str = "", decimals: int = 2) -> None:
    """Cells are plain text, never markup. Columns of numbers are right-aligned."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        if isinstance(value, float):
            return Text(f"{value:z.{decimals}f}")
        return Text("" if value is None else f"{value:,}" if isinstance(value, int) else str(value))

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, name in enumerate(header):
        numeric = any(isinstance(row[column], int | float) for row in rows)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    print(f"\n{title}" if title else "")
    Console(width=None if sys.stdout.isatty() else 120).print(table)


def print_records(records: Sequence[Mapping[str, Any]], keys: Sequence[str], title: str = "") -> None:
    """The keys are the headings."""
    header = [key.replace("_", " ").capitalize() for key in keys]
    print_table(header, [[record[key] for key in keys] for record in records], title)


def print_dropped(dropped: Mapping[str, Mapping[str, int]]) -> None:
    rows = [(kind.replace("_", " "), reason, n) for kind, reasons in dropped.items() for reason, n in reasons.items()]
    if rows:
        print_table(["Dropped", "Reason", "Count"], rows)


def print_next(command: str, workspace: Path, label: str = "\nNext") -> None:
    here = workspace.resolve() == Path.cwd().resolve()
    print(f"{label}: dialex {command}" + ("" if here else f" -w {quote(str(workspace))}"))


def shown(figure: float | None, decimals: int = 2) -> str:
    return "undefined" if figure is None else f"{figure:.{decimals}f}"
