"""Sentences that a translator cut in two or joined: 1-2 and 2-1 pairs, where they clearly beat the single ones."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.documents import LONGEST_SENTENCE, Document
from dialex.mining.features import Sentence, compare, match_words
from dialex.mining.learnt import Learnt
from dialex.mining.weights import Weights

_LEAST_ODDS, _CLEARLY = 1.0, 2.0  # In log-odds: for a joined pair, and for its lead over any single one.
_MORE_OVERLAP = 0.04
_EACH_PART_MATCHED = 0.5
_HIGHER_COSINE = 0.02
_BETTER_BALANCE = 0.1


def _imbalance(document: Document, candidate: Candidate) -> float:
    dialect, standard = document.texts(candidate)
    return abs(math.log(len(dialect.encode()) / len(standard.encode())))


def _widened(document: Document, single: Candidate) -> Iterator[Candidate]:
    """The pair with one more neighbour on either side, where that evens out the lengths."""
    i, j = single.dialect, single.standard
    wider = [Candidate(n, j, 0, None, (2, 1)) for n in (i - 1, i) if n + 1 in document.follows[0]]
    wider += [Candidate(i, n, 0, None, (1, 2)) for n in (j - 1, j) if n + 1 in document.follows[1]]
    limit = _imbalance(document, single) - _BETTER_BALANCE
    for join in wider if limit > 0 else ():
        if _imbalance(document, join) < limit and max(map(len, document.texts(join))) <= LONGEST_SENTENCE:
            yield join


def _strongest(candidates: Iterable[Candidate]) -> Callable[[Candidate], float]:
    """Gives the strength of the best single pair that shares a sentence with a joined one."""
    ranked = sorted(candidates, key=lambda candidate: candidate.strength)
    dialect, standard = {c.dialect: c.strength for c in ranked}, {c.standard: c.strength for c in ranked}
    return lambda join: max(
        [*(dialect.get(i, -np.inf) for i in join.dialects), *(standard.get(j, -np.inf) for j in join.standards)]
    )


def _both_parts_match(document: Document, join: Candidate, learnt: Learnt) -> bool:
    """Else a short neighbour would get in on a few function words."""
    sides = document.sentences(join)
    side = int(join.shape == (1, 2))
    both, single = Sentence(" ".join(sides[side])), Sentence(sides[1 - side][0])
    match = match_words(single, both, learnt) if side else match_words(both, single, learnt)
    credits, cut = np.array(match[side][: both.main]), min(Sentence(sides[side][0]).main, both.main)
    lengths = np.array(both.lengths[: both.main])
    parts = slice(cut), slice(cut, None)
    return all(credits[part] @ lengths[part] > _EACH_PART_MATCHED * lengths[part].sum() for part in parts)


def by_spelling(
    document: Document, best: Iterable[Candidate], every: list[Candidate], weights: Weights, learnt: Learnt
) -> list[Candidate]:
    rival, joins = _strongest(every), {}
    for single in best:
        if not (wider := [join for join in _widened(document, single) if join not in joins]):
            continue
        overlap = Indel.normalized_similarity(*map(str.lower, document.texts(single)))
        for join in wider:
            texts = document.texts(join)
            if Indel.normalized_similarity(*map(str.lower, texts)) > overlap + _MORE_OVERLAP:
                odds = weights.log_odds(compare(Sentence(texts[0]), Sentence(texts[1]), learnt))
                if odds >= max(_LEAST_ODDS, rival(join) + _CLEARLY) and _both_parts_match(document, join, learnt):
                    joins[join] = odds
    return [join._replace(strength=odds) for join, odds in joins.items()]


def by_vectors(
    document: Document, candidates: list[Candidate], dialect: NDArray[np.float32], standard: NDArray[np.float32]
) -> list[Candidate]:
    """Two sentences' vector is the mean of theirs, weighted by length, so nothing more is embedded. The strength is
    that of the pair that was widened, raised in step with the cosine."""

    def vector(vectors: NDArray[np.float32], texts: list[str], positions: range) -> NDArray[np.float32]:
        total = np.array([len(texts[n]) for n in positions], np.float32) @ vectors[positions]
        return np.asarray(total / max(float(np.linalg.norm(total)), 1e-9))

    chosen = one_to_one(candidates)
    rival, joins = _strongest(chosen), []
    for single in chosen:
        for join in _widened(document, single):
            sides = (
                vector(dialect, document.dialect, join.dialects),
                vector(standard, document.standard, join.standards),
            )
            cosine, before = min(float(sides[0] @ sides[1]), 1.0), single.cosine or 0
            if before > 0 and cosine > before + _HIGHER_COSINE and single.strength >= rival(join):
                joins.append(join._replace(strength=single.strength * cosine / before, cosine=cosine))
    return joins
