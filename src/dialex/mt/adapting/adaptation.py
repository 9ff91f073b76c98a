"""`adapt`: fine-tune a translation model on a dialect, by AraBench's three strategies (Sajjad et al. 2020)."""

import json
import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from dialex import __version__
from dialex.errors import InputError, warn
from dialex.formats.arguments import public
from dialex.formats.datasets.segments import Dataset, Segment
from dialex.formats.reading.lines import read_lines
from dialex.formats.tables.in_memory import File, as_lines
from dialex.formats.writing.files import as_json, describe_file, write_whole, writing_to
from dialex.grouping import grouped
from dialex.mt.adapting.training import HISTORY, Example, Schedule, Stage, fine_tune
from dialex.mt.data.choosing import Choice, all_data, narrowed
from dialex.mt.data.splitting import drawn, marks, text_mark, training_part, unseen
from dialex.mt.evaluation import Evaluation, evaluate
from dialex.mt.systems.cache import answers
from dialex.mt.systems.huggingface import ADAPTED, NLLB, Model
from dialex.neural.loading import describe, fingerprint, lasting_name
from dialex.progress import Progress, silent
from dialex.results import Result
from dialex.text.normal import clean, digest
from dialex.workspace.storing.locks import locked

_DEVELOPMENT_SHARE, _MOST_DEVELOPMENT = 0.1, 500
_WORK = ".training"


@dataclass(frozen=True)
class Adapted(Result):
    folder: Path
    record: dict[str, Any]
    """The settings, each stage's losses, and under `before_and_after` the scores on what was held out."""
    evaluation: Evaluation


@dataclass
class _Examples:
    dialect: list[Example]
    standard: list[Example]

    def mixed(self, mix: bool) -> list[Example]:
        return self.dialect + self.standard * mix


def _check_folder(folder: Path, base: str) -> None:
    is_ours = (folder / ADAPTED).exists() or (folder / _WORK).exists()
    if folder.is_file() or (folder.exists() and not is_ours and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} holds something else than an adapted model. Give -o a new folder.")
    if folder.resolve() == Path(base).resolve():
        raise InputError(f"{folder} is the model to start from. Give -o another folder.")


def _lines(path: Path | None, held_out: set[str], dropped: Counter[str]) -> list[str]:
    """A file's distinct sentences, but for those that the model will be checked on."""
    if path is None:
        return []
    lines = [line for line in dict.fromkeys(map(clean, read_lines(path))) if line]
    kept = [line for line in lines if text_mark(line) not in held_out]
    dropped[f"a line of {path.name} that is held out"] += len(lines) - len(kept)
    if not kept:
        raise InputError(f"{path} has no sentences to train on. It needs one sentence a line.")
    return kept


def _examples(
    segments: Iterable[Segment],
    dataset: Dataset,
    translated: Callable[[Iterable[str]], dict[str, str]],
    dropped: Counter[str],
) -> _Examples:
    """The target is the gold reference, or else the base model's translation of the standard twin."""
    segments, found = list(segments), _Examples([], [])
    in_standard = {segment for variety in dataset.varieties if variety.is_standard for segment in variety.segments}
    pseudo = translated(segment.standard for segment in segments if not segment.reference)
    for segment in segments:
        if not (target := segment.reference or pseudo[segment.standard]):
            dropped["an empty translation of the standard"] += 1
            continue
        twin = "" if segment.reference else segment.standard
        (found.standard if segment in in_standard else found.dialect).append(Example(segment.dialect, target, twin))
        found.standard += [Example(segment.standard, target, twin)] * bool(segment.standard)
    return _Examples(list(dict.fromkeys(found.dialect)), list(dict.fromkeys(found.standard)))


def _split(dataset: Dataset, choice: Choice) -> tuple[list[Segment], list[Segment], list[Segment]]:
    """Training, development and test segments."""
    seen = training_part(dataset.segments, dataset, choice.test_share, choice.seed)
    units = {segment.unit for segment in seen}
    if len(units) < 2:
        raise InputError("There are too few pages or sentences to split into training, development and test parts.")
    checked = drawn(units, min(_DEVELOPMENT_SHARE, _MOST_DEVELOPMENT / len(seen)), choice.seed)
    training, development = ([s for s in seen if (s.unit in checked) == wanted] for wanted in (False, True))
    return training, development, unseen(dataset, marks(seen)).segments


