"""Times each call on small and large input, beside the Rust call and the Python peer.

    pip install "./python[sklearn]" -r benches/peers/requirements.txt
    python python/benches/calls.py SCAN...

A scan is any file that both objdisc and Open3D read. The contenders take turns, and each one's
shortest time counts. Every peer starts from the same NumPy array as objdisc.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import open3d as o3d
import ot
from numpy.typing import NDArray
from scipy import sparse
from sklearn import cluster, datasets, decomposition

import objdisc
from objdisc import estimators

PATIENCE = 1.0
"""The seconds after which a contender that has run three times stops."""

Work = Callable[[], object]
Race = tuple[str, Work, str, Work | None]


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def shortest(*timers: Callable[[], float]) -> list[float]:
    times: list[list[float]] = [[] for _ in timers]
    while waiting := [it for it in zip(timers, times) if len(it[1]) < 3 or sum(it[1]) < PATIENCE]:
        for timer, taken in waiting:
            taken.append(timer())
    return [min(taken) for taken in times]


def report(race: Race, size: str, in_rust: Callable[[], float] | None = None) -> None:
    call, work, peer, peer_work = race
    ours, *rust = shortest(partial(seconds, work), *filter(None, [in_rust]))
    over = f"{ours / rust[0] - 1:+.0%}" if rust else ""
    ratio = f"{shortest(partial(seconds, peer_work))[0] / ours:.1f}x" if peer_work else ""
    taken = f"{ours * 1000:.3g} ms" if ours < 0.999 else f"{ours:.3g} s"
    print(f"| `{call}` | {size} | {taken} | {over} | {peer} | {ratio} |", flush=True)


def in_open3d(points: NDArray[Any]) -> Any:
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points.astype(np.float64)))
    return cloud.remove_non_finite_points()


def scan_races(path: str, model: objdisc.Model, support: float) -> Iterator[Race]:
    points = objdisc.read(path).points.reshape(-1, 3).astype(np.float32)
    scene, normals, world = objdisc.segment(points), objdisc.normals(points), objdisc.Map(model)

    def cut_by_open3d() -> object:
        thin = in_open3d(points).voxel_down_sample(scene.gap / 2)
        _, ground = thin.segment_plane(scene.plane_tolerance, 3, 1000, probability=0.99)
        return thin.select_by_index(ground, invert=True).cluster_dbscan(scene.gap, 1)

    def normals_by_open3d() -> object:
        return in_open3d(points).estimate_normals(o3d.geometry.KDTreeSearchParamKNN(20))

    yield "read", lambda: objdisc.read(path), "Open3D", lambda: o3d.io.read_point_cloud(path)
    yield "segment", lambda: objdisc.segment(points), "Open3D", cut_by_open3d
    yield "classify", lambda: model.classify(points), "", None
    yield "observe", lambda: world.observe(points), "", None
    yield "normals", lambda: objdisc.normals(points), "Open3D", normals_by_open3d
    yield "spin_images", lambda: objdisc.spin_images(points, normals, support=support), "", None


def time_scan(path: str, folder: Path) -> None:
    cloud = objdisc.read(path)
    model, support = objdisc.discover([cloud]).model, objdisc.segment(cloud).gap
    model.save(folder / "model.objdisc")
    manifest = Path(__file__).parents[1] / "Cargo.toml"
    command = [
        "cargo",
        "bench",
        "--quiet",
        f"--manifest-path={manifest}",
        "--bench=rust_calls",
        "--",
    ]
    command += [str(Path(path).resolve()), str(folder / "model.objdisc"), str(support)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:

        def in_rust(call: str) -> float:
            assert rust.stdin and rust.stdout
            print(call, file=rust.stdin, flush=True)
            return float(rust.stdout.readline())

        for race in scan_races(path, model, support):
            report(race, f"{len(cloud):,} points", partial(in_rust, race[0]))


def table_races(rows: int) -> Iterator[tuple[Race, str]]:
    random, bins = np.random.default_rng(0), math.isqrt(10 * rows)
    table = datasets.make_blobs(rows, 64, centers=10, cluster_std=6, random_state=0)[0].astype(
        np.float32
    )
    pairs: list[tuple[Any, Any]] = [
        (estimators.KMeans(10), cluster.KMeans(10, n_init=3, random_state=0)),
        (
            estimators.HierarchicalClustering(10),
            cluster.AgglomerativeClustering(10, linkage="average"),
        ),
        (estimators.ManifoldClustering(), cluster.HDBSCAN(copy=False)),
    ]
    for ours, peer in pairs:
        race = (
            type(ours).__name__,
            partial(ours.fit, table),
            f"scikit-learn {type(peer).__name__}",
            partial(peer.fit, table),
        )
        yield race, f"{rows:,} x 64"

    topics = random.dirichlet(np.full(500, 0.05), 10)
    counts = sparse.csr_matrix(
        random.poisson(50 * random.dirichlet(np.full(10, 0.1), rows) @ topics)
    )
    variational = decomposition.LatentDirichletAllocation(10, random_state=0)
    yield (
        ("lda", lambda: objdisc.lda(counts, 10), "scikit-learn", lambda: variational.fit(counts)),
        f"{rows:,} documents",
    )

    histograms = random.dirichlet(np.ones(bins), 50)
    a, b, cemd = histograms[0], histograms[1], objdisc.Cemd(histograms)
    cost = cemd.ground_cost.astype(np.float64)
    yield (
        ("emd", lambda: objdisc.emd(a, b, cost), "POT", lambda: ot.emd2(a, b, cost)),
        f"{bins} bins",
    )
    yield (
        ("Cemd.distance", lambda: cemd.distance(a, b), "POT", lambda: ot.emd2(a, b, cost)),
        f"{bins} bins",
    )


def main() -> None:
    print("| Call | Input | Time | Over Rust | Peer | Ratio |\n|---|---|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for path in sys.argv[1:]:
            time_scan(path, Path(folder))
    for rows in 100, 5000:
        for race, size in table_races(rows):
            report(race, size)


if __name__ == "__main__":
    main()
