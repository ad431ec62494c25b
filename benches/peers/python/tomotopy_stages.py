"""tomotopy's collapsed Gibbs sampler."""

import time
import warnings

import tomotopy
from timing import THREADS


def sample(
    documents: list[list[int]], topics: int, alpha: float, beta: float, sweeps: int
) -> tuple[float, float]:
    """The shorter of two runs and its likelihood. Adding the documents is not timed."""
    warnings.filterwarnings("ignore", "The training result may differ")

    def run() -> tuple[float, float]:
        model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=1)
        model.optim_interval = 0
        for words in documents:
            model.add_doc([str(word) for word in words])
        start = time.perf_counter()
        model.train(sweeps, workers=THREADS)
        return time.perf_counter() - start, float(model.ll_per_word)

    return min(run(), run())
