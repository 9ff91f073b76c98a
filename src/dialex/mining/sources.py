"""The three kinds of input, each as a dialect corpus to count and linked texts to mine."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol, TypeAlias

from dialex.errors import InputError
from dialex.languages import Language
from dialex.mining.documents import Reading
from dialex.progress import Progress
from dialex.sample import sample_dumps
from dialex.tables import header_name, read_lines
from dialex.text.normal import one_line
from dialex.wiki.linking import Article, LinkedWikis

Linked: TypeAlias = tuple[Article, Article]

_PAGE_KEYS = ("dialect_title", "dialect_text", "standard_title", "standard_text")


class Source(Protocol):
    kind: str
    files: list[Path]
    reading: Reading
    dropped: Counter[str]
    """Pages, by reason. Complete once `linked` has been called."""

    def dialect_texts(self) -> Iterable[str]: ...

    def linked(self, limit: int | None, progress: Progress) -> tuple[int, Iterable[Linked]]: ...


class Dumps:
    def __init__(self, folder: Path, dialect: Language, standard: Language) -> None:
        self._wikis = LinkedWikis(folder, dialect, standard)
        self.kind = "sample" if folder.resolve() == sample_dumps().resolve() else "dumps"
        self.files, self.dropped = self._wikis.files, self._wikis.dropped
        self.reading = Reading(dialect, standard, "wikitext", hidden_namespaces=self._wikis.hidden_namespaces)

    def dialect_texts(self) -> Iterable[str]:
        return self._wikis.dialect_articles()

    def linked(self, limit: int | None, progress: Progress) -> tuple[int, Iterable[Linked]]:
        return self._wikis.linked_articles(limit, progress)


class _InMemory:
    def __init__(self, articles: list[Linked], files: list[Path], reading: Reading) -> None:
        self.kind = "texts" if reading.form == "lines" else "pages"
        self._articles, self.files, self.reading = articles, files, reading
        self.dropped: Counter[str] = Counter()

    def dialect_texts(self) -> Iterable[str]:
        return (dialect.text for dialect, _ in self._articles)

    def linked(self, limit: int | None, progress: Progress) -> tuple[int, Iterable[Linked]]:
        chosen = self._articles[:limit]
        self.dropped += Counter({"past the limit": len(self._articles) - len(chosen)})
        return len(chosen), chosen


def pages(path: Path, dialect: Language, standard: Language) -> Source:
    """JSON lines of linked plain texts, in which a line break ends a paragraph."""
    articles = list(_page_records(path))
    if not articles:
        raise InputError(f"{path} holds no pages. Each line needs a JSON object with {', '.join(_PAGE_KEYS)}.")
    return _InMemory(articles, [path], Reading(dialect, standard, "paragraphs"))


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


def texts(paths: tuple[Path, Path], dialect: Language, standard: Language) -> Source:
    """Two unlinked files with a sentence a line, mined as one pair of pages."""
    contents = ["\n".join(read_lines(path)) for path in paths]
    for path, content in zip(paths, contents, strict=True):
        if not content.strip():
            raise InputError(f"{path} is empty. It needs one sentence a line.")
    articles = Article("", "", contents[0]), Article("", "", contents[1])
    return _InMemory([articles], list(paths), Reading(dialect, standard, "lines"))
