"""Compiled loops over words: the decorator, and words as arrays of code points."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys  # type: ignore[attr-defined]
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
_Function = TypeVar("_Function", bound=Callable[..., object])


class _Cache(FunctionCache):
    def load_overload(self, sig: object, target_context: object) -> object:
        """numba's own first imports all that compiling needs, which takes longer than a small run."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        return None


def compiled(function: _Function) -> _Function:
    """On its first call, and kept on disk. numba sees changes to the function's own file alone, and trips on `:=`."""
    dispatcher = numba.njit(error_model="numpy")(function)
    dispatcher._cache = _Cache(function)  # type: ignore[attr-defined, no-untyped-call]
    return cast(_Function, dispatcher)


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
