"""The word lists and running text that a user gives as the standard's vocabulary."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dialex.errors import InputError
from dialex.formats.reading import read_lines
from dialex.text.normal import word_form
from dialex.text.tokens import is_word, plain_tokens

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’\xa0\u202f]\d{3}){1,4}")
_DECIMAL = re.compile(r"\d{1,14}(?:[.,]\d+)?")


def _count(line: str) -> int:
    """The last cell of a list's line, also as a spreadsheet writes it: `1.200`, `1,200`, `1200.0`. At least 1."""
    is_csv = re.search(r"[^\d],", line)
    cells = re.findall(r'"[^"]*"|[^,]+' if is_csv else r"[^\t ;|]+", line)
    number = cells[-1].strip('" ')
    if _IN_THOUSANDS.fullmatch(number):
        return int(re.sub(r"\D", "", number))
    return max(1, round(float(number.replace(",", ".")))) if _DECIMAL.fullmatch(number) else 1


def given_words(paths: Sequence[Path]) -> tuple[Counter[str], list[Sequence[str]]]:
    """The words of lists and running text, and the sentences. In a list, a number after a word is its count."""
    counts, sentences = Counter[str](), list[Sequence[str]]()
    for path in paths:
        before = counts.total()
        for line in read_lines(path):
            tokens = plain_tokens(line)
            found = [word_form(token) for token in tokens if is_word(token)]
            if len(found) == 1:
                counts[found[0]] += _count(line)
            else:
                counts.update(found)
                sentences.append(tokens)
        if counts.total() == before:
            raise InputError(f"{path} holds no words. --vocabulary takes a word list or running text.")
    return counts, sentences
