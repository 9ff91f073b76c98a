"""`evaluate`: how much worse do systems translate a dialect than its standard? After CODET and AraBench."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from dialex import __version__
from dialex.errors import InputError, noted_warnings, noting_warnings, warn
from dialex.formats.arguments import listed, public
from dialex.formats.datasets.segments import Dataset
from dialex.formats.tables.in_memory import File, as_paths, check_order
from dialex.formats.writing.files import describe_file
from dialex.mt import comparing, kept
from dialex.mt.data.choosing import Choice, Chosen, all_data, narrowed
from dialex.mt.data.direction import as_given, turned
from dialex.mt.data.maps import read_map
from dialex.mt.data.splitting import marks, unseen
from dialex.mt.data.views import COVERAGE
from dialex.mt.dialectness import levels
from dialex.mt.scoring.choosing import metrics_for
from dialex.mt.scoring.dialect_share import DialectTest
from dialex.mt.scoring.intervals import PSEUDO, Index, Row, Scorer
from dialex.mt.scoring.metrics import MetricName
from dialex.mt.scoring.resampling import RESAMPLES
from dialex.mt.scoring.summary import Summary, weaknesses
from dialex.mt.systems.chat import CONCURRENCY, RETRIES
from dialex.mt.systems.external import TIMEOUT, Hypotheses, write_source_table
from dialex.mt.systems.glossary import Glossary
from dialex.mt.systems.huggingface import Model
from dialex.mt.systems.learning import pairs_of, training_of
from dialex.mt.systems.lineup import Lineup
from dialex.mt.systems.requests import Step
from dialex.mt.systems.rewriting import held_out_normalizer
from dialex.mt.systems.runs import Run, reference_owner, requests, run_called, translate, with_steps
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.text.normal import clean
from dialex.workspace.folder import Workspace
from dialex.workspace.records import frame_of, frame_of_rows

if TYPE_CHECKING:
    import pandas as pd

CONSISTENCY = (
    "A pseudo-reference measures consistency, not quality: a system that always says the same gets 100. "
    "Compare systems only against gold or one shared pseudo-reference (--reference-system)."
)
_PARALLEL = ("data", "standard", "reference", "references", "hypotheses", "standard_hypotheses")
_OF_TESTS = "kind metric corpus system variety first second n difference gap_closed p p_holm"
_OF_REGIONS = "system level region metric n score low high against varieties"
_SHOWN = 6


@dataclass(frozen=True)
class Evaluation(Result):
    record: dict[str, Any]
    """What `--json` prints. docs/evaluation.md explains each key."""
    sentences: list[Row]
    """Each system's translation of each segment, with its scores."""
    map: dict[str, Any] | None
    workspace: Workspace | None
    read: dict[str, str | None]
    inputs: list[Path]
    segments: list[str] = field(default_factory=list)
    """By which a later run knows the sentences again."""

    @property
    def results(self) -> "pd.DataFrame":
        return frame_of_rows(self.record["results"])

    @property
    def overall(self) -> "pd.DataFrame":
        """Each language's dialects pooled."""
        return _frame(self.record["overall"], list(self.record["results"][0]))

    @property
    def regions(self) -> "pd.DataFrame":
        return _frame(self.record["regions"], _OF_REGIONS.split())

    @property
    def tests(self) -> "pd.DataFrame":
        """With the earlier runs' systems, so that the p-values are those that mark the table."""
        return _frame(comparing.compared(self.record)["tests"], _OF_TESTS.split())

    def _findings(self) -> list[str]:
        rows = self.record["overall"] or self.record["results"]
        lines = [
            f"{row['metric']} {row['score']:z.1f} ({row['low']:z.1f}–{row['high']:z.1f})"
            f"{', collapsed,' * row['collapsed']} against {row['against']}"
            f": {row['system']} on {row['variety']} {row['corpus']}".rstrip()
            for row in rows[:_SHOWN]
        ]
        return lines + [f"and {len(rows) - _SHOWN:,} more"] * (len(rows) > _SHOWN)


def _frame(rows: Sequence[Row], columns: Sequence[str]) -> "pd.DataFrame":
    """It has its columns even with no rows, so that a query still works."""
    return frame_of_rows(rows) if rows else frame_of([], columns)


