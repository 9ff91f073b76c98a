"""What an alignment depends on, besides its text."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Method: TypeAlias = Literal["hybrid", "spelling", "awesome"]


@dataclass(frozen=True)
class Settings:
    method: Method = "spelling"
    paper: bool = False
    threshold: float = 0.5
    keep_identical: bool = False
    quartile_by: Literal["dialect", "standard"] = "dialect"


class Said(NamedTuple):
    """What people said of word pairs."""

    verdicts: Mapping[str, bool]
    """By `item_id`."""
    keys: Container[tuple[str, str]]
    """Those that were judged or corrected. They stay entries of their own, so that what was said still holds."""
