"""Sentences that a translator cut in two or joined: 1-2 and 2-1 pairs, where they clearly beat the single ones."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from dialex.mining.candidates import Candidate, Place, one_to_one
from dialex.mining.spelling.credited import credited
from dialex.mining.spelling.features import Features, compare
from dialex.mining.spelling.matching import Floats, Match, Sentences
from dialex.mining.spelling.vocabulary import Vocabulary
from dialex.mining.table import Nearest
from dialex.mining.texts.documents import LONGEST_SENTENCE, Document

_WORTH_WIDENING = 0.15
_MORE_ALIKE = 0.06
_EACH_PART_MATCHED = 0.65  # Of the share that is matched in the two parts together.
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


def _joined(document: Document, single: Candidate, join: Candidate, vocabulary: Vocabulary) -> Features | None:
    """None unless the join is more alike, and both its parts match. Else a short neighbour would get in on a few
    function words."""
    side = int(join.shape == (1, 2))
    texts = [list(dict.fromkeys(pair)) for pair in zip(document.texts(join), document.texts(single), strict=True)]
    match = Match(texts[0], texts[1], vocabulary)
    likeness = match.likeness(apart=True)
    if likeness[0, 0] < likeness[-1, -1] + _MORE_ALIKE:
        return None
    both = credited([pair := match.linked(0, 0, document.subjects)], vocabulary)[side]
    cut = Sentences(document.sentences(join)[side][:1], vocabulary, side)[0].main
    credits, sizes = both.credits, both.sizes
    least = _EACH_PART_MATCHED * (credits @ sizes) / sizes.sum()
    if not all(credits[part] @ sizes[part] > least * sizes[part].sum() for part in (slice(cut), slice(cut, None))):
        return None
    return compare([pair], [single.strength + float(likeness[0, 0] - likeness[-1, -1])], vocabulary)[0]


def by_spelling(
    document: Document, found: Mapping[Place, Features], nearest: tuple[Nearest, Nearest], vocabulary: Vocabulary
) -> dict[Place, Features]:
    """The candidates, with joined pairs in place of the single ones that they hold."""
    singles = [Candidate(i, j, features.likeness) for (i, j, _, _), features in found.items() if features.compared]
    chosen = [single for single in one_to_one(singles) if single.strength >= _WORTH_WIDENING]
    rival, joined = _strongest(chosen), dict(found)
    for single in chosen:
        for join in _widened(document, single):
            side = int(join.shape == (1, 2))
            # Each part must be among the likest sentences of the other side's one, which spares most comparing.
            if not {*(join.dialects, join.standards)[side]} <= {*nearest[1 - side].positions[join[:2][1 - side]]}:
                continue
            # A neighbour that stands out with a partner of its own keeps it.
            if rival(join) > single.strength or not (features := _joined(document, single, join, vocabulary)):
                continue
            for part in ((i, j, 1, 1) for i in join.dialects for j in join.standards):
                joined.pop(part, None)
            joined[join.place] = features
    return dict(sorted(joined.items()))


def mean_vector(sentences: list[str], vectors: Mapping[str, Floats]) -> Floats:
    """Several sentences' vector is the mean of theirs, weighted by length, so nothing more is embedded."""
    if len(sentences) == 1:
        return vectors[sentences[0]]
    total = sum(len(sentence) * vectors[sentence] for sentence in sentences)
    return np.asarray(total / max(float(np.linalg.norm(total)), 1e-9))


def by_vectors(document: Document, candidates: list[Candidate], vectors: Mapping[str, Floats]) -> list[Candidate]:
    """The strength is that of the pair that was widened, raised in step with the cosine."""
    chosen = one_to_one(candidates)
    rival, joins = _strongest(chosen), []
    for single in chosen:
        for join in _widened(document, single):
            dialect, standard = (mean_vector(side, vectors) for side in document.sentences(join))
            cosine, before = min(float(dialect @ standard), 1.0), single.cosine or 0
            if before > 0 and cosine > before + _HIGHER_COSINE and single.strength >= rival(join):
                joins.append(join._replace(strength=single.strength * cosine / before, cosine=cosine))
    return joins
