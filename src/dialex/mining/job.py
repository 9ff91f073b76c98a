"""Mine one source, or what is new in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any, NamedTuple

from dialex.errors import warn
from dialex.formats.writing.files import Writer, as_json
from dialex.grouping import by_count
from dialex.mining import methods
from dialex.mining.hybrid import by_hybrid
from dialex.mining.language_pair import LanguagePair
from dialex.mining.ordered.anchors import are_in_order
from dialex.mining.ordered.method import in_order
from dialex.mining.selection import Selection
from dialex.mining.texts import keeping, sources
from dialex.mining.texts.corpus import Corpus, read_corpus
from dialex.mining.texts.documents import Shard
from dialex.mining.texts.ledger import Ledger
from dialex.mining.texts.paper import COSINE_CUT
from dialex.mining.texts.reading import Reading
from dialex.mining.texts.untranslated import THIRD_LANGUAGE, Sieve
from dialex.mining.vectors.embedding import Embedder, LoadedEncoder
from dialex.mining.weights import Weights
from dialex.neural.encoders import Encoder, Pooling
from dialex.neural.loading import fingerprint
from dialex.parallel.shards import Passes, Shards
from dialex.progress import Progress
from dialex.text.normal import digest
from dialex.workspace.deriving.bitext import Words, word_files
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import MineRecord, MineSettings, Source
from dialex.workspace.names import FREQUENCIES, LEARNT, LEDGER, PAIRS
from dialex.workspace.records import Pair
from dialex.workspace.unpaired import listed_pairs
from dialex.workspace.verdicts import settled

_NO_THRESHOLD = {"threshold": None, "threshold_from": None}


class Job(NamedTuple):
    target: Workspace
    source: sources.Source
    settings: MineSettings
    has_default_threshold: bool
    encoder: LoadedEncoder | None
    weights: Weights
    earlier: Source | None = None
    """The source's last version, whose unchanged pages need no mining."""
    listed: Sequence[tuple[str, str]] = ()
    """The pairs of the workspace's word lists."""

    @property
    def models(self) -> dict[str, dict[str, Any]]:
        return {"encoder": self.encoder.described} if self.encoder else {}

    def with_encoder(
        self, name: str | Encoder, pooling: Pooling | None, int8: bool | None, progress: Progress
    ) -> "Job":
        encoder = LoadedEncoder(name, pooling, bool(int8) if self.settings["paper"] else int8, progress)
        shown = str(encoder.described["name"])
        if self.settings["paper"] and self.has_default_threshold and "labse" not in shown.lower():
            warn(f"The cosine cut of {COSINE_CUT} was chosen for LaBSE. It may suit {shown} badly; see --threshold.")
        settings = self.settings | {"int8": encoder.precision == "int8", "precision": encoder.precision}
        return self._replace(encoder=encoder, settings=settings)

    def with_word_lists(self, stored: Sequence[Source]) -> "Job":
        return self._replace(listed=sorted({(p.dialect, p.standard) for p in listed_pairs(self.target, stored)}))

    @property
    def lists_hash(self) -> str:
        return digest("", *chain.from_iterable(self.listed)) if self.listed else ""

    def carrying_on(self, version: Source) -> "Job":
        """From that version, if it was mined in the same way, and its text is there as it was written."""
        is_whole = all(self.target.table(f"{version['folder']}/{name}").is_as_written for name in keeping.HEADERS)
        if not is_whole or not self.target.file(f"{version['folder']}/{LEDGER}").exists():
            return self
        record, may_differ = version["mined"], _NO_THRESHOLD | {"limit": None}
        is_same = {**record["settings"], **may_differ} == {**self.settings, **may_differ}
        is_same &= record.get("word_lists", "") == self.lists_hash
        return self._replace(earlier=version) if is_same and record["models"] == self.models else self

    def key(self) -> list[object]:
        """All that the shards depend on."""
        key = [self.target.codes, {**self.settings, **_NO_THRESHOLD}, self.source.fingerprint, asdict(self.weights)]
        key += [self.lists_hash]
        key += [self.target.checksum(f"{self.earlier['folder']}/{LEDGER}")] if self.earlier else []
        return key + ([fingerprint(self.encoder.name), self.encoder.described["pooling"]] if self.encoder else [])


class Outcome(NamedTuple):
    record: MineRecord
    """Before the cut."""
    candidates: list[Pair]
    files: dict[str, Writer]


def _selection(run: methods.Run, settings: MineSettings, embedder: Embedder | None) -> Selection:
    if not len(run.shards):
        return Selection(float, run.threshold, methods.FLOOR, exclusive=False)
    if settings["ordered"]:
        return in_order(run, embedder, settings["method"] != "encoder", settings["joins"])
    if embedder is None:
        return methods.by_spelling(run)
    if settings["method"] == "hybrid":
        return by_hybrid(run, embedder)
    return (methods.by_paper if settings["paper"] else methods.by_encoder)(run, embedder)


def _start(job: Job, words: Words) -> tuple[LanguagePair, dict[str, bool]]:
    """What is known of the pair, and the verdicts to refit it to."""
    if job.earlier:
        return LanguagePair.stored_in(job.target, job.target.standard, job.earlier["folder"]), {}
    pair = LanguagePair.starting(job.target.standard, words)
    if "threshold_from" not in job.settings:
        return pair, settled(job.target, "sentences")
    # The threshold was chosen on the earlier run's scale, so that must stay as it was.
    correction = LanguagePair.stored_in(job.target, job.target.standard).calibration.correction
    return replace(pair, calibration=replace(pair.calibration, correction=correction)), {}


