"""What `evaluate --glossary` tells a system about a sentence: lexicon entries, and the nearest training pairs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from dialex.mt.systems.learning import Training
from dialex.mt.systems.requests import Pairs, Request
from dialex.text.tokens import tokenize
from dialex.workspace.records import Pair

_FOR_A_WORD = 3


class Glossary:
    """From the training part alone. `side` is 1 where the standard is translated into the dialect."""

    def __init__(self, training: Training, side: int, examples: int) -> None:
        self._languages, self._side = training.languages, side
        self._entries: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
        entries, self._splits = training.lexicon.entries, training.lexicon.splits[side]
        for entry in sorted(entries, key=lambda entry: (not entry.status, -entry.count, -entry.score, entry.key)):
            if entry.key[0] != entry.key[1] and not entry.is_whim:
                self._entries[tuple(entry.key[side].split())].append((entry.dialect, entry.standard))
        self._longest = max(map(len, self._entries), default=0)
        self._nearest = _Nearest(training.pairs, side, examples) if examples and training.pairs else None
        self._hints = cache(self._look_up)

    def _look_up(self, text: str) -> tuple[Pairs, Pairs]:
        tokens = tokenize(text, self._languages[self._side], self._languages[1])
        keys = [key for token in tokens for key in self._splits.keys_in(token)]
        spans = (tuple(keys[start : start + n + 1]) for start in range(len(keys)) for n in range(self._longest))
        found = dict.fromkeys(pair for span in spans for pair in self._entries.get(span, [])[:_FOR_A_WORD])
        return tuple(found), self._nearest(text) if self._nearest else ()

    def __call__(self, request: Request) -> Request:
        if request.is_twin:
            return request
        glossary, examples = self._hints(request.text)
        return request._replace(glossary=glossary, examples=examples)


class _Nearest:
    """By the cosine over character n-grams, which needs no shared spelling of whole words."""

    def __init__(self, pairs: Sequence[Pair], side: int, count: int) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._pairs, self._count = sorted({(pair.dialect, pair.standard) for pair in pairs}), count
        self._vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
        self._columns = self._vectorizer.fit_transform([pair[side] for pair in self._pairs]).T.tocsr()

    def __call__(self, text: str) -> Pairs:
        cosines = (self._vectorizer.transform([text]) @ self._columns).toarray()[0]
        return tuple(self._pairs[n] for n in np.argsort(-cosines, kind="stable")[: self._count])
