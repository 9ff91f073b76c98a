"""Formats for the lexicon, each in the order of its lemmas."""

from pathlib import Path
from xml.etree.ElementTree import Element

from dialex.exports.output import Output, attribution_beside, child, lines, xml
from dialex.formats.spreadsheets import add_sheet, new_workbook, save_workbook
from dialex.lexicon.articles import Article, articles, varieties_of
from dialex.workspace.attribution import credit, lexicon_sources, licence_url, page_url
from dialex.workspace.folder import Workspace
from dialex.workspace.records import Entry, Pair
from dialex.workspace.verdicts import item_id, warn_of_wrong_pairs

_NO_EXAMPLE = Pair("", "", "")


def _read(workspace: Workspace) -> tuple[list[Article], list[Entry], dict[str, Pair]]:
    pairs = workspace.aligned_pairs()
    grouped = articles(entries := workspace.entries())
    warn_of_wrong_pairs(workspace, "words", (item_id("words", *entry[:2]) for entry in entries if not entry.status))
    return grouped, [entry for article in grouped for entry in article.entries], pairs


def muse(workspace: Workspace, path: Path) -> Output:
    """Two words a line, so an underscore joins the parts of a multiword side."""
    _, entries, pairs = _read(workspace)
    content = lines(" ".join(side.replace(" ", "_") for side in (entry.dialect, entry.standard)) for entry in entries)
    examples = (pairs[entry.example] for entry in entries if entry.example in pairs)
    return Output(
        {path: content} | attribution_beside(path, workspace, lexicon_sources(workspace), examples), len(entries)
    )


def xlsx(workspace: Workspace, path: Path) -> Output:
    _, entries, pairs = _read(workspace)
    widths = {"lemma": 22, "standard": 22, "dialect": 22, "group": 22, "is_name": 9, "score": 8, "count": 8}
    widths |= {"frequency": 11, "quartile": 9, "varieties": 30}

    def row(entry: Entry) -> list[object]:
        pair = pairs.get(entry.example, _NO_EXAMPLE)
        example = pair.dialect, pair.standard, pair.dialect_title, page_url(workspace, pair, "dialect")
        return [*(getattr(entry, field) for field in widths), *example, pair.source, entry.sources]

    def write(file: Path) -> None:
        workbook, header = new_workbook(), [*widths, "dialect_example", "standard_example", "page", "url"]
        header += ["example_source", "sources"]
        add_sheet(workbook, "Lexicon", [*widths.values(), 60, 60, 22, 60, 18, 30], map(row, entries), header)
        add_sheet(
            workbook, "Attribution", [120], [[credit(workspace, source)] for source in lexicon_sources(workspace)]
        )
        save_workbook(workbook, file)

    return Output({path: write}, len(entries))


def _tei_header(root: Element, workspace: Workspace) -> None:
    header = child(root, "teiHeader")
    description = child(header, "fileDesc")
    child(child(description, "titleStmt"), "title", f"{workspace.standard.name} - {workspace.dialect.name} lexicon")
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
    for language, role in ((workspace.standard, "sourceLanguage"), (workspace.dialect, "targetLanguage")):
        child(languages, "language", language.name, ident=language.tag, role=role)


def _tei_sense(sense: Element, group: list[Entry], pair: Pair | None, workspace: Workspace) -> None:
    dialect, standard = workspace.dialect.tag, workspace.standard.tag
    equivalent = child(sense, "cit", type="translationEquivalent", xml_lang=dialect)
    for entry in group:
        form = child(equivalent, "form") if entry is group[0] else child(equivalent, "form", type="variant")
        child(form, "orth", entry.dialect)
        for variety, count in varieties_of(entry).items():
            child(form, "usg", variety, type="geographic", n=str(count))
        child(form, "note", str(entry.score), type="score")
        child(form, "note", str(entry.count), type="count")
    child(equivalent, "note", group[0].standard, type="standardForm", xml_lang=standard)
    if pair:
        example = child(sense, "cit", type="example", xml_lang=standard)
        child(example, "quote", pair.standard)
        child(child(example, "cit", type="translation", xml_lang=dialect), "quote", pair.dialect)
        for side in ("standard", "dialect"):
            if (title := getattr(pair, f"{side}_title")) or (side == "dialect" and pair.source):
                source = child(example, "bibl")
                for text in filter(None, (title, pair.source)):
                    child(source, "title", text)
                if url := page_url(workspace, pair, side):
                    child(source, "ref", type="bibliography", target=url)


def tei(workspace: Workspace, path: Path) -> Output:
    """TEI Lex-0: an entry a lemma, with a sense for each dialect word, whose spellings are its variants."""
    grouped, entries, pairs = _read(workspace)
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    _tei_header(root, workspace)
    body = child(child(root, "text"), "body")
    for number, article in enumerate(grouped, 1):
        entry = child(body, "entry", xml_id=f"e{number}", xml_lang=workspace.standard.tag, type="mainEntry")
        child(child(entry, "form", type="lemma"), "orth", article.lemma)
        if article.is_name:
            child(child(entry, "gramGrp"), "gram", "proper noun", type="pos", norm="PROPN")
        for form in dict.fromkeys(e.standard for e in article.entries if e.standard != article.lemma):
            child(child(entry, "form", type="inflected"), "orth", form)
        for place, group in enumerate(article.groups, 1):
            _tei_sense(
                child(entry, "sense", xml_id=f"e{number}.{place}"), group, pairs.get(group[0].example), workspace
            )
    return Output({path: xml(root)}, len(entries))
