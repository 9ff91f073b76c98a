"""The kinds of input, each as linked texts to mine and further dialect texts whose words are counted."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from dialex.errors import InputError
from dialex.formats.in_memory import File, as_json_lines, as_lines
from dialex.formats.reading import read_lines, unpacked_name
from dialex.formats.tables import header_name
from dialex.formats.writing import describe_file
from dialex.progress import Progress
from dialex.sample import sample_dumps
from dialex.text.languages import Language
from dialex.text.normal import digest, one_line
from dialex.wiki.dump_files import find_dump, find_langlinks
from dialex.wiki.linking import Article, DumpPages, Linked, Texts, linked_texts
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source as StoredSource
from dialex.workspace.names import PAIRS
from dialex.workspace.naming import Input, has_most_of

_PAGE_KEYS = ("dialect_title", "dialect_text", "standard_title", "standard_text")


class Source:
    """Making one checks that it is there. The slow part is `read`. The defaults are a wiki's."""

    kind = "dumps"
    form: Literal["wikitext", "paragraphs", "lines"] = "wikitext"
    inputs: list[dict[str, Any]]
    """For the manifest."""

    def fingerprint(self) -> object:
        """Changes when the texts do."""
        raise NotImplementedError

    def read(self, limit: int | None, progress: Progress) -> Texts:
        raise NotImplementedError

    def as_input(self, workspace: Workspace) -> Input:
        """Any dump of the wiki is a version of the same source."""
        name = workspace.dialect.database if self.kind == "dumps" else self.kind
        return Input(self.kind, name, self.inputs, None, lambda _: True)


class Dumps(Source):
    def __init__(self, folder: Path, dialect: Language, standard: Language) -> None:
        self._dialect = find_dump(folder, dialect)
        self._standard = find_dump(folder, standard)
        self._language = standard
        self._links = find_langlinks(folder, self._dialect)
        self._files = [*self._dialect.files, self._links, *self._standard.files]
        self.kind = "sample" if folder.resolve() == sample_dumps().resolve() else "dumps"
        self.inputs = list(map(describe_file, self._files))

    def fingerprint(self) -> object:
        return [
            (known, known["sha256"] or path.stat().st_mtime_ns)
            for known, path in zip(self.inputs, self._files, strict=True)
        ]

    def read(self, limit: int | None, progress: Progress) -> Texts:
        return linked_texts(self._dialect, self._links, DumpPages(self._standard), self._language, limit, progress)


@dataclass(frozen=True)
class Fetching:
    """The flags of the same names."""

    contact: str | None = None
    date: str | None = None
    mirror: str | None = None
    api: str | None = None
    full_dump: bool = False


class Download(Source):
    def __init__(self, flags: Fetching, dialect: Language, standard: Language, progress: Progress) -> None:
        from dialex.wiki.api import Api
        from dialex.wiki.client import Client, checked_url, operator_contact
        from dialex.wiki.download import LINKS, MIRROR, PAGES, Mirror, checked_date

        if flags.api and flags.full_dump:
            raise InputError(
                "--full-dump reads the standard's pages from its dump, and no API. Leave out one of the two."
            )
        self._languages, date = (dialect, standard), checked_date(flags.date) if flags.date else None
        url = checked_url(flags.mirror or MIRROR, "--mirror")
        api = checked_url(flags.api or f"https://{standard.host}/w/api.php", "--api")
        client = Client(operator_contact(flags.contact), progress)
        self._mirror = Mirror(url, client, progress)
        self._runs = [self._mirror.run(dialect, date, (PAGES, LINKS))]
        self._runs += [self._mirror.run(standard, date, (PAGES,))] if flags.full_dump else []
        files = [file for run in self._runs for file in run.files]
        self.inputs = [{"file": f.name, "bytes": f.size, "sha1": f.sha1} for f in files]
        self.inputs += [] if flags.full_dump else [{"api": api}]
        cache = self._runs[0].folder / f"pages-{standard.code}-{digest('', api)[:6]}.sqlite"
        self._api = None if flags.full_dump else Api(api, client, cache)

    def fingerprint(self) -> object:
        return self.inputs, self._api and self._api.generation()

    def read(self, limit: int | None, progress: Progress) -> Texts:
        (dialect, standard), (own, *full) = self._languages, self._runs
        for run in self._runs:
            self._mirror.fetch(run, with_index=run is not own)
        dump = find_dump(own.folder, dialect)
        pages = self._api or DumpPages(find_dump(full[0].folder, standard))
        return linked_texts(dump, find_langlinks(own.folder, dump), pages, standard, limit, progress)


