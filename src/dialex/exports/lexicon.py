"""Formats for the lexicon."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from dialex.exports.output import Output, attribution_beside, child, lines, xml
from dialex.formats.spreadsheets import add_sheet, new_workbook, save_workbook
from dialex.lexicon.articles import Article, By, articles, listed, varieties_of
from dialex.lexicon.edited_sheets import HELD_COLUMNS
from dialex.lexicon.selecting import of_kinds
from dialex.workspace.attribution import credit, lexicon_sources, licence_url, page_url
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry, Pair
from dialex.workspace.verdicts import item_id, warn_of_wrong_pairs

_NO_EXAMPLE = Pair("", "", "")


class Selection(NamedTuple):
    by: By
    articles: list[Article]
    entries: list[Entry]
    """In the articles' order."""
    pairs: dict[str, Pair]
    dropped: dict[str, int]


def selected(workspace: Workspace, kinds: Sequence[str], by: By) -> Selection:
    pairs, everything = workspace.aligned_pairs(), workspace.entries()
    grouped = articles(chosen := of_kinds(everything, kinds), by, pairs.values())
    warn_of_wrong_pairs(workspace, "words", (item_id("words", *entry[:2]) for entry in chosen if not entry.status))
    entries = list(dict.fromkeys(entry for article in grouped for entry in article.entries))
    return Selection(by, grouped, entries, pairs, {"of another kind": len(everything) - len(chosen)})


def muse(workspace: Workspace, path: Path, selection: Selection) -> Output:
    """Two words a line, so an underscore joins the parts of a multiword side."""
    entries, pairs = selection.entries, selection.pairs
    content = lines(" ".join(side.replace(" ", "_") for side in (entry.dialect, entry.standard)) for entry in entries)
    examples = (pairs[entry.example] for entry in entries if entry.example in pairs)
    files = {path: content} | attribution_beside(path, workspace, lexicon_sources(workspace), examples)
    return Output(files, len(entries), selection.dropped)


def xlsx(workspace: Workspace, path: Path, selection: Selection) -> Output:
    """By kind. A hidden tab has the rows as they were, so that `correct` can tell what was edited."""
    widths = {"lemma": 22, "standard": 22, "dialect": 22, "group": 22, "is_name": 9, "score": 8, "count": 8}
    widths |= {"frequency": 11, "quartile": 9, "varieties": 30, "dialect_example": 60, "standard_example": 60}
    widths |= {"page": 22, "url": 60, "example_source": 18, "sources": 30, "kind": 12, "headword": 22, "homograph": 11}
    first = ["headword", "homograph", "dialect", "standard", "kind"] if selection.by == "dialect" else []
    header = list(dict.fromkeys([*first, *widths]))

    def row(entry: Entry, article: Article) -> list[object]:
        pair = selection.pairs.get(entry.example, _NO_EXAMPLE)
        cells = entry._asdict() | {"headword": article.headword, "homograph": article.homograph or None}
        cells |= {"dialect_example": pair.dialect, "standard_example": pair.standard, "example_source": pair.source}
        cells |= {"page": pair.dialect_title, "url": page_url(workspace, pair, "dialect")}
        return [cells[column] for column in header]

    def write(file: Path) -> None:
        workbook, rows = new_workbook(), starmap(row, listed(selection.articles))
        add_sheet(workbook, "Lexicon", [widths[column] for column in header], rows, header)
        add_sheet(
            workbook, "Attribution", [120], [[credit(workspace, source)] for source in lexicon_sources(workspace)]
        )
        held = map(attrgetter(*HELD_COLUMNS.values()), selection.entries)
        add_sheet(workbook, "As exported", [22] * len(HELD_COLUMNS), held, list(HELD_COLUMNS)).sheet_state = "hidden"
        save_workbook(workbook, file)

    return Output({path: write}, len(selection.entries), selection.dropped)


def _tei_header(root: Element, workspace: Workspace, by: By) -> None:
    sides = [workspace.standard, workspace.dialect][:: 1 if by == "standard" else -1]
    header = child(root, "teiHeader")
    description = child(header, "fileDesc")
    child(child(description, "titleStmt"), "title", f"{sides[0].name} - {sides[1].name} lexicon")
    publication = child(description, "publicationStmt")
    child(publication, "publisher", "Unpublished; made with dialex")
    availability, sources = child(publication, "availability"), lexicon_sources(workspace)
    corpora = child(child(description, "sourceDesc"), "listBibl", type="corpora")
    for source in sources:
        child(
            availability,
            "licence",
            credit(workspace, source),
            **({"target": url} if (url := licence_url(source)) else {}),
        )
        child(corpora, "bibl", source["citation"] or source["name"])
    if not sources:
        child(availability, "licence", "Not stated")
        child(corpora, "bibl", "Sentence pairs aligned by dialex")
    languages = child(child(header, "profileDesc"), "langUsage")
    for language, role in zip(sides, ("sourceLanguage", "targetLanguage"), strict=True):
        child(languages, "language", language.name, ident=language.tag, role=role)


