"""`evaluate`: how much worse do systems translate a dialect than its standard? After CODET and AraBench."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from dialex import __version__
from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.in_memory import File, as_paths
from dialex.formats.segments import Dataset
from dialex.formats.writing import describe_file
from dialex.mt.data.choosing import Choice, Chosen, all_data, narrowed
from dialex.mt.data.maps import read_map
from dialex.mt.data.splitting import unseen
from dialex.mt.data.views import COVERAGE
from dialex.mt.dialectness import levels
from dialex.mt.scoring import diagnostics
from dialex.mt.scoring.comet import COMET, Comet
from dialex.mt.scoring.comparisons import paired_tests
from dialex.mt.scoring.intervals import PSEUDO, Index, Measured, Part, Row, Scorer, measure, rounded
from dialex.mt.scoring.metrics import Bleu, Chrf, Metric, MetricName
from dialex.mt.scoring.resampling import RESAMPLES
from dialex.mt.systems.external import TIMEOUT, Command, System, Translations, write_source_table
from dialex.mt.systems.huggingface import NLLB, Model
from dialex.mt.systems.rewriting import held_out_normalizer
from dialex.mt.systems.runs import (
    Run,
    named_runs,
    reference_owner,
    run_called,
    sources,
    translate,
    with_bases,
    with_step,
)
from dialex.progress import Progress, silent, tracked
from dialex.text.codes import typed_tag
from dialex.text.normal import word_key
from dialex.workspace.folder import Workspace
from dialex.workspace.records import frame_of_rows

if TYPE_CHECKING:
    import pandas as pd

_FEW_UNITS = 20

CONSISTENCY = (
    "A pseudo-reference measures consistency, not quality: a system that always says the same gets 100. "
    "Compare systems only against gold or one shared pseudo-reference (--reference-system)."
)


@dataclass(frozen=True)
class Evaluation:
    record: dict[str, Any]
    """What `--json` prints. docs/evaluation.md explains each key."""
    sentences: list[Row]
    """Each system's translation of each segment, with its scores."""
    map: dict[str, Any] | None
    workspace: Workspace | None
    read: dict[str, str | None]
    inputs: list[Path]

    @property
    def results(self) -> "pd.DataFrame":
        return frame_of_rows(self.record["results"])


def _chosen(
    chosen: Chosen, choice: Choice, trained: Set[str], progress: Progress
) -> tuple[Chosen, Callable[[str], str] | None]:
    """Without all that a model or the normaliser has learnt from. Also gives that normaliser."""
    rewrite, learnt = held_out_normalizer(chosen, choice, progress) if choice.normalize else (None, set())
    dataset = unseen(chosen.dataset, learnt | trained) if learnt or trained else chosen.dataset
    if (left := len(dataset.segments)) < (total := len(chosen.dataset.segments)):
        warn(
            f"Only {left:,} of the {total:,} sentences are held out from learning, and can be scored. See --test-share."
        )
    return replace(chosen, dataset=narrowed(dataset, choice)), rewrite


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
    chosen, rewrite = _chosen(all_data(choice, progress), choice, set(), progress)
    found = [sides for step in (str, rewrite or str) for sides in sources(chosen.dataset, choice, step).values()]
    texts = dict.fromkeys(text for side in ("standard", "dialect") for sides in found for text in sides[side])
    write_source_table(Path(path), list(texts), chosen.dataset.files)
    return len(texts)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _metrics(names: list[str], target: str, comet_model: str | None, with_source: bool, *rest: Any) -> list[Metric]:
    if unknown := set(names) - set(get_args(MetricName)):
        raise InputError(f"There is no metric {min(unknown)!r}. Choose from {', '.join(get_args(MetricName))}.")
    if (with_source or comet_model) and "comet" not in names:
        raise InputError("--with-source and --comet-model are for COMET. Add --metric comet.")
    return [
        Bleu(target)
        if name == "bleu"
        else Chrf()
        if name == "chrf"
        else Comet(comet_model or COMET, with_source, *rest)
        for name in dict.fromkeys(names or ["bleu", "chrf"])
    ]


