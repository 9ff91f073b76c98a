"""The sentence filters of Artemova and Plank (2023)."""

from dialex.text.normal import letter_script

COSINE_CUT = 0.7
_TOKENS = range(5, 26)
_BULLETS = "•◦▪●‣⁃"
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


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
    return "letters of another script" if set(map(letter_script, sentence)) - {script, ""} else ""
