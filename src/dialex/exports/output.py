"""What the formats share: lines, XML, and the attribution beside a file."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from xml.etree import ElementTree

from dialex.formats.writing import write_text
from dialex.text.languages import UNKNOWN
from dialex.text.normal import xml_safe
from dialex.workspace.attribution import with_pages
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.publication import publication_of
from dialex.workspace.records import Pair

Write: TypeAlias = Callable[[Path], None]


@dataclass
class Output:
    files: dict[Path, Write]
    records: int
    dropped: dict[str, int] = field(default_factory=dict)
    splits: dict[str, int] = field(default_factory=dict)
    then: Callable[[], None] = field(default=lambda: None, kw_only=True)
    """Called once all files are in place."""


def lines(texts: Iterable[str]) -> Write:
    return lambda path: write_text(path, lambda file: file.writelines(f"{text}\n" for text in texts))


def attribution_beside(
    path: Path, workspace: Workspace, sources: Sequence[Source], pairs: Iterable[Pair], notes: Sequence[str] = ()
) -> dict[Path, Write]:
    text = with_pages(workspace, sources, pairs, [*publication_of(workspace).lines, *notes])
    return {path.with_name(f"{path.name}.attribution.txt"): lines([text.rstrip()])}


def tags_of(workspace: Workspace) -> dict[str, str]:
    """By side. Readers tell the sides apart by their tags, so unknown languages need two."""
    is_known = workspace.dialect.code != UNKNOWN
    return {side: getattr(workspace, side).tag if is_known else f"und-x-{side}" for side in ("dialect", "standard")}


def child(parent: ElementTree.Element, tag: str, text: str = "", /, **attributes: str) -> ElementTree.Element:
    """`xml_lang` and `xml_id` stand for `xml:lang` and `xml:id`."""
    named = {name.replace("xml_", "xml:"): xml_safe(value) for name, value in attributes.items()}
    element = ElementTree.SubElement(parent, tag, named)
    element.text = xml_safe(text) or None
    return element


def xml(root: ElementTree.Element) -> Write:
    ElementTree.indent(root, " ")
    return lambda path: ElementTree.ElementTree(root).write(path, "UTF-8", xml_declaration=True)
