"""Keep what a system said about each text, so that nothing is translated or scored twice."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from dialex.cache import cache_folder
from dialex.errors import InputError
from dialex.progress import Progress, batched
from dialex.text.normal import digest

_SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (system, text, answer, PRIMARY KEY (system, text)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (system, path, state, PRIMARY KEY (system, path)) WITHOUT ROWID;
"""


class Job(NamedTuple):
    settings: object
    """All that the answers depend on, as JSON data. None keeps them out of the cache."""
    run: Callable[[list[str]], list[str]]
    batch_size: int
    files: Sequence[Path] = ()
    """The answers are forgotten when one of these changes, unless the job itself writes to it."""
    by_length: bool = False
    """Whether batches hold texts of like length. Else they keep their order."""


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "translations.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise InputError(f"The cache {path} can't be used ({error}). Free some space, or delete that file.") from error


def _state(path: Path) -> str:
    if path.is_dir():
        return digest("d", *sorted(child.name for child in path.glob("[!.]*")))
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}" if path.is_file() else ""


def _key(job: Job) -> str:
    return digest("s", json.dumps(job.settings, sort_keys=True))


def forget(job: Job) -> None:
    """All its answers, so that a later run on more texts can't mix old ones with new."""
    with _database() as database, database:
        database.execute("DELETE FROM answers WHERE system = ?", [_key(job)])


def answers(job: Job, texts: Iterable[str], step: str, progress: Progress) -> tuple[dict[str, str], int]:
    """Each distinct text's answer, and how many came from the cache."""
    wanted, system = list(dict.fromkeys(texts)), _key(job)
    if job.by_length:
        wanted.sort(key=lambda text: (-len(text), text))
    if job.settings is None:
        return dict(zip(wanted, job.run(wanted), strict=True)), 0
    states = {path: _state(path) for path in job.files}
    with _database() as database:
        watched = database.execute("SELECT path, state FROM files WHERE system = ?", [system]).fetchall()
        if any(_state(Path(path)) != state for path, state in watched):
            forget(job)
        query = "SELECT text, answer FROM answers WHERE system = ? AND text = ?"
        found = dict(row for text in wanted for row in database.execute(query, [system, text]))
        cached = len(found)
        for batch in batched([text for text in wanted if text not in found], job.batch_size):
            progress(step, len(found), len(wanted))
            found.update(zip(batch, job.run(batch), strict=True))
            unchanged = [(system, str(path), state) for path, state in states.items() if _state(path) == state]
            with database:
                database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", [(system, t, found[t]) for t in batch])
                database.execute("DELETE FROM files WHERE system = ?", [system])
                database.executemany("INSERT INTO files VALUES (?, ?, ?)", unchanged)
    return found, cached
