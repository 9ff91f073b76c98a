"""Users' XML, with no entities and within a depth."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from dialex.errors import InputError

DEEPEST = 100
LARGEST_RECORD = 100_000
"""Elements."""

_PIECE = 2**20


class _Guarded:
    """Builds only the elements called `record`, so that a file's size costs no memory."""

    def __init__(self, name: object, record: str) -> None:
        self.done: list[tuple[int, Element]] = []
        self.root: dict[str, str] = {}
        self._name, self._record, self._builder = name, record, TreeBuilder()
        self._depth = self._record_depth = self._size = self._line = 0
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._entity

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self._name}, line {self.parser.CurrentLineNumber}: {cause}. Mend it, or export it again.")

    def _entity(self, name: str, *_: object) -> None:
        raise self._refusal(f"it has the XML entity {name[:40]}, and dialex expands none")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth, tag = self._depth + 1, tag.rpartition(":")[2]
        if self._depth > DEEPEST:
            raise self._refusal(f"elements are nested more than {DEEPEST} deep")
        if self._depth == 1:
            self.root = attributes
        if tag == self._record and not self._record_depth:
            self._record_depth, self._size, self._line = self._depth, 0, self.parser.CurrentLineNumber
            self._builder = TreeBuilder()
        if self._record_depth:
            self._size += 1
            if self._size > LARGEST_RECORD:
                raise self._refusal(f"one <{self._record}> has more than {LARGEST_RECORD:,} elements")
            self._builder.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._record_depth:
            self._builder.data(text)

    def _end(self, tag: str) -> None:
        if self._record_depth:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self._record_depth = 0
                self.done.append((self._line, element))
        self._depth -= 1

    def feed(self, data: str | bytes, is_last: bool) -> None:
        try:
            self.parser.Parse(data, is_last)
        except expat.ExpatError as error:
            raise self._refusal(f"the XML is broken ({expat.ErrorString(error.code)})") from error


def check_xml(data: bytes, name: object) -> None:
    """Before a library parses it."""
    _Guarded(name, "").feed(data, True)


def records(lines: Iterable[str], record: str, name: object) -> Iterator[tuple[int, Element, dict[str, str]]]:
    """Each element of that name with its line, and the root's attributes. Tags lose their prefixes."""
    guarded, text = _Guarded(name, record), "\n".join(lines)
    before = text[: len(text) - len(text := text.lstrip())].count("\n")
    start, size = 0, _PIECE
    while start < len(text):
        guarded.feed(text[start : start + size], start + size >= len(text))
        # expat scans an unfinished tag anew with each piece, so pieces grow while no record ends.
        start, size = start + size, _PIECE if guarded.done else 2 * size
        yield from ((line + before, element, guarded.root) for line, element in guarded.done)
        guarded.done.clear()
