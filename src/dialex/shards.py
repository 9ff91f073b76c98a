"""Results of one pass, kept on disk for the next, so that memory does not grow with the wiki."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Shards(Generic[T]):
    """Written once, in order, and then read any number of times. The file has no name, and goes with the process."""

    def __init__(self, results: Iterable[T]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets = []
        for result in results:
            self._offsets.append(self._file.tell())
            pickle.dump(result, self._file)

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[T]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)

    def __del__(self) -> None:
        self._file.close()
