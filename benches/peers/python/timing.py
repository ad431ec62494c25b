"""The rules that every peer is timed by."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

THREADS = int(os.environ["OMP_NUM_THREADS"])
PATIENCE = float(os.environ["PEERS_PATIENCE"])
SCRATCH = Path(os.environ["PEERS_SCRATCH"])


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The shortest time of at least two runs, and the last result."""
    began = time.perf_counter()
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) >= 2 and time.perf_counter() - began >= PATIENCE:
            return min(times), result
        del result
