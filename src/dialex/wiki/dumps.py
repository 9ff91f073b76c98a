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
from dialex.wiki.dump_files import Dump, Part, damaged, reading, unpacked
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


def _elements(chunks: Iterable[bytes], path: Path) -> Iterator[ElementTree.Element]:
    """Each child of the root, forgotten once the caller has seen it."""
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(("start", "end"))
    root, depth, prologue = None, 0, expat.ParserCreate()

    def refuse(*declaration: object) -> None:
        raise InputError(f"{path} declares XML entities, which no Wikimedia dump does. Download it again.")

    prologue.StartDoctypeDeclHandler = refuse
    for chunk in chunks:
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


def _file_elements(path: Path) -> Iterator[ElementTree.Element]:
    with unpacked(path) as file:
        yield from _elements(iter(lambda: file.read(_CHUNK), b""), path)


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
    header = next(_file_elements(path), ElementTree.Element("siteinfo"))
    if (named := header.findtext("dbname", dump.database)) != dump.database:
        warn(f"The header of {path.name} says {named}; going by the file's name, {dump.database}.")
    own = (space.text or "" for space in header.iter("namespace") if space.get("key") in FILE_AND_CATEGORY)
    return HIDDEN_NAMESPACES | {name.lower() for name in own}


def all_pages(dump: Dump) -> Iterator[Page]:
    for part in dump.parts:
        yield from _pages(_file_elements(part.pages), part.pages)


def pages_titled(dump: Dump, titles: Set[str], progress: Progress) -> Iterator[Page]:
    """The pages with these titles. Where a part has an index, only the streams that hold them are unpacked."""
    for part in dump.parts:
        if part.stream_index:
            yield from _indexed_pages(part, part.stream_index, titles, progress)
        else:
            pages = _pages(_file_elements(part.pages), part.pages)
            scanned = tracked(pages, f"Scanning {part.pages.name}", None, progress)
            yield from (page for page in scanned if page.title in titles)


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


def _stream(file: IO[bytes], offset: int) -> Iterator[bytes]:
    file.seek(offset)
    decompressor = bz2.BZ2Decompressor()
    while not decompressor.eof:
        packed = file.read(_CHUNK) if decompressor.needs_input else b""
        if decompressor.needs_input and not packed:
            raise EOFError(f"the stream at byte {offset} is cut off")
        yield decompressor.decompress(packed, _CHUNK * 16)


def _check_ending(part: Part, file: IO[bytes], last_offset: int) -> None:
    """A cut-off dump or index must not pass for a smaller wiki, even if no wanted page lies past the cut."""
    file.seek(last_offset)
    ending, pages = b"", 0
    with bz2.open(file) as rest:
        for line in rest:
            ending, pages = line.strip() or ending, pages + line.count(b"<page>")
            if pages > 1000:  # A stream holds 100.
                raise damaged(part.stream_index or part.pages, "it ends long before its dump does")
    if not ending.endswith(b"</mediawiki>"):
        raise EOFError("it does not end with </mediawiki>")


def _indexed_pages(part: Part, index: Path, titles: Set[str], progress: Progress) -> Iterator[Page]:
    streams, last_offset = _wanted_streams(index, titles, progress)
    mismatch = f"{index} does not fit {part.pages.name}. Download both again from the same run, or remove the index."
    with reading(part.pages), part.pages.open("rb") as file:
        file.seek(last_offset)
        if file.read(3) not in (b"BZh", b""):
            raise InputError(mismatch)
        _check_ending(part, file, last_offset)

    def read(offset: int) -> list[Page]:
        with part.pages.open("rb") as own:
            body = b"".join(_stream(own, offset)).rstrip().removesuffix(b"</mediawiki>")
        pages = _pages(_elements([b"<mediawiki>", body, b"</mediawiki>"], part.pages), part.pages)
        found = [page for page in pages if page.title in streams[offset]]
        if len({page.title for page in found}) < len(streams[offset]):
            raise InputError(mismatch)
        return found

    # bz2 takes most of the time, and lets other threads run.
    with reading(part.pages), ThreadPoolExecutor(_THREADS) as threads:
        found = (pages for offsets in batched(sorted(streams), 8 * _THREADS) for pages in threads.map(read, offsets))
        for pages in tracked(found, f"Reading {part.pages.name}", len(streams), progress):
            yield from pages
