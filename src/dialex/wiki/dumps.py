"""Stream pages from XML dumps."""

import bz2
import html
from collections.abc import Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from dialex.errors import InputError, warn
from dialex.progress import Progress, batched, tracked
from dialex.wiki.dump_files import Dump, damaged, reading, unpacked
from dialex.wiki.langlinks import normal_title
from dialex.wiki.wikitext import HIDDEN_NAMESPACES

_CHUNK = 1 << 16
_THREADS = 3
FILE_AND_CATEGORY = ("6", "14")


class Page(NamedTuple):
    id: int
    title: str
    namespace: int
    revision: str
    text: str
    redirect: str | None


def _elements(path: Path) -> Iterator[ElementTree.Element]:
    """Each child of the root, forgotten once the caller has seen it."""
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(("start", "end"))
    root, depth, prologue = None, 0, expat.ParserCreate()

    def refuse(*declaration: object) -> None:
        raise InputError(f"{path} declares XML entities, which no Wikimedia dump does. Download it again.")

    prologue.StartDoctypeDeclHandler = refuse
    with unpacked(path) as file:
        while chunk := file.read(_CHUNK):
            if root is None:
                with suppress(expat.ExpatError):  # The real parser reports it.
                    prologue.Parse(chunk)
            parser.feed(chunk)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, ElementTree.Element)
                depth += 1 if event == "start" else -1
                element.tag = element.tag.rpartition("}")[2]
                if root is None:
                    if element.tag != "mediawiki":
                        raise damaged(path, f"it starts with <{element.tag}>, not <mediawiki>")
                    root = element
                elif event == "end" and depth == 1:
                    yield element
                    root.remove(element)
        parser.close()


def _pages(elements: Iterable[ElementTree.Element], path: Path) -> Iterator[Page]:
    for element in elements:
        if element.tag != "page":
            continue
        title, redirect = element.findtext("title", ""), element.find("redirect")
        revision = (element.findall("revision") or [ElementTree.Element("revision")])[-1]
        try:
            page_id, namespace = int(element.findtext("id", "")), int(element.findtext("ns", ""))
        except ValueError:
            raise damaged(path, f"the page {title!r} has no id or namespace") from None
        target = None if redirect is None else normal_title(redirect.get("title", ""))
        yield Page(page_id, title, namespace, revision.findtext("id", ""), revision.findtext("text", ""), target)


def hidden_namespaces(dump: Dump) -> frozenset[str]:
    """The wiki's names for files and categories, from the header. Warns if the header names another wiki."""
    path = dump.parts[0].pages
    header = next(_elements(path), ElementTree.Element("siteinfo"))
    if (named := header.findtext("dbname", dump.database)) != dump.database:
        warn(f"The header of {path.name} says {named}; going by the file's name, {dump.database}.")
    own = (space.text or "" for space in header.iter("namespace") if space.get("key") in FILE_AND_CATEGORY)
    return HIDDEN_NAMESPACES | {name.lower() for name in own}


def all_pages(dump: Dump) -> Iterator[Page]:
    for part in dump.parts:
        yield from _pages(_elements(part.pages), part.pages)


class DumpPages:
    def __init__(self, dump: Dump) -> None:
        self._parts, self.hidden_namespaces = dump.parts, hidden_namespaces(dump)

    def pages_titled(self, titles: Set[str], progress: Progress) -> Iterator[Page]:
        """And those of their redirects' targets that it comes across. With an index, it unpacks only streams of these.

        A redirect is usually younger than its target, so it goes backwards: that spares unpacking a stream twice.
        """
        wanted = set(titles)
        for path, index in reversed(self._parts):
            scanned = tracked(_pages(_elements(path), path), f"Scanning {path.name}", None, progress)
            for page in _indexed_pages(path, index, wanted, progress) if index else scanned:
                if page.title in wanted:
                    wanted.add(page.redirect or page.title)
                    yield page


def _wanted_streams(index: Path, titles: Set[str], progress: Progress) -> tuple[dict[int, set[str]], int]:
    """The wanted titles by the offset of their stream, and the offset of the last stream."""
    streams: dict[int, set[str]] = {}
    offset = b""
    with unpacked(index) as file:
        for number, line in enumerate(file, 1):
            offset, _, rest = line.partition(b":")
            _, colon, raw_title = rest.partition(b":")
            if not offset.isdigit() or not colon:
                raise damaged(index, f"line {number} is not offset:id:title")
            title = raw_title.rstrip(b"\r\n").decode()
            if (title := html.unescape(title) if "&" in title else title) in titles:
                streams.setdefault(int(offset), set()).add(title)
            if not number % 100_000:
                progress(f"Searching {index.name}", number, None)
    if not offset:
        raise damaged(index, "it is empty")
    return streams, int(offset)


def _stream(path: Path, offset: int) -> Iterator[bytes]:
    decompressor = bz2.BZ2Decompressor()
    with path.open("rb") as file:
        file.seek(offset)
        while not decompressor.eof:
            if not (packed := file.read(_CHUNK)):
                raise EOFError(f"the stream at byte {offset} is cut off")
            yield decompressor.decompress(packed)


def _check_ending(file: IO[bytes], index: Path, last_offset: int) -> None:
    """A cut-off dump or index must not pass for a smaller wiki, even if no wanted page lies past the cut."""
    file.seek(last_offset)
    ending, pages = b"", 0
    with bz2.open(file) as rest:
        for line in rest:
            ending, pages = line.strip() or ending, pages + line.count(b"<page>")
            if pages > 1000:  # A stream holds 100.
                raise damaged(index, "it ends long before its dump does")
    if not ending.endswith(b"</mediawiki>"):
        raise EOFError("it does not end with </mediawiki>")


def _indexed_pages(path: Path, index: Path, titles: Set[str], progress: Progress) -> Iterator[Page]:
    """All in the streams that hold the titles, the last first."""
    streams, last_offset = _wanted_streams(index, titles, progress)
    mismatch = f"{index} does not fit {path.name}. Download both again from the same run, or remove the index."
    with reading(path), path.open("rb") as file:
        file.seek(last_offset)
        if file.read(3) not in (b"BZh", b""):
            raise InputError(mismatch)
        _check_ending(file, index, last_offset)

    def read(offset: int) -> list[Page]:
        body = b"".join(_stream(path, offset)).rstrip().removesuffix(b"</mediawiki>")
        pages = list(_pages(ElementTree.fromstring(b"<mediawiki>" + body + b"</mediawiki>"), path))
        if not streams[offset] <= {page.title for page in pages}:
            raise InputError(mismatch)
        return pages[::-1]

    # bz2 takes most of the time, and lets other threads run.
    with reading(path), ThreadPoolExecutor(_THREADS) as threads:
        batches = batched(sorted(streams, reverse=True), 8 * _THREADS)
        found = (pages for offsets in batches for pages in threads.map(read, offsets))
        for pages in tracked(found, f"Reading {path.name}", len(streams), progress):
            yield from pages
