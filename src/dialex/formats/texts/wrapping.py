"""Tell prose that was wrapped at a fixed width from a sentence a line, and put its paragraphs and words together."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from dialex.text.normal import one_line
from dialex.text.sentences import ends_sentence
from dialex.text.tokens import UNSPACED_SCRIPTS

_NARROWEST, _WIDEST = 28, 160  # Columns. In narrower text, only a divided word shows wrapping.
_FULL = 0.8  # Of the width. Lines of print differ in their number of letters.
_MOSTLY, _OFTEN = 0.75, 0.25
_MANY = 4
_MOST_LINES = 12  # To a sentence. With more, the text has no stops.
_SAMPLE = 2000
_HEADED_PAGES = 3

_UNSPACED = rf"[{UNSPACED_SCRIPTS}\p{{Tibetan}}\u3000-\u30ff\uff00-\uff65]"
_IS_UNSPACED = regex.compile(_UNSPACED)
_FIRST_WORD = regex.compile(rf"{_UNSPACED}|\S{{1,25}}")
_DIVIDED = regex.compile(r"(?r)([\p{L}\p{M}]+)([-‐\u00ad¬⸗])$")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
_SUSPENDED = regex.compile(r"(?<=\p{L}- )\p{Ll}+")
_INNER_STOP = regex.compile(r"(?<=[\p{L}\p{M}]{3}) ?[.!?؟۔।]\p{QMark}? [\p{QMark}\p{Ps}]?\p{L}|[。！？]\w")
_PAGE_NUMBER = regex.compile(r"[-–—\[( ]*\d{1,4}[-–—\]) ]*")
_NUMBERS = regex.compile(r"\d+")
_ITEM = regex.compile(r"[*•▪] |[-–—] \p{Lu}")
_AFTER_SUSPENDED = frozenset({"and", "or", "und", "oder", "oda", "odr", "bzw", "sowie", "og", "och", "eller"})


class Spellings(NamedTuple):
    """What a text shows inside its lines."""

    words: Counter[str]
    after_hyphens: frozenset[str]
    """As `und` in `Ein- und Ausgang`."""


def spellings_in(lines: Sequence[str]) -> Spellings:
    text = "\n".join(lines) if any(_DIVIDED.search(line[-2:]) for line in lines) else ""
    return Spellings(Counter(_WORD.findall(text.lower())), _AFTER_SUSPENDED.union(_SUSPENDED.findall(text)))


def _before(line: str, following: str, spellings: Spellings) -> str:
    """The line as it stands before the next one."""
    if _IS_UNSPACED.match(line[-1]) and _IS_UNSPACED.match(following):
        return line
    if not (divided := _DIVIDED.search(line[-60:])) or not (rest := _LETTERS.match(following)):
        return line if regex.fullmatch(r"\w-\w", line[-2:] + following[0]) else f"{line} "
    whole, hyphened = (spellings.words[f"{divided[1]}{mark}{rest[0]}".lower()] for mark in ("", "-"))
    if whole > hyphened or divided[2] in "\u00ad¬":
        return line[:-1]
    if rest[0] in spellings.after_hyphens and not hyphened:
        return f"{line} "
    is_acronym = divided[1].isupper() and not rest[0].isupper()
    return line if hyphened or is_acronym or (rest[0][0].isupper() and not divided[1].isupper()) else line[:-1]


def joined(lines: Sequence[str], spellings: Spellings) -> str:
    """A hyphen at a line's end goes, unless it belongs to the word, as in `Nord-Bayern` or `Ein- und Ausgang`."""
    return "".join([*(_before(line, following, spellings) for line, following in pairwise(lines)), *lines[-1:]])


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) != "Mn" for c in text)


def _is_full(line: str, following: str, width: int) -> bool:
    """The next word would hardly have fitted."""
    word = _FIRST_WORD.match(following)
    return _columns(line) + 1 + _columns(word[0] if word else "") > _FULL * width


def _is_divided(line: str, following: str) -> bool:
    return bool(_DIVIDED.search(line[-2:])) and following[0].isalpha() and not following[0].isupper()


def _first_letter(line: str) -> str:
    return next(filter(str.isalpha, line), "")


