"""A robot's frames, with rosbags and Patchwork++."""

from pathlib import Path

import numpy as np
import open3d as o3d
import pypatchworkpp
from open3d_stages import cloud_of
from pipelines import count_segments, median_time
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore
from timing import timed


def recording(path: str, topic: str) -> tuple[float, int]:
    """Decodes each cloud's coordinates into an array. The type store is made only once."""
    types = get_typestore(Stores.LATEST)

    def work() -> int:
        points = 0
        with AnyReader([Path(path)], default_typestore=types) as reader:
            wanted = [connection for connection in reader.connections if connection.topic == topic]
            for connection, _, raw in reader.messages(connections=wanted):
                cloud = reader.deserialize(raw, connection.msgtype)
                offsets = {field.name: field.offset for field in cloud.fields}
                rows = cloud.data.reshape(-1, cloud.point_step)
                columns = [rows[:, offsets[axis] : offsets[axis] + 4] for axis in "xyz"]
                points += len(np.hstack([column.view(np.float32) for column in columns]))
        return points

    return timed(work)


def drive(paths: list[str], runs: int, clusters: bool) -> tuple[float, float]:
    """Finds the ground with Patchwork++'s defaults, which are KITTI's, and may cluster the rest."""
    read = [o3d.t.io.read_point_cloud(path).point for path in paths]
    scans = [np.hstack([it.positions.numpy(), it.intensity.numpy()], dtype="f4") for it in read]
    ground = pypatchworkpp.patchworkpp(pypatchworkpp.Parameters())

    def work(scan: int) -> int:
        ground.estimateGround(scans[scan])
        if not clusters:
            return len(ground.getGroundIndices())
        rest = cloud_of(np.ascontiguousarray(ground.getNonground()))
        return count_segments(rest.voxel_down_sample(0.15), 0.5)

    return median_time(work, len(paths), runs)
