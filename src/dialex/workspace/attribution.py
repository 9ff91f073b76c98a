"""Whom a workspace's text is owed to, and the way back to its pages."""

from collections.abc import Iterable
from urllib.parse import quote

from dialex.workspace.folder import Workspace
from dialex.workspace.records import Pair

_LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"
_WIKIPEDIA = f"is by Wikipedia contributors, under the licence CC BY-SA 4.0 ({_LICENCE_URL})."
_SHARING = (
    "Each page's history names its authors. dialex extracted and paired the sentences. Share this and what you make "
    "of it under the same licence."
)


def _source(workspace: Workspace) -> str:
    source: str = workspace.manifest["steps"].get("mine", {}).get("source", "given")
    return source


def notice(workspace: Workspace) -> str:
    if _source(workspace) == "dumps":
        return f"Text from {' and '.join(f'{code}.wikipedia.org' for code in workspace.codes)} {_WIKIPEDIA} {_SHARING}"
    origin = "dialex's model-written sample" if _source(workspace) == "sample" else "files that the user supplied"
    return (
        f"This text comes from {origin}, under the licence of that source. Any part that is from Wikipedia {_WIKIPEDIA}"
    )


def licence_url(workspace: Workspace) -> str | None:
    """Known only for text that dialex itself took from Wikipedia."""
    return _LICENCE_URL if _source(workspace) == "dumps" else None


def page_url(workspace: Workspace, pair: Pair, side: str) -> str:
    """The revision that was mined. Empty unless the pair is known to be from Wikipedia."""
    title, revision = getattr(pair, f"{side}_title"), getattr(pair, f"{side}_revision")
    if _source(workspace) != "dumps" or not title:
        return ""
    address = (
        f"https://{getattr(workspace, side).code}.wikipedia.org/w/index.php?title={quote(title.replace(' ', '_'))}"
    )
    return address + (f"&oldid={quote(revision)}" if revision else "")


def with_pages(workspace: Workspace, pairs: Iterable[Pair]) -> str:
    """The notice and a line for each page, for formats that have no room for either."""
    pages = {
        page_url(workspace, pair, side) or getattr(pair, f"{side}_title")
        for pair in pairs
        for side in ("dialect", "standard")
    }
    return "\n".join([notice(workspace), "", *sorted(pages - {""})]).rstrip() + "\n"
