"""`mine`: from a source of linked texts to a workspace's bitext."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from dialex.errors import InputError, warn
from dialex.formats.writing import as_json, tsv
from dialex.mining import methods
from dialex.mining.cutting import cut_bitext, dialect_sentences
from dialex.mining.language_pair import LanguagePair
from dialex.mining.ordered.method import in_order
from dialex.mining.selection import Selection
from dialex.mining.texts import sources
from dialex.mining.texts.corpus import Corpus, read_corpus
from dialex.mining.texts.paper import COSINE_CUT
from dialex.mining.texts.reading import Reading
from dialex.mining.texts.untranslated import THIRD_LANGUAGE, Sieve
from dialex.mining.vectors.embedding import Embedder, EncoderChoice
from dialex.mining.weights import Weights, shipped_weights
from dialex.neural.encoders import Encoder, Pooling
from dialex.neural.loading import LABSE
from dialex.parallel.shards import Passes, passes_in, remove_shards
from dialex.progress import Progress, silent
from dialex.text.languages import language
from dialex.workspace.folder import BITEXT, CANDIDATES, FREQUENCIES, LEARNT, Where, Workspace
from dialex.workspace.manifest import MineRecord, MineSettings
from dialex.workspace.records import Pair, frame_of
from dialex.workspace.verdicts import settled

if TYPE_CHECKING:
    import pandas as pd

Method: TypeAlias = Literal["hybrid", "spelling", "encoder"]


@dataclass(frozen=True)
class Mined:
    workspace: Workspace
    pairs: list[Pair]
    record: MineRecord
    """What the manifest says of this run: settings, models, inputs, counts, and what was dropped."""

    @property
    def bitext(self) -> "pd.DataFrame":
        return frame_of(self.pairs, Pair._fields)


def settled_method(method: Method | None, paper: bool, names_encoder: bool) -> Method:
    if method not in (None, *get_args(Method)):
        raise InputError(f"There is no mining method {method!r}. Choose hybrid, spelling or encoder.")
    if paper and method not in (None, "encoder"):
        raise InputError(f"--paper is a recipe for the encoder method, not for {method}. Leave out one of the two.")
    if method == "spelling" and names_encoder:
        raise InputError(
            "--method spelling uses no encoder. Leave out --encoder, --pooling and --int8, or use --method hybrid."
        )
    return method or ("encoder" if paper else "hybrid")


def _check(settings: MineSettings, named: sources.Named) -> None:
    if not 0 <= settings["threshold"] <= 1 or (settings["limit"] is not None and settings["limit"] < 1):
        raise InputError("--threshold must lie between 0 and 1, and --limit must be at least 1.")
    if named.texts and settings["limit"]:
        raise InputError("--limit counts pages, and --texts has none. Leave it out, or shorten the files.")
    if settings["ordered"] and (not named.texts or settings["paper"]):
        raise InputError(
            "--ordered goes with --texts, and not with --paper. On linked pages, order counts as evidence without it."
        )


class _Job(NamedTuple):
    target: Workspace
    source: sources.Source
    settings: MineSettings
    has_default_threshold: bool
    encoder: EncoderChoice | None
    weights: Weights

    def load_encoder(self, progress: Progress) -> None:
        if self.encoder:
            self.encoder.load(progress)
            self.settings.update({"int8": self.encoder.int8, "precision": self.encoder.precision()})
            name = str(self.encoder.describe()["name"])
            if self.settings["paper"] and self.has_default_threshold and "labse" not in name.lower():
                warn(f"The cosine cut of {COSINE_CUT} was chosen for LaBSE. It may suit {name} badly; see --threshold.")

    def key(self) -> list[object]:
        """All that the shards depend on."""
        key = [self.target.codes, {**self.settings, "threshold": None}, self.source.fingerprint(), asdict(self.weights)]
        return key + ([self.encoder.fingerprint(), self.encoder.pooling] if self.encoder else [])


def _by_count(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted((+counts).items(), key=lambda item: (-item[1], item[0]))


def mine(
    dialect: str,
    standard: str,
    *,
    dumps: str | Path | None = None,
    pages: str | Path | None = None,
    texts: tuple[str | Path, str | Path] | None = None,
    workspace: Where = None,
    method: Method | None = None,
    encoder: str | Encoder | None = None,
    pooling: Pooling | None = None,
    threshold: float | None = None,
    paper: bool = False,
    limit: int | None = None,
    joins: bool = True,
    ordered: bool = False,
    int8: bool = False,
    contact: str | None = None,
    date: str | None = None,
    mirror: str | None = None,
    api: str | None = None,
    full_dump: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    weights: Weights | None = None,
    before_start: Callable[[], object] | None = None,
    keep_shards: bool = False,
    progress: Progress = silent,
) -> Mined:
    """Mine parallel sentences into `workspace`, by default `./<dialect>-<standard>`. The arguments are the flags.

    `encoder` is a model's name or any object with an `encode` method. `weights` replaces the shipped spelling weights.
    `before_start` is called when all has been checked. `keep_shards` lets the next run go on from this finished one.
    """
    languages = language(dialect), language(standard)
    if languages[0].code == languages[1].code:
        raise InputError(f"{dialect} and {standard} are the same wiki. Name the dialect, then its standard: bar de.")
    method = settled_method(method, paper, encoder is not None or pooling is not None or int8)
    named = sources.Named(dumps, pages, texts, sources.Fetching(contact, date, mirror, api, full_dump))
    cut = threshold if threshold is not None else COSINE_CUT if paper else 0.5
    settings = MineSettings(
        method=method, paper=paper, threshold=cut, limit=limit, joins=joins and not paper, ordered=ordered
    )
    _check(settings, named)
    choice = None if method == "spelling" else EncoderChoice(LABSE if encoder is None else encoder, pooling, int8)
    target = Workspace(workspace or f"{languages[0].code}-{languages[1].code}")
    target.set_languages(*languages)
    with target.locked():
        origin = target.threshold_origin("mine", settings, threshold is not None)
        job = _Job(
            target, named.open(*languages, progress), settings, threshold is None, choice, weights or shipped_weights()
        )
        job.load_encoder(progress)
        if before_start:
            before_start()
        with passes_in(target.path, "mine", job.key(), jobs, cluster, progress) as passes:
            mined = _mine(job._replace(settings=settings | {"threshold_from": origin}) if origin else job, passes)
        if not keep_shards:
            remove_shards(target.path, "mine")
    if target.has("align") and target.changed_inputs("align") and not keep_shards:
        warn("The lexicon in this workspace was made from an earlier bitext. Run `dialex align` again.")
    return mined


def _selection(run: methods.Run, settings: MineSettings, embedder: Embedder | None) -> Selection:
    if settings["ordered"]:
        return in_order(run, embedder, settings["method"] != "encoder", settings["joins"])
    if embedder is None:
        return methods.by_spelling(run)
    if settings["method"] == "hybrid":
        return methods.by_hybrid(run, embedder)
    return (methods.by_paper if settings["paper"] else methods.by_encoder)(run, embedder)


def _start(target: Workspace, text: Corpus, settings: MineSettings) -> tuple[LanguagePair, dict[str, bool]]:
    """What is known of the pair, and the verdicts to refit it to."""
    pair = LanguagePair.starting(target.standard, text.words)
    if "threshold_from" not in settings:
        return pair, settled(target, "sentences")
    # The threshold was chosen on the earlier run's scale, so that must stay as it was.
    correction = LanguagePair.stored_in(target, target.standard).calibration.correction
    return replace(pair, calibration=replace(pair.calibration, correction=correction)), {}


def _mine(job: _Job, passes: Passes) -> Mined:
    target, source, settings, is_default, choice, weights = job
    reading = Reading(
        target.dialect,
        target.standard,
        source.form,
        settings["paper"],
        joins=settings["joins"],
        ordered=settings["ordered"],
    )
    shards, text = read_corpus(source, reading, settings["limit"], passes)
    for doubt in text.sides.doubts:
        warn(doubt)
    (pair, verdicts), tallies = _start(target, text, settings), text.tallies
    sieve = Sieve.of(target.standard, text.words, text.sides.own_languages)
    run = methods.Run(shards, pair, sieve, weights, settings["threshold"], is_default, verdicts, passes)
    embedder = Embedder(choice, passes) if choice else None
    selection = _selection(run, settings, embedder)
    if embedder:
        share = embedder.embedded / max(sum(tally.sentences for tally in tallies), 1)
        run.counts |= {"embedded": embedder.embedded, "embedded_share": round(share, 4)}
    candidates = selection.finish()
    if third := selection.dropped[THIRD_LANGUAGE]:
        warn(f"{third:,} sentences are in a third language on both sides, and were left out.")
    counts = {
        "pages": text.pages,
        "dialect_sentences": tallies[0].sentences,
        "standard_sentences": tallies[1].sentences,
    }
    record: MineRecord = {
        "settings": settings | {"threshold": run.threshold},
        "calibrated": settings["method"] != "encoder" and run.pair.is_calibrated,
        "estimated_precision": None,
        "models": {"encoder": choice.describe()} if choice else {},
        "source": source.kind,
        "inputs": source.inputs,
        "counts": counts | {"candidates": len(candidates), **run.counts},
        "dropped": {
            "pages": dict(_by_count(text.dropped_pages)),
            "dialect_sentences": dict(_by_count(tallies[0].dropped + selection.dropped)),
            "standard_sentences": dict(_by_count(tallies[1].dropped)),
        },
    }
    if run.margin_odds:
        record["margin_odds"] = {"even": run.margin_odds[0], "slope": run.margin_odds[1]}
    paired = sum(dialect_sentences(pair) for pair in candidates if (pair.score or 0) >= run.threshold)
    pairs, record = cut_bitext(record, candidates, target, paired)
    if not pairs:
        warn(
            f"No pair reached the threshold of {run.threshold}, so the bitext is empty. {CANDIDATES} has the best ones."
        )
    learnt = {"cosine": None} if settings["method"] == "encoder" else run.pair.to_json()
    files = {BITEXT: tsv(Pair._fields, pairs), CANDIDATES: tsv(Pair._fields, candidates), LEARNT: as_json(learnt)}
    for name, words in zip(FREQUENCIES.values(), text.words, strict=True):
        files[name] = tsv(["word", "count"], _by_count(words))
    target.commit("mine", record, files)
    return Mined(target, pairs, record)
