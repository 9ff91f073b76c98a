"""Formats for sentence pairs."""

import json
from pathlib import Path
from xml.etree.ElementTree import Element

from dialex import __version__
from dialex.exports.output import Output, attribution_beside, child, lines, xml
from dialex.formats.writing.files import Writer
from dialex.lexicon.corpus.rows import tokenised_rows
from dialex.text.languages import UNKNOWN
from dialex.workspace.attribution import bitext_sources, credit, licence_of, page_url, source_of
from dialex.workspace.folder import Workspace
from dialex.workspace.publication import publication_of, tags_of
from dialex.workspace.records import Pair

_SIDES = ("dialect", "standard")


def _pairs(workspace: Workspace) -> tuple[list[Pair], dict[str, int]]:
    pairs = workspace.pairs()
    whole = [pair for pair in pairs if pair.dialect and pair.standard]
    return whole, workspace.left_out() | {"an empty side": len(pairs) - len(whole)}


def _distinct(pairs: list[Pair], dropped: dict[str, int]) -> list[Pair]:
    """For formats with no room for what tells one attestation from another."""
    distinct = list({pair.id: pair for pair in pairs}.values())
    dropped["the same pair, attested again"] = len(pairs) - len(distinct)
    return distinct


def _attribution(path: Path, workspace: Workspace, pairs: list[Pair]) -> dict[Path, Writer]:
    return attribution_beside(path, workspace, bitext_sources(workspace), pairs)


def moses(workspace: Workspace, path: Path) -> Output:
    pairs, dropped = _pairs(workspace)
    distinct = _distinct(pairs, dropped)
    endings = _SIDES if workspace.dialect.code == UNKNOWN else workspace.codes
    files = {
        path.with_name(f"{path.name}.{ending}"): lines([getattr(pair, side) for pair in distinct])
        for side, ending in zip(_SIDES, endings, strict=True)
    }
    return Output(files | _attribution(path, workspace, pairs), len(distinct), dropped)


def jsonl(workspace: Workspace, path: Path) -> Output:
    pairs, dropped = _pairs(workspace)
    records = (
        pair.columns()
        | {f"{side}_url": page_url(workspace, pair, side) for side in _SIDES}
        | {"source_licence": licence_of(source_of(workspace, pair))}
        for pair in pairs
    )
    content = lines(json.dumps(record, ensure_ascii=False) for record in records)
    return Output({path: content} | _attribution(path, workspace, pairs), len(pairs), dropped)


def fast_align(workspace: Workspace, path: Path) -> Output:
    """Tokens, with `|||` inside a sentence escaped as Moses does it."""
    pairs, dropped = _pairs(workspace)
    tokenised = {source["name"] for source in workspace.sources if source["tokenised"]}
    rows = tokenised_rows(_distinct(pairs, dropped), (workspace.dialect, workspace.standard), tokenised=tokenised)
    texts = [
        " ||| ".join(" ".join(tokens).replace("|||", "&#124;" * 3) for tokens in (row.dialect, row.standard))
        for row in rows
        if row.dialect and row.standard
    ]
    dropped["an empty side"] += len(rows) - len(texts)
    return Output({path: lines(texts)} | _attribution(path, workspace, pairs), len(texts), dropped)


def tmx(workspace: Workspace, path: Path) -> Output:
    pairs, dropped = _pairs(workspace)
    tags, stated = tags_of(workspace), publication_of(workspace)
    root = Element("tmx", version="1.4")
    tool = {"creationtool": "dialex", "creationtoolversion": __version__, "o-tmf": "dialex", "datatype": "plaintext"}
    header = child(root, "header", segtype="sentence", adminlang="en", srclang=tags["dialect"], **tool)
    for note in [*stated.lines, *(credit(workspace, source) for source in bitext_sources(workspace))]:
        child(header, "note", note)
    for name, fact in stated.facts:
        child(header, "prop", fact, type=f"x-{name}")
    body = child(root, "body")
    for pair in pairs:
        unit = child(body, "tu", tuid=pair.id)
        facts = {"score": pair.score, "variety": pair.variety, "source": pair.source}
        for name, value in (facts | {"licence": licence_of(source_of(workspace, pair))}).items():
            if value not in (None, ""):
                child(unit, "prop", str(value), type=f"x-{name}")
        for side in _SIDES:
            variant = child(unit, "tuv", xml_lang=tags[side])
            if page := page_url(workspace, pair, side) or getattr(pair, f"{side}_title"):
                child(variant, "prop", page, type="x-page")
            child(variant, "seg", getattr(pair, side))
    return Output({path: xml(root)}, len(pairs), dropped)
