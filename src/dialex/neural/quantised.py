"""An encoder in int8, run by CTranslate2. That scales each token on its own, where torch and ONNX Runtime scale a whole
batch, which ruins LaBSE's vectors. Once a model is converted, it runs with neither torch nor transformers."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialex.cache import cache_folder
from dialex.neural.loading import batches_of, fingerprint
from dialex.text.normal import digest

_TOKENS_A_BATCH = 600
_PROBES = ["Ja", "Die Stadt liegt am großen Fluss, 500 m über dem Meer.", "المدينة على النهر.", "Горад стаіць на рацэ."]
_LEAST_COSINE = 0.98


class UnconvertibleError(ValueError):
    pass


class Parts(NamedTuple):
    """Of an encoder in torch."""

    tokenizer: Any
    transformer: Any
    longest: int
    pooling: str
    prompt: str
    layers: list[Any]
    """Dense ones, after the pooling."""
    encode: Callable[[list[str]], NDArray[np.float32]]


class Quantised:
    """It is read on first use, so that workers which start before that are spared it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._about = folder, json.loads((folder / "about.json").read_bytes())
        self._layers = list(np.load(folder / "layers.npz").values())

    @cached_property
    def _running(self) -> tuple[Any, Any]:
        import ctranslate2
        import loky
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self._about["longest"])
        limit = os.environ.get("OMP_NUM_THREADS", "")
        # A batch a core. The cores then never wait for one another, and their number changes no digit.
        cores = int(limit) if limit.isdigit() and int(limit) else loky.cpu_count()
        return tokenizer, ctranslate2.Encoder(
            str(self._folder), compute_type="int8", inter_threads=cores, intra_threads=1
        )

    def _pooled(self, rows: list[list[int]]) -> NDArray[np.float32]:
        states = np.array(self._running[1].forward_batch(rows).last_hidden_state)
        if self._about["pooling"] == "cls":
            return states[:, 0].copy()
        return np.stack([state[: len(row)].mean(0) for state, row in zip(states, rows, strict=True)])

    def encode(self, sentences: list[str], /) -> NDArray[np.float32]:
        tokenizer, model = self._running
        rows = [tokenizer.encode(self._about["prompt"] + sentence).ids for sentence in sentences]
        order = np.argsort([-len(row) for row in rows], kind="stable")
        with ThreadPoolExecutor(model.num_encoders) as pool:
            parts = pool.map(self._pooled, batches_of([rows[n] for n in order], _TOKENS_A_BATCH))
            vectors = np.concatenate(list(parts))[np.argsort(order)]
        for weights, bias, has_tanh in zip(self._layers[::2], self._layers[1::2], self._about["tanh"], strict=True):
            vectors = vectors @ weights.T + bias
            vectors = np.tanh(vectors) if has_tanh else vectors
        return vectors


def folder_for(name: str, pooling: str | None) -> Path:
    import ctranslate2

    return cache_folder() / "int8" / digest("m", json.dumps([fingerprint(name), pooling, ctranslate2.__version__]))


def _write(parts: Parts, scratch: Path, folder: Path) -> None:
    import ctranslate2

    converter = ctranslate2.converters.TransformersConverter(str(scratch))
    converter.load_model = lambda *_, **__: parts.transformer
    converter.load_tokenizer = lambda *_, **__: parts.tokenizer
    parts.transformer.config.save_pretrained(scratch)
    converter.convert(str(folder), None, "int8")
    parts.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    arrays = []
    for linear in (layer.linear for layer in parts.layers):
        bias = np.zeros(linear.out_features, np.float32) if linear.bias is None else linear.bias.detach().cpu().numpy()
        arrays += [linear.weight.detach().cpu().numpy(), bias]
    np.savez(folder / "layers.npz", *arrays)
    tanh = [type(layer.activation_function).__name__ == "Tanh" for layer in parts.layers]
    about = {"longest": parts.longest, "pooling": parts.pooling, "prompt": parts.prompt, "tanh": tanh}
    (folder / "about.json").write_text(json.dumps(about), "utf-8")


def convert(parts: Parts, folder: Path) -> None:
    """Models come in many makes, so the result counts only if it gives the model's own vectors."""
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        made, wanted = Path(scratch, "int8"), parts.encode(_PROBES)
        try:
            _write(parts, Path(scratch), made)
            found = Quantised(made).encode(_PROBES)
            cosines = (found * wanted).sum(1) / np.linalg.norm(found, axis=1) / np.linalg.norm(wanted, axis=1)
        except (ValueError, RuntimeError, AttributeError, AssertionError, KeyError) as error:
            raise UnconvertibleError("CTranslate2 can't run a model of its kind in int8") from error
        if not cosines.min() >= _LEAST_COSINE:
            raise UnconvertibleError("in int8 it gives other vectors")
        if not folder.exists():
            shutil.move(made, folder)
