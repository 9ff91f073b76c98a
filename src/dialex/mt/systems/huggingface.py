"""Hugging Face translation models: NLLB, M2M100, Marian and prompted T5."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import regex

from dialex.errors import InputError, ModelError, warn
from dialex.mt.systems.cache import Job, content_of
from dialex.mt.systems.external import System
from dialex.mt.systems.prompts import placeholders, signature
from dialex.mt.systems.requests import Request
from dialex.neural.loading import check_loaded, describe, gpu, loading, model_config
from dialex.progress import Progress, batched, silent
from dialex.text.codes import name_of, own_code, tag_of, typed_tag
from dialex.text.normal import clean

NLLB = "facebook/nllb-200-distilled-600M"
ADAPTED = "dialex-adapt.json"
PROMPT = "translate {source} to {target}: "
LONGEST = 512
"""Subwords. These models saw nothing longer."""

_BATCH_SIZE = 32
_UNREADABLE = 0.1  # Share of unknown subwords above which a model evidently lacks the script.
_BREAKS = regex.compile(r"\p{Sentence_Terminal}\p{QMark}? |[。！？]"), regex.compile(r" ")
_REMEDY = "Name another model or folder with --model, or use --command."


class Direction(NamedTuple):
    """What makes one model translate from one language into another."""

    source: str
    target: str
    prefix: str = ""
    first_token: int | None = None
    """Forced at the start of the output. Such models have the source's code set on their tokenizer."""


def _marian(tokenizer: Any, source: str, target: str, model: str) -> Direction:
    def checked(own: str | None, wanted: str, flag: str) -> str:
        codes = re.split(r"[+ ,_]+", own or "")
        if wanted and all(len(tag_of(code)) == 2 for code in codes):
            return own_code(wanted, codes, model, flag)
        if wanted:  # A family such as `gmw`, or nothing at all.
            warn(f"{model} does not list its languages, so whether it knows {name_of(wanted)} is unchecked.")
        return own or wanted

    source = checked(tokenizer.source_lang, source, "--source-lang")
    if targets := [token[2:-2] for token in tokenizer.supported_language_codes]:
        code = own_code(target, targets, model, "--to")
        return Direction(source, code, f">>{code}<< ")
    return Direction(source, checked(tokenizer.target_lang, target, "--to"))


