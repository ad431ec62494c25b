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
    """The shortest time and the last result. A first run stands alone only if it is very long."""
    began = time.perf_counter()
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if time.perf_counter() - began >= PATIENCE * (5 if len(times) < 2 else 1):
            return min(times), result
        del result