def _candidates(selection: Selection, text: Corpus, earlier: list[Pair]) -> list[Pair]:
    """In the order of the pages. Enters them, and the sentences that were dropped, in the ledger."""
    pages, known = text.ledger.pages, {pair.id: pair for pair in earlier}
    for key in (key for key in pages if key in text.unchanged):
        selection.keep(key, [known[pair] for pair in pages[key].pairs if pair in known])
    chosen = selection.finish()
    for key, page in pages.items():
        page.pairs = [pair.id for pair in chosen.get(key, [])]
        page.drop(0, selection.dropped.get(key, {}))
    if third := sum(reasons[THIRD_LANGUAGE] for reasons in selection.dropped.values()):
        warn(f"{third:,} sentences are in a third language on both sides, and were left out.")
    return [pair for key in pages for pair in chosen.get(key, [])]


def _record(job: Job, run: methods.Run, text: Corpus, candidates: int, embedder: Embedder | None) -> MineRecord:
    ledger, flaws = text.ledger, Counter[str]()
    for page in ledger.pages.values():
        flaws[page.flaw] += page.times
    counts = {
        "pages": flaws.pop("", 0),
        "dialect_sentences": ledger.sentences(0),
        "standard_sentences": ledger.sentences(1),
        "candidates": candidates,
    }
    if embedder:
        share = embedder.embedded / max(ledger.sentences(0) + ledger.sentences(1), 1)
        run.counts |= {"embedded": embedder.embedded, "embedded_share": round(share, 4)}
    if job.earlier:
        run.counts["unchanged_pages"] = sum(ledger.pages[key].times for key in text.unchanged)
    record: MineRecord = {
        "settings": job.settings | {"threshold": run.threshold},
        "calibrated": job.settings["method"] != "encoder" and run.pair.is_calibrated,
        "estimated_precision": None,
        "models": job.models,
        "source": job.source.kind,
        "inputs": job.source.inputs,
        "counts": counts | {name: value for name, value in run.counts.items() if name not in counts},
        "dropped": {
            "pages": by_count(text.unlinked + flaws),
            "dialect_sentences": by_count(ledger.dropped(0)),
            "standard_sentences": by_count(ledger.dropped(1)),
        },
    }
    for name, reasons in zip(("dialect_lines", "standard_lines"), job.source.dropped, strict=False):
        record["dropped"] |= {name: by_count(reasons)} if reasons.total() else {}
    if run.margin_odds:
        record["margin_odds"] = run.margin_odds
    if run.one_sided:
        record["one_sided"] = run.one_sided
    if job.listed:
        record["word_lists"] = job.lists_hash
    return record


def _kept(
    shards: Shards[Shard], text: Corpus, reading: Reading, sieve: Sieve, passes: Passes
) -> list[Shards[list[keeping.Kept]]]:
    prose, tables = text.other_prose(passes), (reading, sieve, text.ledger.stops, text.others)
    return [
        passes.map("Keeping the linked pages' text", keeping.keep_linked, shards, len(shards), reading, sieve),
        passes.map("Keeping the other pages' text", keeping.keep_others, prose, len(prose), *tables),
    ]


def _reading(job: Job) -> Reading:
    target, settings = job.target, job.settings
    return Reading(
        target.dialect, target.standard, job.source.form, settings["paper"], settings["joins"], settings["ordered"]
    )


def _run(job: Job, shards: Shards[Shard], text: Corpus, words: Words, passes: Passes) -> methods.Run:
    (pair, verdicts), threshold = _start(job, words), job.settings["threshold"]
    sieve = Sieve.of(job.target.standard, words, text.ledger.own_languages)
    run = methods.Run(shards, pair, sieve, job.weights, threshold, job.has_default_threshold, verdicts, passes)
    run.listed = job.listed
    if job.earlier:
        run.carry_on(job.earlier["mined"])
    return run


def finds_order(job: Job, passes: Passes, embedder: Embedder | None) -> bool:
    """For a job on two texts in any order. If they are, `mined` goes on from these passes."""
    shards, text = read_corpus(job.source, _reading(job), None, passes)
    return are_in_order(_run(job, shards, text, text.words, passes), embedder, job.settings["method"] != "encoder")


def mined(job: Job, passes: Passes, embedder: Embedder | None) -> Outcome:
    target, settings, folder = job.target, job.settings, job.earlier["folder"] if job.earlier else None
    passes, reading = passes.within("ordered") if settings["ordered"] else passes, _reading(job)
    ledger = Ledger.stored_in(target, folder) if folder else None
    shards, text = read_corpus(job.source, reading, settings["limit"], passes, ledger)
    for doubt in text.doubts:
        warn(doubt)
    job, words = job if text.unchanged else job._replace(earlier=None), text.words
    if job.earlier:
        dialect, standard = (target.word_counts(f"{folder}/{name}") for name in FREQUENCIES.values())
        dialect.update(words[0])
        standard.update(words[1])
        words = dialect, standard
    run = _run(job, shards, text, words, passes)
    kept = _kept(shards, text, reading, run.sieve, passes)
    earlier = target.pairs(f"{folder}/{PAIRS}") if job.earlier else []
    candidates = _candidates(selection := _selection(run, settings, embedder), text, earlier)
    last = keeping.Earlier({}, ())
    if job.earlier and ledger:
        last = keeping.Earlier(ledger.sizes, [target.file(f"{folder}/{name}") for name in keeping.HEADERS])
    files = keeping.KeptFiles(text.ledger, kept, selection.unfit, last).writers()
    learnt = {"cosine": None} if settings["method"] == "encoder" else run.pair.to_json()
    files |= {LEARNT: as_json(learnt), LEDGER: as_json(text.ledger.to_json())} | word_files(words)
    return Outcome(_record(job, run, text, len(candidates), embedder), candidates, files)
