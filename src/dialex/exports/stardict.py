"""StarDict, which dictionary programs on phones and e-readers open."""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from dialex.dictionary.origins import source_label
from dialex.dictionary.wording import wording
from dialex.exports.output import Output, attribution_beside
from dialex.formats.writing.files import Writer, writing_to
from dialex.grouping import grouped
from dialex.lexicon.articles.details import NO_CITATION_FORM, SAME_AS_STANDARD, details_of, grammar_of
from dialex.lexicon.articles.grouping import Article, By
from dialex.lexicon.articles.senses import OTHER, Sense
from dialex.lexicon.querying.filtering import Selection
from dialex.text.normal import xml_safe
from dialex.text.word_classes import name_of
from dialex.workspace.publication import publication_of
from dialex.workspace.records import INFERRED, Entry, Pair

_LONGEST_KEY = 255  # Bytes.
_ABOUT = ["00-database-info", "00databaseinfo"]  # Where dictionary programs have long looked for the credits.


def _text(text: str) -> str:
    return escape(xml_safe(text), quote=False)


def _line(*parts: str) -> str:
    """Each takes its own direction, since an article may mix scripts."""
    return f'<div dir="auto">{content}</div>' if (content := " ".join(filter(None, parts))) else ""


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>{_text(text)}</{tag}>" * bool(text)


def _grammar(pos: str, gender: str) -> str:
    return ", ".join(filter(None, [name_of(pos), gender]))


def _forms(group: Sequence[Entry]) -> str:
    first = group[0]
    spellings = ", ".join(e.dialect + "=" * e.is_same + "°" * (e.evidence == INFERRED) for e in group)
    meant = ", ".join(
        filter(None, [first.label, first.standard * (first.standard != first.lemma and not first.is_same)])
    )
    return f"{_text(spellings)} {_tagged('i', meant and f'({meant})')}".rstrip()


def _as_cited(selection: Selection) -> dict[str, Pair]:
    """The examples, with their sources and pages named as the pages name them."""
    words = wording(selection.workspace, "en")
    labels = {source["name"]: source_label(selection.workspace, source, words) for source in selection.sources}

    def cited(pair: Pair) -> Pair:
        page = words["page"].format(title=title) if (title := pair.dialect_title).isdecimal() else title
        return pair._replace(source=labels.get(pair.source, pair.source), dialect_title=page)

    return {key: cited(pair) for key, pair in selection.examples.items()}


def _example(pair: Pair) -> str:
    origin = _tagged("small", pair.origin and f"[{pair.origin}]")
    return _line(_tagged("i", pair.dialect)) + _line(_text(pair.standard), origin)


def _sense(article: Article, sense: Sense, number: str, examples: Mapping[str, Pair], grammar: str) -> str:
    said, own = details_of(sense.entries), _grammar(*grammar_of(sense.entries))
    meaning = _line(number, _tagged("b", sense.counterpart.headword), _tagged("i", own * (own != grammar)))
    prose = _line(_text(said.get("definition", "")), _text(f"({said['note']})") if "note" in said else "")
    forms = "; ".join(map(_forms, sense.groups))
    forms *= forms not in (_text(article.headword), _text(sense.counterpart.headword))
    quoted = "".join(_example(examples[entry.example]) for entry in sense.quoting(examples))
    return meaning + prose + _line(forms) + quoted


def _article(article: Article, senses: Sequence[Sense], examples: Mapping[str, Pair], by: By) -> str:
    grammar = _grammar(*article.grammar(by))
    headword = _tagged("b", article.headword) + _tagged("sup", str(article.homograph or ""))
    remarks = [NO_CITATION_FORM] * article.lacks_citation_form
    remarks += [f"= {SAME_AS_STANDARD}"] * any(entry.is_same for entry in article.entries)
    remarks += ["° inferred from untranslated text"] * any(entry.evidence == INFERRED for entry in article.entries)
    numbers = (f"{n}." * (len(senses) > 1) for n in range(1, len(senses) + 1))
    body = "".join(_sense(article, sense, n, examples, grammar) for sense, n in zip(senses, numbers, strict=True))
    return _line(headword, _tagged("i", grammar)) + body + "".join(_line(_tagged("small", one)) for one in remarks)


