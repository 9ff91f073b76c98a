"""The default method: spelling decides what it can, and the encoder is asked about the rest."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from dialex.errors import warn
from dialex.mining.methods import Run, Scoring, scored_by_spelling, selected, with_context
from dialex.mining.selection import Selection
from dialex.mining.spelling.passes import Compared
from dialex.mining.table import Marks, Table
from dialex.mining.vectors import asking, cosines
from dialex.mining.vectors.centres import Centres
from dialex.mining.vectors.embedding import Embedder
from dialex.mining.vectors.questions import Doubts, Question
from dialex.parallel.shards import Shards

_SAMPLES = 25, 50, 75, 100
_STEADY = 0.02  # How far a larger sample may move the unsure pairs' scores, on average.
_MISSED = 0.005, 0.04  # The share of translations that spelling misses, from where it is relied on to where it is not.
_MUCH = 0.3  # Beyond that it misses far more than the pairs that it found suggest.
_FEWEST_FOR_CENTRES = 150  # Dialect sentences. The mean of fewer is their subject, and would mislead on other text.


def _sampled(run: Run, scoring: Scoring, doubts: Doubts, embedder: Embedder, reach: float) -> Marks:
    """A sample that grows until what it shows of the encoder is steady. That is left in the run's pair."""
    numbers = set(scoring.table.documents[doubts.sample(_SAMPLES[-1])].tolist())
    documents = {n: compared for n, (compared, _) in enumerate(scoring.documents()) if n in numbers}
    sizes, unsearched = [scoring.sizes[n] for n in documents], np.zeros(len(scoring.sizes), bool)
    for size in _SAMPLES:
        questions = list(doubts.questions(sample := doubts.sample(size), unsearched))
        asked = [(compared, questions[n]) for n, compared in documents.items()]
        vectors, before = embedder.all_of(asking.texts_of(asked), "Embedding a sample"), run.pair.encoding
        sides = [[text for compared, question in asked for text in question.texts(compared)[side]] for side in (0, 1)]
        centres = Centres.of(sides, vectors) if scoring.dialect_sentences >= _FEWEST_FOR_CENTRES else Centres()
        table = Table.joined(asking.ask(asked, vectors, run.pair.vocabulary, centres), numbered=True)
        context = with_context(run, scoring.shards, table, sizes).context
        encoding = cosines.calibrated(table, run.pair.calibration, run.weights, context, reach)[1]
        run.pair = replace(run.pair, encoding=encoding, centres=centres)
        if before and encoding:
            spelling = run.pair.calibration.answers(table, run.weights, context)
            scores = [expit(one.answers(table, spelling).both()) for one in (before, encoding)]
            if np.abs(scores[1] - scores[0]).sum() <= _STEADY * size:
                break
    return sample


def by_hybrid(run: Run, embedder: Embedder) -> Selection:
    scoring, calibration = scored_by_spelling(run), run.pair.calibration
    is_blind = calibration.is_blind(scoring.dialect_sentences)
    missed = 1.0 if (is_blind if run.is_learning else run.counts.get("search") == "encoder") else calibration.missed
    reach = float(np.interp(missed, _MISSED, (1, 0)))
    doubts = Doubts(scoring.table, calibration.answers(scoring.table, run.weights, scoring.context), scoring.sizes)
    chosen = doubts.sure & (missed == 1)
    if run.is_learning and missed < 1:
        chosen = _sampled(run, scoring, doubts, embedder, reach)
    chosen |= doubts.worth_asking(run.pair.encoding.heaps) if run.pair.encoding else doubts.unsure
    searched = doubts.searched(missed if reach else max(missed, _MUCH), run.is_learning)
    questions = doubts.questions(chosen, searched)
    paired = ([(compared, next(questions)) for compared in shard] for shard in scoring.shards)
    asked: Shards[list[tuple[Compared, Question]]]
    asked = run.passes.map("Choosing what to embed", list, paired, len(scoring.shards), local=True)
    answered = embedder.map(
        "Embedding unsure pairs", asking.ask, asked, asking.texts_of, run.pair.vocabulary, run.pair.centres
    )
    run.passes.progress("Calibrating the encoder", 0, None)
    table = Table.joined([table for shard in answered for table in shard], numbered=True)
    scoring = with_context(run, scoring.shards, table, scoring.sizes)
    if run.is_learning:
        calibration, encoding = cosines.calibrated(table, calibration, run.weights, scoring.context, reach)
        run.pair = replace(run.pair, calibration=calibration, encoding=encoding)
        share = round(float(searched.mean()), 2)
        run.counts |= {"search": "encoder" if missed == 1 else "spelling", "searched_share": share}
    if not run.pair.encoding:
        warn("There are too few pairs to calibrate the encoder on, so the scores are spelling's alone.")
    return selected(run, with_context(run, scoring.shards, table, scoring.sizes) if run.pair.encoding else scoring)
