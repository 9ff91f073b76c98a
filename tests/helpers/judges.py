"""Simulated judges, and workspaces for them to judge."""

import csv

from dialex.formats.writing.files import tsv, write_whole
from dialex.workspace.records import Pair, pair_table


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return path


def fill(path, answer):
    rows = read_csv(path)
    return write_csv(path, [row | {"Meaning" if "Meaning" in row else "Translation": answer(row)} for row in rows])


def with_rows(workspace, pairs):
    """In place of its only source's."""
    write_whole(next(workspace.glob("sources/*/pairs.tsv")), tsv(*pair_table(pairs)))


def with_candidates(workspace, rows, cosines=False):
    """Replace what was mined with (dialect, standard, score, pattern) rows."""
    pairs = [
        Pair.of(d, s)._replace(score=score, cosine=score if cosines else None, pattern=frame)
        for d, s, score, frame in rows
    ]
    with_rows(workspace, pairs)
