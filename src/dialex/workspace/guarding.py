"""No file that a person made or edited is overwritten."""

import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from dialex.errors import WorkspaceError, warn
from dialex.workspace.names import LEXICON, MANIFEST, SET_ASIDE


def check_free(folder: Path, names: Iterable[str]) -> None:
    """A folder with no manifest is the user's own, and so is all in it."""
    if not (folder / MANIFEST).exists() and (taken := [name for name in names if (folder / name).exists()]):
        raise WorkspaceError(
            f"{folder / taken[0]} would be overwritten, but dialex did not make it: the folder has no {MANIFEST}. "
            "Name a new folder with -w, or move the file."
        )


def set_aside(folder: Path, name: str, is_known: bool) -> None:
    """`is_known` if the manifest has a checksum for the file, so that it is sure to have been edited."""
    path = folder / name
    copies = (folder / SET_ASIDE / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    (copy := next(copy for copy in copies if not copy.exists())).parent.mkdir(exist_ok=True)
    shutil.copy2(path, copy)
    remedy = " Its edits last once `dialex correct` has read them." if name == LEXICON else ""
    cause = "was edited" if is_known else "may hold your edits"
    warn(f"{path} {cause}, and is now made anew. It is kept as {copy}.{remedy}")
