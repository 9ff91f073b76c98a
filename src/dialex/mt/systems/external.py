"""Translation systems that are no model of ours: a command, or a table made elsewhere."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from dialex.errors import InputError, ModelError
from dialex.formats.segments import clean
from dialex.formats.spreadsheets import FORMULA_START
from dialex.formats.tables import read_columns
from dialex.formats.writing import describe_file
from dialex.mt.systems.cache import Job, version_of
from dialex.mt.systems.programs import output_lines
from dialex.mt.systems.requests import Request
from dialex.workspace.outputs import write_table

_FORMULA = re.compile("'*=")  # Programs read these tables, and a sentence may well begin with a dash.
LINES_A_CALL = 500
TIMEOUT = 900.0
NO_LIMIT = 2e6  # Seconds: near the most that the system can wait.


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
            if source.startswith("'") and FORMULA_START.match(source[1:]):  # As CSV for a spreadsheet has it.
                self._known.setdefault(source[1:], (line, translation))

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
