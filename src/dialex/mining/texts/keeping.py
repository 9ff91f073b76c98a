"""What a mined source keeps beside its pairs: all its usable dialect sentences, and the linked pages' words."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple, TextIO

from dialex.formats.writing.files import Writer
from dialex.mining.texts.documents import Document, Shard, split_shard
from dialex.mining.texts.ledger import Ledger
from dialex.mining.texts.reading import Read, Reading
from dialex.mining.texts.untranslated import Sieve
from dialex.parallel.shards import Shards
from dialex.text.normal import is_plain_word, lower, word_key
from dialex.text.numbering import counted
from dialex.text.stops import Stops
from dialex.text.tokens import words
from dialex.workspace.names import PAGE_WORDS, TEXT
from dialex.workspace.records import PAIR_COLUMNS, Pair

HEADERS = {TEXT: PAIR_COLUMNS, PAGE_WORDS: ("dialect_title", "words")}
_PAGE_SIZED = 100_000  # Characters. A longer text has too many words to tell which to expect.
# It returns what `write` does: the bytes.
_line = csv.writer(SimpleNamespace(write=str.encode), "excel-tab", lineterminator="\n").writerow


class Kept(NamedTuple):
    """A page's lines of the two files."""

    page: str
    sentences: dict[int, bytes]
    """By their place in the document."""
    words: bytes


def _keys(chunk: str) -> list[str]:
    return [lower(chunk)] if is_plain_word(chunk) else [*filter(None, map(word_key, words(chunk)))]


def _kept(document: Document, reading: Reading, sieve: Sieve) -> Kept:
    title, revision, _ = document.dialect_article
    is_sieved_later = document.standard and not reading.paper
    sentences = {
        place: _line(Pair.of(text, "", title)._replace(dialect_revision=revision, variety=document.variety)[:-1])
        for place, text in enumerate(document.dialect)
        if any(map(str.isalpha, text)) and (is_sieved_later or not sieve.reason_alone(text))
    }
    standard = " ".join(document.standard)
    if not (sentences and standard) or (reading.form == "lines" and len(standard) > _PAGE_SIZED):
        return Kept(document.page, sentences, b"")
    keys, _ = counted(document.standard, _keys)
    return Kept(document.page, sentences, _line([title, " ".join(sorted(keys))]))


def keep_linked(shard: Shard, reading: Reading, sieve: Sieve) -> list[Kept]:
    return [_kept(document, reading, sieve) for document in shard]


def keep_others(read: Read, reading: Reading, sieve: Sieve, stops: tuple[Stops, Stops], wanted: Set[str]) -> list[Kept]:
    pages = [page for page in read.pages if page.key in wanted]
    return keep_linked(split_shard(read._replace(pages=pages), reading, stops), reading, sieve)


class Earlier(NamedTuple):
    """The last version's files, from which unchanged pages are copied."""

    sizes: Mapping[str, Sequence[int]]
    paths: Sequence[Path]


class KeptFiles:
    """They are written page by page, from the shards and from the earlier files."""

    def __init__(
        self, ledger: Ledger, made: Iterable[Shards[list[Kept]]], unfit: Mapping[str, Set[int]], earlier: Earlier
    ) -> None:
        """Enters the pages' sizes in the ledger. `unfit` has the places of sentences that are not in the dialect."""
        self._made, self._unfit, self._earlier, self._sizes = list(made), unfit, earlier, ledger.sizes
        self._new = {page: list(map(len, parts)) for page, parts in self._new_parts()}
        for page in self._sizes:
            self._sizes[page] = self._new.get(page) or list(earlier.sizes.get(page, (0, 0)))

    def _new_parts(self) -> Iterator[tuple[str, tuple[bytes, bytes]]]:
        for kept in chain.from_iterable(chain.from_iterable(self._made)):
            unfit = self._unfit.get(kept.page, ())
            yield (
                kept.page,
                (b"".join(line for place, line in kept.sentences.items() if place not in unfit), kept.words),
            )

    def _write(self, number: int, header: Sequence[str], file: TextIO) -> None:
        file.buffer.write(first := _line(header))
        ends = accumulate((sizes[number] for sizes in self._earlier.sizes.values()), initial=len(first))
        starts, new = dict(zip(self._earlier.sizes, ends, strict=False)), self._new_parts()
        with ExitStack() as stack:
            old = [stack.enter_context(path.open("rb")) for path in self._earlier.paths]
            for page, sizes in self._sizes.items():
                if page in self._new:
                    file.buffer.write(next(parts[number] for key, parts in new if key == page))
                elif sizes[number]:
                    old[number].seek(starts[page])
                    file.buffer.write(old[number].read(sizes[number]))

    def writers(self) -> dict[str, Writer]:
        return {name: partial(self._write, number, header) for number, (name, header) in enumerate(HEADERS.items())}
