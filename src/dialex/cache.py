"""The user's cache folder, and values that are kept there because a library is slow to make them."""

import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from dialex.errors import InputError

T = TypeVar("T")


def cache_folder() -> Path:
    """For downloads, translations and COMET's environment. All of it can be made again."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("DIALEX_CACHE") or user_cache_path("dialex", appauthor=False)).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the cache {folder}: {error.strerror}. Set DIALEX_CACHE to a folder.") from error
    return folder


def installed(*modules: str) -> list[object]:
    """Changes when one of the modules does. It imports none of them, which is often what takes the time."""
    files = (Path(spec.origin) for spec in map(find_spec, modules) if spec and spec.origin)
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]


def prepared(name: str, made_from: object, make: Callable[[], T]) -> T:
    """`make()`, from the cache if it was `made_from` the same. A damaged or unwritable cache costs only time."""
    seed = zlib.crc32(label := repr((name, made_from, sys.version_info[:2])).encode())
    with suppress(OSError, InputError):
        stored = memoryview((cache_folder() / "prepared" / name).read_bytes())
        content = stored[len(label) + 4 :]
        if stored[: len(label) + 4] == label + zlib.crc32(content, seed).to_bytes(4):
            value: T = pickle.loads(content)
            return value
    value = make()
    with suppress(OSError, InputError):
        path, data = cache_folder() / "prepared" / name, pickle.dumps(value, 5)
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:  # Whoever reads it half written finds the checksum wrong.
            file.writelines([label, zlib.crc32(data, seed).to_bytes(4), data])
    return value
