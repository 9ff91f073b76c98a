"""What a chat server's reply means: an answer, a refusal of one sentence, or a failure."""

import json
import re
from typing import Any

from dialex.mt.systems.replies import Answer

_REFUSING_CODES = {"content_filter", "content_policy_violation", "invalid_prompt", "data_inspection_failed"}
# Of the input, and not of the account, which may be flagged too.
_MODERATED = re.compile(
    r"(?i)\b(?:input|prompt|content|message) (?:was|is|has been) (?:flagged|moderated)|\bflagged by (?:\w+ )?moderation"
    r"|\brequires moderation|\bcontent (?:management policy|exists risk)"
)
_REFUSING_ENDS = ("content_filter", "refusal", "safety", "prohibited_content", "sensitive")
_CUT_ENDS, _BROKEN_ENDS = ("length", "model_length", "max_tokens"), ("error", "abort")
_THINKING = ("thinking", "reasoning", "reasoning_text")
_PASSING = re.compile(r"server_error|overloaded|rate_limit|timeout|unavailable")


def _get(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


class Completion:
    def __init__(self, status: int, text: str) -> None:
        try:
            body = json.loads(text)
        except (ValueError, RecursionError):
            body = text
        body = body[0] if isinstance(body, list) and body else body  # Google puts its errors in a list.
        self.status, self._body, self._choice = status, body, _get(body, "choices", 0)
        self._end = str(_get(self._choice, "finish_reason")).lower()
        self.error = _get(body, "error") or _get(self._choice, "error") or (None if 200 <= status < 300 else body or "")
        """None if the server reports none."""
        self.code = str(_get(self.error, "code"))

    @property
    def said(self) -> str:
        """The error in the server's words, with those of the provider behind it."""
        own, raw = _get(self.error, "message") or self.error or "", _get(self.error, "metadata", "raw")
        return f"{own} {raw}" if raw else str(own)

    @property
    def meant_status(self) -> int:
        """A server that has begun to send can't take its 200 back, and reports a fault in the body."""
        if self.status != 200 or self.is_refusal:
            return self.status
        if self.error is None:
            return 502 if self.flaw else 200
        if re.fullmatch(r"[45]\d\d", self.code):
            return int(self.code)
        return 502 if self._choice or _PASSING.search(f"{self.code} {_get(self.error, 'type')}") else 400

    @property
    def is_refusal(self) -> bool:
        """Of this sentence. A 403 with no sign of moderation is about the key, and would be the same for all."""
        if self.error is None:
            return bool(_get(self._choice, "message", "refusal")) or self._end.startswith(_REFUSING_ENDS)
        is_flagged = any(_get(self.error, "metadata", key) for key in ("reasons", "flagged_input"))
        is_named = self.code in _REFUSING_CODES or bool(_MODERATED.search(self.said))
        return self.status in (200, 400, 403, 422, 451) and (is_flagged or is_named)

    @property
    def lacks_credit(self) -> bool:
        """OpenAI says so with the status of a rate limit."""
        return self.code == "insufficient_quota"

    @property
    def flaw(self) -> str:
        """Why a choice that comes with no error is no answer. An empty text is one, but a missing text is not."""
        if not isinstance(self._choice, dict) or self.is_refusal or self._end in _CUT_ENDS:
            return ""
        if self._end in _BROKEN_ENDS:
            return "broke off a reply"
        return "sent a reply with no content" if _get(self._choice, "message", "content") in (None, []) else ""

    @property
    def has_thought(self) -> bool:
        """Apart from its text."""
        apart = [_get(self._choice, "message", key) for key in ("reasoning", "reasoning_content", "thinking")]
        parts = _get(self._choice, "message", "content")
        among = isinstance(parts, list) and any(_get(part, "type") in _THINKING for part in parts)
        return any(apart) or among or bool(_get(self._body, "usage", "completion_tokens_details", "reasoning_tokens"))

    def rejects(self, key: str) -> bool:
        """Whether the error is about this key of the request."""
        return self.meant_status in (400, 422) and (_get(self.error, "param") == key or key in self.said.lower())

    @property
    def lacks_max_tokens(self) -> bool:
        """The key itself, and not its value: a server that knows only this one would ignore the newer."""
        is_unknown = re.search(r"(?i)unsupported|not supported|max_completion_tokens", f"{self.code} {self.said}")
        return self.rejects("max_tokens") and bool(is_unknown)

    def answer(self) -> Answer | None:
        """None for a failure, and for what is no chat completion."""
        if not self.is_refusal and (self.error is not None or self.flaw or not isinstance(self._choice, dict)):
            return None
        text = _get(self._choice, "message", "content") or _get(self._choice, "message", "refusal") or ""
        if isinstance(text, list):  # Parts, with the model's thoughts among them.
            said = (part for part in text if _get(part, "type") not in _THINKING)
            texts = [part if isinstance(part, str) else _get(part, "text") for part in said]
            text = "".join(part for part in texts if isinstance(part, str))
        ending = "refusals" if self.is_refusal else "cut_off" * (self._end in _CUT_ENDS)
        return Answer(text, ending, str(_get(self._body, "model") or "")) if isinstance(text, str) else None
