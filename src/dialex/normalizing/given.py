"""The word lists and running text that a user gives as the standard's vocabulary."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from dialex.formats.word_lists.vocabularies import read_vocabulary
from dialex.text.normal import word_form
from dialex.text.tokens import is_word, plain_tokens


def given_words(
    paths: Sequence[Path], codes: tuple[str, str] | None = None, side: int = 1, may_use: Callable[[str], bool] = bool
) -> tuple[Counter[str], list[Sequence[str]]]:
    """The words of lists and running text, and the sentences. Of a file with both languages, `side` is read."""
    counts, sentences = Counter[str](), list[Sequence[str]]()
    for text, uses in (line for path in paths for line in read_vocabulary(path, codes, side)):
        tokens = plain_tokens(text)
        found = [word_form(token) for token in tokens if is_word(token)]
        if len(found) == 1:
            counts[found[0]] += uses
        elif may_use(text):
            counts.update(found)
            sentences.append(tokens)
    return counts, sentences
