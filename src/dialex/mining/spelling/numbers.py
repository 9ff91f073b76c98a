"""The numbers of a sentence, in any script and with any separators, and whether two sentences' numbers agree."""

import re
from collections.abc import Set
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

NUMBER = re.compile(
    r"(?=\d)"  # Most positions fail here, which is quicker than trying each alternative.
    r"(\d+(?:[.,'’٬]\d{3}(?!\d))+|\d{1,3}(?:\s\d{3}(?!\d))+|\d+)(?:[.,٫](\d{1,2})(?![\d.]\d|\d))?"
)
BRACKETED = re.compile(r"([(（](?:[^()（）]++|[(（][^()（）]*+[)）])*+[)）])")
_ROUNDING, _UPDATE = 0.025, 0.2


class Number(NamedTuple):
    whole: int
    decimals: str
    is_year: bool

    @classmethod
    @lru_cache(maxsize=1 << 14)
    def of(cls, whole: str, decimals: str | None) -> "Number":
        """From the two groups of `NUMBER`."""
        value = int(re.sub(r"\D", "", whole)[:18])
        digits = "".join(str(int(digit)) for digit in decimals or "").rstrip("0")
        return cls(value, digits, len(whole) == 4 and not decimals and 1000 <= value <= 2100)


class Numbers(NamedTuple):
    all: frozenset[Number]
    main: frozenset[Number]
    """Those outside brackets."""


def numbers_in(text: str) -> Numbers:
    every = frozenset(starmap(Number.of, NUMBER.findall(text)))
    outside = BRACKETED.sub(" ", text) if "(" in text or "（" in text else text
    return Numbers(every, every if outside == text else frozenset(starmap(Number.of, NUMBER.findall(outside))))


def lacking(numbers: Set[Number], others: Set[Number]) -> int:
    """How many have no counterpart. 2.191 is 2.190,8 rounded."""
    if not numbers or not others:
        return len(numbers)

    def same(a: Number, b: Number) -> bool:
        if a.decimals and b.decimals:
            return a[:2] == b[:2]
        exact, rounded = (a, b) if a.decimals else (b, a)
        return rounded.whole - exact.whole in ((0, 1) if exact.decimals else (0,))

    return sum(not any(same(number, other) for other in others) for number in numbers - others)


def numbers_differ(dialect: Numbers, standard: Numbers, have_one_subject: bool = False) -> bool:
    """True for another year, or if no number agrees. One updated figure among several is a minor difference.

    So is a lone one, and the date in brackets beside it, where the sentences can't be stubs about two things.
    """
    if not dialect.all or not standard.all:
        return False
    years = [{n for n in (side.main if have_one_subject else side.all) if n.is_year} for side in (dialect, standard)]
    if years[0] and years[1] and not years[0] & years[1]:
        return True
    if (years[0] & dialect.main) - years[1] and (years[1] & standard.main) - years[0]:
        return True

    def agree(a: Number, b: Number) -> bool:
        if a.is_year and (b.is_year or not have_one_subject):
            return a.whole == b.whole
        leeway = (_UPDATE if have_one_subject else _ROUNDING) * a.whole + bool(a.decimals or b.decimals)
        return abs(a.whole - b.whole) <= leeway

    return bool(dialect.main and standard.main) and not any(agree(a, b) for a in dialect.all for b in standard.all)
