import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import make_blobs, make_circles
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from objdisc.estimators import LDA, HierarchicalClustering, KMeans, ManifoldClustering

CLUSTERERS = [KMeans(3), HierarchicalClustering(3), ManifoldClustering(3)]


@parametrize_with_checks(CLUSTERERS)
def test_scikit_learn_s_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("clusterer", CLUSTERERS)
def test_rows_far_from_zero_are_not_rounded(clusterer):
    rows, truth = make_blobs(300, centers=np.eye(3), cluster_std=0.05, random_state=0)
    assert adjusted_rand_score(truth, clusterer.fit_predict(rows / 100 + 5e6)) == 1


def test_manifolds_are_counted_in_a_pipeline():
    rows, truth = make_circles(600, factor=0.5, noise=0.02, random_state=0)
    pipeline = make_pipeline(StandardScaler(), ManifoldClustering())
    assert adjusted_rand_score(truth, pipeline.fit_predict(rows)) == 1
    assert pipeline[-1].n_clusters_ == 2


def test_the_merges_are_scipy_s():
    rows = np.random.default_rng(0).normal(size=(50, 4))
    assert_allclose(
        HierarchicalClustering().fit(rows).linkage_matrix_, linkage(rows, "average"), rtol=1e-5
    )


def test_texts_go_through_topics_to_clusters():
    texts = [
        "cat dog pet fur " * 5,
        "dog fur paw " * 5,
        "sun rain wind " * 5,
        "rain cloud sun " * 5,
    ]
    pipeline = make_pipeline(CountVectorizer(), LDA(2), KMeans(2)).fit(texts)
    pets, weather = pipeline.predict(["paw cat", "cloud wind"])
    assert pipeline[-1].labels_.tolist() == [pets, pets, weather, weather] and pets != weather
