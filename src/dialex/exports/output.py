"""What the formats share: lines, XML, and the attribution beside a file."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from dialex.formats.writing.files import Writer
from dialex.text.normal import xml_safe
from dialex.workspace.attribution import with_pages
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.publication import publication_of
from dialex.workspace.records import Pair


@dataclass
class Output:
    files: dict[Path, Writer]
    records: int
    dropped: dict[str, int] = field(default_factory=dict)
    splits: dict[str, int] = field(default_factory=dict)
    ours: Container[Path] = field(default=(), kw_only=True)
    """Files that are known to be as dialex wrote them."""
    then: Callable[[], None] = field(default=lambda: None, kw_only=True)
    """Called once all files are in place."""


def lines(texts: Iterable[str]) -> Writer:
    return lambda file: file.writelines(f"{text}\n" for text in texts)


def attribution_beside(
    path: Path, workspace: Workspace, sources: Sequence[Source], pairs: Iterable[Pair], notes: Sequence[str] = ()
) -> dict[Path, Writer]:
    text = with_pages(workspace, sources, pairs, [*publication_of(workspace).lines, *notes])
    return {path.with_name(f"{path.name}.attribution.txt"): lines([text.rstrip()])}


def child(parent: Element, tag: str, text: str = "", /, **attributes: str | None) -> Element:
    """`xml_lang` and `xml_id` stand for `xml:lang` and `xml:id`. An attribute that is None is left out."""
    named = {name.replace("xml_", "xml:"): xml_safe(value) for name, value in attributes.items() if value is not None}
    element = SubElement(parent, tag, named)
    element.text = xml_safe(text) or None
    return element


def xml(root: Element) -> Writer:
    indent(root, " ")
    return lambda file: ElementTree(root).write(file.buffer, "UTF-8", xml_declaration=True)
