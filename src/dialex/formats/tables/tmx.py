"""Pairs from a translation memory in TMX."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from dialex.formats.reading.safe_xml import records
from dialex.formats.tables.language_tags import plain_tag, sides_among
from dialex.formats.tables.rows import Row, Tagged
from dialex.text.normal import one_line

_CODES = frozenset({"bpt", "ept", "it", "ph", "ut"})  # They hold the markup of the document that was translated.
_BREAKS = ("<br", "\\line", "\\par", "\\tab", "\\n")


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for inner in element:
        if inner.tag not in _CODES:
            yield from _text(inner)
        elif inner.get("type") in ("lb", "pb", "cb") or (inner.text or "").lower().startswith(_BREAKS):
            yield " "
        yield inner.tail or ""


def _property(element: Element, name: str) -> str:
    return next((one_line(prop.text or "") for prop in element.findall("prop") if prop.get("type") == name), "")


def read_tmx(lines: Sequence[str], codes: tuple[str, str] | None, path: object) -> Tagged:
    """A row for each unit, and for each further wording that it has in one language."""
    units, tags = [], Counter[str]()
    for line, unit, _ in records(lines, "tu", path):
        texts: dict[str, list[tuple[str, str]]] = {}
        for variant in unit.findall("tuv"):
            text = one_line(" ".join("".join(_text(segment)) for segment in variant.findall("seg")))
            tag = plain_tag(variant.get("xml:lang") or variant.get("lang") or "und")
            texts.setdefault(tag, []).append((text, _property(variant, "x-page")))
        tags.update(texts.keys())
        units.append((line, texts, _property(unit, "x-variety")))
    sides, rows = sides_among(list(tags), codes, path), list[Row]()
    for line, texts, variety in units:
        own, others = (sides.among(texts, tag) or [("", "")] for tag in sides[:2])
        wordings = [*((one, others[0]) for one in own), *((own[0], other) for other in others[1:])]
        rows += (Row(line, [dialect, standard, variety, page]) for (dialect, page), (standard, _) in wordings)
    return Tagged(["dialect", "standard", "variety", "page"], rows, sides.codes)
