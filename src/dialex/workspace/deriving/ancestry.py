"""Which version of a table a person has edited. An editor that stays open saves an older one over the present one."""

from collections.abc import Callable, Hashable, Sequence, Set
from pathlib import Path
from typing import TypeVar

from dialex.errors import WorkspaceError, warn
from dialex.workspace.folder import Workspace
from dialex.workspace.names import previous, unedited

R = TypeVar("R")

FEW = 5


def versions(
    workspace: Workspace,
    name: str,
    read: Callable[[Path], Sequence[R]],
    marks: Callable[[Sequence[R]], Set[Hashable]],
    foreignness: Callable[[Sequence[R], Sequence[R]], float],
) -> tuple[Sequence[R], Sequence[R]] | None:
    """The rows before and after the edits. None if they are from neither the present version nor the one before.

    `marks` tell the rows that dialex wrote. `foreignness` is from 1 up where the first rows have some that dialex
    wrote, but not in the second.
    """
    store, path = workspace.store, workspace.path / name
    rows, present = read(store.file(name)), read(store.file(unedited(name)))
    if present and not rows:
        raise WorkspaceError(f"{path} was edited and holds no row now. Restore it, or delete it to have it made anew.")
    doubt, older = foreignness(rows, present), store.file(previous(name))
    if older.exists() and (doubt or len(marks(present) - marks(rows)) > FEW):
        gained = marks(present) - marks(earlier := read(older))
        lacks_all_new = len(gained) > FEW and gained.isdisjoint(marks(rows))
        if (other := foreignness(rows, earlier)) < 1 and (other < doubt or (other == doubt and lacks_all_new)):
            warn(
                f"{path} was saved from its version before the last change. Only your edits of that version are "
                "taken, and the rows that have come or gone since stay so. Open it anew."
            )
            return earlier, rows
    if doubt < 1:
        return present, rows
    warn(
        f"{path} has rows of an earlier version or of another table, so no edit in it is taken. Open it anew, and "
        f"give a new row no id or score. {store.set_aside(name)}"
    )
    return None
