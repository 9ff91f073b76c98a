"""The sentence filters of Artemova and Plank (2023)."""

import regex

from dialex.text.normal import letter_script

COSINE_CUT = 0.7
_TOKENS = range(5, 26)
_BULLETS = "•◦▪●‣⁃"
_BALANCED = regex.compile(r"((?:[^()\[\]{}]++|\((?1)\)|\[(?1)\]|\{(?1)\})*+)")


def flaw(sentence: str, tokens: int, is_list_item: bool, script: str) -> str:
    """Why the recipe drops this sentence; empty if it does not."""
    if tokens not in _TOKENS:
        return "not 5-25 tokens"
    if not _BALANCED.fullmatch(sentence):
        return "unbalanced brackets"
    if is_list_item or sentence.startswith(("* ", "- ", "– ", "· ")) or any(bullet in sentence for bullet in _BULLETS):
        return "bullet"
    return "letters of another script" if set(map(letter_script, sentence)) - {script, ""} else ""
