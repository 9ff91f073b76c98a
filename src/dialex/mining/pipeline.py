"""`mine`: from a source of linked texts to a workspace's bitext."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from dialex.encoders import Encoder, Pooling
from dialex.errors import InputError, warn
from dialex.files import as_json, tsv
from dialex.languages import Language, language
from dialex.mining import methods, sides, sources
from dialex.mining.candidates import Selection
from dialex.mining.cutting import cut_bitext
from dialex.mining.documents import Shard, Tally, split_shard
from dialex.mining.embedding import Embedder, EncoderChoice
from dialex.mining.in_order import in_order
from dialex.mining.language_pair import LanguagePair
from dialex.mining.paper import COSINE_CUT
from dialex.mining.reading import Read, Reading, count_shard, read_shard
from dialex.mining.untranslated import THIRD_LANGUAGE, Sieve
from dialex.mining.weights import Weights, shipped_weights
from dialex.models import LABSE
from dialex.progress import Progress, batched, silent
from dialex.records import Pair, frame_of
from dialex.shards import Passes, Shards, passes_in, remove_shards
from dialex.text.stops import Stops
from dialex.verdicts import settled
from dialex.workspace import BITEXT, CANDIDATES, FREQUENCIES, LEARNT, Where, Workspace

if TYPE_CHECKING:
    import pandas as pd

Method: TypeAlias = Literal["hybrid", "spelling", "encoder"]

PAGES_PER_SHARD = 50


@dataclass(frozen=True)
class Mined:
    workspace: Workspace
    pairs: list[Pair]
    record: dict[str, Any]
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


def _check(settings: dict[str, Any], has_texts: bool) -> None:
    threshold, limit = settings["threshold"], settings["limit"]
    if (threshold is not None and not 0 <= threshold <= 1) or (limit is not None and limit < 1):
        raise InputError("--threshold must lie between 0 and 1, and --limit must be at least 1.")
    if has_texts and limit:
        raise InputError("--limit counts pages, and --texts has none. Leave it out, or shorten the files.")
    if settings["ordered"] and (not has_texts or settings["paper"]):
        raise InputError(
            "--ordered goes with --texts, and not with --paper. On linked pages, order counts as evidence without it."
        )


def _open_source(
    dumps: str | Path | None,
    pages: str | Path | None,
    texts: tuple[str | Path, str | Path] | None,
    fetching: sources.Fetching,
    languages: tuple[Language, Language],
    progress: Progress,
) -> sources.Source:
    named = sum(source is not None for source in (dumps, pages, texts))
    if named > 1:
        raise InputError("Name one source: --dumps DIR, --pages FILE.jsonl or --texts DIALECT STANDARD.")
    if named and replace(fetching, contact=None) != sources.Fetching():
        raise InputError("--date, --mirror, --api and --full-dump are for downloads. Leave them out, or the source.")
    if dumps is not None:
        return sources.Dumps(Path(dumps), *languages)
    if texts is not None:
        return sources.texts((Path(texts[0]), Path(texts[1])))
    return sources.Download(fetching, *languages, progress) if pages is None else sources.pages(Path(pages))


class _Text(NamedTuple):
    """What reading found, in all."""

    shards: int
    pages: int
    dropped_pages: Counter[str]
    words: tuple[Counter[str], Counter[str]]
    tallies: tuple[Tally, Tally]
    sides: sides.Sides


def _read(source: sources.Source, reading: Reading, limit: int | None, passes: Passes) -> tuple[Shards[Shard], _Text]:
    step, languages = "Cutting them into sentences", (reading.dialect, reading.standard)

    def read() -> _Text:
        texts = source.read(limit, passes.progress)
        rules = reading._replace(hidden_namespaces=texts.hidden_namespaces)
        totals = [math.ceil(pages / PAGES_PER_SHARD) for pages in (texts.pairs, texts.unpaired)]
        prose = passes.map("Reading linked pages", read_shard, batched(texts.linked, PAGES_PER_SHARD), totals[0], rules)
        others, whole = batched(texts.others, PAGES_PER_SHARD), Read(dropped_pages=texts.dropped)
        for usage in passes.map("Counting the dialect's other words", count_shard, others, totals[1], rules):
            whole.usage[0].add(usage)
        for part in prose:
            whole.add(part)
        stops = tuple(
            Stops.of(side, reading.standard, u.stops, u.words) for side, u in zip(languages, whole.usage, strict=True)
        )
        shards = passes.map(step, split_shard, prose, len(prose), rules, stops)
        pages, tallies, samples = 0, (Tally(), Tally()), (list[str](), list[str]())
        for shard in shards:
            pages += len(shard.documents)
            for tally, sample, (own, sentences) in zip(tallies, samples, shard.sides(), strict=True):
                tally.add(own)
                sample += sentences[:: len(sentences) * len(shards) // sides.SAMPLE + 1]
        words = whole.usage[0].words, whole.usage[1].words
        return _Text(len(shards), pages, whole.dropped_pages, words, tallies, sides.checked(samples, languages))

    text = passes.once("read", read)
    return passes.finished(step, text.shards), text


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
    default = COSINE_CUT if paper else None if method == "encoder" and not ordered else 0.5
    settings: dict[str, Any] = {
        "method": method,
        "paper": paper,
        "threshold": default if threshold is None else threshold,
        "limit": limit,
        "joins": joins and not paper,
        "ordered": ordered,
    }
    _check(settings, texts is not None)
    target = Workspace(workspace or f"{languages[0].code}-{languages[1].code}")
    target.set_languages(*languages)
    with target.locked():
        origin = target.threshold_origin("mine", settings, threshold is not None)
        fetching = sources.Fetching(contact, date, mirror, api, full_dump)
        source = _open_source(dumps, pages, texts, fetching, languages, progress)
        weights, choice = weights or shipped_weights(), None
        if method != "spelling":
            choice = EncoderChoice(LABSE if encoder is None else encoder, pooling, int8)
            choice.load(progress)
            settings |= {"int8": int8, "precision": choice.precision()}
            if paper and threshold is None and "labse" not in (name := str(choice.describe()["name"])).lower():
                warn(f"The cosine cut of {COSINE_CUT} was chosen for LaBSE. It may suit {name} badly; see --threshold.")
        if before_start:
            before_start()
        key = [target.codes, settings | {"threshold": None}, source.fingerprint(), asdict(weights)]
        key += [choice.fingerprint(), pooling] if choice else []
        with passes_in(target.path, "mine", key, jobs, cluster, progress) as passes:
            mined = _mine(target, source, settings | origin, choice, weights, passes)
        if not keep_shards:
            remove_shards(target.path, "mine")
    if target.has("align") and target.changed_inputs("align") and not keep_shards:
        warn("The lexicon in this workspace was made from an earlier bitext. Run `dialex align` again.")
    return mined


def _selection(run: methods.Run, settings: dict[str, Any], embedder: Embedder | None) -> Selection:
    if settings["ordered"]:
        return in_order(run, embedder, settings["method"] != "encoder", settings["joins"])
    if embedder is None:
        return methods.by_spelling(run)
    if settings["method"] == "hybrid":
        return methods.by_hybrid(run, embedder)
    return (methods.by_paper if settings["paper"] else methods.by_encoder)(run, embedder)


def _start(target: Workspace, text: _Text, settings: dict[str, Any]) -> tuple[LanguagePair, dict[str, bool]]:
    """What is known of the pair, and the verdicts to refit it to."""
    pair = LanguagePair.starting(target.standard, text.words)
    if "threshold_from" not in settings:
        return pair, settled(target, "sentences")
    # The threshold was chosen on the earlier run's scale, so that must stay as it was.
    correction = LanguagePair.stored_in(target, target.standard).calibration.correction
    return replace(pair, calibration=replace(pair.calibration, correction=correction)), {}


def _mine(
    target: Workspace,
    source: sources.Source,
    settings: dict[str, Any],
    choice: EncoderChoice | None,
    weights: Weights,
    passes: Passes,
) -> Mined:
    reading = Reading(
        target.dialect,
        target.standard,
        source.form,
        settings["paper"],
        joins=settings["joins"],
        ordered=settings["ordered"],
    )
    shards, text = _read(source, reading, settings["limit"], passes)
    for doubt in text.sides.doubts:
        warn(doubt)
    (pair, verdicts), tallies = _start(target, text, settings), text.tallies
    sieve = Sieve.of(target.standard, text.words, text.sides.own_languages)
    run = methods.Run(shards, pair, sieve, weights, settings["threshold"], verdicts, passes)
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
    record: dict[str, Any] = {
        "settings": settings | {"threshold": run.threshold},
        "calibrated": settings["method"] != "encoder" and (run.pair.calibration.is_fitted or bool(run.pair.encoding)),
        "estimated_precision": None,
        **({"margin_odds": dict(zip(("even", "slope"), run.margin_odds, strict=True))} if run.margin_odds else {}),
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
    pairs, record = cut_bitext(record, candidates, target)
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
