"""What sources hold beside sentence pairs: dialect text with no translation, and people's word lists."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dialex.grouping import grouped
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source
from dialex.workspace.names import PAGE_WORDS, TEXT, WORD_LIST
from dialex.workspace.records import Pair


class Page(NamedTuple):
    """A dialect page, with the words of the standard page that it links to."""

    source: str
    title: str
    words: str
    """Distinct keys, with spaces between them."""


def _rows(workspace: Workspace, sources: Iterable[Source], file: str) -> Iterator[Pair]:
    for source in sources:
        if workspace.file(name := f"{source['folder']}/{file}").exists():
            yield from (row._replace(source=source["name"]) for row in workspace.pairs(name))


def untranslated(workspace: Workspace, sources: Iterable[Source], pairs: Iterable[Pair]) -> list[Pair]:
    """Sentences, as pairs with no standard side. A mined page's are left out where `pairs` has them."""
    paired = grouped((pair for pair in pairs if pair.score is not None), lambda pair: (pair.source, pair.dialect_title))
    pages = {page: "\n".join(pair.dialect for pair in own) for page, own in paired.items()}
    rows = _rows(workspace, sources, TEXT)
    return [row for row in rows if row.dialect not in pages.get((row.source, row.dialect_title), "")]


def linked_pages(workspace: Workspace, sources: Iterable[Source]) -> Iterator[Page]:
    for source in sources:
        if workspace.file(name := f"{source['folder']}/{PAGE_WORDS}").exists():
            rows = workspace.table(name).records(["dialect_title", "words"])
            yield from (Page(source["name"], row["dialect_title"], row["words"]) for _, row in rows)


def listed_pairs(workspace: Workspace, sources: Iterable[Source]) -> list[Pair]:
    """A pair for each two words. Its `extra` has the `DETAILS` that the list gives."""
    return list(_rows(workspace, sources, WORD_LIST))


class Unpaired(NamedTuple):
    sentences: Sequence[Pair] = ()
    pages: Sequence[Page] = ()
    listed: Sequence[Pair] = ()


def unpaired_in(workspace: Workspace, sources: Sequence[Source], pairs: Iterable[Pair], with_text: bool) -> Unpaired:
    read = sources if with_text else ()
    return Unpaired(
        untranslated(workspace, read, pairs), list(linked_pages(workspace, read)), listed_pairs(workspace, sources)
    )
