"""The workspace: its folder and manifest, the records in it, and the judges' verdicts."""

from dialex.workspace.folder import *  # noqa: F403  # The released `dialex.workspace` was this one module.
from dialex.workspace.names import *  # noqa: F403
