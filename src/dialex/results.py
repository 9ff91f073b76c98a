"""What public functions return. It may hold a whole corpus, so it shows only a summary."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")

_WIDTH, _SHOWN = 90, 10


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"


def _is_simple(value: object) -> bool:
    return value is None or isinstance(value, str | int | float | os.PathLike)


def _count(items: Collection[Any]) -> str:
    return f"{len(items):,} item{'s' * (len(items) != 1)}"


def _brief(value: Any) -> str:
    """The value if it is short, and else its size. It takes no longer for a large one."""
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if _is_simple(value):
        return repr(value[:_WIDTH] if isinstance(value, str) else value)
    if not isinstance(value, Collection) or hasattr(value, "_fields"):
        return type(value).__name__
    if not isinstance(value, Mapping):
        first = list(islice(value, _WIDTH))
        is_short = all(map(_is_simple, first)) and len(whole := f"[{', '.join(map(_brief, first))}]") <= _WIDTH
        return whole if is_short else _count(value)
    items = list(islice(value.items(), _WIDTH))
    if any(not _is_simple(key) for key, _ in items) or (items and all(isinstance(v, list | tuple) for _, v in items)):
        return _count(value)
    if all(_is_simple(one) for _, one in items):
        return "{" + ", ".join(f"{_brief(key)}: {_brief(one)}" for key, one in items) + "}"
    return f"dict of {', '.join(str(key) for key, _ in items)}"


def _summary(result: "Result") -> str:
    parts: dict[str, str] = {}
    for name, member in vars(type(result)).items():
        if isinstance(member, property | cached_property):  # Not called: making a table takes time.
            getter: Any = member.fget if isinstance(member, property) else member.func
            kind = getter.__annotations__.get("return", "")
            parts[f".{name}"] = kind.rpartition(".")[2] if isinstance(kind, str) else kind.__name__
    parts = {f".{name}": _brief(value) for name, value in vars(result).items()} | parts
    if isinstance(result, Mapping):
        parts |= {f"[{key!r}]": _brief(value) for key, value in result.items()}
    parts = {name: text for name, text in parts.items() if not name.startswith("._")}
    width = max(map(len, parts), default=0)
    lines = [*map(_cut, result._findings()), *(f"{name:{width}}  {_cut(text)}" for name, text in parts.items())]
    return "\n  ".join([type(result).__name__, *lines])


class Result:
    """Its `repr`, which a notebook shows, has a line for each attribute."""

    def __init_subclass__(cls) -> None:
        # `dataclass` replaces an inherited `repr`, but not a class's own.
        cls.__repr__ = _summary  # type: ignore[method-assign, assignment]

    def _findings(self) -> Iterable[str]:
        """A few lines to stand first."""
        return ()


class Figures(Result, dict[str, Any]):
    """What `--json` prints. `print` shows all of it."""

    __str__ = dict.__repr__


class Items(list[T]):
    """A list that shows its first items. `print` shows all."""

    __str__ = list.__repr__

    def __repr__(self) -> str:
        shown = [_cut(repr(item)) for item in self[:_SHOWN]] + [f"… {_count(self)}"] * (len(self) > _SHOWN)
        return "[" + (", " if all(map(_is_simple, self[:_SHOWN])) else ",\n ").join(shown) + "]"


class Markdown(str):
    """A notebook renders it."""

    def _repr_markdown_(self) -> str:
        return str(self)
