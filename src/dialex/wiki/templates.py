"""What a template adds to a sentence: words, nothing, or something unknown. The facts are in `templates.toml`."""

import re
import tomllib
from collections.abc import Mapping
from fnmatch import translate
from importlib.resources import files

_FACTS = tomllib.loads(files("dialex.wiki").joinpath("templates.toml").read_text("utf-8"))
_SILENT, _NUMBER, _VARIETY = (
    re.compile("|".join(map(translate, _FACTS[kind]))) for kind in ("silent", "number", "variety")
)
_SHOWN = {name.replace("_", " "): r if isinstance(r, dict) else {"as": r} for name, r in _FACTS["shown"].items()}
_SLOT = re.compile(r"\{([^{}]+)\}")
_PLAIN_NUMBER = re.compile(r"([-−+]?\d+)(?:\.(\d+))?")


def canonical(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


def names_variety(name: str) -> bool:
    return _VARIETY.match(name) is not None


def is_of_kind(name: str, kind: str) -> bool:
    return canonical(name) in _FACTS[kind]


def is_silent(name: str) -> bool:
    return _SILENT.match(name) is not None or names_variety(name)


def is_rendered(name: str) -> bool:
    return name in _SHOWN or name in _FACTS["measure"]["names"] or _NUMBER.match(name) is not None


def render(name: str, arguments: Mapping[str, str], separators: str) -> str | None:
    """The words that a known template shows, or None if these arguments make that uncertain.

    `separators` holds the language's thousands separator and decimal mark.
    """
    if name in _SHOWN:
        return _fill(_SHOWN[name]["as"], arguments, _SHOWN[name].get("ignore", ()))
    if name in _FACTS["measure"]["names"]:
        return _measure(arguments)
    return formatted_number(arguments["1"], separators) if set(arguments) == {"1"} else None


def _fill(pattern: str, arguments: Mapping[str, str], ignored: list[str]) -> str | None:
    slots = {slot: next((key for key in slot.split("|") if key in arguments), None) for slot in _SLOT.findall(pattern)}
    if None in slots.values() or set(arguments) - set(slots.values()) - set(ignored):
        return None
    return _SLOT.sub(lambda slot: arguments[slots[slot[1]] or ""], pattern)


def _measure(arguments: Mapping[str, str]) -> str | None:
    facts = _FACTS["measure"]
    value, unit, third, fourth = (arguments.get(key, "") for key in "1234")
    if unit in facts["ranges"]:
        value, unit = value + facts["ranges"][unit] + third, fourth
    elif third[:1].isdigit() and fourth.isalpha():
        unit = f"{unit} {third} {fourth}"  # 6 ft 2 in
    if not any(map(str.isdigit, value)) or not unit or re.match(r"e\d", unit):
        return None
    return f"{value} {facts['units'].get(unit, unit)}"


def formatted_number(value: str, separators: str) -> str:
    match = _PLAIN_NUMBER.fullmatch(value)
    if not match or not separators:
        return value
    whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", separators[0], match[1]) if len(match[1]) < 30 else match[1]
    return whole + (separators[1] + match[2] if match[2] else "")
