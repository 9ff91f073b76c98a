"""Have each system translate both sides, and settle what its translations are scored against."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from dialex.errors import InputError
from dialex.formats.segments import Dataset, Segment, Variety
from dialex.mt.data.choosing import Choice
from dialex.mt.systems.cache import answers, forget
from dialex.mt.systems.external import System
from dialex.mt.systems.huggingface import Model
from dialex.neural.loading import lasting_name
from dialex.progress import Progress
from dialex.text.codes import typed_tag


@dataclass
class Run:
    """One system's work. The lists have an item for each segment of the data set."""

    name: str
    system: System
    base: "Run | None" = None
    """The system that this one is meant to improve on."""
    rewrite: Callable[[str], str] = str
    """A step in front of the system."""
    dialect: list[str] = field(default_factory=list)
    standard: list[str | None] = field(default_factory=list)
    """None where there is no twin to translate."""
    counts: Counter[str] = field(default_factory=Counter)

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "base": self.base and self.base.name, **self.system.describe(), **self.counts}


def named_runs(systems: Sequence[System], names: Sequence[str]) -> list[Run]:
    if names and len(names) != len(systems):
        raise InputError(
            f"There are {len(systems)} systems and {len(names)} names. Give a --name for each: first the models, "
            "then the commands, then the tables."
        )
    runs: list[Run] = []
    for number, (system, name) in enumerate(zip(systems, names or [s.name for s in systems], strict=True), 1):
        runs.append(Run(f"{name} ({number})" if any(run.name == name for run in runs) else name, system))
    return runs


def with_bases(runs: list[Run], load: Callable[..., Model]) -> list[Run]:
    """Puts before each adapted model the one that it started from, adding that if it is not there."""

    ordered: list[Run] = []

    def add(run: Run) -> None:
        if any(run is other for other in ordered):
            return
        if isinstance(run.system, Model) and (base := run.system.base):
            models = (other for other in [*runs, *ordered] if isinstance(other.system, Model) and other is not run)
            known = (other for other in models if lasting_name(cast(Model, other.system).model) == lasting_name(base))
            run.base = next(known, None) or Run(base, load(base, prompt=run.system.prompt))
            add(run.base)
        ordered.append(run)

    for run in runs:
        add(run)
    return ordered


def with_step(runs: list[Run], rewrite: Callable[[str], str]) -> list[Run]:
    """Each system, and after it the same with the normaliser in front."""
    return [each for run in runs for each in (run, Run(f"{run.name} + normalize", run.system, run, rewrite))]


def run_called(name: str, runs: Sequence[Run]) -> Run:
    numbered = {str(number): run for number, run in enumerate(runs, 1)} | {run.name: run for run in runs}
    if name not in numbered:
        choices = ", ".join(f"{number} ({run.name})" for number, run in enumerate(runs, 1))
        raise InputError(f"--reference-system takes the name or number of one of this run's systems: {choices}.")
    return numbered[name]


def reference_owner(run: Run, shared: Run | None) -> Run:
    """Whose translations of the standard are the pseudo-reference. A changed system is held to its base's, so that
    collapsing can't pass for a gain."""
    return shared or (reference_owner(run.base, None) if run.base else run)


def _twin(variety: Variety, segment: Segment, target: str) -> str:
    """Into the standard itself, the twin is the reference and needs no translating."""
    return "" if variety.language == target else segment.standard


def sources(dataset: Dataset, choice: Choice, rewrite: Callable[[str], str] = str) -> dict[str, dict[str, list[str]]]:
    """The texts to translate, by language and side."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"standard": [], "dialect": []})
    target = typed_tag(choice.to)
    for variety in dataset.varieties:
        sides = found[choice.source_of(variety)]
        sides["standard"] += [
            rewrite(twin) for segment in variety.segments if (twin := _twin(variety, segment, target))
        ]
        sides["dialect"] += [rewrite(segment.dialect) for segment in variety.segments]
    return found


def translate(runs: Sequence[Run], dataset: Dataset, choice: Choice, fresh: bool, progress: Progress) -> None:
    """Fills in the runs. The two sides go to a system in separate calls, so that it never sees a twin."""
    languages = dict.fromkeys(map(choice.source_of, dataset.varieties))
    jobs = {(run.name, code): run.system.job(code, choice.to) for run in runs for code in languages}
    for job in jobs.values() if fresh else ():
        forget(job)
    known: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    target = typed_tag(choice.to)
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        for code, sides in sources(dataset, choice, run.rewrite).items():
            done = known[id(run.system), code]
            if isinstance(run.system, Model):
                run.system.warn_of_unreadable(sorted({*sides["dialect"], *sides["standard"]}), code, choice.to)
            for side, texts in sides.items():
                step = f"Translating the {side} side with {run.name}"
                found, cached = answers(jobs[run.name, code], (t for t in texts if t not in done), step, progress)
                run.counts.update(sentences=len(found), from_cache=cached)
                done |= found
        for variety in dataset.varieties:
            done = known[id(run.system), choice.source_of(variety)]
            run.dialect += [done[run.rewrite(segment.dialect)] for segment in variety.segments]
            twins = (_twin(variety, segment, target) for segment in variety.segments)
            run.standard += [done[run.rewrite(twin)] if twin else None for twin in twins]
        if following is None or following.system is not run.system:
            run.system.release()
