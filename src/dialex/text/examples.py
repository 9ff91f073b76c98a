"""What makes a sentence a good example."""

import regex

from dialex.text.sentences import ends_sentence
from dialex.text.tokens import words

_FEWEST_WORDS, _MOST_WORDS, _BEST = 4, 12, 8
_CLUTTER = regex.compile(r"[\[\](){}<>|/\\=*_@#:;]|\p{N}+|\.\.\.|…|\p{S}|\p{L},\p{L}")


def example_merit(sentence: str) -> float:
    """Near 0 for one that is short, whole and plain. A fragment, or a sentence of over 12 words, has -1 or less."""
    size = sentence.count(" ") + 1 if " " in sentence[:30] else len(words(sentence))
    is_whole = ends_sentence(sentence) and not sentence[:1].islower()
    faults = (
        1.2 * (not is_whole),
        max(_FEWEST_WORDS - size, 0) * 0.4,
        (size > _MOST_WORDS) + abs(size - _BEST) / 25,
        min(len(_CLUTTER.findall(sentence)), 4) * 0.15,
    )
    return -sum(faults)
