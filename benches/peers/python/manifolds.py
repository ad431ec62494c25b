"""Genie and scikit-learn's HDBSCAN."""

import numpy as np
from genieclust import Genie
from numpy.typing import ArrayLike
from sklearn.cluster import HDBSCAN
from timing import THREADS, timed


def genie(rows: ArrayLike, metric: str, clusters: int) -> tuple[float, list[int]]:
    values = np.asarray(rows, dtype=np.float32)
    seconds, labels = timed(lambda: Genie(n_clusters=clusters, metric=metric).fit_predict(values))
    return seconds, labels.tolist()


def hdbscan(rows: ArrayLike, metric: str, clusters: int) -> tuple[float, list[int | None]]:
    """It takes no number of clusters, so it is told that each holds at least a quarter of its share."""
    values = np.asarray(rows, dtype=np.float32)
    model = HDBSCAN(
        len(values) // (4 * clusters), min_samples=5, metric=metric, n_jobs=THREADS, copy=False
    )
    seconds, labels = timed(lambda: model.fit_predict(values))
    return seconds, [label if label >= 0 else None for label in labels.tolist()]
