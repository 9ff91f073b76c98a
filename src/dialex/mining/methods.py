"""The mining methods, each from shards of documents to a selection of pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dialex.errors import warn
from dialex.languages import Language
from dialex.mining import hybrid, search, unrelated
from dialex.mining.calibration import Calibration
from dialex.mining.candidates import Candidate, Selection
from dialex.mining.documents import UNTRANSLATED, Document
from dialex.mining.learnt import Evidence, Learnt
from dialex.mining.spelling import Scored, first_pass, second_pass
from dialex.mining.untranslated import Vocabularies
from dialex.mining.weights import Weights, probability
from dialex.models import Encoder
from dialex.progress import Progress, tracked
from dialex.shards import Shards

FLOOR = 0.01
"""Rejected candidates are kept down to this score."""


@dataclass
class Run:
    """What a method is given, and what it leaves beside its pairs."""

    documents: Shards[list[Document]]
    standard: Language
    vocabularies: Vocabularies
    weights: Weights
    threshold: float
    progress: Progress
    learnt: Learnt | None = None
    calibration: Calibration | None = None
    counts: dict[str, Any] = field(default_factory=dict)


def _spelling_passes(run: Run) -> tuple[Shards[list[Scored]], bool]:
    """The scored shortlists, and whether spelling fails on these languages."""
    evidence: list[Evidence] = []
    sentences: list[int] = []

    def first_results() -> Iterator[list[Scored]]:
        for documents in tracked(run.documents, "Comparing spellings", len(run.documents), run.progress):
            sentences.extend(len(document.dialect) for document in documents)
            scored, taught = first_pass(documents, run.weights, Learnt(run.standard))
            evidence.extend(taught)
            yield scored

    first = Shards(first_results())
    run.learnt = learnt = Learnt.of(evidence, run.standard)
    fails = unrelated.spelling_fails(evidence, sum(sentences))
    evidence.clear()
    run.counts |= {"learnt_translations": len(learnt.translations), "learnt_sounds": len(learnt.sounds.costs)}
    shards = tracked(first, "Scoring with what was learnt", len(first), run.progress)
    return Shards(second_pass(shard, run.weights, learnt, run.vocabularies) for shard in shards), fails


def _select(shards: Shards[list[Scored]], run: Run) -> Selection:
    selection = Selection(probability, run.threshold, FLOOR, exclusive=True)
    for shard in shards:
        for document, candidates, untranslated in shard:
            if run.calibration:
                candidates = [hybrid.with_evidence(candidate, run.calibration) for candidate in candidates]
            selection.dropped[UNTRANSLATED] += len(untranslated)
            selection.add(document, candidates, len(untranslated))
    return selection


def by_spelling(run: Run) -> Selection:
    shards, fails = _spelling_passes(run)
    if fails:
        warn("Spelling found next to nothing beyond shared names. For languages spelt unalike, use --method hybrid.")
    return _select(shards, run)


def by_hybrid(run: Run, encoder: Encoder) -> Selection:
    shards, fails = _spelling_passes(run)
    if fails:
        return _by_encoder_alone(shards, run, encoder)
    right, wrong = hybrid.calibration_sample(shards)
    run.progress("Calibrating the encoder", 0, None)
    asker = hybrid.Asker(encoder, right + wrong)
    run.progress("Calibrating the encoder", 1, 1)
    answered = Shards(map(asker.with_cosines, tracked(shards, "Embedding unsure pairs", len(shards), run.progress)))
    run.calibration = asker.calibration()
    if not run.calibration:
        warn("Spelling is sure of too few pairs to calibrate the encoder, so the scores are spelling's alone.")
    run.counts |= {"embedded": asker.embedded, "search": "spelling"}
    return _select(answered, run)


def _embedded(run: Run, encoder: Encoder) -> Iterator[search.Embedded]:
    run.counts["embedded"] = 0
    for documents in tracked(run.documents, "Embedding sentences", len(run.documents), run.progress):
        for embedded in search.embed_shard(documents, encoder):
            run.counts["embedded"] += len(embedded.dialect) + len(embedded.standard)
            yield embedded


def _by_encoder_alone(shards: Shards[list[Scored]], run: Run, encoder: Encoder) -> Selection:
    warn("Spelling found next to nothing beyond shared names, so the encoder does the whole search.")
    run.counts["search"] = "encoder"
    found = Shards(search.by_margin(embedded) for embedded in _embedded(run, encoder))
    odds = unrelated.MarginOdds.fit(found)
    selection = Selection(probability, run.threshold, FLOOR, exclusive=True)
    for scored, candidates in zip((scored for shard in shards for scored in shard), found, strict=True):
        rated = [c for c in odds.rate(candidates) if c.dialect not in scored.untranslated]
        selection.dropped[UNTRANSLATED] += len(scored.untranslated)
        merged = unrelated.with_spelling(_plausible(rated, scored.document), scored.candidates)
        selection.add(scored.document, merged, len(scored.untranslated))
    return selection


def _plausible(candidates: list[Candidate], document: Document) -> list[Candidate]:
    return [candidate for candidate in candidates if search.is_plausible(candidate, document)]


def by_encoder(run: Run, encoder: Encoder) -> Selection:
    """The score is half the ratio margin, so 0.5 is a pair no closer than its neighbours."""
    selection = Selection(lambda margin: min(max(margin / 2, 0.0), 1.0), run.threshold, FLOOR, exclusive=True)
    for embedded in _embedded(run, encoder):
        selection.add(embedded.document, _plausible(search.by_margin(embedded), embedded.document))
    return selection


def by_paper(run: Run, encoder: Encoder) -> Selection:
    selection = Selection(lambda cosine: max(cosine, 0.0), run.threshold, 0.0, exclusive=False)
    for embedded in _embedded(run, encoder):
        selection.add(embedded.document, search.nearest_neighbours(embedded))
    return selection