def _map(path: Path, dataset: Dataset) -> dict[str, Any]:
    names: dict[str, set[str]] = {}
    for variety in dataset.varieties:
        for level, region in variety.regions.items():
            names.setdefault(level, set()).add(region)
    return read_map(path, names | {"variety": {variety.name for variety in dataset.varieties}})


@public
def evaluate(
    data: File | None = None,
    *,
    models: str | Sequence[str] = (),
    commands: str | Sequence[str] = (),
    translations: File = (),
    names: str | Sequence[str] = (),
    prompt: str | None = None,
    beams: int | None = None,
    batch_size: int | None = None,
    jsonl: bool = False,
    timeout: float = TIMEOUT,
    fresh: bool = False,
    metrics: MetricName | Sequence[MetricName] = (),
    comet_model: str | None = None,
    with_source: bool = False,
    reference_system: str | None = None,
    average: Literal["corpus", "sentences"] = "corpus",
    map: str | Path | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
    **flags: Any,
) -> Evaluation:
    """Translate and score `data`, or the workspace's bitext. The arguments are the flags; `Choice` has those that
    choose the data. Nothing is written but the cache: `write_evaluation` saves the result."""
    choice = Choice(data, **flags)
    if any(number is not None and number <= 0 for number in (beams, batch_size, timeout)):
        raise InputError("--beams, --batch-size and --timeout must be above 0.")
    if average not in ("corpus", "sentences"):
        raise InputError("--average is corpus or sentences.")
    chosen = all_data(choice, progress)
    others: list[System] = [Command(command, jsonl, timeout, batch_size) for command in _listed(commands)]
    tables = as_paths(translations, ["source", "translation"])
    others += [Translations(path) for path in tables]
    load = partial(Model, prompt=prompt, beams=beams, batch_size=batch_size, progress=progress)
    runs = named_runs(
        [*(load(name) for name in _listed(models) or ([] if others else [NLLB])), *others], _listed(names)
    )
    shared = None if reference_system is None else run_called(reference_system, runs)
    runs = with_bases(runs, load)
    trained = {mark for run in runs if isinstance(run.system, Model) for mark in run.system.trained_on}
    whole = chosen.dataset
    chosen, rewrite = _chosen(chosen, choice, trained, progress)
    dataset, runs = chosen.dataset, with_step(runs, rewrite) if rewrite else runs
    outlines = _map(Path(map), dataset) if map else None
    dialectness = levels(dataset, as_paths(choice.vocabulary), whole=whole)
    used = _metrics(_listed(metrics), typed_tag(choice.to), comet_model, with_source, fresh, progress)

    translate(runs, dataset, choice, fresh, progress)
    index = Index(dataset)
    progress("Counting matches", 0, None)
    measured = [
        [measure(run, reference_owner(run, shared), metric, index, average == "sentences") for run in runs]
        for metric in used
    ]
    settings: Row = {"to": choice.to, "view": choice.view, "average": average, "limit": choice.limit}
    settings |= {"coverage": (choice.coverage or COVERAGE) if choice.view == "nearly-common" else None}
    settings |= {"judged_only": choice.judged_only, "reference_system": shared and shared.name, "seed": choice.seed}
    settings |= {"normalize": choice.normalize, "test_share": choice.test_share if choice.normalize else None}
    signatures = {metric.name: metric.signature() for metric in used}
    own = f"norm:NFC|view:{choice.view}|average:{average}|bs:{RESAMPLES}|seed:{choice.seed}|version:{__version__}"
    inputs = [*dataset.files, *tables, *as_paths(choice.vocabulary), *as_paths(map)]
    record = {
        "signature": " ".join(f"{name}|{signature}" for name, signature in (signatures | {"dialex": own}).items()),
        "signatures": signatures,
        "caveat": CONSISTENCY if any(part.against == PSEUDO for part in index.parts) else None,
        "settings": settings,
        "source_languages": sorted({choice.source_of(variety) for variety in dataset.varieties} - {""}),
        "systems": [run.describe() for run in runs],
        "data": {"kind": dataset.kind, "varieties": len(dataset.varieties), "segments": len(index.segments)},
        "inputs": [describe_file(path) for path in dict.fromkeys(inputs)],
        "content_filter": chosen.content_filter,
        "dropped": dict((+dataset.dropped).most_common()),
        "skipped": dataset.skipped,
        "dialectness": dialectness,
    }
    record |= _scores(measured, index, Scorer(index, choice.view == "draws", choice.seed), dialectness, progress)
    record |= _findings(measured, index, chosen.workspace)
    return Evaluation(record, _sentences(measured, index), outlines, chosen.workspace, chosen.read, inputs)


