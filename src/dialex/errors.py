"""What dialex raises and warns. Each message names the cause and the remedy."""

import warnings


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


def warn(message: str) -> None:
    warnings.warn(message, DialexWarning, stacklevel=2)
