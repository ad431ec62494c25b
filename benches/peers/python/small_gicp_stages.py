"""small_gicp's stages."""

import numpy as np
import small_gicp
from numpy.typing import ArrayLike, NDArray
from timing import THREADS, timed


def thin(points: ArrayLike, size: float) -> tuple[float, int]:
    cloud = small_gicp.PointCloud(np.asarray(points))
    seconds, thinned = timed(lambda: small_gicp.voxelgrid_sampling(cloud, size, THREADS))
    return seconds, thinned.size()


def normals(points: ArrayLike, count: int, stride: int) -> tuple[float, NDArray[np.float64]]:
    cloud = small_gicp.PointCloud(np.asarray(points))
    seconds, _ = timed(
        lambda: small_gicp.estimate_normals(
            cloud, small_gicp.KdTree(cloud, THREADS), count, THREADS
        )
    )
    return seconds, cloud.normals()[::stride, :3].ravel()
