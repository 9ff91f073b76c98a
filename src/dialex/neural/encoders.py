"""Sentence encoders: in half precision on a GPU, and in full precision or int8 on a CPU."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from dialex.cache import cache_folder
from dialex.errors import ModelError
from dialex.neural.loading import check_loaded, fingerprint, gpu, has_modules, load_transformer, loading, longest_input
from dialex.progress import Progress, silent
from dialex.text.normal import digest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors: TypeAlias = NDArray[np.float32]

Pooling: TypeAlias = Literal["cls", "mean"]

_REMEDY = "Use --method spelling, which needs no model, or name another model or folder with --encoder."
_CHARACTERS_A_BATCH = {"cpu": 4000, "gpu": 40_000}


class Encoder(Protocol):
    """Anything that turns sentences into vectors, a row each. A `SentenceTransformer` is one."""

    def encode(self, sentences: list[str], /) -> "Vectors": ...


def precision(int8: bool) -> str:
    return "int8" if int8 else "float16" if gpu() else "float32"


class _Quantised:
    """A transformer run by CTranslate2, which scales each token on its own and so loses less than torch's int8."""

    def __init__(self, name: str, tokenizer: Any, model: Any) -> None:
        import ctranslate2
        import torch

        folder = cache_folder() / "int8" / digest("m", json.dumps([fingerprint(name), ctranslate2.__version__]))
        if not folder.exists():
            folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                model.save_pretrained(scratch)
                tokenizer.save_pretrained(scratch)
                converted = ctranslate2.converters.TransformersConverter(scratch).convert(
                    f"{scratch}/int8", None, "int8"
                )
                if not folder.exists():
                    shutil.move(converted, folder)
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=torch.get_num_threads())

    def __call__(self, batch: Any) -> Any:
        import numpy as np
        import torch

        rows = [
            ids[mask.bool()].tolist() for ids, mask in zip(batch["input_ids"], batch["attention_mask"], strict=True)
        ]
        return torch.from_numpy(np.array(self._encoder.forward_batch(rows).last_hidden_state))


class _PooledEncoder:
    def __init__(self, name: str, pooling: Pooling, int8: bool, half: bool) -> None:
        self._tokenizer, self._model = load_transformer(name)
        self._pooling, self._limit = pooling, longest_input(self._tokenizer, self._model)
        self._quantised = _Quantised(name, self._tokenizer, self._model) if int8 else None
        if not int8 and (device := gpu()):
            self._model = (self._model.half() if half else self._model).to(device)

    def encode(self, sentences: list[str], /) -> "Vectors":
        import torch

        options = {"padding": True, "padding_side": "right", "truncation": True, "max_length": self._limit}
        batch = self._tokenizer(sentences, return_tensors="pt", **options).to(self._model.device)
        with torch.inference_mode():
            states = self._quantised(batch) if self._quantised else self._model(**batch).last_hidden_state.float()
        mask = batch["attention_mask"].unsqueeze(-1)
        pooled = states[:, 0] if self._pooling == "cls" else (states * mask).sum(1) / mask.sum(1)
        vectors: Vectors = pooled.cpu().numpy()
        return vectors


class _ModuleEncoder:
    """A sentence-transformers model, with its own pooling and dense layers."""

    def __init__(self, name: str, int8: bool, half: bool) -> None:
        from sentence_transformers import SentenceTransformer

        device = None if int8 else gpu()
        model = SentenceTransformer(name, device=device or "cpu")
        self._model = model.half() if device and half else model.float()
        if hasattr(getattr(model, "tokenizer", None), "all_special_tokens"):
            check_loaded(model.tokenizer)
        self._quantised = _Quantised(name, model.tokenizer, model[0].auto_model) if int8 else None

    def encode(self, sentences: list[str], /) -> "Vectors":
        import torch

        vectors: Vectors
        if not self._quantised:
            vectors = self._model.encode(sentences, batch_size=len(sentences), show_progress_bar=False)
            return vectors
        features = self._model.preprocess(sentences, prompt=self._model.prompts.get(self._model.default_prompt_name))
        features["token_embeddings"] = self._quantised(features)
        with torch.inference_mode():
            for module in list(self._model)[1:]:
                features = module(features)
        vectors = features["sentence_embedding"].numpy()
        return vectors


def load_encoder(
    name: str | Encoder,
    pooling: Pooling | None = None,
    progress: Progress = silent,
    int8: bool = False,
    half: bool = True,
) -> Encoder:
    """A sentence-transformers model as it is. Any other, or any with `pooling`, is pooled from its last layer.

    `half` counts only on a GPU.
    """
    if not isinstance(name, str):
        return name
    with loading(name, _REMEDY + " Or leave out --int8." * int8, progress):
        if pooling or not has_modules(name):
            return _PooledEncoder(name, pooling or "mean", int8, half)
        return _ModuleEncoder(name, int8, half)


def embed(encoder: Encoder, sentences: Sequence[str], batch_size: int | None = None) -> "Vectors":
    """Unit vectors. Each distinct sentence is encoded once, beside others of its length."""
    import numpy as np

    distinct = sorted(set(sentences), key=lambda sentence: (-len(sentence), sentence))
    if not distinct:
        return np.zeros((0, 1), np.float32)
    is_ours = isinstance(encoder, _PooledEncoder | _ModuleEncoder)
    budget, batches, start = _CHARACTERS_A_BATCH["gpu" if is_ours and gpu() else "cpu"], [], 0
    while start < len(distinct):
        size = batch_size or max(1, budget // max(len(distinct[start]), 20))
        batches.append(encoder.encode(distinct[start : start + size]))
        start += size
    vectors = np.concatenate(batches).astype(np.float32)
    if len(vectors) != len(distinct) or not np.isfinite(vectors).all():
        raise ModelError("The encoder did not give one finite vector a sentence. Name another with --encoder.")
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    row = {sentence: position for position, sentence in enumerate(distinct)}
    return vectors[[row[sentence] for sentence in sentences]]
