"""Nearest neighbours among unit vectors, with FAISS."""

import sys

import numpy as np
from numpy.typing import NDArray


def nearest(
    queries: NDArray[np.float32], targets: NDArray[np.float32], k: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Cosines and positions of each query's nearest targets, best first; fewer than `k` if there are fewer."""
    import faiss

    # On macOS, torch and FAISS each bring an OpenMP, and two thread pools crash. On Linux they may share one, so
    # the setting is put back for torch's sake.
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1 if "torch" in sys.modules else threads)
    try:
        cosines, positions = faiss.knn(queries, targets, min(k, len(targets)), faiss.METRIC_INNER_PRODUCT)
    finally:
        faiss.omp_set_num_threads(threads)
    return cosines, positions
