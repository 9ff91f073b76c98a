"""Translations as plain lines, parallel with the data, as sacreBLEU takes them."""

import json
from pathlib import Path
from typing import Any

from dialex.errors import InputError
from dialex.formats.reading import read_lines, unpacked_name
from dialex.formats.segments import Dataset, Variety, clean
from dialex.formats.writing import describe_file
from dialex.mt.systems.cache import Job
from dialex.mt.systems.external import System
from dialex.mt.systems.requests import Request
from dialex.text.normal import nfc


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
            return json.dumps(
                [request.variety, request.is_twin and request.variety not in self._standards, request.line]
            )

        def look_up(places: list[str]) -> list[str]:
            return [self._lines[variety, is_twin][line - 1] for variety, is_twin, line in map(json.loads, places)]

        return Job(None, look_up, 0, ask=place)

    def describe(self) -> dict[str, Any]:
        return {"hypotheses": list(map(describe_file, self.files))}
