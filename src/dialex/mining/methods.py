"""The mining methods, each from shards of documents to a selection of pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dialex.errors import warn
from dialex.languages import Language
from dialex.mining import hybrid, pieces, search, unrelated
from dialex.mining.calibration import Calibration
from dialex.mining.candidates import Candidate, Selection
from dialex.mining.documents import UNTRANSLATED, Shard
from dialex.mining.embedding import Embedder
from dialex.mining.learnt import Evidence, Learnt
from dialex.mining.shortlist import shortlists
from dialex.mining.spelling import Scored, first_pass, second_pass
from dialex.mining.untranslated import Vocabularies
from dialex.mining.weights import Weights, probability
from dialex.shards import Passes, Shards

FLOOR = 0.01
"""Rejected candidates are kept down to this score."""


@dataclass
class Run:
    """What a method is given, and what it leaves beside its pairs."""

    shards: Shards[Shard]
    standard: Language
    vocabularies: Vocabularies
    weights: Weights
    threshold: float
    passes: Passes
    learnt: Learnt | None = None
    calibration: Calibration | None = None
    counts: dict[str, Any] = field(default_factory=dict)


def _spelling_passes(run: Run, sentences: int) -> tuple[Shards[list[Scored]], bool]:
    """The scored shortlists, and whether spelling fails on these languages."""
    passes, documents = run.passes, next(iter(run.shards)).documents
    is_alone = len(run.shards) == len(documents) == 1
    long = documents[0] if is_alone and pieces.piece_count(documents[0]) > 1 else None
    if long:
        lists = passes.once("shortlists", lambda: shortlists(long.dialect, long.standard, passes.progress))
    shards, total = (pieces.pieces(long, lists), pieces.piece_count(long)) if long else (run.shards, len(run.shards))
    first = passes.map("Comparing spellings", first_pass, shards, total, run.weights, Learnt(run.standard))

    def evidence() -> Iterator[Evidence]:
        return (pair for _, taught in first for pair in taught)

    passes.progress("Learning from the confident pairs", 0, None)
    run.learnt, fails = passes.once(
        "learnt", lambda: (Learnt.of(evidence(), run.standard), unrelated.spelling_fails(evidence(), sentences))
    )
    run.counts |= {"learnt_translations": len(run.learnt.translations), "learnt_sounds": len(run.learnt.sounds.costs)}
    tables = run.weights, run.learnt, run.vocabularies
    second = passes.map("Scoring with what was learnt", second_pass, first, total, *tables)
    if long:
        second = passes.map("Gathering the scores", pieces.whole, [long], 1, second, local=True)
    return second, fails


def _select(shards: Shards[list[Scored]], run: Run) -> Selection:
    run.passes.workers.rest()
    run.passes.progress("Choosing pairs", 0, None)
    selection = Selection(probability, run.threshold, FLOOR, exclusive=True)
    for shard in shards:
        for document, candidates, untranslated, joins in shard:
            if run.calibration:
                candidates = [hybrid.with_evidence(candidate, run.calibration) for candidate in candidates]
            selection.dropped[UNTRANSLATED] += len(untranslated)
            selection.add(document, [*candidates, *joins], untranslated)
    return selection


def by_spelling(run: Run, sentences: int) -> Selection:
    shards, fails = _spelling_passes(run, sentences)
    if fails:
        warn("Spelling found next to nothing beyond shared names. For languages spelt unalike, use --method hybrid.")
    return _select(shards, run)


def by_hybrid(run: Run, sentences: int, embedder: Embedder) -> Selection:
    shards, fails = _spelling_passes(run, sentences)
    if fails:
        return _by_encoder_alone(shards, run, embedder)
    probes = hybrid.calibration_sample(shards)
    texts = {text for probe in probes for text in (probe.dialect, probe.standard)}
    answered = embedder.map("Embedding unsure pairs", hybrid.with_cosines, shards, hybrid.unsure_texts, texts)
    run.passes.progress("Calibrating the encoder", 0, None)
    run.calibration = hybrid.calibration(probes, embedder.shared(texts), answered)
    if not run.calibration:
        warn("Spelling is sure of too few pairs to calibrate the encoder, so the scores are spelling's alone.")
    run.counts["search"] = "spelling"
    return _select(answered, run)


def _searched(run: Run, embedder: Embedder, paper: bool = False) -> Shards[list[search.Found]]:
    function = search.nearest_neighbours if paper else search.by_margin
    return embedder.map("Embedding sentences", function, run.shards, search.all_texts)


def _by_encoder_alone(shards: Shards[list[Scored]], run: Run, embedder: Embedder) -> Selection:
    warn("Spelling found next to nothing beyond shared names, so the encoder does the whole search.")
    run.counts["search"] = "encoder"
    searched = _searched(run, embedder)
    odds = unrelated.MarginOdds.fit(found.candidates for shard in searched for found in shard)
    selection = Selection(probability, run.threshold, FLOOR, exclusive=True)
    for scored_shard, found_shard in zip(shards, searched, strict=True):
        for scored, found in zip(scored_shard, found_shard, strict=True):
            rated = unrelated.with_spelling(_plausible(odds.rate(found.candidates), found), scored.candidates)
            joins = _plausible(odds.rate_joins(found.joins, rated), found)
            selection.dropped[UNTRANSLATED] += len(scored.untranslated)
            selection.add(scored.document, rated + joins, scored.untranslated)
    return selection


def _plausible(candidates: list[Candidate], found: search.Found) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.place not in found.implausible]


def by_encoder(run: Run, embedder: Embedder) -> Selection:
    """The score is half the ratio margin, so 0.5 is a pair no closer than its neighbours."""
    selection = Selection(lambda margin: min(max(margin / 2, 0.0), 1.0), run.threshold, FLOOR, exclusive=True)
    for shard in _searched(run, embedder):
        for found in shard:
            selection.add(found.document, _plausible([*found.candidates, *found.joins], found))
    return selection


def by_paper(run: Run, embedder: Embedder) -> Selection:
    selection = Selection(lambda cosine: max(cosine, 0.0), run.threshold, 0.0, exclusive=False)
    for shard in _searched(run, embedder, paper=True):
        for found in shard:
            selection.add(found.document, found.candidates)
    return selection