class _InMemory(Source):
    def __init__(self, articles: list[Linked], files: list[Path], kind: Literal["pages", "texts"]) -> None:
        self.kind = kind
        self.form = "lines" if kind == "texts" else "paragraphs"
        self._articles, self._file, self.inputs = articles, files[0], list(map(describe_file, files))

    def fingerprint(self) -> object:
        texts = hashlib.sha256()
        for pair in self._articles:
            texts.update(json.dumps(pair).encode())
        return self.form, texts.hexdigest()

    def read(self, limit: int | None, progress: Progress) -> Texts:
        chosen, rest = self._articles[:limit], self._articles[limit or len(self._articles) :]
        return Texts(chosen, [dialect for dialect, _ in rest], Counter({"past the limit": len(rest)}))

    def as_input(self, workspace: Workspace) -> Input:
        def continues(source: StoredSource) -> bool:
            pairs, sides = workspace.pairs(f"{source['folder']}/{PAIRS}"), [pair[0] for pair in self._articles]
            if self.kind == "pages":
                return has_most_of({page.title for page in sides} - {""}, {pair.dialect_title for pair in pairs})
            return has_most_of(set(map(one_line, sides[0].text.split("\n"))), {pair.dialect for pair in pairs})

        return Input(self.kind, unpacked_name(self._file).stem, self.inputs, self._file, continues)


def pages(path: Path) -> Source:
    """JSON lines of linked plain texts, in which a line break ends a paragraph."""
    articles = list(_page_records(path))
    if not articles:
        raise InputError(f"{path} holds no pages. Each line needs a JSON object with {', '.join(_PAGE_KEYS)}.")
    return _InMemory(articles, [path], "pages")


def _page_records(path: Path) -> Iterator[Linked]:
    remedy = f"Each line needs one JSON object with the texts {', '.join(_PAGE_KEYS)}."
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str)  # A page may be titled 1984.
            fields = {header_name(key).replace(" ", "_"): value for key, value in record.items()}
            json.dumps(record, ensure_ascii=False).encode()  # Half a surrogate pair could not be written later.
        except (ValueError, AttributeError, RecursionError) as error:
            cause = "it is no JSON object" if isinstance(error, AttributeError) else error
            raise InputError(f"{path}, line {number}: {cause}. {remedy}") from error
        if wrong := [key for key in _PAGE_KEYS if not isinstance(fields.get(key), str)]:
            raise InputError(f"{path}, line {number}: {wrong[0]} is missing or is no text. {remedy}")
        dialect, standard = (
            Article(
                one_line(fields[f"{side}_title"]), str(fields.get(f"{side}_revision") or ""), fields[f"{side}_text"]
            )
            for side in ("dialect", "standard")
        )
        yield dialect, standard


def texts(paths: tuple[Path, Path]) -> Source:
    """Two unlinked files with a sentence a line, mined as one pair of pages."""
    contents = ["\n".join(read_lines(path)) for path in paths]
    for path, content in zip(paths, contents, strict=True):
        if not content.strip():
            raise InputError(f"{path} is empty. It needs one sentence a line.")
    articles = Article("", "", contents[0]), Article("", "", contents[1])
    return _InMemory([articles], list(paths), "texts")


@dataclass(frozen=True)
class Named:
    """The flags of the same names. With none of the three, the wikis are downloaded."""

    dumps: str | Path | None
    pages: File | None
    texts: tuple[File, File] | None
    fetching: Fetching

    def open(self, dialect: Language, standard: Language, progress: Progress) -> Source:
        named = sum(source is not None for source in (self.dumps, self.pages, self.texts))
        if named > 1:
            raise InputError("Name one source: --dumps DIR, --pages FILE.jsonl or --texts DIALECT STANDARD.")
        if named and replace(self.fetching, contact=None) != Fetching():
            raise InputError(
                "--date, --mirror, --api and --full-dump are for downloads. Leave them out, or the source."
            )
        if self.dumps is not None:
            return Dumps(Path(self.dumps), dialect, standard)
        if self.texts is not None:
            return texts((as_lines(self.texts[0]), as_lines(self.texts[1])))
        if self.pages is not None:
            return pages(as_json_lines(self.pages, _PAGE_KEYS))
        return Download(self.fetching, dialect, standard, progress)
