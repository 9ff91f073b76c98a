"""What happens around every command: its flags are gathered, and warnings and errors are shown."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from dialex.errors import DialexError, DialexWarning
from dialex.formats.reading.lines import reading_in

from .options import flag
from .output import Call


def _as_json(as_json: Annotated[bool, flag("--json", "Print one JSON object.")] = False) -> None:
    """Every command's last flag."""


def as_command(function: Callable[..., None], shared: Callable[..., None] | None = None) -> Callable[..., None]:
    """`function` takes a `Call` and then its flags. Typer reads flags from a signature, so this has all of them."""
    _, *own = inspect.signature(function).parameters.values()

    def command(as_json: bool, **flags: Any) -> None:
        with _running(call := Call(as_json, flags)):
            function(call, **{parameter.name: flags[parameter.name] for parameter in own})

    first, last = (inspect.signature(one).parameters.values() if one else () for one in (shared, _as_json))
    command.__signature__ = signature = inspect.Signature([*first, *own, *last])  # type: ignore[attr-defined]
    command.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    command.__name__, command.__doc__ = function.__name__, function.__doc__
    return command


@contextmanager
def _running(call: Call) -> Iterator[None]:
    """Shows dialex's warnings as notes, and ends on its errors with one message and status 1."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", DialexWarning)
        show_others = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *where: Any, **named: Any) -> None:
            if issubclass(category, DialexWarning):
                call.warn(str(message))
            else:
                show_others(message, category, *where, **named)

        warnings.showwarning = show
        try:
            with reading_in(call.flags.get("encoding")):
                yield
        except DialexError as error:
            call.print_json({"error": str(error)})
            print(f"Error: {error}", file=sys.stderr)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            call.stop_progress()
            print("Stopped. The same command goes on from what was finished.", file=sys.stderr)
            raise typer.Exit(130) from None
        finally:
            call.stop_progress()
