"""Join a dialect wiki's articles to the standard articles that they link to."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from dialex.errors import InputError
from dialex.progress import Progress, tracked
from dialex.text.languages import Language
from dialex.wiki.dump_files import Dump
from dialex.wiki.dumps import DumpPages, Page, all_pages, hidden_namespaces
from dialex.wiki.langlinks import read_links
from dialex.wiki.wikitext import HIDDEN_NAMESPACES

if TYPE_CHECKING:
    from dialex.wiki.api import Api

T = TypeVar("T")
Pages: TypeAlias = "DumpPages | Api"
"""The standard wiki."""

_REDIRECT_HOPS = 3


class Article(NamedTuple):
    title: str
    revision: str
    text: str


Linked: TypeAlias = tuple[Article, Article]


class Texts(NamedTuple):
    """Both kinds of page can be gone through more than once."""

    linked: Iterable[Linked]
    """In the order of the dialect's page ids."""
    others: Iterable[Article]
    """The dialect's remaining articles."""
    dropped: Counter[str]
    hidden_namespaces: frozenset[str] = HIDDEN_NAMESPACES


@dataclass
class _Fetched(Generic[T]):
    fetch: Callable[[int], T]
    ids: Iterable[int]

    def __iter__(self) -> Iterator[T]:
        return map(self.fetch, self.ids)


def linked_texts(
    dump: Dump, langlinks: Path, standard: Pages, language: Language, limit: int | None, progress: Progress
) -> Texts:
    """The two wikis have their own page orders, so pages wait in a scratch database, and not in memory."""
    hidden, links = hidden_namespaces(dump), read_links(langlinks, language)
    store = sqlite3.connect("")  # A temporary file that SQLite removes, even after a crash.
    try:
        store.execute("CREATE TABLE dialect (id INTEGER PRIMARY KEY, title, revision, text)")
        store.execute("CREATE TABLE standard (title PRIMARY KEY, revision, text)")
        pages = tracked(all_pages(dump), f"Reading {dump.database}", None, progress)
        rows = ((p.id, p.title, p.revision, p.text) for p in pages if p.namespace == 0 and p.redirect is None)
        store.executemany("INSERT OR REPLACE INTO dialect VALUES (?, ?, ?, ?)", rows)
        articles = [page for (page,) in store.execute("SELECT id FROM dialect ORDER BY id")]
        linked = {page: links[page] for page in articles if page in links}
        targets, dropped = _targets(linked, standard, store, limit, progress)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"A scratch file failed ({error}). Free some space, or set TMPDIR to another folder."
        ) from error
    if not targets:
        raise InputError(
            f"No article of {dump.files[0]} links to an article in {language.database}. "
            "Check the two codes, and that the dumps are whole and hold the wikis that their names say."
        )

    def article(table: str, key: str, value: object) -> Article:
        return Article(*store.execute(f"SELECT title, revision, text FROM {table} WHERE {key} = ?", [value]).fetchone())

    return Texts(
        _Fetched(lambda page: (article("dialect", "id", page), article("standard", "title", targets[page])), targets),
        _Fetched(lambda page: article("dialect", "id", page), [page for page in articles if page not in targets]),
        dropped + Counter({"no link to the standard wiki": len(articles) - len(linked)}),
        hidden | standard.hidden_namespaces,
    )


def _targets(
    links: dict[int, str], standard: Pages, store: sqlite3.Connection, limit: int | None, progress: Progress
) -> tuple[dict[int, str], Counter[str]]:
    """The title of each page's stored partner, and the pages that have none, by reason."""
    waiting, targets, dropped = list(links), dict[int, str](), Counter[str]()
    while waiting and (limit is None or len(targets) < limit):
        size = len(waiting) if limit is None else limit - len(targets)
        if limit is not None and isinstance(standard, DumpPages):
            size = 2 * limit + 50  # Some links are dead, so ask for spares: each further round reads the index again.
        batch, waiting = waiting[:size], waiting[size:]
        outcome = _fetch({links[page] for page in batch}, standard, store, progress)
        for page in batch:
            title, problem = outcome[links[page]]
            if len(targets) == limit or problem:
                dropped["past the limit" if len(targets) == limit else problem] += 1
            else:
                targets[page] = title
    return targets, dropped + Counter({"past the limit": len(waiting)})


def _fetch(
    titles: set[str], standard: Pages, store: sqlite3.Connection, progress: Progress
) -> dict[str, tuple[str, str]]:
    """Store the articles behind these titles. Gives each one's final title and what, if anything, is wrong."""
    seen: dict[str, Page] = {}
    wanted, asked = titles - {""}, titles | {""}
    for _ in range(_REDIRECT_HOPS + 1):
        if not wanted:
            break
        for page in standard.pages_titled(wanted, progress):
            seen[page.title] = page._replace(text="")
            if page.namespace == 0 and page.redirect is None:
                article = Article(page.title, page.revision, page.text)
                store.execute("INSERT OR REPLACE INTO standard VALUES (?, ?, ?)", article)
        wanted = {page.redirect or "" for page in seen.values()} - seen.keys() - asked
        asked |= wanted
    return {title: _destination(title, seen) for title in titles}


def _destination(title: str, seen: dict[str, Page]) -> tuple[str, str]:
    for _ in range(_REDIRECT_HOPS + 1):
        if title not in seen:
            return title, "linked page not found"
        page = seen[title]
        if page.redirect is None:
            return title, "" if page.namespace == 0 else "linked page is no article"
        title = page.redirect
    return title, "redirects go round in a circle"
