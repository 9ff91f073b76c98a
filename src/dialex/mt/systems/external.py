"""Translation systems that are no model of ours: a command, a Python function, or translations made elsewhere."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from dialex.errors import InputError, ModelError
from dialex.formats.datasets.segments import Dataset, Variety
from dialex.formats.reading.lines import read_lines, unpacked_name
from dialex.formats.tables.rows import read_columns
from dialex.formats.writing.files import describe_file
from dialex.formats.writing.spreadsheets import unguarded
from dialex.mt.systems.cache import Job, version_of
from dialex.mt.systems.programs import output_lines
from dialex.mt.systems.requests import Request
from dialex.text.normal import clean, nfc
from dialex.workspace.outputs import write_table

_FORMULA = re.compile("'*=")  # Programs read these tables, and a sentence may well begin with a dash.
LINES_A_CALL = 500
TIMEOUT = 900.0
NO_LIMIT = 2e6  # Seconds: near the most that the system can wait.
_FACTS = tuple(Request("", "dialect", "", "", "", "").facts())
_SENTENCES_A_FUNCTION_CALL = 32


class System:
    name: str
    takes_hints = False
    """Whether it can be given a glossary and examples."""

    def job(self, source: str, target: str) -> Job:
        """How to translate between these languages. Raises if the system can't."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """For the record, once the jobs have run."""
        raise NotImplementedError

    def release(self) -> None:
        """Free the memory that the next system may need."""


class Command(System):
    def __init__(self, command: str, jsonl: bool, timeout: float, batch_size: int | None, vouched: str | None) -> None:
        self.name = self._command = command
        self._vouched = vouched
        self._jsonl, self._timeout, self._batch_size = jsonl, timeout, batch_size or LINES_A_CALL
        self._called, self.takes_hints = f"The command `{command}`", jsonl

    def job(self, source: str, target: str) -> Job:
        def as_json(request: Request) -> str:
            return json.dumps({"source": request.text, **request.facts()}, ensure_ascii=False)

        settings = [self._command, str(Path.cwd()), self._jsonl, source, target]
        if self._jsonl:
            return Job(settings, self._by_id, self._batch_size, self._version, ask=as_json)
        return Job(settings, self._by_line, self._batch_size, self._version)

    @cached_property
    def _version(self) -> str:
        return version_of(["command", self._command, str(Path.cwd())], self._vouched)

    def _by_line(self, texts: list[str]) -> list[str]:
        lines = output_lines(self._command, texts, self._timeout, self._called)
        if len(lines) != len(texts):
            raise ModelError(
                f"{self._called} printed {len(lines)} lines for {len(texts)}. It must print one line for each, even "
                "an empty one, and anything else to stderr. For output with line breaks, use --jsonl."
            )
        return list(map(clean, lines))

    def _by_id(self, texts: list[str]) -> list[str]:
        asked = [json.dumps({"id": n, **json.loads(text)}, ensure_ascii=False) for n, text in enumerate(texts, 1)]
        remedy = 'For each line that it reads, it must print one like {"id": 1, "translation": "..."}.'
        found: list[tuple[str, str]] = []
        for number, line in enumerate(output_lines(self._command, asked, self._timeout, self._called), 1):
            try:
                if line.strip():
                    record = json.loads(line)
                    found.append((str(record["id"]), clean(record["translation"]).encode().decode()))
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise ModelError(f"{self._called} printed {line[:80]!r} on line {number}. {remedy}") from None
        by_id, ids = dict(found), [str(n) for n in range(1, len(texts) + 1)]
        if len(found) != len(ids) or by_id.keys() != set(ids):
            known = len(by_id.keys() & set(ids))
            raise ModelError(f"{self._called} gave {len(found)} answers, for {known} of {len(ids)} ids. {remedy}")
        return [by_id[number] for number in ids]

    def describe(self) -> dict[str, Any]:
        return {"command": self._command, "jsonl": self._jsonl, "system_version": self._vouched}


class Translations(System):
    def __init__(self, path: Path) -> None:
        self.name, self._path = path.stem, path
        rows = read_columns(path, ["source", "translation"])
        if rows is None:
            raise InputError(f"{path} needs the columns `source` and `translation`. --write-sources makes such a file.")
        self._known: dict[str, tuple[int, str]] = {}
        for line, row in rows:
            source, translation = clean(row["source"]), clean(row["translation"])
            first, other = self._known.setdefault(source, (line, translation))
            if source and other != translation:
                raise InputError(f"{path}, lines {first} and {line}: one source has two translations. Keep one.")
            self._known.setdefault(unguarded(source), (line, translation))

    def job(self, source: str, target: str) -> Job:
        return Job(None, self._look_up, 0)

    def _look_up(self, texts: list[str]) -> list[str]:
        if missing := [text for text in texts if text not in self._known]:
            raise InputError(
                f"{self._path} lacks {len(missing)} of {len(texts)} sources, such as {missing[-1]!r}. "
                "--write-sources FILE, with the same data and flags, lists all that need translating."
            )
        return [self._known[text][1] for text in texts]

    def describe(self) -> dict[str, Any]:
        return {"translations": describe_file(self._path)}


