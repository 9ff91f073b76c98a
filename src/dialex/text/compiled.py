"""Compiled loops over words: the decorator, and words as arrays of code points."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
_Function = TypeVar("_Function", bound=Callable[..., object])


def compiled(function: _Function) -> _Function:
    """On its first call, and kept on disk. numba sees changes to the function's own file alone, and trips on `:=`."""
    return cast(_Function, numba.njit(cache=True, error_model="numpy")(function))


class Strings(NamedTuple):
    codes: Codes
    starts: Integers
    """With the end of the last."""


def codes_of(text: str) -> Codes:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)


def text_of(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def strings(texts: Sequence[str]) -> Strings:
    return Strings(codes_of("".join(texts)), np.cumsum([0, *map(len, texts)], dtype=np.int64))
