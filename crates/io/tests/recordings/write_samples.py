"""Writes samples/ with rosbags, a writer that shares nothing with our reader.

Each holds the same run: a robot that drives along x at 10 m/s, with its sensor 1 m up.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

START, STEP = 1_700_000_000 * 10**9, 10**8  # nanoseconds


def run(store: Any, ros1: bool) -> Iterator[tuple[int, str, Any]]:
    def new(kind: str, *fields: Any) -> Any:
        return store.types[kind.replace("/", "/msg/")](*fields)

    def header(time: int, frame: str) -> Any:
        stamp = new("builtin_interfaces/Time", *divmod(time, 10**9))
        return new("std_msgs/Header", *[0] * ros1, stamp, frame)

    def tf(time: int, parent: str, child: str, *place: float) -> Any:
        turn = new("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
        move = new("geometry_msgs/Transform", new("geometry_msgs/Vector3", *place), turn)
        stamped = new("geometry_msgs/TransformStamped", header(time, parent), child, move)
        return new("tf2_msgs/TFMessage", [stamped])

    fields = [new("sensor_msgs/PointField", name, 4 * at, 7, 1) for at, name in enumerate("xyz")]
    k = np.array([2.0, 0, 0, 0, 4, 0, 0, 0, 1])
    whole = new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    camera = 1, 2, "plumb_bob", np.zeros(5), k, np.eye(3).ravel(), np.zeros(12), 0, 0, whole
    yield START, "/tf_static", tf(START, "base", "sensor", 0, 0, 1)
    yield START, "/tf", tf(START, "map", "base", 0, 0, 0)
    for frame in range(3):
        time = START + frame * STEP + STEP // 2
        head = header(time, "sensor")
        points = np.array([frame, 1, 2, 3, 4, 5], "<f4").view("u1")
        cloud = 1, 2, fields, False, 12, 24, points, True
        depth = np.array([0, 2000 + frame], "<u2").view("u1")
        color = np.arange(6, dtype="u1")
        yield time, "/points", new("sensor_msgs/PointCloud2", head, *cloud)
        yield time, "/depth/camera_info", new("sensor_msgs/CameraInfo", head, *camera)
        yield time, "/depth/image", new("sensor_msgs/Image", head, 1, 2, "16UC1", 0, 4, depth)
        yield time, "/color/image", new("sensor_msgs/Image", head, 1, 2, "bgr8", 0, 6, color)
        time += STEP // 2
        yield time, "/tf", tf(time, "map", "base", frame + 1, 0, 0)


def write(writer: Any, ros1: bool) -> None:
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if ros1:
        definition = "geometry_msgs/TransformStamped[] transforms"
        store.register(get_types_from_msg(definition, "tf2_msgs/msg/TFMessage"))
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    topics: dict[str, Any] = {}
    with writer:
        for time, topic, message in run(store, ros1):
            kind = message.__msgtype__
            if topic not in topics:
                topics[topic] = writer.add_connection(topic, kind, typestore=store)
            writer.write(topics[topic], time, serialize(message, kind))


samples = Path(__file__).with_name("samples")
for name in ("plain", "lz4", "bz2"):
    bag = rosbag1.Writer(samples / f"{name}.bag")
    if name != "plain":
        bag.set_compression(rosbag1.Writer.CompressionFormat[name.upper()])
    write(bag, ros1=True)
for name, storage, mode in (
    ("mcap", "MCAP", "NONE"),
    ("mcap_zstd", "MCAP", "STORAGE"),
    ("sqlite", "SQLITE3", "NONE"),
    ("sqlite_zstd", "SQLITE3", "MESSAGE"),
):
    plugin = rosbag2.StoragePlugin[storage]
    folder = rosbag2.Writer(samples / name, version=8, storage_plugin=plugin)
    if mode != "NONE":
        folder.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    write(folder, ros1=False)