def _tei_spelling(form: Element, entry: Entry) -> Element:
    child(form, "orth", entry.dialect)
    for variety, count in varieties_of(entry).items():
        child(form, "usg", variety, type="geographic", n=str(count))
    child(form, "note", str(entry.score), type="score")
    child(form, "note", str(entry.count), type="count")
    if entry.kind:
        child(form, "note", entry.kind, type="kind")
    return form


def _tei_example(sense: Element, pair: Pair | None, workspace: Workspace, by: By) -> None:
    if pair:
        other = "dialect" if by == "standard" else "standard"
        example = child(sense, "cit", type="example", xml_lang=getattr(workspace, by).tag)
        child(example, "quote", getattr(pair, by))
        translation = child(example, "cit", type="translation", xml_lang=getattr(workspace, other).tag)
        child(translation, "quote", getattr(pair, other))
        for side in ("standard", "dialect"):
            if (title := getattr(pair, f"{side}_title")) or (side == "dialect" and pair.source):
                source = child(example, "bibl")
                for text in filter(None, (title, pair.source)):
                    child(source, "title", text)
                if url := page_url(workspace, pair, side):
                    child(source, "ref", type="bibliography", target=url)


def _standard_senses(entry: Element, article: Article, workspace: Workspace) -> Iterator[tuple[Element, Entry]]:
    """A sense for each dialect word, whose spellings are its variants."""
    for form in dict.fromkeys(e.standard for e in article.entries if e.standard != article.lemma):
        child(child(entry, "form", type="inflected"), "orth", form)
    for first, *others in article.groups:
        equivalent = child(
            sense := child(entry, "sense"), "cit", type="translationEquivalent", xml_lang=workspace.dialect.tag
        )
        _tei_spelling(child(equivalent, "form"), first)
        for other in others:
            _tei_spelling(child(equivalent, "form", type="variant"), other)
        child(equivalent, "note", first.standard, type="standardForm", xml_lang=workspace.standard.tag)
        yield sense, first


def _dialect_senses(entry: Element, article: Article, workspace: Workspace) -> Iterator[tuple[Element, Entry]]:
    """The spellings and inflected forms, and then a sense for each standard lemma."""
    firsts: dict[str, Entry] = {}
    for first, *others in article.groups:
        firsts.setdefault(first.lemma, first)
        form = _tei_spelling(
            child(entry, "form", type="variant" if first.standard == first.lemma else "inflected"), first
        )
        child(form, "note", first.standard, type="standardForm", xml_lang=workspace.standard.tag)
        for other in others:
            _tei_spelling(child(form, "form", type="variant"), other)
    for lemma, first in firsts.items():
        equivalent = child(
            sense := child(entry, "sense"), "cit", type="translationEquivalent", xml_lang=workspace.standard.tag
        )
        child(child(equivalent, "form"), "orth", lemma)
        yield sense, first


def tei(workspace: Workspace, path: Path, selection: Selection) -> Output:
    """TEI Lex-0: an entry an article."""
    root, by = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0"), selection.by
    _tei_header(root, workspace, by)
    body, senses = child(child(root, "text"), "body"), _standard_senses if by == "standard" else _dialect_senses
    for number, article in enumerate(selection.articles, 1):
        entry = child(body, "entry", xml_id=f"e{number}", xml_lang=getattr(workspace, by).tag, type="mainEntry")
        if article.homograph:
            entry.attrib |= {"type": "homonymicEntry", "n": str(article.homograph)}
        child(child(entry, "form", type="lemma"), "orth", article.headword)
        if article.is_name:
            child(child(entry, "gramGrp"), "gram", "proper noun", type="pos", norm="PROPN")
        for place, (sense, first) in enumerate(senses(entry, article, workspace), 1):
            sense.set("xml:id", f"e{number}.{place}")
            _tei_example(sense, selection.pairs.get(first.example), workspace, by)
    return Output({path: xml(root)}, len(selection.entries), selection.dropped)
