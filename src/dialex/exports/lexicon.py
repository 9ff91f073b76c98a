"""The lexicon as a list of pairs."""

from itertools import starmap
from operator import attrgetter
from pathlib import Path

from dialex.exports.output import Output, attribution_beside, lines
from dialex.formats.spreadsheets import add_sheet, new_workbook, save_workbook
from dialex.lexicon.articles import Article, By, articles, listed
from dialex.lexicon.edited_sheets import HELD_COLUMNS
from dialex.lexicon.filtering import Selection, is_checked
from dialex.text.normal import xml_safe
from dialex.workspace.attribution import credit, page_url
from dialex.workspace.publication import publication_of
from dialex.workspace.records import Entry, Pair

_NO_EXAMPLE = Pair("", "", "")


def _in_order(made: list[Article]) -> list[Entry]:
    return list(dict.fromkeys(entry for article in made for entry in article.entries))


def muse(path: Path, selection: Selection) -> Output:
    """Two words a line, so an underscore joins the parts of a multiword side."""
    entries, pairs = _in_order(articles(selection.entries, pairs=selection.pairs.values())), selection.pairs
    content = lines(" ".join(side.replace(" ", "_") for side in (entry.dialect, entry.standard)) for entry in entries)
    examples = (pairs[entry.example] for entry in entries if entry.example in pairs)
    beside = attribution_beside(path, selection.workspace, selection.sources, examples, selection.notes)
    return Output({path: content} | beside, len(entries), selection.dropped)


def xlsx(path: Path, selection: Selection, by: By) -> Output:
    """By kind. A hidden tab has the rows as they were, so that `correct` can tell what was edited."""
    workspace, made = selection.workspace, articles(selection.entries, by, selection.pairs.values())
    entries, stated = _in_order(made), publication_of(workspace)
    widths = {"lemma": 22, "standard": 22, "dialect": 22, "group": 22, "is_name": 9, "score": 8, "count": 8}
    widths |= {"frequency": 11, "quartile": 9, "varieties": 30, "dialect_example": 60, "standard_example": 60}
    widths |= {"page": 22, "url": 60, "example_source": 18, "sources": 30, "kind": 12, "headword": 22, "homograph": 11}
    widths |= {"checked": 9}
    first = ["headword", "homograph", "dialect", "standard", "kind"] if by == "dialect" else []
    header = list(dict.fromkeys([*first, *widths]))

    def row(entry: Entry, article: Article) -> list[object]:
        pair = selection.examples.get(entry.example, _NO_EXAMPLE)
        cells = entry._asdict() | {"headword": article.headword, "homograph": article.homograph or None}
        cells |= {"dialect_example": pair.dialect, "standard_example": pair.standard, "example_source": pair.source}
        cells |= {"page": pair.dialect_title, "url": page_url(workspace, pair, "dialect"), "checked": is_checked(entry)}
        return [cells[column] for column in header]

    def write(file: Path) -> None:
        workbook, rows = new_workbook(), starmap(row, listed(made))
        if stated.title:
            own = workbook.properties
            own.title, own.version, own.creator = map(
                xml_safe, (stated.title, stated.version, "; ".join(stated.authors) or own.creator)
            )
        add_sheet(workbook, "Lexicon", [widths[column] for column in header], rows, header)
        credits = [*stated.lines, *(credit(workspace, source) for source in selection.sources), *selection.notes]
        add_sheet(workbook, "Attribution", [120], [[line] for line in credits])
        held = map(attrgetter(*HELD_COLUMNS.values()), entries)
        add_sheet(workbook, "As exported", [22] * len(HELD_COLUMNS), held, list(HELD_COLUMNS)).sheet_state = "hidden"
        save_workbook(workbook, file)

    return Output({path: write}, len(entries), selection.dropped)
