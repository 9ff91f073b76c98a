"""Compiled loops over words: the decorator, and words as arrays of code points."""

import inspect
import zlib
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
_Function = TypeVar("_Function", bound=Callable[..., object])


@cache
def _version_of(folder: Path) -> str:
    """Compiled code has in it what it calls, which is in its own folder."""
    files = [*sorted(folder.glob("*.py")), Path(__file__)]
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


def compiled(function: _Function, liberties: Collection[str] = ()) -> _Function:
    """On its first call, and kept on disk where a folder is writable. numba trips on `:=`."""
    # numba files the code under this name, and by itself sees changes to the function's own file alone.
    function.__qualname__ += f"_{_version_of(Path(inspect.getfile(function)).parent)}"
    jit = partial(numba.njit, error_model="numpy", nogil=True, fastmath=set(liberties))
    try:
        return cast(_Function, jit(cache=True)(function))
    except RuntimeError:
        return cast(_Function, jit()(function))


def vectorised(function: _Function) -> _Function:
    """`compiled`, and free to reorder its sums. The last digit may then differ by processor, so not for shards."""
    return compiled(function, ("reassoc", "arcp", "contract", "nsz"))


class Strings(NamedTuple):
    codes: Codes
    starts: Integers
    """With the end of the last."""


def codes_of(text: str) -> Codes:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)


def text_of(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def strings(texts: Sequence[str]) -> Strings:
    return Strings(codes_of("".join(texts)), np.array([0, *accumulate(map(len, texts))], np.int64))
