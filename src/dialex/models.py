"""Load neural models. torch is imported only here, and only when a model is asked for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from dialex.errors import ModelError
from dialex.progress import Progress, silent

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors: TypeAlias = NDArray[np.float32]

LABSE = "sentence-transformers/LaBSE"
MBERT = "google-bert/bert-base-multilingual-cased"
_ENCODER_REMEDY = "Use --method spelling, which needs no model, or name another model or folder with --encoder."

Pooling: TypeAlias = Literal["cls", "mean"]


class Encoder(Protocol):
    """Anything that turns sentences into vectors, a row each. A `SentenceTransformer` is one."""

    def encode(self, sentences: list[str], /) -> "Vectors": ...


@contextmanager
def loading(name: str, remedy: str, progress: Progress) -> Iterator[None]:
    """One message for the many ways in which a download or a checkpoint fails."""
    step = f"Loading {name} (downloaded on first use)"
    progress(step, 0, None)
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        cause = str(error).strip().split("\n")[0][:300] or type(error).__name__
        raise ModelError(f"The model {name} can't be loaded: {cause}\n{remedy}") from error
    progress(step, 1, 1)


def _model_file(name: str, file: str) -> Path | None:
    from transformers.utils import cached_file

    found = cached_file(name, file, _raise_exceptions_for_missing_entries=False)
    return Path(found) if found else None


def _config_file(name: str) -> Path:
    if not (config := _model_file(name, "config.json")):
        raise ValueError("no such model was found, in a folder, in the cache or at huggingface.co. Are you online?")
    return config


def describe(model: object) -> dict[str, Any]:
    """For the manifest: a loaded model's name, and the hub commit that the name stood for."""
    if not isinstance(model, str):
        return {"name": type(model).__name__, "revision": None}
    config = None if Path(model).exists() else _model_file(model, "config.json")
    return {"name": model, "revision": config.parent.name if config else None}


def gpu() -> str | None:
    """torch's name for the GPU, if there is one."""
    import torch

    device = torch.accelerator.current_accelerator(check_available=True)
    return device.type if device else None


def model_config(name: str) -> Any:
    import transformers

    settings = json.loads(_config_file(name).read_bytes())
    if "model_type" in settings:
        return transformers.AutoConfig.from_pretrained(name)
    # Older checkpoints, GBERT among them, name only their class.
    return getattr(transformers, settings["architectures"][0]).config_class.from_pretrained(name)


def load_transformer(name: str, layers: int | None = None) -> tuple[Any, Any]:
    """A tokenizer and a bare encoder, which stops after `layers` if that is given."""
    import transformers

    config = model_config(name)
    if layers is not None:
        if layers > config.num_hidden_layers:
            raise ValueError(f"it has {config.num_hidden_layers} layers, so no layer {layers}; choose with --layer")
        config.num_hidden_layers = layers
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, config=config)
    model, report = transformers.AutoModel.from_pretrained(name, config=config, output_loading_info=True)
    check_loaded(tokenizer, report)
    return tokenizer, model.float().eval()


def check_loaded(tokenizer: Any, report: Mapping[str, Any] | None = None) -> None:
    """transformers makes up whatever is missing, and the results would be noise."""
    if missing := sorted(key for key in (report["missing_keys"] if report else ()) if "pooler" not in key):
        raise ValueError(f"its checkpoint lacks weights such as {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ValueError("its tokenizer files are missing")


def longest_input(tokenizer: Any, model: Any) -> int:
    """In subwords, special tokens included."""
    return min(int(tokenizer.model_max_length), int(getattr(model.config, "max_position_embeddings", 512)), 512)


class _PooledEncoder:
    def __init__(self, name: str, pooling: Pooling) -> None:
        self.tokenizer, self.model = load_transformer(name)
        self.pooling = pooling

    def encode(self, sentences: list[str], /) -> "Vectors":
        import torch

        limit = longest_input(self.tokenizer, self.model)
        batch = self.tokenizer(sentences, padding=True, truncation=True, max_length=limit, return_tensors="pt")
        with torch.inference_mode():
            states = self.model(**batch).last_hidden_state
        mask = batch["attention_mask"].unsqueeze(-1)
        vectors: Vectors = (states[:, 0] if self.pooling == "cls" else (states * mask).sum(1) / mask.sum(1)).numpy()
        return vectors


def has_own_pooling(name: str, progress: Progress = silent) -> bool:
    """True for a sentence-transformers model. Raises if there is no such model."""
    with loading(name, "Check its name or folder.", progress):
        if not (pools := _model_file(name, "modules.json")):
            _config_file(name)
    return pools is not None


def load_encoder(name: str | Encoder, pooling: Pooling | None = None, progress: Progress = silent) -> Encoder:
    """A sentence-transformers model as it is. Any other, or any with `pooling`, is pooled from its last layer."""
    if not isinstance(name, str):
        return name
    with loading(name, _ENCODER_REMEDY, progress):
        if pooling or not _model_file(name, "modules.json"):
            return _PooledEncoder(name, pooling or "mean")
        from sentence_transformers import SentenceTransformer

        encoder: Encoder = (model := SentenceTransformer(name, device="cpu"))
        if getattr(model, "tokenizer", None) is not None and hasattr(model.tokenizer, "all_special_tokens"):
            check_loaded(model.tokenizer)
        return encoder


def embed(encoder: Encoder, sentences: Sequence[str], batch_size: int = 32) -> "Vectors":
    """Unit vectors. Each distinct sentence is encoded once, beside others of its length."""
    import numpy as np

    distinct = sorted(set(sentences), key=lambda sentence: (len(sentence), sentence))
    if not distinct:
        return np.zeros((0, 1), np.float32)
    batches = [encoder.encode(distinct[start : start + batch_size]) for start in range(0, len(distinct), batch_size)]
    vectors = np.concatenate(batches).astype(np.float32)
    if len(vectors) != len(distinct) or not np.isfinite(vectors).all():
        raise ModelError("The encoder did not give one finite vector a sentence. Name another with --encoder.")
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    row = {sentence: position for position, sentence in enumerate(distinct)}
    return vectors[[row[sentence] for sentence in sentences]]
