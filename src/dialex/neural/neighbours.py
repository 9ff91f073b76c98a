"""Nearest neighbours among unit vectors, with FAISS."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_COMPARISONS = 2_000_000_000
"""Queries times targets. An exact search of this size takes about a minute, and a larger one is approximate."""

_PROBED = 96  # Clusters.
_RECHECKED = 10  # Times the neighbours that are wanted.
_TRAINED_ON = 40  # Vectors a cluster.


def nearest(
    queries: NDArray[np.float32], targets: NDArray[np.float32], k: int, approximate: bool | None = None
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Cosines and positions of each query's nearest targets, best first; fewer than `k` if there are fewer."""
    import faiss

    if approximate is None:
        approximate = len(queries) * len(targets) > MOST_COMPARISONS and len(targets) > 10_000
    # On macOS, torch and FAISS each bring an OpenMP, and two thread pools crash. On Linux they may share one, so
    # the setting is put back for torch's sake.
    threads, k = faiss.omp_get_max_threads(), min(k, len(targets))
    faiss.omp_set_num_threads(1 if "torch" in sys.modules else threads)
    try:
        if not approximate:
            cosines, positions = faiss.knn(queries, targets, k, faiss.METRIC_INNER_PRODUCT)
            return cosines, positions
        cosines, positions = _clustered(targets).search(queries, k)
        if (short := (positions < 0).any(1)).any():
            cosines[short], positions[short] = faiss.knn(queries[short], targets, k, faiss.METRIC_INNER_PRODUCT)
        return cosines, positions
    finally:
        faiss.omp_set_num_threads(threads)


def _clustered(targets: NDArray[np.float32]) -> Any:
    """A seeded inverted file. It is scanned in four-bit codes, and the best hits get their exact cosines."""
    import faiss

    size, width = targets.shape
    clusters = max(1, min(int(4 * math.sqrt(size)), size // _TRAINED_ON))
    coding = "Flat" if width % 4 else f"PQ{width // 2}x4fs"
    index: Any = faiss.index_factory(width, f"IVF{clusters},{coding}", faiss.METRIC_INNER_PRODUCT)
    index.cp.max_points_per_centroid, index.nprobe = _TRAINED_ON, _PROBED
    refined = faiss.IndexRefineFlat(index)
    refined.k_factor = _RECHECKED
    refined.train(targets)
    refined.add(targets)
    return refined
