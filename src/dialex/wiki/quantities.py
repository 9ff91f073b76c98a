"""Dates and measures in templates. Each wiki has its own names for them, so they are told by their arguments.

The names of months, the order of a date and the symbols of units are CLDR's.
"""

import datetime
import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from dialex.text.languages import Language
from dialex.wiki import templates

if TYPE_CHECKING:
    from babel import Locale

_NUMBER = re.compile(r"[-−+]?\d[\d .,]*")
_DAY, _YEAR = re.compile(r"(?:[012]?\d|3[01])(?:\.|er|º|°)?"), re.compile(r"\d{3,4}")
_WORDS = re.compile(r"[^\W\d_]+(?:[ '’/-][^\W\d_]+)*")
_POWERS = {"2": "²", "3": "³"}
_UNITS = """
length-millimeter length-centimeter length-meter length-kilometer length-foot length-mile area-square-meter
area-square-kilometer area-hectare volume-liter volume-cubic-meter volume-cubic-kilometer mass-gram mass-kilogram
mass-tonne speed-kilometer-per-hour speed-meter-per-second temperature-celsius temperature-fahrenheit concentr-percent
power-watt power-kilowatt power-megawatt electric-volt energy-kilowatt-hour frequency-hertz frequency-megahertz
"""


@cache
def _locale(tag: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(tag, sep="-")
    return None


@cache
def _months(tag: str) -> frozenset[str]:
    locale = _locale(tag)
    contexts = locale.months.values() if locale else ()
    return frozenset(name.lower().split()[-1] for context in contexts for name in context["wide"].values())


@cache
def _units(tag: str) -> frozenset[str]:
    """The international symbols, and the language's own symbols and names."""
    from babel.units import format_unit

    styles = [("en", "short"), ("fr", "short"), *([(tag, "short"), (tag, "long")] if _locale(tag) else ())]
    return frozenset(
        format_unit(amount, unit, length, locale=_locale(code)).replace(str(amount), "").strip()  # type: ignore[arg-type]
        for code, length in styles
        for unit in _UNITS.split()
        for amount in (1, 5)
    )


def _numeric_date(name: str, arguments: list[str], language: Language) -> str | None:
    from babel.dates import format_date

    if not _YEAR.fullmatch(arguments[0]):
        if not templates.is_of_kind(name, "date") or not _YEAR.fullmatch(arguments[2]):
            return None
        arguments = arguments[::-1]
    with suppress(ValueError):
        if locale := _locale(language.tag):
            return format_date(datetime.date(*map(int, arguments)), "long", locale)
    return None


def _date(name: str, arguments: list[str], language: Language) -> str | None:
    if len(arguments) == 3 and all(argument.isdecimal() and len(argument) < 5 for argument in arguments):
        return _numeric_date(name, arguments, language)
    parts = " ".join(arguments).split()
    day = parts[:1] if _DAY.fullmatch(parts[0]) else []
    year = parts[-1:] if _YEAR.fullmatch(parts[-1]) else []
    month = parts[len(day) : len(parts) - len(year)]
    if len(month) != 1 or not (day or year):
        return None
    # Alone, a month and a year are as often the date of a maintenance note.
    is_date = templates.is_of_kind(name, "date") or (day and year and month[0].lower() in _months(language.tag))
    return " ".join(parts) if is_date else None


def _measure(name: str, arguments: list[str], language: Language) -> str | None:
    if not _NUMBER.fullmatch(arguments[0]):
        return None
    is_count = templates.is_of_kind(name, "count")
    number = templates.formatted_number(arguments[0], language.separators)
    if len(arguments) == 1:
        return number if is_count else None
    # A third argument may be the unit's power. Any other asks for a conversion, or for what can't be known.
    unit = re.sub(r"\|?([23])$", lambda power: _POWERS[power[1]], "|".join(arguments[1:]))
    return f"{number} {unit}" if (is_count and _WORDS.fullmatch(unit)) or unit in _units(language.tag) else None


def date_or_measure(template: list[str], language: Language) -> str | None:
    """What a template, given as its name and arguments, shows. None if it is neither, or may not be."""
    name, arguments = template[0], [argument.strip() for argument in template[1:] if argument.strip()]
    if not 0 < len(arguments) <= 3 or not re.search(r"\d", "".join(arguments)):
        return None
    if re.search(r"[=\[\]{}<>]", "".join(arguments)):
        return None
    return _date(name, arguments, language) or _measure(name, arguments, language)
