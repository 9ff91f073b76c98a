"""A small lexicon with articles, and what an editor does to it."""

import dialex
from conftest import write_table
from dialex.formats.writing.files import tsv
from dialex.text.normal import pair_id
from dialex.workspace.records import Entry
from lexicons import entry, stated
from people import edit_table, edit_workbook

PAIRS = [("s Huus isch alt", "das Haus ist alt"), ("zwei Hüüser", "zwei Häuser"), ("e Hütte", "ein Haus")]
_QUOTES = [{"example": pair_id(*pair)} for pair in PAIRS]
_NOUN = {"pos": "NOUN", "gender": "n"}
ENTRIES = [
    entry("Huus", "Haus", count=5, score=0.99, **_NOUN, **_QUOTES[0]),
    entry("Hus", "Haus", count=2, score=0.98, **_NOUN),
    entry("Hüüser", "Häuser", lemma="Haus", label="plural", score=0.97, **_NOUN, **_QUOTES[1]),
    entry("Hütte", "Haus", "word", score=0.96, **_NOUN, **_QUOTES[2]),
    entry("Läbe", "Leben", "name", is_name=True, pos="PROPN", count=2, score=0.95),
    entry("Läbes", "Lebens", "name", "Leben", is_name=True, pos="PROPN", label="genitive", score=0.94),
    entry("wüete", "wüten", pos="VERB", score=0.93),
    entry("wüetig", "wütend", lemma="wüten", pos="VERB", label="present participle", score=0.92),
    entry("bliibed", "bleiben", pos="VERB", label="finite", score=0.91),
    entry("Joor", "Jahr", score=0.9, **_NOUN),
    entry("Mer", "Meer", score=0.89),
    entry("Mer", "Mär", score=0.88, count=2),
]
SAME = [entry("Jahr", "Jahr", "spelling", count=9, score=0.87, **_NOUN)]


def houses():
    return stated(ENTRIES, PAIRS, same=SAME)


def aligned_anew(*new, gone=(), **changed):
    """As if `align` now gave these entries too, lacked some, and had other fields for some dialect words."""
    entries = [e._replace(**changed.get(e.dialect, {})) for e in (*ENTRIES, *new) if e.dialect not in gone]
    with (workspace := dialex.Workspace("als-de")).locked():
        workspace.stage_step("align", workspace.step("align"), {"lexicon-candidates.tsv": tsv(Entry._fields, entries)})
        workspace.save()


def fill_in(path, **cells):
    """By dialect word."""

    def edit(rows):
        for row in rows:
            row.update(cells.get(row["dialect"], {}))

    (edit_workbook if str(path).endswith("xlsx") else edit_table)(path, edit)
    return path


def edited(by="dialect", sheet="out.xlsx", **cells):
    dialex.export("xlsx", sheet, by=by)
    return dialex.correct(fill_in(sheet, **cells))


def typed(*lines):
    write_table("als-de/corrections.tsv", [("action", "dialect", "standard", "replacement", "translation"), *lines])


def now(column):
    """By dialect word."""
    workspace = dialex.Workspace("als-de")
    return {e.dialect: getattr(e, column) for e in (*workspace.entries(), *workspace.same_entries())}


def having(column, value):
    return {word for word, cell in now(column).items() if cell == value}


def article_of(word):
    return having("article", now("article")[word])
