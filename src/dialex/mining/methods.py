"""The mining methods, each from shards of documents to a selection of pairs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy.special import expit

from dialex.errors import warn
from dialex.mining import context
from dialex.mining.calibration import Answers
from dialex.mining.candidates import Candidate
from dialex.mining.language_pair import LanguagePair
from dialex.mining.selection import Selection
from dialex.mining.spelling import pieces
from dialex.mining.spelling.passes import Compared, first_pass, is_long, second_pass
from dialex.mining.spelling.shortlist import shortlists
from dialex.mining.table import Doubles, Table
from dialex.mining.texts.documents import Shard
from dialex.mining.texts.untranslated import Sieve
from dialex.mining.vectors import search
from dialex.mining.vectors.embedding import Embedder
from dialex.mining.weights import Weights
from dialex.parallel.shards import Passes, Shards
from dialex.text.normal import pair_id
from dialex.workspace.manifest import MineRecord

FLOOR = 0.01
"""Rejected candidates are kept down to this score."""

_MOST_TEACHING = 12  # Shards, evenly spread. The first pass costs nearly as much as the second.
_FAINT = 0.3  # The likeness of sure pairs that share little but names.


@dataclass
class Run:
    """What a method is given, and what it leaves beside its pairs."""

    shards: Shards[Shard]
    pair: LanguagePair
    sieve: Sieve
    weights: Weights
    threshold: float
    may_set_threshold: bool
    verdicts: Mapping[str, bool]
    """To refit the calibration to."""
    passes: Passes
    margin_odds: dict[str, float] | None = None
    """Under `encoder`: the score at which a pair is as likely right as wrong, and the log-odds a unit of score."""
    one_sided: list[float] | None = None
    """In each tenth of the scores, the share of right pairs that have a clause on one side only."""
    counts: dict[str, Any] = field(default_factory=dict)
    is_learning: bool = True
    listed: Sequence[tuple[str, str]] = ()
    """The pairs of people's word lists."""

    def carry_on(self, record: MineRecord) -> None:
        """Score with what that run learnt, so that the new pages' scores are on the scale of the others'."""
        self.is_learning, self.may_set_threshold, self.counts = False, False, dict(record["counts"])
        self.margin_odds, self.one_sided = record.get("margin_odds"), record.get("one_sided")


@dataclass
class Scoring:
    """A run's candidates, document after document."""

    shards: Shards[list[Compared]]
    table: Table
    sizes: list[tuple[int, int]]
    context: Doubles

    @property
    def dialect_sentences(self) -> int:
        return sum(dialect for dialect, _ in self.sizes)

    def documents(self) -> Iterator[tuple[Compared, slice]]:
        compared = (document for shard in self.shards for document in shard)
        return zip(compared, self.table.by_document(len(self.sizes)), strict=True)