@public
def adapt(
    data: File | None = None,
    *,
    model: str = NLLB,
    output: str | Path | None = None,
    mix: bool = True,
    standard_text: File | None = None,
    back_translate: File | None = None,
    reverse_model: str | None = None,
    prompt: str | None = None,
    epochs: float = 5,
    max_steps: int | None = None,
    batch_size: int = 16,
    learning_rate: float | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
    **flags: Any,
) -> Adapted:
    """Fine-tune `model` on `data`, or on the workspace's bitext. The arguments are the flags; `flags` choose the data
    as in `evaluate`."""
    choice = Choice(data, **flags)
    if any(number is not None and number <= 0 for number in (epochs, max_steps, batch_size, learning_rate)):
        raise InputError("--epochs, --max-steps, --batch-size and --learning-rate must be above 0.")
    files = [None if text is None else as_lines(text) for text in (standard_text, back_translate)]
    if (files[0] and not mix) or (reverse_model and not files[1]):
        raise InputError("--standard-text goes with --mix, and --reverse-model with --back-translate.")
    chosen = all_data(choice)
    if chosen.dataset.kind == "arabench" and not choice.split:
        raise InputError("Name the split to train on, as in --split train, so that it is not the test split.")
    dataset = narrowed(chosen.dataset, choice)
    source, *others = {choice.source_of(variety) for variety in dataset.varieties}
    if others:
        raise InputError("adapt trains for one language at a time. Name its folder, or choose it with --variety.")
    folder = Path(output) if output else (chosen.workspace.path if chosen.workspace else Path()) / "adapted"
    _check_folder(folder, model)
    base = Model(model, prompt, progress=progress)
    job = base.job(source, choice.to)
    reverse = Model(reverse_model or model, prompt, progress=progress) if back_translate else None
    if reverse:
        reverse.direction(choice.to, source)

    def translated(texts: Iterable[str]) -> dict[str, str]:
        return answers(job, texts, "Translating the standard side with the base model", progress)[0]

    training, development, test = _split(dataset, choice)
    dropped, held_out = Counter[str](), marks([*development, *test])
    extra, monolingual = (_lines(path, held_out, dropped) for path in files)
    examples, checks = (_examples(part, dataset, translated, dropped) for part in (training, development))
    examples.standard += [Example(text, target, text) for text, target in sorted(translated(extra).items()) if target]
    base.release()
    if not examples.dialect or not checks.dialect:
        raise InputError("No dialect sentence has a target to train on, or none to check on. Use more data.")
    if mix and not examples.standard:
        warn("The data has no standard sentences to mix in. Give some with --standard-text FILE.")
    schedule = Schedule(epochs, max_steps, batch_size, learning_rate or (1e-3 if base.is_t5 else 1e-4), choice.seed)
    record: dict[str, Any] = {
        "dialex": __version__,
        "base": describe(model) | {"name": lasting_name(model)},
        "settings": asdict(schedule) | {"source": source, "to": choice.to, "prompt": base.prompt, "mix": mix},
        "inputs": [describe_file(path) for path in (*dataset.files, *files) if path],
        "segments": {"training": len(training), "development": len(development), "test": len(test)},
        "dropped": dict(dataset.dropped + dropped),
    }
    trained = marks([*training, *development, *map(Segment, extra + monolingual)]) | base.trained_on
    with locked(folder):
        models = fingerprint(model), reverse and fingerprint(reverse.model)
        work = _work_folder(folder, [record, *models, sorted(trained), examples.dialect])
        start, lessons = base, (examples.mixed(mix), checks.mixed(mix))
        teacher = base if all(example.twin for example in chain(*lessons)) else None
        stages = _Stages(work, schedule, (source, choice.to), teacher, progress)
        if reverse:
            synthetic = stages.back_translated(reverse, examples.dialect, checks.dialect, monolingual)
            synthetic += examples.standard[: len(synthetic) * mix]
            start = stages.tuned("synthetic", base, synthetic, checks.mixed(mix))
        stages.tuned("dialect", start, *lessons)
        record["stages"] = stages.history
        _publish(work / "dialect", folder, record | {"trained_on": sorted(trained)})
        limit = choice.limit and math.ceil(choice.limit * choice.test_share)
        flags |= {"models": [model, str(folder)], "names": ["before", "after"], "prompt": base.prompt, "limit": limit}
        evaluation = evaluate(data, progress=progress, **flags)
        record["before_and_after"] = _before_and_after(evaluation.record)
        write_whole(folder / ADAPTED, as_json(record | {"trained_on": sorted(trained)}))
        shutil.rmtree(work)
    return Adapted(folder, record, evaluation)


