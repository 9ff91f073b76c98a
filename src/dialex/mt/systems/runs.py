"""Have each system translate both sides, and settle what its translations are scored against."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from dialex.errors import InputError, warn
from dialex.formats.datasets.segments import Dataset
from dialex.mt.data.choosing import Choice
from dialex.mt.systems.cache import Job, answers, forget
from dialex.mt.systems.external import Hypotheses, System
from dialex.mt.systems.glossary import Glossary
from dialex.mt.systems.huggingface import Model
from dialex.mt.systems.replies import fault_counts
from dialex.mt.systems.requests import Reply, Request, Side, Step
from dialex.neural.loading import lasting_name
from dialex.progress import Progress
from dialex.text.codes import typed_tag


@dataclass(eq=False)
class Output:
    """What one system said. The lists have an item for each segment of the data set."""

    name: str
    base: "Output | None" = None
    """The system that this one is meant to improve on."""
    replies: list[Reply] = field(default_factory=list)
    standard: list[str | None] = field(default_factory=list)
    """None where there is no twin to translate."""
    facts: dict[str, Any] = field(default_factory=dict)
    """For the record."""

    @property
    def translations(self) -> list[str]:
        return [reply.text for reply in self.replies]

    @property
    def content(self) -> tuple[object, ...]:
        """Equal for two outputs if one repeats the other."""
        return self.facts.get("signature"), self.translations, self.standard

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "base": self.base and self.base.name, **self.facts}


@dataclass(eq=False, kw_only=True)
class Run(Output):
    """One system's work."""

    system: System
    step: Step | None = None


def named_runs(systems: Sequence[System], names: Sequence[str]) -> list[Run]:
    if names and len(names) != len(systems):
        raise InputError(
            f"There are {len(systems)} systems and {len(names)} names. Give a --name for each: first the models, "
            "then the chat models, commands, functions, tables and hypotheses."
        )
    runs: list[Run] = []
    for number, (system, name) in enumerate(zip(systems, names or [s.name for s in systems], strict=True), 1):
        runs.append(Run(f"{name} ({number})" if any(run.name == name for run in runs) else name, system=system))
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
            run.base = before = next(known, None) or Run(base, system=load(base, prompt=run.system.prompt))
            add(before)
        ordered.append(run)

    for run in runs:
        add(run)
    return ordered


def with_steps(runs: list[Run], steps: Mapping[str, Step]) -> list[Run]:
    """Each system, and after it the same with each step in front that it can use."""

    def can_use(run: Run, name: str) -> bool:
        return run.system.takes_hints if name == "glossary" else not isinstance(run.system, Hypotheses)

    for name in steps:
        able = "chat models, and commands with --jsonl" if name == "glossary" else "systems that translate"
        if len(unable := [run.name for run in runs if not can_use(run, name)]) == len(runs):
            raise InputError(f"--{name} is for {able}, and there is none. Leave it out.")
        if unable:
            warn(f"--{name} is for {able}, so it leaves out {', '.join(unable)}.")
    extended = []
    for run in runs:
        own = (name for name in steps if can_use(run, name))
        extended += [run, *(Run(f"{run.name} + {name}", run, system=run.system, step=steps[name]) for name in own)]
    return extended


def run_called(name: str, runs: Sequence[Run]) -> Run:
    numbered = {str(number): run for number, run in enumerate(runs, 1)} | {run.name: run for run in runs}
    if name not in numbered:
        choices = ", ".join(f"{number} ({run.name})" for number, run in enumerate(runs, 1))
        raise InputError(f"--reference-system takes the name or number of one of this run's systems: {choices}.")
    return numbered[name]


def reference_owner(run: Output, shared: Output | None) -> Output:
    """Whose translations of the standard are the pseudo-reference. A changed system is held to its base's, so that
    collapsing can't pass for a gain."""
    return shared or (reference_owner(run.base, None) if run.base else run)


def requests(dataset: Dataset, choice: Choice, step: Step | None = None) -> tuple[list[Request | None], list[Request]]:
    """For each segment: for its twin, and for itself. Into the standard, the twin is the gold, and not asked."""
    twins: list[Request | None] = []
    own, target, is_turned = [], typed_tag(choice.to), dataset.into_dialect
    for variety in dataset.varieties:
        side: Side = "standard" if is_turned or variety.is_standard else "dialect"
        shared = variety.name, variety.dialect, choice.source_of(variety), choice.to, is_turned
        for segment in variety.segments:
            has_twin = segment.standard and not is_turned and variety.language != target
            twins.append(Request(segment.standard, "standard", *shared, line=segment.line) if has_twin else None)
            own.append(Request(segment.dialect, side, *shared, line=segment.line))
    return ([twin and step(twin) for twin in twins], list(map(step, own))) if step else (twins, own)


def _fill(
    run: Run,
    jobs: Mapping[str, Job],
    known: dict[str, dict[str, str]],
    asked: tuple[list[Request | None], list[Request]],
    progress: Progress,
) -> None:
    """`known` has, by language, what this system has already answered."""
    twins, own = asked
    if isinstance(run.system, Hypotheses) and not run.system.has_twins:
        twins = [None] * len(own)
    keys = {request: (request.source, jobs[request.source].ask(request)) for request in [*twins, *own] if request}
    counts = Counter(sentences=0, from_cache=0)
    for code, job in jobs.items():
        in_language = {request: key for request, (source, key) in keys.items() if source == code}
        if isinstance(run.system, Model):
            run.system.warn_of_unreadable(sorted({request.text for request in in_language}), code, own[0].target)
        for side in ("standard", "dialect"):
            texts = [key for request, key in in_language.items() if request.side == side and key not in known[code]]
            found, cached = answers(job, texts, f"Translating the {side} side with {run.name}", progress)
            counts.update(sentences=len(found), from_cache=cached)
            known[code] |= found
    distinct = {key: request for request, key in keys.items()}
    replies = {key: jobs[key[0]].read(request, known[key[0]][key[1]]) for key, request in distinct.items()}
    run.replies = [replies[keys[request]] for request in own]
    run.standard = [replies[keys[twin]].text if twin else None for twin in twins]
    run.facts = {**run.system.describe(), **counts}
    if faults := fault_counts(list(replies.values())):
        trimmed = sum(bool(reply.trimmed) for reply in replies.values())
        run.facts["faults"] = {"replies": len(replies), **faults, "trimmed": trimmed}
    if isinstance(run.step, Glossary):
        run.facts["with_glossary"] = sum(bool(request.glossary) for request in own)


def translate(runs: Sequence[Run], dataset: Dataset, choice: Choice, fresh: bool, progress: Progress) -> None:
    """Fills in the runs. The two sides go to a system in separate calls, so that it never sees a twin."""
    languages = dict.fromkeys(map(choice.source_of, dataset.varieties))
    jobs = {run.system: {code: run.system.job(code, choice.to) for code in languages} for run in runs}
    for job in (job for own in jobs.values() for job in own.values() if fresh):
        forget(job)
    known: dict[System, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        _fill(run, jobs[run.system], known[run.system], requests(dataset, choice, run.step), progress)
        if following is None or following.system is not run.system:
            run.system.release()
