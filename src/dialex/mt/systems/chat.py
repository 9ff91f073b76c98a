"""A chat model behind a server that speaks OpenAI's protocol."""

import json
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast
from urllib.parse import urlsplit

from dialex.errors import InputError, ModelError, warn
from dialex.mt.systems.cache import Job, version_of
from dialex.mt.systems.completions import Completion
from dialex.mt.systems.external import System
from dialex.mt.systems.prompts import MAX_TOKENS, TOKENS_TO_THINK, Prompting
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
    402: "The account has too little credit. Add some.",
    404: "Check --chat, and --endpoint, which mostly ends in /v1.",
    429: "Lower --concurrency, or try later.",
}
_LATER = "Try later, or raise --retries."
_NO_COMPLETION = f"sent something that is no chat completion. {_REMEDIES[404]}"
_LIMITS = ("max_tokens", "max_completion_tokens")
# The changes to a request that a reasoning model may need. The cache keeps these names.
_RENAMED, _SAMPLED, _LONGER = "max_completion_tokens", "own_temperature", "room_to_think"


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


def _show_failure(response: Any) -> None:
    """The client tries again by the status alone, so that gets the one of a fault that is reported in the body."""
    response.read()
    completion = response.extensions["completion"] = Completion(response.status_code, response.text)
    response.status_code = completion.meant_status


