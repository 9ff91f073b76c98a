"""Which of the languages that a file has tagged are the dialect and the standard."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple, TypeVar

import langcodes

from dialex.errors import InputError, some, warn
from dialex.text.codes import seems_standard_of, tag_of
from dialex.text.languages import UNKNOWN, code_named, is_standard_of, language

T = TypeVar("T")
_OWN = ("und-x-dialect", "und-x-standard")  # What dialex exports for languages that nobody named.


class Sides(NamedTuple):
    dialect: str
    standard: str
    codes: tuple[str, str] | None
    """Their wiki codes, if the tags tell them."""

    def among(self, by_tag: Mapping[str, T], tag: str) -> T | None:
        """What has that tag, or else another of its language: memories that were merged mix de and de-DE."""
        is_shared = _code(self.dialect) == _code(self.standard)
        kin = (other for other in by_tag if not is_shared and _code(other) == _code(tag) != "")
        return by_tag[tag] if tag in by_tag else by_tag.get(next(kin, tag))


def plain_tag(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


@lru_cache(maxsize=1 << 10)
def _code(tag: str) -> str:
    """Empty for a private tag."""
    base = tag.partition("-")[0]
    if listed := code_named(tag) or code_named(base):
        return listed
    return "" if "qaa" <= base <= "qtz" and len(base) == 3 else (found := tag_of(base)) and language(found).code


def _is_usual(tag: str) -> bool:
    """As de-DE is, and de-CH is not."""
    if not langcodes.tag_is_valid(tag) or "-x-" in tag:
        return False
    own, usual = (str(langcodes.Language.get(one).maximize()) for one in (tag, tag.partition("-")[0]))
    return own == usual


def _matching(tags: Sequence[str], code: str) -> str | None:
    wanted = language(code)
    exact = [tag for tag in tags if tag in (wanted.code, wanted.tag.lower())]
    kin = [tag for tag in tags if _code(tag) in (wanted.code, tag_of(wanted.tag) or None)]
    return next(iter(exact or sorted(kin, key=lambda tag: not _is_usual(tag))), None)


def _as_named(tags: Sequence[str], codes: tuple[str, str], path: object) -> Sides:
    """Few tools know a dialect's code, so the only other language passes for it."""
    unnamed = [tag for tag in tags[::-1] if not _code(tag)] if len(tags) == 2 else []
    exact = [tag for tag in tags if tag == language(codes[0]).tag.lower() != language(codes[1]).tag.lower()]
    rest = [tag for tag in tags if tag not in exact]
    standard = _matching(rest, codes[1]) or next((tag for tag in unnamed if tag in rest), None)
    others = [tag for tag in tags if tag != standard]
    dialect = _matching(others, codes[0])
    if not standard or not (dialect or len(others) == 1 or codes[0] == UNKNOWN):
        raise InputError(
            f"{path} has the languages {some(tags)}, but {codes[0]} and {codes[1]} are needed. Name two of them with "
            "--languages, or mend the file's tags."
        )
    if not dialect and codes[0] != UNKNOWN:
        warn(f"{path} has no {codes[0]}, so its {others[0]} is taken for that.")
    return Sides(dialect or others[0], standard, None)


def sides_among(tags: Sequence[str], codes: tuple[str, str] | None, path: object, is_ordered: bool = False) -> Sides:
    """`tags` are plain and distinct. With `is_ordered`, the first is the dialect unless more is known."""
    if set(tags) == set(_OWN):
        return Sides(*_OWN, None)
    if len(tags) < 2:
        raise InputError(f"{path} holds no pairs: it has {f'only the language {tags[0]}' if tags else 'no text'}.")
    if codes and codes[1] != UNKNOWN:
        return _as_named(tags, codes, path)
    if len(by_code := {_code(tag) or tag: tag for tag in reversed(tags)}) > 1:
        tags = [tag for tag in tags if by_code[_code(tag) or tag] == tag]
    pairs = [(tags[0], tag) for tag in tags[1:]] if is_ordered else list(permutations(tags[:50], 2))
    either = dict.fromkeys([*pairs, *(pair[::-1] for pair in pairs)])
    known = [pair for pair in either if all(map(_code, pair)) and is_standard_of(_code(pair[1]), _code(pair[0]))]
    if len(known) != 1 and len(tags) > 2:
        raise InputError(f"{path} has the languages {some(tags)}. Name the dialect and the standard with --languages.")
    dialect, standard = (known or pairs)[0]
    if not known and not is_ordered:
        own = _code(dialect), _code(standard)
        is_turned = _is_usual(dialect) if own[0] == own[1] else own[0] and (not own[1] or seems_standard_of(*own))
        dialect, standard = (standard, dialect) if is_turned else (dialect, standard)
        warn(f"In {path}, {dialect} is taken for the dialect, and {standard} for the standard. See --languages.")
    own = _code(dialect), _code(standard)
    return Sides(dialect, standard, own if all(own) and own[0] != own[1] else None)