def _width(lines: Sequence[str]) -> int | None:
    """None unless the lines that end in mid-sentence are many, fill one width, and are seen to go on."""
    lengths = sorted(_columns(line[: 2 * _WIDEST]) for line in lines)
    width = lengths[int(0.9 * len(lengths))]
    unfinished = [(line, following) for line, following in pairwise(lines) if not ends_sentence(line)]
    if width > _WIDEST or not unfinished or len(unfinished) < _OFTEN * (len(lines) - 1):
        return None
    full = [pair for pair in unfinished if _is_full(*pair, width)]
    is_titled = len(unfinished) - len(full) == 1 and len(full) > 1 and unfinished[0] not in full
    if len(full) < _MOSTLY * len(unfinished) and not is_titled:
        return None
    inner, final = sum(len(_INNER_STOP.findall(line)) for line in lines), sum(map(ends_sentence, lines))
    # A small letter tells only where sentences begin with capitals, and inner stops only where they are the rule.
    openings = [lines[0], *(following for line, following in pairwise(lines) if ends_sentence(line))]
    has_capitals = sum(_first_letter(line).isupper() for line in openings) > _MOSTLY * len(openings)
    small = sum(following[0].islower() for _, following in full) * has_capitals
    are_inner = inner >= max(2, final / 2) and (ends_sentence(lines[-1]) or inner >= _MANY * max(final, 1))
    signs = sum(_is_divided(*pair) for pair in full) + (small + inner * are_inner) * (width >= _NARROWEST)
    return width if signs > _OFTEN * (len(full) + 1) and _MOST_LINES * (inner + final) >= len(lines) else None


def _is_page_number(lines: Sequence[str], number: int) -> bool:
    """It stands apart, or at a form feed."""
    if len(lines[number]) > _WIDEST or not _PAGE_NUMBER.fullmatch(lines[number].strip()):
        return False
    around = lines[max(number - 1, 0) : number + 2]
    return sum(bool(line.strip()) for line in around) == 1 or any("\f" in line for line in around)


def _running_heads(lines: Sequence[str], page_numbers: Collection[int]) -> set[int]:
    """Lines that recur at the edges of pages, with any number, and seldom elsewhere."""
    filled = [number for number, line in enumerate(lines) if line.strip() and number not in page_numbers]
    texts = [_NUMBERS.sub("0", one_line(lines[number])) for number in filled]
    edges = set[int]()
    for number in (*page_numbers, *(number for number, line in enumerate(lines) if "\f" in line)):
        edges |= {(place := bisect_left(filled, number)) - 1, place}
    edges &= set(range(len(filled)))
    at_edges, anywhere = Counter(texts[place] for place in edges), Counter(texts)
    heads = {text for text, n in at_edges.items() if n >= _HEADED_PAGES and n >= _MOSTLY * anywhere[text]}
    return {filled[place] for place in edges if texts[place] in heads}


def unwrapped(lines: Sequence[str], dropped: Counter[str]) -> list[str] | None:
    """The paragraphs, without page numbers and running heads. None if the lines are not wrapped prose."""
    page_numbers = {number for number in range(len(lines)) if _is_page_number(lines, number)}
    heads = _running_heads(lines, page_numbers)
    unsaid = page_numbers | heads
    filled = [(number, line) for number, line in enumerate(lines) if line.strip() and number not in unsaid]
    step = 100 * max(len(filled) // _SAMPLE, 1)
    sample = [one_line(line) for start in range(0, len(filled), step) for _, line in filled[start : start + 100]]
    if not filled or not (width := _width(sample)):
        return None
    dropped += Counter({"page number": len(page_numbers), "running head": len(heads)})
    paragraphs, last = list[list[str]](), -1
    for number, line in filled:
        text, before = one_line(line), paragraphs[-1][-1] if paragraphs else ""
        is_open, is_next = bool(before) and not ends_sentence(before), number == last + 1
        is_full = bool(before) and _is_full(before, text, width) and not _ITEM.match(text)
        if (is_full and (is_next or is_open)) or (is_open and text[0].islower()):
            paragraphs[-1].append(text)
        else:
            paragraphs.append([text])
        last = number
    spellings = spellings_in([text for paragraph in paragraphs for text in paragraph])
    return [joined(paragraph, spellings) for paragraph in paragraphs]
