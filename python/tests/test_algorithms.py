import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.stats import wasserstein_distance

import objdisc


@pytest.fixture
def sphere():
    points = np.random.default_rng(0).normal(size=(4000, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.fixture
def counts():
    """Twenty documents on each of two topics that share no word."""
    return np.random.default_rng(0).poisson(np.kron(np.eye(2), np.full((20, 5), 6)))


def test_normals_face_the_viewpoint(sphere):
    assert_allclose(objdisc.normals(sphere), sphere, atol=0.1)
    far = np.array([5e6, 0, 0])
    assert_allclose(objdisc.normals(sphere + far, radius=0.2, viewpoint=far), -sphere, atol=0.1)


def test_a_sphere_curves_away_from_its_normals(sphere):
    images = objdisc.spin_images(sphere, sphere, support=0.5, raster=(3, 5), kind="standard")
    assert images.shape == (4000, 3, 5)
    assert_allclose(images.sum(axis=(1, 2)), 1, atol=1e-4)
    assert images[:, :, 3:].sum() < 1e-3 * images[:, :, :2].sum()


def test_emd_agrees_with_scipy():
    a, b = np.random.default_rng(0).dirichlet(np.ones(12)), np.full(7, 1 / 7, np.float32)
    cost = np.abs(np.subtract.outer(np.arange(12), np.arange(7)))
    assert objdisc.emd(a, b, cost) == pytest.approx(
        wasserstein_distance(range(12), range(7), a, b), 1e-5
    )
    with pytest.raises(ValueError, match=r"\[7, 12\], but must be \[12, 7\]"):
        objdisc.emd(a, b, cost.T)


def test_cemd_is_emd_under_the_correlation_cost(counts):
    cemd, shares = (
        pickle.loads(pickle.dumps(objdisc.Cemd(counts))),
        counts / counts.sum(axis=1, keepdims=True),
    )
    exact = cemd.pairwise(shares[:3], shares[18:22], exact=True)
    assert exact[2, 3] == pytest.approx(objdisc.emd(shares[2], shares[21], cemd.ground_cost), 1e-4)
    assert cemd.distance(shares[2], shares[21]) >= exact[2, 3] - 1e-5 > 2 * exact[2, 0]


@pytest.mark.parametrize("stored", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_lda_gives_one_result_for_dense_and_sparse_counts(counts, stored):
    topics, mixtures = objdisc.lda(counts, 2)
    first = mixtures[0].argmax()
    assert mixtures[:20, first].min() > 0.9 and mixtures[20:, first].max() < 0.1
    assert topics.phi[first, :5].sum() > 0.99
    assert_array_equal(objdisc.lda(stored(counts), 2)[1], mixtures)
    assert_allclose(pickle.loads(pickle.dumps(topics)).infer(stored(counts)), mixtures, atol=0.02)


@pytest.mark.parametrize("count", [0.5, -1, np.nan, 1e30])
def test_lda_refuses_what_is_no_count(count):
    with pytest.raises(ValueError, match="counts"):
        objdisc.lda([[1, count]], 2)
