"""An article of `lookup`, as a dictionary prints it and as JSON."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from dialex.lexicon.articles.details import details_of
from dialex.lexicon.articles.grouping import Article
from dialex.lexicon.articles.senses import Sense
from dialex.lexicon.querying.lookup import Found
from dialex.text.word_classes import name_of
from dialex.workspace.attribution import licence_of, page_url, source_of
from dialex.workspace.records import LINKED, Entry, Pair

_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_HEADING = ("id", "headword", "homograph", "pos", "gender", "lacks_citation_form")
_INDENT = " " * 5
_WIDTH = 100


def cited(pair: Pair, found: Found) -> dict[str, Any]:
    return pair.columns() | {"url": page_url(found.workspace, pair, "dialect")}


def article_record(article: Article, found: Found) -> dict[str, Any]:
    def heading(of: Article) -> dict[str, Any]:
        return {name: getattr(of, name) for name in _HEADING}

    def example(entry: Entry) -> dict[str, Any] | None:
        marked = {"marked": found.marked[entry]} if entry in found.marked else {}
        return cited(found.examples[entry.example], found) | marked if entry.example in found.examples else None

    def form(entries: Sequence[Entry]) -> dict[str, Any]:
        spellings = [{name: getattr(e, name) for name in ("dialect", "count", "evidence", "is_same")} for e in entries]
        return {"standard": entries[0].standard, "label": entries[0].label, "spellings": spellings}

    senses = [
        heading(sense.counterpart)
        | {name: details_of(sense.entries).get(name, "") for name in ("definition", "note")}
        | {"forms": list(map(form, sense.forms)), "examples": list(map(example, sense.quoting(found.examples)))}
        for sense in found.senses[article.id]
    ]
    entries = [e._asdict() | {"example": example(e), "regions": found.regions[e]} for e in article.entries]
    return heading(article) | {"lemma": article.lemma, "is_name": article.is_name, "senses": senses, "entries": entries}


def counted(word: str, entry: Entry, *remarks: str) -> str:
    said = [f"{entry.count:,}" * bool(entry.count), entry.evidence * (entry.evidence != LINKED), *remarks]
    return f"{word} ({', '.join(filter(None, said))})" if any(said) else word


def _grammar(article: Article) -> str:
    return ", ".join(filter(None, [name_of(article.pos) or "name" * article.is_name, article.gender]))


def _heading(article: Article, beneath: Article | None = None) -> str:
    """A sense repeats no grammar of its article."""
    grammar = "" if beneath and _grammar(beneath) == _grammar(article) else _grammar(article)
    lacking = "(the texts have only inflected forms)" * article.lacks_citation_form
    headword = article.headword + str(article.homograph or "").translate(_SUPERSCRIPT)
    return "  ".join(filter(None, [headword, grammar, lacking]))


def _form(entries: Sequence[Entry]) -> str:
    first, spellings = entries[0], (counted(e.dialect, e, "as in the standard" * e.is_same) for e in entries)
    label = f", {first.label}" * bool(first.label)
    unbroken = " ".join(f"{spelling},".replace(" ", "\0") for spelling in spellings).removesuffix(",")
    text = fill(f"{first.standard}{label}: {unbroken}", _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    return text.replace("\0", " ")


def _example(entry: Entry, found: Found) -> str:
    pair = found.examples[entry.example]
    licence, title = licence_of(source_of(found.workspace, pair)), pair.dialect_title
    source = pair.source + f" ({licence})" * bool(licence)
    origin = [source, pair.variety, title and f"page {title}", page_url(found.workspace, pair, "dialect")]
    said = f"{'From' if pair.standard else 'Untranslated, from'} {', '.join(filter(None, origin))}" * any(origin)
    return "◊ " + "\n  ".join(filter(None, [found.marked.get(entry, pair.dialect), pair.standard, said]))


def _sense(sense: Sense, found: Found, has_examples: bool) -> list[str]:
    said = details_of(sense.entries)
    details = [lead + said[name] for name, lead in (("definition", ""), ("note", "Note: ")) if name in said]
    examples = [_example(entry, found) for entry in sense.quoting(found.examples) if has_examples]
    return "\n".join([*details, *map(_form, sense.forms), *examples]).split("\n")


def show_article(article: Article, found: Found, has_examples: bool) -> None:
    print(f"\n{_heading(article)}")
    for number, sense in enumerate(senses := found.senses[article.id], 1):
        lead = f"{number}. " if len(senses) > 1 else "= "
        print(lead.rjust(len(_INDENT)) + _heading(sense.counterpart, article))
        for line in _sense(sense, found, has_examples):
            print(_INDENT + line)
