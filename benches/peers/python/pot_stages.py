"""POT's network simplex."""

import numpy as np
import ot
from numpy.typing import ArrayLike
from timing import timed


def exact(pairs: ArrayLike, cost: ArrayLike) -> tuple[float, list[float]]:
    histograms = np.asarray(pairs)
    matrix = np.asarray(cost).reshape(histograms.shape[-1], -1)
    return timed(lambda: [float(ot.emd2(a, b, matrix)) for a, b in histograms])
