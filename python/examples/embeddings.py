"""Finds the kinds among a network's embeddings, with no labels and without being told how many.

python embeddings.py embeddings.npy    # one row an item, from any network
python embeddings.py                   # trains a small autoencoder on scikit-learn's digits
"""

import sys

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from objdisc.estimators import ManifoldClustering


def encode(pixels: NDArray[np.float64]) -> NDArray[np.float64]:
    """The hidden layer of a network that has learnt to reproduce its input."""
    network = MLPRegressor(
        hidden_layer_sizes=[32], activation="tanh", learning_rate_init=0.01, random_state=0
    ).fit(pixels, pixels)
    return np.asarray(np.tanh(pixels @ network.coefs_[0] + network.intercepts_[0]))


digits = None if sys.argv[1:] else load_digits()
embeddings = np.load(sys.argv[1]) if digits is None else encode(digits.data / 16)

labels = make_pipeline(Normalizer(), ManifoldClustering()).fit_predict(embeddings)

print(f"{labels.max() + 1} clusters, of {np.bincount(labels).tolist()} items")
if digits is not None:
    print(f"NMI with the true digits: {normalized_mutual_info_score(digits.target, labels):.2f}")
