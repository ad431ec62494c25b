"""Writes references.txt: small transport problems, and their optima as POT and SciPy find them.

A problem takes four lines: the two histograms, the costs row after row, and the distance.
Run it with numpy, scipy and pot installed.
"""

from pathlib import Path

import numpy as np
import ot
from numpy.typing import NDArray
from scipy.optimize import linprog

Array = NDArray[np.float64]


def by_linear_program(a: Array, b: Array, cost: Array) -> float:
    """No bin gives or takes more than it holds, and the lighter histogram's mass is moved."""
    moved = min(a.sum(), b.sum())
    given = np.kron(np.eye(len(a)), np.ones(len(b)))
    taken = np.kron(np.ones(len(a)), np.eye(len(b)))
    result = linprog(
        cost.ravel(),
        A_ub=np.vstack([given, taken]),
        b_ub=np.concatenate([a, b]),
        A_eq=np.ones((1, cost.size)),
        b_eq=[moved],
    )
    return float(result.fun / moved)


def histogram(bins: int, rng: np.random.Generator) -> Array:
    """About a quarter of its bins are empty, but never the first."""
    masses = rng.integers(1, 100, bins) * (rng.random(bins) > 0.25)
    masses[0] += 1
    return np.asarray(masses / 100)


def main() -> None:
    rng = np.random.default_rng(0)
    lines = []
    for rows, columns in [(1, 4), (3, 3), (7, 4), (9, 14), (24, 24)]:
        for equal_masses in [True, False]:
            for least, most in [(0, 4), (-300, 1000)]:
                a, b = histogram(rows, rng), histogram(columns, rng)
                cost = np.asarray(rng.integers(least, most, (rows, columns)) / 10)
                if equal_masses:
                    a, b = a / a.sum(), b / b.sum()
                    # POT expects no cost below zero. With unit mass, a shift adds just itself.
                    distance = float(ot.emd2(a, b, cost - least) + least)
                else:
                    distance = by_linear_program(a, b, cost)
                for values in [a, b, cost.ravel(), np.array([distance])]:
                    lines.append(" ".join(map(repr, values.tolist())) + "\n")
    Path(__file__).with_suffix(".txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
