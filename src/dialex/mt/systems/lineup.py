"""From the flags that name systems to the systems."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.arguments import listed
from dialex.formats.datasets.segments import Dataset
from dialex.formats.tables.in_memory import as_line_files, as_paths
from dialex.mt.systems.chat import Chat, Endpoint
from dialex.mt.systems.external import NO_LIMIT, Command, Function, Hypotheses, System, Translations
from dialex.mt.systems.huggingface import NLLB, Model
from dialex.mt.systems.instruct import Instruct
from dialex.mt.systems.prompts import PROMPT, Prompting
from dialex.mt.systems.runs import Run, named_runs, with_bases
from dialex.progress import Progress


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """The flags of the same names."""

    models: Sequence[str]
    chats: Sequence[str]
    commands: Sequence[str]
    functions: Sequence[Callable[..., Any]]
    translations: Sequence[Path]
    hypotheses: Sequence[Path]
    standard_hypotheses: Sequence[Path]
    names: Sequence[str]
    endpoint: str | None
    api_key_env: str | None
    prompt: str | None
    system_prompt: str | None
    temperature: float | None
    max_tokens: int | None
    chat_options: Mapping[str, Any]
    trim_preambles: bool
    concurrency: int
    retries: int
    beams: int | None
    batch_size: int | None
    batched: bool
    jsonl: bool
    timeout: float
    system_version: str | None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Lineup":
        """From the arguments of `evaluate`, where one stands for a list of one, and data in memory for a file."""
        given = {field.name: arguments[field.name] for field in fields(cls)}
        given |= {name: listed(given[name]) for name in ("models", "chats", "commands", "functions", "names")}
        given["translations"] = as_paths(given["translations"], ["source", "translation"])
        given |= {name: as_line_files(given[name]) for name in ("hypotheses", "standard_hypotheses")}
        given["chat_options"] = given["chat_options"] or {}
        return cls(**given)

    def __post_init__(self) -> None:
        numbers = self.beams, self.batch_size, self.timeout, self.max_tokens, self.concurrency
        if any(number is not None and not number > 0 for number in numbers):
            raise InputError("--beams, --batch-size, --timeout, --max-tokens and --concurrency must be above 0.")
        if self.retries < 0 or not 0 <= (self.temperature or 0) < math.inf:
            raise InputError("--retries and --temperature must be 0 or more.")
        if self.chats and not self.endpoint:
            raise InputError("--chat needs --endpoint URL, such as http://localhost:8000/v1. There is no default.")
        if not self.chats and (self.endpoint or self.api_key_env or self.chat_options):
            raise InputError("--endpoint, --api-key-env and --chat-option go with --chat NAME, the server's model.")
        if self.system_version is not None and not (self.commands or self.chats):
            raise InputError("--system-version goes with --command or --chat. dialex knows when a model has changed.")
        if self.system_version is not None and not str(self.system_version).strip():
            # As from `$(git describe)` where that failed: it would stand for every version.
            raise InputError("--system-version is empty. Give a text that changes whenever the system does.")
        if self.standard_hypotheses and len(self.standard_hypotheses) != len(self.hypotheses):
            raise InputError("Give --standard-hypotheses once for each --hypotheses, in the same order.")
        if others := [function for function in self.functions if not callable(function)]:
            raise InputError(f"`functions` takes functions, and not {others[0]!r:.60}.")
        try:
            json.dumps(dict(self.chat_options), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"The values of --chat-option must be JSON ({error}).") from error

    def runs(self, dataset: Dataset, seed: int, progress: Progress) -> tuple[list[Run], list[Run]]:
        """Those that were named, and all: an adapted model brings the one that it started from."""
        prompting = Prompting(
            PROMPT if self.prompt is None else self.prompt,
            self.system_prompt,
            self.temperature,
            self.max_tokens,
            seed,
            self.trim_preambles,
            self.chat_options,
        )
        prompting.used()  # A wrong placeholder is refused before any model is loaded.
        timeout = min(self.timeout, NO_LIMIT)
        others: list[System] = []
        if self.endpoint:
            endpoint = Endpoint(self.endpoint, self.api_key_env, self.concurrency, self.retries, timeout)
            others += [Chat(name, endpoint, prompting, self.system_version) for name in self.chats]
        others += [
            Command(command, self.jsonl, timeout, self.batch_size, self.system_version) for command in self.commands
        ]
        others += [Function(function, self.batched, self.batch_size) for function in self.functions]
        others += [Translations(path) for path in self.translations]
        if dataset.kind == "references" and (others or self.models or not self.hypotheses):
            raise InputError("There is nothing to translate: --reference goes with DATA, or with --hypotheses alone.")
        twins: Sequence[Path | None] = self.standard_hypotheses or [None] * len(self.hypotheses)
        others += [Hypotheses(*paths, dataset) for paths in zip(self.hypotheses, twins, strict=True)]
        load = partial(Model, prompt=self.prompt, beams=self.beams, batch_size=self.batch_size, progress=progress)
        models = map(load, self.models or ([] if others else [NLLB]))
        systems = [*(Instruct(m, prompting, self.beams, self.batch_size) if m.chats else m for m in models), *others]
        is_set = self.system_prompt or self.temperature or self.max_tokens or self.trim_preambles
        if is_set and not any(isinstance(system, Chat | Instruct) for system in systems):
            warn("--system-prompt, --temperature, --max-tokens and --trim-preambles are for chat models only.")
        return (named := named_runs(systems, self.names)), with_bases(named, load)
