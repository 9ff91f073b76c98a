"""The lexicon as a list of pairs, and as a spreadsheet to edit."""

from collections.abc import Iterator
from pathlib import Path

from dialex.errors import warn
from dialex.exports.output import Output, attribution_beside, lines
from dialex.formats.writing.spreadsheets import Tab, as_workbook
from dialex.lexicon.articles.details import NO_CITATION_FORM, SAME_AS_STANDARD
from dialex.lexicon.articles.grouping import Article, By, articles, collation_in
from dialex.lexicon.editing.sheets import HELD_COLUMNS, held_cells
from dialex.lexicon.querying.filtering import Selection
from dialex.lexicon.selecting import kind_rank
from dialex.text.word_classes import name_of
from dialex.workspace.attribution import page_url
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.publication import publication_of
from dialex.workspace.records import INFERRED, Entry, Pair

_NO_EXAMPLE = Pair("", "", "")
_FIRST = {"dialect": ("headword", "homograph", "dialect", "standard"), "standard": ("lemma", "standard", "dialect")}
_WIDTHS = {"dialect": 22, "standard": 22, "kind": 12, "evidence": 10, "lemma": 22, "headword": 22, "homograph": 11}
_WIDTHS |= {"pos": 14, "gender": 8, "label": 16, "definition": 40, "note": 30, "dialect_example": 60}
_WIDTHS |= {"standard_example": 60, "quoted": 9, "checked": 9, "hidden": 9, "article": 21, "remark": 50, "group": 22}
_WIDTHS |= {"is_name": 9, "score": 8, "count": 8, "frequency": 11, "quartile": 9, "varieties": 30, "page": 22}
_WIDTHS |= {"url": 60, "example_source": 18, "sources": 30, "translated_as": 22}


def _in_order(made: list[Article]) -> list[Entry]:
    return list(dict.fromkeys(entry for article in made for entry in article.entries))


def muse(path: Path, selection: Selection) -> Output:
    """Two words a line, so an underscore joins the parts of a multiword side."""
    entries = _in_order(articles(selection.entries, "standard", collation_in(selection.workspace, "standard")))
    content = lines(" ".join(side.replace(" ", "_") for side in (entry.dialect, entry.standard)) for entry in entries)
    notes = selection.notes
    if inferred := sum(entry.evidence == INFERRED for entry in entries):
        notes.append(
            f"{inferred:,} of the {len(entries):,} pairs are inferred from untranslated text, and this format can't "
            "mark them. To leave them out, export with --evidence linked,listed."
        )
        warn(notes[-1])
    beside = attribution_beside(path, selection.workspace, selection.sources, selection.examples.values(), notes)
    return Output({path: content} | beside, len(entries), selection.dropped)


def _rows(selection: Selection, by: By) -> Iterator[dict[str, object]]:
    """An entry a row. By dialect word an article's rows stand together, and else they go by kind."""
    both, rows = selection.both_ways, list[tuple[Entry, bool]]()
    for sense in (sense for article in both.articles[by] for sense in both.senses(article, by)):
        quoting = sense.quoting(selection.examples)
        rows += ((entry, entry in quoting) for entry in sense.entries)
    for entry, is_quoted in rows if by == "dialect" else sorted(rows, key=lambda row: kind_rank(row[0])):
        pair = selection.examples.get(entry.example, _NO_EXAMPLE)
        article = both.articles["dialect"][both.homes["dialect"][entry]]
        is_inflected = article.lacks_citation_form and entry.dialect == article.headword
        yield entry._asdict() | {
            "homograph": article.homograph or None,
            "pos": name_of(entry.pos),
            "hidden": None,
            "remark": NO_CITATION_FORM if is_inflected else SAME_AS_STANDARD * entry.is_same,
            "dialect_example": pair.dialect,
            "standard_example": pair.standard,
            "quoted": is_quoted,
            "example_source": pair.source,
            "page": pair.dialect_title,
            "url": page_url(selection.workspace, pair, "dialect"),
            "checked": entry.is_checked,
        }


def xlsx(path: Path, selection: Selection, by: By) -> Output:
    """A hidden tab has the rows as they were, so that `correct` can tell what was edited."""
    workspace, stated = selection.workspace, publication_of(selection.workspace)
    columns = (column for column in _WIDTHS if column != "evidence" or selection.evidence)
    header = list(dict.fromkeys([*_FIRST[by], *columns]))
    rows = [{column: cells[column] for column in header} for cells in _rows(selection, by)]
    after = (workspace.checksum(CORRECTIONS) or "")[:8]
    held = (held_cells(cells, after) for cells in rows)
    tabs = [
        Tab("Lexicon", [_WIDTHS[column] for column in header], (list(cells.values()) for cells in rows), header),
        Tab("Attribution", [120], [[line] for line in selection.about]),
        Tab("As exported", [22] * len(HELD_COLUMNS), held, HELD_COLUMNS, is_hidden=True),
    ]
    workbook = as_workbook(
        tabs, stated.title, "; ".join(stated.authors), stated.version and f"Version {stated.version}"
    )
    return Output({path: workbook}, len(selection.entries), selection.dropped)
