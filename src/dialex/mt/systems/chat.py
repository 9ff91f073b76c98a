"""A chat model behind a server that speaks OpenAI's protocol."""

import json
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from dialex.errors import InputError, ModelError, warn
from dialex.mt.systems.cache import Job
from dialex.mt.systems.prompts import Prompting
from dialex.mt.systems.replies import Answer, checked
from dialex.mt.systems.requests import Reply, Request

KEY_VARIABLE = "OPENAI_API_KEY"
CONCURRENCY, RETRIES = 4, 5
MOST_REQUESTS = 256

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SHORTEST_SECRET = 16  # Local servers take any word for a key, and a word may stand in a translation.
_GOES_ON = "What has arrived is kept, and the same command goes on from there."
_REMEDIES = {
    400: "Check --chat. --chat-option KEY=VALUE changes what is sent, and KEY=null leaves a key out.",
    404: "Check --chat, and --endpoint, which mostly ends in /v1.",
    429: f"Lower --concurrency, or try later. {_GOES_ON}",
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
            raise InputError(f"--endpoint may hold no password and no `?`. Put the key into {KEY_VARIABLE}.")
        if self.concurrency > MOST_REQUESTS:
            raise InputError(f"--concurrency may be {MOST_REQUESTS} at most.")
        object.__setattr__(self, "url", self.url.rstrip("/").removesuffix("/chat/completions"))

    def key(self) -> str:
        name = self.key_variable or KEY_VARIABLE
        key = os.environ.get(name, "").strip()
        if self.key_variable and not key:
            raise InputError("The variable that --api-key-env names is not set. Give its name, and not the key.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{name} holds characters that no key has. Set it again.")
        return key


class Chat:
    takes_hints = True

    def __init__(self, model: str, endpoint: Endpoint, prompting: Prompting) -> None:
        import openai

        self.name, self._model, self._endpoint, self._prompting = model, model, endpoint, prompting
        if taken := {"model", "messages", "stream", "n"} & set(prompting.options):
            raise InputError(f"dialex sets `{min(taken)}` itself. Leave it out of --chat-option.")
        self._decoding = {k: v for k, v in (prompting.decoding() | dict(prompting.options)).items() if v is not None}
        self._key, parts = endpoint.key(), urlsplit(endpoint.url)
        self._served: set[str] = set()
        is_local = parts.hostname in _LOOPBACK
        if self._key and parts.scheme == "http" and not is_local:
            warn(f"The key goes to {parts.hostname} unencrypted. Use https://, or unset it.")
        # Neither a redirect nor a proxy that could read it may take the key elsewhere.
        carrier = openai.DefaultHttpxClient(follow_redirects=False, trust_env=parts.scheme == "https" and not is_local)
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            timeout=openai.Timeout(endpoint.timeout, connect=min(endpoint.timeout, 10)),
            max_retries=endpoint.retries,
            http_client=carrier,
        )

    def job(self, source: str, target: str) -> Job:
        self._prompting.check(source)
        return Job(
            ["chat", self._endpoint.url, self._model, self._decoding],
            lambda asked: [self._answer(messages) for messages in asked],
            1,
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
            failure = f"{called} did not answer in time. Raise --timeout or lower --concurrency. {_GOES_ON}"
        except openai.APIConnectionError:
            failure = f"{called} can't be reached. Check --endpoint, and that the server runs. {_GOES_ON}"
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
            raise ModelError(f"{self._model} at {self._endpoint.url} broke off a reply. {_GOES_ON}")
        endings = {"length": "cut_off", "content_filter": "refusals"}
        said = text, "refusals" if refusal else endings.get(choice.finish_reason, ""), completion.model or ""
        is_secret = len(self._key) >= _SHORTEST_SECRET
        return Answer(*(part.replace(self._key, "[the key]") if is_secret else part for part in said))

    def _said(self, error: Any) -> str:
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
        return repr(" ".join((said.replace(self._key, "[the key]") if self._key else said).split())[:300]) + "."

    def _remedy(self, error: Any) -> str:
        if error.status_code in (401, 403):
            return f"Put this server's key into the variable {self._endpoint.key_variable or KEY_VARIABLE}."
        if error.status_code < 400:
            return "dialex follows no redirect, so that the key goes nowhere else. Give --endpoint the final address."
        later = f"Try later, or raise --retries. {_GOES_ON}"
        return _REMEDIES.get(error.status_code, later if error.status_code >= 500 else _REMEDIES[400])

    def describe(self) -> dict[str, Any]:
        """Some servers answer with the model that they have, whichever is asked for, and some resolve an alias."""
        served, wanted = sorted(self._served), self._model.rpartition("/")[2].casefold()
        if others := [name for name in served if wanted not in name.casefold()]:
            warn(f"--chat names {self._model}, but the server says that {others[0]} answered. Check what it runs.")
        elif served[1:]:
            warn(f"The replies of {self._model} are from {' and '.join(served)}. --fresh asks for all of them again.")
        title = self._model + (f"|served:{','.join(served)}" if set(served) - {self._model} else "")
        own = {"chat": self._model, "endpoint": self._endpoint.url, "served_by": served}
        return own | self._prompting.describe("chat", title, self._decoding)

    def release(self) -> None:
        self._client.close()
