"""What someone would assemble today from Open3D, Patchwork++, scikit-learn and tomotopy."""

import time
from collections.abc import Callable

import numpy as np
import open3d as o3d
import pypatchworkpp
import tomotopy
from numpy.typing import NDArray
from open3d_stages import cloud_of
from sklearn.cluster import MiniBatchKMeans
from timing import THREADS, timed

WORDS = 200
SWEEPS = 200
SMALLEST_SEGMENT = 20  # voxels


def fpfh(cloud: o3d.geometry.PointCloud, scale: float) -> NDArray[np.float32]:
    thinned = cloud.voxel_down_sample(scale / 30)
    thinned.estimate_normals(o3d.geometry.KDTreeSearchParamHybrid(scale / 10, 30))
    search = o3d.geometry.KDTreeSearchParamHybrid(scale / 4, 100)
    features = o3d.pipelines.registration.compute_fpfh_feature(thinned, search)
    return np.asarray(features.data, np.float32).T


def discover(paths: list[str], classes: int) -> tuple[float, list[int]]:
    """The heaviest LDA topic of each file's FPFH words."""

    def work() -> list[int]:
        clouds = [o3d.io.read_point_cloud(path, remove_nan_points=True) for path in paths]
        diagonals = [np.linalg.norm(c.get_max_bound() - c.get_min_bound()) for c in clouds]
        scale = float(np.median(diagonals))
        features = [fpfh(cloud, scale) for cloud in clouds]
        everything = np.concatenate(features)
        vocabulary = MiniBatchKMeans(WORDS, n_init=1, random_state=0).fit(everything)
        model = tomotopy.LDAModel(k=classes, alpha=0.1, eta=0.1, seed=0)
        ends = np.cumsum([len(rows) for rows in features])
        for words in np.split(vocabulary.labels_, ends[:-1]):
            model.add_doc(words.astype(str).tolist())
        model.train(SWEEPS, workers=THREADS)
        return [int(np.argmax(document.get_topic_dist())) for document in model.docs]

    return timed(work)


def count_segments(thinned: o3d.geometry.PointCloud, gap: float) -> int:
    labels = np.asarray(thinned.cluster_dbscan(gap, min_points=1))
    return int((np.bincount(labels) >= SMALLEST_SEGMENT).sum())


def median_time(work: Callable[[int], int], scans: int, runs: int) -> tuple[float, float]:
    """The median time over the scans in turn, and their mean number of segments."""
    times, segments = [], []
    for run in range(runs):
        start = time.perf_counter()
        segments.append(work(run % scans))
        times.append(time.perf_counter() - start)
    return float(np.median(times)), float(np.mean(segments[:scans]))


def segment_indoors(
    paths: list[str], runs: int, voxel: float, tolerance: float, gap: float, planes: int
) -> tuple[float, float]:
    """Thins each scan, removes its largest planes and clusters the rest."""
    clouds = [o3d.io.read_point_cloud(path, remove_nan_points=True) for path in paths]
    o3d.utility.random.seed(0)

    def work(scan: int) -> int:
        rest = clouds[scan].voxel_down_sample(voxel)
        for _ in range(planes):
            _, inliers = rest.segment_plane(tolerance, 3, 1000, probability=0.99)
            rest = rest.select_by_index(inliers, invert=True)
        return count_segments(rest, gap)

    return median_time(work, len(paths), runs)


def segment_streets(
    paths: list[str], runs: int, voxel: float, gap: float, sensor_height: float
) -> tuple[float, float]:
    """Removes the ground of scans whose z points down, then thins and clusters the rest."""
    scans = [np.asarray(o3d.io.read_point_cloud(path).points) * [1, -1, -1] for path in paths]
    parameters = pypatchworkpp.Parameters()
    parameters.sensor_height = sensor_height
    parameters.enable_RNR = False  # It needs intensities.
    ground = pypatchworkpp.patchworkpp(parameters)

    def work(scan: int) -> int:
        ground.estimateGround(scans[scan])
        rest = cloud_of(np.ascontiguousarray(ground.getNonground()))
        return count_segments(rest.voxel_down_sample(voxel), gap)

    return median_time(work, len(paths), runs)
