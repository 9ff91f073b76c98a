"""`dialex normalize`."""

import csv
import sys
from collections.abc import Iterable
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path
from typing import IO, Annotated, Any, cast

import dialex
from dialex.errors import InputError

from . import options
from .options import WorkspaceFolder, argument, flag
from .output import Call, print_table

_SETTINGS = ("vocabulary", "threshold", "lexicon_only", "reverse", "variety")
_EXPLANATION = ("line", "column", "dialect", "standard", "source", "confidence", "why", "other_readings")


def normalize(
    call: Call,
    file: Annotated[Path | None, argument("Dialect text. Default, and for -: standard input.")] = None,
    vocabulary: options.Vocabulary = None,
    threshold: Annotated[float, flag("--threshold", "The lowest confidence at which a word is changed.")] = 0.25,
    lexicon_only: Annotated[bool, flag("--lexicon-only", "Use the lexicon's entries alone.")] = False,
    reverse: Annotated[bool, flag("--reverse", "Write standard text in dialect spelling.")] = False,
    variety: Annotated[str | None, flag("--variety NAME", "Prefer this variety's spellings.")] = None,
    explain: Annotated[bool, flag("--explain", "Say on stderr why each word changed, as TSV.")] = False,
    check: Annotated[bool, flag("--check", "Read no text; show the error rate on held-out pairs.")] = False,
    path: Annotated[Path | None, flag("--output -o FILE", "Default: stdout.")] = None,
    encoding: options.Encoding = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Rewrite dialect text in standard spelling, line for line, as the workspace's pairs show."""
    from dialex.formats.reading.lines import arriving_lines, file_lines, unpacked_name
    from dialex.formats.writing.endings import TEXTS, check_ending
    from dialex.workspace.outputs import check_output, write_output

    found, file = dialex.Workspace.find(workspace), None if file == Path("-") else file
    if check and (file or path):
        raise InputError("--check measures on the workspace's own pairs. Give it no file and no -o.")
    inputs, lines = [*([file] if file else []), *(vocabulary or [])], iter(list[str]())
    if file:
        lines = chain([*islice(rest := file_lines(file), 1)], rest)  # A wrong file is named before any waiting.
    elif not check:
        lines = arriving_lines(cast(BufferedIOBase, sys.stdin.buffer), "Standard input")
    if path:
        # The lines keep their format, which only a file's name tells.
        own = [unpacked_name(file).suffix.lower()] if file else TEXTS
        check_ending(path, list(dict.fromkeys(filter(None, [".txt", *own]))))
        check_output(path, inputs, found)
    settings = {name: value for name, value in call.flags.items() if name in _SETTINGS}
    normalizer = dialex.load_normalizer(found, **settings, progress=call.progress)
    if check:
        call.end_if_json({"held_out": normalizer.held_out})
        return _show_held_out(normalizer.held_out)
    call.stop_progress()
    if file is None and sys.stdin.isatty():
        call.warn("Reading standard input. Type the text, and end it with Ctrl-D.")
    writer = _Writer(explain and not call.as_json, call.as_json)
    if path:
        write_output(path, lambda written: writer.write(normalizer.stream(lines), written), inputs)
    else:
        writer.write(normalizer.stream(lines), None if call.as_json else sys.stdout)
    call.end_if_json({"lines": writer.lines, "changes": writer.changes})
    if path:
        print(f"Changed {writer.changed:,} words, and wrote {path}")


class _Writer:
    """Passes each line on as it comes, and keeps it only for JSON."""

    def __init__(self, explain: bool, keep: bool) -> None:
        self._explain, self._keep = explain, keep
        self.lines, self.changes, self.changed = list[str](), list[dict[str, Any]](), 0

    def write(self, results: Iterable[tuple[str, list[dict[str, Any]]]], file: IO[str] | None) -> None:
        table = csv.writer(sys.stderr, "excel-tab", lineterminator="\n")
        if self._explain:
            table.writerow(_EXPLANATION)
        for line, changes in results:
            self.changed += len(changes)
            if file:
                print(line, end="", file=file, flush=file is sys.stdout)
            if self._explain:
                table.writerows([change[key] for key in _EXPLANATION] for change in changes)
            if self._keep:
                self.lines.append(line.removesuffix("\n").removesuffix("\r"))
                self.changes += changes


def _show_held_out(figures: dict[str, Any]) -> None:
    if not figures["words"]:
        return print("There are too few different pairs to hold any out.")
    rows = [
        [
            row["kind"],
            row["words"],
            100 * row["error_rate_untouched"],
            100 * row["error_rate"],
            row["wrongly_left_alone"],
        ]
        for row in [*figures["kinds"], figures | {"kind": "all"}]
        if row["words"]
    ]
    header = ["Words", "Number", "% wrong untouched", "% wrong", "Wrongly left alone"]
    print_table(header, rows, "On held-out pairs, against the word that the alignment links", 1)
    bins = [[row["from"], row["changes"], row["mean"], row["right"]] for row in figures["confidence"]]
    print_table(["Confidence from", "Changes", "Mean confidence", "Share right"], bins)
    print("\nIn free translations, a synonym that the translator chose counts as an error too.")
