"""Give passes the sentence vectors that they need, embedding no sentence twice in a run."""

import math
import tempfile
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from dialex.errors import InputError
from dialex.neural.encoders import Encoder, Pooling, embed, load_encoder, precision_of
from dialex.neural.loading import describe, fingerprint, gpu
from dialex.parallel.shards import Passes, Shards
from dialex.progress import Progress, batched, silent

T = TypeVar("T")
R = TypeVar("R")
VectorOf: TypeAlias = Mapping[str, NDArray[np.float32]]

_BLOCK = 512
_LARGEST_SHARD = 20_000  # Sentences. More are embedded in blocks, so that the work can be shared and resumed.


class LoadedEncoder:
    """With what the manifest says of it. A worker that is sent one loads the same encoder."""

    def __init__(
        self,
        name: str | Encoder,
        pooling: Pooling | None,
        int8: bool | None,
        progress: Progress = silent,
        half: bool = True,
    ) -> None:
        if int8 and not isinstance(name, str):
            raise InputError("int8 needs an encoder's name or folder, and not an object.")
        self.name = name
        self.model = load_encoder(name, pooling, progress, int8, half) if isinstance(name, str) else name
        self.described = describe(name) | {"pooling": pooling}
        self.precision = precision_of(self.model, half) if isinstance(name, str) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (self.name, self.described["pooling"], self.precision, str(fingerprint(self.name)))


@lru_cache(maxsize=1)
def _on_worker(name: str, pooling: Pooling | None, recorded: str, wanted: str) -> LoadedEncoder:
    """In the precision that the manifest will state."""
    if recorded == "float16" and not gpu():
        raise InputError("This machine has a GPU, and a worker has none. Hide it with CUDA_VISIBLE_DEVICES=''.")
    encoder = LoadedEncoder(name, pooling, recorded == "int8", half=recorded == "float16")
    if str(fingerprint(name)) != wanted:
        raise InputError(f"A worker has another revision of {name}. Give --encoder a folder that all machines share.")
    return encoder


def _embed_block(texts: list[str], encoder: LoadedEncoder) -> NDArray[np.float32]:
    return embed(encoder.model, texts)


def _with_vectors(
    given: tuple[T, VectorOf],
    encoder: LoadedEncoder,
    needs: Callable[[T], set[str]],
    function: Callable[..., R],
    *tables: Any,
) -> R:
    shard, known = given
    texts = sorted(needs(shard) - known.keys())
    return function(shard, {**known, **dict(zip(texts, _embed_block(texts, encoder), strict=True))}, *tables)


class Embedder:
    """Sentences that several shards need are embedded first. The rest are embedded with their shard, and forgotten."""

    def __init__(self, encoder: LoadedEncoder, passes: Passes) -> None:
        self._encoder, self._rounds = encoder, (passes.within(f"vectors{number}") for number in count())
        self._local = not (passes.workers.is_cluster and isinstance(encoder.name, str))
        self._kept: dict[str, NDArray[np.float32]] = {}
        self._forgotten = 0

    @property
    def embedded(self) -> int:
        return len(self._kept) + self._forgotten

    def map(
        self,
        step: str,
        function: Callable[..., R],
        shards: Shards[T],
        needs: Callable[[T], set[str]],
        *tables: Any,
    ) -> Shards[R]:
        """`function(shard, vectors, *tables)` for each shard. It must be the run's last use of vectors."""
        first: set[str] = set()  # The shards are read three times, so that only hashes and these texts stay in memory.
        hashes = [np.zeros(0, np.int64)]
        for wanted in (needs(shard).difference(self._kept) for shard in shards):
            hashes.append(np.fromiter(map(hash, wanted), np.int64))
            first |= wanted if len(wanted) > _LARGEST_SHARD else set()
        distinct, uses = np.unique(np.concatenate(hashes), return_counts=True)
        repeated = set(distinct[uses > 1].tolist())
        first.update(text for wanted in map(needs, shards) for text in wanted if hash(text) in repeated)
        kept, self._forgotten = self.all_of(first, "Embedding sentences that recur"), len(distinct) - len(first)
        given = ((shard, {text: kept[text] for text in needs(shard) if text in kept}) for shard in shards)
        tables = self._encoder, needs, function, *tables
        return next(self._rounds).map(step, _with_vectors, given, len(shards), *tables, local=self._local)

    def all_of(self, wanted: set[str], step: str = "Embedding sentences") -> VectorOf:
        """With all that were asked for in this way before. They lie in scratch files."""
        passes, texts = next(self._rounds), sorted(wanted.difference(self._kept), key=lambda text: (len(text), text))
        passes.workers.rest()  # One model on all cores takes less memory than one a core.
        total = math.ceil(len(texts) / _BLOCK)
        blocks = passes.map(step, _embed_block, batched(texts, _BLOCK), total, self._encoder, local=self._local)
        rows = np.zeros((0, 1), np.float32)
        for number, block in enumerate(blocks):
            if not number:
                with tempfile.TemporaryFile() as file:
                    rows = np.asarray(np.memmap(file, np.float32, "w+", shape=(len(texts), block.shape[1])))
            rows[number * _BLOCK :][: len(block)] = block
        self._kept.update(zip(texts, rows, strict=True))
        return self._kept
