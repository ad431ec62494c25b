"""Open3D's stages."""

import numpy as np
import open3d as o3d
from numpy.typing import ArrayLike, NDArray
from timing import timed


def cloud_of(points: ArrayLike) -> o3d.geometry.PointCloud:
    return o3d.geometry.PointCloud(o3d.utility.Vector3dVector(np.asarray(points, np.float64)))


def read(path: str, has_color: bool) -> tuple[float, list[float]]:
    """By the faster of its two readers: the finite points' number, and their coordinates' sum."""
    legacy_seconds, cloud = timed(lambda: o3d.io.read_point_cloud(path))
    tensor_seconds, tensor = timed(lambda: o3d.t.io.read_point_cloud(path))
    if cloud.has_colors() != has_color or len(tensor.point.positions) != len(cloud.points):
        raise ValueError(f"Open3D misread {path}")
    points = np.asarray(cloud.remove_non_finite_points().points)
    return min(legacy_seconds, tensor_seconds), [len(points), float(points.sum())]


def normals(points: ArrayLike, radius: float, stride: int) -> tuple[float, NDArray[np.float64]]:
    cloud = cloud_of(points)
    seconds, _ = timed(lambda: cloud.estimate_normals(o3d.geometry.KDTreeSearchParamRadius(radius)))
    return seconds, np.asarray(cloud.normals)[::stride].ravel()


def plane(points: ArrayLike, tolerance: float) -> tuple[float, int]:
    """At PCL's confidence, as Open3D's own default takes several times as long."""
    cloud = cloud_of(points)

    def fit() -> int:
        o3d.utility.random.seed(0)
        return len(cloud.segment_plane(tolerance, 3, 1000, probability=0.99)[1])

    return timed(fit)


def segments(points: ArrayLike, gap: float) -> tuple[float, NDArray[np.intp]]:
    cloud = cloud_of(points)
    seconds, labels = timed(lambda: cloud.cluster_dbscan(gap, min_points=1))
    return seconds, np.sort(np.bincount(np.asarray(labels)))[::-1]
