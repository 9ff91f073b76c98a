"""The sentence filters of Artemova and Plank (2023)."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

COSINE_CUT = 0.7
_TOKENS = range(5, 26)
_BULLETS = "•◦▪●‣⁃"
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


@cache
def _script(character: str) -> str:
    """Unicode names start with the script. Modifier letters and signs such as µ belong to none."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lt", "Lo") or character in "µªº":
        return ""
    return unicodedata.name(character, "").partition(" ")[0]


def main_script(texts: Iterable[str]) -> str:
    scripts = Counter(script for text in texts for script in map(_script, text) if script)
    return scripts.most_common(1)[0][0] if scripts else ""


def _is_balanced(sentence: str) -> bool:
    open_brackets = []
    for character in sentence:
        if character in "([{":
            open_brackets.append(character)
        elif character in _OPENER_OF and (not open_brackets or open_brackets.pop() != _OPENER_OF[character]):
            return False
    return not open_brackets


def flaw(sentence: str, tokens: int, is_list_item: bool, script: str) -> str:
    """Why the recipe drops this sentence; empty if it does not."""
    if tokens not in _TOKENS:
        return "not 5-25 tokens"
    if not _is_balanced(sentence):
        return "unbalanced brackets"
    if is_list_item or sentence.startswith(("* ", "- ", "– ", "· ")) or any(bullet in sentence for bullet in _BULLETS):
        return "bullet"
    return "letters of another script" if set(map(_script, sentence)) - {script, ""} else ""