def write_source_table(path: Path, sources: Sequence[str], inputs: Sequence[Path]) -> None:
    """A table for `Translations`, with that column left to fill."""
    if path.is_file() and any(row["translation"] for _, row in read_columns(path, ["source", "translation"]) or []):
        raise InputError(f"{path} already holds translations. Give --write-sources another name.")
    write_table(path, ["source", "translation"], [(source, "") for source in sources], inputs, live=_FORMULA)


def _wanted(function: Callable[..., Any]) -> list[str]:
    """The facts that it has a parameter for."""
    try:
        return [name for name in list(inspect.signature(function).parameters)[1:] if name in _FACTS]
    except (ValueError, TypeError):  # Some built-in functions have no signature.
        return []


class Function(System):
    """Nothing tells when one has changed, so its answers are never cached."""

    def __init__(self, function: Callable[..., Any], batched: bool, batch_size: int | None) -> None:
        self.name = str(getattr(function, "__name__", type(function).__name__)).strip("<>")
        self._function, self._wanted, self._batched = function, _wanted(function), batched
        self._batch_size = (batch_size or _SENTENCES_A_FUNCTION_CALL) if batched else 1
        self.takes_hints = "glossary" in self._wanted

    def job(self, source: str, target: str) -> Job:
        def ask(request: Request) -> str:
            return json.dumps([request.text, {name: request.facts()[name] for name in self._wanted}])

        return Job(None, self._run, self._batch_size, ask=ask)

    def _run(self, asked: list[str]) -> list[str]:
        texts, facts = zip(*map(json.loads, asked), strict=True)
        if not self._batched:
            answers = [self._function(texts[0], **facts[0])]
        else:
            found = self._function(list(texts), **{name: [row[name] for row in facts] for name in self._wanted})
            answers = list(found) if isinstance(found, Iterable) and not isinstance(found, str | dict) else []
        if len(answers) != len(texts):
            raise ModelError(f"The function {self.name} must return a list of {len(texts)} texts, one for each.")
        if others := [answer for answer in answers if not isinstance(answer, str)]:
            raise ModelError(
                f"The function {self.name} returned {others[0]!r:.60}, and not a text. If it takes a list of "
                "sentences, pass batched=True."
            )
        return list(map(clean, answers))

    def describe(self) -> dict[str, Any]:
        return {"function": self.name}


def _file_for(variety: Variety, folder: Path) -> Path:
    names = {variety.name, nfc(unpacked_name(variety.file or folder).stem)}
    found = sorted(path for path in folder.iterdir() if nfc(unpacked_name(path).stem) in names)
    if len(found) != 1:
        raise InputError(
            f"{folder} has {len(found)} files for the variety {variety.name}. It needs one, such as "
            f"{variety.name}.txt. --variety chooses fewer varieties."
        )
    return found[0]


class Hypotheses(System):
    """Plain lines, parallel with the data, as sacreBLEU takes them."""

    def __init__(self, path: Path, twins: Path | None, dataset: Dataset) -> None:
        if dataset.kind == "workspace":
            raise InputError(
                "--hypotheses are line-parallel with DATA, and none is named. For the workspace's pairs, use "
                "--write-sources and --translations."
            )
        sources = [(s.line, s.dialect) for s in dataset.segments], [(s.line, s.standard) for s in dataset.segments]
        for given, texts in zip((path, twins), sources, strict=True):
            distinct = {(line, text) for line, text in texts if text}
            if given and not given.is_dir() and len(dict(distinct)) < len(distinct):
                raise InputError(
                    f"{given} is one file, but the varieties have other sentences on the same line. Give a folder with "
                    "a file named like each variety, or choose one with --variety."
                )
        self.name, self.has_twins = unpacked_name(path).stem, twins is not None
        self.files: dict[Path, list[str]] = {}
        self._lines = {
            (variety.name, is_twin): self._read(_file_for(variety, given) if given.is_dir() else given, variety)
            for is_twin, given in ((False, path), (True, twins))
            for variety in dataset.varieties
            if given
        }
        self._standards = {variety.name for variety in dataset.varieties if variety.is_standard}

    def _read(self, path: Path, variety: Variety) -> list[str]:
        if path not in self.files:
            self.files[path] = list(map(clean, read_lines(path)))
        lines = self.files[path]
        if len(lines) < variety.lines or any(lines[variety.lines :]):
            raise InputError(
                f"{path} has {len(lines)} lines, but {variety.file} has {variety.lines} lines or rows. Hypotheses need "
                "a line for each, even an empty one, and no heading."
            )
        return lines

    def job(self, source: str, target: str) -> Job:
        def place(request: Request) -> str:
            is_twin = request.is_twin and request.variety not in self._standards
            return json.dumps([request.variety, is_twin, request.line])

        def look_up(places: list[str]) -> list[str]:
            return [self._lines[variety, is_twin][line - 1] for variety, is_twin, line in map(json.loads, places)]

        return Job(None, look_up, 0, ask=place)

    def describe(self) -> dict[str, Any]:
        return {"hypotheses": list(map(describe_file, self.files))}
