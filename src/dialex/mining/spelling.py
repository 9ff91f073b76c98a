"""The two passes of the spelling method. Each is a pure function of a shard and the tables learnt so far."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from dialex.mining import joins
from dialex.mining.candidates import Candidate, one_to_one
from dialex.mining.documents import Document, Shard
from dialex.mining.features import Sentence, compare, match_words
from dialex.mining.learnt import Evidence, Learnt
from dialex.mining.shortlist import shortlists
from dialex.mining.untranslated import Vocabularies
from dialex.mining.weights import Weights
from dialex.text.patterns import pattern

_CONFIDENT = 1.0  # Log-odds from which a pair is learnt from.
_HOPELESS = -9.0  # Log-odds from which no learning brings a pair back.
_LOOK_ALIKE = 0.9


class Scored(NamedTuple):
    document: Document
    candidates: list[Candidate]
    untranslated: frozenset[int] = frozenset()
    joins: Sequence[Candidate] = ()


def _prepared(sentences: list[str]) -> Callable[[int], Sentence]:
    return cache(lambda position: Sentence(sentences[position]))


def evidence_of(dialect: Sentence, standard: Sentence, frame: str, nothing_learnt: Learnt) -> Evidence:
    match = match_words(dialect, standard, nothing_learnt)
    left = (
        sorted({word for word, credit in zip(sentence.outlines, credits, strict=True) if credit < _LOOK_ALIKE})
        for sentence, credits in ((dialect, match.dialect), (standard, match.standard))
    )
    look_alikes = [(dialect.outlines[i], standard.outlines[j]) for i, j in match.links]
    return Evidence(frame, look_alikes, *left)


def first_pass(shard: Shard, weights: Weights, learnt: Learnt) -> tuple[list[Scored], list[Evidence]]:
    """Shortlist and score with nothing learnt, and gather what the confident pairs teach."""
    scored, evidence = [], []
    for document in shard.documents:
        dialect, standard = _prepared(document.dialect), _prepared(document.standard)
        candidates = [
            Candidate(i, j, weights.log_odds(compare(dialect(i), standard(j), learnt)))
            for i, shortlist in enumerate(document.shortlists or shortlists(document.dialect, document.standard))
            for j in shortlist
        ]
        scored.append(Scored(document, candidates))
        titles = document.dialect_article.title, document.standard_article.title
        for i, j, *_ in one_to_one(candidate for candidate in candidates if candidate.strength >= _CONFIDENT):
            frame = pattern(document.dialect[i], document.standard[j], *titles)
            evidence.append(evidence_of(dialect(i), standard(j), frame, learnt))
    return scored, evidence


def second_pass(
    first: tuple[list[Scored], list[Evidence]], weights: Weights, learnt: Learnt, vocabularies: Vocabularies
) -> list[Scored]:
    """Score again with the learnt tables, and set aside sentences that turn out to be standard text."""
    rescored = []
    for document, candidates, *_ in first[0]:
        dialect, standard = _prepared(document.dialect), _prepared(document.standard)
        untranslated = frozenset(
            i
            for i, best in best_candidates(candidates).items()
            if vocabularies.is_standard(document.dialect[i], document.standard[best.standard], learnt.standard)
        )
        candidates = [
            Candidate(i, j, odds if odds < _HOPELESS else weights.log_odds(compare(dialect(i), standard(j), learnt)))
            for i, j, odds, *_ in candidates
            if i not in untranslated
        ]
        promising = (best for best in best_candidates(candidates).values() if best.strength > _HOPELESS)
        joined = joins.by_spelling(document, promising, candidates, weights, learnt)
        rescored.append(Scored(document, candidates, untranslated, joined))
    return rescored


def best_candidates(candidates: list[Candidate]) -> dict[int, Candidate]:
    """Each dialect sentence's strongest candidate."""
    return {candidate.dialect: candidate for candidate in sorted(candidates, key=lambda c: c.strength)}
