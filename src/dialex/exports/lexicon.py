"""The lexicon as a list of pairs."""

from pathlib import Path

from dialex.errors import warn
from dialex.exports.output import Output, attribution_beside, lines
from dialex.formats.spreadsheets import Tab, as_workbook
from dialex.lexicon.articles.details import GRAMMAR
from dialex.lexicon.articles.grouping import Article, By, articles, listed
from dialex.lexicon.editing.edited_sheets import HELD_COLUMNS, held_cells
from dialex.lexicon.querying.filtering import Selection, is_checked
from dialex.workspace.attribution import credit, page_url
from dialex.workspace.names import CORRECTIONS
from dialex.workspace.publication import publication_of
from dialex.workspace.records import DETAILS, INFERRED, Entry, Pair

_NO_EXAMPLE = Pair("", "", "")


def _in_order(made: list[Article]) -> list[Entry]:
    return list(dict.fromkeys(entry for article in made for entry in article.entries))


def muse(path: Path, selection: Selection) -> Output:
    """Two words a line, so an underscore joins the parts of a multiword side."""
    entries = _in_order(articles(selection.entries))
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


def xlsx(path: Path, selection: Selection, by: By) -> Output:
    """By kind. A hidden tab has the rows as they were, so that `correct` can tell what was edited."""
    workspace, made = selection.workspace, articles(selection.entries, by)
    entries, stated = _in_order(made), publication_of(workspace)
    widths = {"lemma": 22, "standard": 22, "dialect": 22, "group": 22, "is_name": 9, "score": 8, "count": 8}
    widths |= {"frequency": 11, "quartile": 9, "varieties": 30, "dialect_example": 60, "standard_example": 60}
    widths |= {"page": 22, "url": 60, "example_source": 18, "sources": 30, "kind": 12, "headword": 22, "homograph": 11}
    widths |= {"checked": 9, "translated_as": 22}
    first = ["headword", "homograph", "dialect", "standard", "kind"] if by == "dialect" else []
    own = {"evidence": 10} if selection.evidence else {}
    own |= {name: 9 if name in GRAMMAR else 40 for name in DETAILS if any(getattr(entry, name) for entry in entries)}
    header = list(dict.fromkeys([*(first or list(widths)[:3]), *own, *widths]))
    widths |= own

    def row(entry: Entry, article: Article) -> dict[str, object]:
        pair = selection.examples.get(entry.example, _NO_EXAMPLE)
        cells = entry._asdict() | {"headword": article.headword, "homograph": article.homograph or None}
        cells |= {"dialect_example": pair.dialect, "standard_example": pair.standard, "example_source": pair.source}
        cells |= {"page": pair.dialect_title, "url": page_url(workspace, pair, "dialect"), "checked": is_checked(entry)}
        return {column: cells[column] for column in header}

    rows, after = [row(*one) for one in listed(made)], (workspace.checksum(CORRECTIONS) or "")[:8]
    credits = [*stated.lines, *(credit(workspace, source) for source in selection.sources), *selection.notes]
    held = (held_cells(cells, after) for cells in rows)
    tabs = [
        Tab("Lexicon", [widths[column] for column in header], (list(cells.values()) for cells in rows), header),
        Tab("Attribution", [120], [[line] for line in credits]),
        Tab("As exported", [22] * len(HELD_COLUMNS), held, HELD_COLUMNS, is_hidden=True),
    ]
    workbook = as_workbook(
        tabs, stated.title, "; ".join(stated.authors), stated.version and f"Version {stated.version}"
    )
    return Output({path: workbook}, len(entries), selection.dropped)
