"""`mine`: from a source of linked texts to a workspace's bitext."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from dialex.errors import InputError, WorkspaceError, warn
from dialex.formats.arguments import public
from dialex.formats.tables.in_memory import File
from dialex.mining.job import Job, Outcome, finds_order, mined
from dialex.mining.texts.paper import COSINE_CUT
from dialex.mining.texts.sources import Fetching, open_source
from dialex.mining.vectors.embedding import Embedder
from dialex.mining.weights import Weights, shipped_weights
from dialex.neural.encoders import Encoder, Pooling
from dialex.neural.loading import LABSE
from dialex.parallel.shards import passes_in, remove_shards
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.text.languages import language
from dialex.workspace.collection import Collection
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.manifest import LIST_KIND, MineRecord, MineSettings, Source, scale_of
from dialex.workspace.names import CANDIDATES, GIVEN, MADE_FILES
from dialex.workspace.naming import Credit, named, source_for
from dialex.workspace.records import Pair, frame_of_pairs
from dialex.workspace.settings import carry_settings, held_threshold
from dialex.workspace.storing.store import check_free

if TYPE_CHECKING:
    import pandas as pd

Method: TypeAlias = Literal["hybrid", "spelling", "encoder"]


@dataclass(frozen=True)
class Mined(Result):
    workspace: Workspace
    pairs: list[Pair]
    record: MineRecord
    """What the manifest says of this run: settings, models, inputs, counts, and what was dropped."""
    name: str = ""
    """The source's. The pairs and the record are its own; with `add`, the workspace has others too."""

    @property
    def bitext(self) -> "pd.DataFrame":
        return frame_of_pairs(self.pairs)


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


def _check(settings: MineSettings, has_texts: bool) -> None:
    if not 0 <= settings["threshold"] <= 1 or (settings["limit"] is not None and settings["limit"] < 1):
        raise InputError("--threshold must lie between 0 and 1, and --limit must be at least 1.")
    if has_texts and settings["limit"]:
        raise InputError("--limit counts pages, and --texts has none. Leave it out, or shorten the files.")
    if settings["ordered"] and (not has_texts or settings["paper"]):
        raise InputError(
            "--ordered goes with --texts, and not with --paper. On linked pages, order counts as evidence without it."
        )


def _other_scale(job: Job, added: Source) -> str:
    """Why the job can't be added to the workspace's other sources; empty if it can."""
    for source in job.target.sources:
        is_other = "mined" in source and source["name"].casefold() != added["name"].casefold()
        if is_other and (scale := scale_of(source["mined"]["settings"])) != scale_of(job.settings):
            return f"The source {source['name']} was mined with {scale}, whose scores are on another scale"
    return ""


def _in_order(job: Job, source: Source, add: bool) -> Job:
    ordered = job._replace(settings=job.settings | {"ordered": True})
    if add and (cause := _other_scale(ordered, source)) and not _other_scale(job, source):
        warn(f"{cause} than those of texts in order, so their order goes unused. Mine them into another workspace.")
        return job
    return ordered


def _settled(job: Job, source: Source, add: bool) -> Job:
    """With the earlier threshold, where that holds."""
    if add and (cause := _other_scale(job, source)):
        raise WorkspaceError(
            f"{cause}, and one threshold cuts all. Mine this one in the same way, or into another workspace."
        )
    held = held_threshold(job.target.settings("mine"), job.settings, not job.has_default_threshold, add)
    return job._replace(settings=job.settings | held, has_default_threshold=job.has_default_threshold and not held)


@public
def mine(
    dialect: str,
    standard: str,
    *,
    dumps: str | Path | None = None,
    pages: File | None = None,
    texts: tuple[File, File] | None = None,
    workspace: Where = None,
    method: Method | None = None,
    encoder: str | Encoder | None = None,
    pooling: Pooling | None = None,
    threshold: float | None = None,
    paper: bool = False,
    limit: int | None = None,
    joins: bool = True,
    ordered: bool | None = None,
    int8: bool | None = None,
    contact: str | None = None,
    date: str | None = None,
    mirror: str | None = None,
    api: str | None = None,
    full_dump: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    add: bool = False,
    name: str | None = None,
    licence: str | None = None,
    citation: str | None = None,
    encoding: str | None = None,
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
    method = settled_method(method, paper, encoder is not None or pooling is not None or bool(int8))
    cut = threshold if threshold is not None else COSINE_CUT if paper else 0.5
    settings = MineSettings(
        method=method, paper=paper, threshold=cut, limit=limit, joins=joins and not paper, ordered=bool(ordered)
    )
    _check(settings, bool(texts))
    target = Workspace(workspace or f"{languages[0].code}-{languages[1].code}")
    target.set_languages(*languages)
    check_free(target.path, [name for name in MADE_FILES if name != GIVEN])
    with target.locked():
        opened = open_source(languages, dumps, pages, texts, Fetching(contact, date, mirror, api, full_dump), progress)
        collection, credit = Collection(target), Credit(name, licence, citation)
        versions = collection.make_room(True, add, lambda source: add or source["kind"] != LIST_KIND)
        source, version = source_for(opened.as_input(target), credit, target.path, versions, collection.sources)
        job = Job(target, opened, settings, threshold is None, None, weights or shipped_weights())
        may_be_ordered = ordered is None and bool(texts) and not paper
        job = job if may_be_ordered else _settled(job, source, add)
        if method != "spelling":
            job = job.with_encoder(LABSE if encoder is None else encoder, pooling, int8, progress)
        if method != "encoder":
            job = job.with_word_lists(collection.sources)
        if add and version and weights is None and not may_be_ordered:
            job = job.carrying_on(version)
        if before_start:
            before_start()
        with passes_in(target.path, "mine", job.key(), jobs, cluster, progress) as passes:
            embedder = Embedder(job.encoder, passes) if job.encoder else None
            if may_be_ordered:
                job = _settled(_in_order(job, source, add) if finds_order(job, passes, embedder) else job, source, add)
            result = _stored(target, collection, source, mined(job, passes, embedder), add)
        if not keep_shards:
            remove_shards(target.path, "mine")
    if target.has("align") and target.changed_inputs("align") and not keep_shards:
        warn("The lexicon in this workspace was made from earlier sources. Run `dialex align` again.")
    return result


def _stored(target: Workspace, collection: Collection, source: Source, outcome: Outcome, add: bool) -> Mined:
    settings = outcome.record["settings"]
    collection.put(source | {"mined": outcome.record}, outcome.candidates, outcome.files)
    collection.stage()
    if add:
        carry_settings(target)
    target.save()
    collection.tell_what_went()
    bitext = target.pairs()
    if not (pairs := [pair for pair in bitext if pair.source == source["name"]]):
        result = "the source adds nothing" if bitext else "the bitext is empty"
        warn(f"No pair reached the threshold of {settings['threshold']}, so {result}. {CANDIDATES} has the best ones.")
    return Mined(target, pairs, (named(source["name"], target.sources) or source)["mined"], source["name"])
