"""The user's cache folder, and values that are kept there because a library is slow to make them."""

import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from dialex.errors import InputError

T = TypeVar("T")

_LIBRARIES = (
    *("anyascii", "babel", "icu", "mwparserfromhell", "numba", "numpy", "opencc", "py3langid", "rapidfuzz"),
    *("regex", "HanTa", "pymorphy3", "sacremoses", "scipy", "simplemma", "somajo", "transformers", "wordfreq"),
)
_INSTALLED_AS = {"icu": "pyicu_wheels"}


def cache_folder() -> Path:
    """For downloads, translations and COMET's environment. All of it can be made again."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("DIALEX_CACHE") or user_cache_path("dialex", appauthor=False)).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the cache {folder}: {error.strerror}. Set DIALEX_CACHE to a folder.") from error
    return folder


def own_files() -> list[Path]:
    return sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".toml", ".json"))


def _library_versions() -> list[str]:
    """From the names of their records: `importlib.metadata` takes longer to read them than a lookup takes."""
    specs = filter(None, map(find_spec, _LIBRARIES))
    homes = {Path(package).parent for spec in specs for package in spec.submodule_search_locations or ()}
    records = {path.name.lower() for home in homes for path in home.glob("*-info")}
    names = {_INSTALLED_AS.get(module, module).lower() for module in _LIBRARIES}
    return sorted(record for record in records if record.partition("-")[0] in names)


@cache
def code_version() -> str:
    """The key of all that is kept: a hash of dialex's files, since many commits share a version, and its libraries'."""
    libraries = " ".join(_library_versions()).encode()
    return hashlib.sha256(libraries + b"".join(path.read_bytes() for path in own_files())).hexdigest()


def prepared(name: str, made_from: object, make: Callable[[], T]) -> T:
    """`make()`, from the cache if this code has `made_from` the same. A damaged or unwritable cache costs only time."""
    seed = zlib.crc32(label := repr((name, made_from, code_version(), sys.version_info[:2])).encode())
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
