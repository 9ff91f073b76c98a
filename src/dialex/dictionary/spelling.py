"""What spelling.js, near.js and gloss.js need in order to cut and compare words as `lookup` does."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import regex

from dialex.lexicon.querying import glossing, near
from dialex.text.letters import BORROWED, GLYPHS, KEY_RULES, MIXED, STRAY, TWINS
from dialex.text.normal import fold, letter_script, word_form, word_key
from dialex.text.sounds import LONGEST_CHANGE
from dialex.workspace.folder import Workspace

_END_OF_HAN = 0x33480


def _characters(kind: str) -> list[str]:
    return regex.findall(kind, "".join(map(chr, range(_END_OF_HAN))), regex.V1)


@cache
def _ignored() -> tuple[str, str, str]:
    """The characters that a key leaves out, those that it takes for an apostrophe, and those that an outline omits."""
    signs = _characters(r"[\p{M}\p{Cc}\p{Cf}\p{Lm}\p{Sk}\p{Pi}\p{Pf}']")
    return (
        "".join(sign for sign in signs if not word_key.__wrapped__(sign)),
        "".join(sign for sign in signs if word_form(sign) == "'"),
        "".join(sign for sign in signs if not fold(sign)),
    )


def _folded_letters(letters: set[str]) -> dict[str, str]:
    """Those that a browser can't fold by itself: it has no case folding, and knows no simplified Chinese."""
    cased = {letter: letter.casefold() for letter in _characters(r"\p{Ll}") if letter.casefold() != letter}
    has_han = any(letter_script(letter) == "CJK" for letter in letters)
    han = {sign: simple for sign in (_characters(r"\p{Han}") if has_han else ()) if (simple := fold(sign)) != sign}
    return {letter: folded for letter, folded in (cased | han).items() if letters & {*fold(folded)}}


def spelling_rules(outlines: Iterable[str], workspace: Workspace, sounds: dict[str, float]) -> dict[str, Any]:
    return dict(zip(("unwritten", "apostrophes", "accents"), _ignored(), strict=True)) | {
        "glyphs": GLYPHS,
        "twins": TWINS,
        "mixed": MIXED,
        "borrowed": BORROWED,
        "stray": STRAY,
        "keyRules": KEY_RULES,
        "folded": _folded_letters(set("".join(outlines))),
        "habits": near.typing_habits(workspace),
        "sameSounds": near.same_sounds(workspace),
        "sounds": sounds,
        "longestChange": LONGEST_CHANGE,
        "nearFrom": near.NEAR_FROM,
        "behindTheBest": near.BEHIND_THE_BEST,
        "mostNear": near.MOST_NEAR,
        "shortlist": near.SHORTLIST,
        "shortlistFrom": near.SHORTLIST_FROM,
        "retyped": near.RETYPED,
        "readAlike": near.READ_ALIKE,
    }


def glossing_rules() -> dict[str, Any]:
    return {
        "piece": glossing.PIECE,
        "unknownWord": glossing.UNKNOWN_WORD,
        "onlyAPattern": glossing.ONLY_A_PATTERN,
        "mostPieces": glossing.MOST_PIECES,
        "longestPhrase": glossing.LONGEST_PHRASE,
    }
