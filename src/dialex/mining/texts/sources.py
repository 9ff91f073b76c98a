"""The kinds of input, each as linked texts to mine and further dialect texts whose words are counted."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dialex.errors import InputError
from dialex.formats.reading.lines import read_as, unpacked_name
from dialex.formats.reading.recognising import JSON
from dialex.formats.tables.in_memory import File, as_json_lines, as_lines
from dialex.formats.tables.rows import header_name
from dialex.formats.texts.running_text import read_sentences
from dialex.formats.writing.files import describe_file
from dialex.mining.texts.reading import Form
from dialex.progress import Progress, silent
from dialex.sample import sample_dumps
from dialex.text.languages import Language
from dialex.text.normal import digest, one_line
from dialex.wiki.dump_files import find_dump, find_langlinks
from dialex.wiki.dumps import DumpPages
from dialex.wiki.linking import Article, Linked, Texts, linked_texts
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import Source as StoredSource
from dialex.workspace.names import PAIRS
from dialex.workspace.naming import Input, has_most_of

_PAGE_KEYS = ("dialect_title", "dialect_text", "standard_title", "standard_text")
_has_surrogate = re.compile(r"\\u[dD][89a-fA-F]").search


class Source(NamedTuple):
    """Opening one checks that it is there. The slow part is `read`, which takes the limit."""

    kind: str
    inputs: list[dict[str, Any]]
    """For the manifest."""
    fingerprint: object
    """Changes when the texts do."""
    read: Callable[[int | None, Progress], Texts]
    form: Form = "wikitext"
    file: Path | None = None
    """None for a wiki."""
    dropped: tuple[Counter[str], ...] = ()
    """By side, what a file has beside its text, such as page numbers."""

    def as_input(self, workspace: Workspace) -> Input:
        if not self.file:  # Any dump of the wiki is a version of the same source.
            name = workspace.dialect.database if self.kind == "dumps" else self.kind
            return Input(self.kind, name, self.inputs, None, lambda _: True)

        def continues(source: StoredSource) -> bool:
            pairs = workspace.pairs(f"{source['folder']}/{PAIRS}")
            pages = [dialect for dialect, _ in self.read(None, silent).linked]
            if self.kind == "pages":
                return has_most_of({page.title for page in pages} - {""}, {pair.dialect_title for pair in pairs})
            return has_most_of(set(map(one_line, pages[0].text.split("\n"))), {pair.dialect for pair in pairs})

        return Input(self.kind, unpacked_name(self.file).stem, self.inputs, self.file, continues)


def from_dumps(folder: Path, dialect: Language, standard: Language) -> Source:
    own, other = find_dump(folder, dialect), find_dump(folder, standard)
    links = find_langlinks(folder, own)
    files = [*own.files, links, *other.files]
    inputs = list(map(describe_file, files))
    return Source(
        "sample" if folder.resolve() == sample_dumps().resolve() else "dumps",
        inputs,
        [(known, known["sha256"] or path.stat().st_mtime_ns) for known, path in zip(inputs, files, strict=True)],
        lambda limit, progress: linked_texts(own, links, DumpPages(other), standard, limit, progress),
    )


class Fetching(NamedTuple):
    """The flags of the same names."""

    contact: str | None = None
    date: str | None = None
    mirror: str | None = None
    api: str | None = None
    full_dump: bool = False


def _downloaded(flags: Fetching, dialect: Language, standard: Language, progress: Progress) -> Source:
    from dialex.wiki.api import Api
    from dialex.wiki.client import Client, checked_url, operator_contact
    from dialex.wiki.download import LINKS, MIRROR, PAGES, Mirror, checked_date

    if flags.api and flags.full_dump:
        raise InputError("--full-dump reads the standard's pages from its dump, and no API. Leave out one of the two.")
    date = checked_date(flags.date) if flags.date else None
    mirror_url = checked_url(flags.mirror or MIRROR, "--mirror")
    api_url = checked_url(flags.api or f"https://{standard.host}/w/api.php", "--api")
    client = Client(operator_contact(flags.contact), progress)
    mirror_url, api_url = map(client.without_login, (mirror_url, api_url))
    mirror = Mirror(mirror_url, client, progress)
    own = mirror.run(dialect, date, (PAGES, LINKS))
    runs = [own, mirror.run(standard, date, (PAGES,))] if flags.full_dump else [own]
    api = Api(api_url, client, own.folder / f"pages-{standard.code}-{digest('', api_url)[:6]}.sqlite")

    def read(limit: int | None, progress: Progress) -> Texts:
        for run in runs:
            mirror.fetch(run, with_index=run is not own)
        dump = find_dump(own.folder, dialect)
        pages = DumpPages(find_dump(runs[1].folder, standard)) if flags.full_dump else api
        return linked_texts(dump, find_langlinks(own.folder, dump), pages, standard, limit, progress)

    inputs = [{"file": file.name, "bytes": file.size, "sha1": file.sha1} for run in runs for file in run.files]
    if flags.full_dump:
        return Source("dumps", inputs, inputs, read)
    return Source("dumps", [*inputs, {"api": api_url}], (inputs, api.generation()), read)


def _in_memory(kind: str, form: Form, articles: list[Linked], files: list[Path]) -> Source:
    def read(limit: int | None, progress: Progress) -> Texts:
        chosen, rest = articles[:limit], articles[limit or len(articles) :]
        return Texts(chosen, [dialect for dialect, _ in rest], Counter({"past the limit": len(rest)}))

    content = hashlib.sha256()  # Not the files' checksums, since a pipe can't be read twice.
    for text in (text for pair in articles for article in pair for text in article):
        content.update(f"{len(text)}:{text}".encode(errors="surrogatepass"))
    return Source(kind, list(map(describe_file, files)), (form, content.hexdigest()), read, form, files[0])


def _from_pages(path: Path) -> Source:
    """JSON lines of linked plain texts, in which a line break ends a paragraph."""
    articles = list(_page_records(path))
    if not articles:
        raise InputError(f"{path} holds no pages. Each line needs a JSON object with {', '.join(_PAGE_KEYS)}.")
    return _in_memory("pages", "paragraphs", articles, [path])


def _article(fields: dict[str, Any], side: str) -> Article:
    return Article(one_line(fields[f"{side}_title"]), str(fields.get(f"{side}_revision") or ""), fields[f"{side}_text"])


def _page_records(path: Path) -> Iterator[Linked]:
    remedy = f"Each line needs one JSON object with the texts {', '.join(_PAGE_KEYS)}."
    for number, line in enumerate(read_as(path, JSON)[1], 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str)  # A page may be titled 1984.
            fields = {header_name(key).replace(" ", "_"): value for key, value in record.items()}
            if _has_surrogate(line):  # Half a pair could not be written later.
                json.dumps(record, ensure_ascii=False).encode()
        except (ValueError, AttributeError, RecursionError) as error:
            cause = "it is no JSON object" if isinstance(error, AttributeError) else error
            raise InputError(f"{path}, line {number}: {cause}. {remedy}") from error
        if wrong := [key for key in _PAGE_KEYS if not isinstance(fields.get(key), str)]:
            raise InputError(f"{path}, line {number}: {wrong[0]} is missing or is no text. {remedy}")
        yield _article(fields, "dialect"), _article(fields, "standard")


def _from_texts(paths: list[Path], languages: tuple[Language, Language]) -> Source:
    """Two unlinked files, mined as one pair of pages with a sentence a line."""
    dropped = Counter[str](), Counter[str]()
    texts = (read_sentences(paths[side], languages[side], languages[1], dropped[side]) for side in (0, 1))
    articles = [Article("", "", "\n".join(lines)) for lines in texts]
    for path, article in zip(paths, articles, strict=True):
        if not article.text.strip():
            raise InputError(f"{path} is empty. It needs one sentence a line.")
    return _in_memory("texts", "lines", [(articles[0], articles[1])], paths)._replace(dropped=dropped)


def open_source(
    languages: tuple[Language, Language],
    dumps: str | Path | None,
    pages: File | None,
    texts: tuple[File, File] | None,
    fetching: Fetching,
    progress: Progress,
) -> Source:
    """With none of the three, the wikis are downloaded."""
    named = sum(source is not None for source in (dumps, pages, texts))
    if named > 1:
        raise InputError("Name one source: --dumps DIR, --pages FILE.jsonl or --texts DIALECT STANDARD.")
    if named and fetching._replace(contact=None) != Fetching():
        raise InputError("--date, --mirror, --api and --full-dump are for downloads. Leave them out, or the source.")
    if dumps is not None:
        return from_dumps(Path(dumps), *languages)
    if texts is not None:
        return _from_texts(list(map(as_lines, texts)), languages)
    if pages is not None:
        return _from_pages(as_json_lines(pages, _PAGE_KEYS))
    return _downloaded(fetching, *languages, progress)
