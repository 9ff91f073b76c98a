"""Find a finished dump run on a mirror, and bring its files into the cache."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock

from dialex.cache import cache_folder
from dialex.errors import DownloadError, InputError, warn
from dialex.formats.writing.files import as_json, write_whole
from dialex.progress import Progress
from dialex.text.languages import Language
from dialex.text.normal import digest
from dialex.wiki.client import WITHOUT_NETWORK, Client, OfflineError, TransientError

MIRROR = "https://dumps.wikimedia.org"
PAGES, LINKS = "articlesmultistreamdump", "langlinkstable"

_STATUS = "dumpstatus.json"
_CHUNK = 1 << 14
_DOWNLOADS = 3  # Of a file whose checksum keeps being wrong.


class File(NamedTuple):
    name: str
    size: int
    sha1: str


class DumpRun(NamedTuple):
    url: str
    date: str
    folder: Path
    files: list[File]


def checked_date(date: str) -> str:
    if not re.fullmatch(r"\d{8}", digits := date.replace("-", "")):
        raise InputError(f"--date takes the day of a dump run, such as 20261101, and not {date!r}.")
    return digits


def _finished_files(status: Any, jobs: tuple[str, ...], prefix: str) -> list[File] | None:
    """None unless all the jobs are done. A name from the server must not lead out of the cache."""
    try:
        done = [status["jobs"][job]["files"] for job in jobs if status["jobs"][job]["status"] == "done"]
        files = [File(name, int(file["size"]), str(file["sha1"])) for job in done for name, file in job.items()]
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
    is_sound = all(re.fullmatch(rf"{re.escape(prefix)}[\w.-]+", file.name) for file in files)
    return sorted(files) if len(done) == len(jobs) and all(done) and is_sound else None


class Mirror:
    def __init__(self, url: str, client: Client, progress: Progress) -> None:
        self._url, self._client, self._progress = url, client, progress
        host = re.sub(r"[^\w.]", "_", urlsplit(url).hostname or "")
        self._folder = cache_folder() / "dumps" / f"{host}-{digest('', url)[:6]}"

    def run(self, language: Language, date: str | None, jobs: tuple[str, ...]) -> DumpRun:
        """That of `date`, or the newest in which the jobs are done. `latest` is no use: its links may mix runs."""
        database = language.database
        if date and (known := self._known(database, date, jobs)):
            return known
        self._progress(f"Looking for a dump of {database}", 0, None)
        try:
            for day in [date] if date else self._dates(database):
                if found := self._asked(database, day, jobs):
                    return found
        except OfflineError:
            days = sorted((path.name for path in (self._folder / database).glob("2*")), reverse=True)
            for found in (self._known(database, day, jobs) for day in ([] if date else days)):
                if found and all((found.folder / file.name).exists() for file in _needed(found, LINKS not in jobs)):
                    warn(f"{self._url} can't be reached, so the cached dump of {found.date} is used.")
                    return found
            raise
        dates = ", ".join(self._dates(database)[:8]) or "none"
        raise DownloadError(
            f"{self._url} has no finished dump of {database}{f' for {date}' if date else ''}. Its runs: {dates}. "
            f"Check the code {language.code!r} and --date. {WITHOUT_NETWORK}"
        )

    def _dates(self, database: str) -> list[str]:
        url = f"{self._url}/{database}/"

        def listed() -> list[str]:
            response = self._client.request("GET", url)
            dates = sorted(set(re.findall(r"""href=["']?(?:[^"'\s>]*/)?(\d{8})\b""", response.text)), reverse=True)
            if response.ok and not dates and "Index of" not in response.text:
                raise TransientError("the reply is no list of dump runs")
            return dates

        return self._client.retrying(url, listed)

    def _of(self, status: Any, database: str, date: str, jobs: tuple[str, ...]) -> DumpRun | None:
        files = _finished_files(status, jobs, f"{database}-{date}-")
        return DumpRun(f"{self._url}/{database}/{date}", date, self._folder / database / date, files) if files else None

    def _known(self, database: str, date: str, jobs: tuple[str, ...]) -> DumpRun | None:
        try:
            return self._of(json.loads((self._folder / database / date / _STATUS).read_bytes()), database, date, jobs)
        except (OSError, ValueError):
            return None

    def _asked(self, database: str, date: str, jobs: tuple[str, ...]) -> DumpRun | None:
        url = f"{self._url}/{database}/{date}/{_STATUS}"

        def status() -> Any:
            response = self._client.request("GET", url)
            return response.json() if response.ok else None

        if found := self._of(answer := self._client.retrying(url, status), database, date, jobs):
            write_whole(found.folder / _STATUS, as_json(answer))
        return found

    def fetch(self, run: DumpRun, with_index: bool) -> None:
        for file in _needed(run, with_index):
            path = run.folder / file.name
            try:
                self._progress(f"Checking {file.name}", 0, None)
                with FileLock(run.folder / f".{file.name}.lock"):  # Two runs may want the same file.
                    if not _is_whole(path, file):
                        self._download(f"{run.url}/{file.name}", path, file)
            except OSError as error:
                raise DownloadError(
                    f"Can't write {path}: {error.strerror}. It takes {file.size / 1e6:,.0f} MB. Free some space, or "
                    "set DIALEX_CACHE to another folder."
                ) from error

    def _download(self, url: str, path: Path, file: File) -> None:
        part = path.with_name(f"{path.name}.part")
        for _ in range(_DOWNLOADS):
            part.touch()
            self._client.retrying(url, lambda: self._resume(url, part, file))
            if _is_whole(part, file):
                part.replace(path)
                return
            part.unlink()
        raise DownloadError(f"{url} arrived {_DOWNLOADS} times with a wrong checksum. Try another --mirror or --date.")

    def _resume(self, url: str, part: Path, file: File) -> None:
        if (start := part.stat().st_size) >= file.size:
            return
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        with self._client.request("GET", url, headers=headers, stream=True) as response:
            if response.status_code == 404:
                raise DownloadError(f"{url} is listed but missing. Try another --date or --mirror.")
            if response.ok and "html" in response.headers.get("Content-Type", ""):
                raise TransientError("a web page came in place of the file")
            sent = response.headers.get("Content-Range", "")
            is_rest = response.status_code == 206 and sent.startswith(f"bytes {start}-")
            with part.open("ab" if is_rest else "wb") as written:
                if not is_rest and response.status_code != 200:
                    raise TransientError("the server can't resume the download")
                for chunk in _chunks(response):
                    written.write(chunk)
                    self._progress(f"Downloading {file.name} (kB)", written.tell() // 1000, file.size // 1000)
                    if written.tell() >= file.size:
                        return
        got_further = part.stat().st_size > start and (is_rest or not start)
        raise TransientError("the connection broke", made_progress=got_further)


def _chunks(response: requests.Response) -> Iterator[bytes]:
    """As sent, even where the server labels a .gz file as compressed for transport. Ends when the connection does."""
    try:
        while chunk := response.raw.read1(_CHUNK, decode_content=False):
            yield chunk
    except urllib3.exceptions.HTTPError:
        return


def _needed(run: DumpRun, with_index: bool) -> list[File]:
    return [file for file in run.files if with_index or "-index" not in file.name]


def _is_whole(path: Path, file: File) -> bool:
    if not path.exists() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha1").hexdigest() == file.sha1
