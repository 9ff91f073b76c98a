"""A large table from texts to texts that loads in milliseconds, where a dict takes a second."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_ROWS_A_BLOCK = 32


class Packed(Mapping[str, str]):
    """Sorted lines in blocks. No text may have a tab or a line break."""

    def __init__(self, rows: Iterable[tuple[str, str]]) -> None:
        lines = sorted(map("\t".join, rows))
        blocks = (lines[start : start + _ROWS_A_BLOCK] for start in range(0, len(lines), _ROWS_A_BLOCK))
        self._blocks, self._size = [b"", *("\n".join(["", *block, ""]).encode() for block in blocks)], len(lines)

    def get(self, key: str, default: Any = None) -> Any:
        wanted = f"\n{key}\t".encode(errors="surrogatepass")
        block = self._blocks[bisect(self._blocks, wanted + b"\xff") - 1]
        if (start := block.find(wanted)) < 0 or "\t" in key:
            return default
        return block[start + len(wanted) : block.index(b"\n", start + 1)].decode()

    def __getitem__(self, key: str) -> str:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return str(value)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.get(key) is not None

    def rows(self) -> Iterator[list[str]]:
        return (line.split("\t") for block in self._blocks for line in block.decode().split("\n")[1:-1])

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self.rows())

    def __len__(self) -> int:
        return self._size
