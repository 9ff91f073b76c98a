"""What an instructed model is told: the user's template, filled in for each sentence, and the decoding settings."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from string import Formatter
from typing import Any

from dialex.errors import InputError, warn
from dialex.formats.datasets.segments import UNMARKED
from dialex.mt.data.direction import dialect_name
from dialex.mt.systems import replies
from dialex.mt.systems.requests import Request
from dialex.text.codes import name_of

PROMPT = "Translate this sentence from {source} into {target}. Reply with the translation only.\n\n{text}"
PLACEHOLDERS = ("text", "source", "target", "dialect", "variety", "standard", "glossary", "examples")
MAX_TOKENS, TOKENS_TO_THINK = 512, 8192

_HINTS = {
    "glossary": "Glossary ({dialect} = {standard}):",
    "examples": "Similar sentences ({dialect} = {standard}):",
}


def placeholders(template: str, allowed: Collection[str], flag: str) -> set[str]:
    remedy = f"It may have {', '.join(f'{{{name}}}' for name in allowed)}. Write {{{{ and }}}} for plain braces."
    try:
        parts = [part[1:] for part in Formatter().parse(template) if part[1] is not None]
    except ValueError as error:
        raise InputError(f"{flag} has a stray brace. {remedy}") from error
    for name, form, conversion in parts:
        if name not in allowed or form or conversion:
            whole = f"{name}{'!' + conversion if conversion else ''}{':' + form if form else ''}"
            raise InputError(f"{flag} has the unknown placeholder {{{whole}}}. {remedy}")
    return {str(name) for name, _, _ in parts}


def _names(request: Request) -> dict[str, str]:
    standard = name_of(request.source) if request.source else "the standard language"
    unnamed = f"dialectal {standard}" if request.source else "the dialect"
    dialect = standard if request.is_twin else dialect_name(request.dialect) or unnamed
    is_marked = not request.is_twin and request.variety not in (UNMARKED, request.dialect)
    names = {"standard": standard, "dialect": dialect, "variety": request.variety if is_marked else dialect}
    if request.into_dialect:
        return names | {"source": standard, "target": dialect}
    return names | {"source": dialect, "target": name_of(request.target)}


@dataclass(frozen=True)
class Prompting:
    prompt: str
    system_prompt: str | None
    temperature: float | None
    max_tokens: int | None
    """These two are None unless the user set them, and only then may be changed to suit a model."""
    seed: int
    trim_preambles: bool
    options: Mapping[str, Any]
    """Further keys of a server's request. None takes one out."""

    def used(self) -> set[str]:
        """The placeholders. Raises for an unknown one."""
        templates = {"--prompt": self.prompt, "--system-prompt": self.system_prompt or ""}
        return {name for flag, text in templates.items() for name in placeholders(text, PLACEHOLDERS, flag)}

    def check(self, source: str) -> None:
        if self.used() - {"text", "target"} and not source:
            warn("The data names no language, so the prompt can't either. Give --source-lang, and --dialect.")

    def messages(self, request: Request) -> str:
        """As JSON. Sentences and names are values, so braces in them are never placeholders."""
        values, used = _names(request) | {"text": request.text}, self.used()
        for key, heading in _HINTS.items():
            lines = [f"{dialect} = {standard}\n" for dialect, standard in getattr(request, key)]
            values[key] = f"{heading.format(**values)}\n{''.join(lines)}\n" if lines else ""
        prompt = "".join(values[key] for key in _HINTS if key not in used) + self.prompt.format(**values)
        if "text" not in used:
            prompt += ("" if prompt[-1:].isspace() or not prompt else "\n\n") + request.text
        system = [{"role": "system", "content": self.system_prompt.format(**values)}] if self.system_prompt else []
        return json.dumps([*system, {"role": "user", "content": prompt}], ensure_ascii=False)

    def without_thoughts(self, reply: str, messages: str) -> tuple[str, str]:
        """For one who has the messages, and not the sentence. The templates may well name a thought's marks."""
        templates, marks = self.prompt + (self.system_prompt or ""), chain(*replies.THOUGHT_MARKS.items())
        return replies.without_thoughts(reply, " ".join(m for m in marks if messages.count(m) > templates.count(m)))

    def decoding(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": self.temperature or 0, "max_tokens": self.max_tokens or MAX_TOKENS}
        # Greedy decoding needs no seed, and some servers refuse one.
        return settings | ({"seed": self.seed} if self.temperature else {})

    def describe(self, kind: str, model: str, decoding: Mapping[str, Any]) -> dict[str, Any]:
        told = {"prompt": self.prompt, "system_prompt": self.system_prompt}
        signed = {key: value for key, value in (told | dict(decoding)).items() if value is not None}
        signed |= {"trim_preambles": True} if self.trim_preambles else {}
        return told | {"decoding": dict(decoding), "signature": signature(kind, model, signed)}


def signature(kind: str, model: str, settings: Mapping[str, Any]) -> str:
    return "|".join([f"{kind}:{model}", *(f"{k}:{json.dumps(v, ensure_ascii=False)}" for k, v in settings.items())])
