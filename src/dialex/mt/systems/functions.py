"""A Python function as a system. Nothing tells when one has changed, so its answers are never cached."""

import inspect
import json
from collections.abc import Callable, Iterable
from typing import Any

from dialex.errors import ModelError
from dialex.formats.segments import clean
from dialex.mt.systems.cache import Job
from dialex.mt.systems.external import System
from dialex.mt.systems.requests import Request

_FACTS = tuple(Request("", "dialect", "", "", "", "").facts())
_BATCH_SIZE = 32


def _wanted(function: Callable[..., Any]) -> list[str]:
    """The facts that it has a parameter for."""
    try:
        return [name for name in list(inspect.signature(function).parameters)[1:] if name in _FACTS]
    except (ValueError, TypeError):  # Some built-in functions have no signature.
        return []


class Function(System):
    def __init__(self, function: Callable[..., Any], batched: bool, batch_size: int | None) -> None:
        self.name = str(getattr(function, "__name__", type(function).__name__)).strip("<>")
        self._function, self._wanted, self._batched = function, _wanted(function), batched
        self._batch_size = (batch_size or _BATCH_SIZE) if batched else 1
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
