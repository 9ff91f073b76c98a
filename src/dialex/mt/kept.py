"""The runs of `evaluate`, each kept as one file beside the last one's results."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from dialex.errors import InputError, warn
from dialex.mt.systems.replies import without_thoughts
from dialex.text.normal import digest
from dialex.workspace.folder import Where, Workspace
from dialex.workspace.names import EVALUATION

ON_ITS_OWN = Path("dialex-evaluation")
"""The folder for results that belong to no workspace."""

PAIRS = "any-spelling"
"""Names the rule by which a workspace's pairs are chosen. A rule that gives other scores needs another name."""

OUTDATED = "An earlier dialex chose these pairs by likeness of spelling, which hides much of the gap."

_LONGEST_NAME = 60
_KEYS = {"signature", "signatures", "settings", "systems", "data", "inputs", "results", "overall", "regions", "tests"}


@dataclass(frozen=True)
class Kept:
    path: Path
    record: dict[str, Any]
    """As in evaluation.json. Its `run` has the `name`, the `number` in order, and a `digest` of all that was said."""

    @property
    def name(self) -> str:
        return str(self.record["run"]["name"])

    @property
    def number(self) -> int:
        return int(self.record["run"]["number"])


def is_outdated(record: Mapping[str, Any]) -> bool:
    """Whether its pairs were chosen by another rule than today's."""
    settings = record["settings"]
    return record["data"]["kind"] == "workspace" and not settings.get("judged_only") and settings.get("pairs") != PAIRS


def warn_if_misread(run: Kept) -> bool:
    """Whether it scored a chat model's thoughts, or what may have been a missing reply, as an earlier dialex did."""
    earlier = {
        system["name"] for system in run.record["systems"] if "chat" in system and "request_changes" not in system
    }
    for row in run.record.get("sentences", ()):
        if row.get("faults") is not None and "refusals" not in row["faults"]:
            is_missing = row["system"] in earlier and not row["translation"]
            if is_missing or without_thoughts(row["translation"], f"{row['dialect']} {row['standard']}")[1]:
                warn(
                    f"The run {run.name} scored thoughts or missing replies of {row['system']}, and joins no "
                    f"comparison. Evaluate it again with --run {run.name!r}."
                )
                return True
    return False


def file_name(name: str) -> str:
    """Safe on any system, and different for different names."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")
    return f"run-{plain if plain == name else f'{plain}-{digest(str(), name)[:6]}'.lstrip('-')}.json"


def is_run_file(path: Path) -> bool:
    return path.match("run-*.json") and path.is_file() and b'"is_named"' in path.read_bytes()


def _read(path: Path) -> Kept | None:
    try:
        record = json.loads(path.read_bytes())
        if path.name == EVALUATION:
            if "run" in record:
                return None
            record["run"] = {"name": "earlier", "number": 0, "digest": ""}  # From before runs were kept.
        if missing := _KEYS - record.keys() or {"name", "number", "digest"} - record["run"].keys():
            raise KeyError(min(missing))
        return Kept(path, record) if int(record["run"]["number"]) >= 0 else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        warn(f"{path} is no whole run ({type(error).__name__}), and is left out. Restore it, or delete it.")
        return None


def kept_in(folders: Iterable[Path]) -> list[Kept]:
    """The oldest first."""
    paths = (path for folder in folders for pattern in ("run-*.json", EVALUATION) for path in folder.glob(pattern))
    found = (_read(path) for path in sorted({path.resolve(): path for path in paths}.values()))
    return sorted(filter(None, found), key=lambda run: run.number)


def folders_of(workspace: Workspace | None) -> list[Path]:
    return [workspace.path, ON_ITS_OWN] if workspace else [ON_ITS_OWN]


def shelf(named: Where) -> list[Kept]:
    """The runs in a folder; by default, those of the workspace here and of ./dialex-evaluation."""
    if named is not None and not Path(named).is_dir():
        raise InputError(f"{named} is no folder. Check the name after -w.")
    return kept_in(folders_of(Workspace.find_for(None, None)) if named is None else [Path(named)])


def called(name: str, runs: Sequence[Kept]) -> Kept:
    if found := [run for run in runs if run.name == name]:
        return found[-1]
    raise InputError(f"There is no run {name!r}. The runs: {', '.join(run.name for run in runs) or 'none'}.")


def place(record: dict[str, Any], given: str | None, said: str, runs: Sequence[Kept]) -> dict[str, Any]:
    """The record's `run`. One with no name takes the place of another only if it repeats that, and loses nothing."""

    def is_repeated(run: Kept) -> bool:
        has_metrics = run.record["signatures"].items() <= record["signatures"].items()
        return run.record["run"]["digest"] == said and has_metrics and not run.record["run"].get("is_named")

    stem = ", ".join(system["name"] for system in record["systems"] if not system["base"])[:_LONGEST_NAME].strip()
    taken = {run.name for run in runs}
    free = (name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
    name = given or next(chain((run.name for run in runs if is_repeated(run)), free))
    number = max((run.number for run in runs if run.name != name), default=0) + 1
    return {"name": name, "number": number, "digest": said, "is_named": bool(given)}