def _keys(article: Article, by: By) -> Iterator[str]:
    """Books mostly print the curly apostrophe."""
    for word in (article.headword, *(getattr(entry, by) for entry in article.entries)):
        yield from (xml_safe(word), xml_safe(word).replace("'", "’"))


def _records(selection: Selection, by: By) -> Iterator[tuple[list[str], str]]:
    """Many programs show only one record for a key. So a word has one, with all its articles, its own first."""
    both, homes = selection.both_ways, defaultdict[str, list[int]](list)
    articles, examples = both.articles[by], _as_cited(selection)
    texts = [_article(article, both.senses(article, by), examples, by) for article in articles]
    for position, article in enumerate(articles):
        for key in dict.fromkeys(_keys(article, by)):
            homes[key].append(position)
    for positions, keys in grouped(
        homes, lambda key: tuple(sorted(homes[key], key=lambda n: articles[n].headword != key))
    ).items():
        yield keys, "<br>".join(texts[position] for position in positions)


def _written(records: Iterable[tuple[list[str], str]], info: dict[str, str]) -> dict[str, bytes]:
    """By ending. pyglossary's usual way to its writer would load the user's plugins, and make folders in their home."""
    hook, logger = sys.excepthook, logging.getLoggerClass()
    from pyglossary.glossary_v2 import Glossary
    from pyglossary.plugins.stardict import Writer as StarDict

    sys.excepthook = hook  # The import puts in its own, for the whole program.
    logging.setLoggerClass(logger)
    glossary = Glossary()
    for name, text in info.items():
        glossary.setInfo(name, text)
    with TemporaryDirectory(prefix="dialex-") as folder, writing_to(Path(folder)):
        writer = StarDict(glossary)
        writer._sametypesequence = "h"
        writer.open(str(Path(folder, "it.ifo")))
        next(sink := writer.write())
        for keys, text in sorted(records, key=lambda record: (record[0][0].encode().lower(), record[0][0].encode())):
            sink.send(glossary.newEntry(keys, text, "h"))
        with suppress(StopIteration):
            sink.send(None)
        return {file.suffix: file.read_bytes() for file in sorted(Path(folder).glob("it.*"))}


def _as_bytes(content: bytes) -> Writer:
    return lambda file: file.buffer.write(content)


def stardict(path: Path, selection: Selection, by: By) -> Output:
    """`path` is the .ifo file, or a folder for it and the others."""
    workspace, stated = selection.workspace, publication_of(selection.workspace)
    sides = [getattr(workspace, side) for side in (by, OTHER[by])]
    ifo = path if path.suffix.lower() == ".ifo" else path / f"{sides[0].code}-{sides[1].code}.ifo"
    about = selection.about
    records, too_long = [(_ABOUT, "".join(_line(_text(line)) for line in about) or _line("Made with dialex"))], 0
    for keys, text in _records(selection, by):
        fitting = [key for key in keys if len(key.encode()) <= _LONGEST_KEY and key not in _ABOUT]
        records += [(fitting, text)] * bool(fitting)
        too_long += len(keys) - len(fitting)
    languages = f"{sides[0].name} - {sides[1].name}"
    info = {"name": f"{stated.title} ({languages})" if stated.title else languages, "website": stated.url}
    info |= {"author": "; ".join(stated.authors), "date": stated.year, "description": _text("\n".join(about))}
    written = _written(records, {name: xml_safe(text) for name, text in info.items()})
    files = {ifo.with_suffix(ending): _as_bytes(content) for ending, content in written.items()}
    files |= attribution_beside(
        ifo.with_suffix(""), workspace, selection.sources, selection.examples.values(), selection.notes
    )
    return Output(files, len(selection.entries), selection.dropped | {"too long for a key": too_long})
