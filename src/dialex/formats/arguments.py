"""What every public function does with its arguments before it starts."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, Protocol, TypeVar, Union, get_args, get_origin

from dialex.errors import InputError
from dialex.formats.reading.lines import reading_in

P = ParamSpec("P")
R = TypeVar("R")

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "True or False", os.PathLike: "a path"}


def _misfit(value: Any, annotation: Any) -> str:
    """What the annotation asks for, if the value can't be that. Lenient: a list is a tuple, and numpy's 3 is 3."""
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Union, UnionType):
        wanted = [_misfit(value, part) for part in parts]
        return " or ".join(dict.fromkeys(wanted)) if all(wanted) else ""
    if origin is NoneType:
        return "" if value is None else "None"
    kind = str if origin is Literal else origin
    if kind is Callable:
        return "" if callable(value) else "a function"
    if not isinstance(kind, type):
        return ""
    if Protocol in kind.__bases__ and (methods := [name for name in vars(kind) if not name.startswith("_")]):
        return "" if all(hasattr(value, name) for name in methods) else f"an object with `{'`, `'.join(methods)}`"
    if issubclass(kind, os.PathLike):
        return "" if isinstance(value, os.PathLike) else _NAMES[os.PathLike]
    if kind in _NAMES:
        fits = {
            str: isinstance(value, str),
            int: hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer()),
            float: isinstance(value, Real),
            bool: not isinstance(value, Iterable),
        }
        return "" if fits[kind] else _NAMES[kind]
    return _misfit_of_items(value, kind, parts) if issubclass(kind, Iterable) else ""


def _misfit_of_items(value: Any, kind: type, parts: tuple[Any, ...]) -> str:
    if parts == (Any,):
        return "" if isinstance(value, Iterable) and not isinstance(value, bytes) else "a DataFrame or a list"
    name = f"a tuple of {len(parts)}" if kind is tuple else "a list"
    if isinstance(value, str | bytes) or not isinstance(value, Iterable) or hasattr(value, "columns"):
        return name
    items = value if isinstance(value, list | tuple) else ()  # An iterator can be gone through only once.
    if kind is tuple and items is value and len(items) != len(parts):
        return name
    wanted = next(filter(None, (_misfit(item, parts[n % len(parts)]) for n, item in enumerate(items))), "")
    return wanted and f"{name}, each {wanted}"


def _wanted_sequence(value: Any, annotation: Any) -> type | None:
    """For a Series, an array or an iterator of names. Data stays as it is, since its index and columns matter."""
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    if isinstance(value, str | bytes | list | tuple | Mapping) or hasattr(value, "columns") or Iterable[Any] in options:
        return None
    kinds = {get_origin(option) for option in options}
    return list if Sequence in kinds else tuple if tuple in kinds and not isinstance(value, set | frozenset) else None


def plain(value: Any, annotation: Any) -> Any:
    """numpy's numbers and arrays as Python's, which the manifest can store; and a path as text for a model's name."""
    if type(value).__module__ == "numpy" and not isinstance(value, Iterable):
        return float(str(value)) if value.dtype.kind == "f" else value.item()
    if isinstance(value, float) and value.is_integer() and int in (annotation, *get_args(annotation)):
        return int(value)
    if isinstance(value, Iterable) and (kind := _wanted_sequence(value, annotation)):
        value = kind(sorted(value, key=repr) if isinstance(value, set | frozenset) else value)
        value = kind(str(item) if isinstance(item, str) else item for item in value)
    if _misfit(value, annotation):
        texts = [os.fspath(one) if isinstance(one, os.PathLike) else one for one in _items(value)]
        named = texts if isinstance(value, list | tuple) else texts[0]
        return value if _misfit(named, annotation) else named
    return value


def _items(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list | tuple) else [value]


def listed(given: Any) -> list[Any]:
    """An argument that takes one name, path or function, or several."""
    return [given] if isinstance(given, str | os.PathLike) or callable(given) else list(given or ())


def check_types(values: Mapping[str, Any], annotations: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if name in annotations and (wanted := _misfit(value, annotations[name])):
            shown = type(value).__name__ if hasattr(value, "columns") else f"{value!r:.60}"
            raise InputError(f"`{name}` must be {wanted}, not {shown}.")


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Refuses arguments of a wrong type, and makes the argument `encoding` hold for every file that is read."""
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        given = (bound := signature.bind(*args, **kwargs)).arguments
        given.update({name: plain(value, function.__annotations__.get(name)) for name, value in given.items()})
        # None is as good as an empty default.
        named = {name: v for name, v in given.items() if v is not None or signature.parameters[name].default}
        check_types(named, function.__annotations__)
        with reading_in(given.get("encoding")):
            return function(*bound.args, **bound.kwargs)

    return checked
