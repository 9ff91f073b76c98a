"""Keep what a system said about each text, and reuse it while the system is known to be the same."""

import json
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Event, Lock
from typing import NamedTuple

from dialex.cache import cache_folder
from dialex.errors import InputError, ModelError
from dialex.formats.writing.files import checksum
from dialex.mt.systems.requests import Reply, Request
from dialex.progress import Progress, batched, tracked
from dialex.text.normal import digest

LAST = "last"
"""As a version: whichever the system had in its last run."""

_NAMED, _UNNAMED = "v", "u"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (system, text, answer, PRIMARY KEY (system, text)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS last_versions (system PRIMARY KEY, version) WITHOUT ROWID;
"""
_GOING_ON = f"What has arrived is kept. If the system stays the same, --system-version {LAST} goes on from there."
_GOES_ON = "What has arrived is kept, and the same command goes on from there."
_STOPPING = "Keeping the replies that are under way (Ctrl-C drops them)"


class Job(NamedTuple):
    settings: object
    """All that the answers depend on, as JSON data. None keeps them out of the cache."""
    run: Callable[[list[str]], list[str]]
    batch_size: int
    version: str = ""
    """From `version_of`, for a system whose settings do not tell when it has changed."""
    by_length: bool = False
    """Whether batches hold texts of like length. Else they keep their order."""
    ask: Callable[[Request], str] = lambda request: request.text
    """What `run` is given for a request. Requests that it makes alike are answered once."""
    read: Callable[[Request, str], Reply] = lambda _, answer: Reply(answer)
    workers: int = 0
    """How many batches may run side by side, in threads. With 0 they run in the caller's, and Ctrl-C ends them."""
    holds: Callable[[str, str], bool] = lambda text, answer: True
    """Whether an answer from the cache may be used."""


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "translations.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as database:
            database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise InputError(f"The cache {path} can't be used ({error}). Free some space, or delete that file.") from error


def _key(job: Job) -> str:
    return job.version + digest("s", json.dumps(job.settings, sort_keys=True))


def content_of(files: Iterable[Path]) -> str:
    """A hash, for a job's settings. Sizes and dates would not do: checkpoints share the one, and copies the other."""
    parts = []
    for path in sorted(filter(Path.is_file, files)):
        try:
            parts += [path.name, checksum(path)]
        except OSError as error:
            raise ModelError(f"{path} can't be read: {error.strerror}.") from error
    return digest("", *parts)


def version_of(system: object, vouched: str | None, is_named: bool = False) -> str:
    """For all of one run's jobs with a command or a server, behind which dialex can't see.

    Unless the user vouches for a version, each run has a new one. Its answers are kept until the system's next run, so
    that the user can still vouch for them as `LAST`. A system that `is_named` in each request needs none.
    """
    name = digest("s", json.dumps(system))
    with _database() as database, database:
        (last,) = database.execute("SELECT version FROM last_versions WHERE system = ?", [name]).fetchone() or [""]
        if vouched == LAST and last:
            return str(last)
        if last.startswith(_UNNAMED):
            database.execute("DELETE FROM answers WHERE system GLOB ?", [f"{last}*"])
        unnamed = "" if is_named else _UNNAMED + secrets.token_hex(8)
        version = unnamed if vouched in (None, LAST) else digest(_NAMED, str(vouched))
        database.execute("REPLACE INTO last_versions VALUES (?, ?)", [name, version])
    return version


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
    lock = Lock()
    with _database() as database:
        query = "SELECT text, answer FROM answers WHERE system = ? AND text = ?"
        found = dict(row for text in wanted for row in database.execute(query, [system, text]) if job.holds(*row))
        cached, missing = len(found), list(batched([text for text in wanted if text not in found], job.batch_size))

        def work(batch: list[str]) -> None:
            new = dict(zip(batch, job.run(batch), strict=True))
            with lock, database:
                database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", [(system, *row) for row in new.items()])
                found.update(new)

        def tell(is_stopping: bool) -> None:
            progress(_STOPPING if is_stopping else step, len(found), len(wanted))

        try:
            if job.workers and missing:
                _side_by_side(work, missing, job.workers, tell)
            else:
                for batch in missing:
                    tell(False)
                    work(batch)
        except ModelError as error:
            query = "SELECT 1 FROM answers WHERE system GLOB ?"
            if job.version.startswith(_UNNAMED) and database.execute(query, [f"{job.version}*"]).fetchone():
                raise ModelError(f"{error}\n{_GOING_ON}") from None
            if job.workers and found:
                raise ModelError(f"{error}\n{_GOES_ON}") from None
            raise
    return found, cached
