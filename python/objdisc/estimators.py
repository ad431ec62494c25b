"""The clusterers and LDA as scikit-learn estimators. `pip install "objdisc[sklearn]"` adds it.

Each is seeded by default, and one `random_state` gives one result at any number of threads.
"""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native

__all__ = ["LDA", "HierarchicalClustering", "KMeans", "ManifoldClustering"]

_RandomState = int | np.random.RandomState | None


def _seed(random_state: _RandomState) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def _rows(estimator: BaseEstimator, X: ArrayLike, reset: bool = True) -> NDArray[Any]:
    # The library refuses values that are not finite, and names their place.
    types = [np.float64, np.float32]
    return np.asarray(
        validate_data(estimator, X, dtype=types, ensure_all_finite=False, reset=reset)
    )


def _less(rows: NDArray[Any], origin: NDArray[Any]) -> NDArray[Any]:
    """The library computes in float32, which would round float64 rows that lie far from zero."""
    return np.subtract(rows, origin, out=np.empty(rows.shape, np.float32)) if origin.any() else rows


def _origin(rows: NDArray[Any]) -> NDArray[Any]:
    if rows.dtype == np.float32:
        return np.zeros(rows.shape[1], np.float32)
    return np.asarray(
        np.nan_to_num(np.median(rows[:: len(rows) // 9 + 1], axis=0), posinf=0, neginf=0)
    )


class ManifoldClustering(ClusterMixin, BaseEstimator):
    """Clusters of any shape, which may touch or cross, with no tuning.

    Without `n_clusters` their number is read from the data. `metric` "cemd" is for histograms.
    After `fit`, `labels_` numbers the clusters from the largest, and `n_clusters_` counts them.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        metric: Literal["l2", "l1", "cemd"] = "l2",
        random_state: _RandomState = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> ManifoldClustering:
        """Clusters the rows of `X`."""
        self.labels_, self.n_clusters_ = _native.manifolds(
            _rows(self, X), self.n_clusters, self.metric, _seed(self.random_state)
        )
        return self


class KMeans(ClusterMixin, BaseEstimator):
    """The best of `n_init` runs of k-means++, with `labels_`, `cluster_centers_` and `inertia_`."""

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 3,
        random_state: _RandomState = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> KMeans:
        """Clusters the rows of `X`."""
        rows = _rows(self, X)
        self._origin = _origin(rows)
        self.labels_, centers, self.inertia_ = _native.kmeans(
            _less(rows, self._origin),
            self.n_clusters,
            self.n_init,
            _seed(self.random_state),
        )
        self.cluster_centers_ = centers + self._origin
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The nearest centre to each row of `X`."""
        check_is_fitted(self)
        rows = _less(_rows(self, X, reset=False), self._origin)
        return _native.nearest_centers(rows, self.cluster_centers_ - self._origin)


class HierarchicalClustering(ClusterMixin, BaseEstimator):
    """Agglomerative clustering of up to 30,000 rows, in time and memory quadratic in their number.

    The metrics "intersection", "chi_squared" and "kl" are for histograms. After `fit`,
    `linkage_matrix_` holds the merges as `scipy.cluster.hierarchy` takes them.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        metric: Literal["l2", "l1", "intersection", "chi_squared", "kl"] = "l2",
        linkage: Literal["average", "complete", "single"] = "average",
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.linkage = linkage

    def fit(self, X: ArrayLike, y: object = None) -> HierarchicalClustering:
        """Clusters the rows of `X`."""
        rows = _rows(self, X)
        if self.metric in ("l2", "l1"):
            rows = _less(rows, _origin(rows))
        self.labels_, self.linkage_matrix_ = _native.linkage(
            rows, self.n_clusters, self.metric, self.linkage
        )
        return self


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """`objdisc.lda` as a transformer from dense or sparse word counts to mixtures of topics.

    After `fit`, `components_` has each topic's probability of each word.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        alpha: float = 0.1,
        beta: float = 0.1,
        sweeps: int | None = None,
        chains: int = 4,
        random_state: _RandomState = 0,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.sweeps = sweeps
        self.chains = chains
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> LDA:
        """Finds the topics of the documents in the rows of `X`."""
        self.topics_, _ = _native.lda(
            validate_data(self, X, accept_sparse="csr"),
            self.n_components,
            alpha=self.alpha,
            beta=self.beta,
            sweeps=self.sweeps,
            chains=self.chains,
            seed=_seed(self.random_state),
        )
        self.components_ = self.topics_.phi
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The mixture of each row of `X`."""
        check_is_fitted(self)
        return self.topics_.infer(validate_data(self, X, accept_sparse="csr", reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
