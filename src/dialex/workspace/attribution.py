"""Whom a workspace's text is owed to, and the way back to its pages."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source, has_pairs
from dialex.workspace.names import GIVEN
from dialex.workspace.naming import named
from dialex.workspace.records import Pair

_LICENCE = "CC BY-SA 4.0"
_LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"
_WIKIPEDIA = f"is by Wikipedia contributors, under the licence {_LICENCE} ({_LICENCE_URL})."
_SHARING = (
    "Each page's history names its authors. dialex extracted and paired the sentences. Share this and what you make "
    "of it under the same licence."
)


def bitext_sources(workspace: Workspace) -> list[Source]:
    return [source for source in workspace.sources if source["in_bitext"] and has_pairs(source)]


def lexicon_sources(workspace: Workspace) -> list[Source]:
    """A stale lexicon is still owed to the sources that it was made from."""
    record = workspace.manifest["steps"].get("align", {})
    if "sources" not in record:
        return [source for source in workspace.sources if source["in_bitext"] == (record.get("bitext") != GIVEN)]
    known = {source["folder"]: source for source in [*workspace.manifest["replaced"], *workspace.sources]}
    return [known[folder] for folder in record["sources"] if folder in known]


def licence_of(source: Source | None) -> str:
    """Empty if nobody has stated it."""
    return (source["licence"] or _LICENCE * (source["kind"] == "dumps")) if source else ""


def licence_url(source: Source) -> str | None:
    """Known only for text that dialex itself took from Wikipedia."""
    return _LICENCE_URL if source["kind"] == "dumps" else None


def credit(workspace: Workspace, source: Source) -> str:
    if source["kind"] == "dumps":
        text = f"Text from {' and '.join(f'{code}.wikipedia.org' for code in workspace.codes)} {_WIKIPEDIA} {_SHARING}"
        text += f" Its licence was given as {source['licence']}." * (licence_of(source) != _LICENCE)
    elif source["licence"]:
        text = f"This text is under the licence {source['licence']}."
    else:
        origin = "dialex's model-written sample" if source["kind"] == "sample" else "files that the user supplied"
        text = f"This text comes from {origin}, under the licence of that source. "
        text += f"Any part that is from Wikipedia {_WIKIPEDIA}"
    return f"{source['name']}: {text}" + f" Cite: {source['citation']}" * bool(source["citation"])


def notice(workspace: Workspace) -> str:
    """A line for each source."""
    return "\n".join(credit(workspace, source) for source in workspace.sources)


def source_of(workspace: Workspace, pair: Pair) -> Source | None:
    return named(pair.source, workspace.sources)


def page_url(workspace: Workspace, pair: Pair, side: str) -> str:
    """The revision that was mined. Empty unless the pair is known to be from Wikipedia."""
    title, revision = getattr(pair, f"{side}_title"), getattr(pair, f"{side}_revision")
    if not title or not (source := source_of(workspace, pair)) or source["kind"] != "dumps":
        return ""
    address = (
        f"https://{getattr(workspace, side).code}.wikipedia.org/w/index.php?title={quote(title.replace(' ', '_'))}"
    )
    return address + (f"&oldid={quote(revision)}" if revision else "")


def with_pages(
    workspace: Workspace, sources: Sequence[Source], pairs: Iterable[Pair], heading: Sequence[str] = ()
) -> str:
    """Each source's credit and a line for each of its pages, for formats that have no room for either."""
    pages: dict[str, set[str]] = {source["name"]: set() for source in sources}
    for pair in pairs:
        for side in ("dialect", "standard"):
            pages.get(pair.source, set()).add(page_url(workspace, pair, side) or getattr(pair, f"{side}_title"))
    parts = ([credit(workspace, source), "", *sorted(pages[source["name"]] - {""})] for source in sources)
    return "\n\n".join("\n".join(lines).rstrip() for lines in [heading, *parts] if lines) + "\n"