def _scores(
    measured: list[list[Measured]], index: Index, scorer: Scorer, dialectness: list[Row], progress: Progress
) -> Row:
    level = {row["variety"]: row["level"] for row in dialectness}

    def rows(parts: list[Part], what: str) -> list[Row]:
        found = []
        for of_run in zip(*measured, strict=True):
            run, owner = of_run[0].run, of_run[0].owner
            for part in tracked(parts, f"Scoring {run.name} {what}", len(parts), progress):
                facts = diagnostics.output_facts(run, owner, index, part)
                facts["dialectness"] = level.get(part.name) if part.variety else None
                facts["is_standard"] = bool(part.variety and part.variety.is_standard)
                found += [scorer.result(one, part) | facts for one in of_run]
        return found

    results = rows(index.parts, "by variety")
    if few := sorted({row["variety"] for row in results if row["units"] < _FEW_UNITS}):
        warn(f"Under {_FEW_UNITS} pages or distinct sentences, intervals are too narrow: {_some(few)}.")
    for one in measured[0]:
        _warn_of_faults(one.run, [r for r in results if (r["system"], r["metric"]) == (one.run.name, one.metric)])
    return {
        "results": results,
        "overall": rows(index.wholes, "overall"),
        "regions": [row for of_metric in measured for one in of_metric for row in scorer.regions(one)],
        "correlations": diagnostics.correlations(results),
        "tests": [row for of_metric in measured for row in paired_tests(index, of_metric)],
    }


def _some(names: list[str]) -> str:
    return "; ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")


def _warn_of_faults(run: Run, results: list[Row]) -> None:
    if collapsed := [row["variety"] for row in results if row["collapsed"]]:
        warn(
            f"The output of {run.name} has collapsed on {_some(collapsed)}: it, or its pseudo-reference, says the "
            "same for different sentences. These scores mean nothing."
        )
    if empty := sum(row["empty"] for row in results):
        warn(f"{run.name} gave {empty} empty translations. They score 0 and stay in.")
    if empty := sum(row["empty_references"] for row in results):
        warn(f"{empty} pseudo-references for {run.name} are empty. Their sentences score 0 and stay in.")


def _findings(measured: list[list[Measured]], index: Index, workspace: Workspace | None) -> Row:
    # A sentence's BLEU is too coarse to rank sentences by, so it is the last choice.
    finest = max(measured, key=lambda of_metric: get_args(MetricName).index(of_metric[0].metric))
    entries = workspace.entries() if workspace and workspace.has("align") and workspace.step("align") else []
    forms = {word_key(entry.dialect): entry.standard for entry in sorted(entries, key=lambda e: (e.count, e.score))}
    places = diagnostics.dialect_words(index)
    return {
        "worst_examples": [row for one in finest for row in diagnostics.worst_examples(one, index)],
        "costly_words": [row for one in finest for row in diagnostics.costly_words(one, index, places, forms)],
    }


def _sentences(measured: list[list[Measured]], index: Index) -> list[Row]:
    rows = []
    for of_run in zip(*measured, strict=True):
        run, references = of_run[0].run, of_run[0].references
        for part in index.parts:
            for n in part.positions.tolist():
                row = {"system": run.name, "variety": part.name, "dialect": index.segments[n].dialect}
                row |= {
                    "standard": index.segments[n].standard,
                    "translation": run.dialect[n],
                    "reference": references[n],
                }
                rows.append(row | rounded({one.metric: one.sentence_scores[n] for one in of_run}))
    return rows
