"""Characters that people and programs write for the same letter. The pages' spelling.js reads these tables too."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial

import regex

GLYPHS = (
    "[µĲĳĿŀſ\u01c4-\u01cc\u01f1-\u01f3\ufb00-\ufc5d\ufc64-\ufdc7\ufdf2\ufe80-\ufefc\uff21-\uff3a\uff41-\uff5a"
    "\U0001d400-\U0001d7cb]"
)
"""Ligatures and other shapes of letters, as text from a PDF has them. Not `²` or `ª`, which mean something."""

TWINS = {
    "Cyrillic": ("aceijopsxyhəæçABCEHIJKMOPSTXYƏÆÇ", "асеіјорѕхуһәӕҫАВСЕНІЈКМОРЅТХУӘӔҪ"),
    "Greek": ("ovABEHIKMNOPTXYZ", "ονΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"),
}
"""Latin letters, and those of another script that look the same."""
MIXED = r"\p{Script=OTHER}(?:\p{M}*\p{Script=Latin}|(?<=\p{Script=Latin}\p{M}*.))"
STRAY = r"(?<![^\s(«„“\x22]|\p{Script=Latin}\P{L}{1,3})(?:[aceiopxy]{1,3}|^[ABCIKOY])(?=,? \p{Script=Cyrillic})"
"""A short word of such letters among Cyrillic ones. Capitals are numerals and signs, unless one opens the sentence."""
BORROWED = "ъь"  # Slavists write them among Latin letters.

_LATIN = (chr(n) for n in (*range(0x250), *range(0x1E00, 0x1F00)))
_CYRILLIC_VOWELS = "аеёиоуыэюяіїєәөүұӧӱӓӑӗӕѣѫѧъ"
VOWELS = "".join(c for c in _LATIN if unicodedata.normalize("NFD", c)[0] in "aeiouyæø") + "œıəɛɔɪʊʏɐɑɒɘɜɤɨɯɵʉʌαεηιουω"
VOWELS += _CYRILLIC_VOWELS
"""In lower case."""

KEYBOARDS = {"ș": "ş", "ț": "ţ", "ǝ": "ə", "ک": "ك", "ی": "ي", "ʻ": "'", "ʽ": "'", "ꞌ": "'"}
"""Letters that another keyboard types as the second. A key has that."""

_STRESSED = rf"(?<=[{_CYRILLIC_VOWELS}]\p{{M}}?)[\u0300\u0301\u030f\u0311]|[ˈˌ]"
# Alone in their word, Bulgarian ѝ and Macedonian ѐ are letters.
_IN_LONGER_WORD = r"(?<=[{0}]\p{{L}}{{0,9}}){1}|{1}(?=\p{{L}}{{0,9}}[{0}])".format
KEY_RULES = (
    (_STRESSED, ""),
    (_IN_LONGER_WORD(_CYRILLIC_VOWELS, "ѐ"), "е"),
    (_IN_LONGER_WORD(_CYRILLIC_VOWELS, "ѝ"), "и"),
    (rf"(?<=[{VOWELS}]\p{{M}}{{0,3}})[ː꞉](?=\p{{L}})", ":"),
    # At the end of a word, Pashto has both.
    (r"(?<![ټځڅډړږښګڼېۍ]\p{L}{0,20})ی|ی(?=\p{L})", "ي"),
    *((letter, usual) for letter, usual in KEYBOARDS.items() if letter != "ی"),
)
"""What a key makes of a word in lower case: patterns, each with its replacement."""

_KEY_RULES = [(regex.compile(pattern), new) for pattern, new in KEY_RULES]
_meets_a_rule = re.compile(f"[\u0300\u0301\u030f\u0311ˈˌѐѝː꞉{''.join(KEYBOARDS)}]").search
_MIXED = {script: regex.compile(MIXED.replace("OTHER", script)) for script in TWINS}
_has_twins = re.compile("[\u0370-\u052f\u1f00-\u1fff]").search
_RUN = regex.compile(r"[\p{L}\p{M}]+")
_GLYPH = re.compile(GLYPHS)
_STRAY = regex.compile(STRAY)
_TO_CYRILLIC = str.maketrans(*TWINS["Cyrillic"])


def without_glyphs(text: str) -> str:
    return _GLYPH.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)


def _twin(letter: str, old: str, new: str) -> str:
    """With its accents. Empty if it has none."""
    parts = letter if letter in old else unicodedata.normalize("NFD", letter)
    return new[old.index(parts[0])] + parts[1:] if parts[0] in old else ""


def _unmixed(script: str, run: regex.Match[str]) -> str:
    """The letters that have no twin tell the script, or else most of them do."""
    if not _MIXED[script].search(word := run[0]):
        return word
    spellings = []
    for stray, (old, new) in ((r"\p{Latin}", TWINS[script]), (rf"\p{{{script}}}", TWINS[script][::-1])):
        twins = [(letter, _twin(letter, old, new)) for letter in regex.findall(stray, word) if letter not in BORROWED]
        if all(twin for _, twin in twins):
            spellings.append((len(twins), word.translate({ord(letter): twin for letter, twin in twins})))
    return unicodedata.normalize("NFC", min(spellings, key=lambda one: one[0])[1]) if spellings else word


def in_one_script(text: str) -> str:
    """With each word's stray letters, such as a Latin `a` among Cyrillic ones, as those of its own script."""
    for script, mixed in _MIXED.items() if _has_twins(text) else ():
        if mixed.search(text):
            text = _RUN.sub(partial(_unmixed, script), text)
    return text


def as_cyrillic(text: str) -> str:
    return text.translate(_TO_CYRILLIC)


def among_cyrillic(sentence: str) -> str:
    """With short words that are wholly such strays, as Belarusian `і` often is, in Cyrillic. Each keeps its place."""
    if not _has_twins(sentence):
        return sentence
    return _STRAY.sub(lambda word: as_cyrillic(word[0]), sentence)


def by_key_rules(text: str) -> str:
    for pattern, new in _KEY_RULES if _meets_a_rule(text) else ():
        text = pattern.sub(new, text)
    return text


def keyboard_of(words: Iterable[str], own_letters: str = "") -> dict[int, str]:
    """For `str.translate`, from a key to the letters that a language has, or else that these words mostly have."""
    text = "".join(words).lower()
    is_own = (
        (letter, usual)
        for letter, usual in KEYBOARDS.items()
        if letter in own_letters or (usual not in own_letters and text.count(letter) > text.count(usual))
    )
    return {ord(case(usual)): case(letter) for letter, usual in is_own for case in (str.upper, str.lower)}
