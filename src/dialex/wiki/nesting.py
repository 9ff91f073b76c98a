"""Match a page's brackets and tags in one scan.

The parser is slow on big templates, and for each opener that is never closed it reads the rest of the page again. So
it is spared both.
"""

import re
from collections import Counter
from collections.abc import Callable

from dialex.errors import InputError

DEEPEST = 100
"""Templates, links and tags inside one another. MediaWiki itself stops expanding there."""

MOST_MARKUP = 100_000
"""What is left for the parser, times its depth, which counts as at least `_USUAL_DEPTH`."""

_USUAL_DEPTH = 5
# Where every alternative begins with one plain sign, `re` skips quickly to those.
_TOKEN = re.compile(r"\{\{\{?|\}\}+|\[\[?|\]\]*|<(?:(/?)([a-zA-Z][^\s<>/]{0,30}+)[^<>]{0,2000}+>)?")
_OPENER = re.compile(r"\{\{|\[\[?|<[a-zA-Z]")
_LIST_MARKS = re.compile(r"\n[*#:;]+")
_NEED_NO_END = frozenset({"br", "hr", "wbr", "img", "meta", "link", "li", "dt", "dd", "td", "th", "tr"})
_INERT = {"{": "\ue004", "[": "\ue005", "<": "\ue006"}
_NAME = re.compile(r"\{\{([^{}\[\]<>|]++)[|}]")


class MarkupError(InputError):
    """A page unlike any real one, which would take the parser minutes."""


class _Scan:
    def __init__(self, text: str) -> None:
        self.templates: list[tuple[int, int]] = []
        self.unclosed: list[tuple[int, str]] = []
        self._stack: list[tuple[int, str]] = []
        self._depths = [0]  # Of what has been closed inside the page, and inside each opener.
        self._waiting: Counter[str] = Counter()
        for token in _TOKEN.finditer(text):
            mark, name = token[0], (token[2] or "").lower()
            if mark[0] in "}]":
                self._close_run("{" if mark[0] == "}" else "[", *token.span())
            elif token[1]:
                self._close(f"<{name}", token.end())
            elif mark == "<":
                self.unclosed.append((token.start(), mark))
            elif name not in _NEED_NO_END and not mark.endswith("/>"):
                self._stack.append((token.start(), f"<{name}" if name else mark))
                self._depths.append(0)
                self._waiting[self._stack[-1][1]] += 1
        self.unclosed += self._stack
        self.depth = max(self._depths)

    def _close_run(self, opener: str, position: int, end: int) -> None:
        while self._stack and position < end:
            kinds = (self._stack[-1][1], opener * 2, opener)
            fitting = [k for k in kinds if k[0] == opener and self._waiting[k] and len(k) <= end - position]
            if not fitting:
                return
            position += len(fitting[0])
            self._close(fitting[0], position)

    def _close(self, wanted: str, end: int) -> None:
        while self._waiting[wanted]:
            (start, kind), depth = self._stack.pop(), self._depths.pop()
            self._waiting[kind] -= 1
            self._depths[-1] = max(self._depths[-1], depth + (kind == wanted))
            if self._depths[-1] > DEEPEST:
                raise MarkupError(f"markup nested over {DEEPEST} deep")
            if kind == wanted:
                self.templates += [(start, end)] * (kind == "{{")
                return
            self.unclosed.append((start, kind))


def simplified(text: str, stand_in: Callable[[str, str], str | None]) -> str:
    """With unclosed openers made inert, and each template replaced for which `stand_in(name, template)` has text."""
    scan = _Scan(text)
    edits = [(start, start + (1 if kind[0] == "<" else len(kind)), kind[0]) for start, kind in scan.unclosed]
    parts, position = [], 0
    for start, end, opener in sorted([*edits, *((start, end, "") for start, end in scan.templates)]):
        if start < position:
            continue
        if opener:
            new: str | None = _INERT[opener] * (end - start)
        else:
            name = _NAME.match(text, start)
            new = stand_in(name[1], text[start:end]) if name else None
        if new is not None:
            parts += [text[position:start], new]
            position = end
    text = "".join([*parts, text[position:]])
    markup = len(_OPENER.findall(text)) + sum(len(marks) - 1 for marks in _LIST_MARKS.findall(f"\n{text}"))
    if markup * max(scan.depth, _USUAL_DEPTH) > MOST_MARKUP:
        raise MarkupError("too much markup")
    return text


def restored(text: str) -> str:
    for opener, inert in _INERT.items():
        text = text.replace(inert, opener)
    return text
