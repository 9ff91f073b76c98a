"""What a system is asked, and what it says."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

Pairs: TypeAlias = tuple[tuple[str, str], ...]
"""Each the dialect and its standard."""

Side: TypeAlias = Literal["dialect", "standard"]


class Request(NamedTuple):
    text: str
    side: Side
    """The one that the text is from."""
    variety: str
    dialect: str
    """Its code or name, if that is known."""
    source: str
    """The standard's code, or the one that the user gave."""
    target: str
    into_dialect: bool = False
    line: int = 0
    glossary: Pairs = ()
    examples: Pairs = ()

    @property
    def is_twin(self) -> bool:
        """Varieties share their twin, and so its translation: nothing that a system is told of it may name one."""
        return self.side == "standard" and not self.into_dialect

    def facts(self) -> dict[str, Any]:
        """What a program is told beside the text."""
        told: dict[str, Any] = {"source_lang": self.source or None, "target_lang": self.target}
        told |= {"variety": None if self.is_twin else self.variety, "side": self.side}
        for key, pairs in (("glossary", self.glossary), ("examples", self.examples)):
            told[key] = [{"dialect": dialect, "standard": standard} for dialect, standard in pairs]
        return told


Step: TypeAlias = Callable[[Request], Request]
"""Something in front of a system."""


class Reply(NamedTuple):
    text: str
    faults: tuple[str, ...] | None = None
    """None for a system whose output is not checked."""
    trimmed: str = ""
    """What was taken off its start."""
