"""Paragraphs to sentences, as written.

A stop after a plain word ends a sentence. After something that may be an ordinal, an initial or an abbreviation it
ends one only if a function word follows, so `13. Joahundat` stays whole and `Stroß 26. Da Ort` does not.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from dialex.languages import Language

HOLE = "\ue000"
"""Stands where the wikitext had words that could not be rendered."""

LONGEST_ASIDE = 250
"""Brackets and quotations up to this many characters are never split. A longer one is likelier a typing slip."""

_CLOSERS = "\"'”“’‘»«›‹)\\]"
_STOPS, _WIDE_STOPS = ".!?…؟۔।॥።։", "。！？"
_END = re.compile(
    rf"[{_STOPS}{_WIDE_STOPS}](?<![{_STOPS}]{{2}})"
    rf"(?:(?<=[{_STOPS}])[{_STOPS}]*+[{_CLOSERS}]*+(?= )|(?<=[{_WIDE_STOPS}])[{_WIDE_STOPS}]*+[」』”）]*+)"
)
_FINAL = re.compile(rf"[.!?…؟۔।॥።։。！？][{_CLOSERS}」』）]*$")
_NEXT_WORD = re.compile(rf" ?[\"'„“‚‘’»«›‹(\[¿¡]*([^\W\d_]+|\d+|{HOLE})?(\.?)")
_ASIDES = re.compile(
    '(?=[(„"«»“])(?:'  # Most positions fail here, which is quicker than trying each alternative.
    rf"\((?:[^()]|\([^()]{{0,{LONGEST_ASIDE}}}+\)){{1,{LONGEST_ASIDE}}}+\)"
    + "".join(
        rf"|(?<![^ (]){opener}(?! )[^{opener}{closers}]{{1,{LONGEST_ASIDE}}}+(?<! )[{closers}]"
        for opener, closers in [("„", '“”"'), ('"', '"'), ("«", "»"), ("»", "«"), ("“", "”")]
    )
    + ")"
)
_LAST_WORD = re.compile(r"\w(?:[.,'’]?\w)*$")
_ROMAN = re.compile(r"[IVXL]+")
_DAY_AND_MONTH = re.compile(r"\d{1,2}(\.\d{1,2})?|\d{3}")


def ends_sentence(text: str) -> bool:
    return _FINAL.search(text[-8:]) is not None


def split_sentences(paragraph: str, language: Language) -> list[str]:
    """The sentences of a paragraph whose whitespace is single spaces."""
    cuts = [0, *_boundaries(paragraph, language), len(paragraph)]
    return [sentence for start, end in pairwise(cuts) if (sentence := paragraph[start:end].strip())]


def _boundaries(paragraph: str, language: Language) -> Iterator[int]:
    asides = [match.span() for match in _ASIDES.finditer(paragraph)]
    starts = [start for start, _ in asides]
    for end in _END.finditer(paragraph):
        aside = bisect_left(starts, end.end()) - 1
        if aside >= 0 and end.end() < asides[aside][1]:
            continue
        if _is_boundary(paragraph, end, language):
            yield end.end()


def _is_boundary(paragraph: str, end: re.Match[str], language: Language) -> bool:
    mark = end[0]
    following = _NEXT_WORD.match(paragraph, end.end())
    word, dotted = (following[1] or "", bool(following[2])) if following else ("", False)
    if not word:
        return mark[0] not in ".!?…"
    # "A." in "J. A. Schmeller" is an initial, though "A" is a Bavarian article.
    opener = word.lower() in language.openers and not (dotted and len(word) == 1)
    starts = not word[0].islower()
    if mark.endswith(")") and not _opens_with_bracket(paragraph, end.start()):
        return False
    if mark.startswith(("...", "…")):
        return opener and starts
    if mark != ".":
        return starts and not (word.isdigit() and paragraph.startswith(" (", end.end()))  # Mamma Mia! (2008)
    head, _, chunk = paragraph[max(0, end.start() - 40) : end.start()].rpartition(" ")
    previous, last = head.rpartition(" ")[2], match[0] if (match := _LAST_WORD.search(chunk)) else ""
    if not starts:
        # Alemannic often leaves its articles in lower case ("... gsi. d Gmai"), and some writers everything.
        return opener and (len(word) == 1 or paragraph[0].islower()) and len(last) > 2 and _is_plain(last, language)
    if last[:1].isdigit():
        return _ends_after_number(previous, last, word, opener, language)
    return _ends_after_word(previous, last, opener, dotted and len(word) < 4, language)


def _opens_with_bracket(paragraph: str, position: int) -> bool:
    """True where a whole sentence stands in brackets, unlike `(13. Jh.) Kirche`."""
    start = paragraph.rfind("(", max(0, position - LONGEST_ASIDE), position)
    return start <= 0 or ends_sentence(paragraph[max(0, start - 9) : start].rstrip())


def _is_plain(word: str, language: Language) -> bool:
    """False for whatever may have a stop of its own: ordinals, initials, abbreviations."""
    if language.ordinal_stop and (_ROMAN.fullmatch(word) or _DAY_AND_MONTH.fullmatch(word)):
        return False
    listed = word.lower() in language.abbreviations or word.lower() in language.titles
    return word[:1].isdigit() or not (listed or "." in word or (len(word) == 1 and word.isupper()))


def _ends_after_number(previous: str, number: str, word: str, opener: bool, language: Language) -> bool:
    if opener or _is_plain(number, language):
        return True
    # After a noun, three digits are a year or a road, and no ordinal stands before a year.
    after_noun = previous[:1].isupper() and previous.lower() not in language.openers
    return after_noun and (len(number) == 3 or (word.isdigit() and len(word) == 4))


def _ends_after_word(previous: str, last: str, opener: bool, abbreviation_follows: bool, language: Language) -> bool:
    if len(last) == 1 and len(previous.lstrip("(")) == 2 and previous.endswith("."):
        last = previous.lstrip("(") + last
    if last.lower() in language.titles and not (last.istitle() and len(last) > 3 and last[1] != "."):
        return False  # But "Lat." or "Port." may be a noun.
    if len(last) == 1 and abbreviation_follows:
        return False
    is_unit = last in ("m", "g", "l", "t", "s", "W") and previous[-1:].isdigit()
    return opener or is_unit or _is_plain(last, language)