def _work_folder(folder: Path, settings: object) -> Path:
    """With the checkpoints of an unfinished run, if that had the same settings and data."""
    work, key = folder / _WORK, digest("k", json.dumps(settings, sort_keys=True))
    if (work / key).exists():
        warn("Going on from the checkpoints of an earlier run.")
    else:
        shutil.rmtree(work, ignore_errors=True)
        write_whole(work / key, lambda _: None)
    return work


@dataclass
class _Stages:
    work: Path
    schedule: Schedule
    languages: tuple[str, str]
    teacher: Model | None
    """The base, if there is no gold. The model then has only reading to learn, so its decoder stays."""
    progress: Progress
    history: dict[str, dict[str, Any]] = field(default_factory=dict)

    def tuned(self, name: str, model: Model, examples: Sequence[Example], checks: Sequence[Example]) -> Model:
        direction = model.direction(*self.languages[:: -1 if name == "reverse" else 1])
        step = "Training the reverse model" if name == "reverse" else f"Training on the {name} pairs"
        encoder_only = bool(self.teacher) and name != "reverse"
        teacher = self.teacher if name == "dialect" else None
        stage = Stage(step, model, direction, examples, checks, encoder_only, teacher)
        history = fine_tune(stage, self.schedule, self.work / name, self.progress)
        before, *later = (point["loss"] for point in history["development_loss"])
        if min(later) >= before:
            warn(f"{step} did not lower the development loss. Try another --learning-rate, or more data.")
        self.history[name] = history
        return Model(str(self.work / name), model.prompt, progress=self.progress)

    def back_translated(
        self, model: Model, examples: Sequence[Example], checks: Sequence[Example], texts: list[str]
    ) -> list[Example]:
        turned, turned_checks = ([Example(target, source) for source, target, _ in part] for part in (examples, checks))
        reverse = self.tuned("reverse", model, turned, turned_checks)
        found, _ = answers(reverse.job(*self.languages[::-1]), texts, "Back-translating", self.progress)
        if not (synthetic := [Example(found[text], text) for text in texts if found[text]]):
            raise InputError("The reverse model gave only empty translations. Train longer, or see --reverse-model.")
        self.history["reverse"]["empty_translations"] = len(texts) - len(synthetic)
        return synthetic


def _publish(trained: Path, folder: Path, record: dict[str, Any]) -> None:
    """The configuration goes first and comes last, so that half a model never loads, nor one without its record."""
    for path in sorted(folder.glob("[!.]*"), key=lambda path: path.name != "config.json"):
        if path.name == "config.json" or path.suffix == ".safetensors" or path.name.endswith(".index.json"):
            path.unlink()
    write_whole(folder / ADAPTED, as_json(record))
    for path in sorted(trained.glob("[!.]*"), key=lambda path: path.name == "config.json"):
        if path.name != HISTORY:
            with writing_to(folder):
                shutil.copyfile(path, folder / path.name)


def _before_and_after(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each corpus, text and metric. Against its own pseudo-reference, the base has 100 on the standard."""
    pooled = {row["corpus"] for row in record["overall"]}
    standard = {row["variety"] for row in record["results"] if row["is_standard"]}
    scored = record["overall"] + [r for r in record["results"] if r["corpus"] not in pooled or r["variety"] in standard]
    p_values = {(t["corpus"], t["variety"], t["metric"]): t["p"] for t in record["tests"] if t["kind"] == "systems"}
    by_system, rows = grouped(scored, lambda row: row["system"]), list[dict[str, Any]]()
    for before, after in zip(by_system["before"], by_system["after"], strict=True):
        row = {"text": "standard" if after["variety"] in standard else "dialect"}
        row |= {key: after[key] for key in ("corpus", "metric", "against", "collapsed", "n")}
        p = p_values.get((after["corpus"], after["variety"], after["metric"]))
        rows.append(row | {"before": before["score"], "after": after["score"], "p": p})
        if after["standard_score"] is not None:
            base = 100.0 if before["standard_score"] is None else before["standard_score"]
            scores = {"before": base, "after": after["standard_score"], "p": None}
            rows.append(row | {"text": "standard", "n": after["gap_n"]} | scores)
    return sorted(rows, key=lambda row: (row["corpus"], row["text"]))
