"""TEI Lex-0: an entry an article, and a sense for each word of the other language."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from dialex.exports.output import Output, child, xml
from dialex.lexicon.articles.details import GRAMMAR, details_of
from dialex.lexicon.articles.grouping import Article, By
from dialex.lexicon.articles.senses import OTHER, BothWays, Sense
from dialex.lexicon.querying.filtering import Selection, is_checked
from dialex.workspace.attribution import credit, licence_url, page_url
from dialex.workspace.folder import Workspace
from dialex.workspace.publication import Publication, publication_of
from dialex.workspace.records import Entry, Pair, counts_in


def _publication(description: Element, selection: Selection, stated: Publication) -> None:
    publication = child(description, "publicationStmt")
    unnamed = "Made with dialex" if any(stated) else "Unpublished; made with dialex"
    child(publication, "publisher", stated.publisher or unnamed)
    if stated.year:
        child(publication, "date", stated.year, when=stated.year)
    if stated.url:
        child(publication, "idno", stated.url, type="URI")
    licences = [(stated.licence, stated.licence_url or None)] * bool(stated.licence)
    licences += [(credit(selection.workspace, source), licence_url(source)) for source in selection.sources]
    availability = child(publication, "availability")
    for text, url in licences or [("Not stated", None)]:
        child(availability, "licence", text, target=url)


def _header(root: Element, selection: Selection, by: By) -> None:
    sides = [getattr(selection.workspace, side) for side in (by, OTHER[by])]
    header, stated = child(root, "teiHeader"), publication_of(selection.workspace)
    description = child(header, "fileDesc")
    titles = child(description, "titleStmt")
    child(titles, "title", stated.title or f"{sides[0].name} - {sides[1].name} lexicon")
    for author in stated.authors:
        child(titles, "author", author)
    if stated.version:
        child(child(description, "editionStmt"), "edition", stated.version)
    _publication(description, selection, stated)
    if notes := [*stated.lines[:1], *selection.notes]:
        statement = child(description, "notesStmt")
        for note in notes:
            child(statement, "note", note)
    corpora = child(child(description, "sourceDesc"), "listBibl", type="corpora")
    for text in [s["citation"] or s["name"] for s in selection.sources] or ["Sentence pairs aligned by dialex"]:
        child(corpora, "bibl", text)
    languages = child(child(header, "profileDesc"), "langUsage")
    for language, role in zip(sides, ("sourceLanguage", "targetLanguage"), strict=True):
        child(languages, "language", language.name, ident=language.tag, role=role)


def _evidence(parent: Element, entry: Entry, selection: Selection) -> None:
    for variety, count in counts_in(entry.varieties).items():
        child(parent, "usg", variety, type="geographic", n=str(count))
    notes = {"score": str(entry.score), "count": str(entry.count), "kind": entry.kind}
    notes["evidence"] = entry.evidence * bool(selection.evidence)
    for name, text in (notes | {"checked": entry.status * is_checked(entry)}).items():
        if text:
            child(parent, "note", text, type=name)


def _form(parent: Element, group: Sequence[Entry], selection: Selection, is_main: bool = False) -> None:
    """The commonest spelling for one standard form, with the others as its variants."""
    first, *others = group
    kind = "variant" if first.standard == first.lemma else "inflected"
    form = child(parent, "form", type=None if is_main else kind)
    child(form, "orth", first.dialect)
    _evidence(form, first, selection)
    child(form, "note", first.standard, type="standardForm", xml_lang=selection.workspace.standard.tag)
    for other in others:
        child(variant := child(form, "form", type="variant"), "orth", other.dialect)
        _evidence(variant, other, selection)


def _is_head(entry: Entry, article: Article) -> bool:
    """A dialect headword is no variant of itself, so this entry's evidence goes with its sense."""
    return (entry.dialect, entry.standard) == (article.headword, entry.lemma)


def _example(sense: Element, pair: Pair, workspace: Workspace, by: By) -> None:
    sides: Sequence[str] = (by, OTHER[by]) if pair.standard else ("dialect",)
    example = child(sense, "cit", type="example", xml_lang=getattr(workspace, sides[0]).tag)
    child(example, "quote", getattr(pair, sides[0]))
    for side in sides[1:]:
        translation = child(example, "cit", type="translation", xml_lang=getattr(workspace, side).tag)
        child(translation, "quote", getattr(pair, side))
    for side in sorted(sides, reverse=True):
        if (title := getattr(pair, f"{side}_title")) or (side == "dialect" and pair.source):
            source = child(example, "bibl")
            for text in filter(None, (title, pair.source)):
                child(source, "title", text)
            if url := page_url(workspace, pair, side):
                child(source, "ref", type="bibliography", target=url)


def _sense(element: Element, article: Article, sense: Sense, selection: Selection, by: By) -> None:
    workspace, said = selection.workspace, details_of(sense.entries)
    if "definition" in said:
        child(element, "def", said["definition"])
    equivalent = child(element, "cit", type="translationEquivalent", xml_lang=getattr(workspace, OTHER[by]).tag)
    if by == "standard":
        for position, group in enumerate(sense.groups):
            _form(equivalent, group, selection, is_main=not position)
        child(equivalent, "note", sense.groups[0][0].standard, type="standardForm", xml_lang=workspace.standard.tag)
    else:
        child(child(equivalent, "form"), "orth", sense.counterpart.headword)
        for entry in sense.entries:
            if _is_head(entry, article):
                _evidence(element, entry, selection)
    if grammar := [name for name in GRAMMAR if name in said]:  # It is the dialect word's.
        grouped = child(equivalent if by == "standard" else element, "gramGrp")
        for name in grammar:
            child(grouped, "gram", said[name], type=name)
    if "note" in said:
        child(element, "note", said["note"])
    for pair in filter(None, map(selection.examples.get, dict.fromkeys(group[0].example for group in sense.groups))):
        _example(element, pair, workspace, by)


def tei(path: Path, selection: Selection, by: By) -> Output:
    root, workspace = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0"), selection.workspace
    _header(root, selection, by)
    body, both = child(child(root, "text"), "body"), BothWays(selection.entries)
    for number, article in enumerate(both.articles[by], 1):
        entry = child(body, "entry", xml_id=f"e{number}", xml_lang=getattr(workspace, by).tag, type="mainEntry")
        if article.homograph:
            entry.attrib |= {"type": "homonymicEntry", "n": str(article.homograph)}
        child(child(entry, "form", type="lemma"), "orth", article.headword)
        if article.is_name:
            child(child(entry, "gramGrp"), "gram", "proper noun", type="pos", norm="PROPN")
        senses = both.senses(article, by)
        for group in (group for sense in senses if by == "dialect" for group in sense.groups):
            if others := [one for one in group if not _is_head(one, article)]:
                _form(entry, others, selection)
        for form in dict.fromkeys(e.standard for e in article.entries if by == "standard" and e.standard != e.lemma):
            child(child(entry, "form", type="inflected"), "orth", form)
        for place, sense in enumerate(senses, 1):
            _sense(child(entry, "sense", xml_id=f"e{number}.{place}"), article, sense, selection, by)
    if not len(body):
        child(body, "p", "No entries.")
    return Output({path: xml(root)}, len(selection.entries), selection.dropped)
