"""LIFT 0.13, which FieldWorks and WeSay import."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from dialex import __version__
from dialex.exports.ids import Ids
from dialex.exports.output import Output, child, xml
from dialex.grouping import grouped
from dialex.lexicon.articles.details import NO_CITATION_FORM, details_of
from dialex.lexicon.articles.grouping import Article
from dialex.lexicon.articles.senses import Sense
from dialex.lexicon.querying.filtering import Selection
from dialex.text.normal import word_key
from dialex.text.word_classes import NAMES
from dialex.workspace.attribution import page_url
from dialex.workspace.records import Entry, counts_cell, counts_in, texts_cell

_FIELDS = {
    "standard-form": "The standard form that this spelling stands for",
    "form-label": "Which inflected form it is",
    "same-as-standard": "The dialect writes this word as the standard does",
    "kind": "How the dialect word relates to the standard one",
    "score": "dialex's confidence in the pair, from 0 to 1",
    "count": "How often the texts link the two words",
    "varieties": "Those links by variety",
    "checked": "Whether a person has checked the pair",
    "merged-guids": "Entries of earlier editions that are now part of this one",
}
_WITH_EVIDENCE = {
    "count": "How often the sources link the two words, list them, or have the dialect word in untranslated text",
    "varieties": "That count by variety",
    "evidence": "listed in a person's word list, linked in sentence pairs, or inferred from untranslated text",
}


def _text(parent: Element, tag: str, text: str) -> Element:
    child(child(parent, "form", lang=tag), "text", text)
    return parent


def _joined(entries: Sequence[Entry], column: str) -> str:
    return texts_cell(getattr(entry, column) for entry in entries)


def _spelling(parent: Element, entries: Sequence[Entry], selection: Selection, tag: str, lemma: str = "") -> None:
    """What the entries with one spelling say. LIFT allows one field of each type."""
    if (forms := _joined(entries, "standard")) != lemma:
        _text(child(parent, "field", type="standard-form"), tag, forms)
    values = {
        "form-label": _joined(entries, "label"),
        "same-as-standard": "yes" * any(entry.is_same for entry in entries),
        "kind": _joined(entries, "kind"),
        "score": str(max(entry.score for entry in entries)),
        "count": str(sum(entry.count for entry in entries)),
        "varieties": counts_cell(sum((counts_in(entry.varieties) for entry in entries), Counter())),
        "checked": "yes" if all(entry.is_checked for entry in entries) else "no",
        "evidence": _joined(entries, "evidence") * bool(selection.evidence),
    }
    for name, value in values.items():
        if value:
            _text(child(parent, "field", type=name), "en", value)


def _header(root: Element, selection: Selection) -> None:
    header = child(root, "header")
    _text(child(header, "description"), "en", "\n".join(selection.about))
    fields = child(header, "fields")
    for name, meaning in (_FIELDS | _WITH_EVIDENCE if selection.evidence else _FIELDS).items():
        _text(child(fields, "field", tag=name), "en", meaning)


def _examples(parent: Element, sense: Sense, selection: Selection, tags: Mapping[str, str]) -> None:
    for pair in (selection.examples[entry.example] for entry in sense.quoting(selection.examples)):
        example = _text(child(parent, "example", source=pair.origin or None), tags["dialect"], pair.dialect)
        if pair.standard:
            _text(child(example, "translation", type="Free translation"), tags["standard"], pair.standard)
        if url := page_url(selection.workspace, pair, "dialect"):
            _text(child(example, "note", type="reference"), "en", url)


def _details(parent: Element, sense: Sense, tags: Mapping[str, str]) -> None:
    """A list does not tell the language of its definitions, which is mostly the standard."""
    said = details_of(sense.entries)
    is_name = said["pos"] == NAMES["PROPN"] if "pos" in said else all(one.is_name for one in sense.entries)
    pos = "Proper Noun" if is_name else said.get("pos")
    holder = child(parent, "grammatical-info", value=pos) if pos else parent
    if "gender" in said:
        child(holder, "trait", name="gender", value=said["gender"])
    for name in ("definition", "note"):
        if name in said:
            _text(child(parent, name), tags["standard"], said[name])


def _morph_type(parent: Element, word: str) -> None:
    """Without it, FieldWorks imports a form with no type."""
    child(parent, "trait", name="morph-type", value="phrase" if " " in word else "stem")


def _entry(root: Element, article: Article, senses: list[Sense], selection: Selection, ids: Ids) -> None:
    # The ids last, so that importing a new edition updates the entries and does not double them.
    entry = child(
        root, "entry", id=ids.of(article.id), guid=ids.guid(article.id), order=str(article.homograph or "") or None
    )
    tags, head = ids.tags, word_key(article.headword)
    _text(child(entry, "lexical-unit"), tags["dialect"], article.headword)
    _morph_type(entry, article.headword)
    if article.lacks_citation_form:
        _text(child(entry, "note"), "en", NO_CITATION_FORM)
    if joined := ids.joined(article.id):
        _text(child(entry, "field", type="merged-guids"), "en", " ".join(map(ids.guid, joined)))
    for key, own in grouped((one for sense in senses for one in sense.entries), lambda one: one.key[0]).items():
        if key != head:
            _morph_type(variant := _text(child(entry, "variant"), tags["dialect"], own[0].dialect), key)
            _spelling(variant, own, selection, tags["standard"])
    for order, sense in enumerate(senses):
        lemma, element = (
            sense.counterpart.headword,
            child(entry, "sense", id=ids.guid(article.id, sense), order=str(order)),
        )
        _details(element, sense, tags)
        child(child(element, "gloss", lang=tags["standard"]), "text", lemma)
        _text(child(element, "reversal", type=tags["standard"]), tags["standard"], lemma)
        _examples(element, sense, selection, tags)
        if own := [one for one in sense.entries if one.key[0] == head]:
            _spelling(element, own, selection, tags["standard"], lemma)


def lift(path: Path, selection: Selection) -> Output:
    """An entry for each dialect word, which is what FieldWorks calls the vernacular, with a reversal for each sense."""
    root = Element("lift", version="0.13", producer=f"dialex {__version__}")
    _header(root, selection)
    both, ids = selection.both_ways, Ids(selection.workspace, "lift")
    for article in both.articles["dialect"]:
        _entry(root, article, both.senses(article, "dialect"), selection, ids)
    return Output({path: xml(root)}, len(selection.entries), selection.dropped)
