"""Ask the model about the sentences in which spelling left content words open."""

from collections import defaultdict
from collections.abc import Sequence

from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.aligning.rows import Links, Row
from dialex.progress import Progress
from dialex.text.normal import word_key
from dialex.text.tokens import is_word

_SETTLED_FROM = 0.8
_SHORTEST_CONTENT_WORD = 4


def _open_words(tokens: Sequence[str], settled: set[int], common: set[str]) -> tuple[str, ...]:
    keys = (word_key(token) for position, token in enumerate(tokens) if position not in settled and is_word(token))
    return tuple(key for key in keys if len(key) >= _SHORTEST_CONTENT_WORD and key not in common)


def _function_words(rows: Sequence[Row], side: str) -> set[str]:
    """The words in more than one pattern in thirty, where the bitext is big enough to tell."""
    patterns: dict[str, set[str]] = defaultdict(set)
    for row in {row.pattern: row for row in rows}.values():
        for token in getattr(row, side):
            patterns[word_key(token)].add(row.pattern)
    least = max(10, len({row.pattern for row in rows}) / 30)
    return {word for word, found in patterns.items() if len(found) > least}


def ask_about_open_words(
    rows: Sequence[Row], links: Sequence[Links], model: AwesomeAligner, progress: Progress
) -> tuple[dict[int, Links], int]:
    """The model's links by row number, and how many rows it saw. Stubs with the same open words are asked once."""
    common = _function_words(rows, "dialect"), _function_words(rows, "standard")
    questions: dict[object, list[int]] = defaultdict(list)
    for number, (row, row_links) in enumerate(zip(rows, links, strict=True)):
        settled = [link for link, probability in row_links.items() if probability >= _SETTLED_FROM]
        dialect = _open_words(row.dialect, {i for i, _ in settled}, common[0])
        standard = _open_words(row.standard, {j for _, j in settled}, common[1])
        if dialect and standard and not row.flaw:
            questions[row.pattern, dialect, standard, len(row.dialect), len(row.standard), *settled].append(number)
    answers = model.align([rows[numbers[0]] for numbers in questions.values()], progress)
    hints = {number: answer for numbers, answer in zip(questions.values(), answers, strict=True) for number in numbers}
    return hints, len(questions)
