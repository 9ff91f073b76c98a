"""LIFT 0.13, which FieldWorks and WeSay import."""

import uuid
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

from dialex import __version__
from dialex.exports.output import Output, child, tags_of, xml
from dialex.lexicon.articles.details import details_of
from dialex.lexicon.articles.grouping import Article
from dialex.lexicon.articles.senses import BothWays, Sense
from dialex.lexicon.querying.filtering import Selection, is_checked
from dialex.workspace.attribution import credit, page_url
from dialex.workspace.publication import publication_of
from dialex.workspace.records import Entry

_FIELDS = {
    "standard-form": "The standard form that this spelling stands for",
    "kind": "How the dialect word relates to the standard one",
    "score": "dialex's confidence in the pair, from 0 to 1",
    "count": "How often the texts link the two words",
    "varieties": "Those links by variety",
    "checked": "Whether a person has checked the pair",
}
_WITH_EVIDENCE = {
    "count": "How often the sources link the two words, list them, or have the dialect word in untranslated text",
    "varieties": "That count by variety",
    "evidence": "listed in a person's word list, linked in sentence pairs, or inferred from untranslated text",
}
_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "dialex:lift")


def _text(parent: Element, tag: str, text: str) -> Element:
    child(child(parent, "form", lang=tag), "text", text)
    return parent


def _evidence(parent: Element, entry: Entry, is_mixed: bool) -> None:
    values = {"kind": entry.kind, "score": str(entry.score), "count": str(entry.count), "varieties": entry.varieties}
    values |= {"checked": "yes" if is_checked(entry) else "no", "evidence": entry.evidence * is_mixed}
    for name, value in values.items():
        if value:
            _text(child(parent, "field", type=name), "en", value)


def _header(root: Element, selection: Selection) -> None:
    header, workspace = child(root, "header"), selection.workspace
    lines = [*publication_of(workspace).lines, *(credit(workspace, source) for source in selection.sources)]
    _text(child(header, "description"), "en", "\n".join([*lines, *selection.notes]))
    fields = child(header, "fields")
    for name, meaning in (_FIELDS | _WITH_EVIDENCE if selection.evidence else _FIELDS).items():
        _text(child(fields, "field", tag=name), "en", meaning)


def _examples(parent: Element, sense: Sense, selection: Selection, tags: Mapping[str, str]) -> None:
    """One for each standard form."""
    for pair in filter(None, map(selection.examples.get, dict.fromkeys(group[0].example for group in sense.groups))):
        source = ", ".join(filter(None, [pair.source, pair.dialect_title, pair.variety]))
        example = _text(child(parent, "example", source=source or None), tags["dialect"], pair.dialect)
        if pair.standard:
            _text(child(example, "translation", type="Free translation"), tags["standard"], pair.standard)
        if url := page_url(selection.workspace, pair, "dialect"):
            _text(child(example, "note", type="reference"), "en", url)


def _details(parent: Element, sense: Sense, tags: Mapping[str, str]) -> None:
    """A list does not tell the language of its definitions, which is mostly the standard."""
    said = details_of(sense.entries)
    pos = said.get("pos") or "Proper Noun" * all(one.is_name for one in sense.entries)
    holder = child(parent, "grammatical-info", value=pos) if pos else parent
    if "gender" in said:
        child(holder, "trait", name="gender", value=said["gender"])
    for name in ("definition", "note"):
        if name in said:
            _text(child(parent, name), tags["standard"], said[name])


def _entry(root: Element, article: Article, senses: list[Sense], selection: Selection, tags: Mapping[str, str]) -> None:
    # The same in every export, so that importing a new edition updates the entries and does not double them.
    reading = [article.lemma, str(article.homograph)] if article.homograph else []
    guid = uuid.uuid5(_NAMESPACE, "\t".join([*tags.values(), article.headword, *reading]))
    entry = child(root, "entry", id=f"{article.headword}{article.homograph or ''}_{guid}", guid=str(guid))
    if article.homograph:
        entry.set("order", str(article.homograph))
    _text(child(entry, "lexical-unit"), tags["dialect"], article.headword)
    child(entry, "trait", name="morph-type", value="phrase" if " " in article.headword else "stem")
    for order, sense in enumerate(senses):
        lemma, homograph = sense.counterpart.headword, sense.counterpart.homograph
        own = child(entry, "sense", id=str(uuid.uuid5(guid, f"{lemma}\t{homograph}")), order=str(order))
        _details(own, sense, tags)
        child(child(own, "gloss", lang=tags["standard"]), "text", lemma)
        _text(child(own, "reversal", type=tags["standard"]), tags["standard"], lemma)
        _examples(own, sense, selection, tags)
        for one in sense.entries:
            if one[:2] == (article.headword, lemma):
                _evidence(own, one, bool(selection.evidence))
            else:
                variant = _text(child(entry, "variant"), tags["dialect"], one.dialect)
                _text(child(variant, "field", type="standard-form"), tags["standard"], one.standard)
                _evidence(variant, one, bool(selection.evidence))


def lift(path: Path, selection: Selection) -> Output:
    """An entry for each dialect word, which is what FieldWorks calls the vernacular, with a reversal for each sense."""
    root = Element("lift", version="0.13", producer=f"dialex {__version__}")
    _header(root, selection)
    both, tags = BothWays(selection.entries), tags_of(selection.workspace)
    for article in both.articles["dialect"]:
        _entry(root, article, both.senses(article, "dialect"), selection, tags)
    return Output({path: xml(root)}, len(selection.entries), selection.dropped)
