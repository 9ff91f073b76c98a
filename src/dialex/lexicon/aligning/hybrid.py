"""Ask the model about the sentences in which spelling left content words open."""

from collections import defaultdict

import numpy as np

from dialex.lexicon.aligning.awesome import AwesomeAligner
from dialex.lexicon.corpus.bitext import Corpus, Links
from dialex.lexicon.corpus.columns import Column, distinct
from dialex.lexicon.corpus.text import Text
from dialex.progress import Progress

_SETTLED_FROM = 0.8
_SHORTEST_CONTENT_WORD = 4


def _open_tokens(text: Text, patterns: Column, settled: Column) -> Column:
    """A function word is in more than one pattern in thirty, where the bitext is big enough to tell."""
    spread = np.bincount(distinct(text.tokens, patterns[text.sentences])[0])
    is_content = (spread <= max(10, len(np.unique(patterns)) / 30)) & text.are_words
    is_open: Column = (is_content & (text.lengths >= _SHORTEST_CONTENT_WORD))[text.tokens]
    is_open[settled] = False
    return is_open


def ask_about_open_words(
    corpus: Corpus, links: Links, model: AwesomeAligner, progress: Progress
) -> tuple[Column, Links, int]:
    """The rows in question, the model's links, and how many rows it saw. Like stubs are asked once."""
    settled = (side[links.probabilities >= _SETTLED_FROM] for side in links[:2])
    sides = [(t, _open_tokens(t, corpus.patterns, own)) for t, own in zip(corpus.sides, settled, strict=True)]
    questions: dict[object, list[int]] = defaultdict(list)
    for row, pattern in enumerate(corpus.patterns.tolist()):
        open_words = [(text.tokens[text.of(row)] + 1) * is_open[text.of(row)] for text, is_open in sides]
        if all(words.any() for words in open_words):
            questions[pattern, *(words.tobytes() for words in open_words)].append(row)
    answers = model.align([corpus.taken_apart(rows[0]) for rows in questions.values()], progress)
    hints = {row: answer for rows, answer in zip(questions.values(), answers, strict=True) for row in rows}
    return np.array(list(hints), np.int64), corpus.links_of(hints), len(questions)
