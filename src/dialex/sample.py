"""The bundled sample: twelve model-written Bavarian and German articles, and a word list."""

from importlib.resources import files
from pathlib import Path

from dialex.errors import WorkspaceError
from dialex.workspace.folder import Workspace

DIALECT, STANDARD = "bar", "de"
WORD_LIST, LICENCE = "sample-words", "GPL-3.0-or-later"


def sample_dumps() -> Path:
    return Path(str(files("dialex.data")))


def check_free_for_demo(folder: Path) -> None:
    found = Workspace(folder)
    kinds = {source["kind"] for source in found.sources if source["in_bitext"] and source["name"] != WORD_LIST}
    if found.manifest["steps"] and kinds != {"sample"}:
        raise WorkspaceError(
            f"{folder} holds your own work, which the demo would replace. Name another folder with -w."
        )
