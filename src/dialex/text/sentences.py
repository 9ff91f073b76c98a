"""Paragraphs to sentences, as written.

A stop after a plain word ends a sentence. After something that may be an ordinal, an initial or an abbreviation it
ends one only if a function word follows, so `13. Joahundat` stays whole and `Stroß 26. Da Ort` does not.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex
from anyascii import anyascii

from dialex.text.stops import Stops

HOLE = "\ue000"
"""Stands where the wikitext had words that could not be rendered."""

LONGEST_ASIDE = 250
"""Brackets and quotations up to this many characters are never split. A longer one is likelier a typing slip."""

# Unicode's sentence ends, with the Tibetan one and without the Burmese comma.
_STOP = r"[\p{Sentence_Terminal}…\u0f0d\u037e--\u104a]"
_TYPED_STOP = r"(?<=\p{Greek});|(?<=\p{Armenian}):"  # What keyboards give for those scripts' own marks.
_CLOSER = r"[\p{Pe}\p{Pi}\p{Pf}\"']"
_SPACED_CLOSER = r"(?: [»›](?!\w))?"  # As in French.
_END = regex.compile(
    rf"(?V1)(?:{_STOP}++|{_TYPED_STOP})"
    # The marks of scripts that have their own need no space after them, and an opening quote may follow directly.
    rf"(?:{_CLOSER}*+{_SPACED_CLOSER}(?= )|(?<=[^.!?…;:．]|\p{{Han}}[!?])[\p{{Pe}}\p{{Pf}}]*+)"
)
_FINAL = regex.compile(rf"(?V1)(?:{_STOP}|{_TYPED_STOP}){_CLOSER}*{_SPACED_CLOSER}$")
_NEXT_WORD = regex.compile(
    rf" ?(?:['’‘]\p{{Ll}}{{1,2}}[ -](?=\p{{Lu}}))?"  # 's Winters
    rf"(?:[«‹—–] )?[\p{{Ps}}\p{{Pi}}\p{{Pf}}\"'¿¡]*(\p{{L}}[\p{{L}}\p{{M}}]*|\d+|{HOLE})?(\.?)"
)
_SHORT, _DENSE = (f"{{1,{length}}}+" for length in (LONGEST_ASIDE, LONGEST_ASIDE // 3))  # A Han sign is three letters.
_OPENER = re.compile("[(„\"«»“'‘‚《〈「『（【]")
_ASIDES = regex.compile(
    rf"\((?:[^()]|\([^()]{{0,{LONGEST_ASIDE}}}+\)){_SHORT}\)"
    + "".join(
        rf"|(?<![^ (]){opener}(?! )[^{opener}{closers}]{_SHORT}(?<! )[{closers}]"
        for opener, closers in [("„", '“”"'), ('"', '"'), ("«", "»"), ("»", "«"), ("“", "”")]
    )
    + "".join(rf"|{marks[0]}[^{marks}]{_DENSE}{marks[1]}" for marks in ["《》", "〈〉", "「」", "『』", "（）", "【】"])
    + rf"|(?<=[\p{{Han}}\p{{ea=F}}])“[^“”]{_DENSE}”|« [^«»]{_SHORT}(?<= )»"
    # A single quote is as often an apostrophe, so it must open a capitalised word and close at a word's end.
    + rf"|(?<![^ (])['‘‚](?=[\p{{Lu}}\p{{Lo}}]\w)(?:[^'‘’‚]|(?<=\w)['’](?=\w)){_SHORT}(?<! )['’‘]"
)
_LAST_WORD = regex.compile(r"(?r)\w(?:[.,'’]?\w)*$")
_ROMAN = regex.compile(r"[IVXL]+")
_DAY_AND_MONTH = regex.compile(r"\d{1,2}(\.\d{1,2})?|\d{3}")
_CASELESS = regex.compile(r"[\p{Lo}\p{Georgian}]")
_SYLLABLE = regex.compile(r"\p{ea=W}")  # One Chinese, Japanese or Korean sign is a word, and no initial.
_PUNCTUATION = regex.compile(r" ?\p{Terminal_Punctuation}")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_CONSONANTS = regex.compile(r"[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}")


def ends_sentence(text: str) -> bool:
    return text.endswith(".") or _FINAL.search(text[-8:]) is not None


def split_sentences(paragraph: str, stops: Stops) -> list[str]:
    """The sentences of a paragraph whose whitespace is single spaces."""
    cuts = [0, *_boundaries(paragraph, stops), len(paragraph)]
    return [sentence for start, end in pairwise(cuts) if (sentence := paragraph[start:end].strip())]


@cache
def _may_be_stop() -> re.Pattern[str]:
    stops = regex.findall(f"(?V1){_STOP}", "".join(map(chr, range(0x10000))))
    return re.compile(f"[{''.join(stops)};:\U00010000-\U0010ffff]")


def _matches(pattern: regex.Pattern[str], first: re.Pattern[str], text: str) -> Iterator[regex.Match[str]]:
    """As `finditer`, for a pattern that begins with a sign of `first`. `re` finds those ten times as fast."""
    position = 0
    while sign := first.search(text, position):
        if match := pattern.match(text, sign.start()):
            yield match
        position = (match or sign).end()


def _boundaries(paragraph: str, stops: Stops) -> Iterator[int]:
    ends = [end for end in _matches(_END, _may_be_stop(), paragraph) if end.end() < len(paragraph)]
    asides = [match.span() for match in _matches(_ASIDES, _OPENER, paragraph)] if ends else []
    starts = [start for start, _ in asides]
    for end in ends:
        aside = bisect_left(starts, end.end()) - 1
        if aside >= 0 and end.end() < asides[aside][1]:
            continue
        if _is_boundary(paragraph, end, stops):
            # With no space on either side, only counting tells a closing quote from an opening one.
            is_closed = paragraph[end.end()] == '"' and paragraph.count('"', max(0, end.end() - 1000), end.end()) % 2
            yield end.end() + is_closed


def _is_boundary(paragraph: str, end: regex.Match[str], stops: Stops) -> bool:
    mark = end[0]
    following = _NEXT_WORD.match(paragraph, end.end())
    word, dotted = (following[1] or "", bool(following[2])) if following else ("", False)
    if not word:
        return mark[0] not in ".!?…" and not _PUNCTUATION.match(paragraph, end.end())
    # "A." in "J. A. Schmeller" is an initial, though "A" is a Bavarian article.
    opener = word.lower() in stops.openers and not (dotted and len(word) == 1)
    starts = word[0] == word[0].title()
    if mark[-1] in "》〉】" or (mark[-1] in ")）" and not _opens_with_bracket(paragraph, end.start())):
        return False
    if mark[-1] in "」』" and _HIRAGANA.match(word):
        return False  # A particle takes the quotation into its sentence.
    if mark.startswith(("...", "…")):
        return opener and starts
    if mark != ".":
        return starts and not (word.isdigit() and paragraph.startswith(" (", end.end()))  # Mamma Mia! (2008)
    head, _, chunk = paragraph[max(0, end.start() - 40) : end.start()].rpartition(" ")
    previous, last = head.rpartition(" ")[2], _last_word(chunk)
    if not starts:
        # Alemannic often leaves its articles in lower case ("... gsi. d Gmai"), and some writers everything.
        return opener and (len(word) == 1 or paragraph[0].islower()) and len(last) > 2 and _is_plain(last, stops)
    if paragraph.startswith((" —", " –"), end.end()):
        return len(last) > 2 and last.isalpha() and _is_plain(last, stops)  # After a date, a dash goes on.
    if last[:1].isdigit():
        return _ends_after_number(previous, last, word, opener, stops)
    if _CASELESS.match(last):
        return _ends_without_case(previous, last, opener, stops)
    return _ends_after_word(previous, last, opener, dotted and len(word) < 4, stops)


def _last_word(chunk: str) -> str:
    return chunk if chunk.isalpha() else match[0] if (match := _LAST_WORD.search(chunk)) else ""


def _opens_with_bracket(paragraph: str, position: int) -> bool:
    """True where a whole sentence stands in brackets, unlike `(13. Jh.) Kirche`."""
    start = max(paragraph.rfind(bracket, max(0, position - LONGEST_ASIDE), position) for bracket in "(（")
    return start <= 0 or ends_sentence(paragraph[max(0, start - 9) : start].rstrip())


def _is_plain(word: str, stops: Stops) -> bool:
    """False for whatever may have a stop of its own: ordinals, initials, abbreviations."""
    if stops.ordinal_stop and (_ROMAN.fullmatch(word) or _DAY_AND_MONTH.fullmatch(word)):
        return False
    listed = word.lower() in stops.abbreviations or word.lower() in stops.titles
    return word[:1].isdigit() or not (listed or "." in word or (len(word) == 1 and word.isupper()))


def _ends_after_number(previous: str, number: str, word: str, opener: bool, stops: Stops) -> bool:
    if opener or _is_plain(number, stops):
        return True
    # After a noun, three digits are a year or a road, and no ordinal stands before a year.
    after_noun = previous[:1].isupper() and previous.lower() not in stops.openers
    return after_noun and (len(number) == 3 or (word.isdigit() and len(word) == 4))


def _ends_without_case(previous: str, last: str, opener: bool, stops: Stops) -> bool:
    """With no capitals, a function word tells little. It counts only after a unit or an era."""
    is_plain = _is_plain(last, stops) and (len(last) > 1 or bool(_SYLLABLE.match(last)))
    return is_plain or (opener and previous[-1:].isdigit())


def _ends_after_word(previous: str, last: str, opener: bool, abbreviation_follows: bool, stops: Stops) -> bool:
    if len(last) == 1 and len(previous.lstrip("(")) == 2 and previous.endswith("."):
        last = previous.lstrip("(") + last
    if last.lower() in stops.titles and not (last.istitle() and len(last) > 3 and last[1] != "."):
        return False  # But "Lat." or "Port." may be a noun.
    if len(last) == 1 and abbreviation_follows:
        return False
    if opener:
        return True
    has_no_vowel = len(last) < 5 and _CONSONANTS.fullmatch(anyascii(last)) is not None and len(last) > 1
    if previous[-1:].isdigit() and (last in ("m", "g", "l", "t", "s", "W") or (has_no_vowel and last.islower())):
        return True  # A unit.
    return _is_plain(last, stops) and not has_no_vowel
