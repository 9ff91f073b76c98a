"""Join a dialect wiki's articles to the standard articles that they link to."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dialex.errors import InputError
from dialex.languages import Language
from dialex.progress import Progress
from dialex.wiki.dumps import Page, all_pages, hidden_namespaces, pages_titled
from dialex.wiki.files import find_dump, find_langlinks
from dialex.wiki.langlinks import read_links

_REDIRECT_HOPS = 3


class Article(NamedTuple):
    title: str
    revision: str
    text: str


class LinkedWikis:
    """Read `dialect_articles` to its end, then `linked_articles`.

    The two dumps have their own page orders, so linked pages wait in a scratch database, not in memory.
    """

    def __init__(self, folder: Path, dialect: Language, standard: Language) -> None:
        self.dialect_dump, self.standard_dump = find_dump(folder, dialect), find_dump(folder, standard)
        langlinks = find_langlinks(folder, self.dialect_dump)
        self.files = [*self.dialect_dump.files, langlinks, *self.standard_dump.files]
        self.hidden_namespaces = hidden_namespaces(self.dialect_dump) | hidden_namespaces(self.standard_dump)
        self.dropped: Counter[str] = Counter()
        self._links = read_links(langlinks, standard)
        self._linked: set[int] = set()
        self._store = sqlite3.connect("")  # A temporary file that SQLite removes, even after a crash.
        self._store.execute("CREATE TABLE dialect (id INTEGER PRIMARY KEY, title, revision, text)")
        self._store.execute("CREATE TABLE standard (title PRIMARY KEY, revision, text)")

    def dialect_articles(self) -> Iterator[str]:
        """The wikitext of every article of the dialect wiki, linked or not."""
        for page in all_pages(self.dialect_dump):
            if page.namespace != 0 or page.redirect is not None:
                continue
            if page.id in self._links:
                self._linked.add(page.id)
                row = (page.id, page.title, page.revision, page.text)
                self._store.execute("INSERT OR REPLACE INTO dialect VALUES (?, ?, ?, ?)", row)
            else:
                self.dropped["no link to the standard wiki"] += 1
            yield page.text

    def linked_articles(self, limit: int | None, progress: Progress) -> tuple[int, Iterator[tuple[Article, Article]]]:
        """How many pairs of articles there are, and the pairs in the order of the dialect's page ids."""
        waiting, targets = sorted(self._linked), dict[int, str]()
        while waiting and (limit is None or len(targets) < limit):
            # Some links are dead, so ask for spares: each further round reads the index again.
            size = len(waiting) if limit is None else 2 * limit + 50
            batch, waiting = waiting[:size], waiting[size:]
            outcome = self._fetch({self._links[page] for page in batch}, progress)
            for page in batch:
                title, problem = outcome[self._links[page]]
                if limit is not None and len(targets) == limit:
                    self.dropped["past the limit"] += 1
                elif problem:
                    self.dropped[problem] += 1
                else:
                    targets[page] = title
        self.dropped += Counter({"past the limit": len(waiting)})
        if not targets:
            raise InputError(
                f"No article of {self.dialect_dump.files[0]} links to an article in {self.standard_dump.files[0]}. "
                "Check that the dumps are whole and hold the wikis that their names say."
            )
        return len(targets), (self._pair(page, title) for page, title in targets.items())

    def _fetch(self, titles: set[str], progress: Progress) -> dict[str, tuple[str, str]]:
        """Store the articles behind these titles. Gives each one's final title and what, if anything, is wrong."""
        seen: dict[str, Page] = {}
        wanted = titles - {""}
        for _ in range(_REDIRECT_HOPS + 1):
            if not wanted:
                break
            for page in pages_titled(self.standard_dump, wanted, progress):
                seen[page.title] = page._replace(text="")
                if page.namespace == 0 and page.redirect is None:
                    row = (page.title, page.revision, page.text)
                    self._store.execute("INSERT OR REPLACE INTO standard VALUES (?, ?, ?)", row)
            wanted = {seen[title].redirect or "" for title in wanted & seen.keys()} - seen.keys() - {""}
        return {title: _destination(title, seen) for title in titles}

    def _pair(self, page: int, title: str) -> tuple[Article, Article]:
        dialect = self._store.execute("SELECT title, revision, text FROM dialect WHERE id = ?", (page,)).fetchone()
        standard = self._store.execute("SELECT * FROM standard WHERE title = ?", (title,)).fetchone()
        return Article(*dialect), Article(*standard)


def _destination(title: str, seen: dict[str, Page]) -> tuple[str, str]:
    for _ in range(_REDIRECT_HOPS + 1):
        if title not in seen:
            return title, "linked page not found"
        page = seen[title]
        if page.redirect is None:
            return title, "" if page.namespace == 0 else "linked page is no article"
        title = page.redirect
    return title, "redirects go round in a circle"