def _learn(run: Run, shards: Shards[Shard] | list[Shard]) -> None:
    passes, step, vocabulary = run.passes, len(shards) // _MOST_TEACHING + 1, run.pair.vocabulary
    sample = islice(shards, 0, None, step) if step > 1 else shards
    start = vocabulary.taught((), run.listed)
    first = passes.map("Comparing spellings", first_pass, sample, -(-len(shards) // step), start)
    passes.progress("Learning from the confident pairs", 0, None)
    taught = passes.once("learnt", lambda: vocabulary.taught(chain.from_iterable(first), run.listed))
    run.pair = replace(run.pair, vocabulary=taught)
    learnt_sounds = taught.classes.signs.items() - vocabulary.classes.signs.items()
    run.counts |= {"learnt_translations": len(taught.translations), "learnt_sounds": len(learnt_sounds)}


def _compared(run: Run) -> Shards[list[Compared]]:
    passes, documents = run.passes, next(iter(run.shards), Shard())
    long = documents[0] if len(run.shards) == len(documents) == 1 and is_long(documents[0]) else None
    shards: Shards[Shard] | list[Shard] = run.shards
    if long:
        lists = passes.once("shortlists", lambda: shortlists(long.dialect, long.standard, passes.progress))
        shards = list(pieces.pieces(long, lists))
    if run.is_learning:
        _learn(run, shards)
    tables = run.pair.vocabulary, run.sieve
    second = passes.map("Scoring with what was learnt", second_pass, shards, len(shards), *tables)
    return passes.map("Gathering the scores", pieces.whole, [long], 1, lists, second, local=True) if long else second


def with_context(run: Run, shards: Shards[list[Compared]], table: Table, sizes: list[tuple[int, int]]) -> Scoring:
    answers = run.pair.answers(table, run.weights)
    return Scoring(shards, table, sizes, context.evidence(table, answers.partner, answers.both(), sizes))


def scored_by_spelling(run: Run) -> Scoring:
    """Learns the pair's vocabulary and calibration on the way."""
    shards, tables, sizes = _compared(run), [], []
    run.passes.workers.rest()
    run.passes.progress("Calibrating the score", 0, None)
    for compared in (document for shard in shards for document in shard):
        tables.append(compared.table)
        sizes.append((len(compared.document.dialect), len(compared.document.standard)))
    table = Table.joined(tables, numbered=True)
    if run.is_learning:
        run.pair = replace(run.pair, calibration=run.pair.calibration.fitted(table, run.weights))
    return with_context(run, shards, table, sizes)


def candidates_of(table: Table, strengths: Doubles) -> list[Candidate]:
    rows = zip(table.places.tolist(), strengths.tolist(), table.cosines.tolist(), strict=True)
    return [Candidate(i, j, odds, None if np.isnan(cosine) else cosine, (m, n)) for (i, j, m, n), odds, cosine in rows]


def _refit_to_verdicts(run: Run, scoring: Scoring, answers: Answers) -> None:
    judged = {}
    for compared, rows in scoring.documents() if run.verdicts else ():
        for row, candidate in enumerate(candidates_of(scoring.table[rows], answers.partner[rows]), rows.start):
            judged[pair_id(*compared.document.texts(candidate))] = row
    if used := sorted(judged.keys() & run.verdicts.keys()):
        found, right = [judged[pair] for pair in used], np.array([run.verdicts[pair] for pair in used], float)
        calibration = run.pair.calibration.corrected(Answers(answers.partner[found], answers.agreement[found]), right)
        run.pair = replace(run.pair, calibration=calibration)
        run.counts["judgements_used"] = len(used)


def selected(run: Run, scoring: Scoring) -> Selection:
    run.passes.progress("Choosing pairs", 0, None)
    answers = run.pair.answers(scoring.table, run.weights, scoring.context)
    _refit_to_verdicts(run, scoring, answers)
    odds = run.pair.calibration.log_odds(answers)
    if run.is_learning:
        won = scoring.table.winners(odds)
        run.one_sided = run.pair.calibration.one_sided(scoring.table[won], expit(odds[won]), run.weights)
    selection = Selection(lambda strength: float(expit(strength)), run.threshold, FLOOR, exclusive=True)
    may_stay = expit(odds) >= min(FLOOR, run.threshold) / 2  # Most can't, and making their objects takes long.
    for compared, rows in scoring.documents():
        own = rows.start + np.flatnonzero(may_stay[rows])
        selection.add(compared.document, candidates_of(scoring.table[own], odds[own]), compared.set_aside)
    if not run.pair.is_calibrated:
        warn("There are too few sure pairs to calibrate the score on, so it is mostly the shipped one, and may be off.")
    return selection


def by_spelling(run: Run) -> Selection:
    scoring, calibration = scored_by_spelling(run), run.pair.calibration
    if calibration.is_blind(scoring.dialect_sentences) or calibration.likeness < _FAINT:
        warn("Spelling found next to nothing beyond shared names. For languages spelt unalike, use --method hybrid.")
    return selected(run, scoring)


def by_encoder(run: Run, embedder: Embedder) -> Selection:
    """The score is half the ratio margin, so 0.5 is a pair no closer than its neighbours."""
    searched = embedder.map("Embedding sentences", search.by_margin, run.shards, search.all_texts, run.sieve)
    if run.is_learning:
        run.margin_odds = search.margin_odds(found for shard in searched for found in shard)
    if run.may_set_threshold:
        run.threshold = run.margin_odds["even"] if run.margin_odds else search.USUAL_THRESHOLD
    if not run.margin_odds:
        warn("The margins show no clear right and wrong pairs, so neither threshold nor precision was fitted to them.")
    selection = Selection(search.score_of, run.threshold, FLOOR, exclusive=True)
    for shard in searched:
        for found in shard:
            selection.add(found.document, found.candidates, found.set_aside)
    return selection


def by_paper(run: Run, embedder: Embedder) -> Selection:
    selection = Selection(lambda cosine: max(cosine, 0.0), run.threshold, 0.0, exclusive=False)
    for shard in embedder.map("Embedding sentences", search.nearest_neighbours, run.shards, search.all_texts):
        for found in shard:
            selection.add(found.document, found.candidates)
    return selection
