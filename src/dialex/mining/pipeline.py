"""`mine`: from a source of linked texts to a workspace's bitext."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from dialex.encoders import Encoder, Pooling
from dialex.errors import InputError, warn
from dialex.files import as_json, tsv
from dialex.languages import Language, language
from dialex.mining import methods, sources
from dialex.mining.cutting import cut_bitext
from dialex.mining.documents import Reading, Shard, count_shard, read_shard
from dialex.mining.embedding import Embedder, EncoderChoice
from dialex.mining.paper import COSINE_CUT
from dialex.mining.untranslated import Vocabularies
from dialex.mining.weights import Weights, shipped_weights
from dialex.models import LABSE
from dialex.progress import Progress, batched, silent
from dialex.records import Pair, frame_of
from dialex.shards import Passes, Shards, passes_in, remove_shards
from dialex.workspace import BITEXT, CANDIDATES, FREQUENCIES, LEARNT, Where, Workspace

if TYPE_CHECKING:
    import pandas as pd

Method: TypeAlias = Literal["hybrid", "spelling", "encoder"]

PAGES_PER_SHARD = 50
_THRESHOLDS = {"hybrid": 0.5, "spelling": 0.5, "encoder": 0.53}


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


def warn_if_uncalibrated(weights: Weights, dialect: Language, standard: Language) -> None:
    if not weights.are_calibrated_for(dialect, standard):
        warn(
            f"The score is uncalibrated for {dialect.code}-{standard.code}: its weights were fitted on "
            f"{' and '.join(weights.fitted_on)}. It ranks pairs, but it is no probability here."
        )


def _read(
    source: sources.Source, reading: Reading, limit: int | None, passes: Passes
) -> tuple[Shards[Shard], int, Shard]:
    """The shards of documents, the number of pages in them, and their tallies added up."""
    step = "Reading linked pages"

    def read() -> tuple[int, int, Shard]:
        texts = source.read(limit, passes.progress)
        rules = reading._replace(hidden_namespaces=texts.hidden_namespaces)
        totals = [math.ceil(pages / PAGES_PER_SHARD) for pages in (texts.pairs, texts.unpaired)]
        shards = passes.map(step, read_shard, batched(texts.linked, PAGES_PER_SHARD), totals[0], rules)
        others = batched(texts.others, PAGES_PER_SHARD)
        whole, pages = Shard(dropped_pages=texts.dropped), 0
        for words in passes.map("Counting the dialect's other words", count_shard, others, totals[1], rules):
            whole.dialect.words.update(words)
        for shard in shards:
            whole.dialect.add(shard.dialect)
            whole.standard.add(shard.standard)
            whole.dropped_pages.update(shard.dropped_pages)
            pages += len(shard.documents)
        return len(shards), pages, whole

    total, pages, whole = passes.once("read", read)
    return passes.finished(step, total), pages, whole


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
    if (threshold is not None and not 0 <= threshold <= 1) or (limit is not None and limit < 1):
        raise InputError("--threshold must lie between 0 and 1, and --limit must be at least 1.")
    if texts and limit:
        raise InputError("--limit counts pages, and --texts has none. Leave it out, or shorten the files.")
    cut = threshold if threshold is not None else COSINE_CUT if paper else _THRESHOLDS[method]
    settings: dict[str, Any] = {
        "method": method,
        "paper": paper,
        "threshold": cut,
        "limit": limit,
        "joins": joins and not paper,
    }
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
        if method != "encoder":
            warn_if_uncalibrated(weights, *languages)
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


def _mine(
    target: Workspace,
    source: sources.Source,
    settings: dict[str, Any],
    choice: EncoderChoice | None,
    weights: Weights,
    passes: Passes,
) -> Mined:
    languages, cut = (target.dialect, target.standard), settings["threshold"]
    reading = Reading(*languages, source.form, settings["paper"], joins=settings["joins"])
    shards, pages, whole = _read(source, reading, settings["limit"], passes)
    tallies = whole.dialect, whole.standard
    run = methods.Run(shards, languages[1], Vocabularies.of(tallies[0].words, tallies[1].words), weights, cut, passes)
    if choice is None:
        selection = methods.by_spelling(run, whole.dialect.kept)
    else:
        embedder = Embedder(choice, passes)
        if settings["method"] == "hybrid":
            selection = methods.by_hybrid(run, whole.dialect.kept, embedder)
        else:
            selection = (methods.by_paper if settings["paper"] else methods.by_encoder)(run, embedder)
        share = embedder.embedded / max(sum(tally.sentences for tally in tallies), 1)
        run.counts |= {"embedded": embedder.embedded, "embedded_share": round(share, 4)}
    candidates = selection.finish()
    counts = {"pages": pages, "dialect_sentences": tallies[0].sentences, "standard_sentences": tallies[1].sentences}
    record: dict[str, Any] = {
        "settings": settings,
        "calibrated": settings["method"] != "encoder" and weights.are_calibrated_for(*languages),
        "models": {"encoder": choice.describe()} if choice else {},
        "source": source.kind,
        "inputs": source.inputs,
        "counts": counts | {"candidates": len(candidates), **run.counts},
        "dropped": {
            "pages": dict(_by_count(whole.dropped_pages)),
            "dialect_sentences": dict(_by_count(tallies[0].dropped + selection.dropped)),
            "standard_sentences": dict(_by_count(tallies[1].dropped)),
        },
    }
    pairs, record = cut_bitext(record, candidates, target)
    if not pairs:
        warn(f"No pair reached the threshold of {cut}, so the bitext is empty. {CANDIDATES} has the best ones.")
    learnt = (run.learnt.to_json() if run.learnt else {}) | {"cosine": run.calibration and asdict(run.calibration)}
    files = {BITEXT: tsv(Pair._fields, pairs), CANDIDATES: tsv(Pair._fields, candidates), LEARNT: as_json(learnt)}
    for name, tally in zip(FREQUENCIES.values(), tallies, strict=True):
        files[name] = tsv(["word", "count"], _by_count(tally.words))
    target.commit("mine", record, files)
    return Mined(target, pairs, record)
