"""A chat model behind a server that speaks OpenAI's protocol."""

import json
import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from dialex.errors import InputError, ModelError, warn
from dialex.mt.systems.cache import Job, version_of
from dialex.mt.systems.external import System
from dialex.mt.systems.prompts import Prompting
from dialex.mt.systems.replies import Answer, checked
from dialex.mt.systems.requests import Reply, Request

KEY_VARIABLE = "OPENAI_API_KEY"
CONCURRENCY, RETRIES = 4, 5
MOST_REQUESTS = 256

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_OPENAI = re.compile(r"https://([a-z]+\.)?api\.openai\.com(:443)?(/.*)?", re.IGNORECASE | re.ASCII)
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_SHORTEST_SECRET = 16  # Local servers take any word for a key, and a word may stand in a translation.
_REMEDIES = {
    400: "Check --chat. --chat-option KEY=VALUE changes what is sent, and KEY=null leaves a key out.",
    404: "Check --chat, and --endpoint, which mostly ends in /v1.",
    429: "Lower --concurrency, or try later.",
}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key_variable: str | None
    concurrency: int
    retries: int
    timeout: float

    def __post_init__(self) -> None:
        # The address goes into the results, and is not repeated here, in case it holds a secret.
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or not self.url.isprintable() or " " in self.url:
            raise InputError("--endpoint takes an address such as http://localhost:8000/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise InputError("--endpoint may hold no password and no `?`. Name the key's variable with --api-key-env.")
        if self.concurrency > MOST_REQUESTS:
            raise InputError(f"--concurrency may be {MOST_REQUESTS} at most.")
        object.__setattr__(self, "url", self.url.rstrip("/").removesuffix("/chat/completions"))

    @property
    def is_openai(self) -> bool:
        return _OPENAI.fullmatch(self.url) is not None

    @property
    def variable(self) -> str | None:
        """The one with this server's key. OpenAI's goes elsewhere only if the user names it."""
        return self.key_variable or (KEY_VARIABLE if self.is_openai else None)

    def key(self) -> str:
        if not (name := self.variable):
            return ""
        key = os.environ.get(name, "").strip()
        if self.key_variable and not key:
            raise InputError("The variable that --api-key-env names is not set. Give its name, and not the key.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{name} holds characters that no key has. Set it again.")
        return key


class Chat(System):
    takes_hints = True

    def __init__(self, model: str, endpoint: Endpoint, prompting: Prompting, vouched: str | None) -> None:
        import openai

        self.name, self._model, self._endpoint, self._prompting = model, model, endpoint, prompting
        if taken := {"model", "messages", "stream", "n"} & set(prompting.options):
            raise InputError(f"dialex sets `{min(taken)}` itself. Leave it out of --chat-option.")
        self._decoding = {k: v for k, v in (prompting.decoding() | dict(prompting.options)).items() if v is not None}
        self._key, parts = endpoint.key(), urlsplit(endpoint.url)
        self._served: set[str] = set()
        self._vouched = vouched
        is_local = parts.hostname in _LOOPBACK
        if self._key and parts.scheme == "http" and not is_local:
            warn(f"The key goes to {parts.hostname} unencrypted. Use https://, or leave out --api-key-env.")
        # Neither a redirect nor a proxy that could read it may take the key elsewhere.
        carrier = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=parts.scheme == "https" and not is_local,
            event_hooks={"request": [self._set_headers]},
        )
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            timeout=openai.Timeout(endpoint.timeout, connect=min(endpoint.timeout, 10)),
            max_retries=endpoint.retries,
            http_client=carrier,
        )

    def _set_headers(self, request: Any) -> None:
        """The client adds an organisation, a project and any OPENAI_CUSTOM_HEADERS, all meant for OpenAI alone."""
        if not self._endpoint.is_openai:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        request.headers["authorization"] = f"Bearer {self._key or 'none'}"

    @cached_property
    def _version(self) -> str:
        """A request names its model, and its reply may have been paid for, so by default that stays valid."""
        return version_of(["chat", self._endpoint.url, self._model], self._vouched, is_named=True)

    def job(self, source: str, target: str) -> Job:
        self._prompting.check(source)
        return Job(
            ["chat", self._endpoint.url, self._model, self._decoding],
            lambda asked: [self._answer(messages) for messages in asked],
            1,
            self._version,
            ask=self._prompting.messages,
            read=self._reply,
            workers=self._endpoint.concurrency,
        )

    def _reply(self, request: Request, stored: str) -> Reply:
        self._served |= {Answer.of(stored).model} - {""}
        return checked(request, stored, self._prompting.trim_preambles)

    def _answer(self, messages: str) -> str:
        import openai

        called = f"{self._model} at {self._endpoint.url}"
        # No error is chained: a server's own words may repeat the key.
        try:
            completion = self._client.chat.completions.create(
                model=self._model, messages=json.loads(messages), extra_body=self._decoding
            )
            return self._read(completion).stored()
        except openai.APIStatusError as error:
            if error.code == "content_filter":
                return Answer("", "refusals").stored()
            failure = f"{called} answered with HTTP {error.status_code}: {self._said(error)} {self._remedy(error)}"
        except openai.APITimeoutError:
            failure = f"{called} did not answer in time. Raise --timeout or lower --concurrency."
        except openai.APIConnectionError:
            failure = f"{called} can't be reached. Check --endpoint, and that the server runs."
        except (openai.OpenAIError, AttributeError, TypeError, LookupError, ValueError):
            failure = f"{called} sent something that is no chat completion. {_REMEDIES[404]}"
        raise ModelError(failure)

    def _read(self, completion: Any) -> Answer:
        choice = completion.choices[0]
        refusal = getattr(choice.message, "refusal", None)
        text = choice.message.content or refusal or ""
        if isinstance(text, list):  # Some servers send parts, with the model's thoughts among them.
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if choice.finish_reason in ("error", "abort"):
            raise ModelError(f"{self._model} at {self._endpoint.url} broke off a reply.")
        endings = {"length": "cut_off", "content_filter": "refusals"}
        said = text, "refusals" if refusal else endings.get(choice.finish_reason, ""), completion.model or ""
        is_secret = len(self._key) >= _SHORTEST_SECRET
        return Answer(*(part.replace(self._key, "[the key]") if is_secret else part for part in said))

    def _said(self, error: Any) -> str:
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
        return repr(" ".join((said.replace(self._key, "[the key]") if self._key else said).split())[:300]) + "."

    def _remedy(self, error: Any) -> str:
        if error.status_code in (401, 403):
            if name := self._endpoint.variable:
                return f"Put this server's key into the variable {name}."
            return "No key was sent. Name the variable that has this server's key with --api-key-env."
        if error.status_code < 400:
            return "dialex follows no redirect, so that the key goes nowhere else. Give --endpoint the final address."
        later = "Try later, or raise --retries."
        return _REMEDIES.get(error.status_code, later if error.status_code >= 500 else _REMEDIES[400])

    def describe(self) -> dict[str, Any]:
        """Some servers answer with the model that they have, whichever is asked for, and some resolve an alias."""
        served, wanted = sorted(self._served), self._model.rpartition("/")[2].casefold()
        if others := [name for name in served if wanted not in name.casefold()]:
            warn(f"--chat names {self._model}, but the server says that {others[0]} answered. Check what it runs.")
        elif served[1:]:
            warn(f"The replies of {self._model} are from {' and '.join(served)}. --fresh asks for all of them again.")
        title = self._model + (f"|served:{','.join(served)}" if set(served) - {self._model} else "")
        own = {
            "chat": self._model,
            "endpoint": self._endpoint.url,
            "served_by": served,
            "system_version": self._vouched,
        }
        return own | self._prompting.describe("chat", title, self._decoding)

    def release(self) -> None:
        self._client.close()
