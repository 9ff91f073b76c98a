"""Sentence encoders: in half precision on a GPU, and in int8 or full precision on a CPU."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, Literal, Protocol, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from dialex.errors import ModelError
from dialex.neural.loading import (
    batches_of,
    check_loaded,
    gpu,
    has_modules,
    load_transformer,
    loading,
    longest_input,
    quiet_transformers,
)
from dialex.neural.quantised import Parts, Quantised, UnconvertibleError, convert, folder_for
from dialex.progress import Progress, silent

Vectors: TypeAlias = NDArray[np.float32]
Pooling: TypeAlias = Literal["cls", "mean"]

_REMEDY = "Use --method spelling, which needs no model, or name another model or folder with --encoder."
_CHARACTERS_A_BATCH = {"cpu": 4000, "gpu": 40_000, "int8": 400_000}  # The last shares its batch among the cores.


class Encoder(Protocol):
    """Anything that turns sentences into vectors, a row each. A `SentenceTransformer` is one."""

    def encode(self, sentences: list[str], /) -> Vectors: ...


def _on(model: Any, half: bool) -> Any:
    device = gpu()
    return (model.half() if device and half else model.float()).to(device or "cpu")


class _PooledEncoder:
    def __init__(self, name: str, pooling: Pooling, half: bool) -> None:
        self._tokenizer, model = load_transformer(name)
        self._model, self._pooling, self._limit = _on(model, half), pooling, longest_input(self._tokenizer, model)

    def encode(self, sentences: list[str], /) -> Vectors:
        import torch

        options = {"padding": True, "padding_side": "right", "truncation": True, "max_length": self._limit}
        batch = self._tokenizer(sentences, return_tensors="pt", **options).to(self._model.device)
        with torch.inference_mode():
            states = self._model(**batch).last_hidden_state.float()
        mask = batch["attention_mask"].unsqueeze(-1)
        pooled = states[:, 0] if self._pooling == "cls" else (states * mask).sum(1) / mask.sum(1)
        vectors: Vectors = pooled.cpu().numpy()
        return vectors

    def parts(self) -> Parts:
        return Parts(self._tokenizer, self._model, self._limit, self._pooling, "", [], self.encode)


class _ModuleEncoder:
    """A sentence-transformers model, with its own pooling and dense layers."""

    def __init__(self, name: str, half: bool) -> None:
        from sentence_transformers import SentenceTransformer

        quiet_transformers()
        self._model = _on(SentenceTransformer(name, device="cpu"), half)
        if hasattr(getattr(self._model, "tokenizer", None), "all_special_tokens"):
            check_loaded(self._model.tokenizer)

    def encode(self, sentences: list[str], /) -> Vectors:
        vectors: Vectors = self._model.encode(sentences, batch_size=len(sentences), show_progress_bar=False)
        return vectors

    def parts(self) -> Parts:
        model, layers = self._model, [module for module in self._model if type(module).__name__ != "Normalize"]
        pooling = getattr(layers[1], "pooling_mode", None) if layers[1:] else None
        if pooling not in get_args(Pooling) or not hasattr(layers[0], "auto_model"):
            raise UnconvertibleError("int8 is for a transformer with CLS or mean pooling")
        longest, prompt = model.max_seq_length, model.prompts.get(model.default_prompt_name) or ""
        return Parts(model.tokenizer, layers[0].auto_model, longest, str(pooling), prompt, layers[2:], self.encode)


def _in_torch(name: str, pooling: Pooling | None, half: bool) -> _PooledEncoder | _ModuleEncoder:
    return (
        _PooledEncoder(name, pooling or "mean", half)
        if pooling or not has_modules(name)
        else _ModuleEncoder(name, half)
    )


def _has_gpu() -> bool:
    """Asks torch only where it may say yes, since importing it takes seconds."""
    import ctranslate2

    has_own_build = version("torch").partition("+")[2] not in ("", "cpu")
    return bool((has_own_build or sys.platform == "darwin" or ctranslate2.get_cuda_device_count()) and gpu())


def load_encoder(
    name: str, pooling: Pooling | None = None, progress: Progress = silent, int8: bool | None = False, half: bool = True
) -> Encoder:
    """A sentence-transformers model as it is. Any other, or any with `pooling`, is pooled from its last layer.

    With `int8` None it runs in int8 where there is no GPU, if it can. `half` counts only on a GPU.
    """
    with loading(name, _REMEDY + " Or leave out --int8." * bool(int8), progress):
        if int8 is False or (int8 is None and _has_gpu()):
            return _in_torch(name, pooling, half)
        if not (folder := folder_for(name, pooling)).exists():
            encoder = _in_torch(name, pooling, half=False)
            try:
                convert(encoder.parts(), folder)
            except UnconvertibleError:
                if int8:
                    raise
                return encoder
        return Quantised(folder)


def precision_of(encoder: Encoder, half: bool) -> str:
    return "int8" if isinstance(encoder, Quantised) else "float16" if half and gpu() else "float32"


def embed(encoder: Encoder, sentences: Sequence[str], alone: bool = False) -> Vectors:
    """Unit vectors. Each distinct sentence is encoded once: beside others of its length, or `alone`."""
    distinct = sorted(set(sentences), key=lambda sentence: (-len(sentence), sentence))
    if not distinct:
        return np.zeros((0, 1), np.float32)
    is_in_torch = isinstance(encoder, _PooledEncoder | _ModuleEncoder)
    device = "int8" if isinstance(encoder, Quantised) else "gpu" if is_in_torch and gpu() else "cpu"
    batches = list(map(encoder.encode, batches_of(distinct, 0 if alone else _CHARACTERS_A_BATCH[device])))
    vectors = np.concatenate(batches).astype(np.float32)
    if len(vectors) != len(distinct) or not np.isfinite(vectors).all():
        raise ModelError("The encoder did not give one finite vector a sentence. Name another with --encoder.")
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    row = {sentence: position for position, sentence in enumerate(distinct)}
    return vectors[[row[sentence] for sentence in sentences]]
