"""A local instruct model, through its own chat template."""

import json
from functools import partial
from itertools import chain, takewhile
from typing import Any

from dialex.errors import ModelError
from dialex.mt.systems.cache import Job
from dialex.mt.systems.external import System
from dialex.mt.systems.huggingface import Model
from dialex.mt.systems.prompts import TOKENS_TO_THINK, Prompting
from dialex.mt.systems.replies import THOUGHT_MARKS, Answer, checked

_BATCH_SIZE = 8
_STAND_IN = "\ue000"


class Instruct(System):
    """Its weights are loaded only if there is something to translate."""

    takes_hints = True

    def __init__(self, model: Model, prompting: Prompting, beams: int | None, batch_size: int | None) -> None:
        self.name, self._model, self._tokenizer, self._prompting = model.name, model, model.tokenizer, prompting
        self._decoding = prompting.decoding() | {"beams": beams or 1}
        template = str(self._tokenizer.chat_template)
        if prompting.max_tokens is None and any(mark in template for pair in THOUGHT_MARKS.items() for mark in pair):
            self._decoding["max_tokens"] = TOKENS_TO_THINK
        # A sampled reply must not depend on the rest of its batch.
        self._batch_size = 1 if prompting.temperature else batch_size or _BATCH_SIZE

    def job(self, source: str, target: str) -> Job:
        self._prompting.check(source)
        settings = ["instruct, with marked thoughts", self._model.described, self._decoding, self._model.content]
        read = partial(checked, trims=self._prompting.trim_preambles)
        return Job(settings, self._answers, self._batch_size, by_length=True, ask=self._prompting.messages, read=read)

    def _ids(self, messages: list[dict[str, str]]) -> list[int]:
        import jinja2

        def framed(messages: list[dict[str, str]]) -> str:
            try:
                return str(self._tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True))
            except jinja2.TemplateError as error:
                raise ModelError(
                    f"{self.name}'s chat template failed: {error}. Try without --system-prompt."
                ) from error

        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        controls = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        if not any(token in message["content"] for message in messages for token in controls):
            return list(encode(framed(messages)))
        # A sentence that spells one of the model's control tokens stays text.
        first, *frames = framed([message | {"content": _STAND_IN} for message in messages]).split(_STAND_IN)
        ids = list(encode(first))
        for message, frame in zip(messages, frames, strict=True):
            ids += encode(message["content"], split_special_tokens=True) + encode(frame)
        return ids

    def _answers(self, asked: list[str]) -> list[str]:
        import torch

        own = self._model.network.generation_config.eos_token_id
        prompts = [self._ids(json.loads(messages)) for messages in asked]
        ends = sorted({*(own if isinstance(own, list) else [own]), self._tokenizer.eos_token_id} - {None})
        width, temperature = max(map(len, prompts)), self._prompting.temperature
        padding = ends[0] if self._tokenizer.pad_token_id is None else self._tokenizer.pad_token_id
        inputs = {
            "input_ids": [[padding] * (width - len(ids)) + ids for ids in prompts],
            "attention_mask": [[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts],
        }
        # By default a long text gets room for its translation, whatever else is in its batch.
        limits = [self._prompting.max_tokens or max(self._decoding["max_tokens"], 2 * len(ids)) for ids in prompts]
        with torch.random.fork_rng():
            torch.manual_seed(self._prompting.seed)
            outputs = self._model.generate(
                inputs,
                do_sample=bool(temperature),
                temperature=temperature or None,
                num_beams=self._decoding["beams"],
                max_new_tokens=max(limits),
                eos_token_id=ends,
                pad_token_id=padding,
            )
        return [
            self._read(messages, prompt, ids[width : width + limit], set(ends))
            for messages, prompt, ids, limit in zip(asked, prompts, outputs, limits, strict=True)
        ]

    def _read(self, messages: str, prompt: list[int], ids: list[int], ends: set[int]) -> str:
        """The marks of a thought may be control tokens, and its opening the prompt's end. The reply keeps them."""
        marks = " ".join(chain(*THOUGHT_MARKS.items()))
        controls = {n: token.content for n, token in self._tokenizer.added_tokens_decoder.items() if token.special}
        said = list(takewhile(lambda n: n not in ends, ids))
        text = self._tokenizer.decode([n for n in said if n not in controls or controls[n] in marks])
        begun = self._tokenizer.decode(prompt).rstrip()
        text = "".join(mark for mark in THOUGHT_MARKS if begun.endswith(mark)) + text
        reply, thoughts = self._prompting.without_thoughts(text, messages)
        if (is_cut := len(said) == len(ids)) and thoughts and not reply.strip():
            raise ModelError(
                f"{self.name} used up all {len(ids)} tokens with thinking, and gave no translation. Raise "
                "--max-tokens. A model that thinks in circles needs a --temperature above 0."
            )
        return Answer(text, "cut_off" * is_cut).stored()

    def describe(self) -> dict[str, Any]:
        return {"model": self._model.described} | self._prompting.describe("model", self._model.title, self._decoding)

    def release(self) -> None:
        self._model.release()