def _held_out(chosen: Chosen, choice: Choice, trained: Set[str], progress: Progress) -> tuple[Dataset, dict[str, Step]]:
    """Without all that a model, the normaliser or the glossary has learnt from. Also gives those two."""
    dataset, steps = chosen.dataset, dict[str, Step]()
    if choice.normalize or choice.glossary:
        training = training_of(chosen, choice, progress)
        rest = unseen(as_given(dataset), marks(training.segments))
        dataset = turned(rest) if dataset.into_dialect else rest
        if choice.normalize:
            steps["normalize"] = held_out_normalizer(training, chosen, choice, progress)
        if choice.glossary:
            steps["glossary"] = Glossary(training, int(dataset.into_dialect), choice.examples)
            warn(f"The glossary was learnt afresh from {training}, none of which is evaluated.")
    dataset = unseen(dataset, trained) if trained else dataset
    if (left := len(dataset.segments)) < (total := len(chosen.dataset.segments)):
        warn(
            f"Only {left:,} of the {total:,} sentences are held out from learning, and can be scored. See --test-share."
        )
    return narrowed(dataset, choice), steps


@public
def write_sources(
    path: str | Path,
    data: File | None = None,
    *,
    encoding: str | None = None,
    progress: Progress = silent,
    **flags: Any,
) -> int:
    """Write a table of what `evaluate` would have translated with these `flags`. Returns the number of rows."""
    choice = Choice(data, **flags)
    chosen = all_data(choice, may_test=True)
    if chosen.dataset.kind == "references":
        raise InputError("--reference goes with DATA. Name the dialect's file or folder.")
    dataset, steps = _held_out(chosen, choice, set(), progress)
    found = [requests(dataset, choice, step) for step in (None, *steps.values())]
    texts = dict.fromkeys(request.text for side in (0, 1) for sides in found for request in sides[side] if request)
    write_source_table(Path(path), list(texts), dataset.files)
    return len(texts)


def _check_twins(runs: Sequence[Run], shared: Run | None, dataset: Dataset) -> None:
    for owner in (reference_owner(run, shared) for run in runs if not all(v.has_gold for v in dataset.varieties)):
        if isinstance(owner, Run) and isinstance(owner.system, Hypotheses) and not owner.system.has_twins:
            raise InputError(
                f"There is no gold, so {owner.name} is scored against its translation of the standard. Give that with "
                "--standard-hypotheses FILE, or give --reference FILE."
            )


def _dialect_test(chosen: Chosen) -> DialectTest | None:
    if not chosen.dataset.into_dialect:
        return None
    known = pairs_of(chosen.own_workspace) if chosen.own_workspace else []
    return DialectTest([*as_given(chosen.dataset).segments, *chosen.dataset.training, *known])


def _settings(choice: Choice, average: str, shared: Run | None, dataset: Dataset) -> Row:
    settings: Row = {"to": choice.to, "view": choice.view, "average": average, "limit": choice.limit}
    settings |= {"coverage": (choice.coverage or COVERAGE) if choice.view == "nearly-common" else None}
    settings |= {"judged_only": choice.judged_only, "reference_system": shared and shared.name, "seed": choice.seed}
    if dataset.kind == "workspace" and not choice.judged_only:
        settings["pairs"] = kept.PAIRS
    is_split = (choice.normalize or choice.glossary) and not dataset.training
    settings |= {"normalize": choice.normalize, "test_share": choice.test_share if is_split else None}
    return settings | {"glossary": choice.glossary, "examples": choice.examples, "into_dialect": dataset.into_dialect}


def _signatures(summary: Summary, runs: Sequence[Run], settings: Row) -> Row:
    counts = {1 + len(segment.others) for segment in summary.index.segments}
    signatures = {metric.name: metric.signature(min(counts) if len(counts) == 1 else -1) for metric in summary.metrics}
    own = (
        f"dialex|norm:NFC|view:{settings['view']}|average:{settings['average']}|bs:{RESAMPLES}|seed:{settings['seed']}"
    )
    own += (
        "|into:dialect" * settings["into_dialect"]
        + f"|glossary:yes|examples:{settings['examples']}" * settings["glossary"]
    )
    if pairs := "judged" if settings["judged_only"] else settings.get("pairs"):
        own += f"|pairs:{pairs}"
    parts = [*(f"{name}|{signature}" for name, signature in signatures.items()), f"{own}|version:{__version__}"]
    parts += dict.fromkeys(run.facts["signature"] for run in runs if "signature" in run.facts)
    return {"signature": " ".join(parts), "signatures": signatures}


