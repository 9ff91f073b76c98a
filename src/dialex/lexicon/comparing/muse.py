"""The baseline of Artemova and Plank (2023): fastText vectors, mapped by Procrustes as in MUSE."""

import gzip
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dialex.errors import InputError, warn
from dialex.neural.neighbours import nearest
from dialex.text.normal import word_key

Retrieval: TypeAlias = Literal["csls", "cosine"]

MOST_WORDS = 200_000
"""Read from each file, as in MUSE. fastText writes the commonest words first."""

_CSLS_NEIGHBOURS = 10


class Vectors(NamedTuple):
    rows: dict[str, int]
    matrix: NDArray[np.float32]


def read_vectors(path: Path) -> Vectors:
    """A .vec file: a word and its numbers on each line, with or without a first line that gives the two sizes."""
    rows: dict[str, int] = {}
    vectors: list[NDArray[np.float32]] = []
    number = 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="\n") as file:
            for line in islice(file, MOST_WORDS + 1):
                number += 1
                word, _, numbers = line.rstrip().replace("\t", " ").partition(" ")
                if not line.strip() or (not vectors and word.isdigit() and numbers.isdigit()):
                    continue
                vector = np.array(numbers.split(), np.float32)
                if (
                    len(vector) != len(vectors[0] if vectors else vector)
                    or len(vector) < 2
                    or not np.isfinite(vector).all()
                ):
                    raise ValueError(f"it has {len(vector)} numbers, or one that is not finite")
                if rows.setdefault(word_key(word), len(vectors)) == len(vectors):
                    vectors.append(vector / max(float(np.linalg.norm(vector)), 1e-12))
    except (ValueError, EOFError) as error:
        raise InputError(
            f"{path}, line {max(number, 1)}: {error}. Give fastText's UTF-8 .vec file, not its .bin."
        ) from error
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror or error}. Check the path.") from error
    if not vectors:
        raise InputError(f"{path} holds no vectors. Give fastText's .vec file.")
    return Vectors(rows, np.stack(vectors))


def translate(
    words: Iterable[str], dialect: Vectors, standard: Vectors, retrieval: Retrieval
) -> tuple[dict[str, str], int]:
    """The nearest standard word for each of `words` that has a vector, and the number of seed words."""
    from scipy.linalg import orthogonal_procrustes

    size = dialect.matrix.shape[1]
    if size != standard.matrix.shape[1]:
        raise InputError(f"The two .vec files have {size} and {standard.matrix.shape[1]} dimensions. They must agree.")
    seeds = [word for word in dialect.rows if word in standard.rows]
    if not seeds:
        raise InputError("The two .vec files share no word, and the mapping is learnt from identically spelt words.")
    if len(seeds) < size:
        warn(f"Only {len(seeds)} words are spelt the same in both .vec files, too few to map {size} dimensions well.")
    source, target = (side.matrix[[side.rows[word] for word in seeds]] for side in (dialect, standard))
    rotation, _ = orthogonal_procrustes(source, target)
    mapped = (dialect.matrix @ rotation).astype(np.float32)
    known = sorted({word for word in words if word in dialect.rows})
    queries, targets = mapped[[dialect.rows[word] for word in known]], standard.matrix
    if retrieval == "csls":
        # 2 cos(x, y) - r(y) as one inner product. r(x) is the same for all y, and can't change the winner.
        hubness = nearest(targets, mapped, _CSLS_NEIGHBOURS)[0].mean(1, keepdims=True)
        queries, targets = (
            np.hstack([2 * queries, -np.ones((len(known), 1), np.float32)]),
            np.hstack([targets, hubness]),
        )
    vocabulary = list(standard.rows)
    best = nearest(queries, targets, 1)[1][:, 0].tolist() if known else []
    return {word: vocabulary[position] for word, position in zip(known, best, strict=True)}, len(seeds)
