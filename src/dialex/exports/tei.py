"""TEI Lex-0: an entry an article, and a sense for each word of the other language."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from dialex.exports.ids import Ids
from dialex.exports.output import Output, child, xml
from dialex.lexicon.articles.details import NO_CITATION_FORM, SAME_AS_STANDARD, details_of, grammar_of
from dialex.lexicon.articles.grouping import Article, By
from dialex.lexicon.articles.headwords import is_citation_form
from dialex.lexicon.articles.senses import OTHER, Sense
from dialex.lexicon.querying.filtering import Selection
from dialex.text.word_classes import name_of, word_class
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
    notes |= {"evidence": entry.evidence * bool(selection.evidence), "sameAsStandard": SAME_AS_STANDARD * entry.is_same}
    for name, text in (notes | {"checked": entry.status * entry.is_checked}).items():
        if text:
            child(parent, "note", text, type=name)


def _grammar(parent: Element, pos: str = "", gender: str = "", label: str = "") -> None:
    if said := {name: text for name, text in {"pos": pos, "gender": gender, "inflectionType": label}.items() if text}:
        group = child(parent, "gramGrp")
        for name, text in said.items():
            code = word_class(text) if name == "pos" else ""
            child(group, "gram", name_of(text) if name == "pos" else text, type=name, norm=code or None)


def _grammar_of(entries: Sequence[Entry]) -> tuple[str, str]:
    pos, gender = grammar_of(entries)
    return pos or "PROPN" * all(entry.is_name for entry in entries), gender


def _form(parent: Element, group: Sequence[Entry], selection: Selection, is_main: bool = False) -> None:
    """The commonest spelling for one standard form, with the others as its variants."""
    first, *others = group
    kind = "variant" if is_citation_form(first) else "inflected"
    form = child(parent, "form", type=None if is_main else kind)
    child(form, "orth", first.dialect)
    _grammar(form, label=first.label)
    _evidence(form, first, selection)
    child(form, "note", first.standard, type="standardForm", xml_lang=selection.workspace.standard.tag)
    for other in others:
        child(variant := child(form, "form", type="variant"), "orth", other.dialect)
        _evidence(variant, other, selection)


def _is_head(entry: Entry, article: Article) -> bool:
    """A dialect headword is no variant of itself, so this entry's evidence goes with its sense."""
    return entry.dialect == article.headword and is_citation_form(entry)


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
        headword = sense.counterpart.headword
        groups = [sorted(group, key=lambda entry: entry.dialect != headword) for group in sense.groups]
        groups.sort(key=lambda group: group[0].dialect != headword)
        if all(group[0].dialect != headword for group in groups):
            child(child(equivalent, "form"), "orth", headword)
        for position, group in enumerate(groups):
            _form(equivalent, group, selection, is_main=not position and group[0].dialect == headword)
        child(equivalent, "note", groups[0][0].standard, type="standardForm", xml_lang=workspace.standard.tag)
        if sense.counterpart.lacks_citation_form:
            child(equivalent, "note", NO_CITATION_FORM, type="citationForm", xml_lang="en")
    else:
        child(child(equivalent, "form"), "orth", sense.counterpart.headword)
        for entry in sense.entries:
            if _is_head(entry, article):
                _evidence(element, entry, selection)
    _grammar(equivalent if by == "standard" else element, *_grammar_of(sense.entries))  # It is the dialect word's.
    if "note" in said:
        child(element, "note", said["note"])
    for pair in (selection.examples[entry.example] for entry in sense.quoting(selection.examples)):
        _example(element, pair, workspace, by)


def _entry(body: Element, article: Article, senses: list[Sense], selection: Selection, by: By, ids: Ids) -> None:
    entry = child(
        body, "entry", xml_id=ids.of(article.id), xml_lang=getattr(selection.workspace, by).tag, type="mainEntry"
    )
    if article.homograph:
        entry.attrib |= {"type": "homonymicEntry", "n": str(article.homograph)}
    child(child(entry, "form", type="lemma"), "orth", article.headword)
    _grammar(entry, *article.grammar(by))
    if by == "dialect":
        for group in (group for sense in senses for group in sense.groups):
            if others := [one for one in group if not _is_head(one, article)]:
                _form(entry, others, selection)
    else:
        for form, label in {e.standard: e.label for e in article.entries if e.standard != e.lemma}.items():
            child(inflected := child(entry, "form", type="inflected"), "orth", form)
            _grammar(inflected, label=label)
    if article.lacks_citation_form:
        child(entry, "note", NO_CITATION_FORM, type="citationForm", xml_lang="en")
    for old in ids.joined(article.id):  # So that a pointer to it still leads here.
        child(entry, "note", xml_id=ids.of(old), type="mergedEntry")
    for sense in senses:
        _sense(child(entry, "sense", xml_id=ids.of(article.id, sense)), article, sense, selection, by)


def tei(path: Path, selection: Selection, by: By) -> Output:
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    _header(root, selection, by)
    body, both, ids = child(child(root, "text"), "body"), selection.both_ways, Ids(selection.workspace, "tei")
    for article in both.articles[by]:
        _entry(body, article, both.senses(article, by), selection, by, ids)
    if not len(body):
        child(body, "p", "No entries.")
    return Output({path: xml(root)}, len(selection.entries), selection.dropped)
