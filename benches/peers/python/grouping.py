"""Linkage by SciPy and fastcluster, and scikit-learn's k-means."""

import fastcluster
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from timing import timed


def average_linkage(histograms: ArrayLike) -> tuple[float, NDArray[np.float64]]:
    """The heights of the merges. At unit mass, one minus the intersection is half the L1 distance."""
    counts = np.asarray(histograms)
    shares = counts / counts.sum(axis=1, keepdims=True)
    seconds, merges = timed(
        lambda: fastcluster.linkage(pdist(shares, "cityblock"), "average", preserve_input=False)
    )
    return seconds, merges[:, 2] / 2


def k_means(rows: ArrayLike, clusters: int, restarts: int) -> tuple[float, float]:
    values = np.asarray(rows, dtype=np.float32)
    seconds, model = timed(lambda: KMeans(clusters, n_init=restarts, random_state=0).fit(values))
    return seconds, float(model.inertia_)
