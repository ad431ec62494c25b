"""Prints the adjusted Rand index of `objdisc cluster`, Genie and a Gaussian mixture on generated
sets: `python cluster_accuracy.py path/to/objdisc`. Points of the noise are not scored."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from genieclust import Genie
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

Points = NDArray[np.float64]
Labels = NDArray[np.intp]
# The points of each cluster, and the points of noise for each of those.
Set = tuple[list[Points], float]

SEEDS = range(100, 103)


def blobs(
    rng: np.random.Generator, count: int, each: int, width: int, apart: float, tails: int
) -> list[Points]:
    """Stretched and turned Student's t blobs, at least `apart` standard deviations apart."""
    side = 1.15 * apart * count ** (1 / width)
    centres: list[Points] = []
    while len(centres) < count:
        centre = side * rng.random(width)
        if all(np.linalg.norm(centre - other) > apart for other in centres):
            centres.append(centre)
        side *= 1.0002
    parts = []
    for centre in centres:
        spread = rng.normal(size=(each, width)) / np.sqrt(rng.chisquare(tails, (each, 1)) / tails)
        turn = np.linalg.qr(rng.normal(size=(width, width)))[0]
        parts.append(centre + (spread * np.exp(rng.uniform(-0.3, 0.3, width))) @ turn)
    return parts


def overlapping(rng: np.random.Generator) -> Iterator[Set]:
    for count, each, width, apart, tails in [
        (15, 300, 2, 4.5, 1000),
        (15, 300, 2, 3.0, 1000),
        (15, 300, 2, 4.5, 5),
        (31, 100, 2, 4.0, 1000),
        (3, 200, 2, 3.0, 1000),
        (8, 250, 3, 3.5, 1000),
        (6, 250, 5, 4.0, 1000),
    ]:
        yield blobs(rng, count, each, width, apart, tails), 0.0


def in_noise(rng: np.random.Generator) -> Iterator[Set]:
    def curve(count: int, shape: Callable[[Points], list[Points]]) -> Points:
        exact = np.stack(shape(2 * np.pi * rng.random(count)), axis=1)
        return exact + rng.normal(0, 0.06, exact.shape)

    def ring(count: int, radius: float) -> Points:
        return curve(count, lambda t: [radius * np.cos(t), radius * np.sin(t)])

    def box(count: int, x: float, y: float, width: float, height: float) -> Points:
        return rng.uniform([x, y], [x + width, y + height], (count, 2))

    for each, noise in [(200, 0.05), (400, 0.15), (500, 0.4)]:
        upper = curve(each, lambda t: [np.cos(t / 2), np.sin(t / 2)])
        lower = curve(each, lambda t: [1 - np.cos(t / 2), 0.5 - np.sin(t / 2)])
        yield [upper, lower], noise
        yield [ring(each * radius // 2, radius) for radius in (1, 2, 3)], noise
        wave = curve(each, lambda t: [2 + t / 2, 0.4 * np.sin(1.5 * t)])
        core = rng.normal(0, 0.15, (each // 2, 2))
        yield [ring(each, 1), core, wave, box(each, 2, 1, 3, 0.5)], noise
        corner = np.vstack([box(each, 0, 0, 1, 5), box(each, 1, 0, 4, 1)])
        yield [corner, box(2 * each, 1.6, 1.6, 3, 3), box(each, 5.3, 3.8, 4, 1)], noise


def objdisc(program: str, points: Points, options: list[str]) -> Labels:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "points.npy")
        np.save(table, points)
        command = [program, "cluster", str(table), *options]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return np.array(printed.split()[1:], np.intp)


def scores(program: str, rng: np.random.Generator, parts: list[Points], noise: float) -> Points:
    clean, count = np.vstack(parts), len(parts)
    truth = np.repeat(range(count), [len(part) for part in parts])
    low, high = clean.min(axis=0), clean.max(axis=0)
    margin = 0.1 * (high - low)
    stray = rng.uniform(low - margin, high + margin, (int(noise * len(clean)), clean.shape[1]))
    points = np.vstack([clean, stray])
    found = [
        objdisc(program, points, ["--classes", str(count)]),
        Genie(n_clusters=count).fit_predict(points),
        GaussianMixture(count, random_state=0).fit_predict(points),
        objdisc(program, points, []),
    ]
    return np.array([adjusted_rand_score(truth, labels[: len(clean)]) for labels in found])


def main() -> None:
    print("| Mean (worst) | objdisc | Genie | Gaussian mixture | objdisc, number not given |")
    print("|---|--:|--:|--:|--:|")
    for name, sets in [("overlapping blobs", overlapping), ("shapes in noise", in_noise)]:
        generators = map(np.random.default_rng, SEEDS)
        rows = [scores(sys.argv[1], rng, *made) for rng in generators for made in sets(rng)]
        cells = [f"{column.mean():.2f} ({column.min():.2f})" for column in np.transpose(rows)]
        print(f"| {len(rows)} sets of {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