def _adaptation(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged ({error}), so what the model saw is unknown. Adapt it again.") from error


class Model(System):
    """Its weights are loaded only if there is something to translate."""

    def __init__(
        self,
        model: str,
        prompt: str | None = None,
        beams: int | None = None,
        batch_size: int | None = None,
        progress: Progress = silent,
    ) -> None:
        self.name = self.model = model
        adapted = _adaptation(Path(model) / ADAPTED)
        self.base: str | None = adapted.get("base", {}).get("name")
        """For a model that `adapt` made, the one that it started from."""
        self.trained_on: frozenset[str] = frozenset(adapted.get("trained_on", ()))
        self.prompt: str | None = adapted.get("settings", {}).get("prompt") if prompt is None else prompt
        self._adapted_to: str | None = adapted.get("settings", {}).get("to")
        self._beams, self._progress = beams, progress
        self._batch_size = batch_size or _BATCH_SIZE
        self._directions: set[Direction] = set()
        with loading(model, _REMEDY, progress):
            from transformers import AutoTokenizer

            self._config = model_config(model)
            self.tokenizer = AutoTokenizer.from_pretrained(model)
            check_loaded(self.tokenizer)
        self._longest: int = min(LONGEST, getattr(self._config, "max_position_embeddings", LONGEST))
        self.described: dict[str, Any] = describe(model) | {"beams": beams, "device": gpu() or "cpu"}

    def direction(self, source: str, target: str) -> Direction:
        kind, tokenizer = type(self.tokenizer).__name__, self.tokenizer
        if kind.startswith("Marian"):
            return _marian(tokenizer, source, target, self.model)
        if not kind.startswith(("Nllb", "M2M100")) and not self.is_t5:
            raise ModelError(
                f"{self.model} is a {self._config.model_type} model, and dialex drives NLLB, M2M100, Marian, T5 "
                "and, in `evaluate`, models with a chat template. Run it through --command."
            )
        if not source:
            raise InputError(f"{self.model} must be told the standard's language. Add it as in --source-lang de.")
        if self.is_t5:
            names = name_of(source), name_of(target)
            placeholders(self._prefix, ("source", "target"), f"The --prompt of {self.model}, a T5 model,")
            return Direction(*names, self._prefix.format(source=names[0], target=names[1]))
        if kind.startswith("Nllb"):
            ids = {token: n for token, n in tokenizer.get_vocab().items() if re.fullmatch(r"\w{3}_[A-Z]\w{3}", token)}
        else:
            ids = tokenizer.lang_code_to_id
        codes = own_code(source, ids, self.model, "--source-lang"), own_code(target, ids, self.model, "--to")
        return Direction(*codes, first_token=ids[codes[1]])

    @property
    def is_t5(self) -> bool:
        return self._config.model_type in ("t5", "mt5", "umt5")

    @property
    def chats(self) -> bool:
        """Whether it is an instruct model, to be driven through its chat template."""
        return bool(self.tokenizer.chat_template) and not self._config.is_encoder_decoder

    @property
    def title(self) -> str:
        """For a signature."""
        return self.model + (f"@{state[:8]}" if (state := self.described["revision"] or self.content) else "")

    @property
    def _prefix(self) -> str:
        return PROMPT if self.prompt is None else self.prompt

    @cached_property
    def content(self) -> str:
        """A hash of its folder, unless it comes from the hub. Other subfolders, such as checkpoints, are not loaded."""
        if not (folder := Path(self.model)).is_dir():
            return ""
        files = [*folder.glob("[!.]*"), *folder.glob("additional_chat_templates/*")]
        return content_of(path for path in files if path.name != ADAPTED)

    def job(self, source: str, target: str) -> Job:
        direction = self.direction(source, target)
        self._directions.add(direction)
        if self._adapted_to and typed_tag(self._adapted_to) != typed_tag(target):
            warn(f"{self.model} was adapted to translate into {self._adapted_to}, but --to is {target}.")
        settings = [self.described, direction, self.content]

        def in_pieces(request: Request) -> str:
            """So that the cache knows an answer by how its text was cut."""
            return "\n".join(self._pieces(request.text, direction))

        run = partial(self.translate, direction=direction)
        return Job(settings, run, self._batch_size, by_length=True, ask=in_pieces)

    def encode(self, texts: Sequence[str], direction: Direction, **options: Any) -> Any:
        if direction.first_token is not None:
            self.tokenizer.src_lang, self.tokenizer.tgt_lang = direction.source, direction.target
        return self.tokenizer([direction.prefix + text for text in texts], **options)

    def warn_of_unreadable(self, texts: Sequence[str], source: str, target: str) -> None:
        direction = self.direction(source, target)
        encoded = self.encode(texts, direction)["input_ids"]
        pieces = Counter(piece for ids in encoded for piece in ids)
        own = pieces.total() - len(texts) * len(self.encode([""], direction)["input_ids"][0])
        if (unknown := pieces[self.tokenizer.unk_token_id]) > _UNREADABLE * own:
            language = name_of(source) if source and typed_tag(source) else "this language"
            warn(
                f"{self.name} can't read {unknown / own:.0%} of the subwords. It was probably not made for {language}."
            )

    def load(self) -> Any:
        """On the CPU and in full precision. An instruct model that is to run on a GPU keeps its checkpoint's."""
        with loading(self.model, _REMEDY, self._progress):
            from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

            kind = AutoModelForCausalLM if self.chats else AutoModelForSeq2SeqLM
            network, report = kind.from_pretrained(self.model, output_loading_info=True)
            check_loaded(self.tokenizer, report)
        return network if self.chats and gpu() else network.float()

    @cached_property
    def network(self) -> Any:
        network, device = self.load().eval(), gpu()
        is_halved = device and not (self.chats or self.is_t5)  # T5 overflows in half precision.
        return (network.half() if is_halved else network).to(device or "cpu")

    def generate(self, inputs: Mapping[str, Any], **options: Any) -> list[list[int]]:
        """An option that is None is left to the model."""
        import torch

        try:
            given = {name: torch.tensor(rows, device=self.network.device) for name, rows in inputs.items()}
            given |= {name: value for name, value in options.items() if value is not None}
            with torch.inference_mode():
                return list(self.network.generate(**given).tolist())
        except (RuntimeError, IndexError) as error:
            raise ModelError(f"{self.name} failed: {error!s:.300}. If memory ran out, lower --batch-size.") from error

    def _pieces(self, text: str, direction: Direction) -> list[str]:
        """A long text is halved at a stop, or else a space, until each piece leaves room for a longer translation."""
        if len(text) < 2 or len(self.encode([text], direction, verbose=False)["input_ids"][0]) <= self._longest // 2:
            return [text]
        start, end = len(text) // 4, len(text) * 3 // 4
        cuts = next(filter(None, ([at.end() for at in mark.finditer(text, start, end)] for mark in _BREAKS)), [])
        cut = min(cuts, key=lambda place: abs(2 * place - len(text)), default=len(text) // 2)
        return [piece for half in (text[:cut], text[cut:]) for piece in self._pieces(half.strip(), direction)]

    def translate(self, texts: Sequence[str], direction: Direction) -> list[str]:
        pieces = [[piece for line in text.split("\n") for piece in self._pieces(line, direction)] for text in texts]
        batches = batched(chain.from_iterable(pieces), len(texts))
        done = chain.from_iterable(self._translated(batch, direction) for batch in batches)
        return [clean(" ".join(islice(done, len(own)))) for own in pieces]

    def _translated(self, texts: Sequence[str], direction: Direction) -> list[str]:
        batch = self.encode(texts, direction, padding=True, truncation=True, max_length=LONGEST)
        # Each sentence has its own limit, so that a runaway output does not depend on the rest of its batch.
        limits = [min(2 * length + 10, self._longest - 1) for length in map(sum, batch["attention_mask"])]
        options = {"num_beams": self._beams, "forced_bos_token_id": direction.first_token}
        outputs = self.generate(batch, do_sample=False, max_new_tokens=max(limits), **options)
        start = 1 if direction.first_token is None else 2
        kept = [ids[start : limit + 1] for ids, limit in zip(outputs, limits, strict=True)]
        return list(self.tokenizer.batch_decode(kept, skip_special_tokens=True))

    def describe(self) -> dict[str, Any]:
        directions = [{"source": d.source, "target": d.target, "prefix": d.prefix} for d in sorted(self._directions)]
        settings = ({"prompt": self._prefix} if self.is_t5 else {}) | {"beams": self._beams or "own"}
        return {
            "model": self.described,
            "directions": directions,
            "signature": signature("model", self.title, settings),
        }

    def release(self) -> None:
        self.__dict__.pop("network", None)
