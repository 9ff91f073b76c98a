"""The bundled sample: twelve model-written Bavarian and German articles."""

from importlib.resources import files
from pathlib import Path

from dialex.errors import WorkspaceError
from dialex.workspace.folder import Workspace

DIALECT, STANDARD = "bar", "de"


def sample_dumps() -> Path:
    return Path(str(files("dialex.data")))


def check_free_for_demo(folder: Path) -> None:
    found = Workspace(folder)
    if found.manifest["steps"] and {source["kind"] for source in found.sources if source["in_bitext"]} != {"sample"}:
        raise WorkspaceError(
            f"{folder} holds your own work, which the demo would replace. Name another folder with -w."
        )
