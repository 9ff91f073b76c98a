"""`manifest.json`: what each step was given and what it found. docs/files.md explains the keys."""

import json
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from dialex.errors import WorkspaceError

FORMAT = 1


class Settings(TypedDict):
    method: str
    paper: bool
    threshold: float
    threshold_from: NotRequired[str]


class MineSettings(Settings):
    limit: int | None
    joins: bool
    ordered: NotRequired[bool]
    int8: NotRequired[bool]
    precision: NotRequired[str | None]


class AlignSettings(Settings):
    keep_identical: bool
    quartile_by: str


class Record(TypedDict):
    models: dict[str, dict[str, Any]]
    inputs: list[dict[str, Any]]
    counts: dict[str, Any]
    dropped: dict[str, dict[str, int]]
    """By what was dropped, and by reason."""
    dialex: NotRequired[str]
    read: NotRequired[dict[str, str | None]]
    """The checksums of the workspace's files that the step read."""


class MineRecord(Record):
    settings: MineSettings
    source: str
    calibrated: bool
    estimated_precision: NotRequired[float | None]
    margin_odds: NotRequired[dict[str, float]]


class AlignRecord(Record):
    settings: AlignSettings
    bitext: str
    tokenised: bool
    corrections: dict[str, int]
    analysis: NotRequired[dict[str, Any]]


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format"] > FORMAT
        if not {"dialect", "standard", "steps"} <= manifest.keys():
            raise ValueError("keys are missing")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WorkspaceError(
            f"{path} is not a dialex manifest ({error}). Restore it, or use another folder."
        ) from error
    if newer:
        raise WorkspaceError(f"{path} has format {manifest['format']}, from a newer dialex. Upgrade dialex to open it.")
    return manifest
