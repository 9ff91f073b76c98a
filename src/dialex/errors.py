"""What dialex raises and warns. Each message names the cause and the remedy."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar


class DialexError(Exception):
    """The root of every error that the user can put right."""


class InputError(DialexError):
    """A file or an argument that can't be used."""


class ModelError(DialexError):
    """A model that can't be loaded or run."""


class DownloadError(DialexError):
    """A server that can't be reached, or keeps failing."""


class ContactError(InputError):
    """A download that lacks the operator's contact."""


class WorkspaceError(DialexError):
    """A workspace that is missing, ambiguous or lacks an earlier step."""


class DialexWarning(UserWarning):
    """The run goes on, but the user should know this before trusting its result."""


_noting: ContextVar[list[str] | None] = ContextVar("noting", default=None)


def warn(message: str) -> None:
    if (notes := _noting.get()) is not None and message not in notes:
        notes.append(message)
    warnings.warn(message, DialexWarning, stacklevel=2)


@contextmanager
def noting_warnings() -> Iterator[None]:
    """Keeps what is warned of, whatever the caller's filters hide, so that a result can carry its warnings."""
    token = _noting.set([])
    try:
        yield
    finally:
        _noting.reset(token)


@contextmanager
def unheard() -> Iterator[None]:
    """For work on a version that the user never gets, whose warnings would mislead."""
    with noting_warnings(), warnings.catch_warnings(action="ignore", category=DialexWarning):
        yield


def noted_warnings() -> list[str]:
    return list(_noting.get() or ())


def some(names: Sequence[str], most: int = 5) -> str:
    """For a message."""
    return "; ".join(names[:most]) + f"; and {len(names) - most:,} more" * (len(names) > most)
