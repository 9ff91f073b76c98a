"""Fetch pages by title through the MediaWiki API, and keep them in the cache."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dialex.errors import DownloadError
from dialex.progress import Progress
from dialex.wiki.client import Client, TransientError, retry_after
from dialex.wiki.dumps import FILE_AND_CATEGORY, Page

TITLES_A_REQUEST = 50

_QUERY = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", "redirects": "1"}
_QUERY |= {"prop": "revisions", "rvprop": "ids|content", "rvslots": "main"}
_NAMESPACES = {"meta": "siteinfo", "siprop": "namespaces|namespacealiases"}
_PASSING = ("maxlag", "ratelimited", "readonly", "internal_api_error")
_LEAST_WAIT = 5
_ABOUT_THE_WIKI, _GENERATION = "|namespaces", "|generation"  # No page can have these titles.
_NO_TEXT = {"missing", "invalid", "special", "texthidden", "textmissing"}


class Api:
    """Pages are kept by the run of the dialect's dump, so one run always gives one result."""

    def __init__(self, url: str, client: Client, cache: Path) -> None:
        self._url, self._client, self._cache = url, client, cache
        self.hidden_namespaces: frozenset[str] = frozenset()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._cache, timeout=60)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS pages (title PRIMARY KEY, pages)")
                yield cache
        except sqlite3.Error as error:
            raise DownloadError(f"The cache {self._cache} failed ({error}). Free some space, or delete it.") from error

    def generation(self) -> list[str]:
        """Changes when the cache is deleted, and so pages may come in other revisions."""
        with self._opened() as cache:
            _store(cache, {_GENERATION: [secrets.token_hex()]})
            return _stored(cache, _GENERATION)

    def pages_titled(self, titles: Set[str], progress: Progress) -> Iterator[Page]:
        """A title that leads elsewhere comes as a redirect, with the page that it leads to."""
        # A bar would ask for two pages, and one title that is too long would fail the whole request.
        wanted = sorted(title for title in titles if not {"|", "\x1f"} & set(title) and len(title.encode()) <= 255)
        with self._opened() as cache:
            known = {title for (title,) in cache.execute("SELECT title FROM pages")}
            missing = [title for title in wanted if title not in known]
            while missing:
                progress("Fetching linked pages", len(wanted) - len(missing), len(wanted))
                batch = missing[:TITLES_A_REQUEST]
                _store(cache, found := self._fetch(batch, with_namespaces=_ABOUT_THE_WIKI not in known))
                known.update(found)
                missing[:TITLES_A_REQUEST] = [title for title in batch if title not in found]
            self.hidden_namespaces = frozenset(_stored(cache, _ABOUT_THE_WIKI))
            for title in wanted:
                yield from map(Page._make, _stored(cache, title))

    def _fetch(self, titles: list[str], with_namespaces: bool) -> dict[str, list[Any]]:
        asked = _QUERY | {"titles": "|".join(titles)} | (_NAMESPACES if with_namespaces else {})
        batch, continuation, seen = _Batch(), dict[str, str](), []
        while True:
            reply = self._client.retrying(self._url, lambda: self._ask(asked | continuation))
            try:
                batch.add(reply.get("query", {}))
            except (KeyError, TypeError, AttributeError, IndexError) as error:
                raise DownloadError(
                    f"{self._url} does not answer as MediaWiki does ({error!r}). Check --api."
                ) from error
            if not (continuation := reply.get("continue", {})):
                break
            if continuation in seen:
                raise DownloadError(
                    f"{self._url} keeps sending the same part of its reply. Try later, or use --full-dump."
                )
            seen.append(continuation)
        # A reply may be cut short without saying so. The caller asks again for the rest.
        found: dict[str, list[Any]] = {t: batch.behind(t) for t in titles if batch.destination(t) in batch.pages}
        if not found:
            raise DownloadError(f"{self._url} said nothing of the page {titles[0]!r}. Try later, or use --full-dump.")
        return found | ({_ABOUT_THE_WIKI: sorted(batch.namespaces)} if with_namespaces else {})

    def _ask(self, parameters: dict[str, str]) -> dict[str, Any]:
        response = self._client.request("POST", self._url, data=parameters)  # 50 titles are too long for a URL.
        if not response.ok:
            raise DownloadError(f"There is no MediaWiki API at {self._url}. Check the standard's code, and --api.")
        try:
            reply = dict(response.json())
            code, cause = (str(reply.get("error", {}).get(key, "")) for key in ("code", "info"))
        except (ValueError, TypeError, AttributeError):
            raise TransientError("the reply is not JSON") from None
        if code.startswith(_PASSING):
            raise TransientError(f"{code}: {cause}", max(retry_after(response), _LEAST_WAIT))
        if "error" in reply:
            raise DownloadError(
                f"{self._url} refused the request with {code}: {cause} Check --api, or use --full-dump."
            )
        return reply


def _store(cache: sqlite3.Connection, found: dict[str, list[Any]]) -> None:
    with cache:
        rows = [(title, zlib.compress(json.dumps(pages).encode())) for title, pages in found.items()]
        cache.executemany("INSERT OR IGNORE INTO pages VALUES (?, ?)", rows)


def _stored(cache: sqlite3.Connection, title: str) -> list[Any]:
    row = cache.execute("SELECT pages FROM pages WHERE title = ?", [title]).fetchone()
    return list(json.loads(zlib.decompress(row[0]))) if row else []


class _Batch:
    """One reply, put together from its parts. Pages come in any order, and again in each part, mostly without text."""

    def __init__(self) -> None:
        self.pages: dict[str, Page | None] = {}
        self.namespaces: set[str] = set()
        self._normalized: dict[str, str] = {}
        self._redirects: dict[str, str] = {}

    def add(self, query: dict[str, Any]) -> None:
        self._normalized |= {
            unquote(s["from"]) if s.get("fromencoded") else s["from"]: s["to"] for s in query.get("normalized", ())
        }
        self._redirects |= {step["from"]: step["to"] for step in query.get("redirects", ())}
        self.pages |= {link["title"]: None for link in query.get("interwiki", ())}
        for space in (*query.get("namespaces", {}).values(), *query.get("namespacealiases", ())):
            if str(space["id"]) in FILE_AND_CATEGORY:
                self.namespaces.add((space.get("name") or space["alias"]).lower())
        for page in query.get("pages", ()):
            revision = (page.get("revisions") or [{}])[0]
            slot = revision.get("slots", {}).get("main", {})
            if (text := slot.get("content")) is not None:
                self.pages[page["title"]] = Page(
                    page["pageid"], page["title"], page["ns"], str(revision["revid"]), text, None
                )
            elif not _NO_TEXT.isdisjoint([*page, *revision, *slot]):
                self.pages.setdefault(page["title"], None)

    def destination(self, title: str) -> str:
        for _ in range(2):  # To NFC, and then to the wiki's own spelling.
            title = self._normalized.get(title, title)
        visited = set()
        while title in self._redirects and title not in visited:
            visited.add(title)
            title = self._redirects[title]
        if title in visited:  # The API lists no page for redirects that go round in a circle.
            self.pages.setdefault(title, None)
        return title

    def behind(self, title: str) -> list[Page]:
        if not (page := self.pages[self.destination(title)]):
            return []
        return [page] if page.title == title else [Page(0, title, 0, "", "", page.title), page]