class Chat(System):
    takes_hints = True

    def __init__(self, model: str, endpoint: Endpoint, prompting: Prompting, vouched: str | None) -> None:
        import openai

        self.name, self._model, self._endpoint, self._prompting = model, model, endpoint, prompting
        if taken := {"model", "messages", "stream", "n"} & set(prompting.options):
            raise InputError(f"dialex sets `{min(taken)}` itself. Leave it out of --chat-option.")
        self._decoding = {k: v for k, v in (prompting.decoding() | dict(prompting.options)).items() if v is not None}
        if _RENAMED in self._decoding and "max_tokens" not in prompting.options:
            del self._decoding["max_tokens"]
        allowed = {
            _RENAMED: "max_tokens" in self._decoding and _RENAMED not in self._decoding,
            _SAMPLED: prompting.temperature is None and "temperature" not in prompting.options,
            _LONGER: prompting.max_tokens is None and prompting.options.keys().isdisjoint(_LIMITS),
        }
        self._allowed = {change for change, is_allowed in allowed.items() if is_allowed}
        self._needed: frozenset[str] = frozenset()
        """The changes with which the server has answered, and so the next request begins."""
        self._used: set[str] = set()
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
            event_hooks={"request": [self._set_headers], "response": [_show_failure]},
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
            holds=self._holds,
        )

    def _holds(self, messages: str, stored: str) -> bool:
        """Earlier releases kept a missing content as an empty one, and did not note what thoughts had cut off."""
        answer = Answer.of(stored)
        is_whole = answer.ending != "cut_off" or answer.changes is not None
        has_text = bool(self._prompting.without_thoughts(answer.text, messages)[0].strip())
        return (answer.ending == "refusals" or (has_text and is_whole)) and self._allowed >= set(answer.changes or ())

    def _reply(self, request: Request, stored: str) -> Reply:
        answer = Answer.of(stored)
        self._served |= {answer.model} - {""}
        self._used.update(answer.changes or ())
        return checked(request, stored, self._prompting.trim_preambles)

    def _changed(self, changes: Collection[str]) -> dict[str, Any]:
        decoding = self._decoding | ({"max_tokens": TOKENS_TO_THINK} if _LONGER in changes else {})
        if _RENAMED in changes:
            decoding[_RENAMED] = decoding.pop("max_tokens")
        if _SAMPLED in changes:
            del decoding["temperature"]
            decoding |= {} if "seed" in self._prompting.options else {"seed": self._prompting.seed}
        return decoding

    def _answer(self, messages: str) -> str:
        """Asks again with each change that the reply calls for. No model is known by its name."""
        changes = self._needed
        while True:
            completion = self._post(messages, self._changed(changes))
            if answer := completion.answer():
                text, thoughts = self._prompting.without_thoughts(answer.text, messages)
                has_thought, is_cut = bool(thoughts) or completion.has_thought, answer.ending == "cut_off"
                # A reply that is far longer than what was asked has run away, and more room would not end it.
                is_long = len(messages.encode()) > MAX_TOKENS and len(text) < 2 * len(messages)
                wanted = {_LONGER: is_cut and (has_thought or is_long or not text.strip())}
            else:
                wanted = {_RENAMED: completion.lacks_max_tokens, _SAMPLED: completion.rejects("temperature")}
            if not (further := {change for change in self._allowed - changes if wanted.get(change)}):
                break
            changes |= further
        if not answer:
            raise ModelError(f"{self._called} {self._failure(completion)}")
        if not text.strip() and answer.ending != "refusals" and (is_cut or has_thought):
            raise ModelError(f"{self._called} {self._only_thought(is_cut, self._changed(changes))}")
        if completion.error is None:
            self._needed |= changes
        is_secret = len(self._key) >= _SHORTEST_SECRET
        said, model = (self._hidden(part) if is_secret else part for part in (answer.text, answer.model))
        return Answer(said, answer.ending, model, sorted(changes)).stored()

    @property
    def _called(self) -> str:
        return f"{self._model} at {self._endpoint.url}"

    def _post(self, messages: str, decoding: dict[str, Any]) -> Completion:
        import openai

        # No error is chained: a server's own words may repeat the key.
        try:
            request = {"model": self._model, "messages": json.loads(messages), **decoding}
            return Completion(200, self._client.post("/chat/completions", cast_to=str, body=request))
        except openai.APIStatusError as error:
            return cast(Completion, error.response.extensions["completion"])
        except openai.APITimeoutError:
            failure = "did not answer in time. Raise --timeout or lower --concurrency."
        except openai.APIConnectionError:
            failure = "can't be reached. Check --endpoint, and that the server runs."
        except (openai.OpenAIError, ValueError):
            failure = _NO_COMPLETION
        raise ModelError(f"{self._called} {failure}")

    def _hidden(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text

    def _failure(self, completion: Completion) -> str:
        if completion.error is None:
            return f"{completion.flaw}. {_LATER}" if completion.flaw else _NO_COMPLETION
        status = f"HTTP {completion.status}" + " and an error" * (completion.status < 300)
        said = " ".join(self._hidden(completion.said).split())[:300]
        return f"answered with {status}: {said!r}. {self._remedy(completion)}"

    def _remedy(self, completion: Completion) -> str:
        status = 402 if completion.lacks_credit else completion.meant_status
        if status in (401, 403):
            if not (name := self._endpoint.variable):
                return "No key was sent. Name the variable that has this server's key with --api-key-env."
            if status == 403 and self._key:
                return f"Check that the key in {name} is this server's, and has permission to use the model."
            return f"Put this server's key into the variable {name}."
        if status < 400:
            return "dialex follows no redirect, so that the key goes nowhere else. Give --endpoint the final address."
        if completion.rejects("temperature"):
            return "Give no temperature, and the model gets one that it takes."
        if any(map(completion.rejects, _LIMITS)):
            return "Set --max-tokens to what the server allows."
        return _REMEDIES.get(status, _LATER if status >= 500 else _REMEDIES[400])

    def _only_thought(self, is_cut: bool, decoding: dict[str, Any]) -> str:
        switch = "turn its thinking off, on most servers with --chat-option reasoning_effort=none"
        if not is_cut:
            return f"sent its thoughts and no translation. Check the server's reasoning parser, or {switch}."
        limit = next((f"all {decoding[key]} tokens" for key in _LIMITS if key in decoding), "the reply's length")
        return (
            f"used up {limit} with thinking, and gave no translation. Raise --max-tokens, or {switch}. "
            "A model that thinks in circles needs a --temperature above 0."
        )

    def describe(self) -> dict[str, Any]:
        """Some servers answer with the model that they have, whichever is asked for, and some resolve an alias."""
        served, wanted = sorted(self._served), self._model.rpartition("/")[2].casefold()
        if others := [name for name in served if wanted not in name.casefold()]:
            warn(f"--chat names {self._model}, but the server says that {others[0]} answered. Check what it runs.")
        elif served[1:]:
            warn(f"The replies of {self._model} are from {' and '.join(served)}. --fresh asks for all of them again.")
        if _SAMPLED in self._used:
            warn(f"{self._model} takes no temperature of 0, so it sampled at its own. --fresh may give other scores.")
        if _LONGER in self._used:
            warn(f"{self._model} thinks, or a text is long, so it got {TOKENS_TO_THINK:,} tokens. See --max-tokens.")
        title = self._model + (f"|served:{','.join(served)}" if set(served) - {self._model} else "")
        own = {
            "chat": self._model,
            "endpoint": self._endpoint.url,
            "served_by": served,
            "system_version": self._vouched,
            "request_changes": sorted(self._used),
        }
        return own | self._prompting.describe("chat", title, self._changed(self._used))

    def release(self) -> None:
        self._client.close()
