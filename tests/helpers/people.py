"""What people do to a workspace's files, and a power cut at a chosen moment."""

import csv
import os
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import openpyxl

from conftest import read_tsv, write_table


def edit_table(path, edit):
    """`edit` changes the list of rows, which are dicts."""
    header, rows = Path(path).read_text("utf-8").partition("\n")[0].split("\t"), read_tsv(path)
    edit(rows)
    header = list(dict.fromkeys(column for row in rows for column in row)) or header
    write_table(path, [header, *([row.get(column, "") for column in header] for row in rows)])


def edit_workbook(path, edit):
    """`edit` is given the rows as dicts, and may change them or return others."""
    sheet = (workbook := openpyxl.load_workbook(path))["Lexicon"]
    header, *cells = sheet.iter_rows(values_only=True)
    sheet.delete_rows(1, len(cells) + 1)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    rows = changed if isinstance(changed := edit(rows), list) else rows
    sheet.append(header := list(dict.fromkeys([*header, *(column for row in rows for column in row)])))
    for row in rows:
        sheet.append([row.get(column) for column in header])
    workbook.save(path)


def row_with(rows, dialect):
    return next(row for row in rows if row["dialect"].startswith(dialect))


def judged(label, *pairs, judge="A"):
    """A sheet with this answer on each pair."""
    with open("answers.csv", "w", encoding="utf-8", newline="") as file:
        header = "dialect", "standard", "Meaning" if str(label).isdigit() else "Translation", "judge"
        csv.writer(file).writerows([header, *((*pair, label, judge) for pair in pairs)])
    return "answers.csv"


@contextmanager
def killed(folder, moment):
    """Leaves the folder as it was before its nth rename, removal or flush. No handler of the command can tidy up.

    Gives a list that is empty if the command had fewer.
    """
    steps, was_killed, copy = [], [], Path("at-the-kill/workspace")

    def counted(function):
        def step(*arguments, **named):
            if not was_killed and len(steps) == moment:
                was_killed.append(shutil.copytree(folder, copy, symlinks=True))
            steps.append(function)
            return function(*arguments, **named)

        return step

    with ExitStack() as stack:
        for name in ("replace", "unlink", "rmdir", "fsync"):
            stack.enter_context(mock.patch.object(os, name, counted(getattr(os, name))))
        yield was_killed
    if was_killed:
        shutil.rmtree(folder)
        copy.rename(folder)
