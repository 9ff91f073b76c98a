"""A workspace's files, and changes to them that happen all together or not at all.

A change is written as a draft. Renaming the draft's folder commits it, and its files are then moved into place one by
one. Until all have moved, they are read where they lie, so a process may be killed at any point.
"""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dialex.errors import WorkspaceError, warn
from dialex.formats.writing.files import (
    Writer,
    as_json,
    as_text,
    check_writable,
    checksum_if_any,
    copy_of,
    keep_copy,
    take_place,
    write_whole,
    writing_to,
)
from dialex.workspace.names import EDITABLE, LOGS, MANIFEST, SET_ASIDE, STATE

_PLAN = ".plan.json"
_REMOVED = ".removed"  # Makes the name of a file that is not there.


class Move(NamedTuple):
    replaces: str | None
    """The checksum of the file that is expected there. Any other content is a person's."""
    removes: bool = False
    followers: Sequence[str] = ()
    """Files that change if and only if this one does."""


def check_free(folder: Path, names: Iterable[str]) -> None:
    """A folder with no manifest is the user's own, and so is all in it."""
    if not (folder / MANIFEST).exists() and (taken := [name for name in names if (folder / name).exists()]):
        raise WorkspaceError(
            f"{folder / taken[0]} would be overwritten, but dialex did not make it: the folder has no {MANIFEST}. "
            "Name a new folder with -w, or move the file."
        )


class Store:
    """Only the holder of the lock `is_writer`. Any other's draft lies in a temporary folder, and is never committed."""

    def __init__(self, folder: Path, is_writer: bool = False) -> None:
        self.folder, self.is_writer = folder, is_writer
        self._committed = folder / STATE / "committed"
        self._moves: dict[str, Move] = {}
        if is_writer:
            self.discard()
            self._finish()
        self._unmoved = self._left_to_move()

    @cached_property
    def _draft(self) -> Path:
        if self.is_writer:
            return self.folder / STATE / "draft"
        self._scratch = TemporaryDirectory(prefix="dialex-")
        return Path(self._scratch.name)

    def file(self, name: str) -> Path:
        """Where its present content is, if it has any."""
        if name in self._moves:
            return self._draft / (name + _REMOVED * self._moves[name].removes)
        if name in self._unmoved and (self._committed / name).exists():
            return self._committed / (name + _REMOVED * self._unmoved[name].removes)
        return self.folder / name

    def stage(self, name: str, writer: Writer | None, replaces: str | None, followers: Sequence[str] = ()) -> None:
        """None removes the file."""
        path, part = self._draft / name, self._draft / ".part"
        with writing_to(self.folder / name if self.is_writer else path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._write(part, writer or as_text(""))  # The writer may be reading the earlier draft of this file.
            part.replace(path)
        first = self._moves.get(name, Move(replaces))
        self._moves[name] = Move(first.replaces, writer is None, [*dict.fromkeys([*first.followers, *followers])])

    def _write(self, path: Path, writer: Writer) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer(file)
            file.flush()
            if self.is_writer:
                os.fsync(file.fileno())

    def commit(self) -> bool:
        """False if a file was edited in the meantime, and so has stayed as it is."""
        if not (self.is_writer and self._moves):
            return True
        check_free(self.folder, self._moves)
        for name, move in self._moves.items():
            if move.removes or checksum_if_any(self._draft / name) != checksum_if_any(self.folder / name):
                check_writable(self.folder / name)
        plan = {n: m._replace(followers=[f for f in m.followers if f in self._moves]) for n, m in self._moves.items()}
        with writing_to(self.folder):
            self._write(self._draft / _PLAN, as_json(plan))
            self._draft.replace(self._committed)
        self._moves = {}
        return self._finish()

    def discard(self) -> None:
        self._moves = {}
        shutil.rmtree(self._draft, ignore_errors=True)
        with suppress(OSError):
            (self.folder / STATE).rmdir()

    def set_aside(self, name: str) -> str:
        """Keeps a copy of what a person left in this file. Gives a sentence that says so."""
        if not self.is_writer:
            return f"The next command that writes keeps a copy in {SET_ASIDE}/."
        return f"It is kept as {keep_copy(self.folder / name, self.folder / SET_ASIDE)}."

    def _plan(self) -> dict[str, Move]:
        try:
            plan = {name: Move(*move) for name, move in json.loads((self._committed / _PLAN).read_bytes()).items()}
            names = (PureWindowsPath(name) for own, move in plan.items() for name in (own, *move.followers))
            if any(name.anchor or ".." in name.parts for name in names):
                raise ValueError("it names a file outside the workspace")
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise WorkspaceError(f"{self._committed / _PLAN} is damaged ({error}). Restore the workspace.") from error
        return dict(sorted(plan.items(), key=lambda item: item[0] != MANIFEST))

    def _was_changed(self, name: str, move: Move) -> bool:
        expected = None, move.replaces, checksum_if_any(self._committed / name)
        return checksum_if_any(self.folder / name) not in expected

    def _gives_way(self, name: str, move: Move) -> bool:
        """People work in these files. One that they changed stays, and the next reading takes its edits."""
        if name not in (*EDITABLE, *LOGS) or not (self._committed / name).exists():
            return False
        is_whole = all((self._committed / follower).exists() for follower in move.followers)
        return not is_whole or self._was_changed(name, move)

    def _left_to_move(self) -> dict[str, Move]:
        plan = {name: move for name, move in self._plan().items() if (self._committed / name).exists()}
        staying = {own for name, move in plan.items() if self._gives_way(name, move) for own in (name, *move.followers)}
        return {name: move for name, move in plan.items() if name not in staying}

    def _finish(self) -> bool:
        plan, is_whole = self._plan(), True
        followers = {follower for move in plan.values() for follower in move.followers}
        for name, move in plan.items():
            with writing_to(self.folder / name):
                if self._gives_way(name, move):
                    is_whole = False
                    for own in (*move.followers, name):
                        (self._committed / own).unlink(missing_ok=True)
                    if name in LOGS and not move.followers:
                        warn(f"{self.folder / name} changed before a command had added its lines. Run that one again.")
                elif name not in followers:
                    for own in (name, *move.followers):
                        self._move(own, plan[own])
        with suppress(OSError):
            (self._committed / _PLAN).unlink()
        shutil.rmtree(self._committed, ignore_errors=True)
        return is_whole

    def _move(self, name: str, move: Move) -> None:
        new, path = self._committed / name, self.folder / name
        if not new.exists():
            return
        if not name.startswith(STATE) and self._was_changed(name, move):
            cause = "was edited" if move.replaces else "may hold your edits"
            warn(f"{path} {cause}, but dialex makes this file anew, and takes no edits from it. {self.set_aside(name)}")
        if move.removes:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        elif checksum_if_any(path) != checksum_if_any(new):
            if not path.is_symlink():
                path.parent.mkdir(parents=True, exist_ok=True)
                return take_place(new, path)
            write_whole(path, copy_of(new))  # Its target may be on another disk.
        new.unlink()
