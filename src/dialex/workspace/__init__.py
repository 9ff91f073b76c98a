"""The workspace: its folder and manifest, the records in it, and the judges' verdicts."""

from dialex.workspace.folder import Workspace as Workspace
