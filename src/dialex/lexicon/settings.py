"""What an alignment depends on, besides its text."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, TypeAlias

from dialex.tagging.taggers import BUILT_IN
from dialex.workspace.records import Key

Method: TypeAlias = Literal["hybrid", "spelling", "awesome"]


@dataclass(frozen=True)
class Settings:
    method: Method = "spelling"
    paper: bool = False
    threshold: float = 0.5
    keep_identical: bool = False
    quartile_by: Literal["dialect", "standard"] = "dialect"
    infer: bool = True
    tagger: str = BUILT_IN


def settings_in(stored: Mapping[str, Any]) -> Settings:
    return Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})


class Said(NamedTuple):
    """What people said of word pairs."""

    verdicts: Mapping[str, bool]
    """For `verdict_on`."""
    held: Mapping[Key, Key]
    """The entries that were judged or corrected, by the linked pairs that they keep, so that what was said holds."""
    correction: Mapping[str, float] | None = None
    """Of the score's weights, where a threshold was chosen on them. The verdicts then refit nothing."""
