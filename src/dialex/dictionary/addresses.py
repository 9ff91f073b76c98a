"""Every address that leads to an article, now or in an earlier edition."""

from collections.abc import Iterator

from dialex.lexicon.articles.ids import heirs
from dialex.lexicon.articles.senses import OTHER, BothWays
from dialex.workspace.folder import Workspace
from dialex.workspace.names import PUBLISHED_IDS


def _published(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Format 2 addressed an article by its headword and its homograph's number, and either may have changed since."""
    if workspace.file(PUBLISHED_IDS).exists():
        yield from ((page, own) for own, page in workspace.table(PUBLISHED_IDS).columns(("id", "page")) if page)


def addresses(workspace: Workspace, both: BothWays) -> list[tuple[str, int, int]]:
    """Each with its article's side and position. The id of a merged article leads to where its entries went."""
    found = {a.id: (side, n) for side, by in enumerate(OTHER) for n, a in enumerate(both.articles[by])}
    found |= {old: found[heir] for old, heir in heirs(workspace).items() if heir in found}
    found |= {page: found[own] for page, own in _published(workspace) if own in found}
    return [(address, *place) for address, place in found.items()]
