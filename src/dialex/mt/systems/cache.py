"""Keep what a system said about each text, so that nothing is translated or scored twice."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Event, Lock
from typing import NamedTuple

from dialex.cache import cache_folder
from dialex.errors import InputError
from dialex.mt.systems.requests import Reply, Request, plain_reply, text_of
from dialex.progress import Progress, batched, tracked
from dialex.text.normal import digest

_SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (system, text, answer, PRIMARY KEY (system, text)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (system, path, state, PRIMARY KEY (system, path)) WITHOUT ROWID;
"""
_STOPPING = "Keeping the replies that are under way (Ctrl-C drops them)"


class Job(NamedTuple):
    settings: object
    """All that the answers depend on, as JSON data. None keeps them out of the cache."""
    run: Callable[[list[str]], list[str]]
    batch_size: int
    files: Sequence[Path] = ()
    """The answers are forgotten when one of these changes, unless the job itself writes to it."""
    by_length: bool = False
    """Whether batches hold texts of like length. Else they keep their order."""
    ask: Callable[[Request], str] = text_of
    """What `run` is given for a request. Requests that it makes alike are answered once."""
    read: Callable[[Request, str], Reply] = plain_reply
    workers: int = 0
    """How many batches may run side by side, in threads. With 0 they run in the caller's, and Ctrl-C ends them."""


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "translations.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as database:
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


def _side_by_side(
    work: Callable[[list[str]], None], batches: list[list[str]], workers: int, tell: Callable[[bool], None]
) -> None:
    """After a failure or Ctrl-C nothing new starts, but what is under way ends: it may have been paid for."""
    stopped = Event()

    def guarded(batch: list[str]) -> None:
        try:
            if not stopped.is_set():
                work(batch)
        except BaseException:
            stopped.set()
            raise

    results = []
    with ThreadPool(min(workers, len(batches))) as pool:  # Of daemons, for which a second Ctrl-C need not wait.
        try:
            for batch in batches:
                results.append(pool.apply_async(guarded, [batch]))
            for result in results:
                tell(False)
                result.get()
        except BaseException:
            stopped.set()
            tell(True)
            for result in results:
                result.wait()
            raise


def answers(job: Job, texts: Iterable[str], step: str, progress: Progress) -> tuple[dict[str, str], int]:
    """Each distinct text's answer, and how many came from the cache."""
    wanted, system = list(dict.fromkeys(texts)), _key(job)
    if job.by_length:
        wanted.sort(key=lambda text: (-len(text), text))
    if job.settings is None:
        batches = batched(tracked(wanted, step, len(wanted), progress), job.batch_size) if job.batch_size else [wanted]
        return {text: answer for batch in batches for text, answer in zip(batch, job.run(batch), strict=True)}, 0
    states, lock = {path: _state(path) for path in job.files}, Lock()
    with _database() as database:
        watched = database.execute("SELECT path, state FROM files WHERE system = ?", [system]).fetchall()
        if any(_state(Path(path)) != state for path, state in watched):
            forget(job)
        query = "SELECT text, answer FROM answers WHERE system = ? AND text = ?"
        found = dict(row for text in wanted for row in database.execute(query, [system, text]))
        cached, missing = len(found), list(batched([text for text in wanted if text not in found], job.batch_size))

        def work(batch: list[str]) -> None:
            new = dict(zip(batch, job.run(batch), strict=True))
            unchanged = [(system, str(path), state) for path, state in states.items() if _state(path) == state]
            with lock, database:
                database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", [(system, *row) for row in new.items()])
                database.execute("DELETE FROM files WHERE system = ?", [system])
                database.executemany("INSERT INTO files VALUES (?, ?, ?)", unchanged)
                found.update(new)

        def tell(is_stopping: bool) -> None:
            progress(_STOPPING if is_stopping else step, len(found), len(wanted))

        if job.workers and missing:
            _side_by_side(work, missing, job.workers, tell)
        else:
            for batch in missing:
                tell(False)
                work(batch)
    return found, cached
