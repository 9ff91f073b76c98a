"""Talk to Wikimedia by its rules: say who is asking, one request at a time, and wait when told to."""

import os
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import requests
import tenacity
import urllib3
from filelock import FileLock

from dialex import __version__
from dialex.cache import cache_folder
from dialex.errors import ContactError, DownloadError, InputError
from dialex.formats.writing.files import as_text, write_whole
from dialex.progress import Progress

T = TypeVar("T")

WITHOUT_NETWORK = "To work offline, give dump files with --dumps DIR, or try `dialex demo`."

_ATTEMPTS, _ATTEMPTS_TO_CONNECT = 8, 3
_LONGEST_WAIT = 600
_REDIRECTS = 10
_TIMEOUT = 10, 60
_REQUESTS_A_MINUTE = 180  # Wikimedia allows 200.
_CONTACT = re.compile(r"\S+@\S+\.\w+|https?://\S+\.\S+")
_USER = re.compile(r"[\[(]*(?:(?:wikipedia:|w:)?([a-z-]+)[;:] ?|[^;]*; ?)?[Uu]ser:([^\[\]]+?)(?:\]\]|\))?")


class TransientError(Exception):
    """Worth another try, after at least `wait` seconds."""

    def __init__(self, cause: str, wait: float = 0, made_progress: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.made_progress = wait, made_progress


class OfflineError(DownloadError):
    """The server never answered at all."""


def operator_contact(given: str | None) -> str:
    """The one given, which is remembered, else DIALEX_CONTACT, else the remembered one."""
    path = cache_folder() / "contact.txt"
    contact = given or os.environ.get("DIALEX_CONTACT") or (path.read_text("utf-8") if path.exists() else "")
    if not (contact := contact.strip()):
        raise ContactError(
            "Wikimedia asks all who download for a way to reach them. Add --contact with your e-mail address or user "
            f"page; dialex remembers it. {WITHOUT_NETWORK}"
        )
    if not _CONTACT.search(contact) and (user := _USER.fullmatch(contact)):
        # Wikimedia takes a bare user name for no contact, and then allows a twentieth of the requests.
        host = f"{user[1]}.wikipedia.org" if user[1] not in (None, "m", "meta") else "meta.wikimedia.org"
        name = user[2] + ")" * (user[2].count("(") - user[2].count(")"))
        contact = f"https://{host}/wiki/User:{quote(name.strip().replace(' ', '_'))}"
    if not contact.isprintable() or not _CONTACT.search(contact):
        raise InputError(f"--contact takes your e-mail address, a web address or User:Name, and not {contact!r}.")
    if given:
        write_whole(path, as_text(contact))
    return contact


def checked_url(url: str, flag: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise InputError(f"{flag} takes an address that starts with https:// or http://, and not {url!r}.")
    return url.rstrip("/")


def retry_after(response: requests.Response) -> float:
    """In seconds. The header is a number, which may have decimals, or a date."""
    header = response.headers.get("Retry-After", "").strip()
    try:
        return float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return 0


def _pause(seconds: float) -> None:
    time.sleep(seconds)


def _wait_for_turn() -> None:
    """The limit is the operator's, so all their runs share it, through a file's time."""
    last, interval = cache_folder() / "last-request", 60 / _REQUESTS_A_MINUTE
    with FileLock(last.with_suffix(".lock")):
        if last.exists():
            _pause(min(max(last.stat().st_mtime + interval - time.time(), 0), interval))
        last.touch()


def _follow_alike(response: requests.Response, **_: Any) -> None:
    """`requests` sends a POST's form again only after a 307 or 308. It never gives another host a password."""
    if response.is_redirect:
        response.status_code = 307
        _wait_for_turn()


class Client:
    def __init__(self, contact: str, progress: Progress) -> None:
        self._session, self._progress = requests.Session(), progress
        operator = quote(contact, safe=" @:/;,+=?&#%")
        self._session.headers["User-Agent"] = f"dialex/{__version__} ({operator}) requests/{requests.__version__}"
        self._session.hooks["response"].append(_follow_alike)
        self._session.max_redirects = _REDIRECTS
        self._answering: set[str] = set()
        self._logins: dict[str, tuple[str, str]] = {}

    def without_login(self, url: str) -> str:
        """The address for messages and the manifest, which people share. Requests under it still get the password."""
        plain = re.sub(r"^(https?://)[^/?#]*@", r"\1", url)
        if plain != url:
            self._logins[plain] = requests.utils.get_auth_from_url(url)
        return plain

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        """One attempt. Statuses that mean 'later' raise `TransientError`."""
        _wait_for_turn()
        above = max((start for start in self._logins if f"{url}/".startswith(f"{start}/")), default="")
        try:
            response = self._session.request(method, url, auth=self._logins.get(above), timeout=_TIMEOUT, **options)
        except requests.TooManyRedirects:
            raise DownloadError(f"{url} redirects in a circle. Check --mirror and --api.") from None
        self._answering.add(urlsplit(url).netloc)
        if response.status_code in (408, 429) or response.status_code >= 500:
            response.close()
            raise TransientError(f"HTTP {response.status_code} {response.reason}", retry_after(response))
        if response.status_code >= 400 and response.status_code not in (404, 416):
            raise DownloadError(
                f"{url} was refused with HTTP {response.status_code} {response.reason}. Check --contact, --mirror and "
                f"--api. {WITHOUT_NETWORK}"
            )
        return response

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """The first result of `attempt`, with longer and longer waits. A try that got further counts as none."""
        host, failures = urlsplit(url).netloc, 0

        def wait(state: tenacity.RetryCallState) -> float:
            nonlocal failures
            error = state.outcome and state.outcome.exception()
            failures = 1 if getattr(error, "made_progress", False) else failures + 1
            return float(max(getattr(error, "wait", 0), 2 ** (failures - 1)))

        def stop(state: tenacity.RetryCallState) -> bool:
            most = _ATTEMPTS if host in self._answering else _ATTEMPTS_TO_CONNECT
            return failures >= most or state.upcoming_sleep > _LONGEST_WAIT

        def sleep(seconds: float) -> None:
            self._progress(f"Waiting {seconds:.0f} s to ask {host} again", 0, None)
            _pause(seconds)

        passing = TransientError, requests.RequestException, urllib3.exceptions.HTTPError
        try:
            retry = tenacity.retry_if_exception_type(passing)
            return tenacity.Retrying(sleep=sleep, wait=wait, stop=stop, retry=retry, reraise=True)(attempt)
        except passing as error:
            if host not in self._answering:
                cause = type(error).__name__
                raise OfflineError(f"{host} can't be reached ({cause}). Are you online? {WITHOUT_NETWORK}") from error
            seconds = getattr(error, "wait", 0)
            later = f"in {seconds / 60:.0f} minutes" if seconds > 90 else "later"
            raise DownloadError(
                f"{url} keeps failing: {error}. Run the command again {later}; what has arrived is kept. "
                + WITHOUT_NETWORK
            ) from error
