"""A word list from Toolbox or Shoebox, by the markers of the Multi-Dictionary Formatter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dialex.errors import warn
from dialex.formats.tables.rows import Row, Tagged
from dialex.formats.word_lists.headwords import check_entry
from dialex.text.languages import language
from dialex.text.normal import one_line
from dialex.text.standard import standard_of

_FIELD = re.compile(r"\s*\\(\S+)(.*)")
_STYLED = re.compile(r"\|\w\w\{([^{}]*)\}|\b(?:f[venrs]|u[cl]|sc):(?=\S)")
_HEADS, _NOTES = ("lx", "se"), ("nt", "ng", "na", "ns", "ue", "un")
_SAMPLE = 500

Fields = dict[str, list[str]]


@dataclass
class _Entry:
    line: int
    forms: list[str]
    senses: list[Fields] = field(default_factory=lambda: [{}])

    def add(self, marker: str, text: str) -> None:
        """A part of speech holds until the next one, whether it stands before its glosses or after them."""
        sense = self.senses[-1]
        if marker == "lc" and text:
            self.forms[0] = text  # The citation form, where \lx is a bare stem.
        elif marker == "va":
            self.forms.append(text)
        elif marker == "sn":
            self.senses.append({"inherited": sense.get("ps", sense.get("inherited", []))})
        elif marker == "ps" and "ps" in sense:
            self.senses.append({"ps": [text]})
        elif text:
            sense.setdefault(marker, []).append(text)


def _fields(lines: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """A field goes on until the next marker."""
    starts = [(number, found) for number, line in enumerate(lines, 1) if (found := _FIELD.match(line))]
    for (number, found), end in zip(starts, [*(start - 1 for start, _ in starts[1:]), len(lines)], strict=True):
        text = one_line(" ".join([found[2], *lines[number:end]]))
        yield number, found[1].lower(), _STYLED.sub(lambda styled: styled[1] or "", text)


def _entries(lines: Sequence[str]) -> list[_Entry]:
    entries = list[_Entry]()
    for number, marker, text in _fields(lines):
        if marker in _HEADS:
            entries.append(_Entry(number, [text]))
        elif entries:
            entries[-1].add(marker, text)
    return entries


def _known(entries: Sequence[_Entry], marker: str, codes: tuple[str, str] | None) -> int:
    """How many of the first texts with this marker are words of the standard."""
    texts = (text for entry in entries[:_SAMPLE] for sense in entry.senses for text in sense.get(marker, ()))
    return sum(map(standard_of(language(codes[1])).is_known, texts)) if codes else 0


def read_toolbox(lines: Sequence[str], codes: tuple[str, str] | None, path: object) -> Tagged:
    """Of several kinds of gloss, the standard is that with most of its words, or else the national one, \\gn."""
    entries, tag = _entries(lines), language(codes[1]).tag.lower() if codes else ""
    used = {marker for entry in entries for sense in entry.senses for marker in sense}
    endings = [f"_{tag}", tag, *("enr" if tag == "en" else "ner"), "l"] if tag else [*"nerl"]
    markers = [f"g{end}" for end in endings] + [f"d{end}" for end in endings]
    found = [marker for marker in dict.fromkeys(markers) if marker in used] or ["ge"]
    gloss, *others = [marker for marker in found if marker[0] == found[0][0]]
    if others:
        gloss, *others = sorted([gloss, *others], key=lambda marker: -_known(entries, marker, codes))
        warn(f"In {path}, \\{gloss} is taken for the standard, and \\{others[0]} is not used.")
    definition, rows = f"d{gloss[1:]}", []
    for entry in entries:
        check_entry(len(entry.forms), len(entry.senses), entry.line, path)
        for sense in [sense for sense in entry.senses if gloss in sense or definition in sense] or entry.senses[:1]:
            glosses = "; ".join(sense.get(gloss, ())).replace("_", " ")
            defined = "; ".join(sense.get(definition, ()))
            pos = "".join(sense.get("ps", sense.get("inherited", ())))
            notes = "; ".join(text for marker in _NOTES for text in sense.get(marker, ()))
            cells = [glosses or defined, defined * (bool(glosses) and gloss != definition), pos, notes]
            rows.append(Row(entry.line, ["; ".join(entry.forms), *cells]))
    return Tagged(["dialect", "meaning" if gloss == definition else "standard", "definition", "pos", "note"], rows)
