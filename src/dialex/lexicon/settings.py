"""What an alignment depends on, besides its text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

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


class Said(NamedTuple):
    """What people said of word pairs."""

    verdicts: Mapping[str, bool]
    """For `verdict_on`."""
    held: Mapping[Key, Key]
    """The entries that were judged or corrected, by the linked pairs that they keep, so that what was said holds."""
