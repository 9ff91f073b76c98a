"""What in a line is language, and how a stretched word may be meant."""

from collections.abc import Iterator
from itertools import product

import regex

from dialex.text.tokens import LENGTH_MARK

_LETTERS = r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d]*+"
_INSIDE = rf"['’‘´`]|{LENGTH_MARK}"
_NAME = r"[A-Za-z_][\w.:-]{0,60}+"
_NO_LANGUAGE = (
    # Tags, with what stands in those that hold code, and entities.
    r"<(?P<tag>(?i:code|script|style|kbd|tt))\b.{0,2000}?</(?P=tag)>|<!--.{0,2000}?-->",
    rf"</?{_NAME}(?:\s++{_NAME}(?:\s*=\s*(?:\"[^\"]{{0,2000}}+\"|'[^']{{0,2000}}+'|[^\s<>]++))?){{0,40}}+\s*/?>",
    r"&#?\w{1,30};|\[/\w{1,10}\]|\[(?P<code>\w{1,10})(?:=[^\]]{0,500}+\]|\](?=.{0,2000}?\[/(?P=code)\]))",
    # Markdown's code and the targets of its links, and commands.
    r"(?<!\w)`[^`]{1,200}+`(?!\w)|(?<=\])\([^\s()]{1,500}+\)|\\[nrt](?=\p{Lu})|\\[A-Za-z]++|(?<!\S)--[a-z][\w=-]*+",
    # Placeholders.
    r"%(?:\(\w{1,60}\)|\d\$)?[-+#0]?\d{0,3}(?:\.\d{1,2})?l{0,2}[A-Za-z@](?!\w)|%\w{1,60}%|\$[A-Za-z_]\w*+",
    r"\{\{[^{}]{0,200}+\}\}|\{%[^{}]{0,200}?%\}|\{[^\s{}]{0,200}+\}",
    # Addresses, paths, and names of hosts and files. A capital after a stop rather opens a sentence.
    r"(?<![^\s>])[^\s<>]{0,200}?(?:://|\w@\w|www\.)[^\s<>]*+|[#@]\w++",
    r"(?<![\w<])(?:~|\.\.?)?/[\w.-]++(?:/[^\s<>]*+|(?![\w/]))|\b[A-Z]:\\[^\s<>]*+",
    r"(?<![\w/\\-])(?:[\w-]{1,63}+[./\\]){0,10}[\w-]{2,63}+\.[a-z][a-z\d]{1,20}+(?![\w'’])(?:[/:?#][^\s<>]++)?",
    # Emoticons, and the names of emoji.
    r":[a-z][a-z\d_+-]{1,30}:|(?:(?<!\w)[:;=8][-'^]?|[:;]-)(?:[oO][()]|(?P<mouth>[DPpOoSsXxbcCdv])(?P=mouth)*+(?!\w))",
    r"[:;][oO][()]|[:;][DP](?!\w)|\b[xX][-']?D++\b|\b(?:[oO]\.[oO]|oO|[oO]/(?!\w))|\bD[-']?:(?!\S)",
)
TOKEN = regex.compile(
    "|".join(_NO_LANGUAGE) + rf"|(?P<digits>\w*?[\d_]\w*+)|(?P<word>{_LETTERS}(?:(?:{_INSIDE}|-){_LETTERS})*+)|\S"
)
"""What is no language comes first, so that its letters are no words."""
PART = regex.compile(rf"{_LETTERS}(?:(?:{_INSIDE}){_LETTERS})*+")

_STRETCH = regex.compile(r"(\p{L})\1{2,}", regex.IGNORECASE)
_NO_STRETCH = regex.compile(r"(?i)(\p{L})\1*|[mdclxv]+iii|x{3}[vi]*")
_MOST_STRETCHES = 4


def may_be_compound(word: str) -> bool:
    """Whether its runs of three letters may be where two parts meet, as in `Schifffahrt` and `Teeei`."""
    runs = _STRETCH.finditer(word)
    return all(len(run[0]) == 3 and run.start() > 0 and run.end() < len(word) for run in runs)


def unstretched(word: str) -> Iterator[str]:
    """With each run of three or more letters as one or two, the shortest first. Nothing for a Roman numeral."""
    parts = _STRETCH.split(word)
    if 1 < len(parts) <= 2 * _MOST_STRETCHES + 1 and not _NO_STRETCH.fullmatch(word):
        choices = [
            (part, part + (part if word.isupper() else part.lower())) if n % 2 else (part,)
            for n, part in enumerate(parts)
        ]
        yield from sorted(map("".join, product(*choices)), key=len)
