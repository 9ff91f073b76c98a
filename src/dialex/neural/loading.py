"""Load neural models. torch is imported only when a model is asked for."""

import json
import secrets
from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from dialex.errors import ModelError
from dialex.progress import Progress, silent

Row = TypeVar("Row", bound=Sized)

LABSE = "sentence-transformers/LaBSE"
MBERT = "google-bert/bert-base-multilingual-cased"


@contextmanager
def loading(name: str, remedy: str, progress: Progress) -> Iterator[None]:
    """One message for the many ways in which a download or a checkpoint fails."""
    step = f"Loading {name}" + ("" if Path(name).exists() else " (downloaded on first use)")
    progress(step, 0, None)
    try:
        yield
    except Exception as error:
        cause = str(error).strip().split("\n")[0][:300] or type(error).__name__
        raise ModelError(f"The model {name} can't be loaded: {cause}\n{remedy}") from error
    progress(step, 1, 1)


def quiet_transformers() -> Any:
    import transformers

    transformers.utils.logging.set_verbosity_error()
    transformers.utils.logging.disable_progress_bar()
    return transformers


@cache
def _hub_file(name: str, file: str) -> Path:
    """Only a file that was found is remembered, since a miss may come from being offline."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    return Path(hf_hub_download(name, file))


def _model_file(name: str, file: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    from huggingface_hub import errors

    try:
        return _hub_file(name, file)
    except errors.GatedRepoError:
        raise
    except (errors.EntryNotFoundError, errors.RepositoryNotFoundError, errors.HFValidationError):
        return None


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


def lasting_name(model: str) -> str:
    """One that holds in any working folder."""
    return str(Path(model).resolve()) if Path(model).exists() else model


def gpu() -> str | None:
    """torch's name for the GPU, if there is one."""
    import torch

    device = torch.accelerator.current_accelerator(check_available=True)
    return device.type if device else None


def model_config(name: str) -> Any:
    transformers = quiet_transformers()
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


def has_modules(name: str) -> bool:
    return _model_file(name, "modules.json") is not None


def has_own_pooling(name: str, progress: Progress = silent) -> bool:
    """True for a sentence-transformers model. Raises if there is no such model."""
    with loading(name, "Check its name or folder.", progress):
        return has_modules(name) or not _config_file(name)


def fingerprint(model: object) -> object:
    """Changes when the model does. An object can't be known again, so it gets a new one each time."""
    if not isinstance(model, str):
        return secrets.token_hex()
    files = sorted(path for path in Path(model).rglob("*") if path.is_file()) if Path(model).is_dir() else []
    return [describe(model), *([path.name, path.stat().st_size, int(path.stat().st_mtime)] for path in files)]


def batches_of(longest_first: list[Row], size: int) -> Iterator[list[Row]]:
    """Each has about that `size` once it is padded, or else one row."""
    start = 0
    while start < len(longest_first):
        yield (batch := longest_first[start : start + max(1, size // max(len(longest_first[start]), 8))])
        start += len(batch)