@public
@noting_warnings()
def evaluate(
    data: File | None = None,
    *,
    models: str | Sequence[str] = (),
    chats: str | Sequence[str] = (),
    commands: str | Sequence[str] = (),
    functions: Callable[..., Any] | Sequence[Callable[..., Any]] = (),
    translations: File = (),
    hypotheses: File = (),
    standard_hypotheses: File = (),
    names: str | Sequence[str] = (),
    endpoint: str | None = None,
    api_key_env: str | None = None,
    prompt: str | None = None,
    system_prompt: str | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    chat_options: Mapping[str, Any] | None = None,
    trim_preambles: bool = False,
    concurrency: int = CONCURRENCY,
    retries: int = RETRIES,
    beams: int | None = None,
    batch_size: int | None = None,
    batched: bool = False,
    jsonl: bool = False,
    timeout: float = TIMEOUT,
    system_version: str | None = None,
    fresh: bool = False,
    metrics: MetricName | Sequence[MetricName] = (),
    comet_model: str | None = None,
    with_source: bool = False,
    reference_system: str | None = None,
    average: Literal["corpus", "sentences"] = "corpus",
    map: str | Path | None = None,
    run: str | None = None,
    alone: bool = False,
    encoding: str | None = None,
    progress: Progress = silent,
    **flags: Any,
) -> Evaluation:
    """Translate and score `data`, or the workspace's bitext. The arguments are the flags; `Choice` has those that
    choose the data. Nothing is written but the cache: `write_evaluation` saves the result."""
    arguments = dict(locals())
    check_order({f"`{name}`": (arguments | flags).get(name) for name in _PARALLEL})
    choice, lineup = Choice(data, **flags), Lineup.of(arguments)
    if average not in ("corpus", "sentences"):
        raise InputError("--average is corpus or sentences.")
    chosen = all_data(choice, may_test=True)
    named, runs = lineup.runs(chosen.dataset, choice.seed, progress)
    shared = None if reference_system is None else run_called(reference_system, named)
    _check_twins(runs, shared, chosen.dataset)
    trained = {mark for one in runs if isinstance(one.system, Model) for mark in one.system.trained_on}
    dataset, steps = _held_out(chosen, choice, trained, progress)
    runs = with_steps(runs, steps)
    regions = (region for variety in dataset.varieties for region in variety.regions.items())
    outlines = read_map(Path(map), regions, (variety.name for variety in dataset.varieties)) if map else None
    dialectness = levels(as_given(dataset), as_paths(choice.vocabulary), whole=as_given(chosen.dataset))
    made = metrics_for(listed(metrics), chosen, choice.to, comet_model, with_source, fresh, progress)

    translate(runs, dataset, choice, fresh, progress)
    index, level = Index(dataset), {row["variety"]: row["level"] for row in dialectness}
    gold = [segment.reference for segment in index.segments if segment.reference]
    used = made(gold or [twin for one in runs for twin in reference_owner(one, shared).standard if twin])
    scorer = Scorer(index, choice.view == "draws", choice.seed)
    summary = Summary(index, used, scorer, shared, average == "sentences", level, _dialect_test(chosen), progress)
    measured, settings = [summary.measured(one) for one in runs], _settings(choice, average, shared, dataset)
    given = [path for one in runs if isinstance(one.system, Hypotheses) for path in one.system.files]
    inputs = [*dataset.files, *lineup.translations, *given, *as_paths(choice.vocabulary), *as_paths(map)]
    record = _signatures(summary, runs, settings) | {
        "caveat": CONSISTENCY if any(part.against == PSEUDO for part in index.parts) else None,
        "settings": settings,
        "source_languages": sorted({choice.source_of(variety) for variety in dataset.varieties} - {""}),
        "systems": [one.describe() for one in runs],
        "data": {"kind": dataset.kind, "varieties": len(dataset.varieties), "segments": len(index.segments)},
        "inputs": [describe_file(path) for path in dict.fromkeys(inputs)],
        "content_filter": chosen.content_filter,
        "dropped": dict((+dataset.dropped).most_common()),
        "skipped": dataset.skipped,
        "regions_of": {variety.name: variety.regions for variety in dataset.varieties if variety.regions},
        "dialectness": dialectness,
    }
    record |= summary.scores(measured) | {"tests": summary.tests(measured, between_varieties=True)}
    record |= summary.findings(measured, chosen.workspace)
    for weakness in weaknesses(record):
        warn(weakness)
    record["warnings"] = noted_warnings()
    earlier = kept.kept_in(kept.folders_of(chosen.workspace))
    record["run"] = kept.place(record, clean(run or ""), comparing.digest_of(runs, index, settings), earlier)
    record |= comparing.comparison(record, measured, [] if alone else earlier, summary)
    sentences, keys = summary.sentences(measured), comparing.segment_keys(index)
    return Evaluation(record, sentences, outlines, chosen.workspace, chosen.read, inputs, keys)
