"""What sources hold beside sentence pairs: dialect text with no translation, and people's word lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from operator import attrgetter
from typing import Any, NamedTuple

from dialex.grouping import grouped
from dialex.workspace.deriving.bitext import edited_rows
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source, table_of, unpaired_files
from dialex.workspace.names import BITEXT, PAGE_WORDS, ROW_EDITS, TEXT, WORD_LIST
from dialex.workspace.records import Pair

_MOST_JOINED = 3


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


def _with_unmended(workspace: Workspace, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs, and as they were mined those that people mended or deleted."""
    if not workspace.file(ROW_EDITS).exists():
        return list(pairs)
    present = {(pair.source, pair.id) for pair in pairs}
    changes = (change for _, rows in edited_rows(workspace) for change in zip(rows.before, rows.after, strict=False))
    return [*pairs, *(old for old, new in changes if not new or (new != old and (new.source, new.id) in present))]


def _without(rows: Sequence[Pair], pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Of one page. A pair may have several sentences that follow one another."""
    texts, paired, taken = [row.dialect for row in rows], {pair.dialect for pair in pairs}, set[int]()
    for size, start in product(range(1, _MOST_JOINED + 1), range(len(rows) if paired else 0)):
        if " ".join(texts[start : start + size]) in paired:
            taken.update(range(start, start + size))
    return (row for place, row in enumerate(rows) if place not in taken)


def all_pairs(workspace: Workspace) -> list[Pair]:
    """The bitext's, and those that were aligned on their own."""
    return [pair for table in sorted({BITEXT, *map(table_of, workspace.sources)}) for pair in workspace.pairs(table)]


def untranslated(workspace: Workspace, sources: Iterable[Source], pairs: Iterable[Pair]) -> list[Pair]:
    """Sentences, as pairs with no standard side. A mined page's are left out where `pairs` has them."""
    page_of = attrgetter("source", "dialect_title")
    paired = grouped(_with_unmended(workspace, list(pairs)), page_of)
    pages = groupby(_rows(workspace, sources, TEXT), page_of)
    return [row for page, rows in pages for row in _without(list(rows), paired.get(page, ()))]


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


def unpaired_in(
    workspace: Workspace, sources: Sequence[Source], pairs: Iterable[Pair], settings: Mapping[str, Any]
) -> Unpaired:
    """What `align` uses under these settings."""
    texts, lists = (sources if file in unpaired_files(settings) else () for file in (TEXT, WORD_LIST))
    return Unpaired(
        untranslated(workspace, texts, pairs), list(linked_pages(workspace, texts)), listed_pairs(workspace, lists)
    )
